from pathlib import Path

import numpy as np
import pytest

import arcsearch
from arcsearch.api.keywords import ModelKeywords, PromptKeywords, checked
from arcsearch.cli.arguments import group as commands

ROOT = Path(__file__).parents[2]
TASK = {"train": [{"input": np.array([[1, 2]]), "output": [[2, 1]]}], "test": [{"input": [[3, 0]]}]}


def test_every_public_name_exists():
    assert all(callable(getattr(arcsearch, name)) for name in arcsearch.__all__)
    assert not hasattr(arcsearch, "np")


def test_grids_are_arrays_that_draw_themselves():
    grid = arcsearch.parse("flip(input, horizontal)")([[1, 2]])
    assert grid.tolist() == [[2, 1]]
    assert grid._repr_svg_().startswith("<svg")
    assert grid[0]._repr_svg_() is None
    assert (type(grid == 1), type(grid.sum())) == (np.ndarray, np.int64)


def test_results_draw_themselves_and_comments_stay_text():
    result = arcsearch.run("# <script>\nflip(input, horizontal)", TASK)
    assert (result.fits, result.outputs[0].tolist(), result.errors) == (True, [[0, 3]], {})
    assert "&lt;script&gt;" in result._repr_html_()
    assert result.task._repr_svg_().startswith("<svg")
    assert "<svg" in arcsearch.solve(TASK, time=0.1)._repr_html_()


def test_a_trace_stops_at_the_error():
    trace = arcsearch.parse("crop(input, parts(cells(gray))[0])").trace([[1]])
    assert ([text for text, _ in trace.steps], trace.result) == (["cells(gray)", "parts(cells(gray))"], None)
    assert "the list is empty" in trace._repr_html_()


def test_mistakes_raise_our_errors():
    with pytest.raises(arcsearch.DslError, match=r"line 1, column 1.*\n 1 \| inptu\n   \| \^{5}"):
        arcsearch.parse("inptu")
    with pytest.raises(arcsearch.InputError, match="expected a program's text"):
        arcsearch.run(Path("rule.arc"), TASK)
    with pytest.raises(arcsearch.DslError, match="This is a file's name"):
        arcsearch.solve(TASK, sketch=str(ROOT / "programs" / "25ff71a9.arc"))
    with pytest.raises(arcsearch.InputError, match="use load_all"):
        arcsearch.load(ROOT / "examples")
    with pytest.raises(arcsearch.InputError, match="above 0"):
        arcsearch.solve(TASK, time=0)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"time": "2"}, "time: expected a number"),
        ({"temperature": "hot"}, "temperature: cannot use 'hot'"),
        ({"language": "rust"}, "language: cannot use 'rust'"),
        ({"price": (1, 2, 3, 4)}, "is not a price"),
        ({"sample": 3}, "no option `sample`.*`samples`"),
    ],
)
def test_a_bad_keyword_is_named(keywords, message):
    with pytest.raises(arcsearch.InputError, match=message):
        arcsearch.solve(TASK, model="any", base_url="http://127.0.0.1:1/v1", **keywords)


def test_the_keywords_are_the_options_of_the_command_line():
    def options(command):
        return {each.name for each in commands.arcsearch.commands[command].params} - {"specs", "as_json", "solver"}

    own = {"seconds", "deadline", "plugin", "helpers", "steps", "explain", "jobs", "out", "sketch", "without", "model"}
    assert set(ModelKeywords.__annotations__) == options("solve") - own
    assert set(PromptKeywords.__annotations__) == options("prompt") - own
    assert checked({"top_k": np.int64(3), "cache_dir": Path("a"), "api": None}, ModelKeywords) == {
        "top_k": 3,
        "cache_dir": "a",
    }


def test_steps_limit_a_search_and_the_solution_tells_of_it():
    solution = arcsearch.solve("00d62c1b", steps=np.int64(50))
    assert (solution.stop, solution.steps >= 50, solution.parts) == ("steps", True, [])
    for steps in (0, 2.5, "9", 10**400):
        with pytest.raises(arcsearch.InputError, match="steps: expected a whole number"):
            arcsearch.solve("00d62c1b", steps=steps)
