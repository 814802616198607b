"""A shelf: expressions of one type with their values, cheapest first and each value once."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from math import prod

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from arcsearch.core.grid import Ints, Mask
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.columns import BITS, MEMBERS, Array, Column, Frame
from arcsearch.dsl.expressions.expr import Expr

Costs = NDArray[np.float64]


class Batch(Struct, frozen=True, eq=False):
    """Values whose leading axes broadcast to `shape`. `costs` and `make` go by the flat place in that shape."""

    column: Column
    shape: tuple[int, ...]
    costs: Costs | float
    make: Callable[[int], Expr]


class Shelf:
    """Most entries are never looked at, so an expression is put together only when it is asked for."""

    def __init__(self, column: Column, costs: Costs, make: Callable[[int], Expr]) -> None:
        self.column, self.costs, self._make = column, costs, make
        self.values: Array = column.values
        self._made: dict[int, Expr] = {}

    def __len__(self) -> int:
        return len(self.costs)

    def expr(self, index: int) -> Expr:
        if index not in self._made:
            self._made[index] = self._make(int(index))
        return self._made[index]

    def exprs(self, limit: int | None = None) -> list[Expr]:
        return [self.expr(index) for index in range(len(self))[:limit]]

    def defined(self, rows: int) -> Mask:
        known = self.column.defined
        return np.broadcast_to(True if known is None else known, (len(self), rows))

    def taken(self, chosen: Ints | slice) -> Shelf:
        places = np.arange(len(self))[chosen]
        return Shelf(self.column.at(chosen), self.costs[chosen], lambda index: self.expr(int(places[index])))

    def first(self, limit: int | None) -> Shelf:
        return (
            self
            if limit is None or limit >= len(self)
            else Shelf(self.column.at(slice(limit)), self.costs[:limit], self.expr)
        )

    @property
    def batch(self) -> Batch:
        return Batch(self.column, (len(self),), self.costs, self.expr)


NOTHING: Shelf = Shelf(Column(np.zeros((0, 1), np.int64), None, BITS), np.zeros(0), lambda _: NOTHING.expr(0))


def shelved(batches: Sequence[Batch], frame: Frame, keep: Callable[[Column], Mask | None]) -> Shelf:
    """The cheapest expression for each different value among those that `keep` passes."""
    if not batches:
        return NOTHING
    first = batches[0].column
    starts = list(accumulate([prod(each.shape) for each in batches], initial=0))
    rows = max([each.column.shape[-1] for each in batches])
    is_partial = any(each.column.defined is not None for each in batches)
    if is_partial:
        rows = max(rows, *[each.column.defined.shape[-1] for each in batches if each.column.defined is not None])
    own = first.values.shape[first.values.ndim - first.layout.axes :]
    values = np.empty((starts[-1], rows, *own), np.result_type(*{each.column.values.dtype for each in batches}))
    defined, costs = np.ones((starts[-1], rows), bool) if is_partial else None, np.empty(starts[-1])
    for batch, start, stop in zip(batches, starts, starts[1:], strict=False):
        values[start:stop].reshape(*batch.shape, rows, *own)[...] = batch.column.values
        costs[start:stop] = batch.costs
        if defined is not None and batch.column.defined is not None:
            defined[start:stop].reshape(*batch.shape, rows)[...] = batch.column.defined
    whole = Column(values, defined, first.layout, first.listing)
    frame.spend(5 + len(batches) / 2 + len(costs) / 100 + values.nbytes / 10_000)

    order = costs.argsort(kind="stable")
    if (kept := keep(whole)) is not None:
        order = order[kept[order]]
    if len(order) > 1:
        are_few = 2 * len(order) < len(costs)
        marks = fingerprints(whole.at(order), frame) if are_few else fingerprints(whole, frame)[order]
        order = order[first_of_each(marks)]
    if defined is not None:
        defined = None if (defined := defined[order]).all() else defined
    frame.shelved_bytes += len(order) * (values[:1].nbytes + 16)
    makers = [each.make for each in batches]

    def make(index: int) -> Expr:
        place = int(order[index])
        batch = bisect_right(starts, place) - 1
        return makers[batch](place - starts[batch])

    return Shelf(Column(values[order], defined, first.layout, first.listing), costs[order], make)


def first_of_each(numbers: Ints) -> Ints:
    """The places at which a number stands for the first time, in order."""
    if len(numbers) < 200:
        places: dict[int, int] = {}
        for place, number in enumerate(numbers.tolist()):
            places.setdefault(number, place)
        return np.array(list(places.values()), np.int64)
    by_number = numbers.argsort()
    ordered = numbers[by_number]
    starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
    return np.sort(np.minimum.reduceat(by_number, starts))


def fingerprints(column: Column, frame: Frame) -> Ints:
    """One number for each entry, from its values in all the rows."""
    values, count = column.values, len(column.values)
    codes: Array
    if column.defined is None and (column.layout is MEMBERS or values.dtype == bool):
        codes = np.packbits(values.reshape(count, -1), axis=1)
    elif column.defined is None and column.layout is BITS:
        codes = bitrows.words(values, frame.width).reshape(count, -1)
    else:
        codes = frame.codes(column)
        codes = codes if column.defined is None else np.where(column.defined, codes, -(2**62))
    return bitrows.fingerprints(codes.astype(np.uint64, copy=False))
