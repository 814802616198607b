"""Where the goals lie in the grids, or how far they are rolled round: found in each pair first, and then looked up."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arcsearch.core.grid import Ints, color_counts
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.bitrows import Bits
from arcsearch.dsl.expressions.expr import INPUT, Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.dsl.primitives.layout import wallpaper
from arcsearch.priors import patterns
from arcsearch.search.symbolic.bank.shelf import Shelf
from arcsearch.search.symbolic.deduce.observed import number, vector
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.problem import Grids
from arcsearch.search.symbolic.schemas.catalogue import written

LEAST_AGREEMENT = 0.6
MAX_LEADERS, MAX_MET, MAX_FOUND, MAX_GUARDS = 60, 300, 3, 100
MAX_ROLLED_CELLS = 1_000
NUDGES = (0, -1, 1, -2, 2)


def _places(scene: Scene) -> Ints | None:
    """The corner at which each goal is most like its grid."""
    found = []
    for grid, goal in zip(scene.grids, scene.goals, strict=False):
        if len(goal) > len(grid) or len(goal.T) > len(grid.T):
            return None
        scene.budget.spend(15 + grid.size / 40)
        same = patterns.agreement_within(grid, goal)
        if same.max() < LEAST_AGREEMENT * goal.size:
            return None
        found.append(divmod(int(same.argmax()), len(same.T)))
    return np.array(found)


def _masks(scene: Scene) -> Shelf:
    scope = scene.scope
    shelves = [scope.shelf("zone"), scope.shelf("plain_mask"), scope.shelf("pair_mask")]
    shelves += [scope.assuming(seed=scope.shelf("atom")).shelf(kind) for kind in ("step", "wide_step", "finer_step")]
    for p in scene.populations("pieces", "wholes", "gaps"):
        shelves.append(scope.mapped(p.guards.first(MAX_GUARDS), types.MASK))
    return scope.shelved([each.batch for each in shelves if len(each)])


def _sides(bits: Bits, width: int) -> Ints:
    *sides, has_cells = bitrows.boxes(bits, width)
    return np.where(has_cells[..., None], np.stack(sides, axis=-1), -100)


def cuts(scene: Scene) -> Iterator[Expr]:
    """Crops to a mask, or to the meet of two, whose box is that place; and windows at a fixed offset from a mask."""
    if not scene.allows("offsets") or (corners := _places(scene)) is None:
        return
    masks, width = _masks(scene), scene.frame.width
    bits = masks.values[:, : scene.trained]
    sides, boxes = _sides(bits, width), np.hstack([corners, corners + scene.goal_sizes - 1])
    scene.budget.spend(20 + bits.size / 500)
    for margin in (0, 1, -1):
        wanted = boxes + margin * np.array([1, 1, -1, -1])
        exact = np.flatnonzero((sides == wanted).all(axis=(1, 2)))[:MAX_FOUND]
        for zone in map(masks.expr, exact) if len(exact) else _meets(scene, masks, wanted):
            yield scene.credited(call("crop", INPUT, zone, number(margin)), "offsets")
    offsets = corners - sides[..., :2]
    is_fixed = (offsets == offsets[:, :1]).all(axis=(1, 2)) & (corners != corners[0]).any()
    for index, size in product(np.flatnonzero(is_fixed)[:MAX_FOUND], scene.listed("goal_size")):
        given = {"mask": masks.expr(index), "by": vector(offsets[index, 0]), "size": size}
        yield scene.credited(written("crop(input, rect(position(?mask) + ?by, ?size))", **given), "offsets")


def _meets(scene: Scene, masks: Shelf, wanted: Ints) -> list[Expr]:
    bits, width = masks.values[:, : scene.trained], scene.frame.width
    top, left, bottom, right = wanted.T
    inside = bitrows.rectangles(top, left, bottom, right, scene.frame.size)
    reaching = np.flatnonzero((_sides(bits & inside, width) == wanted).all(axis=(1, 2)))
    strays = bitrows.words(bits[reaching] & ~inside, width)
    leaders = np.argsort(np.bitwise_count(strays).sum(axis=(1, 2)), kind="stable")[:MAX_LEADERS]
    scene.budget.spend(15 + bits.size / 500 + strays[:MAX_MET].size * len(leaders) / 3_000)
    ones, others = np.nonzero(~(strays[leaders, None] & strays[:MAX_MET]).any(axis=(2, 3)))
    pairs = reaching[np.stack([others, leaders[ones]], axis=1)]
    pairs = pairs[np.argsort(masks.costs[pairs].sum(axis=1), kind="stable")[:MAX_MET]]
    exact = (_sides(bits[pairs[:, 0]] & bits[pairs[:, 1]], width) == wanted).all(axis=(1, 2))
    return [call("&", masks.expr(one), masks.expr(other)) for one, other in pairs[exact][:MAX_FOUND]]


def rolls(scene: Scene, view: Expr, grids: Grids) -> Iterator[Expr]:
    """A view of the goals' size, rolled round its edges by a vector that the input gives."""
    pairs = list(zip(grids, scene.goals, strict=False))
    if not scene.allows("offsets") or any(
        grid.size > MAX_ROLLED_CELLS or (color_counts(grid) != color_counts(goal)).any() for grid, goal in pairs
    ):
        return
    tables = []
    for grid, goal in pairs:
        scene.budget.spend(5 + grid.size**2 / 10_000)
        tables.append((sliding_window_view(np.tile(goal, (2, 2)), goal.shape) == grid).all(axis=(2, 3))[:-1, :-1])
        if not tables[-1].any():
            return
    if not len(vectors := scene.scope.shelf("offset")):
        return
    values = np.broadcast_to(vectors.values, (len(vectors), len(grids), 2))
    for nudge in NUDGES:
        fits = [table[tuple(((values[:, n] + nudge) % table.shape).T)] for n, table in enumerate(tables)]
        for by in map(vectors.expr, np.flatnonzero(np.all(fits, axis=0))[:MAX_FOUND]):
            by = call("+" if nudge > 0 else "-", by, number(abs(nudge))) if nudge else by
            yield scene.credited(written("shift(?view, ?by, wrap: true)", view=view, by=by), "offsets")


def papers(scene: Scene) -> Iterator[Expr]:
    """Small pictures repeated over the grid, from the corner at which they show all that changes."""
    for tile in scene.listed("paper") if scene.allows("offsets") else ():
        cases = list(zip(scene.scope.values(tile) or (), scene.grids, scene.goals, strict=False))
        for offset in product(NUDGES, NUDGES) if cases else ():
            scene.budget.spend(1.5)
            shown = ((wallpaper(own, goal.shape, offset) == goal) | (goal == grid) for own, grid, goal in cases)
            if all(each.all() for each in shown):
                yield scene.credited(
                    written("wallpaper(?tile, size(input), ?by)", tile=tile, by=vector(offset)), "offsets"
                )
                break
