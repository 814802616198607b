"""How far to trust the programs that fit: each one's odds against the others, and against none being right."""

import math
from collections import Counter
from collections.abc import Sequence

import msgspec

from arcsearch.core.puzzle import Puzzle
from arcsearch.dsl import types
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Form
from arcsearch.dsl.expressions.lowering import lowered
from arcsearch.dsl.program import compile_program
from arcsearch.search.ranking import prediction
from arcsearch.search.records import Attempt
from arcsearch.search.symbolic.scoring.surprise import Habits
from arcsearch.search.symbolic.scoring.weights import Signs, weighed, weights
from arcsearch.search.verify import wrong_cells

MAX_CHANCE = 0.99  # a few pairs never prove a rule
MAX_PAIRS = 5  # more add nothing
_ACTIONS = ("paint", "erase", "mark", "copy", "move", "stamp", "draw")


class Evidence:
    def __init__(self, puzzle: Puzzle) -> None:
        pairs = puzzle.train[:MAX_PAIRS]
        changed = sum(wrong_cells(pair.input, pair.output) for pair in pairs)
        self._changed = changed + 1
        self._of_puzzle = {"pairs": len(pairs) / 3, "cells changed": math.log1p(changed) / 3}
        seen = {color for pair in puzzle.train for color in set(pair.input.tobytes())}
        self._has_new_colors = any(set(grid.tobytes()) - seen for grid in puzzle.test)

    def signs(self, expr: Expr, length: float, surprise: float) -> Signs:
        parts = list(e.walk(expr))
        literals = Counter(each.type for each in parts if type(each.head) is e.Literal and each.value is not None)
        names = Counter(each.name for each in parts)
        return self._of_puzzle | {
            "length": length / 10,
            "log length": math.log(max(length, 0) + 2),
            "surprise": min(surprise, 10) / 3,
            "surprising": surprise > 0,
            "length for the cells changed": min(length / self._changed, 1),
            "color roles": sum(each.type == types.COLOR and bool(each.arguments) for each in parts) / 2,
            "places": names["where"] + names["rings"],
            "ranks": names["rank"] + sum(names[each] for each in ("top", "left", "bottom", "right")) / 2,
            "numbers": literals[types.INT] / 3,
            "color literals": literals[types.COLOR] / 3,
            "color literals, and new colors in the test": self._has_new_colors and literals[types.COLOR] > 0,
            "table entries": sum(len(each.arguments) for each in parts if each.head is Form.TABLE) / 6,
            "actions": sum(names[each] for each in _ACTIONS) / 2,
            "meets": names["&"] / 2,
            "filters": names["filter"] / 2,
            "ways to see objects": (names["objects"] + names["parts"]) / 2,
        }


def chances(fits: Sequence[Signs]) -> list[float]:
    """For fits that predict different grids."""
    odds = [math.exp(max(weighed(weights().confidence, each), -500)) for each in fits]
    return [min(each / (1 + sum(odds)), MAX_CHANCE) for each in odds]


def with_confidence(attempts: Sequence[Attempt], puzzle: Puzzle) -> list[Attempt]:
    """For programs that the main search did not find. The shortest that predicts some grids speaks for the rest."""
    evidence, habits = Evidence(puzzle), Habits(puzzle)
    signs: dict[object, Signs] = {}
    for each in sorted(attempts, key=lambda each: each.length):
        grids = [outcome.grid for outcome in each.test]
        if each.fits and prediction(each) not in signs and all(grid is not None for grid in grids):
            expr = lowered(compile_program(each.program.source).term, {})
            own = evidence.signs(expr, each.length, habits.surprise(puzzle.test, grids))
            signs[prediction(each)] = own | habits.strangeness(puzzle.test, grids)
    trust = dict(zip(signs, chances(list(signs.values())), strict=True))
    return [msgspec.structs.replace(each, confidence=each.fits * trust.get(prediction(each), 0.0)) for each in attempts]
