import pytest

import arcsearch
from tests.llm.server import ScriptedServer
from tests.search.guided.stage import ANSWER, code


def test_prompt_shows_each_level(cli):
    ran = cli("prompt", "mirror.json", "--solver", "kaar", "--abstractions", "2")
    stages = ["no_abstraction/objectness/plan", "whole/objectness/plan", "whole/geometry/plan", "whole/goals/actions"]
    assert [line for line in ran.out.splitlines() if "==>" in line] == [f"==> mirror {stage} <==" for stage in stages]
    records = cli("prompt", "mirror.json", "--solver", "kaar", "--abstractions", "2", "--json").records
    assert [record["stage"] for record in records] == stages
    assert arcsearch.prompt("mirror.json", solver="kaar", abstractions=["whole"]) in ran.out


def test_solve_reports_levels_and_tokens(cli):
    options = ("--solver", "kaar", "--abstractions", "connected4", "--iterations", 1, "--no-cache", "--json")
    with ScriptedServer(["a plan", code("wrong", "python"), "a plan", code("right", "python")]) as server:
        model = ("--model", "scripted", "--base-url", server.url, "--language", "python", "--unconfined")
        (record,) = cli("solve", "mirror.json", *options, *model).records
    assert (record["attempts"][0][0], record["stage"]) == (ANSWER.tolist(), "connected4/geometry/code")
    assert [event["event"] for event in record["events"]] == ["kaar_level", "kaar_level", "kaar_tokens"]
    assert [name for name, tokens in record["events"][-1]["tokens"].items() if not tokens] == ["goals"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--solver kaar --abstractions conected4", "did you mean `connected4`"),
        ("--solver kaar --abstractions 0", "abstractions must be between 1 and 18"),
        ("--solver kaar --abstractions ,", "no abstraction is named"),
        ("--solver kaar --prior-tokens 10", "prior tokens must be between 500"),
        ("--solver rspc --abstractions 2", "are for `kaar`"),
    ],
)
def test_bad_options_are_refused_before_any_call(cli, options, message):
    with ScriptedServer() as server:
        for command in (("prompt",), ("solve", "--model", "scripted", "--base-url", server.url)):
            ran = cli(*command, "mirror.json", *options.split())
            assert (ran.status, ran.out, server.requests) == (2, "", [])
            assert message in ran.err
