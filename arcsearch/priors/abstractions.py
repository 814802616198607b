"""KAAR's 18 ways to see a grid as objects, in the paper's order."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import BLACK, Grid, Vector, size_of
from arcsearch.priors.attributes import on_edge
from arcsearch.priors.components import labelled_objects, mask_objects, one_color_objects
from arcsearch.priors.objects import Object, block
from arcsearch.priors.panels import blocks, equal_cuts, uniform_cuts

Objects = tuple[Object, ...]


class Abstraction(NamedTuple):
    name: str
    paper_name: str
    doc: str
    find: Callable[[Grid, int], Objects]


def abstract(grid: Grid, abstraction: Abstraction, background: int) -> Objects:
    """The grid's objects, in reading order."""
    return abstraction.find(grid, background)


def _equal_parts(parts: Vector, grid: Grid, background: int) -> Objects:
    height, width = size_of(grid)
    return blocks(grid, equal_cuts((height, width), parts)) if height >= parts[0] and width >= parts[1] else ()


def _regions(diagonal: bool, grid: Grid, background: int) -> Objects:
    return one_color_objects(grid, diagonal)


def _connected(diagonal: bool, grid: Grid, background: int) -> Objects:
    return one_color_objects(grid, diagonal, skip=background)


def _inner(diagonal: bool, grid: Grid, background: int) -> Objects:
    return tuple(each for each in one_color_objects(grid, diagonal) if each.color != background or not on_edge(each))


def _multicolor(diagonal: bool, grid: Grid, background: int) -> Objects:
    return mask_objects(grid, grid != background, diagonal)


def _boxes(diagonal: bool, grid: Grid, background: int) -> Objects:
    found = _connected(diagonal, grid, background)
    return tuple(block(grid, slice(each.top, each.bottom + 1), slice(each.left, each.right + 1)) for each in found)


def _black(diagonal: bool, grid: Grid, background: int) -> Objects:
    return mask_objects(grid, grid == BLACK, diagonal)


def _same_color(grid: Grid, background: int) -> Objects:
    return labelled_objects(grid, np.where(grid == background, 0, grid + 1).astype(np.int32))


_CONNECTED = (
    ("regions", "", "cells of one color, background included", _regions),
    ("connected", "-non-background", "cells of one color, background left out", _connected),
    ("inner", "-non-background-edge", "cells of one color, less background that reaches the edge", _inner),
    ("multicolor", "-multi-color-non-background", "cells of any colors, background left out", _multicolor),
    ("boxes", "-bounding-box", "cells of one color, with all else in their bounding box", _boxes),
    ("black", "-with-black", "black cells", _black),
)

_IN_ORDER = (
    Abstraction("no_abstraction", "no abstraction", "no objects", lambda grid, background: ()),
    Abstraction("whole", "whole image", "the whole grid", partial(_equal_parts, (1, 1))),
    Abstraction(
        "middle_vertical",
        "middle-vertical",
        "the left and right halves, without an odd middle column",
        partial(_equal_parts, (1, 2)),
    ),
    Abstraction(
        "middle_horizontal",
        "middle-horizontal",
        "the top and bottom halves, without an odd middle row",
        partial(_equal_parts, (2, 1)),
    ),
    Abstraction(
        "multi_lines",
        "multi-lines",
        "the blocks between all rows and columns of one color",
        lambda grid, background: blocks(grid, uniform_cuts(grid)),
    ),
    *(
        Abstraction(f"{name}{n}", f"{n}-connected{suffix}", f"{n}-connected {doc}", partial(find, n == 8))
        for n in (4, 8)
        for name, suffix, doc, find in _CONNECTED
    ),
    Abstraction("same_color", "same-color", "all cells of one color, background left out", _same_color),
)
ABSTRACTIONS = {each.name: each for each in _IN_ORDER}
