"""From what a solver returns to what a run stores. Only here do its outputs meet the test answers."""

from collections.abc import Sequence

from msgspec import to_builtins
from msgspec.structs import replace

from arcsearch.bench.scoring import Guesses, right_attempt
from arcsearch.bench.store.records import Candidate, Output, Result, rows_of
from arcsearch.core.grid import Grid, same_grid
from arcsearch.core.puzzle import Task
from arcsearch.search.records import Attempt, Outcome
from arcsearch.search.run.batch import Solved


def result_of_guesses(task: Task, guesses: Sequence[Guesses]) -> Result:
    attempts = tuple(tuple(None if grid is None else rows_of(grid) for grid in each[:2]) for each in guesses)
    pairs = zip(guesses, task.answers, strict=True)
    return Result(task.id, attempts, tuple(None if answer is None else right_attempt(g, answer) for g, answer in pairs))


def result_of(task: Task, solved: Solved) -> Result:
    answer, account = solved.answer, solved.account
    attempts = list(dict.fromkeys((*solved.candidates, *answer.programs)))
    return replace(
        result_of_guesses(task, answer.attempts),
        candidates=tuple(candidate_of(task, attempt) for attempt in attempts),
        chosen=tuple(map(attempts.index, answer.programs)),
        confidence=round(answer.confidence, 4),
        seconds=round(solved.seconds, 4),
        steps=account.steps if account else None,
        stop=account.stop if account else None,
        usage_by_stage=solved.usage_by_stage(),
        tool_calls_by_turn=tuple(len(exchange.reply.message.tool_calls) for exchange in solved.exchanges),
        events=tuple(map(to_builtins, solved.events)),
        failure=solved.failure,
        halt=solved.halt,
        unfinished=solved.unfinished,
    )


def candidate_of(task: Task, attempt: Attempt) -> Candidate:
    train = (_output(outcome, pair.output) for outcome, pair in zip(attempt.train, task.puzzle.train, strict=False))
    return Candidate(
        language=attempt.program.language,
        source=attempt.program.source,
        train=tuple(Output(right=True) if output.right else output for output in train),
        test=tuple(map(_output, attempt.test, task.answers)),
        fits=attempt.fits,
        stage=attempt.stage,
        iteration=attempt.iteration,
        loaded=attempt.loaded,
        copied=attempt.copied,
        cut_off=attempt.cut_off,
        plan=attempt.plan,
        seconds=round(attempt.seconds, 4),
        usage=attempt.usage,
        parts=attempt.parts,
        run=attempt.run,
        place=attempt.place,
        confidence=round(attempt.confidence, 4),
    )


def _output(outcome: Outcome, expected: Grid | None) -> Output:
    if outcome.grid is None:
        return Output(error_class=outcome.kind, error=outcome.error)
    return Output(expected is not None and same_grid(outcome.grid, expected), rows_of(outcome.grid))
