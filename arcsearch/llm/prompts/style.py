"""How a prompt writes grids, and what it asks for."""

from typing import Literal, TypeAlias

import msgspec

from arcsearch.core.grid import Grid

Language: TypeAlias = Literal["dsl", "python"]
GridFormat: TypeAlias = Literal["lists", "digits", "spaced"]

FENCE_TAGS: dict[str, str] = {"dsl": "arc", "python": "python"}


class Style(msgspec.Struct, frozen=True):
    language: Language = "dsl"
    grid_format: GridFormat = "lists"
    constrained: bool = False  # the server holds the reply to the DSL's grammar, so it can have no prose


def grid_text(grid: Grid, grid_format: GridFormat) -> str:
    rows = [[str(cell) for cell in row] for row in grid.tolist()]
    if grid_format == "lists":
        return "[" + ",\n".join(f"[{','.join(row)}]" for row in rows) + "]"
    return "\n".join((" " if grid_format == "spaced" else "").join(row) for row in rows)


def size_text(grid: Grid) -> str:
    return f"{grid.shape[0]}x{grid.shape[1]}"


def labelled(label: str, grid: Grid, grid_format: GridFormat) -> str:
    return f"{label} ({size_text(grid)}):\n{grid_text(grid, grid_format)}"


def fenced(source: str, language: str) -> str:
    return f"```{FENCE_TAGS.get(language, '')}\n{source.strip()}\n```"
