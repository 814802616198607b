"""Cutting a grid into rectangular panels: at ruled lines, or into equal parts."""

import numpy as np

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import CLEAR, Grid, Mask, Vector, size_of
from arcsearch.priors.objects import Object, block, colors_of

Cuts = tuple[list[slice], list[slice]]  # the panels' row ranges and column ranges


def _runs(kept: Mask | np.bool_) -> list[slice]:
    edges = np.flatnonzero(np.diff(kept, prepend=False, append=False)).tolist()
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def cuts_at(lines: Mask) -> Cuts:
    """What lies between the full rows and full columns of a mask. One cell across is not a line."""
    height, width = size_of(lines)
    return _runs(~lines.all(axis=1) | (width == 1 < height)), _runs(~lines.all(axis=0) | (height == 1 < width))


def separator(grid: Grid, background: int) -> int:
    """The color that rules the grid, or `CLEAR`.

    Of the colors whose full lines cut the grid, it prefers one that is not the background, then one found only in
    those lines, then one that makes equal panels, then the one that makes most panels.
    """
    best, best_merit = CLEAR, (False, False, False, 0)
    for color in colors_of(grid):
        cells = grid == color
        full_rows, full_columns = cells.all(axis=1), cells.all(axis=0)
        if not (full_rows.any() or full_columns.any()):
            continue
        rows, columns = cuts_at(cells)
        count = len(rows) * len(columns)
        only_lines = not cells[~full_rows][:, ~full_columns].any()
        equal = all(len({run.stop - run.start for run in runs}) == 1 for runs in (rows, columns))
        merit = (color != background, only_lines, equal, count)
        if count > 1 and merit > best_merit:
            best, best_merit = color, merit
    return best


def ruled_cuts(grid: Grid, color: int) -> Cuts:
    rows, columns = cuts_at(grid == color)
    if not rows or not columns:
        raise Undefined("the grid is all separator, so it has no panels")
    return rows, columns


def equal_cuts(size: Vector, parts: Vector) -> Cuts:
    """Equal parts. A side that does not divide is taken to have one-cell lines between its parts."""

    def cut(length: int, count: int) -> list[slice]:
        for gap in (0, 1):
            if 1 <= count <= length and (length + gap) % count == 0 and (step := (length + gap) // count) > gap:
                return [slice(start, start + step - gap) for start in range(0, length, step)]
        raise Undefined(f"{length} cells do not split into {count} equal parts")

    return cut(size[0], parts[0]), cut(size[1], parts[1])


def blocks(grid: Grid, cuts: Cuts) -> tuple[Object, ...]:
    return tuple(block(grid, rows, columns) for rows in cuts[0] for columns in cuts[1])


def uniform_cuts(grid: Grid) -> Cuts:
    """KAAR's multi-lines: cut at every row and column of one color, whichever color it is."""
    height, width = size_of(grid)
    rows = (grid == grid[:, :1]).all(axis=1) & (width > 1)
    columns = (grid == grid[:1]).all(axis=0) & (height > 1)
    return _runs(~rows), _runs(~columns)
