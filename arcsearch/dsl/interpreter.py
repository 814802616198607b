"""Runs checked terms, within a budget of steps and time."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import size_of
from arcsearch.core.limits import MAX_SECONDS, MAX_STEPS
from arcsearch.dsl import terms
from arcsearch.dsl.terms import Term
from arcsearch.dsl.values import key
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError, LimitError
from arcsearch.grammar.printer import show
from arcsearch.priors.objects import Object

Environment = dict[str, Any]
Observer = Callable[[Term, Any], None]

CELLS_A_STEP = 512
STEPS_A_CLOCK_CHECK = 200


class Interpreter:
    """One run of one program. `observer` is told the value of each call made outside any function."""

    def __init__(self, seconds: float = MAX_SECONDS, observer: Observer | None = None) -> None:
        self._seconds = seconds
        self._deadline = time.process_time() + seconds
        self._observer = observer
        self._steps = self._next_check = self._calls_open = 0

    def evaluate(self, term: Term, names: Environment) -> Any:
        match term:
            case terms.Variable():
                return names[term.name]
            case terms.Literal():
                return term.value
            case terms.Apply():
                arguments = [self.evaluate(each, names) for each in term.arguments]
                self._spend(_work(arguments), term)
                try:
                    value = term.primitive.function(*arguments)
                except Undefined as error:
                    raise _explained(error, term) from None
                self._spend(_work([value]), term)
                return self._observed(term, value)
            case terms.Convert():
                value = self.evaluate(term.value, names)
                self._spend(_work([value, names["input"]]), term)
                try:
                    return term.conversion(value, size_of(names["input"]))
                except Undefined as error:
                    raise _explained(error, term) from None
            case terms.Function():
                return self._closure(term, names)
            case terms.Always():
                value = self.evaluate(term.value, names)
                return lambda _: value
            case terms.Branch():
                return self.evaluate(term.then if self.evaluate(term.condition, names) else term.otherwise, names)
            case terms.Invoke():
                return self._observed(
                    term, names[term.helper](*[self.evaluate(each, names) for each in term.arguments])
                )
            case terms.Collect():
                items = tuple([self.evaluate(each, names) for each in term.items])
                self._spend(_work([items]), term)
                if term.keys is None:
                    return items
                return {key(self.evaluate(each, names)): item for each, item in zip(term.keys, items, strict=True)}
            case terms.Bind():
                names = dict(names)
                for name, value in term.definitions:  # a helper must not see what is defined after it
                    names[name] = self.evaluate(value, dict(names) if isinstance(value, terms.Function) else names)
                return self.evaluate(term.result, names)
        raise DslError("this hole has no value yet; `arcsearch solve --sketch` fills holes", term.node.span)

    def _closure(self, term: terms.Function, names: Environment) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            self._spend(1, term)
            self._calls_open += 1
            value = self.evaluate(term.body, names | dict(zip(term.parameters, arguments, strict=True)))
            self._calls_open -= 1
            return value

        return call

    def _observed(self, term: Term, value: Any) -> Any:
        if self._observer and not self._calls_open:
            self._observer(term, value)
        return value

    def _spend(self, steps: int, term: Term) -> None:
        self._steps += steps
        if self._steps >= self._next_check:
            self._next_check = self._steps + STEPS_A_CLOCK_CHECK
            if self._steps > MAX_STEPS:
                raise LimitError(f"the program needs more than the limit of {MAX_STEPS:,} steps", term.node.span)
            if time.process_time() > self._deadline:
                raise LimitError(f"the program ran past its limit of {self._seconds:.3g} CPU-seconds", term.node.span)


def _work(values: list[Any]) -> int:
    """Steps in proportion to the most that a call on these values can do: every item, times every cell."""
    items = cells = 1
    for value in values:
        if isinstance(value, np.ndarray):
            cells += value.size // CELLS_A_STEP
        elif isinstance(value, Object):
            cells += value.patch.size // CELLS_A_STEP
        elif type(value) is tuple and value:
            items += len(value) if isinstance(value[0], int) else sum([_work([item]) for item in value])
    return items * cells


def _explained(error: Undefined, term: Term) -> DslError:
    node = term.node
    text = show(node) if isinstance(node, tree.Expr) else ""
    return DslError(f"`{text if len(text) <= 60 else text[:57] + '...'}`: {error}", node.span)
