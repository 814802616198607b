"""Views that keep a part of the input: a crop, a panel, an overlay of panels, or a reduction."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, permutations

import numpy as np

from arcsearch.core.grid import Grid, Mask, same_grid
from arcsearch.dsl.conversions import mask_region
from arcsearch.dsl.primitives import layout, masks
from arcsearch.dsl.primitives.actions import crop
from arcsearch.dsl.primitives.completion import repair
from arcsearch.dsl.values import Objects
from arcsearch.priors.components import enclosed
from arcsearch.priors.geometry import STRAIGHT, flipped, placed
from arcsearch.priors.objects import Object, colors_of
from arcsearch.search.symbolic.length import Term, pair_text
from arcsearch.search.symbolic.mask_growth import atoms
from arcsearch.search.symbolic.population import Population, populations
from arcsearch.search.symbolic.scene import Grids, Scene
from arcsearch.search.symbolic.selection import singled_out

View = Term[Grids]


def view(text: str, grids: Grids | None) -> Iterator[View]:
    if grids is not None:
        yield Term(text, grids)


def _cropped(scene: Scene, text: str, regions: Sequence[Object], margins: Sequence[int]) -> Iterator[View]:
    for margin in margins:
        grids = scene.each(partial(crop, margin=margin), scene.grids, regions)
        if grids and (margin <= 0 or all(grid.min() >= 0 for grid in grids)):
            yield Term(f"crop(input, {text}{f', {margin}' if margin else ''})", grids)


def mask_cuts(scene: Scene) -> Iterator[View]:
    for text, stack in atoms(scene):
        own = scene.unstacked(stack)
        if regions := scene.each(mask_region, own):
            yield from _cropped(scene, text, regions, (0, -1, 1))
            yield from view(f"compact(input, {text})", scene.each(layout.compact, scene.grids, own))
            yield from _repaired(scene, text, own, regions)
        variants: dict[str, Mask] = {
            f"enclosed({text})": enclosed(stack),
            f"fits({text}, (2, 2))": masks.fits(stack, (2, 2)),
        }
        variants[f"filled(input) - {text}"] = scene.filled & ~stack
        variants[f"interior({text})"] = masks.interior(stack)
        variants[f"between({text})"] = masks.between(stack)
        variants[f"~ray({text}, straight) - {text}"] = ~masks.ray(stack, STRAIGHT) & ~stack & scene.inside
        for name, variant in variants.items():
            if regions := scene.each(mask_region, scene.unstacked(variant)):
                yield from _cropped(scene, name, regions, (0,))
                yield from view(
                    f"compact(input, {name})", scene.each(layout.compact, scene.grids, scene.unstacked(variant))
                )


def _repaired(scene: Scene, text: str, unknown: Sequence[Mask], regions: Sequence[Object]) -> Iterator[View]:
    """What a patch of one color hides."""
    sized = all(region.size == goal.shape for region, goal in zip(regions, scene.goals, strict=False))
    if sized and scene.budget.allows("completion") and all(2 * each.area > each.patch.size for each in regions):
        for pattern in ("symmetry", "period"):
            if repaired := scene.each(partial(repair, pattern=pattern), scene.grids, unknown):
                yield from view(
                    f"repair(input, {text}, {pattern}) |> crop({text})", scene.each(crop, repaired, regions)
                )


def reductions(scene: Scene, source: View) -> Iterator[View]:
    text, grids = source
    yield from view(f"squeeze({text})", scene.each(layout.squeeze, grids))
    for axis in ("horizontal", "vertical"):
        yield from view(f"squeeze({text}, {axis})", scene.each(partial(layout.squeeze, axis=axis), grids))
    yield from view(f"unit({text})", scene.each(layout.unit, grids))


def corner_cuts(scene: Scene) -> Iterator[View]:
    """Windows of the goals' one size."""
    if len({goal.shape for goal in scene.goals}) > 1:
        return
    size = np.array(scene.goals[0].shape)
    room = np.array(scene.sizes) - size
    corners = {
        "(0, 0)": room * 0,
        f"size(input) - {pair_text(size)}": room,
        f"(size(input) - {pair_text(size)}) / 2": room // 2,
    }
    corners |= {f"(0, width(input) - {size[1]})": room * (0, 1), f"(height(input) - {size[0]}, 0)": room * (1, 0)}
    for text, stack in atoms(scene):
        if regions := scene.each(mask_region, scene.unstacked(stack)):
            corners[f"position({text})"] = np.array([each.position for each in regions])
            corners[f"center({text}) - {pair_text(size // 2)}"] = (
                np.array([each.center for each in regions]) - size // 2
            )
    for text, places in corners.items():
        if (places >= 0).all() and (places <= room).all():
            windows = [placed(grid, tuple(-at), tuple(size)) for grid, at in zip(scene.grids, places, strict=True)]
            yield Term(f"crop(input, rect({text}, {pair_text(size)}))", windows)


def part_lists(scene: Scene, source: View) -> Iterator[Term[list[Objects]]]:
    """The ways to cut a view into panels."""
    text, grids = source
    if ruled := scene.each(lambda grid, background: layout.panels(grid, None, background), grids, scene.backgrounds):
        yield Term(f"panels({text})", ruled)
    counts = {
        ((len(grid) + 1) // len(goal), (len(grid.T) + 1) // len(goal.T))
        for grid, goal in zip(grids, scene.goals, strict=False)
    }
    counts |= {
        (len(grid) // len(goal), len(grid.T) // len(goal.T)) for grid, goal in zip(grids, scene.goals, strict=False)
    }
    for count in sorted(counts)[:3]:
        if 1 < count[0] * count[1] <= 16 and (equal := scene.each(partial(layout.split, parts=count), grids)):
            yield Term(f"split({text}, {count})", equal)
    if len({goal.shape for goal in scene.goals}) == 1 and len(counts) > 1:
        height, width = scene.goals[0].shape
        if equal := scene.each(lambda grid: layout.split(grid, (len(grid) // height, len(grid.T) // width)), grids):
            yield Term(f"split({text}, size({text}) / {(height, width)})", equal)


def panel_cuts(scene: Scene, parts: Term[list[Objects]]) -> Iterator[View]:
    text, lists = parts
    patches = [tuple(item.patch for item in items) for items in lists]
    fewest = min(map(len, lists))
    for place in (*range(min(fewest, 6)), -1):
        yield Term(f"{text}[{place}]", [each[place] for each in patches])
    for axis in ("horizontal", "vertical") if max(map(len, lists)) == fewest == 2 else ():
        folded = [(first, flipped(second, axis)) for first, second in patches]
        yield from overlays(scene, f"[{text}[0], flip({text}[1], {axis})]", folded)
    yield from overlays(scene, text, patches)
    if all(len(each) == fewest for each in lists) and 2 < fewest <= 5 and patches[0][0].shape == scene.goals[0].shape:
        for order in permutations(range(fewest)):
            stacked = (
                layout.overlay(tuple(each[i] for i in order), b)
                for each, b in zip(patches, scene.backgrounds, strict=True)
            )
            if all(same_grid(goal, grid) for goal, grid in zip(scene.goals, stacked, strict=False)):
                chosen = [tuple(each[i] for i in order) for each in patches]
                yield from islice(overlays(scene, f"map({list(order)}, i => {text}[i])", chosen), 1)
                break


def overlays(scene: Scene, text: str, patches: Sequence[tuple[Grid, ...]]) -> Iterator[View]:
    yield from view(f"overlay({text})", scene.each(layout.overlay, patches, scene.backgrounds))
    yield from view(
        f"overlay(reverse({text}))", scene.each(layout.overlay, [each[::-1] for each in patches], scene.backgrounds)
    )


def object_cuts(scene: Scene, p: Population, unguided: int) -> Iterator[View]:
    """Crops to one object: those that look most like the goals, and then the plainest choices."""
    trained = list(zip(p.objects[: p.trained], p.example.tolist(), strict=False))
    choices = [(0, choice) for choice in singled_out(p, unguided)]
    for margin in (0, -1, 1):
        sized, exact = np.zeros((2, len(p)), bool)
        for index, (item, example) in enumerate(trained):
            goal = scene.goals[example]
            if sorted((item.height + 2 * margin, item.width + 2 * margin)) == sorted(goal.shape):
                sized[index] = True
                exact[index] = same_grid(crop(scene.grids[example], item, margin), goal) or same_grid(item.patch, goal)
        for wanted in (exact, sized):
            if len(set(p.example[wanted].tolist())) == scene.trained:
                choices += [(margin, choice) for choice in singled_out(p, 3, wanted)]
    for margin, (text, objects) in choices:
        yield from _cropped(scene, text, objects, (margin,))
        if not margin and any(item.area < item.patch.size for item in objects):
            alone = [
                np.where(item.solid, item.patch, np.int8(b)) for item, b in zip(objects, scene.backgrounds, strict=True)
            ]
            yield Term(f"select(input, {text}) |> crop({text})", alone)


def object_colors(scene: Scene, tier: int) -> Iterator[Term[np.ndarray]]:
    """Colors of single objects that agree with the main color of each goal."""
    mains = np.array([colors_of(goal)[0] for goal in scene.goals] + [-1] * (len(scene.grids) - scene.trained))
    if len(set(mains[: scene.trained].tolist())) > 1:
        for p in populations(scene, tier):
            for text, objects in singled_out(p, 2, p.colors == mains[p.example]):
                yield Term(f"color({text})", np.array([item.color for item in objects]))
