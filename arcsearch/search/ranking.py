"""Choosing the final answers from a solver's attempts."""

import math
from collections.abc import Callable, Iterable, Sequence

import msgspec
import numpy as np

from arcsearch.core.grid import Grid, same_grid
from arcsearch.core.puzzle import Puzzle
from arcsearch.search.records import Attempt

CONFIDENT = 0.8
TEMPERATURE = 2.0  # a program this much longer counts 1/e as much in the vote


class Answer(msgspec.Struct, frozen=True, eq=False):
    programs: tuple[Attempt, ...]  # best first
    attempts: tuple[tuple[Grid, Grid], ...]  # two different grids for each test input
    confidence: float  # the estimated chance that the first attempts are right
    confident: bool

    @property
    def verified(self) -> bool:
        """The first attempts come from something that fits every training pair, without holding their outputs."""
        return all(
            any(each.fits and not each.copied and _gives(each, index, first) for each in self.programs)
            for index, (first, _) in enumerate(self.attempts)
        )

    @property
    def has_output(self) -> bool:
        """Otherwise the attempts only fill the places."""
        return any(each.grid is not None for program in self.programs for each in program.test)


def _gives(attempt: Attempt, index: int, grid: Grid) -> bool:
    return (own := attempt.test[index].grid) is not None and same_grid(own, grid)


def prediction(attempt: Attempt) -> tuple[object, ...]:
    return tuple(None if each.grid is None else (each.grid.shape, each.grid.tobytes()) for each in attempt.test)


def rank(attempts: Sequence[Attempt]) -> list[Attempt]:
    """The best program for each prediction: those that fit by confidence and length, then the nearest misses."""
    pools: dict[tuple[object, ...], list[Attempt]] = {}
    for attempt in sorted(attempts, key=lambda each: (not each.fits, each.wrong_cells, each.length)):
        pools.setdefault(prediction(attempt), []).append(attempt)

    def order(pool: list[Attempt]) -> tuple[bool, bool, int, float, float]:
        best = pool[0]
        weight = sum(math.exp((best.length - each.length) / TEMPERATURE) for each in pool if each.fits)
        unanswered = all(each.grid is None for each in best.test)
        pooled = best.length - TEMPERATURE * math.log(max(weight, 1))
        return unanswered, not best.fits, best.wrong_cells, -best.confidence, pooled

    return [pool[0] for pool in sorted(pools.values(), key=order)]


def pick_two(
    puzzle: Puzzle, sources_for: Callable[[int], Iterable[Attempt]]
) -> tuple[tuple[tuple[Grid, Grid], ...], tuple[Attempt, ...]]:
    """Each test input's first two different grids, and the attempts that gave them: those of first grids first."""
    chosen, used = [], []
    for index, test_input in enumerate(puzzle.test):
        fallbacks = [(None, grid) for grid in (test_input, np.zeros_like(test_input), np.ones_like(test_input))]
        grids: list[Grid] = []
        for source, grid in [*((each, each.test[index].grid) for each in sources_for(index)), *fallbacks]:
            if grid is not None and len(grids) < 2 and not any(same_grid(grid, other) for other in grids):
                used += [(len(grids), source)] if source else []
                grids.append(grid)
        chosen.append((grids[0], grids[1]))
    return tuple(chosen), tuple(dict.fromkeys(source for _, source in sorted(used, key=lambda use: use[0])))


def choose(attempts: Sequence[Attempt], puzzle: Puzzle) -> Answer:
    ranked = rank(attempts)
    chosen, used = pick_two(puzzle, lambda index: ranked)
    programs = tuple(each for each in ranked if each is ranked[0] or each in used)
    confidence = programs[0].confidence if programs and programs[0].fits else 0.0
    return Answer(programs, chosen, confidence, confidence >= CONFIDENT)
