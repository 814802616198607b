"""Fitting pieces into holes. A set of cells is one integer, with a bit for each cell in reading order."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import Grid, Mask, Vector, size_of
from arcsearch.priors.components import label
from arcsearch.priors.geometry import turned
from arcsearch.priors.objects import Object

MAX_PIECES, MAX_CELLS, MAX_TRIALS = 60, 4_096, 30_000
Laid = dict[int, Object]  # by a piece's place in the list


class _Pose(NamedTuple):
    patch: Grid
    cells: list[list[int]]
    bits: int


def _bits(mask: Mask) -> int:
    return int.from_bytes(np.packbits(mask, axis=None, bitorder="little").tobytes(), "little")


class _Board:
    def __init__(self, pieces: Sequence[Object], size: Vector, turning: Sequence[bool], is_snug: bool) -> None:
        if len(pieces) > MAX_PIECES or size[0] * size[1] > MAX_CELLS:
            raise Undefined(f"at most {MAX_PIECES} pieces are fitted together, in {MAX_CELLS:,} cells")
        self.size, self.trials, self._is_snug = size, 0, is_snug
        self._pieces = pieces
        self._poses = [list(self._posed(piece, turns)) for piece, turns in zip(pieces, turning, strict=True)]
        self._order = sorted(range(len(pieces)), key=lambda place: -pieces[place].area)

    def _posed(self, piece: Object, turns: bool) -> Iterator[_Pose]:
        patches = (turned(piece.patch, quarters) for quarters in range(4 if turns else 1))
        for patch in {(len(each), each.tobytes()): each for each in patches}.values():
            if piece.area and len(patch) <= self.size[0] and len(patch.T) <= self.size[1]:
                wide = np.zeros((len(patch), self.size[1]), bool)
                wide[:, : len(patch.T)] = patch >= 0
                # A piece that may not stick out can cover the first open cell only with its own first.
                yield _Pose(patch, np.argwhere(wide)[: 1 if self._is_snug else None].tolist(), _bits(wide))

    def _placings(self, piece: int, holes: int, free: int) -> list[tuple[int, Grid, Vector]]:
        """Those that cover the first hole cell, the deepest in the holes first."""
        (height, width), found = self.size, []
        row, column = divmod((holes & -holes).bit_length() - 1, width)
        for patch, cells, bits in self._poses[piece]:
            self.trials += len(cells)
            for top, left in ((row - down, column - across) for down, across in cells):
                if 0 <= top <= height - len(patch) and 0 <= left <= width - len(patch.T):
                    found.append((bits << top * width + left, patch, (top, left)))
        if self.trials > MAX_TRIALS:
            raise Undefined("there are too many ways to try the pieces")
        return sorted((each for each in found if not each[0] & ~free), key=lambda each: -(each[0] & holes).bit_count())

    def covering(self, holes: int, free: int, laid: Laid) -> Laid | None:
        if not holes:
            return laid
        spare = [place for place in self._order if place not in laid]
        if sum(self._pieces[place].area for place in spare) < holes.bit_count():
            return None
        # Of pieces with one shape it is enough to try the first.
        shapes = {tuple(pose.bits for pose in self._poses[place]): place for place in reversed(spare)}
        for place in sorted(shapes.values(), key=spare.index):
            for bits, patch, at in self._placings(place, holes, free):
                more = laid | {place: Object(patch, at, self.size)}
                if found := self.covering(holes & ~bits, free & ~bits, more):
                    return found
        return None


def filling(pieces: Sequence[Object], holes: Mask, room: Mask, turn: bool) -> Laid:
    """All the holes filled at once; or failing that, one after another, each that the pieces left can fill."""
    board = _Board(pieces, size_of(holes), [turn] * len(pieces), is_snug=not (room & ~holes).any())
    free = _bits(room | holes)
    if (laid := board.covering(_bits(holes), free, {})) is not None:
        return laid
    labels, count = label(holes, diagonal=False)
    laid = {}
    for number in range(1, count + 1) if count > 1 else ():
        laid = board.covering(_bits(labels == number) & free, free, laid) or laid
        for each in laid.values():
            free &= ~_bits(each.mask)
    return laid


def rectangle(pieces: Sequence[Object], turn: bool) -> Laid:
    """The squarest that the pieces make. The largest is never turned."""
    area, largest = sum(each.area for each in pieces), max(pieces, key=lambda each: each.area, default=None)
    sizes = [(height, area // height) for height in range(1, min(area, MAX_CELLS) + 1) if not area % height]
    trials = 0
    for size in sorted(sizes, key=sum):
        board = _Board(pieces, size, [turn and each is not largest for each in pieces], is_snug=True)
        board.trials, whole = trials, (1 << area) - 1
        if laid := board.covering(whole, whole, {}):
            return laid
        trials = board.trials
    raise Undefined("the pieces make no rectangle")
