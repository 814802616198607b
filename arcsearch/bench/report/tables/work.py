"""The tables on what the solvers spent and wrote."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from arcsearch.bench.report.cells import MISSING, Table, decimal, percent, whole, with_count
from arcsearch.bench.report.figures.candidates import Step
from arcsearch.bench.report.figures.costs import benefit_cost_ratio
from arcsearch.bench.report.figures.statistics import ratio
from arcsearch.bench.report.figures.summary import Report, SolverSummary
from arcsearch.bench.store.records import IMPORTS

_MOST_STEPS = 13
_COMMONEST = 12
_ERRORS_NOTE = (
    "A program counts once for each grid of its task. Passed: tasks where one candidate passes every pair. "
    "Execution ratio: executions / processed. Trial ratio: (loaded - executions) / passed."
)


def iteration_tables(report: Report) -> Iterator[Table]:
    solvers = {name: solver for name, solver in report.solvers.items() if solver.by_iteration}

    def cell(solver: SolverSummary, iteration: int) -> str:
        if iteration > solver.by_iteration[-1].iteration:
            return MISSING
        reached = [step for step in solver.by_iteration if step.iteration <= iteration]
        return with_count(reached[-1].any_candidate if reached else 0, solver.tasks)

    iterations = sorted({step.iteration for solver in solvers.values() for step in solver.by_iteration})
    yield Table(
        "iterations",
        "By iteration or number of samples",
        "Percent of tasks, and the count, where one of the candidates so far passes both training and test.",
        ("iteration", *solvers),
        [(str(each), *(cell(solver, each) for solver in solvers.values())) for each in _spread(iterations)],
    )
    for number, (name, solver) in enumerate(solvers.items(), 1):
        shown = _spread([step.iteration for step in solver.by_iteration])
        steps = {str(step.iteration): step for step in solver.by_iteration if step.iteration in shown}
        yield Table(
            f"iterations-{number}",
            f"{name}, by iteration",
            f"Each column is the run had it stopped there, and its benefit is the tasks passed. {_ERRORS_NOTE}",
            ("iteration", *steps),
            [*_progress_rows(list(steps.values()), solver.tasks), *_error_rows(list(steps.values()))],
            detail=True,
        )


def _spread(iterations: list[int]) -> list[int]:
    last = len(iterations) - 1
    if last < _MOST_STEPS:
        return iterations
    return [iterations[round(place * last / (_MOST_STEPS - 1))] for place in range(_MOST_STEPS)]


def _progress_rows(steps: Sequence[Step], tasks: int) -> list[Sequence[str]]:
    return [
        ("some candidate fits", *(whole(step.train) for step in steps)),
        ("the first fit is right", *(whole(step.first_fit) for step in steps)),
        ("one fits, one is right", *(whole(step.any_train_and_any_test) for step in steps)),
        ("input tokens", *(whole(step.usage.input_tokens) for step in steps)),
        ("output tokens", *(whole(step.usage.output_tokens) for step in steps)),
        ("cost, $", *(decimal(step.usage.cost) for step in steps)),
        ("benefit-cost ratio", *(decimal(benefit_cost_ratio(s.any_candidate, tasks, s.usage.cost)) for s in steps)),
    ]


def _error_rows(steps: Sequence[Step]) -> list[Sequence[str]]:
    kinds = sum((Counter(step.errors) for step in steps), Counter[str]())
    return [
        ("processed", *(whole(step.processed) for step in steps)),
        ("loaded", *(whole(step.loaded) for step in steps)),
        ("executions", *(whole(step.executions) for step in steps)),
        ("passed", *(whole(step.any_candidate) for step in steps)),
        ("execution ratio", *(decimal(step.execution_ratio) for step in steps)),
        ("trial ratio", *(decimal(step.trial_ratio) for step in steps)),
        *((kind, *(whole(step.errors.get(kind, 0)) for step in steps)) for kind, _ in kinds.most_common()),
    ]


def cost_tables(report: Report) -> Iterator[Table]:
    costs = {name: solver.cost for name, solver in report.solvers.items() if solver.column.kind not in IMPORTS}
    yield Table(
        "costs",
        "Cost",
        "Seconds are CPU time for the search; with a model they include waiting. Stored replies count at what they "
        "first cost. The benefit-cost ratio (BCR) is the percent solved over the dollars for the whole run.",
        ("solver", "s/task", "tokens/task", "total $", "$/task", "$/solved", "BCR"),
        [
            (
                *(name, decimal(cost.seconds_per_task), whole(cost.tokens_per_task), decimal(cost.usage.cost)),
                *map(decimal, (cost.dollars_per_task, cost.dollars_per_solved, cost.benefit_cost_ratio)),
            )
            for name, cost in costs.items()
        ],
    )
    yield Table(
        "stages",
        "Tokens by stage",
        "Over the whole run. Input includes the cached tokens, and output the reasoning.",
        ("solver", "stage", "input", "cached", "output", "reasoning", "/task", "$"),
        [
            (
                *(name, stage, *map(whole, (use.input_tokens, use.cached_tokens, use.output_tokens))),
                *(whole(use.reasoning_tokens), whole(ratio(use.tokens, report.solvers[name].tasks)), decimal(use.cost)),
            )
            for name, cost in costs.items()
            for stage, use in cost.usage_by_stage.items()
            if use.tokens
        ],
        labels=2,
    )
    yield Table(
        "priors",
        "Tokens on priors and on the backbone",
        "KAAR's tokens by purpose. A level's share of a prompt is estimated from the length of its text.",
        ("solver", "purpose", "per task", "%"),
        [
            (name, part, whole(tokens / report.solvers[name].tasks), percent(ratio(tokens, cost.usage.tokens)))
            for name, cost in costs.items()
            for part, tokens in cost.kaar_tokens.items()
        ],
        labels=2,
    )
    rows = []
    for name, solver in report.solvers.items():
        if tools := solver.tool_use:
            none, one = (tools.turns_by_calls.get(calls, 0) for calls in (0, 1))
            counts = map(whole, (none, one, tools.turns - none - one, max(tools.turns_by_calls)))
            rows.append((name, whole(tools.turns), whole(tools.calls), decimal(tools.calls_per_turn), *counts))
    header = ("solver", "turns", "calls", "calls/turn", "with none", "with one", "with more", "most")
    yield Table("tools", "Tool calls", "A turn is one reply of the model.", header, rows)


def candidate_tables(report: Report) -> Iterator[Table]:
    last = {name: solver.by_iteration[-1] for name, solver in report.solvers.items() if solver.by_iteration}
    if last := {name: step for name, step in last.items() if step.processed}:
        yield Table("errors", "Errors", _ERRORS_NOTE, ("", *last), _error_rows(list(last.values())))
    yield Table(
        "variety",
        "Distinct programs and copied outputs",
        "Programs are distinct within a task if they differ in more than comments and spacing. Copied ones hold the "
        "training outputs as literals; the last column counts tasks whose answer rests on one.",
        ("solver", "candidates", "loaded %", "distinct %", "cut off", "copied", "copied answers"),
        [
            (
                *(name, whole(found.candidates), percent(found.loaded / found.candidates)),
                *(percent(found.distinct_share), whole(found.cut_off), whole(found.copied), whole(solver.copied)),
            )
            for name, solver in report.solvers.items()
            if (found := solver.variety)
        ],
    )


def language_tables(report: Report) -> Iterator[Table]:
    solvers = {name: solver for name, solver in report.solvers.items() if solver.dsl_solutions}
    totals = ", ".join(f"{name} {solver.dsl_solutions:,}" for name, solver in solvers.items())
    note = f"The number of DSL solutions that use each, out of: {totals}."
    actions = _use_rows({name: solver.actions for name, solver in solvers.items()})
    yield Table("actions", "Actions", note, ("action", *solvers), actions)
    rows, header = _use_rows({name: solver.primitives for name, solver in solvers.items()}), ("primitive", *solvers)
    yield Table("common-primitives", "The commonest other primitives", note, header, rows[:_COMMONEST])
    if len(rows) > _COMMONEST:
        yield Table("primitives", "All the other primitives in use", note, header, rows, detail=True)


def _use_rows(uses: Mapping[str, Mapping[str, int]]) -> list[Sequence[str]]:
    totals = sum(map(Counter, uses.values()), Counter[str]())
    return [(name, *(whole(each.get(name, 0)) for each in uses.values())) for name, _ in totals.most_common()]


def setup_tables(report: Report) -> Iterator[Table]:
    rows: list[Sequence[str]] = []
    for name, run in report.runs.items():
        sample = "" if run.sample is None else f" (a sample of {run.sample}, seed {run.seed})"
        rows += [(name, "tasks", " ".join(run.task_sources) + sample), (name, "fingerprint", run.fingerprint)]
        rows += [(name, f"started {start.time}", _listed(start.packages)) for start in run.starts]
    yield Table("runs", "Runs", "", ("run", "what", "value"), rows, labels=3, detail=True)
    rows = [
        (name, *(each or MISSING for each in (column.kind, column.language, column.model)), _listed(column.settings))
        for name, column in ((name, solver.column) for name, solver in report.solvers.items())
    ]
    header = ("solver", "kind", "language", "model", "settings")
    yield Table("settings", "Settings", "", header, rows, labels=5, detail=True)


def _listed(values: Mapping[str, object]) -> str:
    given = ((key, value) for key, value in values.items() if value is not None)
    return ", ".join(f"{key} {value if isinstance(value, str) else json.dumps(value)}" for key, value in given)
