"""Whole prompts. What is the same for every task goes into the system message, where a server can cache it."""

from collections.abc import Sequence
from dataclasses import dataclass

from arcsearch.core.grid import COLOR_NAMES, Grid
from arcsearch.core.puzzle import Puzzle
from arcsearch.llm.messages import Message
from arcsearch.llm.prompts.examples import Example, examples_for
from arcsearch.llm.prompts.reference import dsl_reference
from arcsearch.llm.prompts.style import FENCE_TAGS, Style, fenced, labelled

Conversation = tuple[Message, ...]

_WORKED_EXAMPLES = 3
_LAYOUTS = {"lists": "a list of rows", "digits": "one line of digits for each row", "spaced": "one line for each row"}
_PYTHON = (
    "Write the rule in Python, as a function `transform(grid)`. It is given a list of rows, each a list of integers, "
    "and returns the output in the same form or as a numpy array. It may import numpy, scipy and the standard "
    "library. It has no files, no network and only a few seconds."
)
_GENERAL = "The program must compute each output from its input, and so also work on inputs that you have not seen."


@dataclass(frozen=True)
class Prompter:
    """The prompts about one puzzle. `notes` follow the task: priors, or what a search has found."""

    puzzle: Puzzle
    style: Style
    notes: str = ""

    def for_code(self, *, reasoning: bool | None = None, worked: bool = False, after: str = "") -> Conversation:
        """`reasoning` asks for steps or forbids them; None leaves it to the model."""
        system = [self._setting(), self._language_guide(), _GENERAL]
        if worked:
            examples = [each for each in examples_for(self.puzzle) if each.solved.reasoning][:_WORKED_EXAMPLES]
            system += [self._worked_example(each, number) for number, each in enumerate(examples, 1)]
        return _conversation(system, [self.task_text(), after, self._ask_for_code(reasoning)])

    def for_code_from(self, plan: str) -> Conversation:
        return self.for_code(after=f"Follow this plan:\n<plan>\n{plan}\n</plan>")

    def for_code_unlike(self, failed: Sequence[str]) -> Conversation:
        listing = "\n".join(fenced(source, self.style.language) for source in failed)
        after = f"Each of these programs was tried and is wrong on a training pair. Find a better one.\n{listing}"
        return self.for_code(reasoning=False, after=after if failed else "")

    def for_mended_code(self, source: str, feedback: str, plan: str = "", *, worked: bool = False) -> Conversation:
        """Only the latest program is shown, so that a long refinement does not outgrow the context."""
        program = fenced(source, self.style.language) if source else "(none)"
        return (
            *(self.for_code_from(plan) if plan else self.for_code(reasoning=worked or None, worked=worked)),
            Message("assistant", source if self.style.constrained and source else program),
            Message("user", f"{feedback}\n\nFind the cause and correct it. {self._reply_with_code()}"),
        )

    def for_plan(self) -> Conversation:
        role = "Describe the rule in words, so exactly that someone who sees only an input could draw its output."
        ask = "Give the rule as numbered steps, with no code, between <plan> and </plan>."
        return _conversation([self._setting(), role], [self.task_text(), ask])

    def for_mended_plan(self, plan: str, feedback: str, source: str = "") -> Conversation:
        trial = f"This program was written from it:\n{fenced(source, self.style.language)}" if source else ""
        ask = "Find the cause, and give the whole corrected plan between <plan> and </plan>."
        return (
            *self.for_plan(),
            Message("assistant", f"<plan>\n{plan}\n</plan>"),
            Message("user", _joined(["The plan was tried.", trial, feedback, ask])),
        )

    def for_applying(self, plan: str, inputs: Sequence[Grid]) -> Conversation:
        """It shows no output, or the model could copy it and pass the training pairs with any plan."""
        role = "You are given a rule in words and some input grids. Apply the rule to each, by hand."
        request = [f"<plan>\n{plan}\n</plan>", *self._numbered("Input", inputs), self._ask_for_grids(len(inputs))]
        return _conversation([self._grid_legend(), role], request)

    def for_question(self, role: str, question: str) -> Conversation:
        return _conversation([self._setting(), role], [self.task_text(), question])

    def for_guide(self, guide: Sequence[str], ask: str) -> Conversation:
        """For a solver that explains in its own way how a program is to be written."""
        return _conversation([self._setting(), *guide, _GENERAL], [self.task_text(), ask])

    def for_grids(self) -> Conversation:
        role = "Work out the rule and apply it to each test input, by hand."
        return _conversation([self._setting(), role], [self.task_text(), self._ask_for_grids(len(self.puzzle.test))])

    def task_text(self) -> str:
        return _joined([self._pairs_text(self.puzzle), *self._numbered("Test input", self.puzzle.test), self.notes])

    def _setting(self) -> str:
        return (
            "You solve grid puzzles. One hidden rule turns the input of every training pair into its output, and "
            f"the same rule holds for the test inputs. {self._grid_legend()}"
        )

    def _grid_legend(self) -> str:
        colors = ", ".join(f"{number} {name}" for number, name in enumerate(COLOR_NAMES))
        layout = _LAYOUTS[self.style.grid_format]
        return f"A grid is written as {layout}, and its size as rows x columns. Each digit is a color: {colors}."

    def _language_guide(self) -> str:
        if self.style.language == "python":
            return _PYTHON
        samples = (fenced(each.solved.dsl, "dsl") for each in examples_for(self.puzzle) if not each.solved.reasoning)
        return _joined(
            [
                "Write the rule in arc, the small language below. It is not Python: use only what is listed.",
                dsl_reference(),
                "# Programs for other puzzles\n" + "\n".join(samples),
            ]
        )

    def _worked_example(self, example: Example, number: int) -> str:
        solved, language = example.solved, self.style.language
        program = fenced(solved.dsl if language == "dsl" else solved.python, language)
        return _joined([f"# Worked example {number}", self._pairs_text(example.puzzle), solved.reasoning, program])

    def _pairs_text(self, puzzle: Puzzle) -> str:
        grid_format = self.style.grid_format
        return _joined(
            [
                f"Pair {number}\n{labelled('Input', pair.input, grid_format)}\n"
                + labelled("Output", pair.output, grid_format)
                for number, pair in enumerate(puzzle.train, 1)
            ]
        )

    def _numbered(self, label: str, grids: Sequence[Grid]) -> list[str]:
        return [labelled(f"{label} {number}", grid, self.style.grid_format) for number, grid in enumerate(grids, 1)]

    def _ask_for_code(self, reasoning: bool | None) -> str:
        if self.style.constrained or reasoning is None:
            return self._reply_with_code()
        if reasoning:
            return (
                "First think it through, one step at a time: what decides the output's size, what changes, and "
                f"whether your rule holds for every pair. {self._reply_with_code()}"
            )
        return f"Reply with the program alone, in one ```{FENCE_TAGS[self.style.language]} block, and explain nothing."

    def _reply_with_code(self) -> str:
        if self.style.constrained:
            return "Reply with the whole program and nothing else: no prose and no code fence."
        return f"End your reply with the whole program, in one ```{FENCE_TAGS[self.style.language]} block."

    def _ask_for_grids(self, count: int) -> str:
        what = "the output grid" if count == 1 else f"the {count} output grids in order, each"
        return f"End your reply with {what} in a ``` block of its own, written as the inputs are."


def _joined(parts: Sequence[str]) -> str:
    return "\n\n".join(part for part in parts if part)


def _conversation(system: Sequence[str], user: Sequence[str]) -> Conversation:
    return Message("system", _joined(system)), Message("user", _joined(user))
