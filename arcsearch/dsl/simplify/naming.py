"""Definitions for what an expression repeats or says at length, named for what they hold."""

from collections import Counter

from arcsearch.dsl.checker import BUILT_IN
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Form
from arcsearch.dsl.primitive import Primitive
from arcsearch.dsl.simplify.scopes import bound_for, define, names_in, renamed, unused, with_variable
from arcsearch.dsl.simplify.sentences import name_for
from arcsearch.dsl.simplify.writing import is_step
from arcsearch.dsl.table import CONSTANTS

MIN_SHARED = 14  # characters; `filled(input)` is as short as any name for it
MIN_LONG = 28
MAX_CALL = 90

_NUMBERED = "outer"  # how the names that the search makes up begin; those of a user stay
_UNNAMED = (Form.CONVERT, Form.ALWAYS)

# A definition is always evaluated, so only these, which cannot fail, may move out of a place that might not be.
_TOTAL = frozenset({"objects", "rows", "columns", "filled", "cells", "colors", "color", "flip", "everywhere"})


def with_names(expr: Expr, eager: bool = False) -> Expr:
    """If `eager`, every function is taken to be called. The result may then fail where a list is empty."""
    return _Namer({*names_in(expr), *CONSTANTS, *BUILT_IN}, eager).block(expr)


class _Namer:
    def __init__(self, taken: set[str], eager: bool) -> None:
        self._taken, self._eager = taken, eager
        self._lengths: dict[Expr, int] = {}

    def block(self, expr: Expr) -> Expr:
        """With definitions at its top, and at the top of the blocks within it."""
        definitions: dict[Expr, Expr] = {}
        reads, sure = _reads(expr, self._eager)

        def visit(part: Expr, bound: frozenset[str]) -> Expr:
            if not part.arguments:
                return part
            whole = e.with_arguments(part, tuple(visit(each, inner) for each, inner in _scoped(part, bound)))
            if part.free & bound or not (part in sure or _is_total(part)):
                return whole
            if part.name and self._length(whole) - self._length(whole.arguments[0]) * is_step(whole) > MAX_CALL:
                whole = e.with_arguments(whole, tuple(map(shortened, whole.arguments, part.arguments)))
            is_shared = reads[part] > 1 and self._length(whole) >= MIN_SHARED and part.head not in _UNNAMED
            is_shared = is_shared and type(part.head) is not e.Function and not _names_itself(whole)
            return variable_for(whole) if is_shared else whole

        def shortened(argument: Expr, before: Expr) -> Expr:
            if argument.head in _UNNAMED:
                return e.with_arguments(argument, (shortened(argument.arguments[0], before.arguments[0]),))
            is_long = argument.name and not is_step(argument) and self._length(argument) >= MIN_LONG
            is_long = is_long or type(argument.head) is e.Let
            return variable_for(argument) if is_long and before in sure else argument

        def variable_for(value: Expr) -> Expr:
            if value not in definitions:
                definitions[value] = e.variable(self._fresh(name_for(value)), value.type)
            return definitions[value]

        result = self._within(visit(expr, frozenset()))
        for value, variable in reversed(definitions.items()):
            (name,) = variable.free
            result = define(name, self._within(value), result)
        return result

    def _within(self, expr: Expr) -> Expr:
        """With better names for its own variables, and definitions in its blocks."""
        head = expr.head
        if type(head) is e.Let:
            name, (value, body) = head.name, expr.arguments
            if type(value.head) is e.Variable and not value.free & BUILT_IN.keys() and name.startswith(_NUMBERED):
                return self.block(with_variable(body, name, lambda _: value))
            if name.startswith(_NUMBERED):
                name = self._fresh(name_for(value))
                body = renamed(body, head.name, name)
            return define(name, self._within(value), self.block(body))
        if type(head) is e.Function:
            names, (body,) = list(head.parameters), expr.arguments
            for place, old in enumerate(names):
                if old.startswith(_NUMBERED):
                    names[place] = self._fresh(expr.type.arguments[place].name.lower())
                elif old == "item":  # from a function that was given by its name
                    names[place] = unused("x" if "o" in names_in(body) else "o", {*names, *names_in(body)})
                body = renamed(body, old, names[place])
            body = self.block(body) if "input" in names else self._within(body)
            return e.make(e.Function(tuple(names)), (body,), expr.type)
        return e.with_arguments(expr, tuple(map(self._within, expr.arguments)))

    def _fresh(self, stem: str) -> str:
        self._taken.add(name := unused(stem, self._taken))
        return name

    def _length(self, expr: Expr) -> int:
        """About how many characters it is written in."""
        if expr not in self._lengths:
            if type(expr.head) is e.Literal:
                own = expr.value.size if expr.type.name == "Grid" else 1 if expr.type.name == "Int" else 5
            else:
                own = -2 if expr.head in _UNNAMED else len(getattr(expr.head, "name", "  "))
            self._lengths[expr] = own + sum(self._length(each) + 2 for each in e.given(expr))
        return self._lengths[expr]


def _names_itself(value: Expr) -> bool:
    """`background_cells` says no more than `cells(background)`."""
    return value.name == "cells" and not any(each.arguments for each in value.arguments) and len(e.given(value)) == 1


def _scoped(expr: Expr, bound: frozenset[str]) -> list[tuple[Expr, frozenset[str]]]:
    return [(each, bound.union(bound_for(expr, place))) for place, each in enumerate(expr.arguments)]


def _reads(root: Expr, eager: bool) -> tuple[Counter[Expr], set[Expr]]:
    """How often each part that means the same at the top is written, and those of them that are sure to be run."""
    reads: Counter[Expr] = Counter()
    sure: set[Expr] = set()
    pending: list[tuple[Expr, frozenset[str], bool, bool]] = [(root, frozenset(), True, True)]
    while pending:
        expr, bound, is_sure, counts = pending.pop()
        if not expr.free & bound:
            if expr in reads and (expr in sure or not is_sure) and expr.head not in _UNNAMED:
                reads[expr] += counts
                continue
            reads[expr] += counts
            counts = counts and (reads[expr] == 1 or expr.head in _UNNAMED)
            sure.update([expr] * is_sure)
        is_lazy = expr.head is Form.BRANCH or expr.name in ("and", "or")
        for place, (each, inner) in enumerate(_scoped(expr, bound)):
            runs = is_sure and (eager or type(expr.head) is not e.Function) and not (is_lazy and place)
            pending.append((each, inner, runs, counts))
    return reads, sure


def _is_total(expr: Expr) -> bool:
    is_plain = expr.name in _TOTAL if type(expr.head) is Primitive else not expr.arguments
    return is_plain and all(map(_is_total, expr.arguments))
