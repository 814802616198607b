"""Making expressions with the checker: from checked terms, from text with named holes, and by a primitive's name."""

import re
from collections.abc import Callable, Hashable, Mapping
from functools import cache

from arcsearch.dsl import terms
from arcsearch.dsl.checker import BUILT_IN, Checker
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Form, make
from arcsearch.dsl.guesses import Guesses
from arcsearch.dsl.table import PRIMITIVES
from arcsearch.dsl.types import Type
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError
from arcsearch.grammar.parser import parse

_NAMED_HOLE = re.compile(r"\?(\w+)(?:@(\d+))?")
Shapes = tuple[tuple[Type, tuple[str, ...]], ...]  # each argument's type, and its parameters if it is a function


def lowered(term: terms.Term, known: Mapping[str, Expr], blank: Callable[[terms.Blank], Expr] | None = None) -> Expr:
    """A checked term as an expression, with `known` expressions for some variables. Pipelines become calls."""

    def each(parts: tuple[terms.Term, ...]) -> tuple[Expr, ...]:
        return tuple([lowered(part, known, blank) for part in parts])

    match term:
        case terms.Literal():
            return e.literal(term.value, term.type)
        case terms.Variable():
            return known.get(term.name) or e.variable(term.name, term.type)
        case terms.Apply():
            return make(term.primitive, each(term.arguments), term.type)
        case terms.Convert():
            return e.converted(lowered(term.value, known, blank), term.type)
        case terms.Always():
            return make(Form.ALWAYS, each((term.value,)), term.type)
        case terms.Function():
            return make(e.Function(term.parameters), each((term.body,)), term.type)
        case terms.Collect():
            form = Form.LIST if term.keys is None else Form.TABLE
            return make(form, each((*(term.keys or ()), *term.items)), term.type)
        case terms.Branch(node=tree.Operation(operator)):
            second = term.then if operator == "and" else term.otherwise
            return make(PRIMITIVES[operator][0], each((term.condition, second)), term.type)
        case terms.Branch():
            return make(Form.BRANCH, each((term.condition, term.then, term.otherwise)), term.type)
        case terms.Invoke():
            arguments = each(term.arguments)
            helper = e.variable(term.helper, Type("Fn", (*(part.type for part in arguments), term.type)))
            return make(Form.INVOKE, (helper, *arguments), term.type)
        case terms.Bind():
            return _block(term, known, blank)
        case terms.Blank() if blank:
            return blank(term)
    raise ValueError("a program with holes has no expression until they are named")


def _block(term: terms.Bind, known: Mapping[str, Expr], blank: Callable[[terms.Blank], Expr] | None) -> Expr:
    definitions = []
    for name, value in term.definitions:
        if name == terms.PIPED:
            known = {**known, name: lowered(value, known, blank)}
        else:
            definitions.append((name, lowered(value, known, blank)))
    body = lowered(term.result, known, blank)
    for name, defined in reversed(definitions):
        body = make(e.Let(name), (defined, body), body.type)
    return body


def read(text: str, hole: Callable[[str, int | None], Expr] | None = None, **scope: Type) -> Expr:
    """An expression of any type. `hole` gives the expression for each `?name` or `?name@limit` in the text."""
    known: dict[str, Expr] = {}

    def renamed(found: re.Match[str]) -> str:
        assert hole is not None
        known[f"_{found[1]}"] = known.get(f"_{found[1]}") or hole(found[1], int(found[2]) if found[2] else None)
        return f"_{found[1]}"

    return _checked(parse(_NAMED_HOLE.sub(renamed, text)), scope, known)


def _checked(node: tree.Expr, scope: Mapping[str, Type], known: Mapping[str, Expr]) -> Expr:
    """Like a program, it may need a second guess at which overload a function is meant for."""
    guesses = Guesses()
    errors: list[DslError] = []
    names = {**BUILT_IN, **scope, **{name: known[name].type for name in known}}
    while not errors or guesses.advance():
        try:
            return lowered(Checker(guesses).infer(node, names), known)
        except DslError as error:
            errors.append(error)
    raise errors[0]


def is_operator(name: str) -> bool:
    return not name.isidentifier() or name in tree.WORD_OPERATORS


def call(name: str, /, *arguments: Expr, **labelled: Expr) -> Expr:
    """A call or an operation as the checker would read it, with its overload, defaults and conversions."""
    given = (*arguments, *labelled.values())
    shapes = tuple([(each.type, each.head.parameters if type(each.head) is e.Function else ()) for each in given])
    bodies = [each.arguments[0] if type(each.head) is e.Function else each for each in given]
    pattern = call_pattern(name, (*[None] * len(arguments), *labelled), shapes)
    return e.filled(pattern, lambda hole: bodies[hole.head.axis] if _is_argument(hole) else None)  # type: ignore[union-attr]


def _is_argument(hole: Expr) -> bool:
    return isinstance(hole.head, e.Hole) and hole.head.name == "argument"


def call_pattern(name: str, labels: tuple[str | None, ...], shapes: Shapes) -> Expr:
    """The call with a numbered hole for each argument, or for its body if `shapes` gives it parameters."""
    return _call_pattern(name, labels, shapes, tuple(PRIMITIVES.get(name, ())))


@cache
def _call_pattern(name: str, labels: tuple[str | None, ...], shapes: Shapes, _meanings: Hashable) -> Expr:
    known, nodes = {}, []
    for place, (type_, parameters) in enumerate(shapes):
        known[f"_{place}"] = make(e.Hole("argument", place), (), type_.arguments[-1] if parameters else type_)
        nodes.append(tree.Lambda(parameters, tree.Name(f"_{place}")) if parameters else tree.Name(f"_{place}"))
    if is_operator(name):
        return _checked(tree.Operation(name, tuple(nodes)), {}, known)
    return _checked(tree.Call(name, tuple(map(tree.Argument, labels, nodes))), {}, known)
