"""The symbolic solver: from a puzzle to verified programs, within a budget of CPU time or of steps."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate

import numpy as np
from msgspec.structs import replace

from arcsearch.core.puzzle import Puzzle
from arcsearch.dsl.expressions import expr as e
from arcsearch.priors.background import background
from arcsearch.priors.objects import colors_of
from arcsearch.search.context import Context
from arcsearch.search.ranking import CONFIDENT
from arcsearch.search.records import Account, Attempt, Stop
from arcsearch.search.symbolic.agenda import Agenda
from arcsearch.search.symbolic.budget import Budget, BudgetSpent, rare_collections
from arcsearch.search.symbolic.deduce.observed import color
from arcsearch.search.symbolic.judge import Judge
from arcsearch.search.symbolic.problem import Posed, Problem, identity
from arcsearch.search.symbolic.schemas.catalogue import written
from arcsearch.search.symbolic.scoring.weights import Signs

MAX_PAIRS, MAX_TESTS, MAX_CELLS = 10, 4, 9_000  # what the search looks at; answers are verified on everything
TEST_CELLS = 1_024  # a test input of this size is always looked at
PATIENCE = 200_000  # times the doubt about a confident fit: the steps in which a better one may yet turn up


def search(puzzle: Puzzle, context: Context) -> Iterator[Attempt]:
    """Programs that fit, or else the nearest miss. Each has been printed, parsed again and run by the interpreter."""
    budget = Budget(context.seconds, context.steps, context.ends)
    if context.sketch is not None:
        from arcsearch.search.symbolic.sketch import filled

        yield from filled(context.sketch, puzzle, budget)
    else:
        sample = sample_of(puzzle)
        run = Search(puzzle, sample, readings(sample), budget, context.without)
        try:
            attempts = run.run()
        except (Exception, KeyboardInterrupt):
            yield from run.judge.answers()  # what was found until then is not lost
            raise
        yield from attempts


def solved(
    puzzle: Puzzle, sample: Puzzle, problems: list[Problem], budget: Budget, without: frozenset[str]
) -> list[Attempt]:
    return Search(puzzle, sample, problems, budget, without).run()


class Search:
    """For a puzzle, on these problems about its sample, the likeliest of which is the first."""

    def __init__(
        self, puzzle: Puzzle, sample: Puzzle, problems: Iterable[Problem], budget: Budget, without: frozenset[str]
    ) -> None:
        self.budget, self.judge = budget, Judge(puzzle, sample, budget, without)
        self.agenda = Agenda(budget, without) if _is_a_function(puzzle) else Agenda(budget, without | {"stages"}, 0)
        if unseen := len(puzzle.train + puzzle.test) - len(sample.train + sample.test):
            self.agenda.left_out["grids that were only used to verify"] = unseen
        for place, problem in enumerate(problems):
            self.agenda.add(Posed(problem, "background", {"other": 1.0, **_of_reading(problem)} if place else {}))

    @rare_collections()
    @np.errstate(invalid="ignore")  # OpenBLAS now and then raises this flag on a product of plain counts
    def run(self) -> list[Attempt]:
        stop = self._work()
        attempts = self.judge.answers()
        account = Account(round(self.budget.steps), stop, self.agenda.work, dict(self.agenda.left_out))
        self.agenda.clear()
        return [replace(each, account=account) for each in attempts]

    def _work(self) -> Stop:
        agenda, judge, improved = self.agenda, self.judge, 0.0
        try:
            for finding in agenda.findings():
                judge.consider(finding)
                if judge.shortest < agenda.best_cost:
                    agenda.best_cost, improved = judge.shortest, self.budget.steps
                is_sure = judge.confidence >= CONFIDENT
                self.budget.enough = improved + PATIENCE * (1 - judge.confidence) if is_sure else math.inf
        except BudgetSpent as spent:
            return spent.limit
        finally:
            self.budget.enough = math.inf
        return "confident" if judge.confidence >= CONFIDENT else "exhausted"


def _of_reading(problem: Problem) -> Signs:
    shares = [float((grid == each).mean()) for grid, each in zip(problem.grids, problem.backgrounds, strict=True)]
    in_goals = [float((goal == each).mean()) for goal, each in zip(problem.goals, problem.backgrounds, strict=False)]
    return {
        "share": min(shares),
        "share of the goals": min(in_goals),
        "only in the goals": not max(shares) and max(in_goals) > 0,
        "even": len(set(problem.backgrounds)) == 1,
        "black": not any(problem.backgrounds),
    }


def _is_a_function(puzzle: Puzzle) -> bool:
    """If one input has two outputs, no effort and no further stage will find a fit."""
    outputs: dict[object, object] = {}
    marks = ((identity([pair.input]), identity([pair.output])) for pair in puzzle.train)
    return all(outputs.setdefault(given, wanted) == wanted for given, wanted in marks)


def sample_of(puzzle: Puzzle) -> Puzzle:
    """All grids are padded to the largest, so a test input far larger than the pairs is left for verifying."""
    sizes = [max(pair.input.size, pair.output.size) for pair in puzzle.train[:MAX_PAIRS]]
    train = puzzle.train[: max(2, sum(total <= MAX_CELLS for total in accumulate(sizes)))]
    room = max(TEST_CELLS, 2 * max(sizes[: len(train)]))
    tests = [grid for grid in puzzle.test[:MAX_TESTS] if grid.size <= room]
    return Puzzle(train, tuple(tests[: max(1, sum(total <= MAX_CELLS for total in accumulate(g.size for g in tests)))]))


def readings(puzzle: Puzzle) -> Iterator[Problem]:
    """The puzzle under each plausible choice of background, the likeliest first."""
    grids = [*(pair.input for pair in puzzle.train), *puzzle.test]
    goals = [pair.output for pair in puzzle.train]
    usual = [background(grid) for grid in grids]
    options: list[tuple[e.Expr | None, list[int]]] = [(None, usual)]
    shared = [each for each, _ in Counter(usual).most_common() if all((grid == each).any() for grid in grids)]
    if shared and len(set(usual)) > 1:
        options.insert(0, (color(shared[0]), [shared[0]] * len(grids)))
    options.append((written("color(everywhere())"), [colors_of(grid)[0] for grid in grids]))
    if len({bool((grid == 0).any()) for grid in grids}) == 1:
        options.append((color(0), [0] * len(grids)))
    for expr, backgrounds in options:
        whole = (lambda body: body) if expr is None else partial(e.let, "background", expr)
        yield Problem(grids, backgrounds, goals, whole, cost=float(expr is not None))
