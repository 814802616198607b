"""`solve --out`: the submission on disk is never more than seconds behind the work."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from arcsearch.bench.formats.submissions import read_submission, write_submission
from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name
from arcsearch.core.grid import Grid
from arcsearch.search.run.batch import Solving
from arcsearch.view.text import counted

_SECONDS_BETWEEN_WRITES = 1.0
_REST_FACTOR = 20  # writing a large submission takes at most a twentieth of the time


def _entries_of(path: Path) -> dict[str, list[tuple[Grid, Grid]]]:
    """For each task, its test inputs that have a grid. A file that is no submission has none."""
    try:
        guesses = read_submission(str(path)).guesses
    except InputError:
        return {}
    entries = {}
    for task, by_index in guesses.items():
        valid = ([grid for grid in by_index[index] if grid is not None] for index in sorted(by_index))
        entries[task] = [(grids[0], grids[-1]) for grids in valid if grids]
    return entries


class SubmissionKeeper:
    """The file stays until some task has an output, and a task's entry until it has one or is finished.

    `at_once` writes guesses before any work, if there is no file yet.
    """

    def __init__(
        self, path: Path, ids: Sequence[str], batch: Solving, warn: Callable[[str], None], *, at_once: bool
    ) -> None:
        self._path, self._ids, self._batch, self._warn = path, ids, batch, warn
        self._attempts: dict[str, Sequence[tuple[Grid, Grid]]] = {}
        self._marks: dict[int, tuple[bool, int]] = {}
        self._lock = threading.Lock()
        self._has_warned = False
        self._is_behind = at_once and not os.path.exists(path)
        self._has_only_guesses = True
        self._next_write = 0.0
        self._ended = threading.Event()
        self._is_file = os.path.isfile(path) or not os.path.exists(path)  # a pipe can take only one submission
        self._was_filled = os.path.isfile(path) and os.path.getsize(path) > 0
        self._earlier = _entries_of(path) if self._was_filled else {}
        self.kept: set[str] = set()  # the tasks that have their earlier entries
        if self._is_behind:
            self.update()
        threading.Thread(target=self._watch, daemon=True).start()

    def update(self) -> None:
        """A failure is only a warning: the disk may have room again by the end."""
        with self._lock:
            if not self._is_file or self._ended.is_set() or (started := time.monotonic()) < self._next_write:
                return
            try:
                self._refresh()
                if not self._is_behind or self._would_lose():
                    return
                write_submission(self._path, self._attempts)
                self._is_behind = False
            except InputError as error:
                if not self._has_warned:
                    self._has_warned = True
                    self._warn(str(error))
            self._next_write = started + max(_SECONDS_BETWEEN_WRITES, _REST_FACTOR * (time.monotonic() - started))

    def finish(self) -> bool:
        """Whether it was written."""
        with self._lock:
            self._ended.set()
            self._marks.clear()  # Ctrl-C may have struck in the middle of a refresh
            self._refresh()
            if self._would_lose():
                self._warn(f"no task has an answer, so {display_name(self._path)} is left as it was")
                return False
            write_submission(self._path, self._attempts)
            if self.kept:
                tasks = counted(len(self.kept), "unanswered task")
                self._warn(f"{display_name(self._path)} keeps what it held before for {tasks}")
            return True

    def _would_lose(self) -> bool:
        return self._was_filled and self._has_only_guesses

    def _watch(self) -> None:
        while not self._ended.wait(_SECONDS_BETWEEN_WRITES):
            self.update()

    def _refresh(self) -> None:
        for index, task in enumerate(self._ids):
            mark = self._batch.is_done(index), self._batch.found_so_far(index)
            if self._marks.get(index) != mark:
                solved = self._batch.result(index)
                answer, earlier = solved.answer, self._earlier.get(task, ())
                is_kept = bool(solved.failure) and not answer.has_output and len(earlier) == len(answer.attempts)
                (self.kept.add if is_kept else self.kept.discard)(task)
                self._marks[index], self._attempts[task] = mark, earlier if is_kept else answer.attempts
                self._has_only_guesses &= not answer.has_output
                self._is_behind |= any(mark)
