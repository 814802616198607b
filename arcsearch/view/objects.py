"""The objects that an abstraction finds in a task, with their attributes."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from arcsearch.core.grid import Grid, color_name
from arcsearch.core.puzzle import Task
from arcsearch.grammar.errors import require_named
from arcsearch.priors.abstractions import ABSTRACTIONS, abstract
from arcsearch.priors.attributes import hole_count, kind, nearest_boundary, symmetries
from arcsearch.priors.background import background
from arcsearch.priors.objects import Object
from arcsearch.view.images import Section
from arcsearch.view.panels import Panel, background_name, grid_panel, named_pairs
from arcsearch.view.terminal import PanelRow
from arcsearch.view.text import counted

MOST_OBJECTS = 40  # shown for one grid

_EDGES = {(-1, 0): "top", (1, 0): "bottom", (0, -1): "left", (0, 1): "right"}
_HEADINGS = ("#", "at", "size", "area", "color", "kind", "holes", "edge", "symmetry")
_AXIS_SIGNS = {"horizontal": "H", "vertical": "V", "diagonal": "D", "antidiagonal": "A", "central": "C"}


class _Scene(NamedTuple):
    title: str
    objects: tuple[Object, ...]
    panels: list[Panel]


def _scenes(task: Task, abstraction: str) -> Iterator[_Scene]:
    require_named("abstraction", abstraction, ABSTRACTIONS)
    for name, grid, output in named_pairs(task):
        yield _scene(f"{name} input", grid, abstraction)
        if output is not None:
            yield _scene(f"{name} output", output, abstraction)


def _scene(name: str, grid: Grid, abstraction: str) -> _Scene:
    found = abstract(grid, ABSTRACTIONS[abstraction], background(grid))
    shown = found[:MOST_OBJECTS]
    title = f"{name}: {counted(len(found), 'object')} on {background_name(grid)}"
    panels = [grid_panel("", grid), *(Panel(f"#{number}", item.patch) for number, item in enumerate(shown))]
    return _Scene(title + (f", the first {len(shown)} shown" if len(shown) < len(found) else ""), shown, panels)


def object_sections(task: Task, abstraction: str) -> list[Section]:
    return [
        Section(f"{task.id}, {scene.title}", [[panel] for panel in scene.panels])
        for scene in _scenes(task, abstraction)
    ]


def object_report(task: Task, abstraction: str) -> Iterator[RenderableType]:
    for scene in _scenes(task, abstraction):
        yield from (Text(scene.title), PanelRow(scene.panels))
        if scene.objects:
            yield _table([_HEADINGS, *(_attributes(number, item) for number, item in enumerate(scene.objects))])
        yield ""
    yield Text("symmetry: " + ", ".join(f"{sign} {axis}" for axis, sign in _AXIS_SIGNS.items()), "dim")


def _attributes(number: int, item: Object) -> tuple[str, ...]:
    others = len(item.colors) - 1
    return (
        str(number),
        f"{item.top},{item.left}",
        f"{item.height}x{item.width}",
        str(item.area),
        color_name(item.color) + (f"+{others}" if others > 0 else ""),
        kind(item),
        str(hole_count(item)),
        _EDGES[nearest_boundary(item)],
        "".join(_AXIS_SIGNS[axis] for axis in symmetries(item)) or "-",
    )


def _table(rows: list[tuple[str, ...]]) -> Text:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    heading, *lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return Text.assemble((heading, "dim"), *(f"\n{line}" for line in lines))
