"""A scene: a problem's bank, and what its goals ask of each cell."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from arcsearch.core.grid import Grid, Ints
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.bitrows import Bits, Words
from arcsearch.dsl.batched.columns import Frame
from arcsearch.dsl.expressions.expr import BACKGROUND, INPUT, Expr
from arcsearch.dsl.table import ADDED
from arcsearch.dsl.types import Type, unify
from arcsearch.search.symbolic.bank.growth import Growth
from arcsearch.search.symbolic.bank.scope import Bank, Scope
from arcsearch.search.symbolic.bank.shelf import Shelf
from arcsearch.search.symbolic.budget import Budget
from arcsearch.search.symbolic.deduce.population import Population, population
from arcsearch.search.symbolic.problem import Grids, Kept, Problem
from arcsearch.search.symbolic.schemas.catalogue import OTHER

BREADTH = 10
USUAL_OBJECTS = ("pieces", "wholes", "figures", "panels", "gaps")
OTHER_OBJECTS = ("specks", "clusters", "strips")


class Scene:
    """Stacks and bit rows have a place for every grid, and hold nothing for a goal where there is none."""

    def __init__(self, problem: Problem, budget: Budget, bank: Bank, frame: Frame | None = None) -> None:
        self.problem, self.budget, self.bank = problem, budget, bank
        self.grids, self.goals, self.trained = problem.grids, problem.goals, len(problem.goals)
        if "windows" in problem.path:  # where a goal is open, it may as well be what it was
            self.goals = [np.where(goal < 0, grid, goal) for grid, goal in zip(self.grids, self.goals, strict=False)]
        self.frame = frame or Frame(problem.grids, budget.spend)
        self.scope = Scope(self.frame)
        self.scope.bank, self.scope.scene, bank.grown = bank, self, self.grown
        bank.added = partial(self.grown, only_added=True) if ADDED.primitives else None
        self.scope.given[BACKGROUND] = problem.backgrounds.__getitem__
        self.scope.given.update({each.variable: each.values.__getitem__ for each in problem.context})
        self._populations: dict[Expr, Population | None] = {}

    @cached_property
    def wider(self) -> Scene:
        """The same problem with a second bank, which has the dear schemas too: relations, and those of the library."""
        if not self.bank.narrow:
            return self
        scene = Scene(self.problem, self.budget, replace(self.bank, narrow=False), self.frame)
        scene.scope.share_values(self.scope)
        return scene

    def allows(self, condition: str) -> bool:
        return self.scope.holds(condition)

    def credited(self, expr: Expr, mechanism: str) -> Expr:
        return self.scope.credited(expr, mechanism)

    def grown(self, scope: Scope, type_: Type, only_added: bool = False) -> Shelf:
        """Any expression of a type, as deep and broad as the effort allows; or one call of a user's primitive."""
        if only_added and not any(unify(each.result, type_, {}) for each in ADDED.primitives):
            return scope.shelved([])

        def growth() -> Growth:
            kinds = ("leaf_grid", "leaf_number", "leaf_color", "leaf_vector", "atom", "pieces", "wholes")
            leaves = [each for kind in kinds for each in self.listed(kind)]
            if scope.peers is not None:
                own = scope.home(frozenset("o"))
                leaves += [*own.listed("leaf_object"), own.peers or scope.peers, *([OTHER] if scope is not own else [])]
            return Growth(scope, leaves, self.budget, BREADTH << self.bank.effort + 3 * only_added)

        if only_added:
            batches = scope.memo((Growth, "added"), growth).batches(type_, 1, only_added)
            return scope.shelved([each for each in batches if all(each.shape)])
        depth = 1 + (self.bank.effort + (scope.peers is None)) // 2
        return scope.memo(Growth, growth).shelf(type_, depth)

    def listed(self, kind: str, **given: Sequence[Expr]) -> list[Expr]:
        return (self.scope.assuming(**given) if given else self.scope).listed(kind)

    def kept(self, kind: str, exprs: list[Expr]) -> list[Kept]:
        """Values for a smaller problem to use. What it inherits anyway is left out."""
        own = (each for each in exprs if each.arguments or each is INPUT)
        return [(kind, each, values) for each in own if (values := self.scope.values(each))]

    def population(self, items: Expr) -> Population | None:
        """None if the list is not always defined, too long, or the same as one that was asked for before."""
        if items not in self._populations:
            earlier = [each for each in self._populations.values() if each]
            self._populations[items] = population(self.scope, items, earlier)
        return self._populations[items]

    def populations(self, *kinds: str) -> Iterator[Population]:
        for kind in kinds:
            yield from filter(None, map(self.population, self.listed(kind)))

    @cached_property
    def backdrop(self) -> Grid:
        return np.array(self.problem.backgrounds, np.int8)[:, None, None]

    @cached_property
    def goal(self) -> Grid:
        return self.frame.stacked(
            [*self.problem.goals, *[np.zeros((0, 0), np.int8)] * (len(self.grids) - self.trained)]
        )

    @cached_property
    def goal_sizes(self) -> Ints:
        return np.array([goal.shape for goal in self.goals])

    @cached_property
    def goal_planes(self) -> Bits:
        return bitrows.packed(self.goal[:, None] == np.arange(10, dtype=np.int8)[:, None, None])

    @cached_property
    def judged(self) -> Bits:
        return bitrows.packed(self.goal >= 0)

    @cached_property
    def vacant(self) -> Bits:
        return bitrows.packed(self.frame.stack == self.backdrop)

    @cached_property
    def emptied(self) -> Bits:
        """The cells that are background in the goals."""
        return bitrows.packed(self.goal == self.backdrop)

    @cached_property
    def changed(self) -> Bits:
        return np.asarray(bitrows.packed(self.frame.stack != self.goal) & self.judged)

    @cached_property
    def drawn_counts(self) -> Ints:
        """For each grid and color, the cells that change to it."""
        return bitrows.areas(self.goal_planes & self.changed[:, None])

    @cached_property
    def color_counts(self) -> Ints:
        return bitrows.areas(self.frame.planes[:, :10])

    @cached_property
    def changed_count(self) -> int:
        return area(self.changed)

    @cached_property
    def judged_count(self) -> int:
        return area(self.judged)

    @cached_property
    def _live(self) -> Ints:
        return np.flatnonzero(bitrows.words(self.frame.inside, self.frame.width))

    @cached_property
    def word_starts(self) -> Ints:
        """The first word of each grid when packed, and then the number of words."""
        each = self.frame.height * self.frame.width // 64
        return self._live.searchsorted(each * np.arange(len(self.grids) + 1))

    def pack(self, bits: Bits) -> Words:
        """Masks over all the grids, with any leading axes, as rows of words. Words of padding are left out."""
        words = bitrows.words(bits, self.frame.width)
        return words.reshape(*words.shape[:-2], -1).take(self._live, axis=-1)

    def unpack(self, words: Words) -> np.ndarray:
        lead, stack = words.shape[:-1], self.frame.stack
        whole = np.zeros((*lead, stack.size // 64), np.uint64)
        whole[..., self._live] = words
        return np.unpackbits(whole.view(np.uint8), bitorder="little").view(bool).reshape(*lead, *stack.shape)

    def results(self, expr: Expr) -> Grids | None:
        """A view's value in every grid, if it has the size of each goal. The first that does not ends the work."""
        found: list[Grid] = []
        for grid in self.scope.each_value(expr):
            if len(found) < self.trained and grid.shape != self.goals[len(found)].shape:
                return None
            found.append(grid)
        return found if len(found) == len(self.grids) else None


def area(bits: Bits) -> int:
    return int(np.bitwise_count(bits).sum())
