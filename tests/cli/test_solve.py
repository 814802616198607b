import json
import math
import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from arcsearch.cli.commands.solve import make_context
from arcsearch.search.context import Context
from tests.search.symbolic import puzzles
from tests.search.symbolic.test_mechanisms import PUZZLES
from tests.timing import AMPLE, CONTRADICTION


def noise_task(seed):
    pick = random.Random(seed).choices
    pairs = [{key: [pick(range(10), k=9) for _ in range(9)] for key in ("input", "output")} for _ in range(4)]
    return {"train": pairs[:3], "test": pairs[3:]}


@pytest.mark.usefixtures("counted_clock")
def test_the_demo_shows_a_program_and_its_verdict(cli, examples):
    ran = cli("solve", examples / "fill-the-pens.json")
    assert (ran.status, ran.err) == (0, "")
    assert "This program fits 3 of 3 training pairs" in ran.out
    assert ran.out.endswith("test: right\n")


def test_reported_programs_give_the_same_grids_when_run(cli):
    (record,) = cli("solve", "mirror.json", "--json", "--time", AMPLE).records
    assert {"confidence", "confident", "stage", "seconds"} <= set(record)
    assert record["attempts"][0][0] == [[9, 0, 0, 8], [0, 1, 2, 2]] != record["attempts"][0][1]
    for program in record["programs"]:
        Path("p.arc").write_text(program["source"])
        assert cli("run", "p.arc", "mirror.json", "--json").records[0]["programs"] == [
            program | {"stage": "", "parts": []}
        ]


def test_steps_give_the_same_records_whatever_the_jobs(cli):
    Path("noise.json").write_text(json.dumps(noise_task(0)))
    alone, together = (cli("solve", ".", "--steps", 2_000, "--json", "--jobs", jobs).records for jobs in (1, 2))
    assert [each | {"seconds": 0} for each in alone] == [each | {"seconds": 0} for each in together]
    assert (alone[1]["stop"], 2_000 <= alone[1]["steps"] < 3_000) == ("steps", True)


@pytest.mark.parametrize(("seconds", "steps", "allowed"), [(None, None, 10), (None, 5, math.inf), (3, 5, 3)])
def test_steps_alone_replace_the_default_time(seconds, steps, allowed):
    assert make_context(seconds, steps, (), None) == Context(allowed, steps=steps)


def test_explain_tells_the_stop_the_nearest_miss_and_the_work(cli):
    Path("p.json").write_text(json.dumps(noise_task(0)))
    missed = cli("solve", "p.json", "--steps", 3_000, "--explain").out
    for words in ("its steps ran out", "nearest miss", "of 243 cells", "first look", "Left out for size"):
        assert words in missed
    (record,) = cli("solve", "p.json", "--steps", 3_000, "--explain", "--json").records
    assert sum(each["steps"] for each in record["work"]) == pytest.approx(record["steps"], rel=0.02)


def test_explain_and_json_name_the_mechanism_of_each_part(cli):
    puzzle, expected = puzzles.made(*PUZZLES["slides"])
    train = [{"input": pair.input.tolist(), "output": pair.output.tolist()} for pair in puzzle.train]
    Path("p.json").write_text(json.dumps({"train": train, "test": [{"input": puzzle.test[0].tolist()}]}))
    command = "solve", "p.json", "--steps", puzzles.soonest(puzzle, expected)[1], "--explain"
    parts = cli(*command, "--json").records[0]["programs"][0]["parts"]
    (text,) = [each["text"] for each in parts if each["mechanism"] == "slides"]
    assert "slide(" in text and f"slides {text[:20]}" in " ".join(cli(*command).out.split())


def test_a_guess_is_called_a_guess(cli):
    Path("odd.json").write_text(json.dumps(CONTRADICTION))
    ran = cli("solve", "odd.json", "--time", 0.2)
    assert (ran.status, "guess" in ran.out) == (0, True)


def test_a_folder_with_a_bad_file_is_solved_in_order_and_scored(cli):
    Path("bad.json").write_text("{")
    Path("a-contradiction.json").write_text(json.dumps(CONTRADICTION))
    ran = cli("solve", ".", "--steps", 40_000, "--jobs", 2, "--out", "s.json")
    assert (ran.status, "bad.json" in ran.err) == (2, True)
    assert ran.out.index("a-contradiction  guess") < ran.out.index("mirror  fits 2 of 2")
    assert "pass@2   50.00%  (1 of 2 tasks)" in ran.out
    assert cli("score", "s.json", ".", "--json").records[0]["pass_at_2"] == 0.5


def start_solving(count, *options):
    tasks = {"first": json.loads(Path("mirror.json").read_text())} | {f"n{n}": noise_task(n) for n in range(count - 1)}
    Path("tasks.json").write_text(json.dumps(tasks))
    command = [sys.executable, "-m", "arcsearch", "solve", "tasks.json", "--json", "--out", "s.json", *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True)


@pytest.mark.skipif(os.name != "posix", reason="sends signals to a process group")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_a_complete_submission(cli, stop):
    with start_solving(300, "--jobs", "2", "--time", str(AMPLE)) as process:
        first = json.loads(process.stdout.readline())
        os.killpg(process.pid, stop)
        _, err = process.communicate(timeout=AMPLE)
    submission = json.loads(Path("s.json").read_text())
    assert (process.returncode, "Traceback" in err, len(submission)) == (130, False, 300)
    assert submission["first"][0]["attempt_1"] == first["attempts"][0][0]
    assert all(entry["attempt_1"] != entry["attempt_2"] for (entry,) in submission.values())


def test_the_submission_is_finished_when_the_reader_leaves(cli):
    with start_solving(3, "--jobs", "1", "--time", "0.1") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("Wrote s.json\n", 0)
    assert len(json.loads(Path("s.json").read_text())) == 3
