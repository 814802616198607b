"""Reading and writing a run folder. It can be read at any moment, also while the run goes on.

run.json                 the manifest
tasks.jsonl              the chosen tasks with their answers, so that a report needs nothing else
results-N.jsonl          column N, counted from 1; where a task was tried again, its last line holds
conversations-N.jsonl    likewise
"""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import msgspec

from arcsearch.bench.journal import append_to_journal, read_journal
from arcsearch.bench.records import FORMAT, Manifest, Result, StoredTask
from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name, read_text, write_atomically
from arcsearch.core.puzzle import Task
from arcsearch.search.transcripts import Transcript

MANIFEST, TASKS = "run.json", "tasks.jsonl"


class _Versioned(msgspec.Struct):
    format: int


def fingerprint(tasks: Sequence[Task]) -> str:
    """It depends on neither the tasks' order nor where they came from."""
    stored = sorted(map(StoredTask.of, tasks), key=lambda task: task.id)
    return hashlib.sha256(msgspec.json.encode([(task.id, task.train, task.test) for task in stored])).hexdigest()


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = _read_manifest(path)

    @classmethod
    def create(cls, path: Path, manifest: Manifest, tasks: Sequence[Task]) -> Self:
        """In a folder that exists. The manifest comes last: a folder without one holds no work."""
        write_atomically(path / TASKS, msgspec.json.Encoder().encode_lines(map(StoredTask.of, tasks)))
        _write_manifest(path, manifest)
        return cls(path)

    @cached_property
    def stored_tasks(self) -> tuple[StoredTask, ...]:
        if not (tasks := tuple(read_journal(self.path / TASKS, StoredTask))):
            raise InputError(f"{display_name(self.path / TASKS)}: it is missing or empty")
        return tasks

    @cached_property
    def tasks(self) -> tuple[Task, ...]:
        return tuple(task.to_task() for task in self.stored_tasks)

    def results(self, column: str) -> dict[str, Result]:
        """By task id. A task that the run has not reached is absent."""
        return {result.task: result for result in read_journal(self._file("results", column), Result)}

    def transcripts(self, column: str) -> dict[str, Transcript]:
        return {each.task: each for each in read_journal(self._file("conversations", column), Transcript)}

    def add(self, column: str, result: Result, transcript: Transcript | None = None) -> None:
        """The result comes last, since it marks the task as done."""
        if transcript and transcript.turns:
            append_to_journal(self._file("conversations", column), transcript)
        append_to_journal(self._file("results", column), result)

    def clear(self, column: str) -> None:
        for kind in ("results", "conversations"):
            self._file(kind, column).unlink(missing_ok=True)

    def update(self, manifest: Manifest) -> None:
        """Columns may be added, at the end."""
        _write_manifest(self.path, manifest)
        self.manifest = manifest

    def _file(self, kind: str, column: str) -> Path:
        number = [each.name for each in self.manifest.columns].index(column) + 1
        return self.path / f"{kind}-{number}.jsonl"


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"{display_name(folder)}: not a run folder; `arcsearch bench --out FOLDER` makes one")
    text = read_text(path)
    try:
        if (found := msgspec.json.decode(text, type=_Versioned).format) != FORMAT:
            advice = "use the release of arcsearch that made it"
            raise InputError(f"{display_name(folder)}: this run has format {found}, not {FORMAT}; {advice}")
        return msgspec.json.decode(text, type=Manifest)
    except msgspec.DecodeError as error:
        raise InputError(f"{display_name(path)}: it is damaged ({error})") from None
