"""The expressions that enumeration starts from: constants, those of the puzzle first, and the sketch's own parts."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import CLEAR, COLOR_NAMES, Grid
from arcsearch.core.puzzle import Puzzle
from arcsearch.dsl import terms, types
from arcsearch.dsl.program import Compiled
from arcsearch.dsl.table import CONSTANTS
from arcsearch.dsl.types import Type
from arcsearch.grammar import tree
from arcsearch.priors.background import background
from arcsearch.priors.components import mask_objects, one_color_objects
from arcsearch.search.symbolic.sketch.dependence import HOLE, free_names, walk

MAX_PICTURES = 60
MAX_PICTURE_CELLS = 49
MAX_PARTS = 60
MAX_GRIDS = 12  # that constants are drawn from
_FIGURE_ABSTRACTIONS = ("connected4", "connected8", "multicolor8", "multicolor4", "same_color")


class Leaf(NamedTuple):
    node: tree.Expr
    cost: int
    whole_only: bool = False  # worth trying as the whole filling, but too rare to build on


def _number(value: int) -> tree.Expr:
    return tree.Number(value) if value >= 0 else tree.Operation("-", (tree.Number(-value),))


class Leaves:
    def __init__(self, sketch: Compiled, puzzle: Puzzle) -> None:
        self._sketch = sketch
        self._pairs = puzzle.train[:MAX_GRIDS]
        self._grids = [grid for pair in self._pairs for grid in (pair.input, pair.output)]

    def of_type(self, type_: Type, is_goal: bool) -> Iterator[Leaf]:
        if type_ == types.COLOR:
            yield from self._colors()
        elif type_ == types.INT:
            yield from self._numbers()
        elif type_ == types.VECTOR and is_goal:
            for size in dict.fromkeys(pair.output.shape for pair in self._pairs):
                yield Leaf(tree.Operation("(,)", tuple(map(_number, size))), 2, True)
        elif type_ == types.GRID and is_goal:
            yield from (Leaf(picture, 3, True) for picture in self._pictures)
        elif type_ == Type("Table", (types.COLOR, types.COLOR)):
            yield from self._color_map()
        elif type_ == types.ABSTRACTION:
            yield from (Leaf(tree.Name(name), 1) for name in _FIGURE_ABSTRACTIONS)
        for name, constant in CONSTANTS.items():
            if constant.type == type_:
                is_rare = type_ in (types.COLOR, types.ABSTRACTION)
                yield Leaf(tree.Name(name), 1 + is_rare, is_rare and name != "clear")
        yield from (Leaf(node, 2) for node in self._parts.get(type_, ()))

    def _colors(self) -> Iterator[Leaf]:
        """Those in most grids first, since a rule's constants recur."""
        counts = Counter(color for grid in self._grids for color in np.unique(grid).tolist())
        for color, count in counts.most_common():
            yield Leaf(tree.Name(COLOR_NAMES[color]), 1 if count >= len(self._pairs) else 2)

    def _numbers(self) -> Iterator[Leaf]:
        yield from (Leaf(_number(value), 1) for value in (1, 0, 2))
        yield from (Leaf(_number(value), 2) for value in (3, -1, 4, 5, 6))
        sides = [side for grid in self._grids for side in grid.shape]
        for value in (*range(7, 11), -2, -3, 90, 180, 270, *sorted(set(sides))):
            yield Leaf(_number(value), 2, True)
        yield from (Leaf(_number(value), 3, True) for value in (*range(11, 31), *range(-4, -11, -1), 100))

    def _color_map(self) -> Iterator[Leaf]:
        table: dict[int, int] = {}
        for pair in self._pairs:
            if pair.input.shape == pair.output.shape:
                changed = pair.input != pair.output
                table.update(zip(pair.input[changed].tolist(), pair.output[changed].tolist(), strict=True))
        if table:
            old, new = zip(*sorted(table.items()), strict=True)
            yield Leaf(tree.Table(*(tuple(tree.Name(COLOR_NAMES[c]) for c in side) for side in (old, new))), 2, True)

    @cached_property
    def _pictures(self) -> list[tree.Picture]:
        """The small figures in the grids and in what changes, those that recur first."""
        patches: list[Grid] = []
        for grid in self._grids:
            backdrop = background(grid)
            figures = (*mask_objects(grid, grid != backdrop, True), *one_color_objects(grid, True, skip=backdrop))
            patches += [grid, *(each.patch for each in figures[:MAX_PICTURES])]
        for pair in self._pairs:
            if pair.input.shape == pair.output.shape:
                changes = mask_objects(pair.output, pair.input != pair.output, True)
                patches += [each.patch for each in changes[:MAX_PICTURES]]
        counts = Counter(
            tuple("".join("." if cell == CLEAR else str(cell) for cell in row) for row in patch.tolist())
            for patch in patches
            if patch.size <= MAX_PICTURE_CELLS
        )
        return [tree.Picture(rows) for rows, _ in counts.most_common(MAX_PICTURES)]

    @cached_property
    def _parts(self) -> dict[Type, list[tree.Expr]]:
        """What the author wrote once is likely to be needed again. The bank drops those out of a hole's scope."""
        written = {id(node) for node in tree.walk(self._sketch.tree)}
        found: dict[Type, list[tree.Expr]] = {}
        for term in walk(self._sketch.term):
            if isinstance(term, terms.Apply | terms.Invoke | terms.Collect | terms.Literal):
                node, parts = term.node, found.setdefault(term.type, [])
                is_whole = isinstance(node, tree.Expr) and id(node) in written and len(parts) < MAX_PARTS
                if is_whole and isinstance(node, tree.Expr) and not free_names(term) & {HOLE, terms.PIPED}:
                    parts.append(node)
        return found
