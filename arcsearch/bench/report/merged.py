"""A merge of a report's solvers, as one more solver."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from arcsearch.bench.merging.ballots import ballots, offers_in_column
from arcsearch.bench.merging.vote import Merged, vote
from arcsearch.bench.report.study import Entrant, Study
from arcsearch.bench.store.records import Column, Result, StoredTask, total_by_stage
from arcsearch.core.documents import brief
from arcsearch.core.errors import InputError
from arcsearch.llm.conversations.transcripts import Transcript


@dataclass(frozen=True, eq=False)
class MergedEntrant(Entrant):
    """It has a result where all its members have finished, and costs what they cost together."""

    members: Sequence[Entrant]

    @cached_property
    def tasks(self) -> Sequence[StoredTask]:
        return list({task.id: task for each in self.members for task in each.tasks}.values())

    @cached_property
    def results(self) -> dict[str, Result]:
        tasks = {task.id: task for task in self.tasks}
        cast = {each.name: ballots(offers_in_column(each.column, each.results), tasks) for each in self.members}
        return {
            name: _result(
                task,
                vote({source: each[name] for source, each in cast.items()}, len(task.test)),
                [each.results[name] for each in self.members],
            )
            for name, task in tasks.items()
            if all(name in each for each in cast.values())
        }

    @property
    def is_checked(self) -> bool:
        return all(each.is_checked for each in self.members)

    @property
    def is_timed(self) -> bool:
        return all(each.is_timed for each in self.members)

    def transcripts(self) -> dict[str, Transcript]:
        return {}


def with_merges(study: Study, merges: Sequence[str]) -> Study:
    """Each merge is `[NAME=]A,B,...` or `[NAME=]all`."""
    entrants, names = list(study.entrants), {each.name for each in study.entrants}
    for given in dict.fromkeys(merges):
        name, _, listed = given.partition("=") if "=" in given.partition(",")[0] else ("", "", given)
        wanted = [each.strip() for each in listed.split(",") if each.strip()]
        members = study.entrants if wanted == ["all"] else list(map(study.entrant, dict.fromkeys(wanted)))
        if len(members) < 2:
            raise InputError(f"--merge {brief(given)}: a merge needs two solvers or more, with commas between them")
        name = name.strip() or ("merge" if wanted == ["all"] else "+".join(each.name for each in members))
        if name in names:
            raise InputError(f"--merge: there is a solver named {brief(name)} already; write NAME={listed}")
        names.add(name)
        column = Column(name, "merge", settings={"sources": [each.name for each in members]})
        entrants.append(MergedEntrant(name, members[0].run_name, members[0].run, column, members))
    return replace(study, entrants=entrants)


def _result(task: StoredTask, merged: Merged, results: Sequence[Result]) -> Result:
    candidates = [each for result in results for each in result.candidates]
    chosen = []
    for attempt in (0, 1):
        for index, grids in enumerate(merged.attempts):
            backers = [n for n, each in enumerate(candidates) if each.test[index].grid in grids[attempt : attempt + 1]]
            chosen += sorted(backers, key=lambda n: (candidates[n].copied, not candidates[n].fits))[:1]
    answers = zip(merged.attempts, task.test, strict=True)
    return Result(
        task.id,
        merged.attempts,
        tuple(grids.index(answer) + 1 if answer and answer in grids else None for grids, (_, answer) in answers),
        candidates=tuple(candidates),
        chosen=tuple(dict.fromkeys(chosen)),
        confidence=merged.confidence,
        seconds=sum(each.seconds for each in results),
        usage_by_stage=total_by_stage(results),
    )
