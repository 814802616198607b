"""How simple the relation of grids to their goals is, which is what a first or a last step is judged by."""

import math
from functools import cached_property

import numpy as np

from arcsearch.core.grid import CLEAR, Grid, Ints
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.problem import Grids
from arcsearch.search.symbolic.scoring.weights import Signs

MAX_PAIRS = 3  # that are measured


def _detail(grid: Grid) -> int:
    """The cells that the three before them do not foretell: about one for each corner of a figure."""
    above, before = grid[:-1, 1:], grid[1:, :-1]
    edges = np.count_nonzero(grid[0, 1:] != grid[0, :-1]) + np.count_nonzero(grid[1:, 0] != grid[:-1, 0])
    return int(edges + np.count_nonzero(grid[1:, 1:] != np.where(above == grid[:-1, :-1], before, above)))


def _squares(grid: Grid) -> Ints:
    """A number for each square of four cells that has more than one color."""
    pairs = grid[:, :-1] * np.int16(10) + grid[:, 1:]
    codes = (pairs[:-1] * np.int16(100) + pairs[1:]).ravel()
    return np.asarray(codes[codes % 1111 > 0])


def unlikeness(grids: Grids, goals: Grids) -> float:
    """The share of the goals' information that is left once the view's color at each cell is known."""
    pairs = zip(grids, goals, strict=False)
    joint = np.stack([np.bincount(grid.ravel() * np.int16(10) + goal.ravel(), minlength=100) for grid, goal in pairs])
    joint = joint.reshape(-1, 10, 10)

    def spread(counts: Ints) -> float:
        return float((counts * np.log2(np.maximum(counts, 1))).sum())

    cells = joint.sum(axis=(1, 2))
    left = spread(joint.sum(axis=2)) - spread(joint) + 0.5 * (cells.sum() - joint.trace(axis1=1, axis2=2).sum())
    return float(left / (spread(cells) - spread(joint.sum(axis=1)) + 0.5 * cells.sum()))


class _Relation:
    def __init__(self, grids: Grids, goals: Grids) -> None:
        self.pairs = list(zip(grids, goals[:MAX_PAIRS], strict=False))
        self.same_size = all(grid.shape == goal.shape for grid, goal in zip(grids, goals, strict=False))
        self.steps = sum(4 + (grid.size + goal.size) / 400 for grid, goal in self.pairs)

    @cached_property
    def measures(self) -> Signs:
        """Each is greater where the relation is simpler."""
        own = strain = shared = squares = stray = missing = cuts = 0
        for grid, goal in self.pairs:
            own += _detail(grid)
            strain += _detail(np.where(grid == goal, np.int8(CLEAR), goal) if self.same_size else goal)
            wanted, shown = _squares(goal), np.zeros(10_000, bool)
            shown[_squares(grid)] = True
            shared, squares = shared + int(np.count_nonzero(shown[wanted])), squares + len(wanted)
            cells, colors = grid.tobytes(), set(goal.tobytes())
            stray, missing = stray + len(set(cells) - colors), missing + len(colors - set(cells))
            cuts += grid.shape != goal.shape and all(row.tobytes() in cells for row in goal)
        count = len(self.pairs)
        ratios = {(len(goal) / len(grid), len(goal.T) / len(grid.T)) for grid, goal in self.pairs}
        return {
            "telling": 3 - 3 * unlikeness(*zip(*self.pairs, strict=True)) if self.same_size else 0.0,
            "sizes agree": float(self.same_size),
            "sizes in proportion": float(len(ratios) == 1),
            "plain grids": -math.log(own + 2),
            "plain changes": -math.log(strain + 2),
            "shared squares": shared / max(squares, 1),
            "no stray colors": -stray / count,
            "no missing colors": -missing / count,
            "cut out": float(cuts == count),
        }

    def gains_on(self, other: "_Relation") -> Signs:
        changes = {name: max(-2.0, min(value - other.measures[name], 2.0)) for name, value in self.measures.items()}
        signs = {f"{'more' if change > 0 else 'less'} {name}": abs(change) for name, change in changes.items()}
        leaps = {f"far more {name}": float(changes[name] > 0.6) for name in ("telling", "plain changes")}
        return signs | leaps | {"same size": float(self.same_size)}


def gains(scene: Scene, grids: Grids, goals: Grids) -> Signs:
    """How much simpler than the scene's own these are."""
    scene.budget.spend((relation := _Relation(grids, goals)).steps)
    return relation.gains_on(scene.scope.memo(_Relation, lambda: _Relation(scene.grids, scene.goals)))
