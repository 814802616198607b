"""A file of JSON lines that only grows. A line counts once it has its end, so a crash can tear only the last."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name

Record = TypeVar("Record")


def read_journal(path: Path, kind: type[Record]) -> Iterator[Record]:
    decoder = msgspec.json.Decoder(kind)
    try:
        with open(path, "rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    if line.endswith(b"\n") and line.strip():
                        yield decoder.decode(line)
                except ValueError as error:
                    advice = "delete that line, and `arcsearch bench` will do its work again"
                    raise InputError(f"{display_name(path)}: line {number} is damaged ({error}); {advice}") from None
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"{display_name(path)}: cannot read it: {error.strerror}") from None


def append_to_journal(path: Path, record: object) -> None:
    """The caller must be the only writer."""
    line = _encoded(record) + b"\n"
    try:
        with open(path, "a+b") as file:
            _drop_torn_line(file.fileno())
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise InputError(f"{display_name(path)}: cannot write it: {error.strerror}") from None


def _encoded(record: object) -> bytes:
    try:
        return msgspec.json.encode(record)
    except UnicodeEncodeError:  # half a surrogate pair, from a model or a program's error
        import json

        return json.dumps(msgspec.to_builtins(record), ensure_ascii=False).encode(errors="replace")


def _drop_torn_line(descriptor: int) -> None:
    size = end = os.fstat(descriptor).st_size
    step = 1
    while end:
        start = max(0, end - step)
        os.lseek(descriptor, start, os.SEEK_SET)
        if (found := os.read(descriptor, end - start).rfind(b"\n")) >= 0:
            end = start + found + 1
            break
        end, step = start, 1 << 16
    if end < size:
        os.ftruncate(descriptor, end)
