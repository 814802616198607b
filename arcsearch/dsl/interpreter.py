"""Runs checked terms, within a budget of steps and time."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import size_of
from arcsearch.core.limits import MAX_INT, MAX_PARTS, MAX_SECONDS, MAX_STEPS
from arcsearch.dsl import terms
from arcsearch.dsl.conversions import unchanged
from arcsearch.dsl.describe import Arguments, Binding, Frame, Operands, shortened
from arcsearch.dsl.terms import Term
from arcsearch.dsl.values import key
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError, LimitError
from arcsearch.grammar.printer import show
from arcsearch.priors.objects import Object

Environment = dict[str, Any]

CELLS_A_STEP = 512
_SCALARS = frozenset({int, bool, str, type(None)})
_running: ContextVar["Interpreter | None"] = ContextVar("running", default=None)


class Interpreter:
    """One run of one program. An error gathers the arguments and the calls around it on its way out."""

    def __init__(self, seconds: float = MAX_SECONDS) -> None:
        self._seconds = seconds
        self._deadline = time.process_time() + seconds
        self._steps = 0
        # The wall clock is far cheaper to read than the CPU clock, and runs at least as fast.
        self._next_check = time.monotonic() + seconds

    def run(self, term: Term, names: Environment) -> Any:
        token = _running.set(self)
        try:
            return self.evaluate(term, names)
        finally:
            _running.reset(token)

    @staticmethod
    def run_nested(term: Term, names: Environment) -> Any:
        """Out of a trace's sight, but on the steps and time of the program that is running, if one is."""
        own, caller = Interpreter(), _running.get() or Interpreter()
        own._seconds, own._deadline, own._next_check = caller._seconds, caller._deadline, caller._next_check
        own._steps = before = caller._steps
        try:
            return own.run(term, names)
        finally:
            caller._steps += own._steps - before

    def evaluate(self, term: Term, names: Environment) -> Any:
        match term:
            case terms.Variable():
                return names[term.name]
            case terms.Literal():
                return term.value
            case terms.Apply():
                arguments = [self.evaluate(each, names) for each in term.arguments]
                self.spend(_work(arguments), term)
                try:
                    value = term.primitive.function(*arguments)
                except (Undefined, OverflowError) as error:
                    raise _explained(error, term, _operands(term, arguments)) from None
                except DslError as error:
                    _name_caller(error, term)
                    raise
                if type(value) not in _SCALARS:
                    self.spend(_work([value]), term)
                return value
            case terms.Convert():
                value = self.evaluate(term.value, names)
                self.spend(_conversion_work(value, term), term)
                try:
                    return term.conversion(value, size_of(names["input"]))
                except Undefined as error:
                    given = Arguments([Binding("value", term.value.type, value)])
                    raise _explained(error, term, Operands(given)) from None
            case terms.Function():
                return self.closure(term, names)
            case terms.Always():
                return self._constant(term, self.evaluate(term.value, names))
            case terms.Branch():
                return self.evaluate(term.then if self.evaluate(term.condition, names) else term.otherwise, names)
            case terms.Invoke():
                arguments = [self.evaluate(each, names) for each in term.arguments]
                try:
                    return names[term.helper](*arguments)
                except DslError as error:
                    _name_caller(error, term)
                    raise
            case terms.Collect():
                items = tuple([self.evaluate(each, names) for each in term.items])
                self.spend(_work([items]), term)
                if term.keys is None:
                    return items
                return {key(self.evaluate(each, names)): item for each, item in zip(term.keys, items, strict=True)}
            case terms.Bind():
                names = dict(names)
                for name, value in term.definitions:  # a helper must not see what is defined after it
                    names[name] = self.evaluate(value, dict(names) if isinstance(value, terms.Function) else names)
                return self.evaluate(term.result, names)
        return self.hole(term, names)

    def hole(self, term: Term, names: Environment) -> Any:
        raise DslError("this hole has no value yet; `arcsearch solve --sketch` fills holes", term.node.span)

    def closure(self, term: terms.Function, names: Environment) -> Callable[..., Any]:
        calls = 0

        def call(*arguments: Any) -> Any:
            nonlocal calls
            calls += 1
            try:
                self.spend(1, term)
                return self.evaluate(term.body, names | dict(zip(term.parameters, arguments, strict=True)))
            except DslError as error:
                error.details.append(Frame(term, calls, arguments))
                raise

        return call

    def _constant(self, term: Term, value: Any) -> Callable[[Object], Any]:
        def call(_: Object) -> Any:
            self.spend(0, term)  # lets the clock stop an action between two targets
            return value

        return call

    def spend(self, steps: int, term: Term) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise LimitError(f"the program needs more than the limit of {MAX_STEPS:,} steps", term.node.span)
        if time.monotonic() >= self._next_check:
            left = self._deadline - time.process_time()
            if left <= 0:
                raise LimitError(f"the program ran past its limit of {self._seconds:.3g} CPU-seconds", term.node.span)
            self._next_check = time.monotonic() + left


def _work(values: list[Any]) -> int:
    """Steps in proportion to the most that a call on these values can do: every item, times every cell."""
    items = cells = 1
    for value in values:
        kind = type(value)
        if kind in _SCALARS:
            continue
        if kind is np.ndarray:
            cells += value.size // CELLS_A_STEP
        elif kind is Object:
            cells += value.patch.size // CELLS_A_STEP
        elif kind is tuple:  # a short one may be a Tuple, whose parts differ in type
            items += _item_work(value, len(value) > MAX_PARTS or len(set(map(type, value))) == 1)
        elif kind is dict:
            items += _item_work((*value, *value.values()), False)
    return items * cells


def _item_work(items: tuple[Any, ...], uniform: bool) -> int:
    if not items or (uniform and type(items[0]) in _SCALARS):
        return len(items)
    if uniform and type(items[0]) is Object:
        return len(items) + sum([each.patch.size for each in items]) // CELLS_A_STEP
    total = 0
    for item in items:
        total += _work([item])
        if total > MAX_STEPS:  # lists share their items, so counting them all could itself take hours
            break
    return total


def _conversion_work(value: Any, term: terms.Convert) -> int:
    """An object's mask is as large as the grid that it came from, however small the object is."""
    first = value
    while type(first) is tuple and first:
        first = first[0]
    if type(first) is not Object or term.type.name == "Grid" or term.conversion is unchanged:
        return _work([value])
    frame = 1 + first.frame[0] * first.frame[1] // CELLS_A_STEP
    makes_many = term.type.name == "List" and "Mask" in str(term.type)
    return _work([value]) * frame if makes_many else _work([value]) + frame


def _name_caller(error: DslError, term: Term) -> None:
    if error.details and isinstance(frame := error.details[-1], Frame) and frame.caller is None:
        error.details[-1] = frame._replace(caller=term)


def _operands(term: terms.Apply, values: list[Any]) -> Operands:
    given = Arguments()
    for parameter, argument, value in zip(term.primitive.parameters, term.arguments, values, strict=True):
        if isinstance(argument, terms.Always):
            given.append(Binding(parameter.name, argument.value.type, value(None)))
        elif value is not None and not callable(value):
            given.append(Binding(parameter.name, argument.type, value))
    return Operands(given)


def _explained(error: Exception, term: Term, operands: Operands) -> DslError:
    node = term.node
    text = show(node) if isinstance(node, tree.Expr) else ""
    reason = error if isinstance(error, Undefined) else f"a place or a number is far beyond the limit of {MAX_INT:,}"
    explained = DslError(f"`{shortened(text, 60)}`: {reason}", node.span)
    explained.details.append(operands)
    return explained
