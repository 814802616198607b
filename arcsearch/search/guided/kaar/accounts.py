"""What each level did, and whether its tokens went on priors or on the backbone."""

import threading
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from arcsearch.llm.messages import Model, Reply, Request
from arcsearch.llm.tokens import tokens_at_most
from arcsearch.search.guided.kaar.priors import LEVELS, Level, Priors
from arcsearch.search.records import Event

Account = Level | Literal["backbone"]
_ACCOUNTS: tuple[Account, ...] = (*LEVELS, "backbone")


class LevelRun(Event, frozen=True, tag="kaar_level"):
    abstraction: str
    level: Level
    solutions: int
    prior_tokens: int  # in its last prompt, by the high estimate
    shortened: tuple[str, ...]  # the sections that left something out
    overflows: int
    skipped: bool  # even the shortest priors did not fit, so its remaining solutions were not written
    actions: tuple[str, ...]
    tokens: dict[Account, int]


class TokenTotals(Event, frozen=True, tag="kaar_tokens"):
    tokens: dict[Account, int]


class Tally:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._tokens: Counter[Account] = Counter()

    def add(self, tokens: dict[Account, int]) -> None:
        with self._lock:
            self._tokens.update(tokens)

    @property
    def tokens(self) -> dict[Account, int]:
        return {account: self._tokens[account] for account in _ACCOUNTS}


class Metered:
    """A model that charges each level its priors' share of every prompt, and all other tokens to `account`."""

    def __init__(self, model: Model, priors: Priors, account: Account, tally: Tally) -> None:
        self._model = model
        self._sizes = [(section.level, tokens_at_most(section.text)) for section in priors.sections]
        self._account = account
        self._tally = tally

    def replies(self, request: Request) -> Iterator[Reply]:
        size = sum(tokens_at_most(message.content) for message in request.messages)
        for reply in self._model.replies(request):
            rest = reply.usage.tokens
            for level, part in self._sizes:
                share = reply.usage.input_tokens * part // size
                self._tally.add({level: share})
                rest -= share
            self._tally.add({self._account: rest})
            yield reply
