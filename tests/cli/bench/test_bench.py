"""Choosing tasks and columns, recorded replies, imports and exports."""

import json
from pathlib import Path

import pytest

from arcsearch.bench.run.recipes import solver_recipes
from arcsearch.bench.store.run_folder import RunFolder
from arcsearch.search.context import Context
from tests.cli.bench.benching import ROW_FLIP, at, lines, results, write_files, write_tasks
from tests.llm.server import ScriptedServer
from tests.search.guided.stage import code
from tests.timing import AMPLE

pytestmark = pytest.mark.usefixtures("checks_in_this_process")


def columns():
    return {column.name: column for column in RunFolder(Path("run")).manifest.columns}


def completion(*texts, **fields):
    choices = [{"index": n, "message": {"role": "assistant", "content": text}} for n, text in enumerate(texts)]
    return {"model": "m", "choices": choices, **fields}


def test_every_solver_runs_with_every_language(cli):
    def script(seen):
        return code("right", "python") if "```python" in seen.prompt else code("wrong")

    with ScriptedServer(script) as server:
        options = "--language", "dsl", "--language", "python", "--unconfined", "--time", AMPLE, "--price", "1,2"
        solvers = "--solver", "search", "--solver", "direct-code"
        ran = cli("bench", "mirror.json", *solvers, *at(server), *options, "--out", "run")
    assert ran.status == 0
    assert {name: results(name)["mirror"].right_attempts for name in columns()} == {
        "search": (1,),
        "direct-code/dsl": (None,),
        "direct-code/python": (1,),
    }
    assert "direct-code/python: 1 of 1 done, pass@2 100.0% (1 of 1), cost $0.00" in ran.out
    run = RunFolder(Path("run"))
    transcript = run.transcripts("direct-code/dsl")["mirror"]
    assert [transcript.messages[n].content for n in transcript.turns[0].prompt] == server.requests[0].texts
    assert run.manifest.starts[0].packages["numpy"]


def test_an_option_for_one_kind_of_solver_passes_the_others_by():
    options = {"solver": ["kaar", "agent", "cot", "search"], "model": ["m"], "iterations": 2, "max_turns": 3}
    settings = [each.column().settings for each in solver_recipes(Context(1, sketch="?"), options)]
    assert [each.get("iterations") == 2 for each in settings] == [True, False, False, False]
    assert [each.get("max_turns") == 3 for each in settings] == [False, True, False, False]
    assert [each.get("sketch") for each in settings] == [None, None, None, "?"]


def test_a_sample_is_fixed_by_its_seed_and_holds_the_smaller_ones(cli):
    def drawn(*options):
        return cli("bench", write_tasks(9), "--list", *options).out.split()

    assert drawn("--sample", 3) == drawn("--sample", 3, "--seed", 0) != drawn("--sample", 3, "--seed", 1)
    assert set(drawn("--sample", 3)) < set(drawn("--sample", 5))
    assert "more than there are tasks to draw from (9)" in cli("bench", "many.json", "--list", "--sample", 10).err


@pytest.mark.parametrize("text", ["t2\nt0\n", "id\r\nt0 # easy\r\n\r\nt2.json", '["t0", "t2"]', "t0;t2;t0"])
def test_a_list_of_ids_may_be_written_in_many_ways(cli, text):
    Path("ids.txt").write_text(text, encoding="utf-16")
    assert cli("bench", write_tasks(3), "--ids", "ids.txt", "--list").out == "t0\nt2\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--ids", "t0,t7"), '"t7" is neither a file nor a task\'s id'),
        (("--solver", "cot"), "needs --model or --replies"),
        (("--solver", "search", "--replies", "."), "--replies needs a solver that uses a model"),
        (("--replies", "nowhere"), "no such folder of replies"),
        (("--programs", "."), "no program for any of these tasks"),
        (("--solver", "search", "--solver", "cot", "--model", "m", "--base-url", "localhost"), "base URL must"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(cli, options, message):
    ran = cli("bench", write_tasks(2), *options, "--out", "run")
    assert (ran.status, message in ran.err, Path("run").exists()) == (2, True, False)


def test_a_settings_file_gives_columns_and_flags_override_it(cli):
    write_files("study", {"a/t0.txt": code("right"), "b/t0.txt": code("wrong"), "ids.txt": "t0"})
    write_tasks(2, "study/tasks.json")
    Path("study/run.toml").write_text(
        'tasks = "tasks.json"\nids = "ids.txt"\nout = "elsewhere"\nno-stream = true\nsamples = 3\n'
        '[[column]]\nname = "first"\nreplies = "a"\n[[column]]\nname = "second"\nreplies = "b"\ngrid_format = "digits"'
    )
    assert cli("bench", "--config", "study/run.toml", "--out", "run").status == 0
    assert [(results(name)["t0"].right_attempts, each.settings["grid_format"]) for name, each in columns().items()] == [
        ((1,), "lists"),
        ((None,), "digits"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("solvr = 'search'", "no setting `solvr`; did you mean `solver`?"),
        ("time = -1", "time: expected a number of seconds above 0"),
        ("jobs = 'many'", "jobs: 'many' is not a valid"),
        ("samples = true", "samples: expected text or a number"),
        ("[[column]]\nsample = 3", "column 1: `sample` is for the whole run"),
        ("[column]\nsolver = 'search'", "two brackets"),
        ("solver = search", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(cli, text, message):
    Path("run.toml").write_text(text)
    ran = cli("bench", "mirror.json", "--config", "run.toml", "--out", "run")
    assert (ran.status, "run.toml: " in ran.err, message in ran.err) == (2, True, True)


def test_every_choice_of_a_completion_is_verified_and_priced(cli):
    digits = "def transform(sequence):\n    return re.sub('x', '', sequence)[::-1]"
    usage = {"prompt_tokens": 1_000, "completion_tokens": 700}
    pair = {"input": [[1, 2, 0]], "output": [[0, 2, 1]]}
    Path("row.json").write_text(json.dumps({"train": [pair], "test": [{"input": [[3, 4]], "output": [[4, 3]]}]}))
    write_files("replies", {"chatcmpl-1.json": completion(*["No idea."] * 6, digits, problem="row", usage=usage)})
    options = "--solver", "cot", "--language", "python", "--unconfined", "--replies", "replies", "--price", "10,20"
    assert cli("bench", "row.json", *options, "--out", "run").status == 0
    result = results("cot")["row"]
    assert ([each.fits for each in result.candidates], result.right_attempts) == ([False] * 6 + [True], (1,))
    assert (result.usage.tokens, result.usage.cost) == (1_700, pytest.approx(0.024))
    assert columns()["cot"].model == "m"
    assert RunFolder(Path("run")).transcripts("cot")["row"].turns[0].prompt == ()
    cli("bench", "row.json", *options, "--samples", 5, "--out", "five")
    assert len(results("cot", "five")["row"].candidates) == 5


@pytest.mark.parametrize(("reply", "is_warned"), [("def transform(grid):\n    return grid\n", True), ("input", False)])
def test_replies_in_python_are_not_scored_zero_in_silence(cli, reply, is_warned):
    write_files("replies", {"t0.txt": reply})
    ran = cli("bench", write_tasks(1), "--replies", "replies", "--out", "run")
    assert (ran.status, "--language python" in ran.err) == (0, is_warned)


def test_plain_replies_go_by_their_names_and_only_new_or_edited_ones_are_checked_again(cli):
    files = {"t0.10.txt": code("large"), "t0.2.md": code("right"), "t0.txt": code("wrong"), "t1/a.txt": code("wrong")}
    write_files("replies", files | {"notes.txt": "", "t2.json": '{"choices": [{"text": 1}]}'})
    command = "bench", write_tasks(3), "--replies", "replies", "--out", "run"
    ran = cli(*command)
    assert ran.status == 2
    for message in ('t2.json: each choice needs a "message"', "no reply for 1 of 3 tasks", "such as replies/notes.txt"):
        assert message in ran.err
    found = results("direct-code")
    assert [each.source[:11] for each in found["t0"].candidates] == ["flip(input,", "flip(input,", "scale(input"]
    assert [(found[key].right_attempts, found[key].unfinished) for key in ("t0", "t1", "t2")] == [
        ((1,), False),
        ((None,), False),
        ((None,), True),
    ]
    write_files("replies", {"t1/a.txt": code("right"), "t2.json": completion(code("right"))})
    assert cli(*command).status == 0
    assert [each.right_attempts for each in results("direct-code").values()] == [(1,)] * 3
    assert len(lines("results-1.jsonl")) == 5


@pytest.mark.parametrize("out", ["submission.json", "submission.csv", "folder"])
def test_an_export_scores_and_imports_as_its_column_did(cli, out):
    tasks = write_tasks(4)
    write_files("programs", {"t0.arc": ROW_FLIP, "t1.arc": "input", "t2.arc": "flip(("})
    assert "1 of 4" in cli("bench", tasks, "--programs", "programs", "--out", "run").out
    assert results("programs")["t2"].best.loaded is False
    assert "no answer for 2 tasks" in cli("export", "run", "--out", out).err
    assert cli("score", out, tasks, "--json").records[0]["pass_at_2"] == 0.25
    assert cli("bench", tasks, "--programs", "programs", "--submission", f"peer={out}", "--out", "run").status == 0
    assert {key: each.right_attempts for key, each in results("peer").items() if any(each.right_attempts)} == {
        "t0": (1,)
    }
    assert "--solver: programs, peer" in cli("export", "run", "--out", out).err


def test_two_programs_for_one_task_get_a_warning(cli):
    write_files("programs", {"new/mirror.arc": "input", "old/mirror.arc": ROW_FLIP})
    ran = cli("bench", "mirror.json", "--programs", "programs", "--out", "run")
    assert "the last is used: programs/old/mirror.arc" in ran.err and "1 of 1" in ran.out


def test_an_export_replaces_neither_tasks_nor_the_run(cli):
    write_files(".", {"programs/mirror.arc": ROW_FLIP})
    cli("bench", "mirror.json", "--programs", "programs", "--out", "run")
    for out in ("mirror.json", ".", "run/run.json"):
        assert cli("export", "run", "--out", out).status == 2
    assert "train" in Path("mirror.json").read_text()


def test_an_export_takes_one_solver(cli):
    ran = cli("export", "run", "--solver", "a", "--solver=b", "--out", "s.json")
    assert (ran.status, "arcsearch merge" in ran.err) == (2, True)


def test_a_csv_export_keeps_ids_as_text(cli):
    task = json.loads(Path("mirror.json").read_text())
    write_files(".", {"odd.json": {"=1+1": task, "a;=2": task, "b": task}, "programs/=1+1.arc": ROW_FLIP})
    cli("bench", "odd.json", "--programs", "programs", "--out", "run")
    cli("export", "run", "--out", "s.csv")
    ids = [line.split(",")[0] for line in Path("s.csv").read_text().splitlines()]
    assert ids == ["output_id", '"\'=1+1_0"', '"a;=2_0"', "b_0"]
    (scored,) = cli("score", "s.csv", "odd.json", "--json").records
    assert (scored["pass_at_2"], scored["missing"]) == (1 / 3, 0)


def test_an_arcprize_export_has_what_that_harness_requires_and_counts_work_once(cli):
    with ScriptedServer([code("right")]) as server:
        cli("bench", "mirror.json", "--solver", "direct-code", *at(server), "--price", "1,1", "--out", "run")
    cli("export", "run", "--out", "folder")
    (entry,) = json.loads(Path("folder/mirror.json").read_text())
    first, second = (attempt["metadata"] for attempt in entry.values())
    required = {"model", "provider", "start_timestamp", "end_timestamp", "choices", "kwargs", "usage", "cost"}
    assert first.keys() == second.keys() >= required
    usage = results("direct-code")["mirror"].usage
    assert (first["usage"]["total_tokens"], first["cost"]["total_cost"]) == (usage.tokens, usage.cost)
    assert (second["usage"]["total_tokens"], second["cost"]["total_cost"]) == (0, 0) != (usage.tokens, usage.cost)
