"""A scene: the grids that `input` stands for, their goals, and the simple values that depend on them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import CLEAR, COLOR_NAMES, Grid, Ints, Mask, Vector, size_of
from arcsearch.dsl.primitives.grids import grid_color
from arcsearch.priors.objects import colors_of
from arcsearch.search.symbolic.budget import Budget
from arcsearch.search.symbolic.length import Term

T = TypeVar("T")
Bits = NDArray[np.uint64]
Grids = Sequence[Grid]


class Scene:
    """Training grids come first, then test grids. They are padded into one stack, so a primitive runs once for all.

    An enclosing scene may have named some values: colors, grids of the same sizes, and keys of any size.
    """

    def __init__(
        self,
        grids: Grids,
        backgrounds: Sequence[int],
        goals: Grids,
        budget: Budget,
        known_colors: Sequence[Term[Ints]] = (),
        known_grids: Sequence[Term[Grids]] = (),
        known_keys: Sequence[Term[Grids]] = (),
    ) -> None:
        self.grids, self.backgrounds, self.goals, self.budget = grids, list(backgrounds), goals, budget
        self.known_colors, self.known_grids, self.known_keys = known_colors, known_grids, known_keys
        self.sizes = [size_of(grid) for grid in grids]
        self.frame: Vector = (max(size[0] for size in self.sizes), max(size[1] for size in self.sizes))
        self.trained = len(goals)
        self.same_size = all(goal.shape == grid.shape for goal, grid in zip(goals, grids, strict=False))
        self._memo: dict[Any, Any] = {}

    def memo(self, key: Any, compute: Callable[[], T]) -> T:
        if key not in self._memo:
            self.budget.check()
            self._memo[key] = compute()
        value: T = self._memo[key]
        return value

    def each(self, function: Callable[..., T], *columns: Iterable[Any]) -> list[T] | None:
        """A function's value for every grid, or None if it is undefined for one."""
        self.budget.check()
        try:
            return list(map(function, *columns))
        except Undefined:
            return None

    def stacked(self, images: Sequence[NDArray[Any]]) -> NDArray[Any]:
        """Images of the grids' sizes as one array, padded with false or transparent cells."""
        dtype = images[0].dtype
        stack = np.full((len(self.grids), *self.frame), CLEAR if dtype == np.int8 else 0, dtype)
        for slot, image in zip(stack, images, strict=False):
            slot[: image.shape[0], : image.shape[1]] = image
        return stack

    def unstacked(self, stack: NDArray[Any]) -> list[NDArray[Any]]:
        return [image[:height, :width] for image, (height, width) in zip(stack, self.sizes, strict=True)]

    @cached_property
    def stack(self) -> Grid:
        return self.stacked(self.grids)

    @cached_property
    def goal(self) -> Grid:
        """The goals, stacked; transparent for the test grids."""
        return self.stacked(self.goals)

    @cached_property
    def inside(self) -> Mask:
        return self.stacked([np.ones(size, bool) for size in self.sizes])

    @cached_property
    def backdrop(self) -> Grid:
        return np.array(self.backgrounds, np.int8)[:, None, None]

    @cached_property
    def filled(self) -> Mask:
        return np.asarray((self.stack != self.backdrop) & (self.stack >= 0))

    @cached_property
    def vacant(self) -> Mask:
        return np.asarray(self.stack == self.backdrop)

    @cached_property
    def changed(self) -> Mask:
        return np.asarray((self.stack != self.goal) & (self.goal >= 0))

    @cached_property
    def word_starts(self) -> Ints:
        """The first 64-bit word of each grid's cells when packed, and then the number of words."""
        return np.cumsum([0, *(-(-height * width // 64) for height, width in self.sizes)])

    @cached_property
    def _packing(self) -> tuple[Ints, Bits]:
        cells = np.zeros(64 * self.word_starts[-1], np.int64)
        real = np.zeros(len(cells), bool)
        for index, start in enumerate(64 * self.word_starts[:-1]):
            # Changed cells go first, so that counting gains reads few words.
            found = np.flatnonzero(self.inside[index])
            found = found[np.argsort(~self.changed[index].ravel()[found], kind="stable")]
            cells[start : start + len(found)] = found + index * self.inside[0].size
            real[start : start + len(found)] = True
        return cells, np.packbits(real).view(np.uint64)

    def pack(self, masks: Mask) -> Bits:
        """Stacked masks, with any leading axes, as rows of words."""
        cells, real = self._packing
        flat = masks.reshape(*masks.shape[:-3], self.inside.size).take(cells, axis=-1)
        return np.packbits(flat, axis=-1).view(np.uint64) & real

    def unpack(self, bits: Bits) -> Mask:
        cells, real = self._packing
        kept = np.unpackbits(real.view(np.uint8)).view(bool)
        masks = np.zeros((*bits.shape[:-1], self.inside.size), bool)
        masks[..., cells[kept]] = np.unpackbits(np.ascontiguousarray(bits).view(np.uint8), axis=-1).view(bool)[
            ..., kept
        ]
        return masks.reshape(*bits.shape[:-1], *self.inside.shape)

    @cached_property
    def palettes(self) -> list[tuple[int, ...]]:
        """Each grid's colors other than its background, most common first."""
        pairs = zip(self.grids, self.backgrounds, strict=True)
        return [tuple(color for color in colors_of(grid) if color != skip) for grid, skip in pairs]

    def colors_in(self, least: int) -> list[int]:
        """The colors, background aside, that at least so many grids have."""
        return [color for color in range(10) if sum(color in palette for palette in self.palettes) >= least]

    @cached_property
    def common_colors(self) -> list[int]:
        return self.colors_in(len(self.grids))

    def constant(self, color: int) -> Term[Ints]:
        return Term(COLOR_NAMES[color], np.full(len(self.grids), color))

    @cached_property
    def roles(self) -> list[Term[Ints]]:
        """Colors named by what they do in each grid, where that is not one constant color."""
        found = [
            Term("background", np.array(self.backgrounds)),
            Term("color(input)", np.array(list(map(grid_color, self.grids, self.backgrounds)))),
        ]
        for removed in (None, *self.common_colors[:3]):
            palettes = [[color for color in palette if color != removed] for palette in self.palettes]
            source = "colors(input)" if removed is None else f"(colors(input) - {COLOR_NAMES[removed]})"
            for place in (0, -1, 1, 2, -2) if removed is None else (0, -1):
                if all(-len(palette) <= place < len(palette) for palette in palettes):
                    found.append(Term(f"{source}[{place}]", np.array([palette[place] for palette in palettes])))
        for text, corner in _CORNERS.items():
            found.append(Term(f"input[{text}]", np.array([grid[corner] for grid in self.grids])))
        found.append(
            Term("input[center(input)]", np.array([g[(len(g) - 1) // 2, (len(g.T) - 1) // 2] for g in self.grids]))
        )
        varying = [term for term in (*found, *self.known_colors) if len(set(term.values.tolist())) > 1]
        return distinct([found[0], *varying], lambda values: values.astype(np.int8).tobytes())

    @cached_property
    def base_colors(self) -> list[Term[Ints]]:
        """The colors whose cells are worth starting from."""
        constants = [self.constant(color) for color in self.colors_in(max(2, len(self.grids) // 3))]
        return constants + [role for role in self.roles if "(input)" in role.text and role.cost < 2.5]

    def cells(self, color: Term[Ints]) -> Term[Mask]:
        return Term(f"cells({color.text})", self.stack == color.values.astype(np.int8)[:, None, None])


_CORNERS = {"(0, 0)": (0, 0), "(bottom(input), 0)": (-1, 0), "(0, right(input))": (0, -1), "size(input) - 1": (-1, -1)}


def distinct(terms: Iterable[Term[T]], identity: Callable[[T], Any]) -> list[Term[T]]:
    """The cheapest term for each value, cheapest first."""
    kept: dict[Any, Term[T]] = {}
    for term in sorted(terms, key=lambda term: term.cost):
        kept.setdefault(identity(term.values), term)
    return list(kept.values())


def grids_identity(grids: Grids) -> tuple[tuple[int, bytes], ...]:
    return tuple([(len(grid), grid.tobytes()) for grid in grids])
