"""Each of the ten actions, and each detail of its schema. `all` is the input's multicolor objects."""

import pytest

from arcsearch.grammar.errors import DslError
from tests.dsl.helpers import shown

CASES = {
    "color change": [
        ("recolor(all, green)", "1202", "3303"),
        ("recolor(all, green, from: red)", "1202", "1303"),
        ("recolor(all, o => [gray, azure][area(o) - 1])", "1202", "8805"),
        ("recolor(all[1], clear)", "1202", "1202"),
        ("recolor({blue: red, red: blue})", "1203", "2103"),
        ("mark(all, halo, on: cells(black))", "01020", "11222"),
    ],
    "movement": [
        ("move(all, down)", "12/00", "00/12"),
        ("move(all, (0, 2))", "10200", "00102"),
        ("move(all, left)", "120", "200"),
        ("move(all, to: (1, 1))", "10/00", "00/01"),
        ("move(all, o => (area(o), 0))", "1022/0000/0000", "0000/1000/0022"),
        ("move(all, to: (0, 1))", "102", "020"),
        ("move(reverse(all), to: (0, 1))", "102", "010"),
        ("move(all[0], (0, 2))", "1102", "0011"),
        ("move(all[0], (0, 2), on: cells(black))", "1102", "0012"),
        ("move(all, right)", "8188", "8818"),
        ("slide(all, right)", "102030", "000123"),
        ("slide(all[0], right)", "100500", "001500"),
        ("slide(all[0], right, until: cells(green))", "1050030", "0050130"),
        ("slide(all, o => if color(o) == blue then right else left)", "20010", "20001"),
        ("slide(all, down_right)", "100/000/000/000", "000/000/001/000"),
        ("slide(parts(cells(blue)), down)", "111/101/000/050", "000/000/111/151"),
        ("slide(all, still)", "010", "010"),
    ],
    "extension": [
        ("extend(all, right)", "0100", "0111"),
        ("extend(all, down)", "12/00/00", "12/12/12"),
        ("extend(all, horizontal, red)", "0100", "2122"),
        ("extend(all, diagonals)", "000/010/000", "101/010/101"),
        ("extend(all, right, length: 2)", "10000", "11100"),
        ("extend(all, right, length: area)", "110000", "111100"),
        ("extend(all[0], right, until: cells(gray))", "10050", "11150"),
        ("extend(all, down, start: cells(red))", "121/000", "121/020"),
        ("extend(all, right, [red, green])", "10000", "12323"),
        ("extend(all, right, [clear, blue])", "10000", "10101"),
        ("extend(all, straight)", "100/000/002", "112/102/222"),
        ("extend(reverse(all), straight)", "100/000/002", "111/102/122"),
        ("extend(all, straight, crossing: gray)", "100/000/002", "115/102/522"),
        ("extend(all[0], right, on: cells(black))", "10500", "11511"),
    ],
    "completing": [
        ("complete(all, solid, red)", "11/10", "11/12"),
        ("complete(all, outline)", "111/100/100", "111/101/111"),
        ("complete(all, horizontal, red)", "110/010/010", "112/010/010"),
        ("complete(all, vertical)", "100/111/000", "100/111/100"),
        ("complete(all, symmetry)", "010/111/000", "010/111/010"),
        ("complete(all, rotation)", "010/121/000", "010/121/010"),
        ("complete(object(filled(input)), period)", "12312000", "12312312"),
        ("repair(cells(black), period)", "1212/3034/1210/3434", "1212/3434/1212/3434"),
        ("repair(cells(black), symmetry)", "1221/3443/5605", "1221/3443/5665"),
        ("imitate(cells(red), all[0])", "12000/10002/00000", "12000/10012/00010"),
        ("imitate(all[1], all[0], turn: true)", "1230021/0000000", "1230321/0000000"),
        ("imitate(all[1], all[0], scale: true)", "1200022/0000022", "1201122/0001122"),
        ("plug(drop(all, 1), cells(gray))", "1550220/1510200/0000003", "1220000/1210000/0000003"),
        ("plug(drop(all, 1), cells(gray))", "15510203", "12310000"),
        ("plug(drop(all, 1), cells(gray))", "155515022", "155515022"),
        ("plug(drop(all, 1), cells(gray))", "155515502203", "122315500000"),
        ("plug(drop(all, 1), cells(gray))", "15502/00002", "15502/00002"),
        ("plug(drop(all, 1), cells(gray), turn: true)", "15502/00002", "12200/00000"),
        ("plug(drop(all, 1), cells(gray), within: cells(black))", "15102/00002", "12100/02000"),
    ],
    "resizing": [
        ("resize(all, (2, 4))", "1200/0000", "1122/1122"),
        ("resize(all, o => size(o) / 2)", "11220/11220", "12000/00000"),
        ("resize(all, (1, 2), to: (1, 0))", "001/000", "000/110"),
        ("resize((2, 4))", "12", "1122/1122"),
    ],
    "selecting": [
        ("select(largest(all))", "10220", "00220"),
        ("select(filter(all, o => false))", "102", "000"),
        ("select(cells(red))", "88128", "88828"),
    ],
    "copying": [
        ("copy(all, (0, 2))", "10000", "10100"),
        ("copy(all, (0, 2), times: 99)", "100000", "101010"),
        ("copy(all, [(0, -2), (0, 2)], color: red)", "00100", "20102"),
        ("copy(all, to: (1, 1))", "10/00", "10/01"),
        ("copy(all[0], (0, 3))", "11002", "11011"),
        ("copy(all[0], (0, 3), on: cells(black))", "11002", "11012"),
        ('stamp(all, "3.3")', "0100", "3130"),
        ('stamp(all, "133", anchor: blue)', "0100", "0133"),
    ],
    "flipping": [
        ("flip(all, horizontal)", "12034", "21043"),
        ("flip(all, vertical)", "1/2/0", "2/1/0"),
        ("flip(all, diagonal)", "12/30", "13/20"),
        ("flip(all, antidiagonal)", "12/30", "02/31"),
        ("flip(all, central)", "12/30", "03/21"),
        ("flip(all, horizontal, side: right)", "1200", "0021"),
        ("flip(all, horizontal, side: right, keep: true)", "1200", "1221"),
        ("flip(all[0], horizontal, side: right, on: cells(black))", "1205", "0025"),
        ("flip(horizontal)", "120", "021"),
    ],
    "rotation": [
        ("rotate(all, 90)", "000/123/000", "010/020/030"),
        ("rotate(all, 180)", "120", "210"),
        ("rotate(all, -90)", "12/34", "24/13"),
        ("rotate(all, o => 90 * area(o))", "12034", "21043"),
        ("rotate(90)", "123/456", "41/52/63"),
    ],
    "cropping": [
        ("crop(all[0])", "000/012/030", "12/30"),
        ("crop(cells(red), margin: 1)", "1110/1210/1110", "111/121/111"),
        ("crop(input, margin: -1)", "111/121/111", "2"),
        ("crop(all, o => border(o))", "1110/1210/1110", "1110/1010/1110"),
        ("edit(all, part => flip(part, horizontal))", "12034", "21043"),
    ],
}


@pytest.mark.parametrize(
    ("options", "before", "after"),
    [
        ("", "110020/100220", "112/122"),
        ("", "1102", "112"),
        (", turn: true", "110022/100020", "112/122"),
        (", turn: true", "11102/00002/00002", "111/222"),
    ],
)
def test_pieces_are_assembled(options, before, after):
    assert shown(f"assemble(objects(input){options})", before) == after


@pytest.mark.parametrize("before", ["110022/100020", "000"])
def test_pieces_that_make_no_rectangle(before):
    with pytest.raises(DslError, match="the pieces make no rectangle"):
        shown("assemble(objects(input))", before)


@pytest.mark.parametrize(("action", "before", "after"), [case for cases in CASES.values() for case in cases])
def test_action(action, before, after):
    assert shown(f"let all = objects(input, multicolor4); input |> {action}", before) == after
