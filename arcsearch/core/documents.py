"""JSON and JSON Lines, with errors that give the line and the column."""

import json
import os
from pathlib import Path

import msgspec

from arcsearch.core.errors import InputError

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


def parse_documents(text: str, name: str) -> list[object]:
    """The JSON values in a text: one for a JSON file, one a line for JSON Lines."""
    if not text.strip():
        raise InputError(f"{name}: it is empty")
    try:
        try:
            return [msgspec.json.decode(text)]
        except msgspec.DecodeError:
            return _parse_in_sequence(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}: line {error.lineno}, column {error.colno}: {_explain(error)}") from None
    except RecursionError:
        raise InputError(f"{name}: its lists are nested too deeply") from None
    except ValueError:
        raise InputError(f"{name}: it holds a number that is far too long") from None


def _parse_in_sequence(text: str) -> list[object]:
    """The standard parser is slower than msgspec, but it can go on after a value and knows where it failed."""
    decoder = json.JSONDecoder()
    documents = []
    position = 0
    while position < len(text):
        if text[position].isspace():
            position += 1
        else:
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
    return documents


def _explain(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if not after or error.msg.startswith("Unterminated"):
        return "the JSON is cut off"
    if (before.endswith(",") and after[0] in "]}") or "trailing comma" in error.msg:
        return "not valid JSON: remove the comma before the closing bracket"
    if after[0] in "'\u2018\u2019\u201c\u201d":
        return 'not valid JSON: names and strings need plain double quotes (")'
    if after.startswith("```"):
        return "not valid JSON: remove the Markdown fence (```)"
    if after.startswith(("//", "/*", "#")):
        return "not valid JSON: comments are not allowed"
    return f"not valid JSON: {error.msg[0].lower()}{error.msg[1:]}, found {brief(after[:12])}"


def brief(value: object) -> str:
    """A value as a message may quote it: short, and on one line."""
    if isinstance(value, list | tuple):
        return "a list" if value else "an empty list"
    if isinstance(value, dict):
        return "an object" if value else "an empty object"
    text = json.dumps(value, default=str, ensure_ascii=False)
    return text if len(text) <= 40 else text[:37] + "..."


def json_files(folder: Path) -> tuple[list[Path], list[InputError]]:
    return files_below(folder, JSON_SUFFIXES)


def files_below(folder: Path, suffixes: tuple[str, ...]) -> tuple[list[Path], list[InputError]]:
    """The files of these kinds at any depth, in order, less hidden ones; and the folders that could not be listed."""
    found: list[Path] = []
    errors: list[InputError] = []
    seen: set[str] = set()

    def report(error: OSError) -> None:
        errors.append(InputError(f"{error.filename}: cannot read it: {error.strerror}"))

    for parent, folders, names in os.walk(folder, onerror=report, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:  # a link back up the tree
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
        found += [Path(parent, name) for name in names if name[0] != "." and name.lower().endswith(suffixes)]
    return sorted(found), errors
