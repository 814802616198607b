"""`arcsearch check` and `arcsearch fmt`."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from arcsearch.cli.output import complain, note, write
from arcsearch.cli.status import Status
from arcsearch.core.errors import InputError
from arcsearch.core.files import STDIN, display_name, read_text, write_atomically
from arcsearch.core.limits import MAX_PROGRAM_BYTES
from arcsearch.grammar.errors import DslError, LimitError
from arcsearch.grammar.printer import format_source
from arcsearch.view.text import printable


def read_program(path: str) -> str:
    return read_text(path, MAX_PROGRAM_BYTES)


def report_error(error: DslError, source: str, path: str) -> Status:
    note(error.render(source, display_name(path)))
    return Status.BAD_INPUT if isinstance(error, LimitError) else Status.WRONG_PROGRAM


def check_programs(paths: Sequence[str]) -> Status:
    return _for_each_program(paths, _check)


def format_programs(paths: Sequence[str], *, only_check: bool) -> Status:
    return _for_each_program(paths, partial(_format, only_check=only_check))


def _for_each_program(paths: Sequence[str], act: Callable[[str, str], Status]) -> Status:
    status = Status.DONE
    for path in [file for given in paths for file in _program_files(given)]:
        try:
            source = read_program(path)
            status = max(status, act(source, path))
        except DslError as error:
            status = max(status, report_error(error, source, path))
        except InputError as error:
            complain(error)
            status = Status.BAD_INPUT
    return status


def _program_files(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    files = [str(file) for file in sorted(Path(path).rglob("[!.]*.arc"))]
    if not files:
        raise InputError(f"{display_name(path)}: no programs (*.arc) in this folder")
    return files


def _check(source: str, path: str) -> Status:
    from arcsearch.dsl.program import compile_program
    from arcsearch.dsl.sizes import infer_size

    compiled, name = compile_program(source), printable(display_name(path))
    write(f"{name}: ok, {infer_size(compiled) or 'Grid -> Grid'}\n")
    for span, kind in compiled.holes:
        write(f"{name}:{span.line}:{span.column}: hole of type {kind}\n")
    return Status.DONE


def _format(source: str, path: str, *, only_check: bool) -> Status:
    formatted = format_source(source)
    if path == STDIN and not only_check:
        write(formatted)
    elif formatted != source:
        if only_check:
            write(f"{printable(display_name(path))}: not formatted\n")
            return Status.WRONG_PROGRAM
        write_atomically(Path(path), formatted.encode())
        note(f"Formatted {display_name(path)}")
    return Status.DONE
