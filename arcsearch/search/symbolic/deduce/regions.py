"""Regions of each object that are several operations deep. Only those that lie near what changes are grown further."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from arcsearch.core.grid import Ints
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.bitrows import Bits
from arcsearch.dsl.batched.columns import BITS, Array, Column
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.search.symbolic.bank.shelf import NOTHING, Shelf
from arcsearch.search.symbolic.deduce.population import Population
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.schemas.catalogue import written
from arcsearch.search.symbolic.scoring.costs import cost, word_cost

ROOM = 8_000_000  # bytes of regions in one generation
STEPS_OF_A_SEED = 300
MAX_SEEDS, MAX_JUDGED, MAX_UNIONS, MAX_PARTNERS = 20, 20, 80, 150


def _best(scores: Array, count: int) -> Ints:
    best = np.argsort(-scores, kind="stable")[:count]
    return np.sort(best[scores[best] > 0])


class Regions:
    """Its measures have a row for each region and a column for each training object."""

    def __init__(self, scene: Scene, p: Population, shelf: Shelf) -> None:
        self.scene, self.p, self.shelf = scene, p, shelf
        self._defined = shelf.defined(len(p))
        self._words = bitrows.words(shelf.values[:, : p.trained], scene.frame.width)
        self._sizes = self._hits(scene.judged)

    def _hits(self, target: Bits, *places: Ints) -> Array:
        own = bitrows.words(target, self.scene.frame.width)[self.p.example[: self.p.trained], *places]
        self.scene.budget.spend(3 + self._words.size / 4_000)
        counts = np.einsum("...w->...", np.bitwise_count(self._words & own), dtype=np.uint16)
        return np.asarray(counts.astype(np.float32) * self._defined[:, : self.p.trained])

    @cached_property
    def _gains(self) -> Array:
        return self._hits(self.scene.changed)

    def _tightness(self, hits: Array) -> Array:
        """Great where a region holds much of a target and little else, for its cost."""
        return np.asarray((hits * np.sqrt(hits / (self._sizes + 1))).sum(axis=1) / (self.shelf.costs + 3))

    def beside_changes(self, count: int) -> Shelf:
        beside = bitrows.grown(self.scene.changed, True) & self.scene.judged
        return self.shelf.taken(_best(self._tightness(self._hits(beside)), count))

    def on_changes(self, count: int) -> Shelf:
        return self.shelf.taken(_best(self._tightness(self._gains), count))

    def promising(self, mechanism: str) -> Iterator[Shelf]:
        """For the objects where they cover no cell that stays; no background that does; or only their own color."""
        scene, p = self.scene, self.p
        harms = [self._sizes - self._gains, self._hits(scene.judged & scene.vacant & ~scene.changed)]
        if np.count_nonzero(scene.drawn_counts, axis=1).max() > 2:
            harms.append(self._sizes - self._hits(scene.goal_planes, p.measure("color")[: p.trained]))
        for harm in harms:
            if len(chosen := _best((self._gains * (harm == 0)).sum(axis=1) / (self.shelf.costs + 5), MAX_JUDGED)):
                own, usable = self.shelf.taken(chosen), self._defined[chosen]
                usable[:, : p.trained] &= harm[chosen] == 0
                make = lambda index, own=own: scene.credited(own.expr(index), mechanism)  # noqa: E731
                yield Shelf(replace(own.column, defined=usable), own.costs, make)

    def unions(self, mechanism: str) -> Shelf:
        """For a cover to meet with other masks: a region of every object."""
        p, own = self.p, self.shelf.taken(_best(self._tightness(self._gains) * self._defined.all(axis=1), MAX_UNIONS))
        bits = [np.bitwise_or.reduce(each, axis=1, initial=0) for each in np.split(own.values, p.starts[1:-1], axis=1)]

        def make(index: int) -> Expr:
            each = written("map(?items, o => ?region)", items=p.items, region=e.bare(own.expr(index)))
            return self.scene.credited(e.converted(each, types.MASK), mechanism)

        costs = own.costs + cost(p.items) + word_cost("map: List")
        return Shelf(Column(np.stack(bits, axis=1), None, BITS), costs, make)


def _seeds(scene: Scene, p: Population) -> int:
    """How many regions there is room to grow."""
    room = (ROOM << scene.bank.effort) // p.masks.nbytes if scene.frame.width <= 64 else 0
    return int(min(room // STEPS_OF_A_SEED, MAX_SEEDS << scene.bank.effort))


def _stepped(p: Population, seeds: Shelf) -> Shelf:
    return p.scope.assuming(seed=seeds).shelf("region_step") if len(seeds) else NOTHING


def _merged(p: Population, *shelves: Shelf) -> Shelf:
    return p.scope.shelved([each.batch for each in shelves if len(each)])


def shallow(scene: Scene, p: Population) -> Iterator[Regions]:
    """The object's parts, and what is one step from them."""

    def made() -> Regions:
        parts = p.scope.shelf("part")
        return Regions(scene, p, _merged(p, parts, p.scope.shelf("related_region"), _stepped(p, parts.first(count))))

    if count := _seeds(scene, p):
        yield p.scope.memo(shallow, made)


def of_kind(kind: str, scene: Scene, p: Population) -> Iterator[Regions]:
    if _seeds(scene, p) and len(shelf := p.scope.shelf(kind)):
        yield Regions(scene, p, shelf)


def deep(scene: Scene, p: Population) -> Iterator[Regions]:
    """A second step, and then the meets of what nearly does with other regions."""
    count = _seeds(scene, p)
    for first in shallow(scene, p):
        if len(steps := _stepped(p, first.beside_changes(count))):
            yield (second := Regions(scene, p, steps))
            if len(leaders := _merged(p, first.on_changes(count // 2 + 1), second.on_changes(count // 2))):
                meets = p.scope.assuming(seed=leaders, limit=first.shelf.first(MAX_PARTNERS)).shelf("region_meet")
                yield from [Regions(scene, p, meets)] if len(meets) else ()
