"""Score against the budget, as totals only: python benchmarks/search.py TASKS... --time 0.1 --time 1 --steps 20000"""

import math
import random
import time
from collections.abc import Sequence

import click
import numpy as np
from msgspec.structs import replace

from arcsearch.bench.scoring import right_attempt, score
from arcsearch.core.puzzle import Pair, Puzzle, Task
from arcsearch.core.sources import load_tasks
from arcsearch.search.context import Context
from arcsearch.search.run.batch import Batch, Solved
from arcsearch.search.solvers import SEARCH
from arcsearch.search.symbolic.mechanisms import MECHANISMS


def uses(solved: Solved, mechanism: str) -> bool:
    """Habits make no part of a program, so any answer may rest on them."""
    named = ({*each.stage.split("+"), *(part.mechanism for part in each.parts)} for each in solved.answer.programs)
    return mechanism == "habits" or any(mechanism in each for each in named)


def solve_all(tasks: Sequence[Task], context: Context, jobs: int) -> list[Solved]:
    batch = Batch([task.puzzle for task in tasks], SEARCH, context, jobs)
    for _ in batch.run():
        pass
    return [batch.result(index) for index in range(len(tasks))]


def is_right(task: Task, solved: Solved, attempts: int) -> bool:
    pairs = zip(solved.answer.attempts, task.answers, strict=True)
    return all(answer is not None and right_attempt(guesses[:attempts], answer) for guesses, answer in pairs)


def disguised(task: Task) -> Task:
    """The task transposed, with all ten colors permuted."""
    colors = np.array(random.Random(task.id).sample(range(10), 10), np.int8)
    train = tuple(Pair(colors[pair.input.T.copy()], colors[pair.output.T.copy()]) for pair in task.puzzle.train)
    puzzle = Puzzle(train, tuple(colors[grid.T.copy()] for grid in task.puzzle.test))
    return Task(task.id, puzzle, tuple(None if grid is None else colors[grid.T.copy()] for grid in task.answers))


def totals(results: Sequence[tuple[Task, Solved]]) -> str:
    tasks = [task for task, _ in results]
    total = score({task.id: dict(enumerate(solved.answer.attempts)) for task, solved in results}, tasks)
    confident = [is_right(task, solved, 1) for task, solved in results if solved.answer.confident]
    return (
        f"{len(tasks)} tasks, pass@2 {total.pass_at_2:.2%}, pass@1 {total.pass_at_1:.2%}, "
        f"{sum(solved.seconds for _, solved in results) / len(tasks):.2f} CPU-s a task; {len(confident)} confident, "
        f"of which {sum(confident)} right at the first attempt, "
        f"of {sum(is_right(task, solved, 2) for task, solved in results)} right in all; "
        f"{sum(bool(solved.failure) for _, solved in results)} failures"
    )


def report(name: str, tasks: Sequence[Task], context: Context, jobs: int) -> list[tuple[Task, Solved]]:
    """Print one line of totals, and give the tasks solved."""
    start = time.monotonic()
    results = list(zip(tasks, solve_all(tasks, context, jobs), strict=True))
    budget = f"--steps {context.steps}" if context.steps else f"--time {context.seconds:g}"
    print(f"{name}, {budget}: {totals(results)}; {time.monotonic() - start:.0f} s of wall time", flush=True)
    return [(task, solved) for task, solved in results if is_right(task, solved, 2)]


@click.command(help=__doc__)
@click.argument("sets", nargs=-1, required=True)
@click.option("--time", "times", type=float, multiple=True, help="[default: 1, without --steps]")
@click.option("--steps", type=click.IntRange(1), multiple=True)
@click.option("--jobs", default=2)
@click.option("--sample", type=int, help="Use a seeded sample of this many tasks from each set.")
@click.option("--disguise", is_flag=True, help="Transpose each task and permute its colors.")
@click.option("--ablate", is_flag=True, help="Then count the solved tasks that are lost without each mechanism.")
def main(
    sets: Sequence[str],
    times: Sequence[float],
    steps: Sequence[int],
    jobs: int,
    sample: int | None,
    disguise: bool,
    ablate: bool,
) -> None:
    for context in [*map(Context, times), *(Context(math.inf, steps=each) for each in steps)] or [Context(1.0)]:
        solved: list[tuple[Task, Solved]] = []
        for name in sets:
            tasks, errors = load_tasks(name)
            if errors:
                raise click.ClickException(str(errors[0]))
            chosen = random.Random(0).sample(tasks, min(sample, len(tasks))) if sample else tasks
            solved += report(name, list(map(disguised, chosen)) if disguise else chosen, context, jobs)
        for mechanism in MECHANISMS if ablate else ():
            tasks = tuple(task for task, result in solved if uses(result, mechanism))
            results = solve_all(tasks, replace(context, without=frozenset([mechanism])), jobs) if tasks else []
            lost = sum(not is_right(task, result, 2) for task, result in zip(tasks, results, strict=True))
            print(f"without {mechanism}: {lost} lost, of the {len(tasks)} solved tasks that use it", flush=True)


if __name__ == "__main__":
    main()
