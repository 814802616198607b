"""A cross-validated score at any budget: python benchmarks/folds.py TASKS --also arc1-train --time 10

It learns as `arcsearch train` does, and searches each fold of TASKS with weights that were fitted without that fold.
"""

from collections.abc import Sequence

import click
from held_out import library_programs
from search import solve_all, totals

from arcsearch.bench.training.fitting import Trainer, fitted_without, handed_to_workers
from arcsearch.bench.training.variations import practice
from arcsearch.core.puzzle import Task
from arcsearch.core.sources import load_tasks
from arcsearch.search.context import Context
from arcsearch.search.run.batch import Solved


@click.command(help=__doc__)
@click.argument("spec", metavar="TASKS")
@click.option("--also", multiple=True, help="Tasks that are only learned from.")
@click.option("--time", "seconds", default=10.0, show_default=True)
@click.option("--steps", default=100_000, show_default=True, help="For each search that is learned from.")
@click.option("--folds", type=click.IntRange(2), default=5, show_default=True)
@click.option("--jobs", default=2)
def main(spec: str, also: Sequence[str], seconds: float, steps: int, folds: int, jobs: int) -> None:
    (scored, _), (tasks, errors) = load_tasks(spec), load_tasks(*also, spec)
    if errors:
        raise click.ClickException(str(errors[0]))
    if len(scored) < 2 * folds:  # a lone task is searched in this process, which keeps its first weights
        raise click.ClickException(f"{folds} folds need at least {2 * folds} tasks")
    programs = library_programs()
    trainer = Trainer(programs, steps, jobs, lambda: None)
    lessons = trainer.lessons(tasks)
    solved = [task for task in tasks if lessons[task.id].right]
    lessons |= trainer.practiced(practice(solved, programs, len(solved)))
    results: list[tuple[Task, Solved]] = []
    for held in (scored[fold::folds] for fold in range(folds)):
        with handed_to_workers(fitted_without(held, programs, lessons)):
            results += zip(held, solve_all(held, Context(seconds), jobs), strict=True)
    print(f"{spec} in {folds} folds, --time {seconds:g}: {totals(results)}")


if __name__ == "__main__":
    main()
