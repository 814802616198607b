"""Tasks, from whatever a caller has."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from msgspec.structs import replace

from arcsearch.api.keywords import path
from arcsearch.api.objects import Puzzle, Task
from arcsearch.core import puzzle
from arcsearch.core.errors import InputError
from arcsearch.core.sources import load_tasks
from arcsearch.core.taskfile import RawTask, read_task

TaskLike: TypeAlias = Task | Puzzle | str | os.PathLike[str] | Mapping[str, Any]
TasksLike: TypeAlias = TaskLike | Iterable[TaskLike]


def load(task: TaskLike) -> Task:
    """One task, from a file, an ARC task id or a dict with "train" and "test"."""
    if not isinstance(task, str | os.PathLike):
        return task if isinstance(task, Task) else Task(_named("task", "the task", task))
    tasks = load_all(task)
    if len(tasks) > 1:
        raise InputError(f"{task}: it holds {len(tasks):,} tasks; use load_all")
    return next(iter(tasks.values()))


def load_all(source: TasksLike) -> dict[str, Task]:
    """Tasks by id, from a folder, a file, a data set's name, a dict by id, or a list of these or of tasks.

    In files, a bad task among good ones gives a warning.
    """
    if isinstance(source, Mapping) and _is_by_id(source):
        found = [_named(str(key), f"task {key}", each) for key, each in source.items()]
    else:
        is_one = isinstance(source, str | bytes | Mapping) or not isinstance(source, Iterable)
        given: list[Any] = [source] if is_one else list(source)  # type: ignore[arg-type]
        found = _from_files([each for each in given if isinstance(each, str | os.PathLike)])
        for number, each in enumerate(given):
            if not isinstance(each, str | os.PathLike):
                name, place = ("task", "the task") if is_one else (f"task_{number}", f"task {number + 1}")
                found.append(each._task if isinstance(each, Task) else _named(name, place, each))
    tasks: dict[str, Task] = {}
    for each in found:
        if tasks.setdefault(each.id, Task(each))._task is not each:
            raise InputError(f"two tasks are called `{each.id}`; give a dict with a name for each")
    if not tasks:
        raise InputError("there are no tasks")
    return tasks


def _is_by_id(given: Mapping[str, Any]) -> bool:
    """Not where it is itself a task. But a loaded task may well be called `test`, after its file."""
    return not {"train", "test", "examples"} & given.keys() or any(isinstance(each, Task) for each in given.values())


def _from_files(specs: list[Any]) -> list[puzzle.Task]:
    tasks, errors = load_tasks(*(path("tasks", each) for each in specs))
    if errors and not tasks:
        raise errors[0]
    for error in errors:
        warnings.warn(str(error), stacklevel=3)
    return list(tasks)


def _named(name: str, place: str, task: object) -> puzzle.Task:
    if isinstance(task, Task | str | os.PathLike):
        return replace(load(task)._task, id=name)
    if isinstance(task, Puzzle):
        return puzzle.Task(name, task._puzzle, (None,) * len(task._puzzle.test))
    return read_task(RawTask(name, place, dict(task) if isinstance(task, Mapping) else task))
