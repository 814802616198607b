"""What passes between a solver and a model, whichever server or API is behind it.

These records are stored, and make up the reply cache's keys. So each omits its defaults, and a new field needs one.
"""

from base64 import b64encode
from collections.abc import Iterator
from typing import Any, Literal, Protocol

import msgspec

from arcsearch.core.errors import ArcsearchError
from arcsearch.core.usage import Usage

Api = Literal["chat", "responses", "messages"]
Json = dict[str, Any]

# `length`: the token cap or the context ran out. `refused`: a content filter or the model declined.
Finish = Literal["stop", "tool_calls", "length", "refused"]


class EndpointError(ArcsearchError):
    """The endpoint gave no reply. This says nothing about the model, so it is never a wrong answer."""


class EndpointRefused(EndpointError):
    """No later request can succeed either: a bad key, an unknown model, a spent quota or a refused setting."""


class ToolsRefused(EndpointRefused):
    """No request that offers a tool can succeed. Others may."""


class PicturesRefused(EndpointRefused):
    """The model takes no pictures, or not so many. A request without them may succeed."""


class RequestRejected(EndpointError):
    """The endpoint will not take this one request, as when a filter flags its prompt. Others are not affected."""


class Interrupted(EndpointError):
    """The run is ending, so no further request is sent."""


class ContextOverflow(ArcsearchError):
    """The prompt does not fit the model's context. A shorter one may."""


class BudgetSpent(ArcsearchError):
    """The run's cap on cost or tokens leaves no room for this request."""


class Tool(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    description: str
    parameters: Json  # a JSON schema


class ToolCall(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    arguments: str  # as the model wrote them, so perhaps not valid JSON


class Picture(msgspec.Struct, frozen=True, omit_defaults=True):
    png: bytes

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return int.from_bytes(self.png[16:20]), int.from_bytes(self.png[20:24])

    @property
    def pixels(self) -> int:
        return self.size[0] * self.size[1]

    @property
    def base64(self) -> str:
        return b64encode(self.png).decode()

    @property
    def data_url(self) -> str:
        return f"data:image/png;base64,{self.base64}"


class Replay(msgspec.Struct, frozen=True, omit_defaults=True):
    """A reply as the server sent it, reasoning included. Only the adapter of the same API looks inside."""

    api: Api
    items: tuple[Json, ...]


class Message(msgspec.Struct, frozen=True, omit_defaults=True):
    """One turn. To go on with a conversation, append `reply.message` unchanged: it carries the reasoning."""

    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    reasoning: str = ""  # for people to read; what the server needs back is in `replay`
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""  # the call that a `tool` message answers
    replay: Replay | None = None
    pictures: tuple[Picture, ...] = ()  # shown after the text of a `user` or `tool` message


class Request(msgspec.Struct, frozen=True, omit_defaults=True):
    """A conversation to continue, once for each sample number.

    The same conversation and sample number give the same stored reply. A fresh draw needs a new number.
    """

    messages: tuple[Message, ...]
    samples: tuple[int, ...] = (0,)
    tools: tuple[Tool, ...] = ()
    constrained: bool = False  # the whole reply must be a bare DSL program, with no prose and no fence
    max_tokens: int | None = None  # for each reply; the lower of this and the model's own setting holds
    stage: str = ""  # a label for accounts and transcripts; never sent

    @property
    def has_pictures(self) -> bool:
        return any(message.pictures for message in self.messages)


class Reply(msgspec.Struct, frozen=True, omit_defaults=True):
    message: Message
    finish: Finish = "stop"
    usage: Usage = Usage()  # what this reply cost when it was first made
    sample: int = 0
    stored: bool = False  # it came from the reply cache, so this run paid nothing for it
    cramped: bool = False  # a spending cap left it too little room, and cut it off

    @property
    def text(self) -> str:
        """May be empty: reasoning can use up the token cap."""
        return self.message.content


class Model(Protocol):
    """Anything that answers requests. It blocks, and any number of threads may call it at once."""

    def replies(self, request: Request) -> Iterator[Reply]:
        """One reply for each of `request.samples`, as they arrive.

        Raises `EndpointError`, `ContextOverflow` or `BudgetSpent` only after yielding the replies that did arrive.
        """
        ...


def ask(model: Model, request: Request) -> Reply:
    """The reply to a request for one sample."""
    (reply,) = model.replies(request)
    return reply
