"""The order of repairs, from the smallest change to the largest, and the choice among those that fit."""

import importlib
import time
from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from arcsearch.core.puzzle import Puzzle
from arcsearch.grammar.errors import DslError
from arcsearch.grammar.parser import parse
from arcsearch.grammar.printer import show_program
from arcsearch.search.ranking import CONFIDENT, rank
from arcsearch.search.records import Attempt
from arcsearch.search.symbolic.confidence import with_confidence
from arcsearch.search.symbolic.length import length
from arcsearch.search.symbolic.mend.climbing import Climb
from arcsearch.search.symbolic.mend.covering import covered
from arcsearch.search.symbolic.mend.refilling import refilled
from arcsearch.search.symbolic.simplify import simplified
from arcsearch.search.symbolic.solver import GRACE
from arcsearch.search.symbolic.surprise import Habits
from arcsearch.search.verify import verify_source

# Shares of the time that is left; subexpressions get the rest.
EDITS_SHARE, COVER_SHARE = 0.7, 0.4
GROWTH_WEIGHT = 0.5  # of two edits, the one that leaves the shorter program is the likelier
MAX_ANSWERS = 2
CERTAIN = 0.95  # a patch that is less sure than this may only hide a fault that a new subexpression would remove


def mend(source: str, puzzle: Puzzle, seconds: float, without: frozenset[str] = frozenset()) -> list[Attempt]:
    """Repairs of a DSL program without holes, within about `seconds` of CPU time. It need not type-check.

    These are the best fits with different predictions or, if none fits, a nearer miss if there is one.
    An attempt's `length` is that of the change, since the rest of the program was not searched for.
    """
    importlib.import_module("scipy.ndimage")  # start-up, not repair: keep it off the clock
    repairs = _Repairs(puzzle, time.process_time() + seconds)
    with suppress(DslError, RecursionError):  # it does not parse, or a change takes it past a limit of the language
        _repair(source, puzzle, repairs, without)
    return repairs.best()


def _repair(source: str, puzzle: Puzzle, repairs: "_Repairs", without: frozenset[str]) -> None:
    program = parse(source)
    plain = show_program(program)
    climb = Climb(program, puzzle, repairs.share(EDITS_SHARE))
    if not any(climb.start.errors):
        return
    climb.run()
    for version in climb.fits or [climb.best] * (climb.best is not climb.start):
        text = show_program(version.program)
        growth = max(-1.0, GROWTH_WEIGHT * (length(text) - length(plain)))
        repairs.add("+".join(version.kinds), text, version.cost + growth)
    if repairs.suffice(CONFIDENT):
        return
    # From the program as written: edits that only happen to help would hide what is missing.
    miss = verify_source(plain, puzzle, repairs.seconds_left())
    repairs.add_fits("cover", list(covered(miss, puzzle, repairs.share(COVER_SHARE), without))[-MAX_ANSWERS:])
    if not repairs.suffice(CERTAIN):
        for found in refilled(program, puzzle, climb.gains, repairs.share(1)):
            repairs.add_fits("subexpression", [found])
            if repairs.suffice(CERTAIN):
                return


class _Repairs:
    """Each has been printed, parsed again and run on all the pairs."""

    def __init__(self, puzzle: Puzzle, deadline: float) -> None:
        self._puzzle, self._deadline = puzzle, deadline
        self._habits = Habits(puzzle)
        self._attempts: list[Attempt] = []

    def share(self, part: float) -> float:
        """The time by which this part of what is left will be spent."""
        now = time.process_time()
        return now + part * (self._deadline - now)

    def seconds_left(self) -> float:
        return self._deadline + GRACE - time.process_time()

    def add(self, stage: str, source: str, cost: float, *, must_fit: bool = False) -> None:
        attempt = verify_source(source, self._puzzle, self.seconds_left())
        if attempt.fits or (attempt.loaded and not must_fit):
            surprise = self._habits.surprise([each.grid for each in attempt.test])
            self._attempts.append(replace(attempt, stage=stage, length=cost + surprise))

    def add_fits(self, stage: str, found: Iterable[tuple[str, float]]) -> None:
        for source, cost in found:
            self.add(stage, source, cost, must_fit=True)

    def suffice(self, confidence: float) -> bool:
        return any(each.confidence >= confidence for each in with_confidence(self._attempts, self._puzzle))

    def best(self) -> list[Attempt]:
        ranked = rank(with_confidence(self._attempts, self._puzzle))
        chosen = [each for each in ranked if each.fits][:MAX_ANSWERS] or ranked[:1]
        end = self._deadline + 2 * GRACE
        return [simplified(each, self._puzzle, end) if each.stage == "cover" else each for each in chosen]
