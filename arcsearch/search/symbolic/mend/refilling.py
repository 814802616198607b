"""Writing one subexpression anew: it becomes a hole, and the hole is filled."""

import time
from collections.abc import Iterator, Mapping

from arcsearch.core.puzzle import Puzzle
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError
from arcsearch.grammar.printer import show_program
from arcsearch.search.symbolic.length import length
from arcsearch.search.symbolic.mend.places import Place, places
from arcsearch.search.symbolic.sketch import fill

MAX_NODES = 16  # a larger part is beyond what filling can write
MAX_PLACES = 12
LEAST_SECONDS = 0.15  # for one hole; less finds only what the small edits have tried
MAX_FILLINGS = 3
PLACE_COST = 4.0


def refilled(
    program: tree.Block, puzzle: Puzzle, gains: Mapping[int, int], deadline: float
) -> Iterator[tuple[str, float]]:
    """Programs, each with the length of its change. The parts in which a small edit helped most go first."""
    suspects = sorted(filter(_is_part, places(program)), key=lambda each: _suspicion(each, gains))[:MAX_PLACES]
    for done, place in enumerate(suspects):
        if (left := deadline - time.process_time()) < LEAST_SECONDS / 2:
            return
        sketch = show_program(place.holding(tree.Hole()))
        seconds = min(left, max(LEAST_SECONDS, 2 * left / (len(suspects) - done + 1)))
        try:
            sources = list(fill(sketch, puzzle, seconds))[:MAX_FILLINGS]
        except DslError:  # the fault is elsewhere, and no filling would type-check
            continue
        yield from ((source, PLACE_COST + length(source) - length(sketch)) for source in sources)


def _size(node: tree.Node) -> int:
    return sum(isinstance(each, tree.Expr) for each in tree.walk(node))


def _is_part(place: Place) -> bool:
    is_whole = len(place.ancestors) == 1 or isinstance(place.ancestors[-1], tree.Lambda)  # the function stands for it
    is_variable = isinstance(place.node, tree.Name) and place.node.name in place.variables()
    return not (place.is_stage or is_whole or is_variable) and _size(place.node) <= MAX_NODES


def _suspicion(place: Place, gains: Mapping[int, int]) -> tuple[int, bool, int]:
    size = _size(place.node)
    return -gains.get(id(place.node), 0), size == 1, len(place.ancestors)
