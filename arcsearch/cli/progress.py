"""A progress bar on standard error, when that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from arcsearch.cli.output import console

Step = Callable[[], AbstractContextManager[None]]


@contextmanager
def progress_bar(total: int) -> Iterator[Step]:
    """Gives a context for each finished item, inside which it is safe to print."""
    if not sys.stderr.isatty():
        yield nullcontext
        return
    from rich import progress

    columns = (progress.BarColumn(), progress.MofNCompleteColumn()) if total > 1 else ()
    bar = progress.Progress(
        progress.SpinnerColumn(),
        "Searching",
        *columns,
        progress.TimeElapsedColumn(),
        console=console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not console(stderr=True).is_interactive,
    )
    row = bar.add_task("", total=total)

    @contextmanager
    def step() -> Iterator[None]:
        bar.stop()
        yield
        bar.advance(row)
        if not bar.finished:
            bar.start()

    with bar:
        yield step
