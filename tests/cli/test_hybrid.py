import json
from pathlib import Path

import pytest

import arcsearch
from tests.llm.server import BAD_KEY, ScriptedServer
from tests.timing import AMPLE, CONTRADICTION


@pytest.fixture
def unsolvable(cli):
    Path("unsolvable.json").write_text(json.dumps(CONTRADICTION))
    return "unsolvable.json"


def test_a_failed_endpoint_still_gives_the_answers_of_the_search(cli, unsolvable):
    with ScriptedServer([BAD_KEY]) as server:
        options = "--model", "scripted", "--base-url", server.url, "--no-cache", "--steps", 20_000, "--jobs", 1
        ran = cli("solve", unsolvable, "mirror.json", *options)
    assert (ran.status, len(server.requests), ran.err.count("error:")) == (3, 1, 1)
    assert "not answered" not in ran.out
    assert "test: right  from search:" in ran.out


def test_it_is_the_default_and_records_each_source(cli):
    with ScriptedServer() as server:
        options = "--model", "scripted", "--base-url", server.url, "--no-cache", "--time", AMPLE
        ran = cli("solve", "mirror.json", *options, "--json")
    (record,) = ran.records
    assert (ran.status, server.requests, record["replies"], record["confident"]) == (0, [], 0, True)
    assert record["programs"][0]["stage"].startswith("search:")


def test_the_python_interface_warns_of_the_endpoint_and_answers(unsolvable):
    with ScriptedServer([BAD_KEY]) as server, pytest.warns(UserWarning, match="unsolvable"):
        solution = arcsearch.solve(unsolvable, steps=2_000, model="scripted", base_url=server.url, no_cache=True)
    assert solution.stage.startswith("search:")


def test_its_prompt_offers_holes_unless_repair_is_skipped(cli):
    command = "prompt", "mirror.json", "--solver", "hybrid"
    assert ["write `?`" in cli(*command, *more).out for more in ((), ("--skip", "repair"))] == [True, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--skip", "audt"), "did you mean `audit`?"),
        (("--solver", "evolve", "--skip", "audit"), "this solver has no part `audit`"),
        (("--solver", "agent", "--check-search"), "--check-search is for `hybrid`"),
        (("--solver", "evolve", "--summary-tokens", 9), "--summary-tokens is for"),
        (("--solver", "evolve", "--max-turns", 9), "are for `agent`"),
        (("--review",), "--review is for the papers' solvers"),
    ],
)
def test_a_switch_that_does_not_apply_is_refused(cli, options, message):
    with ScriptedServer() as server:
        ran = cli("solve", "mirror.json", "--model", "scripted", "--base-url", server.url, *options)
    assert (ran.status, message in ran.err, server.requests) == (2, True, [])


@pytest.mark.usefixtures("checks_in_this_process")
def test_bench_records_the_switches_and_passes_each_to_its_solver(cli):
    with ScriptedServer(["```arc\nflip(input, horizontal)\n```\nConfidence: 95%"]) as server:
        command = "bench", "mirror.json", "--model", "scripted", "--base-url", server.url, "--no-cache", "--out", "run"
        command += "--solver", "hybrid", "--solver", "direct-code", "--review"
        assert cli(*command, "--skip", "search,hints", "--skip", "patterns").status == 0
        assert "other settings for `hybrid`: skip" in cli(*command).err
    settings = [each["settings"] for each in json.loads(Path("run/run.json").read_text())["columns"]]
    assert [(each["skip"], each.get("review")) for each in settings] == [
        (["hints", "patterns", "search"], None),
        (["patterns"], True),
    ]
    assert len(server.requests) == 4
