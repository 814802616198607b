"""Patterns in the language's own syntax, matched against expressions and filled in to make them.

A name stands for any expression, or for any literal if it begins with `_`. An argument that is left out matches only
its default. Conversions are seen through.
"""

from collections.abc import Callable, Mapping
from functools import cache

from arcsearch.dsl import types
from arcsearch.dsl.checker import BUILT_IN
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Form
from arcsearch.dsl.expressions.lowering import call
from arcsearch.dsl.primitive import Primitive
from arcsearch.dsl.simplify.scopes import names_in, renamed
from arcsearch.dsl.table import CONSTANTS
from arcsearch.grammar import tree as t
from arcsearch.grammar.parser import parse

Bindings = dict[str, Expr]
Computed = Mapping[str, Callable[..., Expr]]

_FIXED = {name: e.named(name) for name in CONSTANTS} | {name: e.variable(name, of) for name, of in BUILT_IN.items()}


@cache
def _pattern(text: str) -> t.Expr:
    return parse(text).result


def matched(pattern: str, expr: Expr) -> Bindings | None:
    found: Bindings = {}
    return found if _matches(_pattern(pattern), expr, found) else None


def _matches(pattern: t.Expr, expr: Expr, found: Bindings) -> bool:
    written = e.bare(expr)
    match pattern:
        case t.Name(name):
            if name in _FIXED or name in found:
                return written is e.bare(_FIXED.get(name) or found[name])
            found[name] = expr.arguments[0] if expr.head is Form.ALWAYS else expr
            return name[0] != "_" or type(written.head) is e.Literal
        case t.Number() | t.Operation("-", (t.Number(),)):
            return written is _built(pattern, found, {})
        case t.Call(name, arguments) if isinstance(written.head, Primitive) and written.name == name:
            parameters = written.head.parameters
            parts = {each.name or place: each.value for place, each in enumerate(arguments)}
            for place, (parameter, argument) in enumerate(zip(parameters, written.arguments, strict=True)):
                part = parts.pop(place, None) or parts.pop(parameter.name, None)
                if not (_matches(part, argument, found) if part else e.is_default(argument, parameter)):
                    return False
            return not parts
        case t.Operation(operator, operands) if written.name == operator:
            return _all_match(operands, written, found)
        case t.Items(items) if written.head is Form.LIST:
            return _all_match(items, written, found)
        case t.Table(keys, values) if written.head is Form.TABLE:
            return _all_match((*keys, *values), written, found)
        case t.Lambda((str(name),), body) if isinstance(written.head, e.Function) and len(written.head.parameters) == 1:
            (own,), (result,) = written.head.parameters, written.arguments
            (shared,) = found.setdefault(name, e.variable(own, written.type.arguments[0])).free
            if shared != own and (shared in names_in(result) or {own, shared} & BUILT_IN.keys()):
                return False
            return _matches(body, result if shared == own else renamed(result, own, shared), found)
    return False


def _all_match(patterns: tuple[t.Expr, ...], expr: Expr, found: Bindings) -> bool:
    pairs = zip(patterns, expr.arguments, strict=False)
    return len(patterns) == len(expr.arguments) and all(_matches(part, each, found) for part, each in pairs)


def built(pattern: str, found: Bindings, computed: Computed) -> Expr:
    """The pattern with its names filled in, or a `DslError` or `TypeError` if their types do not suit it."""
    return _built(_pattern(pattern), found, computed)


def _built(pattern: t.Expr, found: Bindings, computed: Computed) -> Expr:
    def each(*parts: t.Expr) -> list[Expr]:
        return [_built(part, found, computed) for part in parts]

    match pattern:
        case t.Name(name):
            return _FIXED.get(name) or found[name]
        case t.Number(value):
            return e.literal(value, types.INT)
        case t.Operation("-", (t.Number(value),)):
            return e.literal(-value, types.INT)
        case t.Operation(operator, operands):
            return call(operator, *each(*operands))
        case t.Items(items):
            members = each(*items)
            return e.items(*[e.converted(member, members[0].type) for member in members])
        case t.Lambda((str(name),), body):
            return e.function((found[name],), *each(body))
        case t.If(condition, then, otherwise):
            parts = each(condition, then, otherwise)
            return e.make(Form.BRANCH, tuple(parts), parts[1].type)
        case t.Call(name, arguments):
            values = list(zip(arguments, each(*[argument.value for argument in arguments]), strict=True))
            placed = [value for argument, value in values if not argument.name]
            labelled = {argument.name: value for argument, value in values if argument.name and not e.is_auto(value)}
            return computed[name](*placed) if name in computed else call(name, *placed, **labelled)
    raise ValueError(f"a replacement cannot hold {pattern}")
