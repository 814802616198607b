import math

import numpy as np
import pytest

from arcsearch.core.puzzle import Pair, Puzzle
from arcsearch.dsl.program import compile_program
from arcsearch.search.symbolic.simplify import simplified
from arcsearch.search.verify import verify

GRID = np.array([[0, 0, 0, 0, 0], [0, 2, 0, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 1, 0], [0, 0, 0, 0, 0]], np.int8)
FOUR_RAYS = "".join(f" |> paint(ray(cells(red), {way}), gray)" for way in ("up", "left", "down", "right"))


@pytest.mark.parametrize(
    ("found", "plain"),
    [
        ("input" + FOUR_RAYS, "input |> paint(ray(cells(red), straight), gray)"),
        ("input |> paint(cells(green), red) |> erase(cells(red))", "input |> erase(cells(red))"),
        ("input |> paint(filled(input) & ~(cells(red)), gray)", "input |> paint(filled(input) - cells(red), gray)"),
        ("input |> erase(objects(input)) |> copy(objects(input), down)", "input |> move(objects(input), down)"),
        ("let view_0_ = flip(input, vertical)\nview_0_", "flip(input, vertical)"),
        ("let input = flip(input, vertical)\ninput |> scale((2, 2))", "flip(input, vertical) |> scale((2, 2))"),
        (
            "let input = flip(input, vertical)\ninput |> erase(cells(red))",
            "let input = flip(input, vertical)\ninput |> erase(cells(red))",
        ),
        (
            "input |> mark(objects(input, connected8), o => halo(o)) |> recolor(objects(input, connected8), gray)",
            "let things = objects(input, connected8)\ninput |> mark(things, halo) |> recolor(things, gray)",
        ),
    ],
)
def test_simplifies(found, plain):
    program = compile_program(found)
    puzzle = Puzzle((Pair(GRID, program.run(GRID)),), (GRID,))
    assert simplified(verify(program, puzzle), puzzle, math.inf).program.source == plain + "\n"
