import errno
import json
import os
import signal
from pathlib import Path

import pytest

from arcsearch.bench.run_folder import RunFolder
from arcsearch.bench.spending import RunLedger
from tests.cli.benching import ROW_FLIP, at, lines, results, start, wait_until, write_files, write_tasks
from tests.llm.server import Fail, Hang, Say, ScriptedServer
from tests.search.guided.stage import code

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
    assert [each.right for each in results("direct-code").values()] == [(None,), (1,), (1,)]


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
        assert "`direct-code`, which is now left out" in cli(*command(server, solver="cot")).err
        assert "1 of its 2 are now left out" in cli(*command(server, "--sample", 1)).err
        Path("many.json").write_text(Path("many.json").read_text().replace("[9, 9, 1]", "[9, 9, 2]"))
        assert "same names but with other grids" in cli(*command(server)).err
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


def test_a_column_may_be_added_and_one_that_finished_nothing_may_be_corrected(cli):
    write_tasks(1)
    with ScriptedServer([Fail(400, "bad temperature"), RIGHT]) as server:
        assert cli(*command(server, "--temperature", 9)).status == 3
        assert cli(*command(server, "--temperature", 1)).status == 0
        assert cli(*command(server, "--temperature", 1, "--model", "other")).status == 0
    assert [each.name for each in RunFolder(Path("run")).manifest.columns] == ["direct-code", "direct-code/other"]
    assert len(server.requests) == 3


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
    assert "this run has format 2" in cli(*same, "run").err
