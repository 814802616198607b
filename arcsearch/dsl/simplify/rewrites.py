"""Shorter ways to say the same, as patterns and their replacements under the name of the outermost call."""

from collections.abc import Iterator

from arcsearch.dsl import types
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Form
from arcsearch.dsl.primitive import Primitive
from arcsearch.dsl.simplify.patterns import Bindings, Computed, built, matched
from arcsearch.dsl.table import CONSTANTS
from arcsearch.grammar.errors import DslError
from arcsearch.priors.geometry import AXES, DIRECTIONS

Rules = dict[str, dict[str, str]]

ALWAYS: Rules = {
    "~": {"~~a": "a"},
    "&": {"~a & ~b": "~(a | b)", "a & ~b": "a - b", "~b & a": "a - b"},
    "|": {
        "(a & m) | (b & m)": "(a | b) & m",
        "(m & a) | (m & b)": "m & (a | b)",
        "ray(m, a, until: u, tips: t) | ray(m, b, until: u, tips: t)": "ray(m, both(a, b), until: u, tips: t)",
        "halo(m, a) | halo(m, b)": "halo(m, both(a, b))",
        "near(m, a) | near(m, b)": "near(m, both(a, b))",
        "border(m, a) | border(m, b)": "border(m, both(a, b))",
    },
    "-": {"a - ~b": "a & b", "a - 0": "a", "a - _n": "a + negated(_n)", "--a": "a"},
    "+": {"a + 0": "a", "0 + a": "a", "a + (0, 0)": "a", "a + _n": "a - negated(_n)", "a + -b": "a - b"},
    "*": {"a * 1": "a", "1 * a": "a", "a * (n, n)": "a * n", "a * -1": "-a", "-1 * a": "-a"},
    "/": {"a / 1": "a", "a / (n, n)": "a / n"},
    "==": {"a == true": "a", "a == false": "not a"},
    "not": {
        "not not a": "a",
        "not a == b": "a != b",
        "not a != b": "a == b",
        "not a < b": "a >= b",
        "not a > b": "a <= b",
        "not a <= b": "a > b",
        "not a >= b": "a < b",
    },
    "[]": {
        "most(t, f)[0]": "largest(t, f)",
        "least(t, f)[0]": "smallest(t, f)",
        "sort(t, f)[0]": "smallest(t, f)",
        "filter(t, f)[0]": "find(t, f)",
        "reverse(t)[0]": "t[-1]",
        "{true: a, false: b}[c]": "if c then a else b",
        "{false: b, true: a}[c]": "if c then a else b",
    },
    "(,)": {"(height(a), width(a))": "size(a)", "(top(a), left(a))": "position(a)"},
    "filter": {"filter(filter(t, o => a), o => b)": "filter(t, o => a and b)"},
    "find": {"find(filter(t, o => a), o => b)": "find(t, o => a and b)"},
    "count": {"count(filter(t, f))": "count(t, f)"},
    "largest": {"largest(t, o => -a)": "smallest(t, o => a)"},
    "smallest": {"smallest(t, o => -a)": "largest(t, o => a)"},
    "scale": {"scale(g, (n, n))": "scale(g, n)"},
    "join": {"join([g, g], horizontal)": "tile(g, (1, 2))", "join([g, g], vertical)": "tile(g, (2, 1))"},
    "mosaic": {"mosaic([[g, g], [g, g]])": "tile(g, (2, 2))"},
    "paint": {"paint(paint(g, a, c), b, c)": "paint(g, a | b, c)", "paint(g, m, background)": "erase(g, m)"},
    "erase": {"erase(erase(g, a, c), b, c)": "erase(g, a | b, c)"},
}

# These differ on some grids, such as those with transparent cells or with objects that overlap.
USUALLY: Rules = {
    "~": {"~filled(g)": "cells(background, g)", "~cells(background, g)": "filled(g)"},
    "|": {
        "(a - m) | (b - m)": "(a | b) - m",
        "shift(m, a) | shift(m, b)": "near(m, both(a, b))",
        "near(m, a) | shift(m, b)": "near(m, both(a, b))",
    },
    "-": {"everywhere() - a": "~a"},
    "[]": {"colors(g)[0]": "color(g)"},
    "lookup": {"lookup(t, k, clear)": "t[k]"},
    "overlay": {"overlay([g], c)": "g"},
    "flip": {
        "flip(flip(g, horizontal), vertical)": "flip(g, central)",
        "flip(flip(g, vertical), horizontal)": "flip(g, central)",
    },
    "erase": {"erase(g, ~m)": "select(g, m)", "erase(input, everywhere())": "blank(size(input))"},
    "paint": {
        "paint(blank(s, a), everywhere(), color: c)": "blank(s, c)",
        "paint(g, t, color: c)": "recolor(g, objects_only(t), c)",
    },
    "recolor": {
        "recolor(recolor(g, a, to: c), b, to: c)": "paint(g, a | b, c)",
        "recolor(blank(s, a), table: {b: c})": "blank(s, c)",
    },
    "copy": {
        "copy(erase(g, t), t, by: v, to: p, on: m)": "move(g, t, by: v, to: p, on: m)",
        "copy(copy(g, t, a, times: n, on: m), t, b, times: n, on: m)": "copy(g, t, [a, b], times: n, on: m)",
        "copy(blank(size(g)), t, by: v, to: p, on: m)": "move(g, t, by: v, to: p, on: m)",
    },
    "mark": {
        "mark(g, t, o => o, c)": "recolor(g, t, c)",
        "mark(g, t, o => o, c, on: m)": "paint(g, t & m, c)",
        "mark(g, t, o => ray(o, d, until: u), c, on: m)": "extend(g, t, each(o, d), c, until: each(o, u), on: m)",
    },
    "extend": {
        "extend(extend(g, t, a, color: c, until: u, on: m), t, b, color: c, until: u, on: m)": (
            "extend(g, t, both(a, b), color: c, until: u, on: m)"
        ),
    },
}

_GROUPS = {name: frozenset(CONSTANTS[name].value) for name in ("straight", "diagonals", "around")}
_GROUPS |= {axis: frozenset(steps) for axis, steps in AXES.items() if axis != "central"}


def rewritten(expr: Expr, surely: bool) -> Iterator[Expr]:
    """Its rewrites that always keep its meaning, or else those that have to be tried."""
    if expr.name in ("+", "-") and expr.type.name == "List":  # `numbers + 0` adds an item
        return
    for rules in (ALWAYS,) if surely else (ALWAYS, USUALLY):
        for pattern, replacement in rules.get(expr.name, {}).items():
            if (found := matched(pattern, expr)) is not None:
                # Without their conversions the parts may choose another overload, which means something else.
                written = _replacement(replacement, {name: e.bare(each) for name, each in found.items()}, expr)
                if written and (not surely or written is _replacement(replacement, found, expr)):
                    yield written


def _replacement(pattern: str, found: Bindings, old: Expr) -> Expr | None:
    try:
        new = e.converted(built(pattern, found, _COMPUTED), old.type)
    except (DslError, TypeError):
        return None
    return (
        new if new.free <= old.free | {"input", "background"} and not any(map(_lacks_argument, e.walk(new))) else None
    )


def _lacks_argument(expr: Expr) -> bool:
    """A pattern also matches an argument that was left out, which may stand only where one can be."""
    pairs = zip(expr.head.parameters, expr.arguments, strict=True) if isinstance(expr.head, Primitive) else ()
    return any(parameter.default is None and e.is_auto(e.bare(each)) for parameter, each in pairs)


def _both(*ways: Expr) -> Expr:
    """Constant directions as one list, by its name if it has one."""
    steps = frozenset().union(*map(_steps, ways))
    group = next((e.named(name) for name, each in _GROUPS.items() if each == steps), None)
    return group or e.items(*[e.named(name) for name, step in DIRECTIONS.items() if step in steps])


def _steps(ways: Expr) -> frozenset[tuple[int, int]]:
    ways = e.bare(ways)
    if ways.head is Form.LIST:
        return frozenset().union(*map(_steps, ways.arguments))
    if type(ways.head) is e.Literal:
        if ways.type == types.DIRECTION and any(ways.value):
            return frozenset([ways.value])
        if ways.type in (types.AXIS, types.list_of(types.DIRECTION)):
            return frozenset(AXES[ways.value] if ways.type == types.AXIS else ways.value)
    raise TypeError("not constant directions")


def _negated(number: Expr) -> Expr:
    if number.type != types.INT or number.value >= 0:
        raise TypeError("not a negative number")
    return e.literal(-number.value, types.INT)


def _each(target: Expr, detail: Expr) -> Expr:
    """A detail of an action, which is a function only if it depends on the target."""
    return e.function((target,), detail) if target.free <= detail.free else detail


def _objects_only(targets: Expr) -> Expr:
    if targets.type not in (types.OBJECT, types.OBJECTS):
        raise TypeError("not objects")
    return targets


_COMPUTED: Computed = {"objects_only": _objects_only, "both": _both, "negated": _negated, "each": _each}
