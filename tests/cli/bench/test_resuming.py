import errno
import json
import os
import signal
from functools import partial
from pathlib import Path

import pytest

from arcsearch.bench.store.run_folder import RunFolder
from arcsearch.bench.store.spending import RunLedger
from tests.cli.bench.benching import ROW_FLIP, at, lines, results, start, write_files, write_tasks
from tests.llm.server import Fail, Hang, Say, ScriptedServer
from tests.search.guided.stage import code
from tests.timing import CONTRADICTION, wait_until

RIGHT = Say(code("right"), usage=(99_000, 0, 1_000, 0))
WRONG = Say(code("wrong"), usage=(99_000, 0, 1_000, 0))


pytestmark = pytest.mark.usefixtures("checks_in_this_process")


def command(server, *more, solver="direct-code"):
    return "bench", "many.json", "--solver", solver, *at(server), "--jobs", "1", "--out", "run", *more


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_a_stopped_run_resumes_in_the_middle_of_a_task(cli, stop, status):
    write_tasks(3)
    with ScriptedServer([RIGHT, WRONG, Hang(), RIGHT]) as server:
        same = command(server, "--no-cache", solver="refine-code")
        with start(*same) as process:
            try:
                wait_until(lambda: len(server.requests) == 3 and results("refine-code"))
                second = cli(*same)
            finally:
                process.send_signal(stop)
                process.stderr.readline()  # the first Ctrl-C waits for the reply
                process.send_signal(stop)
                process.communicate()
        assert (process.returncode, second.status) == (status, 2)
        assert "another `arcsearch bench` is using this folder" in second.err
        assert "Resuming with 1 of 3" in cli(*same).err
    assert len(server.requests) == 5  # the one that hung, and no other, was sent twice
    assert [len(each.candidates) for each in results("refine-code").values()] == [1, 2, 1]
    assert len(lines("results-1.jsonl")) == 3


def test_a_full_disk_loses_nothing_that_was_paid_for(cli, monkeypatch):
    def fsync(descriptor):
        path = Path("run/results-1.jsonl")
        if path.exists() and os.path.samestat(os.fstat(descriptor), path.stat()) and len(lines(path.name)) == 2:
            os.ftruncate(descriptor, path.stat().st_size - 20)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    write_tasks(2)
    with ScriptedServer([RIGHT]) as server:
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            ran = cli(*command(server))
        assert (ran.status, "No space left on device" in ran.err, list(results("direct-code"))) == (2, True, ["t0"])
        assert cli(*command(server)).status == 0
    assert len(server.requests) == 2
    assert [json.loads(line)["task"] for line in lines("results-1.jsonl")] == ["t0", "t1"]


def test_an_endpoint_failure_is_no_wrong_answer_and_is_tried_again(cli):
    write_tasks(3)
    with ScriptedServer([WRONG, Fail(500), RIGHT]) as server:
        ran = cli(*command(server))
        assert (ran.status, ran.out.startswith("direct-code: 2 of 3 done, pass@2 50.0%")) == (3, True)
        assert results("direct-code")["t1"].unfinished
        assert [cli(*command(server)).status for _ in range(2)] == [0, 0]
    assert len(server.requests) == 4
    assert [each.right_attempts for each in results("direct-code").values()] == [(None,), (1,), (1,)]


def test_the_cap_covers_all_columns_and_all_starts_and_may_be_raised(cli):
    write_tasks(2)
    with ScriptedServer([RIGHT]) as server:
        both = command(server, "--model", "other", "--max-tokens", "1000", "--token-budget")
        for _ in range(2):
            assert "budget of 300,100 tokens is spent" in cli(*both, 300_100).err
            assert len(server.requests) == 3
        assert "is spent" not in cli(*both, 500_000).err
    assert (len(server.requests), RunLedger(Path("run")).spent().tokens) == (4, 400_000)


def test_changed_settings_or_tasks_are_refused_and_the_run_is_left_alone(cli):
    write_tasks(2)
    with ScriptedServer([RIGHT]) as server:
        cli(*command(server))
        before = {path: path.read_bytes() for path in Path("run").iterdir()}
        assert "temperature unset, not 0.5" in cli(*command(server, "--temperature", 0.5)).err
        assert 'language "dsl", not "python"' in cli(*command(server, "--language", "python", "--unconfined")).err
        assert "1 of its 2 are now left out" in cli(*command(server, "--sample", 1)).err
        Path("many.json").write_text(Path("many.json").read_text().replace("[9, 9, 1]", "[9, 9, 2]"))
        assert 'other grids for the task "t1"' in cli(*command(server)).err
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


def test_a_column_may_be_added_and_one_that_finished_nothing_may_be_corrected(cli):
    write_tasks(1)
    with ScriptedServer([Fail(400, "bad temperature"), RIGHT]) as server:
        assert cli(*command(server, "--temperature", 9)).status == 3
        assert cli(*command(server, "--temperature", 1)).status == 0
        assert cli(*command(server, "--temperature", 1, "--model", "other")).status == 0
    assert [each.name for each in RunFolder(Path("run")).manifest.columns] == ["direct-code", "direct-code/other"]
    assert len(server.requests) == 3


def test_a_reply_that_the_cap_cut_off_is_asked_for_again_under_a_higher_one(cli):
    def thinker(seen):
        if seen.cap < 5_000:
            return Say("", reasoning="hmm", finish="length", usage=(100, 0, seen.cap, seen.cap))
        return Say(code("right"), usage=(100, 0, 5_000, 4_900))

    write_tasks(1)
    with ScriptedServer(thinker) as server:
        outs = [cli(*command(server, "--price", "0,10", "--max-cost", cap)).out for cap in (0.03, 0.03, 1)]
    assert ["0 of 1 done" in each for each in outs] == [True, True, False] and "pass@2 100" in outs[-1]
    assert len(server.requests) == 2


def test_a_column_that_was_paid_for_never_gives_way(cli):
    write_tasks(1)
    with ScriptedServer([WRONG, Fail(500)]) as server:
        same = "bench", "many.json", *at(server), "--solver", "refine-code", "--out", "run"
        assert cli(*same).out.startswith("refine-code: 0 of 1 done")
        assert "other settings" in cli(*same, "--temperature", 1).err
    assert cli("bench", "many.json", "--steps", 500, "--out", "run").status == 0
    assert [each.name for each in RunFolder(Path("run")).manifest.columns] == ["refine-code", "search"]
    assert len(results("refine-code")["t0"].candidates) == 1


def test_a_hybrid_whose_model_never_replied_may_be_corrected(cli):
    Path("hard.json").write_text(json.dumps(CONTRADICTION))
    with ScriptedServer([Fail(400, "bad temperature"), WRONG]) as server:
        same = "bench", "hard.json", "mirror.json", *at(server), "--steps", 20_000, "--samples", 1, "--out", "run"
        assert cli(*same, "--temperature", 9).out.startswith("hybrid: 1 of 2 done")
        assert cli(*same, "--temperature", 1).out.startswith("hybrid: 2 of 2 done")


def test_tasks_and_columns_are_added_without_naming_or_repeating_the_rest(cli):
    write_tasks(3)
    write_files(".", {"a/programs/t0.arc": ROW_FLIP, "b/programs/t0.arc": "input"})
    with ScriptedServer([RIGHT]) as server:
        cli(*command(server, "--ids", "t2"))
        assert "Resuming with 1 of 3" in cli(*command(server, "--time", 3)).err  # a setting that is not this solver's
    for name in "ab":
        ran = cli("bench", "many.json", "--programs", f"{name}={name}/programs", "--out", "run")
        assert "Left as they are: direct-code" in ran.err
    solvers = cli("report", "run", "--json").records[0]["solvers"]
    assert {name: (each["tasks"], each["test"]) for name, each in solvers.items()} == {
        "direct-code": (3, 3),
        "a": (3, 1),
        "b": (3, 0),
    }
    assert len(server.requests) == 3


def test_a_setting_that_a_run_lacks_had_its_default(cli):
    write_tasks(1)
    with ScriptedServer([RIGHT]) as server:
        cli(*command(server))
        manifest = json.loads(Path("run/run.json").read_text())
        del manifest["columns"][0]["settings"]["grid_format"]
        Path("run/run.json").write_text(json.dumps(manifest))
        assert 'grid-format "lists", not "digits"' in cli(*command(server, "--grid-format", "digits")).err
        assert "Resuming with 1 of 1" in cli(*command(server)).err


def test_the_last_request_of_a_failed_task_is_kept(cli):
    write_tasks(1)
    with ScriptedServer([WRONG, Fail(500)]) as server:
        cli(*command(server, solver="refine-code"))
    transcript = RunFolder(Path("run")).transcripts("refine-code")["t0"]
    assert [transcript.messages[n].content for n in transcript.unanswered[0].prompt] == server.requests[1].texts


@pytest.fixture
def imported(cli):
    """A finished run of two tasks, and a function that resumes it."""
    write_files("programs", {"t0.arc": ROW_FLIP, "t1.arc": ROW_FLIP})
    resume = partial(cli, "bench", write_tasks(2), "--programs", "programs", "--out", "run")
    resume()
    return resume


def test_a_run_resumes_after_it_has_moved_with_its_sources(cli, imported, monkeypatch):
    Path("moved").mkdir()
    for name in ("run", "programs", "many.json"):
        Path(name).rename(Path("moved", name))
    monkeypatch.chdir("moved")
    assert "Resuming with 2 of 2" in imported().err
    assert str(Path.cwd().parent) not in Path("run/run.json").read_text()


@pytest.mark.parametrize(
    "saved", [lambda data: data.replace(b"\n", b"\r\n"), lambda data: b"\xef\xbb\xbf" + data, bytes.strip]
)
def test_a_run_loses_nothing_to_git_or_an_editor(cli, imported, saved):
    before = cli("report", "run", "--json")
    for path in Path("run").glob("*.json*"):
        path.write_bytes(saved(path.read_bytes()))
    assert cli("report", "run", "--json") == before
    write_files("programs", {"t0.arc": "input"})
    assert "Resuming with 1 of 2" in imported().err
    assert [each.right_attempts for each in results("programs").values()] == [(None,), (1,)]


@pytest.mark.parametrize(
    "damage", [lambda text: text[:-9], lambda text: text.replace("9", "8"), lambda text: "?\n", None]
)
def test_damaged_tasks_are_noticed_and_restored(cli, imported, damage):
    path = Path("run/tasks.jsonl")
    path.write_text(damage(path.read_text())) if damage else path.unlink()
    assert f"tasks.jsonl: it is {'damaged' if damage else 'missing'}" in cli("report", "run").err
    assert "Resuming with 2 of 2" in imported().err
    assert cli("report", "run", "--json").records[0]["solvers"]["programs"]["test"] == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"chosen":[0]', '"chosen":[1]', "line 1 is damaged (`chosen` names"),
        ('"right_attempts":[1]', '"right_attempts":[]', "line 1 is damaged (`attempts` and"),
        ('"990"', '"99|0"', '"99|0" is not a grid'),
    ],
)
def test_a_result_that_makes_no_sense_is_named(cli, imported, old, new, message):
    path = Path("run/results-1.jsonl")
    path.write_text(path.read_text().replace(old, new))
    assert message in cli("export", "run", "--out", "answers.json").err


def test_only_a_run_folder_of_this_format_is_written_to(cli):
    write_files(".", {"programs/mirror.arc": ROW_FLIP, "notes/tasks.jsonl": "mine"})
    same = "bench", "mirror.json", "--programs", "programs", "--out"
    assert "holds other files" in cli(*same, "notes").err
    assert "it is a file" in cli(*same, "notes/tasks.jsonl").err
    assert "give an --out outside it" in cli(*same, "programs/run").err
    assert [path.read_text() for path in Path("notes").iterdir()] == ["mine"]
    cli(*same, "run")
    Path("run/results-1.jsonl").write_text("nonsense\n")
    assert "line 1 is damaged" in cli(*same, "run").err
    Path("run/run.json").write_text('{"format": 2}')
    assert "in format 2; this arcsearch reads up to format 1, so upgrade" in cli(*same, "run").err


def test_steps_are_a_setting_of_the_run(cli):
    Path("run.toml").write_text('tasks = "mirror.json"\nout = "run"\nsteps = 50_000')
    assert cli("bench", "--config", "run.toml").status == 0
    (result,) = results("search").values()
    assert (result.stop, 0 < result.steps < 50_000, result.right_attempts) == ("confident", True, (1,))
    again = "bench", "mirror.json", "--out", "run"
    assert (cli(*again, "--steps", 50_000).status, len(lines("results-1.jsonl"))) == (0, 1)
    assert "steps 50000, not 60000" in cli(*again, "--steps", 60_000).err
    assert "time unset, not 10.0; steps 50000, not unset" in cli(*again).err
