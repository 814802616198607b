"""Which parts of the language the solutions use."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from arcsearch.dsl.primitives import actions, completion
from arcsearch.dsl.table import PRIMITIVES
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError
from arcsearch.grammar.parser import parse

ACTIONS = frozenset(entry.name for module in (actions, completion) for entry in module.SECTION.primitives)


@lru_cache(maxsize=4_096)
def primitives_in(source: str) -> frozenset[str]:
    """Those that it calls or passes by name. Operators, and names that the program defines, do not count."""
    try:
        nodes = list(tree.walk(parse(source)))
    except DslError:
        return frozenset()
    calls, names, helpers, variables = set[str](), set[str](), set[str](), set[str]()
    for node in nodes:
        if isinstance(node, tree.Call):
            calls.add(node.name)
        elif isinstance(node, tree.Name):
            names.add(node.name)
        elif isinstance(node, tree.Let):
            (helpers if node.parameters else variables).add(node.name)
        elif isinstance(node, tree.Parameter):
            variables.add(node.name)
        elif isinstance(node, tree.Lambda):
            variables.update(node.parameters)
    return frozenset(((calls | (names - variables)) - helpers) & PRIMITIVES.keys())


def primitive_counts(sources: Iterable[str]) -> dict[str, int]:
    """In how many of the programs each primitive stands, the commonest first."""
    return dict(Counter(name for source in sources for name in sorted(primitives_in(source))).most_common())
