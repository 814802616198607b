"""Rivals of a covering: one mask or source changed for another that the pairs cannot tell from it, but the test can."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from arcsearch.core.grid import Ints
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.bitrows import Words
from arcsearch.search.symbolic.deduce.covering.cover import Cover, Covering, Rule

MAX_RULES, MAX_RIVALS = 4, 4
DEARER = 4.0  # the most that a rival may add to the cost


def rivals(cover: Cover, covering: Covering) -> list[Covering]:
    if len(covering.rules) > MAX_RULES or len(covering.unclaimed) == cover.words:
        return []
    scene, found = cover.scene, []
    unclaimed = scene.pack(scene.frame.inside)
    needed = cover.needed_after(covering.start)
    for place, rule in enumerate(covering.rules):
        for other in _stand_ins(cover, rule, needed & unclaimed[: cover.words], unclaimed):
            rules = (*covering.rules[:place], other, *covering.rules[place + 1 :])
            found.append(covering._replace(rules=rules, cost=covering.cost + other.cost - rule.cost))
        unclaimed = unclaimed & ~rule.claimed
    return sorted(found, key=lambda each: each.cost)[:MAX_RIVALS]


def _stand_ins(cover: Cover, rule: Rule, needed: Words, unclaimed: Words) -> Iterator[Rule]:
    stock, words = cover.stock, cover.words
    gained = rule.claimed[:words] & needed
    for place, mask in enumerate(rule.masks):
        kept = (*rule.masks[:place], *rule.masks[place + 1 :])
        rest = reduce(np.bitwise_and, [stock.by_mask[each] for each in kept], stock.painted[rule.source])
        bad = rest[:words] & cover.wrong[rule.source] & unclaimed[:words]
        fitting = np.arange(stock.mask_costs.searchsorted(stock.mask_costs[mask] + DEARER))
        cover.scene.budget.spend(5 + len(fitting) / 300 + words / 8)
        for word in np.flatnonzero(gained | bad).tolist():
            fitting = fitting[stock.masks[word, fitting] & (gained[word] | bad[word]) == gained[word]]
        claimed = stock.by_mask[fitting] & rest
        for index in _different(claimed, rule, unclaimed, words):
            dearer = float(stock.mask_costs[fitting[index]] - stock.mask_costs[mask])
            masks = (*rule.masks[:place], int(fitting[index]), *rule.masks[place + 1 :])
            yield rule._replace(masks=masks, claimed=claimed[index], cost=rule.cost + dearer)

    within = reduce(np.bitwise_and, [stock.by_mask[each] for each in rule.masks], ~np.zeros_like(unclaimed))
    fits = ~(gained & ~cover.right).any(axis=1) & ~(cover.wrong & (within & unclaimed)[:words]).any(axis=1)
    dearer_by = cover.source_costs - cover.source_costs[rule.source]
    fits &= (dearer_by < DEARER) & (stock.takes_mask | (not rule.masks))
    cover.scene.budget.spend(5 + cover.right.size / 2_000)
    others = [each for each in np.flatnonzero(fits).tolist() if each != rule.source]
    for source in sorted(others, key=dearer_by.__getitem__)[:2]:
        yield rule._replace(source=source, claimed=stock.painted[source] & within, cost=rule.cost + dearer_by[source])


def _different(claimed: Words, rule: Rule, unclaimed: Words, words: int) -> Ints:
    """The first two that claim other cells of the test inputs than the rule, and than each other."""
    marks = bitrows.fingerprints(np.vstack([rule.claimed, claimed])[:, words:] & unclaimed[words:])
    return np.asarray(np.sort(np.unique(marks, return_index=True)[1])[1:3] - 1)
