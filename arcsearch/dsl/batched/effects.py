"""What an action would draw for one target, in rows that are the possible targets.

This lets a search judge every variant of an action on every object before it knows which objects are meant.
"""

from collections.abc import Callable

import numpy as np

from arcsearch.core.grid import Grid, Ints, Vector
from arcsearch.dsl import types
from arcsearch.dsl.batched import objects
from arcsearch.dsl.batched.columns import FRAME, NUMBER, PAIR, PATCH, POOLED, THING, Column, Unbatchable
from arcsearch.dsl.batched.readers import F, form
from arcsearch.dsl.batched.rows import BatchedForm, Rows, Site
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Form, Function, Head, is_auto
from arcsearch.dsl.expressions.lowering import call
from arcsearch.dsl.primitives import actions
from arcsearch.priors.objects import bounds

TARGET = e.variable("o", types.OBJECT)
EFFECTS: dict[Head, BatchedForm] = {}


def detail(site: Site, expr: Expr) -> Expr | None:
    """An action's detail as an expression about the target."""
    if is_auto(expr):
        return None
    if type(expr.head) is Function:
        return e.substituted(expr.arguments[0], expr.head.parameters[0], TARGET)
    return expr.arguments[0] if expr.head is Form.ALWAYS else expr


def ignored(site: Site, expr: Expr) -> None:
    return None


def drawn(rows: Rows, stage: Expr) -> Column:
    """The object that an action draws for each target."""
    return rows.batched(EFFECTS[stage.head], stage, THING)


def _effect(signature: str, details: int) -> Callable[[F], F]:
    return form(signature, ignored, ignored, *[detail] * details, table=EFFECTS)


@_effect("move(", 1)
def _move(site: Site, _: None, __: None, by: Expr) -> Ints:
    return objects.moved(site.read(TARGET).values, site.read(by).values)


@_effect("copy(", 4)
def _copy(site: Site, _: None, __: None, by: Expr, to: Expr | None, times: Expr, color: Expr | None) -> Ints:
    """Of several copies, the first."""
    if to is not None or by.head is not Form.CONVERT:
        raise Unbatchable
    model = TARGET if color is None else call("recolor", TARGET, color)
    return objects.moved(site.read(model).values, site.read(by.arguments[0], PAIR).values)


@_effect("flip(grid", 3)
def _flip(site: Site, _: None, __: None, axis: Expr | None, side: Expr, keep: Expr) -> Column:
    given = [site.read(side), None if axis is None else site.read(axis)]
    return objects.by_patch(site.rows, actions.unfolded, site.read(TARGET), given, THING)


@_effect("rotate(grid", 1)
def _rotate(site: Site, _: None, __: None, degrees: Expr) -> Column:
    return site.read(call("rotate", TARGET, degrees))


@form("draw(", ignored, detail, table=EFFECTS)
def _draw(site: Site, _: None, made: Expr) -> Column:
    if made.name != "map" or (each := detail(site, made.arguments[1])) is None:
        raise Unbatchable
    return site.read(each)


def _corner_of_color(patch: Grid, color: int) -> Vector:
    rows, columns = bounds(patch == color)
    return rows.start, columns.start


@_effect("stamp(", 2)
def _stamp(site: Site, _: None, __: None, picture: Expr, anchor: Expr | None) -> Ints:
    things, pictures = site.read(TARGET).values, site.read(picture, POOLED)
    if anchor is None:
        offsets = (objects.sizes(things) - site.frame.measured(np.shape, pictures.values)) // 2
    else:
        own, theirs = (
            site.rows.elementwise(_corner_of_color, [each, site.read(anchor, NUMBER)], PAIR)
            for each in (Column(things[..., PATCH], None, POOLED), pictures)
        )
        site.require(own.defined)
        site.require(theirs.defined)
        offsets = own.values - theirs.values
    return objects.placed(site.frame, pictures.values, things[..., :2] + offsets, things[..., FRAME:])
