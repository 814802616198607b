from random import Random

import pytest

from arcsearch.dsl import types as t
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.lowering import read
from arcsearch.dsl.simplify.plain import MAX_TRIALS, plainer
from arcsearch.dsl.simplify.rewrites import ALWAYS, USUALLY
from arcsearch.dsl.simplify.tidying import tidied
from arcsearch.dsl.simplify.writing import node, write
from arcsearch.grammar.parser import parse
from arcsearch.grammar.printer import show
from tests.dsl.generator import Generator
from tests.dsl.helpers import grid
from tests.dsl.simplify.support import expression, outputs

GRIDS = [grid("00000/02000/00010/00010/00000"), grid("000000/000020/000000/110000/000000")]
FOUR_RAYS = "".join(f" |> paint(ray(cells(red), {way}), gray)" for way in ("up", "left", "down", "right"))


def made_plain(source):
    expr = expression(source)
    expected = outputs(expr, GRIDS)
    assert expected
    return write(plainer(expr, lambda candidate: outputs(candidate, GRIDS) == expected)).strip()


@pytest.mark.parametrize(
    ("found", "plain"),
    [
        ("input |> paint(cells(green), red) |> erase(cells(red))", "input |> erase(cells(red))"),
        (
            "input |> rotate(90) |> flip(diagonal) |> flip(vertical) |> paint(cells(red), gray)",
            "input |> paint(cells(red), gray)",
        ),
        (
            "let input = rotate(input, 90)\nlet input = rotate(input, 270)\ninput |> erase(cells(red))",
            "input |> erase(cells(red))",
        ),
        ("let background = yellow\nflip(input, vertical)", "flip(input, vertical)"),
        ("let background = black\ninput |> erase(cells(red))", "input |> erase(cells(red))"),
        ("let background = red\ninput |> paint(cells(background), gray)", "input |> paint(cells(red), gray)"),
        ("input |> facing(up, input => erase(input, cells(red)))", "input |> erase(cells(red))"),
        ("input |> erase(cells(red) & filled(input))", "input |> erase(cells(red))"),
        (
            "crop(input, find(objects(input, multicolor8), o => area(o) > 0 and color(o) == blue), 0)",
            "crop(input, find(objects(input), o => color(o) == blue))",
        ),
        ("input |> paint(halo(objects(input)), gray)", "input |> paint(halo(filled(input)), gray)"),
        ("input |> paint(most(objects(input)), gray)", "input |> recolor(most(objects(input)), gray)"),
        ("blank(size(input)) |> recolor({black: yellow})", "blank(size(input), yellow)"),
        ("input" + FOUR_RAYS, "input |> paint(ray(cells(red), straight), gray)"),
        ("input |> erase(objects(input)) |> copy(objects(input), (1, 0))", "input |> move(objects(input), down)"),
        ("input |> mark(objects(input), o => o, gray)", "input |> recolor(objects(input), gray)"),
        ("input |> mark(objects(input), o => ray(o, up))", "input |> extend(objects(input), up)"),
        (
            "input |> mark(objects(input), o => ray(o, left, until: border(everywhere())), gray)",
            "input |> extend(objects(input), left, gray, until: border(everywhere()))",
        ),
        ("let input = flip(input, vertical)\ninput |> scale((2, 2))", "flip(input, vertical) |> scale(2)"),
        (
            "let input = paint(input, halo(cells(red)), gray)\ninput |> erase(cells(blue))",
            "input |> paint(halo(cells(red)), gray) |> erase(cells(blue))",
        ),
        (
            "let input = flip(input, horizontal)\ninput |> erase(cells(red))",
            "let input = flip(input, horizontal)\ninput |> erase(cells(red))",
        ),
    ],
)
def test_makes_plain(found, plain):
    assert made_plain(found) == plain


@pytest.mark.parametrize(
    ("found", "plain"),
    [
        ("filled(input) & ~cells(red)", "filled(input) - cells(red)"),
        ("rows(input) & ~columns(input)", "rows(input) & ~columns(input)"),  # `-` would compare the two lists
        ("most(rows(input), by: top)[0]", "largest(rows(input), by: top)"),
        (
            "filter(filter(rows(input), o => on_edge(o)), x => not top(x) == 0)[0]",
            "find(rows(input), o => on_edge(o) and top(o) != 0)",
        ),
        ("(width(input) * 1 + 0) + -1", "width(input) - 1"),
        ("halo(cells(red), up) | halo(cells(red), left)", "halo(cells(red), [up, left])"),
        ("range(3) + 0", "range(3) + 0"),
        ("shift(input, (0, -3))", "shift(input, 3 * left)"),
        ("let outer0 = input\ncells(red, outer0)", "cells(red)"),
    ],
)
def test_what_always_holds_needs_no_agreement(found, plain):
    assert show(node(plainer(read(found), lambda _: False))) == plain


def test_a_spelled_out_conversion_goes_if_it_changes_nothing():
    pattern = read("mark(input, objects(input), o => box(?x, 1))", lambda name, _: e.make(e.Hole(name), (), t.MASK))
    source = write(e.filled(pattern, lambda _: e.variable("o", t.OBJECT)))
    assert "~~o" in source
    assert made_plain(source) == "input |> mark(objects(input), o => box(o, 1))"


def test_an_argument_that_was_left_out_never_becomes_an_operand():
    expr, results = expression("input |> mark(objects(input), o => o, gray)"), []
    plainer(expr, lambda candidate: results.append(outputs(candidate, GRIDS)) or False)
    assert results and all(results)


def test_the_trials_are_limited():
    asked = []
    stages = "".join(f" |> paint(rect(({n}, 0), (1, 1)), {('red', 'blue')[n % 2]})" for n in range(60))
    expr = expression("input" + stages)
    assert plainer(expr, lambda candidate: asked.append(candidate) or False) is expr
    assert len(set(asked)) == len(asked) <= MAX_TRIALS


def test_each_rule_stands_under_its_outermost_call():
    for name, rules in [*ALWAYS.items(), *USUALLY.items()]:
        for pattern, replacement in rules.items():
            top = parse(pattern).result
            assert getattr(top, "name", None) or top.operator == name, pattern
            assert getattr(top, "name", name) == name, pattern
            assert parse(replacement).result != top


def test_random_programs_keep_their_outputs():
    generator, compared = Generator(Random(1)), 0
    for _ in range(150):
        expr = expression(generator.expression(t.GRID, 3))
        if expected := outputs(expr, GRIDS[:1]):
            compared += 1
            assert outputs(tidied(expr, {}), GRIDS[:1]) == expected, write(expr)
    assert compared > 50
