"""What a run folder holds.

These are stored files: a new field needs a default, and any other change a new `FORMAT`.
"""

import re
from collections.abc import Iterable
from typing import Any, Literal, Self, TypeAlias

import msgspec
import numpy as np

from arcsearch.core.documents import brief
from arcsearch.core.errors import InputError
from arcsearch.core.grid import Grid
from arcsearch.core.puzzle import Task
from arcsearch.core.usage import Usage
from arcsearch.search.records import Part

FORMAT = 1

Kind: TypeAlias = Literal["search", "model", "replies", "submission", "programs", "merge"]  # only a report merges
Rows: TypeAlias = str  # a grid as `012|345`, which is far quicker to read back than nested lists

IMPORTS: tuple[Kind, ...] = ("submission", "programs")  # made elsewhere, at a cost that is not known


def rows_of(grid: Grid) -> Rows:
    return b"|".join(row.tobytes() for row in (grid + ord("0")).astype(np.uint8)).decode()


def grid_of(rows: Rows) -> Grid:
    if not re.fullmatch(r"[0-9]+(\|[0-9]+)*", rows) or len(set(map(len, rows.split("|")))) > 1:
        raise InputError(f"the run is damaged: {brief(rows)} is not a grid")
    cells = np.frombuffer(rows.replace("|", "").encode(), np.int8) - np.int8(ord("0"))
    return cells.reshape(rows.count("|") + 1, -1)


class Column(msgspec.Struct, frozen=True):
    """One way of answering the tasks: a solver with its language and model, or something imported."""

    name: str  # distinct within a run
    kind: Kind
    solver: str | None = None
    language: str | None = None
    model: str | None = None
    settings: dict[str, Any] = {}  # all that can change an answer
    variant: str | None = None  # how the tasks were changed for it; its grids are stored changed back
    release: str | None = None  # of arcsearch, when the column was begun. Release 0.1 noted none


class Start(msgspec.Struct, frozen=True):
    """One start of the command."""

    time: str  # ISO 8601
    packages: dict[str, str]  # the versions of arcsearch, Python and the libraries that affect results
    options: dict[str, Any] = {}  # those that may change on resuming: caps, jobs, servers


class Manifest(msgspec.Struct, frozen=True):
    format: int
    task_sources: tuple[str, ...]  # TASKS as given
    task_count: int
    fingerprint: str  # of the chosen tasks' ids, grids and answers
    columns: tuple[Column, ...]
    sample: int | None = None
    seed: int | None = None
    starts: tuple[Start, ...] = ()


class StoredTask(msgspec.Struct, frozen=True):
    id: str
    category: str
    train: tuple[tuple[Rows, Rows], ...]
    test: tuple[tuple[Rows, Rows | None], ...]

    @classmethod
    def of(cls, task: Task) -> Self:
        train = tuple((rows_of(pair.input), rows_of(pair.output)) for pair in task.puzzle.train)
        answers = (None if answer is None else rows_of(answer) for answer in task.answers)
        return cls(task.id, task.category, train, tuple(zip(map(rows_of, task.puzzle.test), answers, strict=True)))

    def has_grids_of(self, other: "StoredTask") -> bool:
        return (self.train, self.test) == (other.train, other.test)


class Output(msgspec.Struct, frozen=True, omit_defaults=True):
    """A candidate's result on one input."""

    right: bool = False
    grid: Rows | None = None  # left out for a training pair that is right
    error_class: str | None = None  # SyntaxError, IndexError, Timeout, NoProgram, ...
    error: str | None = None

    @property
    def executed(self) -> bool:
        return self.right or self.grid is not None


class Candidate(msgspec.Struct, frozen=True):
    """One program that a solver proposed. `train` is empty where nothing could check it."""

    language: str  # dsl, python, plan or grid
    source: str
    train: tuple[Output, ...]
    test: tuple[Output, ...]
    fits: bool  # it passed every training pair
    stage: str = ""
    iteration: int = 0  # its place among a model's solutions, from 1; 0 for the search's
    loaded: bool = True  # it parsed, and passed the type checker or defined its function
    copied: bool = False  # it holds the training outputs as literals
    cut_off: bool = False
    plan: str = ""
    seconds: float = 0.0  # that the solver had used when it found this
    usage: Usage = Usage()  # of the replies that made it
    parts: tuple[Part, ...] = ()  # what each of the search's mechanisms gave to it
    run: int = 0  # the independent source that it speaks for in a weighed vote
    place: int = 0  # 1 or 2, if it became that run's first or second answer
    confidence: float = 0.0  # its own chance, before the vote

    @property
    def right(self) -> bool:
        return all(output.right for output in self.test)


class Result(msgspec.Struct, frozen=True):
    """One column's answer to one task."""

    task: str
    attempts: tuple[tuple[Rows | None, ...], ...]  # for each test input, up to two grids
    right_attempts: tuple[int | None, ...]  # for each test input, which attempt is exact: 1, 2 or neither
    candidates: tuple[Candidate, ...] = ()  # a model's, in order; of the search, only those behind the answer
    chosen: tuple[int, ...] = ()  # the candidates behind the answer, best first
    confidence: float = 0.0
    seconds: float = 0.0  # of CPU; with a model, of waiting too
    steps: int | None = None  # the search's work
    stop: str | None = None  # why the search ended: confident, time, steps or exhausted
    usage_by_stage: dict[str, Usage] = {}  # stored replies count at what they first cost
    tool_calls_by_turn: tuple[int, ...] = ()
    events: tuple[dict[str, Any], ...] = ()  # what the solver did that its candidates do not show
    failure: str | None = None  # why the solver stopped short
    halt: str | None = None  # endpoint, budget, overflow, setup or interrupted
    unfinished: bool = False  # the model was stopped, so this is not a wrong answer
    digest: str = ""  # of the replies, the program or the submitted grids that this was made from

    def __post_init__(self) -> None:
        if not 0 < len(self.attempts) == len(self.right_attempts):
            raise ValueError("`attempts` and `right_attempts` need an entry for each test input")
        if not all(0 <= index < len(self.candidates) for index in self.chosen):
            raise ValueError("`chosen` names a candidate that is not there")

    @property
    def best(self) -> Candidate | None:
        return self.candidates[self.chosen[0]] if self.chosen else None

    @property
    def usage(self) -> Usage:
        return sum(self.usage_by_stage.values(), Usage())


def total_by_stage(results: Iterable[Result]) -> dict[str, Usage]:
    stages: dict[str, Usage] = {}
    for result in results:
        for stage, used in result.usage_by_stage.items():
            stages[stage] = stages.get(stage, Usage()) + used
    return stages
