"""A plug-in's signature, checked and spelled as the table's own are."""

import re

from arcsearch.core.errors import InputError
from arcsearch.dsl import types
from arcsearch.dsl.checker import MAX_TYPE_DEPTH, Checker
from arcsearch.dsl.primitive import AUTO, Parameter
from arcsearch.dsl.types import Type
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError, did_you_mean
from arcsearch.grammar.parser import parse

_SHAPE = re.compile(r"(\w+) ?\((.*)\) -> (.+)")
_PARAMETER = re.compile(r"(\w+): (.+?)(?: = (.+))?")
_SPACING = {",": ", ", ":": ": ", "=": " = ", "=>": " => ", "->": " -> "}
_ARITIES = {"List": 1, "Table": 2, **dict.fromkeys((*types.SIMPLE, *types.VARIABLES), 0)}
_EXAMPLE = "shadow(mask: Mask, way: Direction = down) -> Mask"


def checked_signature(given: str) -> str:
    text = re.sub(r"\s*(=>|->|[,:=])\s*", lambda mark: _SPACING[mark[1]], " ".join(given.split()))
    text = re.sub(r"(?<=[(\[]) |,? (?=[)\]])", "", text)
    if not (whole := _SHAPE.fullmatch(text)):
        raise InputError(f"cannot read the signature {given!r:.200}; write it as in `{_EXAMPLE}`")
    name, result = _name(whole[1]), _type(whole[3])
    parts = types.split_commas(whole[2])
    parameters = list(map(_parameter, parts))
    if len({each.name for each in parameters}) < len(parameters):
        raise InputError(f"`{name}` has two parameters of the same name")
    if (optional := [each.default is not None for each in parameters]) != sorted(optional):
        raise InputError(f"in `{name}`, the parameters with a default must come last")
    if result.name in ("Fn", "Each", "Region"):
        raise InputError(f"`{name}` cannot give a {result}")
    for variable in types.variables_in(result).difference(*(types.variables_in(each.type) for each in parameters)):
        raise InputError(f"the result of `{name}` has the type {variable}, which no parameter has")
    return f"{name}({', '.join(parts)}) -> {whole[3]}"


def _name(text: str) -> str:
    try:
        if parse(text).result == tree.Name(text):
            return text
    except DslError:
        pass
    raise InputError(f"`{text}` cannot be a name: that starts with a small letter, and is no word of the syntax")


def _parameter(text: str) -> Parameter:
    if not (found := _PARAMETER.fullmatch(text)):
        raise InputError(f"cannot read the parameter `{text}`; give each a name and a type, as in `{_EXAMPLE}`")
    parameter = Parameter(_name(found[1]), _type(found[2], is_parameter=True), found[3])
    if parameter.default not in (None, AUTO):
        try:
            Checker().default(parameter, dict.fromkeys(types.VARIABLES, types.OBJECT), tree.Hole())
        except DslError:
            allowed = "a constant, a whole number from 0, `input`, `background` or `auto`"
            raise InputError(f"`{found[3]}` is no default for a {parameter.type}; that is {allowed}") from None
    return parameter


def _type(text: str, is_parameter: bool = False) -> Type:
    try:
        found = types.read_type(text)
    except (ValueError, RecursionError):
        raise InputError(f"cannot read the type `{text}`") from None
    is_function = is_parameter and (found.name == "Fn" or (found.name, len(found.arguments)) == ("Each", 1))
    for part in found.arguments if is_function else [found]:
        _require_known(part)
    if types.depth(found) > MAX_TYPE_DEPTH:
        raise InputError(f"the type `{text}` is nested too deeply")
    return found


def _require_known(type_: Type) -> None:
    if type_.name != "Tuple" and type_.name not in _ARITIES:
        hint = did_you_mean(type_.name.title(), _ARITIES) or f" (there are: {', '.join(types.SIMPLE)}, List, Table)"
        raise InputError(f"unknown type `{type_.name}`{hint}")
    if len(type_.arguments) != _ARITIES.get(type_.name, max(2, len(type_.arguments))):
        raise InputError(f"`{type_}` has the wrong number of types in its brackets")
    for part in type_.arguments:
        _require_known(part)
