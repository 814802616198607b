"""`arcsearch run --watch`."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from arcsearch.cli.output import complain, console, note
from arcsearch.cli.status import Status
from arcsearch.core.documents import JSON_SUFFIXES, files_below
from arcsearch.core.errors import InputError

_POLL_SECONDS = 0.2


def watch_files(paths: Sequence[str], once: Callable[[], Status], *, clear: bool) -> NoReturn:
    """Run now and after each change, until Ctrl-C. No mistake ends it, since the next save may mend it."""
    while True:
        seen = _stamps(paths)
        if clear:
            console().clear()
        try:
            once()
        except InputError as error:
            complain(error)
        note("Watching for changes. Ctrl-C stops.")
        while _stamps(paths) == seen:
            time.sleep(_POLL_SECONDS)


def _stamps(paths: Sequence[str]) -> list[tuple[int, int, int] | None]:
    below = [file for path in paths if os.path.isdir(path) for file in files_below(Path(path), JSON_SUFFIXES)[0]]
    return [_stamp(path) for path in (*paths, *map(str, below))]


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:  # a data set's name, or a file that an editor is replacing
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
