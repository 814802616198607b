"""Cheap measures of a problem, each about 0 to 1, from which the order of its jobs is predicted."""

import math

import numpy as np

from arcsearch.core.grid import Grid
from arcsearch.dsl.batched.bitrows import Bits, blocks, grown, shifted, swept
from arcsearch.search.symbolic.deduce.scene import Scene, area
from arcsearch.search.symbolic.scoring.weights import Signs


def signs(scene: Scene) -> Signs:
    scene.budget.spend(45)
    path = {f"within {scene.problem.path[-1]}": 1.0} if scene.problem.path else {}
    found = _of_grids(scene) | (_of_changes(scene) if scene.problem.same_size else _of_sizes(scene)) | path
    return {name: float(value) for name, value in found.items()}


def _share(part: Bits, whole: Bits) -> float:
    return area(part & whole) / max(area(whole), 1)


def _beside(bits: Bits) -> Bits:
    return np.asarray((bits << 1) | (bits >> 1) | shifted(bits, (1, 0)) | shifted(bits, (-1, 0)))


def _corners(bits: Bits) -> int:
    """The cells with none above or to the left: about one for each connected part."""
    return area(bits & ~(bits << 1) & ~shifted(bits, (1, 0)))


def _is_mirrored(grid: Grid) -> bool:
    return grid.tobytes() in (grid[::-1].tobytes(), grid[:, ::-1].tobytes())


def _of_grids(scene: Scene) -> dict[str, float]:
    inside = scene.frame.inside
    filled = inside & ~scene.vacant
    planes = scene.frame.planes[:, :10] & filled[:, None]
    beside, around = _beside(planes), grown(_beside(planes), False)
    joined = np.bitwise_or.reduce(planes & beside, axis=1)
    ruled = [((own == full) & (full != 0)).any() for own, full in zip(planes, inside, strict=True)]
    goals = [goal.tobytes() for goal in scene.goals]
    return {
        "size": math.log(area(inside) / len(inside), 900),
        "grids": math.log(len(inside) / 4),
        "pieces": math.log1p(_corners(planes) / len(inside)) / 4,
        "wholes": math.log1p(_corners(filled) / len(inside)) / 4,
        "density": _share(filled, inside),
        "colors": np.count_nonzero(scene.color_counts) / len(inside) / 6,
        "colors vary": np.mean((scene.color_counts > 0).any(axis=0) != (scene.color_counts > 0).all(axis=0)),
        "specks": 1 - _share(joined, filled),
        "loose": _share(np.bitwise_or.reduce(planes & around, axis=1) & ~joined, filled),
        "mixed": math.sqrt(_share(np.bitwise_or.reduce(beside & ~planes, axis=1), filled)),
        "ruled": np.mean(ruled),
        "mirrored goals": all(map(_is_mirrored, scene.goals)),
        "a color is lost": bool(set(np.flatnonzero(scene.color_counts.all(axis=0))).difference(*goals)),
        "lies vary": len({np.sign(height - width) for height, width in scene.frame.shapes}) > 1,
    }


def _of_changes(scene: Scene) -> dict[str, float]:
    changed, trained = scene.changed, scene.trained
    filled = scene.judged & ~scene.vacant
    added, erased = changed & scene.vacant, changed & scene.emptied
    recolored = changed & ~added & ~erased
    drawn = (scene.drawn_counts * (np.arange(10) != scene.backdrop[:, 0]))[:trained]
    before, after = scene.color_counts[:trained], np.bitwise_count(scene.goal_planes[:trained]).sum(axis=-1)
    planes, new = scene.frame.planes[:, :10], scene.goal_planes & added[:, None]
    left, right, up, down = (swept(filled, step, scene.frame.extent) for step in ((0, 1), (0, -1), (1, 0), (-1, 0)))
    across, along = (
        np.bitwise_count(changed & each).sum(axis=1)[:trained] for each in (changed << 1, shifted(changed, (1, 0)))
    )
    lies = (across.astype(int) - along) / (across + along + 1)
    old = (planes & changed[:, None]).any(axis=(0, 2))
    return {
        "changed": math.sqrt(_share(changed, scene.judged)),
        "few changes": scene.changed_count <= 4 * trained,
        **{name: _share(cells, changed) for name, cells in (("added", added), ("erased", erased))},
        **{name: bool(cells.any()) for name, cells in (("adds", added), ("erases", erased), ("recolors", recolored))},
        "new colors": drawn[before == 0].sum() / max(drawn.sum(), 1),
        "drawn colors": np.count_nonzero(drawn) / trained / 4,
        "drawn colors vary": ((drawn > 0) != (drawn[0] > 0)).any(),
        "one color changes": old.sum() == 1,
        "counts kept": (before == after).all(),
        "splits parts": _share(
            np.bitwise_or.reduce(_beside(planes & ~changed[:, None]) & planes, axis=1), changed & filled
        ),
        "adds beside": _share(grown(filled, True), added),
        "adds beside own": _share(np.bitwise_or.reduce(new & grown(planes, True), axis=1), added),
        "adds in line": _share(left | right | up | down, added),
        "adds between": _share((left & right) | (up & down), added),
        "adds at edge": float((added & _beside(~scene.judged))[:trained].any(axis=1).mean()),
        "thick": _share(blocks(changed), changed),
        "scattered": 1 - _share(_beside(changed), changed),
        "patches": math.log1p(_corners(changed) / trained) / 3,
        "runs vary": lies.max() > 0.2 and lies.min() < -0.2,
    }


def _of_sizes(scene: Scene) -> dict[str, float]:
    own, goals = scene.frame.sizes[: scene.trained], scene.goal_sizes
    pairs = list(zip(scene.grids, scene.goals, strict=False))
    colors = [set(goal.tobytes()) for goal in scene.goals]
    return {
        "shrinks": (goals.prod(axis=1) < own.prod(axis=1)).all(),
        "goal size": math.log(goals.prod(axis=1).mean(), 900),
        "one goal size": (goals == goals[0]).all(),
        "multiple": not (goals % own).any(),
        "divisor": not (own % goals).any() or not ((own + 1) % (goals + 1)).any(),
        "one side kept": (goals == own).any(axis=1).all(),
        "strip": (goals.min(axis=1) == 1).all(),
        "cut out": all(row.tobytes() in grid.tobytes() for grid, goal in pairs for row in goal),
        "goal colors": np.mean([len(each) for each in colors]) / 5,
        "plain goals": max(map(len, colors)) == 1,
        "goals lack background": not any(b in each for b, each in zip(scene.problem.backgrounds, colors, strict=False)),
        "goals add colors": any(each - set(grid.tobytes()) for each, grid in zip(colors, scene.grids, strict=False)),
    }
