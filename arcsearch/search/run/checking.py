"""Running a model's programs in other processes, each different program once."""

import ast
import re
import threading
from concurrent.futures import Future
from functools import partial

from msgspec.structs import replace

from arcsearch.core.closing import Closing
from arcsearch.core.grid import Grid
from arcsearch.core.limits import MAX_SECONDS
from arcsearch.core.puzzle import Puzzle
from arcsearch.dsl.additions.helpers import standalone_source
from arcsearch.llm.parsing.python import parse_python
from arcsearch.sandbox import Failure, Origin, Run, Sandbox
from arcsearch.search.guided.literals import with_copied
from arcsearch.search.protocol import WorkerLost
from arcsearch.search.records import Attempt, Outcome, Program
from arcsearch.search.run.pool import CallPool
from arcsearch.search.verify import judge, verify_source

_REMEMBERED = 4_096  # programs, over all the puzzles in progress
_DSL_SECONDS = 5 * MAX_SECONDS  # of CPU, for one program on all of a puzzle's grids
_DSL_PATIENCE = 120.0  # the interpreter looks at the clock only between calls


class Verifier(Closing):
    """Any number of threads may call `check`.

    With `dsl_workers=0` DSL programs, which always end, run in the calling thread. That suits a single puzzle,
    which is done before a worker has started. `python` says to refuse now if this machine cannot confine it.
    """

    def __init__(
        self, workers: int | None = None, *, dsl_workers: int = 0, python: bool = False, unconfined: bool = False
    ) -> None:
        self._new_sandbox = partial(Sandbox, workers, unconfined=unconfined)
        self._sandbox = self._new_sandbox() if python else None
        self._dsl = CallPool(dsl_workers, verify_source)  # now, so that they warm up during the first request
        self._lock = threading.Lock()
        self._known: dict[tuple[Puzzle, str, str], Future[Attempt]] = {}
        self.runs = 0  # checks that were not duplicates

    def check(self, program: Program, puzzle: Puzzle) -> Attempt:
        if program.language == "dsl":
            program = Program("dsl", standalone_source(program.source))
        key = puzzle, program.language, _essence(program)
        with self._lock:
            is_new = key not in self._known
            future = self._known.setdefault(key, Future())
            self.runs += is_new
            if len(self._known) > _REMEMBERED:
                del self._known[next(iter(self._known))]
        if is_new:
            try:
                future.set_result(self._run(program, puzzle))
            except BaseException as error:
                future.set_exception(error)
        return replace(future.result(), program=program)

    def check_file(
        self, program: Program, puzzle: Puzzle, origin: Origin | None = None
    ) -> tuple[Attempt, Failure | None]:
        """Python, with the first import that failed. Another form of grid counts only if it gets more pairs right."""
        with self._lock:
            sandbox = self._sandbox = self._sandbox or self._new_sandbox()
        grids = [*(pair.input for pair in puzzle.train), *puzzle.test]
        run = sandbox.run(program.source, grids, origin=origin)
        best = _judged(program, puzzle, run)
        for form in run.other_forms:
            if not best.fits:
                other = _judged(program, puzzle, sandbox.run(program.source, grids, form, origin))
                best = other if other.train_passed > best.train_passed else best
        return with_copied(best, puzzle), run.failed_import

    def close(self) -> None:
        self._dsl.close()
        if self._sandbox:
            self._sandbox.close()

    def _run(self, program: Program, puzzle: Puzzle) -> Attempt:
        if program.language == "python":
            return self.check_file(program, puzzle)[0]
        return with_copied(self._run_dsl(program, puzzle), puzzle)

    def _run_dsl(self, program: Program, puzzle: Puzzle) -> Attempt:
        try:
            return self._dsl.run(partial(verify_source, program.source, puzzle, _DSL_SECONDS), _DSL_PATIENCE)
        except WorkerLost as loss:
            failure = Outcome(None, str(loss), "Crash")
            return judge(program, puzzle, [failure] * len(puzzle.train), [failure] * len(puzzle.test))


def _judged(program: Program, puzzle: Puzzle, run: Run) -> Attempt:
    outcomes, split = [_outcome(result, program.source) for result in run.results], len(puzzle.train)
    attempt = judge(program, puzzle, outcomes[:split], outcomes[split:])
    return replace(attempt, loaded=run.loaded, function=run.function or "", grid_form=run.form or "")


def _outcome(result: Grid | Failure, source: str) -> Outcome:
    if not isinstance(result, Failure):
        return Outcome(result)
    lines, message = source.split("\n"), result.message or result.kind
    if result.line and 0 < result.line <= len(lines):
        excerpt = f" {result.line} | {lines[result.line - 1].strip()[:200]}"
        return Outcome(None, f"line {result.line}: {message}", result.kind, excerpt)
    return Outcome(None, message, result.kind)


def _essence(program: Program) -> str:
    """The program without its comments and spacing."""
    if program.language != "python":
        lines = (" ".join(line.split()) for line in re.sub("#.*", "", program.source).split("\n"))
        return "\n".join(filter(None, lines))
    module = parse_python(program.source)
    try:
        return ast.dump(module) if module else program.source
    except (RecursionError, ValueError):
        return program.source
