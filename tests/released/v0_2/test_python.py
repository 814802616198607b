"""A script written against release 0.2, using what it added to the Python interface. It must keep running."""

import json

import pytest

import arcsearch
from tests.released.pins import HERE
from tests.timing import AMPLE

ONE, PLUGIN = HERE / "inputs/one.json", HERE / "v0_2/plugin.py"
FLIP = "input |> flip(horizontal)"
NAMES = "Model Pair Puzzle Run Score Undefined benchmark open_run primitive score solve_all solver"


def test_the_names():
    assert {*NAMES.split()} <= set(arcsearch.__all__)


def test_searching_in_steps():
    found = arcsearch.solve(ONE, steps=3000)
    assert (found.verified, found.failure, found.stop in ("confident", "steps", "exhausted")) == (True, None, True)
    assert (type(found.steps), type(found.parts)) == (int, list)
    assert found.task.train[0].input.tolist() == [[1, 2, 0], [0, 3, 0]]


def test_running_a_function():
    result = arcsearch.run(lambda grid: grid[:, ::-1], ONE)
    assert (result.fits, result.program, result.outputs[0].tolist()) == (True, None, [[9, 0, 8]])
    assert (arcsearch.run(FLIP, ONE).source.strip(), arcsearch.run(FLIP, ONE).language) == (FLIP, "dsl")


def test_solving_and_scoring_many(tmp_path):
    solutions = arcsearch.solve_all(tasks=[ONE], steps=3000, jobs=1, out=tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["one"][0]["attempt_1"] == [[9, 0, 8]]
    for score in (arcsearch.score(answers=solutions), arcsearch.score(tmp_path / "out.json", tasks=ONE)):
        assert (score.pass_at_2, score.pass_at_1, score.strict) == (1, 1, 1)


def test_a_study(tmp_path):
    columns = [{"solver": "search"}, {"name": "plain", "without": "habits"}]
    arcsearch.benchmark(tasks=ONE, out=tmp_path, steps=3000, jobs=1, columns=columns)
    run = arcsearch.open_run(run=tmp_path, merge={"both": ["search", "plain"]})
    assert (list(run.solvers), list(run.tasks)) == (["search", "plain", "both"], ["one"])
    assert [(row["solver"], row["task"]) for row in run.rows] == [(each, "one") for each in run.solvers]
    assert run.report(baseline="search", solved="strict")["solvers"]["both"]["test"] == 1
    assert run.answers("plain")["one"][0][0].tolist() == [[9, 0, 8]]


def test_primitives_of_a_plug_in():
    task = {"train": [{"input": [[2, 0], [0, 0]], "output": [[2, 0], [5, 0]]}], "test": [{"input": [[1, 1], [0, 0]]}]}
    shaded = arcsearch.run("input |> paint(shadow(filled(input)), gray)", task, plugin=PLUGIN)
    assert (shaded.fits, shaded.outputs[0].tolist()) == (True, [[1, 1], [5, 5]])
    sunk = arcsearch.run("input |> draw(sunk(objects(input)[0]))", task, plugin=PLUGIN)
    assert sunk.fits and "the 1 at 0, 0 is no dot" in sunk.errors["test 1"]


def test_a_solver_of_a_plug_in():
    found = arcsearch.solve(ONE, plugin=PLUGIN, solver="mirrors", steps=3000, time=AMPLE)
    assert [each.tolist() for each in found.attempts[0]] == [[[9, 0, 8]], [[8, 0, 9]]]


def test_a_function_as_the_model(tmp_path):
    def model(messages):
        return FLIP if messages[-2]["role"] == "assistant" else "input |> flip(vertical)"

    found = arcsearch.solve(ONE, plugin=PLUGIN, solver="twice", model=model, cache_dir=tmp_path, time=AMPLE)
    assert (found.fits, found.source.strip()) == (True, FLIP)


def test_helpers(tmp_path):
    (tmp_path / "kit.arc").write_text("# Its mirror image.\nlet mirrored(grid: Grid) = flip(grid, horizontal)\n")
    assert arcsearch.run("mirrored(input)", ONE, helpers=tmp_path / "kit.arc").fits


@pytest.mark.parametrize("name", ["setting", "dsl", "general", "task", "reply"])
def test_a_template(name, tmp_path):
    text = "{{ language }} {{ fence }} {{ constrained }} {{ train[0].output.rows }}"
    text += " {{ test[0].height }} {{ test[0].width }}"
    (tmp_path / f"{name}.txt").write_text(text)
    assert "dsl arc False [[0, 2, 1], [0, 3, 0]] 1 3" in arcsearch.prompt(ONE, templates=tmp_path)
