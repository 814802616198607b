import gc
import tracemalloc

from arcsearch.dsl.batched import rows
from arcsearch.search.symbolic import agenda
from tests.search.symbolic import puzzles as p

RULE = "mark(input, objects(input), o => ray(box(o) - o, around, until: filled(input)))"


def test_a_search_leaves_few_arrays_to_the_collector():
    puzzle, _ = p.made(p.crowd, RULE)
    p.solved(puzzle, 30_000)  # for what a process keeps for good
    gc.collect()
    gc.disable()
    tracemalloc.start()
    try:
        p.solved(puzzle, 30_000)
        left, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert left < peak / 4


def test_values_that_are_forgotten_for_room_are_computed_again(monkeypatch):
    monkeypatch.setattr(rows, "LEAST_LOOSE_BYTES", 0)
    monkeypatch.setattr(rows, "MAX_LOOSE_BYTES", 20_000)
    puzzle, expected = p.made(p.figures, "move(input, objects(input), o => toward(o, nearest(o, objects(input))))")
    assert p.soonest(puzzle, expected)[0].programs[0].fits


def test_a_bank_that_grows_too_large_is_emptied_and_the_search_goes_on(monkeypatch):
    monkeypatch.setattr(agenda, "MAX_SHELVED_BYTES", 50_000)
    puzzle, expected = p.made(p.figures, "move(input, objects(input), o => down * size(o))")
    assert p.soonest(puzzle, expected)[0].programs[0].account.left_out["banks that were emptied for room"]
