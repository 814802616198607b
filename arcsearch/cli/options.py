"""Options that several commands share: how to prompt a model, and how to reach it."""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


def _together(*options: Callable[[F], F]) -> Callable[[F], F]:
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


def _count(name: str, text: str, low: int = 1, high: int | None = None) -> Callable[[F], F]:
    return click.option(name, type=click.IntRange(low, high), metavar="N", help=text)


unconfined_option = click.option(
    "--unconfined", is_flag=True, help="Run Python even where this machine cannot confine it."
)

prompt_options = _together(
    click.option("--language", type=click.Choice(["dsl", "python"]), help="What the model writes.  [default: dsl]"),
    click.option(
        "--grid-format",
        type=click.Choice(["lists", "digits", "spaced"]),
        help="How prompts write grids.  [default: lists]",
    ),
    click.option("--constrained", is_flag=True, help="Hold the model's programs to the DSL's grammar."),
    click.option("--abstractions", metavar="N|NAME,...", help="For KAAR: how many to try, or which.  [default: all]"),
    _count("--prior-tokens", "For KAAR: cap on the priors in one prompt.  [default: 12000]"),
)

_endpoint_options = _together(
    click.option("--base-url", metavar="URL", help="Its server.  [default: OPENAI_BASE_URL, or OpenAI]"),
    click.option(
        "--api", type=click.Choice(["chat", "responses"]), help="[default: responses for OpenAI, otherwise chat]"
    ),
    click.option("--backend", metavar="NAME", help="The kind of server, if it is not recognized."),
)

doctor_options = _together(
    click.option("--model", metavar="M", help="The model to call.  [default: examine only this machine]"),
    _endpoint_options,
    click.option("--reasoning-effort", metavar="LEVEL", help="Sent only when given."),
    _count("--max-tokens", "Cap on one reply, its reasoning included.  [default: 2048]"),
    click.option("--timeout", type=float, metavar="SECONDS", help="For one whole reply.  [default: 600]"),
)

# `read_model_options` reads these. Most are named as the fields of the client's settings.
model_options = _together(
    click.option("--model", metavar="M", help="Let this model propose the programs."),
    _endpoint_options,
    prompt_options,
    _count("--samples", "Solutions for each task, at most.  [default: the solver's own number]"),
    _count("--at-once", "Samples in flight for each task, in direct-, sample-, kaar and agent.  [default: 1]", 1, 256),
    _count("--iterations", "For KAAR: solutions after each level of priors.  [default: 4]"),
    _count("--max-turns", "For the agent: replies in one run.  [default: 60]"),
    _count("--agent-tokens", "For the agent: tokens after which a run must answer."),
    click.option("--agent-cost", type=float, metavar="DOLLARS", help="For the agent: likewise, in cost."),
    click.option("--cell-seconds", type=float, metavar="SECONDS", help="For the agent: one tool call.  [default: 120]"),
    click.option("--temperature", type=float, help="Sent only when given."),
    click.option("--top-p", type=float, help="Sent only when given."),
    click.option("--top-k", type=int, help="Sent only when given."),
    click.option("--reasoning-effort", metavar="LEVEL", help="Sent only when given."),
    _count("--max-tokens", "Cap on one reply, its reasoning included."),
    click.option("--max-cost", type=float, metavar="DOLLARS", help="Cap on the cost of the whole run."),
    _count("--token-budget", "Cap on the input and output tokens of the whole run.", 0),
    click.option("--price", metavar="IN,OUT[,CACHED]", help="Dollars for a million tokens."),
    _count("--concurrency", "Requests in flight.  [default: 8]"),
    _count("--retries", "Further tries after a passing fault.  [default: 5]", 0),
    click.option("--timeout", type=float, metavar="SECONDS", help="For one whole reply.  [default: 3600]"),
    click.option("--silence", type=float, metavar="SECONDS", help="A stream this quiet has hung.  [default: 900]"),
    click.option("--no-stream", is_flag=True, help="Ask for whole replies."),
    click.option("--cache-dir", metavar="FOLDER", help="Where replies are stored."),
    click.option("--no-cache", is_flag=True, help="Neither use nor keep stored replies."),
    unconfined_option,
)
