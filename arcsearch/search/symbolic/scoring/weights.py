"""What the search has learned. `arcsearch train` makes the file, and only sums of products are needed to use it."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec

from arcsearch.core.errors import InputError
from arcsearch.core.files import read_text
from arcsearch.core.journal import refuse_newer

FORMAT = 1
VARIABLE = "ARCSEARCH_WEIGHTS"  # names a file to use in place of the package's own
BUILT_IN = Path(__file__).with_name("weights.json")

Signs = dict[str, float]


class Weights(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int = FORMAT
    words: dict[str, float] = {}  # the cost of each word
    contexts: dict[str, Signs] = {}  # by a primitive's parameter: what it adds to the cost of a word there
    schemas: dict[str, list[str]] = {}  # by type and by what they are about: those that several programs share
    jobs: dict[str, Signs] = {}  # by a job's name and by each word of it: the log odds that a solution needs it
    steps: dict[str, Signs] = {}  # by job: the logarithm of the thousands of steps that it takes
    problems: dict[str, Signs] = {}  # by mechanism: the log odds that a solution lies in a smaller problem
    confidence: Signs = {}  # the log odds that a fit is right


@cache
def weights() -> Weights:
    path = Path(os.environ.get(VARIABLE) or BUILT_IN)
    try:
        refuse_newer(path, text := read_text(path), FORMAT)
        return msgspec.json.decode(text, type=Weights)
    except InputError as error:
        raise InputError(f"{VARIABLE}: {error}") from None
    except ValueError as error:
        raise InputError(f"{VARIABLE} names {path}, which is no file from `arcsearch train`: {error}") from None


def weighed(model: Mapping[str, float], signs: Signs) -> float:
    """The weight without a name is the constant."""
    return model.get("", 0.0) + sum([weight * signs.get(name, 0.0) for name, weight in model.items()])
