"""Where the search loses a known program: python benchmarks/follow.py TASKS... --steps 30000

For each task that has a program, it names the first subexpression, parts before wholes, whose values the search never
built, or built and dropped. Any expression with those values counts, and then its parts do not matter. The search is
only watched: it does not see the program.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import permutations, repeat
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch
from weakref import WeakKeyDictionary

import click
import numpy as np

from arcsearch.bench.scoring import right_attempt
from arcsearch.core.errors import Undefined
from arcsearch.core.grid import Grid, Ints
from arcsearch.core.puzzle import Task
from arcsearch.core.sources import load_tasks
from arcsearch.dsl import types
from arcsearch.dsl.batched.columns import MEMBERS, THING, Column
from arcsearch.dsl.batched.plain import Names, Run
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Form
from arcsearch.dsl.expressions.inlining import inlined
from arcsearch.dsl.expressions.lowering import is_operator, lowered
from arcsearch.dsl.program import compile_program
from arcsearch.dsl.simplify.writing import node
from arcsearch.dsl.values import key
from arcsearch.grammar.printer import show
from arcsearch.priors.background import background
from arcsearch.search.context import Context
from arcsearch.search.ranking import choose
from arcsearch.search.symbolic.bank.scope import Scope
from arcsearch.search.symbolic.bank.shelf import Batch, Shelf
from arcsearch.search.symbolic.deduce.covering.stock import Source, Stock
from arcsearch.search.symbolic.solver import sample_of, search
from arcsearch.view.text import one_line

LIBRARY = Path(__file__).parents[1] / "programs"
SCOPES = {
    (): "the grid",
    (types.OBJECT,): "an object",
    (types.OBJECT, types.OBJECT): "a pair of objects",
    (types.INT, types.INT): "a cell",
    (types.GRID,): "a part",
}
_COVERED = ("paint", "erase", "recolor", "&", "|", "-", "~")  # a cover puts these together, and no shelf holds them


@dataclass(eq=False)
class Sought:
    """A subexpression, and its value for each grid and each value of its parameters."""

    expr: Expr
    parameters: tuple[Expr, ...]
    values: dict[Hashable, Any] = field(default_factory=dict)
    is_built: bool = False
    is_offered: bool = False  # to a shelf or a stock
    is_kept: bool = False

    @property
    def scope(self) -> tuple[types.Type, ...]:
        return tuple(each.type for each in self.parameters)

    def setting(self, example: int, given: Iterable[Any]) -> Hashable:
        """The search numbers the parts of all the grids in one row, so a part is known by its cells alone."""
        return None if self.scope == (types.GRID,) else example, *map(key, given)


class Tracing(Run):
    """Runs a program on one grid after another, and notes every value."""

    def __init__(self, program: Expr, grids: Sequence[Grid]) -> None:
        super().__init__(lambda _: None, lambda _: None)
        self.sought: dict[Expr, Sought] = {}
        for self._example, grid in enumerate(grids):
            self._known: dict[Hashable, Any] = {}
            with suppress(Undefined):
                self.value(program, {"input": grid, "background": background(grid)})

    def value(self, expr: Expr, names: Names) -> Any:
        if not expr.arguments or expr.type.name in ("Fn", "Each"):
            return self.computed(expr, names)
        if expr not in self.sought:
            own = expr.free - {"input", "background"}
            variables = {min(each.free): each for each in _free_variables(expr) if each.free <= own}
            self.sought[expr] = Sought(expr, tuple(variables[name] for name in sorted(own)))
        sought = self.sought[expr]
        setting = sought.setting(self._example, (names[min(each.free)] for each in sought.parameters))
        if (expr, setting) not in self._known:
            self._known[expr, setting] = sought.values[setting] = self.computed(expr, names)
        return self._known[expr, setting]


def _free_variables(expr: Expr) -> set[Expr]:
    if type(expr.head) is e.Variable:
        return {expr}
    inner = (each for part in expr.arguments if part.free - {"input", "background"} for each in _free_variables(part))
    return {each for each in inner if each.free <= expr.free}


class Watcher:
    """Compares what the search computes with the values sought."""

    def __init__(self, sought: Iterable[Sought], grids: int) -> None:
        self._grids = grids
        self._sought: dict[types.Type, list[Sought]] = defaultdict(list)
        for each in sought:
            if each.values and each.scope in SCOPES:
                self._sought[each.expr.type].append(each)
        self._by_expr = {each.expr: each for found in self._sought.values() for each in found}
        self._memos: WeakKeyDictionary[Scope, dict[Hashable, Any]] = WeakKeyDictionary()

    @contextmanager
    def watching(self) -> Iterator[None]:
        hooks = [
            (Scope, "computed", self._computed),
            (Scope, "_new_value", self._plain),
            (Scope, "shelved", self._shelved),
            (Stock, "add_sources", self._sources),
        ]
        with ExitStack() as stack:
            for owner, name, hook in hooks:
                stack.enter_context(patch.object(owner, name, _around(getattr(owner, name), hook)))
            yield

    def _computed(self, run: Callable[..., Column], scope: Scope, expr: Expr) -> Column:
        column = run(scope, expr)
        for each in self._sought[expr.type]:
            each.is_built = each.is_built or self._holds(scope, column, each)
        return column

    def _shelved(self, run: Callable[..., Shelf], scope: Scope, batches: Sequence[Batch], *rest: Any) -> Shelf:
        shelf = run(scope, batches, *rest)
        made = batches[0].make(0) if batches else None
        for each in self._sought[made.type] if made and "targets" not in made.free else ():
            if not each.is_kept and any(self._holds(scope, batch.column, each) for batch in batches):
                each.is_built = each.is_offered = True
                each.is_kept = bool(len(shelf)) and self._holds(scope, shelf.column, each)
        return shelf

    def _plain(self, run: Callable[..., Any], scope: Scope, expr: Expr, row: int) -> Any:
        """A step or a view is run grid by grid. It is dropped if the search stops while it is still right."""
        value = run(scope, expr, row)
        for each in self._sought[expr.type] if scope.parent is None else ():
            for rows, wanted in () if each.is_kept else self._places(scope, each):
                right = self._memos[scope].setdefault((each, expr), {})
                if row in rows:
                    right[row] = key(value) == key(wanted[rows.tolist().index(row)])
                if right and all(right.values()) and len(right) == len(rows):
                    each.is_built = each.is_kept = True
        return value

    def _sources(self, run: Callable[..., None], stock: Stock, sources: Iterable[Source]) -> None:
        """An action counts if it draws what the program's step draws."""
        found, frame = list(sources), stock.scene.frame
        run(stock, found)
        for each in self._sought[types.GRID] if len(frame.grids) == self._grids else ():
            first = self._by_expr.get(each.expr.arguments[0])
            before = list(first.values.values()) if first and first.expr.type == types.GRID else frame.grids
            after = list(each.values.values())
            if each.is_kept or each.scope or any([g.shape for g in grids] != frame.shapes for grids in (before, after)):
                continue
            under, wanted = frame.stacked(before), frame.stacked(after)
            for layer in (source.layer for source in found):
                if (np.where(layer < 0, under, layer) == wanted).all():
                    each.is_built = each.is_offered = True
                    each.is_kept |= any(np.array_equal(layer, kept.layer) for kept in stock.sources)

    def finish(self) -> None:
        for memo in self._memos.values():
            for name, right in memo.items():
                if isinstance(name, tuple) and isinstance(name[1], Expr) and right and all(right.values()):
                    name[0].is_offered |= name[0].expr.type == types.GRID and name[1] is not e.INPUT

    def _places(self, scope: Scope, sought: Sought) -> list[tuple[Ints, list[Any]]]:
        """For each way to read the scope's variables as the parameters: the rows that matter, and their values."""
        memo = self._memos.setdefault(scope, {})
        if sought not in memo:
            memo[sought] = []
            is_aligned = len(scope.frame.grids) == self._grids or sought.scope == (types.GRID,)
            for chosen in permutations(_variables(scope), len(sought.scope)) if is_aligned else ():
                if tuple(each.type for each in chosen) == sought.scope:
                    examples = enumerate(scope.example.tolist())
                    settings = [sought.setting(n, (scope.value(v, row) for v in chosen)) for row, n in examples]
                    if sought.values.keys() <= set(settings):
                        rows = np.flatnonzero([each in sought.values for each in settings])
                        memo[sought].append((rows, [sought.values[settings[row]] for row in rows]))
        return memo[sought]

    def _holds(self, scope: Scope, column: Column, sought: Sought) -> bool:
        """Whether some entry of the column has the values."""
        while scope.parent is not None and scope.above is None:
            scope = scope.parent
        frame = scope.frame
        for way, (rows, values) in enumerate(self._places(scope, sought)):
            found, memo, name = column.taken(rows), self._memos[scope], (sought, way, column.listing or column.layout)
            if name not in memo:
                memo[name] = _encoded(scope, column, rows, values)
            if (wanted := memo[name]) is None:
                continue
            equal = (found.values == wanted).all(axis=-1) if column.layout is MEMBERS else frame.codes(found) == wanted
            if (equal if found.defined is None else equal & found.defined).all(axis=-1).any():
                return True
        return False


def _around(original: Callable[..., Any], hook: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *given: hook(original, *given)


def _variables(scope: Scope) -> list[Expr]:
    own = [each for each in scope.columns if type(each.head) is e.Variable and each.free <= scope.own]
    return [e.INPUT] if scope.parent is None else [*_variables(scope.parent), *own]


def _encoded(scope: Scope, column: Column, rows: Ints, values: list[Any]) -> Any:
    """The values as the column would hold them, or None if it cannot. A list's order is not compared."""
    frame, listing = scope.frame, column.listing
    if column.layout is not MEMBERS:
        wanted = frame.encoded(values, column.layout, scope.example[rows].tolist())
        return frame.codes(wanted) if wanted.defined is None else None
    objects, lists = frame.decoded(listing.things, THING, ()), list(map(set, values))
    kept = [[objects[n] in items for n in listing.index[row]] for row, items in zip(rows, lists, strict=True)]
    kept = kept & listing.valid[rows]
    return kept if kept.sum(axis=1).tolist() == list(map(len, lists)) else None


def first_missing(expr: Expr, sought: Mapping[Expr, Sought], seen: set[Expr]) -> Sought | None:
    own = sought.get(expr)
    if expr in seen or not expr.free or (own and (own.is_kept or (own.is_built and not own.is_offered))):
        return None
    seen.add(expr)
    for part in expr.arguments:
        if missing := first_missing(part, sought, seen):
            return missing
    is_covered = expr.name in _COVERED and expr.type in (types.GRID, types.MASK) and own and not own.scope
    is_covered = is_covered and not any(type(each.head) is e.Function for each in expr.arguments)
    return None if not own or not own.values or is_covered or expr.head is Form.CONVERT else own


class Followed(NamedTuple):
    task: str
    is_solved: bool
    idea: str
    source: str


def _word(expr: Expr) -> str:
    head = e.bare(expr).head
    return e.bare(expr).name or (head.name.lower() if isinstance(head, Form) else str(e.bare(expr).type))


def _idea(missing: Sought) -> str:
    expr, word = missing.expr, _word(missing.expr)
    if missing.scope not in SCOPES:
        return f"never built: a function of {', '.join(map(str, missing.scope))}"
    word += f"({', '.join(map(_word, expr.arguments))})" if is_operator(word) else ""
    return f"{'built and dropped' if missing.is_offered else 'never built'}: {word}, of {SCOPES[missing.scope]}"


def follow(task: Task, source: str, steps: int) -> Followed:
    program, sample = inlined(lowered(compile_program(source).term, {}), {}), sample_of(task.puzzle)
    grids = [*(pair.input for pair in sample.train), *sample.test]
    sought = Tracing(program, grids).sought
    with (watcher := Watcher(sought.values(), len(grids))).watching():
        answer = choose(list(search(task.puzzle, Context(math.inf, steps=steps))), task.puzzle)
    watcher.finish()
    pairs = zip(answer.attempts, task.answers, strict=True)
    is_solved = all(expected is not None and right_attempt(guesses, expected) for guesses, expected in pairs)
    if missing := first_missing(program, sought, set()):
        return Followed(task.id, is_solved, _idea(missing), one_line(show(node(missing.expr)), 160))
    return Followed(task.id, is_solved, "every part was built" + ", but not put together" * (not is_solved), "")


@click.command(help=__doc__)
@click.argument("specs", metavar="TASKS...", nargs=-1, required=True)
@click.option("--steps", type=click.IntRange(1), default=30_000, show_default=True)
@click.option("--programs", type=click.Path(exists=True, file_okay=False, path_type=Path), default=LIBRARY)
@click.option("--jobs", type=click.IntRange(1), default=2)
def main(specs: Sequence[str], steps: int, programs: Path, jobs: int) -> None:
    loaded, errors = load_tasks(*specs)
    paths = {task.id: path for task in loaded if (path := programs / f"{task.id}.arc").exists()}
    if errors or not paths:
        raise click.ClickException(str(errors[0]) if errors else f"{programs} has no program for these tasks")
    tasks, groups = [task for task in loaded if task.id in paths], defaultdict(list)
    with ProcessPoolExecutor(jobs) as pool:
        for each in pool.map(follow, tasks, [paths[task.id].read_text("utf-8") for task in tasks], repeat(steps)):
            print(
                f"{each.task}  {'solved  ' if each.is_solved else 'unsolved'}  {each.idea}  {each.source}", flush=True
            )
            groups[each.idea] += [] if each.is_solved else [each.task]
    if len(tasks) > 1:
        print(f"\nThe {sum(map(len, groups.values()))} unsolved of {len(tasks)} tasks, by the first missing idea:")
        for idea, ids in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
            if ids:
                print(f"{len(ids):4}  {idea}  ({' '.join(ids[:6])}{' ...' * (len(ids) > 6)})")


if __name__ == "__main__":
    main()
