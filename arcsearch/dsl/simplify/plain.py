"""Making a found expression plain, and presenting it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from textwrap import wrap

from arcsearch.dsl import types
from arcsearch.dsl.checker import BUILT_IN
from arcsearch.dsl.conversions import conversion
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.dsl.primitive import Primitive
from arcsearch.dsl.simplify.naming import with_names
from arcsearch.dsl.simplify.rewrites import rewritten
from arcsearch.dsl.simplify.scopes import define, replaced
from arcsearch.dsl.simplify.sentences import sentence
from arcsearch.dsl.simplify.tidying import tidied
from arcsearch.dsl.simplify.writing import is_step, write, written_arguments
from arcsearch.grammar.errors import DslError
from arcsearch.grammar.printer import WIDTH

MAX_TRIALS = 80
MAX_RUN = 4  # of stages that cancel, unless they are the first ones

# The arguments that a call may turn out to be no different from.
_OPERANDS = {
    **dict.fromkeys(("&", "|", "^", "and", "or", "+"), (0, 1)),
    **dict.fromkeys(("-", "filter", "sort", "distinct"), (0,)),
}


def plainer(expr: Expr, agrees: Callable[[Expr], bool]) -> Expr:
    """The expression without what does nothing. `agrees` tells whether another gives the same grids on the puzzle."""
    known: dict[Expr, Expr] = {}
    expr = tidied(expr, known)
    tried = {expr}
    for options in (_without_stages, _without_details, _reworded):
        settled: set[Expr] = set()
        while part := next((each for each in reversed(list(e.walk(expr))) if each not in settled), None):
            settled.add(part)
            for option in options(part) if part.arguments else ():
                changes = {part: option}
                candidate = tidied(replaced(expr, changes), known)
                if candidate in tried or not candidate.free <= expr.free | BUILT_IN.keys():
                    continue
                tried.add(candidate)
                if agrees(candidate):
                    # What stands round the part has had its turn, though it is now another expression.
                    settled |= {known[new] for old, new in changes.items() if old in settled and old is not part}
                    expr = candidate
                    break
                if len(tried) > MAX_TRIALS:
                    return expr
    return expr


def presented(expr: Expr, eager: bool = False) -> str:
    """The program as the user reads it: one sentence, then the source, with names for what is long or repeated.

    If `eager`, it is also made plainer in ways that nearly always give the same, so the caller must verify it.
    """
    expr = tidied(_directly_converted(expr) if eager else expr, {})
    lines = wrap(sentence(expr), WIDTH, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False)
    return "\n".join([*lines, write(with_names(expr, eager))])


def _directly_converted(expr: Expr) -> Expr:
    """Without the conversions by way of a type that only a schema needed."""
    detours = (each for each in e.walk(expr) if each.head is e.Form.CONVERT is each.arguments[0].head)
    for each in detours:
        if each.type == types.REGION and conversion(e.bare(each).type, each.type):
            return _directly_converted(replaced(expr, {each: e.converted(e.bare(each), each.type)}))
    return expr


def _without_stages(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr.head, e.Let) and expr.head.name in BUILT_IN:
        value, body = expr.arguments
        yield body
        if value.type == body.type:
            yield value
            yield _starting_from(value, body)
        elif not value.arguments:
            yield _with_color(body, value)
    earlier = [expr]
    while is_step(earlier[-1]):
        earlier.append(earlier[-1].arguments[0])
    yield from reversed([*earlier[1 : MAX_RUN + 1], earlier[-1]])
    if is_step(expr) and expr.name == "facing" and isinstance(change := expr.arguments[-1].head, e.Function):
        yield define(change.parameters[0], expr.arguments[0], expr.arguments[-1].arguments[0])


def _starting_from(grid: Expr, pipeline: Expr) -> Expr:
    """The pipeline with a grid in place of the `input` at its head only."""
    if is_step(pipeline):
        return e.with_arguments(pipeline, (_starting_from(grid, pipeline.arguments[0]), *pipeline.arguments[1:]))
    return grid if pipeline is e.INPUT else pipeline


def _with_color(expr: Expr, color: Expr) -> Expr:
    """With a color wherever `background` is written."""
    written = e.given(expr)
    parts = [_with_color(each, color) if each in written else each for each in expr.arguments]
    return color if expr is e.BACKGROUND else e.with_arguments(expr, tuple(parts))


def _without_details(expr: Expr) -> Iterator[Expr]:
    if expr.head is e.Form.BRANCH:
        yield from expr.arguments[1:]
    if not isinstance(expr.head, Primitive):
        return
    if len(expr.arguments) > 1:
        operands = [expr.arguments[place] for place in _OPERANDS.get(expr.name, ())]
        yield from (each for each in operands if each.type == expr.type)
    for parameter, argument in reversed(list(zip(expr.head.parameters, expr.arguments, strict=True))):
        if parameter.default is not None and not e.is_default(argument, parameter):
            yield from _called_again(expr, parameter.name)


def _reworded(expr: Expr) -> Iterator[Expr]:
    if expr.type == types.MASK and e.bare(expr).name == "objects":  # all of them, as one mask
        yield call("filled", e.bare(expr).arguments[0])
    for option in rewritten(expr, surely=False):
        if option.name == "extend":  # whose own colors are its default, where `mark` has to name one
            yield from _called_again(option, "color")
        yield option
    if expr.name and any(each.head is e.Form.CONVERT for each in written_arguments(expr)[1]):
        yield from _called_again(expr)


def _called_again(expr: Expr, without: str = "") -> Iterator[Expr]:
    """The call as the checker reads it with no conversion spelled out, if it can."""
    assert isinstance(expr.head, Primitive)
    pairs = zip(expr.head.parameters, expr.arguments, strict=True)
    given = {parameter: e.bare(each) for parameter, each in pairs if not e.is_default(each, parameter)}
    required = [each for parameter, each in given.items() if parameter.default is None]
    optional = {name: each for (name, _, default), each in given.items() if default and name != without}
    with suppress(DslError, TypeError):
        yield e.converted(call(expr.name, *required, **optional), expr.type)
