"""Short whole programs: chains of steps on the grid, cheapest first, each result once."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from arcsearch.core.errors import Undefined
from arcsearch.dsl.expressions.expr import INPUT, Expr
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.problem import identity
from arcsearch.search.symbolic.scoring.costs import cost

STEPS = 7_000
MAX_CELLS = 1_600
MAX_SMALLER = 25  # results that one more step may bring to the goals' size


def chains(scene: Scene) -> Iterator[Expr]:
    """Those that could give the first goal's size. They are run on the first grid alone."""
    height, width = scene.goals[0].shape
    queue, order, seen = [(0.0, 0, INPUT)], count(1), {identity(scene.grids[:1])}
    sized: list[Expr] = []
    smaller: list[Expr] = []
    with scene.budget.share(STEPS << 2 * scene.bank.effort):
        while queue and scene.allows("chains"):
            scope = scene.scope.assuming(view=[heapq.heappop(queue)[2]])
            for link in (*scope.listed("simpler"), *scope.listed("link")):
                with suppress(Undefined):
                    grid = scene.scope.value(link, 0)
                    if 1 < grid.size <= MAX_CELLS and (mark := identity([grid])) not in seen:
                        seen.add(mark)
                        heapq.heappush(queue, (cost(link), next(order), link))
                        if sorted(grid.shape) == sorted((height, width)):
                            sized.append(link)
                        elif not (height % len(grid) or width % len(grid.T) or scene.problem.same_size):
                            smaller.append(link)
    for link in (*sized, *smaller[:MAX_SMALLER]):
        yield scene.credited(link, "chains")
