"""Shortening text until it fits a number of tokens."""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from arcsearch.llm.tokens import tokens_at_most


class Fitted(NamedTuple):
    text: str
    limit: int | None  # None when nothing was left out


def fitted(render: Callable[[int | None], str], most: int, tokens: int, *, try_whole: bool = True) -> Fitted:
    """The whole text, or else that with the highest limit up to `most` that fits. Limit 0 is the last resort."""

    def is_too_long(text: str) -> bool:
        return len(text) > 5 * tokens or tokens_at_most(text) > tokens  # no token is longer than five characters

    if try_whole and not is_too_long(whole := render(None)):
        return Fitted(whole, None)
    limit = bisect_left(range(1, most + 1), True, key=lambda limit: is_too_long(render(limit)))
    return Fitted(render(limit), limit)
