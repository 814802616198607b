import pytest

from arcsearch.priors.abstractions import ABSTRACTIONS, abstract
from arcsearch.priors.background import background, paper_background
from tests.dsl.helpers import grid, text
from tests.priors import reference

# A ring with a red cell at its side, a green diagonal, and a lone red cell.
SCENE = "11103/10130/11120/00002"
RING = "111/1.1/111@0,0"
EXPECTED = {
    "no_abstraction": "",
    "whole": f"{SCENE}@0,0",
    "middle_vertical": "11/10/11/00@0,0 03/30/20/02@0,3",
    "middle_horizontal": "11103/10130@0,0 11120/00002@2,0",
    "multi_lines": f"{SCENE}@0,0",
    "regions4": f"{RING} 0@0,3 3@0,4 0@1,1 3@1,3 0/0@1,4 2@2,3 0000@3,0 2@3,4",
    "connected4": f"{RING} 3@0,4 3@1,3 2@2,3 2@3,4",
    "inner4": f"{RING} 3@0,4 0@1,1 3@1,3 2@2,3 2@3,4",
    "multicolor4": "111./1.13/1112@0,0 3@0,4 2@3,4",
    "boxes4": "111/101/111@0,0 3@0,4 3@1,3 2@2,3 2@3,4",
    "black4": "0@0,3 0@1,1 0/0@1,4 0000@3,0",
    "regions8": f"{RING} ...0./....0/....0/0000.@0,0 .3/3.@0,3 0@1,1 2./.2@2,3",
    "connected8": f"{RING} .3/3.@0,3 2./.2@2,3",
    "inner8": f"{RING} .3/3.@0,3 0@1,1 2./.2@2,3",
    "multicolor8": "111.3/1.13./1112./....2@0,0",
    "boxes8": "111/101/111@0,0 03/30@0,3 20/02@2,3",
    "black8": "...0./....0/....0/0000.@0,0 0@1,1",
    "same_color": f"{RING} .3/3.@0,3 2./.2@2,3",
}


def found(picture, name, backdrop=0):
    objects = abstract(grid(picture), ABSTRACTIONS[name], backdrop)
    return " ".join(f"{text(each.patch)}@{each.top},{each.left}" for each in objects)


def test_there_are_18_in_the_papers_order():
    assert list(ABSTRACTIONS) == list(EXPECTED)
    assert len(ABSTRACTIONS) == 18


@pytest.mark.parametrize("name", EXPECTED)
def test_on_a_small_scene(name):
    assert found(SCENE, name) == EXPECTED[name]


@pytest.mark.parametrize(
    ("picture", "name", "backdrop", "expected"),
    [
        ("12534/55555/67589", "multi_lines", 0, "12@0,0 34@0,3 67@2,0 89@2,3"),
        ("10253/20154", "multi_lines", 0, "1/2@0,0 2/1@0,2 3/4@0,4"),
        ("1/2/3", "middle_horizontal", 0, "1@0,0 3@2,0"),
        ("1/2/3", "middle_vertical", 0, ""),
        ("202", "same_color", 0, "2.2@0,0"),
        ("8808", "connected4", 8, "0@0,2"),
        ("8808", "black4", 8, "0@0,2"),
        ("1.1", "multicolor4", 0, "1@0,0 1@0,2"),
        ("00/00", "connected8", 0, ""),
    ],
)
def test_special_cases(picture, name, backdrop, expected):
    assert found(picture, name, backdrop) == expected


@pytest.mark.parametrize("name", ABSTRACTIONS)
def test_against_the_plain_reference(name):
    for image in reference.random_grids(40):
        for backdrop in {0, int(image[0, 0])}:
            objects = abstract(image, ABSTRACTIONS[name], backdrop)
            assert [reference.cells_of(each) for each in objects] == reference.abstract(image, name, backdrop)


@pytest.mark.parametrize(
    ("picture", "ours", "papers"),
    [
        ("8" * 25 + "0", 8, 0),
        ("8" * 24 + "0", 0, 0),
        ("8" * 24 + "0" * 6, 0, 0),
        ("8" * 25 + "0" * 6, 8, 0),
        ("3388", 3, 3),
    ],
)
def test_background(picture, ours, papers):
    assert (background(grid(picture)), paper_background(grid(picture))) == (ours, papers)
