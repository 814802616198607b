"""A population: the objects that one expression finds in every grid, and the ways to choose among them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import Ints, Mask
from arcsearch.dsl import types
from arcsearch.dsl.batched.bitrows import Bits
from arcsearch.dsl.batched.columns import PATCH, THING, Array, Column, Unbatchable
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.search.symbolic.bank.scope import Scope
from arcsearch.search.symbolic.bank.shelf import Costs, Shelf
from arcsearch.search.symbolic.schemas.catalogue import OBJECT
from arcsearch.search.symbolic.scoring.costs import cost

MAX_OBJECTS = 500
BASE_COST = 3.0
MAX_VARIANTS = 150
RIVALED = 2  # the first choices come with guards that the pairs cannot tell from theirs, but the test inputs can
ORDER_COST = 2.5  # for picking the first of several different objects


class Choice(NamedTuple):
    variant: int
    targets: Expr
    chosen: Mask


class Population:
    """Arrays have a place for each object, those of the training grids first."""

    def __init__(self, scope: Scope, items: Expr) -> None:
        self.scope, self.root, self.items = scope, scope.root, items
        self.example, self.trained = scope.example, scope.trained
        self.things: Ints = scope.columns[OBJECT].values

    def __len__(self) -> int:
        return self.scope.count

    def measure(self, name: str) -> Array:
        return self.scope.column(call(name, OBJECT)).values

    @cached_property
    def masks(self) -> Bits:
        return self.scope.column(e.converted(OBJECT, types.MASK)).values

    @cached_property
    def starts(self) -> Ints:
        return self.example.searchsorted(np.arange(self.root.count + 1))

    def union(self, masks: Bits) -> Bits:
        """For each grid, its objects' masks together."""
        return np.stack([np.bitwise_or.reduce(each, axis=0, initial=0) for each in np.split(masks, self.starts[1:-1])])

    @cached_property
    def guards(self) -> Shelf:
        """The lists of some of the objects. The first is that of all."""
        return self.root.shelf("guard", self.items)

    def matrix_of(self, lists: Shelf) -> Mask:
        return np.asarray(lists.values[:, lists.column.listing.valid])

    @cached_property
    def matrix(self) -> Mask:
        """Which objects each guard admits."""
        return self.matrix_of(self.guards)

    @cached_property
    def _weights(self) -> Array:
        return self.matrix[:, : self.trained].T.astype(np.float32)

    def admitting(self, wanted: Mask) -> tuple[Ints, int]:
        """The guards that admit all these objects, cheapest first, and the one of them that admits fewest others."""
        guards = np.flatnonzero(self.matrix[:, wanted].all(axis=1))
        return guards, int(guards[self.matrix[guards, : self.trained].sum(axis=1).argmin()])

    def best_choices(self, gains: Ints, bad: Mask, costs: Costs, count: int) -> Iterator[Choice]:
        """Variants with a guard that admits no bad object, by cells gained for their cost.

        `gains` has a row for each variant and a column for each training object, and `bad` one for every object.
        After each choice the objects that it serves count for less, so that later choices serve the others.
        """
        gains = (gains * ~bad[:, : self.trained]).astype(np.float32)
        worth = gains / np.maximum(gains.max(axis=0), 1)  # a variant that does best for some object deserves a look
        promise = (gains + worth).sum(axis=1) / (costs + BASE_COST)
        live = np.argsort(-promise, kind="stable")[:MAX_VARIANTS]
        live = live[promise[live] > 0]
        self.scope.frame.spend(5 + gains.size / 1_500)
        if not len(live):
            return
        gains = gains[live]
        allowed = bad[live].astype(np.float32) @ self.matrix.T.astype(np.float32) == 0
        usable = np.flatnonzero(allowed.any(axis=0))
        price = allowed[:, usable] / (costs[live, None] + self.guards.costs[usable] + BASE_COST).astype(np.float32)
        weights = self._weights[:, usable]
        for turn in range(count if len(usable) else 0):
            totals = gains @ weights
            self.scope.frame.spend(4 + totals.size / 2_000)
            row, place = divmod(int((totals * price).argmax()), len(usable))
            if totals[row, place] * price[row, place] <= 0:
                return
            chosen = self.matrix[usable[place]]
            yield Choice(int(live[row]), self.root.noted(self.guards, usable[place]), chosen)
            if turn < RIVALED:
                alike = (totals[row] == totals[row, place]) & (self.matrix[usable] != chosen)[:, self.trained :].any(
                    axis=1
                )
                for rival in usable[alike & (price[row] > 0.75 * price[row, place])][:2].tolist():
                    yield Choice(int(live[row]), self.root.noted(self.guards, rival), self.matrix[rival])
            price[row] *= totals[row] > totals[row, place]
            gains = np.where(gains <= gains[row] * chosen[: self.trained], gains * np.float32(0.4), gains)

    @cached_property
    def _singles(self) -> tuple[Ints, Costs, Ints]:
        """Each way to pick one object a grid: its guard or its place, its cost, and the objects, cheapest first."""
        kept = self.guards.values
        usable = np.flatnonzero(np.asarray(kept.any(axis=2)).all(axis=1))
        picks = self.starts[:-1] + kept[usable].argmax(axis=2)
        looks = self.things[:, PATCH]
        is_ambiguous = (self.matrix[usable] & (looks != looks[picks][:, self.example])).any(axis=1)
        places = [place for place in (-1, 1, 2) if np.diff(self.starts).min() > max(place, 0)]
        by_place = np.array([self.starts[1:] - 1 if place < 0 else self.starts[:-1] + place for place in places], int)
        costs = np.append(self.guards.costs[usable] + ORDER_COST * is_ambiguous, [cost(self.items) + 3] * len(places))
        order = costs.argsort(kind="stable")
        ways = np.append(usable, np.array(places, int) - 3)
        self.scope.frame.spend(10 + self.matrix.size / 2_000)
        return ways[order], costs[order], np.concatenate([picks, by_place.reshape(-1, self.root.count)])[order]

    def singled_out(
        self, count: int, wanted: Mask | None = None, by_looks: bool = False
    ) -> Iterator[tuple[Expr, Ints]]:
        """The cheapest different ways to name one object a grid, each a `wanted` one in the training grids.

        With `by_looks`, two objects differ only if their patches do.
        """
        if not count or not np.diff(self.starts).all() or (wanted is not None and not self.in_every_pair(wanted)):
            return
        ways, _, picks = self._singles
        usable = (
            np.arange(len(ways))
            if wanted is None
            else np.flatnonzero(wanted[picks[:, : self.root.trained]].all(axis=1))
        )
        seen: set[bytes] = set()
        for index in usable.tolist():
            if len(seen) == count:
                return
            if (mark := self.things[picks[index], PATCH if by_looks else slice(None)].tobytes()) not in seen:
                seen.add(mark)
                way = int(ways[index])
                among, place = (self.guards.expr(way), 0) if way >= 0 else (self.items, way + 3)
                expr = call("[]", among, e.literal(place, types.INT))
                self.root.columns.setdefault(expr, Column(self.things[picks[index]], None, THING))
                yield expr, picks[index]

    def in_every_pair(self, chosen: Mask) -> bool:
        return len(set(self.example[: self.trained][chosen[: self.trained]].tolist())) == self.root.trained


def population(root: Scope, items: Expr, earlier: Sequence[Population]) -> Population | None:
    total = grids = 0
    for grids, found in enumerate(root.each_value(items), 1):
        total += len(found)
        if total > (MAX_OBJECTS << root.bank.effort) * min(1, 1.5 * grids / root.count):
            root.bank.left_out["ways to see objects that find too many"] += 1
            return None
    try:
        made = Population(root.members(items), items) if grids == root.count else None
    except Unbatchable:
        return None
    if made is None or not made.trained or (made.trained == len(made) and root.trained < root.count):
        return None
    same = (np.array_equal(each.things, made.things) and np.array_equal(each.example, made.example) for each in earlier)
    return None if any(same) else made
