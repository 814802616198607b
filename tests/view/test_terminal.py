import io

import numpy as np
import pytest
from rich.console import Console
from rich.text import Text

from arcsearch.view.panels import Panel, comparison, grid_panel
from arcsearch.view.terminal import PanelRow


def drawn(panels, width=80, **options):
    console = Console(file=io.StringIO(), width=width, _environ=options.pop("environ", {}), **options)
    console.print(PanelRow(panels))
    return console.file.getvalue()


def noise(height, width):
    return np.random.default_rng(0).integers(0, 10, (height, width)).astype(np.int8)


def test_a_comparison_reads_without_color():
    expected, actual = np.array([[1, 0], [0, 2]], np.int8), np.array([[1, -1], [0, 2]], np.int8)
    assert drawn(comparison(expected, actual)).splitlines() == [
        "expected 2x2   actual 2x2   difference",
        "1 .            1 _          . x",
        ". 2            . 2          . .",
    ]


@pytest.mark.parametrize("color_system", [None, "standard", "256", "truecolor"])
@pytest.mark.parametrize("size", [(3, 3), (30, 30), (1, 93), (5, 256)])
def test_no_line_is_wider_than_the_terminal(size, color_system):
    text = drawn([grid_panel("a", noise(*size))] * 3, force_terminal=True, color_system=color_system)
    assert max(len(line) for line in Text.from_ansi(text).plain.splitlines()) <= 80


def test_a_wide_grid_is_cut_into_bands_and_loses_no_cell():
    grid = noise(1, 170)
    lines = drawn([Panel("in", grid)]).splitlines()
    assert lines[::2] == ["in, columns 1-80", "in, columns 81-160", "in, columns 161-170"]
    assert "".join(lines[1::2]).replace(".", "0") == "".join(map(str, grid[0]))


def test_no_color_and_sixteen_colors_both_give_digits():
    panel = Panel("", np.array([[2, 9]], np.int8))
    for options in ({"color_system": "truecolor", "environ": {"NO_COLOR": "1"}}, {"color_system": "standard"}):
        assert Text.from_ansi(drawn([panel], force_terminal=True, **options)).plain.split() == ["2", "9"]


def test_full_color_paints_the_cells():
    text = Text.from_ansi(
        drawn([Panel("", np.array([[2, 9]], np.int8))], force_terminal=True, color_system="truecolor")
    )
    assert [span.style.bgcolor.name for span in text.spans] == ["#f93c31", "#921231"]


def test_narrow_cells_put_two_rows_on_a_line():
    panel = Panel("", np.array([[2] * 50, [9] * 50, [4] * 50], np.int8))
    spans = Text.from_ansi(drawn([panel], force_terminal=True, color_system="truecolor")).spans
    assert [str(span.style) for span in spans] == ["#f93c31 on #921231", "#ffdc00"]


def test_a_caption_stays_text():
    assert drawn([Panel("[red]\x1b[2J:smile:", noise(1, 1))]).splitlines()[0] == r"[red]\x1b[2J:smile:"
