"""How much a score depends on what should not matter: the run, and the tasks' orientation and colors."""

import json
from collections.abc import Hashable, Iterator, Mapping, Sequence
from statistics import fmean, stdev

import msgspec

from arcsearch.bench.report.figures.statistics import Gain, Share, gain, share
from arcsearch.bench.report.study import Entrant
from arcsearch.bench.report.verdicts import MEASURES, Measure


class Spread(msgspec.Struct, frozen=True):
    scores: list[float]  # one for each run
    mean: float
    deviation: float  # the sample's standard deviation


class Repeats(msgspec.Struct, frozen=True):
    """One method in several runs, over the tasks that all of them have a score for."""

    solvers: list[str]
    tasks: int
    spread: dict[Measure, Spread]
    always: int  # tasks solved in every run
    ever: int
    replayed: bool  # a model wrote the very same in two of them


class Robustness(msgspec.Struct, frozen=True):
    """A solver on changed tasks, against the same solver on the plain ones."""

    solver: str
    variant: str
    plain: Share
    varied: Share
    change: Gain
    same: int  # tasks whose first attempts are the same grids, once changed back


def _method(entrant: Entrant) -> Hashable:
    """An imported column has only its name to tell its method by."""
    column = entrant.column
    settings = {name: value for name, value in column.settings.items() if name != "source" and value is not None}
    own = column.release if column.kind in ("search", "model") else column.name
    return json.dumps([column.kind, column.solver, column.language, column.model, settings, own], sort_keys=True)


def repeats(entrants: Sequence[Entrant], solved: Mapping[str, Mapping[str, bool]]) -> dict[str, Repeats]:
    groups: dict[Hashable, list[Entrant]] = {}
    for each in entrants:
        if each.scores:
            groups.setdefault((_method(each), each.column.variant), []).append(each)
    found: dict[str, Repeats] = {}
    for group in groups.values():
        tasks = [task for task in group[0].scores if all(task in each.scores for each in group)]
        if len(group) > 1 and tasks:
            wins = [[solved[each.name][task] for each in group] for task in tasks]
            found[group[0].name if group[0].column.name in found else group[0].column.name] = Repeats(
                solvers=[each.name for each in group],
                tasks=len(tasks),
                spread=dict(_spreads(group, tasks)),
                always=sum(map(all, wins)),
                ever=sum(map(any, wins)),
                replayed=group[0].column.kind == "model" and _has_replay(group, tasks),
            )
    return found


def _spreads(group: Sequence[Entrant], tasks: Sequence[str]) -> Iterator[tuple[Measure, Spread]]:
    for measure in MEASURES:
        if all(measure in each.scores[tasks[0]] for each in group):
            scores = [fmean(each.scores[task][measure] for task in tasks) for each in group]
            yield measure, Spread(scores, fmean(scores), stdev(scores))


def _has_replay(group: Sequence[Entrant], tasks: Sequence[str]) -> bool:
    written = [
        tuple((each.source, each.usage) for task in tasks for each in run.results[task].candidates if each.iteration)
        for run in group
    ]
    return any(each and written.count(each) > 1 for each in written)


def robustness(entrants: Sequence[Entrant], solved: Mapping[str, Mapping[str, bool]]) -> Iterator[Robustness]:
    for varied in (each for each in entrants if each.column.variant):
        twins = [each for each in entrants if not each.column.variant and _method(each) == _method(varied)]
        twins.sort(key=lambda each: (each.run is not varied.run, not varied.column.name.startswith(each.column.name)))
        for plain in twins[:1]:
            tasks = [task for task in varied.scores if task in plain.scores]
            before, after = ([solved[each.name][task] for task in tasks] for each in (plain, varied))
            if (plain_share := share(before)) and (varied_share := share(after)):
                same = sum(_firsts(plain, task) == _firsts(varied, task) for task in tasks)
                variant = varied.column.variant or ""
                yield Robustness(plain.name, variant, plain_share, varied_share, gain(after, before), same)


def _firsts(entrant: Entrant, task: str) -> list[object]:
    return [each[:1] for each in entrant.results[task].attempts]
