"""The command line: arguments and printing only."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from arcsearch.cli.status import Status
from arcsearch.core.errors import ArcsearchError
from arcsearch.core.machine import ONE_THREAD


def main() -> NoReturn:
    os.environ.update(ONE_THREAD | dict(os.environ))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a job scheduler's stop saves the work too
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = invoke(sys.argv[1:])
    except KeyboardInterrupt:
        status = Status.INTERRUPTED
    sys.exit(status)


def invoke(arguments: Sequence[str]) -> int:
    """Run one command and give its exit status."""
    import click

    from arcsearch.cli.commands import arcsearch
    from arcsearch.cli.status import OutputClosed

    try:
        return int(arcsearch.main(arguments, "arcsearch", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        return Status.BAD_INPUT
    except click.Abort:
        return Status.INTERRUPTED
    except OutputClosed:
        return Status.OUTPUT_CLOSED
    except ArcsearchError as error:
        from arcsearch.cli.output import complain

        complain(error)
        return Status.BAD_INPUT
