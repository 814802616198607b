"""Noticing a program that remembers the training outputs in place of computing them."""

import ast
import re
from collections.abc import Iterator

from msgspec.structs import replace

from arcsearch.core.grid import COLOR_NAMES
from arcsearch.core.puzzle import Puzzle
from arcsearch.llm.parsing.python import live_statements, parse_python
from arcsearch.search.records import Attempt, Program

_FEWEST_CELLS = 4  # a smaller output could be any constant
_DSL_LITERAL = re.compile(rf'\[(?:[\[\]\s,"\d./]|{"|".join(COLOR_NAMES)})+|"[\d./]+"')
_DIGITS_ONLY = re.compile(r"[\d\s,;/|\[\]()]+")


def with_copied(attempt: Attempt, puzzle: Puzzle) -> Attempt:
    return replace(attempt, copied=attempt.train_passed > 0 and copies_outputs(attempt.program, puzzle))


def copies_outputs(program: Program, puzzle: Puzzle) -> bool:
    """Whether most of the different training outputs stand in its code, cell for cell. Comments do not count."""
    outputs = {(pair.output + ord("0")).tobytes().decode() for pair in puzzle.train}
    literals = _python_literals(program.source) if program.language == "python" else _dsl_literals(program.source)
    text = " ".join(literals)
    held = sum(len(output) >= _FEWEST_CELLS and output in text for output in outputs)
    return 2 * held > len(outputs)


def _dsl_literals(source: str) -> Iterator[str]:
    for literal in _DSL_LITERAL.findall(re.sub("#.*", "", source)):
        cells = re.findall(r"[a-z]+|[\d.]", literal)
        yield "".join(str(COLOR_NAMES.index(cell)) if cell in COLOR_NAMES else cell.replace(".", "0") for cell in cells)


def _python_literals(source: str) -> Iterator[str]:
    module = parse_python(source)
    pending: list[ast.AST] = list(live_statements(module)) if module else []
    while pending:
        node = pending.pop()
        if (digits := _digits(node)) is not None:
            yield digits
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):  # a docstring
            pending += ast.iter_child_nodes(node)


def _digits(node: ast.AST) -> str | None:
    if isinstance(node, ast.List | ast.Tuple):
        parts = [_digits(item) for item in node.elts]
        return None if None in parts else "".join(filter(None, parts))
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and _DIGITS_ONLY.fullmatch(node.value):
        return re.sub(r"\D", "", node.value)
    if isinstance(node, ast.Constant) and isinstance(node.value, int) and 0 <= node.value <= 9:
        return str(int(node.value))
    return None
