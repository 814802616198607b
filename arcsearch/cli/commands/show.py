"""`arcsearch show`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text

from arcsearch.cli.output import complain, note, show, write
from arcsearch.cli.status import Status
from arcsearch.cli.tasks import good_tasks
from arcsearch.core.errors import InputError
from arcsearch.core.files import write_atomically
from arcsearch.core.limits import COLUMN_POINTS
from arcsearch.core.puzzle import Task
from arcsearch.dsl.library import library_program
from arcsearch.view.images import Section, to_png, to_svg
from arcsearch.view.panels import backgrounds_line, task_rows
from arcsearch.view.terminal import PanelRow
from arcsearch.view.text import one_line


def show_tasks(specs: Sequence[str], abstraction: str | None, out: Path | None, *, program: bool) -> Status:
    if program and (abstraction or out):
        raise InputError("--program prints text, and goes with neither --abstraction nor --out")
    if out and out.suffix.lower() not in (".svg", ".png", ".pdf"):
        raise InputError(f"{out}: the name of a picture must end in .svg, .png or .pdf")
    tasks, status = good_tasks(specs, grids=True)
    if program:
        return max(status, *map(_print_program, tasks))
    if out:
        sections = [section for task in tasks for section in _sections(task, abstraction)]
        write_atomically(out, _picture(sections, out.suffix.lower()))
        note(f"Wrote {out}")
    else:
        for task in tasks:
            body = list(_body(task, abstraction))
            show([Text(one_line(task.id), "bold"), *body])
    return status


def _picture(sections: Sequence[Section], suffix: str) -> bytes:
    if suffix == ".pdf":
        from arcsearch.view.figures import printed_sections

        return printed_sections(sections, COLUMN_POINTS, ["pdf"])["pdf"]
    return to_png(sections) if suffix == ".png" else to_svg(sections).encode()


def _print_program(task: Task) -> Status:
    if (source := library_program(task.id)) is None:
        complain(f"{task.id}: the library has no program for this task")
        return Status.BAD_INPUT
    write(source)
    return Status.DONE


def _sections(task: Task, abstraction: str | None) -> list[Section]:
    if abstraction is None:
        return [Section(f"{task.id}, {backgrounds_line(task)}", task_rows(task))]
    from arcsearch.view.objects import object_sections

    return object_sections(task, abstraction)


def _body(task: Task, abstraction: str | None) -> Iterator[RenderableType]:
    if abstraction is None:
        yield Text(backgrounds_line(task), "dim")
        for row in task_rows(task):
            yield from (PanelRow(row), "")
    else:
        from arcsearch.view.objects import object_report

        yield from object_report(task, abstraction)
