"""The Python interface. Everything that it returns draws itself in a notebook."""

import math
import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from arcsearch.core import puzzle
from arcsearch.core.cells import read_grid
from arcsearch.core.errors import ArcsearchError as ArcsearchError
from arcsearch.core.errors import InputError as InputError
from arcsearch.core.grid import CLEAR
from arcsearch.core.grid import Grid as Cells
from arcsearch.core.sources import load_tasks
from arcsearch.core.taskfile import Entry, read_task
from arcsearch.dsl.program import compile_program
from arcsearch.grammar.errors import DslError as DslError
from arcsearch.llm.messages import EndpointError as EndpointError
from arcsearch.llm.messages import Usage
from arcsearch.search.context import Context
from arcsearch.search.pool import Batch, Solved
from arcsearch.search.solvers import (
    DEFAULT_FOR_PROMPT,
    DEFAULT_WITH_MODEL,
    mechanisms_named,
    prompts_of,
    solver_named,
)
from arcsearch.search.transcripts import transcript_of
from arcsearch.search.verify import verify
from arcsearch.view import notebook
from arcsearch.view.images import Section, to_svg
from arcsearch.view.panels import grid_panel, task_rows
from arcsearch.view.results import answer_headline, checked_pairs, tally_text
from arcsearch.view.text import printable


class Grid(np.ndarray[Any, np.dtype[np.int8]]):
    """A numpy array of colors that draws itself."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Sums and comparisons are not grids."""
        plain = np.asarray(array)
        return plain[()] if return_scalar else plain

    def _repr_svg_(self) -> str | None:
        cells = np.asarray(self)
        drawable = (
            cells.ndim == 2 and cells.size and cells.dtype.kind == "i" and CLEAR <= cells.min() <= cells.max() <= 9
        )
        return to_svg([Section("", [[grid_panel("", cells)]])]) if drawable else None


def _optional(cells: Cells | None) -> Grid | None:
    return None if cells is None else cells.view(Grid)


class Task:
    """`train` holds (input, output) pairs, `test` the test inputs and `answers` their outputs, where known."""

    def __init__(self, task: puzzle.Task) -> None:
        self._task = task
        self.id = task.id
        self.train = [(pair.input.view(Grid), pair.output.view(Grid)) for pair in task.puzzle.train]
        self.test = [grid.view(Grid) for grid in task.puzzle.test]
        self.answers = [_optional(answer) for answer in task.answers]

    def __repr__(self) -> str:
        return f"<Task {self.id}: {len(self.train)} train, {len(self.test)} test>"

    def _repr_svg_(self) -> str:
        rows = task_rows(self._task)
        return to_svg([Section(self.id, [*rows[: len(self.train)][:30], *rows[len(self.train) :][:30]])])


TaskLike: TypeAlias = Task | str | os.PathLike[str] | Mapping[str, Any]


class Program:
    """A checked program. Call it on a grid."""

    def __init__(self, source: str) -> None:
        self._compiled = compile_program(source)
        self.source = source

    def __call__(self, grid: ArrayLike) -> Grid:
        return self._compiled.run(read_grid(grid, "the grid")).view(Grid)

    def trace(self, grid: ArrayLike) -> "Trace":
        return Trace(self, read_grid(grid, "the grid"))

    def __repr__(self) -> str:
        return f"parse({self.source!r})"

    def _repr_html_(self) -> str:
        return notebook.source_html(self.source)


class Trace:
    """`steps` holds the text and the value of each step. `result` is None when there is an `error`."""

    def __init__(self, program: Program, grid: Cells) -> None:
        self._trace = trace = program._compiled.trace(grid)
        self.steps: list[tuple[str, object]] = [(step.text, step.value) for step in trace.steps]
        self.result = _optional(trace.result)
        self.error = trace.error.render(program.source) if trace.error else None

    def __repr__(self) -> str:
        return f"<Trace of {len(self.steps)} steps{', failed' if self.error else ''}>"

    def _repr_html_(self) -> str:
        return notebook.trace_html(self._trace.steps, self.error)


class Result:
    """What a program did on a task. `outputs` has a grid, or None, for each test input."""

    def __init__(self, program: Program, task: Task) -> None:
        self._attempt = attempt = verify(program._compiled, task._task.puzzle)
        self.program = program
        self.task = task
        self.fits = attempt.fits
        self.train_passed = attempt.train_passed
        self.train_total = attempt.train_total
        self.outputs = [_optional(outcome.grid) for outcome in attempt.test]
        pairs = checked_pairs(task._task, attempt)
        self.errors = {pair.name: pair.outcome.error for pair in pairs if pair.outcome.error}

    def __repr__(self) -> str:
        return f"<Result {self.task.id}  {tally_text(self.task._task, self._attempt).plain}>"

    def _repr_html_(self) -> str:
        return notebook.attempt_html(self.task._task, self._attempt)


class Solution:
    """A solver's answer. `attempts` has two different grids for each test input, even if nothing `fits`.

    `programs` holds those in the DSL. `source` is the best solution's text, in whichever `language`.
    """

    def __init__(self, task: Task, solved: Solved) -> None:
        self.transcript = transcript_of(task.id, solved.exchanges, solved.unanswered)
        self._answer = answer = solved.answer
        self.task = task
        runnable = (each for each in answer.programs if each.program.language == "dsl" and each.loaded)
        self.programs = [Program(attempt.program.source) for attempt in runnable]
        self.source = answer.programs[0].program.source if answer.programs else None
        self.language = answer.programs[0].program.language if answer.programs else None
        self.stage = answer.programs[0].stage if answer.programs else None
        self.usage = sum(solved.usage_by_stage().values(), Usage())
        self.program = self.programs[0] if self.programs else None
        self.fits = bool(answer.programs) and answer.programs[0].fits
        self.attempts = [(first.view(Grid), second.view(Grid)) for first, second in answer.attempts]
        self.confidence = answer.confidence
        self.confident = answer.confident
        self.seconds = solved.seconds

    def __repr__(self) -> str:
        return f"{answer_headline(self._answer).plain}\n{printable(self.source or '')}".strip()

    def _repr_html_(self) -> str:
        return notebook.answer_html(self.task._task, self._answer)


def load(task: TaskLike) -> Task:
    """One task, from a file, an ARC task id or a dict with "train" and "test"."""
    if isinstance(task, Task):
        return task
    if not isinstance(task, str | os.PathLike):
        return Task(read_task(Entry("task", "the task", dict(task) if isinstance(task, Mapping) else task)))
    tasks = load_all(task)
    if len(tasks) > 1:
        raise InputError(f"{task}: it holds {len(tasks):,} tasks; use load_all")
    return next(iter(tasks.values()))


def load_all(source: str | os.PathLike[str]) -> dict[str, Task]:
    """Tasks by id, from a folder, a file or a data set's name. A bad task among good ones gives a warning."""
    tasks, errors = load_tasks(os.fspath(source))
    if not tasks:
        raise errors[0]
    for error in errors:
        warnings.warn(str(error), stacklevel=2)
    return {task.id: Task(task) for task in tasks}


def parse(source: str) -> Program:
    """Parse a program and check its types. Raises DslError."""
    return Program(source)


def run(program: Program | str, task: TaskLike) -> Result:
    """Run a program on every pair of a task."""
    return Result(parse(program) if isinstance(program, str) else program, load(task))


def solve(
    task: TaskLike,
    *,
    time: float = 10.0,
    solver: str | None = None,
    sketch: Program | str | None = None,
    without: Iterable[str] = (),
    model: str | None = None,
    **options: Any,
) -> Solution:
    """Search for a program, for at most `time` CPU-seconds. A `sketch` is a program whose holes are to be filled.

    With a `model`, that proposes the programs. `options` are those of the command line, such as `base_url`,
    `language`, `samples` and `max_cost`. Raises EndpointError if the endpoint fails and there is no answer at all.
    """
    if not 0 < time < math.inf:
        raise InputError(f"time: expected a number of seconds above 0, found {time}")
    loaded = load(task)
    checked = parse(sketch) if isinstance(sketch, str) else sketch
    switched_off = mechanisms_named([without] if isinstance(without, str) else without)
    context = Context(seconds=time, without=switched_off, sketch=checked.source if checked else None)
    name = solver or ("search" if model is None else DEFAULT_WITH_MODEL)
    chosen = solver_named(name)
    if model is None and (chosen.needs_model or options):
        raise InputError(f"`{solver if chosen.needs_model else next(iter(options))}` needs a model")
    if chosen.needs_model:
        solved = _solve_with_model(loaded, name, context, {"model": model, **options})
    else:
        batch = Batch([loaded._task.puzzle], chosen, context)
        solved = batch.result(next(batch.run()))
    if solved.failure:
        warnings.warn(f"{loaded.id}: {solved.failure}", stacklevel=2)
    return Solution(loaded, solved)


def _solve_with_model(task: Task, name: str, context: Context, given: dict[str, Any]) -> Solved:
    from arcsearch.search.guided.archive import Archive
    from arcsearch.search.guided.batch import GuidedBatch
    from arcsearch.search.guided.connect import connected, read_model_options

    solver, options = solver_named(name), read_model_options(given)
    archive = Archive(options.conversations, name, options.settings)
    with connected(context, solver, options, dsl_workers=0) as (context, _):
        batch = GuidedBatch([task._task.puzzle], solver, context, 1, keep=lambda _, done: archive.save(task.id, done))
        with closing(batch.run()) as finished:
            solved = batch.result(next(finished))
    if not solved.exchanges and (solved.halt == "setup" or (solved.halt == "endpoint" and not solved.candidates)):
        raise batch.stopped_by or EndpointError(solved.failure)
    return solved


def prompt(task: TaskLike, *, solver: str = DEFAULT_FOR_PROMPT, **style: Any) -> str:
    """The text that a solver would send first. `style` takes `language`, `grid_format` and `constrained`."""
    requests = prompts_of(solver, load(task)._task.puzzle, **style)
    return "\n\n".join(message.content for message in requests[0].messages)
