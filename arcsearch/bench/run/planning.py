"""From the options of a run to its plan, for the command and Python alike. Options go by their parameters' names."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from arcsearch.bench.run.columns import source_of
from arcsearch.bench.run.recipes import Recipe, import_recipe, named, solver_recipes
from arcsearch.bench.run.runner import Plan, with_own_cache
from arcsearch.bench.run.variants import with_variants
from arcsearch.bench.store.records import IMPORTS
from arcsearch.core.errors import InputError
from arcsearch.core.puzzle import Task
from arcsearch.search.context import Context
from arcsearch.search.extensions import Extension, using

RUN_OPTIONS = ("tasks", "out", "sample", "seed", "ids", "variant", "jobs", "scheduler", "max_cost", "token_budget")
_READ_BY_THE_CALLER = ("seconds", "steps", "without", "sketch", "plugin", "helpers")
_CAPS = ("max_cost", "token_budget")

Options = Mapping[str, Any]


class BenchOptions(NamedTuple):
    common: dict[str, Any]
    columns: list[dict[str, Any]]  # what each column of its own changes


class Readers(NamedTuple):
    """The command gives a sketch as a file, and Python gives plug-ins as functions too."""

    extensions: Callable[[Options], Sequence[Extension]]
    context: Callable[[Options], Context]


def plan_of(options: BenchOptions, readers: Readers, tasks: Sequence[Task], known_ids: Collection[str]) -> Plan:
    common, out = options.common, Path(options.common["out"])
    recipes = named(list(_recipes(options, readers)))
    sources = [source_of(with_own_cache(recipe, out), tasks, known_ids) for recipe in recipes]
    limits = {name: common.get(name) for name in ("sample", "jobs", "scheduler", *_CAPS)}
    columns = list(with_variants(sources, common["variant"]))
    return Plan(out, common["tasks"], tasks, columns, seed=common["seed"], **limits)


def _recipes(options: BenchOptions, readers: Readers) -> Iterator[Recipe]:
    common = options.common
    has_others = options.columns or any(common.get(kind) for kind in IMPORTS)
    has_model = common.get("model") or common.get("replies")
    if common.get("solver") or not has_others or (has_model and not options.columns):
        yield from _solver_recipes(common, readers)
    yield from _import_recipes(common, common, readers)
    for column in options.columns:
        imports = list(_import_recipes(column, common | column, readers))
        yield from imports
        if not imports or "solver" in column:
            yield from _solver_recipes(common | column, readers, is_table=True)


def _import_recipes(own: Options, options: Options, readers: Readers) -> Iterator[Recipe]:
    for kind in IMPORTS:
        for each in own.get(kind, ()):
            extensions = readers.extensions(options) if kind == "programs" else ()
            yield _bringing(import_recipe(kind, each, own.get("name", "")), extensions)


def _solver_recipes(options: Options, readers: Readers, *, is_table: bool = False) -> list[Recipe]:
    unused = {*RUN_OPTIONS, *IMPORTS, *_READ_BY_THE_CALLER} - set(_CAPS)
    given = {n: v for n, v in options.items() if n not in unused and v is not None and v is not False and v != ()}
    with using(extensions := readers.extensions(options)):
        recipes = [_bringing(each, extensions) for each in solver_recipes(readers.context(options), given)]
    if options.get("replies") and not is_table and not any(recipe.kind == "replies" for recipe in recipes):
        raise InputError("--replies needs a solver that uses a model, such as --solver cot")
    return recipes


def _bringing(recipe: Recipe, extensions: Sequence[Extension]) -> Recipe:
    """Only those that can change its answers, so that an edit of one solver leaves the other columns standing."""
    return replace(recipe, extensions=tuple(each for each in extensions if each.bears_on(recipe.solver)))
