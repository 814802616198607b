"""Running a sketch with terms in its holes."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arcsearch.core.grid import Grid
from arcsearch.core.limits import MAX_SECONDS
from arcsearch.core.puzzle import Puzzle
from arcsearch.dsl.checker import BUILT_IN
from arcsearch.dsl.interpreter import Environment, Interpreter
from arcsearch.dsl.program import Compiled
from arcsearch.dsl.terms import Term
from arcsearch.grammar.errors import DslError
from arcsearch.priors.background import background
from arcsearch.search.symbolic.sketch.dependence import fixed_terms
from arcsearch.search.symbolic.sketch.slots import Slot, slot_of

MAX_SIGHTINGS = 1_000  # of one hole on one grid

Sightings = dict[Term, list[Environment]]  # for each hole, the variables each time that it was evaluated


class OutOfTime(Exception):
    """The search's budget is spent."""


def seconds_left(deadline: float) -> float:
    if (left := deadline - time.process_time()) <= 0:
        raise OutOfTime
    return left


def wrong_cells(found: Grid | None, expected: Grid) -> int:
    """A grid of another size is worse than any of the right size, and no grid is worse still."""
    if found is None or found.shape != expected.shape:
        return expected.size + (2 if found is None else 1)
    return int(np.count_nonzero(found != expected))


class _FillingInterpreter(Interpreter):
    def __init__(
        self,
        seconds: float,
        fillings: Mapping[Term, tuple[Slot, Term]],
        fixed: dict[Term, Any],
        sightings: Sightings | None,
    ) -> None:
        super().__init__(seconds)
        self._fillings, self._fixed, self._sightings = fillings, fixed, sightings

    def evaluate(self, term: Term, names: Environment) -> Any:
        if term not in self._fixed:
            return Interpreter.evaluate(self, term, names)
        if self._fixed[term] is None:
            self._fixed[term] = Interpreter.evaluate(self, term, names)
        return self._fixed[term]

    def hole(self, term: Term, names: Environment) -> Any:
        slot, filling = self._fillings[term]

        def call(*arguments: Any) -> Any:
            self.spend(1, term)
            inner = names | dict(zip(slot.parameters, arguments, strict=True))
            if self._sightings is not None and len(seen := self._sightings.setdefault(term, [])) < MAX_SIGHTINGS:
                seen.append(inner)
            return self.evaluate(filling, inner)

        return call if slot.parameters else call()


class Trials:
    """One reading of a sketch, on the puzzle's grids: the training inputs, then the test inputs."""

    def __init__(self, sketch: Compiled, puzzle: Puzzle) -> None:
        self.slots = [slot_of(blank) for blank in sketch.blanks]
        grids = [*(pair.input for pair in puzzle.train), *puzzle.test]
        self.starts: list[Environment] = [{"input": grid, "background": background(grid)} for grid in grids]
        self._term = sketch.term
        fixed = list(fixed_terms(sketch.term, frozenset(BUILT_IN)))
        self._fixed: list[dict[Term, Any]] = [dict.fromkeys(fixed) for _ in grids]

    def run(self, fillings: Sequence[Term], grid: int, seconds: float, seen: Sightings | None = None) -> Grid | None:
        by_hole: dict[Term, tuple[Slot, Term]] = {
            slot.blank: (slot, filling) for slot, filling in zip(self.slots, fillings, strict=True)
        }
        interpreter = _FillingInterpreter(min(seconds, MAX_SECONDS), by_hole, self._fixed[grid], seen)
        try:
            result = interpreter.evaluate(self._term, self.starts[grid])
        except (DslError, RecursionError):
            return None
        return np.where(result < 0, np.int8(self.starts[grid]["background"]), result)
