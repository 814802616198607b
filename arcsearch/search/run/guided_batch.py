"""Solving many puzzles with a model. They run on threads, so that all share one client and one cap on spending."""

import logging
import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from msgspec.structs import replace

from arcsearch.core.errors import ArcsearchError
from arcsearch.core.puzzle import Puzzle
from arcsearch.llm.client import Client
from arcsearch.llm.conversations.transcripts import Ending, Exchange, Step
from arcsearch.llm.messages import (
    BudgetSpent,
    ContextOverflow,
    EndpointError,
    EndpointRefused,
    Interrupted,
    Model,
    Reply,
    Request,
    RequestRejected,
)
from arcsearch.search.guided.context import GuidedContext
from arcsearch.search.protocol import Solver, failure_text
from arcsearch.search.run.batch import Activity, Halt, Progress, Solved, Solving, conclude
from arcsearch.search.run.order import RunOrder
from arcsearch.search.threads import map_on_threads

MOST_FAILURES_IN_A_ROW = 5  # after so many puzzles, the endpoint is taken to be down
_POLL_SECONDS = 0.1

log = logging.getLogger(__name__)


class DeadlineNear(BudgetSpent):
    """A reply would come too late."""


class GuidedBatch(Solving):
    """`models` gives each puzzle a model of its own: recorded replies, for example.

    `keep` is given each step of a puzzle's conversations as it happens, on any thread. Under a cap, `order` says
    which puzzle may begin a further run.
    """

    def __init__(
        self,
        puzzles: Sequence[Puzzle],
        solver: Solver,
        context: GuidedContext,
        jobs: int,
        models: Sequence[Model] | None = None,
        keep: Callable[[int, Step], None] = lambda index, step: None,
        order: RunOrder | None = None,
    ) -> None:
        super().__init__(puzzles, solver, jobs)
        self._context = context
        self._models = models
        self._keep = keep
        self._order = order
        self._client = context.model if isinstance(context.model, Client) else None
        self._under_way: dict[int, threading.Event] = {}  # each is set when its puzzle ends
        self._closing = self._closed = False
        self._until = math.inf  # the moment at which the run ends, whatever is under way
        # Puzzles that failed since the last reply to any. A rejected prompt says nothing about the endpoint.
        self.failures_in_a_row = 0
        self.stopped_by: ArcsearchError | None = None  # why the remaining puzzles were not started

    def run(self) -> Generator[int, None, None]:
        indexes = takewhile(lambda _: self._goes_on() and not self._closing, range(len(self._puzzles)))
        kept: set[int] = set()
        # A puzzle that waits for its turn keeps its thread.
        items, threads = (
            (self._order.admitted(indexes), len(self._puzzles) + 1) if self._order else (indexes, self._jobs)
        )
        try:
            for index in map_on_threads(self._solve, items, threads, self._until):
                self._keep(index, Ending(self.result(index).failure))
                kept.add(index)
                yield index
        finally:
            try:
                self._await_paid_replies()
            finally:
                self._closed = True
                for index in set(self._progress) - kept:
                    self._keep(index, Ending(self.result(index).failure))

    def activity(self) -> Activity | None:
        if self._client is None:
            return None
        stages = Counter(self._stage(index) for index in list(self._under_way))
        return Activity(stages, self._client.spent(), *self._client.traffic())

    def _stage(self, index: int) -> str:
        if self._order and self._order.is_waiting(index):
            return "waiting its turn"
        progress = self._progress[index]
        between = "search" if self._solver.searches and not progress.exchanges else "checking"
        return next(iter(progress.asking[-1:]), between)

    def _await_paid_replies(self) -> None:
        """However the run ends, the replies in flight are stored and checked. A further Ctrl-C abandons them."""
        self._closing = True
        if self._order:
            self._order.close()
        asking = [ended for index, ended in list(self._under_way.items()) if self._progress[index].asking]
        if self._client and (count := self._client.stop()):
            replies = "1 reply that is" if count == 1 else f"{count:,} replies that are"
            log.warning("waiting for %s already paid for; Ctrl-C stops without waiting", replies)
        for ended in asking:
            # In slices, since on Windows Ctrl-C does not end a wait.
            while not ended.wait(_POLL_SECONDS) and time.monotonic() < self._until:
                pass
        if self._client:  # a puzzle that failed in the middle of its samples no longer waits for the rest
            self._client.wait(self._until)

    def _goes_on(self) -> bool:
        """A solver that searches can answer the remaining puzzles without the endpoint."""
        return not self.stopped_by or (self._solver.searches and _halt_of(self.stopped_by) == "endpoint")

    def _cut_short(self, index: int, failure: str) -> Solved:
        if self.stopped_by:
            return self._concluded(index, 0.0, str(self.stopped_by), _halt_of(self.stopped_by))
        return self._concluded(index, 0.0, failure, "interrupted")

    def _concluded(self, index: int, seconds: float, failure: str | None, halt: Halt | None) -> Solved:
        progress = self._progress.get(index, Progress())
        attempts = sorted(progress.attempts, key=lambda each: each.iteration)
        solved = conclude(self._solver, attempts, self._puzzles[index], seconds, failure)
        solved = replace(solved, halt=halt, candidates=tuple(attempts), events=tuple(progress.events))
        return replace(solved, exchanges=tuple(progress.exchanges), unanswered=tuple(progress.unanswered))

    def _solve(self, index: int) -> int:
        started = time.monotonic()
        progress = self._progress[index] = Progress()
        ended = self._under_way[index] = threading.Event()
        try:
            failure, halt = self._propose(index, progress, started)
            if not self._closed and halt != "interrupted":
                self._solved[index] = self._concluded(index, time.monotonic() - started, failure, halt)
        finally:
            del self._under_way[index]
            ended.set()
            if self._order:
                self._order.leave(index)
        return index

    def _propose(self, index: int, progress: Progress, started: float) -> tuple[str | None, Halt | None]:
        """Gives the cause, if the solver stops short."""
        try:
            model = self._models[index] if self._models else self._context.model
            turn, keep = partial(self._turn, index), partial(self._record, index)
            recorded = model and _Recorded(model, progress, turn, self._refuse_if_stopped, keep)
            wait_turn = partial(self._order.wait, index) if self._order else None
            context = replace(self._context, model=recorded, record=progress.events.append, wait_turn=wait_turn)
            for attempt in self._solver.propose(self._puzzles[index], context):
                progress.attempts.append(replace(attempt, seconds=time.monotonic() - started))
        except ArcsearchError as error:
            halt = _halt_of(error)
            self.failures_in_a_row += halt == "endpoint" and not isinstance(error, RequestRejected)
            is_final = halt == "setup" or isinstance(error, EndpointRefused)
            if is_final or (halt == "endpoint" and self.failures_in_a_row >= MOST_FAILURES_IN_A_ROW):
                self.stopped_by = self.stopped_by or error
            return str(error), halt
        except Exception as error:
            return failure_text(error), None
        if any(each.reply.cramped for each in progress.exchanges):
            return "the spending cap left too little room for a reply", "budget"
        return None, None

    def _turn(self, index: int, request: Request) -> AbstractContextManager[None]:
        """Is entered for the length of each request."""
        return nullcontext()

    def _record(self, index: int, step: Step) -> None:
        if isinstance(step, Exchange) and not step.reply.stored:
            self.failures_in_a_row = 0
        self._keep(index, step)

    def _refuse_if_stopped(self) -> None:
        if self.stopped_by:
            raise self.stopped_by
        if self._closing:
            raise Interrupted("it was interrupted")


def _halt_of(error: ArcsearchError) -> Halt:
    if isinstance(error, Interrupted):
        return "interrupted"
    if isinstance(error, BudgetSpent):
        return "deadline" if isinstance(error, DeadlineNear) else "budget"
    if isinstance(error, ContextOverflow):
        return "overflow"
    return "endpoint" if isinstance(error, EndpointError) else "setup"


@dataclass
class _Recorded:
    """A model that notes each exchange, so that no solver has to keep accounts or a transcript."""

    model: Model
    progress: Progress
    turn: Callable[[Request], AbstractContextManager[None]]
    before_request: Callable[[], None]
    keep: Callable[[Step], None]

    def replies(self, request: Request) -> Iterator[Reply]:
        with self.turn(request):
            yield from self._noted(request)

    def _noted(self, request: Request) -> Iterator[Reply]:
        self.progress.asking.append(request.stage)  # first, so that a run that ends now either waits or refuses
        try:
            self.before_request()
            self.progress.unanswered.append(request)
            self.keep(request)
            for count, reply in enumerate(self.model.replies(request)):
                if not count:
                    self.progress.unanswered.remove(request)
                self.progress.exchanges.append(exchange := Exchange(request, reply))
                self.keep(exchange)
                yield reply
        finally:
            self.progress.asking.remove(request.stage)
