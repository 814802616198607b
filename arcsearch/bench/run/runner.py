"""A run: whatever its folder still lacks is solved, and each result is stored as it comes."""

import os
import platform
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from arcsearch.bench.run.columns import Source
from arcsearch.bench.run.execution import Executor, ThisMachine, check_runnable
from arcsearch.bench.run.recipes import Recipe
from arcsearch.bench.run.resuming import locked, open_run
from arcsearch.bench.store.records import FORMAT, Manifest, Result, Start, StoredTask
from arcsearch.bench.store.run_folder import CACHE, RunFolder, fingerprint
from arcsearch.bench.store.spending import RunLedger
from arcsearch.core.errors import InputError
from arcsearch.core.extras import install_command
from arcsearch.core.files import display_name
from arcsearch.core.puzzle import Task
from arcsearch.llm.messages import Finish
from arcsearch.search.extensions import using

_PACKAGES = ("arcsearch", "numpy", "scipy", "sympy", "lark", "openai", "genai-prices")


class Plan(NamedTuple):
    out: Path
    specs: tuple[str, ...]
    tasks: Sequence[Task]
    sources: Sequence[Source]
    sample: int | None = None
    seed: int = 0
    jobs: int | None = None
    scheduler: str | None = None
    max_cost: float | None = None
    token_budget: int | None = None


class ColumnRun:
    """One column of an open run. `results` is what its folder holds that is still true."""

    def __init__(self, folder: RunFolder, name: str, source: Source, tasks: Sequence[Task]) -> None:
        self.name = name
        self._folder = folder
        self._source = source
        self._digests = {task.id: source.digest(task) for task in tasks}
        self.results = {
            key: each for key, each in folder.results(name).items() if each.digest == self._digests.get(key)
        }
        self.pending = [task for task in tasks if task.id not in self.results or self.results[task.id].failure]
        self.failures: list[Result] = []  # since the run was opened
        self.finishes: Counter[Finish] = Counter()  # of the replies since then

    def work(self, executor: Executor) -> Generator[Result, None, None]:
        if not self.pending:
            return
        with closing(self._source.results(self.pending, executor)) as results:
            for result, transcript in results:
                result = replace(result, digest=self._digests[result.task])
                earlier = self.results.get(result.task)
                # A second try that failed sooner than the first must not take the place of its answer.
                if not (result.unfinished and earlier and not earlier.unfinished):
                    self._folder.add(self.name, result, transcript)
                    self.results[result.task] = result
                self.finishes.update(turn.finish for turn in (transcript.turns if transcript else ()))
                if result.failure:
                    self.failures.append(result)
                yield result


class OpenRun(NamedTuple):
    folder: RunFolder
    columns: list[ColumnRun]
    executor: Executor
    ledger: RunLedger


def with_own_cache(recipe: Recipe, out: Path) -> Recipe:
    """Without the shared cache a run keeps its replies itself, or resuming would pay for them again."""
    if recipe.options is None or recipe.options.settings.cache:
        return recipe
    settings = replace(recipe.options.settings, cache=True, cache_dir=os.path.abspath(out / CACHE))
    return replace(recipe, options=recipe.options._replace(settings=settings))


@contextmanager
def opened(plan: Plan) -> Iterator[OpenRun]:
    _check(plan)
    with locked(plan.out), closing(RunLedger(plan.out, plan.max_cost, plan.token_budget)) as ledger:
        stored = [StoredTask.of(task) for task in plan.tasks]
        folder, names = open_run(plan.out, _manifest(plan, stored), stored)
        columns = [ColumnRun(folder, *each, plan.tasks) for each in zip(names, plan.sources, strict=True)]
        with _executor(plan, ledger, any(column.pending for column in columns)) as executor:
            yield OpenRun(folder, columns, executor, ledger)


def _check(plan: Plan) -> None:
    recipes = [source.recipe for source in plan.sources]
    for folder in (*plan.specs, *(recipe.source for recipe in recipes)):
        if (
            folder
            and os.path.isdir(folder)
            and Path(os.path.realpath(plan.out)).is_relative_to(os.path.realpath(folder))
        ):
            reason = f"the run's own files would be read with those of {display_name(folder)}"
            raise InputError(f"{display_name(plan.out)}: {reason}; give an --out outside it")
    for recipe in recipes:
        with using(recipe.extensions):  # a mistake in the helpers for a folder of programs shows only now
            pass
        if recipe.options:
            # On a cluster it is the workers that must be able to confine Python.
            options = recipe.options._replace(unconfined=True) if plan.scheduler else recipe.options
            check_runnable(replace(recipe, options=options))


def _executor(plan: Plan, ledger: RunLedger, has_work: bool) -> AbstractContextManager[Executor]:
    if plan.scheduler is None or not has_work:
        return nullcontext(ThisMachine(ledger, plan.jobs))
    try:
        from arcsearch.bench.run.cluster import on_cluster
    except ModuleNotFoundError:
        raise InputError(f"--scheduler needs the extra `dask`; run: {install_command('dask')}") from None
    return on_cluster(plan.scheduler, ledger, plan.jobs)


def _manifest(plan: Plan, tasks: Sequence[StoredTask]) -> Manifest:
    return Manifest(
        format=FORMAT,
        task_sources=tuple(map(display_name, plan.specs)),
        task_count=len(tasks),
        fingerprint=fingerprint(tasks),
        columns=tuple(replace(source.column(), release=version("arcsearch")) for source in plan.sources),
        sample=plan.sample,
        seed=plan.seed if plan.sample else None,
        starts=(_start(plan),),
    )


def _start(plan: Plan) -> Start:
    options: dict[str, Any] = {name: getattr(plan, name) for name in ("jobs", "scheduler", "max_cost", "token_budget")}
    recipes = (source.recipe for source in plan.sources)
    options["base_urls"] = {
        each.name: each.options.settings.url
        for each in recipes
        if each.kind == "model" and each.options and not each.options.own
    }
    return Start(
        time=datetime.now(UTC).isoformat(timespec="seconds"),
        packages={name: version(name) for name in _PACKAGES} | {"python": platform.python_version()},
        options={name: value for name, value in options.items() if value not in (None, {})},
    )
