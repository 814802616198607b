import json
import re
import time
from pathlib import Path

import pytest


def run(cli, source, *options):
    Path("p.arc").write_text(source)
    return cli("run", "p.arc", "mirror.json", *options)


def test_a_right_program(cli):
    ran = run(cli, "flip(input, horizontal)")
    assert (ran.status, ran.out) == (0, "mirror  fits 2 of 2  test: right\nbackground: black\n")
    assert run(cli, "flip(input, horizontal)", "--all").out.count(": right\ninput") == 3


def test_only_wrong_pairs_and_those_without_an_answer_are_drawn(cli):
    pairs = [{"input": [[8, 8, n % 2]], "output": [[8, 8, 0]]} for n in range(14)]
    Path("mirror.json").write_text(json.dumps({"train": pairs, "test": [pairs[0], {"input": [[2]]}]}))
    out = run(cli, "let background = red\ninput").out
    assert re.findall(r"(?m)^(t\w+ \d+):", out) == [*(f"train {n}" for n in (2, 4, 6, 8, 10)), "test 2"]
    assert "2 more wrong pairs; --all" in out
    assert "; azure in train 2, train 4, train 6, train 8 and 3 more; red in test 2, but line 1 sets its own" in out


def test_a_wrong_program_shows_the_difference(cli):
    ran = run(cli, "input")
    assert ran.status == 1
    assert ran.out.splitlines()[:7] == [
        "mirror  fits 0 of 2  test: wrong in 6 cells",
        "background: black",
        "",
        "train 1: wrong in 2 cells",
        "input 2x3   expected 2x3   actual 2x3   difference",
        "1 2 .       . 2 1          1 2 .        x . x",
        ". 3 .       . 3 .          . 3 .        . . .",
    ]


def test_json(cli):
    (record,) = run(cli, "flip(input, vertical)", "--json").records
    output = [[2, 2, 1, 0], [8, 0, 0, 9]]
    assert record["programs"] == [
        {"language": "dsl", "source": "flip(input, vertical)", "train_passed": 0, "train_total": 2, "outputs": [output]}
        | {"copied": False, "error_class": None, "stage": "", "parts": []}
    ]
    assert record["attempts"][0][0] == output != record["attempts"][0][1]


def test_a_run_time_error_names_the_pair_and_the_expression(cli):
    source = "crop(input, parts(cells(blue))[0])"
    ran = run(cli, source)
    assert ran.status == 1
    assert "train 2: failed\np.arc:1:13: `parts(cells(blue))[0]`: the list is empty" in ran.out
    assert list(run(cli, source, "--json").records[0]["errors"]) == ["train 2"]


def test_a_program_that_cannot_run_is_wrong(cli):
    for source, message in [("flip(input, ?)", "solve --sketch"), ("flip(input", "p.arc:1:")]:
        ran = run(cli, source)
        assert (ran.status, ran.out) == (1, "")
        assert message in ran.err


def test_trace_draws_each_step(cli):
    source = "input |> paint(cells(red), blue) |> recolor(objects(input), green)"
    out = run(cli, source, "--trace").out
    assert "1:16 cells(red)\n= Mask: 1 of 2x3 cells\n. # .\n. . .\n" in out
    assert "= List[Object]: " in out
    trace = run(cli, source, "--pair", 3, "--json").records[0]["trace"]
    assert (trace["pair"], trace["steps"][0]["value"]) == ("test 1", "2 of 2x4 cells")
    assert run(cli, source, "--pair", 4).status == 2


LOOP = "let ink(n: Int) = [red, blue, green, gray, azure][n]\n"
LOOP += "fold(input, range(%d), (g, n) => paint(g, cells((0, n)), ink(n)))"


def test_trace_opens_one_round_and_folds_the_others(cli):
    lines = run(cli, LOOP % 5, "--round", 2).out.splitlines()
    assert lines[1] == "Trace of train 1, whose background is black"
    start = lines.index("| round 1 of 5: g = a 2x3 grid, n = 0  gives a 2x3 grid")
    assert lines[start + 1 : start + 6] == [
        "| round 1",
        "| 2 2 .",
        "| . 3 .",
        "| round 2 of 5: g = a 2x3 grid, n = 1",
        "| | 2:48 (0, n)  = Vector: (0, 1)",
    ]
    assert "| | | ink: n = 1" in lines
    assert "| round 3   round 5" in lines


def test_a_failure_in_a_loop_names_its_round_and_the_trace_opens_it(cli):
    assert "in round 6 of `fold` at 2:1, with g = a 2x3 grid, n = 5" in run(cli, LOOP % 9).out
    assert "| round 6 of 6: g = a 2x3 grid, n = 5\n| | 2:48" in run(cli, LOOP % 9, "--trace").out
    trace = run(cli, LOOP % 9, "--trace", "--json").records[0]["trace"]
    assert [step["text"] for step in trace["steps"]] == ["range(9)"]
    last = trace["failed"]["calls"][0]["rounds"][-1]
    assert (last["number"], last["value"], last["steps"][-1]["text"]) == (6, None, "ink(n)")


def test_at_follows_one_expression_through_the_rounds(cli):
    out = run(cli, LOOP % 3, "--at", "2:59", "--round", 3).out
    assert "2:57 ink(n)  has 3 values\n2 values left out\nround 3 of `fold` at 2:1: g = a 2x3 grid, n = 2\n" in out
    found = run(cli, LOOP % 3, "--at", "2:59", "--json").records[0]["trace"]["at"]
    assert [(each["value"], each["within"][0]["number"]) for each in found["values"]] == [(2, 1), (1, 2), (3, 3)]
    assert [run(cli, LOOP % 3, "--at", place).status for place in ("9:1", "here")] == [2, 2]


@pytest.mark.parametrize(
    "text", ["[[1, 0], [2, 3]]", '["10", "23"]', "10\r\n23\r\n", "1 .\n2 3", "1,0\n2,3\n", "10/23"]
)
def test_a_program_runs_on_a_bare_grid(cli, text):
    Path("p.arc").write_text("flip(input, horizontal)")
    Path("grid.txt").write_text(text)
    for spec in ["grid.txt"] if "\n" in text else ["grid.txt", text]:
        (record,) = cli("run", "p.arc", spec, "--json").records
        assert record["programs"][0]["outputs"] == [[[0, 1], [3, 2]]]
    ran = cli("run", "p.arc", "grid.txt")
    assert (ran.status, ran.out.splitlines()[-2:]) == (0, ["1 .         . 1", "2 3         3 2"])


@pytest.mark.parametrize(
    ("text", "message"),
    [("12/3", "row 2: its length is 1"), ("1 10/2 3", "column 2: expected a color"), ("[[1", "cut off")],
)
def test_a_bad_bare_grid_is_refused(cli, text, message):
    Path("p.arc").write_text("input")
    ran = cli("run", "p.arc", text)
    assert ran.status == 2 and message in ran.err


def test_watch_outlives_mistakes_and_runs_after_each_save(cli, monkeypatch):
    def edits():
        yield Path("p.arc").unlink()
        yield Path("p.arc").write_text("flip(input, horizontal)")
        raise KeyboardInterrupt

    saves = edits()
    monkeypatch.setattr(time, "sleep", lambda _: next(saves))
    ran = run(cli, "flip(input,", "--watch")
    assert (ran.status, ran.out.splitlines()[-2]) == (130, "mirror  fits 2 of 2  test: right")
    assert ran.err.count("Watching") == 3


@pytest.mark.parametrize(
    ("option", "file", "versions"),
    [
        ("--helpers", "kit.arc", ["let mine(g: Grid) = " + body for body in ("flip(", "g", "flip(g, horizontal)")]),
        (
            "--plugin",
            "kit.py",
            [
                f'import arcsearch\n@arcsearch.primitive("mine(g: Grid) -> Grid", "Mine.")\ndef mine(g): return {body}'
                for body in ("g[", "g", "g[:, ::-1]")
            ],
        ),
    ],
)
def test_watch_reads_helpers_and_plugins_again(cli, monkeypatch, option, file, versions):
    def edits():
        for text in versions[1:]:
            yield Path(file).write_text(text)
        raise KeyboardInterrupt

    saves = edits()
    monkeypatch.setattr(time, "sleep", lambda _: next(saves))
    Path(file).write_text(versions[0])
    ran = run(cli, "mine(input)", option, file, "--watch")
    assert file in ran.err and ran.err.count("Watching") == 3
    assert [line.split()[2] for line in ran.out.splitlines() if " fits " in line] == ["0", "2"]


def test_watch_sees_a_task_saved_in_a_folder(cli, monkeypatch):
    Path("tasks").mkdir()
    task = Path("mirror.json").rename("tasks/mirror.json")
    Path("p.arc").write_text("flip(input, horizontal)")

    def edits():
        yield task.write_text(task.read_text() + "\n")
        raise KeyboardInterrupt

    saves = edits()
    monkeypatch.setattr(time, "sleep", lambda _: next(saves))
    assert cli("run", "p.arc", "tasks", "--watch").out.count("fits 2 of 2") == 2
