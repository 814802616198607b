"""Tables that are learned from the outputs: from some fact about an object to what it needs."""

from collections.abc import Callable, Iterator

import numpy as np

from arcsearch.core.grid import Ints
from arcsearch.dsl.batched.columns import PATCH
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.search.symbolic.deduce import observed
from arcsearch.search.symbolic.deduce.population import Population
from arcsearch.search.symbolic.schemas.catalogue import OBJECT
from arcsearch.search.symbolic.scoring.costs import cost

MAX_ENTRIES, MAX_TABLES = 10, 3
Key = tuple[Callable[[], Expr], float, Callable[[int, int], Expr]]  # how to make it, its cost, and an object's entry


def _keys(p: Population) -> tuple[Ints, list[Key]]:
    rows, keys = [p.measure("shape")], []
    patches = p.things[:, PATCH]
    keys.append(
        (lambda: call("shape", OBJECT), 6.0, lambda _, index: observed.shape(p.scope.frame.pool[patches[index]]))
    )
    for kind, limit, write in (
        ("object_color", 4, observed.color),
        ("number", 30, observed.number),
        ("ordinal", 10, observed.number),
    ):
        shelf = p.scope.shelf(kind)
        for index in np.flatnonzero(shelf.defined(len(p)).all(axis=1) & (shelf.values >= 0).all(axis=1))[
            : limit if p.scope.bank.narrow else 4 * limit
        ].tolist():
            rows.append(np.broadcast_to(shelf.values[index], len(p)))
            keys.append((lambda s=shelf, n=index: s.expr(n), shelf.costs[index], lambda value, _, w=write: w(value)))  # type: ignore[arg-type,misc]
    return np.stack(rows), keys


def _different(rows: Ints) -> Ints:
    return np.asarray((np.diff(np.sort(rows, axis=1), axis=1) != 0).sum(axis=1) + 1)


def tables(p: Population, wanted: Ints, write: Callable[[int], Expr], fallback: int) -> Iterator[tuple[Expr, Ints]]:
    """Expressions that give each training object its wanted number, where that is not -1, and their values for all."""
    caring = np.flatnonzero(wanted >= 0)
    values = wanted[caring]
    if len(set(values.tolist()) - {fallback}) < 2:
        return
    rows, keys = p.scope.memo(_keys, lambda: _keys(p))
    sizes = _different(rows[:, caring])
    usable = (sizes == _different(rows[:, caring] * 256 + values)) & (sizes <= min(MAX_ENTRIES, 0.75 * len(values)))
    p.scope.frame.spend(10 + rows.size / 300)
    found = []
    for index in sorted(np.flatnonzero(usable).tolist(), key=lambda n: keys[n][1] + 2 * sizes[n])[:MAX_TABLES]:
        make, _, entry = keys[index]
        own = rows[index].tolist()
        table = {own[each]: each for each in caring.tolist()}
        entries = {
            entry(key, each): write(wanted[each]) for key, each in sorted(table.items()) if wanted[each] != fallback
        }
        looked_up = np.array([wanted[table[key]] if key in table else fallback for key in own])
        found.append((call("lookup", e.table(entries), make(), write(fallback)), looked_up))
        p.scope.frame.spend(5 + 2 * len(table))
    yield from sorted(found, key=lambda pair: cost(pair[0]))
