"""What solvers produce."""

from typing import Literal

import msgspec

from arcsearch.core.grid import Grid


class Program(msgspec.Struct, frozen=True):
    language: Literal["dsl", "python", "plan"]
    source: str


class Outcome(msgspec.Struct, frozen=True, eq=False):
    """A program's result on one input: a grid, or the reason why there is none."""

    grid: Grid | None
    error: str | None = None


class Attempt(msgspec.Struct, frozen=True, eq=False):
    """A program with its results. `train` may stop short of `train_total` when time ran out."""

    program: Program
    train: tuple[Outcome, ...]
    test: tuple[Outcome, ...]
    train_passed: int
    train_total: int
    wrong_cells: int  # over the training pairs; a pair with no grid or of the wrong size counts whole
    stage: str = ""  # the part of the solver that proposed it
    length: float = 0.0  # description length, by which programs that fit are ranked
    confidence: float = 0.0  # the estimated chance that the test predictions are right
    seconds: float = 0.0  # CPU time that the solver had used when it found this

    @property
    def fits(self) -> bool:
        return self.train_passed == self.train_total
