"""Formulas over what can be counted or measured in the input, for the goals' sizes and for what they show."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import Ints
from arcsearch.dsl import types
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.search.symbolic.deduce.observed import color, number, vector
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.schemas.catalogue import written
from arcsearch.search.symbolic.scoring.costs import cost

MAX_FACTOR = 4
MAX_SHOWN_CELLS = 36  # of a goal that shows a count or a class


class Formula(NamedTuple):
    expr: Expr
    values: Ints


def _sum(terms: Sequence[tuple[int, Expr]], constant: int) -> Expr:
    parts = [(factor, each if abs(factor) == 1 else call("*", number(abs(factor)), each)) for factor, each in terms]
    (sign, total), *rest = sorted(
        [*parts, *[(constant, number(abs(constant)))] * bool(constant)], key=lambda p: p[0] < 0
    )
    total = total if sign > 0 else call("-", total)
    for sign, each in rest:
        total = call("+" if sign > 0 else "-", total, each)
    return total


def _cheapest(found: Iterator[Formula], count: int) -> list[Formula]:
    kept: dict[bytes, Formula] = {}
    for each in sorted(found, key=lambda each: cost(each.expr)):
        kept.setdefault(each.values.tobytes(), each)
    return list(kept.values())[:count]


def formulas(scene: Scene, wanted: Sequence[int] | Ints) -> list[Formula]:
    """The cheapest expressions that give the wanted number for each training grid."""
    if len(set(wanted)) == 1:
        return [Formula(number(wanted[0]), np.full(len(scene.grids), wanted[0]))]
    goal = np.array(wanted)
    return scene.scope.memo(
        (formulas, *wanted), lambda: _cheapest(_simple(scene, goal), 2) or _cheapest(_paired(scene, goal), 2)
    )


def _simple(scene: Scene, goal: Ints) -> Iterator[Formula]:
    shelf = scene.scope.shelf("quantity")
    values, known = shelf.values, shelf.values[:, : scene.trained]
    scene.budget.spend(15)
    for factor in range(1, MAX_FACTOR + 1) if len(shelf) else ():
        offsets = goal - factor * known
        for index in np.flatnonzero((offsets == offsets[:, :1]).all(axis=1) & (abs(offsets[:, 0]) <= 4))[:3]:
            offset = int(offsets[index, 0])
            yield Formula(_sum([(factor, shelf.expr(index))], offset), factor * values[index] + offset)
        for more in (0, 1):
            for index in np.flatnonzero((known // (factor + 1) + more == goal).all(axis=1))[:3]:
                share = call("/", shelf.expr(index), number(factor + 1))
                yield Formula(_sum([(1, share)], more), values[index] // (factor + 1) + more)
    for index in np.flatnonzero((known * known == goal).all(axis=1))[:3] if len(shelf) else ():
        yield Formula(call("*", shelf.expr(index), shelf.expr(index)), values[index] ** 2)


def _paired(scene: Scene, goal: Ints) -> Iterator[Formula]:
    """Products, and sums with small whole factors. More pairs than unknowns must agree."""
    shelf = scene.scope.shelf("quantity").first(12)
    if scene.trained < 3 or len(shelf) < 2:
        return
    values, known = shelf.values, shelf.values[:, : scene.trained]
    for first, second in np.argwhere((known[:, None] * known == goal).all(axis=-1))[:3]:
        yield Formula(call("*", shelf.expr(first), shelf.expr(second)), values[first] * values[second])
    factors = np.array(
        [each for each in range(-MAX_FACTOR, MAX_FACTOR + 1) if each and (scene.trained > 3 or abs(each) < 2)]
    )
    scaled = factors[:, None, None] * known
    offsets = goal - scaled[:, :, None, None] - scaled
    fits = (offsets == offsets[..., :1]).all(axis=-1) & (
        abs(offsets[..., 0]) <= (MAX_FACTOR if scene.trained > 3 else 0)
    )
    scene.budget.spend(10 + offsets.size / 1_000)
    for a, first, b, second in [each for each in np.argwhere(fits).tolist() if each[1] < each[3]][:6]:
        constant = int(offsets[a, first, b, second, 0])
        expr = _sum([(factors[a], shelf.expr(first)), (factors[b], shelf.expr(second))], constant)
        yield Formula(expr, factors[a] * values[first] + factors[b] * values[second] + constant)


def vectors(scene: Scene, wanted: Ints) -> list[Formula]:
    """The cheapest expressions for a size or a ratio, given with a row for each training grid."""
    if (wanted == wanted[0]).all():
        return [Formula(vector(wanted[0]), np.tile(wanted[0], (len(scene.grids), 1)))]
    heights, widths = formulas(scene, wanted[:, 0]), formulas(scene, wanted[:, 1])
    pairs = [(h, w) for h in heights for w in widths if h is w or heights is not widths]
    found = [Formula(call("(,)", h.expr, w.expr), np.stack([h.values, w.values], axis=1)) for h, w in pairs]
    return _cheapest(iter(found), 3)


def size_formulas(scene: Scene) -> list[Formula]:
    own, found = scene.frame.sizes, vectors(scene, scene.goal_sizes)
    if (scene.goal_sizes - own[: scene.trained] == (margin := scene.goal_sizes[0] - own[0])).all():
        found.append(Formula(written("size(input) + ?margin", margin=vector(margin)), own + margin))
    return [each for each in _cheapest(iter(found), 3) if each.values.min() > 0]


def counted_cells(scene: Scene, size: Formula, colors: Sequence[Expr]) -> Iterator[Expr]:
    """Goals whose first cells in reading order have one color, and the rest another."""
    if size.values.prod(axis=1).max() > MAX_SHOWN_CELLS or not scene.allows("tallies"):
        return
    for rest in sorted({0, *scene.problem.backgrounds}):
        counts = [int(np.count_nonzero(goal != rest)) for goal in scene.goals]
        inks = [set(goal.ravel()[:count].tolist()) for goal, count in zip(scene.goals, counts, strict=True)]
        if len(set(counts)) == 1 or any(len(each) > 1 or rest in each for each in inks):
            continue
        for ink in (*scene.listed("goal_color"), *colors):
            if all(own <= {each} for own, each in zip(inks, scene.scope.values(ink) or [-1], strict=False)):
                place = "c" if size.values[:, 0].max() == 1 else "r * column(?size) + c"
                sketch = f"picture(?size, (r, c) => if {place} < ?count then ?ink else ?rest)"
                for count in formulas(scene, counts):
                    yield scene.credited(
                        written(sketch, size=size.expr, count=count.expr, ink=ink, rest=color(rest)), "tallies"
                    )
                break


def cases(scene: Scene) -> Iterator[Expr]:
    """Goals that are a few small pictures, told apart by one fact about the input. Some picture must recur."""
    if max(goal.size for goal in scene.goals) > MAX_SHOWN_CELLS or not scene.allows("tallies"):
        return
    pictures = [e.literal(goal, types.GRID) for goal in scene.goals]
    if not 1 < len(set(pictures)) < scene.trained:
        return
    facts = [*scene.scope.listed("quantity", limit=60), *scene.listed("fact"), *scene.listed("role")]
    for fact in facts + [written("filled(input)")] * (max(each.size for each in scene.grids) <= MAX_SHOWN_CELLS):
        keys = [_key(each, fact.type) for each in scene.scope.values(fact) or ()]
        table = dict(zip(keys, pictures, strict=False))
        if (
            len(table) < scene.trained
            and set(keys) <= set(table)
            and [table[key] for key in keys[: scene.trained]] == pictures
        ):
            yield scene.credited(call("[]", e.table(table), fact), "tallies")


def _key(value: object, type_: types.Type) -> Expr:
    if isinstance(value, np.ndarray):
        return call("filled", e.literal(np.where(value, np.int8(1), np.int8(-1)), types.GRID), e.named("clear"))
    return e.literal(bool(value) if type_ == types.BOOL else value, type_)
