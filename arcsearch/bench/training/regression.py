"""Regression over named features. `penalty` is the precision of each weight's prior, which is centered on zero."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from arcsearch.search.symbolic.scoring.weights import Signs

CONSTANT_PENALTY = 0.2
LEAST_WEIGHT = 0.05  # smaller ones are left out of the file


class Case(NamedTuple):
    signs: Signs
    outcomes: Mapping[str, bool]  # of the options that there were
    weight: float


def tabulated(rows: Sequence[Signs], names: Sequence[str]) -> np.ndarray:
    """The empty name is the constant."""
    return np.array([[row.get(name, not name) for name in names] for row in rows], float).reshape(-1, len(names))


def _matrix(rows: Sequence[Signs], penalty: float) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The signs' names, after that of the constant; their values; and each one's penalty."""
    names = ["", *sorted({name for row in rows for name in row})]
    return names, tabulated(rows, names), np.array([penalty if name else CONSTANT_PENALTY for name in names])


def _model(names: Sequence[str], weights: np.ndarray) -> Signs:
    pairs = zip(names, weights.tolist(), strict=True)
    return {name: round(weight, 2) for name, weight in pairs if not name or abs(weight) >= LEAST_WEIGHT}


def linear(rows: Sequence[Signs], labels: Sequence[float], penalty: float) -> Signs:
    names, values, penalties = _matrix(rows, penalty)
    return _model(names, np.linalg.solve(values.T @ values + np.diag(penalties), values.T @ labels))


def logistic(cases: Sequence[Case], terms: Callable[[str], Sequence[str]], penalty: float) -> dict[str, Signs]:
    """A model for each term. An option's log odds are the sum of its terms'."""
    if not (options := sorted({option for each in cases for option in each.outcomes})):
        return {}
    names, values, penalties = _matrix([each.signs for each in cases], penalty)
    known = sorted({term for option in options for term in terms(option)})
    sums = np.array([[term in terms(option) for option in options] for term in known], float)
    counts = np.array([[each.weight * (option in each.outcomes) for option in options] for each in cases])
    wanted = np.array([[each.outcomes.get(option, False) for option in options] for each in cases])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(len(names), -1)
        odds, pull = values @ weights @ sums, penalties[:, None] * weights
        total = (counts * (np.logaddexp(0, odds) - wanted * odds)).sum() + (pull * weights).sum() / 2
        return total, (values.T @ (counts * (special.expit(odds) - wanted)) @ sums.T + pull).ravel()

    found = optimize.minimize(loss, np.zeros(len(names) * len(known)), jac=True, method="L-BFGS-B", tol=1e-7).x
    return {term: _model(names, own) for term, own in zip(known, found.reshape(len(names), -1).T, strict=True)}
