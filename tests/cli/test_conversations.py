import json
import os
import signal
from pathlib import Path

import pytest

import arcsearch
from arcsearch.sandbox import Cell, Confinement
from arcsearch.search.guided.agent import solver, tool
from tests.cli.test_models import at, own_cache  # noqa: F401
from tests.llm.server import NO_QUOTA, Hang, Say, ScriptedServer
from tests.search.guided.stage import code

AGENT = ("--solver", "agent", "--samples", 1, "--unconfined")
CALL = Say("\x1b[2J[bold]", "I wonder.", (("python", json.dumps({"code": "x = 6\nx * 7"})),))


@pytest.fixture(autouse=True)
def quick_session(monkeypatch):
    monkeypatch.setattr(solver, "libraries", lambda: ["numpy"])
    monkeypatch.setattr(tool.Session, "run", lambda self, cell: Cell("42"))
    monkeypatch.setattr("arcsearch.cli.guided.dsl_workers_for", lambda puzzles: 0)


def test_the_latest_run_can_be_read_with_its_tool_calls(cli):
    with ScriptedServer([CALL, Say(code("right"), "So."), code("right")], "llama.cpp") as server:
        assert "arcsearch conversations " in cli("solve", "mirror.json", *at(server), *AGENT).err
    shown = cli("conversations").out
    for part in ("mirror: agent with scripted", "I wonder.", "    x = 6\n    x * 7", "\n  42\n", r"\x1b[2J[bold]"):
        assert part in shown
    (record,) = cli("conversations", "--json").records
    assert [each["role"] for each in record["messages"]] == ["system", "user", "assistant", "tool", "assistant"]
    assert [each["content"] for each in record["messages"][:-1]] == server.requests[1].texts
    assert "x = 6 x * 7" in cli("conversations", "--brief").out
    assert cli("prompt", "mirror.json", "--solver", "agent").out == "\n\n".join(server.requests[0].texts) + "\n"


def test_each_sample_is_a_conversation_and_ids_stay_in_the_folder(cli):
    Path("odd.json").write_text(json.dumps({"../up": json.loads(Path("mirror.json").read_text())}))
    with ScriptedServer([code("wrong"), code("right")]) as server:
        cli("solve", "odd.json", *at(server), "--solver", "standard", "--samples", 3, "--conversations", "talk")
    (path,) = Path("talk").iterdir()
    saved = json.loads(path.read_text())
    assert (saved["version"], saved["task"], len(saved["messages"]), len(saved["turns"])) == (1, "../up", 4, 3)
    assert cli("conversations", "talk", "--task", "../up").out.count("as in conversation 1") == 4
    assert "no conversations of the task" in cli("conversations", "talk", "--task", "other").err


@pytest.mark.parametrize("status", [3, 130])
def test_a_run_that_is_cut_short_keeps_its_last_tool_result(cli, status):
    def script(seen):
        if len(seen.items) == 2:
            return CALL
        if status == 130:
            os.kill(os.getpid(), signal.SIGINT)
        return Hang() if status == 130 else NO_QUOTA

    with ScriptedServer(script) as server:
        assert cli("solve", "mirror.json", *at(server), *AGENT).status == status
    assert "  42\n(no reply)\n\nCut short" in cli("conversations").out


def test_python_saves_them_too(cli):
    with ScriptedServer([code("right")]) as server:
        options = {"model": "scripted", "base_url": server.url, "conversations": Path("talk")}
        solution = arcsearch.solve("mirror.json", solver="direct-code", **options)
    assert solution.transcript.messages[-1].content == code("right")
    assert cli("conversations", "talk/mirror.json", "--json").records[0]["messages"][-1]["content"] == code("right")


def test_a_run_of_bench_can_be_read(cli):
    with ScriptedServer([code("right")]) as server:
        solvers = "--solver", "direct-code", "--solver", "refine-code"
        assert cli("bench", "mirror.json", *solvers, *at(server), "--out", "run").status == 0
    assert "mirror: refine-code with scripted" in cli("conversations", "run", "--task", "mirror").out
    said = {each["solver"]: each["messages"][-1]["content"] for each in cli("conversations", "run", "--json").records}
    assert said == {"direct-code": code("right"), "refine-code": code("right")}
    ran = cli("conversations", "run", "--task", "other")
    assert (ran.status, "no conversations of the task `other`" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 2}, "version 2"), ({"turns": 1}, "not a file of"), ({"messages": []}, "does not hold")],
)
def test_bad_files(cli, change, message):
    good = {"version": 1, "task": "t", "solver": "s", "model": "m", "messages": [{"role": "assistant"}]}
    Path("bad.json").write_text(json.dumps(good | {"turns": [{"stage": "", "prompt": [], "reply": 0}]} | change))
    ran = cli("conversations", "bad.json")
    assert (ran.status, message in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--solver", "cot", "--conversations", "mirror.json"), "cannot save conversations"),
        (("--solver", "cot", "--max-turns", 3), "are for `agent`"),
        ((*AGENT, "--constrained"), "tool calls"),
        ((*AGENT, "--agent-cost", 1), "needs a price"),
        (("--solver", "agent"), "--unconfined"),
    ],
)
def test_what_cannot_work_is_refused_before_any_request(cli, monkeypatch, options, message):
    monkeypatch.setattr("arcsearch.sandbox.support.confinement", lambda: Confinement(0, False, ("it needs Linux",)))
    with ScriptedServer() as server:
        ran = cli("solve", "mirror.json", *at(server), *options)
    assert (ran.status, message in ran.err, server.requests) == (2, True, [])
    assert "no conversations are saved" in cli("conversations").err
