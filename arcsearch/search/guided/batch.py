"""Solving many puzzles with a model. They run on threads, so that all share one client and one cap on spending."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from arcsearch.core.errors import ArcsearchError
from arcsearch.core.puzzle import Puzzle
from arcsearch.llm.messages import BudgetSpent, ContextOverflow, EndpointError, EndpointRefused, Model, Reply, Request
from arcsearch.search.context import Context
from arcsearch.search.guided.overlap import overlapped
from arcsearch.search.pool import Halt, Solved, conclude
from arcsearch.search.records import Attempt, Event, Exchange
from arcsearch.search.solvers import Solver

MOST_FAILURES_IN_A_ROW = 5  # after so many puzzles, the endpoint is taken to be down


class GuidedBatch:
    """Like `Batch`. `model_for` gives a puzzle a model of its own, by index: recorded replies, for example.

    `keep` is given each puzzle's result as it is done, and at the end the results of those that were interrupted.
    """

    def __init__(
        self,
        puzzles: Sequence[Puzzle],
        solver: Solver,
        context: Context,
        jobs: int,
        model_for: Callable[[int], Model] | None = None,
        keep: Callable[[int, Solved], None] = lambda index, solved: None,
    ) -> None:
        self._puzzles = puzzles
        self._solver = solver
        self._context = context
        self._jobs = jobs
        self._model_for = model_for
        self._keep = keep
        self._unanswered: dict[int, list[Request]] = {}
        self._found: dict[int, list[Attempt]] = {}
        self._exchanges: dict[int, list[Exchange]] = {}
        self._events: dict[int, list[Event]] = {}
        self._solved: dict[int, Solved] = {}
        self._failures_in_a_row = 0
        self._closed = False
        self.stopped_by: ArcsearchError | None = None  # why the remaining puzzles were not started

    def run(self) -> Generator[int, None, None]:
        """The index of each puzzle as it is done. After closing this, no request is made."""
        indexes = takewhile(lambda _: self._goes_on(), range(len(self._puzzles)))
        kept: set[int] = set()
        try:
            for index in overlapped(self._solve, indexes, self._jobs):
                self._keep(index, self.result(index))
                kept.add(index)
                yield index
        finally:
            self._closed = True
            for index in set(self._found) - kept:
                self._keep(index, self.result(index))

    def _goes_on(self) -> bool:
        """A solver that searches can answer the remaining puzzles without the endpoint."""
        return not self.stopped_by or (self._solver.searches and _halt_of(self.stopped_by) == "endpoint")

    def is_done(self, index: int) -> bool:
        return index in self._solved

    def was_started(self, index: int) -> bool:
        return index in self._found

    def result(self, index: int) -> Solved:
        if self.is_done(index):
            return self._solved[index]
        if self.stopped_by:
            return self._concluded(index, 0.0, str(self.stopped_by), _halt_of(self.stopped_by))
        return self._concluded(index, 0.0, "it was interrupted", "interrupted")

    def _concluded(self, index: int, seconds: float, failure: str | None, halt: Halt | None) -> Solved:
        attempts = sorted(self._found.get(index, ()), key=lambda each: each.iteration)
        solved = conclude(self._solver, attempts, self._puzzles[index], seconds, failure)
        solved = replace(solved, events=tuple(self._events.get(index, ())))
        solved = replace(solved, unanswered=tuple(self._unanswered.get(index, ())))
        return replace(solved, halt=halt, candidates=tuple(attempts), exchanges=tuple(self._exchanges.get(index, ())))

    def _solve(self, index: int) -> int:
        started = time.monotonic()
        attempts = self._found[index] = []
        exchanges = self._exchanges[index] = []
        unanswered = self._unanswered[index] = []
        failure, halt = None, None
        try:
            model = self._model_for(index) if self._model_for else self._context.model
            recorded = model and _Recorded(model, exchanges, unanswered, self._refuse_if_stopped)
            context = replace(self._context, model=recorded)
            context = replace(context, record=self._events.setdefault(index, []).append)
            for attempt in self._solver.propose(self._puzzles[index], context):
                attempts.append(replace(attempt, seconds=time.monotonic() - started))
        except ArcsearchError as error:
            failure, halt = str(error), _halt_of(error)
            self._failures_in_a_row += halt == "endpoint"
            is_final = halt == "setup" or isinstance(error, EndpointRefused)
            if is_final or self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
                self.stopped_by = self.stopped_by or error
        except Exception as error:
            failure = f"the solver raised {error!r}"
        else:
            self._failures_in_a_row *= not exchanges  # only a reply shows that the endpoint is up
        if not self._closed:
            self._solved[index] = self._concluded(index, time.monotonic() - started, failure, halt)
        return index

    def _refuse_if_stopped(self) -> None:
        if self.stopped_by:
            raise self.stopped_by
        if self._closed:
            raise EndpointError("it was interrupted")


def _halt_of(error: ArcsearchError) -> Halt:
    if isinstance(error, BudgetSpent):
        return "budget"
    if isinstance(error, ContextOverflow):
        return "overflow"
    return "endpoint" if isinstance(error, EndpointError) else "setup"


class _Recorded:
    """A model that notes each exchange, so that no solver has to keep accounts or a transcript."""

    def __init__(
        self, model: Model, exchanges: list[Exchange], unanswered: list[Request], before_request: Callable[[], None]
    ) -> None:
        self._model = model
        self._exchanges = exchanges
        self._unanswered = unanswered
        self._before_request = before_request

    def replies(self, request: Request) -> Iterator[Reply]:
        self._before_request()
        self._unanswered.append(request)
        for count, reply in enumerate(self._model.replies(request)):
            if not count:
                self._unanswered.remove(request)
            self._exchanges.append(Exchange(request, reply))
            yield reply
