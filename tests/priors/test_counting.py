from collections import Counter

from arcsearch.priors.abstractions import ABSTRACTIONS, abstract
from arcsearch.priors.counting import counting_priors, ranks
from tests.dsl.helpers import grid
from tests.priors import reference


def by_number(objects):
    """The counting priors, with each object replaced by its place in the list."""

    def plain(value):
        if isinstance(value, dict):
            return {key: plain(each) for key, each in value.items()}
        return [objects.index(each) for each in value] if isinstance(value, tuple) else value

    return plain(counting_priors(objects))


def test_all_22_on_a_small_scene():
    # A blue ring, two red cells, a green and yellow bar, and a red bar.
    objects = abstract(grid("1110202/1010000/1110334/0000000/2200000"), ABSTRACTIONS["multicolor4"], 0)
    assert by_number(objects) == {
        "size counting": {8: 1, 1: 2, 3: 1, 2: 1},
        "same size": {1: [1, 2]},
        "most frequent size": [1, 2],
        "least frequent size": [0, 3, 4],
        "maximum size": [0],
        "minimum size": [1, 2],
        "color counting": {1: 1, 2: 3, 3: 1, 4: 1},
        "same color": {2: [1, 2, 4]},
        "same number of colors": {1: [0, 1, 2, 4]},
        "most frequent color": [1, 2, 4],
        "least frequent color": [0, 3],
        "most distinct colors": [3],
        "fewest distinct colors": [0, 1, 2, 4],
        "shape counting": {"irregular": 1, "pixel": 2, "horizontal_line": 2},
        "same shape": {"pixel": [1, 2], "horizontal_line": [3, 4]},
        "most frequent shape": [1, 2, 3, 4],
        "least frequent shape": [0],
        "hole counting": {1: 1, 0: 4},
        "same number of holes": {0: [1, 2, 3, 4]},
        "maximum number of holes": [0],
        "minimum number of holes": [1, 2, 3, 4],
        "symmetry counting": {"horizontal": 4, "vertical": 5, "diagonal": 3, "antidiagonal": 3, "central": 4},
    }


def plain_priors(things):
    def shared(values):
        return {v: [n for n, each in enumerate(values) if each == v] for v in values if values.count(v) > 1}

    def at(pick, values):
        return [n for n, each in enumerate(values) if each == pick(values)]

    paints = [list(each.values()) for each in things]
    sizes, colors = [len(each) for each in things], [max(each, key=each.count) for each in paints]
    shapes, holes = [reference.kind(each) for each in things], [reference.holes(each) for each in things]
    variety = [len(set(each)) for each in paints]
    priors = {
        "size counting": Counter(sizes),
        "color counting": Counter(color for each in paints for color in set(each)),
        "shape counting": Counter(shapes),
        "hole counting": Counter(holes),
        "symmetry counting": Counter(axis for each in things for axis in reference.symmetries(each)),
        "same number of colors": shared(variety),
        "same number of holes": shared(holes),
        "most distinct colors": at(max, variety),
        "fewest distinct colors": at(min, variety),
    }
    for name, values in (("size", sizes), ("color", colors), ("shape", shapes)):
        often = [values.count(each) for each in values]
        priors |= {f"same {name}": shared(values), f"most frequent {name}": at(max, often)}
        priors[f"least frequent {name}"] = at(min, often)
    for name, values in (("size", sizes), ("number of holes", holes)):
        priors |= {f"maximum {name}": at(max, values), f"minimum {name}": at(min, values)}
    return priors


def test_against_the_plain_reference():
    for image in reference.random_grids(60):
        for name in ("multicolor4", "connected8", "no_abstraction"):
            objects = abstract(image, ABSTRACTIONS[name], 0)
            assert by_number(objects) == plain_priors([reference.cells_of(each) for each in objects])


def test_ranks_count_different_larger_values():
    assert ranks([5, 9, 5, 1, 9]) == [1, 0, 1, 2, 0]
