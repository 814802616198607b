"""Errors in a program, with their place in its text."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from arcsearch.core.errors import ArcsearchError, InputError
from arcsearch.grammar.tree import Span

EXCERPT_WIDTH = 72
MOST_DETAILS = 6


class DslError(ArcsearchError):
    """A syntax, type or run-time error. Each of `details` prints as a line about the run that failed."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message, span)
        self.message = message
        self.span = span
        self.details: list[object] = []  # worded only when shown, as a search meets many errors and shows none

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self.args, {"details": [str(each) for each in self.details]}

    def __str__(self) -> str:
        return f"line {self.span.line}, column {self.span.column}: {self.message}"

    def render(self, source: str, filename: str = "<program>") -> str:
        return f"{filename}:{self.span.line}:{self.span.column}: {self.message}\n{self.excerpt(source)}"

    def excerpt(self, source: str) -> str:
        """The line, with carets under the fault, then the details."""
        line, column, end_line, end_column = self.span
        lines = source.split("\n")
        text = lines[min(line, len(lines)) - 1].rstrip("\r")
        start = max(0, column - EXCERPT_WIDTH // 2) if len(text) > EXCERPT_WIDTH else 0
        shown = "".join(char if char.isprintable() else " " for char in text[start : start + EXCERPT_WIDTH])
        stop = min(end_column - 1 if end_line == line else len(text), start + EXCERPT_WIDTH)
        carets = " " * (column - 1 - start) + "^" * max(1, stop - column + 1)
        gutter = " " * len(str(line))
        details = self.details
        if len(details) > MOST_DETAILS:
            details = [*details[: MOST_DETAILS - 2], f"in {len(details) - MOST_DETAILS + 1} more calls", details[-1]]
        return "\n".join([f" {line} | {shown}", f" {gutter} | {carets}", *(f" {gutter} {each}" for each in details)])


class LimitError(DslError):
    """The program is past a stated limit of size, depth or work."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing."""
    close = get_close_matches(word[:100], sorted(known), n=1)
    return f"; did you mean `{close[0]}`?" if close else ""


def require_named(kind: str, name: str, known: Collection[str], place: str = "") -> None:
    if name not in known:
        listed = ", ".join(known)
        raise InputError(f"{place}no {kind} is named `{name}` (there are: {listed}){did_you_mean(name, known)}")
