"""Finding a primitive by what it does, for those who do not know its name."""

import re
from collections import Counter

from arcsearch.dsl.primitive import Primitive
from arcsearch.dsl.table import CONSTANTS, PRIMITIVES

MOST_RELATED = 6
_SHORTEST_STEM = 3
_FILLERS = frozenset({"a", "an", "the", "of", "to", "in", "on", "by", "for", "and", "or", "with", "how", "do", "i"})
_ENDING = re.compile(r"(ion|ing|ed|es|ic|e|s|y)$")

# What people, other languages and other ARC tools call things, the nearest name first. No description says these.
_THESAURUS = """
    grey: gray; cyan teal: azure; brown: maroon; pink purple: magenta; transparent: clear; grid: input
    north: up; south: down; west: left; east: right
    mirror: flip reflect; transpose: flip; spin: rotate turn; gravity fall push: slide move; translate: move shift
    fill: paint flood enclosed; inside: enclosed interior contains; replace swap: recolor; delete: erase remove
    upscale zoom enlarge: scale resize; downscale shrink: resize squeeze summarize; trim subgrid: crop compact
    components blobs segment: objects parts; concat stack: join mosaic overlay; fractal kronecker: product
    bbox: box; neighbors neighbours adjacent dilate: halo near touches; erode: interior; contour perimeter: border
    denoise noise inpaint occluded: repair; beam shoot: ray extend; connect: between line path; bounce: walk turn
    len: count; unique dedupe: distinct; indexed: enumerate; skip: drop; argmax biggest: largest; argmin: smallest
    histogram frequency: group commonest rarest; mode majority: commonest color; dictionary dict: table lookup
    reduce: fold; loop: fold scan settle walk backtrack; iterate unfold while: walk settle; accumulate: scan
    search dfs: backtrack; jigsaw: plug assemble backtrack; bfs: waves path; maze route: path waves
    occlusion depth: layers
"""
OTHER_NAMES = {
    word: names.split() for words, names in re.findall(r"([^:;\n]+):([^;\n]+)", _THESAURUS) for word in words.split()
}


def related(query: str) -> list[str]:
    """The names nearest in meaning, best first: those that answer most of its words, and most directly."""
    words = [word for word in _words(query) if word not in _FILLERS]
    scores: Counter[str] = Counter()
    for stem in dict.fromkeys(map(_stem, words)):
        scores += _scores(stem)
    best = scores.most_common(MOST_RELATED)
    return [name for name, score in best if 3 * score > best[0][1]]


def _scores(stem: str) -> Counter[str]:
    """A word counts most as a name, then as another name for it, and least as a word of its description."""
    described = [name for name, entries in PRIMITIVES.items() if any(stem in _said(entry) for entry in entries)]
    scores = Counter(dict.fromkeys(described, 10 if len(described) <= 2 * MOST_RELATED else 1))  # or it says little
    for word, names in OTHER_NAMES.items():
        if _stem(word) == stem:
            scores |= Counter({name: 18 - place for place, name in enumerate(names)})
    return scores | Counter({name: 19 for name in (*PRIMITIVES, *CONSTANTS) if stem in _stems(name)})


def _said(entry: Primitive) -> set[str]:
    return _stems(" ".join([entry.doc, *(parameter.name for parameter in entry.parameters)]))


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower().replace("colour", "color"))


def _stems(text: str) -> set[str]:
    return set(map(_stem, _words(text)))


def _stem(word: str) -> str:
    """One form for `flip`, `flips` and `flipping`."""
    stem = re.sub(r"(.)\1$", r"\1", _ENDING.sub("", word))
    return stem if len(stem) >= _SHORTEST_STEM else word
