"""When to ask a model again, and what to tell it. Each strategy runs through a range of iterations."""

import threading
from collections.abc import Iterator
from itertools import takewhile

from arcsearch.core.puzzle import Puzzle
from arcsearch.llm.messages import ContextOverflow, Request
from arcsearch.search.guided.author import Author, written_grids
from arcsearch.search.guided.forms import Form, Turn
from arcsearch.search.guided.voting import solves
from arcsearch.search.records import Attempt, Program
from arcsearch.search.threads import map_on_threads
from arcsearch.search.verify import judge


def direct(form: Form, author: Author, iterations: range, at_once: int = 1) -> Iterator[Attempt]:
    """No solution depends on how another did."""
    return map_on_threads(lambda number: form.write(author, Turn(number, last=True, checks=False)), iterations, at_once)


def sample(form: Form, author: Author, iterations: range, at_once: int = 1) -> Iterator[Attempt]:
    """Fresh solutions until one fits."""
    found = threading.Event()

    def draw(number: int) -> Attempt:
        attempt = form.write(author, Turn(number, number == iterations[-1]))
        if solves(attempt):
            found.set()
        return attempt

    return map_on_threads(draw, takewhile(lambda _: not found.is_set(), iterations), at_once)


def refine(form: Form, author: Author, iterations: range) -> Iterator[Attempt]:
    """Each solution corrects the one before, until one fits."""
    latest: Attempt | None = None
    for number in iterations:
        turn = Turn(number, number == iterations[-1])
        try:
            latest = form.mend(author, turn, latest) if latest else form.write(author, turn)
        except ContextOverflow:
            if latest is None:
                raise
            latest = form.write(author, turn)
        yield latest
        if solves(latest):
            return


def avoid_failures(author: Author, iterations: range) -> Iterator[Attempt]:
    """Each request lists the programs that failed, and says no more about them."""
    failed: list[str] = []
    for number in iterations:
        while True:
            try:
                attempt = author.code(author.prompter.for_code_unlike(failed), "code", number)
                break
            except ContextOverflow:
                if not failed:
                    raise
                del failed[0]
        yield attempt
        if solves(attempt):
            return
        if attempt.program.source and attempt.program.source not in failed:
            failed.append(attempt.program.source)


def repair_until_well_formed(author: Author, rounds: range) -> Iterator[Attempt]:
    """A round is a fresh program, and one repair if it fails or has the wrong size. Wrong cells end it all the same."""
    prompter, number = author.prompter, rounds.start
    for _ in rounds:
        attempt = author.code(prompter.for_code(reasoning=True, worked=True), "code", number)
        yield attempt
        if not _is_well_formed(attempt, author.puzzle):
            conversation = prompter.for_mended_code(attempt.program.source, author.feedback(attempt), worked=True)
            attempt = author.code(conversation, "mend-code", number + 1)
            yield attempt
        if _is_well_formed(attempt, author.puzzle):
            return
        number += 2


def _is_well_formed(attempt: Attempt, puzzle: Puzzle) -> bool:
    sizes = [None if outcome.grid is None else outcome.grid.shape for outcome in attempt.train]
    answered = all(outcome.grid is not None for outcome in attempt.test)
    return answered and not attempt.copied and sizes == [pair.output.shape for pair in puzzle.train]


def write_grids(author: Author, iterations: range) -> Iterator[Attempt]:
    """No program, so nothing to check on the training pairs."""
    puzzle, samples = author.puzzle, tuple(number - 1 for number in iterations)
    for reply in author.model.replies(Request(author.prompter.for_grids(), samples, stage=f"{author.prefix}grid")):
        attempt = judge(Program("grid", ""), puzzle, (), written_grids(reply, len(puzzle.test)))
        yield author.credited(attempt, reply, "grid")
