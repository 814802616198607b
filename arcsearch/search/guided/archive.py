"""Where `solve` saves its conversations: a folder for each run, a file for each task. docs/models.md has the format."""

import hashlib
import logging
import os
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

import msgspec

from arcsearch.core.errors import InputError
from arcsearch.core.files import check_writable, display_name, read_text, write_atomically
from arcsearch.llm.cache import default_folder
from arcsearch.llm.settings import Settings
from arcsearch.search.pool import Solved
from arcsearch.search.transcripts import Transcript, transcript_of

VERSION = 1
_MAX_BYTES = 1024**3
_LONGEST_NAME = 120

log = logging.getLogger(__name__)


class Saved(Transcript, frozen=True, kw_only=True):
    version: int
    solver: str
    model: str
    failure: str | None = None


class _Header(msgspec.Struct):
    version: int


class Archive:
    """A folder that the user names is checked at once, before anything is paid for."""

    def __init__(self, folder: str | os.PathLike[str] | None, solver: str, settings: Settings) -> None:
        stamp = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        self.folder = _home(settings.cache_dir) / stamp if folder is None else Path(folder).expanduser()
        self.paths: list[Path] = []
        self._solver = solver
        self._model = settings.model
        if folder is not None:
            self._make_folder()

    def save(self, task: str, solved: Solved) -> None:
        """A failure is only a warning, so that a full disk does not also cost the answers."""
        if not solved.exchanges and not solved.unanswered:
            return
        fields = msgspec.structs.asdict(transcript_of(task, solved.exchanges, solved.unanswered))
        saved = Saved(**fields, version=VERSION, solver=self._solver, model=self._model, failure=solved.failure)
        try:
            self._make_folder()
            write_atomically(path := self.folder / _file_name(task), msgspec.json.encode(saved) + b"\n")
        except InputError as error:
            log.warning("%s", error)
        else:
            self.paths.append(path)

    def _make_folder(self) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            name = display_name(self.folder)
            raise InputError(f"{name}: cannot save conversations there: {error.strerror}") from None
        check_writable(self.folder / "conversations.json")


def saved_files(place: str | None, task: str | None = None) -> list[Path]:
    """The file, or the files of a folder. With no place, those of the latest run."""
    path = _latest_run() if place is None else Path(place)
    if not os.path.isdir(path):
        return [path]
    files = sorted(path.glob("*.json" if task is None else _file_name(task)))
    if not files:
        which = "" if task is None else f" of the task `{task}`"
        raise InputError(f"{display_name(path)}: it holds no conversations{which}")
    return files


def read_saved(path: Path) -> Saved:
    text, name = read_text(str(path), _MAX_BYTES), display_name(path)
    try:
        if (version := msgspec.json.decode(text, type=_Header).version) != VERSION:
            raise InputError(f"{name}: its format is version {version}, but this arcsearch reads version {VERSION}")
        saved = msgspec.json.decode(text, type=Saved)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{name}: not a file of conversations: {error}") from None
    used = [(*turn.prompt, turn.reply) for turn in saved.turns] + [each.prompt for each in saved.unanswered]
    if not all(0 <= position < len(saved.messages) for positions in used for position in positions):
        raise InputError(f"{name}: it refers to a message that it does not hold")
    return saved


def _home(cache_dir: str | None = None) -> Path:
    return (Path(cache_dir) if cache_dir else default_folder()).expanduser() / "conversations"


def _latest_run() -> Path:
    runs = sorted(_home().glob("[0-9]*"))
    if not runs:
        raise InputError(f"{display_name(_home())}: no conversations are saved there yet; name a file or a folder")
    return runs[-1]


def _file_name(task: str) -> str:
    """An id is the user's text, and may hold slashes or be of any length."""
    name = quote(task, safe="", errors="backslashreplace")
    if len(name) > _LONGEST_NAME:
        name = f"{name[:_LONGEST_NAME]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
    return f"{name}.json"
