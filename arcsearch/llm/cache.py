"""Replies on disk, one JSON file each, so that no rerun pays twice. docs/backends.md describes the format."""

import hashlib
import logging
import os
from pathlib import Path

import msgspec

from arcsearch.core.errors import InputError
from arcsearch.core.files import check_writable, display_name, write_atomically
from arcsearch.llm.messages import Reply, Request
from arcsearch.llm.settings import Settings

VERSION = 1

log = logging.getLogger(__name__)


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    version: int
    model: str
    reply: Reply
    # A limit of the run that cut the reply short. A run with more room asks again.
    cut_at_tokens: int | None = None
    cut_at_seconds: float | None = None


def default_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("ARCSEARCH_CACHE") or user_cache_path("arcsearch") / "replies")


def request_key(settings: Settings, request: Request) -> str:
    """A digest of all that shapes a reply. Unset things are left out, so a new setting keeps old keys valid."""
    shaping = {
        "url": settings.url,
        "api": settings.chosen_api,
        "model": settings.model,
        "temperature": None if settings.temperature is None else float(settings.temperature),
        "top_p": None if settings.top_p is None else float(settings.top_p),
        "top_k": settings.top_k,
        "reasoning_effort": settings.reasoning_effort,
        "max_tokens": reply_cap(settings, request),
        "messages": request.messages,
        "tools": request.tools or None,
        "constrained": request.constrained or None,
    }
    encoded = msgspec.json.encode({name: value for name, value in shaping.items() if value is not None}, order="sorted")
    return hashlib.sha256(encoded).hexdigest()


def reply_cap(settings: Settings, request: Request) -> int | None:
    return min((cap for cap in (settings.max_tokens, request.max_tokens) if cap is not None), default=None)


class ReplyCache:
    """Any number of threads and processes may share a folder."""

    def __init__(self, folder: Path):
        self.folder = folder.expanduser() / f"v{VERSION}"
        self._damaged: set[Path] = set()

    def check(self) -> None:
        """Refuse a folder that cannot keep a reply, before one is paid for."""
        _make_folder(self.folder)
        check_writable(self.folder / "reply.json")

    def load(self, key: str, sample: int) -> Entry | None:
        path = self._path(key, f"{sample}.json")
        try:
            entry = msgspec.json.decode(path.read_bytes(), type=Entry)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError, msgspec.DecodeError) as error:
            if path not in self._damaged:
                self._damaged.add(path)
                log.warning("%s: cannot read this stored reply, so asking again: %s", display_name(path), error)
            return None
        return entry if entry.version == VERSION else None

    def store(self, key: str, entry: Entry) -> None:
        self._write(self._path(key, f"{entry.reply.sample}.json"), entry)

    def store_fragment(self, key: str, entry: Entry) -> None:
        """Keep what arrived before a stream broke. It was paid for, but it is never served as a reply."""
        self._write(self._path(key, f"{entry.reply.sample}-{os.urandom(4).hex()}.fragment"), entry)

    def _path(self, key: str, ending: str) -> Path:
        return self.folder / key[:2] / f"{key}-{ending}"

    def _write(self, path: Path, entry: Entry) -> None:
        _make_folder(path.parent)
        write_atomically(path, msgspec.json.encode(entry))


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{display_name(folder)}: cannot store replies there: {error.strerror}") from None
