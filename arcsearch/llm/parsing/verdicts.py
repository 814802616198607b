"""What a model says of its own answer: its idea, how sure it is, and a second attempt."""

import re
from typing import NamedTuple

from arcsearch.core.grid import Grid
from arcsearch.llm.parsing.grids import extract_grids
from arcsearch.llm.parsing.text import fenced_blocks, readings

_SECOND = re.compile(r"^[ \t#*_>\d.)-]{0,12}+second attempt[ \t*_]*+(?::|$)", re.IGNORECASE | re.MULTILINE)
_CONFIDENCE = re.compile(
    r"confidence[ \t*_]*+(?:[:=]|is\b)[\s*_~]*+(?>about |around |)"
    r"(\d{0,3}\.?\d{1,6}+)(?!\d)[ \t]*+(%|/ ?100\b|/ ?10\b)?",
    re.IGNORECASE,
)


class Verdict(NamedTuple):
    first: str  # the text that may hold a corrected answer
    second: str
    confidence: float | None


def read_verdict(reply: str) -> Verdict:
    answer = readings(reply)[0]
    first, *rest = _SECOND.split(answer, maxsplit=1)
    stated = [_share(*found) for found in _CONFIDENCE.findall(answer)]
    return Verdict(first, "".join(rest), stated[-1] if stated and stated[-1] <= 1 else None)


def _share(number: str, unit: str) -> float:
    if unit:
        return float(number) / (10 if unit.endswith("10") else 100)
    return float(number) / (1 if float(number) <= 1 else 100)


def tagged_grids(text: str, count: int) -> list[Grid]:
    """Only those in ```grid blocks, since prose about a puzzle is full of grids. Empty unless there is one for each."""
    blocks = [f"```\n{block.text}\n```" for block in fenced_blocks(text) if block.tag == "grid"]
    grids = [grid for grid in extract_grids("\n".join(blocks), count) if grid is not None]
    return grids if len(grids) == count else []


def explanation_in(reply: str) -> str:
    """The answer without its thoughts and its code. A reply that fences nothing is taken to be all code."""
    answer = readings(reply)[0]
    return " ".join(" ".join(answer.split("```")[::2]).split()) if "```" in answer else ""
