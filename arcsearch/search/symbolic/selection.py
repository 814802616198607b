"""Selecting: expressions that name one object in every grid."""

from collections.abc import Iterator

import numpy as np

from arcsearch.core.grid import Mask
from arcsearch.priors.objects import Object
from arcsearch.search.symbolic.guards import guards_of
from arcsearch.search.symbolic.length import Term
from arcsearch.search.symbolic.population import Population


def _first_of(text: str) -> str:
    for many, one in (("most(", "largest("), ("least(", "smallest("), ("filter(", "find(")):
        if text.startswith(many):
            return one + text.removeprefix(many)
    return f"{text}[0]"


def singled_out(p: Population, count: int, wanted: Mask | None = None) -> Iterator[Term[list[Object]]]:
    """The cheapest different ways to pick one object a grid, each a `wanted` one in the training grids.

    A guard that leaves several different objects to choose from by their order comes after those that do not.
    """
    if not all(p.lists):
        return
    guards = guards_of(p)
    firsts = np.stack([span.start + guards.matrix[:, span].argmax(axis=1) for span in p.spans], axis=1)
    usable = np.take_along_axis(guards.matrix, firsts, axis=1).all(axis=1)
    if wanted is not None:
        usable &= wanted[firsts[:, : p.scene.trained]].all(axis=1)
    looks = p.measure(lambda item: hash((item.height, item.patch.tobytes())))
    ambiguous = (guards.matrix & (looks != looks[firsts][:, p.example])).any(axis=1)
    options = [
        (guards.costs[i] + 2.5 * ambiguous[i], _first_of(guards.texts[i]), firsts[i]) for i in np.flatnonzero(usable)
    ]
    for place in (-1, 1, 2):
        picks = p.starts[:-1] + place if place >= 0 else p.starts[1:] + place
        if min(map(len, p.lists)) > place and (wanted is None or wanted[picks[: p.scene.trained]].all()):
            options.append((p.cost + 3, f"{p.text}[{place}]", picks))
    seen: set[bytes] = set()
    for _, text, picks in sorted(options, key=lambda option: option[0]):
        if len(seen) < count and picks.tobytes() not in seen:
            seen.add(picks.tobytes())
            yield Term(text, [p.objects[index] for index in picks])
