"""The client against a real server. These check the protocol, never how well a model solves anything.

ARCSEARCH_LIVE_URL=http://127.0.0.1:8080/v1 ARCSEARCH_LIVE_MODEL=name pytest tests/llm/test_live.py

ARCSEARCH_LIVE_TOOLS=1 adds a tool call, and ARCSEARCH_LIVE_APIS=chat,responses,messages the third API.
"""

import json
import os

import pytest

from arcsearch.grammar.parser import parse
from arcsearch.llm.client import Client
from arcsearch.llm.http.backends import detect
from arcsearch.llm.http.transport import Transport
from arcsearch.llm.messages import BudgetSpent, ContextOverflow, EndpointRefused, Message, Request, Tool, ask
from arcsearch.llm.settings import Settings
from arcsearch.llm.tokens import prompt_at_least, prompt_at_most

URL = os.environ.get("ARCSEARCH_LIVE_URL")
pytestmark = pytest.mark.skipif(not URL, reason="set ARCSEARCH_LIVE_URL and ARCSEARCH_LIVE_MODEL")
all_apis = pytest.mark.parametrize("api", os.environ.get("ARCSEARCH_LIVE_APIS", "chat,responses").split(","))
STORY = "Tell a long story about a fox."


def settings(**changes):
    usual = {"model": os.environ["ARCSEARCH_LIVE_MODEL"], "base_url": URL, "max_tokens": 8, "cache": False}
    return Settings(**usual | changes)


def saying(text, **fields):
    return Request((Message("user", text),), **fields)


def only_on(*backends):
    if (backend := detect(Transport(settings()), settings()).backend) not in backends:
        pytest.skip(f"not for {backend}")


@all_apis
@pytest.mark.parametrize("stream", [True, False])
def test_a_reply_is_counted_and_stops_at_its_cap(api, stream):
    reply = ask(Client(settings(api=api, stream=stream, temperature=0)), saying(STORY))
    assert reply.text or reply.message.reasoning
    assert reply.finish == "length"
    assert not reply.usage.estimated and not reply.usage.possible_tokens
    assert reply.usage.input_tokens > 0 and 0 < reply.usage.output_tokens <= 8


@all_apis
def test_a_conversation_goes_on(api):
    client = Client(settings(api=api))
    first = Request((Message("user", "Name a fruit."), Message("assistant", "Pear."), Message("user", "Name a color.")))
    one = ask(client, first)
    two = ask(client, Request((*first.messages, one.message, Message("user", "Name another."))))
    assert two.usage.input_tokens > one.usage.input_tokens


def test_samples_arrive_and_are_stored(tmp_path):
    stored = settings(cache=True, cache_dir=str(tmp_path), temperature=1.5, top_p=1.0)
    request = saying(STORY, samples=(0, 1, 2))
    first = {reply.sample: reply.text for reply in Client(stored).replies(request)}
    assert sorted(first) == [0, 1, 2] and len(set(first.values())) > 1
    again = Client(stored)
    assert {reply.sample: reply.text for reply in again.replies(request)} == first
    assert again.spent().tokens == 0


def test_the_estimates_bracket_the_real_count():
    grid = [[(row * column) % 10 for column in range(6)] for row in range(6)]
    request = saying(f"Describe the shapes in this grid.\n{grid}", max_tokens=1)
    assert prompt_at_least(request) <= ask(Client(settings()), request).usage.input_tokens <= prompt_at_most(request)


@all_apis
def test_the_default_limit_is_accepted(api):
    client = Client(settings(api=api, max_tokens=None, token_budget=10**6, temperature=0))
    assert ask(client, saying("Reply with one word: what color is grass?")).finish == "stop"


@all_apis
def test_a_token_budget_holds(api):
    client = Client(settings(api=api, token_budget=200))
    with pytest.raises(BudgetSpent):
        list(client.replies(saying(STORY, samples=tuple(range(20)))))
    assert 0 < client.spent().tokens <= 200


@all_apis
def test_a_long_prompt_is_an_overflow(api):
    only_on("llama.cpp", "ollama", "vllm")
    with pytest.raises(ContextOverflow):
        ask(Client(settings(api=api)), saying("1 2 3 4 5 " * 30_000))


def test_early_turns_are_not_dropped_to_make_room():
    only_on("llama.cpp", "ollama", "vllm")
    turns = (Message("user", "1 2 3 4 5 " * 30_000), Message("assistant", "Noted."), Message("user", "Go on."))
    with pytest.raises(ContextOverflow):
        ask(Client(settings()), Request(turns))


def test_an_unknown_model_is_refused():
    only_on("ollama", "vllm", "openai")  # llama.cpp serves its one model under any name
    with pytest.raises(EndpointRefused):
        ask(Client(settings(model="no-such-model")), saying("Hello."))


def test_constrained_replies_parse():
    only_on("llama.cpp", "vllm", "openai")
    turns = [
        Message("user", "Paint the blue cells red."),
        Message("assistant", "input |> paint(cells(blue), red)"),
        Message("user", "Paint the green cells gray."),
    ]
    client = Client(settings(max_tokens=40, temperature=0))
    program = ask(client, Request(tuple(turns), constrained=True))
    assert program.finish == "stop" and parse(program.text)
    # No program begins with a capital, so this shows that the grammar, and not the prompt, is in charge.
    free, bound = (ask(client, saying(STORY, constrained=flag, max_tokens=6)).text for flag in (False, True))
    assert free[0].isupper() and not bound[0].isupper()


@pytest.mark.skipif(not os.environ.get("ARCSEARCH_LIVE_TOOLS"), reason="needs a model that calls tools")
@all_apis
def test_a_tool_call_makes_a_round_trip(api):
    schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
    request = saying("What is the weather in Oslo?", tools=(Tool("get_weather", "The weather in a city.", schema),))
    client = Client(settings(api=api, max_tokens=60, temperature=0))
    reply = ask(client, request)
    (call,) = reply.message.tool_calls
    assert (reply.finish, call.name, json.loads(call.arguments)) == ("tool_calls", "get_weather", {"city": "Oslo"})
    turns = (*request.messages, reply.message, Message("tool", "17 degrees", tool_call_id=call.id))
    assert ask(client, Request(turns, tools=request.tools, max_tokens=8)).usage.input_tokens > reply.usage.input_tokens
