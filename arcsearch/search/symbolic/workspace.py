"""The work on one problem at one effort. It holds the bank, so it can be dropped for room and built again."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np

from arcsearch.core.errors import Undefined
from arcsearch.dsl.batched.columns import Unbatchable
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.table import ADDED
from arcsearch.search.symbolic import jobs
from arcsearch.search.symbolic.bank.scope import Bank
from arcsearch.search.symbolic.budget import Budget
from arcsearch.search.symbolic.deduce.covering.cover import Cover, Covering, Effort
from arcsearch.search.symbolic.deduce.covering.rivals import rivals
from arcsearch.search.symbolic.deduce.covering.stock import Stock
from arcsearch.search.symbolic.deduce.observed import observe
from arcsearch.search.symbolic.deduce.posing import sequels, wrappings
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.deduce.viewing import canvas
from arcsearch.search.symbolic.mechanisms import DEAR
from arcsearch.search.symbolic.problem import Posed, Problem, Solution, identity
from arcsearch.search.symbolic.scoring.order import ADDITIONS

COVER = "cover"
# The more was spent on the stock, the more a cover may take.
EFFORTS = {
    0: Effort(beam=1, sources=5, leaders=12, partners=120, longest=22),
    5_000: Effort(beam=2, sources=8, leaders=16, partners=200, longest=32),
    16_000: Effort(beam=3, sources=12, leaders=24, partners=400, longest=42),
    40_000: Effort(beam=6, sources=20, leaders=40, partners=800, longest=42),
}
GLANCE = Effort(beam=1, sources=3, leaders=8, partners=80, longest=26)  # at what nearly does the job
DRAFT = Effort(beam=1, sources=5, leaders=10, partners=100, longest=20)
STOCK_A_COVER = 2.5  # steps of stocking between two covers, for each step of the last
GROWTH = 1.3  # the least by which all the steps of stocking grow between two covers
MAX_VIEWS, MAX_WINDOWS, MAX_FITS = 8, 3, 6


def jobs_of(problem: Problem, without: frozenset[str], effort: int = 0) -> list[str]:
    """Those after the first."""
    splits = [
        name for name, split in jobs.SPLITTING.items() if split.mechanism not in without and split.applies(problem)
    ]
    own = [name for name in (jobs.STOCKING if problem.same_size else jobs.VIEWING) if name != jobs.FIRST]
    own = [name for name in own if name != ADDITIONS or ADDED.primitives]
    is_needless = effort or without.issuperset(DEAR)  # at greater effort the one bank is wide
    return [name for name in own if not (is_needless and name.endswith(jobs.WIDER))] + splits * (not effort)


class Workspace:
    def __init__(self, problem: Problem, budget: Budget, bank: Bank) -> None:
        self.problem, self.scene = problem, Scene(problem, budget, bank)
        observe(self.scene)
        self._stocked = self._due = 0.0  # the steps spent on the stock, and those after which to cover again
        self._covered = 0  # the additions to the stock that the last cover saw
        self._widest = 1  # the beam of the widest cover so far
        self._views_seen: dict[object, float] = {}
        self._views_posed: list[float] = []

    @cached_property
    def stock(self) -> Stock:
        return Stock(self.scene)

    def clear(self) -> None:
        """Its parts refer to each other, and the collector would let many searches' arrays pile up before it came."""
        self.scene.scope.clear()
        for part in (vars(self).get("stock"), vars(self.scene).get("wider"), self.scene):
            if part is not None:
                vars(part).clear()

    def run(self, job: str, limit: float) -> Iterator[Solution | Posed]:
        """Do one job. Exact solutions that cost more than `limit` need not be found."""
        if job in jobs.SPLITTING:
            for inner, signs in jobs.SPLITTING[job].problems(self.scene):
                yield self._posed(inner, signs, frozenset([job]))
        elif not self.problem.same_size:
            yield from self._views(job)
        elif job == COVER:
            before, self._covered = self.scene.budget.steps, self.stock.additions
            yield from self._cover(max(each for steps, each in EFFORTS.items() if steps <= self._stocked), limit)
            self._due = max(self._stocked + STOCK_A_COVER * (self.scene.budget.steps - before), GROWTH * self._stocked)
        else:
            self._stock_up(job)
            if self.stock.is_striking and self._stocked < self._due:
                yield from self._cover(GLANCE, limit)

    def wants_cover(self, is_last: bool) -> bool:
        return (
            self.problem.same_size and self._covered < self.stock.additions and (is_last or self._stocked >= self._due)
        )

    def restock(self, done: Iterable[str]) -> None:
        for job in done:
            if self.problem.same_size and job in jobs.STOCKING:
                with suppress(Undefined, Unbatchable):
                    self._stock_up(job)

    def _stock_up(self, job: str) -> None:
        before, self.stock.job = self.scene.budget.steps, job
        try:
            jobs.STOCKING[job](self.stock)
        finally:
            self._stocked += self.scene.budget.steps - before

    def _posed(self, inner: Problem, signs: dict[str, float], needs: frozenset[str]) -> Posed:
        own = {"cost": (inner.cost - self.problem.cost) / 10, "depth": len(self.problem.path)}
        own |= {f"within {each}": 1.0 for each in self.problem.path[-1:]}
        return Posed(inner, inner.path[-1], own | signs, needs)

    def _views(self, job: str) -> Iterator[Solution | Posed]:
        scene, needs, seen = self.scene, frozenset([job]), self._views_seen.copy()
        found = canvas.canvases(scene, jobs.VIEWING[job](scene), seen)
        near = [each for each in found if each.wrong]
        yield from [each._replace(needs=needs) for each in found if not each.wrong][:MAX_FITS]
        yield from (each._replace(wrong=0.5 + each.wrong / 4) for each in near[:1])
        for place, view in enumerate(near[:MAX_VIEWS]):
            shapes = [grid.shape for grid in view.results]
            others = [each for each in near if each is not view and [grid.shape for grid in each.results] == shapes]
            blocks = [each for each in others if e.bare(each.expr).name == "[]"]
            layers = {identity(each.results): each for each in (*blocks[:5], *others[:5])}.values()
            kept = [("outer_grid", each.expr, each.results) for each in layers]
            kept += scene.kept("outer_color", scene.listed("varying_role")[:12])
            kept += scene.kept("outer_whole", [e.INPUT])
            inner = self.problem.viewing("canvas", view, scene.bank.credits, kept)
            merit = canvas.demerit(view)
            signs = {
                "place": math.log1p(sum(each < merit for each in self._views_posed)),
                "behind": min(merit - min([merit, *self._views_posed]), 10) / 5,
                "unlike": view.wrong,
                e.bare(view.expr).name or "input": 1.0,
            }
            self._views_posed.append(merit)
            yield self._posed(inner, signs, needs)
            if place < MAX_WINDOWS and scene.allows("windows") and (window := wrappings.window(scene, view)):
                yield self._posed(window, signs, needs)
        self._views_seen = seen  # only now, since the job may be broken off

    def _cover(self, effort: Effort, limit: float) -> Iterator[Solution | Posed]:
        stock, scene = self.stock, self.scene
        stock.is_striking, is_solved = False, False
        cover = Cover(stock, Effort(*(each + each * scene.bank.effort // 2 for each in effort)))
        for start in stock.best_starts(1 + (effort.beam > 1)):
            complete, nearest = cover.search(start, limit)
            yield from map(cover.solution, complete[:MAX_FITS])
            if complete:
                yield from (each for each in map(cover.solution, rivals(cover, complete[0])) if not each.wrong)
            limit, is_solved = min([limit, *(each.cost + 3 for each in complete)]), is_solved or bool(complete)
            if not complete and nearest.left < scene.changed_count:
                yield (miss := cover.solution(nearest))
                if effort is not GLANCE:
                    if self._stocked < 16_000 and scene.allows("fixed-points"):
                        yield from sequels.fixed_point(scene, miss)
                    yield from self._stages(cover, nearest)
        if effort.beam > self._widest and not is_solved and "stages" not in self.problem.path:
            self._widest = effort.beam
            yield from self._lenient_covers()

    def _stages(self, cover: Cover, covering: Covering, **signs: float) -> Iterator[Posed]:
        for (inner, own), needs in sequels.stages(cover, covering):
            yield self._posed(inner, own | signs | {"early": self._stocked < 5_000}, needs)

    def _lenient_covers(self) -> Iterator[Solution | Posed]:
        """Drafts, which a later stage paints over in part; and rules that fit all the pairs but one."""
        stock, scene = self.stock, self.scene
        if np.count_nonzero(scene.drawn_counts, axis=1).max() > 1:
            cover = Cover(stock, DRAFT, excused=scene.changed)
            complete, nearest = cover.search(stock.starts[0], DRAFT.longest)
            yield from self._stages(cover, (*complete, nearest)[0], draft=1.0)
        if (
            2 < scene.trained < 7
            and self._stocked >= 16_000
            and len(self.problem.path) < 2
            and scene.allows("near-fits")
        ):
            for pair in range(scene.trained):
                cover = Cover(stock, DRAFT, left_out=pair)
                yield from map(cover.solution, cover.search(stock.starts[0], DRAFT.longest)[0][:1])
