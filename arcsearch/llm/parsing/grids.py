"""Grids that a model wrote out, in any of the prompt's formats."""

import re
from collections.abc import Iterator

from arcsearch.core.cells import read_grid
from arcsearch.core.errors import InputError
from arcsearch.core.grid import Grid
from arcsearch.llm.parsing.text import fenced_blocks, readings

_LISTS = r"\[\s*+(?>(?:\[[-\d\s,]++\][\s,]*+)+)\]"
_ROW = r"^[ \t]*+\[?\d[\d ,\t]*+\]?,?[ \t]*+$"
_GRID = re.compile(rf"(?P<lists>{_LISTS})|(?P<cut>\[\s*+\[[\d\s,\[\]]*+)|{_ROW}(?>(?:\n{_ROW})*)", re.MULTILINE)


def extract_grids(reply: str, count: int) -> list[Grid | None]:
    """The last `count` grids, since earlier ones are inputs or drafts. None stands for a malformed or missing one."""
    answer = readings(reply)[0]
    fenced = [grid for block in fenced_blocks(answer) for grid in _grids_in(block.text)]
    found = fenced if len(fenced) >= count else list(_grids_in(answer))
    return [*found[-count:], *[None] * (count - len(found))]


def _grids_in(text: str) -> Iterator[Grid | None]:
    for match in _GRID.finditer(text):
        if match["cut"]:
            if match.end() == len(text):
                yield None
            continue
        rows = re.findall(r"\[([^\[\]]+)\]", match[0]) if match["lists"] else match[0].split("\n")
        cells = [re.findall(r"-?\d+", row) for row in rows]
        are_digit_strings = all(len(row) == 1 for row in cells)
        try:
            yield read_grid([row[0] for row in cells] if are_digit_strings else cells, "the reply")
        except InputError:
            yield None
