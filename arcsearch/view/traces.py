"""The steps of a run and the values of one expression, as a page and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rich.console import RenderableType
from rich.text import Text

from arcsearch.core.grid import Vector
from arcsearch.dsl.describe import Frame, describe
from arcsearch.dsl.tracing.probe import Expression, Probe
from arcsearch.dsl.tracing.steps import Calls, Round, Step
from arcsearch.dsl.types import Type
from arcsearch.view.panels import Panel
from arcsearch.view.terminal import PanelRow
from arcsearch.view.text import counted, one_line
from arcsearch.view.values import MOST_CELLS, MOST_PANELS, value_panels, value_record

_LINE_WIDTH = 100
_MOST_DEPTH = 10
_MOST_INNER_PANELS = 4  # items drawn for one list within a round


class Line(NamedTuple):
    """A line of the page, with the pictures that go under it."""

    depth: int
    text: Text | None
    panels: Sequence[Panel] = ()


def page(lines: Iterator[Line]) -> Iterator[RenderableType]:
    for depth, text, panels in lines:
        margin = "| " * min(depth, _MOST_DEPTH)
        if text is not None:
            yield Text.assemble((margin, "dim"), text)
        if panels:
            yield PanelRow(panels, margin)


def trace_lines(steps: Sequence[Step], frame: Vector, depth: int = 0) -> Iterator[Line]:
    for step in steps:
        if not depth:
            yield Line(0, Text())
        title = Text(one_line(f"{step.span.line}:{step.span.column} {step.text}", _LINE_WIDTH), "bold")
        result, panels = _result(step.value, step.type, frame, depth)
        if step.calls or panels or len(title) + len(result) + 2 > _LINE_WIDTH:
            yield Line(depth, title)
            for calls in step.calls:
                yield from _call_lines(calls, frame, depth + 1, is_alone=len(step.calls) == 1)
            yield Line(depth, result, panels)
        else:
            yield Line(depth, Text.assemble(title, "  ", result))


def _result(value: Any, type_: Type, frame: Vector, depth: int) -> tuple[Text, list[Panel]]:
    if value is None:
        return Text("failed", "red"), []
    panels = value_panels(value, type_, frame, _MOST_INNER_PANELS if depth else MOST_PANELS)
    return Text(one_line(f"= {type_}: {describe(value, type_)}", _LINE_WIDTH)), panels


def _call_lines(calls: Calls, frame: Vector, depth: int, is_alone: bool) -> Iterator[Line]:
    """An opened round shows its steps. The others get a line each, and share one strip of pictures."""
    strip: list[Panel] = []
    for each in calls.rounds:
        if each.frame.helper:
            if each.steps:
                yield Line(depth, _heading(calls.name, each.frame))
                yield from trace_lines(each.steps, frame, depth)
            continue
        name = f"round {each.frame.number:,}"
        heading = _heading(f"{'' if is_alone else calls.name + ', '}{name} of {calls.count:,}", each.frame)
        ending = "fails" if each.value is None else one_line(f"gives {describe(each.value, calls.type)}", 60)
        if _is_worth_opening(each):
            yield Line(depth, None, strip)
            strip = []
            yield Line(depth, heading)
            yield from trace_lines(each.steps, frame, depth + 1)
            if each.steps[-1].value is not each.value:
                yield Line(depth + 1, Text(ending))
        else:
            yield Line(depth, Text.assemble(heading, "  ", ending))
            pictures = [] if each.value is None else value_panels(each.value, calls.type, frame, 1)[:1]
            strip += [Panel(name, panel.cells) for panel in pictures]
    yield Line(depth, None, strip)


def _is_worth_opening(each: Round) -> bool:
    """A lone step that gives the round's result, as in `o => area(o)`, would only repeat it."""
    return any(step.calls or step.value is not each.value for step in each.steps)


def _heading(name: str, frame: Frame) -> Text:
    return Text(one_line(f"{name}: {frame.arguments}", _LINE_WIDTH), "cyan")


def probe_lines(expression: Expression, found: Probe, frame: Vector) -> Iterator[Line]:
    span = expression.span
    title = one_line(f"{span.line}:{span.column} {expression.text}", _LINE_WIDTH)
    yield Line(0, Text.assemble("\n", (title, "bold"), f"  has {counted(found.total, 'value')}"))
    last = 0
    around: Sequence[Frame] = ()
    for number, value, frames in found.sightings:
        if number > last + 1:
            yield Line(0, Text(f"{counted(number - last - 1, 'value')} left out", "dim"))
        for depth, each in enumerate(frames):
            if not any(each is known for known in around):
                yield Line(depth, _heading(each.place, each))
        yield Line(len(frames), *_result(value, expression.type, frame, len(frames)))
        last, around = number, frames


def step_records(steps: Sequence[Step]) -> list[dict[str, object]]:
    """Values are in words. That of a step or a round in which the run failed is null."""
    return [
        {
            "line": step.span.line,
            "column": step.span.column,
            "text": step.text,
            "type": str(step.type),
            "value": _words(step.value, step.type),
            "calls": [_calls_record(calls) for calls in step.calls],
        }
        for step in steps
    ]


def _calls_record(calls: Calls) -> dict[str, object]:
    rounds = [
        frame_record(each.frame) | {"value": _words(each.value, calls.type), "steps": step_records(each.steps)}
        for each in calls.rounds
    ]
    return {"name": calls.name, "count": calls.count, "rounds": rounds}


def frame_record(frame: Frame) -> dict[str, object]:
    arguments = [
        {"name": each.name, "type": str(each.type), "value": describe(each.value, each.type)}
        for each in frame.arguments
    ]
    return {"place": frame.place, "number": frame.number, "arguments": arguments}


def _words(value: Any, type_: Type) -> str | None:
    return None if value is None else describe(value, type_)


def probe_record(expression: Expression, found: Probe) -> dict[str, object]:
    """The values share `MOST_CELLS`."""
    share = MOST_CELLS // max(1, len(found.sightings))
    values = [
        value_record(each.value, expression.type, share)
        | {"number": each.number, "within": list(map(frame_record, each.frames))}
        for each in found.sightings
    ]
    described = {"text": expression.text, "type": str(expression.type), "count": found.total, "values": values}
    return expression.span._asdict() | described
