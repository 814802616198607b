"""Which color is the background."""

from arcsearch.core.grid import BLACK, Grid, color_counts

SMALL_GRID = 25


def background(grid: Grid) -> int:
    """The most common color, unless black has a quarter as many cells, or any cell of a very small grid."""
    counts = color_counts(grid)
    if 4 * counts[BLACK] >= counts.max() or (counts[BLACK] and grid.size <= SMALL_GRID):
        return BLACK
    return int(counts.argmax())


def paper_background(grid: Grid) -> int:
    """KAAR's rule: black if there is any, and otherwise the most common color."""
    counts = color_counts(grid)
    return BLACK if counts[BLACK] else int(counts.argmax())
