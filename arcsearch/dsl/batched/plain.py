"""Running an expression in one setting, with the primitives' plain functions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import size_of
from arcsearch.dsl.conversions import conversion
from arcsearch.dsl.expressions.expr import INPUT, Expr, Form, Function, Let, Literal, Variable
from arcsearch.dsl.primitive import Primitive
from arcsearch.dsl.values import key
from arcsearch.priors.objects import Object

Names = dict[str, Any]
CELLS_A_STEP = 400
# How many times as long as a plain pass over their arguments some primitives take.
HEAVY = {
    "imitate": 70,
    "repair": 80,
    "plug": 20,
    "assemble": 40,
    "complete": 27,
    "panels": 3,
    "objects": 2,
    "parts": 2,
    "extend": 4,
    "slide": 3,
    "spread": 6,
}


def work(value: Any) -> float:
    """Steps for reading or making a value."""
    kind = type(value)
    if kind is np.ndarray:
        return 0.25 + value.size / CELLS_A_STEP  # type: ignore[no-any-return]
    if kind is tuple and value and type(value[0]) is not int:
        return len(value) * (0.5 if type(value[0]) is Object else work(value[0]))
    return 0.1


def strict(expr: Expr) -> Callable[..., Any] | None:
    """The function of an expression that always needs all its arguments' values, and nothing else."""
    head = expr.head
    if type(head) is Primitive:
        return None if head.name in ("and", "or") else head.function
    if head is Form.LIST:
        return lambda *items: items
    if head is Form.TABLE:
        return lambda *parts: dict(zip(map(key, parts[: len(parts) // 2]), parts[len(parts) // 2 :], strict=True))
    return None


class Run:
    """`known` gives the value of an expression that uses none of the local names, and may remember it."""

    def __init__(self, known: Callable[[Expr], Any], spend: Callable[[float], None]) -> None:
        self._known, self._spend = known, spend

    def value(self, expr: Expr, names: Names) -> Any:
        if type(expr.head) is Literal:
            return expr.value
        if expr.free.isdisjoint(names) and not expr.has_holes:
            return self._known(expr)
        return self.computed(expr, names)

    def computed(self, expr: Expr, names: Names) -> Any:
        head, arguments = expr.head, expr.arguments
        if (function := strict(expr)) is not None:
            values = [self.value(each, names) for each in arguments]
            self._spend((0.3 + sum(map(work, values))) * HEAVY.get(expr.name, 1))
            try:
                result = function(*values)
            except OverflowError:
                raise Undefined("a number is too large") from None
            self._spend(work(result))
            return result
        if type(head) is Variable:
            return names[head.name]
        if type(head) is Literal:
            return expr.value
        if head is Form.CONVERT:
            convert, value = conversion(arguments[0].type, expr.type), self.value(arguments[0], names)
            assert convert is not None
            self._spend(work(value))
            return convert(value, size_of(self.value(INPUT, names)) if type(value) is tuple else (0, 0))
        if head is Form.ALWAYS:
            detail = self.value(arguments[0], names)
            return lambda _: detail
        if type(head) is Function:
            return self._closure(head.parameters, arguments[0], names)
        if type(head) is Let:
            return self.value(arguments[1], names | {head.name: self.value(arguments[0], names)})
        if head is Form.BRANCH:
            return self.value(arguments[1 if self.value(arguments[0], names) else 2], names)
        if head is Form.INVOKE:
            helper, *values = [self.value(each, names) for each in arguments]
            return helper(*values)
        if type(head) is Primitive:
            first = self.value(arguments[0], names)
            return first if bool(first) == (head.name == "or") else self.value(arguments[1], names)
        return self.hole(expr, names)

    def hole(self, expr: Expr, names: Names) -> Any:
        raise Undefined("a hole has no value")

    def _closure(self, parameters: tuple[str, ...], body: Expr, names: Names) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            self._spend(0.2)
            return self.value(body, names | dict(zip(parameters, arguments, strict=True)))

        return call
