"""KAAR's completing action: by symmetry, by period, by outline, from a template, or as a jigsaw."""

from collections.abc import Iterator

import numpy as np

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import CLEAR, Grid, Mask, size_of
from arcsearch.dsl.primitive import Section
from arcsearch.dsl.primitives import grids, masks
from arcsearch.dsl.primitives.actions import draw, lay, replace
from arcsearch.dsl.values import Each, Objects, fitted
from arcsearch.priors import jigsaw, patterns, templates
from arcsearch.priors.components import rim
from arcsearch.priors.geometry import placed
from arcsearch.priors.objects import Object, layer_of

SECTION = Section("Completing")
add = SECTION.add


def _check_repairs(pattern: str) -> None:
    if pattern not in ("symmetry", "period"):
        raise Undefined("a grid is repaired by `symmetry` or by `period`")


@add(
    "repair(grid: Grid, unknown: Mask, pattern: Pattern) -> Grid",
    "Fill in the unknown cells from the `symmetry` or the `period` of the others.",
    "input |> repair(cells(black), period)",
    like="grid",
)
def repair(grid: Grid, unknown: Mask, pattern: str) -> Grid:
    _check_repairs(pattern)
    known = grids.paint(grid, unknown, CLEAR)
    if known.min() >= 0 or known.max() < 0:
        return grid
    return lay(grid, patterns.fill_by_period(known) if pattern == "period" else patterns.fill_by_symmetry(known), None)


@add(
    "repair(grid: Grid, pattern: Pattern) -> Grid",
    "Put right the cells that disagree with most of their repeats (`period`) or mirror images (`symmetry`).",
    "repair(input, period)",
    like="grid",
)
def denoise(grid: Grid, pattern: str) -> Grid:
    _check_repairs(pattern)
    return patterns.denoised(grid, pattern)


def completed(target: Object, pattern: str, background: int) -> Object:
    """The target with what a pattern or an axis adds to it."""
    if pattern in ("outline", "solid"):
        shape = rim(target.size) if pattern == "outline" else True
        return Object(
            np.where(shape & ~target.solid, np.int8(target.color), target.patch), target.position, target.frame
        )
    if not target.area:
        return target
    if pattern == "period":
        known = placed(np.where(target.solid, target.patch, np.int8(background)), target.position, target.frame)
        repeated = patterns.fill_by_period(known) if known.max() >= 0 else known
        return Object(grids.paint(repeated, repeated == background, CLEAR), (0, 0), target.frame)
    side = 3 * max(target.size)  # room for an image on any side
    corner = ((side - target.height) // 2, (side - target.width) // 2)
    layer = placed(target.patch, corner, (side, side))
    for symmetry in ("horizontal", "vertical") if pattern == "symmetry" else (pattern,):
        layer = patterns.symmetrized(layer, symmetry)
    return Object(layer, (target.top - corner[0], target.left - corner[1]), target.frame)


@add(
    "complete(grid: Grid, targets: List[Object], pattern: Each[Axis], color: Each[Color] = auto, "
    "background: Color = background) -> Grid",
    "Completing: add on the background what makes each target symmetric along an axis, wherever that fits best.",
    "input |> complete(objects(input), horizontal, red)",
    like="grid",
)
@add(
    "complete(grid: Grid, targets: List[Object], pattern: Each[Pattern], color: Each[Color] = auto, "
    "background: Color = background) -> Grid",
    "Completing: add on the background what a pattern asks for, in the target's colors or in `color`.",
    "input |> complete(objects(input), outline)",
    like="grid",
)
def complete(grid: Grid, targets: Objects, pattern: Each[str], color: Each[int] | None, background: int) -> Grid:
    def additions() -> Iterator[Object]:
        for each in targets:
            whole = completed(each, pattern(each), background)
            yield whole if color is None else whole.recolored(color(each))

    return draw(grid, additions(), on=~masks.filled(grid, background) & (layer_of(targets, size_of(grid)) < 0))


@add(
    "imitate(grid: Grid, fragments: Mask, templates: List[Grid], turn: Bool = false, scale: Bool = false, "
    "recolor: Bool = false) -> Grid",
    "Completing from templates: draw a whole one wherever the fragments show part of it.",
    "input |> imitate(filled(input), largest(objects(input, multicolor8)), turn: true)",
    cost=1.5,
    like="grid",
)
def imitate(grid: Grid, fragments: Mask, pictures: tuple[Grid, ...], turn: bool, scale: bool, recolor: bool) -> Grid:
    evidence = grids.only(fitted(fragments, size_of(grid)), grid)
    return draw(grid, templates.placements(evidence, pictures, turn, scale, recolor))


@add(
    "plug(grid: Grid, pieces: List[Object], holes: Mask, within: Mask = auto, turn: Bool = false, "
    "background: Color = background) -> Grid",
    "Move pieces so that they fill holes exactly, or stick out only `within`. Spare pieces and holes stay.",
    "input |> plug(parts(cells(red)), enclosed(cells(blue)))",
    cost=1.5,
    like="grid",
)
def plug(grid: Grid, pieces: Objects, holes: Mask, within: Mask | None, turn: bool, background: int) -> Grid:
    holes = fitted(holes, size_of(grid))
    laid = jigsaw.filling(pieces, holes, holes if within is None else fitted(within, size_of(grid)), turn)
    return replace(grid, tuple(pieces[place] for place in laid), laid.values(), None, background)


@add(
    "assemble(pieces: List[Object], turn: Bool = false) -> Grid",
    "The squarest solid rectangle that the pieces make, like a jigsaw. The largest piece is never turned.",
    "assemble(split(input, (1, 2)))",
    cost=1.5,
)
def assemble(pieces: Objects, turn: bool) -> Grid:
    laid = list(jigsaw.rectangle(pieces, turn).values())
    return layer_of(laid, laid[0].frame)
