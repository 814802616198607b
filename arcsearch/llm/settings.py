"""Everything a user can say about a model. The API key is not here, so settings can be saved and sent to workers."""

import math
import os
from typing import Literal, get_args
from urllib.parse import urlsplit

import msgspec

from arcsearch.core.errors import InputError
from arcsearch.llm.messages import Api

OPENAI_URL = "https://api.openai.com/v1"

Backend = Literal["openai", "vllm", "llama.cpp", "ollama", "openrouter", "deepseek", "gemini", "generic"]
BACKENDS: tuple[Backend, ...] = get_args(Backend)


class Price(msgspec.Struct, frozen=True):
    """US dollars for a million tokens."""

    input: float
    output: float
    cached: float | None = None  # as `input` when not given

    def __post_init__(self) -> None:
        for figure in (self.input, self.output, self.cached):
            _check("a price", figure, 0)

    @classmethod
    def parse(cls, text: str) -> "Price":
        """From `INPUT,OUTPUT` or `INPUT,OUTPUT,CACHED`."""
        try:
            return cls(*(float(part) for part in text.split(",")))
        except (TypeError, ValueError):
            advice = "give dollars for a million tokens as INPUT,OUTPUT or INPUT,OUTPUT,CACHED"
            raise InputError(f"{text!r} is not a price: {advice}") from None


class Settings(msgspec.Struct, frozen=True, omit_defaults=True):
    model: str
    base_url: str | None = None  # else OPENAI_BASE_URL, else OpenAI
    api: Api | None = None  # else Responses for OpenAI and Chat Completions for the rest
    backend: Backend | None = None  # else told from the address, or by asking the server

    # Sent only when set.
    temperature: float | None = None
    top_p: float | None = None
    top_k: int | None = None
    reasoning_effort: str | None = None
    max_tokens: int | None = None  # of one reply, its reasoning included

    stream: bool = True
    concurrency: int = 8  # requests in flight
    retries: int = 5  # after the first try
    backoff: float = 1.0  # seconds before the first retry; doubles each time
    timeout: float = 3600.0  # seconds for one whole reply
    silence: float = 900.0  # seconds without a byte, after which a stream counts as hung

    price: Price | None = None  # else from the price library
    max_cost: float | None = None  # US dollars for the run
    token_budget: int | None = None  # input and output tokens for the run

    cache: bool = True
    cache_dir: str | None = None  # else ARCSEARCH_CACHE, else the user's cache folder

    def __post_init__(self) -> None:
        if not self.model.strip():
            raise InputError("the model's name is empty")
        if self.backend not in (None, *BACKENDS):
            raise InputError(f"there is no back end {self.backend!r}; choose from {', '.join(BACKENDS)}")
        if self.api not in (None, *get_args(Api)):
            raise InputError(f"there is no API {self.api!r}; choose chat or responses")
        _check("the temperature", self.temperature, 0)
        _check("top-p", self.top_p, 0, 1)
        _check("top-k", self.top_k, -1)
        _check("the token cap of a reply", self.max_tokens, 1)
        _check("the number of concurrent requests", self.concurrency, 1, 4096)
        _check("the number of retries", self.retries, 0, 1000)
        _check("the backoff", self.backoff, 0, 3600)
        _check("the timeout", self.timeout, 0.001, 10**6)
        _check("the limit on silence", self.silence, 0.001, 10**6)
        _check("the cap on cost", self.max_cost, 0)
        _check("the token budget", self.token_budget, 0)

    @property
    def url(self) -> str:
        url = (self.base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL).strip().rstrip("/")
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        # The address is not quoted back, since a key may have been pasted into it.
        if not usable or not url.isprintable() or " " in url:
            raise InputError("the base URL must look like http://localhost:8080/v1")
        if parts.username or parts.password or parts.query or parts.fragment:
            raise InputError("the base URL cannot hold a password or a query; give the key in OPENAI_API_KEY")
        return url.removesuffix("/chat/completions").removesuffix("/responses")

    @property
    def chosen_api(self) -> Api:
        return self.api or ("responses" if self.url == OPENAI_URL else "chat")


def _check(name: str, value: float | None, low: float, high: float = math.inf) -> None:
    if value is not None and not (low <= value <= high and value != math.inf):
        allowed = f"a number of at least {low:g}" if high == math.inf else f"between {low:g} and {high:,}"
        raise InputError(f"{name} must be {allowed}, not {value}")
