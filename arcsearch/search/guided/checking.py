"""Running a model's programs in other processes, each different program once."""

import ast
import re
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Self

from msgspec.structs import replace

from arcsearch.core.errors import ArcsearchError
from arcsearch.core.grid import Grid
from arcsearch.core.limits import MAX_SECONDS
from arcsearch.core.puzzle import Puzzle
from arcsearch.llm.parsing.python import parse_python
from arcsearch.sandbox import Failure, Limits, Sandbox
from arcsearch.search.guided.literals import copies_outputs
from arcsearch.search.records import Attempt, Outcome, Program
from arcsearch.search.verify import judge, verify_source
from arcsearch.search.workers import Worker, WorkerLost, with_news

_REMEMBERED = 4_096  # programs, over all the puzzles in progress
_DSL_SECONDS = 5 * MAX_SECONDS  # of CPU, for one program on all of a puzzle's grids
_DSL_PATIENCE = 120.0  # the interpreter looks at the clock only between calls

_Job = tuple[str, Puzzle]


class Verifier:
    """Any number of threads may call `check`.

    With `dsl_workers=0` DSL programs, which always end, run in the calling thread. A library needs that: a spawned
    worker would import its caller's script again. `python` says to refuse now if this machine cannot confine it.
    """

    def __init__(
        self,
        workers: int | None = None,
        *,
        dsl_workers: int = 0,
        python: bool = False,
        unconfined: bool = False,
        limits: Limits | None = None,
    ) -> None:
        self._new_sandbox = partial(Sandbox, workers, limits, unconfined=unconfined)
        self._sandbox = self._new_sandbox() if python else None
        self._dsl = _DslPool(dsl_workers)
        self._lock = threading.Lock()
        self._known: dict[tuple[Puzzle, str, str], Future[Attempt]] = {}
        self.runs = 0  # checks that were not duplicates

    def check(self, program: Program, puzzle: Puzzle) -> Attempt:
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

    def close(self) -> None:
        self._dsl.close()
        if self._sandbox:
            self._sandbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, program: Program, puzzle: Puzzle) -> Attempt:
        if program.language == "python":
            attempt = self._run_python(program, puzzle)
        else:
            attempt = self._dsl.run(program.source, puzzle)
        return replace(attempt, copied=attempt.train_passed > 0 and copies_outputs(program, puzzle))

    def _run_python(self, program: Program, puzzle: Puzzle) -> Attempt:
        with self._lock:
            sandbox = self._sandbox = self._sandbox or self._new_sandbox()
        run = sandbox.run(program.source, [*(pair.input for pair in puzzle.train), *puzzle.test])
        outcomes, split = [_outcome(result, program.source) for result in run.results], len(puzzle.train)
        return replace(judge(program, puzzle, outcomes[:split], outcomes[split:]), loaded=run.loaded)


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


class _DslPool:
    def __init__(self, size: int) -> None:
        self._size = size
        self._lock = threading.Lock()
        self._closed = False
        self._idle: SimpleQueue[Worker[_Job, Attempt]] = SimpleQueue()
        self._all: list[Worker[_Job, Attempt]] = []
        for _ in range(size):  # now, so that they warm up during the first request
            self._idle.put(self._started())

    def run(self, source: str, puzzle: Puzzle) -> Attempt:
        if not self._size:
            with self._lock:  # the interpreter's clock counts the CPU time of the whole process
                return verify_source(source, puzzle, _DSL_SECONDS)
        worker = self._idle.get()
        try:
            if with_news([worker], 0):  # it died while idle, which is not this program's fault
                worker = self._replaced(worker)
            worker.send((source, puzzle))
            return _awaited(worker)
        except WorkerLost as loss:
            worker = self._replaced(worker)
            failure = Outcome(None, str(loss), "Crash")
            return judge(Program("dsl", source), puzzle, [failure] * len(puzzle.train), [failure] * len(puzzle.test))
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._all:
                self._all.pop().stop()

    def _started(self) -> Worker[_Job, Attempt]:
        self._all.append(Worker(_verify_job, "spawn"))
        return self._all[-1]

    def _replaced(self, worker: Worker[_Job, Attempt]) -> Worker[_Job, Attempt]:
        with self._lock:
            if self._closed:
                raise ArcsearchError("the verifier is closed")
            self._all.remove(worker)
            worker.stop()
            return self._started()


def _awaited(worker: Worker[_Job, Attempt]) -> Attempt:
    if not with_news([worker], _DSL_PATIENCE):
        raise WorkerLost(f"it hung, and was stopped after {_DSL_PATIENCE:.0f} s")
    return worker.receive()


def _verify_job(job: _Job) -> Iterator[Attempt]:
    yield verify_source(*job, _DSL_SECONDS)
