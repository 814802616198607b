"""The collections that the gallery shows, and opening a task from one."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arcsearch.core.datasets import DATASETS
from arcsearch.core.documents import JSON_SUFFIXES, parse_documents
from arcsearch.core.errors import InputError
from arcsearch.core.files import decode_text, display_name, read_text
from arcsearch.core.grid import Grid
from arcsearch.core.limits import MAX_PROGRAM_BYTES
from arcsearch.core.puzzle import Task
from arcsearch.core.sources import load_tasks
from arcsearch.core.taskfile import RawTask, read_task, split_entries
from arcsearch.dsl.library import library_program
from arcsearch.play.store import manual
from arcsearch.play.store.drafts import Draft, Drafts
from arcsearch.play.store.folders import PROGRAM_SUFFIXES, File, Folders, version_of
from arcsearch.play.store.given import Given
from arcsearch.play.store.tasks import from_json, grids_of, is_plain, to_json, within_limits

_FILE = "file:"  # before a path, it makes the name of a shelf
_FIRST_SOURCE = "input\n"
_THUMBNAIL_SIDE = 32
_BLANK = {"train": [{"input": [[0] * 8] * 8, "output": [[0] * 8] * 8}], "test": [{"input": [[0] * 8] * 8}]}


class Entry(NamedTuple):
    task: Task
    key: str  # of its draft
    path: Path | None = None
    source: str = ""  # the program that it opens with


class Shelf(NamedTuple):
    entries: dict[str, Entry]
    problems: Sequence[InputError] = ()


class Shelves:
    def __init__(self, given: Given | None, folders: Folders) -> None:
        self._given, self.folders, self.drafts = given, folders, Drafts(folders.home)
        self._given_name = given.name if given else ""

    def overview(self) -> dict[str, object]:
        tasks = self._given.load().tasks if self._given else ()
        return {"given": self._given_name, "only": tasks[0].id if len(tasks) == 1 else None, "sets": list(DATASETS)}

    def cards(self, shelf: str) -> dict[str, object]:
        entries, problems = self._shelf(shelf)
        drafted = set(self.drafts.newest_first())
        cards = []
        for name, entry in entries.items():
            draft = None
            with suppress(InputError):  # it is reported when its task is opened
                draft = self.drafts.read(entry.key) if entry.key in drafted else None
            cards.append(_card(name, entry, draft))
        return {"cards": cards, "problems": list(map(str, problems))}

    def open(self, shelf: str, name: str) -> dict[str, object]:
        """An empty `name` will do for the only task of a shelf. With several, the answer is just that."""
        if shelf == "new":
            entry = Entry(from_json(_BLANK, "untitled"), _key(shelf, name))
        else:
            entries, problems = self._shelf(shelf)
            if not name and len(entries) > 1:
                return {"several": True}
            if not (found := entries.get(name or next(iter(entries), ""))):
                raise problems[0] if problems and not entries else InputError(f"there is no task `{name}` here")
            entry = found
        task, file = self._from_own_file(entry)
        try:
            draft, problem = self.drafts.read(entry.key), None
        except InputError as error:
            draft, problem = None, str(error)
        unedited = draft.unedited if draft and shelf == "drafts" and not file else None
        grids = unedited or to_json(within_limits(task))
        return {
            "key": entry.key,
            "original": Draft(task.id, entry.source or _FIRST_SOURCE, grids, task_file=file),
            "draft": draft,
            "version": draft and draft.version,
            "problem": problem,
            "library": library_program(task.id) is not None and not entry.source,
            "given": self._given_name,
        }

    def import_file(self, name: str, data: bytes) -> dict[str, object]:
        """A file that the browser has read. A task becomes a draft."""
        text = decode_text(data, name)
        if name.lower().endswith(PROGRAM_SUFFIXES):
            if len(data) > MAX_PROGRAM_BYTES:
                raise InputError(f"{name}: larger than the limit of {MAX_PROGRAM_BYTES // 1024} KB")
            return {"source": text}
        first, *more = split_entries(parse_documents(text, name), Path(name).stem, name)
        if more:
            raise InputError(f"{name}: it holds {len(more) + 1:,} tasks; give it to `arcsearch play` to see them all")
        task = within_limits(read_task(first))
        return {"key": self.drafts.add(Draft(task.id, _FIRST_SOURCE, to_json(task)))}

    def _shelf(self, shelf: str) -> Shelf:
        if shelf == "given" and self._given:
            return _with_files(self._given)
        if shelf.startswith(_FILE):
            path = shelf.removeprefix(_FILE)
            is_folder = os.path.isdir(self.folders.inside(path))
            return _with_files(_opened(self.folders.inside(path, () if is_folder else JSON_SUFFIXES)))
        if shelf == "drafts":
            return self._drafted()
        if shelf in (*DATASETS, "library", "tutorial"):
            return _bundled(shelf)
        raise InputError(f"there is no collection `{shelf}`")

    def _drafted(self) -> Shelf:
        entries, problems = {}, []
        for key in self.drafts.newest_first():
            try:
                if draft := self.drafts.read(key):
                    path = Path(draft.task_file.path) if draft.task_file else None
                    entries[key] = Entry(from_json(draft.task, draft.name), key, path)
            except InputError as error:
                problems.append(error)
        return Shelf(entries, problems)

    def _from_own_file(self, entry: Entry) -> tuple[Task, File | None]:
        """The task and the version come from one reading, so a save can trust that the page has seen that version."""
        if entry.path:
            with suppress(InputError):
                real = self.folders.inside(entry.path.absolute(), (".json",))
                text, name = read_text(real), display_name(real)
                if is_plain(documents := parse_documents(text, name)):
                    return read_task(RawTask(entry.task.id, name, documents[0])), File(name, version_of(text))
        return entry.task, None


@lru_cache(maxsize=4)
def _opened(path: Path) -> Given:
    return Given([str(path)])


def _with_files(given: Given) -> Shelf:
    tasks, errors = given.load()
    entries = {
        task.id: Entry(task, _key(_FILE, os.path.realpath(path)) if path else _content_key(task), path)
        for task, path in zip(tasks, given.own_files(tasks), strict=True)
    }
    return Shelf(entries, errors)


@cache
def _bundled(shelf: str) -> Shelf:
    if shelf == "tutorial":
        loaded = {number: (load_tasks(spec).tasks, source) for number, (spec, source) in manual.examples().items()}
        return Shelf({n: Entry(t[0], _key(shelf, t[0].id), None, source) for n, (t, source) in loaded.items() if t})
    if shelf == "library":
        tasks = [entry.task for name in ("arc1-train", "arc2-new") for entry in _bundled(name).entries.values()]
        written = [(task, source) for task in tasks if (source := library_program(task.id))]
        return Shelf({task.id: Entry(task, _key(shelf, task.id), None, source) for task, source in written})
    found, errors = load_tasks(shelf)
    return Shelf({task.id: Entry(task, _content_key(task)) for task in found}, errors)


def _key(*parts: str | bytes) -> str:
    return hashlib.sha256(b"\0".join(map(os.fsencode, parts))).hexdigest()[:24]


def _content_key(task: Task) -> str:
    return _key(task.id, *(grid.tobytes() for grid in grids_of(task)))


def _card(name: str, entry: Entry, draft: Draft | None) -> dict[str, object]:
    task, pairs = entry.task, entry.task.puzzle.train
    source = entry.source or library_program(task.id) or ""
    growth = sum(pair.output.size - pair.input.size for pair in pairs)
    is_same = all(pair.input.shape == pair.output.shape for pair in pairs)
    return {
        "id": name,
        "name": task.id,
        "category": task.category,
        "grids": [_thumbnail(pairs[0].input), _thumbnail(pairs[0].output)],
        "size": "same" if is_same else "larger" if growth > 0 else "smaller",
        "side": max(max(grid.shape) for pair in pairs for grid in (pair.input, pair.output)),
        "source": source,
        "state": "" if draft is None else "solved" if draft.solved else "draft",
    }


def _thumbnail(grid: Grid) -> list[str]:
    """Rows of digits."""
    step = -(-max(grid.shape) // _THUMBNAIL_SIDE)
    return [row.tobytes().decode() for row in grid[::step, ::step] + np.int8(ord("0"))]
