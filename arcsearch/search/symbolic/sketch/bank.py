"""The expressions that a hole could hold, by type and cost, each value once. They are made only when asked for."""

import heapq
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from arcsearch.dsl import terms
from arcsearch.dsl import types as t
from arcsearch.dsl.checker import Checker
from arcsearch.dsl.conversions import Conversion, conversion
from arcsearch.dsl.types import Type
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError
from arcsearch.search.symbolic.sketch.entries import Entry, Maker, Signature
from arcsearch.search.symbolic.sketch.leaves import Leaf, Leaves
from arcsearch.search.symbolic.sketch.productions import Production, helper_call, productions
from arcsearch.search.symbolic.sketch.samples import Samples
from arcsearch.search.symbolic.sketch.slots import Slot, fresh_name, function_node
from arcsearch.search.symbolic.sketch.trials import seconds_left

# A level grows exponentially with its cost, so it gets a share of the budget, spread evenly over the productions.
# The cheapest levels are small and everything is built on them, so they get the larger share too.
LARGE_SHARE, SMALL_SHARE, CHEAP = 0.08, 0.006, 2
_CONVERTIBLE = (t.OBJECT, t.OBJECTS, t.MASK, t.GRID, t.DIRECTION, t.AXIS, t.REGION, t.list_of(t.DIRECTION))
_BULKY = (t.GRID, t.MASK, t.OBJECT, t.OBJECTS)


class _Level:
    """A list that is computed as it is read, by any number of readers."""

    def __init__(self, source: Iterator[Entry]) -> None:
        self._source = source
        self._entries: list[Entry] = []

    def __iter__(self) -> Iterator[Entry]:
        position = 0
        while True:
            if position == len(self._entries):
                if (entry := next(self._source, None)) is None:
                    return
                self._entries.append(entry)
            yield self._entries[position]
            position += 1


def splits(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    """Every way to write `total` as a sum of so many costs."""
    if parts <= 1:
        yield from [(total,)] if parts else [()] * (total == 0)
        return
    for first in range(total + 1):
        yield from ((first, *rest) for rest in splits(total - first, parts - 1))


class Bank:
    def __init__(self, slot: Slot, samples: Samples, leaves: Leaves, seconds: float, deadline: float) -> None:
        self.samples = samples
        self._goal, self._leaves, self._seconds, self._deadline = slot.type, leaves, seconds, deadline
        self._exact = slot.blank.guessed
        self._maker = Maker(samples, deadline)
        self._levels: dict[tuple[Type, int, bool], _Level] = {}
        self._parts: dict[tuple[Type, int, bool], list[Entry]] = {}
        self._seen: dict[tuple[Type, bool], set[Signature]] = defaultdict(set)
        self._leaves_of: dict[Type, list[Leaf]] = {}

    def fillings(self, cost: int) -> Iterator[Entry]:
        return iter(self._level(self._goal, cost, self._exact))

    def extensions(self, entry: Entry, cost: int) -> Iterator[Entry]:
        """The entry combined with a filling of this cost, as in `entry and other` or `entry - other`."""
        rules = [rule for rule in productions(self._goal) if rule.wants == (self._goal,) * 2 and not any(rule.exact)]
        seen = {entry.signature}
        for other in self.fillings(cost) if rules else ():
            seen.add(other.signature)
            for rule in rules:
                seconds_left(self._deadline)
                if made := self._maker.applied(rule, (entry, other), entry.cost + rule.cost + cost, seen):
                    yield made

    def _level(self, type_: Type, cost: int, exact: bool) -> _Level:
        if (type_, cost, exact) not in self._levels:
            source = self._with_conversions if not exact else self._functions if type_.name == "Fn" else self._native
            self._levels[type_, cost, exact] = _Level(self._after_cheaper(source, type_, cost, exact))
        return self._levels[type_, cost, exact]

    def _after_cheaper(
        self, source: Callable[[Type, int], Iterator[Entry | None]], type_: Type, cost: int, exact: bool
    ) -> Iterator[Entry]:
        if cost:  # or else a value could be kept under its dearer expression
            self._arguments(type_, cost - 1, exact)
        yield from filter(None, source(type_, cost))

    def _arguments(self, type_: Type, cost: int, exact: bool) -> list[Entry]:
        exact = exact or type_.name == "Fn"
        if (type_, cost, exact) not in self._parts:
            self._parts[type_, cost, exact] = [each for each in self._level(type_, cost, exact) if not each.whole_only]
        return self._parts[type_, cost, exact]

    def _with_conversions(self, type_: Type, cost: int) -> Iterator[Entry | None]:
        seen = self._seen[type_, False]
        for entry in self._level(type_, cost, exact=True):
            if entry.signature not in seen:
                seen.add(entry.signature)
                yield entry
        sources = dict.fromkeys([*type_.arguments[:1], *_CONVERTIBLE, *self.samples.scope.values()])
        ways = [(source, way) for source in sources if source != type_ and (way := conversion(source, type_))]
        streams = [self._converted(source, cost, type_, way, seen) for source, way in ways]
        yield from self._in_turn(type_, cost, streams)

    def _converted(
        self, source: Type, cost: int, wanted: Type, way: Conversion, seen: set[Signature]
    ) -> Iterator[Entry | None]:
        # An object as a grid has lost its place, so nearly all that can then be asked of it was asked already.
        toll = int((source, wanted) == (t.OBJECT, t.GRID) and self._goal != t.GRID)
        # Made now, so that their time is not charged to this level.
        entries = list(self._level(source, cost - toll, exact=True)) if cost >= toll else []
        return (self._maker.converted(entry, wanted, way, cost, seen) for entry in entries)

    def _native(self, type_: Type, cost: int) -> Iterator[Entry | None]:
        seen = self._seen[type_, True]
        for leaf in self._leaves_for(type_):
            if leaf.cost == cost and (entry := self._leaf(leaf, type_, seen)):
                yield entry
        # Images are slow to make, and seldom needed on the way to a number or a test.
        toll = int(type_ in _BULKY and self._goal not in _BULKY)
        streams = [
            self._applications(rule, pools, cost, seen)
            for rule in self._rules(type_)
            for pools in self._pools(rule, cost - rule.cost - toll)
        ]
        yield from self._in_turn(type_, cost, streams)

    def _leaves_for(self, type_: Type) -> list[Leaf]:
        if type_ not in self._leaves_of:
            is_goal = conversion(type_, self._goal) is not None or self._goal == t.SHAPE
            names = [name for name, found in reversed(self.samples.scope.items()) if found == type_]
            variables = [Leaf(tree.Name(name), int(name not in self.samples.varying)) for name in names]
            self._leaves_of[type_] = [*self._leaves.of_type(type_, is_goal), *variables]
        return self._leaves_of[type_]

    def _leaf(self, leaf: Leaf, type_: Type, seen: set[Signature]) -> Entry | None:
        try:
            term = Checker().infer(leaf.node, self.samples.scope)
        except DslError:  # a part of the sketch that uses names which this hole cannot see
            return None
        entry = self._maker.evaluated(leaf.node, term, leaf.cost, seen) if term.type == type_ else None
        if entry and leaf.whole_only:
            entry.whole_only = True
            seen.discard(entry.signature)  # a later leaf of this value can still be built on
        return entry

    def _rules(self, result: Type) -> list[Production]:
        helpers = [(key, type_) for key, type_ in self.samples.scope.items() if type_.name == "Fn"]
        rules = [*(helper_call(*each) for each in helpers if each[1].arguments[-1] == result), *productions(result)]
        return sorted(rules, key=lambda rule: len(rule.wants))

    def _pools(self, rule: Production, total: int) -> Iterator[list[list[Entry]]]:
        """For each way to share the cost among the arguments, the entries that each could be."""
        if total < 0 or any(t.depth(each) > 2 and each not in self.samples.scope.values() for each in rule.wants):
            return
        for costs in splits(total, len(rule.wants)):
            seconds_left(self._deadline)
            wanted = list(zip(rule.wants, costs, rule.exact, strict=True))
            if all(self._arguments(*each) for each in sorted(wanted, key=lambda each: each[1])):
                yield [self._arguments(*each) for each in wanted]

    def _applications(
        self, rule: Production, pools: Sequence[list[Entry]], cost: int, seen: set[Signature]
    ) -> Iterator[Entry | None]:
        if rule.reversible:
            pools = [[each for each in pools[0] if not each.constant], pools[1]]
        for arguments in product(*pools):
            yield self._maker.applied(rule, arguments, cost, seen)

    def _in_turn(self, type_: Type, cost: int, streams: list[Iterator[Entry | None]]) -> Iterator[Entry | None]:
        """From whichever stream has had least time, until the level's share is spent."""
        allowance = self._seconds * (LARGE_SHARE if type_ == self._goal or cost <= CHEAP else SMALL_SHARE)
        waiting = [(0.0, place) for place in range(len(streams))]
        while waiting and allowance > 0:
            used, place = heapq.heappop(waiting)
            before = self._deadline - seconds_left(self._deadline)
            for entry in streams[place]:
                spent = time.process_time() - before
                allowance -= spent
                heapq.heappush(waiting, (used + spent, place))
                yield entry
                break

    def _functions(self, type_: Type, cost: int) -> Iterator[Entry | None]:
        """Arguments such as `area` or `other => touches(other, o)`: one call on the parameter and plain values."""
        if len(type_.arguments) != 2 or type_.arguments[0] == type_.arguments[1] != t.INT:
            return  # loops would take most of the time, and a sketch can write them out
        given, result = type_.arguments
        name = fresh_name("each", self.samples.scope)
        variable = terms.Variable(given, tree.Name(name), name)
        for rule in self._rules(result):
            rest = cost - (1 if len(rule.wants) == 1 else 2) - 2 * (result in _BULKY)
            if len(rule.wants) > 2 or not 0 <= rest < len(rule.wants) or any(w.name == "Fn" for w in rule.wants):
                continue
            for place, wanted in enumerate(rule.wants):
                way = conversion(given, wanted) if given == wanted or not rule.exact[place] else None
                if way is None:
                    continue
                own = (tree.Name(name), terms.Convert(wanted, variable.node, way, variable))
                others = [
                    self._arguments(rule.wants[n], rest, rule.exact[n]) for n in (0, 1)[: len(rule.wants)] if n != place
                ]
                for other in product(*others):
                    parts = [(each.node, each.term) for each in other]
                    parts.insert(place, own)
                    body = rule.node([node for node, _ in parts])
                    node = function_node((name,), body, self.samples.scope)
                    term = terms.Function(type_, node, (name,), rule.term(body, [term for _, term in parts]))
                    yield self._maker.evaluated(node, term, cost, set())
