"""Matching a call's arguments to the parameters of a primitive or a helper."""

from collections.abc import Sequence
from typing import NamedTuple

from arcsearch.dsl import types
from arcsearch.dsl.advice import type_error
from arcsearch.dsl.conversions import conversion
from arcsearch.dsl.primitive import Parameter
from arcsearch.dsl.terms import Term
from arcsearch.dsl.types import Bindings, Type
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError, did_you_mean

# A name that is both a value and a function is the value wherever that fits, so a new primitive cannot take it over.
_AS_FUNCTION = 100


class Given(NamedTuple):
    """An argument. `term` is None until its parameter is known: a function, a hole or an empty list."""

    label: str | None
    node: tree.Expr
    term: Term | None
    names_function: bool = False
    piped: bool = False

    @property
    def found(self) -> Type | str:
        if self.term:
            return self.term.type
        if isinstance(self.node, tree.Name):
            return f"the function `{self.node.name}`, which needs its arguments"
        return {tree.Hole: "a hole", tree.Items: "a list"}.get(type(self.node), "a function")


class Match(NamedTuple):
    arguments: list[Given | None]  # one for each parameter
    bindings: Bindings
    conversions: int


class Mismatch(NamedTuple):
    progress: int  # how much did fit, to report the overload that came closest
    error: DslError
    misfit: tuple[Given, Parameter] | None = None  # when the fault is an argument's type


def match(name: str, parameters: Sequence[Parameter], given: Sequence[Given], span: tree.Span) -> Match | Mismatch:
    placed: list[Given | None] = [None] * len(parameters)
    names = [parameter.name for parameter in parameters]
    for position, argument in enumerate(given):
        problem = None
        if argument.label is not None and argument.label not in names:
            hint = did_you_mean(argument.label, names) or f"; it has {', '.join(names)}"
            problem = f"`{name}` has no parameter `{argument.label}`{hint}"
        elif argument.label is None and position >= len(parameters):
            problem = f"`{name}` takes only {', '.join(f'`{each}`' for each in names)}, found {len(given)} arguments"
            problem += ", counting the one that `|>` passes" if given[0].piped else ""
        elif argument.label is None and any(earlier.label for earlier in given[:position]):
            problem = "an argument after a named one must be named too"
        elif placed[slot := names.index(argument.label) if argument.label else position]:
            problem = f"`{names[slot]}` is given twice" + (
                ": `|>` passes it too" if slot == 0 and given[0].piped else ""
            )
        if problem:
            fitting = sum(_fit(*each, {}) is not None for each in _pairs(placed, parameters))
            return Mismatch(fitting - 100, DslError(problem, argument.node.span))
        placed[slot] = argument

    forward = _match_types(name, parameters, placed, span, {})
    if isinstance(forward, Mismatch) and forward.misfit and not types.is_concrete(parameters[0].type):
        # A later argument may fix the type to which an earlier one converts, as in `down == (1, 0)`.
        for parameter, supplied in zip(parameters[1:], placed[1:], strict=True):
            bindings: Bindings = {}
            fixes = supplied and supplied.term and types.unify(parameter.type, supplied.term.type, bindings)
            if fixes and isinstance(backward := _match_types(name, parameters, placed, span, bindings), Match):
                return backward._replace(conversions=backward.conversions + len(parameters))
    return forward


def _pairs(placed: list[Given | None], parameters: Sequence[Parameter]) -> list[tuple[Given, Type]]:
    return [(given, parameter.type) for given, parameter in zip(placed, parameters, strict=True) if given]


def _match_types(
    name: str, parameters: Sequence[Parameter], placed: list[Given | None], span: tree.Span, bindings: Bindings
) -> Match | Mismatch:
    conversions = progress = 0
    missing = misfit = None
    for parameter, supplied in zip(parameters, placed, strict=True):
        if supplied is None:
            if parameter.default is None:
                progress -= 3
                missing = missing or parameter
        elif (cost := _fit(supplied, parameter.type, bindings)) is not None:
            conversions += cost
            progress += 1 if cost else 2
        elif misfit is None:
            misfit = supplied, parameter._replace(type=types.substitute(parameter.type, bindings))
    if misfit:
        return Mismatch(progress, _misfit_error(name, misfit[0], [misfit[1]]), misfit)
    if missing:
        return Mismatch(progress, DslError(f"`{name}` needs `{missing.name}: {missing.type}`", span))
    return Match(placed, bindings, conversions)


def closest(name: str, mismatches: Sequence[Mismatch]) -> DslError:
    """The error of the overload that came closest. Those that fail alike on one argument share a message."""
    best = max(mismatches, key=lambda each: each.progress)
    if best.misfit is None:
        return best.error
    misfits = [each.misfit for each in mismatches if each.misfit and each.progress == best.progress]
    return _misfit_error(name, best.misfit[0], [parameter for given, parameter in misfits if given is best.misfit[0]])


def _misfit_error(name: str, given: Given, parameters: Sequence[Parameter]) -> DslError:
    subject = f"`{name}`"
    if given.piped:
        subject = f"from the left of `|>`, {subject}"
    elif name.isidentifier() and len({each.name for each in parameters}) == 1 and name not in tree.WORD_OPERATORS:
        subject = f"for `{parameters[0].name}`, {subject}"
    return type_error([each.type for each in parameters], given.found, given.node, subject)


def means_function(given: Given, detail: Type) -> bool:
    """Whether an action's detail is a function. `left` is one only where its value, a direction, does not fit."""
    if given.names_function:
        return given.term is None or conversion(given.term.type, detail) is None
    return isinstance(given.node, tree.Lambda)


def _fit(given: Given, wanted: Type, bindings: Bindings) -> int | None:
    """0 if the argument fits as it is, and more if it has to be converted."""
    if given.names_function and wanted.name == "Fn":
        return 0 if given.term is None else _AS_FUNCTION
    if wanted.name == "Each":
        wanted = wanted.arguments[0]
        if means_function(given, wanted):
            # Of the names that are values too, only `left` and `right` are useful functions of an object.
            return 0 if given.term is None else _AS_FUNCTION if wanted == types.INT else None
    if given.term is None:
        if isinstance(given.node, tree.Items):
            return 0 if wanted.name in ("List", "T", "U") else 1 if wanted in (types.MASK, types.REGION) else None
        return 0 if isinstance(given.node, tree.Hole) or wanted.name == "Fn" else None
    if (wanted.name, given.term.type) == ("Image", types.OBJECTS):
        bindings.setdefault("Image", types.MASK)
    trial = dict(bindings)
    if types.unify(wanted, given.term.type, trial):
        bindings.update(trial)
        return 0
    return 1 if conversion(given.term.type, types.substitute(wanted, bindings)) else None
