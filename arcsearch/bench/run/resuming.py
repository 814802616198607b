"""Taking a run folder for one's own: a new one, or one whose results still hold for what is now asked."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import replace

from arcsearch.bench.run.settings import DEFAULT_SETTINGS, FINGERPRINTS
from arcsearch.bench.store.records import Column, Manifest, StoredTask
from arcsearch.bench.store.run_folder import LOCK, MANIFEST, RunFolder
from arcsearch.core.documents import brief
from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The system lifts the lock however the process ends."""
    name = display_name(path)
    if os.path.lexists(path) and not os.path.isdir(path):
        raise InputError(f"{name}: it is a file, and a run needs a folder")
    lock = FileLock(path / LOCK, blocking=False)
    try:
        path.mkdir(parents=True, exist_ok=True)
        present = {each for each in os.listdir(path) if not each.startswith(".")}
        if present and not present & {MANIFEST, LOCK}:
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


def open_run(path: Path, wanted: Manifest, tasks: Sequence[StoredTask]) -> tuple[RunFolder, list[str]]:
    """The folder, and what it calls each of the wanted columns. The caller holds the lock."""
    if not (path / MANIFEST).exists():
        if any(path.glob("results-*.jsonl")):
            raise InputError(f"{display_name(path)}: it holds results but no {MANIFEST}; give another --out")
        return RunFolder.write(path, wanted, tasks), [column.name for column in wanted.columns]
    run = RunFolder(path)
    if run.manifest.fingerprint != wanted.fingerprint:
        tasks = _grown_tasks(run, tasks)
    columns, names = _merged_columns(run, wanted.columns)
    for old, new in zip(run.manifest.columns, columns, strict=False):
        if old is not new:
            run.clear(old.name)
    manifest = replace(wanted, columns=tuple(columns), starts=run.manifest.starts + wanted.starts)
    return RunFolder.write(path, manifest, tasks), names


def _grown_tasks(run: RunFolder, tasks: Sequence[StoredTask]) -> list[StoredTask]:
    """The run's own tasks, then the new ones."""
    before, now = {task.id: task for task in run.tasks}, {task.id: task for task in tasks}
    if left_out := len(before.keys() - now.keys()):
        change = f"other tasks: {left_out:,} of its {len(before):,} are now left out"
        raise _refusal(run, change, "Tasks can only be added; give them all, or another --out")
    for task in before.values():
        if not task.has_grids_of(now[task.id]):
            raise _refusal(run, f"other grids for the task {brief(task.id)}", "Give another --out")
    return list((before | now).values())


def _merged_columns(run: RunFolder, wanted: Sequence[Column]) -> tuple[list[Column], list[str]]:
    """New columns go last, and those left out stay.

    But one that never had a reply, as after a misspelt model, gives its place to a new one.
    """
    columns = list(run.manifest.columns)
    places = _unchanged_places(columns, wanted)
    added = [n for n in range(len(wanted)) if n not in places]
    others = {place: old for place, old in enumerate(columns) if place not in places.values()}
    vacant = _vacant_places(run, others, [wanted[n] for n in added]) if added else []
    for number in added:
        places[number] = place = vacant.pop(0) if vacant else len(columns)
        columns[place : place + 1] = [wanted[number]]
    for name in (names := [column.name for column in columns]):
        if names.count(name) > 1:
            raise _refusal(run, f"another column called `{name}`", "Give this one another name, or another --out")
    return columns, [names[places[number]] for number in range(len(wanted))]


def _unchanged_places(columns: Sequence[Column], wanted: Sequence[Column]) -> dict[int, int]:
    """From the position among the wanted to that in the run."""
    places: dict[int, int] = {}
    for place, old in enumerate(columns):
        alike = [
            n for n, new in enumerate(wanted) if n not in places and _is_meant(old, new) and not _changes(old, new)
        ]
        if alike:
            places[min(alike, key=lambda n: wanted[n].name != old.name)] = place
    return places


def _vacant_places(run: RunFolder, others: Mapping[int, Column], added: Sequence[Column]) -> list[int]:
    """Namesakes of the added columns come first. A column that has work to lose may not change its settings."""
    vacant = []
    for place, old in others.items():
        results = run.results(old.name).values()
        rivals = [_changes(old, new) for new in added if _is_meant(old, new)]
        # A solver that searches finishes some tasks even if its model is wrong.
        is_corrected = rivals and any(each.halt == "endpoint" for each in results)
        had_replies = any(each.usage_by_stage for each in results)
        if not had_replies and (is_corrected or all(each.unfinished for each in results)):
            vacant.append(place)
        elif rivals:
            nearest = min(rivals, key=len)
            change = f"other settings for `{old.name}`: {'; '.join(nearest)}"
            raise _refusal(run, change, "Give those to resume it. To compare the two, give another --out")
    return sorted(vacant, key=lambda place: all(others[place].name != new.name for new in added))


def _is_meant(old: Column, new: Column) -> bool:
    """A name made from the solver's grows as columns are added: `cot` may now be `cot/dsl`."""
    stems = {each.name.partition("/")[0] for each in (old, new)}
    return old.variant == new.variant and (old.name == new.name or stems == {old.solver})


def _changes(old: Column, new: Column) -> list[str]:
    """A setting that did not exist when the run began had its default."""
    for name in ("kind", "solver"):
        if getattr(old, name) != getattr(new, name):
            return [_change(name, getattr(old, name), getattr(new, name))]
    before, wanted = DEFAULT_SETTINGS | old.settings, dict.fromkeys(FINGERPRINTS) | new.settings
    return [_change(name, before.get(name), now) for name, now in wanted.items() if before.get(name) != now]


def _change(name: str, *values: object) -> str:
    before, now = ("unset" if each in (None, []) else json.dumps(each, ensure_ascii=False) for each in values)
    return f"{name.replace('_', '-')} {before}, not {now}"


def _refusal(run: RunFolder, change: str, advice: str) -> InputError:
    return InputError(f"{display_name(run.path)}: this run was started with {change}. {advice}")
