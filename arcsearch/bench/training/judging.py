"""Learning how far to trust a fit, from the right and wrong fits in lessons."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize

from arcsearch.bench.training.lessons import Lesson
from arcsearch.bench.training.regression import tabulated
from arcsearch.search.symbolic.scoring.weights import Signs

PENALTY = 1.5
PRIOR = {"": 8.0, "log length": -3.0, "surprise": -1.0, "pairs": 1.0, "cells changed": 0.8}


def confidence(lessons: Sequence[Lesson]) -> Signs:
    """A multinomial logit, in which "none of these" has the log odds zero."""
    fits = [(place, guess.signs, guess.is_right) for place, each in enumerate(lessons) for guess in each.guesses]
    names = sorted({*PRIOR, *(name for _, signs, _ in fits for name in signs)})
    matrix = tabulated([signs for _, signs, _ in fits], names)
    owners, right = np.array([each[0] for each in fits], int), np.array([each[2] for each in fits], float)
    counts = np.array([each.weight for each in lessons])
    prior = np.array([PRIOR.get(name, 0.0) for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = matrix @ weights
        totals = 1 + np.bincount(owners, np.exp(odds), len(lessons))
        total = counts @ np.log(totals) - (counts[owners] * right) @ odds + PENALTY * ((weights - prior) ** 2).sum() / 2
        return total, matrix.T @ (counts[owners] * (np.exp(odds) / totals[owners] - right)) + PENALTY * (
            weights - prior
        )

    found = optimize.minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 2) for name, weight in zip(names, found, strict=True)}
