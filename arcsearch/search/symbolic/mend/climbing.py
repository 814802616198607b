"""Trying small edits, and building on the one that leaves the fewest cells wrong."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import Grid
from arcsearch.core.limits import MAX_SECONDS
from arcsearch.core.puzzle import Pair, Puzzle
from arcsearch.dsl.program import Compiled, compile_tree
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError
from arcsearch.search.symbolic.mend.edits import Edit, edits
from arcsearch.search.symbolic.sketch.trials import wrong_cells

MAX_EDITS = 3
MAX_FITS = 12
EDIT_COST = 1.5  # for saying where, on top of what the change itself costs
RIVAL_MARGIN = 1.0  # after a fit, edits this much dearer are still tried, since they may predict something else
RUN_SHARE = 0.1  # of the time, for one run of one program


class Version(NamedTuple):
    program: tree.Block
    errors: tuple[int, ...]  # wrong cells in each training pair
    cost: float = 0.0  # of the edits that led here
    kinds: tuple[str, ...] = ()


class Climb:
    def __init__(self, program: tree.Block, puzzle: Puzzle, deadline: float) -> None:
        self._pairs, self._deadline = puzzle.train, deadline
        self._run_seconds = min(MAX_SECONDS, RUN_SHARE * (deadline - time.process_time()))
        grids = (grid for pair in puzzle.train for grid in (pair.input, pair.output))
        self._palette = sorted({color for grid in grids for color in np.unique(grid).tolist()})
        compiled = _checked(program)
        self.start = self.best = Version(program, tuple(self._errors(compiled, pair) for pair in self._pairs))
        self.fits: list[Version] = []
        self.gains: dict[int, int] = {}  # by node of the first program: the most cells that an edit in it put right

    def run(self) -> None:
        for _ in range(MAX_EDITS):
            base = self.best
            self._step(base)
            if self.fits or self.best is base:
                return

    def _step(self, base: Version) -> None:
        # A pair that is wrong and small tells soonest that an edit is no help.
        order = sorted(range(len(self._pairs)), key=lambda n: (not base.errors[n], self._pairs[n].input.size))
        dearest = math.inf
        for edit in edits(base.program, self._palette):
            if edit.cost > dearest or len(self.fits) >= MAX_FITS or time.process_time() > self._deadline:
                return
            if not (version := self._improved(base, edit, order)):
                continue
            if base is self.start:
                gain = sum(base.errors) - sum(version.errors)
                for node in (*edit.place.ancestors, edit.place.node):
                    self.gains[id(node)] = max(gain, self.gains.get(id(node), 0))
            self.best = min(self.best, version, key=lambda each: sum(each.errors))
            if not any(version.errors):
                self.fits.append(version)
                dearest = min(dearest, edit.cost + RIVAL_MARGIN)

    def _improved(self, base: Version, edit: Edit, order: Sequence[int]) -> Version | None:
        if not (compiled := _checked(program := edit.applied())):
            return None
        errors, gain = list(base.errors), 0
        for n in order:
            errors[n] = self._errors(compiled, self._pairs[n])
            gain += base.errors[n] - errors[n]
            if gain <= 0:
                return None
        return Version(program, tuple(errors), base.cost + EDIT_COST + edit.cost, (*base.kinds, edit.kind))

    def _errors(self, program: Compiled | None, pair: Pair) -> int:
        found: Grid | None
        try:
            in_time = time.process_time() < self._deadline
            found = program.run(pair.input, self._run_seconds) if program and in_time else None
        except DslError:
            found = None
        return wrong_cells(found, pair.output)


def _checked(program: tree.Block) -> Compiled | None:
    try:
        return compile_tree(program, "")
    except DslError:
        return None
