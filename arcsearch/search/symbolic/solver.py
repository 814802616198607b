"""The symbolic solver: from a puzzle to verified programs, within a budget of CPU time."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from arcsearch.core.puzzle import Puzzle
from arcsearch.dsl.program import compile_program
from arcsearch.grammar.errors import DslError
from arcsearch.priors.background import background
from arcsearch.priors.objects import colors_of
from arcsearch.search.context import Context
from arcsearch.search.ranking import rank
from arcsearch.search.records import Attempt
from arcsearch.search.symbolic.agenda import Agenda, Finding
from arcsearch.search.symbolic.budget import Budget, OutOfTime
from arcsearch.search.symbolic.confidence import with_confidence
from arcsearch.search.symbolic.length import color_text, length
from arcsearch.search.symbolic.problem import Problem
from arcsearch.search.symbolic.scene import Scene
from arcsearch.search.symbolic.simplify import simplified
from arcsearch.search.symbolic.surprise import Habits
from arcsearch.search.verify import verify

MAX_PAIRS, MAX_TESTS, MAX_CELLS = 10, 4, 9_000  # what the search looks at; answers are verified on everything
MAX_VERIFIED = 6
SECONDS_A_GRID = 0.002  # kept back from the search, to verify its answers
GRACE = 0.25  # an answer already found is verified even this long after the time is up


def search(puzzle: Puzzle, context: Context) -> Iterator[Attempt]:
    """Programs that fit, and the nearest miss. Each has been printed, parsed again and run by the interpreter."""
    import scipy.ndimage  # noqa: F401  (start-up, not search: keep it off the clock)

    budget = Budget(context.seconds, context.without)
    yield from _filled(puzzle, context.sketch, budget) if context.sketch is not None else search_within(puzzle, budget)


def search_within(puzzle: Puzzle, budget: Budget) -> list[Attempt]:
    judge = _Judge(puzzle, budget, _keep_back(puzzle, budget))
    agenda = Agenda()
    for place, problem in enumerate(_problems(_sample(puzzle), budget)):
        agenda.add(problem, 6.0 * place)
    with suppress(OutOfTime):
        for finding in agenda.findings():
            judge.consider(finding)
            agenda.best_cost = min(agenda.best_cost, judge.shortest)
    return judge.conclude()


class _Judge:
    """Verifies a finding at once if it could be the best so far, and the runners-up at the end."""

    def __init__(self, puzzle: Puzzle, budget: Budget, end: float) -> None:
        self.shortest = math.inf
        self._puzzle, self._budget, self._end = puzzle, budget, end
        self._habits = Habits(puzzle)
        self._attempts: list[Attempt] = []
        self._waiting: dict[object, Finding] = {}
        self._verified: dict[object, float] = {}
        self._nearest = Finding("input", 0, math.inf, "guess", None)

    def consider(self, finding: Finding) -> None:
        if finding.wrong:
            self._nearest = min(self._nearest, finding, key=lambda each: each.wrong * (each.cost + 20))
        elif finding.cost < self._verified.get(finding.prediction, math.inf):
            if finding.cost < self.shortest:
                self._waiting.pop(finding.prediction, None)
                self._verify(finding)
            elif finding.cost < self._waiting.setdefault(finding.prediction, finding).cost:
                self._waiting[finding.prediction] = finding

    def conclude(self) -> list[Attempt]:
        others = sorted(self._waiting.values(), key=lambda each: each.cost)[:MAX_VERIFIED]
        for finding in [*others, *([self._nearest] if self.shortest == math.inf else [])]:
            if not self._attempts or time.process_time() < self._end - GRACE / 2:
                self._verify(finding)
        best = rank(self._attempts)[:2]
        rest = [each for each in self._attempts if each not in best]
        plainer = [simplified(each, self._puzzle, self._end) for each in best]
        return with_confidence([*plainer, *rest], self._puzzle)

    def _verify(self, finding: Finding) -> None:
        try:
            attempt = verify(compile_program(finding.text), self._puzzle, self._end)
        except DslError:  # past a limit of the language
            return
        cost = finding.cost
        if self._budget.allows("habits"):
            cost += self._habits.surprise([each.grid for each in attempt.test])
        self._attempts.append(
            msgspec.structs.replace(attempt, stage=finding.stage, length=cost, seconds=self._budget.used)
        )
        if attempt.fits:
            self._verified[finding.prediction] = finding.cost
            self.shortest = min(self.shortest, cost)


def _keep_back(puzzle: Puzzle, budget: Budget) -> float:
    """End the search early enough to verify, and give the time by which all must be done."""
    end = budget.deadline + GRACE
    grids = [*(pair.input for pair in puzzle.train), *puzzle.test]
    reserve = SECONDS_A_GRID * sum(1 + grid.size / 1000 for grid in grids)
    budget.deadline -= min(reserve + 0.02 * (budget.deadline - budget.start), (budget.deadline - budget.start) / 2)
    return end


def _sample(puzzle: Puzzle) -> Puzzle:
    def few(sizes: list[int], most: int, least: int) -> int:
        return max(least, sum(sum(sizes[: n + 1]) <= MAX_CELLS for n in range(min(most, len(sizes)))))

    pairs = few([max(pair.input.size, pair.output.size) for pair in puzzle.train], MAX_PAIRS, 2)
    return Puzzle(puzzle.train[:pairs], puzzle.test[: few([grid.size for grid in puzzle.test], MAX_TESTS, 1)])


def _problems(puzzle: Puzzle, budget: Budget) -> Iterator[Problem]:
    """The puzzle under each plausible choice of background, the likeliest first."""
    grids = [*(pair.input for pair in puzzle.train), *puzzle.test]
    goals = [pair.output for pair in puzzle.train]
    usual = [background(grid) for grid in grids]
    options = [("", usual)]
    shared = [color for color, _ in Counter(usual).most_common() if all((grid == color).any() for grid in grids)]
    if shared and len(set(usual)) > 1:
        options.insert(0, (color_text(shared[0]), [shared[0]] * len(grids)))
    options.append(("color(everywhere())", [colors_of(grid)[0] for grid in grids]))
    if all((grid == 0).any() for grid in grids) or not any((grid == 0).any() for grid in grids):
        options.append(("black", [0] * len(grids)))
    for name, backgrounds in options:
        before = f"let background = {name}\n" if name else ""
        yield Problem(Scene(grids, backgrounds, goals, budget), before, cost=1.0 if name else 0.0)


def _filled(puzzle: Puzzle, sketch: str, budget: Budget) -> Iterator[Attempt]:
    from arcsearch.search.symbolic.sketch import fill

    end = _keep_back(puzzle, budget)
    attempts = []
    for source in fill(sketch, puzzle, budget.deadline - budget.start):
        attempt = verify(compile_program(source), puzzle, end)
        attempts.append(msgspec.structs.replace(attempt, stage="sketch", length=length(source), seconds=budget.used))
    yield from with_confidence(attempts, puzzle)
