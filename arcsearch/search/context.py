"""What a solver is given besides the puzzle."""

from typing import Protocol

import msgspec

from arcsearch.core.puzzle import Puzzle
from arcsearch.llm.messages import Model
from arcsearch.llm.prompts.style import Style
from arcsearch.search.records import Attempt, Program


class Checker(Protocol):
    """Runs code that a model wrote. It blocks, and any number of threads may call it at once."""

    def check(self, program: Program, puzzle: Puzzle) -> Attempt: ...


class Guidance(msgspec.Struct, frozen=True):
    """How to use a model. It is plain data, so that a run can record it."""

    style: Style = Style()
    samples: int | None = None  # solutions for each task, in place of the solver's own number
    at_once: int = 1  # samples in flight, for the solvers that stop at the first fit


class Context(msgspec.Struct, frozen=True):
    seconds: float  # the symbolic search's CPU budget
    without: frozenset[str] = frozenset()  # mechanisms switched off
    sketch: str | None = None  # a program with holes, to fill in place of searching
    guidance: Guidance = Guidance()
    model: Model | None = None
    checker: Checker | None = None
