"""Making the weights: costs from programs, then the order of work and the confidence from a search with those costs."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arcsearch.bench.training import judging, ordering
from arcsearch.bench.training.fragments import mined
from arcsearch.bench.training.lessons import Lesson, marked, searched
from arcsearch.bench.training.variations import JOINER
from arcsearch.bench.training.words import word_costs
from arcsearch.core.puzzle import Task
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.search.run.pool import CallPool
from arcsearch.search.symbolic.scoring.weights import VARIABLE, Weights, weights
from arcsearch.search.threads import map_on_threads

PRACTICE_WEIGHT = 0.4
SLOWEST_STEP = 0.002  # seconds, beyond which a worker counts as hung

Programs = Mapping[str, Expr]  # by task id
Lessons = Mapping[str, Lesson]


def with_costs(known: Weights, programs: Programs) -> Weights:
    words, contexts = word_costs(programs.values())
    return replace(known, words=words, contexts=contexts, schemas=mined(programs.values()))


def fitted(programs: Programs, lessons: Lessons) -> Weights:
    taught = [lessons[name] for name in sorted(lessons)]
    order = Weights(
        jobs=ordering.job_odds(taught),
        steps=ordering.usual_steps(taught),
        problems=ordering.problem_odds(taught),
        confidence=judging.confidence(taught),
    )
    return with_costs(order, programs)


def fitted_without(tasks: Sequence[Task], programs: Programs, lessons: Lessons) -> Weights:
    """Without these tasks' programs, their lessons and the variations made from them."""
    held = {task.id for task in tasks}
    others = {name: each for name, each in lessons.items() if held.isdisjoint((name, *name.split(JOINER)))}
    return fitted({name: each for name, each in programs.items() if name not in held}, others)


def encoded(made: Weights) -> bytes:
    """A line for each entry, so that two files can be compared."""
    sections = (
        f'"{name}": {{\n' + ",\n".join(msgspec.json.encode({k: v})[1:-1].decode() for k, v in entries.items()) + "\n}"
        for name, entries in msgspec.structs.asdict(made).items()
        if name != "format"
    )
    return (f'{{\n"format": {made.format},\n' + ",\n".join(sections) + "\n}\n").encode()


@contextmanager
def handed_to_workers(given: Weights) -> Iterator[None]:
    """A process reads its weights once, since every expression keeps its cost."""
    before = os.environ.get(VARIABLE, "")
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "weights.json").write_bytes(encoded(given))
        os.environ[VARIABLE] = str(path)
        try:
            yield
        finally:
            os.environ[VARIABLE] = before


class Trainer(NamedTuple):
    programs: Programs
    steps: int
    jobs: int
    advance: Callable[[], None]  # called after each search

    def lessons(self, tasks: Sequence[Task], given: Weights | None = None) -> dict[str, Lesson]:
        """Unless others are given, the search has the programs' costs, and the order of the weights in use."""
        given = given or with_costs(weights(), self.programs)
        with handed_to_workers(given), closing(CallPool(min(self.jobs, len(tasks)), searched)) as pool:

            def taught(task: Task) -> tuple[str, Lesson]:
                lesson = pool.run(partial(searched, task.puzzle, self.steps), 60 + SLOWEST_STEP * self.steps)
                self.advance()
                return task.id, marked(lesson, task)

            return dict(map_on_threads(taught, tasks, self.jobs))

    def practiced(self, tasks: Sequence[Task]) -> dict[str, Lesson]:
        """Made-up tasks count for less, since they are not what people ask."""
        return (
            {name: each._replace(weight=PRACTICE_WEIGHT) for name, each in self.lessons(tasks).items()} if tasks else {}
        )

    def cross_validated(self, tasks: Sequence[Task], lessons: Lessons, folds: int) -> dict[str, Lesson]:
        found: dict[str, Lesson] = {}
        for held in (tasks[fold::folds] for fold in range(folds)):
            found |= self.lessons(held, fitted_without(held, self.programs, lessons))
        return found
