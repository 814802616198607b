"""What is read off a scene and not composed: the kinds that have no forms, and the traits that forms depend on."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from arcsearch.core.grid import CLEAR, Grid, Ints
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.columns import PATCH
from arcsearch.dsl.batched.objects import sizes
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.priors.attributes import symmetric
from arcsearch.priors.components import mask_objects
from arcsearch.priors.geometry import AXES, turned
from arcsearch.priors.objects import cut_out
from arcsearch.search.symbolic.bank.scope import Scope
from arcsearch.search.symbolic.deduce import pictures
from arcsearch.search.symbolic.deduce.scene import USUAL_OBJECTS, Scene, area
from arcsearch.search.symbolic.problem import Problem
from arcsearch.search.symbolic.schemas.catalogue import OBJECT, written

MAX_FIGURES = 40


def color(value: int) -> Expr:
    return e.literal(int(value), types.COLOR)


def number(value: int) -> Expr:
    return e.literal(int(value), types.INT)


def vector(value: Sequence[int] | Ints) -> Expr:
    return e.literal((int(value[0]), int(value[1])), types.VECTOR)


def shape(patch: Grid) -> Expr:
    return call("shape", e.literal(np.where(patch >= 0, np.int8(1), np.int8(CLEAR)), types.GRID))


def by_count(counts: Ints) -> list[Expr]:
    return [color(each) for each in np.argsort(-counts, kind="stable") if counts[each]]


def _colors_in(scene: Scene, least: int) -> list[Expr]:
    """The colors, background aside, that at least so many grids have."""
    present = (scene.color_counts > 0) & (np.arange(10) != scene.backdrop[:, 0])
    return [color(each) for each in np.flatnonzero(present.sum(axis=0) >= least).tolist()]


def _goal_colors(scene: Scene) -> list[Expr]:
    return by_count(sum(np.bincount(goal.ravel(), minlength=10) for goal in scene.goals))  # type: ignore[arg-type]


def _only_in(some: Sequence[Grid], others: Sequence[Grid]) -> list[Expr]:
    """The colors that most of some grids have, and none of the others."""
    counts = Counter(each for grid in some for each in set(grid.tobytes()))
    absent = set(counts).difference(*(grid.tobytes() for grid in others))
    return [color(each) for each in sorted(absent) if 2 * counts[each] >= len(some)][:3]


def _new_colors(scene: Scene) -> list[Expr]:
    found = [each for each in by_count(scene.drawn_counts.sum(axis=0)) if each.value not in scene.problem.backgrounds]
    return found if len(found) <= 2 else []


def _likely_shifts(scene: Scene) -> list[Expr]:
    """The offsets by which the input's filled cells explain most of the changed ones."""
    height, width = scene.frame.extent
    votes = np.zeros(4 * height * width)
    for grid, goal, background in list(zip(scene.grids, scene.goals, scene.problem.backgrounds, strict=False))[:4]:
        sources, targets = np.nonzero(grid != background), np.nonzero((grid != goal) & (goal != background))
        targets = tuple([each[:: 1 + len(each) * len(sources[0]) // 40_000] for each in targets])
        offsets = (targets[0] * 2 * width + targets[1])[:, None] - (sources[0] * 2 * width + sources[1])
        agreeing = offsets[goal[targets][:, None] == grid[sources]] + 2 * height * width + width
        votes += np.sqrt(np.bincount(agreeing, minlength=len(votes)))
        scene.budget.spend(6 + offsets.size / 2_000)
    best = np.argsort(-votes, kind="stable")[:12].tolist()
    return [vector((each // (2 * width) - height, each % (2 * width) - width)) for each in best if votes[each]]


def _seen_numbers(scene: Scene, scope: Scope) -> list[Expr]:
    seen = Counter(scope.shelf("number").values[:, : scope.trained].ravel().tolist())
    return [number(each) for each in (*range(9), *[each for each, _ in seen.most_common() if each > 8][:6])]


def _seen_shapes(scene: Scene, scope: Scope) -> Iterator[Expr]:
    shapes = scope.column(call("shape", OBJECT)).values.tolist()
    for each, _ in Counter(shapes[: scope.trained]).most_common(6):
        patch = scene.frame.pool[scope.columns[OBJECT].values[shapes.index(each), PATCH]]
        if 1 < patch.size <= 25 and len(set(scope.example[np.equal(shapes, each)].tolist())) > 1:
            yield shape(patch)


def _others(scene: Scene, scope: Scope) -> list[Expr]:
    assert scope.peers is not None
    kinds = ("pieces", "wholes", "panels", "gaps") if scene.allows("relations") else ("pieces",)
    return list(dict.fromkeys([scope.peers, *(each.items for each in scene.populations(*kinds))]))


def _unknowns(scene: Scene) -> Iterator[Expr]:
    """Masks that hold nearly all that changes, and not much else."""
    options = [*scene.listed("atom")[1:], *(call("cells", each) for each in scene.listed("common_color"))]
    for each in dict.fromkeys([*options, written("~box(filled(input))")]):
        bits = scene.scope.column(each).values
        hit = area(bits & scene.changed)
        if hit >= 0.9 * scene.changed_count and hit >= 0.15 * area(bits & scene.judged):
            yield each


def _covers(scene: Scene) -> Iterator[Expr]:
    """Nearly solid patches of the goals' size."""
    atoms = scene.scope.shelf("atom")
    top, left, bottom, right, _ = bitrows.boxes(atoms.values[:, : scene.trained], scene.frame.width)
    boxes = np.stack([bottom - top + 1, right - left + 1], axis=-1)
    solid = 2 * bitrows.areas(atoms.values[:, : scene.trained]) > boxes.prod(axis=-1)
    fitting = (boxes == scene.goal_sizes).all(axis=(1, 2)) & solid.all(axis=1)
    yield from map(atoms.expr, np.flatnonzero(fitting).tolist())


def _shown(scene: Scene) -> set[str]:
    """The symmetries that, in each of the first goals, some figure with new cells has."""
    shown = {*AXES, "rotation"}
    for grid, goal, background in list(zip(scene.grids, scene.goals, scene.problem.backgrounds, strict=False))[:2]:
        filled, new = goal != background, (goal != grid) & (goal != background)
        if new.any():
            masks = [filled, *(goal == each for each in np.unique(goal[new]))]
            figures = [*(cut_out(goal, mask) for mask in masks), *mask_objects(goal, filled, True)[:MAX_FIGURES]]
            patches = [each.patch for each in figures if each.area > 2 and (each.mask & new).any()]
            scene.budget.spend(20 + 3 * len(figures))
            own = {axis for axis in AXES for patch in patches if symmetric(patch, axis)}
            shown &= own | {"rotation" for patch in patches if np.array_equal(patch, turned(patch, 1))}
    return shown | {"period"} | ({"symmetry"} if {"horizontal", "vertical"} <= shown else set())


def _shown_of(type_: types.Type, scene: Scene) -> list[Expr]:
    names = sorted(scene.scope.memo(_shown, partial(_shown, scene)))
    return [each for each in map(e.named, names) if each.type == type_]


def _outer(kind: str, scene: Scene) -> list[Expr]:
    return [each.variable for each in scene.problem.context if each.kind == kind]


def _keys(scene: Scene) -> list[Expr]:
    """First those of the grids that these are a view of."""
    found = []
    for whole in [each for each in scene.problem.context if each.kind == "outer_whole"][:1]:
        problem = Problem(whole.values, scene.problem.backgrounds, scene.goals)
        observe(outer := Scene(problem, scene.budget, replace(scene.bank)))
        found += [e.substituted(each, "input", whole.variable) for each in pictures.keys(outer)]
        outer.scope.clear()
    return [*found, *pictures.keys(scene)]


def _few_figures(scene: Scene) -> list[Expr]:
    found = scene.populations("pieces", "wholes", "figures")
    return [each.items for each in found if len(scene.grids) < len(each) <= MAX_FIGURES]


_OF_SCENE: dict[str, Callable[[Scene], Iterable[Expr]]] = {
    "present_color": lambda scene: _colors_in(scene, 1),
    "usual_color": lambda scene: _colors_in(scene, max(min(2, len(scene.grids)), len(scene.grids) // 3)),
    "common_color": lambda scene: _colors_in(scene, len(scene.grids)),
    "goal_color": _goal_colors,
    "drawn_color": lambda scene: by_count(scene.drawn_counts.sum(axis=0)),
    "new_color": _new_colors,
    "lost_color": lambda scene: _only_in(scene.grids, scene.goals),
    "gained_color": lambda scene: _only_in(scene.goals, scene.grids),
    "changing_color": lambda scene: by_count(bitrows.areas(scene.frame.planes[:, :10] & scene.changed[:, None]).sum(0))[
        :1
    ],
    "likely_shift": _likely_shifts,
    "goal_size": lambda scene: [vector(scene.goal_sizes[0])] if (scene.goal_sizes == scene.goal_sizes[0]).all() else [],
    "usual_objects": lambda scene: [each.items for each in scene.populations(*USUAL_OBJECTS)],
    "few_figures": _few_figures,
    "unknown": _unknowns,
    "cover": _covers,
    "shown_axis": partial(_shown_of, types.AXIS),
    "shown_pattern": partial(_shown_of, types.PATTERN),
    "key": _keys,
    "template": pictures.templates,
    **{kind: partial(_outer, kind) for kind in ("outer_color", "outer_grid", "outer_whole")},
}
_OF_OBJECTS: dict[str, Callable[[Scene, Scope], Iterable[Expr]]] = {
    "seen_number": _seen_numbers,
    "seen_shape": _seen_shapes,
    "others": _others,
    "model": pictures.models,
    "model_object": lambda scene, scope: [each for each in pictures.models(scene, scope) if each.type == types.OBJECT],
}


def _drawn_share(scene: Scene, which: np.ndarray) -> float:
    """Of the cells that change to another color than the background, the share in some colors of each grid."""
    drawn = scene.drawn_counts * (np.arange(10) != scene.backdrop[:, 0])
    return float((drawn * which).sum() / max(drawn.sum(), 1))


def _is_one_block(scene: Scene) -> bool:
    top, left, bottom, right, _ = bitrows.boxes(scene.changed[: scene.trained], scene.frame.width)
    return bool(((bottom - top + 1) * (right - left + 1) <= 1.2 * bitrows.areas(scene.changed[: scene.trained])).any())


def _areas(scope: Scope) -> Ints:
    return scope.column(call("area", OBJECT)).values


_SCENE_TRAITS: dict[str, Callable[[Scene], bool | np.bool]] = {
    "squares": lambda scene: all(height == width for height, width in scene.frame.shapes),
    "two_colors": lambda scene: (scene.color_counts > 0).sum(axis=1).max() > 2,
    "colorful": lambda scene: len(_colors_in(scene, 1)) > 2,
    "draws": lambda scene: (scene.changed & ~scene.emptied).any(),
    "adds": lambda scene: (scene.changed & scene.vacant).any(),
    "adds_blocks": lambda scene: bitrows.blocks(scene.goal_planes & (scene.changed & scene.vacant)[:, None]).any(),
    "recolors": lambda scene: (scene.changed & ~scene.vacant & ~scene.emptied).any(),
    "redraws": lambda scene: _drawn_share(scene, scene.color_counts > 0) > 0.15,
    "displaces": lambda scene: (scene.changed & scene.emptied).any() and (scene.changed & scene.vacant).any(),
    "speckled": lambda scene: (
        scene.changed_count <= 0.3 * area(scene.judged) and area(scene.vacant) < 0.8 * area(scene.frame.inside)
    ),
    "one_block": _is_one_block,
    "walled": lambda scene: area(scene.vacant & scene.changed) > 0.1 * area(scene.vacant & scene.judged),
}
_OBJECT_TRAITS: dict[str, Callable[[Scope], bool | np.bool]] = {
    "large": lambda scope: _areas(scope).max() > 1,
    "ragged": lambda scope: (_areas(scope) < sizes(scope.column(OBJECT).values).prod(axis=1)).any(),
    "hollow": lambda scope: scope.column(call("holes", OBJECT)).values.any(),
    "multicolored": lambda scope: scope.column(written("count(colors(o))")).values.max() > 1,
}


def observe(scene: Scene) -> None:
    """Let the scene's banks ask it."""
    scene.bank.deduced = lambda kind, scope: (
        _OF_SCENE[kind](scope.root.scene) if kind in _OF_SCENE else _OF_OBJECTS[kind](scope.root.scene, scope)
    )
    scene.bank.traits = lambda trait, scope: bool(
        _SCENE_TRAITS[trait](scene) if trait in _SCENE_TRAITS else _OBJECT_TRAITS[trait](scope)
    )
