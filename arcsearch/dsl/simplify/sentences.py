"""An expression in English: a sentence for a program, and a name for a value."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby

from arcsearch.dsl import types
from arcsearch.dsl.describe import describe
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Form
from arcsearch.dsl.expressions.lowering import is_operator
from arcsearch.dsl.primitive import Primitive
from arcsearch.dsl.simplify import phrases, vocabulary
from arcsearch.dsl.simplify.literals import constant_name
from arcsearch.dsl.simplify.patterns import matched
from arcsearch.dsl.simplify.scopes import bound_for, renamed, replaced
from arcsearch.dsl.simplify.writing import is_edit, is_step

MAX_SENTENCE = 180
MAX_NAME_WORDS = 4
ROOMS = (90, 60, 44, 32, 20)  # how many characters one value may take, as the sentence has to shrink

_OPTIONAL = re.compile(r"\[([^\]]*)\]")
_FIELD = re.compile(r"\{(\w+)(?::(\w+))?\}")
_PLURAL = re.compile(rf"\b({'|'.join(vocabulary.PLURALS)})\b")
_IT = "it"


def sentence(program: Expr) -> str:
    """What the program does, in as much detail as fits."""
    for room in ROOMS:
        runs = groupby(_steps(program, room))
        clauses = [text if len(list(run)) == 1 else vocabulary.REPEATED.format(text) for text, run in runs]
        if len(text := _in_order(clauses)) <= MAX_SENTENCE:
            break
    while len(text) > MAX_SENTENCE and len(clauses) > 1:
        clauses.pop()
        text = _in_order([*clauses, vocabulary.MORE_STEPS])
    return f"{text[0].upper()}{text[1:]}."


def name_for(value: Expr) -> str:
    """A name that says what the value is."""
    value = e.bare(value)
    while type(value.head) is e.Let:
        value = e.bare(value.arguments[1])
    if type(value.head) is e.Variable:
        return vocabulary.BUILT_IN_NAMES.get(value.head.name, value.head.name)
    words = [each for each in re.findall(r"\w+", _noun(value, ROOMS[0]) or "") if each not in vocabulary.ARTICLES]
    if "of" in words[1:3] and words[0] not in ("number", "some", "one"):  # `largest_object_color`
        words = words[words.index("of") + 1 :] + words[: words.index("of")]
    is_name = 0 < len(words) <= MAX_NAME_WORDS and words[0].isalpha() and not vocabulary.NOT_IN_NAMES & {*words}
    if is_name and value.arguments and value.name != "(,)":
        return "_".join(words)
    sort = vocabulary.TYPE_NAMES.get(str(value.type), value.type.name.lower())
    if value.name == "map" and value.type != value.arguments[0].type:
        return sort
    return vocabulary.NAMES.get(value.name, "{}" if is_operator(value.name) else value.name).format(sort)


def _in_order(clauses: list[str]) -> str:
    *earlier, last = clauses or [vocabulary.NO_STEPS]
    separator = "; " if any("," in each for each in earlier) else ", "
    return f"{separator.join(earlier)}{separator}then {last}" if earlier else last


def _steps(expr: Expr, room: int, earlier: str = "original") -> list[str]:
    """The clauses that tell how a grid is made. `earlier` is what `input` is called once it has been replaced."""
    expr = e.bare(expr)
    if type(expr.head) is e.Let:
        name, (value, body) = expr.head.name, expr.arguments
        if name == "input":
            return _steps(value, room, earlier) + _steps(body, room, "earlier_grid")
        if name == "background":
            return [vocabulary.BACKGROUND.format(_words(value, room)), *_steps(body, room, earlier)]
        return _steps(_inlined(body, name, value, earlier), room, earlier)
    if expr is e.INPUT:
        return []
    if not is_step(expr):
        start = vocabulary.CUT_OUT if expr.type == types.OBJECT else vocabulary.MAKE
        return [next(_phrases(expr, phrases.STEPS, room), None) or start.format(_words(expr, 2 * room))]
    source = origin = expr.arguments[0]
    if is_edit(expr) and matched("blank(size(input))", source) is not None:
        (clause,) = _steps(e.with_arguments(expr, (e.INPUT, *expr.arguments[1:])), room, earlier)
        return [vocabulary.ON_BLANK.format(clause)]
    while is_edit(origin):
        origin = origin.arguments[0]
    if origin is not e.INPUT:  # then "the grid" is no longer `input`, even in its layout
        expr = renamed(replaced(expr, {source: e.variable("grid", types.GRID)}), "input", earlier)
        expr = renamed(expr, "grid", "input")
    text = next(_phrases(expr, phrases.STEPS, room), None)
    return [*_steps(source, room, earlier), text or vocabulary.ANY_STEP.format(_spaced(expr.name))]


def _inlined(expr: Expr, name: str, value: Expr, earlier: str) -> Expr:
    """With a value in place of a variable, saying so where `input` is no longer the grid that it was made from."""
    if name not in expr.free or type(expr.head) is e.Variable:
        return value if name in expr.free else expr
    parts = []
    for place, each in enumerate(expr.arguments):
        bound = bound_for(expr, place)
        inner = renamed(value, "input", earlier) if "input" in bound else value
        parts.append(each if name in bound else _inlined(each, name, inner, earlier))
    return e.with_arguments(expr, tuple(parts))


def _words(expr: Expr, room: int) -> str:
    """Words for a value, which say only what sort of thing it is if there is no room for more."""
    written = e.bare(expr)
    result = e.bare(written.arguments[0]) if type(written.head) is e.Function else written
    return _noun(expr, room) or _by_type(vocabulary.VAGUE, result.type)


@lru_cache(maxsize=1024)
def _noun(expr: Expr, room: int) -> str | None:
    """Words for a value, or for a test the clause that it tests."""
    expr = e.bare(expr)
    head = expr.head
    if type(head) is e.Variable:
        return vocabulary.VARIABLES.get(head.name) or f"the {_spaced(head.name)}"
    if type(head) is e.Literal:
        if expr.type == types.GRID:
            return vocabulary.PICTURE.format(*expr.value.shape)
        name = constant_name(expr) or (describe(expr.value, expr.type) if expr.type == types.INT else "")
        return vocabulary.CONSTANTS.get(name) or _spaced(name) or None
    if type(head) is e.Function:
        about_it = _about_it(expr)
        return _noun(about_it.arguments[0], room) if about_it else None
    options: Iterator[str] = iter(())
    if type(head) is Primitive:
        options = _phrases(expr, phrases.NOUNS, room)
        if expr.name not in phrases.NOUNS and expr.name not in phrases.STEPS:
            template = vocabulary.ANY_TEST if expr.type == types.BOOL else vocabulary.ANY_VALUE
            options = iter([template.format(_spaced(expr.name), _words((*expr.arguments, e.INPUT)[0], room))])
    elif head is Form.LIST or head is Form.BRANCH:
        parts = [text for each in expr.arguments if (text := _noun(each, room))]
        if parts and len(parts) == len(expr.arguments):
            listed = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
            options = iter([listed if head is Form.LIST else vocabulary.BRANCH.format(*parts)])
    return next((text for text in options if len(text) <= room), None)


def _about_it(function: Expr) -> Expr | None:
    """The function with `it` for its parameter, unless that would stand for two things."""
    assert isinstance(function.head, e.Function)
    if len(function.head.parameters) != 1 or _IT in function.free:
        return None
    body = renamed(function.arguments[0], function.head.parameters[0], _IT)
    return e.make(e.Function((_IT,)), (body,), function.type)


def _phrases(call: Expr, table: phrases.Phrases, room: int) -> Iterator[str]:
    """The primitive's phrases that suit this call. Only that of a step may be vague about an argument."""
    if not isinstance(call.head, Primitive):
        return
    pairs = list(zip(call.head.parameters, call.arguments, strict=True))
    unsaid = {e.INPUT, *[each for parameter, each in pairs if e.is_default(each, parameter)]}
    about_it = tuple([(type(each.head) is e.Function and _about_it(each)) or each for each in call.arguments])
    for entry in (*table.get(f"{call.name}:{call.type}", ()), *table.get(call.name, ())):
        pattern, _, template = entry.rpartition(" :: ")
        fields = matched(pattern, e.with_arguments(call, about_it)) if pattern else {a.name: b for a, b in pairs}
        if fields is None or any(name not in fields for name, _ in _FIELD.findall(template)):
            continue
        if "o => " in pattern and not any(_IT in each.free for each in call.arguments):  # a function deeper down
            fields = {name: renamed(value, min(fields["o"].free), _IT) for name, value in fields.items()}
        parts = enumerate(_OPTIONAL.split(template))
        kept = [text for n, text in parts if not (n % 2 and any(fields[a] in unsaid for a, _ in _FIELD.findall(text)))]
        pieces = _FIELD.split("".join(kept))  # text, then a name and a form and text again for each field
        named = [(fields[name], form) for name, form in zip(pieces[1::3], pieces[2::3], strict=True)]
        if table is phrases.STEPS or all(_noun(value, room) for value, _ in named):
            words = [
                _field(value, form, room) + after for (value, form), after in zip(named, pieces[3::3], strict=True)
            ]
            yield _smoothed(pieces[0] + "".join(words), vocabulary.SMOOTHER)


def _field(value: Expr, form: str | None, room: int) -> str:
    written = e.bare(value)
    if form == "silent":
        return ""
    if form == "steps" and isinstance(written.head, e.Function):
        body = renamed(written.arguments[0], written.head.parameters[0], "input")
        return _in_order(_steps(body, room, "earlier_grid"))
    text = _words(value, room)
    if form in vocabulary.FORMS:
        constants, otherwise = vocabulary.FORMS[form]
        result = e.bare(written.arguments[0]) if type(written.head) is e.Function else written
        name = constant_name(result)
        return constants.get(name, text) if name else _by_type(otherwise, result.type).format(text)
    if form == "measure":
        return _smoothed(text, vocabulary.AS_MEASURE)
    if form in ("bare", "one", "each") and written.type.name == "List":
        rest = _smoothed(text, vocabulary.AS_BARE)
        one, is_plural = _PLURAL.subn(lambda found: vocabulary.PLURALS[found[1]], rest, count=1)
        one = _smoothed(one, vocabulary.AS_SINGULAR)
        if form == "each":
            is_simple = is_plural and text.startswith("the ") and not re.search(" (and|except) the ", text)
            return f"each {one}" if is_simple else f"each of {text}" if is_plural else text
        return rest if form == "bare" else one
    return text


def _smoothed(text: str, changes: Mapping[str, str]) -> str:
    for pattern, replacement in changes.items():
        text = re.sub(pattern, replacement, text)
    return text


def _by_type(table: Mapping[str, str], type_: types.Type) -> str:
    return table.get(str(type_)) or table.get(type_.name) or table[""]


def _spaced(name: str) -> str:
    return name.replace("_", " ")
