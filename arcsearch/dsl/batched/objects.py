"""Batched forms of the primitives on objects: their boxes, patches, relations and motions."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from arcsearch.core.grid import Grid, Ints, Mask
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows, masks
from arcsearch.dsl.batched.bitrows import Bits
from arcsearch.dsl.batched.columns import (
    FRAME,
    LEFT,
    NUMBER,
    PATCH,
    POOLED,
    THING,
    TOP,
    Array,
    Column,
    Frame,
    Layout,
    Unbatchable,
    distinct,
)
from arcsearch.dsl.batched.readers import array, boxes, column, fixed, form, itself
from arcsearch.dsl.batched.rows import Rows, Site
from arcsearch.dsl.expressions.expr import Expr, Literal
from arcsearch.dsl.primitive import Primitive
from arcsearch.priors import geometry, relations
from arcsearch.priors.geometry import STRAIGHT, flipped, turned
from arcsearch.priors.objects import Object

_ORIGIN = np.array([0, 0, 0, 0, 1, 0, 0])
_CORNERS = [TOP, LEFT, TOP, LEFT]


def sizes(things: Ints) -> Ints:
    return things[..., 2:4] - things[..., :2] + 1


def moved(things: Ints, by: Ints) -> Ints:
    offsets = np.zeros((*by.shape[:-1], 7), np.int64)
    offsets[..., :4] = by[..., _CORNERS]
    return things + offsets


def placed(frame: Frame, patches: Ints, at: Ints, frames: Ints) -> Ints:
    things = np.empty((*np.broadcast_shapes(patches.shape, at.shape[:-1], frames.shape[:-1]), 7), np.int64)
    things[..., :2], things[..., 2:4] = at, at + frame.measured(np.shape, patches) - 1
    things[..., PATCH], things[..., FRAME:] = patches, frames
    return things


def _edge_distances(things: Ints) -> Ints:
    far = things[..., FRAME:] - 1 - things[..., 2:4]
    return np.stack([things[..., TOP], far[..., 0], things[..., LEFT], far[..., 1]], axis=-1)


_OF_BOX: dict[str, Callable[[Ints], Array]] = {
    **{name: partial(np.take, indices=n, axis=-1) for n, name in enumerate(("top", "left", "bottom", "right"))},
    "height": lambda box: sizes(box)[..., 0],
    "width": lambda box: sizes(box)[..., 1],
    "size": sizes,
    "position": lambda box: box[..., :2],
    "center": lambda box: (box[..., :2] + box[..., 2:4]) // 2,
    "on_edge": lambda box: _edge_distances(box).min(axis=-1) <= 0,
    "nearest_edge": lambda box: np.array(STRAIGHT)[_edge_distances(box).argmin(axis=-1)],
}
for _name, _measure in _OF_BOX.items():
    form(f"{_name}(region", boxes)(partial(lambda measure, _, box: measure(box), _measure))


def by_patch(rows: Rows, function: Callable[..., Any], things: Column, others: list[Any], layout: Layout) -> Column:
    """A function that does not care where its object lies, called once for each patch. An object made moves along."""
    patches = Column(things.values[..., PATCH], things.defined, POOLED)
    frame = rows.frame

    def at_origin(patch: Grid, *given: Any) -> Any:
        return function(frame.object((0, 0, len(patch) - 1, len(patch.T) - 1, frame.number(patch), 0, 0)), *given)

    made = rows.elementwise(at_origin, [patches, *others], layout)
    if layout is not THING:
        return made
    offsets = things.values * (1 - _ORIGIN)
    offsets[..., 2:4] = offsets[..., :2]
    return Column(made.values + offsets, made.defined, THING)


def _patchwise(site: Site, item: Column, *others: Expr) -> Column:
    assert type(site.expr.head) is Primitive
    given = [each.value if type(each.head) is Literal else column(site, each) for each in others]
    return by_patch(site.rows, site.expr.head.function, item, given, site.frame.layout(site.expr.type))


def _attribute(site: Site, things: Ints) -> Array:
    frame, head, is_pooled = site.frame, site.expr.head, site.frame.layout(site.expr.type) is POOLED
    assert type(head) is Primitive
    function = head.function

    def measure(patch: Grid) -> Any:
        value = function(frame.object((0, 0, len(patch) - 1, len(patch.T) - 1, frame.number(patch), 0, 0)))
        return frame.number(value) if is_pooled else value

    return frame.measured(frame.remembered(head, measure), things[..., PATCH])


for _start in ("area(object", "color(object", "colors(object", "shape(", "kind(", "holes(", "grain("):
    form(_start, array)(_attribute)
form("recolor(object", column, itself)(_patchwise)
form("identical(", array, array)(lambda _, first, second: first[..., PATCH] == second[..., PATCH])


@form("symmetric(", column, itself)
def symmetric(site: Site, grid: Column, axis: Expr) -> Column:
    assert type(site.expr.head) is Primitive
    return site.rows.elementwise(site.expr.head.function, [grid, column(site, axis)], NUMBER)


def _turned(change: Callable[[Array, Any], Array], site: Site, image: Expr, how: Expr) -> Bits | Column:
    if image.type == types.OBJECT:
        return _patchwise(site, column(site, image), how)
    return masks.transformed(site, image, lambda cells: change(cells, fixed(site, how)))


def _quarter_turns(cells: Array, degrees: int) -> Array:
    if degrees % 90:
        raise Unbatchable
    return turned(cells, degrees // 90)


form("flip(image", itself, itself)(partial(_turned, flipped))
form("rotate(image", itself, itself)(partial(_turned, _quarter_turns))


@form("shift(", itself, array, fixed)
def shift(site: Site, image: Expr, by: Ints, wrap: bool) -> Array | Column:
    if image.type != types.OBJECT:
        return masks.shifted_image(site, image, by, wrap)
    if wrap:
        raise Unbatchable
    return moved(array(site, image), by)


@form("toward(", boxes, boxes)
def toward(site: Site, first: Ints, second: Ints) -> Ints:
    return np.sign(relations.box_separations(first[..., :4], second[..., :4]))


form("gap(", boxes, boxes)(lambda _, first, second: relations.box_gaps(first[..., :4], second[..., :4]))
form("contains(", boxes, boxes)(lambda _, first, second: relations.box_includes(first[..., :4], second[..., :4]))


@form("reflect(", column, boxes, fixed)
def reflect(site: Site, item: Column, across: Ints, axis: str | None) -> Ints:
    things, frame = item.values, site.frame

    def along(axis: str) -> Ints:
        patches = frame.measured(
            frame.remembered(axis, lambda patch: frame.number(flipped(patch, axis))), things[..., PATCH]
        )
        corner = relations.mirrored_corner(np.moveaxis(things, -1, 0)[:4], np.moveaxis(across, -1, 0)[:4], axis)
        return placed(frame, patches, np.stack(np.broadcast_arrays(*corner), axis=-1), things[..., FRAME:])

    if axis is not None:
        return along(axis)
    rows_apart, columns_apart = np.split(toward(site, things, across) != 0, 2, axis=-1)
    straight = np.where(rows_apart, along("vertical"), along("horizontal"))
    return np.where(rows_apart == columns_apart, along("central"), straight)


@form("distance(", array, array, fixed)
def distance(site: Site, first: Ints, second: Ints, diagonal: bool) -> Ints:
    """Between solid rectangles the boxes tell. The others are compared cell by cell."""
    frame = site.frame
    apart = abs(relations.box_separations(first[..., :4], second[..., :4]))
    steps: Ints = np.maximum(apart[..., 0], apart[..., 1]) if diagonal else apart[..., 0] + apart[..., 1]
    ragged = ~(frame.measured(_is_solid, first[..., PATCH]) & frame.measured(_is_solid, second[..., PATCH]))
    ragged = np.broadcast_to(ragged, steps.shape)
    if not ragged.any():
        return steps
    examples = np.broadcast_to(site.rows.example, (*ragged.shape[:-1], site.rows.count))
    if examples.shape != ragged.shape:
        raise Unbatchable
    sides = [np.broadcast_to(each, (*steps.shape, 7))[ragged] for each in (first, second)]
    examples, exact = examples[ragged], np.empty(len(sides[0]), np.int64)
    for example in distinct(examples)[0].tolist():
        here = examples == example
        (own, own_places), (other, other_places) = (_objects_of(frame, each[here]) for each in sides)
        frame.spend(10 + sum(each.area for each in own) * sum(each.area for each in other) / 10_000)
        exact[here] = relations.distances(own, other, diagonal)[own_places, other_places]
    steps[ragged] = exact
    return steps


def _is_solid(patch: Grid) -> bool:
    return bool(patch.min() >= 0)


def _objects_of(frame: Frame, things: Ints) -> tuple[list[Object], Ints]:
    _, firsts, places = np.unique(frame.codes(Column(things, None, THING)), return_index=True, return_inverse=True)
    return frame.decoded(things[firsts], THING, ()), places


def object_masks(rows: Rows, things: Ints) -> tuple[Bits, Mask | None]:
    """The objects' masks, and which of them lie in a frame of their grid's size."""
    frame = rows.frame
    if not frame.packs:
        raise Unbatchable
    present, places = distinct(things[..., PATCH])
    patches = [frame.pool[number][: frame.height, : frame.width] >= 0 for number in present.tolist()]
    table = np.zeros((len(present), frame.height + 1), frame.inside.dtype)  # the last row is for all outside the patch
    table[:, :-1] = bitrows.packed(frame.stacked(patches))
    offsets = np.arange(frame.height) - things[..., TOP, None]
    offsets = np.minimum(offsets.view(np.uint64), frame.height).view(np.int64)
    found = table.take(offsets + (places * (frame.height + 1))[..., None])
    left = things[..., LEFT, None].clip(-frame.width, frame.width)
    found = found << np.maximum(left, 0).astype(table.dtype)
    if left.min() < 0:
        found >>= np.maximum(-left, 0).astype(table.dtype)
    if any(each.shape != frame.pool[number].shape for each, number in zip(patches, present.tolist(), strict=True)):
        found = _with_oversized(frame, things, found)
    frame.spend(5 + len(present) / 4 + found.size / 1_500)
    framed = (things[..., FRAME:] == frame.sizes[rows.example]).all(axis=-1)
    return found & rows.inside, None if framed.all() else framed


def _with_oversized(frame: Frame, things: Ints, masks: Bits) -> Bits:
    """A turned object can be larger than the frame, and begin before it."""
    for place in map(tuple, np.argwhere((sizes(things) > frame.size).any(axis=-1)).tolist()):
        top, left, *_ = thing = things[place].tolist()
        masks[place] = bitrows.packed(geometry.placed(frame.pool[thing[PATCH]] >= 0, (top, left), frame.size))
    return masks
