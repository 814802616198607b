"""The order of work. A job waits for the logarithm of the steps that it takes for each chance of being needed."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from arcsearch.search.symbolic.scoring.weights import Signs, weighed, weights

USUAL_STEPS, LEAST_STEPS = 1_000, 200
LEAST_CHANCE = 0.004  # training cannot see a job succeed that it never reached
DETOUR_SHARE = 0.65  # of a detour's learned delay, for the same reason
OVERRUN = 3
# Training seldom or never sees these succeed. Yet the first have all the primitives, and the last a user's own.
DUE = {"any mask": 100_000, "any view": 100_000, "any step": 200_000}
ADDITIONS = "added primitives"
UNKNOWN = {"": -2.0}
UNTIMED = {"": 1.0}


def terms(job: str) -> list[str]:
    """A rule on one kind of object shares weights with the same rule on others, and with other rules on that kind."""
    return re.split(" of |, ", job)


def _surprise(odds: float, least_chance: float = 0.0) -> float:
    return -math.log(1 / (1 + math.exp(-odds)) + least_chance)


class Turn(NamedTuple):
    """A job that takes more than it is `allowed` is broken off. What it has banked is kept for its next turn."""

    delay: float
    allowed: float = math.inf
    due: float = math.inf  # on the puzzle itself, the steps after which it waits no longer

    @property
    def next(self) -> "Turn":
        return Turn(self.delay + math.log(OVERRUN), self.allowed * OVERRUN, self.due * OVERRUN)


def job_turns(jobs: Sequence[str], signs: Signs) -> dict[str, Turn]:
    learned = weights()
    odds = {term: weighed(learned.jobs.get(term, UNKNOWN), signs) for term in {t for job in jobs for t in terms(job)}}
    sizes = {
        job: max(weighed(learned.steps.get(job, UNTIMED), signs), math.log(LEAST_STEPS / USUAL_STEPS)) for job in jobs
    }
    turns = {}
    for job, size in sizes.items():
        delay, due = _surprise(sum(odds[term] for term in terms(job)), LEAST_CHANCE) + size, DUE.get(job, math.inf)
        turns[job] = Turn(delay, min(USUAL_STEPS * (2 + OVERRUN * math.exp(size)), due / 10), due)
    return turns | {job: Turn(0) for job in jobs if job == ADDITIONS}


def problem_terms(mechanism: str) -> list[str]:
    """The ways to pose a problem in the grids' own terms share weights, since each has few successes to learn from."""
    return [mechanism] if mechanism in ("background", "canvas") else [mechanism, "detour"]


def problem_delay(mechanism: str, signs: Signs) -> float:
    own = problem_terms(mechanism)
    delay = _surprise(sum(weighed(weights().problems.get(term, UNKNOWN), signs) for term in own))
    return delay * DETOUR_SHARE if "detour" in own else delay
