"""Every value that one expression takes in a run, wherever it stands."""

from collections.abc import Callable
from typing import Any, NamedTuple

from arcsearch.core.grid import Grid
from arcsearch.dsl import terms
from arcsearch.dsl.describe import Frame
from arcsearch.dsl.interpreter import Environment
from arcsearch.dsl.program import Compiled
from arcsearch.dsl.tracing.watcher import WATCHED_SECONDS, Watcher
from arcsearch.dsl.types import Type
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError
from arcsearch.grammar.printer import show

MOST_SIGHTINGS = 100
_WRAPPERS = (terms.Convert, terms.Always, terms.Bind, terms.Function)  # these borrow the node of what they hold


class Expression(NamedTuple):
    span: tree.Span
    text: str
    type: Type  # its own, before any conversion
    term: terms.Term


class Sighting(NamedTuple):
    number: int  # from 1
    value: Any
    frames: tuple[Frame, ...]  # the helpers and rounds around it, outermost first


class Probe(NamedTuple):
    sightings: list[Sighting]
    total: int  # how often it had a value: 0 in a branch not taken, or after an error
    error: DslError | None  # of the run, whether before, in or after the expression


def expression_at(program: Compiled, span: tree.Span) -> Expression | None:
    """The smallest expression that holds a selection, or a cursor (a span of no width). None between definitions.

    A definition stands for its value, a function for its body, and a pipeline for its last stage.
    """
    holders = [node for node in tree.walk(program.tree) if _holds(node.span, span) and node is not program.tree]
    own = [each for each in terms.walk(program.term) if not isinstance(each, _WRAPPERS)]
    for node in reversed(holders):  # the innermost first, and of two that meet at the cursor, the later
        while isinstance(node, tree.Let | tree.Argument | tree.Block | tree.Lambda | tree.Pipe):
            node = node.value if isinstance(node, tree.Let) else list(tree.children(node))[-1]
        for term in own:  # a function's bare name was checked as a call
            is_call = isinstance(term.node, tree.Call) and term.node.span == node.span
            if isinstance(node, tree.Expr) and (term.node is node or is_call):
                return Expression(node.span, show(node), term.type, term)
    return None


def _holds(outer: tree.Span, inner: tree.Span) -> bool:
    return outer[:2] <= inner[:2] and inner[2:] <= outer[2:]


def probe(
    program: Compiled,
    expression: Expression,
    grid: Grid,
    skip: int = 0,
    most: int = MOST_SIGHTINGS,
    seconds: float = WATCHED_SECONDS,
) -> Probe:
    """The expression's values in order: `most` of them after the first `skip`, and then the very last."""
    prober = _Prober(seconds, expression.term, range(skip + 1, skip + most + 1))
    _, error = prober.watch(program, grid)
    return Probe(prober.sightings + prober.last, prober.total, error)


class _Prober(Watcher):
    def __init__(self, seconds: float, target: terms.Term, kept: range) -> None:
        super().__init__(seconds)
        self._target, self._kept = target, kept
        self._frames: tuple[Frame, ...] = ()
        self.sightings: list[Sighting] = []
        self.last: list[Sighting] = []
        self.total = 0

    def evaluate(self, term: terms.Term, names: Environment) -> Any:
        outer, self.caller = self.caller, term
        value = super().evaluate(term, names)
        self.caller = outer
        if term is self._target:
            self.total += 1
            sighting = Sighting(self.total, value, self._frames)
            if self.total in self._kept:
                self.sightings.append(sighting)
            elif self.total >= self._kept.stop:
                self.last = [sighting]
        return value

    def enter(self, frame: Frame, call: Callable[..., Any]) -> Any:
        outer, self._frames = self._frames, (*self._frames, frame)
        value = call(*frame.values)
        self._frames = outer
        return value
