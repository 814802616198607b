import base64
import csv
import io
import json
import re
import zlib
from pathlib import Path

import pytest

from tests.bench.report.runs import FORMULA, MODEL, SEARCH, hostile_run, result, task, usual_run, write_run
from tests.timing import AMPLE


@pytest.fixture
def report(cli):
    usual_run(Path("run"))
    return lambda *options: cli("report", "run", *options)


def test_a_real_run_from_bench_to_report(cli):
    Path("library").mkdir()
    Path("library/mirror.arc").write_text("input")
    options = "--solver", "search", "--programs", "library", "--time", AMPLE, "--out", "run"
    assert cli("bench", "mirror.json", *options).status == 0
    (found,) = cli("report", "run", "--json").records
    assert [solver["train_and_test"] for solver in found["solvers"].values()] == [1, 0]
    assert found["coverage"]["only"]["search"] == ["mirror"]


def test_json(report):
    (found,) = report("--json").records
    counts = [found["solvers"]["model"][key] for key in ("tasks", "train", "test", "train_and_test", "any_candidate")]
    assert counts == [4, 4, 2, 2, 3] and all(type(count) is int for count in counts)
    assert found["solvers"]["search"]["cost"]["usage"]["input_tokens"] == 0


def test_the_terminal_fits_its_width_and_cuts_nothing(report, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    ran = report()
    assert (ran.status, ran.err) == (0, "")
    assert max(map(len, ran.out.splitlines())) <= 50
    assert re.search(r"^model +75\.0 \[30\.1, 95\.4\] +75\.0 \[30\.1, 95\.4\]$", ran.out, re.MULTILINE)
    assert re.search(r"^execution ratio +0\.722$", ran.out, re.MULTILINE)


def test_csv(report):
    rows = list(csv.DictReader(io.StringIO(report("--csv", "-").out)))
    assert [row["solver"] + row["task"] for row in rows] == [s + t for s in ("search", "model") for t in "abcd"]
    assert (rows[2]["pass_at_2"], rows[2]["mean_cells"], rows[2]["category"]) == ("0.5", "36.0", "paint")
    assert (rows[4]["cost"], rows[4]["program"], rows[4]["tool_calls"]) == ("0.5", "x = 1", "2")


def test_solvers_can_be_chosen_and_ordered(report):
    (found,) = report("--json", "--solver", "model", "--solver", "search").records
    assert (list(found["solvers"]), found["baseline"]) == (["model", "search"], "model")


@pytest.mark.parametrize(
    "text",
    ["id,category\na,one\nb, one\n\nc,two\n", "a\tone\nb\tone\nc.json\ttwo", '{"one": ["a", "b"], "c": "two"}'],
)
def test_categories_from_a_file(report, text):
    Path("kinds").write_text(text)
    assert report("--json", "--categories", "kinds").records[0]["categories"] == {"(none)": 1, "one": 2, "two": 1}


@pytest.mark.parametrize(
    ("options", "kinds", "message"),
    [
        (["elsewhere"], "", "elsewhere: not a run folder"),
        (["--baseline", "best"], "", "there are search, model"),
        (["--solver", "best"], "", "no solver named"),
        (["--json", "--csv", "-"], "", "both go to standard output"),
        (["--html", "no/page.html"], "", "there is no folder"),
        (["--csv", "run/results-1.jsonl"], "", "belongs to a run"),
        (["--csv", "same", "--html", "same"], "", "other outputs"),
        (["--out", "kinds"], "", "cannot make this folder"),
        (["--task", "a"], "", "give --out"),
        (["--task", "e", "--out", "paper"], "", "no task named"),
        (["--categories", "kinds"], "a\n", "line 1: expected a task id"),
        (["--categories", "kinds"], "a,x\na,y", "two categories"),
        (["--categories", "kinds"], "z,x", "none of these tasks"),
        (["--categories", "kinds"], '{"a": 1}', "expected a category"),
    ],
)
def test_bad_input_gets_one_message(report, options, kinds, message):
    Path("kinds").write_text(kinds)
    ran = report(*options)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


def test_a_run_with_nothing_to_score_still_has_a_report(cli):
    write_run(Path("run"), [task("a", answered=False)], [(SEARCH, [result("a", (None,))]), (MODEL, [])])
    ran = cli("report", "run", "--html", "page.html", "--csv", "rows.csv")
    assert ran.status == 0 and "n/a" in ran.out
    assert "Wrote page.html" in ran.err
    assert "search: 1 task without test outputs" in ran.err and "model: 1 task not run yet" in ran.err
    assert [row["status"] for row in csv.DictReader(Path("rows.csv").read_text().splitlines())] == [
        "unscored",
        "absent",
    ]


def test_text_stays_text_in_every_file(cli):
    hostile_run(Path("run"))
    ran = cli("report", "run", "--out", "paper", "--csv", "paper.csv", "--html", "page.html", "--no-conversations")
    assert ran.status == 0
    assert "\x1b" not in ran.out + ran.err and r"\x1b[31m[bold]" in ran.out

    tables = (path.read_text(encoding="utf-8") for path in (Path("paper.csv"), *Path("paper").glob("*.csv")))
    cells = {cell for table in tables for row in csv.reader(io.StringIO(table)) for cell in row}
    assert {f"'{FORMULA}", "'@SUM(1)", "'+cmd|x", "'\t-1+1", "-66.7"} <= cells
    assert all(re.fullmatch(r"[+-][\d.]+", cell) for cell in cells if cell.lstrip().startswith(tuple("=+-@")))

    latex = Path("paper/scores.tex").read_text(encoding="utf-8")
    assert (
        r"\textless{}/" in latex
        and r"\textbackslash{}" in latex
        and "<" not in latex
        and "$" not in latex.replace(r"\$", "")
    )
    assert Path("paper/coverage.pdf").read_bytes().startswith(b"%PDF")
    assert b"<img" not in Path("paper/scores.svg").read_bytes()

    page = Path("page.html").read_text(encoding="utf-8")
    assert "<img src=x" not in page and "\x1b" not in page and "the rules" not in page
    details = [
        json.loads(zlib.decompress(base64.b64decode(each))) for each in re.findall(r'"detail-\d+">([^<]+)', page)
    ]
    assert [detail["transcripts"] for detail in details] == [[None, None]] * 3
