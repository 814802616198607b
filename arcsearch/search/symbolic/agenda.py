"""The queue of work. Its order never depends on the clock, so a larger budget only goes further down the same list."""

import gc
import heapq
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from arcsearch.core.errors import Undefined
from arcsearch.dsl.batched.columns import Unbatchable
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.search.records import Work
from arcsearch.search.symbolic import jobs
from arcsearch.search.symbolic.bank.scope import Bank
from arcsearch.search.symbolic.budget import Budget
from arcsearch.search.symbolic.deduce.signs import signs
from arcsearch.search.symbolic.problem import Posed, Problem, Solution
from arcsearch.search.symbolic.scoring.order import Turn, job_turns, problem_delay
from arcsearch.search.symbolic.scoring.weights import Signs
from arcsearch.search.symbolic.workspace import COVER, Workspace, jobs_of

MAX_COST = 42.0
SLACK = 4.0  # how much longer than the best fit a program may be and still be worth finding
MAX_EFFORT = 6
FIRST_DELAY, EFFORT_DELAY = 1.0, 4.0
MAX_HELD_STEPS = 100_000  # spent in the idle workspaces that are kept, which is about what their memory grows with
USUAL_BYTES = 1_500  # of arrays for each step
MAX_SHELVED_BYTES, FIRST_JOBS = 170_000_000, 6  # a workspace with more starts again, from what so many jobs made


@dataclass(eq=False)
class Visit:
    """One pass over a problem's jobs. When the last is done, the problem returns at doubled effort."""

    posed: Posed
    parent: "Visit | None"
    priority: float
    effort: int = 0
    signs: Signs = field(default_factory=dict)
    waiting: dict[str, Turn] = field(default_factory=dict)
    done: dict[str, float] = field(default_factory=dict)  # the steps that each job took
    broken_off: Counter[str] = field(default_factory=Counter)  # and those of its earlier turns
    workspace: Workspace | None = None
    held_steps: float = 0.0
    was_emptied: bool = False

    @property
    def problem(self) -> Problem:
        return self.posed.problem

    @property
    def bulk(self) -> float:
        """Its memory, as the steps that usually take so much."""
        frame = self.workspace.scene.frame if self.workspace else None
        return max(self.held_steps, (frame.loose_bytes + frame.shelved_bytes) / USUAL_BYTES if frame else 0)


class Finding(NamedTuple):
    visit: Visit
    solution: Solution
    credits: Mapping[Expr, str]


class Agenda:
    def __init__(self, budget: Budget, without: frozenset[str], max_effort: int = MAX_EFFORT) -> None:
        self.budget, self.without, self.max_effort = budget, without, max_effort
        self.best_cost = MAX_COST  # of the shortest fit so far; the caller lowers it
        self.left_out: Counter[str] = Counter()
        self.visits: list[Visit] = []
        self._work: dict[tuple[tuple[str, ...], str], Work] = {}
        self._queue: list[tuple[float, int, Visit, str]] = []
        self._order = count()
        self._cheapest: dict[object, float] = {}
        self._held: dict[Visit, None] = {}  # the least recently used first

    @property
    def work(self) -> tuple[Work, ...]:
        return tuple(self._work.values())

    def add(self, posed: Posed, parent: Visit | None = None) -> None:
        if self._cheapest.get(mark := posed.problem.identity, MAX_COST) > posed.problem.cost + 2:
            self._cheapest[mark] = posed.problem.cost
            priority = (parent.priority if parent else 0.0) + problem_delay(posed.mechanism, posed.signs)
            self.visits.append(Visit(posed, parent, priority))
            self._push(self.visits[-1], jobs.FIRST, Turn(FIRST_DELAY))

    def _push(self, visit: Visit, job: str, turn: Turn) -> None:
        visit.waiting[job] = turn
        heapq.heappush(self._queue, (visit.priority + turn.delay, next(self._order), visit, job))

    def _next(self) -> tuple[Visit, str]:
        first = self.visits[0]
        for job, turn in first.waiting.items():
            if self.budget.steps >= turn.due and self._queue[0][-1] != COVER:
                self._queue = sorted(each for each in self._queue if each[2:] != (first, job))
                return first, job
        return heapq.heappop(self._queue)[2:]

    def findings(self) -> Iterator[Finding]:
        """Work until nothing is left."""
        while self._queue:
            visit, job = self._next()
            turn = visit.waiting.pop(job)
            if (limit := min(MAX_COST, self.best_cost + SLACK) - visit.problem.cost) <= 2:
                self._drop(visit)
                continue
            before = self.budget.steps
            try:
                with suppress(Undefined, Unbatchable):  # a job that meets a limit of the language has no more to give
                    yield from self._run(visit, job, turn, limit)
            finally:
                self._note(visit, job, self.budget.steps - before)
            assert visit.workspace is not None
            if visit.workspace.wants_cover(is_last=not visit.waiting):
                self._push(visit, COVER, Turn(-math.inf))
            if not visit.waiting:
                self._drop(visit)
                if visit.effort < self.max_effort:
                    again = Visit(visit.posed, visit.parent, visit.priority + EFFORT_DELAY, visit.effort + 1)
                    self._push(again, jobs.FIRST, Turn(0))

    def _run(self, visit: Visit, job: str, turn: Turn, limit: float) -> Iterator[Finding]:
        if job != COVER and visit.workspace and visit.workspace.scene.frame.shelved_bytes > MAX_SHELVED_BYTES:
            self.left_out["banks that were emptied for room"] += 1
            self._drop(visit)
            visit.was_emptied = True
        workspace = self._workspace(visit)
        before = self.budget.steps
        if job == jobs.FIRST:
            visit.signs = signs(workspace.scene)
            for name, own in job_turns(jobs_of(visit.problem, self.without, visit.effort), visit.signs).items():
                self._push(visit, name, own)
        with self.budget.share(turn.allowed * 4**visit.effort):
            for found in workspace.run(job, limit):
                if isinstance(found, Solution):
                    yield Finding(visit, found, workspace.scene.bank.credits)
                else:
                    self.add(found, visit)
            visit.done[job] = visit.broken_off[job] + self.budget.steps - before
            return
        visit.broken_off[job] += round(self.budget.steps - before)
        self._push(visit, job, turn.next)

    def _workspace(self, visit: Visit) -> Workspace:
        self._held.pop(visit, None)
        self._held[visit] = None
        dearest = max(self._held, key=lambda each: each.held_steps)  # it would take too long to build again
        others = [each for each in self._held if each not in (visit, dearest)]
        while sum(each.bulk for each in others) > MAX_HELD_STEPS:
            self._drop(others.pop(0))
        if visit.workspace is None:
            bank = Bank(len(visit.problem.goals), self.without, visit.effort, not visit.effort, left_out=self.left_out)
            visit.workspace = Workspace(visit.problem, self.budget, bank)
            visit.workspace.restock(list(visit.done)[: FIRST_JOBS if visit.was_emptied else None])
        return visit.workspace

    def _drop(self, visit: Visit) -> None:
        self._held.pop(visit, None)
        is_large = visit.bulk > MAX_HELD_STEPS / 2
        if visit.workspace is not None:
            visit.workspace.clear()
        visit.workspace, visit.held_steps = None, 0.0
        if is_large:  # what cycles are left may hold its arrays
            gc.collect()

    def clear(self) -> None:
        for visit in list(self._held):
            self._drop(visit)

    def _note(self, visit: Visit, job: str, steps: float) -> None:
        visit.held_steps += steps
        known = self._work.get((visit.problem.path, job), Work(visit.problem.path, job, 0, 0))
        self._work[known.within, job] = Work(known.within, job, known.runs + 1, known.steps + round(steps))
