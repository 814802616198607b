"""`arcsearch run`."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from arcsearch.cli.output import note, show, warn, write_json
from arcsearch.cli.programs import report_error, without_holes
from arcsearch.cli.records import task_record
from arcsearch.cli.status import Status
from arcsearch.cli.tasks import good_tasks, pair_index
from arcsearch.core.documents import JSON_SUFFIXES
from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name, read_source, with_plain_spaces
from arcsearch.core.grid import size_of
from arcsearch.core.puzzle import Task
from arcsearch.dsl.program import Compiled, compile_program
from arcsearch.dsl.tracing.probe import Expression, Probe, expression_at, probe
from arcsearch.dsl.tracing.steps import trace
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError
from arcsearch.llm.parsing.code import read_pasted
from arcsearch.priors.background import background
from arcsearch.search.ranking import choose
from arcsearch.search.records import Attempt, error_text
from arcsearch.search.verify import verify
from arcsearch.view.panels import background_name, backgrounds_line
from arcsearch.view.results import MOST_PAIRS, Checked, checked_pairs, pair_rows, source_text, tally_text
from arcsearch.view.text import counted, one_line, printable
from arcsearch.view.traces import page, probe_lines, probe_record, step_records, trace_lines

_MOST_VALUES = 20  # shown by `--at`, with the last


class Shown(NamedTuple):
    """The options that say what to print."""

    as_json: bool
    all_pairs: bool
    trace: bool
    pair: int | None
    opened: int | None
    at: tuple[int, int] | None

    @property
    def traces(self) -> bool:
        return bool(self.trace or self.pair or self.opened or self.at)


def run_program(path: str, specs: Sequence[str], shown: Shown, *, unconfined: bool, function: str | None) -> Status:
    if path.lower().endswith(JSON_SUFFIXES) and any(each.lower().endswith((".arc", ".py")) for each in specs):
        raise InputError("the program comes first, then the tasks")
    text = read_source(path)
    language, source = read_pasted(text, os.path.splitext(path)[1].lower())
    name = display_name(path) if source == text else f"the program in {display_name(path)}"
    if language == "python":
        from arcsearch.cli.python_files import python_checker

        if shown.traces:
            raise InputError("only a DSL program can be traced")
        with python_checker(
            source, path, function, unconfined=unconfined, is_reply=source not in (text, with_plain_spaces(text))
        ) as check:
            status = _run_on_tasks(check, specs, name, shown)
    elif function:
        raise InputError("--function is for Python, and this is a DSL program")
    else:
        try:
            compiled = without_holes(compile_program(source))
        except DslError as error:
            status = report_error(error, source, name)
        else:
            status = _run_on_tasks(lambda task: verify(compiled, task.puzzle), specs, name, shown, compiled)
    if source != text and not shown.as_json:
        show(["", source_text(source)])
    return status


def _run_on_tasks(
    check: Callable[[Task], Attempt], specs: Sequence[str], path: str, shown: Shown, compiled: Compiled | None = None
) -> Status:
    tasks, status = good_tasks(specs, grids=True)
    for task in tasks:
        attempt = check(task)
        if not attempt.loaded:
            note(f"{path}: {error_text(attempt.test[0])}")
            status = max(status, Status.WRONG_PROGRAM)
            if attempt.test[0].kind == "NoTaskFunction":
                continue
            return status
        if attempt.copied:
            warn(f"{one_line(task.id)}: the program holds the training outputs as literals")
        pairs = checked_pairs(task, attempt)
        traced = pairs[pair_index(task, shown.pair)] if shown.pair else next((p for p in pairs if p.wrong), pairs[0])
        if shown.as_json:
            inside = {"trace": _trace_record(compiled, traced, shown)} if compiled and shown.traces else {}
            write_json(_record(task, attempt, pairs) | inside)
        elif compiled and shown.traces:
            show([_verdict(task, attempt), *_trace_report(compiled, traced, shown)])
            show(_pair_reports(pairs if shown.all_pairs else [traced], compiled, path))
        else:
            show([_verdict(task, attempt)])
            if len(tasks) == 1 or shown.all_pairs or not task.puzzle.train:
                show([Text(backgrounds_line(task) + _overridden(compiled), "dim")] if compiled else [])
                show(_pair_reports(pairs, compiled, path) if shown.all_pairs else _doubts(pairs, compiled, path))
        if any(each.wrong for each in pairs):
            status = max(status, Status.WRONG_PROGRAM)
    return status


def _verdict(task: Task, attempt: Attempt) -> Text:
    if task.puzzle.train:
        verdict = tally_text(task, attempt)
    else:
        verdict = Text("failed", "red") if attempt.test[0].grid is None else Text("ran, with nothing to compare with")
    return Text.assemble((one_line(task.id), "bold"), "  ", verdict)


def _overridden(compiled: Compiled) -> str:
    lets = (node for node in tree.walk(compiled.tree) if isinstance(node, tree.Let) and not node.parameters)
    line = next((node.span.line for node in lets if "background" in node.names), None)
    return f", but line {line} sets its own" if line else ""


def _doubts(pairs: list[Checked], compiled: Compiled | None, path: str) -> Iterator[RenderableType]:
    """The pairs that the verdict does not settle: the first few wrong ones, and those with no answer."""
    wrong = [pair for pair in pairs if pair.wrong]
    unanswered = [pair for pair in pairs if pair.expected is None and not pair.wrong]
    yield from _pair_reports([*wrong[:MOST_PAIRS], *unanswered], compiled, path)
    if len(wrong) > MOST_PAIRS:
        yield Text(f"\n{counted(len(wrong) - MOST_PAIRS, 'more wrong pair')}; --all draws every pair", "dim")


def _pair_reports(pairs: list[Checked], compiled: Compiled | None, path: str) -> Iterator[RenderableType]:
    for pair in pairs:
        yield Text.assemble(f"\n{pair.name}: ", pair.verdict)
        if pair.outcome.grid is None:
            yield Text(printable(_error(pair, compiled, path)))
        yield from pair_rows(pair)


def _error(pair: Checked, compiled: Compiled | None, path: str) -> str:
    """An outcome has lost the error's place, which editors can follow only in this form."""
    if compiled:
        try:
            compiled.run(pair.input)
        except DslError as error:
            return error.render(compiled.source, path)
    return error_text(pair.outcome)


def _probed(compiled: Compiled, pair: Checked, at: tuple[int, int], first: int | None) -> tuple[Expression, Probe]:
    if (expression := expression_at(compiled, tree.Span(*at, *at))) is None:
        raise InputError(f"--at {at[0]}:{at[1]}: there is no expression here")
    return expression, probe(compiled, expression, pair.input, skip=(first or 1) - 1, most=_MOST_VALUES)


def _trace_report(compiled: Compiled, pair: Checked, shown: Shown) -> Iterator[RenderableType]:
    yield Text(f"Trace of {pair.name}, whose background is {background_name(pair.input)}{_overridden(compiled)}")
    if shown.at:
        yield from page(probe_lines(*_probed(compiled, pair, shown.at, shown.opened), size_of(pair.input)))
    else:
        yield from page(trace_lines(trace(compiled, pair.input, shown.opened).steps, size_of(pair.input)))


def _record(task: Task, attempt: Attempt, pairs: list[Checked]) -> dict[str, object]:
    errors = {pair.name: pair.outcome.error for pair in pairs if pair.outcome.error}
    return task_record(task.id, choose([attempt], task.puzzle), [attempt]) | {"errors": errors}


def _trace_record(compiled: Compiled, pair: Checked, shown: Shown) -> dict[str, object]:
    steps = step_records(trace(compiled, pair.input, shown.opened).steps)
    return {
        "pair": pair.name,
        "background": background(pair.input),
        "steps": [step for step in steps if step["value"] is not None],
        "failed": next((step for step in steps if step["value"] is None), None),
        "at": probe_record(*_probed(compiled, pair, shown.at, shown.opened)) if shown.at else None,
    }
