"""Submissions: three layouts and `solve --json` are read, and Kaggle's current one is written."""

import csv
import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import msgspec

from arcsearch.bench.formats.solved import Grounds, is_record, read_record
from arcsearch.bench.formats.spreadsheets import as_typed
from arcsearch.bench.scoring import Guesses
from arcsearch.bench.store.run_folder import TASKS
from arcsearch.core.cells import read_grid
from arcsearch.core.documents import JSON_SUFFIXES, brief, encodable, files_below, parse_documents, whole_number
from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name, read_text, write_atomically
from arcsearch.core.grid import Grid

_ATTEMPT_KEYS = ("attempt_1", "attempt_2")
_MISNAMED_ATTEMPT = re.compile(r"\s*attempt[ _-]?0?[012]\s*", re.IGNORECASE)
_CSV_HEADER = re.compile(r'output_id"? *([,;\t])|([,;\t]) *"?output_id', re.IGNORECASE)
_JSON_START = re.compile(r"\s*+(?:[{\[]|//|```json|$)")  # the JSON reader explains the last three
_GRID_IN_TEXT = re.compile(r"\[\s*+\[[^][]*+\](?>(?:\s*+,\s*+\[[^][]*+\])*)\s*+\]")
_CSV_ID = re.compile(r"(.+)_([0-9]{1,6})")


class Submission(msgspec.Struct, frozen=True):
    guesses: dict[str, dict[int, Guesses]] = {}  # by task id, then by the index of the test input
    warnings: list[str] = []  # such as attempts that are not grids: they count as wrong
    errors: list[InputError] = []  # files of a folder that could not be read
    grounds: dict[str, Grounds] = {}  # by task id, from `solve --json`

    def warnings_in_brief(self) -> list[str]:
        """The first, with the count of the others."""
        more = f" (and {len(self.warnings) - 1:,} more like it)" if self.warnings[1:] else ""
        return [first + more for first in self.warnings[:1]]


def write_submission(path: Path, attempts: Mapping[str, Sequence[tuple[Grid, Grid]]]) -> None:
    content = {
        task_id: [{key: grid.tolist() for key, grid in zip(_ATTEMPT_KEYS, pair, strict=True)} for pair in pairs]
        for task_id, pairs in attempts.items()
    }
    write_atomically(path, msgspec.json.encode(content) + b"\n")


def read_submission(spec: str) -> Submission:
    """Kaggle's JSON, Kaggle 2020's CSV, or the ARC Prize harness's folder with a file for each task."""
    if os.path.isfile(os.path.join(spec, TASKS)):
        raise InputError(f"{display_name(spec)}: this is a run; `report` scores it, and `export` makes a submission")
    submission = Submission()
    if os.path.isdir(spec):
        _add_folder(submission, Path(spec))
    else:
        _add_file(submission, spec)
    return submission


def submission_of(answers: Mapping[str, Any]) -> Submission:
    """From Python. For each test input there is a dict as in Kaggle's JSON, or a list of grids."""

    def entry(given: Any) -> object:
        attempts = dict(zip(_ATTEMPT_KEYS, given, strict=False)) if isinstance(given, list | tuple) else given
        if not isinstance(attempts, dict):
            return attempts if attempts is None else type(attempts).__name__
        return {key: each.tolist() if hasattr(each, "tolist") else each for key, each in attempts.items()}

    submission = Submission()
    for task_id, given in answers.items():
        entries = list(map(entry, given)) if isinstance(given, list | tuple) else given
        _add_task(submission, task_id, entries, f"task {task_id}")
    return submission


def _add_folder(submission: Submission, folder: Path) -> None:
    paths, errors = files_below(folder, JSON_SUFFIXES)
    submission.errors.extend(errors)
    if not paths:
        raise InputError(f"{display_name(folder)}: no submission files (*.json) in this folder")
    for path in paths:
        try:
            if path.name != "results.json":  # the harness's own scores
                _add_file(submission, path)
        except InputError as error:
            submission.errors.append(error)


def _add_file(submission: Submission, path: str | Path) -> None:
    text, name = read_text(path), display_name(path)
    if not _JSON_START.match(text):
        if not (header := _CSV_HEADER.search(text, endpos=4096)):
            raise InputError(f"{name}: not a submission: expected JSON, or CSV with the header output_id,output")
        _add_csv(submission, text, header[1] or header[2], name)
        return
    for document in parse_documents(text, name):
        records = document if isinstance(document, list) else [document]
        if records and all(map(is_record, records)):
            for record in records:
                _add_record(submission, record, name)
        elif isinstance(document, dict) and "train" not in document:
            for key, entries in document.items():
                _add_task(submission, encodable(key), entries, f"{name}: task {encodable(key)}")
        elif isinstance(document, dict):
            raise InputError(f"{name}: this is a task, not a submission; the submission comes first")
        else:
            _add_task(submission, display_name(Path(path).stem), document, name)


def _add_record(submission: Submission, record: Any, name: str) -> None:
    task_id = encodable(record["task"])
    attempts, submission.grounds[task_id] = read_record(record, place := f"{name}: task {task_id}")
    submission.guesses.setdefault(task_id, {})
    for index, grids in enumerate(attempts):
        here = f"{place}: test {index + 1}"
        _add_attempts(submission, task_id, index, {f"{here}, attempt {n}": g for n, g in enumerate(grids[:2], 1)}, here)


def _add_task(submission: Submission, task_id: str, entries: object, place: str) -> None:
    if isinstance(entries, dict) and "attempt_1" in entries:
        entries = [entries]
    if not isinstance(entries, list | None):
        raise InputError(f"{place}: expected a list with the attempts at each test input, found {brief(entries)}")
    submission.guesses.setdefault(task_id, {})
    for position, entry in enumerate(entries or ()):
        if entry is None or entry == {}:
            continue
        here = f"{place}: test {position + 1}"
        if not isinstance(entry, dict) or not any(key in entry for key in _ATTEMPT_KEYS):
            raise InputError(f'{here}: expected "attempt_1" and "attempt_2", found {brief(entry)} without them')
        for key in entry:
            if key not in _ATTEMPT_KEYS and _MISNAMED_ATTEMPT.fullmatch(key):
                raise InputError(f'{here}: expected "attempt_1" and "attempt_2", found {brief(key)}')
        attempts = {f"{here}, {key}": entry.get(key) for key in _ATTEMPT_KEYS}
        _add_attempts(submission, task_id, _stated_index(entry, position), attempts, here)


def _stated_index(entry: dict[str, object], position: int) -> int:
    """The harness leaves out a test input whose calls all failed, so its metadata outranks the position."""
    for attempt in entry.values():
        match attempt:
            case {"metadata": {"pair_index": stated}} if (index := whole_number(stated)) is not None and index >= 0:
                return index
    return position


def _add_csv(submission: Submission, text: str, delimiter: str, name: str) -> None:
    indexes = set()
    for place, output_id, output in _csv_rows(text, delimiter, name):
        if not (match := _CSV_ID.fullmatch(output_id)):
            raise InputError(f"{place}: expected an id such as 007bbfb7_0, found {brief(output_id)}")
        grids = output.split()
        if broken := [grid for grid in grids if grid.startswith("|") != grid.endswith("|")]:
            raise InputError(f"{place}: expected grids such as |32|78|, with no space inside, found {brief(broken[0])}")
        counted = enumerate(grids[: len(_ATTEMPT_KEYS)], 1)
        attempts = {f"{place}, attempt {number}": grid.strip("|").split("|") for number, grid in counted}
        _add_attempts(submission, match[1], int(match[2]), attempts, place)
        indexes.add(int(match[2]))
    if indexes and 0 not in indexes:
        submission.warnings.insert(0, f"{name}: no id ends in _0, though test inputs count from 0")


def _csv_rows(text: str, delimiter: str, name: str) -> Iterator[tuple[str, str, str]]:
    """The place, the id and the output of each row below the header."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    columns: list[str] = []
    line = 1
    for row in reader:
        cells, place = [cell.strip() for cell in row], f"{name}: line {line}"
        line = reader.line_num + 1
        if "output_id" in (lowered := [cell.lower() for cell in cells]):
            columns = lowered
            if "output" not in columns:
                raise InputError(f"{place}: the header has no column named output")
        elif columns and any(cells):
            fields = dict(zip_longest(columns, cells, fillvalue=""))
            if any("|" in cell for column, cell in zip_longest(columns, cells, fillvalue="") if not column):
                raise InputError(f"{place}: more cells than the header names; put spaces between the attempts")
            if "\n" in fields["output"] and "_" in fields["output"]:
                raise InputError(f"{place}: a quote is never closed")
            yield place, as_typed(fields["output_id"]), fields["output"]
    if not columns:
        raise InputError(f"{name}: the header has no column named output_id")


def _add_attempts(submission: Submission, task_id: str, index: int, attempts: Mapping[str, object], place: str) -> None:
    by_index = submission.guesses.setdefault(task_id, {})
    if index in by_index:
        raise InputError(f"{place}: test {index + 1} of task {task_id} is answered twice")
    by_index[index] = tuple(_read_attempt(submission, value, where) for where, value in attempts.items())


def _read_attempt(submission: Submission, value: object, place: str) -> Grid | None:
    if isinstance(value, dict) and "answer" in value:
        value = value["answer"]
    if value in (None, [], [[]], "", "[]", "[[]]"):
        return None
    try:
        if isinstance(value, str) and (grids := _GRID_IN_TEXT.findall(value)):  # the harness takes the last, too
            (value,) = parse_documents(grids[-1], place)
        return read_grid(value, place)
    except InputError as error:
        submission.warnings.append(f"{error}; counted as wrong")
        return None
