"""Results go to standard output, and all else to standard error. No text is ever read as markup."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console, RenderableType
from rich.text import Text

from arcsearch.cli.status import OutputClosed
from arcsearch.core.errors import InputError
from arcsearch.view.text import printable


def console(*, stderr: bool = False) -> Console:
    # Soft wrapping leaves long lines whole, so that a program or a path can be copied.
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def show(items: Iterable[RenderableType]) -> None:
    terminal = console()
    for item in items:
        with terminal.capture() as captured:
            terminal.print(item)
        write(captured.get())


def write(text: str) -> None:
    with _guarded_stdout():
        sys.stdout.write(text)
        sys.stdout.flush()


def write_json(value: object) -> None:
    write(json.dumps(value, separators=(",", ":")) + "\n")


def note(message: object, label: Text | str = "") -> None:
    console(stderr=True).print(Text.assemble(label, printable(str(message))))


def warn(message: object) -> None:
    note(message, Text("warning: ", "yellow"))


def complain(message: object) -> None:
    note(message, Text("error: ", "bold red"))


@contextmanager
def _guarded_stdout() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python fails again as it exits
        if isinstance(error, BrokenPipeError):
            raise OutputClosed from None
        raise InputError(f"standard output: cannot write it: {error.strerror}") from None
