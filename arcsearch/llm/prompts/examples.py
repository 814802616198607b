"""Solved tasks to show to a model, never the one that it is to solve."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec
import numpy as np

from arcsearch.core.datasets import dataset_entries
from arcsearch.core.grid import Grid
from arcsearch.core.puzzle import Puzzle
from arcsearch.core.taskfile import read_task

_Fingerprint = tuple[tuple[int, ...], bytes]


class Solved(msgspec.Struct, frozen=True):
    task: str
    dsl: str
    reasoning: str = ""
    python: str = ""


class Example(NamedTuple):
    solved: Solved
    puzzle: Puzzle
    fingerprints: frozenset[_Fingerprint]


@cache
def all_examples() -> tuple[Example, ...]:
    text = files("arcsearch.llm.prompts").joinpath("examples.toml").read_bytes()
    entries = {entry.id: entry for entry in dataset_entries("arc1-train")}
    examples = []
    for solved in msgspec.toml.decode(text, type=dict[str, list[Solved]])["examples"]:
        puzzle = read_task(entries[solved.task]).puzzle
        turned = (np.rot90(side, turns) for grid in _inputs(puzzle) for side in (grid, grid.T) for turns in range(4))
        examples.append(Example(solved, puzzle, frozenset(map(_fingerprint, turned))))
    return tuple(examples)


def examples_for(puzzle: Puzzle) -> list[Example]:
    """Those that share no input with the puzzle, even turned, mirrored or in other colors."""
    own = {_fingerprint(grid) for grid in _inputs(puzzle)}
    return [example for example in all_examples() if not own & example.fingerprints]


def _inputs(puzzle: Puzzle) -> list[Grid]:
    return [*(pair.input for pair in puzzle.train), *puzzle.test]


def _fingerprint(grid: Grid) -> _Fingerprint:
    """The grid with each color replaced by the place where it first appears."""
    _, first_places, colors = np.unique(grid, return_index=True, return_inverse=True)
    return grid.shape, first_places[colors].tobytes()
