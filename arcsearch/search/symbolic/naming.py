"""Definitions: dropping those that a program does not need, and adding names for what it repeats."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from arcsearch.dsl.table import PRIMITIVES
from arcsearch.grammar import tree as t
from arcsearch.grammar.printer import show

BUILT_IN = ("input", "background")
MIN_SHARED_TEXT = 24
_NAMES = {
    **dict.fromkeys(("objects", "parts", "pixels"), "things"),
    **dict.fromkeys(("panels", "split"), "blocks"),
    **dict.fromkeys(("filter", "most", "least", "rarest", "commonest"), "chosen"),
    **dict.fromkeys(("find", "largest", "smallest"), "model"),
    **dict.fromkeys(("crop", "compact", "squeeze", "overlay", "repair", "flip", "summarize"), "part"),
}


def _implied(call: t.Call, piped: bool) -> set[str]:
    """The built-in variables that a call may read through its defaults."""
    labels = {argument.name for argument in call.arguments}
    placed = piped + sum(argument.name is None for argument in call.arguments)
    return {
        parameter.default
        for entry in PRIMITIVES.get(call.name, ())
        for parameter in entry.parameters[placed:]
        if parameter.default in BUILT_IN and parameter.name not in labels
    }


def _reads(node: t.Node, piped: bool = False) -> Counter[str]:
    """How often each free variable is read. A read through a default counts as many, since it cannot be replaced."""
    if isinstance(node, t.Name):
        return Counter([node.name])
    if isinstance(node, t.Block):
        reads = _reads(node.result)
        for definition in reversed(node.definitions):
            del reads[definition.name]
            reads += _reads(definition.value)
        return reads
    reads = Counter(dict.fromkeys(_implied(node, piped), 2) if isinstance(node, t.Call) else {})
    for child in t.children(node):
        reads += _reads(child, isinstance(node, t.Pipe) and child is not node.head)
    for name in node.parameters if isinstance(node, t.Lambda) else ():
        del reads[name]
    return reads


def _replaced(node: t.N, old: t.Expr, new: t.Expr) -> t.N:
    def visit(child: t.Node) -> t.Node:
        if child == old and not (isinstance(node, t.Pipe) and child is not node.head):
            return new
        return child if isinstance(child, t.Lambda) and "input" in child.parameters else _replaced(child, old, new)

    return t.map_children(node, visit)


def _inlined(node: t.Node) -> t.Node:
    node = t.map_children(node, _inlined)
    if not isinstance(node, t.Block):
        return node
    block = inline_definitions(node, nested=False)
    return block if block.definitions else block.result


def inline_definitions(block: t.Block, nested: bool = True) -> t.Block:
    """Drop unused definitions, and fold in each redefinition of `input` that only starts the next pipeline."""
    block = t.map_children(block, _inlined) if nested else block
    if isinstance(block.result, t.Block):
        block = t.Block(block.definitions + block.result.definitions, block.result.result)
    rest = t.Block((), block.result)
    for definition in reversed(block.definitions):
        reads = _reads(rest)[definition.name] + bool(definition.parameters)
        first = rest.definitions[0].value if rest.definitions else rest.result
        if definition.name == "input" and reads == 1 and _reads(first)["input"] and not isinstance(first, t.Block):
            folded = _replaced(t.Block((), first), t.Name("input"), definition.value).result
            if rest.definitions:
                rest = replace(rest, definitions=(replace(rest.definitions[0], value=folded), *rest.definitions[1:]))
            else:
                rest = t.Block((), folded)
        elif reads:
            rest = replace(rest, definitions=(definition, *rest.definitions))
    return rest


def _shareable(node: t.Node, bound: frozenset[str] = frozenset(), is_stage: bool = False) -> Iterator[t.Expr]:
    """The subexpressions that do not depend on a function's parameter."""
    if isinstance(node, t.Block) or (isinstance(node, t.Lambda) and "input" in node.parameters):
        return
    if isinstance(node, t.Call | t.Operation) and not is_stage and not bound & set(_reads(node)):
        yield node
    inner = bound | set(node.parameters) if isinstance(node, t.Lambda) else bound
    for child in t.children(node):
        yield from _shareable(child, inner, isinstance(node, t.Pipe) and child is not node.head)


def name_shared(block: t.Block) -> t.Block:
    """Name the long expressions that stand more than once under the same `input`."""
    taken = {each.name for each in t.walk(block) if isinstance(each, t.Let)}
    statements = [*block.definitions, t.Let("input", (), block.result)]
    done: list[t.Let] = []
    while statements:
        stop = 1 + next(index for index, each in enumerate(statements) if each.name in BUILT_IN)
        done += _named_within(statements[:stop], taken)
        statements = statements[stop:]
    return _renamed(t.Block(tuple(done[:-1]), done[-1].value), taken)


def _named_within(statements: list[t.Let], taken: set[str]) -> list[t.Let]:
    while True:
        counts = Counter(each for statement in statements for each in _shareable(statement))
        shared = [
            each for each, count in counts.items() if count > 1 and len(show(each)) * count >= MIN_SHARED_TEXT + 4
        ]
        shared = [each for each in shared if len(show(each)) > 13]
        if not shared:
            return statements
        longest = max(shared, key=lambda each: len(show(each)))
        name = _fresh(_NAMES.get(longest.name, "zone") if isinstance(longest, t.Call) else "zone", taken)
        first = next(index for index, each in enumerate(statements) if longest in _shareable(each))
        later = [_replaced(each, longest, t.Name(name)) for each in statements[first:]]
        statements = [*statements[:first], t.Let(name, (), longest), *later]


def _renamed(block: t.Block, taken: set[str]) -> t.Block:
    """Plain names in place of the search's numbered ones."""
    for index, each in enumerate(block.definitions):
        if each.name.startswith(("view_", "color_")):
            stem = "original" if each.value == t.Name("input") else "layer" if each.name[0] == "v" else "ink"
            name = _fresh(stem, taken)
            block = _replaced(block, t.Name(each.name), t.Name(name))
            renamed = replace(block.definitions[index], name=name)
            block = replace(block, definitions=(*block.definitions[:index], renamed, *block.definitions[index + 1 :]))
    return block


def _fresh(stem: str, taken: set[str]) -> str:
    name = next(
        name for number in range(1, len(taken) + 2) if (name := f"{stem}{number if number > 1 else ''}") not in taken
    )
    taken.add(name)
    return name
