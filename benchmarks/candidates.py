"""How many different candidates the verifier checks in a second, each on all the grids of its task.

    python benchmarks/candidates.py [--workers N] [--count N]

The DSL candidates are the programs in programs/, on their own tasks. The Python candidates are the prompt's worked
examples, run on those same tasks. Starting the workers is not timed.
"""

import argparse
import os
import time
from itertools import cycle, islice
from pathlib import Path

from arcsearch.core.machine import ONE_THREAD, usable_cores

os.environ.update(ONE_THREAD)

from arcsearch.core.puzzle import Puzzle
from arcsearch.core.sources import load_tasks
from arcsearch.llm.prompts.examples import all_examples
from arcsearch.search.guided.checking import Verifier
from arcsearch.search.guided.overlap import overlapped
from arcsearch.search.records import Program

LIBRARY = Path(__file__).parents[1] / "programs"


def candidates(language: str, count: int) -> list[tuple[Program, Puzzle]]:
    """Each has a line of its own, so that none is skipped as a duplicate."""
    tasks = [task for task in load_tasks("arc1-train")[0] if (LIBRARY / f"{task.id}.arc").exists()]
    functions = cycle(example.solved.python for example in all_examples() if example.solved.python)
    return [
        (
            Program("dsl", f"let serial = {number}\n" + (LIBRARY / f"{task.id}.arc").read_text(encoding="utf-8"))
            if language == "dsl"
            else Program("python", f"serial = {number}\n{next(functions)}"),
            task.puzzle,
        )
        for number, task in enumerate(islice(cycle(tasks), count))
    ]


def measure(language: str, workers: int, count: int) -> None:
    warm_up = 8 * workers
    jobs = candidates(language, count + warm_up)
    with Verifier(workers, dsl_workers=workers if language == "dsl" else 0, python=language == "python") as verifier:
        list(overlapped(lambda job: verifier.check(*job), jobs[count:], 2 * workers))
        started = time.perf_counter()
        attempts = list(overlapped(lambda job: verifier.check(*job), jobs[:count], 2 * workers))
        seconds = time.perf_counter() - started
        ran = verifier.runs - warm_up
    loaded, fitted = sum(each.loaded for each in attempts), sum(each.fits for each in attempts)
    print(f"{language:7}{ran / seconds:7.0f} candidates a second  ({ran} run, {loaded} loaded, {fitted} fit)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--workers", type=int, default=usable_cores())
    parser.add_argument("--count", type=int, default=800)
    options = parser.parse_args()
    for each in ("dsl", "python"):
        measure(each, options.workers, options.count)
