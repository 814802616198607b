"""Making a found program read well, without changing what it gives on the puzzle."""

import time
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from arcsearch.core.grid import same_grid
from arcsearch.core.puzzle import Puzzle
from arcsearch.dsl.program import compile_program, compile_tree
from arcsearch.grammar import tree as t
from arcsearch.grammar.errors import DslError
from arcsearch.grammar.parser import parse
from arcsearch.grammar.printer import show_program
from arcsearch.search.records import Attempt, Program
from arcsearch.search.symbolic.naming import inline_definitions, name_shared
from arcsearch.search.symbolic.rewrites import rewrite
from arcsearch.search.verify import verify

SECONDS_A_PAIR = 0.002
MAX_PAIRS = 20  # beyond this, checking every possible cut would take longer than the search


def simplified(attempt: Attempt, puzzle: Puzzle, deadline: float) -> Attempt:
    """The same attempt with a plainer program, if that gives the same grids in time."""
    program = parse(attempt.program.source)
    laid_out = msgspec.structs.replace(attempt, program=Program("dsl", show_program(program)))
    if len(puzzle.train) > MAX_PAIRS and time.process_time() + attempt.train_total * SECONDS_A_PAIR > deadline:
        return laid_out
    if attempt.fits and len(puzzle.train) <= MAX_PAIRS:
        program = _without_idle_stages(program, attempt, puzzle, deadline)
    source = show_program(name_shared(rewrite(inline_definitions(program))))
    if source == laid_out.program.source:
        return laid_out
    try:
        plainer = verify(compile_program(source), puzzle, deadline)
    except DslError:
        return laid_out
    return msgspec.structs.replace(attempt, program=plainer.program) if _agree(plainer, attempt) else laid_out


def _agree(first: Attempt, second: Attempt) -> bool:
    pairs = zip((*first.train, *first.test), (*second.train, *second.test), strict=True)
    return all(a.grid is b.grid if a.grid is None or b.grid is None else same_grid(a.grid, b.grid) for a, b in pairs)


def _without_idle_stages(program: t.Block, attempt: Attempt, puzzle: Puzzle, deadline: float) -> t.Block:
    first = attempt.train[0].grid
    while first is not None:
        for shorter in _shortened(program):
            if time.process_time() > deadline - 0.23:
                return program
            try:
                compiled = compile_tree(shorter, "")
                if same_grid(compiled.run(puzzle.train[0].input), first) and _agree(verify(compiled, puzzle), attempt):
                    program = shorter
                    break
            except DslError:
                continue
        else:
            break
    return program


def _shortened(program: t.Block) -> Iterator[t.Block]:
    """The program with each stage of each pipeline left out in turn."""

    def swapped(node: t.N, old: t.Node, new: t.Node) -> t.N:
        return t.map_children(node, lambda child: new if child is old else swapped(child, old, new))

    for pipe in t.walk(program):
        if isinstance(pipe, t.Pipe) and len(pipe.stages) > 1:
            for index in range(len(pipe.stages)):
                yield swapped(program, pipe, replace(pipe, stages=pipe.stages[:index] + pipe.stages[index + 1 :]))
