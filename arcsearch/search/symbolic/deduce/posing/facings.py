"""Turning every example to face one way."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from arcsearch.core.grid import Grid, Vector, size_of
from arcsearch.dsl.conversions import mask_region
from arcsearch.dsl.primitives import layout
from arcsearch.dsl.primitives.objects import grain
from arcsearch.priors.geometry import STILL, sign
from arcsearch.priors.objects import Object
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.problem import Candidate, surrounding


def _lie(grid: Grid, goal: Grid, background: int) -> list[float]:
    """Which way a pair's changes run and lie."""
    if grid.shape == goal.shape and (changed := grid != goal).any() and (filled := grid != background).any():
        drawn = changed & ~filled if (changed & ~filled).any() else changed
        offset = np.array([a.mean() - b.mean() for a, b in zip(drawn.nonzero(), filled.nonzero(), strict=True)])
        return [0, 0, 0, *grain(mask_region(changed)), *(2 * offset / max(abs(offset).max(), 0.5))]
    return [sign(len(goal) - len(goal.T)), *grain(Object(goal, (0, 0), size_of(goal))), 0, 0, 0, 0]


def facings(scene: Scene) -> Iterator[Candidate]:
    """Problems in which every example is flipped to face one way, where that makes the pairs more alike."""

    @cache
    def lie(pair: int, way: Vector) -> list[float]:
        scene.budget.spend(10)
        return _lie(
            layout.faced(scene.grids[pair], way), layout.faced(scene.goals[pair], way), scene.problem.backgrounds[pair]
        )

    def disagreement(ways: list[Vector]) -> float:
        return float(np.std([lie(pair, way) for pair, way in enumerate(ways[: scene.trained])], axis=0).sum())

    bearings = scene.wider.scope.shelf("bearing")
    as_given, found = disagreement([(1, 0)] * scene.trained), []
    for index, steps in enumerate(bearings.values.tolist()):
        ways = list(map(tuple, steps))
        if STILL not in ways and len(set(map(all, ways))) == 1 and (left := disagreement(ways)) <= as_given + 1e-9:
            found.append((bearings.costs[index] + 4 * left, index, ways, left))
    for place, (_, index, ways, left) in enumerate(sorted(found)[:3]):
        around = surrounding("facing(input, ?way, input => ?body)", way=bearings.expr(index))
        grids, goals = (list(map(layout.faced, each, ways)) for each in (scene.grids, scene.goals))
        signs = {"place": math.log1p(place), "unlike": min(left, 2), "more alike": min(as_given - left, 2)}
        yield scene.problem.within("facing", around, grids, goals, scene.bank.credits), signs
