import json
import os
import signal
import sys
from pathlib import Path

import pytest

import arcsearch
from arcsearch.llm.conversations.archive import Archive, read_saved
from arcsearch.llm.conversations.transcripts import Exchange
from arcsearch.llm.messages import Message, Reply, Request
from arcsearch.llm.settings import Settings
from arcsearch.sandbox import Cell, Confinement
from arcsearch.search.guided.agent import solver, tool
from tests.cli.test_models import at, own_cache  # noqa: F401
from tests.llm.server import NO_QUOTA, Hang, Say, ScriptedServer
from tests.search.guided.stage import code
from tests.timing import wait_until

AGENT = ("--solver", "agent", "--samples", 1, "--unconfined")
CALL = Say("\x1b[2J[bold]", "I wonder.", (("execute_code", json.dumps({"code": "x = 6\nx * 7"})),))


@pytest.fixture(autouse=True)
def quick_session(monkeypatch):
    monkeypatch.setattr(solver, "libraries", lambda: ["numpy"])
    monkeypatch.setattr(tool.Session, "run", lambda self, cell: Cell("42"))
    monkeypatch.setattr("arcsearch.search.run.setup.dsl_workers_for", lambda puzzles: 0)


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
    saved = read_saved(path)
    assert (saved.task, len(saved.messages), len(saved.turns)) == ("../up", 4, 3)
    assert cli("conversations", "talk", "--task", "../up").out.count("as in conversation 1") == 4
    assert "no conversations of the task" in cli("conversations", "talk", "--task", "other").err


@pytest.mark.parametrize("status", [3, 130])
def test_a_run_that_is_cut_short_keeps_its_last_tool_result(cli, caplog, status):
    def script(seen):
        if len(seen.items) == 2:
            return CALL
        if status == 130:
            os.kill(os.getpid(), signal.SIGINT)
            wait_until(lambda: "waiting for 1 reply" in caplog.text)
            os.kill(os.getpid(), signal.SIGINT)
        return Hang() if status == 130 else NO_QUOTA

    with ScriptedServer(script) as server:
        assert cli("solve", "mirror.json", *at(server), *AGENT).status == status
    assert "  42\n(no reply)\n\nCut short" in cli("conversations").out


def test_python_saves_them_too(cli):
    with ScriptedServer([code("right")]) as server:
        options = {"model": "scripted", "base_url": server.url, "conversations": Path("talk")}
        solution = arcsearch.solve("mirror.json", solver="direct-code", **options)
    assert solution.conversations[0]["messages"][-1]["content"] == code("right")
    assert cli("conversations", "talk/mirror.jsonl", "--json").records[0]["messages"][-1]["content"] == code("right")


def test_a_run_of_bench_can_be_read(cli):
    with ScriptedServer([code("right")]) as server:
        solvers = "--solver", "direct-code", "--solver", "refine-code"
        assert cli("bench", "mirror.json", *solvers, *at(server), "--out", "run").status == 0
    assert "mirror: refine-code with scripted" in cli("conversations", "run", "--task", "mirror").out
    said = {each["solver"]: each["messages"][-1]["content"] for each in cli("conversations", "run", "--json").records}
    assert said == {"direct-code": code("right"), "refine-code": code("right")}
    ran = cli("conversations", "run", "--task", "other")
    assert (ran.status, "no conversations of the task `other`" in ran.err) == (2, True)


def test_each_step_is_saved_before_the_next_reply_comes(cli):
    saved = []

    def script(seen):
        saved.append(read_saved(Path("talk/mirror.jsonl")))
        return CALL if len(saved) == 1 else code("right")

    with ScriptedServer(script) as server:
        cli("solve", "mirror.json", *at(server), *AGENT, "--conversations", "talk")
    assert [(len(each.turns), len(each.unanswered)) for each in saved] == [(0, 1), (1, 1)]
    assert (saved[1].messages[-1].content, saved[1].failure) == ("42", "it is still going, or was killed")
    assert read_saved(Path("talk/mirror.jsonl")).failure is None


def test_no_file_is_replaced(cli):
    Path("mirror.jsonl").write_text("mine")
    before = Path("mirror.json").read_text()
    with ScriptedServer([code("right")]) as server:
        for _ in range(2):
            cli("solve", "mirror.json", *at(server), "--conversations", ".")
    assert (Path("mirror.json").read_text(), Path("mirror.jsonl").read_text()) == (before, "mine")
    assert [read_saved(Path(f"mirror+{n}.jsonl")).turns[0].stored for n in (2, 3)] == [False, True]
    assert len(cli("conversations", ".", "--task", "mirror", "--json").records) == 2


def test_steps_that_could_not_be_written_go_with_the_next(tmp_path, caplog):
    archive = Archive(None, "s", Settings("m", cache_dir=str(tmp_path / "full")))
    request = Request((Message("user", "half a pair: \ud800"),))
    (tmp_path / "full").touch()
    archive.save("t", request)
    (tmp_path / "full").unlink()
    archive.save("t", Exchange(request, Reply(Message("assistant", "b"))))
    assert "cannot save conversations" in caplog.text
    assert [each.content for each in read_saved(archive.folder / "t.jsonl").messages] == ["half a pair: ?", "b"]


HEADER = '{"format": 1, "task": "t", "solver": "s", "model": "m"}\n'


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        ('{"format": 2}\n', 2, "a newer arcsearch wrote it in format 2"),
        ("", 2, "not a file of conversations"),
        (HEADER + '{"kind": "mess\n', 2, "line 2 is damaged"),
        (HEADER + '{"kind": "mess', 0, "was killed"),
        (HEADER + '{"kind": "request", "stage": "", "prompt": [0]}\n', 2, "does not hold"),
    ],
)
def test_bad_files(cli, text, status, message):
    Path("bad.jsonl").write_text(text)
    ran = cli("conversations", "bad.jsonl")
    assert (ran.status, message in ran.out + ran.err, Path("bad.jsonl").read_text()) == (status, True, text)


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
    monkeypatch.setattr(
        "arcsearch.sandbox.host.support.confinement", lambda: Confinement(0, False, ("it needs Linux",))
    )
    with ScriptedServer() as server:
        ran = cli("solve", "mirror.json", *at(server), *options)
    assert (ran.status, message in ran.err, server.requests) == (2, True, [])
    assert "no conversations are saved" in cli("conversations").err


@pytest.mark.parametrize("command", ["solve", "bench"])
def test_an_agent_without_its_extra_is_refused_before_any_work(cli, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "IPython", None)
    with ScriptedServer() as server:
        ran = cli(command, "mirror.json", *at(server), *AGENT, "--out", "out")
    assert (ran.status, ran.out, len(ran.err.splitlines())) == (2, "", 1)
    assert "needs the extra `agent`" in ran.err and not Path("out").exists()
