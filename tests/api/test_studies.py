"""Many tasks, runs and scores from Python, with the caller's own functions."""

import json
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import pytest

import arcsearch
from arcsearch.api.plugins.functions import Held

FLIP = "flip(input, horizontal)"
TASKS = {
    f"t{n}": {
        "train": [{"input": [[1, 2, n]], "output": [[n, 2, 1]]}],
        "test": [{"input": [[3, 0, 0]], "output": [[0, 0, 3]]}],
    }
    for n in (4, 5)
}
TASK = TASKS["t4"]
SCRIPT = f"""\
import arcsearch, os
print("started")
AXIS = "horizontal"
@arcsearch.primitive("back(grid: Grid, axis: Axis) -> Grid", "Reversed rows.")
def back(grid, axis): return grid[:, ::-1]
def mine(puzzle): yield f"# {{os.getpid()}}\\nback(input, {{AXIS}})"
found = arcsearch.solve_all({TASKS!r}, solver=mine, plugin=back, jobs=2, out="submission.json")
print(arcsearch.score(found).strict, any(str(os.getpid()) in each.source for each in found.values()))
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARCSEARCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("arcsearch.search.run.setup.dsl_workers_for", lambda puzzles: 0)


def flips(puzzle, axis="horizontal"):
    yield f"flip(input, {axis})"


def test_a_script_without_a_main_guard_solves_on_workers_with_its_own_functions():
    Path("script.py").write_text(SCRIPT)
    ran = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("started\n1.0 False\n", "")
    assert arcsearch.score("submission.json", TASKS).pass_at_1 == 1


@pytest.mark.parametrize("categories", [{"t4": "rows", "t5": "rows"}, {"rows": ["t4", "t5"]}])
def test_categories_are_written_as_in_a_file(categories):
    arcsearch.benchmark(TASKS, "run", solver=flips, jobs=1)
    assert [row["category"] for row in arcsearch.open_run("run", categories=categories)] == ["rows", "rows"]


def test_a_function_that_does_not_pickle_runs_with_one_job():
    lock, seen = threading.Lock(), []

    def mine(puzzle):
        with lock:
            seen.append({name for name in vars(puzzle) if not name.startswith("_")})
            puzzle.train[0].input[:] = 0  # its own copy
        return FLIP

    with pytest.raises(arcsearch.InputError, match="give jobs=1"):
        arcsearch.solve_all(TASKS, solver=mine, jobs=2)
    assert [each.fits for each in arcsearch.solve_all(TASKS, solver=mine, jobs=1).values()] == [True, True]
    assert seen == [{"train", "test"}] * 2


def test_a_benchmark_with_variants_and_a_merge_is_read_as_rows():
    upright = partial(flips, axis="vertical")
    run = arcsearch.benchmark(TASKS, "run", solver=[flips, upright], variant="transposed", merge="all", jobs=1)
    solved = {name: sum(row["strict"] for row in run.rows if row["solver"] == name) for name in run.solvers}
    assert solved == {"flips": 2, "flips/transposed": 0, "my-flips": 0, "my-flips/transposed": 2, "merge": 2}
    assert json.loads(json.dumps(run.rows))[0]["program"] == FLIP
    opened = arcsearch.open_run(Path("run"), solver=["flips", "my-flips"], merge={"both": ["flips", "my-flips"]})
    assert (len(opened), opened.report()["solvers"]["both"]["test"]) == (6, 2)
    assert arcsearch.score(opened.answers("both"), TASKS).strict == 1
    with pytest.raises(arcsearch.InputError, match="other settings for `my-flips`: plugin"):
        arcsearch.benchmark(TASKS, "run", solver=[flips, partial(flips, axis="diagonal")], jobs=1)


def test_a_merge_of_a_wrong_name_is_refused_before_the_work():
    with pytest.raises(arcsearch.InputError, match="no solver named"):
        arcsearch.benchmark(TASKS, "run", solver=flips, merge="flips,flops", jobs=1)
    assert not arcsearch.open_run("run").answers("flips")


def test_a_function_is_the_model_and_a_run_resumes_only_with_the_same():
    calls = []

    def local(messages, sample=0, temperature=None):
        calls.append((messages[-1]["role"], sample, temperature))
        return FLIP if sample else "input"

    options = {"columns": [{"solver": "refine-code", "temperature": 0.5}], "price": (1, 1)}
    for _ in range(2):
        (row,) = arcsearch.benchmark(TASK, "run", model=local, **options)
    assert calls == [("user", 0, 0.5), ("user", 1, 0.5)]
    assert (row["strict"], row["turns"], row["cost"] > 0) == (1, 2, True)

    def local(messages, temperature=None):
        return "input"

    with pytest.raises(arcsearch.InputError, match="model-function"):
        arcsearch.benchmark(TASK, "run", model=local, **options)


def test_what_goes_wrong_with_a_model_function_is_told():
    solve = partial(arcsearch.solve, TASK, solver="direct-code")
    with pytest.raises(arcsearch.EndpointError, match=r"test_studies.py:\d+: ZeroDivisionError"):
        solve(model=lambda messages: 1 / 0)
    with pytest.raises(arcsearch.InputError, match="returns a text or a message"):
        solve(model=lambda messages: None)
    with pytest.raises(arcsearch.InputError, match=r"top_k: .* has no such parameter"):
        solve(model=lambda messages: "", top_k=3)
    with pytest.warns(UserWarning, match="budget of 10 tokens"):
        assert not solve(model=lambda messages: FLIP, token_budget=10).fits


def test_a_model_function_may_call_the_agents_tool(monkeypatch):
    def model(messages, tools=None):
        if messages[-1]["role"] == "tool":
            return {"content": f"```arc\n# {messages[-1]['content']}\n{FLIP}\n```"}
        return {"tool_calls": [{"function": {"name": tools[0]["function"]["name"], "arguments": {"code": "6 * 7"}}}]}

    monkeypatch.setattr("arcsearch.search.guided.agent.solver.libraries", list)
    monkeypatch.setattr("arcsearch.sandbox.Session.run", lambda self, cell: arcsearch.sandbox.Cell(str(eval(cell))))
    assert arcsearch.solve(TASK, model=model, solver="agent", samples=1, unconfined=True).source == f"# 42\n{FLIP}"


def test_a_fingerprint_follows_code_and_constants_but_not_state():
    def made(constant):
        count, log = 0, []

        def function(puzzle):
            nonlocal count
            count += 1
            log.append(constant)

        return function

    used = made(1)
    used(None)
    assert Held.of(used).fingerprint == Held.of(made(1)).fingerprint != Held.of(made(2)).fingerprint


def test_run_takes_python():
    result = arcsearch.run("def go(grid):\n    for row in grid: row.reverse()", TASK, unconfined=True)
    assert (result.fits, result.language, result.function, result.program) == (True, "python", "go", None)
    assert "<svg" in result._repr_html_()
    assert "IndexError" in arcsearch.run(lambda grid: grid[5], TASK).errors["train 1"]
    assert arcsearch.run(f"So:\n```arc\n{FLIP}\n```", TASK).program.source == FLIP


def test_tasks_and_grids_are_made_from_python_values():
    assert list(arcsearch.load_all(TASKS)) == ["t4", "t5"]
    assert list(arcsearch.load_all([TASK, arcsearch.load_all(TASKS)["t5"]])) == ["task_0", "t5"]
    grid = arcsearch.Grid([[1, 2], [3, 4]])
    assert (grid.tolist(), grid.dtype, grid._repr_svg_()[:4]) == ([[1, 2], [3, 4]], "int8", "<svg")
    kaggle = {"t4": [{"attempt_1": grid, "attempt_2": [[0, 0, 3]]}]}
    assert (arcsearch.score(kaggle, TASKS).pass_at_2, arcsearch.score(kaggle, TASKS).missing) == (0.5, 1)


@pytest.mark.parametrize("name", ["train", "test", "examples"])
def test_a_task_may_be_called_as_a_part_of_one_is(name):
    Path(f"{name}.json").write_text(json.dumps(TASK))
    solutions = arcsearch.solve_all(arcsearch.load_all(f"{name}.json"), solver=flips, jobs=1)
    assert (list(solutions), arcsearch.score(solutions).strict) == ([name], 1)


def test_resuming_warns_of_another_version():
    arcsearch.benchmark(TASKS, "run", solver=flips, jobs=1)
    manifest = json.loads(Path("run/run.json").read_text())
    manifest["starts"][0]["packages"]["numpy"] = "1.0"
    Path("run/run.json").write_text(json.dumps(manifest))
    with pytest.warns(UserWarning, match=r"numpy was at version 1\.0"):
        arcsearch.benchmark(TASKS, "run", solver=flips, jobs=1)


def test_a_model_that_is_not_used_and_a_name_that_cannot_be_are_told_of():
    with pytest.warns(UserWarning, match="`search` uses no model"):
        arcsearch.solve(TASK, solver="search", model=lambda messages: FLIP, steps=1)
    with pytest.raises(arcsearch.InputError, match="name cannot hold `=`"):
        arcsearch.benchmark(TASKS, "run", submission={"a=b": "peer.json"})


CALLS = {
    arcsearch.Grid: {"rows": [[1]]},
    arcsearch.Task: {"task": None},
    arcsearch.load: {"task": TASK},
    arcsearch.load_all: {"source": TASKS},
    arcsearch.parse: dict.fromkeys(["plugin", "helpers"]) | {"source": FLIP},
    arcsearch.run: {"program": FLIP, "task": TASK, "function": None},
    arcsearch.prompt: {"task": TASK, "solver": "cot", "templates": None},
    arcsearch.solve_all: dict.fromkeys(["jobs", "deadline", "out", "time", "steps", "sketch", "without", "model"])
    | {"tasks": TASK, "solver": "cot"},
    arcsearch.score: {"answers": {"t4": []}, "tasks": TASKS},
    arcsearch.open_run: dict.fromkeys(["run", "solver", "merge", "categories"]),
    arcsearch.benchmark: dict.fromkeys(["sample", "seed", "ids", "variant", "merge", "columns", "jobs", "scheduler"])
    | dict.fromkeys(["model", "language", "replies", "submission", "programs", "plugin", "steps", "no_such_option"])
    | {"tasks": TASK, "out": "run", "solver": "cot"},
}


@pytest.mark.parametrize("function", CALLS, ids=lambda each: each.__name__)
def test_wrong_arguments_raise_our_error(function):
    usual = {name: value for name, value in CALLS[function].items() if name != "no_such_option"}
    for name in CALLS[function]:
        for wrong in (object(), -1.5, [[object()]], {1: 2.5}, b"\0"):
            with pytest.raises(arcsearch.InputError):
                function(**usual | {name: wrong})
