"""Running a program on a puzzle."""

import math
import time

import numpy as np

from arcsearch.core.grid import Grid
from arcsearch.core.limits import MAX_SECONDS
from arcsearch.core.puzzle import Puzzle
from arcsearch.dsl.program import Compiled
from arcsearch.grammar.errors import DslError
from arcsearch.search.records import Attempt, Outcome, Program


def wrong_cells(actual: Grid | None, expected: Grid) -> int:
    if actual is None or actual.shape != expected.shape:
        return expected.size
    return int(np.count_nonzero(actual != expected))


def verify(program: Compiled, puzzle: Puzzle, deadline: float = math.inf) -> Attempt:
    """Run every input. Training pairs not reached by `deadline` (in process time) count as not passed."""

    def run(grid: Grid) -> Outcome:
        seconds = min(MAX_SECONDS, deadline - time.process_time())
        if seconds <= 0:
            return Outcome(None, "the time ran out")
        try:
            return Outcome(program.run(grid, seconds))
        except DslError as error:
            return Outcome(None, str(error))

    test = tuple(run(grid) for grid in puzzle.test)
    train = tuple(run(pair.input) for pair in puzzle.train)
    errors = [wrong_cells(outcome.grid, pair.output) for outcome, pair in zip(train, puzzle.train, strict=True)]
    return Attempt(Program("dsl", program.source), train, test, errors.count(0), len(train), sum(errors))
