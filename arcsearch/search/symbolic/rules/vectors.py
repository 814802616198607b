"""Directions and moves as expressions over an object."""

from collections.abc import Iterator

import numpy as np

from arcsearch.core.grid import Ints
from arcsearch.priors import attributes
from arcsearch.priors.geometry import DIRECTIONS
from arcsearch.priors.objects import bounds
from arcsearch.priors.relations import box_separations
from arcsearch.search.symbolic.features import UNDEFINED, features_of
from arcsearch.search.symbolic.length import Term, vector_text
from arcsearch.search.symbolic.population import Population
from arcsearch.search.symbolic.scene import distinct
from arcsearch.search.symbolic.sources import likely_shifts


def centers(boxes: Ints) -> Ints:
    return (boxes[:, :2] + boxes[:, 2:]) // 2


def _where(defined: np.ndarray, vectors: Ints) -> Ints:
    return np.where(defined[:, None], vectors, UNDEFINED)


def negated(vectors: Ints) -> Ints:
    return np.where(vectors == UNDEFINED, UNDEFINED, -vectors)


def _unique(terms: Iterator[Term[Ints]]) -> list[Term[Ints]]:
    return distinct(terms, lambda values: values.astype(np.int16).tobytes())


def directions(p: Population) -> list[Term[Ints]]:
    """Directions that depend on the object."""

    def find() -> Iterator[Term[Ints]]:
        features = features_of(p)
        found = [Term("nearest_edge(o)", p.measure(attributes.nearest_boundary))]
        for related in features.related:
            apart = box_separations(p.boxes, related.get(related.others.boxes))
            found.append(Term(f"toward(o, {related.text})", _where(related.defined, np.sign(apart))))
        if features.multicolored:
            spots = [bounds(item.patch == item.colors[-1]) for item in p.objects]
            boxes = np.array([(r.start, c.start, r.stop - 1, c.stop - 1) for r, c in spots]) + np.tile(
                p.boxes[:, :2], 2
            )
            found.append(
                Term(
                    "direction(center(o & cells(colors(o)[-1])) - center(o))",
                    np.sign(centers(boxes) - centers(p.boxes)),
                )
            )
        for text, values in found:
            yield Term(text, values)
            yield Term(f"-{text}", negated(values))

    return p.scene.memo(("directions", p.text), lambda: _unique(find()))


def moves(p: Population) -> list[Term[Ints]]:
    return p.scene.memo(("moves", p.text), lambda: _unique(_moves(p)))


def _moves(p: Population) -> Iterator[Term[Ints]]:
    features = features_of(p)
    low, high = p.boxes[:, :2], p.boxes[:, 2:]
    sizes = high - low + 1
    for step in dict.fromkeys([*DIRECTIONS.values(), *likely_shifts(p.scene)]):
        yield Term(vector_text(step), np.broadcast_to(step, low.shape))
    frames = np.array(p.scene.sizes)[p.example]
    ways = [Term(name, np.broadcast_to(step, low.shape)) for name, step in DIRECTIONS.items()]
    for name, steps in [*ways, *directions(p)]:
        defined = steps[:, 0] != UNDEFINED
        yield Term(name, steps)
        yield Term(f"{name} * size(o)", _where(defined, steps * sizes))
        yield Term(f"{name} * (size(o) + 1)", _where(defined, steps * (sizes + 1)))
        yield Term(f"{name} * 2", _where(defined, steps * 2))
    for name, steps in ways[:4]:
        for text, amounts in features.numbers[:8]:
            yield Term(f"{name} * {text}", steps * amounts[:, None])
    for text, vectors in (
        ("(-top(o), 0)", -low * (1, 0)),
        ("(0, -left(o))", -low * (0, 1)),
        ("(bottom(input) - bottom(o), 0)", (frames - 1 - high) * (1, 0)),
        ("(0, right(input) - right(o))", (frames - 1 - high) * (0, 1)),
        ("center(input) - center(o)", (frames - 1) // 2 - centers(p.boxes)),
    ):
        yield Term(text, vectors)
    for related in features.related:
        r, boxes = related.text, related.get(related.others.boxes)
        apart = box_separations(p.boxes, boxes)
        for text, vectors in (
            (f"gap(o, {r})", apart - np.sign(apart)),
            (f"center({r}) - center(o)", centers(boxes) - centers(p.boxes)),
            (f"position({r}) - position(o)", boxes[:, :2] - low),
            (f"(top({r}) - top(o), 0)", (boxes[:, :2] - low) * (1, 0)),
            (f"(0, left({r}) - left(o))", (boxes[:, :2] - low) * (0, 1)),
            (f"(bottom({r}) - bottom(o), 0)", (boxes[:, 2:] - high) * (1, 0)),
            (f"(0, right({r}) - right(o))", (boxes[:, 2:] - high) * (0, 1)),
            (f"gap(o, {r}) + toward(o, {r})", apart),
        ):
            yield Term(text, _where(related.defined, vectors))
