"""Steps on the whole grid, which are too dear to run on every pair unless they help on the first."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from arcsearch.core.grid import Grid, Ints
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import INPUT, Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.search.symbolic.deduce.population import Population
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.schemas.catalogue import OBJECT, schema

Test = Callable[[Grid, Grid, Grid, int], bool | None]  # of a grid, its result, goal and background. None: no change
MAX_SLIDES, MAX_BEAMS = 10, 3
MAX_RIVALS = 3  # tried after a step that gives the goals, since they may predict something else


def helps(grid: Grid, result: Grid, goal: Grid, background: int) -> bool | None:
    touched, changed = result != grid, goal != grid
    if np.count_nonzero(touched & ~changed) > 0.3 * np.count_nonzero(touched):
        return False
    return True if (touched & changed).any() or not changed.any() else None


def places_better(grid: Grid, result: Grid, goal: Grid, background: int) -> bool:
    before, after, wanted = (each == background for each in (grid, result, goal))
    return bool(np.count_nonzero(after != wanted) <= 0.7 * np.count_nonzero(before != wanted))


def explains(grid: Grid, result: Grid, goal: Grid, background: int) -> bool:
    """Whether it shows many of the changed cells' colors, or where they lie."""
    changed = goal != grid
    agreeing = max(
        np.count_nonzero(changed & each) for each in (result == goal, (result == background) == (goal == background))
    )
    return bool(agreeing >= 0.3 * np.count_nonzero(changed))


def resembles(grid: Grid, result: Grid, goal: Grid, background: int) -> bool:
    return bool(np.count_nonzero(result != goal) <= 0.8 * np.count_nonzero(grid != goal))


def passing(scene: Scene, steps: Iterable[Expr], test: Test = helps) -> Iterator[tuple[Expr, Grid]]:
    """The steps that pass on each training pair, with their stacked results. One later pair may see no change."""
    last = math.inf
    for place, step in enumerate(steps):
        if place > last:
            return
        results: list[Grid] = []
        idle = 0
        for example, result in enumerate(scene.scope.each_value(step)):
            if result.shape != scene.frame.shapes[example]:
                break
            if example < scene.trained:
                scene.budget.spend(1.5)
                grid, cares = scene.grids[example], scene.problem.goals[example]
                seen = result if cares is scene.goals[example] else np.where(cares < 0, grid, result)
                verdict = test(grid, seen, scene.goals[example], scene.problem.backgrounds[example])
                idle += verdict is None
                if verdict is False or idle > (example > 0):
                    break
            results.append(result)
        if len(results) == len(scene.grids):
            yield step, scene.frame.stacked(results)
            if all(map(np.array_equal, results, scene.goals)) and not scene.bank.effort:
                last = min(last, place + MAX_RIVALS)


def _way_out(scene: Scene, p: Population) -> np.ndarray:
    """For each direction, by its place in a three by three block, and each object: whether a new cell lies that way."""
    rays, ways = p.scope.column(schema("ray(o, ?direction)").expr).values, scene.scope.shelf("direction").values[:, 0]
    leads = np.zeros((9, len(p)), bool)
    leads[3 * ways[:, 0] + ways[:, 1] + 4] = (rays & (scene.changed & scene.vacant)[p.example]).any(axis=-1)
    return leads


def slides(scene: Scene, p: Population) -> Iterator[tuple[Expr, Grid]]:
    """The input after the objects that leave their places have slid until blocked."""
    left = (p.masks & scene.changed[p.example]).any(axis=-1)
    if not left.any():
        return
    courses = p.scope.shelf("course")
    steps: Ints = np.broadcast_to(courses.values, (len(courses), len(p), 2))
    hopeful = _way_out(scene, p)[steps @ (3, 1) + 4, np.arange(len(p))][:, left].mean(axis=1)
    covering, tightest = p.admitting(np.asarray(left))

    def options() -> Iterator[Expr]:
        for course in np.flatnonzero(hopeful >= max(0.7, hopeful.max() - 0.15)).tolist():
            way = e.function((OBJECT,), courses.expr(course))
            scene.scope.given[way] = partial(_looked_up, scene, p, steps[course], way)
            for guard in dict.fromkeys([*covering[:3], tightest]):
                if courses.defined(len(p))[course, p.matrix[guard]].all():
                    yield scene.credited(call("slide", INPUT, scene.scope.noted(p.guards, guard), way), "slides")

    yield from passing(scene, islice(options(), MAX_SLIDES << scene.bank.effort), places_better)


def _looked_up(scene: Scene, p: Population, steps: Ints, way: Expr, example: int) -> Callable[..., object]:
    """A function of an object, whose values for these objects the bank already has."""
    own = slice(*p.starts[example : example + 2])
    objects = (scene.frame.object(tuple(thing)) for thing in p.things[own].tolist())
    known = dict(zip(objects, map(tuple, steps[own].tolist()), strict=True))
    return lambda item: known.get(item) or scene.scope.run(example).computed(way, {})(item)


def extensions(scene: Scene, p: Population) -> Iterator[tuple[Expr, Grid]]:
    """Rays in patterns or of some length, from the objects and in the directions that reach nearly all new cells."""
    guards, ways = p.guards.first(12), scene.scope.shelf("way")
    sources = scene.scope.assuming(seed=scene.scope.mapped(guards, types.MASK))
    rays = sources.column(schema("ray(?seed, ?way)").expr).values
    hits, sizes = (bitrows.areas(rays & each).sum(axis=-1) for each in (scene.changed, scene.judged))
    merit = np.where(
        hits >= 0.9 * scene.changed_count, hits / (sizes + 1) / (ways.costs[:, None] + guards.costs + 20), 0
    )
    for flat in np.argsort(-merit, axis=None, kind="stable")[:MAX_BEAMS].tolist():
        way, guard = divmod(flat, len(guards))
        if merit[way, guard] and hits[way, guard] > 0.15 * sizes[way, guard]:
            given = {"chosen": [scene.scope.noted(guards, guard)], "aimed": [ways.expr(way)]}
            yield from passing(scene, scene.listed("extending", **given))
