"""`arcsearch report`."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from arcsearch.bench.formats.destinations import check_destination
from arcsearch.bench.report.categories import read_categories
from arcsearch.bench.report.exports import results_csv
from arcsearch.bench.report.figures.summary import as_json, summarize
from arcsearch.bench.report.merged import with_merges
from arcsearch.bench.report.study import load_study
from arcsearch.bench.report.terminal import report_lines
from arcsearch.bench.report.verdicts import Measure
from arcsearch.cli.output import console, note, show, warn, write, write_json
from arcsearch.cli.status import Status
from arcsearch.core.errors import InputError
from arcsearch.core.files import STDIN, display_name, write_atomically


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large run is many records, none of them garbage, which the collector would walk again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_collector_paused()
def report_runs(
    runs: Sequence[Path],
    *,
    print_json: bool,
    html: Path | None,
    csv: Path | None,
    out: Path | None,
    baseline: str | None,
    solvers: Sequence[str],
    merges: Sequence[str],
    solved: str,
    categories: str | None,
    no_conversations: bool,
    width: float,
    task_ids: Sequence[str],
) -> Status:
    print_csv = str(csv) == STDIN
    if print_csv and print_json:
        raise InputError("--json and --csv - would both go to standard output; give --csv a file's name")
    if task_ids and not out:
        raise InputError("--task draws a figure; give --out FOLDER for it")
    files = [path for path in (html, None if print_csv else csv) if path]
    for place, path in enumerate(files):
        check_destination(path, [categories, *files[:place]])
    study = load_study(runs, solvers, None if categories is None else read_categories(categories))
    study = with_merges(study, merges)
    drawn = list(map(study.task, task_ids))
    report = summarize(study, baseline, cast(Measure, solved))
    # Files come first, so that they are written even if the reader of the output leaves early.
    if csv and not print_csv:
        write_atomically(csv, results_csv(study).encode())
    if out:
        from arcsearch.bench.report.folder import write_folder

        write_folder(out, study, report, drawn, width)
    if html:
        from arcsearch.bench.report.page import report_page

        write_atomically(html, report_page(study, report, width, conversations=not no_conversations).encode())
    if print_json:
        write_json(as_json(report))
    elif print_csv:
        write(results_csv(study))
    else:
        show(report_lines(report, console().width))
    for warning in report.warnings:
        warn(warning)
    for path in filter(None, (*files, out)):
        note(f"Wrote {display_name(path)}")
    return Status.DONE
