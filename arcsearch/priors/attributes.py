"""KAAR's attributes of one object. Size, color and bounding box are on `Object` itself."""

import numpy as np

from arcsearch.core.grid import Grid, Mask, Vector
from arcsearch.priors.components import enclosed, label
from arcsearch.priors.geometry import AXES, STRAIGHT, flipped
from arcsearch.priors.objects import Object

KINDS = ("pixel", "horizontal_line", "vertical_line", "diagonal_line", "square", "rectangle", "cross", "irregular")


def kind(item: Object) -> str:
    """One of the eight shapes. Squares and rectangles are solid; a cross is one full row and one full inner column."""
    height, width, solid = item.height, item.width, item.solid
    if item.area == height * width:
        if height == 1:
            return "pixel" if width == 1 else "horizontal_line"
        return "vertical_line" if width == 1 else "square" if height == width else "rectangle"
    if item.area == height == width and (solid.diagonal().all() or solid[::-1].diagonal().all()):
        return "diagonal_line"
    if item.area == height + width - 1 and solid[1:-1].all(axis=1).any() and solid[:, 1:-1].all(axis=0).any():
        return "cross"
    return "irregular"


def symmetric(image: Grid | Mask, axis: str) -> bool:
    """Whether flipping leaves the cells and their colors as they were."""
    mirror = flipped(image, axis)
    return mirror.shape == image.shape and mirror.tobytes() == image.tobytes()


def symmetries(item: Object) -> tuple[str, ...]:
    return tuple(axis for axis in AXES if symmetric(item.patch, axis))


def hole_count(item: Object) -> int:
    """The number of 4-connected pockets that the object cuts off from the outside of its box."""
    if min(item.size) < 3 or item.area == item.patch.size:
        return 0
    return label(enclosed(item.solid), diagonal=False)[1]


def edge_distances(item: Object) -> tuple[int, int, int, int]:
    """The cells between the object and the grid's top, bottom, left and right edges."""
    return item.top, item.frame[0] - 1 - item.bottom, item.left, item.frame[1] - 1 - item.right


def nearest_boundary(item: Object) -> Vector:
    """The direction of the nearest edge; ties go up, down, left, right."""
    return STRAIGHT[int(np.argmin(edge_distances(item)))]


def on_edge(item: Object) -> bool:
    return min(edge_distances(item)) <= 0
