"""The priors written plainly, over sets of cells, to check the vectorized ones against."""

import random

import numpy as np

STRAIGHT = [(-1, 0), (1, 0), (0, -1), (0, 1)]
AROUND = [*STRAIGHT, (-1, -1), (-1, 1), (1, -1), (1, 1)]


def random_grids(count, seed=0):
    chance = random.Random(seed)
    for _ in range(count):
        height, width = chance.randint(1, 8), chance.randint(1, 8)
        palette = chance.choice([[0, 1], [0, 0, 0, 1, 2], [0, 3, 3, 3], [4, 4, 5, 6]])
        image = np.array([chance.choices(palette, k=width) for _ in range(height)], np.int8)
        if chance.random() < 0.3:
            image[chance.randrange(height)] = image[:, chance.randrange(width)] = palette[-1]
        yield image


def cells_of(item):
    return {(item.top + r, item.left + c): int(color) for (r, c), color in np.ndenumerate(item.patch) if color >= 0}


def components(cells, steps, linked=lambda a, b: True):
    left, found = set(cells), []
    while left:
        part = [min(left)]
        left.remove(part[0])
        for row, column in part:
            for down, across in steps:
                if (cell := (row + down, column + across)) in left and linked(cell, (row, column)):
                    left.remove(cell)
                    part.append(cell)
        found.append(set(part))
    return found


def extent(cells):
    rows, columns = zip(*cells, strict=True)
    return min(rows), min(columns), max(rows), max(columns)


def box(cells, margin=0):
    top, left, bottom, right = extent(cells)
    return {(r, c) for r in range(top - margin, bottom + margin + 1) for c in range(left - margin, right + margin + 1)}


def abstract(image, name, background):
    height, width = image.shape
    color = {cell: int(value) for cell, value in np.ndenumerate(image)}
    steps = AROUND if name.endswith("8") else STRAIGHT
    regions = components(color, steps, lambda a, b: color[a] == color[b])
    figures = [part for part in regions if color[min(part)] != background]
    inside = {(r, c) for r, c in color if 0 < r < height - 1 and 0 < c < width - 1}
    ruled_rows = {r for r in range(height) if width > 1 and len(set(image[r])) == 1}
    ruled_columns = {c for c in range(width) if height > 1 and len(set(image[:, c])) == 1}
    parts = {
        "no_abstraction": [],
        "whole": [set(color)],
        "middle_vertical": [{x for x in color if x[1] < width // 2}, {x for x in color if x[1] >= (width + 1) // 2}],
        "middle_horizontal": [{x for x in color if x[0] < height // 2}, {x for x in color if 2 * x[0] >= height}],
        "multi_lines": components([(r, c) for r, c in color if r not in ruled_rows and c not in ruled_columns], steps),
        "regions": regions,
        "connected": figures,
        "inner": [part for part in regions if part in figures or part <= inside],
        "multicolor": components([x for x in color if color[x] != background], steps),
        "boxes": [box(part) for part in figures],
        "black": components([x for x in color if color[x] == 0], steps),
        "same_color": [{x for x in color if color[x] == c} for c in dict.fromkeys(color.values()) if c != background],
    }[name.rstrip("48")]
    return [{cell: color[cell] for cell in part} for part in parts if part]


def kind(cells):
    top, left, bottom, right = extent(cells)
    height, width, own = bottom - top + 1, right - left + 1, set(cells)
    if own == box(cells):
        names = {(True, True): "pixel", (True, False): "horizontal_line", (False, True): "vertical_line"}
        return names.get((height == 1, width == 1), "square" if height == width else "rectangle")
    if own in ({(top + n, left + n) for n in range(height)}, {(top + n, right - n) for n in range(height)}):
        return "diagonal_line"
    centers = [(r, c) for r, c in own if top < r < bottom and left < c < right]
    crosses = [{x for x in box(cells) if x[0] == r or x[1] == c} for r, c in centers]
    return "cross" if own in crosses else "irregular"


def symmetries(cells):
    top, left, bottom, right = extent(cells)
    mirrors = {
        "horizontal": lambda r, c: (r, left + right - c),
        "vertical": lambda r, c: (top + bottom - r, c),
        "diagonal": lambda r, c: (top + c - left, left + r - top),
        "antidiagonal": lambda r, c: (top + right - c, left + bottom - r),
        "central": lambda r, c: (top + bottom - r, left + right - c),
    }
    return tuple(name for name, to in mirrors.items() if {to(*x): color for x, color in cells.items()} == cells)


def holes(cells):
    return len(components(box(cells, 1) - set(cells), STRAIGHT)) - 1


def nearest_boundary(cells, height, width):
    top, left, bottom, right = extent(cells)
    gaps = [top, height - 1 - bottom, left, width - 1 - right]
    return STRAIGHT[gaps.index(min(gaps))]


def distance(first, second, diagonal):
    return min((max if diagonal else sum)([abs(a - c), abs(b - d)]) for a, b in first for c, d in second)


def spatial(first, second):
    ours, theirs = extent(first), extent(second)
    return [1 if theirs[axis] > ours[axis + 2] else -1 if theirs[axis + 2] < ours[axis] else 0 for axis in (0, 1)]


def normalized(cells):
    top, left, _, _ = extent(cells)
    return {(r - top, c - left): color for (r, c), color in cells.items()}
