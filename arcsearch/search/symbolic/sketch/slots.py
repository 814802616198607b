"""Holes as places for an expression, and the text of a sketch with its holes filled."""

from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

from arcsearch.dsl import terms, types
from arcsearch.dsl.table import PRIMITIVES
from arcsearch.dsl.types import Type
from arcsearch.grammar import tree
from arcsearch.grammar.printer import format_source, show

_NAMES = {types.OBJECT: "o", types.GRID: "grid", types.MASK: "mask", types.INT: "n", types.DIRECTION: "way"}


class Slot(NamedTuple):
    """A hole. One that wants a function is filled with that function's body."""

    blank: terms.Blank
    type: Type
    parameters: tuple[str, ...]
    scope: dict[str, Type]


def slot_of(blank: terms.Blank) -> Slot:
    if blank.type.name not in ("Fn", "Each"):
        return Slot(blank, blank.type, (), blank.scope)
    *given, result = blank.type.arguments
    scope = dict(blank.scope)
    usual = ["r", "c"] if given == [types.INT] * 2 else [_NAMES.get(each, "item") for each in given] or ["o"]
    parameters = []
    for name, type_ in zip(usual, given or [types.OBJECT], strict=True):
        parameters.append(fresh_name(name, scope))
        scope[parameters[-1]] = type_
    return Slot(blank, result, tuple(parameters), scope)


def fresh_name(usual: str, scope: dict[str, Type]) -> str:
    return next(name for name in chain([usual, "other"], (f"{usual}{n}" for n in count(2))) if name not in scope)


def function_node(parameters: tuple[str, ...], body: tree.Expr, scope: dict[str, Type]) -> tree.Expr:
    """`o => area(o)` is written `area`, unless that is also the name of a value."""
    plain = tuple(tree.Argument(None, tree.Name(name)) for name in parameters)
    if isinstance(body, tree.Call) and body.arguments == plain and body.name in PRIMITIVES and body.name not in scope:
        return tree.Name(body.name)
    return tree.Lambda(parameters, body)


def filled_source(source: str, slots: Sequence[Slot], bodies: Sequence[tree.Expr]) -> str:
    """The text is edited in place, which keeps the author's comments."""
    lines = source.split("\n")
    for slot, body in sorted(zip(slots, bodies, strict=True), key=lambda pair: pair[0].blank.node.span, reverse=True):
        uses_parameter = any(isinstance(each, tree.Name) and each.name in slot.parameters for each in tree.walk(body))
        if slot.blank.type.name == "Fn" or uses_parameter:
            body = function_node(slot.parameters, body, slot.scope)
        text = show(body) if isinstance(body, tree.Name | tree.Number | tree.Call) else f"({show(body)})"
        line, column, _, _ = slot.blank.node.span
        lines[line - 1] = f"{lines[line - 1][: column - 1]} {text} {lines[line - 1][column:]}"
    return format_source("\n".join(lines))
