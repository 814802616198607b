"""How values lie in arrays. A column has any leading axes, then one axis of rows, then its layout's own axes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from arcsearch.core.grid import CLEAR, Grid, Ints, Mask
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.bitrows import Bits
from arcsearch.dsl.values import key
from arcsearch.priors.objects import Object

Array = NDArray[Any]
TOP, LEFT, BOTTOM, RIGHT, PATCH, FRAME = range(6)  # the places in a THING; the frame takes two


class Layout(Enum):
    NUMBER = "numbers, colors and truths as they are", 0
    POOLED = "any value, by its number in the pool", 0
    PAIR = "vectors and directions", 1
    THING = "an object's box, pooled patch and frame", 1
    BITS = "a mask of the input's size, as bit rows", 1
    MEMBERS = "which objects of a listing are in the list", 1
    STACK = "a grid of the input's size, padded", 2

    def __init__(self, _: str, axes: int) -> None:
        self.axes = axes

    __hash__ = object.__hash__


NUMBER, POOLED, PAIR, THING, BITS, MEMBERS, STACK = Layout
_USUAL = {
    **dict.fromkeys((types.INT, types.COLOR, types.BOOL), NUMBER),
    **dict.fromkeys((types.VECTOR, types.DIRECTION), PAIR),
    **dict.fromkeys((types.OBJECT, types.REGION), THING),
}


class Unbatchable(Exception):
    """A batched form does not cover these arguments."""


class Column(Struct, frozen=True, eq=False):
    """An axis of length one holds for all. Where a row is not `defined`, its value is harmless and means nothing."""

    values: Array
    defined: Mask | None
    layout: Layout
    listing: Any = None  # for MEMBERS

    @property
    def shape(self) -> tuple[int, ...]:
        """The leading axes and the rows."""
        return self.values.shape[: self.values.ndim - self.layout.axes]

    def at(self, place: Any) -> Column:
        """What an index picks along the leading axes."""
        defined = None if self.defined is None else self.defined[place]
        return Column(self.values[place], defined, self.layout, self.listing)

    def taken(self, rows: Ints) -> Column:
        """These rows, in an array of any shape."""
        values, defined = self.values, self.defined
        axis = values.ndim - self.layout.axes - 1
        if values.shape[axis] > 1 or rows.ndim > 1 or self.layout is MEMBERS:
            values = values.take(rows, axis, mode="clip")
        if defined is not None and (defined.shape[-1] > 1 or rows.ndim > 1):
            defined = defined.take(rows, -1, mode="clip")
        return Column(values, defined, self.layout, self.listing)


def both(first: Mask | None, second: Mask | None) -> Mask | None:
    return second if first is None else first if second is None else first & second


def distinct(numbers: Ints) -> tuple[Ints, Ints]:
    """The different small numbers, none negative, and each one's place among them."""
    present = np.bincount(numbers.reshape(-1)) > 0
    return present.nonzero()[0], (present.cumsum() - 1)[numbers]


def _identity(value: Any) -> Hashable:
    """The pool holds all types, and a mask has the same `key` as a grid of black and blue."""
    if type(value) is np.ndarray:
        return value.shape, value.dtype.char, value.tobytes()
    if type(value) is dict:
        return frozenset((entry, _identity(item)) for entry, item in value.items())
    return tuple(map(_identity, value)) if type(value) is tuple else key(value)


class Frame:
    """The grids that `input` stands for, padded to one size, and the pool of values that arrays cannot hold.

    `spend` is told the work done, in steps. Without `packs`, masks may have any size, and are pooled.
    """

    def __init__(self, grids: Sequence[Grid], spend: Callable[[float], None], packs: bool = True) -> None:
        self.grids, self.spend, self.packs = grids, spend, packs
        self.shapes = [grid.shape for grid in grids]
        self.sizes: Ints = np.array(self.shapes, np.int64)
        self.extent = (max(shape[0] for shape in self.shapes), max(shape[1] for shape in self.shapes))
        self.size = self.height, self.width = bitrows.padded_size(*self.extent)
        self.pool: list[Any] = []
        # The large arrays that its rows remember, and could compute again: where each is kept, and its bytes.
        self.loose: deque[tuple[dict[Any, Any], Hashable, int]] = deque()
        self.loose_bytes = self.shelved_bytes = 0
        self.rows: list[Any] = []  # that were made over it
        self._numbers: dict[Hashable, int] = {}
        self._objects: dict[tuple[int, ...], Object] = {}
        self._measures: dict[Callable[[Any], Any], dict[int, Any]] = {}
        self._named: dict[Hashable, Callable[[Any], Any]] = {}
        self.number(np.full((1, 1), CLEAR, np.int8))  # number 0 stands in where a row is not defined

    def layout(self, type_: types.Type) -> Layout:
        return BITS if self.packs and type_ == types.MASK else _USUAL.get(type_, POOLED)

    def stacked(self, images: Sequence[Array]) -> Array:
        stack = np.full((len(images), *self.size), CLEAR if images[0].dtype == np.int8 else 0, images[0].dtype)
        for slot, image in zip(stack, images, strict=True):
            slot[: image.shape[0], : image.shape[1]] = image
        return stack

    def unstacked(self, stack: Array) -> list[Array]:
        return [image[:height, :width] for image, (height, width) in zip(stack, self.shapes, strict=False)]

    @cached_property
    def stack(self) -> Grid:
        return self.stacked(self.grids)

    @cached_property
    def inside(self) -> Bits:
        corner = np.zeros(len(self.grids), np.int64)
        return bitrows.rectangles(corner, corner, self.sizes[:, 0] - 1, self.sizes[:, 1] - 1, self.size)

    @cached_property
    def palette(self) -> Ints:
        return np.flatnonzero(np.bincount(self.stack.reshape(-1) + 1)[1:])

    @cached_property
    def planes(self) -> Bits:
        """The cells of each color in each grid, the transparent ones last."""
        colors = np.array([*range(10), CLEAR], np.int8)[:, None, None]
        return np.asarray(bitrows.packed(self.stack[:, None] == colors) & self.inside[:, None])

    def number(self, value: Any) -> int:
        number = self._numbers.setdefault(_identity(value), len(self.pool))
        if number == len(self.pool):
            self.pool.append(value)
        return number

    def remembered(self, name: Hashable, measure: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """The first function given under this name, so that `measured` knows it again."""
        return self._named.setdefault(name, measure)

    def measured(self, measure: Callable[[Any], Any], numbers: Ints) -> Array:
        """A function of pooled values, computed once for each."""
        present, places = distinct(numbers)
        return np.array(self.known(measure, present.tolist()))[places]

    def known(self, measure: Callable[[Any], Any], numbers: list[int]) -> list[Any]:
        known = self._measures.setdefault(measure, {})
        for number in numbers:
            if number not in known:
                self.spend(0.5)
                known[number] = measure(self.pool[number])
        return [known[number] for number in numbers]

    def thing(self, item: Object) -> tuple[int, ...]:
        top, left = item.top, item.left
        thing = (top, left, top + item.height - 1, left + item.width - 1, self.number(item.patch), *item.frame)
        self._objects[thing] = item
        return thing

    def object(self, thing: tuple[int, ...]) -> Object:
        if (item := self._objects.get(thing)) is None:
            frame = (thing[FRAME], thing[FRAME + 1])
            item = self._objects[thing] = Object(self.pool[thing[PATCH]], (thing[TOP], thing[LEFT]), frame)
        return item

    def encoded(self, values: Sequence[Any], layout: Layout, examples: Sequence[int]) -> Column:
        """A column of plain values, in which None is not defined. So is an image of another size than its grid."""
        if layout is BITS or layout is STACK:
            pairs = zip(values, examples, strict=True)
            values = [each if each is not None and each.shape == self.shapes[n] else None for each, n in pairs]
        known = [each is not None for each in values]
        defined = None if all(known) else np.array(known)
        array: Array
        if layout is NUMBER:
            array = np.array([each or 0 for each in values], np.int64)
        elif layout is PAIR:
            array = np.array([each or (0, 0) for each in values], np.int64).reshape(-1, 2)
        elif layout is THING:
            things = [(0,) * 7 if each is None else self.thing(each) for each in values]
            array = np.array(things, np.int64).reshape(-1, 7)
        elif layout is POOLED:
            array = np.array([0 if each is None else self.number(each) for each in values], np.int64)
        else:
            nothing = np.zeros((0, 0), bool if layout is BITS else np.int8)
            array = self.stacked([nothing if each is None else each for each in values])
            array = bitrows.packed(array) if layout is BITS else array
        return Column(array, defined, layout)

    def decoded(self, values: Array, layout: Layout, examples: Sequence[int]) -> list[Any]:
        """The plain values of an array with one axis of rows."""
        if layout is NUMBER:
            return list(values.tolist())
        if layout is PAIR:
            return list(map(tuple, values.tolist()))
        if layout is POOLED:
            return [self.pool[number] for number in values.tolist()]
        if layout is THING:
            return [self.object(tuple(thing)) for thing in values.tolist()]
        images = bitrows.unpacked(values, self.width) if layout is BITS else values
        return [image[: self.shapes[n][0], : self.shapes[n][1]] for image, n in zip(images, examples, strict=True)]

    def codes(self, column: Column) -> Ints:
        """One number for each value, equal where the values are."""
        values, layout = column.values, column.layout
        if layout is NUMBER or layout is POOLED:
            return values
        if layout is PAIR:
            return np.asarray((values[..., 0] << 32) + values[..., 1])
        if layout is THING:
            return np.asarray((values[..., PATCH] << 40) + (values[..., TOP] << 20) + values[..., LEFT])
        if layout is BITS:
            return bitrows.fingerprints(bitrows.words(values, self.width))
        if layout is STACK:
            return bitrows.fingerprints(np.ascontiguousarray(values).reshape(*column.shape, -1).view(np.uint64))
        return bitrows.fingerprints(values.astype(np.uint64))
