"""Finding objects, and their attributes."""

from operator import attrgetter

import numpy as np

from arcsearch.core.grid import Grid, Mask, Vector, size_of
from arcsearch.dsl.primitive import Section
from arcsearch.dsl.primitives.masks import near
from arcsearch.dsl.values import Objects, checked_length, fitted
from arcsearch.priors import attributes, patterns
from arcsearch.priors.abstractions import abstract
from arcsearch.priors.components import label, labelled_objects
from arcsearch.priors.objects import Object, cut_out

SECTION = Section("Objects")
add = SECTION.add

add(
    "objects(grid: Grid, abstraction: Abstraction = connected4, background: Color = background) -> List[Object]",
    "The grid's objects under an abstraction, in reading order.",
    "objects(input, multicolor8)",
    cost=0.5,
)(abstract)


@add(
    "parts(mask: Mask, diagonal: Bool = false, gap: Int = 0, grid: Grid = input) -> List[Object]",
    "The mask's connected parts, colored from the grid. Cells up to `gap` empty cells apart are joined.",
    "parts(cells(red), diagonal: true)",
)
def parts(mask: Mask, diagonal: bool, gap: int, grid: Grid) -> Objects:
    joined = mask = fitted(mask, size_of(grid)) & (grid >= 0)
    for _ in range(min(gap, max(grid.shape))):
        joined = joined | near(joined, ((0, 1), (1, 0), (1, 1)))
    return labelled_objects(grid, label(joined, diagonal or gap > 0)[0] * mask)


@add("pixels(mask: Mask, grid: Grid = input) -> List[Object]", "Each masked cell as an object.", "pixels(cells(red))")
def pixels(mask: Mask, grid: Grid) -> Objects:
    frame = size_of(grid)
    places = np.argwhere(fitted(mask, frame)).tolist()
    return tuple(Object(grid[row : row + 1, column : column + 1], (row, column), frame) for row, column in places)


@add("object(mask: Mask, grid: Grid = input) -> Object", "All masked cells as one object.", "object(filled(input))")
def one_object(mask: Mask, grid: Grid) -> Object:
    return cut_out(grid, fitted(mask, size_of(grid)))


@add(
    "place(picture: Grid, at: Vector, grid: Grid = input) -> Object",
    "A picture as an object, with its top-left corner at a place in the grid.",
    'place("11/1.", (0, 0))',
)
def place(picture: Grid, at: Vector, grid: Grid) -> Object:
    return Object(picture, at, size_of(grid))


@add(
    "matches(picture: Grid, grid: Grid = input) -> List[Object]",
    "Every place where the grid shows the picture; its transparent cells match anything.",
    'matches("2.2")',
    cost=1.5,
)
def matches(picture: Grid, grid: Grid) -> Objects:
    height, width = size_of(picture)
    if height > grid.shape[0] or width > grid.shape[1] or picture.max() < 0:
        return ()
    same = patterns.agreement_within(grid, picture)
    places = np.argwhere(same == np.count_nonzero(picture >= 0)).tolist()
    checked_length(len(places) * (1 + picture.size // 100))
    return tuple(Object(picture, (row, column), size_of(grid)) for row, column in places)


@add(
    "recolor(object: Object, to: Color) -> Object",
    "The object in one color.",
    "recolor(objects(input)[0], red)",
    like="object",
)
def recolored(item: Object, to: int) -> Object:
    return item.recolored(to)


@add("color(object: Object) -> Color", "An object's most common color.", "color(objects(input)[0])")
def color(item: Object) -> int:
    return item.color


@add(
    "colors(object: Object) -> List[Color]",
    "An object's colors, most common first, then in reading order.",
    "colors(objects(input)[0])",
)
def colors(item: Object) -> tuple[int, ...]:
    return item.colors


@add("area(mask: Mask) -> Int", "The number of cells.", "area(cells(red))")
def mask_area(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def _measure(name: str, result: str, doc: str, subject: str = "region: Region") -> None:
    add(f"{name}({subject}) -> {result}", doc, f"{name}(objects(input)[0])")(attrgetter(name))


_measure("area", "Int", "The number of an object's cells.", "object: Object")
_measure("height", "Int", "The height of the bounding box.")
_measure("width", "Int", "The width of the bounding box.")
_measure("size", "Vector", "Height and width.")
_measure("top", "Int", "The first row.")
_measure("bottom", "Int", "The last row.")
_measure("left", "Int", "The first column.")
_measure("right", "Int", "The last column.")
_measure("position", "Vector", "The top-left corner of the bounding box.")
_measure("center", "Vector", "The middle of the bounding box, rounded up and to the left.")
_measure("shape", "Shape", "The exact arrangement of cells, whatever their colors and place.")

add(
    "kind(region: Region) -> Kind",
    "Which of the eight kinds of shape it is. Squares and rectangles are solid.",
    "kind(objects(input)[0]) == square",
)(attributes.kind)

add(
    "holes(region: Region) -> Int",
    "How many 4-connected pockets it encloses.",
    "holes(objects(input)[0])",
)(attributes.hole_count)

add(
    "symmetric(grid: Grid, axis: Axis) -> Bool",
    "Whether flipping a grid or an object leaves it as it was.",
    "symmetric(input, horizontal)",
)(attributes.symmetric)

add(
    "nearest_edge(region: Region) -> Direction",
    "The way to the grid's nearest edge; ties go up, down, left, right.",
    "nearest_edge(objects(input)[0])",
)(attributes.nearest_boundary)


@add(
    "grain(region: Region) -> Direction",
    "The way its lines run, `down` or `right`: along which cells differ less, or else along its longer side.",
    "grain(input)",
)
def grain(region: Object) -> Vector:
    cells = region.patch
    in_columns = np.count_nonzero(cells[1:] != cells[:-1])
    in_rows = np.count_nonzero(cells[:, 1:] != cells[:, :-1])
    return (1, 0) if (in_rows, region.height) > (in_columns, region.width) else (0, 1)


add("on_edge(region: Region) -> Bool", "Whether it reaches the grid's edge.", "on_edge(cells(red))")(attributes.on_edge)
