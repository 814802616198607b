"""Getting replies out of a server: tries within the caps, waits between them, and knowing when to give up."""

import copy
import logging
import random
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from arcsearch.core.usage import Usage
from arcsearch.llm.cache.replies import CachedReply, reply_cap
from arcsearch.llm.http import backends
from arcsearch.llm.http.backends import Dialect
from arcsearch.llm.http.call import CallResult, call, prepare
from arcsearch.llm.http.catalog import ModelFacts
from arcsearch.llm.http.constraints import check_support
from arcsearch.llm.http.faults import Fault
from arcsearch.llm.http.transport import Transport
from arcsearch.llm.http.wire import Adapter, Draft
from arcsearch.llm.messages import (
    BudgetSpent,
    EndpointError,
    EndpointRefused,
    Json,
    PicturesRefused,
    Reply,
    Request,
    ToolsRefused,
)
from arcsearch.llm.refusals import final_error
from arcsearch.llm.settings import Settings
from arcsearch.llm.spending.allowance import Allowance, SpendingCaps
from arcsearch.llm.spending.room import SHORTEST_REPLY, default_cap, lower_cap
from arcsearch.llm.tokens import prompt_at_most

LONGEST_BACKOFF = 60.0
LONGEST_RETRY_AFTER = 3600.0
_FIRST_CONTACT_RETRIES = 1  # a wrong address should fail fast

log = logging.getLogger(__name__)


@dataclass
class Fetch:
    """Samples of one request to fetch together, and where their replies go."""

    request: Request
    samples: Sequence[int]
    on_reply: Callable[[CachedReply], None]
    on_fragment: Callable[[CachedReply], None]
    abandoned: threading.Event  # nobody waits for the replies any more, so no new try starts
    longer_than: int = 0  # the cap that cut a stored reply short, which is not worth redoing with under twice as much
    room: int | None = None  # a lower cap, where the default was too much for this prompt
    trial: Dialect | None = None  # a guess at what the server objects to; other requests follow it only if it works
    body: Json | None = None  # of the latest try


class Traffic(NamedTuple):
    calls: int  # sent so far
    in_flight: int
    arriving_tokens: int  # of the replies in flight
    paused_seconds: float  # that the server has asked to wait


class Endpoint:
    def __init__(self, settings: Settings, transport: Transport, caps: SpendingCaps, dialect: Dialect | None = None):
        self._settings, self._transport, self._caps, self._dialect = settings, transport, caps, dialect
        self._slots = threading.Semaphore(settings.concurrency)
        self._detecting, self._counting = threading.Lock(), threading.Lock()
        self._in_flight: set[Adapter] = set()
        self._calls = self._answered = 0
        self._took_pictures = False
        self._paused_until = 0.0
        self._stopped = threading.Event()
        self._stopped_by: EndpointError | None = None
        self.abandoned = threading.Event()  # once set, even the replies in flight are dropped

    @property
    def takes_n(self) -> bool:
        dialect = self._dialect or Dialect.of(self._settings.named_backend or "generic", ModelFacts())
        return self._settings.chosen_api == "chat" and dialect.takes_n

    def dialect(self) -> Dialect:
        with self._detecting:
            self._dialect = self._dialect or backends.detect(self._transport, self._settings)
            self._caps.dearest = self._dialect.model.dearest
            return self._dialect

    def traffic(self) -> Traffic:
        with self._counting:
            arriving = sum(adapter.longest() for adapter in self._in_flight)
            return Traffic(self._calls, len(self._in_flight), arriving, max(0.0, self._paused_until - time.monotonic()))

    def stop(self, error: EndpointError) -> None:
        """Fail every waiting and later request. Those in flight are paid for, so they go on."""
        self._stopped_by = self._stopped_by or error
        self._stopped.set()

    def refuse_if_stopped(self) -> None:
        if self._stopped_by:
            raise copy.copy(self._stopped_by) from None

    def fetch(self, job: Fetch) -> int:
        """Deliver replies for the first samples of a job, and say how many: at least one unless it was abandoned."""
        failures, answered = 0, self._answered
        while True:
            self._stopped.wait(max(0.0, self._paused_until - time.monotonic()))
            try:
                with self._slots:
                    self.refuse_if_stopped()
                    if job.abandoned.is_set():
                        return 0
                    if self._may_send(job) and (delivered := self._try(job)):
                        return delivered
            except Fault as fault:
                # Being told to wait while other requests get through is a queue, not a failure.
                is_queued = fault.retry_after is not None and fault.unbilled and self._answered > answered
                failures, answered, job.room = max(1, failures + (not is_queued)), self._answered, None
                self._recover(job, fault, failures)

    def _may_send(self, job: Fetch) -> bool:
        return time.monotonic() >= self._paused_until and not (self._stopped.is_set() or job.abandoned.is_set())

    def _recover(self, job: Fetch, fault: Fault, failures: int) -> None:
        """Wait for the next try, or raise the public error."""
        where, retries = self._transport.url, self._settings.retries
        never_reached = not self._transport.reached and failures > min(retries, _FIRST_CONTACT_RETRIES)
        if fault.kind != "passing" and (fault.kind != "unreachable" or never_reached):
            untried = job.request.has_pictures and not self._took_pictures
            error = final_error(
                fault, self._settings, job.body or {}, has_answered=self._answered > 0, pictures_untried=untried
            )
            if not isinstance(error, EndpointRefused) or isinstance(error, ToolsRefused | PicturesRefused):
                raise error from None
            self.stop(error)
        elif (fault.retry_after or 0) > LONGEST_RETRY_AFTER:
            self.stop(EndpointRefused(f"{where} asks to wait {fault.retry_after:,.0f} s: {fault}"))
        self.refuse_if_stopped()
        delay = min(self._settings.backoff * 2.0 ** (failures - 1), LONGEST_BACKOFF) * random.uniform(0.75, 1.0)
        if fault.retry_after is not None:  # the server's word binds every thread
            self._paused_until = max(self._paused_until, time.monotonic() + fault.retry_after)
            delay = max(delay, fault.retry_after)
        if failures > retries:
            tries = "once" if failures == 1 else f"{failures} times in a row"
            raise EndpointError(f"{where} failed {tries}: {fault}") from None
        if delay >= 2:
            log.warning("%s: %s; trying again in %.0f s", where, fault, delay)
        self._stopped.wait(delay)

    def _try(self, job: Fetch) -> int:
        """Zero means that the request should go again at once, in a form that the server accepts."""
        settings, request, dialect = self._settings, job.request, job.trial or self.dialect()
        check_support(request, dialect.backend, settings.chosen_api)
        if dialect.backend == "ollama":
            backends.check_ollama_context(self._transport, settings.model, request)
        needs_bound = self._caps.capped or settings.chosen_api == "messages"
        cap = reply_cap(settings, request) or job.room or default_cap(dialect, request, needs_bound)
        if cap is not None and cap <= job.longer_than:
            raise BudgetSpent("a longer reply is beyond the cap")
        choices = len(job.samples) if settings.chosen_api == "chat" and dialect.takes_n else 1
        prompt, floor = prompt_at_most(request), max(SHORTEST_REPLY, 2 * job.longer_than)
        if (allowance := self._caps.allow(prompt, choices, cap, floor, self._stopped)) is None:
            return 0
        charge = Usage()
        try:
            if not self._may_send(job):  # the wait for room may have been long
                return 0
            adapter, job.body = prepare(settings, dialect, request, allowance.choices, allowance.cap)
            charge = self._caps.unaccounted(allowance, Usage())
            result = self._call(adapter, job.body, allowance.cap)
            usages, charge = self._bill(result, allowance, prompt, dialect)
        finally:
            self._caps.ledger.settle(allowance.hold, charge)
        if result.reported and backends.was_truncated(request, result.reported.input_tokens):
            raise Fault("overflow", f"the server read only {result.reported.input_tokens:,} tokens of it")
        if delivered := self._deliver(job, result, usages, allowance):
            self._answered += 1
            self._took_pictures |= request.has_pictures
            if len(result.drafts) == 1 < allowance.choices and not (result.fault or result.overran):
                job.trial = replace(dialect, takes_n=False)
            self._dialect = job.trial or self._dialect
            return delivered
        fault = result.fault or Fault("passing", _why_unfinished(result, settings))
        if result.is_unbilled and self._adapt(job, dialect, fault, allowance):
            return 0
        raise fault

    def _call(self, adapter: Adapter, body: Json, cap: int | None) -> CallResult:
        with self._counting:
            self._calls += 1
            self._in_flight.add(adapter)
        try:
            return call(self._transport, adapter, body, cap, self.abandoned)
        finally:
            with self._counting:
                self._in_flight.remove(adapter)

    def _bill(self, result: CallResult, allowed: Allowance, prompt: int, dialect: Dialect) -> tuple[list[Usage], Usage]:
        """Each draft's usage, and the charge for the try. Unless the server counted it all, that is the reservation."""
        if result.is_unbilled:
            return [], Usage()
        total = result.usage(prompt, counts_one_choice=dialect.backend == "llama.cpp")
        usages = self._caps.priced(total, result.shares(total))
        if not result.is_counted and not any(_is_answer(draft, result, allowed) for draft in result.drafts):
            known = self._caps.priced(result.reported, [result.reported])[0] if result.reported else Usage()
            return usages, known + self._caps.unaccounted(allowed, known)
        if not result.is_counted:
            usages[0] += self._caps.unaccounted(allowed, sum(usages, Usage()))
        return usages, sum(usages, Usage())

    def _deliver(self, job: Fetch, result: CallResult, usages: list[Usage], allowance: Allowance) -> int:
        model, delivered = self._settings.model, 0
        for draft, usage, sample in zip(result.drafts, usages, job.samples, strict=False):
            if _is_answer(draft, result, allowance):
                finish, timed_out = draft.finish or "length", draft.finish is None and result.out_of_time
                # Well short of the cap, it was the context that ran out, and more room would not help.
                near_cap = finish == "length" and 2 * usage.output_tokens > (allowance.cap or 0) and not timed_out
                reply = Reply(
                    draft.message, finish, usage, job.samples[delivered], cramped=near_cap and allowance.lowered
                )
                cut_at_tokens = allowance.cap if near_cap and (allowance.lowered or job.room) else None
                cut_at_seconds = self._settings.timeout if timed_out else None
                job.on_reply(CachedReply(model, reply, cut_at_tokens, cut_at_seconds, draft.reason or ""))
                delivered += 1
            elif draft.tokens_seen:
                job.on_fragment(CachedReply(model, Reply(draft.message, "length", usage, sample), ended=draft.reason))
        return delivered

    def _adapt(self, job: Fetch, dialect: Dialect, fault: Fault, allowance: Allowance) -> bool:
        """Find another form for a refused request. Only what the client chose by itself may change."""
        is_unclear = fault.kind == "rejected" and not fault.too_large
        blames_n = is_unclear and allowance.choices > 1 and fault.parameter in ("", "n")
        amended = dialect.amended(fault, job.body or {}) if is_unclear else None
        is_own_cap = allowance.cap and not reply_cap(self._settings, job.request)
        lower = lower_cap(fault, allowance.cap or 0, job.request) if is_own_cap else None
        if amended and not (blames_n and fault.hints_at("n")):
            job.trial = amended
        elif lower and fault.too_large:
            job.room = lower
        elif lower:
            job.trial, job.room = replace(dialect, model=replace(dialect.model, output=lower)), None
        elif blames_n:  # servers refuse it in too many ways to match
            job.trial = replace(dialect, takes_n=False)
        return bool(amended or lower or blames_n)


def _is_answer(draft: Draft, result: CallResult, allowance: Allowance) -> bool:
    """It ended well, or one of the run's own limits cut it. A cut ends the stream for choices that are not yet due."""
    was_cut = result.out_of_time or (result.overran and draft.tokens_seen > (allowance.cap or 0))
    return draft.finish is not None or (draft.reason is None and draft.tokens_seen > 0 and was_cut)


def _why_unfinished(result: CallResult, settings: Settings) -> str:
    if result.out_of_time:
        return f"no reply came within {settings.timeout:g} s"
    if reason := next((draft.reason for draft in result.drafts if draft.reason), None):
        return f"the server gave no answer (finish reason {reason[:40]!r})"
    return "the reply ended before it was finished" if result.accepted else "the reply's body was empty"
