"""Stored JSON lines. A journal only grows, so a crash can tear only its last line, which then does not count."""

import codecs
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec

from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name, failing_as

Record = TypeVar("Record")

_BLOCK = 4096


class _Header(msgspec.Struct):
    format: int


def encoded(value: object) -> bytes:
    """One line of JSON. Half a surrogate pair, which UTF-8 cannot carry, becomes a question mark."""
    try:
        return msgspec.json.encode(value) + b"\n"
    except UnicodeEncodeError:
        return json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode(errors="replace") + b"\n"


def refuse_newer(path: Path, data: bytes | str, known: int) -> None:
    """Raises ValueError if `data` names no format at all."""
    if (found := msgspec.json.decode(data, type=_Header).format) > known:
        advice = f"this arcsearch reads up to format {known}, so upgrade it or use another one"
        raise InputError(f"{display_name(path)}: a newer arcsearch wrote it in format {found}; {advice}")


def read_journal(path: Path, kind: type[Record]) -> Iterator[Record]:
    """A file that is not there is empty."""
    with failing_as(path, "read it"), suppress(FileNotFoundError), open(path, "rb") as file:
        yield from read_lines(path, enumerate(file, 1), kind, "delete that line to go on without it")


def read_lines(path: Path, numbered: Iterable[tuple[int, bytes]], kind: Any, advice: str) -> Iterator[Any]:
    """`advice` says what to do about a damaged line."""
    decoder = msgspec.json.Decoder(kind)
    for number, line in numbered:
        try:
            if (text := _bare(line)) and not _is_torn(line):
                yield decoder.decode(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{display_name(path)}: line {number} is damaged ({error}); {advice}") from None
        if not line.endswith(b"\n"):  # what a live run adds next is the rest of it, not a line
            return


def append_to_journal(path: Path, *records: object, sync: bool = True) -> None:
    """All of them or none, so that a failure can be tried again. The caller must be the only writer."""
    size = None
    try:
        with open(path, "a+b") as file:
            _end_last_line(file)
            size = file.seek(0, os.SEEK_END)
            file.write(b"".join(map(encoded, records)))
            file.flush()
            if sync:
                os.fsync(file.fileno())
    except OSError as error:
        if size is not None:
            with suppress(OSError):
                os.truncate(path, size)
        raise InputError(f"{display_name(path)}: cannot write it: {error.strerror}") from None


def _bare(line: bytes) -> bytes:
    return line.removeprefix(codecs.BOM_UTF8).strip()


def _is_torn(line: bytes) -> bool:
    """Lacking its end is not enough: an editor may have taken only that."""
    if line.endswith(b"\n"):
        return False
    try:
        msgspec.json.decode(_bare(line))
    except (ValueError, RecursionError):
        return True
    return False


def _end_last_line(file: BinaryIO) -> None:
    start = size = file.seek(0, os.SEEK_END)
    while start:
        step = min(start, _BLOCK)
        file.seek(start - step)
        found = file.read(step).rfind(b"\n")
        start -= step - (found + 1)
        if found >= 0:
            break
    if start == size:
        return
    file.seek(start)
    if _is_torn(file.read()):
        file.truncate(start)
    else:
        file.write(b"\n")
