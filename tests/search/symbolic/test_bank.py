"""The bank's arrays against the real interpreter, run on each expression's printed source."""

import math
import os
from collections import Counter
from contextlib import suppress
from functools import cache
from unittest.mock import patch

import numpy as np
import pytest

from arcsearch.core.errors import Undefined
from arcsearch.dsl import types
from arcsearch.dsl.batched.columns import BITS, MEMBERS, STACK, THING, Frame, Unbatchable
from arcsearch.dsl.batched.effects import EFFECTS
from arcsearch.dsl.batched.rows import FORMS, Rows
from arcsearch.dsl.checker import Checker
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.guesses import Guesses
from arcsearch.dsl.interpreter import Interpreter
from arcsearch.dsl.simplify.writing import node
from arcsearch.dsl.values import key
from arcsearch.grammar.errors import DslError
from arcsearch.grammar.parser import parse
from arcsearch.grammar.printer import show
from arcsearch.search.symbolic import jobs
from arcsearch.search.symbolic.bank.scope import Bank, Scope
from arcsearch.search.symbolic.budget import Budget
from arcsearch.search.symbolic.problem import Outer, Problem
from arcsearch.search.symbolic.schemas.catalogue import OBJECT, OTHER, TARGETS, kinds, schema
from arcsearch.search.symbolic.workspace import Workspace
from tests.dsl.helpers import grid
from tests.timing import AMPLE

# Tried of each batch, and of the entries that look alike. `EVERY_ENTRY=1 pytest ...` tries all, which is slow.
ENTRIES, ROWS, ALIKE = (None, None, math.inf) if os.environ.get("EVERY_ENTRY") else (1, 3, 2)
VARIABLES = [e.INPUT, e.BACKGROUND, OBJECT, OTHER, TARGETS, e.variable("outer0", types.GRID)]
UNCATALOGUED = [  # for their batched forms
    "if ?test then o else ?partner@5",
    "find(?peers, x => area(x) > area(o))",
    "input |> move(targets, o => ?course)",
]
FIGURES = [grid(each) for each in ("1", "11", "10/11", "111/101/111", "12/11", "010/121/010", "111/121/111", "1/1/1")]


def scattered(rng, size, backdrop):
    """Figures that may touch each other and the edge."""
    picture = np.full(size, backdrop, np.int8)
    for figure in rng.permutation(len(FIGURES))[:5]:
        cells = np.rot90(FIGURES[figure], rng.integers(4))
        top, left = rng.integers(np.subtract(size, cells.shape) + 1)
        place = picture[top : top + len(cells), left : left + len(cells.T)]
        place[cells > 0] = np.array([0, *rng.permutation([1, 2, 3])])[cells[cells > 0]]
    return picture


def problem(seed, sizes, backdrop):
    rng = np.random.default_rng(seed)
    grids, outer, goals = ([scattered(rng, size, backdrop) for size in sizes] for _ in range(3))
    goals = [np.where(each == 3, np.int8(4), each) for each in goals[:-1]]
    return Problem(grids, [backdrop] * len(grids), goals, context=(Outer("outer_grid", VARIABLES[-1], outer),))


# Bit rows are of 8, 16, 32 or 64 cells, and of several words beyond that.
PROBLEMS = {
    "squares": (problem(1, [(9, 9), (8, 8), (10, 10)], 0), 0),
    "oblongs on azure": (problem(2, [(6, 17), (11, 7), (5, 33)], 8), 0),
    "grown": (problem(3, [(7, 8), (8, 7), (7, 7)], 0), 1),
}


@cache
def checked(source, type_):
    tree, guesses = parse(source), Guesses()
    while True:
        try:
            return Checker(guesses).check(tree, type_, {min(each.free): each.type for each in VARIABLES})
        except DslError:
            if not guesses.advance():
                return None


def interpreted(source, type_, names):
    if (term := checked(source, type_)) is None:
        return "a type error"
    with suppress(DslError):
        return Interpreter(AMPLE).evaluate(term, names)
    return None


def names_in(scope, row):
    names = {}
    for each in VARIABLES:
        with suppress(KeyError):
            names[min(each.free)] = scope.value(each, row)
    return names


def banked(scope, column, shape, place, row):
    """One entry's plain value in one row, or None."""
    values, defined, layout, listing = column.values, column.defined, column.layout, column.listing
    at = (*np.unravel_index(place, shape), row)
    if defined is not None and not np.broadcast_to(defined, (*shape, scope.count))[at]:
        return None
    value = np.broadcast_to(values, (*shape, scope.count, *values.shape[values.ndim - layout.axes :]))[at]
    if layout is MEMBERS:
        return tuple(scope.frame.decoded(listing.things[listing.index[row, value]], THING, ()))
    plain = scope.frame.decoded(np.asarray(value)[None], layout, [scope.example[row]])[0]
    if layout is BITS:
        assert np.bitwise_count(value).sum() == plain.sum(), "cells lie outside the grid"
    return plain


def differences(scope, batch, rng, tried):
    """The source of each tried entry, if it has another value in some row, and otherwise an empty string."""
    layout = batch.column.layout
    for place in rng.permutation(int(np.prod(batch.shape)))[:ENTRIES]:
        expr = batch.make(int(place))
        tried[looks := (layout, expr.free, *map(head_of, [expr, *e.bare(expr).arguments]))] += 1
        if tried[looks] > ALIKE:
            continue
        source = show(node(expr))
        for row in rng.permutation(scope.count)[:ROWS].tolist():
            names, value = names_in(scope, row), banked(scope, batch.column, batch.shape, place, row)
            if "targets" in expr.free:  # the value is the object that the action draws for one target
                names["targets"] = (names["o"],)
                under = "erase(input, o)" if expr.name in ("move", "rotate") else "input"
                value = value and interpreted(f"draw({under}, x)", types.GRID, names | {"x": value})
            real = interpreted(source, expr.type, names)
            is_left_out = value is None and (
                (layout in (BITS, STACK) and np.shape(real) != names["input"].shape) or is_still(expr, names)
            )
            if key(real) != key(value) and not is_left_out:
                yield f"{source} in row {row}: {value!r}, but the interpreter gives {real!r}"
                break
        else:
            yield ""


def head_of(expr):
    head = e.bare(expr).head
    return head_of(e.bare(expr).arguments[0]) if type(head) is e.Function else head if expr.free else expr.type


def is_still(expr, names):
    """The bank gives no value to a ray or the like in the direction `still`."""
    ways = (e.bare(each) for each in e.walk(expr) if each.type == types.list_of(types.DIRECTION))
    return any(interpreted(show(node(way)), way.type, names) == (0, 0) for way in ways if way.type == types.DIRECTION)


@cache
def stocked(name):
    """Every batch that is shelved while all the jobs are done and all the kinds are asked for, and the forms used."""
    problem, effort = PROBLEMS[name]
    batches, forms, shelved, batched = [], set(), Scope.shelved, Rows.batched

    def noting_batches(scope, new, *rest, **named):
        shelf = shelved(scope, new, *rest, **named)
        batches.extend((scope, each) for each in (*new, *[shelf.batch] * bool(len(shelf))))
        return shelf

    def noting_forms(rows, form, expr, *rest):
        column = batched(rows, form, expr, *rest)
        forms.add((expr.head, form))
        return column

    with (
        patch.object(Scope, "shelved", noting_batches),
        patch.object(Rows, "batched", noting_forms),
        patch("arcsearch.search.symbolic.deduce.scene.BREADTH", 1),
    ):
        workspace = Workspace(problem, Budget(), Bank(len(problem.goals), effort=effort, narrow=name != "squares"))
        root = workspace.scene.scope
        for job in [jobs.FIRST, "any mask"] if effort else jobs.STOCKING:
            if effort or not job.startswith(("any", "deep")):
                with suppress(Undefined, Unbatchable):
                    jobs.STOCKING[job](workspace.stock)
        for p in workspace.scene.populations("wholes"):
            scopes = {"grid": root, "list": root, "object": p.scope, "pair": p.scope.members(p.items, "x")}
            for name, kind in kinds().items():
                if (
                    kind.about in scopes
                    and not kind.is_listed
                    and (kind.open or not effort)
                    and not any(each in name for each in ("step", "meet"))
                ):
                    scope = p.scope if kind.held == "effects" else scopes[kind.about]
                    scope.shelf(name, p.items if kind.about == "list" else None)
            for text in UNCATALOGUED:
                p.scope.shelved(list(p.scope.batches(schema(text), p.items, THING, drawn="targets" in text)))
    return batches, forms


@pytest.mark.parametrize("name", PROBLEMS)
def test_banked_values_are_the_interpreters(name):
    rng, tried = np.random.default_rng(0), Counter()
    found = Counter(each for scope, batch in stocked(name)[0] for each in differences(scope, batch, rng, tried))
    assert found.pop("") > 500
    assert not found, "\n".join(sorted(found, key=len)[:10])


def test_every_batched_form_is_exercised():
    used = set().union(*(forms for _, forms in map(stocked, PROBLEMS)))
    assert [
        getattr(head, "signature", head)
        for head, form in (*FORMS.items(), *EFFECTS.items())
        if (head, form) not in used
    ] == []


def test_the_pool_tells_masks_from_grids():
    frame, picture = Frame([grid("10")], lambda _: None), grid("10")
    values = [
        wrap(each) for each in (picture, picture == 1) for wrap in (lambda v: v, lambda v: (v,), lambda v: {1: v})
    ]
    assert len(set(map(frame.number, values))) == 6
