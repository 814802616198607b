"""Connected components, over leading batch axes."""

import numpy as np
from numpy.typing import NDArray

from arcsearch.core.grid import CLEAR, Grid, Mask, color_counts, size_of
from arcsearch.priors.objects import Object

_NEIGHBORS = {False: np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], bool), True: np.ones((3, 3), bool)}


def label(mask: Mask, diagonal: bool) -> tuple[NDArray[np.int32], int]:
    """Number the components from 1, with no number used twice in the batch, and count them."""
    from scipy import ndimage

    # One tall image with an empty row after each member labels several times faster than a 3-D array.
    height, width = size_of(mask)
    stacked = np.zeros((*mask.shape[:-2], height + 1, width), bool)
    stacked[..., :height, :] = mask
    labels = np.empty(stacked.shape, np.int32)
    if not labels.size:
        return labels[..., :height, :], 0
    count = ndimage.label(stacked.reshape(-1, width), _NEIGHBORS[diagonal], output=labels.reshape(-1, width))
    return labels[..., :height, :], int(count)


def reached(seeds: Mask, within: Mask, diagonal: bool = False) -> Mask:
    """The components of `within` that hold a seed."""
    labels, count = label(within, diagonal)
    seeded = np.zeros(count + 1, bool)
    seeded[labels[np.broadcast_to(seeds, labels.shape)]] = True
    seeded[0] = False
    return seeded[labels]


def rim(size: tuple[int, int]) -> Mask:
    mask = np.ones(size, bool)
    mask[1:-1, 1:-1] = False
    return mask


def enclosed(walls: Mask) -> Mask:
    """Cells outside the walls with no 4-connected way to the edge."""
    free = ~walls
    return free & ~reached(rim(size_of(walls)), free)


def labelled_objects(grid: Grid, labels: NDArray[np.int32]) -> tuple[Object, ...]:
    """One object for each label above 0, in reading order of their first cells."""
    from scipy import ndimage

    frame = size_of(grid)
    boxes = ndimage.find_objects(labels)
    found = []
    for number, box in enumerate(boxes, 1):
        if box is not None:
            patch = grid[box]
            if patch.size > 1:
                patch = np.where(labels[box] == number, patch, np.int8(CLEAR))
            found.append(Object(patch, (box[0].start, box[1].start), frame))
    return tuple(sorted(found, key=lambda each: (each.top, each.left + each.solid.tobytes().find(1))))


def one_color_objects(grid: Grid, diagonal: bool, skip: int = CLEAR) -> tuple[Object, ...]:
    colors = np.array([color for color in np.flatnonzero(color_counts(grid)) if color != skip], np.int8)
    labels, _ = label(grid == colors[:, None, None], diagonal)
    return labelled_objects(grid, labels.sum(axis=0, dtype=np.int32))


def mask_objects(grid: Grid, mask: Mask, diagonal: bool) -> tuple[Object, ...]:
    return labelled_objects(grid, label(mask & (grid >= 0), diagonal)[0])
