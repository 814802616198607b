"""What a cover has to work with: masks, sources to paint from, and grids to start from."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import Grid, Ints
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.bitrows import Bits, Words
from arcsearch.dsl.batched.columns import BITS, Column
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import INPUT, Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.dsl.primitive import Primitive
from arcsearch.dsl.primitives.grids import map_colors
from arcsearch.search.symbolic.bank.shelf import Costs, Shelf, first_of_each
from arcsearch.search.symbolic.deduce.observed import color
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.scoring.costs import cost, word_cost

MAX_WORDS = 4_000_000  # of masks, which keeps them and the work on them within memory


class Source(NamedTuple):
    """A layer, and the stage that paints it onto a grid: within a mask, if it takes one and is given one."""

    layer: Grid
    cost: float
    stage: Callable[[Expr, Expr | None], Expr]
    takes_mask: bool = True
    job: str = ""


class Start(NamedTuple):
    expr: Callable[[], Expr]
    cost: float
    stack: Grid
    wrong: int
    job: str = ""


def painting(paint: Callable[[], Expr], own_cost: float, layer: Grid) -> Source:
    def stage(grid: Expr, where: Expr | None) -> Expr:
        where = where or call("everywhere")
        return call("erase", grid, where) if paint() is e.BACKGROUND else call("paint", grid, where, paint())

    return Source(layer, own_cost + word_cost("paint: Grid"), stage)


def acting(scene: Scene, action: Expr, layer: Grid, mechanism: str, takes_mask: bool = True) -> Source:
    """A source from an action on `input`, which draws only on the cells of its `on`."""

    def stage(grid: Expr, where: Expr | None) -> Expr:
        assert isinstance(action.head, Primitive)
        pairs = zip(action.arguments[1:], action.head.parameters[1:], strict=True)
        rest = [where if where and parameter.name == "on" else each for each, parameter in pairs]
        return scene.credited(e.with_arguments(action, (grid, *rest)), mechanism)

    return Source(layer, cost(action), stage, takes_mask)


class Stock:
    """`masks` has a column for each mask, cheapest first, and `by_mask` a row. Call `settle` before reading them."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._words, total = (int(each) for each in scene.word_starts[[scene.trained, -1]])
        self.masks: Words = np.zeros((total, 0), np.uint64)
        self.judged = scene.pack(scene.judged)[: self._words]
        self.by_mask, self.mask_costs = self.masks.T, np.zeros(0, np.float32)
        self._marks = self.numbers = self.grown = np.zeros(0, np.int64)  # a mask keeps its number for good
        self._makers: list[tuple[Callable[[int], Expr], str]] = []
        self._firsts = [0]  # the number of each maker's first mask
        self._waiting: list[tuple[Words, Costs]] = []
        self.sources: list[Source] = []
        self._places: dict[bytes, int] = {}
        self.painted, self.right = np.zeros((0, total), np.uint64), np.zeros((0, self._words), np.uint64)
        self.starts = [Start(lambda: INPUT, 0.0, scene.frame.stack, scene.changed_count)]
        self.job, self.additions = "", 0  # what is added is noted as made by the job
        self.is_striking = False  # something new could nearly finish the job

    def add_masks(self, shelf: Shelf, negated: bool = False) -> None:
        if not len(shelf):
            return
        if (self._firsts[-1] + 2 * len(shelf)) * len(self.masks) > MAX_WORDS:
            self.scene.bank.left_out["masks past the room for them"] += len(shelf)
            return
        words = self.scene.pack(shelf.values)
        self._wait(words, shelf.costs, shelf.expr)
        if negated:
            others = words ^ self.scene.pack(self.scene.frame.inside)
            self._wait(others, shelf.costs + word_cost("~: Mask"), lambda index: call("~", shelf.expr(index)))

    def add_mask(self, bits: Bits, make: Callable[[], Expr], own_cost: float, negated: bool = False) -> None:
        self.add_masks(Shelf(Column(bits[None], None, BITS), np.array([own_cost]), lambda _: make()), negated)

    def _wait(self, words: Words, costs: Costs, make: Callable[[int], Expr]) -> None:
        self.additions += 1
        self._waiting.append((words, costs))
        self._makers.append((make, self.job))
        self._firsts.append(self._firsts[-1] + len(costs))
        self.scene.budget.spend(2 + words.size / 3_000)

    def mask(self, index: int) -> Expr:
        return self._numbered(int(self.numbers[index]))

    def job_of(self, index: int) -> str:
        return self._makers[bisect_right(self._firsts, self.numbers[index]) - 1][1]

    def _numbered(self, number: int) -> Expr:
        batch = bisect_right(self._firsts, number) - 1
        return self._makers[batch][0](number - self._firsts[batch])

    def add_sources(self, sources: Iterable[Source]) -> None:
        found = list(sources)
        if not found:
            return
        scene = self.scene
        layers = np.stack([each.layer for each in found])
        painted = scene.pack(bitrows.packed(layers >= 0))
        right = scene.pack(bitrows.packed(layers == scene.goal) & scene.judged)[:, : self._words]
        changed = scene.pack(scene.changed)[: self._words]
        gains = np.bitwise_count(right & changed).sum(axis=1)
        errors = np.bitwise_count(painted[:, : self._words] & self.judged & ~right).sum(axis=1)
        scene.budget.spend(8 + layers.size / 8_000)
        new = []
        for index in np.flatnonzero(right.any(axis=1)).tolist():
            source = found[index]._replace(job=self.job)
            place = self._places.setdefault(source.layer.tobytes(), len(self.sources))
            if place == len(self.sources):
                self.sources.append(source)
                new.append(index)
            elif source.cost < self.sources[place].cost and source.takes_mask >= self.sources[place].takes_mask:
                self.sources[place] = source
            else:
                continue
            self.additions += 1
            self.is_striking |= bool(gains[index] >= 0.6 * scene.changed_count and errors[index] <= 0.3 * gains[index])
        self.painted, self.right = np.vstack([self.painted, painted[new]]), np.vstack([self.right, right[new]])

    def add_layers(self, shelf: Shelf) -> None:
        entries = enumerate(zip(shelf.costs.tolist(), shelf.values, strict=True))
        self.add_sources(painting(partial(shelf.expr, index), each, layer) for index, (each, layer) in entries)

    def add_start(self, expr: Callable[[], Expr], own_cost: float, stack: Grid) -> None:
        """It may also be recolored, each color into the one that it nearly always lies under."""
        scene = self.scene
        pairs = stack[: scene.trained].astype(np.int16) * 11 + scene.goal[: scene.trained] + 12
        counts = np.bincount(pairs.ravel(), minlength=121).reshape(11, 11)[:, 1:]
        scene.budget.spend(4 + pairs.size / 2_000)
        total, counts = int(counts.sum()), counts[1:]
        wrong = total - int(counts.trace())
        if stack is not scene.frame.stack:
            self._keep(Start(expr, own_cost, stack, wrong))
        best, most = counts.argmax(axis=1), counts.max(axis=1)
        if table := {
            old: int(best[old])
            for old in np.flatnonzero((most > 0.9 * counts.sum(1)) & (best != np.arange(10))).tolist()
        }:
            entries = e.table({color(old): color(new) for old, new in table.items()})
            wrong -= sum(int(most[old] - counts[old, old]) for old in table)
            recolored = lambda: call("recolor", expr(), entries)  # noqa: E731
            self._keep(
                Start(recolored, own_cost + word_cost("recolor: Grid") + cost(entries), map_colors(stack, table), wrong)
            )

    def _keep(self, start: Start) -> None:
        if start.wrong < 0.9 * self.scene.changed_count or not start.wrong:
            self.starts.append(start._replace(job=self.job))
            self.additions += 1
            self.is_striking |= start.wrong <= 0.2 * self.scene.changed_count

    def add_step(self, expr: Expr, stack: Grid) -> None:
        """A grid to start from, which also serves to paint from and to tell where it differs from the input."""
        self.add_start(lambda: expr, cost(expr), stack)
        self.add_sources([painting(lambda: expr, cost(expr), stack)])
        differs = call("~", call("same", INPUT, e.converted(expr, types.GRID)))
        self.add_mask(bitrows.packed(stack != self.scene.frame.stack), lambda: differs, cost(differs))

    def best_starts(self, count: int) -> list[Start]:
        """The few starts that are nearest to the goals for their cost, and then the input."""
        scale = 25 / max(self.scene.changed_count, 1)
        ranked = sorted(self.starts[1:], key=lambda each: each.cost + scale * each.wrong + 3 * bool(each.wrong))
        exact = [each for each in ranked if not each.wrong]
        return [*exact[:4], *[each for each in ranked if each.wrong][:count], self.starts[0]]

    def settle(self) -> None:
        """Merge in what was added, and keep the cheapest mask of each value."""
        self.source_costs = np.array([each.cost for each in self.sources])
        self.takes_mask = np.array([each.takes_mask for each in self.sources], bool)
        if not self._waiting:
            return
        new = np.concatenate([words for words, _ in self._waiting])
        costs = np.concatenate([self.mask_costs, *(costs for _, costs in self._waiting)]).astype(np.float32)
        marks = np.append(self._marks, bitrows.fingerprints(new))
        numbers = np.append(self.numbers, np.arange(self._firsts[-1] - len(new), self._firsts[-1]))
        order: Ints = costs.argsort(kind="stable")
        kept = order[first_of_each(marks[order])]
        self.by_mask = np.concatenate([self.by_mask, new]).take(kept, axis=0)
        self.masks = np.ascontiguousarray(self.by_mask.T)
        self.mask_costs, self._marks, self.numbers, self._waiting = costs[kept], marks[kept], numbers[kept], []
        self.scene.budget.spend(10 + len(costs) / 150 + self.masks.size / 2_000)

    def shelf(self, indexes: Ints, mechanism: str) -> Shelf:
        """Some of the masks as bit rows again."""
        bits, numbers = bitrows.packed(self.scene.unpack(self.by_mask[indexes])), self.numbers[indexes].tolist()
        make = lambda index: self.scene.credited(self._numbered(numbers[index]), mechanism)  # noqa: E731
        return Shelf(Column(bits, None, BITS), self.mask_costs[indexes].astype(float), make)
