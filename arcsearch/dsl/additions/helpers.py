"""A file of helpers as primitives, and a program that uses them with their definitions written out.

Like a primitive, a helper sees the `input` and the `background` of the place that calls it. So it has a further,
optional parameter for each that it uses.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

import numpy as np

from arcsearch.core.errors import InputError, Undefined
from arcsearch.dsl import terms
from arcsearch.dsl.additions.joining import joined, why_taken
from arcsearch.dsl.checker import BUILT_IN
from arcsearch.dsl.expressions.lowering import lowered
from arcsearch.dsl.interpreter import Interpreter
from arcsearch.dsl.primitive import Parameter, Primitive
from arcsearch.dsl.program import Compiled, compile_program, readings
from arcsearch.dsl.table import ADDED
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError
from arcsearch.grammar.parser import comments, parse
from arcsearch.grammar.printer import show, show_program

_INPUT = tree.Name("input")
_LONGEST_DOC = 200
_ANY_GRID = np.zeros((1, 1), np.int8)  # all conversions read the input's size, but those that need it mention `input`


@dataclass(frozen=True, eq=False)
class _Helper:
    """The function of a helper's entry in the table."""

    file: str
    definition: tree.Let
    function: terms.Function
    implicit: tuple[str, ...]

    def __call__(self, *arguments: Any) -> Any:
        names = dict(zip((*self.function.parameters, *self.implicit), arguments, strict=True))
        try:
            return Interpreter.run_nested(self.function.body, {"input": _ANY_GRID} | names)
        except DslError as error:
            raise Undefined(f"{self.file}:{error.span.line}:{error.span.column}: {error.message}") from None


def read_helpers(source: str, file: str) -> tuple[Primitive, ...]:
    """Each may call those above it, and what is in the table. A value that the file names is only for its helpers."""
    entries: list[Primitive] = []
    values: list[tree.Let] = []
    try:
        with ExitStack() as stack:
            for each in _definitions(source):
                if each.parameters:
                    entries.append(_entry(each, values, source, file))
                    stack.enter_context(joined(entries[-1:]))
                else:
                    values.append(each)
                    _checked(values, source)
    except DslError as error:
        raise InputError(error.render(source, file)) from None
    if not entries:
        raise InputError(f"{file}: it defines no helper; write one as in `let tall(o: Object) = height(o) > 3`")
    return tuple(entries)


def standalone(program: Compiled) -> Compiled:
    """With the definition of each helper that it takes from a file, unless that makes it too large."""
    if not ADDED.primitives or not (helpers := _used(program.term)):
        return program
    definitions = [each.definition for each in helpers]
    text = program.source
    if any(each.implicit for each in helpers) and (_needs_telling(program) or any(map(_needs_telling, helpers))):
        definitions = [_told_helper(each) for each in helpers]
        text = show_program(_told(program.tree, _calls(program.term)), comments(text))
    lines = text.split("\n")
    heading = list(takewhile(lambda line: line.lstrip().startswith("#"), lines))
    # A result that opens with a minus sign would go on with the definition above it.
    written = show_program(tree.Block(tuple(definitions), _INPUT)).removesuffix("\ninput\n")
    with suppress(DslError):
        rest = lines[len(heading) :]
        return compile_program("\n".join([*heading, written + ";" * "".join(rest).lstrip().startswith("-"), *rest]))
    return program


def standalone_source(source: str) -> str:
    """The same for any text. One that does not check stays as it is."""
    with suppress(DslError):
        return standalone(compile_program(source)).source if ADDED.primitives else source
    return source


def _definitions(source: str) -> Sequence[tree.Let]:
    """The file needs no result. If it is a whole program, that is passed over."""
    with suppress(DslError):
        return parse(f"{source}\ninput").definitions
    return parse(source).definitions


def _checked(definitions: Sequence[tree.Let], source: str) -> terms.Term:
    """The value of the last."""
    compiled = next(readings(tree.Block(tuple(definitions), _INPUT), source))
    if compiled.holes:
        raise DslError("a helper cannot have a hole", compiled.holes[0][0])
    assert isinstance(compiled.term, terms.Bind)
    return compiled.term.definitions[-1][1]


def _entry(written: tree.Let, values: Sequence[tree.Let], source: str, file: str) -> Primitive:
    if reason := why_taken(written.name):
        raise DslError(reason, written.span)
    definition = _closed(written, values)
    function = _checked([definition], source)
    assert isinstance(function, terms.Function)
    implicit = tuple(name for name in BUILT_IN if name in lowered(function, {}).free)
    *given, result = function.type.arguments
    parameters = [Parameter(name, type_, None) for name, type_ in zip(function.parameters, given, strict=True)]
    parameters += [Parameter(name, BUILT_IN[name], name) for name in implicit]
    listed = ", ".join(f"{name}: {type_}" + f" = {default}" * bool(default) for name, type_, default in parameters)
    above = reversed(source.split("\n")[: written.span.line - 1])
    remarks = [line.strip().lstrip("# ") for line in takewhile(lambda line: line.lstrip().startswith("#"), above)]
    doc = " ".join(reversed(remarks)).strip() or f"Is `{show(written.value)[:_LONGEST_DOC]}`."
    helper = _Helper(file, definition, function, implicit)
    signature = f"{written.name}({listed}) -> {result}"
    return Primitive(written.name, signature, tuple(parameters), result, doc, "", 1.0, helper, None)


def _closed(helper: tree.Let, values: Sequence[tree.Let]) -> tree.Let:
    """With the file's values that it needs inside it, where they hide no name of a program."""
    own = {each.name for each in helper.parameters}
    wanted = (_mentioned(helper.value) | BUILT_IN.keys()) - own
    needed: list[tree.Let] = []
    for each in reversed(values):
        if not wanted.isdisjoint(each.names):
            for name in sorted(own & {*each.names, *_mentioned(each.value)} - BUILT_IN.keys()):
                raise DslError(f"the parameter `{name}` hides a name that line {each.span.line} needs", helper.span)
            needed.insert(0, each)
            wanted |= _mentioned(each.value)
    return replace(helper, value=tree.Block(tuple(needed), helper.value)) if needed else helper


def _mentioned(node: tree.Node) -> set[str]:
    return {each.name for each in tree.walk(node) if isinstance(each, tree.Name)}


def _applied(term: terms.Term) -> Iterator[tuple[tree.Node, _Helper]]:
    for each in terms.walk(term):
        if isinstance(each, terms.Apply) and isinstance(each.primitive.function, _Helper):
            yield each.node, each.primitive.function


def _used(term: terms.Term) -> list[_Helper]:
    """Each after those that it calls."""
    found: dict[_Helper, None] = {}

    def visit(user: terms.Term) -> None:
        for _, helper in _applied(user):
            if helper not in found:
                visit(helper.function)
                found[helper] = None

    visit(term)
    return list(found)


def _needs_telling(user: Compiled | _Helper) -> bool:
    """Whether some call may mean another `input` or `background` than a definition at the top would see."""
    root, term = (user.tree, user.term) if isinstance(user, Compiled) else (user.definition, user.function)
    for node in tree.walk(root):
        names = node.names if isinstance(node, tree.Let | tree.Lambda) else [getattr(node, "name", None)]
        if not isinstance(node, tree.Name | tree.Call) and not BUILT_IN.keys().isdisjoint(names):
            return True
    return any(
        argument.node.span != each.node.span  # a default has the call's own place
        for each in terms.walk(term)
        if isinstance(each, terms.Apply) and isinstance(helper := each.primitive.function, _Helper)
        for argument in each.arguments[len(helper.function.parameters) :]
    )


def _calls(term: terms.Term) -> dict[tree.Span, tuple[tree.Node, _Helper]]:
    return {node.span: (node, helper) for node, helper in _applied(term) if helper.implicit}


def _told_helper(helper: _Helper) -> tree.Let:
    more = (tree.Parameter(name, tree.TypeName(BUILT_IN[name].name, ())) for name in helper.implicit)
    definition = _told(helper.definition, _calls(helper.function))
    return replace(definition, parameters=(*definition.parameters, *more))


def _told(node: tree.N, calls: Mapping[tree.Span, tuple[tree.Node, _Helper]]) -> tree.N:
    """With each of these calls given the `input` and the `background` that it left to their defaults."""

    def told(part: tree.Node) -> tree.Node:
        call, helper = calls.get(part.span, (None, None))
        if not (helper and isinstance(call, tree.Call) and isinstance(part, tree.Call | tree.Name)):
            return tree.map_children(part, told)
        written = tree.map_children(part, told) if isinstance(part, tree.Call) else call
        positional = (id(part) in stages) + sum(each.name is None for each in written.arguments)
        left = helper.implicit[max(0, positional - len(helper.function.parameters)) :]
        labels = {each.name for each in written.arguments}
        more = (tree.Argument(name, tree.Name(name)) for name in left if name not in labels)
        whole = replace(written, arguments=(*written.arguments, *more))
        if isinstance(part, tree.Call):
            return whole
        return tree.Lambda(tuple(show(each.value) for each in call.arguments), whole, span=part.span)  # a bare name

    stages = {id(stage) for each in tree.walk(node) if isinstance(each, tree.Pipe) for stage in each.stages}
    return tree.map_children(node, told)
