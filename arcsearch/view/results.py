"""What a program did on a task, and what a solver answered."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rich.console import RenderableType
from rich.text import Text

from arcsearch.core.grid import Grid, same_grid
from arcsearch.core.puzzle import Task
from arcsearch.search.ranking import Answer
from arcsearch.search.records import Attempt, Outcome
from arcsearch.view.panels import Panel, comparison, grid_panel, named_pairs
from arcsearch.view.terminal import PanelRow
from arcsearch.view.text import counted, printable

MOST_PAIRS = 5  # training pairs drawn for one task


class Checked(NamedTuple):
    """One pair, with what the program made of it."""

    name: str
    input: Grid
    expected: Grid | None
    outcome: Outcome

    @property
    def wrong(self) -> bool:
        actual = self.outcome.grid
        return actual is None or (self.expected is not None and not same_grid(actual, self.expected))

    @property
    def verdict(self) -> Text:
        actual, expected = self.outcome.grid, self.expected
        if actual is None:
            return Text("failed", "red")
        if expected is None:
            return Text("no answer to compare with", "dim")
        if actual.shape != expected.shape:
            return Text("wrong size", "red")
        cells = int(np.count_nonzero(actual != expected))
        return Text(f"wrong in {counted(cells, 'cell')}", "red") if cells else Text("right", "green")

    @property
    def panels(self) -> list[Panel]:
        actual = self.outcome.grid
        if actual is None:
            return [grid_panel("input", self.input)]
        if self.wrong and self.expected is not None:
            return [grid_panel("input", self.input), *comparison(self.expected, actual)]
        return [grid_panel("input", self.input), grid_panel("output", actual)]


def checked_pairs(task: Task, attempt: Attempt) -> list[Checked]:
    """The training pairs that the program was run on, then the test pairs."""
    pairs = named_pairs(task)
    tried = [*pairs[: len(attempt.train)], *pairs[len(task.puzzle.train) :]]
    return [Checked(*pair, outcome) for pair, outcome in zip(tried, (*attempt.train, *attempt.test), strict=True)]


def pair_rows(pair: Checked) -> list[PanelRow]:
    """The input goes on a row of its own before a comparison, which then fits across the screen more often."""
    first, *rest = pair.panels
    narrow = sum(panel.cells.shape[1] for panel in pair.panels) <= 60
    return [PanelRow([first, *rest])] if narrow or len(rest) < 2 else [PanelRow([first]), PanelRow(rest)]


def source_text(source: str) -> Text:
    return Text("\n".join(f"    {line}".rstrip() for line in printable(source).strip().split("\n")), "bold")


def _has_nothing(answer: Answer) -> bool:
    """A program that fails is still something to show."""
    return not answer.has_output and all(
        not each.train or each.test[0].kind == "NoProgram" for each in answer.programs[:1]
    )


def fit_text(answer: Answer) -> Text:
    if _has_nothing(answer):
        return Text("guess: no program found", "yellow")
    best = answer.programs[0]
    if not best.train:
        return Text("unverified: the model wrote the output", "yellow")
    if best.place and not best.fits:
        return Text(f"unverified: the model's answer fits {best.train_passed} of {best.train_total}", "yellow")
    if not best.fits:
        return Text(f"guess: the nearest miss fits {best.train_passed} of {best.train_total}", "yellow")
    doubt = ", but it copies the outputs" if best.copied else "" if answer.confident else ", uncertain"
    return Text(f"fits {best.train_passed} of {best.train_total}{doubt}", "green")


def guess_verdict(guesses: tuple[Grid, Grid], expected: Grid | None) -> Text:
    if expected is None:
        return Text("predicted")
    if same_grid(guesses[0], expected):
        return Text("right", "green")
    return Text("right at attempt 2", "green") if same_grid(guesses[1], expected) else Text("wrong", "red")


def guess_panels(grid: Grid, guesses: tuple[Grid, Grid], expected: Grid | None) -> list[Panel]:
    panels = [grid_panel("input", grid), grid_panel("attempt 1", guesses[0])]
    if expected is not None and same_grid(guesses[0], expected):
        return panels
    panels.append(grid_panel("attempt 2", guesses[1]))
    if expected is None or same_grid(guesses[1], expected):
        return panels
    return [*panels, grid_panel("expected", expected)]


def answer_headline(answer: Answer) -> Text:
    if _has_nothing(answer):
        return Text("No program was found, so the attempts are only guesses.", "yellow")
    best = answer.programs[0]
    pairs = f"{best.train_passed} of {counted(best.train_total, 'training pair')}"
    if not best.train:
        return Text("Unverified: the model wrote the output itself, so nothing checks it.", "yellow")
    if best.copied:
        return Text(f"This program fits {pairs}, but it holds their outputs as literals:", "yellow")
    if best.place and not best.fits:
        return Text(
            f"Unverified: the model chose this program, which fits {pairs} ({answer.confidence:.0%}):", "yellow"
        )
    if not best.fits:
        return Text(f"Nothing fits. As a guess, here is the nearest miss ({pairs}):", "yellow")
    noun = "plan" if best.program.language == "plan" else "program"
    trust = "confident" if answer.confident else "uncertain"
    return Text(f"This {noun} fits {pairs} ({trust}, {answer.confidence:.0%}):", "green")


def shown_training_pairs(task: Task, attempt: Attempt) -> list[Checked]:
    """A few training pairs, the wrong ones by preference, in their order."""
    pairs = checked_pairs(task, attempt)[: len(attempt.train)]
    chosen = sorted(range(len(pairs)), key=lambda index: not pairs[index].wrong)[:MOST_PAIRS]
    return [pairs[index] for index in sorted(chosen)]


def answer_report(task: Task, answer: Answer) -> Iterator[RenderableType]:
    """The training pairs, the predictions and, last so that it stays on the screen, the program."""
    best = answer.programs[0] if answer.programs else None
    for pair in shown_training_pairs(task, best) if best else ():
        yield Text.assemble(f"{pair.name}: ", pair.verdict)
        if pair.outcome.error:
            yield Text(printable(pair.outcome.error))
        yield from pair_rows(pair)
        yield ""
    for number, (grid, guesses, expected) in enumerate(
        zip(task.puzzle.test, answer.attempts, task.answers, strict=True), 1
    ):
        yield Text.assemble(f"test {number}: ", guess_verdict(guesses, expected))
        yield from (PanelRow(guess_panels(grid, guesses, expected)), "")
    yield answer_headline(answer)
    if best and best.program.source:
        yield from ("", source_text(best.program.source), "")


def tally_text(task: Task, attempt: Attempt) -> Text:
    tests = checked_pairs(task, attempt)[len(attempt.train) :]
    fit = Text(f"fits {attempt.train_passed} of {attempt.train_total}", "green" if attempt.fits else "red")
    called = f"  called {printable(attempt.function)}({attempt.grid_form})" if attempt.function else ""
    return Text.assemble(fit, "  test: ", Text(", ").join(pair.verdict for pair in tests), (called, "dim"))
