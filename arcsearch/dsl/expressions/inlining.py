"""A program with its definitions and helpers written out where they are used."""

from collections.abc import Container, Mapping
from typing import Any

from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Form

_LETTERS = "oxyzuvwpqabcdefghijklmnrst"


def inlined(expr: Expr, known: Mapping[str, Any], kept: Container[str] = (), depth: int = 0) -> Expr:
    """Only the names in `kept` stay defined. Parameters are named by their depth, so that none can capture another."""
    head = expr.head
    if type(head) is e.Variable:
        found = known.get(head.name, expr)
        return e.variable(found, expr.type) if isinstance(found, str) else found
    if type(head) is e.Let and head.name not in kept:
        value, body = expr.arguments
        defined = (value, known) if type(value.head) is e.Function else inlined(value, known, kept, depth)
        return inlined(body, {**known, head.name: defined}, kept, depth)
    if head is Form.INVOKE and (definition := known.get(min(expr.arguments[0].free))):
        helper, outer = definition
        given = [inlined(each, known, kept, depth) for each in expr.arguments[1:]]
        arguments = dict(zip(helper.head.parameters, given, strict=True))
        return inlined(helper.arguments[0], {**outer, **arguments}, kept, depth)
    if type(head) is e.Function:
        letters = (_LETTERS[n % len(_LETTERS)] * (1 + n // len(_LETTERS)) for n in range(depth, depth + 99))
        names = tuple([name if name in kept else next(letters) for name in head.parameters])
        inner = {**known, **dict(zip(head.parameters, names, strict=True))}
        return e.make(e.Function(names), (inlined(expr.arguments[0], inner, kept, depth + len(names)),), expr.type)
    return e.with_arguments(expr, tuple([inlined(each, known, kept, depth) for each in expr.arguments]))
