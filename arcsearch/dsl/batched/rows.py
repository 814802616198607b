"""Rows: the settings in which expressions are run. Each grid is one, and each object or pair of objects under it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from msgspec.structs import replace

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import Ints, Mask
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.bitrows import Bits
from arcsearch.dsl.batched.columns import (
    BITS,
    MEMBERS,
    STACK,
    THING,
    Array,
    Column,
    Frame,
    Layout,
    Unbatchable,
    both,
)
from arcsearch.dsl.batched.plain import HEAVY, Run, strict, work
from arcsearch.dsl.conversions import conversion
from arcsearch.dsl.expressions.expr import INPUT, Expr, Form, Head, Hole, Literal, is_default, variable
from arcsearch.dsl.primitive import Primitive

T = TypeVar("T")

MAX_ROWS = 70_000
MAX_PLAIN_CALLS = 3_000  # for one column
FEW_ROWS = 24
BYTES_A_STEP = 12_000
LEAST_LOOSE_BYTES, MAX_LOOSE_BYTES = 10_000, 80_000_000
_FAILED = object()


class BatchedForm(NamedTuple):
    """`function` takes a `Site` and what each reader makes of an argument. Further arguments must be defaults."""

    function: Callable[..., Array | Column]
    readers: tuple[Callable[[Site, Expr], Any], ...]


FORMS: dict[Head, BatchedForm] = {}


class Site:
    """One use of a batched form. It gathers where the arguments that are read, and the result, are defined."""

    __slots__ = ("defined", "expr", "frame", "rows")

    def __init__(self, rows: Rows, expr: Expr) -> None:
        self.rows, self.frame, self.expr = rows, rows.frame, expr
        self.defined: Mask | None = None

    def require(self, holds: Mask | None) -> None:
        self.defined = both(self.defined, holds)

    def read(self, expr: Expr, layout: Layout | None = None) -> Column:
        column = self.rows.column(expr, layout)
        if column.defined is not None:
            self.require(column.defined)
        return column


class Listing:
    """The objects that lists in some rows are drawn from. `index` is into `things`, wherever it is `valid`."""

    def __init__(self, rows: Rows, source: Expr, things: Ints, index: Ints, valid: Mask) -> None:
        self.rows, self.source, self.things, self.index, self.valid = rows, source, things, index, valid
        self._scopes: dict[str, Rows] = {}

    @cached_property
    def slots(self) -> Ints:
        """Each member's row in a scope."""
        return np.asarray(np.maximum(self.valid.cumsum().reshape(self.valid.shape) - 1, 0))

    def scope(self, name: str) -> Any:
        """A row for each member, in which the variable is that object."""
        if name not in self._scopes:
            if not self.valid.any():
                raise Unbatchable
            members = Column(self.things[self.index[self.valid]], None, THING)
            self._scopes[name] = self.rows.below(self.valid.nonzero()[0], {variable(name, types.OBJECT): members})
            self._scopes[name].listing = self
        return self._scopes[name]


class Rows:
    """An expression is run in the outermost rows that have its variables, once, and its value is handed down."""

    def __init__(self, frame: Frame, parent: Self | None = None, above: Ints | None = None) -> None:
        self.frame, self.parent, self.above = frame, parent, above
        self.example: Ints = np.arange(len(frame.grids)) if parent is None else parent.example
        if above is not None:
            self.example = self.example[above]
        self.count = len(self.example)
        if above is not None or parent is None:
            frame.rows.append(self)
        self.own: frozenset[str] = frozenset()
        self.listing: Listing | None = None  # that the rows are the members of
        self.columns: dict[Expr, Column] = {}
        self.given: dict[Expr, Callable[[int], Any]] = {INPUT: frame.grids.__getitem__} if parent is None else {}
        self._values: dict[tuple[Expr, int], Any] = {}
        self._memo: dict[Hashable, Any] = {}

    def below(self, above: Ints | None, variables: Mapping[Expr, Column]) -> Self:
        """Rows with further variables. `above` gives each one's row here; None keeps the rows as they are."""
        rows = type(self)(self.frame, self, above)
        rows.own = frozenset().union(*(each.free for each in variables))
        rows.columns.update(variables)
        rows.listing = self.listing if above is None else None
        return rows

    def share_values(self, other: Rows) -> None:
        """Keep one store of plain values with rows that have the same variables."""
        self._values = other._values

    def clear(self) -> None:
        """Let go of all values at once. Rows refer to each other, so the collector would be slow to."""
        self.frame.loose.clear()
        for rows in self.frame.rows:
            vars(rows).clear()

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        if (value := self._memo.get(key)) is None:
            value = self._memo[key] = compute()
        return value

    def loosely(self, key: Hashable, compute: Callable[[], T], size: Callable[[T], int]) -> T:
        """Like `memo`, for a value that may be forgotten for room."""
        if (value := self._memo.get(key)) is None:
            value = self._memo[key] = compute()
            self._note_loose(self._memo, key, size(value))
        return value

    def _note_loose(self, store: dict[Any, Any], key: Hashable, size: int) -> None:
        if size < LEAST_LOOSE_BYTES:
            return
        frame = self.frame
        frame.loose.append((store, key, size))
        frame.loose_bytes += size
        while frame.loose_bytes > MAX_LOOSE_BYTES:
            store, key, size = frame.loose.popleft()
            store.pop(key, None)
            frame.loose_bytes -= size

    @cached_property
    def inside(self) -> Bits:
        return self.frame.inside[self.example]

    def home(self, free: frozenset[str]) -> Self:
        rows = self
        while rows.parent is not None and rows.own.isdisjoint(free):
            rows = rows.parent
        return rows

    def lineage(self, ancestor: Rows) -> Ints | None:
        """Each row's row in an ancestor, or None if they are the same."""
        if ancestor is self or self.parent is None:
            return None
        further = self.parent.lineage(ancestor)
        return self.above if further is None else further if self.above is None else further[self.above]

    def value(self, expr: Expr, row: int) -> Any:
        """The plain value in one row, or `Undefined`."""
        rows = self
        while rows.parent is not None and rows.own.isdisjoint(expr.free):
            rows, row = rows.parent, row if rows.above is None else int(rows.above[row])
        if (value := rows._values.get((expr, row))) is None:
            try:
                value = rows._new_value(expr, row)
            except Undefined:
                value = _FAILED
            rows._values[expr, row] = value
        if value is _FAILED:
            raise Undefined("it has no value here")
        return value

    def each_value(self, expr: Expr) -> Iterator[Any]:
        """The plain values row by row, as far as they are defined."""
        for row in range(self.count):
            try:
                value = self.value(expr, row)
            except Undefined:
                return
            yield value

    def values(self, expr: Expr) -> list[Any] | None:
        """The plain value in every row, unless some row has none."""
        found = list(self.each_value(expr))
        return found if len(found) == self.count else None

    def run(self, row: int) -> Run:
        return Run(lambda part: self.value(part, row), self.frame.spend)

    def _new_value(self, expr: Expr, row: int) -> Any:
        if expr in self.given:
            return self.given[expr](row)
        if (column := self.columns.get(expr)) is None:
            return self.run(row).computed(expr, {})
        if column.defined is not None and not column.defined[row % len(column.defined)]:
            raise Undefined("it has no value here")
        value = column.values[row % len(column.values)]
        if column.layout is MEMBERS:
            listing = column.listing
            return tuple(self.frame.decoded(listing.things[listing.index[row, value]], THING, ()))
        return self.frame.decoded(value[None], column.layout, (int(self.example[row]),))[0]

    def column(self, expr: Expr, layout: Layout | None = None) -> Column:
        """The values in all the rows, with a leading axis for each hole. It may raise `Unbatchable`."""
        if (column := self.columns.get(expr)) is None:
            if (home := self.home(expr.free)) is not self:
                return self.loosely(
                    (expr, layout), lambda: self.handed_down(home, home.column(expr, layout)), _loose_size
                )
            column = self.columns[expr] = self.computed(expr)
            self._note_loose(self.columns, expr, _loose_size(column))
        if layout is None or column.layout is layout:
            return column
        return self.memo((expr, layout), lambda: self._relaid(expr, column, layout))

    def handed_down(self, home: Rows, column: Column) -> Column:
        if (rows := self.lineage(home)) is None:
            return column
        if (old := column.listing) is not None:
            if self.count * old.index.shape[1] > MAX_ROWS:
                raise Unbatchable
            new = self.memo(old, lambda: Listing(self, old.source, old.things, old.index[rows], old.valid[rows]))
            column = replace(column, listing=new)
        column = column.taken(rows)
        self.frame.spend(0.5 + column.values.nbytes / BYTES_A_STEP)
        return column

    def _relaid(self, expr: Expr, column: Column, layout: Layout) -> Column:
        if layout is STACK and expr is INPUT and self.parent is None:
            return Column(self.frame.stack, None, STACK)
        if layout is not MEMBERS:
            return self.elementwise(lambda value: value, [column], layout)
        if column.values.ndim > 1:
            raise Unbatchable
        numbers = np.broadcast_to(column.values, self.count).tolist()
        lists = [self.frame.pool[number] if number else () for number in numbers]
        things = self.frame.encoded([item for items in lists for item in items] or [None], THING, ()).values
        lengths = np.array([len(items) for items in lists])
        places = np.arange(max(lengths.max(), 1))
        valid = places < lengths[:, None]
        index = np.where(valid, (lengths.cumsum() - lengths)[:, None] + places, 0)
        self.frame.spend(3 + len(things) / 4)
        return Column(valid, column.defined, MEMBERS, Listing(self, expr, things, index, valid))

    def computed(self, expr: Expr) -> Column:
        """Like `column`, in these very rows, and without remembering the result."""
        head, frame = expr.head, self.frame
        if type(head) is Hole:
            return self.hole(expr)
        layout = frame.layout(expr.type)
        if type(head) is Literal:
            return frame.encoded([expr.value], layout, ())
        if (form := FORMS.get(head)) is not None:
            with suppress(Unbatchable):
                return self.batched(form, expr, layout)
        function = None if expr in self.given else strict(expr)
        if head is Form.CONVERT and "input" not in expr.free - expr.arguments[0].free:
            function = partial(_converted, conversion(expr.arguments[0].type, expr.type))
        repeats = expr.has_holes or (self.listing is not None and self.count > FEW_ROWS)  # arguments may recur
        if function and repeats and not any(each.type.name in ("Fn", "Each") for each in expr.arguments):
            with suppress(Unbatchable):
                operands = [self._operand(each) for each in expr.arguments]
                return self.elementwise(function, operands, layout, HEAVY.get(expr.name, 1))
        if expr.has_holes or self.count > MAX_PLAIN_CALLS:
            raise Unbatchable
        values: list[Any] = [None] * self.count
        for row in range(self.count):
            with suppress(Undefined):
                values[row] = self.value(expr, row)
        return frame.encoded(values, layout, self.example.tolist())

    def _operand(self, expr: Expr) -> Any:
        return expr.value if type(expr.head) is Literal else self.column(expr)

    def batched(self, form: BatchedForm, expr: Expr, layout: Layout) -> Column:
        if len(expr.arguments) > len(form.readers):
            assert type(expr.head) is Primitive
            if not all(map(is_default, expr.arguments[len(form.readers) :], expr.head.parameters[len(form.readers) :])):
                raise Unbatchable
        site = Site(self, expr)
        result = form.function(site, *[read(site, each) for read, each in zip(form.readers, expr.arguments)])  # noqa: B905
        if isinstance(result, Column):
            result = replace(result, defined=both(site.defined, result.defined))
        else:
            result = Column(result, site.defined, layout)
        self.frame.spend(1.5 + result.values.nbytes / BYTES_A_STEP)
        return result

    def hole(self, expr: Expr) -> Column:
        raise Unbatchable

    def elementwise(
        self, function: Callable[..., Any], operands: Sequence[Any], layout: Layout, weight: float = 1
    ) -> Column:
        """A plain function of columns and plain constants, called once for each different set of values."""
        frame = self.frame
        columns = [each for each in operands if isinstance(each, Column)]
        codes = [frame.codes(each) for each in columns]
        if any(each in (BITS, STACK, MEMBERS) for each in (layout, *(each.layout for each in columns))):
            codes.append(np.arange(self.count) if any(each.listing for each in columns) else self.example)
        defined = None
        for each in columns:
            defined = both(defined, each.defined)
        mixed = codes[0] if defined is None else np.where(defined, codes[0], -(2**62))
        for code in codes[1:]:
            mixed = (mixed ^ (mixed >> 31 & 2**33 - 1)) * 0x2545F4914F6CDD1D + code  # or -1 would mix as 0 does
        _, firsts, inverse = np.unique(mixed, return_index=True, return_inverse=True)
        if len(firsts) > MAX_PLAIN_CALLS:
            raise Unbatchable
        frame.spend(5 + mixed.size / 200)
        places = np.unravel_index(firsts, mixed.shape)
        examples = self.example[places[-1]].tolist()
        usable = [True] * len(firsts) if defined is None else _picked(defined, places, 0).tolist()
        arguments = [
            self._plain(each, places, examples) if isinstance(each, Column) else [each] * len(firsts)
            for each in operands
        ]
        results: list[Any] = [None] * len(firsts)
        for place, given in enumerate(zip(*arguments, strict=True)):
            if usable[place]:
                try:
                    results[place] = function(*given)
                except (Undefined, OverflowError):
                    continue
                frame.spend(work(results[place]) + weight * work(given[0]) + 0.2)
        made = frame.encoded(results, layout, examples)
        inverse = inverse.reshape(mixed.shape)
        return Column(made.values[inverse], None if made.defined is None else made.defined[inverse], layout)

    def _plain(self, column: Column, places: tuple[Ints, ...], examples: list[int]) -> list[Any]:
        values = _picked(column.values, places, column.layout.axes)
        if column.layout is not MEMBERS:
            return self.frame.decoded(values, column.layout, examples)
        objects = self.frame.decoded(column.listing.things, THING, ())
        indexes = column.listing.index[places[-1]]
        return [tuple([objects[n] for n in index[kept].tolist()]) for index, kept in zip(indexes, values, strict=True)]

    def cells(self, bits: Bits) -> Mask:
        return bitrows.unpacked(bits, self.frame.width)


def _loose_size(column: Column) -> int:
    """A whole list is never forgotten, since its parts are known by its listing."""
    return 0 if column.layout is MEMBERS and column.values.ndim <= 2 else column.values.nbytes


def _converted(convert: Any, value: Any) -> Any:
    if type(value) is tuple and not value:
        raise Undefined("an empty list does not tell the size of its mask")
    return convert(value, (0, 0))


def _picked(array: Array, places: tuple[Ints, ...], own_axes: int) -> Array:
    """The items at places in the shape that the array broadcasts to."""
    lengths = array.shape[: array.ndim - own_axes]
    at = [place * (length > 1) for place, length in zip(places[-len(lengths) :], lengths, strict=True)]
    return np.asarray(array[tuple(at)])
