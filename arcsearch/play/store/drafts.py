"""Unsaved work: one small file for each task, in a hidden folder."""

import hashlib
import os
import secrets
import threading
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec.structs import replace

from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name, failing_as, make_folder, read_text, write_atomically
from arcsearch.play.store.folders import File
from arcsearch.play.store.tasks import Source, TaskJson, from_json

FOLDER = ".arcsearch-drafts"

Key: TypeAlias = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{24}\Z")]


class Draft(msgspec.Struct, frozen=True):
    name: str
    source: Source
    task: TaskJson
    edited: bool = False  # the task differs from its original
    solved: bool = False  # the program fits the training pairs
    task_file: File | None = None
    program_file: File | None = None
    unedited: TaskJson | None = None  # that original, for a draft opened without its collection
    author: str = ""  # the page that last changed the work
    format: Literal[1] = 1

    @property
    def version(self) -> str:
        """Of the work in it."""
        return hashlib.sha256(msgspec.json.encode((self.source, self.task), order="sorted")).hexdigest()


class Drafts:
    def __init__(self, home: Path) -> None:
        self._folder = home / FOLDER
        self._keeping = threading.Lock()

    def newest_first(self) -> list[str]:
        with failing_as(self._folder, "read it"):
            paths = sorted(self._folder.glob(f"{'[0-9a-f]' * 24}.json"), key=lambda path: -path.lstat().st_mtime_ns)
        return [path.stem for path in paths]

    def read(self, key: str) -> Draft | None:
        if not os.path.isfile(path := self._path(key)):
            return None
        try:
            draft = msgspec.json.decode(read_text(path), type=Draft)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"{display_name(path)}: this draft is damaged, or from a later release: {error}") from None
        for task in (draft.task, draft.unedited or draft.task):
            from_json(task, display_name(path))
        return draft

    def keep(self, key: Key, draft: Draft, seen: str | None) -> str | None:
        """Work that the page has not `seen`, as from a second tab, becomes a draft of its own, whose name is given."""
        for task in (draft.task, draft.unedited or draft.task):
            from_json(task)
        with self._keeping:
            other, displaced = self._readable(key), None
            if other and other.version == draft.version:
                draft = replace(draft, author=other.author)
            elif other and other.version != seen and other.author != draft.author:
                displaced = f"{other.name} (other version)"
                self.add(replace(other, name=displaced, task_file=None, program_file=None))
            self._write(key, draft)
        return displaced

    def add(self, draft: Draft) -> str:
        """One that belongs to no collection. Gives its key."""
        self._write(key := secrets.token_hex(12), draft)
        return key

    def drop(self, key: Key) -> None:
        with failing_as(self._path(key), "remove it"):
            self._path(key).unlink(missing_ok=True)

    def _readable(self, key: str) -> Draft | None:
        path = self._path(key)
        try:
            return self.read(key)
        except InputError:  # its owner may still get something out of it
            with failing_as(path, "set it aside"):
                path.replace(path.with_suffix(f".{os.urandom(3).hex()}.unread"))
            return None

    def _write(self, key: str, draft: Draft) -> None:
        path = self._path(key)
        if not self._folder.is_dir():
            make_folder(self._folder)
            write_atomically(self._folder / ".gitignore", b"*\n")
        write_atomically(path, msgspec.json.encode(draft))

    def _path(self, key: str) -> Path:
        path = self._folder / f"{key}.json"
        if os.path.islink(self._folder) or os.path.islink(path):
            raise InputError(f"{display_name(path)}: drafts are not kept through a link")
        return path
