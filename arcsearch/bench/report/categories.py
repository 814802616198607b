"""The user's file of categories."""

import csv
import io
from collections.abc import Iterable, Mapping

from arcsearch.core.documents import brief, parse_documents
from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name, read_text


def read_categories(path: str) -> dict[str, str]:
    """The category of each task id. A header needs no care: it names no task."""
    text, name = read_text(path), display_name(path)
    is_json = text.lstrip().startswith(("{", "["))
    return _by_task(_from_json(parse_documents(text, name), name) if is_json else _from_csv(text, name), name)


def categories_of(given: Mapping[str, object]) -> dict[str, str]:
    """From Python, in either of the forms that a JSON file may have."""
    return _by_task(_from_json([given], "categories"), "categories")


def _by_task(pairs: Iterable[tuple[str, str]], name: str) -> dict[str, str]:
    categories: dict[str, str] = {}
    for task, category in pairs:
        if categories.setdefault(task.removesuffix(".json"), category) != category:
            raise InputError(f"{name}: task {brief(task)} is in two categories")
    return categories


def _from_json(documents: Iterable[object], name: str) -> list[tuple[str, str]]:
    pairs = []
    for document in documents:
        if not isinstance(document, dict):
            raise InputError(f"{name}: expected an object from task id to category, found {brief(document)}")
        for key, value in document.items():
            if isinstance(value, str):
                pairs.append((key, value))
            elif isinstance(value, list) and all(isinstance(task, str) for task in value):
                pairs += [(task, key) for task in value]
            else:
                raise InputError(f"{name}: {brief(key)}: expected a category or a list of ids, found {brief(value)}")
    return pairs


def _from_csv(text: str, name: str) -> list[tuple[str, str]]:
    delimiter = max(",;\t", key=text.lstrip("\n").partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    pairs = []
    try:
        for row in reader:
            if len(row) >= 2:
                pairs.append((row[0].strip(), row[1].strip()))
            elif "".join(row).strip():
                raise InputError(f"{name}: line {reader.line_num}: expected a task id, a comma and a category")
    except csv.Error as error:
        raise InputError(f"{name}: line {reader.line_num}: {error}") from None
    return pairs
