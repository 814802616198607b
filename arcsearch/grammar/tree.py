"""The syntax tree. Nodes are frozen, and compare equal wherever they stand in the text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, TypeAlias, TypeVar


class Span(NamedTuple):
    """Lines and columns count from 1, and the end column is one past the last character."""

    line: int
    column: int
    end_line: int
    end_column: int


NOWHERE = Span(1, 1, 1, 1)
TUPLE = "(,)"  # the operator that makes a vector or a tuple, and the name of a tuple's type

WORD_OPERATORS = ("and", "or", "not", "in")
Pattern: TypeAlias = "str | tuple[Pattern, ...]"  # a name, or a pattern for each part of a tuple


def bound_by(pattern: Pattern) -> list[str]:
    return [pattern] if isinstance(pattern, str) else [name for part in pattern for name in bound_by(part)]


@dataclass(frozen=True)
class Node:
    span: Span = field(default=NOWHERE, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Name(Node):
    name: str


@dataclass(frozen=True)
class Number(Node):
    value: int


@dataclass(frozen=True)
class Picture(Node):
    rows: tuple[str, ...]


@dataclass(frozen=True)
class Hole(Node):
    pass


@dataclass(frozen=True)
class Argument(Node):
    name: str | None
    value: Expr


@dataclass(frozen=True)
class Call(Node):
    name: str
    arguments: tuple[Argument, ...]


@dataclass(frozen=True)
class Pipe(Node):
    head: Expr
    stages: tuple[Call, ...]


@dataclass(frozen=True)
class Operation(Node):
    """A prefix or infix operator, an index `[]` or a vector or tuple `(,)`."""

    operator: str
    operands: tuple[Expr, ...]


@dataclass(frozen=True)
class Items(Node):
    items: tuple[Expr, ...]


@dataclass(frozen=True)
class Table(Node):
    keys: tuple[Expr, ...]
    values: tuple[Expr, ...]


@dataclass(frozen=True)
class Lambda(Node):
    """Several patterns stand for as many parameters, or for the parts of a single one."""

    parameters: tuple[Pattern, ...]
    body: Expr

    @property
    def names(self) -> list[str]:
        return bound_by(self.parameters)


@dataclass(frozen=True)
class If(Node):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(frozen=True)
class TypeName(Node):
    name: str
    arguments: tuple[TypeName, ...]


@dataclass(frozen=True)
class Parameter(Node):
    name: str
    type: TypeName


@dataclass(frozen=True)
class Let(Node):
    """A named value or, with parameters, a helper function. With `parts`, it takes a tuple apart and has no name."""

    name: str
    parameters: tuple[Parameter, ...]
    value: Expr
    type: TypeName | None = None
    parts: tuple[Pattern, ...] = ()

    @property
    def names(self) -> list[str]:
        return bound_by(self.parts or self.name)


@dataclass(frozen=True)
class Block(Node):
    definitions: tuple[Let, ...]
    result: Expr


Expr: TypeAlias = Name | Number | Picture | Hole | Call | Pipe | Operation | Items | Table | Lambda | If | Block
N = TypeVar("N", bound=Node)


def children(node: Node) -> Iterator[Node]:
    for value in vars(node).values():
        if isinstance(value, Node):
            yield value
        elif type(value) is tuple:
            yield from (item for item in value if isinstance(item, Node))


def walk(node: Node) -> Iterator[Node]:
    """The node and everything below it, parents first."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        pending.extend(reversed(list(children(current))))


def map_children(node: N, change: Callable[[Any], Node]) -> N:
    """A copy of the node with `change` applied to each direct child."""
    changes: dict[str, Any] = {}
    for slot in fields(node):
        value = getattr(node, slot.name)
        if isinstance(value, Node):
            changes[slot.name] = change(value)
        elif type(value) is tuple and value and isinstance(value[0], Node):
            changes[slot.name] = tuple(change(item) for item in value)
    return replace(node, **changes) if changes else node


def replaced(node: N, changes: Iterable[tuple[Node, Node]]) -> N:
    """With a new node for each old one, which is known by its identity. What holds none of them is shared."""
    new = {id(old): each for old, each in changes}

    def changed(part: Node) -> Node:
        if id(part) in new:
            return new[id(part)]
        parts = {id(each): changed(each) for each in children(part)}
        is_same = all(id(each) == old for old, each in parts.items())
        return part if is_same else map_children(part, lambda each: parts[id(each)])

    return map_children(node, changed)
