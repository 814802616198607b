"""`arcsearch train`."""

from collections.abc import Sequence
from pathlib import Path

from arcsearch.bench.formats.destinations import check_destination
from arcsearch.bench.scoring import has_answers
from arcsearch.bench.training.fitting import Lessons, Trainer, encoded, fitted
from arcsearch.bench.training.variations import practice
from arcsearch.cli.output import note, write
from arcsearch.cli.programs import for_each_program
from arcsearch.cli.progress import counter
from arcsearch.cli.status import Status
from arcsearch.cli.tasks import good_tasks
from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name, write_atomically
from arcsearch.core.machine import usable_cores
from arcsearch.dsl import library
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.lowering import lowered
from arcsearch.dsl.program import compile_program
from arcsearch.search.symbolic.scoring.weights import VARIABLE
from arcsearch.view.text import counted

FEWEST_SOLVED = 50  # below this, the order that is learned is likely to be worse than the built-in one


def train_weights(
    specs: Sequence[str], folders: Sequence[str], out: Path, *, steps: int, jobs: int | None, folds: int | None
) -> Status:
    check_destination(out)
    programs: dict[str, Expr] = {}

    def read(source: str, path: str) -> Status:
        if not (compiled := compile_program(source)).holes:
            programs[Path(path).stem] = lowered(compiled.term, {})
        return Status.DONE

    tasks, status = good_tasks(specs)
    if status := max(status, for_each_program(folders or [str(library.FOLDER)], read)):
        return status
    if unanswered := [task.id for task in tasks if not has_answers(task)]:
        raise InputError(f"{unanswered[0]}: training needs the test outputs, and this task lacks one")
    if folds and folds > len(tasks):
        raise InputError(f"--folds {folds} needs at least as many tasks")

    with counter(len(tasks)) as advance:
        trainer = Trainer(programs, steps, jobs or usable_cores(), advance)
        lessons = trainer.lessons(tasks)
    solved = [task for task in tasks if lessons[task.id].right]
    made = practice(solved, programs, len(solved))
    with counter(len(made) + len(tasks) * bool(folds)) as advance:
        trainer = trainer._replace(advance=advance)
        lessons |= trainer.practiced(made)
        write_atomically(out, encoded(fitted(programs, lessons)))
        checked = trainer.cross_validated(tasks, lessons, folds) if folds else None
    write(
        f"Learned from {counted(len(programs), 'program')} and {counted(len(tasks), 'task')}, {len(solved)} of them "
        f"solved, and from {counted(len(made), 'variation')} of those\n"
    )
    if checked:
        write(f"Cross-validated in {folds} folds at --steps {steps}: {_scores(checked)}\n")
    if len(solved) < FEWEST_SOLVED:
        note("That is few to learn from; add arc1-train and arc2-new to the tasks")
    note(f"To search with these weights, set {VARIABLE}={display_name(out)}")
    return Status.DONE


def _scores(lessons: Lessons) -> str:
    first, either = (sum(any(g.is_right for g in each.guesses[:n]) for each in lessons.values()) for n in (1, 2))
    return f"{either} of {len(lessons)} right in two attempts, {first} in one"
