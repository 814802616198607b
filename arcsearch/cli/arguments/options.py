"""Options that several commands share: how to prompt a model, and how to reach it."""

from collections.abc import Callable
from functools import partial, reduce, wraps
from typing import Any, TypeVar

import click

from arcsearch.cli.arguments.help import Option

F = TypeVar("F", bound=Callable[..., Any])

option = partial(click.option, cls=Option)
_model = partial(option, section="The model")
_prompts = partial(option, section="Prompts")
_sampling = partial(option, section="Sampling, sent only when given")
_solutions = partial(option, section="Solutions")
_kaar = partial(option, section="The solvers kaar and kaar-at-once")
_agent = partial(option, section="The agents, alone or in hybrid")
_parts = partial(option, section="Parts of a solver")
_spending = partial(option, section="Spending")
_connection = partial(option, section="The connection")
_storage = partial(option, section="Storage")

_COUNT: dict[str, Any] = {"type": click.IntRange(1), "metavar": "N"}
_SECONDS: dict[str, Any] = {"type": float, "metavar": "SECONDS"}
_DOLLARS: dict[str, Any] = {"type": float, "metavar": "DOLLARS"}


def _together(*options: Callable[[F], F]) -> Callable[[F], F]:
    return lambda command: reduce(lambda decorated, each: each(decorated), reversed(options), command)


unconfined_option = option("--unconfined", is_flag=True, help="Run Python even where this machine cannot confine it.")

_own = partial(option, section="Your own", multiple=True)
extension_options = _together(
    _own("--plugin", metavar="FILE.py", help="Load its solvers and primitives. Repeatable."),
    _own("--helpers", metavar="FILE.arc", help="Let every program use its helpers. Repeatable."),
)


def with_extensions(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --plugin and --helpers, which are in use while the command runs."""

    @extension_options
    @wraps(command)
    def extended(*arguments: Any, plugin: tuple[str, ...], helpers: tuple[str, ...], **options: Any) -> Any:
        from arcsearch.cli.extensions import read_extensions
        from arcsearch.search.extensions import using

        with using(read_extensions(plugin, helpers)):
            return command(*arguments, **options)

    return extended


conversations_option = _storage(
    "--conversations", metavar="FOLDER", help="Where conversations are saved.  [default: beside the stored replies]"
)

_style_options = _together(
    _prompts("--language", type=click.Choice(["dsl", "python"]), help="What the model writes.  [default: dsl]"),
    _prompts(
        "--grid-format",
        type=click.Choice(["lists", "digits", "spaced"]),
        help="How prompts write grids.  [default: lists]",
    ),
    _prompts("--constrained", is_flag=True, help="Hold the model's programs to the DSL's grammar."),
    _prompts(
        "--templates", multiple=True, metavar="PATH", help="Your wording: NAME.txt, or a folder of such. Repeatable."
    ),
    _prompts("--images", is_flag=True, help="Also show the grids as pictures."),
)

_prior_options = _together(
    _kaar("--abstractions", metavar="N|NAME,...", help="How many to try, or which.  [default: all]"),
    _kaar("--prior-tokens", **_COUNT, help="Cap on the priors in one prompt.  [default: 12000]"),
)

_skip_option = _parts(
    "--skip", multiple=True, metavar="PART", help="Switch one off; an unknown name lists them all. Repeatable."
)

prompt_options = _together(_style_options, _prior_options, _skip_option)

_endpoint_options = _together(
    _model("--base-url", metavar="URL", help="Its server.  [default: OPENAI_BASE_URL, or the provider's own]"),
    _model(
        "--api",
        type=click.Choice(["chat", "responses", "messages"]),
        help="Which to call.  [default: responses for OpenAI and Azure, messages for Anthropic, otherwise chat]",
    ),
    _model("--backend", metavar="NAME", help="The provider or the kind of server, such as anthropic or vllm."),
    _model("--extra-body", metavar="JSON", help="Further fields for each request."),
)

_effort_option = _sampling("--reasoning-effort", metavar="LEVEL", help="How long to reason, such as low or high.")

doctor_options = _together(
    _model("--model", metavar="NAME", help="The model to call.  [default: examine only this machine]"),
    _endpoint_options,
    _effort_option,
    _spending("--max-tokens", **_COUNT, help="Cap on one reply, its reasoning included.  [default: 2048]"),
    _connection("--timeout", **_SECONDS, help="Cap on the wait for one whole reply.  [default: 600]"),
)

# `read_model_options` reads these. Most are named as the fields of the client's settings.
model_options = _together(
    _model("--model", metavar="NAME", help="Let this model propose the programs. All that follows needs it."),
    _endpoint_options,
    _style_options,
    _solutions("--samples", **_COUNT, help="Solutions for each task, at most.  [default: the solver's own number]"),
    _solutions(
        "--at-once",
        type=click.IntRange(1, 256),
        metavar="N",
        help="Samples in flight for each task, in direct-*, sample-*, kaar and agent.  [default: 1]",
    ),
    _sampling("--temperature", type=float, metavar="T", help="Higher gives more varied replies."),
    _sampling("--top-p", type=float, metavar="P", help="Draw from the likeliest tokens, up to this total chance."),
    _sampling("--top-k", type=int, metavar="N", help="Draw from so many of the likeliest tokens."),
    _effort_option,
    _prior_options,
    _kaar("--iterations", **_COUNT, help="Solutions after each level of priors.  [default: 4]"),
    _agent("--max-turns", **_COUNT, help="Replies in one run.  [default: 60]"),
    _agent("--agent-tokens", **_COUNT, help="Tokens after which a run must answer."),
    _agent("--agent-cost", **_DOLLARS, help="Cost after which a run must answer."),
    _agent("--cell-seconds", **_SECONDS, help="Cap on one tool call.  [default: 120]"),
    _agent("--summary-tokens", **_COUNT, help="Context at which audit-agent summarizes.  [default: 48000]"),
    _skip_option,
    _parts("--check-search", is_flag=True, help="In hybrid, ask the model even where the search is confident."),
    _parts("--review", is_flag=True, help="In a paper's solver, show the model what its fit predicts."),
    _spending("--max-tokens", **_COUNT, help="Cap on one reply, its reasoning included.  [default: the model's limit]"),
    _spending("--max-cost", **_DOLLARS, help="Cap on the cost of all tasks together."),
    _spending("--token-budget", type=click.IntRange(0), metavar="N", help="Cap on the tokens of all tasks together."),
    _spending("--price", metavar="IN,OUT[,CACHED]", help="Dollars for a million tokens.  [default: looked up]"),
    _connection("--concurrency", **_COUNT, help="Requests in flight.  [default: 8]"),
    _connection("--retries", type=click.IntRange(0), metavar="N", help="Tries after a passing fault.  [default: 5]"),
    _connection("--timeout", **_SECONDS, help="Cap on the wait for one whole reply.  [default: 3600]"),
    _connection(
        "--silence", **_SECONDS, help="A stream this quiet has hung.  [default: 900, if reasoning is streamed]"
    ),
    _connection("--no-stream", is_flag=True, help="Ask for whole replies."),
    _storage("--cache-dir", metavar="FOLDER", help="Where replies are stored."),
    _storage("--no-cache", is_flag=True, help="Neither use nor keep stored replies."),
    unconfined_option,
)
