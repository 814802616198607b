"""A picture of every step of a program."""

from collections.abc import Iterator

import numpy as np
from rich.console import RenderableType
from rich.text import Text

from arcsearch.dsl.describe import describe
from arcsearch.dsl.program import Step
from arcsearch.priors.objects import Object, layer_of
from arcsearch.view.panels import Panel, mask_panel
from arcsearch.view.terminal import PanelRow
from arcsearch.view.text import one_line

MOST_ITEMS = 12  # drawn for one list
_LINE_WIDTH = 80


def value_panels(value: object) -> list[Panel]:
    """Pictures of a value, or none if words say it all. Objects are drawn where they lie."""
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.size:
        return [mask_panel("", value) if value.dtype == bool else Panel("", value)]
    if isinstance(value, Object):
        return value_panels(layer_of([value], value.frame))
    if not isinstance(value, tuple) or not value:
        return []
    if all(isinstance(item, Object) for item in value):
        panels = [Panel("all", layer_of(value, value[0].frame))]
        return panels + [Panel(f"[{index}]", item.patch) for index, item in enumerate(value[:MOST_ITEMS]) if item.area]
    return [
        Panel(f"[{index}]", panel.cells)
        for index, item in enumerate(value[:MOST_ITEMS])
        for panel in value_panels(item)[:1]
    ]


def step_title(step: Step) -> str:
    return one_line(f"{step.span.line}:{step.span.column} {step.text}", _LINE_WIDTH)


def step_summary(step: Step) -> str:
    return one_line(f"{step.type}: {describe(step.value, step.type)}", _LINE_WIDTH - 2)


def trace_report(steps: list[Step]) -> Iterator[RenderableType]:
    for step in steps:
        yield from (Text(step_title(step), "bold"), Text(f"= {step_summary(step)}"))
        yield from (PanelRow(value_panels(step.value)), "")
