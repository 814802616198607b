"""Running a benchmark, scoring, and reading runs as rows. What they need is imported on first use."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, Unpack

from arcsearch.api.keywords import ColumnKeywords, ModelKeywords, Paths, checked, listed, path, paths, typed, whole
from arcsearch.api.objects import Grid, Solution
from arcsearch.api.plugins.functions import Held
from arcsearch.api.plugins.loading import PluginFunction
from arcsearch.api.programs import brought
from arcsearch.api.solving import context_of, model_of, solver_name, warn_of
from arcsearch.api.tasks import TasksLike, load_all
from arcsearch.bench import scoring
from arcsearch.bench.formats.submissions import read_submission, submission_of
from arcsearch.bench.store.records import grid_of
from arcsearch.core.errors import InputError
from arcsearch.core.machine import MAX_JOBS
from arcsearch.grammar.errors import did_you_mean
from arcsearch.llm.prompts.style import Language
from arcsearch.search.solvers import all_solvers

if TYPE_CHECKING:
    from arcsearch.bench.report.study import Study

Variant: TypeAlias = Literal["transposed", "recolored", "recolored-all"]

_MOST_WARNINGS = 5


class Run:
    """One or more runs, as `report` reads them. Each column, variant and merge is one of `solvers`."""

    def __init__(self, study: "Study") -> None:
        self._study = study
        self.solvers = [each.name for each in study.entrants]
        self.tasks = list(study.tasks)

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """A dict for each solver and task, as in `report --csv`. `pandas.DataFrame(run.rows)` takes them."""
        from arcsearch.bench.report.exports import result_rows

        header, *rows = result_rows(self._study)
        return [dict(zip(map(str, header), row, strict=True)) for row in rows]

    def report(self, *, baseline: str | None = None, solved: str = "strict") -> dict[str, Any]:
        """Every figure, as `report --json` prints them."""
        from arcsearch.bench.report.figures.summary import as_json, summarize
        from arcsearch.bench.report.verdicts import Measure

        report = summarize(self._study, typed("baseline", baseline, str), typed("solved", solved, Measure) or "strict")
        return dict(as_json(report))

    def answers(self, solver: str) -> dict[str, list[tuple[Grid | None, ...]]]:
        """By task, the attempts at each test input. `score` takes them."""
        return {
            result.task: [tuple(x and grid_of(x).view(Grid) for x in each) for each in result.attempts]  # type: ignore[misc]
            for result in self._study.entrant(solver).finished
        }

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Run of {', '.join(self.solvers)} on {len(self.tasks):,} tasks>"


def open_run(
    run: Paths,
    *,
    solver: str | Sequence[str] | None = None,
    merge: str | Sequence[str] | Mapping[str, Sequence[str]] | None = None,
    categories: str | os.PathLike[str] | Mapping[str, str | Sequence[str]] | None = None,
) -> Run:
    """A run's folder, or several. `merge` adds solvers: "all", "a,b", a list of such, or {"name": ["a", "b"]}."""
    from arcsearch.bench.report.categories import categories_of, read_categories
    from arcsearch.bench.report.merged import with_merges
    from arcsearch.bench.report.study import load_study

    by_task = None
    if isinstance(categories, Mapping):
        by_task = categories_of(typed("categories", categories, dict[str, str | list[str]]))
    elif categories is not None:
        by_task = read_categories(path("categories", categories))
    solvers = typed("solver", listed(solver), list[str])
    study = load_study(list(map(Path, paths("run", run))), solvers, by_task)
    return Run(with_merges(study, _merges(merge)))


def benchmark(
    tasks: TasksLike,
    out: str | os.PathLike[str],
    *,
    sample: int | None = None,
    seed: int = 0,
    ids: Paths = None,
    variant: Variant | Sequence[Variant] | None = None,
    merge: str | Sequence[str] | Mapping[str, Sequence[str]] | None = None,
    columns: Sequence[Mapping[str, Any]] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Unpack[ColumnKeywords],
) -> Run:
    """Run solvers over tasks, as `arcsearch bench` does, and give the run. The same call resumes it.

    `solver`, `model` and `language` may be lists. Each of `columns` overrides the options for one more column.
    """
    from arcsearch.bench.run.planning import BenchOptions, Readers, plan_of
    from arcsearch.bench.run.releases import version_warnings
    from arcsearch.bench.run.runner import opened
    from arcsearch.bench.run.selection import select

    known, merges = load_all(tasks), _merges(merge)
    common = _column(options)
    common |= {"out": path("out", out), "jobs": whole("jobs", jobs, MAX_JOBS)}
    common |= {"sample": whole("sample", sample), "seed": typed("seed", seed, int) or 0}
    common |= {"variant": typed("variant", listed(variant), list[Variant])}
    common |= {"scheduler": None if scheduler is None else path("scheduler", scheduler)}
    given = tasks if isinstance(tasks, list | tuple) else [tasks]
    common["tasks"] = tuple(os.fsdecode(each) for each in given if isinstance(each, str | os.PathLike))
    chosen = select([each._task for each in known.values()], paths("ids", ids), common["sample"], common["seed"])
    readers = Readers(
        lambda own: (*brought(own.get("plugin"), own.get("helpers")), *getattr(own.get("solver"), "functions", ())),
        lambda own: context_of(own.get("seconds"), own.get("steps"), own.get("without"), own.get("sketch")),
    )
    plan = plan_of(BenchOptions(common, list(map(_own_column, listed(columns)))), readers, chosen, known)
    for remark in dict.fromkeys(str(each) for source in plan.sources for each in (*source.errors, *source.warnings)):
        warnings.warn(remark, stacklevel=2)
    with opened(plan) as run:
        if merges:
            open_run(out, merge=merges)  # so that a wrong name is refused before the work
        for remark in version_warnings(run):
            warnings.warn(remark, stacklevel=2)
        for column in run.columns:
            with closing(column.work(run.executor)) as results:
                for _ in results:
                    pass
            warn_of(((f"{column.name}: {each.task}", each.failure or "") for each in column.failures), stacklevel=2)
    return open_run(out, merge=merges)


def score(answers: Mapping[str, Any] | Iterable[Solution] | Paths, tasks: TasksLike | None = None) -> scoring.Score:
    """Of what `solve_all` gave, a submission's path, or a dict by id. Only solutions need no `tasks`."""
    if isinstance(answers, str | os.PathLike):
        submission, own = read_submission(path("answers", answers)), {}
    else:
        if not isinstance(answers, Mapping):
            solutions = listed(answers)
            if not all(isinstance(each, Solution) for each in solutions):
                raise InputError("answers: expected solutions, a submission's path, or a dict from id to attempts")
            answers = {each.task.id: each for each in solutions}
        own = {key: each.task for key, each in answers.items() if isinstance(each, Solution)}
        submission = submission_of({str(key): getattr(each, "attempts", each) for key, each in answers.items()})
    if tasks is None and not 0 < len(own) == len(submission.guesses):
        raise InputError("give the `tasks` to score against")
    loaded = [each._task for each in load_all(own if tasks is None else tasks).values()]
    result = scoring.score(submission.guesses, loaded)
    remarks = [*submission.errors, *scoring.mismatches(submission.guesses, loaded), *submission.warnings]
    for remark in remarks[:_MOST_WARNINGS]:
        warnings.warn(str(remark), stacklevel=2)
    return result


class _Solvers(list[str]):
    """Their names. Those that are functions join the table as plug-ins do."""

    def __init__(self, given: object) -> None:
        self.functions: list[PluginFunction] = []
        for each in listed(given):
            name = solver_name(each)
            if callable(each):
                while name in all_solvers() or name in self:
                    name = f"my-{name}"
                self.functions.append(PluginFunction(Held.of(each), name))
            self.append(name)


def _column(options: Mapping[str, Any]) -> dict[str, Any]:
    """Under the names of the command's parameters."""
    readers: dict[str, Any] = {
        "solver": _Solvers,
        "model": lambda given: tuple(map(model_of, listed(given))),
        "language": lambda given: tuple(typed("language", listed(given), list[Language])),
        "replies": lambda given: given and path("replies", given),
        **{kind: partial(_named_paths, kind) for kind in ("submission", "programs")},
        **dict.fromkeys(("time", "steps", "sketch", "without", "plugin", "helpers"), lambda given: given),
    }
    for name in options.keys() - (known := ColumnKeywords.__annotations__.keys() - {"conversations"}):
        raise InputError(f"there is no option `{name}`{did_you_mean(str(name), known)}")
    own = {name: readers[name](given) for name, given in options.items() if name in readers}
    own |= {"seconds": own.pop("time")} if "time" in own else {}
    rest = {name: given for name, given in options.items() if name not in readers}
    return own | dict.fromkeys(rest) | checked(rest, ModelKeywords)


def _own_column(given: object) -> dict[str, Any]:
    from arcsearch.bench.run.planning import RUN_OPTIONS

    if not isinstance(given, Mapping):
        raise InputError(f"columns: expected a list of dicts, found {given!r:.60}")
    for name in given.keys() & set(RUN_OPTIONS):
        raise InputError(f"columns: `{name}` is for the whole run")
    options = dict(given)
    name = typed("name", options.pop("name", None), str) or ""
    return _column(options) | {"name": name.strip()}


def _named_paths(kind: str, given: object) -> tuple[str, ...]:
    if isinstance(given, Mapping):
        if any("=" in str(name) for name in given):
            raise InputError(f"{kind}: a column's name cannot hold `=`")
        return tuple(f"{name}={path(kind, each)}" for name, each in given.items())
    return paths(kind, given)


def _merges(given: object) -> list[str]:
    if isinstance(given, Mapping):
        return [f"{name}={','.join(typed('merge', listed(each), list[str]))}" for name, each in given.items()]
    return list(typed("merge", listed(given), list[str]))
