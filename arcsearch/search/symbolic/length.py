"""Description length. The search writes source text, and a text's length is the sum of its words' costs."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from arcsearch.core.grid import COLOR_NAMES, Ints, Vector
from arcsearch.dsl.table import CONSTANTS, PRIMITIVES
from arcsearch.priors.geometry import DIRECTIONS

T = TypeVar("T")

_WORD = re.compile(r'"[^"]*"|\w+: (?![^{]*\})|\w+|[=!<>]=|=>|\|>|[-+*/%&|^~<>\[]')
_CONSTANT_COSTS = {"Color": 1.0, "Direction": 0.8, "Axis": 0.6, "Abstraction": 0.3, "Bool": 0.3, "List": 0.3}
_COSTS = {
    **{name: _CONSTANT_COSTS.get(constant.type.name, 0.6) for name, constant in CONSTANTS.items()},
    **{name: entries[0].cost for name, entries in PRIMITIVES.items() if name not in CONSTANTS},
    **dict.fromkeys(("background", "filled", "color", "area", "clear", "[", "==", "~"), 0.4),
    "if": 1.5,
}
_DIRECTION_NAMES = {step: name for name, step in DIRECTIONS.items()}


@lru_cache(maxsize=50_000)
def length(text: str) -> float:
    return sum([_COSTS.get(word) or _literal_cost(word) for word in _WORD.findall(text)])


def _literal_cost(word: str) -> float:
    if word[0] == '"':
        return 1 + 0.12 * len(word) + 0.2 * sum(map(str.isdigit, word))
    if word.isdigit():
        return 0.4 + 0.25 * int(word).bit_length()
    return 0.0  # variables and labels


class Term(NamedTuple, Generic[T]):
    """An expression, with its value on every grid of a scene."""

    text: str
    values: T

    @property
    def cost(self) -> float:
        return length(self.text)


def vector_text(vector: Sequence[int]) -> str:
    step: Vector = (int(vector[0]), int(vector[1]))
    return _DIRECTION_NAMES.get(step) or pair_text(step)


def pair_text(pair: Sequence[int] | Ints) -> str:
    return f"({pair[0]}, {pair[1]})"


def color_text(color: int) -> str:
    return COLOR_NAMES[color] if color >= 0 else "clear"


def picture_text(rows: Sequence[Sequence[int]]) -> str:
    return '"' + "/".join("".join(str(cell) if cell >= 0 else "." for cell in row) for row in rows) + '"'
