"""Solving one task or many."""

import math
import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from numbers import Real
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple, TypeAlias, Unpack

from arcsearch.api.keywords import ModelKeywords, Paths, Plugins, PromptKeywords, checked, listed, path, typed, whole
from arcsearch.api.objects import Program, Solution, Task
from arcsearch.api.plugins.functions import Held, name_of
from arcsearch.api.plugins.marks import SolverMark, marks_of
from arcsearch.api.plugins.models import ModelFunction
from arcsearch.api.plugins.solvers import solver_of
from arcsearch.api.programs import bringing
from arcsearch.api.tasks import TaskLike, TasksLike, load, load_all
from arcsearch.bench.formats.destinations import check_destination
from arcsearch.bench.formats.keeper import SubmissionKeeper
from arcsearch.core.errors import InputError
from arcsearch.core.machine import MAX_JOBS, MAX_SEARCH_STEPS
from arcsearch.llm.messages import EndpointError
from arcsearch.search.context import Context, seconds_allowed
from arcsearch.search.protocol import Solver
from arcsearch.search.run.batch import Solving
from arcsearch.search.run.deadline import Deadline, batch_for, seconds_in
from arcsearch.search.solvers import DEFAULT_FOR_PROMPT, DEFAULT_WITH_MODEL, mechanisms_named, solver_named

NameOrFunction: TypeAlias = str | Callable[..., Any]


class _Method(NamedTuple):
    name: str
    solver: Solver
    options: dict[str, Any]  # the model and its options, if the solver uses one


def solve(
    task: TaskLike,
    *,
    time: float | None = None,
    steps: int | None = None,
    solver: NameOrFunction | None = None,
    sketch: Program | str | None = None,
    without: Iterable[str] = (),
    model: NameOrFunction | None = None,
    plugin: Plugins = None,
    helpers: Paths = None,
    **options: Unpack[ModelKeywords],
) -> Solution:
    """Search for a program, for at most `time` CPU-seconds and `steps` of work. Without either, it has 10 seconds.

    The same `steps` give the same answer. A `sketch` is a program whose holes are to be filled.

    With a `model`, that proposes the programs. `options` are those of the command line, such as `base_url`,
    `language`, `samples` and `max_cost`. Raises EndpointError if the endpoint fails and there is no answer at all.
    `solver` and `model` are names or functions.
    """
    with bringing(plugin, helpers):
        context, method = context_of(time, steps, without, sketch), _method(solver, model, options)
        (solution,) = _solutions([load(task)], method, context).values()
        return solution


def solve_all(
    tasks: TasksLike,
    *,
    jobs: int | None = None,
    deadline: float | str | None = None,
    out: str | os.PathLike[str] | None = None,
    time: float | None = None,
    steps: int | None = None,
    solver: NameOrFunction | None = None,
    sketch: Program | str | None = None,
    without: Iterable[str] = (),
    model: NameOrFunction | None = None,
    plugin: Plugins = None,
    helpers: Paths = None,
    **options: Unpack[ModelKeywords],
) -> dict[str, Solution]:
    """As `solve`, for many tasks on all cores, or `jobs` at a time. It gives the solutions by id.

    `deadline` is one limit on the clock for them all, such as "12h". `out` is a submission, written as the work goes.
    """
    started, seconds = monotonic(), None if deadline is None else seconds_in(deadline)
    jobs, file = whole("jobs", jobs, MAX_JOBS), None if out is None else Path(path("out", out))
    with bringing(plugin, helpers):
        context = context_of(time, steps, without, sketch, has_deadline=bool(seconds))
        method, loaded = _method(solver, model, options), list(load_all(tasks).values())
        if file:
            check_destination(file)
        limit = Deadline.after(seconds, len(loaded), started) if seconds else None
        return _solutions(loaded, method, context, jobs, limit, file)


def prompt(
    task: TaskLike,
    *,
    solver: NameOrFunction = DEFAULT_FOR_PROMPT,
    plugin: Plugins = None,
    helpers: Paths = None,
    **options: Unpack[PromptKeywords],
) -> str:
    """The text that a solver would send first. `options` are those of `arcsearch prompt`."""
    from arcsearch.search.run.prompts import prompts_of

    with bringing(plugin, helpers):
        name, chosen = _solver(solver)
        requests = prompts_of(name, load(task)._task.puzzle, chosen, **checked(options, PromptKeywords))
    return "\n\n".join(message.content for message in requests[0].messages)


def context_of(time: Any, steps: object, without: object, sketch: Any, *, has_deadline: bool = False) -> Context:
    if time is not None and not (isinstance(time, Real) and 0 < float(time) < math.inf):
        raise InputError(f"time: expected a number of seconds above 0, found {time!r}")
    work = whole("steps", steps, MAX_SEARCH_STEPS)
    outline = sketch if isinstance(sketch, Program | None) else Program(sketch)
    switched_off = mechanisms_named(typed("without", listed(without), list[str]))
    seconds = seconds_allowed(None if time is None else float(time), work, has_deadline)
    return Context(seconds, switched_off, outline.source if outline else None, work)


def model_of(given: object) -> str | ModelFunction:
    if callable(given):
        return ModelFunction(Held.of(given))
    if not isinstance(given, str):
        raise InputError(f"model: expected a name or a function, found {given!r:.60}")
    return given


def solver_name(given: object) -> str:
    if callable(given):
        return next((each.name for each in marks_of(given) if isinstance(each, SolverMark)), name_of(given))
    if not isinstance(given, str):
        raise InputError(f"solver: expected a name or a function, found {given!r:.60}")
    return given


def warn_of(failures: Iterable[tuple[str, str]], stacklevel: int) -> None:
    """One warning for each cause, however many tasks it stopped."""
    by_cause = defaultdict(list)
    for task, failure in failures:
        by_cause[failure].append(task)
    for failure, (first, *others) in by_cause.items():
        warnings.warn(f"{first}{f' and {len(others):,} more' * bool(others)}: {failure}", stacklevel=stacklevel + 1)


def _solver(given: NameOrFunction) -> tuple[str, Solver]:
    name = solver_name(given)
    return name, solver_of(Held.of(given), is_callers=True) if callable(given) else solver_named(name)


def _method(solver: NameOrFunction | None, model: object, options: Any) -> _Method:
    given = checked(options, ModelKeywords)
    name, chosen = _solver(solver or ("search" if model is None else DEFAULT_WITH_MODEL))
    if model is None and (chosen.needs_model or given):
        raise InputError(f"`{name if chosen.needs_model else next(iter(given))}` needs a model")
    if model is not None and not chosen.needs_model:
        warnings.warn(f"the solver `{name}` uses no model, so `model` and its options are ignored", stacklevel=3)
    return _Method(name, chosen, {"model": model_of(model), **given} if chosen.needs_model else {})


def _solutions(
    tasks: Sequence[Task],
    method: _Method,
    context: Context,
    jobs: int | None = None,
    deadline: Deadline | None = None,
    out: Path | None = None,
) -> dict[str, Solution]:
    ids = [task.id for task in tasks]
    with _batch(tasks, method, context, jobs, deadline) as batch:
        warn = partial(warnings.warn, stacklevel=2)
        keeper = SubmissionKeeper(out, ids, batch, warn, at_once=bool(deadline)) if out else None
        try:
            with closing(batch.run()) as finished:
                for _ in finished:
                    pass
        finally:
            if keeper:
                keeper.finish()
    results = list(map(batch.result, range(len(tasks))))
    if all(not x.exchanges and (x.halt == "setup" or (x.halt == "endpoint" and not x.candidates)) for x in results):
        raise getattr(batch, "stopped_by", None) or EndpointError(results[0].failure)
    warn_of(((task, each.failure) for task, each in zip(ids, results, strict=True) if each.failure), stacklevel=3)
    return {task.id: Solution(task, solved) for task, solved in zip(tasks, results, strict=True)}


@contextmanager
def _batch(
    tasks: Sequence[Task], method: _Method, context: Context, jobs: int | None, deadline: Deadline | None
) -> Iterator[Solving]:
    puzzles = [task._task.puzzle for task in tasks]
    if not method.options:
        yield batch_for(puzzles, method.solver, context, jobs, deadline)
        return
    from arcsearch.search.run.options import read_model_options
    from arcsearch.search.run.setup import model_run

    start = partial(model_run, method.name, puzzles, context, read_model_options(method.options), solver=method.solver)
    workers = None if deadline or (len(tasks) > 1 and jobs != 1) else 0
    with start(jobs=jobs, workers=workers, save_as=[task.id for task in tasks], deadline=deadline) as run:
        yield run.batch
