"""Objects: colored cells at a place in a grid."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import CLEAR, Grid, Mask, Vector, color_counts, size_of
from arcsearch.priors.geometry import placed


class Shape(NamedTuple):
    """An arrangement of cells, whatever their colors and place."""

    height: int
    width: int
    cells: bytes


class Object:
    """`patch` is the bounding box, transparent where the object is not. `frame` is the size of its grid.

    An object is never changed, and may lie partly or wholly outside its frame.
    """

    __slots__ = ("_colors", "_mask", "area", "frame", "height", "left", "patch", "solid", "top", "width")

    def __init__(self, patch: Grid, at: Vector, frame: Vector) -> None:
        self.patch = patch
        self.top, self.left = at
        self.height, self.width = size_of(patch)
        self.frame = frame
        self.solid: Mask = patch >= 0
        self.area = int(np.count_nonzero(self.solid))
        self._colors: tuple[int, ...] | None = None
        self._mask: Mask | None = None

    @property
    def bottom(self) -> int:
        return self.top + self.height - 1

    @property
    def right(self) -> int:
        return self.left + self.width - 1

    @property
    def position(self) -> Vector:
        return self.top, self.left

    @property
    def size(self) -> Vector:
        return self.height, self.width

    @property
    def center(self) -> Vector:
        """Rounded up and to the left where a side is even."""
        return self.top + (self.height - 1) // 2, self.left + (self.width - 1) // 2

    @property
    def colors(self) -> tuple[int, ...]:
        if self._colors is None:
            self._colors = (int(self.patch[0, 0]),) if self.area == self.patch.size == 1 else colors_of(self.patch)
        return self._colors

    @property
    def color(self) -> int:
        return self.colors[0] if self.area else CLEAR

    @property
    def shape(self) -> Shape:
        return Shape(self.height, self.width, self.solid.tobytes())

    @property
    def mask(self) -> Mask:
        if self._mask is None:
            self._mask = placed(self.solid, self.position, self.frame)
        return self._mask

    def moved(self, by: Vector) -> Object:
        return Object(self.patch, (self.top + by[0], self.left + by[1]), self.frame)

    def recolored(self, color: int) -> Object:
        return Object(np.where(self.solid, np.int8(color), self.patch), self.position, self.frame)

    def replaced(self, patch: Grid) -> Object:
        """Another patch about the same center."""
        height, width = size_of(patch)
        return Object(
            patch, (self.top + (self.height - height) // 2, self.left + (self.width - width) // 2), self.frame
        )

    def draw_on(self, canvas: Grid) -> None:
        top, left = max(self.top, 0), max(self.left, 0)
        window = canvas[top : max(self.top + self.height, 0), left : max(self.left + self.width, 0)]
        rows = slice(top - self.top, top - self.top + window.shape[0])
        columns = slice(left - self.left, left - self.left + window.shape[1])
        np.copyto(window, self.patch[rows, columns], where=self.solid[rows, columns])

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Object)
            and (self.top, self.left, self.height) == (other.top, other.left, other.height)
            and self.patch.tobytes() == other.patch.tobytes()
        )

    def __hash__(self) -> int:
        return hash((self.top, self.left, self.height, self.width, self.area))

    def __repr__(self) -> str:
        return f"Object({self.height}x{self.width} at {self.position}, {self.area} cells)"


def colors_of(image: Grid) -> tuple[int, ...]:
    """The colors present, most common first; ties go to the one met first in reading order."""
    counts = color_counts(image).tolist()
    cells = image.tobytes()
    return tuple(sorted((c for c in range(10) if counts[c]), key=lambda c: (-counts[c], cells.index(c))))


def bounds(mask: Mask) -> tuple[slice, slice]:
    rows, columns = np.nonzero(mask)
    if not len(rows):
        raise Undefined("there are no cells here")
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns.min()), int(columns.max()) + 1)


def cut_out(grid: Grid, mask: Mask) -> Object:
    """The grid's cells under the mask, as one object."""
    box = bounds(mask)
    return Object(np.where(mask[box], grid[box], np.int8(CLEAR)), (box[0].start, box[1].start), size_of(grid))


def block(grid: Grid, rows: slice, columns: slice) -> Object:
    return Object(grid[rows, columns], (rows.start, columns.start), size_of(grid))


def layer_of(objects: Sequence[Object], frame: Vector) -> Grid:
    """The objects drawn in order on a transparent grid."""
    layer = np.full(frame, CLEAR, np.int8)
    for each in objects:
        each.draw_on(layer)
    return layer
