import json
import subprocess
import sys
from pathlib import Path

import pytest

import arcsearch
from arcsearch.cli.status import OutputClosed
from arcsearch.sandbox import Confinement
from tests.llm.server import BAD_KEY, NO_QUOTA, Fail, ScriptedServer
from tests.search.guided.stage import ANSWER, SOURCES, code, shows

PYTHON = ("--language", "python", "--unconfined")


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ARCSEARCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


def at(server):
    """A later `--solver` replaces this one."""
    return "--model", "scripted", "--base-url", server.url, "--solver", "refine-code"


def many_tasks(count):
    task = json.loads(Path("mirror.json").read_text())
    tasks = {f"t{n}": task | {"test": [{"input": [[n, 9]], "output": [[9, n]]}]} for n in range(count)}
    Path("many.json").write_text(json.dumps(tasks))
    return "many.json"


def test_solve_sends_the_printed_prompt_and_no_answer(cli):
    with ScriptedServer([code("wrong"), code("right")]) as server:
        ran = cli("solve", "mirror.json", *at(server), "--json", "--grid-format", "digits", "--temperature", "0")
    (record,) = ran.records
    assert (ran.status, record["attempts"][0][0]) == (0, ANSWER.tolist())
    assert [each["train_passed"] for each in record["candidates"]] == [0, 2]
    assert list(record["usage_by_stage"]) == ["code", "mend-code"]
    assert "Cost: unknown" in ran.err
    assert server.requests[0].body["temperature"] == 0
    assert not any(shows(request.prompt, ANSWER) for request in server.requests)
    assert cli("prompt", "mirror.json", "--grid-format", "digits").out == "\n\n".join(server.requests[0].texts) + "\n"


def test_a_second_run_pays_nothing_and_model_text_stays_text(cli):
    with ScriptedServer([f"# \x1b[2J[bold]\n```python\n# \x1b[2J[bold]\n{SOURCES['python']['right']}\n```"]) as server:
        first, second = (cli("solve", "mirror.json", *at(server), *PYTHON, "--price", "1,2") for _ in range(2))
    assert len(server.requests) == 1
    assert r"\x1b[2J[bold]" in first.out
    assert "test: right" in second.out
    assert ("$0.0000" in first.err, "$0.0000" in second.err) == (False, True)


@pytest.mark.parametrize("fault", [BAD_KEY, NO_QUOTA])
def test_a_refusal_stops_at_once_and_scores_nothing_as_wrong(cli, fault):
    with ScriptedServer([code("right", "python"), fault]) as server:
        ran = cli("solve", many_tasks(4), *at(server), *PYTHON, "--jobs", 1, "--out", "s.json")
    assert (ran.status, len(server.requests), ran.err.count("error:")) == (3, 2, 1)
    assert "3 of 4 tasks were cut short" in ran.err
    assert "(1 of 1 task)" in ran.out
    assert "wrong" not in ran.out
    assert len(json.loads(Path("s.json").read_text())) == 4


def test_a_dead_endpoint_is_not_tried_for_every_task(cli):
    with ScriptedServer([Fail(500)]) as server:
        ran = cli("solve", many_tasks(9), *at(server), "--solver", "grid", "--retries", 0, "--jobs", 1, "--json")
    assert (ran.status, len(server.requests)) == (3, 5)
    assert {record["halt"] for record in ran.records} == {"endpoint"}


def test_a_spent_budget_is_a_warning(cli):
    with ScriptedServer() as server:
        ran = cli("solve", "mirror.json", *at(server), "--solver", "grid", "--token-budget", 5)
    assert (ran.status, server.requests, ran.out) == (0, [], "mirror  not answered\n")
    assert "warning:" in ran.err


@pytest.mark.parametrize("before", ['{"mirror": [{"attempt_1": [[1]], "attempt_2": [[2]]}]}', "", None])
def test_mere_guesses_never_replace_a_submission(cli, before):
    if before is not None:
        Path("s.json").write_text(before)
    with ScriptedServer([BAD_KEY]) as server:
        ran = cli("solve", "mirror.json", *at(server), "--solver", "cot", "--out", "s.json")
    after = Path("s.json").read_text()
    assert (ran.status, list(json.loads(after))) == (3, ["mirror"])
    assert (after == before, "left as it was" in ran.err, "Wrote" not in ran.err) == (bool(before),) * 3


def test_only_tasks_that_were_stopped_keep_their_earlier_attempts(cli):
    earlier = [{"attempt_1": [[7]], "attempt_2": [[8]]}]
    ids = list(json.loads(Path(tasks := many_tasks(3)).read_text()))
    Path("s.json").write_text(json.dumps(dict.fromkeys(ids, earlier)))
    with ScriptedServer(["```\ninput\n```", "I cannot tell.", BAD_KEY]) as server:
        ran = cli("solve", tasks, *at(server), "--solver", "direct-code", "--jobs", 1, "--out", "s.json")
    after = json.loads(Path("s.json").read_text())
    assert [after[each] == earlier for each in ids] == [False, False, True]
    assert "keeps what it held before for 1 unanswered task" in ran.err


def test_the_score_is_also_given_with_the_unfinished_tasks(cli):
    Path("other.json").write_text(Path("mirror.json").read_text().replace("9", "5"))
    with ScriptedServer(["```\nflip(input, horizontal)\n```", BAD_KEY]) as server:
        ran = cli("solve", "mirror.json", "other.json", *at(server), "--solver", "direct-code", "--jobs", 1)
    assert "(1 of 1 task)" in ran.out and "With the 1 unfinished as they stand, pass@2 is 50.00%" in ran.out


@pytest.mark.parametrize(
    ("solver", "reply"),
    [("direct-code", "I cannot tell."), ("grid", "I cannot tell."), ("direct-code", "```\nflip(input,\n```")],
)
def test_replies_that_give_no_output_never_replace_a_submission(cli, solver, reply):
    Path("s.json").write_text("earlier")
    with ScriptedServer([reply]) as server:
        ran = cli("solve", "mirror.json", *at(server), "--solver", solver, "--out", "s.json")
    assert Path("s.json").read_text() == "earlier" and "left as it was" in ran.err


@pytest.mark.parametrize("solver", ["direct-code", "grid"])
def test_a_reply_without_a_program_is_no_near_miss(cli, solver):
    with ScriptedServer(["I cannot tell."]) as server:
        ran = cli("solve", "mirror.json", *at(server), "--solver", solver)
    assert "No program was found" in ran.out and "nearest miss" not in ran.out


def test_a_run_with_out_outlives_its_reader_also_at_an_unanswered_task(cli, monkeypatch):
    def closed(text):
        raise OutputClosed

    monkeypatch.setattr("arcsearch.cli.output.write", closed)
    with ScriptedServer() as server:
        ran = cli("solve", "mirror.json", *at(server), "--solver", "grid", "--token-budget", 5, "--out", "s.json")
    assert ran.status == 0
    assert "Wrote s.json" in ran.err
    assert "warning:" in ran.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--solver rpsc", "did you mean `rspc`"),
        ("--solver grid --max-cost 1", "price"),
        ("--price free", "is not a price"),
        ("--top-p 7", "top-p must be"),
        ("--language python --constrained", "only for the DSL"),
        ("--solver grid --constrained", "write the DSL"),
        ("--constrained", "needs llama.cpp"),
        ("--samples 99999999", "between 1 and"),
    ],
)
def test_bad_options_cost_nothing(cli, options, message):
    with ScriptedServer() as server:
        ran = cli("solve", "mirror.json", *at(server), *options.split())
    assert (ran.status, server.requests) == (2, [])
    assert message in ran.err


@pytest.mark.parametrize("options", ["--solver rspc", "--language python", "--temperature 0"])
def test_options_that_need_a_model(cli, options):
    ran = cli("solve", "mirror.json", *options.split())
    assert ran.status == 2
    assert "needs --model" in ran.err


def test_python_is_refused_where_it_cannot_be_confined(cli, monkeypatch):
    monkeypatch.setattr(
        "arcsearch.sandbox.host.support.confinement", lambda: Confinement(0, False, ("it needs Linux",))
    )
    Path("p.py").write_text(SOURCES["python"]["right"])
    with ScriptedServer() as server:
        runs = [cli("solve", "mirror.json", *at(server), "--language", "python"), cli("run", "p.py", "mirror.json")]
    assert all(ran.status == 2 and "--unconfined" in ran.err for ran in runs)
    assert not server.requests


def test_constrained_requests_carry_the_grammar(cli):
    with ScriptedServer([SOURCES["dsl"]["right"]], backend="llama.cpp") as server:
        options = {"model": "scripted", "base_url": server.url, "solver": "refine-code"}
        solution = arcsearch.solve("mirror.json", constrained=True, **options)
    assert solution.program(ANSWER).tolist() == ANSWER[:, ::-1].tolist()
    assert "root" in server.requests[0].body["grammar"]
    assert "no code fence" in server.requests[0].texts[-1]


@pytest.mark.parametrize(
    ("name", "text", "status", "said"),
    [
        ("p.py", SOURCES["python"]["right"], 0, "fits 2 of 2  test: right"),
        ("p.py", "def solution(grid):\n    return grid[9]", 1, "IndexError: line 2"),
        ("p.py", "# one\n# two\ndef solution(grid:\n", 1, "p.py: SyntaxError: line 3"),
        ("reply.txt", code("right", "python"), 0, "test: right"),
        ("reply.md", f"<think>{code('wrong')}</think>{code('right')}", 0, "test: right"),
        ("reply.txt", "```arc\nflp(input)\n```", 1, "the program in reply.txt:1:1"),
    ],
)
def test_run_takes_python_and_replies(cli, name, text, status, said):
    Path(name).write_text(text)
    ran = cli("run", name, "mirror.json", "--unconfined")
    assert ran.status == status
    assert said in ran.out + ran.err


def test_the_python_interface(cli):
    with ScriptedServer([code("right", "python"), BAD_KEY]) as server:
        options = {"model": "scripted", "base_url": server.url, "language": "python", "unconfined": True}
        options["solver"] = "refine-code"
        solution = arcsearch.solve("mirror.json", price=(1, 2), **options)
        with pytest.raises(arcsearch.EndpointError):
            arcsearch.solve("mirror.json", no_cache=True, **options)
        with pytest.raises(arcsearch.InputError, match="did you mean `samples`"):
            arcsearch.solve("mirror.json", sample=3, **options)
    assert (solution.fits, solution.language, solution.program) == (True, "python", None)
    assert solution.usage.cost > 0
    assert arcsearch.prompt("mirror.json", language="python") == "\n\n".join(server.requests[0].texts)


def test_the_search_loads_nothing_for_models(cli):
    script = "import sys; from arcsearch.cli import invoke; invoke(['solve', 'mirror.json', '--time', '0.1']); "
    ran = subprocess.run([sys.executable, "-c", script + "print(*sys.modules)"], capture_output=True, text=True)
    loaded = set(ran.stdout.split())
    assert "arcsearch.search.symbolic" in loaded
    assert not {"openai", "arcsearch.llm.client", "arcsearch.sandbox", "arcsearch.search.guided"} & loaded
