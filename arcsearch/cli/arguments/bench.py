"""The options of `arcsearch bench`, `export`, `merge` and `train`."""

import re
from copy import copy
from pathlib import Path
from typing import Any

import click

from arcsearch.cli.arguments.help import Command
from arcsearch.cli.arguments.options import option
from arcsearch.cli.status import Status
from arcsearch.core.machine import MAX_JOBS, MAX_SEARCH_STEPS

_NOT_SHARED = ("specs", "solver", "out", "as_json", "explain", "conversations", "deadline")
_REPEATABLE = ("model", "language")
_path = click.Path(readable=False)
_layout = option(
    "--layout",
    type=click.Choice(["kaggle", "kaggle-2020", "arcprize"]),
    help="[default: kaggle for PATH.json, kaggle-2020 for PATH.csv, otherwise arcprize]",
)


@click.command("bench", cls=Command)
@click.argument("tasks", metavar="TASKS", nargs=-1, type=_path)
@option("--out", type=_path, metavar="RUN", help="The run's folder.")
@option("--config", type=_path, metavar="FILE", help="Read these options from a TOML file.")
@option("--solver", multiple=True, metavar="NAME", help="A solver to run. Repeatable.  [default: as for solve]")
@option("--sample", type=click.IntRange(1), metavar="N", help="Run a random sample of so many tasks.")
@option("--seed", type=int, default=0, metavar="N", help="Which sample.  [default: 0]")
@option("--ids", multiple=True, metavar="FILE|ID,...", help="Run only these tasks.")
@option("--list", "only_list", is_flag=True, help="Print the ids of the chosen tasks, and run nothing.")
@option("--replies", type=_path, metavar="FOLDER", help="Verify recorded replies in place of asking a model.")
@option("--submission", multiple=True, metavar="[NAME=]PATH", help="Import a submission as a column. Repeatable.")
@option("--programs", multiple=True, metavar="[NAME=]FOLDER", help="Run its ID.arc files as a column.")
@option(
    "--variant",
    type=click.Choice(["transposed", "recolored", "recolored-all"]),
    multiple=True,
    metavar="NAME",
    help="Run each solver again on tasks that are transposed, recolored, or recolored-all (black too). Repeatable.",
)
@option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
@click.pass_context
def _bench(context: click.Context, /, **options: Any) -> Status:
    """Run solvers over tasks and record every attempt.

    The same command resumes a run that was stopped. `report` compares its columns.
    """
    from arcsearch.cli.commands.bench import bench

    return bench(context)


def bench_like(solve: click.Command, epilog: str) -> click.Command:
    """The command, with the options of `solve` after its own."""
    shared = [copy(parameter) for parameter in solve.params if parameter.name not in _NOT_SHARED]
    for each in shared:
        if isinstance(each, click.Option) and each.name in _REPEATABLE:
            each.multiple, each.help = True, (each.help or "").replace(".", ". Repeatable.", 1)
        elif isinstance(each, click.Option) and each.name == "seconds":
            each.help = (each.help or "").replace(" or --deadline", "")
    _bench.params += shared
    _bench.epilog = epilog
    return _bench


class _Export(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """click would keep the last --solver in silence."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        if sum(each.name == "solver" for each in given) > 1:
            raise click.UsageError(
                "export takes one --solver; `arcsearch merge RUN --solver A --solver B` joins several", ctx
            )
        return super().parse_args(ctx, args)


@click.command(cls=_Export)
@click.argument("run", type=click.Path(readable=False, path_type=Path))
@option("--out", required=True, type=click.Path(readable=False, path_type=Path), metavar="PATH", help="Where to write.")
@option("--solver", metavar="NAME", help="Whose answers, as `report` names it. Needed if the run has several.")
@_layout
def export(run: Path, out: Path, solver: str | None, layout: str | None) -> Status:
    """Write one solver's answers in a run as a submission."""
    from arcsearch.cli.commands.export import export_answers

    return export_answers(run, solver, layout, out)


def _trusts(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, float]:
    trusts = {}
    for value in values:
        name, _, chance = value.rpartition("=")
        if not name or not re.fullmatch(r"0?\.[0-9]+|0|1(\.0*)?", chance.strip()):
            raise click.BadParameter(f"expected a source and a chance from 0 to 1, such as peer.csv=0.3, found {value}")
        trusts[name.strip()] = float(chance)
    return trusts


@click.command(cls=Command)
@click.argument("paths", metavar="SOURCE...", nargs=-1, required=True, type=_path)
@option("--out", type=click.Path(readable=False, path_type=Path), metavar="PATH", help="Where to write.")
@option("--solver", "solvers", multiple=True, metavar="NAME", help="Of runs, take only this column. Repeatable.")
@option(
    "--trust",
    "trusts",
    multiple=True,
    metavar="SOURCE=CHANCE",
    callback=_trusts,
    help="How often its first attempt is right. Repeatable.  [default: its confidence, or 0.5]",
)
@option("--tasks", "specs", multiple=True, type=_path, metavar="TASKS", help="Answer exactly these. Repeatable.")
@_layout
@option("--json", "as_json", is_flag=True, help="Print JSON, one line a task.")
def merge(paths: tuple[str, ...], **options: Any) -> Status:
    """Make one submission from several, by agreement and confidence.

    SOURCE is a submission, what `solve --json` printed, or a run's folder. A tie goes to the earlier one.
    """
    from arcsearch.cli.commands.merge import merge_answers

    if not (options["out"] or options["as_json"]):
        raise click.UsageError("give --out PATH, or --json")
    return merge_answers(paths, **options)


@click.command(cls=Command)
@click.argument("specs", metavar="TASKS", nargs=-1, required=True, type=_path)
@option(
    "--out", type=click.Path(readable=False, path_type=Path), required=True, metavar="FILE", help="Write the weights."
)
@option(
    "--programs", multiple=True, metavar="FOLDER", help="Learn costs from these. Repeatable.  [default: the library]"
)
@option(
    "--steps",
    type=click.IntRange(1, MAX_SEARCH_STEPS),
    default=100_000,
    show_default=True,
    metavar="N",
    help="The search's work for each task.",
)
@option("--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="Tasks at a time.  [default: all cores]")
@option(
    "--folds", type=click.IntRange(2), metavar="N", help="Then give a cross-validated score, which doubles the time."
)
def train(specs: tuple[str, ...], programs: tuple[str, ...], out: Path, **options: Any) -> Status:
    """Learn the search's costs, order of work and confidence.

    TASKS must have their test outputs. A program belongs to the task that its file is named for.
    """
    from arcsearch.cli.commands.train import train_weights

    return train_weights(specs, programs, out, **options)
