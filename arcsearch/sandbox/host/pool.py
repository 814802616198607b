"""A pool of warm workers that run candidate programs on input grids."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec

from arcsearch.core.cells import read_grid
from arcsearch.core.closing import Closing
from arcsearch.core.documents import encodable
from arcsearch.core.errors import InputError
from arcsearch.core.grid import Grid
from arcsearch.core.machine import usable_cores
from arcsearch.sandbox.host.connection import Connection
from arcsearch.sandbox.host.support import require_confinement
from arcsearch.sandbox.protocol import Answer, ProgramCall, Reply, Request, read_answer
from arcsearch.sandbox.records import Convention, Failure, Limits, Origin, Run, SandboxError

# The limit is on CPU time, so that a busy machine does not change results. The clock is for programs that sleep.
_CLOCK_FACTOR, _CLOCK_SLACK_SECONDS = 5, 2
# Slow to import, so a worker loads them once, when a source first mentions them.
_PRELOADED = {"ndimage": "scipy.ndimage", "scipy.signal": "scipy.signal", "np.random": "numpy.random"}


class Sandbox(Closing):
    """Runs each program in a confined process of its own. Any number of threads may call `run`.

    Workers start when first needed. `unconfined` lifts the refusal on a machine that cannot confine;
    whatever that machine does offer still applies.
    """

    def __init__(self, workers: int | None = None, limits: Limits | None = None, *, unconfined: bool = False) -> None:
        self.confinement = require_confinement(unconfined=unconfined)
        self.workers = workers or usable_cores()
        self.limits = limits or Limits()
        self._changed = threading.Condition()
        self._idle: list[Connection] = []
        self._busy: set[Connection] = set()
        self._closed = False

    def run(
        self, source: str, grids: Sequence[Grid], convention: Convention | None = None, origin: Origin | None = None
    ) -> Run:
        """Call the source's function on each grid. Without a `convention`, the source decides how a grid is passed.

        An exception costs one grid. Whatever ends the process, such as a timeout, also costs the grids after it.
        """
        job = ProgramCall(encodable(source), [grid.tolist() for grid in grids], convention, origin)
        request = Request(
            payload=msgspec.json.encode(job).decode(),
            messages=1 + len(grids),
            seconds=self.limits.seconds * _CLOCK_FACTOR + _CLOCK_SLACK_SECONDS,
            preload=tuple(module for word, module in _PRELOADED.items() if word in source),
        )
        with self._borrowed() as connection:
            reply = connection.ask(request)
        if reply.failure:
            self._require_open()  # else being cut short by `close` would pass for the program's fault
        return _read_run(reply, len(grids))

    def close(self) -> None:
        """End the workers. Calls of `run` that are under way raise SandboxError."""
        with self._changed:
            self._closed = True
            connections = [*self._idle, *self._busy]
            self._changed.notify_all()
        for connection in connections:
            connection.close()

    def _require_open(self) -> None:
        if self._closed:
            raise SandboxError("the sandbox is closed")

    @contextmanager
    def _borrowed(self) -> Iterator[Connection]:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or len(self._busy) < self.workers)
            self._require_open()
            while self._idle and not self._idle[-1].alive:
                self._idle.pop().close()
            connection = self._idle.pop() if self._idle else Connection("candidates", self.limits, self.confinement)
            self._busy.add(connection)
        try:
            yield connection
        finally:
            with self._changed:
                self._busy.remove(connection)
                self._idle.append(connection)
                self._changed.notify_all()


def _read_run(reply: Reply, count: int) -> Run:
    answers = [read_answer(message) for message in reply.messages]
    answers += [Answer(failure=reply.failure)] * (1 + count - len(answers))
    loading, *calls = answers
    return Run(
        results=tuple(map(_read_result, calls)),
        function=loading.function,
        printed=reply.printed,
        form=next((call.form for call in sorted(calls, key=lambda call: bool(call.failure))), None),
        other_forms=tuple(dict.fromkeys(form for call in calls for form in call.other_forms)),
        failed_import=loading.failure if loading.function else None,
    )


def _read_result(answer: Answer) -> Grid | Failure:
    if answer.failure:
        return answer.failure
    try:
        return read_grid(answer.rows, "the result")
    except InputError as error:
        return Failure("InvalidGrid", str(error))
