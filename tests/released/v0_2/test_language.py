"""What release 0.2 added to the language. Never edit the expectations."""

import pytest

from tests.dsl.helpers import shown
from tests.released import test_language as first
from tests.released.pins import released

VALUES = [
    ("map(bands(objects(input)), band => map(band, color))", "102/000/304", "[[blue, red], [green, yellow]]"),
    ("map(bands(objects(input), vertical), band => map(band, color))", "102/000/304", "[[blue, green], [red, yellow]]"),
    ("cells([(0, 1), (5, 5)])", "00/00", "01/00"),
    ("places(cells(red))", "02/20", "[(0, 1), (1, 0)]"),
    ("position(align(objects(input)[0], cells(blue) & tip(filled(input), down), (3, 3)))", "01/11", "(2, 3)"),
    ("map(waves(cells(red), cells(black)), area)", "200/550/000", "[1, 1, 1, 1, 1, 1, 1]"),
    ("path(cells(red), cells(blue), cells(black))", "20/50/10", "[(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]"),
    ("map(layers(objects(input, same_color)), color)", "020/121/020/000", "[blue, red]"),
    ("input |> plug(parts(cells(red)), cells(gray))", "155022", "122000"),
    ("input |> plug(parts(cells(red)), cells(gray), turn: true)", "5502/0002", "2200/0000"),
    ("input |> plug(parts(cells(red)), cells(gray), within: cells(black))", "15102/00002", "12100/02000"),
    ("assemble(objects(input))", "110020/100220", "112/122"),
    ("[all([1, 2], n => n > 0), all([1, 2], n => n > 1)]", "0", "[true, false]"),
    ("sort([(2, 1), (1, 2), (1, 3)], by: (r, c) => (r, -c))", "0", "[(1, 3), (1, 2), (2, 1)]"),
    ("[drop([1, 2, 3], 1), drop([1, 2, 3], -1)]", "0", "[[2, 3], [1, 2]]"),
    ("remove([1, 2, 1], 1)", "0", "[2, 1]"),
    ("repeat(red, 2)", "0", "[red, red]"),
    ("zip([red, blue, gray], [up, down])", "0", "[(red, up), (blue, down)]"),
    ("enumerate([red, blue])", "0", "[(0, red), (1, blue)]"),
    ("[range(2, 4), range(1, 6, step: 2)]", "0", "[[2, 3], [1, 3, 5]]"),
    ("scan(0, [3, 5], (total, n) => total + n)", "0", "[0, 3, 8]"),
    ("backtrack([], [3, 5, 7], (kept, n) => [kept + [n], kept], goal: kept => sum(kept) == 10)", "0", "[3, 7]"),
    ("walk(1, n => 2 * n, while: n => n < 10)", "0", "[1, 2, 4, 8]"),
    ("walk(up, way => turn(way, 90))", "0", "[up, right, down, left]"),
    ("[(0, 1) in cells(red), (0, 0) in cells(red), (9, 9) in cells(red)]", "02", "[true, false, false]"),
    ("(turn(up, -45), turn((1, 2), 90))", "0", "(up_left, (2, -1))"),
    ("[axis(up), axis(left), axis(down_right)]", "0", "[vertical, horizontal, diagonal]"),
    ("[length((3, -2)), length((3, -2), diagonal: false), dot((3, 2), up), abs(-2)]", "0", "[3, 5, -3, 2]"),
    ("abs((3, -2))", "0", "(3, 2)"),
    ("(let (r, c) = (2, 5); c - r)", "0", "3"),
    ("(let ((_, ink), n) = ((up, red), 3); repeat(ink, n - 2))", "0", "[red]"),
    ("(red, up, 3)[1]", "0", "up"),
    ("fold((0, []), [4, 5], ((total, seen), n) => (total + n, seen + [n]))", "0", "(9, [4, 5])"),
    ("(let add(a: Int, b: Int) = a + b; map(zip([1, 2], [3, 4]), add))", "0", "[4, 6]"),
    ("(let piece: Grid = objects(input)[0]; piece)", "011/010", "11/1."),
]


@pytest.mark.parametrize("signature", released("v0_2/signatures.json"))
def test_a_signature_only_gains_optional_parameters_at_its_end(signature):
    first.test_a_signature_only_gains_optional_parameters_at_its_end(signature)


@pytest.mark.parametrize(("expression", "picture", "value"), VALUES)
def test_an_expression_keeps_its_value(expression, picture, value):
    assert shown(expression, picture) == value
