"""The one cost model. A word costs what its rarity in programs says, and a program pays once for what it repeats."""

import numpy as np

from arcsearch.dsl import types
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Form
from arcsearch.dsl.primitive import Primitive
from arcsearch.priors.geometry import AROUND
from arcsearch.search.symbolic.scoring.weights import weights

REPEAT_COST = 0.5
# Before anything is learned. A primitive that is not here costs what the table says.
GUESSES = {
    "Color": 1.0,
    "Direction": 0.8,
    "Axis": 0.6,
    "Abstraction": 0.3,
    "Bool": 0.3,
    "List": 0.3,
    "Vector": 0.1,
    **dict.fromkeys(("background", "filled", "color", "area", "[]", "==", "~", "list"), 0.4),
    "if": 1.5,
    "(,)": 0.1,
    "Int": 0.4,
    "Grid": 1.0,
    "outer": 0.5,
}


def _name(expr: Expr) -> str:
    head = expr.head
    if type(head) is Primitive:
        return head.name
    if type(head) is e.Literal:
        return "Direction" if expr.type == types.VECTOR and expr.value in AROUND else expr.type.name
    if type(head) is e.Variable:
        return "background" if expr is e.BACKGROUND else "outer" if head.name.startswith("outer") else ""
    return "list" if head is Form.LIST else "if" if head is Form.BRANCH else ""


def word(expr: Expr) -> str:
    """What the expression's head is called in the weights. It is empty for what takes no choosing."""
    return (name := _name(expr)) and f"{name}: {expr.type.name}"


def guessed_cost(expr: Expr) -> float:
    return GUESSES.get(_name(expr), expr.head.cost if type(expr.head) is Primitive else 0.6)


def word_cost(name: str) -> float:
    return weights().words.get(name, 1.0)


def _number_cost(number: int) -> float:
    return 0.25 * abs(number).bit_length() + 0.2 * (number < 0)


def _spelling_cost(expr: Expr) -> float:
    name, value = _name(expr), expr.value
    if name == "Int":
        return _number_cost(value)
    if name == "Vector":
        return 2 * GUESSES["Int"] + _number_cost(value[0]) + _number_cost(value[1])
    if name == "Grid":
        return float(0.12 * (value.size + len(value) + 1) + 0.2 * np.count_nonzero(value >= 0))
    return 0.0


def written_part(argument: Expr) -> Expr:
    """What a programmer chose to put there: a function's body, and no conversion."""
    argument = e.bare(argument)
    return e.bare(argument.arguments[0]) if type(argument.head) is e.Function else argument


def contexts(expr: Expr) -> list[tuple[str, Expr]]:
    """A call's given arguments, each after the name of its place."""
    if type(expr.head) is not Primitive:
        return []
    pairs = zip(expr.arguments, expr.head.parameters, strict=True)
    return [(f"{expr.name} {at.name}", written_part(each)) for each, at in pairs if not e.is_default(each, at)]


def own_cost(expr: Expr) -> float:
    """Of the head, and for how unusual the heads of its arguments are in their places."""
    if not (name := word(expr)):
        return 0.0
    learned = weights()
    total = learned.words.get(name) or guessed_cost(expr)
    for context, argument in contexts(expr):
        if (changes := learned.contexts.get(context)) and (inner := word(argument)):
            total += changes.get(inner, changes.get("", 0.0))
    return total + (_spelling_cost(expr) if type(expr.head) is e.Literal else 0.0)


def _parts(expr: Expr) -> list[Expr]:
    return [] if type(expr.head) is e.Hole else e.given(expr)


def cost(expr: Expr) -> float:
    """With nothing shared, which is what adds up as expressions are put together."""
    if expr.cost is None:
        expr.cost = own_cost(expr) + sum(map(cost, _parts(expr)))
    return expr.cost


def length(expr: Expr, seen: set[Expr] | None = None) -> float:
    """The description length of a whole program. What stands in it again could be named."""
    seen = set() if seen is None else seen
    if expr in seen:
        return min(cost(expr), REPEAT_COST) if expr.arguments else cost(expr)
    seen.add(expr)
    parts = _parts(expr)
    rebinds = expr.head in (e.Let("input"), e.Function(("input",)))
    inner = [length(parts.pop(), set())] if rebinds else []
    return own_cost(expr) + sum(inner) + sum([length(each, seen) for each in parts])
