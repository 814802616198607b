"""Batched forms of the primitives on lists of objects. A function's body is run in rows of its own, one a member."""

from functools import partial

import numpy as np

from arcsearch.core.grid import Ints, Mask
from arcsearch.dsl import types
from arcsearch.dsl.batched.bitrows import Bits
from arcsearch.dsl.batched.columns import BITS, MEMBERS, THING, Array, Column, Unbatchable
from arcsearch.dsl.batched.readers import Members, fixed, form, itself, members, over
from arcsearch.dsl.batched.rows import FORMS, BatchedForm, Site
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, is_auto
from arcsearch.dsl.expressions.lowering import call
from arcsearch.dsl.table import PRIMITIVES

_LOWEST = -(2**62)
_MEMBER = e.variable("x", types.OBJECT)


def _listed(found: Members, kept: Mask) -> Column:
    return Column(kept, None, MEMBERS, found.listing)


def _item(site: Site, found: Members, kept: Mask, place: Ints | None = None) -> Ints:
    """The first that is kept, or the one at a place."""
    exists = np.asarray(kept.any(axis=-1))
    site.require(None if exists.all() else exists)
    listing = found.listing
    place = kept.argmax(axis=-1) if place is None else place
    return np.asarray(listing.things.take(listing.index[np.arange(len(listing.index)), place], axis=0))


def _passing(site: Site, items: Expr, test: Expr) -> tuple[Members, Mask]:
    if is_auto(test):
        return (found := members(site, items)), found.kept
    found, passed = over(site, items, test)
    return found, found.kept & passed.values.astype(bool, copy=False)


def _extreme(sign: int, site: Site, items: Expr, by: Expr) -> tuple[Members, Mask]:
    found, measured = over(site, items, by)
    return found, _maxima(found.kept, sign * measured.values)


def _maxima(kept: Mask, values: Ints) -> Mask:
    values = np.where(kept, values, _LOWEST)
    return np.asarray(kept & (values == values.max(axis=-1, keepdims=True)))


def _frequent(sign: int, site: Site, items: Expr, by: Expr) -> tuple[Members, Mask]:
    found, keys = over(site, items, by)
    codes = site.frame.codes(keys)
    if codes.size * codes.shape[-1] > 4_000_000:
        raise Unbatchable
    equal = (codes[..., None] == codes[..., None, :]) & found.kept[..., None, :]
    site.frame.spend(equal.size / 5_000)
    return found, _maxima(found.kept, sign * equal.sum(axis=-1))


for _many, _one, _choose in (
    ("filter", "find", _passing),
    ("most", "largest", partial(_extreme, 1)),
    ("least", "smallest", partial(_extreme, -1)),
    ("commonest", "", partial(_frequent, 1)),
    ("rarest", "", partial(_frequent, -1)),
):
    form(f"{_many}(items", itself, itself)(partial(lambda choose, *given: _listed(*choose(*given)), _choose))
    if _one:
        form(f"{_one}(items", itself, itself)(
            partial(lambda choose, site, *given: _item(site, *choose(site, *given)), _choose)
        )


def _best_way(sign: int, listed: BatchedForm, site: Site, items: Expr, by: Expr) -> Array | Column:
    """Among a few constant directions, the function is run once for each."""
    if items.type != types.list_of(types.DIRECTION):
        return listed.function(site, items, by)
    if type(by.head) is not e.Function or not (ways := fixed(site, items)):
        raise Unbatchable
    bodies = (e.substituted(by.arguments[0], by.head.parameters[0], e.literal(way, types.DIRECTION)) for way in ways)
    measures = np.stack(np.broadcast_arrays(*[site.read(each).values for each in bodies]), axis=-1)
    return np.asarray(np.array(ways)[(sign * measures).argmax(axis=-1)])


for _one, _sign in (("largest", 1), ("smallest", -1)):
    form(f"{_one}(items", itself, itself)(partial(_best_way, _sign, FORMS[PRIMITIVES[_one][0]]))
form("count(items", itself, itself)(lambda *given: _passing(*given)[1].sum(axis=-1))
form("any(items", itself, itself)(lambda *given: _passing(*given)[1].any(axis=-1))


@form("[](items", members, fixed)
def item_at(site: Site, found: Members, index: int) -> Ints:
    kept = found.kept
    if not index:
        return _item(site, found, kept)
    counted = kept.cumsum(axis=-1)
    return _item(site, found, kept & (counted == (index + 1 if index > 0 else counted[..., -1:] + index + 1)))


def _is_itself(site: Site, found: Members, item: Expr) -> Mask:
    listing, codes = found.listing, site.frame.codes
    return np.asarray(codes(Column(listing.things, None, THING))[listing.index] == codes(site.read(item))[..., None])


@form("-(a: List", members, itself)
def without(site: Site, found: Members, removed: Expr) -> Column:
    if e.bare(removed).type == types.OBJECT:
        return _listed(found, found.kept & ~_is_itself(site, found, e.bare(removed)))
    if (others := members(site, removed)).listing is not found.listing:
        raise Unbatchable
    return _listed(found, found.kept & ~others.kept)


def _keyed(site: Site, item: Expr, among: Expr, by: Expr) -> tuple[Members, Ints, Ints]:
    """The members, their keys, and the item's own key."""
    found, keys = over(site, among, by)
    assert type(by.head) is e.Function
    name, body = by.head.parameters[0], by.arguments[0]
    if item.head != e.Variable(name):
        if (
            body.has_holes
            or len(body.free - {name, "input", "background"})
            or len(item.free & body.free - {"input"}) > 1
        ):
            raise Unbatchable
        body = e.substituted(body, name, item)
    return found, site.frame.codes(keys), site.frame.codes(site.read(body, keys.layout))[..., None]


@form("alike(", itself, itself, itself)
def alike(site: Site, item: Expr, among: Expr, by: Expr) -> Column:
    found, keys, own = _keyed(site, item, among, by)
    return _listed(found, found.kept & (keys == own) & ~_is_itself(site, found, item))


@form("rank(", itself, itself, itself)
def rank(site: Site, item: Expr, among: Expr, by: Expr) -> Ints:
    found, keys, own = _keyed(site, item, among, by)
    greater = np.sort(np.where(found.kept & (keys > own), keys, _LOWEST), axis=-1)
    site.frame.spend(greater.size / 1_000)
    return np.asarray((greater[..., 1:] != greater[..., :-1]).sum(axis=-1) + (greater[..., 0] > _LOWEST))


@form("nearest(", itself, itself)
def nearest(site: Site, item: Expr, among: Expr) -> Ints:
    found = members(site, among)
    if item.has_holes or "x" in item.free:
        raise Unbatchable

    def distances() -> Ints:
        steps = found.listing.scope("x").column(call("distance", item, _MEMBER, e.literal(False, types.BOOL))).values
        return np.where(_is_itself(site, found, item), -_LOWEST, steps.take(found.listing.slots, mode="clip"))

    site.read(item)
    if site.rows.lineage(found.listing.rows) is not None:
        raise Unbatchable
    apart = site.rows.memo((item, found.listing), distances)
    kept = found.kept & (apart < -_LOWEST)
    site.frame.spend(kept.size / 2_000)
    return _item(site, found, kept, np.where(kept, apart, -_LOWEST).argmin(axis=-1))


def union_of(site: Site, items: Expr) -> Bits:
    """The mask of a list. Where no two objects overlap, a product of matrices adds their rows up."""
    kept, listing = members(site, items)
    home = listing.scope("o").column(e.converted(e.variable("o", types.OBJECT), types.MASK), BITS)
    if home.defined is not None:
        raise Unbatchable
    masks = home.values[listing.slots] * listing.valid[..., None]
    site.frame.spend(2 + kept.size * masks.shape[-1] / 40_000)
    if site.frame.width <= 32 and (masks.sum(axis=1) == np.bitwise_or.reduce(masks, axis=1)).all():
        choices = kept.reshape(-1, *kept.shape[-2:]).transpose(1, 0, 2).astype(np.float64)
        sums = (choices @ masks.astype(np.float64)).transpose(1, 0, 2)
        return np.asarray(sums.astype(masks.dtype, order="C").reshape(*kept.shape[:-1], -1))
    site.frame.spend(kept.size * masks.shape[-1] / 5_000)
    return np.asarray(np.bitwise_or.reduce(masks * kept[..., None], axis=-2))
