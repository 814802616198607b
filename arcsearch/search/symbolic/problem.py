"""A problem: grids to turn into goals, and how a solution to that becomes a whole program."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from arcsearch.core.grid import Grid
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.search.symbolic.schemas.catalogue import written
from arcsearch.search.symbolic.scoring.costs import cost

Grids = Sequence[Grid]


class Outer(NamedTuple):
    """A value of an enclosing problem that stays within reach by name. `kind` is the kind of hole that it fills."""

    kind: str
    variable: Expr
    values: Sequence[Any]


Kept = tuple[str, Expr, Sequence[Any]]  # a kind, an expression and its values


class Solution(NamedTuple):
    """`doubt` is what it costs beyond its words. `wrong` is the share of the goals' cells that it gets wrong."""

    expr: Expr
    doubt: float
    wrong: float
    results: Grids
    needs: frozenset[str] = frozenset()  # the jobs that made its parts
    unforeseen: float = (
        0.0  # the share of the pairs that alone call for some part, so that the others could not foretell them
    )
    wrong_pairs: int = 0


@dataclass(frozen=True, eq=False)
class Problem:
    """The training grids come first, and each has a goal, whose transparent cells may come out in any color.

    It holds no bank, so it can wait in the queue.
    """

    grids: Grids
    backgrounds: Sequence[int]
    goals: Grids
    whole: Callable[[Expr], Expr] = lambda body: body
    path: tuple[str, ...] = ()  # the mechanisms that led here from the puzzle
    cost: float = 0.0  # of what stands round a solution, with the doubt
    doubt: float = 0.0
    context: tuple[Outer, ...] = ()
    names: int = 0  # given to outer values so far
    credits: Mapping[Expr, str] = field(default_factory=dict)
    view: object = ()  # problems with the same view agree on a test input whenever their solutions do

    @property
    def same_size(self) -> bool:
        return all(goal.shape == grid.shape for goal, grid in zip(self.goals, self.grids, strict=False))

    @property
    def identity(self) -> object:
        return identity(self.grids), identity(self.goals), tuple(self.backgrounds)

    def within(
        self,
        mechanism: str,
        around: Callable[[Expr], Expr],
        grids: Grids,
        goals: Grids,
        credits: Mapping[Expr, str],
        kept: Iterable[Kept] = (),
        owners: Sequence[int] | None = None,
        doubt: float = 1.0,
    ) -> Problem:
        """A smaller problem, whose solution `around` makes one of this. `owners` gives the grid that each came from."""
        owners = range(len(grids)) if owners is None else owners
        kept = list(kept)
        variables = [e.variable(f"outer{self.names + n}", expr.type) for n, (_, expr, _) in enumerate(kept)]

        def whole(body: Expr) -> Expr:
            body = around(body)
            for variable, (_, expr, _) in zip(variables, kept, strict=True):
                body = e.let(min(variable.free), expr, body)
            return self.whole(body)

        named = [Outer(kind, variable, values) for variable, (kind, _, values) in zip(variables, kept, strict=True)]
        context = [each._replace(values=[each.values[n] for n in owners]) for each in (*self.context, *named)]
        sizes = [grid.shape for grid in grids]
        context = [each for each in context if each.kind != "outer_grid" or [v.shape for v in each.values] == sizes]
        return replace(
            self,
            grids=grids,
            backgrounds=[self.backgrounds[n] for n in owners],
            goals=goals,
            whole=whole,
            path=(*self.path, mechanism),
            cost=self.cost + cost(around(e.INPUT)) + doubt,
            doubt=self.doubt + doubt,
            context=tuple(context),
            names=self.names + len(kept),
            credits={**self.credits, **credits},
            view=self.view if goals is self.goals else (self.view, around(e.INPUT)),
        )

    def viewing(self, mechanism: str, view: Solution, credits: Mapping[Expr, str], kept: Iterable[Kept]) -> Problem:
        """The same goals, with `input` redefined."""

        def around(body: Expr) -> Expr:
            return e.let("input", view.expr, body)

        return self.within(mechanism, around, view.results, self.goals, credits, kept, doubt=view.doubt)


Candidate: TypeAlias = tuple[Problem, dict[str, float]]  # a smaller problem, and its signs


class Posed(NamedTuple):
    """A problem, with the measures that tell how promising it is, and the jobs of its parent that led to it."""

    problem: Problem
    mechanism: str
    signs: dict[str, float]
    needs: frozenset[str] = frozenset()


def surrounding(sketch: str, **fillings: Expr) -> Callable[[Expr], Expr]:
    """What puts a solution in the sketch's `?body`."""
    return lambda body: written(sketch, body=body, **fillings)


def identity(grids: Grids) -> tuple[tuple[int, bytes], ...]:
    return tuple([(len(grid), grid.tobytes()) for grid in grids])
