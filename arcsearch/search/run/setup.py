"""Setting up a run with a model, for `solve`, `bench` and Python alike: one client and one verifier for all puzzles."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

from msgspec.structs import asdict, replace

from arcsearch.core.errors import InputError
from arcsearch.core.machine import usable_cores
from arcsearch.core.puzzle import Puzzle
from arcsearch.llm.client import Client
from arcsearch.llm.conversations.archive import Archive
from arcsearch.llm.conversations.transcripts import Step
from arcsearch.llm.messages import Model, Reply
from arcsearch.llm.spending.ledger import Ledger
from arcsearch.llm.spending.prices import find_pricing
from arcsearch.sandbox import Session
from arcsearch.search.context import Context
from arcsearch.search.guided.agent.options import AgentLimits
from arcsearch.search.guided.context import Guidance, GuidedContext
from arcsearch.search.guided.jobs import run_search
from arcsearch.search.guided.review import with_review
from arcsearch.search.guided.switches import Switches
from arcsearch.search.protocol import Solver
from arcsearch.search.run.checking import Verifier
from arcsearch.search.run.deadline import Deadline
from arcsearch.search.run.guided_batch import GuidedBatch
from arcsearch.search.run.guided_deadline import TimedBatch
from arcsearch.search.run.options import ModelOptions, require_options_apply
from arcsearch.search.run.order import RunOrder
from arcsearch.search.run.pool import CallPool
from arcsearch.search.run.recorded import RecordedModel, while_replies_last
from arcsearch.search.solvers import solver_named

MOST_SAMPLES = 10_000
_MOST_DSL_WORKERS = 8  # each checks hundreds of programs a second, far more than a model writes


def dsl_workers_for(puzzles: int) -> int:
    # One more than the cores, since a worker stands idle while its result is handed over.
    return min(usable_cores() + 1, puzzles + 1, _MOST_DSL_WORKERS)


class ModelRun(NamedTuple):
    batch: GuidedBatch
    client: Client | None  # None with recorded replies, or a model of the caller's
    archive: Archive | None


@contextmanager
def model_run(
    solver_name: str,
    puzzles: Sequence[Puzzle],
    context: Context,
    options: ModelOptions,
    *,
    jobs: int | None = None,
    workers: int | None = None,
    ledger: Ledger | None = None,
    save_as: Sequence[str] = (),
    recorded: Sequence[Sequence[Reply]] | None = None,
    solver: Solver | None = None,
    deadline: Deadline | None = None,
) -> Iterator[ModelRun]:
    """Whatever cannot work is refused here, before anything is paid for.

    `workers` are processes for DSL programs and the search. `save_as` has each puzzle's id, if its conversations are to
    be saved. `recorded` has each puzzle's replies, to give in place of asking the model. `solver` is for one that is
    not in the table.
    """
    solver, guidance, client, models = solver or solver_named(solver_name), options.guidance, None, None
    model: Model | None = None
    workers = dsl_workers_for(len(puzzles)) if workers is None else workers
    # At a deadline the first searches are what is urgent, and each worker's start takes CPU time from them.
    checkers, workers = (min(workers, 1), min(workers, usable_cores())) if deadline else (workers, workers)
    archive = Archive(options.conversations, solver_name, options.settings) if save_as else None
    with ExitStack() as stack:
        if recorded is None:
            settings, own = options.settings, options.own
            if guidance.of(AgentLimits).agent_cost and not (settings.price if own else find_pricing(settings)):
                raise InputError("--agent-cost needs a price: give --price INPUT,OUTPUT, or use --agent-tokens")
            client = None if own else stack.enter_context(Client(settings, ledger))
            model = own.model(settings, ledger) if own else client
        else:
            most = min(max(map(len, recorded), default=1), MOST_SAMPLES)
            # One at once, or the replies would go to the requests in no fixed order.
            guidance = replace(guidance, samples=guidance.samples or most, at_once=1)
            models = [RecordedModel(each) for each in recorded]
        _require_workable(solver, context, guidance)
        if solver.uses_tools:
            Session(unconfined=options.unconfined).close()  # which starts no process
        solver = with_review(solver) if guidance.of(Switches).review else solver
        solver = solver if recorded is None else while_replies_last(solver)
        language = guidance.style.language if solver.writes_code else None
        verifier = Verifier(
            dsl_workers=checkers if language == "dsl" else 0, python=language == "python", unconfined=options.unconfined
        )
        guided = GuidedContext(
            **asdict(context),
            guidance=guidance,
            model=model,
            checker=stack.enter_context(verifier),
            workers=stack.enter_context(closing(CallPool(workers if solver.searches else 0, run_search))),
            unconfined=options.unconfined,
            takes_pictures=client.takes_pictures if client else bool,
        )

        def keep(index: int, step: Step) -> None:
            if archive:
                archive.save(save_as[index], step)

        asking = options.settings.concurrency
        if deadline:
            yield ModelRun(TimedBatch(puzzles, solver, guided, jobs or asking, keep, deadline), client, archive)
        else:
            jobs = jobs or (asking if client else max(usable_cores(), asking if options.own else 1))
            order = RunOrder(jobs) if options.settings.is_capped else None
            yield ModelRun(GuidedBatch(puzzles, solver, guided, jobs, models, keep, order), client, archive)


def _require_workable(solver: Solver, context: Context, guidance: Guidance) -> None:
    if (context.sketch is not None or context.steps or context.without) and not solver.searches:
        raise InputError(
            "a sketch, steps, and switching off mechanisms, are for the solvers `search`, `hybrid` and `evolve`"
        )
    require_options_apply(solver, guidance)
    if guidance.style.constrained and not solver.writes_code:
        raise InputError("constrained decoding is only for solvers that write the DSL")
    for name, count in (("samples", guidance.samples), ("samples at once", guidance.at_once)):
        if count is not None and not 1 <= count <= MOST_SAMPLES:
            raise InputError(f"the number of {name} must be between 1 and {MOST_SAMPLES:,}, not {count}")
