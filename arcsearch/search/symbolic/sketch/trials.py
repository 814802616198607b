"""Trying many versions of one program on a puzzle, and making answers of the best."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import Grid
from arcsearch.core.puzzle import Puzzle
from arcsearch.dsl.batched.plain import Names, Run
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import lowered
from arcsearch.dsl.program import compile_program, compile_tree
from arcsearch.dsl.simplify.scopes import bound_for
from arcsearch.dsl.values import key
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError
from arcsearch.grammar.parser import Comment
from arcsearch.grammar.printer import show_program
from arcsearch.priors.background import background
from arcsearch.search.records import Attempt, Part
from arcsearch.search.symbolic.budget import Budget
from arcsearch.search.symbolic.scoring.surprise import Habits
from arcsearch.search.verify import verify, wrong_cells

MAX_ANSWERS = 3
MAX_HELD_STEPS = 100_000  # spent on the values that are remembered
LEAST_RUN, MOST_RUN = 4_000, 150_000  # steps for one run; in between, a few times what the longest run took
IDLE_COST = 4.0  # of an unread definition, a function that reads no argument, or a branch that is never taken
Errors = tuple[int, ...]  # wrong cells in each training pair


class Version(NamedTuple):
    program: tree.Block
    length: float = 0.0  # of the change, since the rest of the program was not searched for
    parts: tuple[Part, ...] = ()
    seconds: float = 0.0


class Trials(Run):
    """A part without holes is run once for each set of values of its variables, whatever version it stands in."""

    def __init__(self, puzzle: Puzzle, budget: Budget) -> None:
        super().__init__(lambda expr: self.computed(expr, {}), lambda steps: self.budget.spend(steps))
        self.puzzle, self.budget, self._habits = puzzle, budget, Habits(puzzle)
        self.grids = [*(pair.input for pair in puzzle.train), *puzzle.test]
        self.starts: list[Names] = [{"input": grid, "background": background(grid)} for grid in self.grids]
        self.fillings: Mapping[Expr, Callable[[Names], Any]] = {}
        self.shortest = math.inf  # of the fits, each with the surprise of what it predicts
        self._fits: dict[object, tuple[float, Version]] = {}  # the shortest for each prediction
        self._values: dict[object, tuple[Any, list[Any]]] = {}
        self._held, self._longest = 0.0, [0.0] * len(self.grids)

    def value(self, expr: Expr, names: Names) -> Any:
        if expr.has_holes or not expr.arguments:
            return self.computed(expr, names)
        given = [names[name] for name in expr.free]  # kept with the value, so that no `id` is used again
        if (known := self._values.get(mark := (expr, *map(id, given)))) is None:
            known = self._values[mark] = self.computed(expr, names), given
        return known[0]

    def hole(self, expr: Expr, names: Names) -> Any:
        return self.fillings[expr](names)

    def result(self, expr: Expr, grid: int) -> Grid | None:
        if self._held > MAX_HELD_STEPS:
            self._values, self._held = {}, 0.0
        before, names, found = self.budget.steps, self.starts[grid], None
        allowed = min(LEAST_RUN + 4 * self._longest[grid], MOST_RUN) if self._longest[grid] else MOST_RUN
        with self.budget.share(allowed), suppress(Undefined, RecursionError):
            self.budget.spend(2)
            found = self.value(expr, names)
            self._longest[grid] = max(self._longest[grid], self.budget.steps - before)
        self._held += self.budget.steps - before
        return found if found is None or found.min() >= 0 else np.where(found < 0, np.int8(names["background"]), found)

    def errors(self, expr: Expr | None, pair: int) -> int:
        """A grid of another size is worse than any of the right size, and no grid is worse still."""
        found, goal = self.result(expr, pair) if expr else None, self.puzzle.train[pair].output
        return wrong_cells(found, goal) + (2 if found is None else found.shape != goal.shape)

    def improved(self, expr: Expr, base: Errors) -> Errors | None:
        """None as soon as it is no better than the base, which a small pair that was wrong tells soonest."""
        errors, gain, is_wrong = list(base), 0, False
        for pair in sorted(range(len(base)), key=lambda pair: (not base[pair], self.grids[pair].size)):
            errors[pair] = self.errors(expr, pair)
            gain, is_wrong = gain + base[pair] - errors[pair], is_wrong or errors[pair] > 0
            if is_wrong and gain <= 0:
                return None
        return tuple(errors)

    def checked(self, program: tree.Block) -> Expr | None:
        self.budget.spend(sum(1 for _ in tree.walk(program)))
        with suppress(DslError):
            return lowered(compile_tree(program, "").term, {})
        return None

    def keep(self, version: Version) -> None:
        """Keep it if it fits as written, where an overloaded name might have come to mean something else."""
        budget, self.budget = self.budget, Budget()  # what is found is judged, however little is left
        expr, pairs = self.checked(version.program), len(self.puzzle.train)
        if expr and not any(self.errors(expr, pair) for pair in range(pairs)):
            grids = tuple([self.result(expr, grid) for grid in range(pairs, len(self.grids))])
            idle = IDLE_COST * sum(map(_idle, e.walk(expr)))
            version = version._replace(length=version.length + idle, seconds=budget.used)
            total = version.length + self._habits.surprise(self.puzzle.test, grids)
            if total < self._fits.get(key(grids), (math.inf,))[0]:
                self._fits[key(grids)], self.shortest = (total, version), min(self.shortest, total)
        budget.steps, self.budget = budget.steps + self.budget.steps, budget

    def fits(self) -> list[Version]:
        return [version for _, version in sorted(self._fits.values(), key=lambda each: each[0])[:MAX_ANSWERS]]

    def verified(self, versions: Iterable[Version], notes: Sequence[Comment] = ()) -> Iterator[Attempt]:
        """Printed, parsed again and run by the interpreter, outside the budget."""
        for program, length, parts, seconds in versions:
            with suppress(DslError):  # past a limit of the language
                attempt = verify(compile_program(show_program(program, notes)), self.puzzle)
                stage = "+".join(each.mechanism for each in parts)
                yield replace(attempt, stage=stage, length=max(length, 0.0), parts=parts, seconds=seconds)


def _idle(part: Expr) -> bool:
    names = [name for name in bound_for(part, 1) if not name.startswith("_")]
    is_unread = bool(names) and part.arguments[-1].free.isdisjoint(names)
    return is_unread or (part.head is e.Form.BRANCH and not part.arguments[0].free)
