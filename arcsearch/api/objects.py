"""What the Python interface returns. Everything draws itself in a notebook."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from arcsearch.core import puzzle
from arcsearch.core.cells import read_grid
from arcsearch.core.errors import InputError
from arcsearch.core.grid import CLEAR
from arcsearch.core.grid import Grid as Cells
from arcsearch.dsl.program import compile_program, opaque
from arcsearch.dsl.tracing.steps import trace
from arcsearch.grammar.errors import DslError
from arcsearch.llm.conversations.transcripts import conversation_records, transcript_of
from arcsearch.search.records import Attempt
from arcsearch.search.run.batch import Solved
from arcsearch.search.verify import verify
from arcsearch.view import notebook
from arcsearch.view.images import Section, to_svg
from arcsearch.view.panels import grid_panel, task_rows
from arcsearch.view.results import answer_headline, checked_pairs, tally_text
from arcsearch.view.text import printable


class Grid(np.ndarray[Any, np.dtype[np.int8]]):
    """A numpy array of colors that draws itself. `Grid(rows)` makes one."""

    def __new__(cls, rows: ArrayLike) -> Self:
        return read_grid(rows, "the grid").copy().view(cls)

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


class Pair(NamedTuple):
    input: Grid
    output: Grid


class Puzzle:
    """What a solver gets: `train` pairs and `test` inputs, as copies of its own. It has no id and no answers."""

    def __init__(self, given: puzzle.Puzzle) -> None:
        self._puzzle = given
        self.train = [Pair(pair.input.copy().view(Grid), pair.output.copy().view(Grid)) for pair in given.train]
        self.test = [grid.copy().view(Grid) for grid in given.test]

    def __repr__(self) -> str:
        return f"<Puzzle: {len(self.train)} train, {len(self.test)} test>"


class Task:
    """`train` holds (input, output) pairs, `test` the test inputs and `answers` their outputs, where known."""

    def __init__(self, task: puzzle.Task) -> None:
        if not isinstance(task, puzzle.Task):
            raise InputError("a Task comes from arcsearch.load, which takes a path, an id or a dict")
        self._task = task
        self.id = task.id
        self.train = [Pair(pair.input.view(Grid), pair.output.view(Grid)) for pair in task.puzzle.train]
        self.test = [grid.view(Grid) for grid in task.puzzle.test]
        self.answers = [_optional(answer) for answer in task.answers]

    def __repr__(self) -> str:
        return f"<Task {self.id}: {len(self.train)} train, {len(self.test)} test>"

    def _repr_svg_(self) -> str:
        rows = task_rows(self._task)
        return to_svg([Section(self.id, [*rows[: len(self.train)][:30], *rows[len(self.train) :][:30]])])


@contextmanager
def _showing_the_line(source: str) -> Iterator[None]:
    """The fault is in the program, so a traceback shows its line in place of the checker's frames."""
    try:
        yield
    except DslError as error:
        error.add_note(error.excerpt(source))
        if os.path.isfile(source):
            error.add_note(f"This is a file's name. Give its text: pathlib.Path({source!r}).read_text()")
        raise error.with_traceback(None) from None


class Program:
    """A checked program. Call it on a grid."""

    def __init__(self, source: str) -> None:
        if not isinstance(source, str):
            raise InputError(f"expected a program's text, found {type(source).__name__}")
        with _showing_the_line(source):
            self._compiled = compile_program(source)
        self.source = source

    def __call__(self, grid: ArrayLike) -> Grid:
        with _showing_the_line(self.source):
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
        self._grid = grid
        self._steps, value, error = trace(program._compiled, grid)
        self.steps: list[tuple[str, object]] = [(s.text, s.value) for s in self._steps if s.value is not None]
        self.result = None if error else opaque(value, grid).view(Grid)
        self.error = error.render(program.source) if error else None

    def __repr__(self) -> str:
        return f"<Trace of {len(self.steps)} steps{', failed' if self.error else ''}>"

    def _repr_html_(self) -> str:
        return notebook.trace_html(self._steps, self._grid, self.error)


class Result:
    """What a program did on a task. `outputs` has a grid, or None, for each test input.

    `program` is None for Python, whose entry is `function`.
    """

    def __init__(self, program: Program | None, task: Task, attempt: Attempt | None = None) -> None:
        if attempt is None:
            assert program is not None
            attempt = verify(program._compiled, task._task.puzzle)
        self._attempt = attempt
        self.program = program
        self.source, self.language = attempt.program.source, attempt.program.language
        self.function = attempt.function or None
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
        self.conversations = conversation_records(transcript_of(task.id, solved.exchanges, solved.unanswered))
        self._answer = answer = solved.answer
        self.task = task
        runnable = (each for each in answer.programs if each.program.language == "dsl" and each.loaded)
        self.programs = [Program(attempt.program.source) for attempt in runnable]
        self.source = answer.programs[0].program.source if answer.programs else None
        self.language = answer.programs[0].program.language if answer.programs else None
        self.stage = answer.programs[0].stage if answer.programs else None
        self.usage = solved.usage
        self.program = self.programs[0] if self.programs else None
        self.fits = bool(answer.programs) and answer.programs[0].fits
        self.attempts = [(first.view(Grid), second.view(Grid)) for first, second in answer.attempts]
        self.confidence = answer.confidence
        self.confident = answer.confident
        self.verified = answer.verified
        self.seconds = solved.seconds
        self.failure = solved.failure
        self.steps = solved.account.steps if solved.account else None
        self.stop = solved.account.stop if solved.account else None
        self.parts = [(part.mechanism, part.text) for best in answer.programs[:1] for part in best.parts]

    def __repr__(self) -> str:
        return f"{answer_headline(self._answer).plain}\n{printable(self.source or '')}".strip()

    def _repr_html_(self) -> str:
        return notebook.answer_html(self.task._task, self._answer)
