"""Objects as the pieces of a jigsaw. Areas are compared before any is tried."""

from collections.abc import Iterator

import numpy as np

from arcsearch.dsl.expressions.expr import Expr
from arcsearch.search.symbolic.deduce.scene import Scene, area
from arcsearch.search.symbolic.deduce.viewing.formulas import size_formulas

KINDS = ("pieces", "wholes", "figures")
MAX_HOLES, MAX_PIECES = 3, 10


def pluggings(scene: Scene) -> Iterator[Expr]:
    """The objects that leave their places, or any, put into the gaps that get filled."""
    drawn = scene.changed & ~scene.emptied
    holes = []
    for each in scene.listed("socket") if scene.allows("jigsaws draws") else ():
        if (column := scene.scope.column(each)).defined is None:
            hit = area(column.values & drawn)
            if hit >= 0.4 * area(drawn) and hit >= 0.5 * area(column.values & scene.judged):
                holes.append(each)
    if not (holes := scene.scope.distinct(holes)[:MAX_HOLES]):
        return
    for p in scene.populations(*KINDS):
        leaving = ~(p.masks & ~scene.changed[p.example]).any(axis=-1)
        tightest = p.admitting(np.asarray(leaving))[1] if leaving.any() else 0
        lists = [scene.scope.noted(p.guards, guard) for guard in dict.fromkeys([0, tightest])]
        yield from scene.listed("plugging", parts=lists, stencil=holes)


def assemblies(scene: Scene) -> Iterator[Expr]:
    """Objects whose cells add up to a goal, or to its rim."""
    sizes = scene.goal_sizes
    for p in scene.populations(*KINDS) if scene.allows("jigsaws") else ():
        counts, chosen = p.guards.values.sum(axis=2), p.matrix[:, : p.trained]
        totals = np.add.reduceat(
            chosen * p.measure("area")[: p.trained], p.starts[: scene.trained].clip(0, p.trained - 1), 1
        )
        scene.budget.spend(10 + chosen.size / 1_000)
        few = ((counts > 1) & (counts <= MAX_PIECES)).all(axis=1)
        for kind, cells in (("assembled", sizes.prod(axis=1)), ("ringed", 2 * sizes.sum(axis=1) - 4)):
            for guard in np.flatnonzero(few & (totals == cells).all(axis=1))[:2]:
                known = [each.expr for each in size_formulas(scene)]
                yield from scene.listed(kind, parts=[scene.scope.noted(p.guards, guard)], size=known)
