"""Mining schemas: the fragments that several programs share, with holes where they differ."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from itertools import product

from arcsearch.core.errors import InputError
from arcsearch.dsl import types as t
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Form
from arcsearch.dsl.expressions.inlining import inlined
from arcsearch.dsl.simplify.writing import node
from arcsearch.grammar.printer import show
from arcsearch.search.symbolic.schemas import catalogue
from arcsearch.view.text import one_line

MAX_CALLS, MAX_SCHEMAS, LEAST_SUPPORT = 4, 24, 3
FILLINGS = (0, 16, 8, 5)  # of each hole, by the number of holes
_PLAIN = ("cells", "filled", "objects", "object")  # about the grid, these are what a hole's fillings are made of
_GLOBAL = frozenset(["input", "background"])
_OBJECT = e.variable("o", t.OBJECT)
_WAYS = t.list_of(t.DIRECTION)
# The kind of hole that stands for a value of each type: one about the grid, and one about the object.
_HOLES = {
    t.COLOR: ("base_color", "local_color"),
    t.MASK: ("atom", "part"),
    t.REGION: ("landmark", "neighbor"),
    t.OBJECT: ("landmark", "neighbor"),
    t.OBJECTS: ("pieces", ""),
    t.DIRECTION: ("direction", "plain_heading"),
    _WAYS: ("lines", ""),
    t.AXIS: ("mirror", ""),
    t.INT: ("total", "extent"),
}
Cut = tuple[Expr, int]  # a fragment, and its calls


def _hole(expr: Expr) -> Expr | None:
    own = expr.free - _GLOBAL
    if own - {"o"} or e.bare(expr) in (_OBJECT, e.BACKGROUND) or (expr.type == t.INT and not expr.arguments):
        return None
    kind = _HOLES.get(expr.type, ("", ""))[bool(own)]
    return e.make(e.Hole(kind), (expr,), expr.type) if kind else None


@lru_cache(maxsize=10_000)
def _cuts(expr: Expr, room: int, is_root: bool = False) -> list[Cut]:
    hole = None if is_root else _hole(expr)
    found = [(hole, 0)] if hole else []
    if hole and e.bare(expr).name in _PLAIN and expr.free <= _GLOBAL:
        return found
    own = bool(expr.name) or expr.head in (Form.LIST, Form.BRANCH)
    if own > room or type(expr.head) is e.Let or expr.head is Form.TABLE or len(expr.arguments) > 9:
        return found
    if not expr.arguments:
        is_picture = expr.type == t.GRID and expr is not e.INPUT
        return found if is_picture or (hole and expr.type != _WAYS) else [*found, (expr, 0)]
    given = e.given(expr)
    options = [_cuts(each, room - own) if each in given else [(each, 0)] for each in expr.arguments]
    for chosen in product(*options):
        if (calls := own + sum(count for _, count in chosen)) <= room:
            found.append((e.with_arguments(expr, tuple([each for each, _ in chosen])), calls))
    return found


def _text(fragment: Expr) -> str | None:
    """Holes that stood for different values are numbered, so that they are filled independently."""
    names: dict[Expr, str] = {}

    def named(hole: Expr) -> Expr:
        assert type(hole.head) is e.Hole
        kind = hole.head.name
        others = sum(each.rstrip("0123456789") == kind for each in names.values())
        return e.variable("_" + names.setdefault(hole, kind + str(others + 1) * bool(others)), hole.type)

    filled = e.filled(fragment, named)
    if len(names) >= len(FILLINGS):
        return None
    return re.sub(r"\b_(\w+)", rf"?\1@{FILLINGS[len(names)]}", one_line(show(node(filled)), 999))


def _fragments(program: Expr, wanted: Container[str]) -> Iterator[tuple[str, str]]:
    for part in e.walk(inlined(program, {}, _GLOBAL)):
        own = part.free - _GLOBAL
        is_about_object = len(own) == 1 and e.variable(min(own), t.OBJECT) in e.walk(part)
        name = f"{part.type} of an object" if is_about_object else str(part.type)
        if part.name and name in wanted and (is_about_object or not own):
            for fragment, calls in _cuts(inlined(part, dict.fromkeys(own, "o"), _GLOBAL, depth=1), MAX_CALLS, True):
                if calls > (not own) and (text := _text(fragment)):
                    yield name, re.sub(r"\?pieces@\d+", "?peers", text) if own else text


def _is_schema(text: str, kind: str) -> bool:
    """A hole's kind may not have all that the value in the program had: a region has no `colors`."""
    try:
        catalogue.mined(kind, (text,))
    except InputError:
        return False
    return True


def mined(programs: Iterable[Expr]) -> dict[str, list[str]]:
    """For each name that a kind asks for, the schemas that the most programs share."""
    asking = {kind.mined: name for name, kind in catalogue.kinds().items() if kind.mined}
    support = Counter(each for program in programs for each in set(_fragments(program, asking)))
    found: dict[str, list[str]] = {name: [] for name in sorted(asking)}
    for (name, text), count in sorted(support.items(), key=lambda each: (-each[1], each[0])):
        if count >= LEAST_SUPPORT and len(found[name]) < MAX_SCHEMAS and _is_schema(text, asking[name]):
            found[name].append(text)
    return found
