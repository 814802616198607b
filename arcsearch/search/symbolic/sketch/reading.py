"""The search within one reading of a sketch: one type for each hole."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, islice

from arcsearch.core.grid import Grid
from arcsearch.core.puzzle import Puzzle
from arcsearch.dsl.checker import BUILT_IN
from arcsearch.dsl.interpreter import Environment
from arcsearch.dsl.program import Compiled
from arcsearch.search.symbolic.sketch.bank import Bank
from arcsearch.search.symbolic.sketch.entries import Entry
from arcsearch.search.symbolic.sketch.leaves import Leaves
from arcsearch.search.symbolic.sketch.samples import Samples
from arcsearch.search.symbolic.sketch.slots import Slot, filled_source
from arcsearch.search.symbolic.sketch.trials import Sightings, Trials, seconds_left, wrong_cells

MAX_COST = 16  # of one filling
MAX_EXTENDED = 9  # the dearest filling that is still worth making longer
PROBES, MAX_PROBES = 2, 8
RUN_SHARE = 0.15  # of the budget, for one run of one candidate

Candidate = tuple[Entry, ...]


def cost_of(candidate: Candidate) -> int:
    return sum(each.cost for each in candidate)


class Reading:
    def __init__(self, sketch: Compiled, puzzle: Puzzle, seconds: float, deadline: float) -> None:
        self._source, self._puzzle, self._seconds, self._deadline = sketch.source, puzzle, seconds, deadline
        self._trials, self._leaves = Trials(sketch, puzzle), Leaves(sketch, puzzle)
        self._order = sorted(range(len(puzzle.train)), key=lambda pair: puzzle.train[pair].input.size)
        self._known_errors: dict[Hashable, int] = {}
        self._banks: list[Bank] = []
        self._least: list[int] = []
        self._reached = 0  # the dearest filling that `neighbors` may use
        self.best: Candidate | None = None
        self.errors = float("inf")  # the best candidate's wrong cells

    def prepare(self) -> None:
        """Learn what each hole's variables hold, by running the sketch with its simplest fillings."""
        slots, starts = self._trials.slots, self._trials.starts
        top_level = Samples([[each] for each in starts], dict(BUILT_IN))
        plain = [self._bank(slot, top_level) for slot in slots]
        sightings: list[list[list[Environment]]] = [[[] for _ in starts] for _ in slots]
        for probe in range(MAX_PROBES):
            if probe >= PROBES and all(map(all, sightings)):
                break
            firsts = [list(islice(_cheapest_first(bank), probe + 1)) for bank in plain]
            if not all(firsts):
                return
            self.best = self.best or tuple(each[0] for each in firsts)
            for grid in range(len(starts)):
                seen: Sightings = {}
                self._trials.run([each[-1].term for each in firsts], grid, seconds_left(self._deadline), seen)
                for slot, by_grid in zip(slots, sightings, strict=True):
                    by_grid[grid] = max(by_grid[grid], seen.get(slot.blank, []), key=len)
        self._banks = [
            self._bank(slot, Samples(by_grid, slot.scope)) if any(by_grid) else unreached
            for slot, by_grid, unreached in zip(slots, sightings, plain, strict=True)
        ]
        self._least = [next((each.cost for each in _cheapest_first(bank)), MAX_COST) for bank in self._banks]

    @property
    def least_cost(self) -> int:
        return sum(self._least)

    def _bank(self, slot: Slot, samples: Samples) -> Bank:
        return Bank(slot, samples, self._leaves, self._seconds, self._deadline)

    def candidates(self, total: int) -> Iterator[Candidate]:
        """Every way to fill the holes at this cost."""
        if not self._banks or total < self.least_cost:
            return
        # With several holes enumeration is slow to move on, and the neighbors do not wait for it.
        self._reached = min(total - self.least_cost + (0 if len(self._banks) == 1 else 4), MAX_COST)
        # An explicit stack, since a sketch may have more holes than Python has frames.
        chosen: list[Entry] = []
        options = [self._options(0, total)]
        while options:
            seconds_left(self._deadline)
            del chosen[len(options) - 1 :]
            if (entry := next(options[-1], None)) is None:
                options.pop()
            elif len(options) == len(self._banks):
                yield *chosen, entry
            else:
                chosen.append(entry)
                options.append(self._options(len(options), total - cost_of(tuple(chosen))))

    def _options(self, hole: int, left: int) -> Iterator[Entry]:
        most = left - sum(self._least[hole + 1 :])
        costs = range(most if hole == len(self._banks) - 1 else 0, min(most, MAX_COST) + 1)
        return chain.from_iterable(map(self._banks[hole].fillings, costs))

    def neighbors(self) -> Iterator[Candidate]:
        """The best candidate with one filling replaced or extended, starting afresh whenever a better one is found."""
        start = None
        while self._banks and self.best is not None and self.best is not start and self.errors:
            start = self.best
            for candidate in self._around(start):
                yield candidate
                if self.best is not start:
                    break

    def _around(self, start: Candidate) -> Iterator[Candidate]:
        for cost in range(self._reached + 1):
            for hole, bank in enumerate(self._banks):
                others = bank.fillings(cost) if len(start) > 1 else ()
                longer = bank.extensions(start[hole], cost) if start[hole].cost <= MAX_EXTENDED else ()
                for entry in chain(others, longer):
                    yield *start[:hole], entry, *start[hole + 1 :]

    @property
    def progress(self) -> Hashable:
        """Changes whenever `neighbors` may have something new to offer."""
        return self.best, self._reached

    def fits(self, candidate: Candidate) -> bool:
        """Whether it passes every training pair. It is dropped as soon as it is worse than the best."""
        errors = 0
        for pair in self._order:
            errors += self._errors_on(candidate, pair)
            if errors > self.errors:
                return False
        if self.best is None or (errors, cost_of(candidate)) < (self.errors, cost_of(self.best)):
            self.best, self.errors = candidate, errors
        return not errors

    def _errors_on(self, candidate: Candidate, pair: int) -> int:
        parts = (bank.samples.whole.get(pair) for bank in self._banks)
        key = pair, *(each.signature[part] if part else each for each, part in zip(candidate, parts, strict=True))
        if key not in self._known_errors:
            self._known_errors[key] = wrong_cells(self._run(candidate, pair), self._puzzle.train[pair].output)
        return self._known_errors[key]

    def _run(self, candidate: Candidate, grid: int) -> Grid | None:
        seconds = min(seconds_left(self._deadline), RUN_SHARE * self._seconds)
        return self._trials.run([each.term for each in candidate], grid, seconds)

    def source(self, candidate: Sequence[Entry]) -> str:
        return filled_source(self._source, self._trials.slots, [each.node for each in candidate])


def _cheapest_first(bank: Bank) -> Iterator[Entry]:
    return chain.from_iterable(map(bank.fillings, range(MAX_COST + 1)))
