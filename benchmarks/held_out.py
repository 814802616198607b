"""Costs for benchmarks that hide a part of a library program, which the built-in costs have learned from."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from arcsearch.bench.training.fitting import handed_to_workers, with_costs
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import lowered
from arcsearch.dsl.program import compile_program
from arcsearch.search.symbolic.scoring.weights import weights

LIBRARY = Path(__file__).parents[1] / "programs"


def library_programs(without: Collection[str] = ()) -> dict[str, Expr]:
    paths = [path for path in sorted(LIBRARY.glob("*.arc")) if path.stem not in without]
    return {path.stem: lowered(compile_program(path.read_text(encoding="utf-8")).term, {}) for path in paths}


@contextmanager
def costs_without(tasks: Collection[str]) -> Iterator[None]:
    """Here and in new workers, words cost what the other tasks' programs say. Nothing may have been priced yet."""
    programs = library_programs(without=tasks)
    with handed_to_workers(with_costs(weights(), programs)):
        weights.cache_clear()
        print(f"Costs learned from {len(programs)} other programs")
        yield
