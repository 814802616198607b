"""How far to trust a program that fits."""

import math
from collections.abc import Sequence

import msgspec

from arcsearch.core.puzzle import Puzzle
from arcsearch.search.records import Attempt


def with_confidence(attempts: Sequence[Attempt], puzzle: Puzzle) -> list[Attempt]:
    return [
        msgspec.structs.replace(each, confidence=each.fits / (1 + math.exp((each.length - 20) / 4)))
        for each in attempts
    ]
