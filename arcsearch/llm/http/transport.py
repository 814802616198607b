"""HTTP through the `openai` or the `anthropic` package, handing back plain JSON.

The packages' own retries repeat hopeless requests, and their parsers hide keep-alive lines and broken bodies, so
both are left out.
"""

import json
import os
import re
import ssl
import threading
import time
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from arcsearch.core.errors import InputError
from arcsearch.core.extras import install_command
from arcsearch.llm.http.faults import Fault, classify
from arcsearch.llm.messages import Json
from arcsearch.llm.providers import backend_at
from arcsearch.llm.settings import Settings

DONE: Json = {}  # the event that stands for `[DONE]`; compare it by identity
MAX_REPLY_BYTES = 256 * 1024 * 1024
_CONNECT_SECONDS = 10.0
_SILENCE_SECONDS = 900.0
_THINK_IN_SILENCE = ("openai", "azure", "gemini")  # and bill for it, so only the timeout may end the wait
_INTERLEAVED_THINKING = {"anthropic-beta": "interleaved-thinking-2025-05-14"}  # adaptive thinking needs no header
_SHORTEST_SECRET = 8  # below this a key is a placeholder, and masking it would garble ordinary text
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class DeadlinePassed(Exception):
    """The reply's deadline passed while the server was still sending."""


class Transport:
    def __init__(self, settings: Settings, api_key: str | None = None):
        self.url = settings.url
        self.reached = False  # the server has answered at least once
        self._settings = settings
        self._package = "anthropic" if settings.chosen_api == "messages" else "openai"
        self._opened: Any = None
        self._opening = threading.Lock()
        self._key = (os.environ.get(settings.key_variable, "") if api_key is None else api_key).strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{settings.key_variable} holds a character that no key has; paste it again")
        if find_spec(self._package) is None:
            raise InputError(f"Anthropic's API needs the extra `anthropic`; run: {install_command('anthropic')}")

    @property
    def _client(self) -> Any:
        if not self._key and backend_at(self.url):
            raise Fault("key", "no key is set; a local server needs --base-url instead", unbilled=True)
        with self._opening:
            self._opened = self._opened or self._open()
            return self._opened

    def _open(self) -> Any:
        sdk = import_module(self._package)
        # Azure's gateways want a key in a header of their own, which a redirect would carry along. Tokens have dots.
        is_azure_key = self._settings.named_backend == "azure" and self._key and "." not in self._key
        options: Json = {"follow_redirects": False} if is_azure_key else {}
        options |= {"verify": _shared_tls()} if self.url.startswith("http:") else {}
        usual = {"api_key": self._key or "none", "max_retries": 0, "http_client": sdk.DefaultHttpxClient(**options)}
        if self._package == "anthropic":
            return sdk.Anthropic(base_url=self.url.removesuffix("/v1"), **usual)
        return sdk.OpenAI(base_url=self.url, default_headers={"api-key": self._key} if is_azure_key else None, **usual)

    def close(self) -> None:
        if self._opened:
            self._opened.close()

    def get(self, url: str) -> object:
        with self._faults():
            options = {"timeout": min(_CONNECT_SECONDS, self._settings.timeout)}
            return self._client.get(url, cast_to=object, options=options)

    def post(self, url: str, body: Json) -> object:
        with self._faults():
            return self._client.post(url, cast_to=object, body=body, options={"timeout": self._settings.timeout})

    def events(self, body: Json) -> Generator[Json]:
        """The events of a streamed reply, or a whole reply as one. Closing the generator drops the connection."""
        deadline = time.monotonic() + self._settings.timeout
        with self._faults(), self._response(body) as response:
            self.reached = True
            for payload in _payloads(_lines(_received(response.iter_bytes(), deadline))):
                yield DONE if payload is None else self._decode(payload, response.headers)

    def _response(self, body: Json) -> Any:
        settings, client = self._settings, self._client
        patience = settings.timeout if settings.named_backend in _THINK_IN_SILENCE else _SILENCE_SECONDS
        silence = min(settings.silence or patience, settings.timeout) if body.get("stream") else settings.timeout
        timeout = import_module(self._package).Timeout(silence, connect=min(silence, _CONNECT_SECONDS))
        # The body goes as it is: a package's typed path would drop or rewrite what vendors need back.
        named: Json = {name: body[name] for name in ("model", "stream") if name in body}
        if settings.chosen_api == "messages":
            has_budget = isinstance(body.get("thinking"), dict) and "budget_tokens" in body["thinking"]
            headers = _INTERLEAVED_THINKING if has_budget and "tools" in body else None
            resource, named = client.messages, named | {"messages": [], "max_tokens": 1, "extra_headers": headers}
        elif settings.chosen_api == "chat":
            resource, named = client.chat.completions, named | {"messages": []}
        else:
            resource = client.responses
        return resource.with_streaming_response.create(**named, extra_body=body, timeout=timeout)

    def _decode(self, payload: bytes, headers: Mapping[str, str]) -> Json:
        text = self._masked(payload.decode("utf-8", "replace"))
        try:
            event = json.loads(text)
            if "\\ud" in text.lower():  # half of a surrogate pair could be neither stored nor sent back
                event = json.loads(_LONE_SURROGATE.sub("\ufffd", json.dumps(event, ensure_ascii=False)))
        except (ValueError, RecursionError):
            raise Fault("passing", f"the reply is not JSON: {text[:80]!r}") from None
        if not isinstance(event, dict):
            raise classify(200, event, headers)
        # A whole response that failed still has its count, which the adapter must see.
        has_error = event.get("error") and not ("output" in event and event.get("status") == "failed")
        if has_error or "error" in (event.get("type"), event.get("object")):
            raise classify(200, event, headers)
        return event

    def _masked(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text

    @contextmanager
    def _faults(self) -> Iterator[None]:
        sdk = import_module(self._package)
        try:
            yield
            self.reached = True
        except sdk.APIStatusError as error:
            self.reached = True
            raise classify(error.status_code, self._masked(error.response.text), error.response.headers) from None
        except sdk.APIConnectionError as error:
            cause = error.__cause__ or error
            if type(cause).__name__.startswith(("Connect", "Proxy", "Pool")):
                raise Fault("unreachable", self._masked(str(cause)), unbilled=True) from None
            message = "the server stayed silent" if isinstance(error, sdk.APITimeoutError) else str(cause)
            raise Fault("passing", self._masked(message)) from None
        except json.JSONDecodeError:
            raise Fault("rejected", "the answer is not JSON") from None


@cache
def _shared_tls() -> ssl.SSLContext:
    """Plain HTTP needs certificates only after a redirect, and loading them for each client takes 50 ms."""
    return ssl.create_default_context()


def _received(chunks: Iterator[bytes], deadline: float) -> Iterator[bytes]:
    size = 0
    while True:
        try:
            chunk = next(chunks, None)
        except Exception as error:  # the HTTP library's own errors, which the packages pass on unwrapped
            raise Fault("passing", f"the stream broke: {str(error) or type(error).__name__}") from None
        if chunk is None:
            return
        size += len(chunk)
        if size > MAX_REPLY_BYTES:
            raise Fault("rejected", f"the reply is larger than {MAX_REPLY_BYTES >> 20} MB")
        yield chunk
        if time.monotonic() > deadline:
            raise DeadlinePassed


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    pending = bytearray()
    for chunk in chunks:
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            yield bytes(pending + end).strip()
            pending.clear()
        pending += rest
    yield bytes(pending).strip()


def _payloads(lines: Iterable[bytes]) -> Iterator[bytes | None]:
    """None stands for `[DONE]`. Go by the content: some servers answer a streaming request with one plain body."""
    data: list[bytes] = []
    plain: list[bytes] = []
    for line in lines:
        if line.startswith(b"data:"):
            if line[5:].strip() == b"[DONE]":
                yield from [b"\n".join(data), None] if data else [None]
                return
            data.append(line[5:])
        elif not line and data:
            yield b"\n".join(data)
            data.clear()
        elif line and not line.startswith((b":", b"event:", b"id:", b"retry:")):
            plain.append(line)
    if data or plain:
        yield b"\n".join(data or plain)
