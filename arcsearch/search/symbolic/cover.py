"""Cover: an ordered list of rules "where these masks meet, paint this source" that turns a start into the goals.

Rules are chosen from the top layer down. One may make no error on a cell that no earlier rule has claimed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import Grid, Ints
from arcsearch.search.symbolic.bank import Bank
from arcsearch.search.symbolic.length import Term, length
from arcsearch.search.symbolic.scene import Bits

RULE_COST = 1.5
MEET_COST = 1.0
LONE_RULE_COST = 4.0  # for a rule that only one of several pairs supports
IDLE_RULE_COST = 3.0  # for a rule that every pair needs, but that paints nothing on the test inputs
MAX_RULES = 10


class Source(NamedTuple):
    """A pipeline stage and the layer that it paints. `masked` is the stage with a `{}` for a mask, if it takes one."""

    whole: str
    masked: str | None
    layer: Grid

    @property
    def cost(self) -> float:
        return length(self.masked.replace("{}", "") if self.masked else self.whole)


def paint_source(text: str, layer: Grid) -> Source:
    masked = "erase({})" if text == "background" else f"paint({{}}, {text})"
    return Source(masked.replace("{}", "everywhere()"), masked, layer)


def drawing_source(stage: str, layer: Grid) -> Source:
    """A source from a call, such as `copy(...)`, that has an `on` parameter."""
    return Source(stage, stage[:-1] + ", on: {})", layer)


class Rule(NamedTuple):
    source: int
    masks: tuple[int, ...]
    claimed: Bits
    gain: int
    cost: float


@dataclass(frozen=True)
class Covering:
    start: Term[Grid]
    rules: tuple[Rule, ...]
    unclaimed: Bits
    needed: Bits
    cost: float
    left: int


class Effort(NamedTuple):
    beam: int
    sources: int  # tried for each next rule
    leaders: int  # masks that may begin a meet
    partners: int  # masks that each leader is met with


def _count(bits: Bits) -> Ints:
    """Cells in each column."""
    narrow = np.bitwise_count(bits).sum(axis=0, dtype=np.uint16 if len(bits) < 1024 else np.int32)
    return np.asarray(narrow, np.int32)


def _top(scores: np.ndarray, count: int) -> Ints:
    best = np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    return best[np.argsort(-scores[best], kind="stable")]


class Cover:
    def __init__(self, bank: Bank, sources: Sequence[Source], effort: Effort) -> None:
        self.bank, self.scene, self.effort = bank, bank.scene, effort
        scene = self.scene
        self.sources = sorted(sources, key=lambda source: source.cost)
        self.source_costs = np.array([source.cost + RULE_COST for source in self.sources])
        self.words = int(scene.word_starts[scene.trained])
        self.bits = bank.bits[: self.words]
        layers = np.stack([source.layer for source in self.sources])
        self.painted = scene.pack(layers >= 0)
        self.right = scene.pack(layers == scene.goal)[:, : self.words]
        self.wrong = self.painted[:, : self.words] & ~self.right
        self._starts = scene.word_starts[: scene.trained]
        self._pairs_in_need = 0

    def search(self, start: Term[Grid], limit: float) -> tuple[list[Covering], Covering]:
        """The complete coverings that cost less than `limit`, and the most promising partial one."""
        scene = self.scene
        needed = scene.pack(start.values != scene.goal)[: self.words]
        first = Covering(start, (), scene.pack(scene.inside), needed, start.cost, int(_count(needed)))
        if not first.left:
            return [first], first
        self._pairs_in_need = self._pairs_with(needed)
        price = min(limit, 30.0) / first.left  # what covering one cell is worth
        beam, complete, nearest = [first], [], first
        for depth in range(MAX_RULES):
            grown: dict[bytes, Covering] = {}
            for state in beam:
                for rule in self._rules(state, limit - state.cost):
                    after = self._extended(state, rule)
                    if not after.left:
                        complete.append(after)
                        limit = min(limit, after.cost + 3)
                    elif after.cost < grown.setdefault(after.needed.tobytes(), after).cost:
                        grown[after.needed.tobytes()] = after
            # A list whose last rule gained little will not finish within the limit.
            alive = [
                each
                for each in grown.values()
                if each.cost + max(3, min(each.left / each.rules[-1].gain, 8) * 2.5 * (depth > 0)) < limit
            ]
            nearest = min([nearest, *grown.values()], key=lambda each: each.cost + 2 * price * each.left)
            beam = sorted(alive, key=lambda each: each.cost + 2 * price * each.left)[: self.effort.beam]
        return sorted(complete, key=lambda each: each.cost), nearest

    def _extended(self, state: Covering, rule: Rule) -> Covering:
        return Covering(
            state.start,
            (*state.rules, rule),
            state.unclaimed & ~rule.claimed,
            state.needed & ~rule.claimed[: self.words],
            state.cost + rule.cost,
            state.left - rule.gain,
        )

    def _pairs_with(self, cells: Bits) -> int:
        return int(np.count_nonzero(np.bitwise_or.reduceat(cells, self._starts)))

    def _rules(self, state: Covering, allowance: float) -> list[Rule]:
        """The best next rules, by cells gained for their cost."""
        good = self.right & state.needed
        bad = self.wrong & state.unclaimed[: self.words]
        potentials, errors = _count(good.T), _count(bad.T)
        usable = (potentials > 0) & (self.source_costs < allowance)
        promise = potentials / (self.source_costs + 2 * (errors > 0))
        clean = usable & (errors == 0)
        masked = usable & ~clean & np.array([source.masked is not None for source in self.sources])
        order = [*_top(promise * clean, 4), *_top(promise * masked, self.effort.sources)]

        rules: list[Rule] = []
        best = 0.0
        for index in dict.fromkeys(order):
            if not (clean[index] or masked[index]) or promise[index] < 0.6 * best:
                continue
            self.scene.budget.check()
            cost = float(self.source_costs[index])
            found = [()] if clean[index] else self._masks(good[index], bad[index], cost, 0.4 * best, allowance)
            for masks in found:
                rule = self._rule(state, index, masks)
                if rule.cost < allowance:
                    rules.append(rule)
                    best = max(best, rule.gain / rule.cost)
        finishing = [rule for rule in rules if rule.gain == state.left]
        rules.sort(key=lambda rule: -rule.gain / rule.cost)
        return finishing + [rule for rule in rules if rule.gain < state.left][: 2 * self.effort.beam]

    def _rule(self, state: Covering, source: int, masks: tuple[int, ...]) -> Rule:
        claimed = self.painted[source]
        cost = float(self.source_costs[source]) + MEET_COST * max(len(masks) - 1, 0)
        for mask in masks:
            claimed = claimed & self.bank.bits[:, mask]
            cost += float(self.bank.costs[mask])
        gained = claimed[: self.words] & state.needed
        support = self._pairs_with(gained)
        doubt = LONE_RULE_COST * (support == 1 < self._pairs_in_need)
        doubt += IDLE_RULE_COST * (support == self._pairs_in_need and not claimed[self.words :].any())
        return Rule(source, masks, claimed, int(_count(gained)), cost + doubt)

    def _masks(self, good: Bits, bad: Bits, cost: float, floor: float, allowance: float) -> Iterator[tuple[int, ...]]:
        """Masks, and meets of two or three, that hold many good cells and no bad one."""
        affordable = int(np.searchsorted(self.bank.costs, allowance - cost))
        good_words, bad_words = np.flatnonzero(good), np.flatnonzero(bad)
        hits = self.bits[good_words, :affordable] & good[good_words, None]
        gains = _count(hits)
        costs = self.bank.costs[:affordable]
        merit = gains / (cost + costs)
        kept = np.flatnonzero(merit > floor)
        kept = kept[_top(merit[kept], 8 * self.effort.partners)] if len(kept) > 8 * self.effort.partners else kept
        hits, gains, costs, merit = hits[:, kept], gains[kept], costs[kept], merit[kept]
        misses = self.bits[bad_words][:, kept] if len(kept) > affordable // 4 else self.bits[np.ix_(bad_words, kept)]
        misses &= bad[bad_words, None]
        errors = _count(misses)
        self.scene.budget.candidates += affordable

        clean = np.flatnonzero(errors == 0)
        if len(clean):
            floor = max(floor, 0.8 * float(merit[clean].max()))
            for index in {*clean[_top(merit[clean], 3)], clean[_top(gains[clean] - costs[clean] / 100, 1)][0]}:
                yield (int(kept[index]),)
        if not self.scene.budget.allows("conjunctions"):
            return

        pool = np.flatnonzero((errors > 0) & (gains / (cost + costs + MEET_COST + 0.7) > floor))
        purity = gains[pool] / (gains[pool] + errors[pool])
        leaders = pool[
            np.union1d(
                _top(merit[pool] * purity**0.5, self.effort.leaders // 2),
                _top(merit[pool] * gains[pool] ** 2.0 * purity**0.25, self.effort.leaders // 2),
            )
        ]
        partners = pool[_top(merit[pool] * gains[pool], self.effort.partners)]
        prefixes: list[tuple[int, ...]] = [(int(kept[index]),) for index in leaders]
        own_hits, own_misses, own_costs = hits[:, leaders], misses[:, leaders], cost + costs[leaders]
        hits, misses, costs, kept = hits[:, partners], misses[:, partners], costs[partners], kept[partners]
        for _ in range(2):
            if not prefixes or not len(partners):
                return
            self.scene.budget.candidates += len(prefixes) * len(partners)
            met_gains = _count(own_hits[:, :, None] & hits[:, None, :])
            met_errors = _count(own_misses[:, :, None] & misses[:, None, :])
            met_costs = own_costs[:, None] + costs + MEET_COST
            met_merit = np.where(met_costs < allowance, met_gains / met_costs, 0)
            exact = np.where(met_errors == 0, met_merit, 0).ravel()
            for flat in {*_top(exact, 3), int((exact * met_gains.ravel() ** 2.0).argmax())}:
                if exact[flat] > floor:
                    yield (*prefixes[flat // len(partners)], int(kept[flat % len(partners)]))
            floor = max(floor, float(exact.max()))
            hopeful = (met_errors > 0) & (met_gains / (met_costs + MEET_COST + 0.7) > floor)
            hope = np.where(
                hopeful, met_merit * met_gains * (met_gains / (met_gains + met_errors + 1)) ** 0.5, 0
            ).ravel()
            rows, columns = np.divmod(
                [flat for flat in _top(hope, self.effort.leaders // 3) if hope[flat]], len(partners)
            )
            rows, columns = rows.astype(int), columns.astype(int)
            prefixes = [(*prefixes[row], int(kept[column])) for row, column in zip(rows, columns, strict=True)]
            own_hits, own_misses = own_hits[:, rows] & hits[:, columns], own_misses[:, rows] & misses[:, columns]
            own_costs = met_costs[rows, columns]

    def text(self, covering: Covering) -> str:
        stages = [covering.start.text]
        for rule in reversed(covering.rules):
            source = self.sources[rule.source]
            where = " & ".join(self.bank.text(mask) for mask in rule.masks)
            stages.append(source.masked.replace("{}", where) if source.masked and where else source.whole)
        return " |> ".join(stages)

    def result(self, covering: Covering) -> Grid:
        """The stack that the covering paints, test grids included."""
        stack = covering.start.values
        for rule in reversed(covering.rules):
            stack = np.where(self.scene.unpack(rule.claimed), self.sources[rule.source].layer, stack)
        return stack
