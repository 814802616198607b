"""The settings in which a hole is evaluated. Expressions that agree in all of them count as the same."""

import random
from collections.abc import Hashable, Sequence
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from arcsearch.dsl.interpreter import Environment
from arcsearch.dsl.types import Type
from arcsearch.priors.objects import Object

MAX_SAMPLES = 64
_PLAIN = frozenset({int, bool, str})


def fingerprint(value: Any) -> Hashable:
    """Like `values.key`, but small: it keeps only a hash of an image."""
    kind = type(value)
    if kind in _PLAIN:
        return value  # type: ignore[no-any-return]
    if kind is np.ndarray:
        return hash((value.shape, value.tobytes()))
    if kind is Object:
        return value.top, value.left, value.height, hash(value.patch.tobytes())
    if kind is tuple:
        return value if not value or type(value[0]) is int else tuple(map(fingerprint, value))
    if kind is dict:
        return frozenset((key, fingerprint(item)) for key, item in value.items())
    return hash(value)


class Samples:
    """A variable that does not change within a grid has a value for each grid; the others, for each setting."""

    def __init__(self, by_grid: Sequence[Sequence[Environment]], scope: dict[str, Type]) -> None:
        self.scope = scope
        values = [name for name, type_ in scope.items() if type_.name != "Fn"]
        self.varying = {name for name in values for seen in by_grid if _varies(name, seen)}
        if self.varying:  # a helper may have captured such a variable
            self.varying |= {name for name in scope.keys() - values for seen in by_grid if _varies(name, seen)}
        changing = [name for name in values if name in self.varying]
        distinct = [_varied_first(seen, changing) for seen in by_grid]
        share = _fair_share([len(seen) for seen in distinct])
        self.per_grid = [seen[0] for seen in distinct if seen]
        self.settings: list[Environment] = []
        self.owners: list[int] = []  # for each setting, its place in `per_grid`
        self.whole: dict[int, slice] = {}  # the settings of each grid of which none was left out
        for place, (grid, seen) in enumerate((grid, seen) for grid, seen in enumerate(distinct) if seen):
            if len(seen) <= share:
                self.whole[grid] = slice(len(self.settings), len(self.settings) + len(seen))
            self.settings += seen[:share]
            self.owners += [place] * len(seen[:share])

    def spread(self, per_grid: Sequence[Any]) -> list[Any]:
        return [per_grid[owner] for owner in self.owners]


def _varies(name: str, seen: Sequence[Environment]) -> bool:
    return any(each[name] is not seen[0][name] for each in seen)


def _varied_first(seen: Sequence[Environment], names: Sequence[str]) -> list[Environment]:
    """The distinct settings, in an order in which objects that look different come before any look repeats."""
    distinct = list({tuple([fingerprint(each[name]) for name in names]): each for each in seen}.values())
    random.Random(0).shuffle(distinct)
    looks: dict[Hashable, list[Environment]] = {}
    for each in distinct:
        look = tuple([fingerprint(each[name].patch) for name in names if isinstance(each[name], Object)])
        looks.setdefault(look, []).append(each)
    return [each for each in chain.from_iterable(zip_longest(*looks.values())) if each is not None]


def _fair_share(counts: Sequence[int]) -> int:
    """The most settings that any one grid may have."""
    return next((n for n in range(MAX_SAMPLES, 1, -1) if sum(min(n, each) for each in counts) <= MAX_SAMPLES), 1)
