"""The programs so far, and which of them become parents."""

import math
import random
import re
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from arcsearch.core.grid import COLOR_NAMES, Grid, color_counts
from arcsearch.core.puzzle import Pair, Puzzle
from arcsearch.search.guided.drafts import Draft
from arcsearch.search.records import Attempt

FOR_COPYING = 0.2  # the accuracy that doing nothing earns
_ACCURACY, _RATING, _FREEDOM = 0.9, 0.07, 0.03
_STEEPNESS = 10
_UNRATED = 0.5
_LITERAL = re.compile(rf"\b(?:[2-9]|\d\d+|{'|'.join(COLOR_NAMES)})\b")


@dataclass(eq=False)
class Member:
    draft: Draft
    score: float
    children: int = 0


class Population:
    """Every accepted program stays. The draws are seeded, so the same replies lead to the same requests."""

    def __init__(self, puzzle: Puzzle, *, weighted: bool) -> None:
        self._puzzle, self._weighted = puzzle, weighted
        self.members: list[Member] = []
        self.chance = random.Random(0)

    def add(self, draft: Draft) -> None:
        best = draft.best
        rating = draft.fits * (_UNRATED if draft.stated is None else draft.stated)
        freedom = best.loaded / (1 + len(_LITERAL.findall(re.sub("#.*", "", best.program.source))) / 10)
        score = _ACCURACY * accuracy(best, self._puzzle) + _RATING * rating + _FREEDOM * freedom
        self.members.append(Member(draft, score))

    def weights(self) -> list[float]:
        best = max(each.score for each in self.members)
        return [
            1 / (1 + math.exp(_STEEPNESS * (best - each.score))) / (1 + each.children) if self._weighted else 1.0
            for each in self.members
        ]

    def draw(self, count: int) -> list[Draft]:
        """So many different parents, or as many as there are."""
        left = dict(zip(self.members, self.weights(), strict=True))
        drawn: list[Draft] = []
        while left and len(drawn) < count:
            (parent,) = self.chance.choices(list(left), list(left.values()))
            del left[parent]
            parent.children += 1
            drawn.append(parent.draft)
        return drawn


def accuracy(attempt: Attempt, puzzle: Puzzle) -> float:
    """The share of right cells, rescaled so that copying the input, or filling with one color, earns little."""
    if attempt.copied or len(attempt.train) != len(puzzle.train):
        return 0.0
    return fmean(_of_pair(each.grid, pair) for each, pair in zip(attempt.train, puzzle.train, strict=True))


def _of_pair(actual: Grid | None, pair: Pair) -> float:
    wanted = pair.output
    if actual is None or actual.shape != wanted.shape:
        return 0.0
    if (right := float(np.mean(actual == wanted))) == 1:
        return 1.0
    free = (
        np.mean(pair.input == wanted) if pair.input.shape == wanted.shape else color_counts(wanted).max() / wanted.size
    )
    if right < free:
        return float(FOR_COPYING * right / free)
    return float(FOR_COPYING + (1 - FOR_COPYING) * (right - free) / (1 - free))
