"""Batched forms of the primitives on masks and layers."""

import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from arcsearch.core.grid import CLEAR, Grid, Ints, Mask, Vector
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.bitrows import Bits, shifted
from arcsearch.dsl.batched.columns import BITS, NUMBER, STACK, Array, Column, Unbatchable, distinct
from arcsearch.dsl.batched.readers import STEPS, array, bits, boxes, fixed, form, itself, stack, the_input, ways
from arcsearch.dsl.batched.rows import Site
from arcsearch.dsl.expressions.expr import INPUT, Expr, Function, bare, variable
from arcsearch.dsl.primitives import masks as plain
from arcsearch.priors import components, geometry
from arcsearch.priors.geometry import STRAIGHT

_STEPS_OF = [tuple(step for place, step in enumerate(STEPS) if code >> place & 1) for code in range(512)]


def _for_ways(site: Site, codes: Ints, like: Array, make: Callable[[Sequence[Vector]], Array], axes: int = 1) -> Array:
    """Make a result for each different list of directions, and give each row its own."""
    if codes.size == 1:
        made = make(_STEPS_OF[codes.item()])
        return made.reshape((1,) * (codes.ndim + axes - made.ndim) + made.shape)
    present, places = distinct(codes)
    results = np.empty((len(present), *like.shape), like.dtype)
    for result, code in zip(results, present.tolist(), strict=True):
        result[...] = make(_STEPS_OF[code])
    site.frame.spend(len(present) * (0.3 + like.nbytes / 30_000))
    lead = like.shape[: like.ndim - axes]
    size = like.size // int(np.prod(like.shape[-axes:]))
    return results.reshape(-1, *like.shape[-axes:]).take(places * size + np.arange(size).reshape(lead), axis=0)


def _union(mask: Bits, part: Callable[[Vector], Bits], steps: Sequence[Vector]) -> Bits:
    return reduce(operator.or_, map(part, steps)) if steps else np.zeros_like(mask)


def _remembered(site: Site, steps: float, compute: Callable[..., Array], *arguments: Any) -> Array:
    """Several forms need the same shifts and sweeps. The arguments are kept, so that their identities stay theirs."""

    def kept() -> tuple[Array, tuple[Any, ...]]:
        result = compute(site, *arguments)
        site.frame.spend(steps * (1 + result.nbytes / 12_000))
        return result, arguments

    key = (compute, *[each if type(each) is tuple else id(each) for each in arguments])
    return site.rows.loosely(key, kept, lambda pair: 2 * pair[0].nbytes)[0]


def _shift(site: Site, mask: Bits, step: Vector) -> Bits:
    return np.asarray(shifted(mask, step) & site.rows.inside)


def _sweep(site: Site, mask: Bits, until: Bits | None, step: Vector) -> Bits:
    if until is None:
        return np.asarray(bitrows.swept(mask, step, site.frame.extent) & site.rows.inside)
    return bitrows.swept(mask, step, site.frame.extent, site.rows.inside & ~until)


def _tip(site: Site, mask: Bits, step: Vector) -> Bits:
    down, across = step
    places = bitrows.highest(mask, site.frame.width) if across > 0 else bitrows.lowest(mask) if across else 0
    progress = np.where(mask != 0, down * np.arange(site.frame.height) + across * places, -(10**6))
    ramp = bitrows.ramp(site.frame.width)
    ends = mask & (ramp[1:] ^ ramp[:-1]).take(places, mode="clip") if across else mask
    return np.asarray(ends * (progress == progress.max(axis=-1, keepdims=True)))


@form("cells(color", array, itself)
def cells(site: Site, color: Ints, grid: Expr) -> Bits:
    if grid is INPUT and site.frame.packs:
        return np.asarray(site.frame.planes[site.rows.example, color])
    return np.asarray(bitrows.packed(stack(site, grid) == color.astype(np.int8)[..., None, None]) & site.rows.inside)


@form("filled(", stack, array)
def filled(site: Site, grid: Grid, background: Ints) -> Bits:
    return bitrows.packed((grid != background.astype(np.int8)[..., None, None]) & (grid >= 0))


@form("everywhere(", the_input)
def everywhere(site: Site, _: None) -> Bits:
    return site.rows.inside


@form("same(", stack, stack)
def same(site: Site, first: Grid, second: Grid) -> Bits:
    return np.asarray(bitrows.packed(first == second) & site.rows.inside)


@form("where(", itself, the_input)
def where(site: Site, test: Expr, _: None) -> Bits:
    rows = site.rows
    if type(test.head) is not Function or rows.count > 16:
        raise Unbatchable
    names = test.head.parameters

    def each_cell() -> tuple[Any, Ints]:
        inside = rows.cells(rows.inside)
        owners, *places = inside.nonzero()
        pairs = zip(names, places, strict=True)
        scope = rows.below(owners, {variable(name, types.INT): Column(at, None, NUMBER) for name, at in pairs})
        return scope, np.maximum(inside.cumsum() - 1, 0).reshape(inside.shape)

    scope, slots = rows.memo(names, each_cell)
    passed = scope.column(test.arguments[0])
    if passed.defined is not None:
        raise Unbatchable
    return np.asarray(bitrows.packed(passed.values.astype(bool).take(slots, -1, mode="clip")) & rows.inside)


for _symbol, _combine in (("&", operator.and_), ("|", operator.or_), ("^", operator.xor), ("-", lambda a, b: a & ~b)):
    form(f"{_symbol}(a: Mask", bits, bits)(partial(lambda combine, _, a, b: combine(a, b), _combine))
form("~(", bits)(lambda site, mask: mask ^ site.rows.inside)
form("area(mask", bits)(lambda _, mask: bitrows.areas(mask))
form("empty(", bits)(lambda _, mask: ~mask.any(axis=-1))


@form("color(mask", bits, the_input)
def color(site: Site, mask: Bits, _: None) -> Ints:
    frame = site.frame
    hits = mask[..., None, :] & site.rows.memo(color, lambda: frame.planes[:, frame.palette][site.rows.example])
    counts = bitrows.areas(hits)
    frame.spend(hits.nbytes / 6_000)
    most = counts.max(axis=-1)
    if np.count_nonzero(counts == np.maximum(most, 1)[..., None]) > np.count_nonzero(most):
        first_rows = (hits != 0).argmax(axis=-1)
        first_columns = bitrows.lowest(np.take_along_axis(hits, first_rows[..., None], -1)[..., 0])
        counts = (counts << 20) - (first_rows << 10) - first_columns
    return np.where(most > 0, frame.palette[counts.argmax(axis=-1)], CLEAR)


@form("box(mask", bits, array)
def box(site: Site, mask: Bits, margin: Ints) -> Bits:
    *sides, has_cells = bitrows.boxes(mask, site.frame.width)
    return np.asarray(_widened(site, sides, margin) * has_cells[..., None])


@form("box(object", boxes, array)
def object_box(site: Site, region: Ints, margin: Ints) -> Bits:
    if not site.frame.packs:
        raise Unbatchable
    return _widened(site, [region[..., side] for side in range(4)], margin)


def _widened(site: Site, sides: Sequence[Ints], margin: Ints) -> Bits:
    top, left, bottom, right = sides
    widened = bitrows.rectangles(top - margin, left - margin, bottom + margin, right + margin, site.frame.size)
    return np.asarray(widened & site.rows.inside)


@form("middle(", bits)
def middle(site: Site, mask: Bits) -> Bits:
    top, left, bottom, right, has_cells = bitrows.boxes(mask, site.frame.width)
    rows, columns = top + bottom, left + right
    center = bitrows.rectangles(rows // 2, columns // 2, (rows + 1) // 2, (columns + 1) // 2, site.frame.size)
    return np.asarray(center * has_cells[..., None])


@form("near(", bits, ways, fixed)
def near(site: Site, mask: Bits, codes: Ints, at_least: int = 1) -> Bits:
    part = partial(_remembered, site, 0.5, _shift, mask)
    if at_least < 1 or at_least > 8:
        raise Unbatchable

    def reached(steps: Sequence[Vector]) -> Bits:
        times = [np.zeros_like(mask)] * at_least  # the cells reached once, twice and so on
        for moved in map(part, steps):
            times = [times[0] | moved, *[more | (fewer & moved) for fewer, more in zip(times, times[1:])]]  # noqa: B905, RUF007
        return times[-1]

    return _for_ways(site, codes, mask, partial(_union, mask, part) if at_least == 1 else reached)


@form("halo(", bits, ways)
def halo(site: Site, mask: Bits, codes: Ints) -> Bits:
    return np.asarray(near(site, mask, codes) & ~mask)


@form("interior(", bits, ways)
def interior(site: Site, mask: Bits, codes: Ints) -> Bits:
    def kept(steps: Sequence[Vector]) -> Bits:
        return reduce(operator.and_, [_remembered(site, 0.5, _shift, mask, (-r, -c)) for r, c in steps], mask)

    return _for_ways(site, codes, mask, kept)


@form("border(", bits, ways)
def border(site: Site, mask: Bits, codes: Ints) -> Bits:
    return np.asarray(mask ^ interior(site, mask, codes))


@form("corners(", bits)
def corners(site: Site, mask: Bits) -> Bits:
    up, down, left, right = (_remembered(site, 0.5, _shift, mask, step) for step in STRAIGHT)
    return np.asarray(mask & ~(up & down) & ~(left & right))


@form("tip(", bits, ways)
def tip(site: Site, mask: Bits, codes: Ints) -> Bits:
    return _for_ways(site, codes, mask, partial(_union, mask, partial(_remembered, site, 4, _tip, mask)))


@form("ray(mask", bits, itself, bits, fixed)
def ray(site: Site, mask: Bits, directions: Expr, until: Bits | None, tips: bool) -> Bits:
    if bare(directions).type == types.VECTOR and until is None and not tips and site.frame.width <= 64:
        return _repeated(site, mask, site.read(bare(directions)).values)
    codes = ways(site, directions)

    def part(step: Vector) -> Bits:
        start = _remembered(site, 4, _tip, mask, step) if tips else mask
        return _remembered(site, 2 if until is None else 4, _sweep, start, until, step)

    like = mask if until is None else np.broadcast_to(mask, np.broadcast_shapes(mask.shape, until.shape))
    return _for_ways(site, codes, like, partial(_union, like, part))


def _repeated(site: Site, mask: Bits, by: Ints) -> Bits:
    """Moved by every multiple of a vector. Each round doubles the number."""
    reach = _shifted_by_row(site, mask, by)
    for doubling in range(max(site.frame.extent).bit_length()):
        reach = reach | _shifted_by_row(site, reach, by << doubling)
    return reach


@form("between(", bits, ways, bits)
def between(site: Site, mask: Bits, codes: Ints, other: Bits | None) -> Bits:
    other = mask if other is None else other
    sweep, ends = partial(_remembered, site, 2, _sweep), mask | other

    def part(step: Vector) -> Bits:
        return np.asarray(sweep(mask, None, step) & sweep(other, None, (-step[0], -step[1])))

    return np.asarray(_for_ways(site, codes, ends, partial(_union, ends, part)) & ~ends)


@form("touches(", bits, bits, fixed)
def touches(site: Site, first: Bits, second: Bits, diagonal: bool) -> Mask:
    beside = near(site, first, np.array([255 if diagonal else 15]))
    return np.asarray((beside & second).any(axis=-1) & ~(first & second).any(axis=-1))


@form("fits(", bits, fixed)
def fits(site: Site, mask: Bits, size: Vector) -> Bits:
    if not 0 < min(size) <= max(size) <= 8:
        raise Unbatchable
    steps = [(1, 0)] * (size[0] - 1) + [(0, 1)] * (size[1] - 1)
    for down, across in steps:
        mask = mask & shifted(mask, (-down, -across))
    for step in steps:
        mask = mask | shifted(mask, step)
    return mask


def _layers(site: Site, mask: Bits, diagonal: tuple[bool]) -> Bits:
    """The cells at each distance from the mask, on a new first axis."""
    mask = mask & site.rows.inside  # which gives it all the rows
    discs = [mask & 0, mask]
    while discs[-1].tobytes() != discs[-2].tobytes() and len(discs) < 2 + sum(site.frame.extent):
        discs.append(bitrows.grown(discs[-1], diagonal[0]) & site.rows.inside)
    stacked = np.stack(discs)
    return np.asarray(stacked[1:] ^ stacked[:-1])


@form("rings(", bits, array, array, fixed)
def rings(site: Site, mask: Bits, every: Ints, first: Ints, diagonal: bool) -> Bits:
    layers = _remembered(site, 8, _layers, mask, (diagonal,))
    chosen = plain.at_steps(np.arange(len(layers)), every[..., None], first[..., None])
    found = np.zeros(np.broadcast_shapes(mask.shape, (*chosen.shape[:-1], 1)), mask.dtype)
    for step in np.flatnonzero(chosen.reshape(-1, len(layers)).any(axis=0)).tolist():
        found |= layers[step] * chosen[..., step, None]
        site.frame.spend(0.2 + found.size / 20_000)
    return found


def _reached(site: Site, seeds: Bits, within: Bits, diagonal: bool) -> Bits:
    """Growing is quickest for a short way, and labelling for a long one."""
    reach = seeds & within
    for _ in range(6):
        before, reach = reach, bitrows.grown(reach, diagonal) & within
        if (before == reach).all():
            site.frame.spend(5 + reach.nbytes / 3_000)
            return np.asarray(reach)
    site.frame.spend(15 + reach.size * site.frame.width / 1_500)
    cells = site.rows.cells
    return bitrows.packed(components.reached(cells(reach), cells(np.broadcast_to(within, reach.shape)), diagonal))


@form("flood(", bits, bits, fixed)
def flood(site: Site, seeds: Bits, within: Bits, diagonal: bool) -> Bits:
    return _reached(site, seeds | bitrows.grown(seeds & ~within, diagonal), within, diagonal)


@form("enclosed(", bits)
def enclosed(site: Site, walls: Bits) -> Bits:
    shut_in = ~walls
    for step in STRAIGHT:
        shut_in = shut_in & _remembered(site, 2, _sweep, walls, None, step)
    if not shut_in.any():
        return shut_in
    free = site.rows.inside & ~walls
    return np.asarray(shut_in & ~_reached(site, free & ~shut_in, free, False))


def _on_each_grid(site: Site, images: Array, change: Callable[[Array], Array]) -> Array:
    """Change each row's images at their own size, which they must keep."""
    result = images.copy()
    for row, example in enumerate(site.rows.example.tolist()):
        height, width = site.frame.shapes[example]
        changed = change(images[..., row, :height, :width])
        if changed.shape[-2:] != (height, width):
            raise Unbatchable
        result[..., row, :height, :width] = changed
    site.frame.spend(site.rows.count / 3 + result.size / 8_000)
    return result


def transformed(site: Site, image: Expr, change: Callable[[Array], Array]) -> Bits | Column:
    if image.type == types.GRID:
        return Column(_on_each_grid(site, stack(site, image), change), None, STACK)
    mask = bits(site, image)
    assert mask is not None
    return bitrows.packed(_on_each_grid(site, site.rows.cells(mask), change))


def shifted_image(site: Site, image: Expr, by: Ints, wrap: bool) -> Bits | Column:
    if wrap and by.size == 2:
        return transformed(site, image, partial(np.roll, shift=tuple(by.ravel()), axis=(-2, -1)))
    is_grid = image.type == types.GRID
    if not wrap and not is_grid and by.shape[-2] > 1 and site.frame.width <= 64:
        return _shifted_by_row(site, site.read(image, BITS).values, by)
    if wrap or by.shape[-2] > 1 or abs(by).max() >= site.frame.width:
        raise Unbatchable
    source = stack(site, image) if is_grid else bits(site, image)
    assert source is not None
    axes = 1 + is_grid
    steps = [(down, across) for down, across in by.reshape(-1, 2).tolist()]
    moved = np.stack([geometry.shifted(source, step) if is_grid else shifted(source, step) for step in steps])
    site.frame.spend(len(steps) / 2)
    lead, own = source.shape[:-axes], source.shape[-axes:]
    size = int(np.prod(lead))
    places = np.arange(len(steps)).reshape(by.shape[:-1]) * size + np.arange(size).reshape(lead)
    result = moved.reshape(-1, *own).take(places, axis=0)
    return _layer(site, result) if is_grid else result & site.rows.inside


def _shifted_by_row(site: Site, mask: Bits, by: Ints) -> Bits:
    if not site.frame.packs:
        raise Unbatchable
    height, width = site.frame.size
    padded = np.concatenate([mask, np.zeros_like(mask[..., :1])], axis=-1)  # the last row is for all outside
    rows = np.minimum((np.arange(height) - by[..., :1]).view(np.uint64), height).view(np.int64)
    starts = np.arange(0, padded.size, height + 1).reshape(*mask.shape[:-1], 1)
    across = by[..., 1:].clip(-width, width)
    moved = padded.take(starts + rows) << np.maximum(across, 0).astype(mask.dtype)
    site.frame.spend(4 + moved.size / 1_500)
    return np.asarray((moved >> np.maximum(-across, 0).astype(mask.dtype)) & site.rows.inside)


def _layer(site: Site, grids: Grid) -> Column:
    outside = site.rows.memo(_layer, lambda: site.rows.cells(site.rows.inside).view(np.int8) - np.int8(1))
    return Column(grids | outside, None, STACK)


def _opaque(cells: Mask, grids: Grid) -> Grid:
    """Transparent is all bits set, so an `or` does what `np.where` would, several times faster."""
    return np.asarray(grids | (cells.view(np.int8) - np.int8(1)))


@form("only(", bits, stack)
def only(site: Site, mask: Bits, grid: Grid) -> Column:
    return Column(_opaque(site.rows.cells(mask), grid), None, STACK)


def _over(top: Grid, below: Grid) -> Grid:
    return np.asarray(top & (below | ~(top >> 7)))


def _shadow(site: Site, layer: Grid, step: Vector) -> Grid:
    down, across = step
    shadow = geometry.shifted(layer, step)
    while any(step) and abs(down) < site.frame.extent[0] and abs(across) < site.frame.extent[1]:
        shadow = _over(shadow, geometry.shifted(shadow, (down, across)))
        down, across = 2 * down, 2 * across
    return shadow


@form("ray(layer", stack, ways)
def colored_ray(site: Site, layer: Grid, codes: Ints) -> Column:
    def merged(steps: Sequence[Vector]) -> Grid:
        shadows = [_remembered(site, 4, _shadow, layer, step) for step in reversed(steps)]
        return reduce(_over, shadows) if steps else np.full_like(layer, CLEAR)

    return _layer(site, _for_ways(site, codes, layer, merged, axes=2))
