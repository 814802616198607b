"""The search over a sketch's readings: sharing out the time, and choosing among the programs that fit."""

import importlib
import time
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from arcsearch.core.grid import same_grid
from arcsearch.core.limits import MAX_SECONDS
from arcsearch.core.puzzle import Puzzle
from arcsearch.dsl.program import Compiled, compile_program, readings
from arcsearch.dsl.values import key
from arcsearch.grammar.errors import DslError
from arcsearch.grammar.parser import parse
from arcsearch.search.symbolic.sketch.reading import MAX_COST, Candidate, Reading, cost_of
from arcsearch.search.symbolic.sketch.trials import OutOfTime, seconds_left

MAX_READINGS = 24
MAX_FITS = 12
SHORT = 6  # a dearer filling may only patch wrong cells, so the search goes on for a cheaper one
# Shares of the budget; the first two stop growing at `PATIENCE` seconds.
PATIENCE = 2.0
HEAD_START = 0.15  # for enumeration, before near misses are worked on
GRACE = 0.1  # after a short fit, to find the others that are as cheap
RESERVE = 0.03  # for printing the answer


class _Fit(NamedTuple):
    source: str
    cost: int
    prediction: Hashable  # None if the program fails on a test input


def fill(source: str, puzzle: Puzzle, seconds: float) -> Iterator[str]:
    """Programs made by filling the sketch's holes, within `seconds` of CPU time. A bad sketch raises `DslError`.

    Those that fit every training pair come cheapest first, and among equals those whose test outputs most share.
    If none fits, the one program given is the nearest miss.
    """
    importlib.import_module("scipy.ndimage")  # or its one-off cost would be charged to some candidate
    deadline = time.process_time() + seconds * (1 - RESERVE)
    found = readings(parse(source), source)
    first = next(found)
    if not first.blanks:
        return iter([source])
    return _Search(chain([first], islice(found, MAX_READINGS - 1)), puzzle, seconds, deadline).programs()


class _Search:
    def __init__(self, sketches: Iterator[Compiled], puzzle: Puzzle, seconds: float, deadline: float) -> None:
        self._sketches, self._puzzle, self._seconds, self._deadline = sketches, puzzle, seconds, deadline
        self._readings: list[Reading] = []
        self._fits: dict[str, _Fit] = {}
        self._enough_cost = float("inf")  # of the cheapest fit that also runs on the test inputs
        self._stop = deadline
        self._patience = min(seconds, PATIENCE)

    def programs(self) -> Iterator[str]:
        with suppress(OutOfTime):
            for reading, candidate in self._proposals():
                if reading.fits(candidate):
                    self._record(reading, candidate)
                if len(self._fits) >= MAX_FITS and self._stop < self._deadline:
                    break
                seconds_left(self._stop)
        votes = Counter(each.prediction for each in self._fits.values())
        ranked = sorted(
            self._fits.values(), key=lambda each: (each.prediction is None, each.cost, -votes[each.prediction])
        )
        yield from [each.source for each in ranked[:MAX_FITS]] or islice(self._misses(), 1)

    def _proposals(self) -> Iterator[tuple[Reading, Candidate]]:
        """Enumeration, which would find anything in the end, taking turns with work on the nearest miss."""
        climbs: dict[Reading, Iterator[Candidate]] = {}
        stuck: set[Hashable] = set()
        climbing, start = 0.0, time.process_time()
        for proposal in self._enumerated():
            yield proposal
            while 2 * climbing < (now := time.process_time()) - start - HEAD_START * self._patience - climbing:
                reading = min(self._readings, key=lambda each: each.errors)
                if reading.progress in stuck:
                    break
                if candidate := next(climbs.setdefault(reading, reading.neighbors()), None):
                    yield reading, candidate
                else:
                    stuck.add(reading.progress)
                    del climbs[reading]
                climbing += time.process_time() - now

    def _enumerated(self) -> Iterator[tuple[Reading, Candidate]]:
        """By cost. The readings after the likeliest join in one step late, as most sketches never need them."""
        self._add_reading(first := next(self._sketches))
        late = self._readings[0].least_cost + 1
        for total in range(MAX_COST * len(first.blanks) + 1):
            if total > self._enough_cost:
                return
            if total >= late:
                for sketch in self._sketches:
                    reading = self._add_reading(sketch)
                    yield from ((reading, each) for cost in range(total) for each in reading.candidates(cost))
            streams = {reading: reading.candidates(total) for reading in self._readings}
            while streams:
                for reading, stream in list(streams.items()):
                    if candidate := next(stream, None):
                        yield reading, candidate
                    else:
                        del streams[reading]

    def _add_reading(self, sketch: Compiled) -> Reading:
        self._readings.append(reading := Reading(sketch, self._puzzle, self._seconds, self._deadline))
        reading.prepare()
        return reading

    def _record(self, reading: Reading, candidate: Candidate) -> None:
        """Judge the printed program, in which an overloaded name might have come to mean something else."""
        try:
            source = reading.source(candidate)
            program = compile_program(source)
            if not all(
                same_grid(program.run(each.input, self._run_time()), each.output) for each in self._puzzle.train
            ):
                return
        except DslError:
            return
        self._fits[source] = _Fit(source, cost_of(candidate), None)
        with suppress(DslError):
            prediction = tuple(key(program.run(grid, self._run_time())) for grid in self._puzzle.test)
            self._fits[source] = _Fit(source, cost_of(candidate), prediction)
            self._enough_cost = min(self._enough_cost, cost_of(candidate))
            if all(each.cost <= SHORT for each in candidate):
                self._stop = min(self._stop, time.process_time() + GRACE * self._patience)

    def _run_time(self) -> float:
        return min(MAX_SECONDS, seconds_left(self._deadline))

    def _misses(self) -> Iterator[str]:
        for reading in sorted(self._readings, key=lambda each: each.errors):
            with suppress(DslError):
                if reading.best:
                    yield compile_program(reading.source(reading.best)).source
