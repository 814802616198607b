"""Text to syntax tree. Lark's trees and exceptions stop here."""

import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import lark
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from platformdirs import user_cache_path

from arcsearch.core.files import with_plain_spaces
from arcsearch.core.limits import MAX_INT, MAX_NESTING, MAX_PROGRAM_BYTES, MAX_SIDE
from arcsearch.grammar import diagnosis
from arcsearch.grammar import tree as t
from arcsearch.grammar.errors import DslError, LimitError

_CURLY_QUOTES = str.maketrans("\u201c\u201d", '""')
_WORDS = {"NAME", "TYPE", "INT", "PICTURE"}
_LEAVES = {"name", "number", "picture", "hole"}
_PARTS = {"argument", "entry", "let", "declared", "unpack", "helper", "parameter"}
_BRACKETED = {"group", "call", "items", "table", "tuple", "index", "start"}


class Comment(NamedTuple):
    line: int
    text: str


def grammar_text() -> str:
    return Path(__file__).with_name("dsl.lark").read_text(encoding="utf-8")


@cache
def lark_parser() -> Lark:
    # Spans come from the tokens, because having Lark carry positions up the tree is slow.
    grammar = grammar_text()
    return Lark(grammar, parser="lalr", lexer="basic", keep_all_tokens=True, cache=_table_file(grammar))


def _table_file(grammar: str) -> str | None:
    """Where Lark keeps its table, which is slow to build. It is a pickle, so never in a folder that others share."""
    with suppress(OSError, RuntimeError):
        if (folder := user_cache_path("arcsearch") / "parser").is_absolute():
            folder.mkdir(0o700, parents=True, exist_ok=True)
            return str(folder / f"{sys.implementation.cache_tag}-{lark.__version__}-{zlib.crc32(grammar.encode()):x}")
    return None


def as_typed(source: str) -> str:
    """With plain spaces and quotes for pasted ones, one for one so that columns hold."""
    return with_plain_spaces(source).translate(_CURLY_QUOTES)


def parse(source: str) -> t.Block:
    """Parse a whole program, or raise `DslError`."""
    if len(source.encode("utf-8", "replace")) > MAX_PROGRAM_BYTES:
        raise LimitError(f"the program is larger than the limit of {MAX_PROGRAM_BYTES // 1024} KB", t.NOWHERE)
    try:
        parsed = lark_parser().parse(as_typed(source))
    except UnexpectedCharacters as error:
        raise diagnosis.unexpected_character(source, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        token, accepted = error.token, error.accepts or error.expected
        if token.type == "$END":
            raise diagnosis.unexpected_end(source, token.end_pos or 0, accepted) from None
        raise diagnosis.unexpected_token(source, token.strip(), token.end_pos or 0, accepted) from None
    block: t.Block = _build(parsed, 0, counts=False)
    return block


def comments(source: str) -> list[Comment]:
    # No token can hold a `#`, so the first one on a line starts a comment.
    parts = (line.partition("#") for line in source.split("\n"))
    return [Comment(number, (mark + text).rstrip()) for number, (_, mark, text) in enumerate(parts, 1) if mark]


def _outermost(parsed: Tree[Token] | Token, side: int) -> Token:
    while isinstance(parsed, Tree):
        parsed = parsed.children[side]
    return parsed


def _span(parsed: Tree[Token]) -> t.Span:
    first, last = _outermost(parsed, 0), _outermost(parsed, -1)
    line, column = first.line or 1, first.column or 1
    if first[0] == "\n":  # the token of a bracket that begins a line holds the line break
        line, column = line + 1, len(first) - 1
    return t.Span(line, column, last.end_line or 1, last.end_column or 1)


def _build(parsed: Tree[Token], depth: int, counts: bool) -> Any:
    rule, span = parsed.data, _span(parsed)
    depth += counts and _nests(parsed)
    if depth > MAX_NESTING:
        advice = "each bracket, call and operator is a level, so name some parts with `let`"
        raise LimitError(f"the program nests deeper than the limit of {MAX_NESTING}; {advice}", span)
    parts = []
    is_operation = rule in ("binary", "unary")
    kept = (each for each in parsed.children if isinstance(each, Tree) or is_operation or each.type in _WORDS)
    for position, child in enumerate(kept):
        is_own = rule == ("pipe" if position else "function")  # stages and parameters are no level of their own
        parts.append(_build(child, depth, not is_own) if isinstance(child, Tree) else str(child))
    return _node(rule, parts, span)


def _nests(parsed: Tree[Token]) -> bool:
    """`(a + b)` is one level, or else formatting could make a program deeper."""
    if parsed.data == "group":
        inner = parsed.children[1]
        return isinstance(inner, Tree) and inner.data in _LEAVES | _BRACKETED
    return parsed.data not in _LEAVES | _PARTS


def _node(rule: str, parts: list[Any], span: t.Span) -> Any:
    match rule:
        case "start":
            return t.Block(tuple(parts[:-1]), parts[-1], span=span)
        case "let" | "helper":
            return t.Let(parts[0], tuple(parts[1:-1]), parts[-1], span=span)
        case "declared":
            return t.Let(parts[0], (), parts[2], parts[1], span=span)
        case "unpack":
            return t.Let("", (), parts[1], parts=_patterns(parts[0], "after `let`"), span=span)
        case "tuple_type":
            return t.TypeName(t.TUPLE, tuple(parts), span=span)
        case "parameter":
            return t.Parameter(parts[0], parts[1], span=span)
        case "type":
            return t.TypeName(parts[0], tuple(parts[1:]), span=span)
        case "function":
            return t.Lambda(_patterns(parts[0], "before `=>`"), parts[1], span=span)
        case "conditional":
            return t.If(parts[0], parts[1], parts[2], span=span)
        case "pipe":
            return t.Pipe(parts[0], tuple(parts[1:]), span=span)
        case "call" | "bare_call":
            return t.Call(parts[0], tuple(parts[1:]), span=span)
        case "argument":
            return t.Argument(parts[0] if len(parts) == 2 else None, parts[-1], span=span)
        case "binary":
            return t.Operation(parts[1], (parts[0], parts[2]), span=span)
        case "unary":
            return t.Operation(parts[0], (parts[1],), span=span)
        case "index" | "tuple" | "pattern":
            return t.Operation("[]" if rule == "index" else t.TUPLE, tuple(parts), span=span)
        case "name":
            return t.Name(parts[0], span=span)
        case "number":
            return _number(parts[0], span)
        case "picture":
            return _picture(parts[0], span)
        case "hole":
            return t.Hole(span=span)
        case "items":
            return t.Items(tuple(parts), span=span)
        case "table":
            keys, values = zip(*parts, strict=True)
            return t.Table(keys, values, span=span)
        case "entry":
            return parts
        case _:
            return parts[0]


def _patterns(head: t.Expr, place: str) -> tuple[t.Pattern, ...]:
    def read(node: t.Expr) -> t.Pattern:
        if isinstance(node, t.Name):
            return node.name
        if isinstance(node, t.Operation) and node.operator == t.TUPLE:
            return tuple(map(read, node.operands))
        raise DslError(f"expected a name, or names in brackets, {place}", node.span)

    pattern = read(head)
    names = [name for name in t.bound_by(pattern) if name != "_"]
    if len(set(names)) < len(names):
        raise DslError(f"expected different names {place}; only `_` may be repeated", head.span)
    return (pattern,) if isinstance(pattern, str) else pattern


def _number(digits: str, span: t.Span) -> t.Number:
    if len(digits) > 20 or int(digits) > MAX_INT:
        raise LimitError(f"this number is above the limit of {MAX_INT:,}", span)
    return t.Number(int(digits), span=span)


def _picture(quoted: str, span: t.Span) -> t.Picture:
    rows = tuple(quoted[1:-1].split("/"))
    if not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise DslError("every row of a picture must have the same number of cells, at least one", span)
    if max(len(rows), len(rows[0])) > MAX_SIDE:
        raise LimitError(f"this picture is above the limit of {MAX_SIDE} cells a side", span)
    return t.Picture(rows, span=span)
