"""`arcsearch solve`."""

import signal
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import to_builtins
from rich.console import RenderableType
from rich.text import Text

from arcsearch.bench.scoring import has_answers, score
from arcsearch.cli.commands.score import score_lines
from arcsearch.cli.output import note, show, warn, write, write_json
from arcsearch.cli.programs import read_program
from arcsearch.cli.progress import progress_bar
from arcsearch.cli.records import model_record, task_record
from arcsearch.cli.status import OutputClosed, Status
from arcsearch.cli.tasks import good_tasks
from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name
from arcsearch.core.puzzle import Task
from arcsearch.dsl.program import compile_program
from arcsearch.grammar.errors import DslError
from arcsearch.search.context import Context, seconds_allowed
from arcsearch.search.run.batch import Solved, Solving
from arcsearch.search.run.deadline import NOT_REACHED, Deadline, batch_for, seconds_in
from arcsearch.search.solvers import DEFAULT_WITH_MODEL, mechanisms_named, solver_named
from arcsearch.view.results import answer_report, fit_text, guess_verdict, source_text
from arcsearch.view.text import counted, one_line

_MISLEADING_SUFFIXES = {".csv": "`merge` turns one into CSV", ".arc": "--json gives the programs"}


def make_context(
    seconds: float | None,
    steps: int | None,
    without: Iterable[str],
    sketch_path: str | None,
    *,
    has_deadline: bool = False,
) -> Context:
    sketch = None
    if sketch_path is not None:
        sketch = read_program(sketch_path)
        try:
            compile_program(sketch)
        except DslError as error:
            raise InputError(error.render(sketch, display_name(sketch_path))) from None
    return Context(seconds_allowed(seconds, steps, has_deadline), mechanisms_named(without), sketch, steps)


def solve_tasks(
    specs: Sequence[str],
    name: str | None,
    context: Context,
    model_options: Mapping[str, Any],
    *,
    jobs: int | None,
    as_json: bool,
    explain: bool,
    out: Path | None,
    sources: Sequence[str | None],
    clock: tuple[str, float] | None,
) -> Status:
    """`sources` are the other files read. `clock` is the deadline as typed, and the moment from which it counts."""
    seconds = seconds_in(clock[0]) if clock else 0.0
    name = name or (DEFAULT_WITH_MODEL if model_options else "search")
    solver = solver_named(name)
    if solver.needs_model and not model_options:
        raise InputError(f"the solver `{name}` needs --model; `arcsearch prompt` prints its prompt")
    if explain and solver.needs_model and not solver.searches:
        raise InputError("--explain is for the solvers `search`, `hybrid` and `evolve`")
    if model_options and not solver.needs_model:
        warn(f"the solver `{name}` uses no model, so --model and its options are ignored")
    tasks, status = good_tasks(specs)
    if out:
        _check_submission(out, sources)
    puzzles = [task.puzzle for task in tasks]
    run_batch = partial(_run_batch, tasks, as_json=as_json, explain=explain, out=out, is_timed=bool(clock))
    deadline = Deadline.after(seconds, len(tasks), clock[1]) if clock else None
    if not solver.needs_model:
        return max(status, run_batch(batch_for(puzzles, solver, context, jobs, deadline)))

    from arcsearch.cli.model_reports import logs_as_warnings, report_run
    from arcsearch.search.run.options import read_model_options
    from arcsearch.search.run.setup import model_run

    options, ids = read_model_options(model_options), [task.id for task in tasks]
    start = partial(model_run, name, puzzles, context, options, jobs=jobs, save_as=ids, deadline=deadline)
    with logs_as_warnings(), start() as run:
        status = max(status, run_batch(run.batch))
    return max(status, report_run(run, ids))


def _check_submission(out: Path, sources: Sequence[str | None]) -> None:
    from arcsearch.bench.formats.destinations import check_destination

    check_destination(out, sources)
    if advice := _MISLEADING_SUFFIXES.get(out.suffix.lower()):
        warn(f"--out writes a submission in JSON, whatever its name; {advice}")


def _run_batch(
    tasks: Sequence[Task], batch: Solving, *, as_json: bool, explain: bool, out: Path | None, is_timed: bool
) -> Status:
    status = Status.DONE
    printer = _Printer(tasks, batch, as_json=as_json, explain=explain, outlive_reader=out is not None)
    keeper, was_written = None, False
    if out:
        from arcsearch.bench.formats.keeper import SubmissionKeeper

        keeper = SubmissionKeeper(out, [task.id for task in tasks], batch, warn, at_once=is_timed)
    try:
        with progress_bar(len(tasks), batch) as step, closing(batch.run()) as finished:
            for _ in finished:
                if keeper:
                    keeper.update()
                with step():
                    printer.print_ready()
    except KeyboardInterrupt:
        status = Status.INTERRUPTED
    finally:
        if keeper:
            with _uninterrupted():
                was_written = keeper.finish()
    printer.print_rest()
    if status == Status.INTERRUPTED:
        done = sum(map(batch.is_done, range(len(tasks))))
        note(f"Interrupted with {done} of {counted(len(tasks), 'task')} done.")
    elif len(tasks) > 1 and not as_json:
        write(_summary(tasks, [batch.result(index) for index in range(len(tasks))]))
    if is_timed and (missed := sum(batch.result(index).failure == NOT_REACHED for index in range(len(tasks)))):
        warn(f"the deadline came before {counted(missed, 'task')} had any answer; there is a guess for each")
    if keeper and was_written:
        has_guesses = status == Status.INTERRUPTED and not keeper.kept
        note(f"Wrote {out}" + ", with guesses for the rest." * has_guesses)
    return status


@contextmanager
def _uninterrupted() -> Iterator[None]:
    numbers = (getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name))
    before = {number: signal.signal(number, signal.SIG_IGN) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class _Printer:
    """Prints results in the order of the tasks, whichever finishes first."""

    def __init__(
        self, tasks: Sequence[Task], batch: Solving, *, as_json: bool, explain: bool, outlive_reader: bool
    ) -> None:
        self._tasks = tasks
        self._batch = batch
        self._as_json = as_json
        self._explain = explain
        self._outlive_reader = outlive_reader
        self._next = 0

    def print_ready(self) -> None:
        while self._batch.is_done(self._next):
            self._next += 1
            self._print(self._next - 1)

    def print_rest(self) -> None:
        for index in filter(self._batch.was_started, range(self._next, len(self._tasks))):
            self._print(index)

    def _print(self, index: int) -> None:
        task, solved = self._tasks[index], self._batch.result(index)
        # The cause of a halt is told once, at the end, for all the tasks that share it.
        if solved.failure and solved.failure != NOT_REACHED and not solved.halt:
            warn(f"{one_line(task.id)}: {solved.failure}; its answer is the best found until then")
        try:
            if self._as_json:
                write_json(_record(task, solved, explain=self._explain))
            elif solved.halt and not (solved.exchanges or solved.candidates):
                show([Text(f"{one_line(task.id)}  not answered", "yellow")])
            else:
                show(_in_full(task, solved) if len(self._tasks) == 1 else _in_brief(task, solved))
                if self._explain:
                    from arcsearch.view.explanations import explanation

                    show(["", *explanation(task.puzzle, solved.answer, solved.account)])
        except OutputClosed:
            if not self._outlive_reader:
                raise


def _record(task: Task, solved: Solved, *, explain: bool) -> dict[str, object]:
    answer, account = solved.answer, solved.account
    record = task_record(task.id, answer, answer.programs) | {
        "confidence": round(answer.confidence, 4),
        "confident": answer.confident,
        "verified": answer.verified,
        "stage": answer.programs[0].stage if answer.programs else None,
        "seconds": round(solved.seconds, 4),
        "steps": account.steps if account else None,
        "stop": account.stop if account else None,
        "failure": solved.failure,
    }
    if explain and account:
        record |= {"work": to_builtins(account.work), "left_out": account.left_out}
    return record | model_record(solved) if solved.exchanges or solved.halt or solved.candidates else record


def _verdicts(task: Task, solved: Solved) -> Text:
    if solved.unfinished:
        return Text("unfinished, so not scored", "yellow")
    verdicts = map(guess_verdict, solved.answer.attempts, task.answers)
    source = "".join(f"  from {best.stage}" for best in solved.answer.programs[:1] if solved.candidates)
    return Text.assemble("test: ", Text(", ").join(verdicts), (source, "dim"))


def _in_full(task: Task, solved: Solved) -> Iterator[RenderableType]:
    yield from answer_report(task, solved.answer)
    yield Text.assemble((one_line(task.id), "bold"), f"  {solved.seconds:.2f} s  ", _verdicts(task, solved))


def _in_brief(task: Task, solved: Solved) -> Iterator[RenderableType]:
    yield Text("  ").join([Text(one_line(task.id)), fit_text(solved.answer), _verdicts(task, solved)])
    for best in solved.answer.programs[:1]:
        if best.fits:
            yield source_text(best.program.source)


def _summary(tasks: Sequence[Task], results: Sequence[Solved]) -> str:
    guesses = {task.id: dict(enumerate(solved.answer.attempts)) for task, solved in zip(tasks, results, strict=True)}
    given, finished = tasks, [index for index, solved in enumerate(results) if not solved.unfinished]
    tasks, results = [tasks[index] for index in finished], [results[index] for index in finished]
    if not results:
        return ""
    unit = "seconds" if any(solved.exchanges or solved.candidates for solved in results) else "CPU-seconds"
    fitted = sum(any(best.fits for best in solved.answer.programs[:1]) for solved in results)
    seconds = sum(solved.seconds for solved in results) / len(results)
    summary = f"\nA program fits {fitted:,} of {len(tasks):,} tasks, at {seconds:.2f} {unit} a task.\n"
    if not any(map(has_answers, tasks)):
        return summary
    summary += score_lines(score(guesses, tasks))
    if unfinished := len(given) - len(tasks):  # they are often the harder ones
        summary += (
            f"With the {unfinished:,} unfinished as they stand, pass@2 is {score(guesses, given).pass_at_2:.2%}.\n"
        )
    return summary
