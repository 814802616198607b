"""A user's primitives and helpers."""

import numpy as np
import pytest

import arcsearch
from arcsearch.dsl.additions.helpers import read_helpers, standalone
from arcsearch.dsl.additions.joining import joined
from arcsearch.dsl.program import compile_program
from arcsearch.dsl.table import ADDED, PRIMITIVES

GRID = np.array([[0, 1, 0], [0, 0, 2], [0, 2, 2]], np.int8)
KIT = """\
let limit = 1
let unused = red
# Whether it is larger
# than a cell.
let big(o: Object) = area(o) > limit
let tinted(color: Color) = paint(input, cells(background), color)
let marked(grid: Grid, color: Color) = recolor(tinted(color), filter(objects(grid), big), gray)
let spot(o: Object) = if big(o) then background else green
"""


@pytest.mark.parametrize(
    "source",
    [
        "# A rule.\ninput |> recolor(filter(objects(input), big), yellow)",
        "input |> marked(azure)",
        "let background = red\ninput |> marked(azure)",
        "let background = blue\ninput |> recolor(objects(input), spot)",
        "let input = flip(input, vertical)\ntinted(orange)",
        "tinted(orange, flip(input, vertical))",
        "orange |> tinted(background: red)",
        "let limit = 9\nlet big(o: Object) = false\nmarked(input, if big(objects(input)[0]) then red else blue)",
        "-1 |> scale_by",
    ],
)
def test_a_program_with_its_helpers_written_out_gives_the_same_alone(source):
    with joined(read_helpers(KIT + "let scale_by(n: Int) = scale(input, 1 - n)", "kit.arc")):
        program = compile_program(source)
        alone = standalone(program).source
        assert standalone(compile_program(alone)).source == alone
    assert "big" not in PRIMITIVES and not ADDED.primitives
    assert compile_program(alone).run(GRID).tolist() == program.run(GRID).tolist()
    assert "unused" not in alone and alone.startswith("# A rule.") == source.startswith("#")


def test_a_helper_is_described_by_its_comment_and_sees_its_callers_background():
    big, tinted, *_ = entries = read_helpers(KIT, "kit.arc")
    assert (big.signature, big.doc) == ("big(o: Object) -> Bool", "Whether it is larger than a cell.")
    assert tinted.signature == "tinted(color: Color, input: Grid = input, background: Color = background) -> Grid"
    with joined(entries):
        assert compile_program("let background = red\ntinted(gray)").run(GRID)[2].tolist() == [0, 5, 5]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\nlet f(o: Object) = arae(o)", "kit.arc:2:20: unknown function `arae`"),
        ("let f(o: Object) = area(o) +", "kit.arc:1:"),
        ("let f(o: Object) = area(o) + ?", "cannot have a hole"),
        ("let flip(n: Int) = n", "already has `flip`"),
        ("let f(n: Int) = n\nlet f(n: Int) = n", "kit.arc:2:1: another plug-in or helper"),
        ("let n = 1\nlet m = n\nlet f(n: Int) = n + m", "hides a name that line 2 needs"),
        ("# nothing", "defines no helper"),
    ],
)
def test_a_mistake_in_helpers_is_placed(source, message):
    with pytest.raises(arcsearch.InputError, match=message):
        read_helpers(source, "kit.arc")
    assert not ADDED.primitives


@pytest.mark.parametrize(
    ("signature", "message"),
    [
        ("f(mask: Mask)", "cannot read the signature"),
        ("f(mask) -> Mask", "a name and a type"),
        ("f(mask: mask) -> Mask", "did you mean `Mask`"),
        ("f(mask: List) -> Mask", "wrong number of types"),
        ("let(mask: Mask) -> Mask", "cannot be a name"),
        ("f(n: Int = red) -> Mask", "`red` is no default"),
        ("f(n: Int) -> T", "which no parameter has"),
        ("f(a: Int, b: Int) -> Int", "does not take the 2"),
    ],
)
def test_a_bad_signature_is_explained(signature, message):
    with pytest.raises(arcsearch.InputError, match=message):
        arcsearch.primitive(signature, "Some words.")(lambda x: x)


def test_a_primitive_gets_defaults_functions_and_copies():
    @arcsearch.primitive("wipe( grid:Grid,things:List[Object],test:Object=>Bool,color:Color=gray, )->Grid")
    def wipe(grid, things, test, color):
        """Paints some objects."""
        for each in filter(test, things):
            grid[each.mask] = color
        return grid.tolist()

    program = arcsearch.parse("join([wipe(input, objects(input), o => area(o) > 1), input], vertical)", plugin=wipe)
    assert sorted(program(GRID).ravel().tolist()).count(5) == 3 == (program(GRID) == 2).sum()


@pytest.mark.parametrize(
    ("result", "message"),
    [(None, "raise arcsearch.Undefined"), ([1, 2], "two axes"), ([[12]], "from -1 to 9"), ([[0.5]], "whole numbers")],
)
def test_only_values_of_its_type_come_out(result, message, caplog):
    odd = arcsearch.primitive("odd() -> Grid", "Is odd.")(lambda: result)
    program = arcsearch.parse("odd()", plugin=odd)
    for _ in range(2):
        with pytest.raises(arcsearch.DslError, match=rf"test_additions.py:\d+: it must give a Grid.*{message}"):
            program(GRID)
    assert len(caplog.records) == 1


def test_a_helper_spends_the_steps_of_the_program_that_calls_it(monkeypatch):
    monkeypatch.setattr("arcsearch.dsl.interpreter.MAX_STEPS", 1000)
    with joined(read_helpers("let busy(n: Int) = sum(map(range(50), k => k + n))", "kit.arc")):
        once, often = (compile_program(f"if sum(map(range({n}), busy)) > 0 then input else input") for n in (1, 20))
    assert once.run(GRID).tolist() == GRID.tolist()
    with pytest.raises(arcsearch.DslError, match="limit of 1,000 steps"):
        often.run(GRID)
