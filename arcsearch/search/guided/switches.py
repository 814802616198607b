"""The parts of the larger solvers that can be switched on and off, so that each one's worth can be measured."""

from collections.abc import Sequence

import msgspec

from arcsearch.core.errors import InputError
from arcsearch.grammar.errors import require_named

OF_EVERY_SOLVER = frozenset({"patterns"})
OF_AUDIT_AGENT = frozenset({"view", "check", "toolkit", "summary", "audit", "variety", "stated-doubt", "by-doubt"})
OF_EVOLVE = frozenset({"seeds", "repair", "mend", "rethink", "generalize", "crossover", "weights"}) | {
    *("review", "failed-ideas", "stated-doubt", "by-doubt")
}
OF_HYBRID = OF_AUDIT_AGENT | OF_EVOLVE | {"search", "hints", "pictures", "first-reply", "agent", "evolve"}
PARTS = sorted(OF_EVERY_SOLVER | OF_HYBRID)


class Switches(msgspec.Struct, frozen=True):
    """The fields are named as the options are."""

    skip: Sequence[str] = ()
    review: bool = False  # for a solver that has no review of its own
    check_search: bool = False
    summary_tokens: int = 48_000

    def __post_init__(self) -> None:
        names = parts_named(self.skip)
        for name in names:
            require_named("part", name, PARTS, "--skip: ")
        msgspec.structs.force_setattr(self, "skip", names)
        if not isinstance(self.summary_tokens, int) or self.summary_tokens < 1:
            raise InputError(f"--summary-tokens: expected a whole number above 0, found {self.summary_tokens!r}")

    @property
    def patterns(self) -> bool:
        return "patterns" not in self.skip


def parts_named(given: str | Sequence[str]) -> tuple[str, ...]:
    """Each text may hold several, between commas."""
    text = given if isinstance(given, str) else ",".join(given)
    return tuple(sorted(set(text.replace(",", " ").split())))
