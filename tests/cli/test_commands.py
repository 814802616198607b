import json
import subprocess
import sys
from pathlib import Path

import pytest


def test_help_imports_nothing_slow():
    script = "import sys; from arcsearch.cli import invoke; invoke(['--help']); print(*sys.modules, file=sys.stderr)"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "solve" in ran.stdout
    assert not {"numpy", "rich", "scipy", "sympy", "lark"} & set(ran.stderr.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve", "Missing argument"),
        ("solve nowhere.json", "nowhere.json: no such file"),
        ("solve mirror.json --time nan", "above 0"),
        ("solve mirror.json --jobs 0", "--jobs"),
        ("solve mirror.json --solver serch", "did you mean `search`"),
        ("solve mirror.json --without nothing", "no mechanism is named"),
        ("solve mirror.json --out nowhere/s.json", "there is no folder nowhere"),
        ("solve mirror.json --out mirror.json", "it holds tasks"),
        ("solve mirror.json --sketch mirror.json", "mirror.json:1:"),
        ("run nowhere.arc mirror.json", "nowhere.arc: cannot read it"),
        ("run mirror.json rule.arc", "the program comes first"),
        ("run - -", "only once"),
        ("check .", "no programs"),
        ("reference piant", "did you mean `paint`"),
        ("eval input mirror.json --pair 4", "has 3 pairs"),
        ("eval - -", "only once"),
        ("show mirror.json --program", "the library has no program"),
        ("show mirror.json --out m.gif", "must end in .svg, .png or .pdf"),
        ("show mirror.json --abstraction conected4", "did you mean `connected4`"),
        ("score mirror.json mirror.json", "this is a task, not a submission"),
    ],
)
def test_bad_input_gets_status_2_and_a_message(cli, arguments, message):
    ran = cli(*arguments.split())
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_score(cli):
    answer = json.loads(Path("mirror.json").read_text())["test"][0]["output"]
    Path("s.json").write_text(json.dumps({"mirror": [{"attempt_1": [[0]], "attempt_2": answer}], "other": []}))
    (record,) = cli("score", "s.json", "mirror.json", "--json").records
    assert (record["pass_at_2"], record["pass_at_1"], record["strict"], record["extra"]) == (1, 0, 1, 1)
    ran = cli("score", "s.json", "mirror.json")
    assert ran.out.splitlines()[0] == "pass@2  100.00%  (1 of 1 task)"
    assert "1 id in the submission" in ran.err


def test_show_lists_objects_within_80_columns(cli, examples):
    ran = cli("show", examples / "largest-piece.json", "--abstraction", "connected4")
    assert "train 1 input: 3 objects on black" in ran.out
    assert ["2", "5,1", "1x1", "1", "azure", "pixel", "0", "bottom", "HVDAC"] in map(str.split, ran.out.splitlines())
    assert max(map(len, ran.out.splitlines())) <= 80


@pytest.mark.parametrize("options", [(), ("--abstraction", "same_color")])
@pytest.mark.parametrize(("name", "start"), [("m.svg", b"<svg"), ("m.PNG", b"\x89PNG")])
def test_show_writes_pictures(cli, name, start, options):
    assert cli("show", "mirror.json", "--out", name, *options).status == 0
    assert Path(name).read_bytes().startswith(start)


def test_show_names_the_background_and_prints_a_library_program(cli):
    assert cli("show", "881/888").out.splitlines()[:2] == ["grid", "background: azure"]
    Path("p.arc").write_text(cli("show", "007bbfb7", "--program").out)
    assert cli("run", "p.arc", "007bbfb7").status == 0


def test_names_stay_text(cli):
    task = json.loads(Path("mirror.json").read_text())
    Path("many.json").write_text(json.dumps({"[red]\x1b[2J": task, "[/b]\x1b[H": {"train": 1}}))
    ran = cli("show", "many.json")
    assert (ran.status, ran.out.splitlines()[0]) == (2, r"[red]\x1b[2J")
    assert r"[/b]\x1b[H" in ran.err


def test_reference(cli):
    assert "Example: flip(input, horizontal)" in cli("reference", "flip").out
    assert "Constants" in cli("reference").out
    assert "Example: path(" in cli("reference", "shortest route").out


def test_show_writes_a_pdf_without_raster_images(cli):
    assert cli("show", "mirror.json", "--out", "mirror.pdf").status == 0
    content = Path("mirror.pdf").read_bytes()
    assert content.startswith(b"%PDF") and b"/Subtype /Image" not in content
