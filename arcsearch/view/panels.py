"""What a picture shows, whether it is then drawn in a terminal, as SVG or as PNG."""

from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import COLOR_CODES, Grid, Mask, color_name
from arcsearch.core.puzzle import Task
from arcsearch.priors.background import background

OFF, ON, WRONG = 10, 11, 12  # cells that are not colors; CLEAR is the last ink


class Ink(NamedTuple):
    rgb: str
    symbol: str


INKS = (
    *map(Ink, COLOR_CODES, ".123456789"),
    Ink("#303030", "."),
    Ink("#ffffff", "#"),
    Ink("#ffffff", "x"),
    Ink("#4a4a5a", "_"),
)


class Panel(NamedTuple):
    caption: str
    cells: Grid  # indexes into INKS


def grid_panel(name: str, grid: Grid) -> Panel:
    return Panel(f"{name} {grid.shape[0]}x{grid.shape[1]}".strip(), grid)


def mask_panel(name: str, mask: Mask, ink: int = ON) -> Panel:
    return Panel(name, np.where(mask, ink, OFF).astype(np.int8))


def comparison(expected: Grid, actual: Grid) -> list[Panel]:
    """Expected and actual, and the cells that differ if the sizes agree."""
    panels = [grid_panel("expected", expected), grid_panel("actual", actual)]
    if expected.shape == actual.shape and (wrong := expected != actual).any():
        panels.append(mask_panel("difference", wrong, WRONG))
    return panels


def background_name(grid: Grid) -> str:
    return color_name(background(grid))


def backgrounds_line(task: Task) -> str:
    """Which color the language takes for the background of each input."""
    names: dict[str, list[str]] = {}
    for name, grid, _ in named_pairs(task):
        names.setdefault(background_name(grid), []).append(name)
    if len(names) == 1:
        return f"background: {next(iter(names))}"
    where = {
        color: ", ".join(each[:4]) + f" and {len(each) - 4} more" * (len(each) > 4) for color, each in names.items()
    }
    return "background: " + "; ".join(f"{color} in {pairs}" for color, pairs in where.items())


def task_rows(task: Task) -> list[list[Panel]]:
    """One row for each pair: its input, then its output if it has one."""
    return [
        [grid_panel(name, grid), *([] if output is None else [grid_panel("output", output)])]
        for name, grid, output in named_pairs(task)
    ]


def named_pairs(task: Task) -> list[tuple[str, Grid, Grid | None]]:
    """Name, input and expected output of each pair, training pairs first."""
    if not task.puzzle.train:
        return [("grid", task.puzzle.test[0], None)]
    tests = zip(task.puzzle.test, task.answers, strict=True)
    return [
        *((f"train {number}", pair.input, pair.output) for number, pair in enumerate(task.puzzle.train, 1)),
        *((f"test {number}", grid, answer) for number, (grid, answer) in enumerate(tests, 1)),
    ]
