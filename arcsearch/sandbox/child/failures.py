"""Exceptions as classified failures."""

import os
import re
import traceback

from arcsearch.core.documents import encodable
from arcsearch.sandbox.protocol import MAX_ERROR_CHARACTERS
from arcsearch.sandbox.records import Failure

FILENAME = "<program>"


def classify(error: BaseException) -> Failure:
    """Name the nearest built-in class, so that a library's own exceptions do not each get a row in a table."""
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        kind = "IndentationError" if isinstance(error, IndentationError) else "SyntaxError"
        return Failure(kind, error.msg, error.lineno)
    builtin = next(base for base in type(error).__mro__ if base.__module__ == "builtins" and base.__name__[0] != "_")
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    lines = [line for file, line in places if file == FILENAME]
    scratch = os.path.join(os.path.expanduser("~"), "")  # where a file's own modules are
    within = [f" ({file.removeprefix(scratch)}, line {line})" for file, line in places if file.startswith(scratch)]
    kind = "RegExpError" if isinstance(error, re.error) else builtin.__name__
    return Failure(kind, _message(error).replace(scratch, "") + "".join(within[-1:]), lines[-1] if lines else None)


def _message(error: BaseException) -> str:
    try:
        return encodable(str(error)[:MAX_ERROR_CHARACTERS])
    except Exception:
        return ""
