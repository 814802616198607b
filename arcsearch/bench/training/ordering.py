"""Learning the order of work from lessons."""

import math
from collections.abc import Sequence

from arcsearch.bench.training.lessons import Lesson
from arcsearch.bench.training.regression import Case, linear, logistic
from arcsearch.search.symbolic.scoring.order import LEAST_STEPS, USUAL_STEPS, problem_terms, terms
from arcsearch.search.symbolic.scoring.weights import Signs


def job_odds(lessons: Sequence[Lesson]) -> dict[str, Signs]:
    stations = [(at, each.weight) for each in lessons for guess in each.right for at in guess.stations]
    cases = [Case(at.signs, {job: job in at.needed for job in at.jobs}, weight) for at, weight in stations]
    return logistic(cases, terms, 1.5)


def problem_odds(lessons: Sequence[Lesson]) -> dict[str, Signs]:
    turnings = [(turning, each.weight) for each in lessons for guess in each.right for turning in guess.turnings]
    return logistic([Case(at.signs, {at.mechanism: at.taken}, weight) for at, weight in turnings], problem_terms, 0.5)


def usual_steps(lessons: Sequence[Lesson]) -> dict[str, Signs]:
    runs: dict[str, list[tuple[Signs, float]]] = {}
    for signs, done in (visit for each in lessons for visit in each.work):
        for job, steps in done.items():
            runs.setdefault(job, []).append((signs, math.log((steps + LEAST_STEPS) / USUAL_STEPS)))
    return {
        job: linear([row for row, _ in each], [label for _, label in each], 3.0) for job, each in sorted(runs.items())
    }
