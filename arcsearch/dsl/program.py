"""A checked program, ready to run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from arcsearch.core.grid import Grid
from arcsearch.core.limits import MAX_SECONDS
from arcsearch.dsl import terms, types
from arcsearch.dsl.advice import UnknownItems
from arcsearch.dsl.checker import Checker
from arcsearch.dsl.guesses import Guesses
from arcsearch.dsl.interpreter import Interpreter
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError, LimitError
from arcsearch.grammar.parser import parse
from arcsearch.grammar.tree import Span
from arcsearch.priors.background import background

MAX_GUESSWORK = 30_000  # expressions checked, over all guesses at the types of holes


@dataclass(frozen=True, eq=False)
class Compiled:
    source: str
    tree: tree.Block
    term: terms.Term
    blanks: tuple[terms.Blank, ...]

    @property
    def holes(self) -> list[tuple[Span, types.Type]]:
        return sorted((blank.node.span, blank.type) for blank in self.blanks)

    def run(self, grid: Grid, seconds: float = MAX_SECONDS) -> Grid:
        """The program's output. Cells that it leaves transparent show the input's background."""
        return opaque(self.value(grid, Interpreter(seconds)), grid)

    def value(self, grid: Grid, interpreter: Interpreter | None = None) -> Any:
        """The result, of type `term.type`, just as the last expression gives it."""
        try:
            return (interpreter or Interpreter()).run(self.term, {"input": grid, "background": background(grid)})
        except RecursionError:
            raise _too_deep(self.tree) from None


def opaque(result: Grid, grid: Grid) -> Grid:
    """A program's output from its result on `grid`."""
    return np.where(result < 0, np.int8(background(grid)), result) if result.min() < 0 else result.copy()


def compile_program(source: str) -> Compiled:
    """Parse and check a program, or raise `DslError`."""
    return compile_tree(parse(source), source)


def compile_expression(source: str) -> Compiled:
    """The same, with a result of any type. `value` runs it."""
    return next(readings(parse(source), source, None))


def compile_tree(program: tree.Block, source: str) -> Compiled:
    return next(readings(program, source))


def readings(program: tree.Block, source: str, result: types.Type | None = types.GRID) -> Iterator[Compiled]:
    """The program under each way to type its holes, likeliest first. If none checks, the furthest error is raised."""
    guesses = Guesses()
    failures: list[tuple[int, DslError]] = []
    work, found, more = 0, False, True
    while more and work <= MAX_GUESSWORK:
        checker = Checker(guesses)
        try:
            term = checker.check_program(program, result)
        except RecursionError:
            raise _too_deep(program) from None
        except DslError as error:
            failures.append((0 if isinstance(error, UnknownItems) else checker.progress, error))
        else:
            found = True
            yield Compiled(source, program, term, tuple(checker.holes))
        work += checker.progress
        more = guesses.advance()
    if not found:
        furthest = max(failures, key=lambda failure: failure[0])[1]
        if more and checker.holes:
            raise LimitError(f"{furthest.message} (or too many holes have an open type)", furthest.span)
        raise furthest


def _too_deep(program: tree.Block) -> LimitError:
    return LimitError("the program's helpers and functions call one another too deeply", program.result.span)
