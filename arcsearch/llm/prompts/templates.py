"""Prompt templates: the built-in ones of `templates.toml`, and a user's files that replace them."""

import os
import tomllib
import traceback
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name, read_text
from arcsearch.core.grid import Grid
from arcsearch.core.limits import MAX_PROGRAM_BYTES
from arcsearch.core.puzzle import Puzzle
from arcsearch.grammar.errors import did_you_mean, require_named
from arcsearch.llm.prompts.style import FENCE_TAGS, GridFormat, Style, Template, grid_text, size_text

if TYPE_CHECKING:
    import jinja2

SUFFIX = ".txt"
COMMON_VALUES = ("train", "test", "language", "fence", "constrained")


class BuiltIn(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    about: str
    text: str
    values: tuple[str, ...] = ()


class _Shown:
    """A grid, which prints in the chosen format."""

    def __init__(self, grid: Grid, grid_format: GridFormat) -> None:
        self._grid, self._format = grid, grid_format
        self.size = size_text(grid)
        self.height, self.width = grid.shape

    @property
    def rows(self) -> object:
        return self._grid.tolist()

    def __str__(self) -> str:
        return grid_text(self._grid, self._format)


class _ShownPair(NamedTuple):
    input: _Shown
    output: _Shown


@cache
def built_in() -> dict[str, BuiltIn]:
    return msgspec.convert(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")), dict[str, BuiltIn])


def require_known(name: str, place: str = "") -> None:
    require_named("template", name, built_in(), place)


def printed(name: str) -> str:
    """A built-in template as a file to start from."""
    entry = built_in()[name]
    return f"{{# {entry.about}. Values: {', '.join((*entry.values, *COMMON_VALUES))} #}}\n{entry.text}\n"


def read_templates(paths: Iterable[str]) -> tuple[Template, ...]:
    """Each path is NAME.txt or a folder of such files. Of two with one name, the later counts."""
    found = {}
    for path in (file for given in paths for file in _files(given)):
        name, place = Path(path).stem.lower(), display_name(path)
        text = read_text(path, MAX_PROGRAM_BYTES)
        require_known(name, f"{place}: a file is named for the template that it replaces, and ")
        found[name] = Template(name, text, place)
        _check(found[name])
    return tuple(found[name] for name in sorted(found))


def render(name: str, puzzle: Puzzle, style: Style, **values: object) -> str:
    """The text, less one line end at its end."""
    template = next((each for each in style.templates if each.name == name), Template(name, built_in()[name].text))
    train = [_ShownPair(*(_Shown(grid, style.grid_format) for grid in (x.input, x.output))) for x in puzzle.train]
    values |= {"train": train, "test": [_Shown(grid, style.grid_format) for grid in puzzle.test]}
    values |= {"language": style.language, "fence": FENCE_TAGS[style.language], "constrained": style.constrained}
    try:
        return _compiled(template.text).render(values).removesuffix("\n")
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"]
        raise InputError(f"{template.place or name}:{lines[-1] if lines else 1}: {error}") from None


def _files(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    if not (files := sorted(str(each) for each in Path(path).glob("[!.]*") if each.suffix.lower() == SUFFIX)):
        raise InputError(f"{display_name(path)}: no templates (*{SUFFIX}) in this folder")
    return files


def _check(template: Template) -> None:
    """What can be told before any task, and so before anything is paid for."""
    from jinja2 import TemplateSyntaxError, meta, nodes

    try:
        tree = _environment().parse(template.text)
        known = (*built_in()[template.name].values, *COMMON_VALUES)
        unknown = meta.find_undeclared_variables(tree) - set(known)
        _compiled(template.text)
    except TemplateSyntaxError as error:
        raise InputError(f"{template.place}:{error.lineno}: {error.message}") from None
    except RecursionError:
        raise InputError(f"{template.place}: it is nested too deeply") from None
    for node in tree.find_all(nodes.Name):
        if node.name in unknown:
            hint = f"(it has: {', '.join(known)}){did_you_mean(node.name, known)}"
            raise InputError(f"{template.place}:{node.lineno}: this template has no value `{node.name}` {hint}")


@cache
def _environment() -> "jinja2.Environment":
    from jinja2 import StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    return ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


@lru_cache(maxsize=256)
def _compiled(text: str) -> "jinja2.Template":
    return _environment().from_string(text)
