"""Telling a model what the search found."""

from typing import NamedTuple

from arcsearch.core.grid import COLOR_NAMES, Vector
from arcsearch.llm.prompts.style import Language, fenced
from arcsearch.priors.abstractions import ABSTRACTIONS, Objects
from arcsearch.priors.objects import Object

_MOST_OBJECTS = 8  # of one grid
_MOST_SOURCE_CHARACTERS = 2_000
_OPENING = "# What an automatic search found\nThese are hints. They hold on the training pairs, and may still mislead."
_HOLES = (
    "Where you are sure of the structure but not of a color, a number, a direction or a short test, write `?`. "
    "The search fills a few such holes from the training pairs."
)


class Survey(NamedTuple):
    size_rule: str = ""  # a DSL expression; empty if none was found
    test_sizes: tuple[Vector, ...] = ()
    abstraction: str = ""
    objects: tuple[tuple[str, Objects], ...] = ()  # of each grid, by its label


class Draft(NamedTuple):
    source: str
    language: str
    fits: bool
    feedback: str


def findings_text(survey: Survey, draft: Draft | None, language: Language) -> str:
    parts = [_OPENING, _size_text(survey), _objects_text(survey), _draft_text(draft, language) if draft else ""]
    return "\n\n".join(filter(None, [*parts, _HOLES if language == "dsl" else ""]))


def _size_text(survey: Survey) -> str:
    if not survey.size_rule:
        return "No formula was found for the output's size."
    sizes = ", ".join(f"{height}x{width}" for height, width in survey.test_sizes)
    return f"Every output's size is `{survey.size_rule}`. On the test inputs that gives {sizes}."


def _objects_text(survey: Survey) -> str:
    if not survey.abstraction:
        return ""
    doc = ABSTRACTIONS[survey.abstraction].doc
    lines = [f"The likeliest objects are `objects(input, {survey.abstraction})`: {doc}. Places are (row, column)."]
    for label, objects in survey.objects:
        shown = sorted(objects, key=lambda each: -each.area)[:_MOST_OBJECTS]
        rest = [f"and {len(objects) - len(shown)} smaller, not shown"] * (len(objects) > len(shown))
        lines.append(f"{label}: {'; '.join([*map(_object_text, shown), *rest]) or 'none'}.")
    return "\n".join(lines)


def _object_text(item: Object) -> str:
    colors = "+".join(COLOR_NAMES[color] for color in item.colors)
    return f"{colors} {item.height}x{item.width} at ({item.top}, {item.left}), area {item.area}"


def _draft_text(draft: Draft, language: Language) -> str:
    if len(draft.source) > _MOST_SOURCE_CHARACTERS:
        return ""
    foreign = "" if draft.language == language else " It is in a small grid language that you cannot use here."
    program = fenced(draft.source, draft.language)
    if draft.fits:
        doubt = "This program fits the training pairs, perhaps only by chance. Look for a simpler rule."
        return f"{doubt}{foreign}\n{program}"
    return f"This is the nearest miss so far. Correct it or start afresh.{foreign}\n{program}\n{draft.feedback}"
