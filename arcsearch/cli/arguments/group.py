"""The commands and their options. Each imports its work only when called, which keeps `--help` quick."""

import math
import re
from functools import partial
from pathlib import Path
from typing import Any

import click

from arcsearch import __version__
from arcsearch.cli.arguments.bench import bench_like, export, merge, train
from arcsearch.cli.arguments.help import Group
from arcsearch.cli.arguments.options import (
    conversations_option,
    doctor_options,
    extension_options,
    model_options,
    option,
    prompt_options,
    unconfined_option,
    with_extensions,
)
from arcsearch.cli.status import Status
from arcsearch.core.limits import COLUMN_POINTS
from arcsearch.core.machine import DEFAULT_SECONDS, MAX_JOBS, MAX_SEARCH_STEPS

_TASKS_HELP = (
    "TASKS is a task file, a folder, a Kaggle challenges file, a data set (arc1-train, arc1-eval, arc2-train, "
    "arc2-eval, arc2-new), a task id, or - for standard input. Several may be given."
)
_GRIDS_HELP = f"{_TASKS_HELP} A bare grid will do too, in a file or written out: '[[1,2],[0,3]]' or 12/03."

_tasks = click.argument("specs", metavar="TASKS", nargs=-1, required=True, type=click.Path(readable=False))
_programs = click.argument("paths", metavar="PROGRAM...", nargs=-1, required=True, type=click.Path(readable=False))
_json = option("--json", "as_json", is_flag=True, help="Print JSON, one line a task.")
_pair = partial(option, "--pair", type=click.IntRange(1), metavar="N")
_destination = click.Path(readable=False, path_type=Path)


def _seconds(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter(f"expected a number of seconds above 0, found {value:g}")
    return value


def _place(context: click.Context, parameter: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    if not (found := re.fullmatch(r"([0-9]{1,9}):([0-9]{1,9})", value)):
        raise click.BadParameter("expected a line and a column, such as 2:14")
    return int(found[1]), int(found[2])


def _given(options: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value is not False and value not in (None, ())}
    if given and "model" not in given:
        raise click.UsageError(f"--{next(iter(given)).replace('_', '-')} needs --model")
    return given


@click.group(
    cls=Group,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Each command has its own --help. To start, try:\n\narcsearch solve 00d62c1b",
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def arcsearch() -> None:
    """Solve ARC tasks with readable programs, verified on the training pairs."""


@arcsearch.command(epilog=_TASKS_HELP)
@_tasks
@option(
    "--solver",
    metavar="NAME",
    help="The solver; an unknown name lists them all.  [default: search; with --model, hybrid]",
)
@option(
    "--time",
    "seconds",
    type=float,
    metavar="SECONDS",
    callback=_seconds,
    help=f"The search's CPU time for each task.  [default: {DEFAULT_SECONDS}; with --steps or --deadline, no limit]",
)
@option(
    "--steps",
    type=click.IntRange(1, MAX_SEARCH_STEPS),
    metavar="N",
    help="The search's work for each task. The same steps give the same answers.",
)
@option(
    "--deadline",
    metavar="TIME",
    help="One limit on the clock for the whole run, such as 90s, 45m or 12h. Unsure tasks get the time that is left.",
)
@option(
    "--jobs",
    type=click.IntRange(1, MAX_JOBS),
    metavar="N",
    help="Tasks at a time.  [default: all cores; with --model, --concurrency]",
)
@_json
@option("--explain", is_flag=True, help="Show why the search stopped, what it tried and how near it came.")
@option("--out", type=_destination, metavar="FILE", help="Write a Kaggle submission.")
@option("--sketch", metavar="FILE", help="Fill the holes (?) of this program.")
@option("--without", multiple=True, metavar="MECHANISM", help="Switch off a part of the search. Repeatable.")
@with_extensions
@model_options
@conversations_option
def solve(
    specs: tuple[str, ...],
    solver: str | None,
    seconds: float | None,
    steps: int | None,
    deadline: str | None,
    jobs: int | None,
    as_json: bool,
    explain: bool,
    out: Path | None,
    sketch: str | None,
    without: tuple[str, ...],
    **options: Any,
) -> Status:
    """Find a program for each task and predict its test outputs."""
    from arcsearch.cli.commands.solve import make_context, solve_tasks

    given = _given(options)
    context = make_context(seconds, steps, without, sketch, has_deadline=deadline is not None)
    clock = None if deadline is None else (deadline, click.get_current_context().obj)
    typed = click.get_current_context().params
    sources = [sketch, *typed["plugin"], *typed["helpers"], *typed["templates"]]
    return solve_tasks(
        specs,
        solver,
        context,
        given,
        jobs=jobs,
        as_json=as_json,
        explain=explain,
        out=out,
        sources=sources,
        clock=clock,
    )


@arcsearch.command(epilog=_GRIDS_HELP)
@_tasks
@option("--abstraction", metavar="NAME", help="List the objects that it finds, such as connected4.")
@option("--out", type=_destination, metavar="FILE", help="Write a picture: FILE.svg, FILE.png or FILE.pdf.")
@option("--program", is_flag=True, help="Print the task's model-written program from the library instead.")
def show(specs: tuple[str, ...], abstraction: str | None, out: Path | None, program: bool) -> Status:
    """Draw tasks, or the objects in them."""
    from arcsearch.cli.commands.show import show_tasks

    return show_tasks(specs, abstraction, out, program=program)


@arcsearch.command(epilog=_TASKS_HELP)
@click.argument("submission", type=click.Path(readable=False))
@_tasks
@option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
def score(submission: str, specs: tuple[str, ...], as_json: bool) -> Status:
    """Score a submission: pass@2, pass@1 and strict.

    SUBMISSION is a Kaggle submission, as JSON or CSV, a folder from the ARC Prize harness, or what `solve --json`
    printed.
    """
    from arcsearch.cli.commands.score import score_submission

    return score_submission(submission, specs, as_json=as_json)


@arcsearch.command(epilog=_GRIDS_HELP)
@click.argument("program", type=click.Path(readable=False))
@_tasks
@_json
@option("--all", "all_pairs", is_flag=True, help="Draw every pair, also those that are right.")
@option("--trace", is_flag=True, help="Show every step, on the first wrong pair or else the first pair.")
@_pair(help="Trace this pair. Test pairs count on from the training pairs.")
@option(
    "--round",
    "opened",
    type=click.IntRange(1),
    metavar="N",
    help="Trace, and open this round of the outermost functions. With --at, start from this value.",
)
@option("--at", metavar="LINE:COLUMN", callback=_place, help="Trace only the expression here, through its rounds.")
@option("--watch", is_flag=True, help="Run again whenever a file is saved.")
@option("--function", metavar="NAME", help="The Python function to call.  [default: found in the file]")
@unconfined_option
@extension_options
def run(
    program: str,
    specs: tuple[str, ...],
    watch: bool,
    function: str | None,
    unconfined: bool,
    plugin: tuple[str, ...],
    helpers: tuple[str, ...],
    **shown: Any,
) -> Status:
    """Run a program and compare its outputs with the expected ones.

    PROGRAM is a DSL program, a Python file, or a model's reply that holds either.
    """
    from arcsearch.cli.commands.run import Shown, run_program
    from arcsearch.cli.extensions import read_extensions
    from arcsearch.cli.watch import watch_files
    from arcsearch.search.extensions import using

    if [program, *specs].count("-") > (0 if watch else 1):
        raise click.UsageError("standard input can be read only once")

    def once() -> Status:
        with using(read_extensions(plugin, helpers)):
            return run_program(program, specs, Shown(**shown), unconfined=unconfined, function=function)

    return watch_files([program, *specs, *plugin, *helpers], once, clear=not shown["as_json"]) if watch else once()


@arcsearch.command("eval", epilog=_GRIDS_HELP)
@click.argument("expression")
@_tasks
@_json
@_pair(help="Only this pair. Test pairs count on from the training pairs.")
@with_extensions
def evaluate(expression: str, specs: tuple[str, ...], as_json: bool, pair: int | None) -> Status:
    """Show an expression's value, of any type, on every input.

    EXPRESSION is DSL text, such as 'objects(input)', or - for standard input. It may begin with definitions.
    """
    from arcsearch.cli.commands.eval import evaluate_on_tasks

    if [expression, *specs].count("-") > 1:
        raise click.UsageError("standard input can be read only once")
    return evaluate_on_tasks(expression, specs, as_json=as_json, pair=pair)


@arcsearch.command()
@_programs
@with_extensions
def check(paths: tuple[str, ...]) -> Status:
    """Check programs; give output sizes and types of holes.

    PROGRAM is a DSL program, a folder of *.arc files, or - for standard input.
    """
    from arcsearch.cli.commands.check import check_program
    from arcsearch.cli.programs import for_each_program

    return for_each_program(paths, check_program)


@arcsearch.command()
@_programs
@option("--check", "only_check", is_flag=True, help="Change nothing; exit with 1 if a file would change.")
def fmt(paths: tuple[str, ...], only_check: bool) -> Status:
    """Rewrite programs in the standard layout.

    PROGRAM is a DSL program, a folder of *.arc files, or - for standard input.
    """
    from arcsearch.cli.commands.fmt import format_program
    from arcsearch.cli.programs import for_each_program

    return for_each_program(paths, partial(format_program, only_check=only_check))


@arcsearch.command()
@click.argument("name", required=False)
@with_extensions
def reference(name: str | None) -> Status:
    """List the language's primitives, explain one, or find them by meaning.

    NAME is a name of the language, or else a word or a quoted phrase: gravity, 'shortest path'.
    """
    from arcsearch.cli.commands.reference import print_reference

    return print_reference(name)


@arcsearch.command(epilog=_TASKS_HELP)
@click.argument("specs", metavar="[TASKS]", nargs=-1, type=click.Path(readable=False))
@option(
    "--folder",
    type=_destination,
    metavar="FOLDER",
    help="Where to keep files and drafts.  [default: the first folder of TASKS, or else the current one]",
)
@option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes any.  [default: 8417, or any if it is taken]"
)
@option("--no-browser", is_flag=True, help="Only print the address.")
def play(specs: tuple[str, ...], folder: Path | None, port: int | None, no_browser: bool) -> Status:
    """Open the playground: write programs and draw tasks in the browser."""
    from arcsearch.cli.commands.play import open_playground

    return open_playground(specs, folder, port, browse=not no_browser)


@arcsearch.command()
@option("--stdio", is_flag=True, expose_value=False, help="Has no effect; some editors pass it.")
@with_extensions
def lsp() -> Status:
    """Serve the language to an editor, on standard input and output."""
    from arcsearch.editor.lsp import server

    server.start_io()
    return Status.DONE


@arcsearch.command(epilog=_TASKS_HELP)
@_tasks
@option("--solver", metavar="NAME", help="The solver whose prompt to print.  [default: refine-code]")
@prompt_options
@_json
@with_extensions
def prompt(specs: tuple[str, ...], solver: str | None, as_json: bool, **style: Any) -> Status:
    """Print a solver's prompt, to paste into a chat; `run` takes the reply."""
    from arcsearch.cli.commands.prompt import print_prompts

    return print_prompts(specs, solver, as_json=as_json, **style)


@arcsearch.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@option("--out", type=_destination, metavar="FOLDER", help="Write each as NAME.txt, to edit and give as --templates.")
def templates(names: tuple[str, ...], out: Path | None) -> Status:
    """Print the built-in prompt templates, as a start for your own."""
    from arcsearch.cli.commands.prompt import print_templates

    return print_templates(names, out)


@arcsearch.command()
@doctor_options
@option(
    "--prompt-tokens",
    type=click.IntRange(100, 1_000_000),
    default=8_000,
    show_default=True,
    metavar="N",
    help="The length of the prompt that tests for truncation.",
)
@option("--json", "as_json", is_flag=True, help="Print JSON, one line a check.")
def doctor(prompt_tokens: int, as_json: bool, **options: Any) -> Status:
    """Test a model's endpoint, and this machine's confinement."""
    from arcsearch.cli.commands.doctor import examine

    return examine(_given(options), prompt_tokens, as_json=as_json)


arcsearch.add_command(bench_like(solve, _TASKS_HELP))
arcsearch.add_command(export)
arcsearch.add_command(merge)
arcsearch.add_command(train)


@arcsearch.command()
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=_destination)
@option("--json", "print_json", is_flag=True, help="Print every figure as JSON.")
@option("--html", type=_destination, metavar="FILE", help="Write one page with plots and a task browser.")
@option("--csv", type=_destination, metavar="FILE", help="Write a row for each solver and task; - prints them.")
@option("--out", type=_destination, metavar="FOLDER", help="Write tables as LaTeX and CSV, plots as PDF and SVG.")
@option(
    "--task", "task_ids", multiple=True, metavar="ID", help="In --out, draw its expected and actual grids. Repeatable."
)
@option(
    "--width",
    type=click.IntRange(180, 1000),
    default=COLUMN_POINTS,
    show_default=True,
    metavar="POINTS",
    help="The paper's column width, which tables and figures fit.",
)
@option("--baseline", metavar="NAME", help="The solver to measure gains against.  [default: the first]")
@option("--solver", "solvers", multiple=True, metavar="NAME", help="Report on this one only. Repeatable.")
@option("--merge", "merges", multiple=True, metavar="[NAME=]A,B|all", help="Add their merge as a solver. Repeatable.")
@option(
    "--solved",
    type=click.Choice(["strict", "test", "train", "train_and_test", "any_candidate"]),
    default="strict",
    show_default=True,
    help="What counts as solved, for coverage, categories, sizes and cost.",
)
@option("--categories", metavar="FILE", help="Each task's category, as CSV or JSON.  [default: its folder]")
@option("--no-conversations", is_flag=True, help="Leave the conversations out of the page.")
def report(runs: tuple[Path, ...], **options: Any) -> Status:
    """Compare the solvers of runs: scores, coverage and cost."""
    from arcsearch.cli.commands.report import report_runs

    return report_runs(runs, **options)


@arcsearch.command()
@click.argument("places", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@option("--task", metavar="ID", help="Of a folder, show only this task.")
@option("--brief", is_flag=True, help="Give each message one line.")
@option("--json", "as_json", is_flag=True, help="Print JSON, one line a conversation.")
def conversations(places: tuple[str, ...], task: str | None, brief: bool, as_json: bool) -> Status:
    """Read what a solver and a model said, with the tool calls.

    PATH is a file that `solve` saved, a folder of them, or a run of `bench`. The default is the latest `solve`.
    """
    from arcsearch.cli.commands.conversations import print_conversations

    return print_conversations(places, task, brief=brief, as_json=as_json)
