"""The expression. Equal ones are one object, so `is` compares them and a dictionary can remember their values."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from enum import Enum, auto
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from msgspec import Struct

from arcsearch.dsl import types
from arcsearch.dsl.conversions import conversion
from arcsearch.dsl.primitive import AUTO, Parameter, Primitive
from arcsearch.dsl.table import CONSTANTS
from arcsearch.dsl.types import Type
from arcsearch.dsl.values import key


class Literal(Struct, frozen=True):
    """Its value is the expression's `value`, which is None for an `auto` default."""

    key: Hashable


class Variable(Struct, frozen=True):
    name: str


class Hole(Struct, frozen=True):
    """A place for an expression. Its arguments are the values that the expression may be about."""

    name: str
    axis: int = 0  # holes that are filled in every combination each have their own
    limit: int | None = None  # only so many of the cheapest fillings


class Function(Struct, frozen=True):
    """Its one argument is the body."""

    parameters: tuple[str, ...]


class Let(Struct, frozen=True):
    """Its arguments are the value and the body. A helper is a function, under its `helper_key`."""

    name: str


class Form(Enum):
    CONVERT = auto()  # to the expression's type
    ALWAYS = auto()  # a detail of an action that is the same for every object
    LIST = auto()
    TABLE = auto()  # the keys, then the values
    BRANCH = auto()
    INVOKE = auto()  # a helper's variable, then its arguments


Head: TypeAlias = Primitive | Literal | Variable | Hole | Function | Let | Form


class Expr:
    """A call has all its arguments, defaults included. `free` names the variables that it takes from its scope."""

    __slots__ = ("__weakref__", "arguments", "cost", "free", "has_holes", "head", "type", "value")

    head: Head
    arguments: tuple[Expr, ...]
    type: Type
    free: frozenset[str]
    has_holes: bool
    value: Any
    cost: float | None  # kept here by whoever prices it

    @property
    def name(self) -> str:
        """The primitive that it calls, or an empty string."""
        return self.head.name if isinstance(self.head, Primitive) else ""

    def __repr__(self) -> str:
        label = self.value if isinstance(self.head, Literal) else getattr(self.head, "name", self.head)
        return f"{label}{list(self.arguments) or ''}"


_KNOWN: WeakValueDictionary[tuple[Head, tuple[Expr, ...], Type], Expr] = WeakValueDictionary()
_NO_NAMES: frozenset[str] = frozenset()


def make(head: Head, arguments: tuple[Expr, ...], type_: Type, value: Any = None) -> Expr:
    identity = (head, arguments, type_)
    if (known := _KNOWN.get(identity)) is not None:
        return known
    expr = Expr()
    expr.head, expr.arguments, expr.type, expr.value, expr.cost = head, arguments, type_, value, None
    free, has_holes = _NO_NAMES, type(head) is Hole
    for each in arguments:
        free = each.free if free <= each.free else free | each.free
        has_holes |= each.has_holes
    if type(head) is Variable:
        free = frozenset([head.name])
    elif type(head) is Function:
        free = free.difference(head.parameters)
    elif type(head) is Let:
        free = arguments[0].free | (arguments[1].free - {head.name})
    elif head is Form.CONVERT and arguments[0].type.name == "List" and type_.name != "List":
        free = free | {"input"}  # whose size the mask of an empty list takes
    expr.free, expr.has_holes = free, has_holes
    _KNOWN[identity] = expr
    return expr


def literal(value: Any, type_: Type) -> Expr:
    return make(Literal(key(value)), (), type_, value)


def named(name: str) -> Expr:
    """One of the language's constants."""
    return literal(CONSTANTS[name].value, CONSTANTS[name].type)


def variable(name: str, type_: Type) -> Expr:
    return make(Variable(name), (), type_)


def function(parameters: tuple[Expr, ...], body: Expr) -> Expr:
    names = tuple(name for each in parameters for name in each.free)
    return make(Function(names), (body,), types.function(*(each.type for each in parameters), body.type))


def let(name: str, value: Expr, body: Expr) -> Expr:
    """The body with a name defined, if it uses that name."""
    return make(Let(name), (value, body), body.type) if name in body.free else body


def items(*members: Expr) -> Expr:
    return make(Form.LIST, members, types.list_of(members[0].type))


def table(entries: Mapping[Expr, Expr]) -> Expr:
    first, value = next(iter(entries.items()))
    return make(Form.TABLE, (*entries, *entries.values()), Type("Table", (first.type, value.type)))


def converted(expr: Expr, wanted: Type) -> Expr:
    if expr.type == wanted:
        return expr
    if conversion(expr.type, wanted) is None:
        raise TypeError(f"a {expr.type} cannot stand for a {wanted}")
    return make(Form.CONVERT, (expr,), wanted)


def bare(expr: Expr) -> Expr:
    """The expression as it is written, without what the checker puts round it."""
    while expr.head is Form.CONVERT or expr.head is Form.ALWAYS:
        expr = expr.arguments[0]
    return expr


INPUT, BACKGROUND = variable("input", types.GRID), variable("background", types.COLOR)


def is_auto(expr: Expr) -> bool:
    return type(expr.head) is Literal and expr.value is None


def is_default(argument: Expr, parameter: Parameter) -> bool:
    """Whether the argument is what leaving it out would give."""
    default, written = parameter.default, bare(argument)
    if default is None:
        return False
    match written.head:
        case Literal() if default == AUTO or written.value is None:
            return default == AUTO and written.value is None
        case Literal() if default.isdigit():
            return bool(written.value == int(default))
        case Literal():
            return default in CONSTANTS and written is named(default)
        case Variable(name):
            return name == default and written in (INPUT, BACKGROUND)
        case Function((name,)):
            body = bare(written.arguments[0])
            return body.name == default and [bare(each).head for each in given(body)] == [Variable(name)]
    return False


def given(call: Expr) -> list[Expr]:
    """The arguments that have to be written."""
    if not isinstance(call.head, Primitive):
        return list(call.arguments)
    pairs = zip(call.arguments, call.head.parameters, strict=True)
    return [argument for argument, parameter in pairs if not is_default(argument, parameter)]


def walk(expr: Expr) -> Iterator[Expr]:
    """Each different subexpression once, parts before wholes."""
    seen: set[Expr] = set()
    pending = [(expr, False)]
    while pending:
        current, is_ready = pending.pop()
        if is_ready:
            yield current
        elif current not in seen:
            seen.add(current)
            pending.append((current, True))
            pending += [(each, False) for each in reversed(current.arguments)]


def with_arguments(expr: Expr, arguments: tuple[Expr, ...]) -> Expr:
    return expr if arguments == expr.arguments else make(expr.head, arguments, expr.type)


def filled(expr: Expr, filling: Callable[[Expr], Expr | None]) -> Expr:
    """With each hole replaced by its filling, if it has one. A filling sees the variables round its hole."""
    if not expr.has_holes:
        return expr
    if type(expr.head) is Hole and (found := filling(expr)) is not None:
        return converted(found, expr.type)
    arguments = tuple([filled(each, filling) if each.has_holes else each for each in expr.arguments])
    if expr.head is Form.CONVERT and arguments[0].head is Form.CONVERT and arguments[0].type.name == "List":
        single = arguments[0].arguments[0]  # it may need no list in between
        return converted(single if conversion(single.type, expr.type) else arguments[0], expr.type)
    return with_arguments(expr, arguments)


def substituted(expr: Expr, name: str, value: Expr) -> Expr:
    """With a value in place of a free variable. Nothing in the expression may bind a variable of the value."""
    if name not in expr.free:
        return expr
    if type(expr.head) is Variable:
        return value
    if expr.head == Let(name):
        return with_arguments(expr, (substituted(expr.arguments[0], name, value), expr.arguments[1]))
    return with_arguments(expr, tuple([substituted(each, name, value) for each in expr.arguments]))
