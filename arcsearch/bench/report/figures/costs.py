"""Tokens, dollars, time and tool calls."""

from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec

from arcsearch.bench.report.figures.statistics import ratio
from arcsearch.bench.store.records import Result, total_by_stage
from arcsearch.core.usage import Usage


class Cost(msgspec.Struct, frozen=True):
    """Stored replies count at what they first cost. An amount in dollars is None where a price is unknown."""

    usage: Usage
    usage_by_stage: dict[str, Usage]
    kaar_tokens: dict[str, int]  # the same tokens, split between each level of priors and the backbone
    seconds_per_task: float | None
    steps_per_task: float | None
    tokens_per_task: float | None
    dollars_per_task: float | None
    dollars_per_solved: float | None
    benefit_cost_ratio: float | None
    left_out: Usage  # spent on tasks that have no score, and in none of the above


class ToolUse(msgspec.Struct, frozen=True):
    turns: int
    calls: int
    calls_per_turn: float
    turns_by_calls: dict[int, int]


def benefit_cost_ratio(solved: int, tasks: int, dollars: float | None) -> float | None:
    """The success rate in percent, over the cost of the whole run."""
    return ratio(ratio(100 * solved, tasks), dollars)


def cost(scored: Sequence[Result], solved: int, others: Iterable[Result], *, timed: bool) -> Cost:
    stages = total_by_stage(scored)
    usage = sum(stages.values(), Usage())
    steps = [result.steps for result in scored if result.steps is not None]
    return Cost(
        usage=usage,
        usage_by_stage=stages,
        kaar_tokens=_kaar_tokens(scored),
        seconds_per_task=ratio(sum(result.seconds for result in scored), len(scored)) if timed else None,
        steps_per_task=ratio(sum(steps), len(steps)),
        tokens_per_task=ratio(usage.tokens, len(scored)),
        dollars_per_task=ratio(usage.cost, len(scored)),
        dollars_per_solved=ratio(usage.cost, solved),
        benefit_cost_ratio=benefit_cost_ratio(solved, len(scored), usage.cost),
        left_out=sum((result.usage for result in others), Usage()),
    )


def _kaar_tokens(results: Iterable[Result]) -> dict[str, int]:
    tokens = Counter[str]()
    for event in (event for result in results for event in result.events if event.get("event") == "kaar_tokens"):
        tokens.update(event["tokens"])
    return dict(tokens)


def tool_use(results: Iterable[Result]) -> ToolUse | None:
    turns = [calls for result in results for calls in result.tool_calls_by_turn]
    if not any(turns):
        return None
    return ToolUse(len(turns), sum(turns), sum(turns) / len(turns), dict(sorted(Counter(turns).items())))
