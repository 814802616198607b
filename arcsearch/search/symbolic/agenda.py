"""The order of work. Jobs wait in one queue by priority, so the order never depends on the clock."""

import heapq
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from typing import NamedTuple

from arcsearch.core.errors import Undefined
from arcsearch.search.symbolic import canvas, composition
from arcsearch.search.symbolic.keys import small_parts
from arcsearch.search.symbolic.length import Term
from arcsearch.search.symbolic.painter import LEVELS, Painter, Painting
from arcsearch.search.symbolic.problem import Problem
from arcsearch.search.symbolic.scene import Grids, distinct, grids_identity

LEVEL_DELAYS = (0, 2, 2.4, 6, 9, 18)
TIER_DELAYS = (0, 1, 5, 18)
MAX_COST = 42.0
MAX_PAINTED_CELLS = 100_000  # over all the scenes that get a bank, which is what takes memory
SLACK = 4.0  # how much longer than the best fit a program may be and still be worth finding


class Finding(NamedTuple):
    """A whole program. `wrong` is the share of goal cells that the search expects it to get wrong."""

    text: str
    cost: float
    wrong: float
    stage: str
    prediction: object  # equal for findings that must agree on the test inputs


Job = Callable[[], Iterator[Finding]]


class Agenda:
    def __init__(self) -> None:
        self.best_cost = MAX_COST  # of the shortest fit so far; the caller lowers it
        self._queue: list[tuple[float, int, Job]] = []
        self._order = count()
        self._painted_cells = 0
        self._seen: set[object] = set()

    def findings(self) -> Iterator[Finding]:
        """Work until nothing is left, or until what is left is unlikely to beat the shortest fit."""
        known, idle_jobs = self.best_cost, 0
        while self._queue:
            priority, _, job = heapq.heappop(self._queue)
            idle_jobs = idle_jobs + 1 if self.best_cost == known else 0
            known = self.best_cost
            if known < MAX_COST and (priority > 1.2 * known - 3.5 or idle_jobs > 3 + known**2 / 7):
                return
            with suppress(Undefined):  # a job that meets a limit of the language has nothing more to give
                yield from job()

    def _push(self, priority: float, job: Job) -> None:
        heapq.heappush(self._queue, (priority, next(self._order), job))

    def add(self, problem: Problem, priority: float) -> None:
        scene = problem.scene
        identity = (grids_identity(scene.grids), grids_identity(scene.goals), tuple(scene.backgrounds))
        if identity in self._seen:
            return
        self._seen.add(identity)
        if scene.same_size:
            self._push(priority, partial(self._paint, problem, None, 0, priority))
            if scene.budget.allows("parts") and not {"parts", "cells"} & set(problem.path):
                self._push(priority + 3, partial(self._compose, composition.per_part, problem, priority + 3))
        else:
            self._push(priority, partial(self._view, problem, 0, priority))
        if scene.budget.allows("facing") and not problem.path:
            self._push(priority + 2.5, partial(self._compose, composition.facings, problem, priority + 2.5))
        if scene.budget.allows("inverses") and not problem.path:
            self._push(priority + 1, partial(self._compose, composition.inverses, problem, priority + 1))

    def _compose(
        self, split: Callable[[Problem], Iterator[Problem]], problem: Problem, priority: float
    ) -> Iterator[Finding]:
        for place, inner in enumerate(split(problem)):
            self.add(inner, priority + 2 * place)
        yield from ()

    def _finding(self, problem: Problem, body: str, cost: float, results: Grids, wrong: float, stage: str) -> Finding:
        prediction = (problem.after and problem.before, problem.after, grids_identity(results[problem.scene.trained :]))
        program, stage = problem.program(body), "+".join((*problem.path, stage))
        return Finding(program, cost + problem.cost_of(program), wrong, stage, prediction)

    def _view(self, problem: Problem, tier: int, priority: float) -> Iterator[Finding]:
        scene = problem.scene
        found = canvas.canvases(scene, tier)
        for each in [*[each for each in found if each.exact][:6], *found[:1]]:
            wrong = 0 if each.exact else 0.5 + each.unlikeness / 4
            yield self._finding(problem, each.view.text, each.view.cost, each.view.values, wrong, "canvas")
        for place, each in enumerate([each for each in found if not each.exact][:8]):
            shapes = [grid.shape for grid in each.view.values]
            others = [o.view for o in found if o is not each and [grid.shape for grid in o.view.values] == shapes]
            blocks = [other for other in others if other.text.startswith(("panels(input)[", "split(input"))]
            others = distinct([*blocks[:5], *others[:5]], grids_identity)
            inner = problem.viewing(
                "canvas", each.view, each.view.cost, others, scene.roles, small_parts(scene)[:4] if tier else ()
            )
            self.add(inner, priority + TIER_DELAYS[tier] + 0.5 + 1.0 * place + 3 * each.unlikeness)
        if tier < canvas.TIERS:
            self._push(priority + TIER_DELAYS[tier + 1], partial(self._view, problem, tier + 1, priority))

    def _paint(self, problem: Problem, painter: Painter | None, level: int, priority: float) -> Iterator[Finding]:
        scene = problem.scene
        limit = min(MAX_COST, self.best_cost + SLACK) - problem.cost
        if limit < 2:
            return
        if painter is None:
            if self._painted_cells > MAX_PAINTED_CELLS:
                return
            painter = Painter(scene)
            self._painted_cells += scene.inside.size + 500
        cells = sum(goal.size for goal in scene.goals)
        for painting in painter.paint(level, limit):
            wrong = painting.wrong / cells
            yield self._finding(problem, painting.text, painting.cost, painting.results, wrong, "cover")
            if painting.wrong and level < 2 and scene.budget.allows("fixed-points"):
                yield from self._settled(problem, painting)
            if painting.wrong and scene.budget.allows("stages"):
                self._next_stage(problem, painting, priority + LEVEL_DELAYS[level])
        if level + 1 < LEVELS:
            self._push(priority + LEVEL_DELAYS[level + 1], partial(self._paint, problem, painter, level + 1, priority))

    def _settled(self, problem: Problem, painting: Painting) -> Iterator[Finding]:
        if found := composition.fixed_point(problem.scene, painting):
            yield self._finding(problem, found.text, painting.cost + 2, found.values, 0, "settle")

    def _next_stage(self, problem: Problem, painting: Painting, priority: float) -> None:
        scene = problem.scene
        share = painting.wrong / scene.changed.sum()
        if share < 0.85 and problem.path.count("stage") < 3:
            view = Term(painting.text, painting.results)
            inner = problem.viewing("stage", view, painting.cost + 1, [Term("input", scene.grids)])
            self.add(inner, priority + 2 + 4 * share + 0.15 * painting.cost)
