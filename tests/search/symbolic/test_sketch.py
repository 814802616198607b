import itertools

import numpy as np
import pytest

from arcsearch.core.puzzle import Pair, Puzzle
from arcsearch.dsl.primitive import Section
from arcsearch.dsl.program import compile_program
from arcsearch.dsl.table import PRIMITIVES
from arcsearch.grammar.errors import DslError
from arcsearch.search.symbolic import budget
from arcsearch.search.symbolic.budget import Budget
from arcsearch.search.symbolic.sketch import filled
from tests.dsl.helpers import grid

INPUTS = [
    grid("1100200/1100000/0000330/0400030/0000000/0220000/0000000"),
    grid("0000000/0333020/0000000/1000440/1000440/0002000/0000000"),
    grid("2200000/2000110/0000000/0300000/0000444/0000000/0100000/0000000"),
    grid("0030000/0000000/0001110/4000020/4000000"),
    grid("0000300/0110300/0110000/0000020/4400000/0000000"),
]


def fill(sketch, puzzle, steps=60_000):
    return [each.program.source for each in filled(sketch, puzzle, Budget(steps=steps))]


def puzzle_of(rule, inputs=INPUTS):
    program = compile_program(rule)
    return Puzzle(tuple(Pair(each, program.run(each)) for each in inputs[:-1]), (inputs[-1],))


@pytest.mark.parametrize(
    ("sketch", "rule"),
    [
        ("input |> paint(cells(?), ?)", "input |> paint(cells(red), gray)"),
        ("input |> paint(?, gray)", "input |> paint(halo(cells(red)), gray)"),
        ("input |> paint(cells(black), ?)", "input |> paint(cells(black), flip(input, vertical))"),
        ("?", "flip(input, horizontal)"),
        ("let (g, ink) = (input, ?)\npad(g, 1, ink)", "pad(input, 1, gray)"),
        (
            "input |> draw(map(enumerate(objects(input)), (n, o) => shift(o, (?, 0))))",
            "input |> draw(map(enumerate(objects(input)), (n, o) => shift(o, (n, 0))))",
        ),
        ("let pair: (Color, Int) = ?\npad(input, pair[1], pair[0])", "pad(input, 2, red)"),
        ("let hues = ?\ninput |> pad(1, hues[-1])", "input |> pad(1, colors(input)[-1])"),
        ("? |> rotate(?)", "input |> rotate(270)"),
        ("input |> recolor(?)", "input |> recolor({blue: red, red: green, green: blue})"),
        ("let way = ?\ninput |> slide(objects(input), way)", "let way = left\ninput |> slide(objects(input), left)"),
        (
            "input |> move(filter(objects(input), ?), ?)",
            "input |> move(filter(objects(input), o => color(o) == red), down)",
        ),
        ("input |> erase(filter(objects(input), ?))", "input |> erase(filter(objects(input), o => area(o) > 2))"),
        ("input |> erase(distinct(objects(input), by: ?))", "input |> erase(distinct(objects(input), by: color))"),
        (
            "input |> erase(filter(objects(input), o => ? == red))",
            "input |> erase(filter(objects(input), o => color(o) == red))",
        ),
        (
            "input |> move(objects(input), o => (0, area(o) * ?))",
            "input |> move(objects(input), o => (0, area(o) * -1))",
        ),
        (
            "input |> erase(filter(objects(input), ?))",
            "input |> erase(filter(objects(input), o => color(o) == red or area(o) == 3))",
        ),
        (
            "let start = top(cells(green))\ninput |> paint(where(?), gray)",
            "let start = top(cells(green))\ninput |> paint(where((r, c) => r >= start and c % 2 == 1), gray)",
        ),
        ("input |> slide(objects(input), ?)", "input |> slide(objects(input), nearest_edge)"),
        (
            "let odd(o: Object) = area(o) % 2 == 1 and top(o) > 0\ninput |> erase(filter(objects(input), ?))",
            "let odd(o: Object) = area(o) % 2 == 1 and top(o) > 0\ninput |> erase(filter(objects(input), odd))",
        ),
        (
            "input |> recolor(objects(input), o => [?, ?, ?, ?][area(o) - 1]) |> pad(1, ?) |> flip(?)",
            "input |> recolor(objects(input), o => [gray, azure, red, orange][area(o) - 1]) |> pad(1, maroon)"
            " |> flip(vertical)",
        ),
    ],
)
def test_the_first_program_is_the_rule(sketch, rule):
    found = compile_program(fill(sketch, puzzle_of(rule))[0])
    for each in INPUTS:
        assert found.run(each).tolist() == compile_program(rule).run(each).tolist(), found.source


def test_the_answer_keeps_comments_and_reads_as_if_written():
    sketch = "# Tidy up.\ninput |> crop(largest(objects(input), by: ?))  # which?\n"
    rule = sketch.replace("by: ?", "by: top")
    assert fill(sketch, puzzle_of(rule))[0] == rule


def test_every_program_fits_and_the_cheapest_comes_first():
    puzzle = puzzle_of("flip(input, central)", [grid("12"), grid("34"), grid("12/34")])
    programs = fill("flip(input, ?)", puzzle)
    assert programs == ["flip(input, horizontal)\n", "flip(input, central)\n"]


def test_a_fit_that_fails_on_the_test_input_comes_last():
    puzzle = puzzle_of("objects(input)[-1]", [grid("102"), grid("304"), grid("500")])
    assert fill("objects(input)[?]", puzzle)[0] == "objects(input)[-1]\n"


def test_with_no_fit_the_nearest_miss_is_the_only_program():
    puzzle = puzzle_of("input |> paint(cells(red), gray) |> paint(rect((0, 0), (1, 1)), maroon)")
    assert fill("input |> paint(cells(red), ?)", puzzle, 10_000) == ["input |> paint(cells(red), gray)\n"]


def test_a_sketch_that_always_fails_still_gives_a_complete_program():
    (program,) = fill("flip(objects(input)[99], ?)", puzzle_of("input"), 5_000)
    assert not compile_program(program).blanks


def test_a_runaway_sketch_on_huge_grids_ends():
    noise = np.random.default_rng(0).integers(0, 10, (256, 256)).astype(np.int8)
    puzzle = Puzzle((Pair(noise, noise[1:]),), (noise,))
    assert len(fill("settle(input, g => shift(g, ?, wrap: true))", puzzle, 20_000)) == 1


def test_a_program_without_holes_comes_back_as_it_is():
    assert fill("input", puzzle_of("input")) == ["input\n"]


@pytest.mark.parametrize("sketch", ["flip(input, ?", "flop(input, ?)", "cells(?)"])
def test_a_bad_sketch_is_refused_at_once(sketch):
    with pytest.raises(DslError):
        fill(sketch, puzzle_of("input"), 1)


def test_a_branch_that_training_never_takes_was_written_for_the_test_input():
    rule = "flip(input, if width(input) > height(input) then horizontal else vertical)"
    puzzle = puzzle_of(rule, [grid("123/456"), grid("1234/5678"), grid("12/34/56")])
    best = filled("flip(input, if ? then horizontal else vertical)", puzzle, Budget(steps=20_000))[0]
    assert best.test[0].grid.tolist() == [[5, 6], [3, 4], [1, 2]]


def test_the_same_steps_give_the_same_answers_however_the_clock_runs(monkeypatch):
    def answers():
        found = filled("input |> paint(?, ?)", puzzle_of("input |> paint(halo(cells(red)), gray)"), Budget(steps=8_000))
        return [(each.program.source, each.account) for each in found]

    usual = answers()
    monkeypatch.setattr(budget, "_clock", itertools.count(step=100).__next__)
    assert usual == answers() != []


def test_a_fit_is_verified_when_the_budget_ends_as_it_is_found():
    sketch, puzzle = "input |> paint(cells(red), ?)", puzzle_of("input |> paint(cells(red), gray)")
    low, high = 0, 4_096
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if filled(sketch, puzzle, Budget(steps=middle))[0].fits else (middle, high)
    best = filled(sketch, puzzle, Budget(steps=high))[0]
    assert (best.fits, best.account.stop, best.test[0].grid is not None) == (True, "steps", True)


def test_a_primitive_that_joins_the_table_fills_a_hole(monkeypatch):
    section = Section("New")
    section.add("riffle(mask: Mask) -> Mask", "The even rows, then the odd ones.", "riffle(cells(red))", like="mask")(
        lambda mask: np.vstack([mask[::2], mask[1::2]])
    )
    monkeypatch.setitem(PRIMITIVES, "riffle", section.primitives)
    rule = "let reds = cells(red)\ninput |> paint(riffle(reds), gray)\n"
    assert fill(rule.replace("riffle(reds)", "?"), puzzle_of(rule))[0] == rule
