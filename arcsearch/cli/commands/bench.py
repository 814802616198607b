"""`arcsearch bench`."""

import shlex
from contextlib import closing, suppress

import click

from arcsearch.bench.run.planning import Readers, plan_of
from arcsearch.bench.run.releases import version_warnings
from arcsearch.bench.run.runner import ColumnRun, OpenRun, Plan, opened
from arcsearch.bench.run.selection import select
from arcsearch.bench.scoring import has_answers
from arcsearch.cli.bench_config import read_options
from arcsearch.cli.bench_progress import column_progress, standing
from arcsearch.cli.commands.solve import make_context
from arcsearch.cli.extensions import read_extensions
from arcsearch.cli.model_reports import Shortfall, logs_as_warnings, possible_text, report_cut_offs, report_shortfalls
from arcsearch.cli.output import complain, note, warn, write
from arcsearch.cli.status import OutputClosed, Status
from arcsearch.cli.tasks import good_tasks
from arcsearch.core.errors import ArcsearchError
from arcsearch.core.files import display_name
from arcsearch.llm.spending.prices import format_cost
from arcsearch.view.text import counted, one_line, printable

_READERS = Readers(
    lambda options: read_extensions(options["plugin"], options["helpers"]),
    lambda options: make_context(options["seconds"], options["steps"], options["without"], options["sketch"]),
)
_RESUME = "What is done is saved, and the same command goes on from there."


def bench(context: click.Context) -> Status:
    options = read_options(context)
    common, only_list = options.common, context.params["only_list"]
    if not common["tasks"] or not (common["out"] or only_list):
        raise click.UsageError("give --out RUN, the run's folder" if common["tasks"] else "give the TASKS to run")
    known, status = good_tasks(common["tasks"])
    tasks = select(known, common["ids"], common["sample"], common["seed"])
    if only_list:
        write("".join(f"{printable(task.id)}\n" for task in tasks))
        return status
    plan = plan_of(options, _READERS, tasks, {task.id for task in known})
    for error in dict.fromkeys(str(error) for source in plan.sources for error in source.errors):
        complain(error)
        status = Status.BAD_INPUT
    for warning in dict.fromkeys(warning for source in plan.sources for warning in source.warnings):
        warn(warning)
    with logs_as_warnings(), opened(plan) as run:
        return max(status, _finish(run, plan))


def _finish(run: OpenRun, plan: Plan) -> Status:
    _tell_of_resuming(run, len(plan.tasks))
    scored, status = {task.id for task in plan.tasks if has_answers(task)}, Status.DONE
    try:
        for column in run.columns:
            with (
                column_progress(column, run.executor, scored, len(plan.tasks)) as step,
                closing(column.work(run.executor)) as results,
            ):
                for _ in results:
                    step()
            with suppress(OutputClosed):  # the folder is what counts
                write(f"{one_line(column.name)}: {standing(column.results, scored, len(plan.tasks))}\n")
            status = max(status, _report_column(column))
    except KeyboardInterrupt:
        _tell_of_spending(run)
        note(f"Interrupted. {_RESUME}")
        return Status.INTERRUPTED
    except ArcsearchError as error:
        _tell_of_spending(run)
        complain(f"{error}. {_RESUME}")
        return Status.BAD_INPUT
    _tell_of_spending(run)
    if any(column.failures for column in run.columns):
        note("The same command tries again what was cut short.")
    note(f"Compare the columns with: arcsearch report {shlex.quote(display_name(plan.out))}")
    return status


def _tell_of_resuming(run: OpenRun, tasks: int) -> None:
    if len(run.folder.manifest.starts) < 2:
        return
    total = tasks * len(run.columns)
    note(f"Resuming with {total - sum(len(column.pending) for column in run.columns):,} of {total:,} results done.")
    if idle := [each.name for each in run.folder.manifest.columns if all(each.name != c.name for c in run.columns)]:
        note(f"Left as they are: {', '.join(map(one_line, idle))}")
    for warning in version_warnings(run):
        warn(warning)


def _tell_of_spending(run: OpenRun) -> None:
    if (spent := run.ledger.spent()).tokens or spent.possible_tokens:
        used = ("about " if spent.estimated else "") + counted(spent.tokens, "token")
        note(f"This run has used {used}. Cost: {format_cost(spent.cost)}.{possible_text(spent)}")


def _report_column(column: ColumnRun) -> Status:
    prefix = f"{one_line(column.name)}: "
    report_cut_offs(column.finishes["length"], column.finishes.total(), prefix)
    shortfalls = (Shortfall(each.task, each.halt, each.failure or "") for each in column.failures)
    return report_shortfalls(shortfalls, len(column.pending), prefix)
