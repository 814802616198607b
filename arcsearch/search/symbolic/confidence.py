"""How far to trust a program that fits: a logistic model, fitted on the ARC development tasks."""

import math
from collections.abc import Sequence

import msgspec

from arcsearch.core.puzzle import Puzzle
from arcsearch.search.ranking import prediction
from arcsearch.search.records import Attempt
from arcsearch.search.verify import wrong_cells

BIAS, LENGTH_WEIGHT, PAIRS_WEIGHT, EVIDENCE_WEIGHT, LEAD_WEIGHT = 6.24, -3.14, 0.31, 0.28, 0.37
MAX_CHANCE = 0.99  # a few pairs never prove a rule
MAX_PAIRS, MAX_LEAD = 5, 6.0  # more of either adds nothing


def with_confidence(attempts: Sequence[Attempt], puzzle: Puzzle) -> list[Attempt]:
    """Trust grows with the pairs, the cells that they change, and the lead over fits that predict something else."""
    evidence = sum(wrong_cells(pair.input, pair.output) for pair in puzzle.train[:MAX_PAIRS])
    base = BIAS + PAIRS_WEIGHT * min(len(puzzle.train), MAX_PAIRS) + EVIDENCE_WEIGHT * math.log1p(evidence)
    fits = [(prediction(each), each.length) for each in attempts if each.fits]

    def chance(attempt: Attempt) -> float:
        if not attempt.fits or any(each.grid is None for each in attempt.test):
            return 0.0
        own = prediction(attempt)
        lead = min([MAX_LEAD, *(length - attempt.length for other, length in fits if other != own)])
        odds = math.exp(base + LENGTH_WEIGHT * math.log(attempt.length + 2) + LEAD_WEIGHT * lead)
        return min(odds / (1 + odds), MAX_CHANCE)

    return [msgspec.structs.replace(each, confidence=chance(each)) for each in attempts]
