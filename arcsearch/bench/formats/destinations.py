"""What a command's output must never replace."""

import os
from collections.abc import Iterable
from pathlib import Path

from arcsearch.bench.store.run_folder import belongs_to_a_run
from arcsearch.core.errors import InputError
from arcsearch.core.files import check_writable, display_name
from arcsearch.core.sources import is_solutions_file, load_tasks

_WRITTEN_BY_HAND = (".arc", ".py", ".toml")  # programs, helpers, plug-ins and settings


def check_destination(path: Path, in_use: Iterable[str | Path | None] = ()) -> None:
    """Refuse a place that cannot be written, or a slip that would lose a file. `in_use` are the command's others."""
    check_writable(path)
    if os.path.realpath(path) in {os.path.realpath(each) for each in in_use if each}:
        reason = "it is one of the sources, or of the other outputs"
    elif belongs_to_a_run(path):
        reason = "that name belongs to a run"
    elif not (path.is_file() and path.stat().st_size):
        return
    elif path.suffix.lower() in _WRITTEN_BY_HAND:
        reason = "it holds a program or settings"
    elif is_solutions_file(path) or load_tasks(str(path)).tasks:
        reason = "it holds tasks or their answers"
    else:
        return
    raise InputError(f"{display_name(path)}: {reason}; give the output another name")
