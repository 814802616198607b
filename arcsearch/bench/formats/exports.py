"""Answers, written in each of the layouts that `submissions` reads."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arcsearch.bench.formats.destinations import check_destination
from arcsearch.bench.formats.spreadsheets import csv_text
from arcsearch.bench.formats.submissions import write_submission
from arcsearch.bench.store.records import Column, Rows, grid_of
from arcsearch.bench.store.run_folder import RunFolder, belongs_to_a_run
from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name, failing_as, write_atomically
from arcsearch.core.usage import Usage
from arcsearch.grammar.errors import did_you_mean

_NO_ANSWER = "00|00"  # Kaggle wants every attempt, and its sample submission has this


class TaskAnswer(NamedTuple):
    attempts: Sequence[Sequence[Rows | None]]  # for each test input, up to two grids
    usage: Usage = Usage()
    seconds: float = 0.0

    @property
    def pairs(self) -> list[tuple[Rows | None, Rows | None]]:
        return [(first, second) for first, second, *_ in ((*each, None, None) for each in self.attempts)]


class Answers(NamedTuple):
    by_task: Mapping[str, TaskAnswer]
    author: str
    settings: Mapping[str, Any]
    started: datetime

    @property
    def unanswered(self) -> int:
        return sum(not any(map(any, answer.attempts)) for answer in self.by_task.values())


def _column_named(run: RunFolder, name: str | None) -> Column:
    names = [column.name for column in run.manifest.columns]
    if name is None and len(names) > 1:
        raise InputError(f"choose one of the run's solvers with --solver: {', '.join(names)}")
    if name is not None and name not in names:
        raise InputError(
            f"the run has no solver named `{name}` (there are: {', '.join(names)}){did_you_mean(name, names)}"
        )
    return run.manifest.columns[0 if name is None else names.index(name)]


def column_answers(run: RunFolder, name: str | None) -> Answers:
    column = _column_named(run, name)
    by_task = {task.id: TaskAnswer([()] * len(task.test)) for task in run.tasks}
    for task, result in run.results(column.name).items():
        if task in by_task and not result.unfinished:
            by_task[task] = TaskAnswer(result.attempts, result.usage, result.seconds)
    started = datetime.fromisoformat(run.manifest.starts[0].time) if run.manifest.starts else datetime.now(UTC)
    return Answers(by_task, column.model or column.name, column.settings, started)


def write_answers(answers: Answers, out: Path, layout: str | None = None) -> None:
    if belongs_to_a_run(out):
        raise InputError(f"{display_name(out)}: that name belongs to a run; give the submission another")
    _WRITERS[layout or {".json": "kaggle", ".csv": "kaggle-2020"}.get(out.suffix.lower(), "arcprize")](out, answers)


def _write_kaggle(path: Path, answers: Answers) -> None:
    check_destination(path)
    grids = {
        task_id: [(grid_of(first or _NO_ANSWER), grid_of(second or _NO_ANSWER)) for first, second in answer.pairs]
        for task_id, answer in answers.by_task.items()
    }
    write_submission(path, grids)


def _write_kaggle_2020(path: Path, answers: Answers) -> None:
    """A row with an ordinary id has no quotes, as in Kaggle's own sample."""
    check_destination(path)
    lines = ["output_id,output\n"]
    for task_id, answer in answers.by_task.items():
        for index, pair in enumerate(answer.pairs):
            row = f"{task_id}_{index}", " ".join(f"|{rows or _NO_ANSWER}|" for rows in pair)
            lines.append(",".join(row) + "\n" if re.fullmatch(r"\w+", task_id) else csv_text([row]))
    write_atomically(path, "".join(lines).encode())


def _write_arcprize(folder: Path, answers: Answers) -> None:
    paths = {task_id: folder / f"{task_id}.json" for task_id in answers.by_task}
    for task_id, path in paths.items():
        if path.stem != task_id or "\0" in task_id:
            raise InputError(f"the id `{task_id}` cannot be a file's name; use --layout kaggle")
    with failing_as(folder, "make this folder"):
        folder.mkdir(exist_ok=True)
    for path in paths.values():
        check_destination(path)
    for task_id, path in paths.items():
        write_atomically(path, msgspec.json.encode(_harness_entries(answers, task_id)) + b"\n")


def _harness_entries(answers: Answers, task_id: str) -> list[dict[str, object]]:
    """The harness adds up the work of all attempts, so a task's first attempt carries the whole of it."""
    entries: list[dict[str, object]] = []
    work = answers.by_task[task_id]
    for index, pair in enumerate(work.pairs):
        entries.append(dict.fromkeys(("attempt_1", "attempt_2")))
        for key, rows in zip(entries[-1], pair, strict=True):
            if rows:
                metadata = {"task_id": task_id, "pair_index": index} | _harness_metadata(answers, work)
                entries[-1][key] = {"answer": grid_of(rows).tolist(), "metadata": metadata}
                work = TaskAnswer(())
    return entries


def _harness_metadata(answers: Answers, work: TaskAnswer) -> dict[str, object]:
    """Its scorer refuses an attempt that lacks any of these."""
    usage = work.usage
    return {
        "model": answers.author,
        "provider": "arcsearch",
        "start_timestamp": answers.started,
        "end_timestamp": answers.started + timedelta(seconds=work.seconds),
        "choices": [],
        "kwargs": answers.settings,
        "usage": {
            "prompt_tokens": usage.input_tokens,
            "completion_tokens": usage.output_tokens,
            "total_tokens": usage.tokens,
            "completion_tokens_details": {
                "reasoning_tokens": usage.reasoning_tokens,
                "accepted_prediction_tokens": 0,
                "rejected_prediction_tokens": 0,
            },
        },
        "cost": {"prompt_cost": 0.0, "completion_cost": 0.0, "total_cost": usage.cost or 0.0},
    }


_WRITERS: dict[str, Callable[[Path, Answers], None]] = {
    "kaggle": _write_kaggle,
    "kaggle-2020": _write_kaggle_2020,
    "arcprize": _write_arcprize,
}
