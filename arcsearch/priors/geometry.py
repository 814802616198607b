"""Directions, axes and the rigid motions of images. Everything works over leading batch axes."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from arcsearch.core.grid import CLEAR, Vector

Image = TypeVar("Image", bound=NDArray[Any])

DIRECTIONS: dict[str, Vector] = {
    "up": (-1, 0),
    "down": (1, 0),
    "left": (0, -1),
    "right": (0, 1),
    "up_left": (-1, -1),
    "up_right": (-1, 1),
    "down_left": (1, -1),
    "down_right": (1, 1),
}
STILL: Vector = (0, 0)
AROUND = tuple(DIRECTIONS.values())
STRAIGHT = AROUND[:4]
DIAGONALS = AROUND[4:]
AXES: dict[str, tuple[Vector, ...]] = {
    "horizontal": ((0, -1), (0, 1)),
    "vertical": ((-1, 0), (1, 0)),
    "diagonal": ((-1, -1), (1, 1)),
    "antidiagonal": ((-1, 1), (1, -1)),
    "central": AROUND,
}


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def axis_along(step: Vector) -> str:
    """The flip that reverses a step."""
    return "central" if bool(step[0]) == bool(step[1]) else "vertical" if step[0] else "horizontal"


def flipped(image: Image, axis: str) -> Image:
    """`horizontal` swaps left and right, `vertical` top and bottom; the diagonals mirror in that line."""
    view: Any = image
    if axis in ("horizontal", "antidiagonal", "central"):
        view = view[..., ::-1]
    if axis in ("vertical", "antidiagonal", "central"):
        view = view[..., ::-1, :]
    result: Image = view.swapaxes(-1, -2) if axis.endswith("diagonal") else view
    return result


def turned(image: Image, quarters: int) -> Image:
    """Turned clockwise."""
    quarters %= 4
    if quarters % 2:
        return flipped(flipped(image, "diagonal"), "horizontal" if quarters == 1 else "vertical")
    return flipped(image, "central") if quarters else image


def orientations(image: Image) -> list[Image]:
    """The eight images that turning and flipping can make, the unchanged one first."""
    return [image, *(flipped(image, axis) for axis in AXES), turned(image, 1), turned(image, 3)]


def placed(image: Image, at: Vector, size: Vector) -> Image:
    """The image with its corner at `at` on an empty (false or transparent) canvas of `size`."""
    shape = (*image.shape[:-2], *size)
    canvas: Any = np.full(shape, CLEAR, np.int8) if image.dtype == np.int8 else np.zeros(shape, image.dtype)
    top, left = at
    first_row, last_row = max(top, 0), min(top + image.shape[-2], size[0])
    first_column, last_column = max(left, 0), min(left + image.shape[-1], size[1])
    if first_row < last_row and first_column < last_column:
        canvas[..., first_row:last_row, first_column:last_column] = image[
            ..., first_row - top : last_row - top, first_column - left : last_column - left
        ]
    result: Image = canvas
    return result


def shifted(image: Image, by: Vector) -> Image:
    return placed(image, by, (image.shape[-2], image.shape[-1]))
