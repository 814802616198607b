"""Every job copes with puzzles in which shelves are empty, or have one row."""

from contextlib import suppress

import pytest

from arcsearch.core.errors import Undefined
from arcsearch.dsl.batched.columns import Unbatchable
from arcsearch.search.symbolic import jobs
from arcsearch.search.symbolic.bank.scope import Bank
from arcsearch.search.symbolic.budget import Budget
from arcsearch.search.symbolic.problem import Problem, Solution
from arcsearch.search.symbolic.workspace import COVER, Workspace, jobs_of
from tests.dsl.helpers import grid, text


@pytest.mark.parametrize(
    ("given", "wanted"),
    [("102/000/201", "210/000/120"), ("1000/0020", "1333/3323"), ("120/000", "01"), ("0", "1"), ("00/00", "0")],
)
@pytest.mark.parametrize("copies", [1, 2])
def test_every_job_on_one_pair(given, wanted, copies):
    problem = Problem([grid(given)] * copies, [0] * copies, [grid(wanted)])
    workspace, found = Workspace(problem, Budget(), Bank(1)), []
    names = [each for each in jobs_of(problem, frozenset()) if not each.startswith(("any", "chained", "deeper"))]
    for job in [jobs.FIRST, *names, *[COVER] * problem.same_size]:
        with suppress(Undefined, Unbatchable):
            found += [each for each in workspace.run(job, 42) if isinstance(each, Solution)]
    assert {text(each.results[0]) for each in found if not each.wrong} == {wanted}
