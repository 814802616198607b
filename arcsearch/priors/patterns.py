"""Finding what repeats in a grid, by sliding one image over another."""

from collections.abc import Iterator, Sequence

import numpy as np

from arcsearch.core.grid import CLEAR, Grid, Ints, Mask, Vector, color_counts, size_of
from arcsearch.priors.components import mask_objects
from arcsearch.priors.geometry import AXES, flipped, orientations, placed, turned

CONTEXT = 2  # the width of the ring of cells by which a gap is recognized elsewhere
MAX_GAPS = 8
MAX_PERIODS = 60
NOISY_AGREEMENT = 0.7  # the share of cells that must agree for a noisy grid to count as regular


def overlaps(fixed: Mask, moving: Mask) -> Ints:
    """Cells in common, summed over the first axis, for every placement of `moving` on `fixed`.

    Entry (r, c) is for the placement at (r - height + 1, c - width + 1), with the size of `moving`.
    """
    size = (fixed.shape[-2] + moving.shape[-2] - 1, fixed.shape[-1] + moving.shape[-1] - 1)
    padded = (-(-size[0] // 8) * 8, -(-size[1] // 8) * 8)  # transforms of prime length are slow
    spectrum = np.fft.rfft2(fixed, padded) * np.fft.rfft2(moving[..., ::-1, ::-1], padded)
    return np.rint(np.fft.irfft2(spectrum.sum(axis=0), padded)[: size[0], : size[1]]).astype(np.int64)


def agreement(fixed: Grid, moving: Grid) -> tuple[Ints, Ints]:
    """For every placement, how many known cells agree and how many disagree. Transparent cells are unknown."""
    colors = np.flatnonzero(color_counts(moving)).astype(np.int8)[:, None, None]
    same = overlaps(fixed == colors, moving == colors)
    return same, overlaps(fixed[None] >= 0, moving[None] >= 0) - same


def agreement_within(fixed: Grid, moving: Grid) -> Ints:
    """The cells that agree, for each position at which `moving` lies wholly within `fixed`."""
    return agreement(fixed, moving)[0][len(moving) - 1 : len(fixed), len(moving.T) - 1 : len(fixed.T)]


def placement(index: int, scores: Ints, moving: Grid) -> Vector:
    """The position that a flat index into the result of `overlaps` stands for."""
    row, column = divmod(index, scores.shape[1])
    return row - moving.shape[0] + 1, column - moving.shape[1] + 1


def _best_placements(known: Grid, image: Grid, count: int) -> Iterator[tuple[int, Vector]]:
    same, different = agreement(known, image)
    support = np.where(different == 0, same, 0)
    for index in np.argsort(-support, axis=None, kind="stable")[:count].tolist():
        if support.flat[index]:
            yield int(support.flat[index]), placement(index, support, image)


def _fill(known: Grid, copies: Sequence[tuple[int, Vector]]) -> Grid:
    """Fill unknown cells from placed copies (an orientation and a position), always from the first that helps."""
    size = size_of(known)
    progress = True
    while progress and (gaps := known < 0).any():
        progress = False
        images = orientations(known)
        for orientation, at in copies:
            copy = placed(images[orientation], at, size)
            if (gaps & (copy >= 0)).any():
                known, progress = np.where(gaps, copy, known), True
                break
    return known


def fill_by_period(known: Grid) -> Grid:
    """Fill unknown cells by the translations that never contradict the known ones, best supported first."""
    found = [(support, at) for support, at in _best_placements(known, known, MAX_PERIODS) if at != (0, 0)]
    return _fill(known, [(0, at) for support, at in found if 4 * support >= found[0][0]])


def fill_by_symmetry(known: Grid) -> Grid:
    """Fill unknown cells by mirror images and turns about any center, then from places that look the same."""
    found = [
        (support, orientation, at)
        for orientation, image in enumerate(orientations(known))
        if orientation
        for support, at in _best_placements(known, image, 1)
    ]
    enough = np.count_nonzero(known >= 0) / 4
    copies = [(orientation, at) for support, orientation, at in sorted(found, reverse=True) if support >= enough]
    return _fill_by_context(_fill(known, copies)) if copies else known


def _fill_by_context(known: Grid) -> Grid:
    gaps = mask_objects(np.zeros_like(known), known < 0, diagonal=True)
    for gap in gaps if len(gaps) <= MAX_GAPS else ():
        corner = (gap.top - CONTEXT, gap.left - CONTEXT)
        size = (gap.height + 2 * CONTEXT, gap.width + 2 * CONTEXT)
        context = placed(known, (-corner[0], -corner[1]), size)
        hole = placed(gap.solid, (CONTEXT, CONTEXT), size)
        best, filling = 0, known
        for image in orientations(known):
            same, different = agreement(image, context)
            merit = np.where(overlaps(image[None] >= 0, hole[None]) == gap.area, same - different, 0)
            if merit.max() > best:
                row, column = placement(int(merit.argmax()), merit, context)
                best, filling = merit.max(), placed(image, (corner[0] - row, corner[1] - column), size_of(known))
        known = np.where(gap.mask, filling, known)
    return known


def symmetrized(layer: Grid, symmetry: str) -> Grid:
    """The layer with its mirror image (or its three turns, for `rotation`) added where they coincide most."""
    image = turned(layer, 1) if symmetry not in AXES else flipped(layer, symmetry)
    same, different = agreement(layer, image)
    rows, columns = np.indices(same.shape)
    rows, columns = rows - image.shape[0] + 1, columns - image.shape[1] + 1
    skew = layer.shape[0] - layer.shape[1]
    # A mirror image may not also slide along its mirror.
    true_motion = {
        "horizontal": rows == 0,
        "vertical": columns == 0,
        "diagonal": rows + columns == 0,
        "antidiagonal": rows - columns == skew,
    }.get(symmetry, True)
    merit = np.where(true_motion, same - 2 * different, CLEAR)
    if merit.max() <= 0:
        return layer
    at = placement(int(merit.argmax()), merit, image)
    orientation = 1 + list(AXES).index(symmetry) if symmetry in AXES else 6
    return _fill(layer, [(orientation, at)])


def _side_period(lines: Grid) -> int:
    """The step at which lines agree best; a multiple of a shorter step must do clearly better to be preferred."""
    likeness = [float((lines[step:] == lines[:-step]).mean()) for step in range(1, len(lines) // 2 + 1)]
    good = (step for step, share in enumerate(likeness, 1) if share >= max(NOISY_AGREEMENT, max(likeness) - 0.03))
    return next(good, len(lines))


def denoised(grid: Grid, pattern: str) -> Grid:
    """Each cell given the color that most of its repeats, or of its mirror images, have. A tie changes nothing."""
    votes = (grid[..., None] == np.arange(10)).astype(np.int32)
    if pattern == "period":
        rows, columns = np.indices(size_of(grid))
        classes = rows % _side_period(grid), columns % _side_period(grid.T)
        totals = np.zeros_like(votes)
        np.add.at(totals, classes, votes)
        totals = totals[classes]
    else:
        images = [image for image in orientations(grid) if image.shape == grid.shape]
        totals = sum(
            ((each[..., None] == np.arange(10)) for each in images if (each == grid).mean() >= NOISY_AGREEMENT),
            0 * votes,
        )
    return np.where(grid < 0, grid, (2 * totals + votes).argmax(axis=-1).astype(np.int8))
