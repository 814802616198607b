from random import Random

import numpy as np
import pytest

from arcsearch.dsl import types as t
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.lowering import read
from arcsearch.dsl.simplify.writing import HiddenName, node, write
from arcsearch.dsl.table import CONSTANTS
from arcsearch.dsl.values import key
from arcsearch.grammar.printer import format_source, show
from tests.dsl.generator import ENTRIES, Generator
from tests.dsl.helpers import evaluate, grid
from tests.dsl.simplify.support import LIBRARY, expression

GRID = grid("0120/0100/0003")


def canonical(expr, names=()):
    """Its structure, whatever its functions call their parameters."""
    if isinstance(expr.head, e.Function):
        return canonical(expr.arguments[0], (*expr.head.parameters, *names)), "input" in expr.head.parameters
    if isinstance(expr.head, e.Variable) and expr.head.name in names:
        return names.index(expr.head.name)
    return expr.head, expr.type, [canonical(each, names) for each in expr.arguments]


def test_the_library_reads_back():
    for name, source in LIBRARY.items():
        written = write(expr := expression(source))
        assert canonical(expression(written)) == canonical(expr), name
        assert format_source(written) == written, name


def test_random_calls_of_every_primitive_read_back():
    generator = Generator(Random(0))
    for entry in ENTRIES * 3:
        source = f"let made = {generator.call(entry, {}, 2)}\ninput"
        expr = expression(source)
        assert canonical(expression(write(expr))) == canonical(expr), source


@pytest.mark.parametrize(
    "source",
    [
        "flip(input, vertical)",
        "input |> paint(cells(red), blue) |> flip(vertical)",
        "crop(input, filled(input)) |> scale(2)",
        "input |> mark(objects(input, multicolor8), halo, red, on: cells(background))",
        "crop(input, largest(parts(cells(red), diagonal: true), by: left), -1)",
        "input |> paint(between(cells(red), other: cells(blue)), blue)",
        "summarize(panels(input), o => flip(o, vertical))",
        "input |> facing(up, input => input |> paint(ray(cells(red), down), red))",
        "input |> facing(up, input => crop(input, cells(red)))",
        "let color = red\ninput |> mark(objects(input), halo, color)",
        "let box = 1\ninput |> mark(objects(input), o => box(o))",
        "let ring(o: Object) = halo(o)\ninput |> mark(objects(input), ring)",
        "let old = input\nlet input = flip(old, vertical)\ninput |> paint(cells(red, old) & cells(blue), red)",
    ],
)
def test_writes_as_a_person_does(source):
    assert write(expression(source)) == source + "\n"


@pytest.mark.parametrize(
    ("value", "type_", "written"),
    [
        (-3, t.INT, "-3"),
        ((0, -2), t.VECTOR, "(0, -2)"),
        (-1, t.COLOR, "clear"),
        ((2, 2), t.tuple_of(t.COLOR, t.INT), "(red, 2)"),
        (((-1, 0), (0, 1)), t.list_of(t.DIRECTION), "[up, right]"),
        (CONSTANTS["diagonals"].value, t.list_of(t.DIRECTION), "diagonals"),
        (grid("1./23"), t.GRID, '"1./23"'),
        ({1: 2, 3: -1}, t.Type("Table", (t.INT, t.COLOR)), "{1: red, 3: clear}"),
        ({key(grid("12")): True}, t.Type("Table", (t.GRID, t.BOOL)), '{"12": true}'),
        ({key((grid("12"), 2)): 1}, t.Type("Table", (t.tuple_of(t.GRID, t.COLOR), t.INT)), '{("12", red): 1}'),
        (np.array([[True, False]]), t.MASK, 'cells(blue, "10")'),
    ],
)
def test_literals(value, type_, written):
    assert show(node(e.literal(value, type_))) == written


@pytest.mark.parametrize("source", [*CONSTANTS, "objects(input)", "shape(cells(blue) | cells(red))"])
def test_values_read_back(source):
    type_, value = evaluate(source, GRID)
    found_type, found = evaluate(show(node(e.literal(value, type_))), GRID)
    assert (found_type, key(found)) == (type_, key(value))


@pytest.mark.parametrize(
    ("pattern", "type_", "filling", "written"),
    [
        ("halo(?x)", t.MASK, "objects(input)", "halo(objects(input))"),
        ("?x - ?x", t.MASK, "rows(input)", "~~rows(input) - rows(input)"),
        ("flip(?x, vertical)", t.MASK, "rows(input)[0]", "flip(~~rows(input)[0], vertical)"),
        ("top(?x)", t.GRID, "rows(input)[1]", "top(tile(rows(input)[1], (1, 1)))"),
        ("join([?x, ?x], vertical)", t.GRID, "rows(input)[0]", "join([rows(input)[0], rows(input)[0]], vertical)"),
        ("count(?x)", t.OBJECTS, "rows(input)[0]", "count([rows(input)[0]])"),
    ],
)
def test_a_conversion_is_spelled_out_only_where_the_checker_would_miss_it(pattern, type_, filling, written):
    expr = e.filled(read(pattern, lambda name, _: e.make(e.Hole(name), (), type_)), lambda _: read(filling))
    assert show(node(expr)) == written
    assert read(written).type == expr.type


def test_a_name_that_hides_a_needed_one_gives_way():
    body = read("paint(input, cells(shade), red)", shade=t.COLOR)
    hiding = e.let("red", e.named("blue"), e.substituted(body, "shade", e.variable("red", t.COLOR)))
    assert write(hiding) == "let red_2 = blue\ninput |> paint(cells(red_2), red)\n"
    with pytest.raises(HiddenName, match="red"):
        node(e.named("red"), scope=["red"])


def test_a_hole_is_a_question_mark():
    assert show(node(read("halo(?x)", lambda name, _: e.make(e.Hole(name), (), t.MASK)))) == "halo(?)"
