"""`run/` was written by version 0.1.0 from `inputs/`, and `run_output/` is what that version made of it.

Every later version must read all of it: never edit or remake them. A scripted server wrote the replies.
"""

import csv
import io
import json
import re
import shutil
from pathlib import Path

import msgspec
import pytest

from arcsearch.bench.store.run_folder import RunFolder
from arcsearch.cli import invoke
from tests.llm.server import ScriptedServer
from tests.released.pins import HERE, differences, released


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs beside a copy of the run, and gives what was printed."""
    for name in ("run", "inputs"):
        shutil.copytree(HERE / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        assert invoke(arguments) == 0, capsys.readouterr().err
        return capsys.readouterr().out

    return run


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_every_stored_field_is_read():
    run = RunFolder(HERE / "run")
    read = {"tasks.jsonl": run.tasks}
    for number, column in enumerate(run.manifest.columns, 1):
        read[f"results-{number}.jsonl"] = list(run.results(column.name).values())
        read[f"conversations-{number}.jsonl"] = list(run.transcripts(column.name).values())
    assert not differences(released("run/run.json"), json.loads(msgspec.json.encode(run.manifest)))
    for path in {*run.path.glob("*.jsonl")} - {run.path / "spending.jsonl"}:
        assert not differences(records(path.read_text("utf-8")), json.loads(msgspec.json.encode(read[path.name])))


def test_the_report_has_the_same_figures(command):
    assert not differences(released("run_output/report.json"), json.loads(command("report", "run", "--json")))


def test_the_csv_has_the_same_columns_and_cells(command):
    old, new = (HERE / "run_output/report.csv").read_text("utf-8"), command("report", "run", "--csv", "-")
    assert not differences(*(list(csv.DictReader(io.StringIO(text, newline=None))) for text in (old, new)))


def test_answers_and_conversations_come_out_the_same(command):
    command("export", "run", "--solver", "search", "--out", "answers.json")
    assert json.loads(Path("answers.json").read_text()) == released("run_output/answers.json")
    (talk,) = records(command("conversations", "run", "--task", "mirror", "--json"))[:1]
    assert not differences(released("run_output/conversation.json"), talk)


def test_it_resumes_from_its_settings_file_and_remembers_what_it_spent(command, capsys):
    with ScriptedServer(["```python\ndef transform(grid):\n    return grid[::-1]\n```"]) as server:
        resume = (
            "bench",
            "--config",
            "inputs/study.toml",
            "--base-url",
            server.url,
            "--cache-dir",
            "cache",
            "--unconfined",
        )
        command(*resume, "--token-budget", str(released("run_output/spent.json")))
        assert not server.requests
        command(*resume)
    solvers = json.loads(command("report", "run", "--json"))["solvers"]
    assert (len(server.requests), solvers["refine-code"]["test"], solvers["refine-code"]["unfinished"]) == (1, 2, 0)


def test_resuming_says_which_solvers_have_changed(command, capsys):
    with ScriptedServer(["```python\ndef transform(grid):\n    return grid[::-1]\n```"]) as server:
        resume = ["bench", "--config", "inputs/study.toml", "--base-url", server.url, "--cache-dir", "cache"]
        for _ in range(2):
            assert invoke([*resume, "--unconfined"]) == 0
            told = re.findall(r"(\S+) was begun by release 0\.1", " ".join(capsys.readouterr().err.split()))
            assert told == ["search", "agent", "refine-code", "kaar"]
