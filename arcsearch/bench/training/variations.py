"""Further tasks, made from known ones by adding steps before or after their rule."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from arcsearch.core.grid import COLOR_NAMES, Grid, same_grid
from arcsearch.core.puzzle import Pair, Puzzle, Task
from arcsearch.dsl.expressions.expr import Expr, walk
from arcsearch.dsl.program import compile_program
from arcsearch.dsl.simplify.writing import write
from arcsearch.grammar.errors import DslError
from arcsearch.priors.background import background

MAX_SIDE, MAX_TRIES = 32, 20
MAX_CALLS, PROGRAMS_OFFERED = 4, 8
AMPLE_SECONDS = 60.0
SPECKS = "specks"
JOINER = "+"  # between the names of what a task was made from
# `NEW` stands for a color that the task lacks, and `OLD` for one that all the changed grids have.
_EITHER = {
    "mirror": "flip(input, horizontal)",
    "transpose": "flip(input, diagonal)",
    "turn": "rotate(input, 90)",
    "double": "scale(input, 2)",
    "frame": "pad(input, 1, NEW)",
    "repeat": "tile(input, (1, 2))",
    "unfold": "join([input, flip(input, vertical)], vertical)",
    "recolor": "paint(input, cells(OLD), NEW)",
}
BEFORE = {**_EITHER, SPECKS: SPECKS, "more specks": SPECKS}  # done to the inputs, so a solution first undoes it
AFTER = {
    **_EITHER,
    "crop": "crop(input, filled(input))",
    "outline": "paint(input, halo(filled(input)), NEW)",
    "shadow": "paint(input, shift(filled(input), down) & cells(background), NEW)",
}
Steps = Sequence[tuple[bool, str, str]]  # whether it comes before the rule, its name, and its source


def plain_steps(before: Mapping[str, str] = BEFORE, after: Mapping[str, str] = AFTER) -> Steps:
    return [(side is before, *each) for side in (before, after) for each in side.items()]


def _speckled(rng: random.Random, ink: int, grid: Grid) -> Grid:
    speckled, vacant = grid.copy(), np.flatnonzero(grid == background(grid)).tolist()
    speckled.flat[rng.sample(vacant, -(-len(vacant) // 25))] = ink
    return speckled


def _change(rng: random.Random, source: str, grids: Sequence[Grid], others: Sequence[Grid]) -> Callable[[Grid], Grid]:
    new = rng.choice(sorted(set(range(1, 10)).difference(*(each.tobytes() for each in (*grids, *others)))) or [0])
    old = set(range(10)).intersection(*(set(each.tobytes()) - {background(each)} for each in grids))
    if (not new and ("NEW" in source or source == SPECKS)) or (not old and "OLD" in source):
        return lambda grid: grid
    if source == SPECKS:
        return partial(_speckled, rng, new)
    source = source.replace("NEW", COLOR_NAMES[new]).replace("OLD", COLOR_NAMES[rng.choice(sorted(old) or [0])])
    return partial(compile_program(source).run, seconds=AMPLE_SECONDS)


def _with_step(rng: random.Random, task: Task, is_before: bool, name: str, source: str) -> Task | None:
    """None unless the step changes every grid, and keeps different grids apart."""
    train = task.puzzle.train
    inputs = [*(pair.input for pair in train), *task.puzzle.test]
    outputs = [*(pair.output for pair in train), *(each for each in task.answers if each is not None)]
    old, others = (inputs, outputs) if is_before else (outputs, inputs)
    with suppress(DslError):
        new = [np.ascontiguousarray(each) for each in map(_change(rng, source, old, others), old)]
        is_fair = len({each.tobytes() for each in new}) == len({each.tobytes() for each in old})
        if is_fair and not any(map(same_grid, old, new)) and max(max(each.shape) for each in new) <= MAX_SIDE:
            inputs, outputs = (new, outputs) if is_before else (inputs, new)
            puzzle = Puzzle(tuple(map(Pair, inputs[: len(train)], outputs)), tuple(inputs[len(train) :]))
            if not any(map(same_grid, inputs, outputs)):
                return Task(f"{task.id}{JOINER}{name}", puzzle, tuple(outputs[len(train) :]))
    return None


def practice(tasks: Sequence[Task], programs: Mapping[str, Expr], count: int) -> list[Task]:
    """Tasks to learn from: with one or two plain steps added, or with a short program run on the outputs."""
    short = [(False, name, write(each)) for name, each in sorted(programs.items()) if _calls(each) <= MAX_CALLS]
    rng, made = random.Random(0), dict[str, Task]()
    for seed, task in enumerate(rng.choices(tasks, k=2 * count) if tasks else ()):
        steps = [*plain_steps(), *rng.sample(short, min(len(short), PROGRAMS_OFFERED))]
        if len(made) < count:
            made |= {each.id: each for each in varied([task], steps, 1 + (seed % 3 == 0), seed)}
    return list(made.values())


def _calls(program: Expr) -> int:
    return sum(bool(each.name) for each in walk(program))


def varied(tasks: Sequence[Task], steps: Steps, added: int, seed: int) -> Iterator[Task]:
    """For each task that allows it, one with so many different steps added."""
    for task in tasks:
        rng, left = random.Random(f"{seed} {task.id}"), added
        for step in rng.sample(steps, min(len(steps), MAX_TRIES)):
            if left and (made := _with_step(rng, task, *step)):
                task, left = made, left - 1
        if not left:
            yield task
