import io
import sys
from pathlib import Path


def test_check_gives_sizes_holes_and_errors_and_goes_on(cli):
    Path("a.arc").write_text("paint(input, red, blue)")
    Path("b.arc").write_bytes("# Enlarge.\r\nscale(input, 3) |> paint(cells(red), ?)\r\n".encode("utf-16"))
    ran = cli("check", ".")
    assert ran.status == 1
    assert ran.out == "b.arc: ok, Grid[h, w] -> Grid[3*h, 3*w]\nb.arc:2:38: hole of type Color\n"
    assert ran.err.startswith("a.arc:1:14: ")
    assert "^^^" in ran.err


def test_a_program_past_a_limit_is_bad_input(cli):
    Path("long.arc").write_text("# " + "x" * 70_000 + "\ninput")
    Path("deep.arc").write_text("[" * 500 + "1" + "]" * 500)
    assert [cli("check", name).status for name in ("long.arc", "deep.arc")] == [2, 2]


def test_fmt_rewrites_only_what_parses(cli):
    Path("a.arc").write_text("# Mirror it.\nflip( input,horizontal )")
    Path("b.arc").write_text("flip(input,")
    assert cli("fmt", "--check", "a.arc")[:2] == (1, "a.arc: not formatted\n")
    assert Path("a.arc").read_text().endswith("horizontal )")
    assert cli("fmt", "b.arc", "a.arc").status == 1
    assert Path("a.arc").read_text() == "# Mirror it.\nflip(input, horizontal)\n"
    assert Path("b.arc").read_text() == "flip(input,"
    assert cli("fmt", "--check", "a.arc").status == 0


def test_fmt_filters_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"scale( input,2 )")))
    assert cli("fmt", "-") == (0, "scale(input, 2)\n", "")
