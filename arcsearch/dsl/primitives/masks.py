"""Masks: sets of cells. Those that take a mask first work over leading batch axes."""

from collections.abc import Callable

import numpy as np

from arcsearch.core.grid import CLEAR, Grid, Ints, Mask, Vector, color_counts, size_of
from arcsearch.core.limits import MAX_SIDE
from arcsearch.dsl.primitive import Section
from arcsearch.dsl.values import Directions, checked_size, fitted, size_mismatch
from arcsearch.priors import components
from arcsearch.priors.geometry import AROUND, STILL, STRAIGHT, placed, shifted, sign
from arcsearch.priors.objects import Object

SECTION = Section("Masks")
add = SECTION.add


@add("cells(color: Color, grid: Grid = input) -> Mask", "The cells of one color.", "cells(red)", cost=0.3, like="grid")
def cells(color: int, grid: Grid) -> Mask:
    mask: Mask = grid == color
    return mask


@add(
    "filled(grid: Grid, background: Color = background) -> Mask",
    "The cells that are neither background nor transparent.",
    "filled(input)",
    like="grid",
)
def filled(grid: Grid, background: int) -> Mask:
    mask: Mask = (grid != background) & (grid >= 0)
    return mask


@add("everywhere(grid: Grid = input) -> Mask", "Every cell.", "everywhere()", cost=0.5, like="grid")
def everywhere(grid: Grid) -> Mask:
    return np.ones(grid.shape, bool)


@add(
    "where(test: (Int, Int) => Bool, grid: Grid = input) -> Mask",
    "The cells whose row and column pass a test.",
    "where((r, c) => c % 2 == 0)",
    like="grid",
)
def where(test: Callable[[int, int], bool], grid: Grid) -> Mask:
    return np.array([[test(row, column) for column in range(grid.shape[1])] for row in range(grid.shape[0])], bool)


@add(
    "same(a: Grid, b: Grid) -> Mask",
    "The cells where two grids agree.",
    "same(input, flip(input, vertical))",
    like="a",
)
def same(first: Grid, second: Grid) -> Mask:
    if size_of(first) != size_of(second):
        raise size_mismatch(size_of(first), size_of(second))
    mask: Mask = first == second
    return mask


@add(
    "rect(at: Vector, size: Vector, grid: Grid = input) -> Mask",
    "A solid rectangle with its top-left corner at `at`.",
    "rect((0, 0), (2, 2))",
    like="grid",
)
def rect(at: Vector, size: Vector, grid: Grid) -> Mask:
    mask = np.zeros(size_of(grid), bool)
    mask[max(at[0], 0) : max(at[0] + size[0], 0), max(at[1], 0) : max(at[1] + size[1], 0)] = True
    return mask


@add(
    "line(start: Vector, end: Vector, grid: Grid = input) -> Mask",
    "The cells of the line between two places, both included.",
    "line((0, 0), (2, 2))",
    like="grid",
)
def line(start: Vector, end: Vector, grid: Grid) -> Mask:
    count = max(abs(end[0] - start[0]), abs(end[1] - start[1])) + 1
    checked_size(1, -(-count // 4))
    points = np.rint(np.linspace(start, end, count)).astype(int)
    points = points[((points >= 0) & (points < size_of(grid))).all(axis=1)]
    mask = np.zeros(size_of(grid), bool)
    mask[points[:, 0], points[:, 1]] = True
    return mask


@add(
    "box(mask: Mask, margin: Int = 0) -> Mask",
    "The bounding box, widened by `margin` on each side. An empty mask has an empty box.",
    "box(cells(red), 1)",
)
def box(mask: Mask, margin: int = 0) -> Mask:
    return _by_extent(mask, lambda first, last, index: (index >= first - margin) & (index <= last + margin))


@add(
    "box(object: Object, margin: Int = 0) -> Mask",
    "The same for an object, even one that lies partly outside the grid.",
    "box(objects(input)[0])",
)
def region_box(region: Object, margin: int = 0) -> Mask:
    at, size = (region.top - margin, region.left - margin), (region.height + 2 * margin, region.width + 2 * margin)
    return rect(at, size, np.empty(region.frame, np.int8))


def _by_extent(mask: Mask, choose: Callable[[Ints, Ints, Ints], Mask]) -> Mask:
    """The cells whose row and column are both chosen, given the first and the last that the mask occupies."""

    def chosen(axis: int) -> Mask:
        occupied = np.asarray(mask.any(axis=axis))
        length = occupied.shape[-1]
        first = occupied.argmax(axis=-1)[..., None]
        last = length - 1 - occupied[..., ::-1].argmax(axis=-1)[..., None]
        return choose(first, last, np.arange(length)) & occupied.any(axis=-1, keepdims=True)

    return chosen(-1)[..., :, None] & chosen(-2)[..., None, :]


def neighbor_counts(mask: Mask, directions: Directions) -> Grid:
    counts = np.zeros(mask.shape, np.int8)
    for step in dict.fromkeys(directions):
        counts += shifted(mask, step).view(np.int8)
    return counts


@add(
    "near(mask: Mask, directions: List[Direction] = around, at_least: Int = 1) -> Mask",
    "The cells reached by one step from at least so many masked cells.",
    "near(cells(red), straight, at_least: 2)",
    like="mask",
)
def near(mask: Mask, directions: Directions = AROUND, at_least: int = 1) -> Mask:
    return neighbor_counts(mask, directions) >= min(max(at_least, 0), 10)


@add(
    "halo(mask: Mask, directions: List[Direction] = around) -> Mask",
    "The cells just outside the mask.",
    "halo(cells(red))",
    like="mask",
)
def halo(mask: Mask, directions: Directions = AROUND) -> Mask:
    return near(mask, directions) & ~mask


@add(
    "border(mask: Mask, directions: List[Direction] = around) -> Mask",
    "The mask's own cells from which one step leaves it, or leaves the grid.",
    "border(everywhere())",
    like="mask",
)
def border(mask: Mask, directions: Directions = AROUND) -> Mask:
    return mask & ~interior(mask, directions)


@add(
    "interior(mask: Mask, directions: List[Direction] = around) -> Mask",
    "The mask without its border.",
    "interior(filled(input))",
    like="mask",
)
def interior(mask: Mask, directions: Directions = AROUND) -> Mask:
    for_all = mask
    for rows, columns in directions:
        for_all = for_all & shifted(mask, (-rows, -columns))
    return for_all


@add(
    "corners(mask: Mask) -> Mask", "The mask's outward corners and line ends.", "corners(box(cells(red)))", like="mask"
)
def corners(mask: Mask) -> Mask:
    return border(mask, STRAIGHT[:2]) & border(mask, STRAIGHT[2:])


@add(
    "tip(mask: Mask, directions: List[Direction]) -> Mask",
    "The masked cells that lie farthest in each direction.",
    "tip(filled(input), up)",
)
def tip(mask: Mask, directions: Directions) -> Mask:
    rows, columns = np.indices(size_of(mask), np.int16)
    tips = np.zeros_like(mask)
    for down, across in dict.fromkeys(directions):
        progress = np.where(mask, down * rows + across * columns, np.int16(-4 * MAX_SIDE))
        tips = tips | (mask & (progress == progress.max(axis=(-2, -1), keepdims=True)))
    return tips


@add(
    "middle(mask: Mask) -> Mask",
    "The cell at the middle of the bounding box; two or four cells where its sides are even.",
    "middle(cells(red))",
)
def middle(mask: Mask) -> Mask:
    def central(first: Ints, last: Ints, index: Ints) -> Mask:
        return np.asarray(abs(2 * index - first - last) <= 1)

    return _by_extent(mask, central)


add(
    "enclosed(walls: Mask) -> Mask",
    "The cells outside the walls that cannot reach the grid's edge by straight steps.",
    "enclosed(cells(green))",
    like="walls",
)(components.enclosed)


@add(
    "flood(seeds: Mask, within: Mask, diagonal: Bool = false) -> Mask",
    "The connected parts of `within` that hold or touch a seed.",
    "flood(cells(red), cells(black))",
)
def flood(seeds: Mask, within: Mask, diagonal: bool = False) -> Mask:
    seeds = fitted(seeds, size_of(within))
    seeds = seeds | (near(seeds & ~within, AROUND if diagonal else STRAIGHT))
    return components.reached(seeds, np.broadcast_to(within, seeds.shape), diagonal)


def sweep(mask: Mask, step: Vector, passable: Mask | None = None) -> Mask:
    """The cells one or more steps on from the mask, through passable cells only."""
    reach = shifted(mask, step) if passable is None else shifted(mask, step) & passable
    height, width = size_of(mask)
    rows, columns = step
    while step != STILL and abs(rows) < height and abs(columns) < width:  # each round doubles the distance
        further = shifted(reach, (rows, columns))
        if passable is not None:
            further = further & passable
            passable = passable & shifted(passable, (rows, columns))
        reach = reach | further
        rows, columns = 2 * rows, 2 * columns
    return reach


@add(
    "ray(mask: Mask, directions: List[Vector], until: Mask = auto, tips: Bool = false) -> Mask",
    "The cells passed by stepping from the mask, or from just its `tips`, up to the edge or short of `until`.",
    "ray(cells(red), down, until: cells(blue))",
    like="mask",
)
def ray(mask: Mask, directions: Directions, until: Mask | None = None, tips: bool = False) -> Mask:
    passable = None if until is None else ~fitted(until, size_of(mask))
    reach = np.zeros_like(mask)
    for step in dict.fromkeys(directions):
        start = tip(mask, ((sign(step[0]), sign(step[1])),)) if tips else mask
        reach = reach | sweep(start, step, passable)
    return reach


@add(
    "ray(layer: Grid, directions: List[Vector], until: Mask = auto) -> Grid",
    "Rays in color: each cell shows the nearest opaque cell behind it.",
    "input |> paint(cells(black), ray(only(filled(input)), down))",
    like="layer",
)
def colored_ray(layer: Grid, directions: Directions, until: Mask | None = None) -> Grid:
    result = np.full(layer.shape, CLEAR, np.int8)
    height, width = size_of(layer)
    for step in dict.fromkeys(directions):
        rows, columns = step
        shadow = shifted(layer, step)
        while step != STILL and abs(rows) < height and abs(columns) < width:
            shadow = np.where(shadow >= 0, shadow, shifted(shadow, (rows, columns)))
            rows, columns = 2 * rows, 2 * columns
        shown = shadow >= 0 if until is None else ray(layer >= 0, (step,), until)
        result = np.where(shown, shadow, result)
    return result


@add(
    "between(mask: Mask, directions: List[Direction] = straight, other: Mask = auto) -> Mask",
    "The cells on a line between two masked cells, or between one of the mask and one of `other`.",
    "between(cells(red))",
    like="mask",
)
def between(mask: Mask, directions: Directions = STRAIGHT, other: Mask | None = None) -> Mask:
    other = mask if other is None else fitted(other, size_of(mask))
    inside = np.zeros_like(mask)
    for rows, columns in directions:
        if other is not mask or (rows, columns) > STILL or (-rows, -columns) not in directions:
            inside = inside | (sweep(mask, (rows, columns)) & sweep(other, (-rows, -columns)))
    return inside & ~mask & ~other


def steps_from(mask: Mask, diagonal: bool) -> Ints:
    """Each cell's distance from the mask; -1 everywhere if it is empty."""
    if not mask.any():
        return np.full(mask.shape, -1)
    height, width = size_of(mask)
    far, columns = height + width, np.arange(width, dtype=np.int16)
    before = np.maximum.accumulate(np.where(mask, columns, -far), axis=1)
    after = np.minimum.accumulate(np.where(mask, columns, 2 * far)[:, ::-1], axis=1)[:, ::-1]
    used = np.flatnonzero(mask.any(axis=1))
    across = np.minimum(columns - before, after - columns)[used]
    down = abs(used[:, None] - np.arange(height)).astype(np.int16)
    combine = np.maximum if diagonal else np.add
    return np.asarray(combine(down[:, :, None], across[:, None]).min(axis=0), np.int64)


@add(
    "rings(mask: Mask, every: Int, first: Int = 0, diagonal: Bool = true) -> Mask",
    "The cells at distance `first` from the mask, and at every so many steps beyond; with 0, that one ring.",
    "rings(cells(red), every: 2)",
)
def rings(mask: Mask, every: int, first: int = 0, diagonal: bool = True) -> Mask:
    return at_steps(steps_from(mask, diagonal), every, first)


def at_steps(steps: Ints, every: int | Ints, first: int | Ints) -> Mask:
    beyond = steps - first
    return np.asarray((steps >= 0) & ((beyond == 0) | ((beyond > 0) & (np.gcd(beyond, every) == abs(every)))))


@add(
    "spread(layer: Grid, diagonal: Bool = false) -> Grid",
    "Each cell takes the color of the nearest opaque cell, or stays transparent where colors tie.",
    "input |> paint(cells(black), spread(only(filled(input))))",
)
def spread(layer: Grid, diagonal: bool = False) -> Grid:
    colors = np.flatnonzero(color_counts(layer)).astype(np.int8)
    if not len(colors):
        return layer
    steps = np.stack([steps_from(layer == color, diagonal) for color in colors])
    return np.where((steps == steps.min(axis=0)).sum(axis=0) == 1, colors[steps.argmin(axis=0)], np.int8(CLEAR))


@add(
    "fits(mask: Mask, size: Vector) -> Mask",
    "The cells covered by the rectangles of this size that fit inside the mask.",
    "fits(cells(black), (2, 2))",
    like="mask",
)
def fits(mask: Mask, size: Vector) -> Mask:
    checked_size(*size)
    steps = [(1, 0)] * (size[0] - 1) + [(0, 1)] * (size[1] - 1)
    for rows, columns in steps:
        mask = mask & shifted(mask, (-rows, -columns))
    for step in steps:
        mask = mask | shifted(mask, step)
    return mask


@add(
    "largest_rect(mask: Mask, min_side: Int = 1) -> Mask",
    "The solid rectangle of most cells inside the mask; the flattest, then the first, if several tie.",
    "largest_rect(cells(black), 2)",
    cost=1.5,
    like="mask",
)
def largest_rect(mask: Mask, min_side: int = 1) -> Mask:
    best, best_area = np.zeros_like(mask), 0
    tall, index = mask, np.arange(mask.shape[1])
    for height in range(1, len(mask) + 1):
        if not tall.any():
            break
        widths = index - np.maximum.accumulate(np.where(tall, -1, index), axis=1)
        width = int(widths.max())
        if min(height, width) >= min_side and height * width > best_area:
            row, last = divmod(int(widths.argmax()), mask.shape[1])
            best, best_area = (
                placed(np.ones((height, width), bool), (row, last - width + 1), size_of(mask)),
                height * width,
            )
        tall = tall[:-1] & tall[1:]
    return best


@add("empty(mask: Mask) -> Bool", "Whether the mask has no cell.", "empty(cells(red))")
def empty(mask: Mask) -> bool:
    return not mask.any()
