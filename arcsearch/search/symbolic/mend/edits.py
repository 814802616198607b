"""Every program that is one small change away from another, the likeliest first."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from arcsearch.dsl import terms
from arcsearch.dsl.program import compile_tree
from arcsearch.dsl.table import CONSTANTS, PRIMITIVES
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError
from arcsearch.search.symbolic.mend.calls import other_arguments, other_functions
from arcsearch.search.symbolic.mend.constants import Option, other_names, other_numbers, other_pictures
from arcsearch.search.symbolic.mend.places import Place, places
from arcsearch.search.symbolic.sketch.dependence import walk

MAX_PLACES = 600


class Edit(NamedTuple):
    cost: float
    kind: str
    place: Place
    new: tree.Node
    everywhere: bool = False  # also wherever else the same thing is written

    def applied(self) -> tree.Block:
        def changed(node: tree.Node) -> tree.Node:
            return self.new if node == self.place.node else tree.map_children(node, changed)

        program = self.place.ancestors[0]
        assert isinstance(program, tree.Block)
        return tree.map_children(program, changed) if self.everywhere else self.place.holding(self.new)


def edits(program: tree.Block, palette: Collection[int]) -> list[Edit]:
    """They are not type-checked, and the program need not be. `palette` holds the puzzle's colors."""
    checked: dict[int, terms.Apply] = {}
    with suppress(DslError):
        every = walk(compile_tree(program, "").term)
        checked = {id(term.node): term for term in every if isinstance(term, terms.Apply)}
    everywhere = list(places(program))[:MAX_PLACES]
    repeats = Counter(place.node for place in everywhere if _is_constant(place.node))
    found: list[Edit] = []
    for place in everywhere:
        node, call = place.node, checked.get(id(place.node))
        constants = [Edit(cost, "constant", place, new) for cost, new in _constants(place, palette)]
        found += constants
        if _is_constant(node) and repeats.pop(node, 0) > 1:
            found += [each._replace(cost=each.cost + 1.25, everywhere=True) for each in constants if each.cost <= 1]
        found += (Edit(cost, "primitive", place, new) for cost, new in _primitives(place, call))
        found += (Edit(cost, "structure", place, new) for cost, new in _structures(place, call))
    return sorted((each for each in found if each.new != each.place.node), key=lambda each: each.cost)


def _is_constant(node: tree.Node) -> bool:
    return isinstance(node, tree.Number) or (isinstance(node, tree.Name) and node.name in CONSTANTS)


def _constants(place: Place, palette: Collection[int]) -> Iterator[Option]:
    match place.node:
        case tree.Name(name):
            yield from other_names(name, place.variables(), palette)
        case tree.Number(value):
            yield from other_numbers(value)
        case tree.Picture(rows):
            yield from other_pictures(rows, palette)


def _primitives(place: Place, checked: terms.Apply | None) -> Iterator[Option]:
    match node := place.node:
        case tree.Call(name, arguments):
            labels = [each.name for each in arguments if each.name]
            others = other_functions(name, place.is_stage + len(arguments) - len(labels), labels, checked)
            yield from ((cost, replace(node, name=other)) for cost, other in others)
        case tree.Operation(operator, operands):
            others = other_functions(operator, len(operands), (), checked)
            yield from ((cost, replace(node, operator=other)) for cost, other in others)
        case tree.Name(name) if name in PRIMITIVES and isinstance(place.ancestors[-1], tree.Argument):
            # As in `by: height`. A constant or a variable of the same name is seldom meant as the function.
            toll = 2.0 * (name in CONSTANTS or name in place.variables())
            yield from ((cost + toll, tree.Name(other)) for cost, other in other_functions(name, 1, ()))


def _structures(place: Place, checked: terms.Apply | None) -> Iterator[Option]:
    """A part left out, negated, or exchanged with its neighbor."""
    match node := place.node:
        case tree.Call(_, arguments):
            yield from other_arguments(node, place.is_stage, checked)
            if arguments and not place.is_stage:
                yield 2.5, arguments[0].value
        case tree.Operation(_, operands):
            yield from ((2.5, each) for each in operands)
            yield 2.5, replace(node, operands=operands[::-1])
        case tree.If(condition, then, otherwise):
            yield from ((2.5, each) for each in (tree.If(condition, otherwise, then), then, otherwise))
        case tree.Pipe(head, stages):
            for n in range(len(stages)):
                rest = stages[:n] + stages[n + 1 :]
                yield 2.5, tree.Pipe(head, rest) if rest else head
                if n:
                    yield 2.5, tree.Pipe(head, (*stages[: n - 1], stages[n], stages[n - 1], *stages[n + 1 :]))
        case tree.Items(items):
            for n in range(1, len(items)):
                yield 2.5, tree.Items((*items[: n - 1], items[n], items[n - 1], *items[n + 1 :]))
    if checked and not place.is_stage and isinstance(node, tree.Call | tree.Operation):
        for operator in ("not", "~", "-"):
            if any(len(each.parameters) == 1 and each.result == checked.type for each in PRIMITIVES[operator]):
                yield 3.0, tree.Operation(operator, (node,))
