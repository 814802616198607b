"""The ways to score one solver on one task."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, get_args

from arcsearch.bench.store.records import Column, Result

Status = Literal["scored", "unscored", "unfinished", "absent"]
Measure = Literal["pass_at_1", "pass_at_2", "strict", "train", "test", "train_and_test", "any_candidate"]
MEASURES: tuple[Measure, ...] = get_args(Measure)
HEADLINES: tuple[Measure, ...] = ("pass_at_1", "pass_at_2", "strict")
LABELS: dict[Measure, str] = {
    "pass_at_1": "pass@1",
    "pass_at_2": "pass@2",
    "strict": "strict",
    "train": "training",
    "test": "test",
    "train_and_test": "both",
    "any_candidate": "any candidate",
}

Scores: TypeAlias = dict[Measure, float]


def is_checked(column: Column, results: Sequence[Result]) -> bool:
    """Whether its answers were tried on the training pairs. A submission's were not, nor grids that a model wrote."""
    tried = [bool(candidate.train) for result in results for candidate in result.candidates]
    return column.kind != "submission" and (any(tried) or not tried)


def is_right_without_fit(result: Result) -> bool:
    """Every test input is answered rightly, but for one of them no program that gives that grid fits the pairs."""
    fitting = [each for each in result.candidates if each.fits]
    backed = (any(each.test[index].right for each in fitting) for index in range(len(result.right_attempts)))
    return None not in result.right_attempts and not all(backed)


def scores_of(result: Result, checked: bool) -> Scores:
    right, inputs = result.right_attempts, len(result.right_attempts)
    scores: Scores = {
        "pass_at_1": right.count(1) / inputs,
        "pass_at_2": (inputs - right.count(None)) / inputs,
        "strict": int(None not in right),
        "test": int(right.count(1) == inputs),
    }
    if checked:
        scores["train"] = int(result.best is not None and result.best.fits)
        scores["train_and_test"] = scores["train"] * scores["test"]
        scores["any_candidate"] = int(any(each.fits and each.right for each in result.candidates))
    return scores
