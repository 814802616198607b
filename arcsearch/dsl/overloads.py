"""Matching a call's arguments to the parameters of a primitive or a helper."""

from collections.abc import Sequence
from typing import NamedTuple

from arcsearch.dsl import types
from arcsearch.dsl.conversions import conversion
from arcsearch.dsl.primitive import Parameter
from arcsearch.dsl.terms import Term
from arcsearch.dsl.types import Bindings, Type
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError, did_you_mean


class Given(NamedTuple):
    """An argument. `term` is None until its parameter is known: a function, a hole or an empty list."""

    label: str | None
    node: tree.Expr
    term: Term | None
    names_function: bool = False


class Match(NamedTuple):
    arguments: list[Given | None]  # one for each parameter
    bindings: Bindings
    conversions: int


class Mismatch(NamedTuple):
    progress: int  # how much did fit, to report the overload that came closest
    error: DslError


def match(name: str, parameters: Sequence[Parameter], given: Sequence[Given], span: tree.Span) -> Match | Mismatch:
    placed: list[Given | None] = [None] * len(parameters)
    names = [parameter.name for parameter in parameters]
    for position, argument in enumerate(given):
        problem = None
        if argument.label is not None and argument.label not in names:
            hint = did_you_mean(argument.label, names) or f"; it has {', '.join(names)}"
            problem = f"`{name}` has no parameter `{argument.label}`{hint}"
        elif argument.label is None and position >= len(parameters):
            problem = f"`{name}` takes at most {len(parameters)} argument(s), found {len(given)}"
        elif argument.label is None and any(earlier.label for earlier in given[:position]):
            problem = "an argument after a named one must be named too"
        elif placed[slot := names.index(argument.label) if argument.label else position]:
            problem = f"`{names[slot]}` is given twice"
        if problem:
            return Mismatch(position - 100, DslError(problem, argument.node.span))
        placed[slot] = argument

    bindings: Bindings = {}
    conversions = progress = 0
    failure = None
    for parameter, supplied in zip(parameters, placed, strict=True):
        if supplied is None:
            if parameter.default is None:
                progress -= 3
                failure = failure or DslError(f"`{name}` needs `{parameter.name}: {parameter.type}`", span)
        elif (cost := _fit(supplied, parameter.type, bindings)) is not None:
            conversions += cost
            progress += 2 - cost
        else:
            found = supplied.term.type if supplied.term else "a function"
            failure = failure or type_error(types.substitute(parameter.type, bindings), found, supplied.node, name)
    return Mismatch(progress, failure) if failure else Match(placed, bindings, conversions)


def _fit(given: Given, wanted: Type, bindings: Bindings) -> int | None:
    """0 if the argument fits as it is, 1 if it fits when converted."""
    if given.names_function and wanted.name == "Fn":
        return 0
    if given.term is None:
        is_function = given.names_function or isinstance(given.node, tree.Lambda)
        return 0 if not is_function or wanted.name in ("Fn", "Each") else None
    if wanted.name == "Each":
        wanted = wanted.arguments[0]
    trial = dict(bindings)
    if types.unify(wanted, given.term.type, trial):
        bindings.update(trial)
        return 0
    return 1 if conversion(given.term.type, types.substitute(wanted, bindings)) else None


_ADVICE = {
    (types.COLOR, types.INT): "colors have names: 0 black, 1 blue, 2 red, 3 green, 4 yellow, 5 gray, 6 magenta, "
    "7 orange, 8 azure, 9 maroon",
    (types.MASK, types.COLOR): "`cells(color)` is the mask of a color",
    (types.MASK, types.GRID): "`filled(grid)` is the mask of what is not background",
    (types.OBJECTS, types.MASK): "`parts(mask)`, `pixels(mask)` and `object(mask)` make objects of a mask",
    (types.OBJECT, types.MASK): "`object(mask)` makes one object of a mask",
    (types.OBJECT, types.OBJECTS): "pick one, as with `largest(list)` or `list[0]`",
}


def type_error(wanted: Type, found: Type | str, node: tree.Node, within: str = "") -> DslError:
    plain = wanted.arguments[0] if wanted.name == "Each" else wanted
    advice = _ADVICE.get((plain, found)) if isinstance(found, Type) else None
    expected = "Grid, Mask or Object" if plain.name == "Image" else str(plain)
    if wanted.name == "Each":
        expected += " (or a function from Object to that)"
    subject = f"`{within}` " if within else ""
    return DslError(f"{subject}expected {expected}, found {found}{f'; {advice}' if advice else ''}", node.span)
