"""KAAR's counting priors. Each is one of five questions, asked about one attribute."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from arcsearch.priors.attributes import hole_count, kind, symmetries
from arcsearch.priors.objects import Object

T = TypeVar("T")


def groups(items: Sequence[T], keys: Sequence[Hashable]) -> dict[Hashable, tuple[T, ...]]:
    """The items that share each key, in order of first appearance."""
    found: dict[Hashable, list[T]] = {}
    for item, key in zip(items, keys, strict=True):
        found.setdefault(key, []).append(item)
    return {key: tuple(members) for key, members in found.items()}


def frequencies(keys: Sequence[Hashable]) -> list[int]:
    """For each key, how often it occurs."""
    counts = Counter(keys)
    return [counts[key] for key in keys]


def ranks(values: Sequence[int]) -> list[int]:
    """For each value, how many different values are larger."""
    places = {value: place for place, value in enumerate(sorted(set(values), reverse=True))}
    return [places[value] for value in values]


def maxima(items: Sequence[T], values: Sequence[int]) -> tuple[T, ...]:
    best = max(values, default=0)
    return tuple(item for item, value in zip(items, values, strict=True) if value == best)


def minima(items: Sequence[T], values: Sequence[int]) -> tuple[T, ...]:
    return maxima(items, [-value for value in values])


def most_frequent(items: Sequence[T], keys: Sequence[Hashable]) -> tuple[T, ...]:
    return maxima(items, frequencies(keys))


def least_frequent(items: Sequence[T], keys: Sequence[Hashable]) -> tuple[T, ...]:
    return minima(items, frequencies(keys))


def counting_priors(objects: Sequence[Object]) -> dict[str, object]:
    """All 22 counting priors of the paper's Table 6, by name."""

    def each(attribute: Callable[[Object], T]) -> list[T]:
        return [attribute(item) for item in objects]

    def shared(keys: Sequence[Hashable]) -> dict[Hashable, tuple[Object, ...]]:
        return {key: members for key, members in groups(objects, keys).items() if len(members) > 1}

    sizes, colors = each(lambda item: item.area), each(lambda item: item.color)
    shapes, holes, color_numbers = each(kind), each(hole_count), each(lambda item: len(item.colors))
    return {
        "size counting": Counter(sizes),
        "same size": shared(sizes),
        "most frequent size": most_frequent(objects, sizes),
        "least frequent size": least_frequent(objects, sizes),
        "maximum size": maxima(objects, sizes),
        "minimum size": minima(objects, sizes),
        "color counting": Counter(color for item in objects for color in item.colors),
        "same color": shared(colors),
        "same number of colors": shared(color_numbers),
        "most frequent color": most_frequent(objects, colors),
        "least frequent color": least_frequent(objects, colors),
        "most distinct colors": maxima(objects, color_numbers),
        "fewest distinct colors": minima(objects, color_numbers),
        "shape counting": Counter(shapes),
        "same shape": shared(shapes),
        "most frequent shape": most_frequent(objects, shapes),
        "least frequent shape": least_frequent(objects, shapes),
        "hole counting": Counter(holes),
        "same number of holes": shared(holes),
        "maximum number of holes": maxima(objects, holes),
        "minimum number of holes": minima(objects, holes),
        "symmetry counting": Counter(axis for item in objects for axis in symmetries(item)),
    }
