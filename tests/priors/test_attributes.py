import itertools

import numpy as np
import pytest

from arcsearch.priors import attributes
from arcsearch.priors.abstractions import ABSTRACTIONS, abstract
from arcsearch.priors.objects import Object, cut_out
from tests.dsl.helpers import grid
from tests.priors import reference


def thing(picture, at=(0, 0)):
    return Object(grid(picture), at, (9, 9))


@pytest.mark.parametrize(
    ("picture", "kind", "holes", "symmetries"),
    [
        ("1", "pixel", 0, "horizontal vertical diagonal antidiagonal central"),
        ("111", "horizontal_line", 0, "horizontal vertical central"),
        ("1/2", "vertical_line", 0, "horizontal"),
        ("..1/.1./1..", "diagonal_line", 0, "diagonal antidiagonal central"),
        ("12/23", "square", 0, "diagonal"),
        ("122/221", "rectangle", 0, "central"),
        (".1../1111/.1..", "cross", 0, "vertical"),
        ("111/.1./.1.", "irregular", 0, "horizontal"),
        ("1./11", "irregular", 0, "antidiagonal"),
        ("1111/1..1/1111", "irregular", 1, "horizontal vertical central"),
        ("111/1../111", "irregular", 0, "vertical"),
        (".1./1.1/.1.", "irregular", 1, "horizontal vertical diagonal antidiagonal central"),
        ("1111/1.11/11.1/1111", "irregular", 2, "diagonal antidiagonal central"),
    ],
)
def test_kind_holes_and_symmetries(picture, kind, holes, symmetries):
    item = thing(picture)
    assert (attributes.kind(item), attributes.hole_count(item)) == (kind, holes)
    assert " ".join(attributes.symmetries(item)) == symmetries


def test_size_color_and_bounding_box():
    item = thing(".332/2.12", (3, 1))
    assert (item.area, item.size, item.color, item.colors) == (6, (2, 4), 2, (2, 3, 1))
    assert (item.top, item.left, item.bottom, item.right, item.center) == (3, 1, 4, 4, (3, 2))
    assert thing("31").colors == (3, 1)


@pytest.mark.parametrize(
    ("at", "way"),
    [((1, 4), (-1, 0)), ((7, 4), (1, 0)), ((4, 1), (0, -1)), ((4, 7), (0, 1)), ((4, 4), (-1, 0)), ((7, 1), (1, 0))],
)
def test_nearest_boundary(at, way):
    assert attributes.nearest_boundary(thing("1", at)) == way


def test_against_the_plain_reference():
    squares = [np.array(bits, np.int8).reshape(3, 3) for bits in itertools.product((0, 1), repeat=9) if any(bits)]
    items = [cut_out(image, image > 0) for image in squares]
    items += [each for image in reference.random_grids(80) for each in abstract(image, ABSTRACTIONS["multicolor8"], 0)]
    assert {attributes.kind(each) for each in items} == set(attributes.KINDS)
    for each in items:
        cells = reference.cells_of(each)
        assert (each.top, each.left, each.bottom, each.right) == reference.extent(cells)
        assert each.area == len(cells)
        assert each.color == max(cells.values(), key=list(cells.values()).count)
        assert attributes.kind(each) == reference.kind(cells)
        assert attributes.symmetries(each) == reference.symmetries(cells)
        assert attributes.hole_count(each) == reference.holes(cells)
        assert attributes.nearest_boundary(each) == reference.nearest_boundary(cells, *each.frame)
