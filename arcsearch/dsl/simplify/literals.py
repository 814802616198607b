"""Values as the language spells them."""

from typing import Any

import numpy as np

from arcsearch.dsl import types
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Form
from arcsearch.dsl.expressions.lowering import call
from arcsearch.dsl.table import CONSTANTS
from arcsearch.dsl.types import Type
from arcsearch.dsl.values import table_items
from arcsearch.grammar import tree as t

_NAMES = {e.named(name): name for name in CONSTANTS}


def constant_name(expr: Expr) -> str | None:
    return _NAMES.get(expr)


def plain_literal(expr: Expr) -> t.Expr | None:
    """The tree of a number, a vector or a picture."""
    if expr.type == types.INT:
        return _number(expr.value)
    if expr.type == types.VECTOR:
        return t.Operation("(,)", tuple(map(_number, expr.value)))
    if expr.type == types.GRID:
        return t.Picture(tuple("".join("." if cell < 0 else str(cell) for cell in row) for row in expr.value.tolist()))
    return None


def spelled(value: Any, type_: Type) -> Expr:
    """A value as an expression whose own literals all have a name or a `plain_literal`."""
    match type_.name:
        case "List" if not constant_name(e.literal(value, type_)):
            return e.make(Form.LIST, tuple([spelled(each, type_.arguments[0]) for each in value]), type_)
        case "Tuple":
            return call(t.TUPLE, *map(spelled, value, type_.arguments))
        case "Table":
            keys, values = type_.arguments
            return e.table({spelled(key, keys): spelled(each, values) for key, each in table_items(value, type_)})
        case "Mask":
            return call("cells", e.named("blue"), e.literal(value.astype(np.int8), types.GRID))
        case "Shape":
            return call("shape", spelled(np.array(list(value.cells), bool).reshape(value.height, -1), types.MASK))
        case "Object" | "Region":
            frame = call("blank", e.literal(value.frame, types.VECTOR), e.named("black"))
            placed = call("place", e.literal(value.patch, types.GRID), e.literal(value.position, types.VECTOR), frame)
            return e.converted(placed, type_)
    expr = e.literal(value, type_)
    if type_ not in (types.INT, types.VECTOR, types.GRID) and not constant_name(expr):
        raise ValueError(f"the language has no way to write the {type_} {value!r}")
    return expr


def _number(value: int) -> t.Expr:
    return t.Operation("-", (t.Number(-int(value)),)) if value < 0 else t.Number(int(value))
