"""No command's output replaces a file that cannot be made again."""

import json
from pathlib import Path

import pytest

import arcsearch

WRITERS = [
    "solve mirror.json --steps 500 --out",
    "report run --csv",
    "report run --html",
    "export run --layout kaggle --out",
    "merge run --layout kaggle-2020 --out",
    "train mirror.json --out",
]


@pytest.fixture
def run(cli):
    assert cli("bench", "mirror.json", "--steps", 500, "--jobs", 1, "--out", "run").status == 0


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize("writer", WRITERS)
def test_tasks_answers_programs_and_runs_are_kept(cli, writer):
    Path("mirror.arc").write_text("flip(input, horizontal)")
    Path("mine.py").write_text("import arcsearch")
    Path("study.toml").write_text("sample = 5")
    Path("x_challenges.json").write_text(json.dumps({"mirror": json.loads(Path("mirror.json").read_text())}))
    Path("x_solutions.json").write_text(json.dumps({"mirror": [[[1]]]}))
    for name in ("mirror.json", "x_solutions.json", "mirror.arc", "mine.py", "study.toml", "run/run.json"):
        before = Path(name).read_bytes()
        ran = cli(*writer.split(), name)
        assert (ran.status, f"error: {name}: " in ran.err, Path(name).read_bytes()) == (2, True, before)


@pytest.mark.parametrize("option", ["--sketch", "--helpers"])
def test_a_file_that_is_read_is_kept_whatever_its_name(cli, option):
    Path("mine.txt").write_text(text := "let kept(grid: Grid) = grid\ninput")
    ran = cli("solve", "mirror.json", "--steps", 500, option, "mine.txt", "--out", "./mine.txt")
    assert (ran.status, "one of the sources" in ran.err, Path("mine.txt").read_text()) == (2, True, text)


@pytest.mark.usefixtures("run")
def test_the_python_interface_keeps_them_too():
    with pytest.raises(arcsearch.InputError, match="belongs to a run"):
        arcsearch.solve_all("mirror.json", steps=500, out="run/run.json")


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize("writer", WRITERS[:-1])
def test_an_earlier_output_is_replaced(cli, writer):
    assert [cli(*writer.split(), "output").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(("name", "is_warned"), [("s.csv", True), ("s.arc", True), ("s.json", False)])
def test_a_submission_under_a_misleading_name_gets_a_warning(cli, name, is_warned):
    ran = cli("solve", "mirror.json", "--steps", 500, "--out", name)
    assert ("whatever its name" in ran.err, list(json.loads(Path(name).read_text()))) == (is_warned, ["mirror"])


@pytest.mark.usefixtures("run")
def test_a_run_is_not_scored_as_a_submission(cli):
    ran = cli("score", "run", "mirror.json")
    assert (ran.status, ran.out, "`report` scores it" in ran.err) == (2, "", True)
