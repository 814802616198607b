"""A rerun never pays twice, and samples stay separate."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from arcsearch.core.errors import InputError
from arcsearch.llm.cache import ReplyCache, request_key
from arcsearch.llm.client import Client
from arcsearch.llm.messages import EndpointError, Message, Replay, Request, ToolCall, Usage, ask
from arcsearch.llm.settings import Settings
from tests.llm.server import Fail, Say, ScriptedServer

HELLO = Request((Message("user", "Hello."),))
LOCAL = "http://127.0.0.1/v1"


@pytest.fixture
def caching(tmp_path):
    return lambda server, **changes: Client(server.settings(cache=True, cache_dir=str(tmp_path), **changes))


def texts(client, *samples):
    return {reply.sample: reply.text for reply in client.replies(Request(HELLO.messages, samples))}


def test_only_new_samples_are_asked_for(caching):
    with ScriptedServer(["a", "b", "c"]) as server:
        assert texts(caching(server), 0, 1) == {0: "a", 1: "b"}
        assert texts(caching(server), 0, 1, 2) == {0: "a", 1: "b", 2: "c"}
    assert [seen.body.get("n") for seen in server.requests] == [2, None]
    offline = caching(server, token_budget=0)
    assert texts(offline, 2, 1) == {1: "b", 2: "c"} and offline.spent() == Usage()


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_a_stored_reply_is_whole(caching, api):
    with ScriptedServer([Say("a", "Hm.", (("python", "{}"),))]) as server:
        first, again = (ask(caching(server, api=api), HELLO) for _ in range(2))
    assert (first.message, first.usage, first.stored, again.stored) == (again.message, again.usage, False, True)


def test_threads_that_want_the_same_reply_pay_once(caching):
    with ScriptedServer(["a", "b"]) as server, ThreadPoolExecutor(4) as pool:
        client = caching(server)
        assert list(pool.map(lambda _: ask(client, HELLO).text, range(4))) == ["a"] * 4
    assert len(server.requests) == 1


def test_what_shapes_a_reply_is_in_the_key():
    def key(request=HELLO, **changes):
        return request_key(Settings(**{"model": "m", "base_url": LOCAL} | changes), request)

    changed = [{"model": "n"}, {"base_url": LOCAL + "2"}, {"api": "responses"}, {"temperature": 0}, {"top_p": 1}]
    changed += [{"top_k": 1}, {"reasoning_effort": "low"}, {"max_tokens": 9}]
    changed += [{"request": Request(HELLO.messages, constrained=True)}, {"request": Request(HELLO.messages * 2)}]
    assert len({key(), *(key(**change) for change in changed)}) == len(changed) + 1
    assert key() == key(Request(HELLO.messages, (4,), stage="plan"), stream=False, token_budget=5, concurrency=1)


def test_version_1_stays_readable(tmp_path):
    key = request_key(Settings("m", LOCAL), HELLO)
    assert key == "995b4370aea3f61ad139d9523794443d870a26591d98fe37a73af577a4400764"
    path = tmp_path / "v1" / key[:2] / f"{key}-3.json"
    path.parent.mkdir(parents=True)
    path.write_text(
        '{"version": 1, "model": "m", "added_later": 1, "reply": {"sample": 3, "finish": "tool_calls",'
        '"usage": {"input_tokens": 5, "cost": null}, "message": {"role": "assistant", "content": "a",'
        '"tool_calls": [{"id": "1", "name": "f", "arguments": "{}"}], "replay": {"api": "chat", "items": [{}]}}}}'
    )
    reply = ReplyCache(tmp_path).load(key, 3).reply
    assert reply.message == Message("assistant", "a", "", (ToolCall("1", "f", "{}"),), "", Replay("chat", ({},)))
    assert reply.usage == Usage(5, cost=None)


def test_failures_are_not_stored_but_paid_fragments_are_kept(caching, tmp_path):
    with ScriptedServer([Say("paid for", then="drop"), Fail(500), "ok"]) as server:
        with pytest.raises(EndpointError):
            ask(caching(server, retries=1), HELLO)
        assert ask(caching(server), HELLO).text == "ok"
    (fragment,) = tmp_path.rglob("*.fragment")
    assert "paid for" in fragment.read_text()


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_a_deadline_keeps_what_was_written(caching, api):
    with ScriptedServer([Say("so far", then="drip"), "all of it"]) as server:
        for _ in range(2):
            reply = ask(caching(server, api=api, timeout=0.5), HELLO)
            assert (reply.text, reply.finish, len(server.requests)) == ("so far", "length", 1)
        assert ask(caching(server, api=api, timeout=60), HELLO).text == "all of it"


def test_a_reply_cut_by_the_budget_is_redone_only_with_more_room(caching):
    with ScriptedServer([Say("cut", finish="length", usage=(10, 0, 925, 0)), "whole"]) as server:
        replies = [ask(caching(server, token_budget=budget), HELLO).text for budget in (1000, 1000, 9000, 1000)]
    assert replies == ["cut", "cut", "whole", "whole"] and len(server.requests) == 2


@pytest.mark.parametrize("limits", [{"token_budget": 10**6}, {"token_budget": 20_000}, {"max_tokens": 500}])
def test_a_reply_that_filled_the_context_is_not_redone(caching, limits):
    with ScriptedServer([Say("cut", finish="length", usage=(10, 0, 500, 0)), "other"]) as server:
        assert ask(caching(server, **limits), HELLO).text == "cut"
        assert ask(caching(server, **limits | {"token_budget": None}), HELLO).text == "cut"


def test_a_damaged_file_is_replaced(caching, tmp_path, caplog):
    with ScriptedServer(["a", "b"]) as server:
        ask(caching(server), HELLO)
        next(tmp_path.rglob("*.json")).write_bytes(b'{"version": 1, "rep\xff')
        assert [ask(caching(server), HELLO).text for _ in range(2)] == ["b", "b"]
    assert caplog.text.count("cannot read this stored reply") == 1


def test_an_unusable_folder_is_refused_before_paying(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ARCSEARCH_CACHE", str(tmp_path / "file"))
    with ScriptedServer() as server, pytest.raises(InputError, match="cannot store replies"):
        ask(Client(server.settings(cache=True)), HELLO)
    assert not server.requests
