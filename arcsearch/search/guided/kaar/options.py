"""How much of KAAR to run."""

from collections.abc import Sequence

import msgspec

from arcsearch.core.errors import InputError
from arcsearch.grammar.errors import require_named
from arcsearch.priors.abstractions import ABSTRACTIONS

LEAST_PRIOR_TOKENS = 500  # less would hold only the notes on what was left out
_MOST_PRIOR_TOKENS = 1_000_000
_MOST_ITERATIONS = 1_000


class Augmentation(msgspec.Struct, frozen=True, omit_defaults=True):
    abstractions: int | str | Sequence[str] | None = None  # how many, or which: a list, or names between commas
    iterations: int = 4  # of the backbone, after each level
    prior_tokens: int = 12_000  # of all the priors in one prompt, by the high estimate

    def __post_init__(self) -> None:
        _require_between("iterations", self.iterations, 1, _MOST_ITERATIONS)
        _require_between("prior tokens", self.prior_tokens, LEAST_PRIOR_TOKENS, _MOST_PRIOR_TOKENS)
        self.selection()

    def selection(self) -> tuple[list[str], int]:
        """The abstractions to consider, in the paper's order, and how many of them to try at most."""
        wanted = len(ABSTRACTIONS) if self.abstractions is None else self.abstractions
        if isinstance(wanted, str):
            is_count = wanted.removeprefix("-").isdecimal() and len(wanted) < 10
            wanted = int(wanted) if is_count else [name.strip() for name in wanted.split(",")]
        if not isinstance(wanted, Sequence):
            _require_between("abstractions", wanted, 1, len(ABSTRACTIONS))
            return list(ABSTRACTIONS), wanted
        for name in map(str, wanted or [""]):
            require_named("abstraction", name, ABSTRACTIONS)
        return [name for name in ABSTRACTIONS if name in wanted], len(wanted)


def _require_between(what: str, number: object, low: int, high: int) -> None:
    if not (isinstance(number, int) and low <= number <= high):
        raise InputError(f"the number of {what} must be between {low:,} and {high:,}, not {number}")
