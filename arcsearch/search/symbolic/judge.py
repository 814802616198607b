"""Judging what the search finds, and making answers of the best."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import Grid
from arcsearch.core.puzzle import Puzzle
from arcsearch.dsl.batched.columns import Frame
from arcsearch.dsl.batched.rows import Rows
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import BACKGROUND, INPUT, Expr
from arcsearch.dsl.program import compile_program
from arcsearch.dsl.simplify import writing
from arcsearch.dsl.simplify.plain import plainer, presented
from arcsearch.grammar.errors import DslError
from arcsearch.grammar.printer import show
from arcsearch.priors.background import background
from arcsearch.search.ranking import prediction
from arcsearch.search.records import Attempt, Part
from arcsearch.search.symbolic.agenda import Finding
from arcsearch.search.symbolic.budget import Budget
from arcsearch.search.symbolic.problem import identity
from arcsearch.search.symbolic.scoring.confidence import Evidence, chances
from arcsearch.search.symbolic.scoring.costs import length
from arcsearch.search.symbolic.scoring.surprise import Habits
from arcsearch.search.symbolic.scoring.weights import Signs
from arcsearch.search.verify import verify

MAX_ANSWERS = 3
RUN_STEPS = 30_000  # for one program on one grid
TIDYING_STEPS = 4_000  # for making one answer plainer
AGREEING = 4.0  # a fit that is this much longer than another adds nothing to their agreement
MISSED_PAIR = 12.0  # how much longer a fit may be than a program that misses one pair, and still be likelier
MARGIN = 6.0  # a fit that is this much longer than the best is not worth running


class Runner:
    """Runs whole programs on a puzzle's grids, remembering the parts that they share."""

    def __init__(self, grids: Sequence[Grid]) -> None:
        self._budget = Budget()
        self._backgrounds = list(map(background, grids))
        self._rows = Rows(Frame(grids, self._budget.spend))
        self._rows.given[BACKGROUND] = self._backgrounds.__getitem__

    @property
    def steps(self) -> float:
        return self._budget.steps

    def result(self, expr: Expr, row: int) -> Grid | None:
        with self._budget.share(RUN_STEPS), suppress(Undefined):
            grid = self._rows.value(expr, row)
            return grid if grid.min() >= 0 else np.where(grid < 0, np.int8(self._backgrounds[row]), grid)
        return None


class Fit(NamedTuple):
    expr: Expr
    length: float
    stage: str
    credits: Mapping[Expr, str]
    seconds: float
    finding: Finding | None = None
    grids: Sequence[Grid | None] = ()  # what it predicts
    chance: float = 0.0  # that this is right


@dataclass
class Pool:
    """The fits that predict the same grids. The shortest speaks for them."""

    surprise: float
    strangeness: Signs
    members: dict[Expr, Fit] = field(default_factory=dict)
    signs: Signs = field(default_factory=dict)

    @property
    def shortest(self) -> Fit:
        return min(self.members.values(), key=lambda each: each.length)


class Judge:
    """`sample` is the part of the puzzle that the search sees. Only the answers are run by the interpreter."""

    def __init__(self, puzzle: Puzzle, sample: Puzzle, budget: Budget, without: frozenset[str]) -> None:
        self.shortest, self.confidence = math.inf, 0.0
        self._puzzle, self._sample, self._budget = puzzle, sample, budget
        self._habits = None if "habits" in without or not sample.test else Habits(puzzle)
        self._tests = sample.test  # none if they are all huge, and then only the answers are run on them
        self._sees_all = len(sample.train) == len(puzzle.train)
        self._runner = Runner([*(pair.input for pair in puzzle.train), *self._tests])
        self._evidence = Evidence(puzzle)
        self._pools: dict[object, Pool] = {}  # by what they predict
        self._near_fits = "near-fits" not in without
        self._near_fit: Fit | None = None  # the shortest that fits all the pairs but one
        self._nearest = Fit(INPUT, math.inf, "guess", {}, 0.0), math.inf

    def consider(self, finding: Finding) -> None:
        problem, solution = finding.visit.problem, finding.solution
        is_near = solution.wrong_pairs == 1 and len(problem.goals) == len(self._sample.train) > 2
        if solution.wrong and not is_near and (self._pools or solution.wrong * (problem.cost + 20) >= self._nearest[1]):
            return
        expr = problem.whole(solution.expr)
        stage = "+".join((*problem.path, "canvas" if not problem.same_size else "cover"))
        own_length = length(expr) + problem.doubt + solution.doubt
        fit = Fit(expr, own_length, stage, {**problem.credits, **finding.credits}, self._budget.used, finding)
        if is_near and self._near_fits:
            self._near_fit = min(self._near_fit or fit, fit, key=lambda each: each.length)
        if solution.wrong:
            self._nearest = min(self._nearest, (fit, solution.wrong * (own_length + 20)), key=lambda each: each[1])
        elif own_length < self.shortest + MARGIN:
            is_known = self._sees_all and not problem.view
            self._add(fit, solution.results[len(problem.goals) :] if is_known else self._predictions(fit))

    def _predictions(self, fit: Fit) -> Sequence[Grid | None] | None:
        """None if it fails a pair that the search did not see."""
        pairs, before = self._puzzle.train, self._runner.steps
        try:
            for row in range(len(self._sample.train), len(pairs)):
                if (grid := self._runner.result(fit.expr, row)) is None or not np.array_equal(grid, pairs[row].output):
                    self._nearest = min(self._nearest, (fit, 0.0), key=lambda each: each[1])
                    return None
            return [self._runner.result(fit.expr, len(pairs) + place) for place in range(len(self._tests))]
        finally:
            self._budget.steps += self._runner.steps - before

    def _add(self, fit: Fit, grids: Sequence[Grid | None] | None) -> None:
        if grids is None:
            return
        mark = tuple(None if each is None else identity([each]) for each in grids)
        if mark not in self._pools:
            habits, shown = self._habits, (self._tests, grids)
            self._pools[mark] = Pool(habits.surprise(*shown), habits.strangeness(*shown)) if habits else Pool(0.0, {})
            self._budget.steps += 20 * len(grids)
        pool = self._pools[mark]
        pool.members.setdefault(fit.expr, fit._replace(grids=grids))
        best = pool.shortest
        agreeing = [each for each in pool.members.values() if each.length < best.length + AGREEING]
        pool.signs = (
            self._evidence.signs(best.expr, best.length, pool.surprise) | pool.strangeness | _origins(best, agreeing)
        )
        self._budget.steps += 15
        self.shortest, self.confidence = min(self.shortest, fit.length + pool.surprise), self.best()[0][0].chance

    def best(self) -> list[tuple[Fit, Signs]]:
        """The shortest fit for each prediction, the likeliest first."""
        pools = list(self._pools.values())
        trust = chances([each.signs for each in pools])
        found = [(each.shortest._replace(chance=chance), each.signs) for each, chance in zip(pools, trust, strict=True)]
        return sorted(found, key=lambda each: (any(grid is None for grid in each[0].grids), -each[0].chance))

    def answers(self) -> list[Attempt]:
        """However little of the budget is left: what was found is verified."""
        attempts: dict[object, Attempt] = {}
        fits = [fit for fit, _ in self.best()]
        if not self._tests:  # one pool holds all the fits, and its next shortest may predict something else
            members = [each for pool in self._pools.values() for each in pool.members.values()]
            fits += sorted(members, key=lambda each: each.length)[1:2]
        fits = fits or [self._nearest[0]]
        if self._near_fit and (len(fits) == 1 or self._near_fit.length + MISSED_PAIR < fits[1].length):
            fits.insert(1, self._near_fit)
        for place, fit in enumerate(fits):
            if attempt := self._attempt(fit, tidy=bool(self._pools) and fit is not self._near_fit and place < 2):
                attempts.setdefault(prediction(attempt), attempt)
            ended = fit is self._near_fit and len(attempts) == 2  # a fit would be ranked above it
            if ended or sum(each.fits for each in attempts.values()) == MAX_ANSWERS - (len(self._puzzle.test) == 1):
                break
        return list(attempts.values())

    def _attempt(self, fit: Fit, tidy: bool) -> Attempt | None:
        plain = self._plainer(fit.expr) if tidy else fit.expr
        verified = cache(lambda text: verify(compile_program(text), self._puzzle))  # two ways may write one text
        for expr, eager in dict.fromkeys([(plain, True), (plain, False), (fit.expr, False)]):
            try:
                attempt = verified(presented(expr, eager))
            except DslError:  # past a limit of the language
                continue
            runs = all(each.grid is not None for each in attempt.test)
            is_whole, is_last = attempt.fits and runs, expr is fit.expr and not eager
            if is_last or ((attempt.fits or not fit.chance) and (runs or not eager)):
                parts = tuple(_parts(fit.expr, fit.credits))
                attempt = replace(attempt, length=min(fit.length, 1e3), confidence=is_whole * fit.chance)
                return replace(attempt, stage=fit.stage, seconds=fit.seconds, parts=parts)
        return None

    def _plainer(self, expr: Expr) -> Expr:
        runner, pairs = self._runner, self._puzzle.train
        rows = [*range(min(len(pairs), 20)), *range(len(pairs), len(pairs) + len(self._tests))]
        wanted = [pairs[row].output if row < len(pairs) else runner.result(expr, row) for row in rows]
        end = runner.steps + TIDYING_STEPS

        def agrees(other: Expr) -> bool:
            pairs = zip(rows, wanted, strict=True)
            return runner.steps < end and all(np.array_equal(runner.result(other, row), grid) for row, grid in pairs)  # type: ignore[arg-type]

        return plainer(expr, agrees)


def _origins(fit: Fit, agreeing: Sequence[Fit]) -> Signs:
    """What the way in which a fit was found says of it."""
    findings = [each.finding for each in agreeing if each.finding]
    assert fit.finding is not None
    problem, solution = fit.finding.visit.problem, fit.finding.solution
    return {
        "doubt": (problem.doubt + solution.doubt) / 5,
        "unforeseen pairs": min(each.solution.unforeseen for each in findings),
        "stages": problem.path.count("stages"),
        "rank in the queue": min(min(each.visit.priority for each in findings), 10) / 5,
        "agreeing": math.log(len(agreeing)),
        "agreeing ways": math.log(len({(each.visit.problem.path, each.solution.needs) for each in findings})),
    }


def _parts(expr: Expr, credits: Mapping[Expr, str]) -> list[Part]:
    """The parts that a mechanism made, as they stood before the program was made plainer."""
    found = []
    for part in e.walk(expr):
        if part in credits:
            is_stage = writing.is_step(part) and part.arguments[0].arguments
            alone = e.with_arguments(part, (INPUT, *part.arguments[1:])) if is_stage else part
            with suppress(writing.HiddenName):
                found.append(Part(credits[part], show(writing.node(e.bare(alone)))))
    return found
