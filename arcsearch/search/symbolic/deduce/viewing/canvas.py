"""Canvas: where the size changes, the views of the input that have the goals' size, best first."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from arcsearch.core.grid import Grid, Ints, Vector, same_grid
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import INPUT, Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.dsl.primitives import layout
from arcsearch.dsl.primitives.grids import scale
from arcsearch.priors.geometry import orientations
from arcsearch.search.symbolic.deduce.observed import vector
from arcsearch.search.symbolic.deduce.posing.relating import unlikeness
from arcsearch.search.symbolic.deduce.scene import USUAL_OBJECTS, Scene
from arcsearch.search.symbolic.deduce.viewing import formulas, offsets, views
from arcsearch.search.symbolic.problem import Grids, Solution, identity
from arcsearch.search.symbolic.schemas.catalogue import written
from arcsearch.search.symbolic.scoring.costs import cost

_ORIENTED = (
    "?view",
    *(f"flip(?view, {axis})" for axis in ("horizontal", "vertical", "diagonal", "antidiagonal", "central")),
)
_ORIENTED += ("rotate(?view, 90)", "rotate(?view, 270)")


def cuts(scene: Scene) -> Iterator[Expr]:
    yield from (INPUT, *views.crops(scene)[0], *scene.listed("window"))


def reductions(scene: Scene) -> Iterator[Expr]:
    for place, view in enumerate((INPUT, *views.crops(scene)[1])):
        yield from scene.listed("reduced", view=[view])
        if place < 4 and scene.goal_sizes.prod(axis=1).max() <= 64:
            yield from scene.listed("blocks", view=[view])


def panel_cuts(scene: Scene) -> Iterator[Expr]:
    for parts in views.part_lists(scene, INPUT):
        yield from views.panel_cuts(scene, parts)
        if scene.allows("selection") and _has_goals(scene, parts) and (p := scene.population(parts)):
            yield from views.selections(scene, p, 0)


def inner_panel_cuts(scene: Scene) -> Iterator[Expr]:
    for view in views.crops(scene)[1][:3]:
        for parts in views.part_lists(scene, view):
            yield from views.panel_cuts(scene, parts)


def _has_goals(scene: Scene, parts: Expr) -> bool:
    pairs = zip(scene.goals, scene.scope.each_value(parts), strict=False)
    return all(any(same_grid(each.patch, goal) for each in items) for goal, items in pairs)


def selections(kind: str, scene: Scene) -> Iterator[Expr]:
    for p in scene.populations(kind) if scene.allows("selection") else ():
        found = list(views.selections(scene, p, 3))
        yield from (*found, *scene.listed("reduced", view=found[:2]))


def related_selections(kind: str, scene: Scene) -> Iterator[Expr]:
    """Only where the plain guards found an object of the right size."""
    for p in scene.populations(kind) if scene.allows("selection") else ():
        if views.sized_margins(scene, p) and (related := scene.wider.population(p.items)):
            yield from views.selections(scene.wider, related, 0)


def summaries(kind: str, scene: Scene) -> Iterator[Expr]:
    for p in scene.populations(kind) if scene.allows("summaries") else ():
        yield from views.summaries(scene, p)


def blanks(scene: Scene, *kinds: str) -> Iterator[Expr]:
    """Views of a size that a formula gives, and goals that show a count or a class."""
    for size in formulas.size_formulas(scene):
        is_plain = all(
            np.bincount(goal.ravel()).argmax() != b
            for goal, b in zip(scene.goals, scene.problem.backgrounds, strict=False)
        )
        hues = [each for p in scene.populations(*kinds) for each in views.object_colors(scene, p)] if is_plain else []
        hues += scene.listed("role")
        yield from scene.listed("canvas", size=[size.expr], hue=hues)
        if (size.values >= scene.frame.sizes).all():
            yield from scene.listed("wider_canvas", size=[size.expr])
        elif (size.values <= scene.frame.sizes).all():
            yield from scene.listed("trimmed", size=[size.expr])
        yield from formulas.counted_cells(scene, size, hues)
    if kinds == USUAL_OBJECTS:
        yield from formulas.cases(scene)


def _sized(scene: Scene, view: Expr, own: Ints) -> Iterator[Expr]:
    """The views of the goals' size that one more step makes of this one."""
    goals = scene.goal_sizes
    if (own[:, ::-1] == goals).all():
        yield from scene.listed("turned", view=[view])
    if not (goals % own).any():
        ratios = goals // own
        is_even = (ratios == ratios[0]).all()
        factors = (
            [each.expr for each in formulas.vectors(scene, ratios)] if is_even or _grows(scene, view, ratios) else []
        )
        if (ratios == own).all():
            factors.append(call("size", view))
            yield from scene.listed("multiplied", view=[view], stencil=scene.listed("possible_stencil", view=[view]))
        yield from scene.listed("enlarged", view=[view], size=factors)
        if is_even and ratios[0].prod() <= 25:
            yield _mosaic(scene, view, *ratios[0].tolist())
    if len(margins := set((goals - own).ravel().tolist())) == 1 and margins <= {2, 4}:
        yield from scene.listed("framed", view=[view])
    if not (own % goals).any():
        if ((ratios := own // goals) == ratios[0]).all():
            yield written("resize(?view, size(?view) / ?ratio)", view=view, ratio=vector(ratios[0]))
        yield from (call("resize", view, size) for size in scene.listed("goal_size"))


def _grows(scene: Scene, view: Expr, ratios: Ints) -> bool:
    """Whether a plain view, scaled or tiled, shows much of the goals. A formula for the ratios is dear to find."""
    cases = list(
        zip(scene.scope.values(view) or (), scene.goals, scene.problem.backgrounds, ratios.tolist(), strict=False)
    )

    def shows(change: Callable[[Grid, Vector], Grid], grid: Grid, goal: Grid, background: int, times: Vector) -> bool:
        scene.budget.spend(2)
        shown = (grown := change(grid, times)) != background
        return bool(2 * np.count_nonzero(shown & (grown == goal)) >= np.count_nonzero(shown))

    is_plain = cost(view) < 4 and any(grid.size > 1 for grid, *_ in cases)
    return is_plain and any(all(shows(change, *case) for case in cases) for change in (scale, layout.tile))


def _mosaic(scene: Scene, view: Expr, down: int, across: int) -> Expr:
    """For each block of the goals, the orientation of the view that is most like it, or a blank."""
    likeness = np.zeros((down * across, 9))
    for grid, goal, b in zip(scene.scope.values(view) or (), scene.goals, scene.problem.backgrounds, strict=False):
        blocks = np.stack([each.patch for each in layout.split(goal, (down, across))])
        for place, image in enumerate([*orientations(grid), np.full_like(grid, b)]):
            fits = image.shape == grid.shape
            likeness[:, place] += (
                ((blocks == image).sum((1, 2)) + ((blocks == b) == (image == b)).sum((1, 2))) if fits else -1e9
            )
        scene.budget.spend(12 + len(blocks))
    best = likeness.argmax(axis=1).reshape(down, across).tolist()
    rows = [[written((*_ORIENTED, "blank(size(?view))")[place], view=view) for place in row] for row in best]
    if down == 1 or across == 1:
        return call(
            "join", e.items(*(each for row in rows for each in row)), e.named("horizontal" if down == 1 else "vertical")
        )
    return call("mosaic", e.items(*(e.items(*row) for row in rows)))


def _of_goal_size(scene: Scene, candidates: Iterable[Expr], seen: dict[object, float]) -> Iterator[tuple[Expr, Grids]]:
    def is_new(expr: Expr, grids: Grids) -> bool:
        known = seen.get(mark := identity(grids), np.inf)
        seen[mark] = min(known, cost(expr))
        return cost(expr) < known

    reaches: dict[tuple[int, ...], bool] = {}
    for view in sorted(dict.fromkeys(candidates), key=cost):
        if (first := next(scene.scope.each_value(view), None)) is None:
            continue
        if first.shape not in reaches:
            reaches[first.shape] = bool(views.can_reach(np.array([first.shape]), scene.goal_sizes[:1]))
        if not reaches[first.shape] or not (grids := scene.scope.values(view)) or not is_new(view, grids):
            continue
        own = np.array([grid.shape for grid in grids[: scene.trained]])
        scene.budget.spend(4)
        if (own == scene.goal_sizes).all():
            yield view, grids
            continue
        for sized in _sized(scene, view, own):
            if (results := scene.results(sized)) and is_new(sized, results):
                yield sized, results


def canvases(scene: Scene, candidates: Iterable[Expr], seen: dict[object, float]) -> list[Solution]:
    """`wrong` goes from 0 for the goals themselves to 1 for a view that tells nothing of them."""
    found, goals = [], identity(scene.goals)
    for view, grids in _of_goal_size(scene, candidates, seen):
        if min(grid.min() for grid in grids) < 0:
            continue
        scene.budget.spend(8)
        is_exact = identity(grids[: scene.trained]) == goals
        found.append(Solution(view, 0.0, 0.0 if is_exact else max(unlikeness(grids, scene.goals), 1e-6), grids))
        for rolled in () if is_exact else offsets.rolls(scene, view, grids):
            if results := scene.results(rolled):
                found.append(Solution(rolled, 0.0, 0.0, results))
        for place, image in enumerate(orientations(grids[0])):
            if place and (len(image), image.tobytes()) == goals[0]:
                turned = [orientations(grid)[place] for grid in grids]
                if identity(turned[: scene.trained]) == goals:
                    found.append(Solution(written(_ORIENTED[place], view=view), 0.0, 0.0, turned))
    return sorted(found, key=demerit)


def demerit(view: Solution) -> float:
    return cost(view.expr) + 14 * view.wrong
