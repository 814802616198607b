"""Recognizing fragments as parts of templates."""

from collections.abc import Iterator, Sequence

import numpy as np

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import CLEAR, Grid, Vector, size_of
from arcsearch.priors.components import label
from arcsearch.priors.geometry import orientations, placed
from arcsearch.priors.objects import Object, colors_of

MAX_SCALE = 5
MAX_TRIALS = 200_000


def _variants(pictures: Sequence[Grid], turn: bool, scale: bool, frame: Vector) -> Iterator[Grid]:
    seen = set()
    for factor in range(1, MAX_SCALE + 1 if scale else 2):
        for picture in pictures:
            for image in orientations(picture) if turn else [picture]:
                identity = (factor, image.shape, image.tobytes())
                if identity not in seen and image.max() >= 0 and factor * min(image.shape) <= 2 * max(frame):
                    seen.add(identity)
                    yield image.repeat(factor, axis=0).repeat(factor, axis=1)


def _recolored(picture: Grid, seen: Grid) -> Grid | None:
    """The picture in the colors that `seen` shows, if each of its colors stands for a different single one."""
    both = (picture >= 0) & (seen >= 0)
    table = set(zip(picture[both].tolist(), seen[both].tolist(), strict=True))
    if not len(table) == len({old for old, _ in table}) == len({new for _, new in table}):
        return None
    colors = np.array([*range(10), CLEAR], np.int8)
    for old, new in table:
        colors[old] = new
    return colors[picture]


def placements(evidence: Grid, pictures: Sequence[Grid], turn: bool, scale: bool, recolor: bool) -> list[Object]:
    """Placed templates that explain the opaque cells of `evidence`, those that explain most first.

    A placement agrees with every fragment (8-connected part) that it meets, and covers each of them whole.
    No fragment is explained twice. Ties go to placements inside the grid, then to smaller and unturned ones.
    """
    frame = size_of(evidence)
    labels, count = label(evidence >= 0, diagonal=True)
    areas = np.bincount(labels.ravel(), minlength=count + 1)
    firsts = np.unique(labels, return_index=True)[1][-count:] if count else np.zeros(0, np.int64)
    anchors = np.stack(np.divmod(firsts, frame[1]), axis=1)
    anchor_colors = evidence.ravel()[firsts]

    found: list[tuple[tuple[int, ...], set[int], Object]] = []
    trials = 0
    for picture in _variants(pictures, turn, scale, frame):
        cells = np.argwhere(picture >= 0)
        own = picture[picture >= 0]
        # Each fragment's first cell must lie on some cell of the template.
        small = np.flatnonzero(areas[1:] <= len(cells))
        pairings = len(small) * len(own) if recolor else np.bincount(own, minlength=10)[anchor_colors[small]].sum()
        trials += int(pairings) * (1 + len(cells) // 100)
        if trials > MAX_TRIALS:
            raise Undefined("there are too many fragments and templates to compare")
        fragment, cell = np.nonzero((anchor_colors[small, None] == own) | recolor)
        fragment = small[fragment]
        corners = anchors[fragment] - cells[cell]
        margin = max(picture.shape)
        padded = placed(labels, (margin, margin), (frame[0] + 2 * margin, frame[1] + 2 * margin))
        under = padded[corners[:, :1] + cells[:, 0] + margin, corners[:, 1:] + cells[:, 1] + margin]
        whole = (under == fragment[:, None] + 1).sum(axis=1) == areas[fragment + 1]
        for (top, left), met in {
            tuple(at): row for at, row in zip(corners[whole].tolist(), under[whole], strict=True)
        }.items():
            fragments = set(met.tolist()) - {0}
            explained = int(np.count_nonzero(met))
            if explained != sum(areas[each] for each in fragments):
                continue
            seen = placed(evidence, (-top, -left), size_of(picture))
            drawn = _recolored(picture, seen) if recolor else picture
            if drawn is not None and not ((drawn >= 0) & (seen >= 0) & (drawn != seen)).any():
                outside = min(top, left, frame[0] - top - picture.shape[0], frame[1] - left - picture.shape[1]) < 0
                changed = len(set(colors_of(drawn)) - set(colors_of(picture))) if recolor else 0
                found.append(((-explained, outside, changed, len(found)), fragments, Object(drawn, (top, left), frame)))

    chosen = []
    used: set[int] = set()
    for _, fragments, placement in sorted(found, key=lambda entry: entry[0]):
        if not fragments & used:
            used |= fragments
            chosen.append(placement)
    return chosen
