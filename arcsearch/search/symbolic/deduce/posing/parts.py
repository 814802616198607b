"""Solving each panel or object as a grid of its own, or a ruled grid as one cell a panel."""

from collections.abc import Iterator

import numpy as np

from arcsearch.core.grid import CLEAR
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.objects import sizes
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.dsl.primitives import layout
from arcsearch.dsl.primitives.actions import crop
from arcsearch.priors.objects import Object
from arcsearch.search.symbolic.deduce.observed import number
from arcsearch.search.symbolic.deduce.population import Population
from arcsearch.search.symbolic.deduce.scene import Scene, area
from arcsearch.search.symbolic.problem import Candidate, surrounding
from arcsearch.search.symbolic.schemas.catalogue import written

MAX_PARTS = 60
MAX_MARGIN = 3


def per_part(scene: Scene) -> Iterator[Candidate]:
    """Problems whose examples are the panels, or the boxes of the objects, when all that changes lies in those."""
    for p in scene.populations("pieces", "wholes", "figures", "panels"):
        for margin in range(1 + MAX_MARGIN * (p.items.name == "objects" and len(p) <= MAX_PARTS)):
            if (targets := _holding_changes(scene, p, margin)) is not None:
                yield from _edit(scene, targets, margin)
                break
        if p.items.name == "panels":
            yield from _on_cells(scene, p)


def _holding_changes(scene: Scene, p: Population, margin: int) -> Expr | None:
    """Several objects whose boxes, with a margin, hold each changed cell once."""
    boxes = p.scope.column(written("box(o, ?margin)", margin=number(margin))).values
    changes, big = bitrows.areas(boxes & scene.changed[p.example]), sizes(p.things).prod(axis=1) > 3 - 2 * bool(margin)
    if changes[big].sum() < scene.changed_count:
        return None
    for guard in np.flatnonzero(p.matrix[:, big & (changes > 0)].all(axis=1) & ~p.matrix[:, ~big].any(axis=1))[:1]:
        chosen = p.matrix[guard]
        several = scene.trained < chosen[: p.trained].sum() and chosen.sum() <= MAX_PARTS
        covered = area(p.union(boxes * chosen[:, None]) & scene.changed)
        if several and changes[chosen].sum() == scene.changed_count == covered:
            return scene.scope.noted(p.guards, guard)
    return None


def _edit(scene: Scene, targets: Expr, margin: int) -> Iterator[Candidate]:
    if margin:
        targets = written("map(?targets, o => object(box(o, ?margin)))", targets=targets, margin=number(margin))
    if not (lists := scene.scope.values(targets)):
        return
    parts = [(item, owner) for owner, items in enumerate(lists) for item in items]
    grids = [crop(scene.grids[owner], item) for item, owner in parts]
    goals = [crop(scene.goals[owner], item) for item, owner in parts if owner < scene.trained]
    around = surrounding("edit(input, ?targets, input => ?body)", targets=targets)
    colors, owners = scene.kept("outer_color", scene.listed("ranked_color")), [owner for _, owner in parts]
    signs: dict[str, float] = {"margin": bool(margin), "panels": any(each.name == "panels" for each in e.walk(targets))}
    yield scene.problem.within("parts", around, grids, goals, scene.bank.credits, colors, owners), signs


def _on_cells(scene: Scene, p: Population) -> Iterator[Candidate]:
    """A ruled grid whose panels each keep to one color, seen as one cell a panel."""
    lists, goals = scene.scope.values(p.items) or [], []
    if (scene.changed & ~p.union(p.masks)).any():
        return
    for goal, panels in zip(scene.goals, lists, strict=False):
        scene.budget.spend(3 * len(panels))
        after = tuple(Object(crop(goal, panel), panel.position, panel.frame) for panel in panels)
        if any(len(new.colors) > 1 and new != old for new, old in zip(after, panels, strict=True)):
            return
        goals.append(layout.summarize(after, lambda item: item.color, CLEAR))
    grids = scene.scope.values(call("summarize", p.items, background=e.named("clear")))
    if grids and min(grid.min() for grid in grids) >= 0:
        around = surrounding("edit_summary(input, ?panels, input => ?body)", panels=p.items)
        yield scene.problem.within("parts", around, grids, goals, {}), {"cells": 1.0}
