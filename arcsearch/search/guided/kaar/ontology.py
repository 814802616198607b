"""The paper's tables as data: the priors (Table 6), each action's schema (7), and which abstraction gets what (8)."""

from typing import NamedTuple


class Action(NamedTuple):
    meaning: str
    pattern: str  # how a reply may name it
    details: tuple[str, ...]  # asked in this order, after the targets


ACTIONS = {
    "color change": Action(
        "a component keeps its cells and takes other colors", r"colou?r.chang|recolou?r", ("colors",)
    ),
    "movement": Action(
        "a component goes elsewhere, as it is", r"mov(e|ing)", ("direction", "ends", "pattern", "order", "overlapping")
    ),
    "extension": Action(
        "a component grows outward, as by a ray",
        r"exten[ds]",
        ("direction", "ends", "pattern", "order", "intersection"),
    ),
    "completing": Action("what a component lacks is drawn in", r"complet(e\b|ing|ion)", ("pattern",)),
    "resizing": Action("a component is scaled up or down", r"resiz", ("sizes",)),
    "selecting": Action("one component is picked to be the output", r"select(ing|ion)", ()),
    "copying": Action("a component appears again in other places", r"cop(y|ies)", ("locations", "overlapping")),
    "flipping": Action("a component becomes its mirror image", r"flip", ("axis", "overlapping")),
    "rotation": Action("a component is turned", r"rotat", ("degrees",)),
    "cropping": Action("only a part of a component is kept", r"crop", ("subsets",)),
}

DETAIL_QUESTIONS = {
    "colors": "which color of a target is replaced, and by which?",
    "direction": "which way does each target go?",
    "ends": "where does it start, and what makes it stop where it does?",
    "pattern": "does it follow a pattern, such as a fixed step, a repeat or a cycle of colors?",
    "order": "does it matter which target goes first? If so, in what order do they go?",
    "overlapping": "where the result lands on other cells, which color shows?",
    "intersection": "what happens where an extension meets a component or another extension?",
    "sizes": "how large is each target before and after, and what sets the new size?",
    "locations": "where does each copy go?",
    "axis": "across which line is each target mirrored?",
    "degrees": "by how many degrees does each target turn, and which way?",
    "subsets": "which part of each target is kept?",
}

ATTRIBUTES = ("size", "color", "shape", "symmetry", "bounding box", "hole count", "nearest boundary")

# The most telling come first, since a tight budget drops the last.
COUNTS = (
    *("size counting", "color counting", "shape counting", "hole counting", "symmetry counting"),
    *("maximum size", "minimum size", "most frequent size", "least frequent size"),
    *("most frequent color", "least frequent color", "most distinct colors", "fewest distinct colors"),
    *("most frequent shape", "least frequent shape", "maximum number of holes", "minimum number of holes"),
    *("same size", "same color", "same number of colors", "same shape", "same number of holes"),
)
_FOR_ONE_COLOR = ("same color", "most frequent color", "least frequent color")
_FOR_MANY_COLORS = ("same number of colors", "most distinct colors", "fewest distinct colors")


def _counts_without(excluded: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in COUNTS if name not in excluded)


class Permitted(NamedTuple):
    attributes: tuple[str, ...] = ATTRIBUTES
    relations: bool = True
    counts: tuple[str, ...] = _counts_without(_FOR_MANY_COLORS)
    actions: tuple[str, ...] = tuple(ACTIONS)


_HALVES = Permitted(("size",), False, (), ("flipping", "movement"))
_MULTICOLOR = Permitted(counts=_counts_without(_FOR_ONE_COLOR))
RESTRICTIONS = {
    "no_abstraction": Permitted((), False, (), ()),
    "whole": Permitted(
        ("symmetry", "size"), False, (), ("flipping", "rotation", "extension", "completing", "cropping")
    ),
    "middle_vertical": _HALVES,
    "middle_horizontal": _HALVES,
    "multi_lines": Permitted(("size", "color", "shape", "symmetry", "bounding box", "hole count"), False),
    "multicolor4": _MULTICOLOR,
    "multicolor8": _MULTICOLOR,
}


def permitted(abstraction: str) -> Permitted:
    return RESTRICTIONS.get(abstraction, Permitted())
