"""Objects and masks that define each other: the parts of any mask in stock, and the objects that any mask picks."""

from collections.abc import Iterator

import numpy as np

from arcsearch.core.grid import Ints, Mask
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.bitrows import Words
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.search.symbolic.deduce.covering.stock import Stock
from arcsearch.search.symbolic.deduce.population import Population
from arcsearch.search.symbolic.deduce.scene import area
from arcsearch.search.symbolic.schemas.catalogue import written

MAX_MASKS, MAX_COLORS = 2, 3


def parted(stock: Stock) -> list[Expr]:
    """The parts of the masks that hold nearly all the new cells, or all the recolored, in parts that change whole."""
    stock.settle()
    scene, words, found = stock.scene, len(stock.judged), []
    for cells in (scene.changed & scene.vacant, scene.changed & ~scene.vacant):
        if cells.any():
            inner, rim = scene.pack(np.stack([cells, bitrows.grown(cells, False) & scene.judged & ~scene.changed]))
            sealed = np.flatnonzero(~(stock.by_mask[:, :words] & rim[:words]).any(axis=1))
            held = np.bitwise_count(stock.by_mask[sealed] & inner).sum(axis=1)
            scene.budget.spend(10 + stock.masks.size / 2_000)
            found += sealed[held >= 0.9 * area(cells)][: 1 << scene.bank.effort].tolist()
    return [scene.credited(call("parts", stock.mask(index)), "derived-objects") for index in dict.fromkeys(found)]


def picked(stock: Stock, p: Population) -> Iterator[Expr]:
    """Lists of the objects that meet some mask, or lie within it, or do not, where these are the ones that change."""
    stock.settle()
    scene, masks, example = stock.scene, p.masks[: p.trained], p.example[: p.trained]
    alone = np.zeros((p.trained, *scene.changed.shape), masks.dtype)
    alone[np.arange(p.trained), example] = masks
    words, colors = scene.pack(alone), p.measure("color")[: p.trained]
    scene.budget.spend(10 + alone.size / 2_000)
    drawn = np.argsort(-scene.drawn_counts.sum(axis=0), kind="stable")[:MAX_COLORS]
    targets = [scene.changed, *(scene.changed & scene.goal_planes[:, each] for each in drawn)]
    changing = [np.asarray((masks & each[example]).any(axis=1)) for each in targets]
    for wanted in {each.tobytes(): each for each in changing}.values():
        # A cover can tell the others by their color.
        caring = np.flatnonzero(np.isin(10 * example + colors, (10 * example + colors)[wanted]))
        if 1 < np.count_nonzero(wanted) < len(caring) - 1:
            for operator, flip in (("&", np.uint64(0)), ("-", ~np.uint64(0))):
                for negation, some in (("not ", wanted), ("", ~wanted)):
                    text = f"filter(?items, o => {negation}empty(o {operator} ?mask))"
                    for index in _meeting(stock, words[caring], some[caring], flip).tolist():
                        chosen = written(text, items=p.items, mask=stock.mask(index))
                        yield scene.credited(e.converted(chosen, types.MASK), "derived-objects")


def _meeting(stock: Stock, objects: Words, wanted: Mask, flip: np.uint64) -> Ints:
    """The cheapest masks that, or whose complements, meet just the wanted objects."""
    left = np.arange(len(stock.mask_costs))
    for cells, meets in zip(objects, wanted.tolist(), strict=True):
        if not len(left):
            break
        own = np.flatnonzero(cells)
        stock.scene.budget.spend(1 + len(left) * len(own) / 2_000)
        left = left[((stock.masks[own[:, None], left] ^ flip) & cells[own, None]).any(axis=0) == meets]
    return left[:MAX_MASKS]
