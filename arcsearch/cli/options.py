"""Options that several commands share: how to prompt a model, and how to reach it."""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


def _together(*options: Callable[[F], F]) -> Callable[[F], F]:
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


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
)
