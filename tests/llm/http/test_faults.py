"""An endpoint's failure is tried again or raised, and never passes for a reply."""

import logging
import math
import threading
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from arcsearch.llm import endpoint
from arcsearch.llm.client import Client
from arcsearch.llm.http.faults import Fault, classify
from arcsearch.llm.http.transport import _received
from arcsearch.llm.messages import ContextOverflow, EndpointError, EndpointRefused, Message, Request, ask
from tests.llm.server import BAD_KEY, NO_QUOTA, OVERFLOW, Fail, Hang, Raw, Say, ScriptedServer

HELLO = Request((Message("user", "Hello."),))
all_apis = pytest.mark.parametrize("api", ["chat", "responses", "messages"])
PASSING = {
    "429": Fail(429, "slow down", "rate_limit"),
    "500": Fail(500),
    "error inside a 200": Fail(200, "upstream failed", code=502),
    "error inside a stream": Raw('data: {"error": {"message": "overloaded"}}\n\n', content_type="text/event-stream"),
    "failed response": Raw('data: {"type": "response.failed", "response": {"status": "failed"}}\n\n'),
    "aborted choice": Raw('{"choices": [{"message": {"content": "half"}, "finish_reason": "error"}]}'),
    "html": Raw("<html>Gateway</html>", content_type="text/html"),
    "empty body": Raw(""),
    "no choices": Raw('{"choices": null}'),
    "odd shape": Raw('{"choices": [7], "output": [7]}'),
    "dropped stream": Say("half a rep", then="drop"),
    "no finish reason": Say("half a rep", then="close"),
}


@all_apis
@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_is_tried_again_and_then_raised(api, fault):
    with ScriptedServer([PASSING[fault], "ok", PASSING[fault]]) as server:
        client = Client(server.settings(api=api, retries=1))
        assert ask(client, HELLO).text == "ok"
        with pytest.raises(EndpointError, match="failed 2 times") as caught:
            ask(client, HELLO)
    assert not isinstance(caught.value, EndpointRefused) and len(server.requests) == 4


@all_apis
@pytest.mark.parametrize(
    ("step", "limit"),
    [
        (Hang(), "timeout"),
        (Hang(), "silence"),
        (Say("half", then="hang"), "silence"),
        (Say("", then="drip"), "timeout"),
    ],
)
def test_a_hang_ends(api, step, limit):
    with ScriptedServer([step]) as server, pytest.raises(EndpointError, match=r"silent|timed out|no reply"):
        ask(Client(server.settings(api=api, backend="generic", retries=0, **{limit: 0.15})), HELLO)


@all_apis
@pytest.mark.parametrize(
    ("step", "says"),
    [
        (BAD_KEY, "_API_KEY"),
        (Fail(400, "API key not valid. Please pass a valid API key."), "_API_KEY"),
        (Fail(404, "The model `x` does not exist", code="model_not_found"), "--model"),
        (NO_QUOTA, "quota"),
        (Fail(402, "Payment required"), "quota"),
        (Fail(200, "Add credits", code=402), "quota"),
        (Fail(429, headers={"Retry-After": "86400"}), "86,400 s"),
    ],
)
def test_a_final_fault_stops_the_run_at_once(api, step, says):
    with ScriptedServer([step, "ok"], backend="gemini" if api == "chat" else "generic") as server:
        client = Client(server.settings(api=api))
        for _ in range(2):
            with pytest.raises(EndpointRefused, match=says):
                ask(client, HELLO)
    assert len(server.requests) == 1


@all_apis
@pytest.mark.parametrize(
    ("step", "error"),
    [
        (OVERFLOW, ContextOverflow),
        (Fail(400, "Too long", code="context_length_exceeded"), ContextOverflow),
        (Fail(200, "This model's maximum context length is 8192 tokens", code=400), ContextOverflow),
        (Fail(400, "This prompt was flagged"), EndpointError),
    ],
)
def test_a_bad_request_costs_only_itself(api, step, error):
    with ScriptedServer([step, "ok"]) as server:
        client = Client(server.settings(api=api, max_tokens=100))  # a default cap would be lowered, and tried again
        with pytest.raises(error):
            ask(client, HELLO)
        assert ask(client, HELLO).text == "ok"


def test_waits_double_and_obey_retry_after(monkeypatch):
    waits = []
    monkeypatch.setattr(endpoint, "time", SimpleNamespace(monotonic=lambda: sum(waits)))
    with ScriptedServer([Fail(500), Fail(500), Fail(429, headers={"Retry-After": "300"}), "ok"]) as server:
        client = Client(server.settings(backoff=1.0))
        monkeypatch.setattr(client._endpoint._stopped, "wait", lambda seconds: seconds and waits.append(seconds))
        assert ask(client, HELLO).text == "ok"
    assert 0.75 <= waits[0] <= 1 and 1.5 <= waits[1] <= 2 and waits[2] == 300


def test_the_forms_of_retry_after():
    assert classify(429, "", {"retry-after-ms": "1500"}).retry_after == 1.5
    assert 500 < classify(429, "", {"retry-after": formatdate(time.time() + 1000, usegmt=True)}).retry_after <= 1000
    assert classify(429, "", {"retry-after": "soon"}).retry_after is None


@pytest.mark.parametrize("wait", ["0", formatdate(0, usegmt=True)])
def test_a_wait_that_is_already_over_is_not_a_spent_quota(wait):
    fault = classify(402, "", {"retry-after": wait})
    assert (fault.kind, fault.retry_after) == ("passing", 0)


def test_a_stream_that_breaks_without_a_message_names_the_error():
    def chunks():
        yield b"data:"
        raise ConnectionResetError

    with pytest.raises(Fault, match=r"the stream broke: ConnectionResetError$"):
        list(_received(chunks(), math.inf))


def test_geminis_rate_limit_is_not_a_spent_quota():
    body = [{"error": {"code": 429, "message": "You exceeded your current quota", "status": "RESOURCE_EXHAUSTED"}}]
    assert classify(429, body).kind == "passing"


def test_a_server_that_is_not_there():
    with ScriptedServer() as server:
        client = Client(server.settings())
    with pytest.raises(EndpointRefused, match="cannot be reached"):
        ask(client, HELLO)


def test_replies_that_arrived_come_before_the_error():
    with ScriptedServer(["a", "b", Fail(500)], n="ignore") as server:
        texts, client = [], Client(server.settings(retries=0, concurrency=1))
        with pytest.raises(EndpointError):
            for reply in client.replies(Request(HELLO.messages, (0, 1, 2, 3))):
                texts.append(reply.text)
    assert texts == ["a", "b"] and len(server.requests) == 3


def test_finished_choices_outlive_a_dropped_stream():
    with ScriptedServer(["a", Say("half", then="drop"), "b"]) as server:
        replies = Client(server.settings()).replies(Request(HELLO.messages, (0, 1)))
        assert [(reply.sample, reply.text) for reply in replies] == [(0, "a"), (1, "b")]


@pytest.mark.parametrize("step", [Fail(429, headers={"Retry-After": "3000"}), Hang()])
def test_closing_ends_a_wait(step):
    def script(_):
        threading.Timer(0.05, client.close).start()
        return step

    with ScriptedServer(script) as server, pytest.raises(EndpointRefused, match="closed"):
        client = Client(server.settings())
        ask(client, HELLO)


def test_the_key_reaches_no_message_log_or_file(tmp_path, caplog):
    key = "made-up-key-0123456789"
    caplog.set_level(logging.DEBUG)
    with ScriptedServer(["ok", Fail(200, f"saw {key}"), Fail(401, f"Incorrect key: {key}")]) as server:
        client = Client(server.settings(cache=True, cache_dir=str(tmp_path)), api_key=key)
        ask(client, HELLO)
        with pytest.raises(EndpointRefused, match=r"Incorrect key: \[key\]"):
            ask(client, Request(HELLO.messages, (1,)))
    (stored,) = tmp_path.rglob("*.json")
    assert key not in stored.read_text() + caplog.text + repr(client.settings)
