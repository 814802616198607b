"""For each mechanism, a puzzle that needs it."""

import numpy as np
import pytest
from msgspec.structs import replace

from arcsearch.core.errors import InputError
from arcsearch.core.puzzle import Pair, Puzzle
from arcsearch.dsl.program import compile_program
from arcsearch.search.symbolic.bank import scope
from arcsearch.search.symbolic.mechanisms import MECHANISMS
from arcsearch.search.symbolic.schemas import catalogue
from arcsearch.search.symbolic.scoring.weights import weights
from tests.search.symbolic import puzzles as p
from tests.timing import AMPLE

# These can often do another's work at length. With them off, a verdict does not hang on the learned order.
ROUNDABOUT = frozenset(
    {"deep-masks", "stages", "facing", "parts", "preparing", "windows", "chains", "relations", "shaping", "library"}
    | {"placing", "copy-outlines", "spacings"}
)
PUZZLES = {
    "conjunctions": (p.confetti, "paint(input, shift(cells(red), down) & shift(cells(blue), left), gray)"),
    "deep-masks": (p.dots, "paint(input, ray(ray(cells(red), down_left), up), gray)"),
    "layers": (p.colorful, "paint(input, cells(black), flip(input, horizontal))"),
    "object-masks": (p.dots_and_bars, "paint(input, box(least(objects(input))), azure)"),
    "marks": (p.figures, "mark(input, objects(input), o => box(o, 1))"),
    "moves": (p.figures, "move(input, objects(input), o => down * size(o))"),
    "slides": (p.walled, "slide(input, parts(filled(input) - cells(gray)), down)"),
    "stamps": (p.dots, 'stamp(input, objects(input), "1...3/..7../.8.../4...6/..9..")'),
    "completion": (p.worn_wallpaper, "repair(input, cells(black), period)"),
    "templates": (
        p.with_fragments,
        "let whole = most(objects(input, multicolor8)); imitate(input, filled(input) - whole, whole, turn: true)",
    ),
    "selection": (p.figures, "crop(input, largest(objects(input), by: bottom))"),
    "summaries": (p.figures, "summarize(objects(input))"),
    "inverses": (p.confetti, "paint(input, shift(cells(red), down_left), gray) |> tile((3, 3))"),
    "parts": (p.ruled, "edit(input, panels(input), input => paint(input, flip(cells(red), vertical), yellow))"),
    "facing": (
        p.walled_confetti,
        "facing(input, nearest_edge(cells(gray)), input => paint(input, shift(cells(red), up) & cells(blue), azure))",
        4,
        1,
    ),
    "keys": (
        p.with_legend,
        "let legend = filter(objects(input, multicolor8), o => area(o) == 2)\n"
        "recolor(input, table(legend, o => colors(o)[0], o => colors(o)[1]))",
    ),
    "tallies": (p.noise, "picture((3, 3), (r, c) => if r * 3 + c < area(cells(red)) then blue else black)"),
    "rings": (p.dot, "paint(input, rings(cells(red), 3), red)"),
    "fixed-points": (p.maze, "settle(input, input => paint(input, near(cells(red), diagonals) & cells(black), red))"),
    "preparing": (p.speckled, "let input = erase(input, cells(gray))\nslide(input, objects(input), down)"),
    "windows": (
        p.with_sample,
        "stamp(input, parts(cells(red)), largest(objects(input, multicolor8), by: o => count(colors(o))))\n"
        "|> crop(cells(gray), -1)",
    ),
    "chains": (p.noise, "pad(tile(input, (1, 2)))"),
    "relations": (
        p.figures,
        "recolor(input, objects(input), o => color(reverse(objects(input))[index(o, objects(input))]))",
    ),
    "shaping": (p.figures, "mark(input, objects(input), o => ray(box(o) - o, around, until: filled(input)))"),
    "offsets": (p.marked_noise, "shift(input, position(cells(gray)), wrap: true)"),
    "placing": (
        p.with_hint,
        "let bar = blank((2, area(filled(input))), red)\n"
        "blank(size(input)) |> draw(place(bar, size(input) - size(bar) - 1))",
    ),
    "jigsaws": (p.broken_square, "assemble(objects(input, same_color))"),
    "copy-outlines": (
        p.with_hint,
        "mark(input, smallest(objects(input)), o => reflect(largest(objects(input)), o, central))",
    ),
    "spacings": (
        p.two_colored_dots,
        "mark(input, objects(input), o => rings(middle(everywhere()), 0, distance(o, middle(everywhere()))))",
    ),
    "stages": (
        p.figures,
        "let input = mark(input, objects(input), o => box(o, 1))\npaint(input, cells(black), flip(input, vertical))",
    ),
}


def test_every_mechanism_has_a_puzzle():
    assert {*PUZZLES, "habits", "library", "near-fits"} == set(MECHANISMS)


@pytest.mark.parametrize("mechanism", PUZZLES)
def test_a_puzzle_is_solved_by_its_mechanism_and_not_without_it(mechanism):
    puzzle, expected = p.made(*PUZZLES[mechanism])
    answer, steps = p.soonest(puzzle, expected, without=ROUNDABOUT - {mechanism})
    best = answer.programs[0]
    assert mechanism in {*best.stage.split("+"), *(part.mechanism for part in best.parts)}, best.program.source
    without = p.solved(puzzle, steps, without=ROUNDABOUT | {mechanism})
    assert not p.is_right(without, expected), without.programs[0].program.source
    assert mechanism not in {part.mechanism for each in without.programs for part in each.parts}


def test_habits_tell_against_a_fit():
    """They make no part of a program. In the pairs the red figure is also the largest, but not in the test input."""

    def ragged(rng):
        return p.laid_out(rng, [2 * p.SHAPES[rng.choice([2, 4, 5])], p.SHAPES[0]])

    puzzle, _ = p.made(ragged, "crop(input, cells(red))")
    test = p.laid_out(np.random.default_rng(0), [2 * p.SHAPES[2], np.ones((3, 4), np.int8)])
    puzzle, expected = Puzzle(puzzle.train, (test,)), 2 * p.SHAPES[2]
    answer, steps = p.soonest(puzzle, expected, without=ROUNDABOUT)
    without = p.solved(puzzle, steps, without=ROUNDABOUT | {"habits"})
    assert [each.fits for each in without.programs] == [True, True]
    assert answer.programs[1].confidence < without.programs[1].confidence / 4


def test_a_schema_from_the_library_is_used(monkeypatch):
    mined = replace(weights(), schemas={"Mask": ["halo(ray(middle(?atom@4), ?side), diagonals)"]})
    monkeypatch.setattr(scope, "weights", lambda: mined)
    puzzle, expected = p.made(p.dots, "paint(input, halo(ray(middle(filled(input)), up), diagonals), gray)")
    answer, steps = p.soonest(puzzle, expected, without=ROUNDABOUT - {"library"})
    assert "library" in {part.mechanism for part in answer.programs[0].parts}
    assert not p.is_right(p.solved(puzzle, steps, without=ROUNDABOUT), expected)


@pytest.mark.parametrize("text", ["shadow(?atom)", "halo(?nothing)", "area(?atom)", "halo("])
def test_a_schema_in_the_weights_that_cannot_be_used_is_named(text):
    with pytest.raises(InputError, match="the weights hold the schema"):
        catalogue.mined("library_mask", (text,))


def test_a_rule_that_misses_one_faulty_pair_gives_an_attempt():
    puzzle, expected = p.made(
        lambda rng: rng.choice([0, 0, 1, 2], (14, 14)), "paint(input, shift(cells(red), down) & cells(black), gray)"
    )
    given, wanted = puzzle.train[0].input, puzzle.train[0].output
    faulty = Pair(given, np.where(np.random.default_rng(5).random(given.shape) < 0.4, given, wanted))
    puzzle = Puzzle((faulty, *puzzle.train[1:]), puzzle.test)
    answer = p.solved(puzzle, 120_000, without=ROUNDABOUT)
    assert any(np.array_equal(each, expected) for each in answer.attempts[0]) and not answer.confident
    assert 3 in [each.train_passed for each in answer.programs]


def test_the_second_attempt_is_a_rule_that_the_pairs_cannot_tell_from_the_first():
    """In the pairs the red figure is also the largest. In the test input it is not."""

    def with_red(rng, red=5):
        return p.laid_out(
            rng, [2 * p.SHAPES[red], *(p.SHAPES[n] * rng.choice([1, 3, 4]) for n in rng.permutation([0, 1, 2, 4])[:3])]
        )

    puzzle, _ = p.made(with_red, "move(input, parts(cells(red)), down)")
    test = with_red(np.random.default_rng(0), red=0)
    answer = p.solved(Puzzle(puzzle.train, (test,)), 15_000, without=ROUNDABOUT)
    by_color = compile_program("move(input, parts(cells(red)), down)").run(test, AMPLE)
    assert [each.fits for each in answer.programs] == [True, True] and not answer.confident
    assert any(np.array_equal(each, by_color) for each in answer.attempts[0])


def test_plain_rules_need_no_mechanism():
    puzzle, expected = p.made(p.dots, "paint(input, halo(cells(red)), blue)")
    assert p.soonest(puzzle, expected, without=frozenset(MECHANISMS))[0].programs[0].parts == ()
