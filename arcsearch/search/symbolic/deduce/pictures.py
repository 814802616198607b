"""Parts of the input that could tell what to do with the rest: models to copy, templates to complete, and keys."""

from collections.abc import Iterator

import numpy as np

from arcsearch.core.grid import Grid, Ints
from arcsearch.dsl import types
from arcsearch.dsl.batched.columns import PATCH
from arcsearch.dsl.batched.objects import sizes
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.search.symbolic.bank.scope import Scope
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.schemas.catalogue import written
from arcsearch.search.symbolic.scoring.costs import cost

MAX_MODELS, MAX_KEYS, MAX_TEMPLATES = 5, 8, 6
MAX_FRAGMENTS, MAX_TEMPLATE_CELLS = 120, 64
_BITS = 1 << np.arange(10)


def _color_set(patch: Grid) -> int:
    return sum(1 << color for color in set(patch.ravel().tolist()) if color >= 0)


def models(scene: Scene, scope: Scope) -> list[Expr]:
    """Objects to copy onto others: first those whose colors are the ones that get drawn."""
    frame, trained = scene.frame, scene.trained
    figure_colors = ~(1 << np.array(scene.problem.backgrounds))
    drawn: Ints = (scene.drawn_counts > 0) @ _BITS & figure_colors

    def candidates() -> Iterator[Expr]:
        assert scope.peers is not None
        for p in dict.fromkeys([*scene.populations("pieces", "wholes"), scene.population(scope.peers)]):
            if p:
                shares_color = frame.measured(_color_set, p.things[:, PATCH]) & drawn[p.example] > 0
                yield from (each for each, _ in p.singled_out(4, shares_color & (p.measure("area") > 1)))
                yield from (each for each, _ in p.singled_out(2))
        if scope.peers.name == "panels":
            yield call("overlay", scope.peers)
        yield from scene.listed("any_model")

    def best() -> list[Expr]:
        found: dict[bytes, tuple[float, Expr]] = {}
        for each in sorted(candidates(), key=cost):
            patches = scene.scope.column(e.converted(each, types.GRID))
            cells = frame.measured(np.size, patches.values)
            if patches.defined is None and cells.min() > 1:
                shown = (frame.measured(_color_set, patches.values) & figure_colors)[:trained]
                shared = np.bitwise_count(shown & drawn[:trained]) / np.bitwise_count(shown | drawn[:trained]).clip(1)
                is_large = (2 * cells > frame.sizes.prod(axis=1)).any()
                found.setdefault(patches.values.tobytes(), (cost(each) + 6 * is_large - 8 * shared.mean(), each))
        return [each for _, each in sorted(found.values(), key=lambda pair: pair[0])][: MAX_MODELS << scene.bank.effort]

    return scope.memo(models, best)


def templates(scene: Scene) -> Iterator[Expr]:
    """Lists of a few whole objects, which leave some others to be completed."""
    for p in scene.populations("wholes", "pieces"):
        if len(p) <= MAX_FRAGMENTS:
            shelf = scene.scope.shelf("possible_template", p.items)
            counts = shelf.values.sum(axis=2)
            usable = ((counts > 0) & (counts <= MAX_TEMPLATES)).all(axis=1) & (counts.sum(axis=1) < len(p))
            usable &= ~(p.matrix_of(shelf) & (p.measure("area") > MAX_TEMPLATE_CELLS << scene.bank.effort)).any(axis=1)
            yield from (scene.scope.noted(shelf, index) for index in np.flatnonzero(usable).tolist())


def keys(scene: Scene) -> list[Expr]:
    """Crops of at most half of each grid, the most colorful first."""
    regions = []
    for p in scene.populations("wholes", "panels", *["strips", "clusters"] * bool(scene.bank.effort)):
        colorful = p.scope.column(written("count(colors(o))")).values > 1
        small = 2 * sizes(p.things).prod(axis=1) <= scene.frame.sizes.prod(axis=1)[p.example]
        regions += [each for each, _ in p.singled_out(5, colorful & small)]
    found = {}
    crops = [*scene.listed("possible_key"), *(call("crop", e.INPUT, region) for region in regions)]
    for each in scene.scope.distinct(sorted(crops, key=cost)):
        parts = scene.scope.values(each) or []
        if all(4 <= 2 * part.size <= grid.size for part, grid in zip(parts, scene.grids, strict=True)):
            found[each] = cost(each) - min(_color_set(part).bit_count() for part in parts)
    return sorted(found, key=found.__getitem__)[:MAX_KEYS]
