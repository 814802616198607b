"""Backtracking over what a program leaves open: a hole's type, and the overload that takes a hole or a function."""

from collections.abc import Sequence
from typing import TypeVar

from arcsearch.dsl import types as t

T = TypeVar("T")

# Likeliest first: the first that lets the whole program check is the one that `check` reports.
HOLE_TYPES = (
    *(t.COLOR, t.INT, t.OBJECT, t.GRID, t.MASK, t.OBJECTS, t.DIRECTION, t.VECTOR, t.BOOL, t.SHAPE, t.KIND, t.AXIS),
    *(t.ABSTRACTION, t.PATTERN, t.Type("Table", (t.COLOR, t.COLOR))),
    *map(t.list_of, (t.COLOR, t.INT, t.DIRECTION, t.VECTOR, t.GRID, t.MASK)),
)


class Guesses:
    """The choices made in one pass of the checker. `advance` sets up the next pass, depth first."""

    def __init__(self) -> None:
        self._taken: list[int] = []
        self._widths: list[int] = []

    def choose(self, options: Sequence[T]) -> T:
        position = len(self._widths)
        self._widths.append(len(options))
        if position == len(self._taken):
            self._taken.append(0)
        return options[self._taken[position]]

    def advance(self) -> bool:
        """Whether there is another set of choices to try."""
        while self._taken and self._taken[-1] + 1 == self._widths[len(self._taken) - 1]:
            self._taken.pop()
        if self._taken:
            self._taken[-1] += 1
        self._widths = []
        return bool(self._taken)

    def settle(self, type_: t.Type, bindings: t.Bindings) -> t.Type:
        """The type with a guess bound to each variable that is still open."""
        if type_.name in t.VARIABLES and type_.name not in bindings:
            bindings[type_.name] = self.choose(t.IMAGES if type_.name == "Image" else HOLE_TYPES)
        for each in type_.arguments:
            self.settle(each, bindings)
        return t.substitute(type_, bindings)
