"""Which masks go into the bank, and in what order."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from arcsearch.core.grid import Mask
from arcsearch.dsl.primitives import masks as m
from arcsearch.priors.components import enclosed
from arcsearch.priors.geometry import AROUND, AXES, DIAGONALS, DIRECTIONS, STRAIGHT, flipped, shifted
from arcsearch.priors.objects import colors_of
from arcsearch.search.symbolic.bank import Bank
from arcsearch.search.symbolic.length import Term, color_text
from arcsearch.search.symbolic.scene import Scene, distinct

GROUPS = {
    "straight": STRAIGHT,
    "diagonals": DIAGONALS,
    "around": AROUND,
    **{axis: steps for axis, steps in AXES.items() if axis != "central"},
}
WAYS = {**{name: (step,) for name, step in DIRECTIONS.items()}, **GROUPS}
BATCH_CELLS = 600_000  # small enough to stay in cache and to let the clock be checked often


def union_of(parts: dict[tuple[int, int], Mask], steps: Sequence[tuple[int, int]]) -> Mask:
    union = parts[steps[0]]
    for step in steps[1:]:
        union = union | parts[step]
    return union


def atoms(scene: Scene) -> list[Term[Mask]]:
    """The masks that all others grow from."""

    def find() -> list[Term[Mask]]:
        found = [Term("filled(input)", scene.filled), Term("cells(background)", scene.vacant)]
        found += map(scene.cells, scene.base_colors)
        return unique(found)

    return scene.memo("atoms", find)


def unique(terms: Sequence[Term[Mask]]) -> list[Term[Mask]]:
    return distinct((term for term in terms if term.values.any()), lambda mask: mask.tobytes())


def plain_masks(scene: Scene) -> list[Term[Mask]]:
    """Masks of single colors, of places, and of agreement between the input and its images."""
    found = [*atoms(scene), *map(scene.cells, [*map(scene.constant, scene.colors_in(1)), *scene.roles])]
    for name, grids in scene.known_grids:
        stack = scene.stacked(grids)
        found.append(Term(f"filled({name})", m.filled(stack, scene.backdrop)))  # type: ignore[arg-type]
        found.append(Term(f"same(input, {name})", m.same(scene.stack, stack)))
        found.append(Term(f"(filled(input) ^ filled({name}))", scene.filled ^ found[-2].values))
        found.append(Term(f"(filled(input) | filled({name}))", scene.filled | found[-3].values))
        found += [Term(f"cells({color_text(c)}, {name})", stack == c) for c in colors_of(grids[0])[:3]]
    for name, step in DIRECTIONS.items():
        found.append(Term(f"same(input, shift(input, {name}))", m.same(scene.stack, shifted(scene.stack, step))))
    for axis in usable_axes(scene):
        found.append(
            Term(f"same(input, flip(input, {axis}))", m.same(scene.stack, flip_each(scene, scene.stack, axis)))
        )
    return found + _places(scene)


def _places(scene: Scene) -> list[Term[Mask]]:
    rows, columns = np.indices(scene.frame)
    heights, widths = np.array(scene.sizes).T[:, :, None, None]
    tests = {"r == c": rows == columns, "r + c == right(input)": rows + columns == widths - 1}
    tests |= {"(r + c) % 2 == 0": (rows + columns) % 2 == 0, "r < c": rows < columns, "r > c": rows > columns}
    for name, place, extent, side, last in (
        ("r", rows, heights, "height", "bottom"),
        ("c", columns, widths, "width", "right"),
    ):
        tests[f"{name} < {side}(input) / 2"] = place < extent // 2
        tests[f"{name} == {side}(input) / 2"] = place == extent // 2
        tests[f"{name} > {side}(input) / 2"] = place > extent // 2
        tests[f"({last}(input) - {name}) % 2 == 0"] = (extent - 1 - place) % 2 == 0
        tests |= {f"{name} % {n} == {k}": place % n == k for n, k in ((2, 0), (2, 1), (3, 0), (3, 1), (3, 2))}
        tests |= {f"{name} == {k}": place == k for k in (1, 2)} | {f"{name} < {k}": place < k for k in (2, 3)}
    found = [Term(f"where((r, c) => {text})", test & scene.inside) for text, test in tests.items()]
    found.append(Term("border(everywhere())", m.border(scene.inside)))
    found.append(Term("corners(everywhere())", m.corners(scene.inside)))
    for name in ("up", "down", "left", "right", "horizontal", "vertical"):
        found.append(Term(f"border(everywhere(), {name})", m.border(scene.inside, WAYS[name])))
    return found


def usable_axes(scene: Scene) -> list[str]:
    square = all(height == width for height, width in scene.sizes)
    return [axis for axis in AXES if square or not axis.endswith("diagonal")]


def flip_each(scene: Scene, stack: np.ndarray, axis: str) -> np.ndarray:
    """Flip within each grid's own size, not the padded frame."""
    result = stack.copy()
    for index, (height, width) in enumerate(scene.sizes):
        result[..., index, :height, :width] = flipped(stack[..., index, :height, :width], axis)
    return result


def _local_steps(scene: Scene, masks: Mask) -> Iterator[tuple[str, Mask]]:
    moved = {step: shifted(masks, step) for step in AROUND}
    for name, step in DIRECTIONS.items():
        yield f"shift({{}}, {name})", moved[step]
    for name, steps in GROUPS.items():
        suffix = "" if name == "around" else f", {name}"
        near = union_of(moved, steps)
        yield f"halo({{}}{suffix})", near & ~masks
        if not name.endswith("diagonal"):
            yield f"near({{}}{suffix})", near
        if name in ("around", "straight", "horizontal", "vertical"):
            inner = m.interior(masks, steps)
            yield f"interior({{}}{suffix})", inner
            yield f"border({{}}{suffix})", masks & ~inner
    for name in ("around", "straight"):
        counts = m.neighbor_counts(masks, GROUPS[name])
        for least in (2, 3, 4):
            yield f"near({{}}, {name}, {least})", counts >= least
    yield "corners({})", m.corners(masks)
    yield "enclosed({})", enclosed(masks)
    yield "box({})", m.box(masks)
    for size in ((2, 2), (3, 3)):
        yield f"fits({{}}, {size})", m.fits(masks, size)


def _long_steps(scene: Scene, masks: Mask) -> Iterator[tuple[str, Mask]]:
    free = {step: m.sweep(masks, step) for step in AROUND}
    stopped = {step: m.sweep(masks, step, ~scene.filled) for step in AROUND}
    for name, steps in WAYS.items():
        yield f"ray({{}}, {name})", union_of(free, steps)
        yield f"ray({{}}, {name}, until: filled(input))", union_of(stopped, steps)
    spans = {step: free[step] & free[-step[0], -step[1]] & ~masks for step in AROUND}
    for name, steps in GROUPS.items():
        yield "between({})" if name == "straight" else f"between({{}}, {name})", union_of(spans, steps)


def _wide_steps(scene: Scene, masks: Mask) -> Iterator[tuple[str, Mask]]:
    for axis in usable_axes(scene):
        yield f"flip({{}}, {axis})", flip_each(scene, masks, axis)
    for name, (rows, columns) in DIRECTIONS.items():
        yield f"shift({{}}, 2 * {name})", shifted(masks, (2 * rows, 2 * columns))
    yield "flood({}, cells(background))", m.flood(masks, scene.vacant)
    yield "flood({}, filled(input))", m.flood(masks, scene.filled)
    yield "box({}, 1)", m.box(masks, 1)
    yield "box({}, -1)", m.box(masks, -1)


def grow(bank: Bank, seeds: Sequence[Term[Mask]], negated: bool, wide: bool = True) -> None:
    """Add every one-operation mask of the seeds."""
    scene = bank.scene
    count = max(1, BATCH_CELLS // scene.inside.size)
    for start in range(0, len(seeds), count):
        batch = seeds[start : start + count]
        texts, costs = [term.text for term in batch], np.array([term.cost for term in batch])
        masks = np.stack([term.values for term in batch]) & scene.inside
        for steps in (_local_steps, _long_steps, _wide_steps)[: 3 if wide else 2]:
            for template, grown in steps(scene, masks):
                bank.add_batch(template, texts, costs, grown, negated)


def grow_pairs(bank: Bank) -> None:
    """Add the masks made of two colors, and those that need one grid at a time."""
    scene = bank.scene
    seeds = atoms(scene)[:8]
    texts, costs = [term.text for term in seeds], np.array([term.cost for term in seeds])
    masks = np.stack([term.values for term in seeds])
    for text, other in seeds:
        operations: dict[str, Callable[[Mask], Mask]] = {
            f"flood({{}}, {text})": partial(m.flood, within=other),
            f"({{}} | {text})": other.__or__,
        }
        if text != "cells(background)":
            for name in ("straight", "diagonals"):
                operations[f"between({{}}, {name}, {text})"] = partial(m.between, directions=GROUPS[name], other=other)
            stopped = {step: m.sweep(masks, step, ~other) for step in AROUND}
            for name in ("up", "down", "left", "right", "straight", "diagonals", "horizontal", "vertical"):
                bank.add_batch(f"ray({{}}, {name}, until: {text})", texts, costs, union_of(stopped, WAYS[name]), False)
        for template, operation in operations.items():
            bank.add_batch(template, texts, costs, operation(masks), negated=True)
    for text, stack in seeds[:4]:
        for side in (1, 2):
            if found := scene.each(partial(m.largest_rect, min_side=side), scene.unstacked(stack)):
                bank.add([Term(f"largest_rect({text}{', 2' * (side - 1)})", scene.stacked(found))], negated=True)


def grow_rings(bank: Bank) -> None:
    scene = bank.scene
    for text, stack in atoms(scene)[:6]:
        for diagonal in (True, False):
            steps = scene.stacked([m.steps_from(mask, diagonal) for mask in scene.unstacked(stack)])
            forms = [(0, 2), (0, 3), *((every, first) for every in (2, 3, 4) for first in range(every))]
            suffix = "" if diagonal else ", diagonal: false"
            bank.add(
                [
                    Term(f"rings({text}, {every}, {first}{suffix})", m.at_steps(steps, every, first))
                    for every, first in forms
                ]
            )


def promising(bank: Bank, count: int, done: set[str]) -> list[Term[Mask]]:
    """Masks to grow further: cheap ones, and those that lie on or beside the cells that change."""
    scene = bank.scene
    words = scene.word_starts[scene.trained]
    bits = bank.bits[:words]
    sizes = np.bitwise_count(bits).sum(axis=0, dtype=np.float32)
    zone = scene.pack(scene.changed | m.near(scene.changed))[:words]
    changed = scene.pack(scene.changed)[:words]
    precision = np.bitwise_count(bits & zone[:, None]).sum(axis=0) / sizes
    overlap = np.bitwise_count(bits & changed[:, None]).sum(axis=0)
    likeness = 2 * overlap / (sizes + np.bitwise_count(changed).sum())
    dense = sizes / np.bitwise_count(scene.pack(scene.inside)[:words]).sum()
    order = np.argsort(bank.costs - 1.5 * precision - 2 * likeness + 2 * dense, kind="stable")
    chosen = [index for index in order[: count + len(done)] if bank.text(index) not in done][:count]
    return bank.terms(np.array(chosen, np.int64))
