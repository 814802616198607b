"""Cover: an ordered list of rules "where these masks meet, paint this source" that turns a start into the goals.

Rules are chosen from the top layer down. One may make no error on a cell that no earlier rule has claimed.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import Grid, Ints
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.bitrows import Bits, Words
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.search.symbolic.deduce.covering.stock import Start, Stock
from arcsearch.search.symbolic.problem import Solution

RULE_COST = 1.5
MEET_COST = 1.0
LONE_RULE_COST = 4.0  # for a rule that only one of several pairs supports
IDLE_RULE_COST = 3.0  # for a rule that every pair needs, but that paints nothing on the test inputs
MAX_RULES = 10


class Rule(NamedTuple):
    source: int
    masks: tuple[int, ...]
    claimed: Words
    gain: int
    cost: float
    doubt: float


class Covering(NamedTuple):
    start: Start
    rules: tuple[Rule, ...]
    unclaimed: Words
    needed: Words
    cost: float
    left: int


class Effort(NamedTuple):
    beam: int
    sources: int  # tried for each next rule
    leaders: int  # masks that may begin a meet
    partners: int  # masks that each leader is met with
    longest: int  # the cost of a covering


def _count(words: Words) -> Ints:
    """Cells in each column."""
    narrow = np.add.reduce(np.bitwise_count(words), axis=0, dtype=np.uint16 if len(words) < 1024 else np.int32)
    return np.asarray(narrow, np.int32)


def _top(scores: np.ndarray, count: int) -> Ints:
    negated = -scores
    if len(scores) <= max(count, 64):
        return negated.argsort(kind="stable")[:count]
    best = negated.argpartition(count)[:count]
    return np.asarray(best[negated[best].argsort(kind="stable")])


class Cover:
    """An error on an `excused` cell does not count. Nor need a cell of the pair `left_out` be right."""

    def __init__(self, stock: Stock, effort: Effort, excused: Bits | None = None, left_out: int | None = None) -> None:
        self.stock, self.scene, self.effort = stock, stock.scene, effort
        stock.settle()
        self.words = int(self.scene.word_starts[self.scene.trained])
        self.masks, self.mask_costs = stock.masks[: self.words], stock.mask_costs
        self.source_costs = stock.source_costs + RULE_COST
        self.right = stock.right
        self.sought = stock.judged.copy()
        if left_out is not None:
            self.sought[slice(*self.scene.word_starts[left_out : left_out + 2])] = 0
        heeded = self.sought if excused is None else self.sought & ~self.scene.pack(excused)[: self.words]
        self.wrong = stock.painted[:, : self.words] & heeded & ~self.right
        self._spend = self.scene.budget.spend
        self._starts = self.scene.word_starts[: self.scene.trained]
        self._pairs_in_need = 0
        self._meets = self.scene.allows("conjunctions")

    def needed_after(self, start: Start) -> Words:
        """The sought cells that it has wrong."""
        return self.scene.pack(bitrows.packed(start.stack != self.scene.goal))[: self.words] & self.sought

    def search(self, start: Start, limit: float) -> tuple[list[Covering], Covering]:
        """The complete coverings that cost less than `limit`, and the most promising partial one."""
        scene, limit = self.scene, min(limit, self.effort.longest)
        needed = self.needed_after(start)
        first = Covering(start, (), scene.pack(scene.frame.inside), needed, start.cost, int(_count(needed)))
        if not first.left:
            return [first], first
        self._pairs_in_need = self._pairs_with(needed)
        price = 2 * min(limit, 30.0) / first.left  # what covering one cell is worth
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
            nearest = min([nearest, *grown.values()], key=lambda each: each.cost + price * each.left)
            beam = sorted(alive, key=lambda each: each.cost + price * each.left)[: self.effort.beam]
        return sorted(complete, key=lambda each: each.cost), nearest

    def _extended(self, state: Covering, rule: Rule) -> Covering:
        unclaimed = state.unclaimed & ~rule.claimed
        needed = state.needed & unclaimed[: self.words]
        return Covering(
            state.start, (*state.rules, rule), unclaimed, needed, state.cost + rule.cost, int(_count(needed))
        )

    def _pairs(self, cells: Words) -> Ints:
        return np.flatnonzero(np.bitwise_or.reduceat(cells, self._starts))

    def _pairs_with(self, cells: Words) -> int:
        return len(self._pairs(cells))

    def _unforeseen(self, covering: Covering) -> float:
        """The share of the pairs that are the only one to call for some rule, or for some mask of a meet."""
        unclaimed, callers = self.sought, []
        needed = self.needed_after(covering.start)
        for rule in covering.rules:
            callers.append(self._pairs(rule.claimed[: self.words] & needed & unclaimed))
            for spared in rule.masks if len(rule.masks) > 1 else ():
                rest = [self.masks[:, each] for each in rule.masks if each != spared]
                callers.append(self._pairs(reduce(np.bitwise_and, rest, self.wrong[rule.source] & unclaimed)))
            unclaimed = unclaimed & ~rule.claimed[: self.words]
        self._spend(2 + len(callers))
        return len({int(each[0]) for each in callers if len(each) == 1}) / self.scene.trained

    def _rules(self, state: Covering, allowance: float) -> list[Rule]:
        """The best next rules, by cells gained for their cost."""
        good = self.right & state.needed
        bad = self.wrong & state.unclaimed[: self.words]
        potentials, is_faulty = _count(good.T), bad.any(axis=1)
        usable = (potentials > 0) & (self.source_costs < allowance)
        promise = potentials / (self.source_costs + 2 * is_faulty)
        clean, masked = usable & ~is_faulty, usable & is_faulty & self.stock.takes_mask
        order = [*_top(promise * clean, 4).tolist(), *_top(promise * masked, self.effort.sources).tolist()]
        self._spend(6 + good.size / 2_000)

        rules: list[Rule] = []
        best = 0.0
        for index in dict.fromkeys(order):
            if not (clean[index] or masked[index]) or promise[index] < 0.6 * best:
                continue
            cost = float(self.source_costs[index])
            for masks in [()] if clean[index] else self._masks(good[index], bad[index], cost, 0.4 * best, allowance):
                rule = self._rule(state, index, masks)
                if rule.cost < allowance:
                    rules.append(rule)
                    best = max(best, rule.gain / rule.cost)
        finishing = [rule for rule in rules if rule.gain == state.left]
        rules.sort(key=lambda rule: -rule.gain / rule.cost)
        return finishing + [rule for rule in rules if rule.gain < state.left][: 2 * self.effort.beam]

    def _rule(self, state: Covering, source: int, masks: tuple[int, ...]) -> Rule:
        claimed = self.stock.painted[source]
        cost = float(self.source_costs[source]) + MEET_COST * max(len(masks) - 1, 0)
        for mask in masks:
            claimed = claimed & self.stock.masks[:, mask]
            cost += float(self.mask_costs[mask])
        gained = claimed[: self.words] & state.needed
        support = self._pairs_with(gained)
        is_idle = support == self._pairs_in_need and len(claimed) > self.words and not claimed[self.words :].any()
        doubt = LONE_RULE_COST * (support == 1 < self._pairs_in_need) + IDLE_RULE_COST * is_idle
        self._spend(1.5)
        return Rule(source, masks, claimed, int(_count(gained)), cost + doubt, doubt + RULE_COST + len(masks[1:]) / 2)

    def _masks(self, good: Words, bad: Words, cost: float, floor: float, allowance: float) -> Iterator[tuple[int, ...]]:
        """Masks, and meets of two or three, that hold many good cells and no bad one."""
        affordable = int(self.mask_costs.searchsorted(allowance - cost))
        good_words, bad_words = good.nonzero()[0], bad.nonzero()[0]
        hits = self.masks[good_words, :affordable]
        hits &= good[good_words, None]
        gains = _count(hits)
        costs = self.mask_costs[:affordable]
        merit = gains / (cost + costs)
        kept = (merit > floor).nonzero()[0]
        if len(kept) > (most := 8 * self.effort.partners):
            kept = kept[np.sort((-merit[kept]).argpartition(most)[:most])]
        self._spend(8 + (hits.size + 2 * len(kept) * len(bad_words)) / 6_000 + affordable / 1_000)
        if not len(kept):
            return
        gains, costs, merit = gains[kept], costs[kept], merit[kept]
        misses = self.stock.by_mask.take(kept, axis=0)[:, : self.words] & bad
        errors = np.bitwise_count(misses).astype(np.float32) @ np.ones(self.words, np.float32)

        clean = (errors == 0).nonzero()[0]
        if len(clean):
            floor = max(floor, 0.8 * float(merit[clean].max()))
            widest = clean[(gains[clean] - costs[clean] / 100).argmax()]
            yield from ((int(kept[index]),) for index in dict.fromkeys([*clean[_top(merit[clean], 3)], widest]))
        pool = ((errors > 0) & (gains > floor * (cost + costs + MEET_COST + 0.7))).nonzero()[0]
        if not self._meets or len(pool) < 2:
            return

        gains, merit = gains[pool], merit[pool]
        purity = np.sqrt(gains / (gains + errors[pool]))
        half = self.effort.leaders // 2
        leaders = pool[list({*_top(merit * purity, half), *_top(merit * gains * gains * np.sqrt(purity), half)})]
        partners = pool[_top(merit * gains, self.effort.partners)]
        prefixes: list[tuple[int, ...]] = [(index,) for index in kept[leaders].tolist()]
        own_hits, own_misses, own_costs = hits[:, kept[leaders]], misses[leaders].T[bad_words], cost + costs[leaders]
        hits, misses, costs, kept = (
            hits[:, kept[partners]],
            misses[partners].T[bad_words],
            costs[partners],
            kept[partners],
        )
        for _ in range(2):
            met_gains = _count(own_hits[:, :, None] & hits[:, None, :])
            met_errors = _count(own_misses[:, :, None] & misses[:, None, :])
            self._spend(12 + met_gains.size * (len(hits) + len(misses) + 10) / 6_000)
            met_costs = own_costs[:, None] + costs + MEET_COST
            met_merit = met_gains / met_costs * (met_costs < allowance)
            exact = (met_merit * (met_errors == 0)).ravel()
            if (top := float(exact.max())) > floor:
                for flat in dict.fromkeys([*_top(exact, 3), (exact * met_gains.ravel() ** 2.0).argmax()]):
                    if exact[flat] > floor:
                        yield (*prefixes[flat // len(partners)], int(kept[flat % len(partners)]))
                floor = top
            hopeful = (met_errors > 0) & (met_gains > floor * (met_costs + MEET_COST + 0.7))
            if len(prefixes[0]) > 1 or not hopeful.any():
                return
            hope = (hopeful * met_merit * met_gains * np.sqrt(met_gains / (met_gains + met_errors + 1))).ravel()
            best = _top(hope, self.effort.leaders // 3)
            rows, columns = np.divmod(best[hope[best] > 0], len(partners))
            if not len(rows):
                return
            prefixes = [(*prefixes[row], int(kept[column])) for row, column in zip(rows, columns, strict=True)]
            own_hits, own_misses = own_hits[:, rows] & hits[:, columns], own_misses[:, rows] & misses[:, columns]
            own_costs = met_costs[rows, columns]

    def solution(self, covering: Covering) -> Solution:
        """What the covering says, and what it paints on every grid."""
        scene, stock = self.scene, self.stock
        expr: Expr = covering.start.expr()
        stack: Grid = covering.start.stack
        for rule in reversed(covering.rules):
            masks = [stock.mask(index) for index in rule.masks]
            where = reduce(lambda a, b: scene.credited(call("&", a, b), "conjunctions"), masks) if masks else None
            expr = stock.sources[rule.source].stage(expr, where)
            stack = np.where(scene.unpack(rule.claimed), stock.sources[rule.source].layer, stack)
            self._spend(8)
        errors = bitrows.areas(bitrows.packed(stack != scene.goal) & scene.judged)
        needs = {covering.start.job, *(stock.sources[rule.source].job for rule in covering.rules)}
        needs.update(stock.job_of(index) for rule in covering.rules for index in rule.masks)
        doubt = sum(rule.doubt for rule in covering.rules)
        wrong, results = float(errors.sum() / scene.judged_count), scene.frame.unstacked(stack)
        unforeseen, wrong_pairs = self._unforeseen(covering), int(np.count_nonzero(errors))
        return Solution(expr, doubt, wrong, results, frozenset(needs), unforeseen, wrong_pairs)
