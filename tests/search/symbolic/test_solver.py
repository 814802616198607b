"""The search on puzzles made from known rules, on budgets of steps."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from arcsearch.core.puzzle import Pair, Puzzle
from arcsearch.dsl.primitive import Section
from arcsearch.dsl.program import compile_program
from arcsearch.dsl.table import PRIMITIVES
from arcsearch.grammar.printer import format_source
from arcsearch.search.context import Context
from arcsearch.search.symbolic import agenda, budget
from arcsearch.search.symbolic.judge import Judge
from arcsearch.search.symbolic.scoring import order
from arcsearch.search.symbolic.solver import search
from arcsearch.search.symbolic.workspace import Workspace
from tests.search.symbolic import puzzles as p
from tests.search.symbolic.puzzles import is_right, made, solved, soonest
from tests.timing import AMPLE

PLENTY = 1_000_000  # steps, for a search that stops by itself
RULES = [  # and see test_mechanisms.py
    (p.noise, "flip(input, diagonal)"),
    (p.noise, "input |> recolor({blue: red, red: blue})"),
    (p.noise, "product(input, filled(input))"),
    (p.noise, "join([input, flip(input, horizontal)], horizontal)"),
    (p.noise, "input |> paint(cells(black), yellow) |> scale(2)"),
    (p.noise, "blank((1, area(cells(red)) + 1), red)"),
    (p.halves, "let h = panels(input)\nblank((5, 4)) |> paint(filled(h[0]) & filled(h[1]), green)"),
    (p.dots, "input |> paint(ray(cells(red), diagonals) - cells(red), azure)"),
    (p.figures, "input |> recolor(smallest(objects(input)), azure)"),
    (p.figures, "input |> rotate(objects(input), 90)"),
    (p.walled_any_side, "input |> move(parts(filled(input) - cells(gray)), nearest_edge(cells(gray)))"),
]


@pytest.mark.parametrize(("draw", "rule"), RULES)
def test_finds_the_rule_and_reports_a_program_that_gives_the_same_grids(draw, rule):
    puzzle, expected = made(draw, rule)
    for attempt in soonest(puzzle, expected)[0].programs:
        source = attempt.program.source
        assert (source[:2], format_source(source)) == ("# ", source)
        assert compile_program(source).run(puzzle.test[0], AMPLE).tolist() == attempt.test[0].grid.tolist()


def test_extend_is_found():
    puzzle, expected = made(p.dots, "input |> extend(objects(input), right, [green, azure])")
    assert "extend(" in soonest(puzzle, expected, without=frozenset({"deep-masks"}))[0].programs[0].program.source


def test_a_primitive_that_joins_the_table_is_found(monkeypatch):
    section = Section("New")
    section.add("riffle(mask: Mask) -> Mask", "The even rows, then the odd ones.", "riffle(cells(red))", like="mask")(
        lambda mask: np.vstack([mask[::2], mask[1::2]])
    )
    monkeypatch.setitem(PRIMITIVES, "riffle", section.primitives)
    puzzle, expected = made(p.confetti, "input |> paint(riffle(cells(red)), gray)", pairs=3)
    answer = solved(puzzle, PLENTY)  # it comes after every schema that is at all likely
    assert is_right(answer, expected) and "riffle(" in answer.programs[0].program.source


def test_a_job_that_overruns_is_broken_off_and_finished_later(monkeypatch):
    puzzle, expected = p.made(p.figures, "move(input, objects(input), o => down * size(o))")
    turns = order.job_turns
    monkeypatch.setattr(
        agenda, "job_turns", lambda *given: {job: each._replace(allowed=100) for job, each in turns(*given).items()}
    )
    answer, _ = p.soonest(puzzle, expected)
    assert max(each.runs for each in answer.programs[0].account.work if each.job.startswith("moving")) > 1


def test_the_bank_that_took_longest_is_never_dropped_for_room(monkeypatch):
    monkeypatch.setattr(agenda, "MAX_HELD_STEPS", 0)
    built, restock = [], Workspace.restock
    monkeypatch.setattr(Workspace, "restock", lambda self, done: built.append(self.problem) or restock(self, done))
    puzzle, _ = made(p.confetti, "paint(input, shift(cells(red), down), gray)")
    rng = np.random.default_rng(0)
    spoilt = [Pair(each.input, np.where(rng.random((8, 8)) < 0.1, np.int8(4), each.output)) for each in puzzle.train]
    p.solved(Puzzle(tuple(spoilt), puzzle.test), 60_000)
    assert len(set(built)) > 2 and built.count(built[0]) == 1


def test_a_size_that_sums_two_numbers_is_solved_for():
    def oblong(rng):
        return np.zeros(rng.integers(3, 12, 2))

    puzzle, expected = made(oblong, "blank((1, 2 * height(input) + 3 * width(input) - 1))", pairs=6)
    source = soonest(puzzle, expected)[0].programs[0].program.source
    assert compile_program(source).run(np.zeros((20, 31), np.int8), AMPLE).shape == (1, 132)


def test_a_short_fit_is_confident_whatever_the_budget():
    puzzle, _ = made(p.noise, "flip(input, diagonal)")
    first, second = solved(puzzle, PLENTY), solved(puzzle, 2 * PLENTY)
    assert (first.confident, first.programs[0].account.stop) == (True, "confident")
    assert (first.programs[0].program, first.programs[0].account) == (
        second.programs[0].program,
        second.programs[0].account,
    )


def unfinished_search():
    """All that a search reports when its steps end in the middle of its work."""
    puzzle, _ = made(p.figures, "let input = rotate(input, objects(input), 90); mark(input, objects(input), halo)", 2)
    return repr([(each.program, each.length, each.parts, each.account) for each in solved(puzzle, 4_000).programs])


def test_the_same_steps_give_the_same_answers_in_any_process():
    command = [sys.executable, "-c", "import tests.search.symbolic.test_solver as t; print(t.unfinished_search())"]
    here = unfinished_search()
    assert ("stop='steps'" in here, unfinished_search()) == (True, here)
    for seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        assert (
            subprocess.check_output(command, env=environment, cwd=Path(__file__).parents[3], text=True) == here + "\n"
        )


@pytest.mark.parametrize("limit", ["steps", "time"])
def test_a_budget_that_ends_right_after_a_find_still_reports_it_verified(limit, monkeypatch):
    puzzle, expected = made(p.noise, "product(input, filled(input))")
    consider = Judge.consider

    def ending(judge, finding):
        consider(judge, finding)
        if not finding.solution.wrong:
            monkeypatch.setattr(budget.Budget, "used", 1e9)
            raise budget.BudgetSpent(limit)

    monkeypatch.setattr(Judge, "consider", ending)
    best, *_ = search(puzzle, Context(AMPLE))
    assert (best.account.stop, best.train_passed, best.test[0].grid.tolist()) == (limit, 4, expected.tolist())


@pytest.mark.parametrize("mishap", [KeyboardInterrupt, MemoryError])
def test_a_fit_outlives_a_search_that_is_cut_short(mishap, monkeypatch):
    puzzle, expected = made(p.noise, "flip(input, vertical)")
    consider = Judge.consider

    def failing(judge, finding):
        consider(judge, finding)
        if not finding.solution.wrong:
            raise mishap

    monkeypatch.setattr(Judge, "consider", failing)
    attempts = []
    with pytest.raises(mishap):
        attempts.extend(search(puzzle, Context(AMPLE)))
    assert attempts[0].test[0].grid.tolist() == expected.tolist()


def test_a_huge_test_input_does_not_starve_small_pairs():
    rule = "input |> paint(halo(cells(red)), blue)"
    puzzle, expected = made(p.dots, rule)
    huge = np.tile(puzzle.test[0], (26, 26))[:256, :256].copy()
    answer = solved(Puzzle(puzzle.train, (huge,)), soonest(puzzle, expected)[1])
    assert is_right(answer, compile_program(rule).run(huge, AMPLE))
    assert sum(answer.programs[0].account.left_out.values()) >= 1


def test_a_huge_test_input_takes_none_of_the_steps():
    puzzle, _ = made(p.figures, "mark(input, objects(input), o => box(o, 1))")
    huge = [np.tile(puzzle.test[0], (19, 19))[:side, :side].copy() for side in (64, 256)]
    first, second = (solved(Puzzle(puzzle.train, (each,)), 6_000).programs[0] for each in huge)
    assert (first.program, first.account) == (second.program, second.account)


def test_contradictory_pairs_give_two_guesses_and_no_confidence():
    grid = np.array([[1, 0], [0, 0]], np.int8)
    answer = solved(Puzzle((Pair(grid, grid + 1), Pair(grid, grid + 2)), (grid,)), PLENTY)
    assert (any(each.fits for each in answer.programs), answer.confidence) == (False, 0)
    assert answer.programs[0].account.stop == "exhausted"
    assert answer.attempts[0][0].tolist() != answer.attempts[0][1].tolist()


def test_pairs_beyond_those_searched_are_still_verified():
    puzzle, expected = made(p.noise, "flip(input, vertical)", pairs=40)
    answer, steps = soonest(puzzle, expected)
    spoiled = Puzzle((*puzzle.train, Pair(puzzle.test[0], puzzle.test[0])), puzzle.test)
    assert (answer.programs[0].train_passed, solved(spoiled, steps).programs[0].train_passed) == (40, 40)


@pytest.mark.parametrize("seed", range(8))
def test_odd_puzzles_get_an_answer_and_no_exception(seed):
    rng = np.random.default_rng(seed)

    def grid(size=None):
        return rng.integers(0, rng.integers(1, 5), size or tuple(rng.integers(1, 5, 2))).astype(np.int8)

    inputs = [grid() for _ in range(rng.integers(1, 4))]
    puzzle = Puzzle(tuple(Pair(each, grid(each.shape if seed % 2 else None)) for each in inputs), (grid(), grid()))
    assert len(solved(puzzle, 4_000).attempts) == 2
