"""Taking a run folder for one's own: a new one, or one whose tasks and settings are still the same."""

import json
import os
import platform
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import replace

from arcsearch.bench.records import Column, Manifest
from arcsearch.bench.run_folder import MANIFEST, RunFolder
from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name
from arcsearch.core.puzzle import Task

_LOCK = "run.lock"
_PACKAGES = ("arcsearch", "numpy", "scipy", "sympy", "lark", "openai", "genai-prices")


def versions() -> dict[str, str]:
    return {name: version(name) for name in _PACKAGES} | {"python": platform.python_version()}


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The system lifts the lock however the process ends."""
    name = display_name(path)
    if os.path.lexists(path) and not os.path.isdir(path):
        raise InputError(f"{name}: it is a file, and a run needs a folder")
    lock = FileLock(path / _LOCK, blocking=False)
    try:
        path.mkdir(parents=True, exist_ok=True)
        present = {each for each in os.listdir(path) if not each.startswith(".")}
        if present and not present & {MANIFEST, _LOCK}:
            raise InputError(f"{name}: this folder holds other files; give the run a new or empty one")
        lock.acquire()
    except Timeout:
        raise InputError(f"{name}: another `arcsearch bench` is using this folder; wait for it, or stop it") from None
    except OSError as error:
        raise InputError(f"{name}: cannot write there: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def open_run(path: Path, wanted: Manifest, tasks: Sequence[Task]) -> tuple[RunFolder, list[str]]:
    """The folder, and what it calls each of the wanted columns. The caller holds the lock."""
    if not (path / MANIFEST).exists():
        if any(path.glob("results-*.jsonl")):
            raise InputError(f"{display_name(path)}: it holds results but no {MANIFEST}; give another --out")
        return RunFolder.create(path, wanted, tasks), [column.name for column in wanted.columns]
    run = RunFolder(path)
    if run.manifest.fingerprint != wanted.fingerprint:
        raise _refusal(run, _task_change(run, tasks))
    columns, names = _merged(run, wanted.columns)
    for old, new in zip(run.manifest.columns, columns, strict=False):
        if old is not new:
            run.clear(old.name)
    run.update(replace(run.manifest, columns=tuple(columns), sessions=run.manifest.sessions + wanted.sessions))
    return run, names


def _merged(run: RunFolder, wanted: Sequence[Column]) -> tuple[list[Column], list[str]]:
    """New columns go last. One that has finished nothing, as after a misspelt model, may give its place to another."""
    columns = list(run.manifest.columns)
    places: dict[int, int] = {}  # from the position among the wanted to that in the run
    for place, old in enumerate(columns):
        alike = [n for n, new in enumerate(wanted) if n not in places and not _changes(old, new)]
        if alike:
            places[min(alike, key=lambda n: wanted[n].name != old.name)] = place
    added = [n for n in range(len(wanted)) if n not in places]
    vacant = [place for place in range(len(columns)) if place not in places.values()]
    for count, place in enumerate(vacant):
        if count >= len(added) or any(not each.unfinished for each in run.results(columns[place].name).values()):
            raise _refusal(run, _column_change(columns[place], [wanted[n] for n in added]))
    for number in added:
        places[number] = place = vacant.pop(0) if vacant else len(columns)
        columns[place : place + 1] = [wanted[number]]
    for name in (names := [column.name for column in columns]):
        if names.count(name) > 1:
            raise _refusal(run, f"another column called `{name}`")
    return columns, [names[places[number]] for number in range(len(wanted))]


def _changes(old: Column, new: Column) -> list[str]:
    """A setting that did not exist when the run began is no change."""
    before, after = ({"kind": each.kind, "solver": each.solver} | each.settings for each in (old, new))
    return [
        f"{name.replace('_', '-')} {_shown(before[name])}, not {_shown(after[name])}"
        for name in before
        if name in after and before[name] != after[name]
    ]


def _shown(value: object) -> str:
    return "unset" if value in (None, []) else json.dumps(value, ensure_ascii=False)


def _column_change(old: Column, added: Sequence[Column]) -> str:
    kin = [_changes(old, new) for new in added if (new.kind, new.solver) == (old.kind, old.solver)]
    if kin:
        nearest = min(kin, key=len)
        return f"other settings for `{old.name}`: {'; '.join(nearest)}"
    return f"the column `{old.name}`, which is now left out"


def _task_change(run: RunFolder, tasks: Sequence[Task]) -> str:
    before, now = {task.id for task in run.stored_tasks}, {task.id for task in tasks}
    if before == now:
        return "tasks of the same names but with other grids"
    return (
        f"other tasks: {len(before - now):,} of its {len(before):,} are now left out, and {len(now - before):,} are new"
    )


def _refusal(run: RunFolder, change: str) -> InputError:
    advice = "Repeat the earlier command to resume it, or give another --out"
    return InputError(f"{display_name(run.path)}: this run was started with {change}. {advice}")
