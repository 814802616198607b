"""The DSL's types, and how one stands in for another."""

from __future__ import annotations

import re
from typing import NamedTuple


class Type(NamedTuple):
    name: str
    arguments: tuple[Type, ...] = ()

    def __str__(self) -> str:
        if self.name == "Fn":
            *parameters, result = map(str, self.arguments)
            return f"{parameters[0] if len(parameters) == 1 else '(' + ', '.join(parameters) + ')'} => {result}"
        if self.name == "Tuple":
            return f"({', '.join(map(str, self.arguments))})"
        if is_unknown(self):
            return "?"
        return f"{self.name}[{', '.join(map(str, self.arguments))}]" if self.arguments else self.name


GRID, MASK, OBJECT, COLOR = Type("Grid"), Type("Mask"), Type("Object"), Type("Color")
INT, BOOL, VECTOR, DIRECTION = Type("Int"), Type("Bool"), Type("Vector"), Type("Direction")
AXIS, SHAPE, KIND = Type("Axis"), Type("Shape"), Type("Kind")
ABSTRACTION, PATTERN = Type("Abstraction"), Type("Pattern")
REGION = Type("Region")  # anything with a place: an Object, a Mask, a list of objects or a Grid

SIMPLE = {
    each.name: each
    for each in (
        GRID,
        MASK,
        OBJECT,
        COLOR,
        INT,
        BOOL,
        VECTOR,
        DIRECTION,
        AXIS,
        SHAPE,
        KIND,
        ABSTRACTION,
        PATTERN,
        REGION,
    )
}
VARIABLES = frozenset({"T", "U", "Image"})
IMAGES = (GRID, MASK, OBJECT)

Bindings = dict[str, Type]


def list_of(item: Type) -> Type:
    return Type("List", (item,))


def function(*parameters_and_result: Type) -> Type:
    return Type("Fn", parameters_and_result)


def tuple_of(*parts: Type) -> Type:
    """A pair of Ints is a Vector."""
    return VECTOR if parts == (INT, INT) else Type("Tuple", parts)


def parts_of(type_: Type) -> tuple[Type, ...]:
    """Empty unless it is a tuple or a Vector."""
    return (INT, INT) if type_ == VECTOR else type_.arguments if type_.name == "Tuple" else ()


def is_unknown(type_: Type) -> bool:
    """Whether it is the item of a `[]` that no use has yet given a type. No checked program holds one."""
    return type_.name[0] == "?"


OBJECTS = list_of(OBJECT)


def depth(type_: Type) -> int:
    return 1 + max(map(depth, type_.arguments), default=0)


def substitute(type_: Type, bindings: Bindings) -> Type:
    if not type_.arguments:
        return bindings.get(type_.name, type_)
    arguments = tuple(substitute(each, bindings) for each in type_.arguments)
    return tuple_of(*arguments) if type_.name == "Tuple" else Type(type_.name, arguments)


def is_concrete(type_: Type) -> bool:
    return type_.name not in VARIABLES and all(map(is_concrete, type_.arguments))


def variables_in(type_: Type) -> set[str]:
    return {type_.name} if type_.name in VARIABLES else set().union(*map(variables_in, type_.arguments))


def unify(pattern: Type, found: Type, bindings: Bindings) -> bool:
    """Whether `found` is exactly `pattern`, binding the pattern's variables on the way."""
    if pattern.name in VARIABLES:
        return (pattern.name != "Image" or found in IMAGES) and bindings.setdefault(pattern.name, found) == found
    return (
        pattern.name == found.name
        and len(pattern.arguments) == len(found.arguments)
        and all(unify(want, have, bindings) for want, have in zip(pattern.arguments, found.arguments, strict=True))
    )


def read_type(text: str) -> Type:
    """A type as the primitive table writes it: `List[T]`, `(U, T) => U`, `(Int, T)`."""
    if " => " in text:
        parameters, result = text.split(" => ")
        return function(*map(read_type, split_commas(parameters.strip("()"))), read_type(result))
    if text.startswith("("):
        return tuple_of(*map(read_type, split_commas(text[1:-1])))
    name, _, rest = text.partition("[")
    return Type(name, tuple(map(read_type, split_commas(rest[:-1]))))


def split_commas(text: str) -> list[str]:
    """Split at the commas that are outside brackets."""
    return re.split(r", (?![^\[]*\])(?![^(]*\))", text) if text else []
