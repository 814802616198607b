"""Views that report a number or a class: a count as cells, a bar for each object, or one picture for each case."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from arcsearch.core.grid import Grid, Ints
from arcsearch.dsl.primitives import layout
from arcsearch.priors.attributes import symmetric
from arcsearch.priors.objects import colors_of
from arcsearch.search.symbolic.cuts import View, view
from arcsearch.search.symbolic.formulas import formulas, numbers
from arcsearch.search.symbolic.length import Term, color_text, picture_text
from arcsearch.search.symbolic.scene import Scene

MAX_CELLS = 36


def counted_cells(scene: Scene, size: Term[Ints], colors: list[Term[Ints]]) -> Iterator[View]:
    """Goals whose first cells in reading order have one color, and the rest another."""
    if (
        max(goal.size for goal in scene.goals) > MAX_CELLS
        or not 0 < size.values.min() <= size.values.max() <= MAX_CELLS
    ):
        return
    options = [*colors, *map(scene.constant, range(10))]
    for rest in (0, *set(scene.backgrounds) - {0}):
        counts = [int(np.count_nonzero(goal != rest)) for goal in scene.goals]
        inks = [set(goal.ravel()[:count].tolist()) for goal, count in zip(scene.goals, counts, strict=True)]
        ink = next(
            (
                each
                for each in options
                if all(own <= {color} for own, color in zip(inks, each.values.tolist(), strict=False))
            ),
            None,
        )
        for text, values in (
            formulas(scene, counts) if ink and ink.text != color_text(rest) and len(set(counts)) > 1 else ()
        ):
            assert ink is not None
            grids = [
                np.where(np.arange(height * width).reshape(height, width) < count, color, rest).astype(np.int8)
                for (height, width), count, color in zip(size.values.tolist(), values, ink.values, strict=True)
            ]
            place = "c" if size.values[:, 0].max() == 1 else f"r * column({size.text}) + c"
            yield Term(
                f"picture({size.text}, (r, c) => if {place} < {text} then {ink.text} else {color_text(rest)})", grids
            )


def bar_charts(scene: Scene) -> Iterator[View]:
    """One bar for each color, as long as that color has cells, longest first."""
    for text, palettes in (
        ("colors(input)", scene.palettes),
        ("colors(everywhere())", [colors_of(grid) for grid in scene.grids]),
    ):
        if scene.goals[0].size < len(palettes[0]) or len(palettes[0]) not in scene.goals[0].shape:
            continue
        bars = [
            tuple(np.full((int((grid == c).sum()), 1), c, np.int8) for c in each)
            for grid, each in zip(scene.grids, palettes, strict=True)
        ]
        joined = scene.each(partial(layout.join, axis="horizontal"), bars)
        chart = f"join(map({text}, c => blank((area(cells(c)), 1), c)), horizontal)"
        for name, rests in (("black", [0] * len(bars)), ("background", scene.backgrounds)) if joined else ():
            yield from view(
                f"overlay([{chart}], {name})", scene.each(layout.overlay, [(each,) for each in joined or ()], rests)
            )


def cases(scene: Scene) -> Iterator[View]:
    """Goals that are a few small pictures, told apart by one fact about the input. Some picture must recur."""
    pictures = [picture_text(goal.tolist()) for goal in scene.goals]
    if not 1 < len(set(pictures)) < scene.trained or max(goal.size for goal in scene.goals) > MAX_CELLS:
        return
    for text, keys in _facts(scene):
        table: dict[str, Grid] = dict(zip(keys, scene.goals, strict=False))
        written = {key: picture_text(goal.tolist()) for key, goal in table.items()}
        if (
            len(table) < scene.trained
            and set(keys) <= set(table)
            and [written[key] for key in keys[: scene.trained]] == pictures
        ):
            entries = ", ".join(f"{key}: {picture}" for key, picture in written.items())
            yield Term(f"{{{entries}}}[{text}]", [table[key] for key in keys])


def _facts(scene: Scene) -> Iterator[tuple[str, list[str]]]:
    for text, values in numbers(scene)[:60]:
        yield text, list(map(str, values.tolist()))
        yield f"{text} > 1", [str(value > 1).lower() for value in values.tolist()]
    for text, values in scene.roles:
        yield text, list(map(color_text, values.tolist()))
    for axis in ("horizontal", "vertical", "central"):
        yield f"symmetric(input, {axis})", [str(symmetric(grid, axis)).lower() for grid in scene.grids]
    if scene.inside[0].size <= MAX_CELLS:
        outlines = [picture_text(np.where(mask, 1, -1).tolist()) for mask in scene.unstacked(scene.filled)]
        yield "filled(input)", [f"filled({outline}, clear)" for outline in outlines]
