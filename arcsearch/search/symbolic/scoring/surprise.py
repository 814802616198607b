"""Doubt about a prediction that breaks a habit which every training pair keeps."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from arcsearch.core.grid import Grid, color_counts, same_grid
from arcsearch.core.puzzle import Puzzle
from arcsearch.priors.attributes import symmetric
from arcsearch.priors.background import background

NO_ANSWER = 20.0
MAX_PAIRS = 10


def _traits(grid: Grid, output: Grid) -> dict[str, tuple[object, float]]:
    """Facts about a pair, each with the length that breaking it adds. A fact that is False is no habit."""
    before, after = color_counts(grid), color_counts(output)
    backdrop = background(grid)
    traits: dict[str, tuple[object, float]] = {
        "changes": (not same_grid(grid, output), 5),
        "has detail": (np.count_nonzero(after) > 1, 5),
        "size": (output.shape == grid.shape or output.shape, 2),
        "square": (output.shape[0] == output.shape[1], 0.5),
        "new colors": (tuple(np.flatnonzero((after > 0) & (before == 0))), 2),
        "lost colors": (tuple(np.flatnonzero((after == 0) & (before > 0))), 1.5),
        "color count": (int(np.count_nonzero(after)), 0.5),
        "keeps each color's count": (bool((before == after).all()), 3),
        "keeps the filled count": (bool(grid.size - before[backdrop] == output.size - after[backdrop]), 2),
        **{axis: (symmetric(output, axis), 2) for axis in ("horizontal", "vertical", "diagonal")},
    }
    if grid.shape == output.shape:
        changed = grid != output
        traits["keeps the filled cells"] = (not (changed & (grid != backdrop)).any(), 2)
        traits["keeps the background"] = (not (changed & (grid == backdrop)).any(), 2)
        traits["colors changed"] = (tuple(np.flatnonzero(color_counts(grid[changed]))), 1)
        traits["colors drawn"] = (tuple(np.flatnonzero(color_counts(output[changed]))), 1.5)
    return traits


def _texture(grid: Grid, output: Grid) -> tuple[set[int], float]:
    """The patterns of three by three cells that the change makes, and the logarithm of how much changes."""
    changed = grid != output if grid.shape == output.shape else output != background(grid)
    padded = np.zeros((len(changed) + 4, len(changed.T) + 4), np.int16)
    padded[2:-2, 2:-2] = changed
    rows = padded[:, :-2] * 4 + padded[:, 1:-1] * 2 + padded[:, 2:]
    patterns = np.bincount((rows[:-2] * 64 + rows[1:-1] * 8 + rows[2:]).ravel())
    return set(np.flatnonzero(patterns).tolist()), math.log1p(np.count_nonzero(changed))


def _novelty(patterns: set[int], known: Iterable[set[int]]) -> float:
    return len(patterns.difference(*known)) / len(patterns)


class Habits:
    def __init__(self, puzzle: Puzzle) -> None:
        textures = [_texture(pair.input, pair.output) for pair in puzzle.train[:MAX_PAIRS]]
        self._patterns, self._amounts = [each for each, _ in textures], [each for _, each in textures]
        apart = enumerate(self._patterns)
        self._novelty = max(_novelty(own, self._patterns[:n] + self._patterns[n + 1 :]) for n, own in apart)
        first, *others = (_traits(pair.input, pair.output) for pair in puzzle.train[:MAX_PAIRS])
        self._kept = {
            name: trait
            for name, trait in first.items()
            if trait[0] is not False and all(each.get(name) == trait for each in others)
        }
        self._weight = min(len(others) + 1, 3) / 3

    def surprise(self, tests: Sequence[Grid], predictions: Sequence[Grid | None]) -> float:
        costs = []
        for grid, output in zip(tests[:MAX_PAIRS], predictions, strict=False):
            traits = {} if output is None else _traits(grid, output)
            broken = sum(trait[1] for name, trait in self._kept.items() if traits.get(name) != trait)
            costs.append(NO_ANSWER if output is None else self._weight * broken)
        return sum(costs) / len(costs)

    def strangeness(self, tests: Sequence[Grid], predictions: Sequence[Grid | None]) -> dict[str, float]:
        """How far the predicted changes lie outside what the pairs showed, in their patterns and in their amount."""
        pairs = zip(tests[:MAX_PAIRS], predictions, strict=False)
        textures = [_texture(grid, output) for grid, output in pairs if output is not None]
        novelty = max((_novelty(each, self._patterns) for each, _ in textures), default=0.0)
        amounts = [*self._amounts, *(each for _, each in textures)]
        return {
            "new patterns": 3 * novelty,
            "more new patterns than a pair has": 5 * max(novelty - self._novelty, 0),
            "changes less": min(min(self._amounts) - min(amounts), 1),
            "changes more": min(max(amounts) - max(self._amounts), 2) / 2,
        }
