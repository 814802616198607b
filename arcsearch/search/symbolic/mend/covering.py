"""Finishing a near miss: the search starts from its outputs, and has only what is left to explain."""

import time
from collections.abc import Iterator
from contextlib import suppress

from arcsearch.core.puzzle import Puzzle
from arcsearch.grammar.parser import parse
from arcsearch.grammar.printer import show
from arcsearch.priors.background import background
from arcsearch.search.records import Attempt
from arcsearch.search.symbolic.agenda import Agenda
from arcsearch.search.symbolic.budget import Budget, OutOfTime
from arcsearch.search.symbolic.length import Term
from arcsearch.search.symbolic.problem import Problem
from arcsearch.search.symbolic.scene import Grids, Scene
from arcsearch.search.symbolic.solver import MAX_PAIRS, MAX_TESTS

STAGE_COST = 4.0


def covered(miss: Attempt, puzzle: Puzzle, deadline: float, without: frozenset[str]) -> Iterator[tuple[str, float]]:
    """Ever shorter programs that should fit, each with the length of what was added."""
    pairs = puzzle.train[:MAX_PAIRS]
    inputs = [*(pair.input for pair in pairs), *puzzle.test[:MAX_TESTS]]
    results = [each.grid for each in (*miss.train[:MAX_PAIRS], *miss.test[:MAX_TESTS]) if each.grid is not None]
    if len(results) < len(inputs):
        return
    budget = Budget(deadline - time.process_time(), without)
    scene = Scene(inputs, list(map(background, inputs)), [pair.output for pair in pairs], budget)
    keeps_size = all(grid.shape == result.shape for grid, result in zip(inputs, results, strict=True))
    program = parse(miss.program.source)
    start = Term[Grids](f"({show(program if program.definitions else program.result)})", results)
    agenda = Agenda()
    with suppress(OutOfTime):
        agenda.add(Problem(scene).viewing("stage", start, STAGE_COST, [Term("input", inputs)] * keeps_size), 0.0)
        for finding in agenda.findings():
            if not finding.wrong and finding.cost < agenda.best_cost:
                agenda.best_cost = finding.cost
                yield finding.text, finding.cost
