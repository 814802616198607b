"""The TASKS argument."""

from collections.abc import Sequence

from arcsearch.cli.output import complain
from arcsearch.cli.status import Status
from arcsearch.core.puzzle import Task
from arcsearch.core.sources import load_tasks


def good_tasks(specs: Sequence[str]) -> tuple[tuple[Task, ...], Status]:
    """The tasks that can be read. The others are reported, and set the status to exit with once the work is done."""
    tasks, errors = load_tasks(*specs)
    for error in errors if tasks else errors[:-1]:
        complain(error)
    if not tasks:
        raise errors[-1]
    return tasks, Status.BAD_INPUT if errors else Status.DONE
