"""Candidates that the search tests in a CPU-second: python benchmarks/throughput.py TASKS

A candidate is one mask, meet of masks or object rule, compared with the training outputs.
"""

import random
import sys

from arcsearch.core.sources import load_tasks
from arcsearch.search.symbolic.budget import Budget
from arcsearch.search.symbolic.solver import search_within

SAMPLE, SECONDS = 40, 1.0


def main(name: str) -> None:
    tasks = random.Random(0).sample(load_tasks(name)[0], SAMPLE)
    search_within(tasks[0].puzzle, Budget(SECONDS))  # pays for the imports
    candidates = seconds = 0.0
    for task in tasks:
        budget = Budget(SECONDS)
        search_within(task.puzzle, budget)
        candidates, seconds = candidates + budget.candidates, seconds + budget.used
    print(f"{candidates / seconds:,.0f} candidates a CPU-second on {SAMPLE} tasks")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
