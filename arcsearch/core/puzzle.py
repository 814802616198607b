"""What a solver may see, and what it may not."""

import msgspec

from arcsearch.core.grid import Grid


class Pair(msgspec.Struct, frozen=True, eq=False):
    input: Grid
    output: Grid


class Puzzle(msgspec.Struct, frozen=True, eq=False):
    """Training pairs and test inputs. It has no name and no test outputs, so a solver can reach neither."""

    train: tuple[Pair, ...]
    test: tuple[Grid, ...]


class Task(msgspec.Struct, frozen=True, eq=False):
    """A puzzle with its name and answers, for scoring and display. Solvers get only `puzzle`."""

    id: str
    puzzle: Puzzle
    answers: tuple[Grid | None, ...]  # one for each test input; None where the file has none
    category: str = ""
