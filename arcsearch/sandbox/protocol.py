"""The lines of JSON that pass between the caller, a worker and the worker's confined child."""

from typing import Literal

import msgspec

from arcsearch.sandbox.records import Convention, Failure, Limits, Origin

MAX_MESSAGE_BYTES = 256 * 1024  # twice the largest grid
MAX_ERROR_CHARACTERS = 500


class Settings(msgspec.Struct, frozen=True):
    """The first line that a worker reads."""

    role: Literal["candidates", "repl"]
    limits: Limits
    scratch: str
    landlock: bool
    seccomp: bool
    fork: bool


class Request(msgspec.Struct, frozen=True):
    """Hand `payload` to the child, and wait up to `seconds` for each of its `messages`."""

    payload: str
    messages: int
    seconds: float
    preload: tuple[str, ...] = ()


class Reply(msgspec.Struct, frozen=True):
    messages: tuple[bytes, ...] = ()  # written by untrusted code
    printed: str = ""
    cut: bool = False
    failure: Failure | None = None  # why the child is gone before its last message


class ProgramCall(msgspec.Struct, frozen=True):
    """A candidate's payload. It is answered by the function's name or a failure, then by one `Answer` a grid."""

    source: str
    grids: list[list[list[int]]]
    convention: Convention | None
    origin: Origin | None = None


class Answer(msgspec.Struct, frozen=True, omit_defaults=True):
    function: str | None = None
    rows: list[list[int]] | None = None
    failure: Failure | None = None  # beside `function`, an import that failed
    form: Convention | None = None
    other_forms: tuple[Convention, ...] = ()


def encode_line(message: object) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def read_answer(message: bytes) -> Answer:
    try:
        answer = msgspec.json.decode(message, type=Answer)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return Answer(failure=Failure("Crash", "the program garbled its result"))
    if failure := answer.failure:
        failure = Failure(failure.kind[:60], failure.message[:MAX_ERROR_CHARACTERS], failure.line)
        return msgspec.structs.replace(answer, failure=failure)
    return answer
