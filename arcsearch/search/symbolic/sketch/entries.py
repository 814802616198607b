"""Expressions with their values in every sample, and how they are made."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from arcsearch.core.errors import Undefined
from arcsearch.core.grid import size_of
from arcsearch.dsl import terms
from arcsearch.dsl.conversions import Conversion
from arcsearch.dsl.interpreter import Interpreter
from arcsearch.dsl.terms import Term
from arcsearch.dsl.types import Type
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError
from arcsearch.search.symbolic.sketch.dependence import free_names
from arcsearch.search.symbolic.sketch.productions import Production
from arcsearch.search.symbolic.sketch.samples import Samples, fingerprint
from arcsearch.search.symbolic.sketch.trials import seconds_left

Signature = tuple[Hashable, ...]
_SELF_EVIDENT = frozenset({"Int", "Bool", "Color", "Vector", "Direction", "Kind", "Axis", "Pattern"})
_NO_VALUE = (Undefined, DslError, OverflowError, RecursionError)


@dataclass(eq=False, slots=True)
class Entry:
    node: tree.Expr
    term: Term
    cost: int
    values: list[Any]  # one for each setting if it varies within a grid, and otherwise one for each grid
    varies: bool
    constant: bool
    signature: Signature
    whole_only: bool = False


class Maker:
    """Each method gives None for an expression that is undefined in some sample, or whose signature is in `seen`."""

    def __init__(self, samples: Samples, deadline: float) -> None:
        self._samples = samples
        self._deadline = deadline
        self._defaults: dict[Term, Entry | None] = {}

    def evaluated(self, node: tree.Expr, term: Term, cost: int, seen: set[Signature]) -> Entry | None:
        names = free_names(term)
        varies = not names.isdisjoint(self._samples.varying)
        interpreter = Interpreter(seconds_left(self._deadline))
        try:
            settings = self._samples.settings if varies else self._samples.per_grid
            values = [interpreter.evaluate(term, each) for each in settings]
        except _NO_VALUE:
            return None
        if (signature := self._new_signature(values, term.type, varies, seen)) is None:
            return None
        return Entry(node, term, cost, values, varies, not names, signature)

    def applied(self, rule: Production, arguments: Sequence[Entry], cost: int, seen: set[Signature]) -> Entry | None:
        if rule.function is None:
            node = rule.node([each.node for each in arguments])
            return self.evaluated(node, rule.term(node, [each.term for each in arguments]), cost, seen)
        given = [*arguments, *filter(None, map(self._default, rule.defaults))]
        varies = any(each.varies for each in given)
        columns = [self._samples.spread(each.values) if varies and not each.varies else each.values for each in given]
        try:
            values = list(map(rule.function, *columns))
        except _NO_VALUE:
            return None
        if (signature := self._new_signature(values, rule.result, varies, seen)) is None:
            return None
        node = rule.node([each.node for each in arguments])
        term = rule.term(node, [each.term for each in arguments])
        return Entry(node, term, cost, values, varies, all(each.constant for each in given), signature)

    def converted(
        self, entry: Entry, wanted: Type, convert: Conversion, cost: int, seen: set[Signature]
    ) -> Entry | None:
        settings = self._samples.settings if entry.varies else self._samples.per_grid
        try:
            values = [convert(value, size_of(at["input"])) for value, at in zip(entry.values, settings, strict=True)]
        except _NO_VALUE:
            return None
        if (signature := self._new_signature(values, wanted, entry.varies, seen)) is None:
            return None
        term = terms.Convert(wanted, entry.node, convert, entry.term)
        return Entry(entry.node, term, cost, values, entry.varies, entry.constant, signature, entry.whole_only)

    def _default(self, term: Term) -> Entry | None:
        if term not in self._defaults:
            self._defaults[term] = self.evaluated(tree.Hole(), term, 0, set())
        return self._defaults[term]

    def _new_signature(self, values: list[Any], type_: Type, varies: bool, seen: set[Signature]) -> Signature | None:
        marks = values if type_.name in _SELF_EVIDENT else list(map(fingerprint, values))
        signature = tuple(marks if varies else self._samples.spread(marks))
        if signature in seen:
            return None
        seen.add(signature)
        return signature
