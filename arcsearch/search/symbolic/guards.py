"""Guards: the predicates that choose some of a population's objects, as a predicate-by-object bit matrix."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import Ints, Mask
from arcsearch.priors import attributes, counting, relations
from arcsearch.search.symbolic.features import UNDEFINED, features_of
from arcsearch.search.symbolic.length import color_text, length, picture_text
from arcsearch.search.symbolic.population import Population

MAX_PAIRED = 24


class Predicate(NamedTuple):
    """`test` is an expression over `o`. `whole` is a shorter way to write the filtered list, if there is one."""

    test: str
    holds: Mask
    whole: str | None = None


class Guards:
    """`texts[i]` is a list of the objects for which `matrix[i]` is set; row 0 is all of them. Cheapest come first."""

    def __init__(self, population: Population) -> None:
        self.population = population
        name = population.text
        entries = [(0.0, name, "", np.ones(len(population), bool))]
        for test, holds, whole in _predicates(population):
            text = whole or f"filter({name}, o => {test})"
            entries.append((length(text) - population.cost, text, test, holds))
        singles = _cheapest(entries)
        paired = [
            (first[0] + length(second[2]) + 1, f"filter({first[1]}, o => {second[2]})", "", first[3] & second[3])
            for first in singles[1 : MAX_PAIRED + 1]
            for second in singles[1 : MAX_PAIRED // 2 + 1]
            if second[2]
        ]
        kept = _cheapest(singles + paired)
        self.costs = np.array([entry[0] for entry in kept], np.float32) + population.cost
        self.texts = [entry[1] for entry in kept]
        self.matrix: Mask = np.stack([entry[3] for entry in kept])
        self.weights = self.matrix.T.astype(np.float32)


def guards_of(population: Population) -> Guards:
    return population.scene.memo(("guards", population.text), lambda: Guards(population))


def _cheapest(entries: list[tuple[float, str, str, Mask]]) -> list[tuple[float, str, str, Mask]]:
    kept: dict[bytes, tuple[float, str, str, Mask]] = {}
    for entry in sorted(entries, key=lambda entry: entry[0]):
        kept.setdefault(entry[3].tobytes(), entry)
    kept.pop(bytes(len(entries[0][3])), None)
    return list(kept.values())


def _extremes(population: Population, values: Ints) -> tuple[Mask, Mask]:
    starts = np.unique(population.starts[:-1][np.diff(population.starts) > 0])
    slot = np.searchsorted(starts, np.arange(len(values)), side="right") - 1
    return values == np.maximum.reduceat(values, starts)[slot], values == np.minimum.reduceat(values, starts)[slot]


def _both_ways(test: str, holds: Mask) -> Iterator[Predicate]:
    yield Predicate(test, holds)
    yield Predicate(
        test.replace(" == ", " != ") if test.count(" == ") == 1 and "=>" not in test else f"not ({test})", ~holds
    )


def _predicates(population: Population) -> Iterator[Predicate]:
    p, features, name = population, features_of(population), population.text
    for text, values in [*features.numbers, *features.places]:
        by = "" if text == "area(o)" else f", by: o => {text}"
        for word, holds in zip(("most", "least"), _extremes(p, values), strict=True):
            yield Predicate("", holds, f"{word}({name}{by})")
            yield Predicate("", ~holds, f"({name} - {word}({name}{by}))")
    for key, values in features.keys.items():
        extremes = _extremes(p, p.within_each(counting.frequencies, values))
        for word, holds in zip(("commonest", "rarest"), extremes, strict=True):
            yield Predicate("", holds, f"{word}({name}, by: {key})")
            yield Predicate("", ~holds, f"({name} - {word}({name}, by: {key}))")
    for text, values in features.numbers:
        seen = sorted(set(values[: p.trained].tolist()))
        for value in seen[:8]:
            yield from _both_ways(f"{text} == {value}", values == value)
            yield Predicate(f"{text} > {value}", values > value)
            yield Predicate(f"{text} <= {value}", values <= value)
        if len(seen) > 2:
            yield from _both_ways(f"{text} % 2 == 0", values % 2 == 0)
    for text, values in features.ranks[:6]:
        for value in (1, 2):
            yield Predicate(f"{text} == {value}", values == value)
    yield from _color_predicates(p)
    yield from _shape_predicates(p)
    inner = relations.box_includes(p.boxes[:, None], p.boxes) & (p.example[:, None] == p.example)
    yield from _both_ways(f"any({name}, x => contains(o, x))", np.asarray(inner.any(axis=1)))
    yield from _both_ways(f"any({name}, x => contains(x, o))", np.asarray(inner.any(axis=0)))


def _color_predicates(p: Population) -> Iterator[Predicate]:
    features, scene = features_of(p), p.scene
    for color in scene.base_colors:
        values = color.values[p.example]
        everyone = np.arange(len(p))
        yield from _both_ways(f"color(o) == {color.text}", p.colors == values)
        if features.multicolored:
            yield from _both_ways(f"{color.text} in colors(o)", features.own_counts[everyone, values] > 0)
        yield from _both_ways(
            f"touches(o, cells({color.text}))",
            (features.halo_counts[everyone, values] > 0) & (features.own_counts[everyone, values] == 0),
        )
    for own in set(p.colors[: p.trained].tolist()):
        yield Predicate(f"color(o) == {color_text(own)}", p.colors == own)
    for text, values in features.local_colors:
        if "(o" in text and text != "color(o)" and values.min() > UNDEFINED and length(text) < 4:
            yield from _both_ways(f"{text} == color(o)", values == p.colors)
            for common in scene.common_colors:
                yield Predicate(f"{text} == {color_text(common)}", values == common)


def _shape_predicates(p: Population) -> Iterator[Predicate]:
    top, left, bottom, right = p.boxes.T
    height, width = bottom - top + 1, right - left + 1
    yield from _both_ways("on_edge(o)", p.measure(attributes.on_edge) > 0)
    yield from _both_ways("height(o) == width(o)", height == width)
    yield from _both_ways("area(o) == area(box(o))", p.areas == height * width)
    yield Predicate("height(o) > width(o)", height > width)
    yield Predicate("height(o) < width(o)", height < width)
    kinds = np.array([attributes.kind(item) for item in p.objects])
    for kind in dict.fromkeys(kinds.tolist()):
        yield from _both_ways(f"kind(o) == {kind}", kinds == kind)
    for axis in ("horizontal", "vertical", "diagonal", "central"):
        symmetric = np.array([item.area == 1 or attributes.symmetric(item.patch, axis) for item in p.objects])
        yield from _both_ways(f"symmetric(o, {axis})", symmetric)
    shapes = features_of(p).shapes
    for number in [number for number, _ in Counter(shapes[: p.trained].tolist()).most_common(6)]:
        example = p.objects[int(np.argmax(shapes == number))]
        if 1 < example.patch.size <= 25 and len(set(p.example[shapes == number].tolist())) > 1:
            picture = picture_text(np.where(example.solid, 1, -1).tolist())
            yield Predicate(f"shape(o) == shape({picture})", shapes == number)
