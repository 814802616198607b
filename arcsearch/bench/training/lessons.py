"""What one run of the search has to teach. It is run without the answers, and marked with them afterwards."""

from collections.abc import Sequence
from typing import NamedTuple

from arcsearch.core.grid import Grid, same_grid
from arcsearch.core.puzzle import Puzzle, Task
from arcsearch.search.symbolic.agenda import Finding
from arcsearch.search.symbolic.budget import Budget
from arcsearch.search.symbolic.scoring.weights import Signs
from arcsearch.search.symbolic.solver import Search, readings, sample_of
from arcsearch.search.symbolic.workspace import jobs_of


class Station(NamedTuple):
    """A problem on the way to a fit."""

    signs: Signs
    jobs: list[str]
    needed: frozenset[str]


class Turning(NamedTuple):
    """A smaller problem that was posed on that way."""

    mechanism: str
    signs: Signs
    taken: bool


class Guess(NamedTuple):
    grids: Sequence[Grid | None]
    signs: Signs
    stations: list[Station]
    turnings: list[Turning]
    is_right: bool = False


class Lesson(NamedTuple):
    guesses: list[Guess]  # the likeliest first
    work: list[tuple[Signs, dict[str, float]]]  # for each problem, the steps that its jobs took
    weight: float = 1.0

    @property
    def right(self) -> list[Guess]:
        return [each for each in self.guesses if each.is_right]


def _way(search: Search, finding: Finding | None) -> tuple[list[Station], list[Turning]]:
    stations, way = [], set()
    visit, needed = (finding.visit, finding.solution.needs) if finding else (None, frozenset[str]())
    while visit is not None:
        stations.append(Station(visit.signs, jobs_of(visit.problem, frozenset()), needed))
        way.add(visit.problem)
        needed, visit = visit.posed.needs, visit.parent
    met = [each for each in search.agenda.visits if each.parent is None or each.parent.problem in way]
    return stations, [Turning(each.posed.mechanism, each.posed.signs, each.problem in way) for each in met]


def lesson_of(search: Search) -> Lesson:
    guesses = [Guess(fit.grids, signs, *_way(search, fit.finding)) for fit, signs in search.judge.best()]
    return Lesson(
        guesses, [(each.signs, each.done) for each in search.agenda.visits if len(each.done) > 1 and not each.effort]
    )


def searched(puzzle: Puzzle, steps: int) -> Lesson:
    sample = sample_of(puzzle)
    search = Search(puzzle, sample, readings(sample), Budget(steps=steps), frozenset())
    search.run()
    return lesson_of(search)


def marked(lesson: Lesson, task: Task) -> Lesson:
    def is_right(guess: Guess) -> bool:
        pairs = zip(guess.grids, task.answers, strict=False)
        return all(grid is not None and answer is not None and same_grid(grid, answer) for grid, answer in pairs)

    return lesson._replace(guesses=[each._replace(is_right=is_right(each)) for each in lesson.guesses])
