"""The pieces of work that can be done on a problem. Most add to what its cover has; some pose smaller problems."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import CLEAR, Grid
from arcsearch.dsl import types
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import INPUT, Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.search.symbolic.bank.shelf import Shelf
from arcsearch.search.symbolic.deduce import jigsaws, marks, motions, regions, steps
from arcsearch.search.symbolic.deduce.covering.stock import Stock, painting
from arcsearch.search.symbolic.deduce.population import Population
from arcsearch.search.symbolic.deduce.posing import facings, parts, placings, wrappings
from arcsearch.search.symbolic.deduce.scene import OTHER_OBJECTS, USUAL_OBJECTS, Scene
from arcsearch.search.symbolic.deduce.viewing import canvas, chains, formulas, offsets
from arcsearch.search.symbolic.problem import Candidate, Problem
from arcsearch.search.symbolic.scoring.costs import cost
from arcsearch.search.symbolic.scoring.order import ADDITIONS

FIRST = "first look"
WIDER = ", by relations"  # ends the name of a job that is done again with the wider bank
MAX_GUARD_MASKS, MAX_RELATED = 300, 120


def _grow(stock: Stock, seeds: Shelf, negated: bool, wide: bool = True) -> None:
    scope = stock.scene.scope.assuming(seed=seeds)
    for kind in ("step", "wide_step")[: 1 + wide] if len(seeds) else ():
        stock.add_masks(scope.shelf(kind), negated)


def _plain(stock: Stock) -> None:
    scene, scope = stock.scene, stock.scene.scope
    stock.add_start(lambda: INPUT, 0.0, scene.frame.stack)
    starts, colors = scope.shelf("start"), scope.shelf("paint")
    for index, stack in enumerate(starts.values):
        stock.add_start(partial(starts.expr, index), starts.costs[index], stack)
    layers = np.where(scene.frame.stack >= 0, colors.values[..., None, None].astype(np.int8), np.int8(CLEAR))
    stock.add_sources(painting(partial(colors.expr, n), colors.costs[n], each) for n, each in enumerate(layers))
    stock.add_sources([painting(lambda: INPUT, 0.0, scene.frame.stack)])
    stock.add_masks(scope.shelf("plain_mask"), negated=True)


def _mask_steps(stock: Stock) -> None:
    _grow(stock, stock.scene.scope.shelf("atom"), negated=True)


def _masks(*kinds: str) -> Callable[[Stock], None]:
    def add(stock: Stock) -> None:
        for kind in kinds:
            stock.add_masks(stock.scene.scope.shelf(kind), negated=True)

    return add


def _layers(kind: str, stock: Stock) -> None:
    if stock.scene.allows("redraws"):
        stock.add_layers(stock.scene.scope.shelf(kind))


def _add_steps(stock: Stock, found: Iterable[tuple[Expr, Grid]]) -> None:
    for expr, stack in found:
        stock.add_step(expr, stack)


def _steps(kind: str, stock: Stock) -> None:
    _add_steps(stock, steps.passing(stock.scene, stock.scene.listed(kind)))


def _spread_keys(stock: Stock) -> None:
    scene = stock.scene
    for expr, stack in steps.passing(scene, scene.listed("spreading"), steps.explains):
        stock.add_step(expr, stack)
        shown = bitrows.packed((stack != scene.backdrop) & (stack >= 0))
        stock.add_mask(shown, partial(call, "filled", expr), cost(expr) + 0.5, negated=True)


def _tallies(stock: Stock) -> None:
    scene = stock.scene
    size = formulas.Formula(call("size", INPUT), scene.frame.sizes)
    found = [*formulas.cases(scene), *formulas.counted_cells(scene, size, scene.listed("role"))]
    _add_steps(stock, steps.passing(scene, found))


def _deep(count: int, stock: Stock) -> None:
    """Grow the masks that are cheap, or that lie on or beside the cells that change."""
    if not (scene := stock.scene).allows("deep-masks"):
        return
    stock.settle()
    words = int(scene.word_starts[scene.trained])
    beside = scene.changed | bitrows.grown(scene.changed, True)
    targets = scene.pack(np.stack([scene.judged, scene.changed, beside]))[:, :words]
    sizes, overlap, near = (np.bitwise_count(stock.masks[:words] & each[:, None]).sum(axis=0) for each in targets)
    promise = 1.5 * near / (sizes + 0.1) + 4 * overlap / (sizes + scene.changed_count + 1) - 2 * sizes / sizes.max()
    order = np.argsort(stock.mask_costs - promise, kind="stable")
    order = order[(sizes[order] > 0) & ~np.isin(stock.numbers[order], stock.grown)][: count << scene.bank.effort]
    stock.grown = np.append(stock.grown, stock.numbers[order])
    scene.budget.spend(10 + 3 * stock.masks.size / 5_000 + 2 * len(order))
    for start in range(0, len(order), 80):
        _grow(stock, stock.shelf(order[start : start + 80], "deep-masks"), negated=False)


def _grown_masks(stock: Stock) -> None:
    stock.add_masks(stock.scene.grown(stock.scene.scope, types.MASK), negated=True)


def _grown_grids(scene: Scene, only_added: bool = False) -> list[Expr]:
    return scene.scope.every(scene.grown(scene.scope, types.GRID, only_added))


def _additions(stock: Stock) -> None:
    stock.add_masks(stock.scene.grown(stock.scene.scope, types.MASK, only_added=True), negated=True)
    _grown_steps(stock, only_added=True)


def _grown_steps(stock: Stock, only_added: bool = False) -> None:
    _add_best_steps(stock, steps.passing(stock.scene, _grown_grids(stock.scene, only_added), steps.helps))


def _add_best_steps(stock: Stock, found: Iterable[tuple[Expr, Grid]]) -> None:
    _add_steps(stock, sorted(found, key=lambda each: np.count_nonzero(each[1] != stock.scene.goal))[:40])


def _object_masks(stock: Stock, p: Population) -> None:
    if stock.scene.allows("object-masks"):
        masks = p.root.mapped(p.guards.first(MAX_GUARD_MASKS << p.scope.bank.effort), types.MASK, "object-masks")
        stock.add_masks(masks)
        _grow(stock, masks.taken(slice(1, 7 if len(p) else 3)), negated=False, wide=False)


def _recoloring(stock: Stock, p: Population) -> None:
    scene = stock.scene
    _object_masks(stock, p)
    if scene.allows("marks"):
        on_objects = scene.changed & p.union(p.masks)
        for kind in ["own_region"] * bool(on_objects.any()) + ["box_region"]:
            stock.add_sources(marks.marks(scene, p, p.scope.shelf(kind), inward=kind == "own_region"))


def _marking(stock: Stock, p: Population) -> None:
    scene = stock.scene
    if scene.allows("marks") and (scene.changed & ~(occupied := p.union(p.masks))).any():
        beside = bitrows.grown(occupied, True)
        for kind, cells in (("near_region", bitrows.grown(beside, True) & ~occupied), ("far_region", ~beside)):
            if (scene.changed & cells).any():
                stock.add_sources(marks.marks(scene, p, p.scope.shelf(kind)))


def _shaping(
    mechanism: str, find: Callable[[Scene, Population], Iterable[regions.Regions]], stock: Stock, p: Population
) -> None:
    scene = p.root.scene
    for found in find(scene, p) if scene.allows(f"{mechanism} marks") else ():
        stock.add_masks(found.unions(mechanism))
        for promising in found.promising(mechanism):
            stock.add_sources(marks.marks(scene, p, promising))


def _aimed_masks(stock: Stock) -> None:
    if (scope := stock.scene.wider.scope).holds("relations"):
        stock.add_masks(seeds := scope.shelf("feature"), negated=True)
        stock.add_masks(scope.assuming(seed=seeds).shelf("borne_step"))
        stock.add_layers(scope.shelf("borne_layer"))


def _library_masks(stock: Stock) -> None:
    stock.add_masks(stock.scene.wider.scope.shelf("library_mask"), negated=True)


def _chained_steps(stock: Stock) -> None:
    _add_best_steps(stock, steps.passing(stock.scene, chains.chains(stock.scene), steps.resembles))


def _plugging(stock: Stock) -> None:
    _add_best_steps(stock, steps.passing(stock.scene, jigsaws.pluggings(stock.scene), steps.helps))


def _offsets(stock: Stock) -> None:
    scene = stock.scene
    _add_steps(stock, steps.passing(scene, offsets.rolls(scene, INPUT, scene.grids)))
    _add_steps(stock, steps.passing(scene, offsets.papers(scene), steps.explains))


def _moving(stock: Stock, p: Population) -> None:
    for kind in ("copying", "turning") if stock.scene.allows("moves draws") else ():
        stock.add_sources(motions.motions(p.root.scene, p, kind, "moves"))


def _stamping(stock: Stock, p: Population) -> None:
    if stock.scene.allows("stamps draws"):
        stock.add_sources(motions.learned_stamps(stock.scene, p))
        stock.add_sources(motions.motions(stock.scene, p, "stamping", "stamps"))


def _sliding(stock: Stock, p: Population) -> None:
    if stock.scene.allows("slides displaces"):
        _add_steps(stock, steps.slides(p.root.scene, p))


def _extending(stock: Stock, p: Population) -> None:
    if stock.scene.allows("marks adds"):
        _add_steps(stock, steps.extensions(stock.scene, p))


def _matching(stock: Stock, p: Population) -> None:
    for each in p.scope.listed("likeness"):
        column = stock.scene.scope.column(each)
        if column.defined is None:
            stock.add_mask(column.values, partial(e.converted, each, types.MASK), cost(each))


def _on(kind: str, rule: Callable[[Stock, Population], None], stock: Stock) -> None:
    for p in stock.scene.populations(kind):
        rule(stock, p)


def _on_wider(kind: str, rule: Callable[[Stock, Population], None], stock: Stock) -> None:
    for p in stock.scene.wider.populations(kind):
        if len(p) <= MAX_RELATED << stock.scene.bank.effort:
            rule(stock, p)


_OBJECT_RULES = {
    "recoloring": (_recoloring, (*USUAL_OBJECTS, *OTHER_OBJECTS)),
    "marking": (_marking, ("pieces", "wholes", "figures", "specks", "clusters")),
    "moving": (_moving, ("pieces", "wholes", "figures", "specks", "clusters")),
    "stamping": (_stamping, ("pieces", "wholes", "figures", "panels", "specks", "clusters")),
    "sliding": (_sliding, ("pieces", "wholes", "figures", "specks")),
    "extending": (_extending, ("pieces", "wholes")),
    "matching": (_matching, ("pieces",)),
}
_RELATED_RULES = {
    "recoloring": (_recoloring, ("pieces", "wholes", "figures", "panels", "gaps", "specks", "strips")),
    "moving": (_moving, ("pieces", "wholes", "figures", "specks")),
    "stamping": (_stamping, ("pieces", "wholes", "panels")),
    "sliding": (_sliding, ("pieces", "wholes", "figures")),
}
_SHAPING = {
    "shaping": (partial(_shaping, "shaping", regions.shallow), ("pieces", "wholes", "figures", "specks")),
    "echoing": (
        partial(_shaping, "copy-outlines", partial(regions.of_kind, "echo")),
        ("pieces", "wholes", "figures", "panels"),
    ),
    "spacing": (partial(_shaping, "spacings", partial(regions.of_kind, "spaced")), ("pieces", "wholes", "figures")),
    "deep shaping": (partial(_shaping, "shaping", regions.deep), ("pieces", "wholes", "figures")),
}

# These add to the stock of a problem whose goals have the size of its grids.
STOCKING: dict[str, Callable[[Stock], None]] = {
    FIRST: _plain,
    "mask steps": _mask_steps,
    "images": partial(_layers, "layer"),
    "places": _masks("place_mask"),
    "mask pairs": _masks("pair_mask"),
    "rings and blocks": _masks("rare_mask", "patch_mask"),
    "colored rays": partial(_layers, "cast_layer"),
    "spreading": partial(_layers, "spread_layer"),
    **{kind: partial(_steps, kind) for kind in ("repairing", "denoising", "completing", "imitating", "decoding")},
    "keys": _spread_keys,
    "tallies": _tallies,
    **{
        f"{name} of {kind}": partial(_on, kind, rule) for name, (rule, kinds) in _OBJECT_RULES.items() for kind in kinds
    },
    **{
        f"{name} of {kind}{ending}": partial(_on_wider, kind, rule)
        for ending, rules in ((WIDER, _RELATED_RULES), ("", _SHAPING))
        for name, (rule, kinds) in rules.items()
        for kind in kinds
    },
    "plugging": _plugging,
    "offsets": _offsets,
    "aimed masks": _aimed_masks,
    "library masks": _library_masks,
    "chained steps": _chained_steps,
    "deep masks": partial(_deep, 80),
    "deeper masks": partial(_deep, 400),
    "any mask": _grown_masks,
    "any step": _grown_steps,
    ADDITIONS: _additions,
}

# These give views of the input, for a problem whose goals have another size.
VIEWING: dict[str, Callable[[Scene], Iterable[Expr]]] = {
    FIRST: canvas.cuts,
    "hidden patches": lambda scene: scene.listed("hidden"),
    "reductions": canvas.reductions,
    "panel cuts": canvas.panel_cuts,
    "inner panel cuts": canvas.inner_panel_cuts,
    **{
        f"{name} of {kind}": partial(job, kind)
        for name, job in (("selection", canvas.selections), ("summary", canvas.summaries))
        for kind in (*USUAL_OBJECTS, *OTHER_OBJECTS)
    },
    "sizes": lambda scene: canvas.blanks(scene, *USUAL_OBJECTS),
    "other sizes": lambda scene: canvas.blanks(scene, *OTHER_OBJECTS),
    **{f"selection of {kind}{WIDER}": partial(canvas.related_selections, kind) for kind in USUAL_OBJECTS[:4]},
    "located cuts": offsets.cuts,
    "assembling": jigsaws.assemblies,
    "chained views": chains.chains,
    "any view": _grown_grids,
    ADDITIONS: partial(_grown_grids, only_added=True),
}


class Split(NamedTuple):
    """`applies` is asked before it is given a place in the queue."""

    mechanism: str
    problems: Callable[[Scene], Iterator[Candidate]]
    applies: Callable[[Problem], bool]


def _fewer_than(most: int, mechanism: str, problem: Problem) -> bool:
    return problem.path.count(mechanism) < most and "windows" not in problem.path


SPLITTING = {
    "inverses": Split("inverses", wrappings.inverses, partial(_fewer_than, 3, "inverses")),
    "unwrapping": Split("preparing", wrappings.unwrappings, partial(_fewer_than, 3, "preparing")),
    "preparing": Split("preparing", wrappings.preparations, partial(_fewer_than, 3, "preparing")),
    "placing": Split("placing", placings.placings, partial(_fewer_than, 1, "placing")),
    "facing": Split("facing", facings.facings, partial(_fewer_than, 1, "facing")),
    "parts": Split("parts", parts.per_part, lambda problem: problem.same_size and _fewer_than(1, "parts", problem)),
}
