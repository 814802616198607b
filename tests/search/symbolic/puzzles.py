"""Seeded grids, and puzzles made of them by a known rule."""

import math

import numpy as np

from arcsearch.core.puzzle import Pair, Puzzle
from arcsearch.dsl.program import compile_program
from arcsearch.search.context import Context
from arcsearch.search.ranking import choose
from arcsearch.search.symbolic.solver import search
from tests.dsl.helpers import grid as picture
from tests.timing import AMPLE

SHAPES = [picture(each) for each in ("1", "11", "10/11", "11/11", "111/010", "111/101/111")]


def made(draw, rule, pairs=4, turn=0):
    """The puzzle, and the answer to its test input. Each grid lies `turn` quarters further round than the last."""
    rng, program = np.random.default_rng(1), compile_program(rule)
    grids = [np.ascontiguousarray(np.rot90(draw(rng), turn * n), np.int8) for n in range(pairs + 1)]
    (test, expected), *train = [(grid, program.run(grid, AMPLE)) for grid in grids]
    return Puzzle(tuple(Pair(*each) for each in train), (test,)), expected


def solved(puzzle, steps, **options):
    return choose(list(search(puzzle, Context(math.inf, steps=steps, **options))), puzzle)


def is_right(answer, expected):
    return answer.programs[0].fits and np.array_equal(answer.attempts[0][0], expected)


def soonest(puzzle, expected, **options):
    """The first right answer as the budget grows, and that budget. It spares the search for a shorter program."""
    for steps in (2_000, 6_000, 18_000, 54_000, 162_000):
        if is_right(answer := solved(puzzle, steps, **options), expected):
            return answer, steps
    raise AssertionError(f"it found only:\n{answer.programs[0].program.source}")


def laid_out(rng, patches, across=2, room=7):
    """Each patch somewhere in a room of its own."""
    grid = np.zeros(rng.integers(across * room, across * room + 2, 2), np.int8)
    for slot, cells in zip(rng.permutation(across**2), patches, strict=False):
        top, left = np.multiply(divmod(slot, across), room) + 1 + rng.integers(room - 1 - np.array(cells.shape))
        grid[top : top + cells.shape[0], left : left + cells.shape[1]] = cells
    return grid


def figures(rng):
    """Four different figures in different colors."""
    colors = rng.permutation([1, 2, 3, 4, 6, 7])
    return laid_out(rng, [SHAPES[shape] * color for shape, color in zip(rng.permutation(6)[:4], colors, strict=False)])


def speckled(rng):
    grid = figures(rng)
    return np.where((grid == 0) & (rng.random(grid.shape) < 0.1), 5, grid)


def with_sample(rng):
    """A small picture, new in each grid, above a gray frame that holds two red dots."""
    grid = np.zeros((16, rng.integers(12, 15)), np.int8)
    grid[:3, 1:4] = rng.choice([1, 3, 4, 6], (3, 3))
    grid[5:] = 5
    grid[6:-1, 1:-1] = 0
    grid[[8, 12], rng.integers(3, 9, 2)] = 2
    return grid


def dots_and_bars(rng):
    return laid_out(rng, [2 * SHAPES[each] for each in (0, 0, 0, 0, 1, 1, 3)], across=4, room=4)


def walled(rng):
    grid = figures(rng)
    grid[-1] = 5
    return grid


def walled_any_side(rng):
    return np.rot90(walled(rng), rng.integers(4))


def dots(rng):
    grid = np.zeros((rng.integers(11, 14), 12), np.int8)
    grid[rng.permutation([1, 5, 9])[:2], rng.permutation([1, 5, 9])[:2]] = 2
    return grid


def dot(rng):
    return 2 * (np.arange(225) == rng.integers(225)).reshape(15, 15)


def noise(rng):
    return rng.choice([0, 0, 1, 2, 3], (4, 4))


def confetti(rng):
    return rng.choice([0, 0, 1, 2], (8, 8))


def walled_confetti(rng):
    return np.vstack([confetti(rng), np.full(8, 5)])


def colorful(rng):
    return rng.integers(1, 10, (7, 7)) * (rng.random((7, 7)) < 0.6)


def halves(rng):
    left, right = (rng.integers(0, 2, (5, 4)) * color for color in (1, 2))
    return np.hstack([left, np.full((5, 1), 5), right])


def worn_wallpaper(rng):
    grid = np.tile(rng.integers(1, 9, rng.integers(2, 5, 2)), (8, 8))[:15, :16]
    return grid * (rng.random(grid.shape) < 0.7)


def ruled(rng):
    """Nine panels with a few red and blue cells."""
    grid = rng.choice([0, 0, 0, 0, 1, 2], (14, 14))
    grid[4::5] = grid[:, 4::5] = 5
    return grid


def with_legend(rng):
    old, new = rng.permutation([1, 2, 3, 4, 6, 7, 9, 5]).reshape(2, 4)
    grid = np.zeros((10, 10), np.int8)
    grid[:8:2, 0], grid[:8:2, 1] = old, new
    grid[4:9, 3:9] = rng.choice([*old, *new], (5, 6))
    return grid


def with_fragments(rng):
    """One whole figure, new in each grid, and the red middles and blue corners of two more, turned."""
    whole = picture("133/323/333") * (rng.random((3, 3)) < 0.7)
    whole[0, 0], whole[1, 1], whole[2, 2] = 1, 2, 3
    return laid_out(rng, [whole, *(np.rot90(whole * (whole < 3), turns) for turns in rng.integers(1, 4, 2))])


def maze(rng):
    grid = rng.choice([0, 0, 0, 5], (9, 9))
    grid[0, rng.integers(9)] = 2
    return grid


def crowd(rng):
    """Blue figures, and two gray dots far apart."""
    grid = laid_out(rng, [SHAPES[each] for each in rng.integers(1, 5, 16)], across=4, room=6)
    grid[0, 6 * rng.integers(2)] = grid[rng.integers(13, 17), 18] = grid[6, 0] = 5
    return grid


def marked_noise(rng):
    grid = rng.integers(0, 4, (7, 7))
    grid[tuple(rng.integers(1, 6, 2))] = 5
    return grid


def broken_square(rng):
    """Three pieces, which make a square in just one way."""
    square = picture(
        rng.choice(["1122/1322/1332/1133", "1112/1222/3323/3333", "1111/2112/2222/3333", "1222/1122/1332/3333"])
    )
    inks = rng.permutation(np.arange(1, 10))
    pieces = [(square == n)[(square == n).any(axis=1)][:, (square == n).any(axis=0)] * inks[n] for n in (1, 2, 3)]
    return laid_out(rng, pieces)


def with_hint(rng):
    grid, (top, left) = np.zeros((16, 16), np.int8), rng.integers(2, 5, 2)
    figure, inks = SHAPES[rng.choice([2, 4])], rng.permutation([1, 2, 3, 4, 6, 7])
    grid[top : top + 2, left : left + len(figure.T)] = inks[0] * figure
    grid[tuple(rng.integers(7, 9, 2))] = inks[1]
    return grid


def two_colored_dots(rng):
    grid = np.zeros((13, 13), np.int8)
    for ink, away in zip(rng.permutation([1, 2, 3, 4]), rng.permutation([2, 4, 6])[:2], strict=False):
        grid[6 - away, 6 + rng.integers(-away, away + 1)] = ink
    return grid
