"""How a batched form is declared, and the ways in which it can take an argument."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import Grid, Ints, Mask, Vector
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.bitrows import Bits
from arcsearch.dsl.batched.columns import BITS, MEMBERS, POOLED, STACK, Array, Column, Unbatchable
from arcsearch.dsl.batched.rows import FORMS, BatchedForm, Listing, Site
from arcsearch.dsl.expressions.expr import INPUT, Expr, Function, Literal, bare, is_auto
from arcsearch.dsl.table import PRIMITIVES
from arcsearch.priors.geometry import AROUND, STILL

F = TypeVar("F", bound=Callable[..., Any])
Reader = Callable[[Site, Expr], Any]

STEPS = (*AROUND, STILL)
_BIT_OF_STEP = np.array([1 << STEPS.index((r, c)) for r in (-1, 0, 1) for c in (-1, 0, 1)])


def form(signature: str, *readers: Reader, table: dict[Any, BatchedForm] = FORMS) -> Callable[[F], F]:
    """Declare the batched form of each primitive whose signature starts like this."""
    entries = [
        each for each in PRIMITIVES[signature[: signature.index("(", 1)]] if each.signature.startswith(signature)
    ]
    assert entries, signature

    def register(function: F) -> F:
        table.update(dict.fromkeys(entries, BatchedForm(function, readers)))
        return function

    return register


def itself(site: Site, expr: Expr) -> Expr:
    return expr


def column(site: Site, expr: Expr) -> Column:
    return site.read(expr, site.frame.layout(expr.type))


def array(site: Site, expr: Expr) -> Array:
    return site.read(expr, site.frame.layout(expr.type)).values


def truths(site: Site, expr: Expr) -> Mask:
    return site.read(expr).values.astype(bool, copy=False)


def bits(site: Site, expr: Expr) -> Bits | None:
    if not site.frame.packs:
        raise Unbatchable
    return None if is_auto(expr) else site.read(expr, BITS).values


def stack(site: Site, expr: Expr) -> Grid:
    """A grid that has the size of `input` in every row."""
    if not site.frame.packs or site.rows.count * site.frame.height * site.frame.width > 500_000:
        raise Unbatchable
    found = site.rows.column(expr, STACK)
    if found.defined is not None:
        raise Unbatchable
    return found.values


def the_input(site: Site, expr: Expr) -> None:
    if expr is not INPUT or not site.frame.packs:
        raise Unbatchable


def fixed(site: Site, expr: Expr) -> Any:
    """The plain value of an argument that is the same everywhere."""
    if type(expr.head) is Literal:
        return expr.value
    if expr.free or expr.has_holes:
        raise Unbatchable
    try:
        return site.rows.value(expr, 0)
    except Undefined:
        raise Unbatchable from None


def _way_code(steps: tuple[Vector, ...] | Grid) -> int:
    if type(steps) is not tuple:
        return 0
    return sum(1 << STEPS.index(step) for step in set(steps)) if set(steps) <= set(STEPS) else -1


def ways(site: Site, expr: Expr) -> Ints:
    """Lists of single steps, each as a number with a bit for each of `STEPS`."""
    written = bare(expr)
    if written.type == types.DIRECTION:
        steps = site.read(written).values
        return np.asarray(_BIT_OF_STEP[3 * steps[..., 0] + steps[..., 1] + 4])
    listed = written if written.type.name == "List" else expr
    codes = site.frame.measured(_way_code, site.read(listed, POOLED).values)
    if codes.min() < 0:
        raise Unbatchable
    return codes


def boxes(site: Site, expr: Expr) -> Ints:
    """A region as a THING, of which only the box and the frame are right. That spares cutting a mask out."""
    written, frame = bare(expr), site.frame
    if written.type == types.GRID:
        sizes = frame.measured(np.shape, site.read(written, POOLED).values)
        return np.concatenate([0 * sizes, sizes - 1, sizes[..., :1] * 0, sizes], axis=-1)
    if written.type != types.MASK or not frame.packs:
        return site.read(expr).values
    *sides, has_cells = bitrows.boxes(site.read(written, BITS).values, frame.width)
    site.require(None if has_cells.all() else has_cells)
    found = np.zeros((*has_cells.shape, 7), np.int64)
    for place, side in enumerate(sides):
        found[..., place] = side
    found[..., 5:] = frame.sizes[site.rows.example]
    return found


class Members(NamedTuple):
    kept: Mask
    listing: Listing


def members(site: Site, expr: Expr) -> Members:
    if expr.type != types.OBJECTS:
        raise Unbatchable
    found = site.read(expr, MEMBERS)
    return Members(found.values, found.listing)


def over(site: Site, items: Expr, function: Expr) -> tuple[Members, Column]:
    """A list's members, and a function's value for each, with an axis of members after that of the rows."""
    if type(function.head) is not Function:
        raise Unbatchable
    found = members(site, items)
    home = site.rows.home(items.free | function.free)
    listing = home.column(items, MEMBERS).listing
    body = function.arguments[0]
    values = listing.scope(function.head.parameters[0]).column(body, site.frame.layout(body.type))
    rows = site.rows.lineage(home)
    values = values.taken(listing.slots if rows is None else listing.slots[rows])
    if values.defined is not None:
        site.require((values.defined | ~found.kept).all(axis=-1))
    site.frame.spend(1 + values.values.size / 1000)
    return found, values
