"""The bank: shelves of every kind, for a grid, an object or a pair of objects, each filled when first asked for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import product
from math import prod
from typing import Any, Self

import numpy as np

from arcsearch.core.grid import Ints, Mask
from arcsearch.dsl.batched import effects, lists, masks, objects, operators  # noqa: F401  (they declare their forms)
from arcsearch.dsl.batched.columns import BITS, MEMBERS, STACK, Column, Frame, Layout, Unbatchable
from arcsearch.dsl.batched.rows import MAX_PLAIN_CALLS, Rows
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Hole
from arcsearch.dsl.types import Type
from arcsearch.dsl.values import key
from arcsearch.search.symbolic.bank.shelf import Batch, Shelf, shelved
from arcsearch.search.symbolic.mechanisms import DEAR, MECHANISMS
from arcsearch.search.symbolic.schemas.catalogue import PEERS, Kind, Schema, kind_name, kinds, mined, schema, type_of
from arcsearch.search.symbolic.scoring.costs import cost
from arcsearch.search.symbolic.scoring.weights import weights

MAX_BATCH_BYTES = 40_000_000


@dataclass
class Bank:
    """What all the scopes over one frame share."""

    trained: int  # the grids that have a goal, which come first
    without: frozenset[str] = frozenset()
    effort: int = 0
    narrow: bool = True  # without the schemas of the `DEAR` mechanisms
    deduced: Callable[[str, Scope], Iterable[Expr]] = lambda kind, scope: ()  # for the kinds that have no forms
    traits: Callable[[str, Scope], bool] = lambda trait, scope: True
    grown: Callable[[Scope, Type], Shelf] | None = None  # any expression of a type, for the open kinds
    added: Callable[[Scope, Type], Shelf] | None = None  # and at the least effort, calls of the user's primitives
    credits: dict[Expr, str] = field(default_factory=dict)  # the mechanism that made an expression
    left_out: Counter[str] = field(default_factory=Counter)


class Scope(Rows):
    bank: Bank
    scene: Any  # of the root, for `Bank.deduced`

    def __init__(self, frame: Frame, parent: Self | None = None, above: Ints | None = None) -> None:
        super().__init__(frame, parent, above)
        if parent is not None:
            self.bank = parent.bank
        self.root: Scope = self if parent is None else parent.root
        self.shelves: dict[tuple[str, Expr | None], Shelf] = {}
        self._lists: dict[tuple[str, Expr | None], list[Expr]] = {}

    @property
    def trained(self) -> int:
        """The rows that lie in grids with a goal."""
        return int(self.example.searchsorted(self.bank.trained))

    @property
    def peers(self) -> Expr | None:
        """The list whose members the rows are."""
        return None if self.listing is None else self.listing.source

    def members(self, items: Expr, name: str = "o") -> Scope:
        scope: Scope = self.column(items, MEMBERS).listing.scope(name)
        return scope

    def assuming(self, **given: Shelf | Sequence[Expr]) -> Self:
        """The same rows, with these fillings for some given kinds."""
        scope = self.below(None, {})
        scope.own = frozenset(given)
        for name, fillings in given.items():
            if isinstance(fillings, Shelf):
                scope.shelves[name, None] = fillings
            else:
                scope._lists[name, None] = list(fillings)
        return scope

    def holds(self, condition: str, peers: Expr | None = None) -> bool:
        """Whether each word is a mechanism that is on, or a trait that holds."""
        for word in condition.split():
            if word in MECHANISMS:
                if word in self.bank.without or (self.bank.narrow and word in DEAR):
                    return False
            elif not self.memo((word, peers), partial(self._trait, word, peers))[0]:
                return False
        return True

    def _trait(self, word: str, peers: Expr | None) -> tuple[bool]:
        return (bool(self.bank.traits(word, self if peers is None else self.root.members(peers))),)

    def shelf(self, name: str, peers: Expr | None = None) -> Shelf:
        """`peers` is the list that the kind is about, if it is about one."""
        if (found := self.shelves.get((name, peers))) is None:
            kind, batches = kinds()[name], list[Batch]()
            layout = self._layout(kind, type_of(name))
            for form, about, mechanism in self._forms(name, peers):
                batches += self.batches(form, about, layout, mechanism, kind.held == "effects")
            more = self.bank.grown if self.bank.effort else self.bank.added
            if kind.open and more and len(grown := more(self, type_of(name))):
                if layout is STACK:  # grids of any size are pooled
                    grown = grown.first(MAX_PLAIN_CALLS // self.count)
                    grown = Shelf(self.elementwise(lambda grid: grid, [grown.column], STACK), grown.costs, grown.expr)
                batches.append(grown.batch)
            found = self.shelves[name, peers] = self.shelved(batches, kind.varying)
        return found

    def _layout(self, kind: Kind, type_: Type) -> Layout:
        return STACK if kind.held == "layers" else MEMBERS if kind.about == "list" else self.frame.layout(type_)

    def shelved(self, batches: Sequence[Batch], varying: bool = False) -> Shelf:
        return shelved(batches, self.frame, partial(self._worth_keeping, varying))

    def _worth_keeping(self, varying: bool, column: Column) -> Mask | None:
        """A grid's value must always be defined, an object's in some training grid. A mask or list needs a member."""
        values, kept = column.values, None
        if column.defined is not None:
            is_total = self.listing is None and self.count == self.root.count
            kept = column.defined.all(axis=1) if is_total else column.defined[:, : self.trained].any(axis=1)
        if column.layout is BITS or column.layout is MEMBERS:
            used = values[:, : self.trained].reshape(len(values), -1).any(axis=1)
        elif varying:
            used = (values != values[:, :1]).reshape(len(values), -1).any(axis=1)
        else:
            return None if kept is None else np.asarray(kept)
        return np.asarray(used if kept is None else used & kept)

    def listed(self, name: str, peers: Expr | None = None, limit: int | None = None) -> list[Expr]:
        """A kind's expressions, cheapest first. For a listed kind nothing is run, unless they must be distinct."""
        kind = kinds()[name]
        if not kind.is_listed:
            return self.every(self.shelf(name, peers).first(limit))
        if (found := self._lists.get((name, peers))) is None:
            found = [expr for form in self._forms(name, peers) for expr in self._instances(*form)]
            found = sorted(dict.fromkeys(found), key=cost) if kind.forms or kind.when else found
            found = self._lists[name, peers] = self.distinct(found) if kind.held == "distinct list" else found
        return found[:limit]

    def noted(self, shelf: Shelf, index: int) -> Expr:
        """An entry's expression, whose values need then not be computed again."""
        expr = shelf.expr(index)
        if self.home(expr.free) is self and expr not in self.columns and shelf.column.layout is not STACK:
            self.columns[expr] = shelf.column.at(index)
        return expr

    def every(self, shelf: Shelf) -> list[Expr]:
        return [self.noted(shelf, index) for index in range(len(shelf))]

    def mapped(self, shelf: Shelf, wanted: Type, mechanism: str = "") -> Shelf:
        """The entries converted to another type, each in its place."""
        hole = e.make(Hole("mapped"), (e.variable("#", wanted),), shelf.expr(0).type)
        column = self.below(None, {hole: shelf.column}).column(e.converted(hole, wanted))
        return Shelf(
            column, shelf.costs, lambda index: self.credited(e.converted(shelf.expr(index), wanted), mechanism)
        )

    def credited(self, expr: Expr, mechanism: str) -> Expr:
        if mechanism:
            self.bank.credits.setdefault(expr, mechanism)
        return expr

    def distinct(self, exprs: Sequence[Expr]) -> list[Expr]:
        """The first of each value, among those that are defined in every row."""
        kept: dict[Any, Expr] = {}
        for expr in exprs:
            if (values := self.values(expr)) is not None:
                kept.setdefault(key(tuple(values)), expr)
        return list(kept.values())

    def _forms(self, name: str, peers: Expr | None) -> Iterator[tuple[Schema, Expr | None, str]]:
        kind, wanted = kinds()[name], type_of(name)
        if not (kind.forms or kind.when or kind.mined):
            scope = self if peers is None else self.root.members(peers)
            yield from (
                (Schema(e.converted(each, wanted), (), ()), None, "") for each in self.bank.deduced(name, scope)
            )
        shared = mined(name, tuple(weights().schemas.get(kind.mined, ()))) if self.holds("library") else ()
        for condition, texts in (("", kind.forms), *kind.when.items(), ("library", shared)):
            mechanism = next((word for word in condition.split() if word in MECHANISMS), "")
            if texts and (not mechanism or self.holds(mechanism)):
                for about in self.root.listed(kind.each) if kind.each else [peers or self.peers]:
                    if self.holds(condition, about if self.listing is None else None):
                        yield from ((schema(text, wanted), about, mechanism) for text in texts)

    def _where(self, hole: Expr, peers: Expr | None, others: Expr | None) -> tuple[Scope, str, Expr | None]:
        """The scope that holds a hole's kind, and the arguments with which to ask it."""
        name = kind_name(hole)
        about = kinds()[name].about
        if about == "given":
            return self.home(hole.free), name, None
        if about in ("grid", "list"):
            return self.root, name, None if about == "grid" else hole.arguments[0] if peers is None else peers
        scope = self.home(frozenset("o" if about == "object" else "x"))
        if scope is self.root:
            assert peers is not None
            scope = self.root.members(peers) if about == "object" else self.home(frozenset("o"))
            scope = scope if about == "object" or others is None else scope.members(others, "x")
        return scope, name, None

    def _limit(self, hole: Expr) -> int | None:
        assert type(hole.head) is Hole
        return hole.head.limit and hole.head.limit << self.bank.effort

    def _options(self, hole: Expr, peers: Expr | None) -> list[Expr]:
        scope, name, about = self._where(hole, peers, None)
        return scope.listed(name, about, self._limit(hole))

    def _instances(self, form: Schema, peers: Expr | None, mechanism: str) -> Iterator[Expr]:
        holes = (*form.listed, *form.batched)
        with suppress(Unbatchable):
            for chosen in product(*[self._options(hole, peers) for hole in holes]):
                self.frame.spend(1)
                yield self.credited(_with(form.expr, peers, holes, chosen), mechanism)

    def hole(self, expr: Expr) -> Column:
        scope, name, peers = self._where(expr, None, None)
        assert type(expr.head) is Hole
        if scope is not self:
            return self.handed_down(scope, scope.column(expr))
        if not len(shelf := self.shelf(name, peers).first(self._limit(expr))):
            raise Unbatchable
        return shelf.column.at((slice(None), *[None] * expr.head.axis))

    def batches(
        self, form: Schema, peers: Expr | None, layout: Layout, mechanism: str = "", drawn: bool = False
    ) -> Iterator[Batch]:
        """A schema's values for all the ways to fill its holes."""
        each_bytes = self.count * (self.frame.height * self.frame.width // 8 if layout is BITS else 16)
        for chosen in product(*[self._options(hole, peers) for hole in form.listed]):
            expr = _with(form.expr, peers, form.listed, chosen)
            others = None if form.others is None else chosen[form.others]
            try:
                shelves, shape = [], []
                costs: Any = cost(expr)
                for axis, hole in enumerate(form.batched):
                    scope, name, about = self._where(hole, peers, others)
                    shelves.append(scope.shelf(name, about))
                    own = shelves[-1].costs[: self._limit(hole)]
                    shape.append(len(own))
                    costs = costs + own[(slice(None), *[None] * axis)]
                if prod(shape) * each_bytes > MAX_BATCH_BYTES:
                    self.bank.left_out["expressions with too many values to hold"] += 1
                elif all(shape):
                    column = effects.drawn(self, expr) if drawn else self.column(expr, layout)
                    make = partial(self._entry, expr, shelves, shape, mechanism)
                    yield Batch(column, tuple(shape[::-1]), costs.ravel() if shape else costs, make)
            except Unbatchable:
                continue

    def _entry(self, expr: Expr, shelves: list[Shelf], shape: list[int], mechanism: str, place: int) -> Expr:
        fillings = []
        for shelf, count in zip(shelves, shape, strict=True):
            place, index = divmod(place, count)
            fillings.append(shelf.expr(index))
        return self.credited(e.filled(expr, lambda hole: fillings[hole.head.axis]), mechanism)  # type: ignore[union-attr]


@lru_cache(maxsize=20_000)
def _with(expr: Expr, peers: Expr | None, holes: tuple[Expr, ...], chosen: tuple[Expr, ...]) -> Expr:
    fillings = dict(zip(holes, chosen, strict=True))
    return e.filled(expr, lambda hole: peers if hole is PEERS else fillings.get(hole))
