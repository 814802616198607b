"""What else a call could have been: another primitive, or other arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

from arcsearch.dsl import terms, types
from arcsearch.dsl.conversions import conversion
from arcsearch.dsl.primitive import Primitive
from arcsearch.dsl.table import CONSTANTS, PRIMITIVES
from arcsearch.dsl.types import Type
from arcsearch.grammar import tree
from arcsearch.search.symbolic.mend.constants import Option

_OPERATORS = {name for name in PRIMITIVES if not name.isidentifier()} | {"and", "or", "not", "in"}
_SMALL_NUMBERS = (0, 1, 2, 3)


def other_functions(
    name: str, positional: int, labels: Sequence[str], checked: terms.Apply | None = None
) -> Iterator[tuple[float, str]]:
    """The primitives that could take these arguments; the more like the one written, the cheaper.

    `checked` is the call with its types, if the program has them. It only spares the checker hopeless cases.
    """
    own = [checked.primitive] if checked else PRIMITIVES.get(name, [])
    given = [_written_type(each) for each in checked.arguments[:positional]] if checked else []
    spelled_alike = [] if own else get_close_matches(name, PRIMITIVES)
    for other, entries in PRIMITIVES.items():
        if (other in _OPERATORS) == (name in _OPERATORS):
            able = [each for each in entries if _takes(each, positional, labels) and _suits(each, given)]
            costs = [_unlikeness(each, old, positional) for each in able for old in own]
            if able:
                yield 1.0 if other in spelled_alike else min(costs, default=3.5), other


def _takes(entry: Primitive, positional: int, labels: Sequence[str]) -> bool:
    rest = entry.parameters[positional:]
    needed = {each.name for each in rest if each.default is None}
    return positional <= len(entry.parameters) and needed <= set(labels) <= {each.name for each in rest}


def _written_type(argument: terms.Term) -> Type:
    while isinstance(argument, terms.Convert | terms.Always):
        argument = argument.value
    return argument.type


def _suits(entry: Primitive, given: Sequence[Type]) -> bool:
    def accepts(wanted: Type, found: Type) -> bool:
        if found.name == "Fn":
            return wanted.name in ("Fn", "Each")
        wanted = wanted.arguments[0] if wanted.name == "Each" else wanted
        if types.is_concrete(wanted):
            return conversion(found, wanted) is not None
        return types.unify(wanted, found, {})

    return all(accepts(parameter.type, found) for parameter, found in zip(entry.parameters, given, strict=False))


def _unlikeness(new: Primitive, old: Primitive, positional: int) -> float:
    wants = [[each.type for each in entry.parameters[:positional]] for entry in (new, old)]
    return 1.5 + 0.5 * (wants[0] != wants[1]) + 1.0 * (new.result != old.result)


def other_arguments(call: tree.Call, piped: bool, checked: terms.Apply | None) -> Iterator[Option]:
    """The call with two arguments exchanged, one left out, or a default overridden by a constant."""
    given = call.arguments
    for n, argument in enumerate(given):
        if argument.name or n == len(given) - 1:
            yield 2.0, replace(call, arguments=given[:n] + given[n + 1 :])
        if n and not argument.name:
            yield 2.5, replace(call, arguments=(*given[: n - 1], argument, given[n - 1], *given[n + 1 :]))
    labels = [each.name for each in given]
    for parameter in checked.primitive.parameters[piped + labels.count(None) :] if checked else ():
        if parameter.name not in labels:
            for value in _constants_of(parameter.type):
                yield 3.0, replace(call, arguments=(*given, tree.Argument(parameter.name, value)))


def _constants_of(type_: Type) -> Iterator[tree.Expr]:
    type_ = type_.arguments[0] if type_.name == "Each" else type_
    yield from map(tree.Number, _SMALL_NUMBERS if type_ == types.INT else ())
    yield from (tree.Name(name) for name, constant in CONSTANTS.items() if constant.type == type_)
