import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


def solve_with(weights):
    command = [sys.executable, "-m", "arcsearch", "solve", "mirror.json", "--json", "--steps", "3000"]
    return subprocess.run(command, env=os.environ | {"ARCSEARCH_WEIGHTS": weights}, capture_output=True, text=True)


@pytest.fixture
def mine(cli):
    Path("mine").mkdir()
    Path("mine/mirror.arc").write_text("flip(input, horizontal)")
    return "--programs", "mine", "--out", "w.json", "--steps", 3000


def test_the_search_runs_on_weights_from_a_users_programs(cli, mine):
    ran = cli("train", "mirror.json", *mine)
    assert (ran.status, ran.out) == (
        0,
        "Learned from 1 program and 1 task, 1 of them solved, and from 1 variation of those\n",
    )
    assert set(json.loads(Path("w.json").read_text())["words"]) == {"flip: Grid", "Axis: Axis"}
    assert json.loads(solve_with("w.json").stdout)["programs"][0]["train_passed"] == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{}", "w.json, which is no file from `arcsearch train`"),
        ('{"format": 1, "columns": []}', "w.json, which is no file from `arcsearch train`"),
        ('{"format": 2, "networks": []}', "a newer arcsearch wrote it in format 2"),
        (None, "ARCSEARCH_WEIGHTS: w.json: "),
    ],
)
def test_a_file_that_holds_no_usable_weights_is_refused(cli, text, cause):
    if text:
        Path("w.json").write_text(text)
    ran = solve_with("w.json")
    assert ran.returncode == 2 and cause in ran.stderr


def test_bad_input_is_refused_before_any_search(cli, mine):
    task = json.loads(Path("mirror.json").read_text())
    del task["test"][0]["output"]
    Path("open.json").write_text(json.dumps(task))
    assert "needs the test outputs" in cli("train", "open.json", *mine).err
    assert "at least as many tasks" in cli("train", "mirror.json", *mine, "--folds", 2).err
    Path("mine/bad.arc").write_text("flop(input)")
    ran = cli("train", "mirror.json", *mine)
    assert (ran.status, "bad.arc:1:1" in ran.err, Path("w.json").exists()) == (1, True, False)
