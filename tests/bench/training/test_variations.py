import numpy as np
import pytest

from arcsearch.bench.training.variations import plain_steps, practice, varied
from arcsearch.core.puzzle import Task
from arcsearch.dsl.expressions.lowering import lowered
from arcsearch.dsl.program import compile_program
from tests.search.symbolic import puzzles as p


def figures_task(rule="mark(input, objects(input), o => box(o, 1))"):
    puzzle, expected = p.made(p.figures, rule, pairs=2)
    return Task("boxes", puzzle, (expected,))


def sides(task):
    pairs = task.puzzle.train
    return [[*(each.input for each in pairs), *task.puzzle.test], [*(each.output for each in pairs), *task.answers]]


@pytest.mark.parametrize("step", [each for each in plain_steps() if each[1] != "recolor"], ids=str)
def test_a_step_changes_every_grid_of_one_side_and_none_of_the_other(step):
    task = figures_task()
    (made,) = varied([task], [step], 1, seed=0)
    same = [set(map(np.array_equal, old, new)) for old, new in zip(sides(task), sides(made), strict=True)]
    assert (made.id, same) == (f"boxes+{step[1]}", [{not step[0]}, {step[0]}])


def test_a_step_that_undoes_the_rule_makes_no_task():
    step = (False, "mirror", "flip(input, horizontal)")
    assert list(varied([figures_task("flip(input, horizontal)")], [step], 1, seed=0)) == []


def test_practice_is_repeatable_and_names_the_programs_that_it_composes():
    programs = {"drop": lowered(compile_program("move(input, objects(input), down)").term, {})}
    first, again = (practice([figures_task()], programs, 40) for _ in range(2))
    assert [each.id for each in first] == [each.id for each in again]
    assert any("drop" in each.id.split("+") for each in first)
