"""Syntax tree to text. Parsing what is printed gives the same tree."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arcsearch.core.limits import MAX_PROGRAM_BYTES
from arcsearch.grammar import tree as t
from arcsearch.grammar.errors import LimitError
from arcsearch.grammar.parser import Comment, comments, parse

WIDTH = 100
INDENT = "  "
MAX_INDENT = 40
_OPEN, _PIPE, _NOT, _COMPARE, _SIGN, _ATOM = 0, 1, 4, 5, 10, 11
_INFIX = {"or": 2, "and": 3, "|": 6, "^": 6, "&": 7, "+": 8, "-": 8, "*": 9, "/": 9, "%": 9}
_DOUBTFUL = {"or": ("and",), "|": ("^", "&", "+", "-"), "^": ("|", "&", "+", "-"), "&": ("+", "-")}


def format_source(source: str) -> str:
    """The program in the standard layout, with its comments."""
    formatted = show_program(parse(source), comments(source))
    if len(formatted.encode("utf-8", "replace")) > MAX_PROGRAM_BYTES:
        raise LimitError(f"formatted, the program would pass the limit of {MAX_PROGRAM_BYTES // 1024} KB", t.NOWHERE)
    return formatted


def show_program(program: t.Block, notes: Sequence[Comment] = ()) -> str:
    lines: list[str] = []
    pending = list(notes)
    statements = [*program.definitions, program.result]
    for statement, following in zip(statements, [*statements[1:], None], strict=True):
        lines += _commented(statement, pending, following, first=statement is statements[0])
    return "\n".join([*lines, *(note.text for note in pending)]) + "\n"


def show(node: t.Expr, level: int = _OPEN) -> str:
    """An expression on one line, in brackets if it binds less tightly than `level`."""
    text = _flat(node)
    return f"({text})" if _level(node) < level else text


@dataclass
class _Part:
    """A statement or a pipeline stage: the things that a comment can be attached to."""

    node: t.Node
    before: list[str] = field(default_factory=list)
    after: str = ""


def _commented(statement: t.Let | t.Expr, pending: list[Comment], following: t.Node | None, first: bool) -> list[str]:
    """Lay out one statement, taking its comments from `pending`."""
    prefix, value = (_let_prefix(statement), statement.value) if isinstance(statement, t.Let) else ("", statement)
    parts = [_Part(node) for node in ([value.head, *value.stages] if isinstance(value, t.Pipe) else [value])]
    for part, successor in zip(parts, [*(part.node for part in parts[1:]), following], strict=True):
        end = part.node.span.end_line
        while pending and pending[0].line < end:
            part.before.append(pending.pop(0).text)
        if pending and pending[0].line == end and (successor is None or successor.span.line > end):
            part.after = "  " + pending.pop(0).text
    if isinstance(value, t.Pipe) and (any(p.before for p in parts[1:]) or any(p.after for p in parts[:-1])):
        head = _layout(value.head, "", len(prefix), _PIPE + 1)
        lines = [*parts[0].before, (prefix + head if prefix or first else _guard_sign(head)) + parts[0].after]
        for part, stage in zip(parts[1:], value.stages, strict=True):
            lines += [INDENT + note for note in part.before]
            lines.append(_stage(stage, INDENT) + part.after)
        return lines
    text = _layout(value, "", len(prefix))
    if prefix and "\n" in text and not isinstance(value, t.Pipe) and "\n" not in (below := _layout(value, INDENT, 2)):
        prefix, text = prefix.rstrip(), f"\n{INDENT}{below}"
    return [*parts[0].before, (prefix + text if prefix or first else _guard_sign(text)) + parts[-1].after]


def _guard_sign(text: str) -> str:
    # After a definition, a leading minus would continue it as a subtraction.
    return f"({text})" if text.startswith("-") else text


def _let_prefix(definition: t.Let) -> str:
    if definition.parts:
        return f"let {show_pattern(definition.parts)} = "
    if definition.type:
        return f"let {definition.name}: {_type(definition.type)} = "
    parameters = ", ".join(f"{each.name}: {_type(each.type)}" for each in definition.parameters)
    return f"let {definition.name}({parameters}) = " if parameters else f"let {definition.name} = "


def _type(name: t.TypeName) -> str:
    inside = ", ".join(map(_type, name.arguments))
    return f"({inside})" if name.name == t.TUPLE else f"{name.name}[{inside}]" if inside else name.name


def show_pattern(pattern: t.Pattern) -> str:
    return pattern if isinstance(pattern, str) else f"({', '.join(map(show_pattern, pattern))})"


def _level(node: t.Expr) -> int:
    match node:
        case t.Lambda() | t.If():
            return _OPEN
        case t.Pipe():
            return _PIPE
        case t.Operation(operator, (_,)):
            return _NOT if operator == "not" else _SIGN
        case t.Operation(operator) if operator not in ("[]", "(,)"):
            return _INFIX.get(operator, _COMPARE)
    return _ATOM


def _operand_levels(node: t.Operation) -> list[int]:
    """How tightly each side must bind to go without brackets. Few readers know that `&` comes before `|`."""
    own = _level(node)
    levels = [own + (own == _COMPARE), own + 1]
    for side, operand in enumerate(node.operands):
        if isinstance(operand, t.Operation) and len(operand.operands) == 2:
            levels[side] = _ATOM if operand.operator in _DOUBTFUL.get(node.operator, ()) else levels[side]
    return levels


def _lambda_prefix(node: t.Lambda) -> str:
    return f"{show_pattern(node.parameters[0] if len(node.parameters) == 1 else node.parameters)} => "


def _entries(node: t.Expr) -> tuple[str, list[tuple[str, t.Expr]], str] | None:
    """The opener, the labelled items and the closer of a bracketed form."""
    match node:
        case t.Call(name, arguments):
            return f"{name}(", [(f"{each.name}: " if each.name else "", each.value) for each in arguments], ")"
        case t.Items(items):
            return "[", [("", item) for item in items], "]"
        case t.Table(keys, values):
            return "{", [(f"{show(key)}: ", value) for key, value in zip(keys, values, strict=True)], "}"
        case t.Operation("(,)", operands):
            return "(", [("", item) for item in operands], ")"
    return None


def _flat(node: t.Expr) -> str:
    if bracketed := _entries(node):
        opener, entries, closer = bracketed
        return opener + ", ".join([label + _flat(value) for label, value in entries]) + closer
    match node:
        case t.Name(name):
            return name
        case t.Number(value):
            return str(value)
        case t.Picture(rows):
            return '"' + "/".join(rows) + '"'
        case t.Pipe(head, stages):
            return " |> ".join([show(head, _PIPE + 1), *map(_flat, stages)])
        case t.Operation("[]", (target, index)):
            return f"{show(target, _ATOM)}[{_flat(index)}]"
        case t.Operation(operator, (operand,)):
            return ("not " if operator == "not" else operator) + show(operand, _level(node))
        case t.Operation(operator, (left, right)):
            before, after = _operand_levels(node)
            return f"{show(left, before)} {operator} {show(right, after)}"
        case t.Lambda(_, body):
            return _lambda_prefix(node) + _flat(body)
        case t.If(condition, then, otherwise):
            return f"if {_flat(condition)} then {_flat(then)} else {_flat(otherwise)}"
        case t.Block(definitions, result):
            lets = "".join(f"{_let_prefix(each)}{_flat(each.value)}; " for each in definitions)
            return f"({lets}{_flat(result)})"
    return "?"


def _stage(stage: t.Call, indent: str) -> str:
    return f"{indent}|> {_layout(stage, indent, len(indent) + 3)}"


def _layout(node: t.Expr, indent: str, column: int, level: int = _OPEN) -> str:
    """The expression starting at `column`, broken over lines indented past `indent` if it is too long."""
    flat = show(node, level)
    if column + len(flat) <= WIDTH - bool(indent) and not isinstance(node, t.Block):
        return flat
    if _level(node) < level:
        return f"({_layout(node, indent, column + 1)})"
    inner = (indent + INDENT)[:MAX_INDENT]

    def line(prefix: str, value: t.Expr, level: int = _OPEN) -> str:
        return f"\n{inner}{prefix}{_layout(value, inner, len(inner) + len(prefix), level)}"

    if (bracketed := _entries(node)) and bracketed[1]:
        opener, entries, closer = bracketed
        together = inner + flat[len(opener) : -1]
        if len(together) <= WIDTH and not any(isinstance(each, t.Block) for each in t.walk(node)):
            return f"{opener}\n{together}\n{indent}{closer}"
        return opener + ",".join([line(label, value) for label, value in entries]) + f"\n{indent}{closer}"
    match node:
        case t.Pipe(head, stages):
            return "\n".join([_layout(head, indent, column, _PIPE + 1), *[_stage(each, inner) for each in stages]])
        case t.Operation("[]", (target, index)):
            return f"{_layout(target, indent, column, _ATOM)}[{line('', index)}\n{indent}]"
        case t.Operation(operator, (left, right)):
            before, after = _operand_levels(node)
            return _layout(left, indent, column, before) + line(f"{operator} ", right, after)
        case t.Lambda(_, body):
            prefix = _lambda_prefix(node)
            return prefix + _layout(body, indent, column + len(prefix))
        case t.If(condition, then, otherwise):
            return f"if {_layout(condition, inner, column + 3)}{line('then ', then)}{line('else ', otherwise)}"
        case t.Block(definitions, result):
            lets = "".join([line(_let_prefix(each), each.value) for each in definitions])
            return f"({lets}\n{inner}{_guard_sign(_layout(result, inner, len(inner)))}\n{indent})"
    return flat
