"""The JSON that `solve` and `run` print."""

from collections.abc import Iterable

from arcsearch.search.ranking import Answer
from arcsearch.search.records import Attempt


def task_record(task_id: str, answer: Answer, programs: Iterable[Attempt]) -> dict[str, object]:
    return {
        "task": task_id,
        "attempts": [[grid.tolist() for grid in guesses] for guesses in answer.attempts],
        "programs": [_program_record(attempt) for attempt in programs],
    }


def _program_record(attempt: Attempt) -> dict[str, object]:
    return {
        "language": attempt.program.language,
        "source": attempt.program.source,
        "train_passed": attempt.train_passed,
        "train_total": attempt.train_total,
        "outputs": [None if outcome.grid is None else outcome.grid.tolist() for outcome in attempt.test],
        "copied": attempt.copied,
        "error": next((outcome.kind for outcome in (*attempt.train, *attempt.test) if outcome.kind), None),
    }
