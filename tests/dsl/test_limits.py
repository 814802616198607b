import tracemalloc

import numpy as np
import pytest

from arcsearch.dsl.program import compile_program
from arcsearch.dsl.tracing.steps import trace
from arcsearch.grammar.errors import DslError, LimitError
from arcsearch.grammar.printer import format_source
from arcsearch.priors.templates import placements
from tests.dsl.helpers import grid, text
from tests.timing import AMPLE

NESTS = {
    "brackets": lambda n: "(" * n + "input" + ")" * n,
    "calls": lambda n: "flip(" * n + "input" + ", horizontal)" * n,
    "pipelines": lambda n: "(" * n + "input" + " |> flip(horizontal))" * n,
    "pipelines in arguments": lambda n: "input |> paint(all, " * n + "input" + ")" * n,
    "ifs": lambda n: "if false then input else " * n + "input",
    "blocks": lambda n: "(let a = input; " * n + "a" + ")" * n,
    "definitions": lambda n: "(let a = " * n + "input" + "; a)" * n,
    "signs": lambda n: "only(" + "~" * (n - 1) + "none)",
    "operators": lambda n: "only(" + "all | " * (n - 1) + "all)",
    "functions": lambda n: "(" * (n % 2) + "fold(input, one, (g, i) => " * (n // 2) + "g" + ")" * (n // 2 + n % 2),
}
PRELUDE = "let all = everywhere()\nlet none = ~all\nlet one = [1]\n"
NOISE = np.random.default_rng(0).integers(0, 10, (256, 256)).astype(np.int8)


@pytest.mark.parametrize("form", NESTS)
def test_nesting_of_exactly_100_works_and_more_is_refused(form):
    source = PRELUDE + NESTS[form](100)
    program = compile_program(format_source(source))
    assert text(program.run(grid("12"))) == text(trace(program, grid("12")).value) == "12"
    for depth in (101, 600):
        with pytest.raises(LimitError, match="deeper than the limit of 100"):
            compile_program(PRELUDE + NESTS[form](depth))


def test_long_programs_are_not_deep_ones():
    assert text(compile_program("input" + " |> flip(horizontal)" * 1001).run(grid("12"))) == "21"
    assert text(compile_program("let g = input\n" + "let g = flip(g, central)\n" * 1001 + "g").run(grid("12"))) == "21"


def helper_chain(length, body):
    helpers = "".join(f"let f{n + 1}(g: Grid) = {body.replace('f', f'f{n}')}\n" for n in range(length))
    return f"let f0(g: Grid) = g\n{helpers}f{length}(input)"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("settle(input, g => flip(g, horizontal))", "still changes after the limit of 1,000 rounds"),
        ("settle(input, g => tile(g, (2, 2)))", "above the limit of 256 cells a side"),
        ("blank((1, settle(2, n => n * n)))", "beyond the limit of 1,000,000,000"),
        ("blank((1, count(settle([1], xs => xs + xs))))", "above the limit of 100,000"),
        ("blank((1, count(range(1000000000))))", "above the limit of 100,000"),
        ("let xs = range(99999)\nfold(input, xs, (a, i) => fold(a, xs, (b, j) => b))", "limit of"),
        ("let a = map(range(999), i => (i, i))\nlet b = map(range(9999), i => a)\ninput", "limit of"),
        ("let t = table(range(9999), range(9999))\nlet b = map(range(9999), i => t)\ninput", "limit of"),
        (
            "let far = fold(objects(input)[0], range(99), (o, i) => shift(shift(o, down), position(o)))\n"
            "blank((1, distance(far, input)))",
            "far beyond the limit",
        ),
        (helper_chain(40, "f(f(g))"), "limit of"),
        (helper_chain(1000, "f(g)"), "too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_runaway_program_ends_with_a_reason(source, words):
    with pytest.raises(DslError, match=words):
        compile_program(source).run(grid("12"), seconds=0.2 if words == "limit of" else AMPLE)


def test_types_cannot_grow_without_end():
    with pytest.raises(LimitError, match="nest at most 4 deep"):
        compile_program("let a = 1\n" + "let a = [a, a]\n" * 50 + "input")


def test_many_open_holes_do_not_hang_the_checker():
    with pytest.raises(DslError, match="unknown name `nothing`"):
        compile_program("let a = ?\n" * 30 + "nothing")


def test_the_largest_grids_work():
    assert (compile_program("input |> flip(central) |> rotate(180)").run(NOISE, AMPLE) == NOISE).all()
    assert 2 not in compile_program("input |> paint(cells(red) | enclosed(cells(blue)), gray)").run(NOISE, AMPLE)


@pytest.mark.parametrize(
    "source",
    [
        "input |> extend(objects(input), around)",
        "input |> paint(where((r, c) => area(halo(rect((r, c), (1, 1)))) > 1), red)",
        "input |> paint(map(pixels(cells(red)), o => halo(o)), red)",
    ],
)
def test_too_much_work_on_the_largest_grids_is_refused(source):
    with pytest.raises(LimitError, match=r"limit of [\d,]+ steps"):
        compile_program(source).run(NOISE, seconds=AMPLE)


def test_a_program_out_of_time_is_stopped():
    with pytest.raises(LimitError, match="limit of 0 CPU-seconds"):
        compile_program("input |> extend(take(pixels(cells(red)), 900), around)").run(NOISE, seconds=0)


def test_a_huge_template_is_refused_before_its_placements_are_listed():
    source = "input |> imitate(cells(red), input, recolor: true)"
    with pytest.raises(DslError, match="too many fragments"):
        compile_program(source).run(NOISE, AMPLE)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("assemble(pixels(cells(red)))", "at most 60 pieces"),
        (
            "let bars = map(range(1, 30), n => place(blank((1, 2 * n), red), still))\n"
            "blank((1, 255)) |> plug(bars, everywhere(blank((1, 255))))",
            "too many ways",
        ),
    ],
)
def test_a_jigsaw_that_is_too_hard_is_refused(source, message):
    with pytest.raises(DslError, match=message):
        compile_program(source).run(NOISE, AMPLE)


def test_a_large_template_is_compared_in_little_memory():
    grid = np.random.default_rng(0).integers(1, 4, (30, 30)).astype(np.int8)
    evidence = np.where(np.indices(grid.shape).prod(axis=0) % 2 * (np.arange(30) < 6), grid, np.int8(-1))
    placements(evidence[:4, :4], [grid[:2, :2]], False, False, False)  # for its imports
    tracemalloc.start()
    found = placements(evidence, [grid], False, False, False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [each.position for each in found] == [(0, 0)] and peak < 40_000_000
