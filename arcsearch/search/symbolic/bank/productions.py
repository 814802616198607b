"""The ways to make a value of a type from smaller ones: the primitive table, with its type variables filled in."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import product
from typing import NamedTuple

from arcsearch.dsl import types as t
from arcsearch.dsl.batched import readers
from arcsearch.dsl.batched.rows import FORMS
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import call, call_pattern
from arcsearch.dsl.primitive import Primitive
from arcsearch.dsl.table import PRIMITIVES
from arcsearch.dsl.types import Type
from arcsearch.grammar.errors import DslError
from arcsearch.search.symbolic.budget import start_up
from arcsearch.search.symbolic.scoring.costs import cost

PARAMETERS = ("each", "other", "third")
OPTION_COST = 0.5  # for naming an optional argument
_CHOICES = {
    "T": (t.OBJECT, t.COLOR, t.INT, t.KIND, t.SHAPE, t.DIRECTION, t.VECTOR, t.GRID, t.MASK),
    "U": (t.COLOR, t.INT, t.SHAPE, t.OBJECT, t.GRID),
    "Image": t.IMAGES,
}
_ARRAYS = (t.MASK, t.INT, t.COLOR, t.BOOL, t.VECTOR, t.DIRECTION, t.OBJECT, t.REGION, t.list_of(t.DIRECTION))


class Production(NamedTuple):
    """A call with a numbered hole for each of `wants`. For a function, the hole is its body."""

    pattern: Expr
    wants: tuple[Type, ...]
    cost: float
    batched: tuple[bool, ...]  # whether many fillings of the hole can be run at once

    def filled(self, fillings: list[Expr]) -> Expr:
        return e.filled(self.pattern, lambda hole: fillings[hole.head.axis])  # type: ignore[union-attr]


def productions(result: Type) -> tuple[Production, ...]:
    """Cheapest first. A primitive that joins the table later is among them."""
    return _productions(result, tuple([entry for entries in PRIMITIVES.values() for entry in entries]))


@cache
def _productions(result: Type, entries: tuple[Primitive, ...]) -> tuple[Production, ...]:
    found: list[Production] = []
    with start_up():
        for entry in entries:
            if t.unify(entry.result, result, bindings := t.Bindings()):
                found += _calls(entry, result, bindings)
    if result.name == "List":
        holes = [e.make(e.Hole("argument", place), (), result.arguments[0]) for place in range(2)]
        found.append(Production(e.items(*holes), result.arguments * 2, cost(e.items(*holes)), (False, False)))
    if result.name == "Tuple":
        holes = [e.make(e.Hole("argument", place), (), each) for place, each in enumerate(result.arguments)]
        found.append(Production(call("(,)", *holes), result.arguments, 0.0, (False,) * len(holes)))
    return tuple(sorted(found, key=lambda each: each.cost + len(each.wants) / 2))


def _readings(type_: Type) -> tuple[Type, ...]:
    """An action's detail is one value, or a function of the target. Single steps stand for lists of any vectors."""
    if type_.name == "Each":
        return type_.arguments[0], t.function(t.OBJECT, type_.arguments[0])
    return (t.list_of(t.DIRECTION), type_) if type_ == t.list_of(t.VECTOR) else (type_,)


def _calls(entry: Primitive, result: Type, bindings: t.Bindings) -> Iterator[Production]:
    """One for each choice of types, with the required arguments alone or with one optional argument."""
    required = [n for n, each in enumerate(entry.parameters) if each.default is None]
    optional = [n for n, each in enumerate(entry.parameters) if each.default not in (None, "background")]
    form = FORMS.get(entry)
    for given in (required, *([*required, n] for n in optional)):
        labels = tuple([None if n in required else entry.parameters[n].name for n in given])
        open_ = sorted(set().union(*(t.variables_in(entry.parameters[n].type) for n in given)) - bindings.keys())
        for chosen in product(*(_CHOICES[name] for name in open_)):
            for declared in product(*(_readings(entry.parameters[n].type) for n in given)):
                wants = tuple(
                    [t.substitute(each, bindings | dict(zip(open_, chosen, strict=True))) for each in declared]
                )
                shapes = tuple(
                    [(each, PARAMETERS[: len(each.arguments) - 1] if each.name == "Fn" else ()) for each in wants]
                )
                with suppress(DslError, TypeError):  # a default such as `by: area` suits only some items
                    pattern = call_pattern(entry.name, labels, shapes)
                    if pattern.head is entry and pattern.type == result:
                        is_first_order = not any(each.type.name in ("Fn", "Each") for each in pattern.arguments)
                        varies = [not form or readers.fixed not in form.readers[n : n + 1] for n in given]
                        batched = [
                            is_first_order and a and want in _ARRAYS for a, want in zip(varies, wants, strict=True)
                        ]
                        yield Production(
                            pattern, wants, cost(pattern) + OPTION_COST * (given != required), tuple(batched)
                        )
