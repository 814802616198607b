"""pass@2, pass@1 and the strict score."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import TypeAlias

import msgspec

from arcsearch.core.errors import InputError
from arcsearch.core.grid import Grid, same_grid
from arcsearch.core.puzzle import Task
from arcsearch.view.text import counted

Guesses: TypeAlias = tuple[Grid | None, ...]  # for one test input, first attempt first


class Score(msgspec.Struct, frozen=True):
    """The three scores are fractions of `tasks`, from 0 to 1."""

    tasks: int
    pass_at_2: float
    pass_at_1: float
    strict: float
    missing: int  # tasks that the submission leaves out; they score zero
    unscored: int  # tasks that lack a test output; they are not among `tasks`
    extra: int  # ids in the submission that are not among the tasks


def right_attempt(guesses: Guesses, answer: Grid) -> int | None:
    """1 or 2, whichever attempt is exact first. A third does not count."""
    exact = (number for number, grid in enumerate(guesses[:2], 1) if grid is not None and same_grid(grid, answer))
    return next(exact, None)


def has_answers(task: Task) -> bool:
    return all(answer is not None for answer in task.answers)


def score(guesses: Mapping[str, Mapping[int, Guesses]], tasks: Sequence[Task]) -> Score:
    scored = [task for task in tasks if has_answers(task)]
    if not scored:
        raise InputError("these tasks have no test outputs to score against; is the solutions file beside them?")
    verdicts = [
        [
            right_attempt(guesses.get(task.id, {}).get(index, ()), answer)
            for index, answer in enumerate(task.answers)
            if answer is not None
        ]
        for task in scored
    ]
    return Score(
        tasks=len(scored),
        pass_at_2=fmean(fmean(attempt is not None for attempt in task) for task in verdicts),
        pass_at_1=fmean(fmean(attempt == 1 for attempt in task) for task in verdicts),
        strict=fmean(None not in task for task in verdicts),
        missing=sum(task.id not in guesses for task in scored),
        unscored=len(tasks) - len(scored),
        extra=len(guesses.keys() - {task.id for task in tasks}),
    )


def mismatches(guesses: Mapping[str, Mapping[int, Guesses]], tasks: Sequence[Task]) -> Iterator[str]:
    """Signs that a submission was made for another version of the tasks: the first of each kind, with a count."""
    found: dict[str, list[str]] = {}
    for task in tasks:
        given, inputs = guesses.get(task.id, {}), len(task.answers)
        answered = max(given, default=-1) + 1
        if answered > inputs or 0 < len(given) < inputs:
            count = counted(answered if answered > inputs else len(given), "test input")
            remark = f"the submission answers {count} of task {task.id}, which has {inputs}"
            found.setdefault("more" if answered > inputs else "fewer", []).append(remark)
        elif _is_misplaced(given, task):
            remark = f"the submission answers the test inputs of task {task.id} in another order"
            found.setdefault("order", []).append(remark)
    for first, *others in found.values():
        more = f" (and so for {counted(len(others), 'more task')})" if others else ""
        yield f"{first}{more}; is it for another version of the data?"


def _is_misplaced(given: Mapping[int, Guesses], task: Task) -> bool:
    """Whether two answers that are wrong in their own places are right in others."""
    answers = [(index, answer) for index, answer in enumerate(task.answers) if answer is not None]
    hits = {(place, index) for place, each in given.items() for index, answer in answers if right_attempt(each, answer)}
    misplaced = {(place, index) for place, index in hits if (index, index) not in hits and (place, place) not in hits}
    return len({place for place, _ in misplaced}) > 1 and len({index for _, index in misplaced}) > 1
