"""What else a constant, a variable or a picture could have been."""

from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from itertools import product

from arcsearch.core.grid import COLOR_NAMES
from arcsearch.dsl import types
from arcsearch.dsl.table import CONSTANTS
from arcsearch.grammar import tree

Option = tuple[float, tree.Node]  # what the change costs, and what to write

_NUMBERS = (*range(11), 90, 180, 270)
_RARE_NUMBERS = (*range(11, 31), 100)
_AIMS = (types.DIRECTION, types.list_of(types.DIRECTION), types.AXIS)  # one often converts to another
_MOST_PICTURE_CELLS = 100


def other_names(name: str, variables: Sequence[str], palette: Collection[int]) -> Iterator[Option]:
    known = CONSTANTS.get(name) if name not in variables else None
    for other, constant in CONSTANTS.items():
        if known and constant.type == known.type:
            is_unseen = known.type == types.COLOR and constant.value not in palette
            yield 2.0 if is_unseen else 1.0, tree.Name(other)
        elif known and known.type in _AIMS and constant.type in _AIMS:
            yield 2.5, tree.Name(other)
    if name == "background":
        yield from ((2.0, tree.Name(COLOR_NAMES[color])) for color in palette)
    if known or name in variables:
        yield from ((2.5, tree.Name(other)) for other in variables)
    else:
        yield from ((1.0, tree.Name(other)) for other in get_close_matches(name, [*variables, *CONSTANTS]))


def other_numbers(value: int) -> Iterator[Option]:
    near = [other for other in (value - 1, value + 1, value - 2, value + 2) if other >= 0]
    for other in dict.fromkeys((*near, *_NUMBERS, *_RARE_NUMBERS)):
        yield 1.0 if other in near else 1.5 if other in _NUMBERS else 3.5, tree.Number(other)
    yield 2.5, tree.Operation("-", (tree.Number(value or 1),))


def other_pictures(rows: tuple[str, ...], palette: Collection[int]) -> Iterator[Option]:
    """The picture turned over, with one color replaced, or with one cell changed."""
    own = sorted(set("".join(rows)))
    marks = list(dict.fromkeys((*own, ".", *map(str, palette))))
    for turned in (rows[::-1], tuple(row[::-1] for row in rows), tuple(map("".join, zip(*rows, strict=True)))):
        yield 2.0, tree.Picture(turned)
    for old, new in product(own, marks):
        yield 1.5, tree.Picture(tuple(row.replace(old, new) for row in rows))
    if len(rows) * len(rows[0]) <= _MOST_PICTURE_CELLS:
        for mark, (r, row), c in product(marks, enumerate(rows), range(len(rows[0]))):
            changed = (*rows[:r], row[:c] + mark + row[c + 1 :], *rows[r + 1 :])
            yield 2.0 if mark in own else 3.0, tree.Picture(changed)
