"""Merging files and run folders."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from arcsearch.bench.formats.submissions import read_submission
from arcsearch.bench.merging.ballots import Offer, ballots, offers_in_column, offers_in_submission
from arcsearch.bench.merging.vote import Merged, vote
from arcsearch.bench.store.records import StoredTask
from arcsearch.bench.store.run_folder import MANIFEST, TASKS, RunFolder
from arcsearch.core.documents import brief
from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name
from arcsearch.core.limits import MAX_PAIRS
from arcsearch.view.text import counted


class Source(NamedTuple):
    name: str  # a file as it was given, or RUN/COLUMN
    short_name: str  # the file's stem, or the column
    offers: Mapping[str, Offer]
    tasks: Sequence[StoredTask] = ()  # of a run

    def is_called(self, name: str) -> bool:
        return name in (self.name, self.short_name, os.path.basename(self.name))


class Sources:
    """One that cannot be read goes to `errors`, and does not stop the others."""

    def __init__(self, paths: Sequence[str], solvers: Sequence[str] = ()) -> None:
        self.errors: list[InputError] = []
        self.warnings: list[str] = []
        self.all: list[Source] = []
        columns, seen = [], set()
        for path in paths:
            if (place := os.path.realpath(path)) in seen:
                self.warnings.append(f"{display_name(path)} is given twice, and counts once")
                continue
            seen.add(place)
            try:
                if any(os.path.isfile(os.path.join(path, name)) for name in (MANIFEST, TASKS)):
                    columns += (own := list(_columns(path)))
                    self.all += [each for each in own if not solvers or any(map(each.is_called, solvers))]
                else:
                    self.all.append(self._file(path))
            except InputError as error:
                self.errors.append(error)
        if not self.all and self.errors:
            return
        for name in solvers:
            _named(columns, name, "--solver: no run has a solver")

    def _file(self, path: str) -> Source:
        submission, name = read_submission(path), display_name(path)
        self.errors += submission.errors
        self.warnings += submission.warnings_in_brief()
        for task, guesses in submission.guesses.items():
            if max(guesses, default=0) >= MAX_PAIRS:
                raise InputError(f"{name}: task {task}: test inputs past the limit of {MAX_PAIRS:,}")
        return Source(name, Path(name).stem, offers_in_submission(submission))

    def merged(self, wanted: Sequence[StoredTask], trusts: Mapping[str, float]) -> dict[str, Merged]:
        """The tasks that are `wanted`, or else all that some source has."""
        tasks = self._known_tasks(wanted)
        trust = {each.name: p for name, p in trusts.items() for each in _named(self.all, name, "--trust: no source is")}
        cast = {each.name: ballots(each.offers, tasks, trust.get(each.name)) for each in self.all}
        ids = [task.id for task in wanted] or [task for each in self.all for task in each.offers] + list(tasks)
        inputs = {task: len(tasks[task].test) if task in tasks else self._most_inputs(task) for task in ids}
        if not inputs:
            raise InputError("these sources answer no task")
        self.warnings += (f"{each.name}: {remark}" for each in self.all for remark in _mismatches(each, inputs))
        return {
            task: vote({name: each[task] for name, each in cast.items() if task in each}, count)
            for task, count in inputs.items()
        }

    def _most_inputs(self, task: str) -> int:
        return 1 + max((n for each in self.all if task in each.offers for n in each.offers[task].attempts), default=0)

    def _known_tasks(self, wanted: Sequence[StoredTask]) -> dict[str, StoredTask]:
        tasks = {task.id: task for task in wanted}
        for source in self.all:
            for task in source.tasks:
                known = tasks.setdefault(task.id, task)
                if [given for given, _ in known.test] != [given for given, _ in task.test]:
                    raise InputError(f"{source.name}: task {brief(task.id)} has other test inputs than elsewhere")
        return tasks


def _columns(path: str) -> Iterator[Source]:
    run = RunFolder(Path(path))
    for column in run.manifest.columns:
        offers = offers_in_column(column, run.results(column.name))
        yield Source(f"{display_name(Path(path))}/{column.name}", column.name, offers, run.tasks)


def _named(sources: Sequence[Source], name: str, complaint: str) -> list[Source]:
    if found := [each for each in sources if each.is_called(name)]:
        return found
    raise InputError(
        f"{complaint} named {brief(name)} (there are: {', '.join(each.name for each in sources) or 'none'})"
    )


def _mismatches(source: Source, inputs: Mapping[str, int]) -> Iterator[str]:
    counts = Counter(task in inputs for task in source.offers)
    if counts[True] < len(inputs):
        yield f"no answer for {len(inputs) - counts[True]:,} of {counted(len(inputs), 'task')}"
    if counts[False]:
        yield f"ignored {counted(counts[False], 'id')} not among the tasks"
    given = {task: max(offer.attempts) + 1 for task, offer in source.offers.items() if offer.attempts}
    if odd := [task for task, count in given.items() if count != inputs.get(task, count)]:
        more = f" (and so for {counted(len(odd) - 1, 'more task')})" if odd[1:] else ""
        remark = f"it answers {counted(given[odd[0]], 'test input')} of task {odd[0]}, not {inputs[odd[0]]}"
        yield f"{remark}{more}; is it for another version of the data?"
