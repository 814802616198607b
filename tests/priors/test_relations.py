import pytest

from arcsearch.priors import relations
from arcsearch.priors.abstractions import ABSTRACTIONS, abstract
from arcsearch.priors.objects import Object
from tests.dsl.helpers import grid
from tests.priors import reference


def thing(picture, at=(0, 0)):
    return Object(grid(picture), at, (9, 9))


@pytest.mark.parametrize(
    ("at", "name"),
    [
        ((4, 7), "horizontally aligned to the right"),
        ((3, 0), "horizontally aligned to the left"),
        ((5, 4), "vertically aligned below"),
        ((2, 3), "vertically aligned above"),
        ((2, 2), "top-left"),
        ((0, 5), "top-right"),
        ((5, 0), "bottom-left"),
        ((8, 8), "bottom-right"),
        ((4, 4), "same position"),
    ],
)
def test_the_nine_spatial_relations(at, name):
    direction = relations.spatial([thing("11/1.", (3, 3))], [thing("2", at)])[0, 0]
    assert relations.SPATIAL_NAMES[tuple(direction)] == name


def test_touching_is_judged_cell_by_cell():
    corner = [thing("111/1../1..")]
    others = [thing("2", at) for at in ((1, 1), (1, 3), (2, 2), (0, 0))]
    assert relations.touching(corner, others).tolist() == [[True, True, False, False]]
    assert relations.touching(corner, others, diagonal=False).tolist() == [[True, False, False, False]]


def test_inclusion_is_of_bounding_boxes_and_strict():
    others = [thing("2", (1, 1)), thing("22", (1, 2)), thing("..2/.../2.."), thing("2", (3, 0))]
    assert relations.includes([thing("111/1../1..")], others).tolist() == [[True, False, False, False]]


def test_identical_means_the_same_shape_and_colors():
    others = [thing("12", (5, 5)), thing("21"), thing("1/2"), thing("1.2")]
    assert [relations.identical(thing("12"), each) for each in others] == [True, False, False, False]


@pytest.mark.parametrize("dense_pairs", [relations.DENSE_PAIRS, 0], ids=["small", "large"])
def test_against_the_plain_reference(dense_pairs, monkeypatch):
    monkeypatch.setattr(relations, "DENSE_PAIRS", dense_pairs)
    for image in reference.random_grids(30):
        ours, theirs = (abstract(image, ABSTRACTIONS[name], 0) for name in ("connected4", "regions8"))

        def table(relation, ours=ours, theirs=theirs):
            return [[relation(reference.cells_of(a), reference.cells_of(b)) for b in theirs] for a in ours]

        for diagonal in (True, False):
            steps = table(lambda a, b, diagonal=diagonal: reference.distance(a, b, diagonal))
            assert relations.distances(ours, theirs, diagonal).tolist() == steps
            assert relations.touching(ours, theirs, diagonal).tolist() == [[n == 1 for n in row] for row in steps]
        assert relations.spatial(ours, theirs).tolist() == table(reference.spatial)
        assert relations.includes(ours, theirs).tolist() == table(lambda a, b: reference.box(a) > reference.box(b))
        same = table(lambda a, b: reference.normalized(a) == reference.normalized(b))
        assert [[relations.identical(a, b) for b in theirs] for a in ours] == same
