"""Views of the input that keep a part of it or report on its objects. Boxes are compared before anything is cut."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

import numpy as np

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import CLEAR, Ints, Mask, same_grid, size_of
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows, objects
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import INPUT, Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.dsl.primitives import actions, layout
from arcsearch.priors.geometry import orientations
from arcsearch.search.symbolic.deduce.observed import color, number, vector
from arcsearch.search.symbolic.deduce.population import Population
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.deduce.tables import tables
from arcsearch.search.symbolic.problem import identity
from arcsearch.search.symbolic.schemas.catalogue import OBJECT, written
from arcsearch.search.symbolic.scoring.costs import cost

MAX_GUARDS, MAX_SORTED, MAX_ORDERS, MAX_LAID_OUT, PLAINEST = 10, 12, 24, 127, 4


def can_reach(sizes: Ints, goals: Ints) -> Mask:
    """Whether one more step could bring views of these sizes, with a row for each pair, to the goals' sizes."""
    sizes, both = np.maximum(sizes, 1), (-2, -1)
    margins, ratios = goals - sizes, sizes // goals
    is_framed = (margins == margins[..., :1, :1]).all(axis=both) & np.isin(margins[..., 0, 0], (2, 4))
    is_even = (ratios == ratios[..., :1, :]).all(axis=both) | (goals == goals[0]).all()
    shrinks = ~(sizes % goals).any(axis=both) & is_even
    return np.asarray(
        ~(goals % sizes).any(axis=both) | shrinks | is_framed | (sizes[..., ::-1] == goals).all(axis=both)
    )


def crops(scene: Scene) -> tuple[list[Expr], list[Expr]]:
    """The cuts to a mask whose size could do, and the plainest ones whatever their size."""
    return scene.scope.memo(crops, lambda: _crops(scene, PLAINEST))


def _crops(scene: Scene, plainest: int) -> tuple[list[Expr], list[Expr]]:
    zones = scene.scope.shelf("zone")
    if not len(zones):
        return [], []
    bits = zones.values[:, : scene.trained]
    top, left, bottom, right, _ = bitrows.boxes(bits, scene.frame.width)
    sizes = np.stack([bottom - top + 1, right - left + 1], axis=-1)
    lines = np.stack([(bits != 0).sum(axis=-1), bitrows.ones(np.bitwise_or.reduce(bits, axis=-1))], axis=-1)
    usable = zones.values.any(axis=-1).all(axis=-1)
    scene.budget.spend(40)

    def zone(index: int) -> Expr:
        return scene.scope.noted(zones, index)

    found = []
    for margin in (0, -1, 1):
        fitting = usable & can_reach(sizes + 2 * margin, scene.goal_sizes) & (sizes + 2 * margin > 0).all(axis=(1, 2))
        found += [call("crop", INPUT, zone(index), number(margin)) for index in np.flatnonzero(fitting)[:20]]
    gapped = usable & (lines != sizes).any(axis=(1, 2))
    found += [call("compact", INPUT, zone(n)) for n in np.flatnonzero(gapped & can_reach(lines, scene.goal_sizes))[:20]]
    smaller = np.flatnonzero(usable & (sizes != scene.frame.sizes[: scene.trained]).any(axis=(1, 2)))
    plain = [call("crop", INPUT, zone(index)) for index in smaller[:plainest]]
    plain += [call("compact", INPUT, zone(index)) for index in np.flatnonzero(gapped)[:1]]
    return found, scene.scope.distinct(sorted(plain, key=cost))[:plainest]


def part_lists(scene: Scene, view: Expr) -> Iterator[Expr]:
    """The ways to cut a view into panels."""
    yield call("panels", view)
    sizes = np.array([grid.shape for grid in (scene.scope.values(view) or [])[: scene.trained]])
    counts = {tuple(each) for spare in (0, 1) for each in ((sizes + spare) // scene.goal_sizes).tolist()}
    yield from (call("split", view, vector(count)) for count in sorted(counts)[:3] if 1 < count[0] * count[1] <= 16)
    if len(counts) > 1:
        yield from (
            written("split(?view, size(?view) / ?size)", view=view, size=size) for size in scene.listed("goal_size")
        )


def panel_cuts(scene: Scene, parts: Expr) -> Iterator[Expr]:
    if not (lists := scene.scope.values(parts)) or not all(lists):
        return
    if len({each.size for each in lists[0]}) == 1 and not can_reach(
        np.array(lists[0][0].size)[None], scene.goal_sizes[:1]
    ):
        return
    yield from scene.listed("panel", parts=[parts])
    counts = set(map(len, lists))
    if counts == {2}:
        yield from scene.listed("folded", parts=[parts])
    if len(counts) == 1 and 2 < len(lists[0]) <= 5 and lists[0][0].size == scene.goals[0].shape:
        for order in permutations(range(len(lists[0]))):
            scene.budget.spend(3)
            pairs = zip(lists, scene.problem.backgrounds, scene.goals, strict=False)
            if all(same_grid(layout.overlay(tuple(each[n].patch for n in order), b), goal) for each, b, goal in pairs):
                yield written("overlay(map(?order, i => ?parts[i]))", order=e.items(*map(number, order)), parts=parts)
                return


def sized_margins(scene: Scene, p: Population) -> dict[int, Mask]:
    """The margins with which some object of each pair has its goal's size, and which objects do."""
    own = np.sort(objects.sizes(p.things[: p.trained]), axis=1)
    wanted = np.sort(scene.goal_sizes, axis=1)[p.example[: p.trained]]
    sized = {margin: np.asarray((own + 2 * margin == wanted).all(axis=1)) for margin in (0, -1, 1)}
    return {margin: each for margin, each in sized.items() if p.in_every_pair(each)}


def selections(scene: Scene, p: Population, unguided: int) -> Iterator[Expr]:
    """Crops to one object: the plainest choices, and those that look most like the goals."""
    things, example = p.things[: p.trained], p.example[: p.trained]
    choices = [(0, each) for each in p.singled_out(unguided)]
    for margin, sized in sized_margins(scene, p).items():
        exact = np.zeros(p.trained, bool)
        for index in np.flatnonzero(sized).tolist():
            item, pair = scene.frame.object(tuple(things[index].tolist())), example[index]
            cut = actions.crop(scene.grids[pair], item, margin)
            exact[index] = same_grid(cut, scene.goals[pair]) or same_grid(item.patch, scene.goals[pair])
        scene.budget.spend(5 + sized.sum())
        choices += [
            (margin, each)
            for which in (exact, sized)
            for each in p.singled_out(3, which, by_looks=which is exact and not margin)
        ]
    for margin, (one, picks) in choices:
        yield scene.credited(call("crop", INPUT, one, number(margin)), "selection")
        if not margin and (p.measure("area")[picks] < objects.sizes(p.things[picks]).prod(axis=1)).any():
            yield scene.credited(written("select(input, ?one) |> crop(?one)", one=one), "selection")


def object_colors(scene: Scene, p: Population) -> Iterator[Expr]:
    """Colors of single objects that agree with the main color of each goal."""
    mains = np.array([np.bincount(goal.ravel()).argmax() for goal in scene.goals])
    if len(set(mains.tolist())) > 1:
        agreeing = p.measure("color")[: p.trained] == mains[p.example[: p.trained]]
        yield from (call("color", one) for one, _ in p.singled_out(2, agreeing))


def _summarized(scene: Scene, counts: Ints) -> list[int]:
    """The cheapest guards, and those that admit as many objects as the goals have rows, columns or cells."""
    usable = counts.all(axis=1) & (counts.max(axis=1) > 1)
    filled = [np.count_nonzero(goal != b) for goal, b in zip(scene.goals, scene.problem.backgrounds, strict=False)]
    chosen = np.flatnonzero(usable[: MAX_GUARDS << scene.bank.effort]).tolist()
    for wanted in (*scene.goal_sizes.T, scene.goal_sizes.prod(axis=1), filled):
        chosen += np.flatnonzero(usable & (counts[:, : scene.trained] == wanted).all(axis=1))[:2].tolist()
    return sorted(set(chosen))


def summaries(scene: Scene, p: Population) -> Iterator[Expr]:
    """The objects laid out as a table, overlaid, or sorted into a strip."""
    goals, counts = scene.goal_sizes, p.guards.values.sum(axis=2)
    for guard in _summarized(scene, counts):
        parts, number_of = scene.scope.noted(p.guards, guard), counts[guard, : scene.trained]
        own = np.split(p.matrix[guard, :, None] * objects.sizes(p.things), p.starts[1:-1])[: scene.trained]
        largest, totals = np.array([each.max(axis=0) for each in own]), np.array([each.sum(axis=0) for each in own])
        scene.budget.spend(8)
        if (number_of <= 2 * goals.prod(axis=1)).all():
            for table in scene.listed("laid_out", parts=[parts]):
                yield table
                if table.arguments[1].type.arguments[-1] == types.COLOR and scene.results(table):
                    inks = [*p.scope.listed("local_color")[1:], *_shown_inks(scene, p, p.matrix[guard])]
                    yield from (call("summarize", parts, e.function((OBJECT,), ink)) for ink in inks)
        kinds = {"stacked": largest == goals, "joined": totals == goals, "swatches": goals % number_of[:, None] == 0}
        kinds |= {"spaced_out": totals + number_of[:, None] - 1 == goals, "gathered": largest + 2 == goals}
        kinds |= {"bars": goals == number_of[:, None], "nested": (goals + 1) // 2 == number_of[:, None]}
        for kind, agree in kinds.items() if counts[guard].max() <= MAX_SORTED else ():
            if agree.all() if kind in ("stacked", "gathered", "nested") else agree.all(axis=0).any():
                yield from (unsorted := scene.listed(kind, parts=[parts]))
                if unsorted and _only_order_differs(scene, unsorted[0]):
                    orders = [*_sortings(p, guard, parts), *scene.listed("layered", parts=[parts])]
                    yield from _likest(scene, scene.listed(kind, parts=orders))


def _likest(scene: Scene, views: list[Expr]) -> list[Expr]:
    """Those that differ least from the largest goal, however they are turned or stretched."""
    pair = int(scene.goal_sizes.prod(axis=1).argmax())
    goal, differences, known = scene.goals[pair], {}, dict[object, int | np.integer]()
    for view in views:
        with suppress(Undefined):
            grid = scene.scope.value(view, pair)
            if (mark := identity([grid])) not in known:
                scene.budget.spend(12)
                known[mark] = min(
                    np.count_nonzero(actions.stretch(each, size_of(goal)) != goal) for each in orientations(grid)
                )
            differences[view] = known[mark]
    least = min(known.values(), default=0)
    return [view for view, count in differences.items() if count == least][:MAX_ORDERS]


def _only_order_differs(scene: Scene, view: Expr) -> bool:
    """Whether it has the goals' colors, or fills the same cells, neither of which sorting would change much."""
    return all(
        set(grid.tobytes()) | {b} == set(goal.tobytes()) | {b} or np.array_equal(grid == b, goal == b)
        for goal, b, grid in zip(scene.goals, scene.problem.backgrounds, scene.scope.each_value(view), strict=False)
    )


def _shown_inks(scene: Scene, p: Population, chosen: Mask) -> Iterator[Expr]:
    """Colors that give each object what the goals show in its place in the table."""
    wanted = np.full(p.trained, -1)
    for example, goal in enumerate(scene.goals):
        own = np.flatnonzero(chosen & (p.example == example))[:MAX_LAID_OUT]
        numbers = {scene.frame.object(tuple(thing)): n for n, thing in enumerate(p.things[own].tolist())}
        scene.budget.spend(5 + 2 * len(own))
        if (places := layout.summarize(tuple(numbers), numbers.__getitem__, CLEAR)).shape != goal.shape:
            return
        wanted[own[places[places >= 0]]] = goal[places >= 0]
    caring, usual = np.flatnonzero(wanted >= 0), int(np.bincount(wanted[wanted >= 0]).argmax())
    others = set(wanted[caring].tolist()) - {usual}
    for kind, values in (("object_color", wanted), ("predicate", wanted != usual))[: 1 + (len(others) == 1)]:
        shelf = p.scope.shelf(kind)
        agree = (np.broadcast_to(shelf.values, (len(shelf), len(p)))[:, caring] == values[caring]).all(axis=1)
        for found in map(shelf.expr, np.flatnonzero(agree)[:2] if len(shelf) else ()):
            branches = {"test": found, "this": color(min(others, default=usual)), "that": color(usual)}
            yield written("if ?test then ?this else ?that", **branches) if kind == "predicate" else found
    yield from (table for table, _ in tables(p, wanted, color, usual))


def _sortings(p: Population, guard: int, parts: Expr) -> Iterator[Expr]:
    """The cheapest expression for each different order."""
    measures, chosen = p.scope.shelf("measure").first(10), p.matrix[guard]
    seen = {np.arange(chosen.sum()).tobytes()}
    for index, values in enumerate(np.broadcast_to(measures.values, (len(measures), len(p)))):
        for sign in (1, -1):
            if (order := np.lexsort((sign * values[chosen], p.example[chosen])).tobytes()) not in seen:
                seen.add(order)
                key = measures.expr(index) if sign > 0 else call("-", measures.expr(index))
                yield call("sort", parts, e.function((OBJECT,), key))
