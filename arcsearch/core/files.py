"""Reading text however it was saved, and writing files so that a crash never leaves half of one."""

import codecs
import os
import shutil
import sys
from pathlib import Path

from arcsearch.core.errors import InputError
from arcsearch.core.limits import MAX_FILE_BYTES

STDIN = "-"

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def display_name(path: str | Path) -> str:
    """A path as text that can always be printed and put into JSON."""
    return "standard input" if path == STDIN else os.fsencode(path).decode("utf-8", "replace")


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Our formats begin with an ASCII character, so a zero byte beside it gives away unmarked UTF-16.
    if data[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if data[:1] == b"\0" else "utf-8"


def decode_text(data: bytes, name: str) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with no byte-order mark and with plain line ends."""
    encoding = _encoding_of(data)
    for candidate in (encoding, "cp1252") if encoding == "utf-8" else (encoding,):
        try:
            text = data.decode(candidate)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{name}: this is not a text file, or its text is cut off; save it as UTF-8")


def read_text(path: str | Path, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a file, or of standard input for `-`."""
    name = display_name(path)
    try:
        if path == STDIN:
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{name}: cannot read it: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{name}: larger than the limit of {limit // 1024:,} KB")
    return decode_text(data, name)


def check_writable(path: Path) -> None:
    """Refuse a destination before the work that would be lost with it."""
    folder = Path(os.path.realpath(path)).parent
    if str(path) == STDIN:
        reason = "give a file's name"
    elif os.path.isdir(path):
        reason = "it is a folder"
    elif os.path.exists(path) and not os.access(path, os.W_OK):
        reason = "it is read-only"
    elif _is_stream(path):
        return
    elif not os.path.isdir(folder):
        reason = f"there is no folder {display_name(path.parent)}"
    elif not os.access(folder, os.W_OK):
        reason = "its folder is read-only"
    else:
        return
    raise InputError(f"{display_name(path)}: cannot write it: {reason}")


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file's content all at once, keeping its permissions and any link to it."""
    check_writable(path)
    try:
        if _is_stream(path):
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"{display_name(path)}: cannot write it: {error.strerror}") from None


def _is_stream(path: Path) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".arcsearch-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
