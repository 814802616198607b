import math

import msgspec
import pytest

from arcsearch.bench.training import judging, ordering
from arcsearch.bench.training.fitting import Trainer, encoded, fitted
from arcsearch.bench.training.lessons import Guess, Lesson, Station, Turning
from arcsearch.bench.training.words import word_costs
from arcsearch.core.puzzle import Task
from arcsearch.dsl.expressions.lowering import lowered
from arcsearch.dsl.program import compile_program
from arcsearch.search.symbolic.scoring import order
from arcsearch.search.symbolic.scoring.weights import BUILT_IN, Weights, weighed


def program(source):
    return lowered(compile_program(source).term, {})


def lesson(moves):
    """Objects are moved where the counts are kept, and marked elsewhere. Marking takes longer on large grids."""
    signs, jobs = {"counts kept": float(moves), "size": 0.5 * moves}, ["moving of pieces", "marking of pieces"]
    way = [Station(signs, jobs, frozenset([jobs[not moves]]))]
    turnings = [Turning("canvas", {"unlike": 0.1}, True), Turning("canvas", {"unlike": 0.9}, False)]
    guesses = [Guess((), {"doubt": 0.0}, way, turnings, True), Guess((), {"doubt": 1.0}, [], [])]
    return Lesson(guesses, [(signs, {jobs[0]: 800, jobs[1]: 7_800 if moves else 800})])


LESSONS = [lesson(number % 2) for number in range(200)]


def test_a_word_is_cheap_where_programs_use_it():
    common = [program("input |> paint(halo(cells(red)), blue)")] * 30
    words, contexts = word_costs([*common, *[program("input |> paint(corners(filled(input)), blue)")] * 3])
    assert words["halo: Mask"] < words["corners: Mask"]
    assert contexts["halo mask"]["cells: Mask"] < 0 < contexts["halo mask"][""]


def test_a_name_counts_as_the_words_that_it_stands_for():
    named, plain = "let m = cells(red)\ninput |> paint(halo(m), blue)", "input |> paint(halo(cells(red)), blue)"
    assert word_costs([program(named)] * 20) == word_costs([program(plain)] * 20)


def test_the_job_that_was_needed_under_the_same_signs_comes_first(monkeypatch):
    monkeypatch.setattr(order, "weights", lambda: Weights(jobs=ordering.job_odds(LESSONS)))
    for moves in (0, 1):
        station = lesson(moves).guesses[0].stations[0]
        delays = order.job_turns(station.jobs, station.signs)
        assert {min(delays, key=delays.get)} == station.needed


def test_steps_are_predicted_from_the_signs():
    model = ordering.usual_steps(LESSONS)["marking of pieces"]
    predicted = [math.exp(weighed(model, lesson(moves).work[0][0])) for moves in (0, 1)]
    assert predicted == pytest.approx([1, 8], rel=0.1)


def test_what_went_wrong_is_doubted():
    assert ordering.problem_odds(LESSONS)["canvas"]["unlike"] < -2
    assert judging.confidence(LESSONS)["doubt"] < -2


def test_a_fold_is_searched_with_weights_that_never_saw_it(monkeypatch):
    sources = {"a": "flip(input, vertical)", "b": "squeeze(input)"}
    seen = {}
    monkeypatch.setattr(Trainer, "lessons", lambda _, tasks, given: seen.update({tasks[0].id: given}) or {})
    trainer = Trainer({name: program(each) for name, each in sources.items()}, 1, 1, print)
    lessons = {name: Lesson([], [({}, {f"job {name}": 5_000})]) for name in sources}
    lessons["b+a"] = Lesson([], [({}, {"job made of both": 5_000})])
    trainer.cross_validated([Task(name, None, ()) for name in sources], lessons, 2)
    assert [("flip: Grid" in each.words, list(each.steps)) for each in seen.values()] == [
        (False, ["job b"]),
        (True, ["job a"]),
    ]


def test_weights_are_written_a_line_an_entry():
    for weights in (fitted({}, {}), msgspec.json.decode(BUILT_IN.read_bytes(), type=Weights)):
        assert msgspec.json.decode(encoded(weights), type=Weights) == weights
    assert encoded(weights) == BUILT_IN.read_bytes()
