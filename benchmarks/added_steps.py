"""Make tasks with steps added to the rule: python benchmarks/added_steps.py TASKS... --out FOLDER

The tasks are those that the search solves soon. Score the folder with search.py, in this checkout or another.
"""

import json
import math
import random
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
from search import is_right, solve_all

from arcsearch.bench.training.variations import plain_steps, varied
from arcsearch.core.sources import load_tasks
from arcsearch.search.context import Context

# Steps that `arcsearch train` never adds.
OTHER_BEFORE = {
    "triple": "scale(input, 3)",
    "widen": "scale(input, (1, 2))",
    "half turn": "rotate(input, 180)",
    "thick frame": "pad(input, 2, NEW)",
    "banner": "join([blank((1, width(input)), NEW), input], vertical)",
    "twin": "join([input, input], horizontal, NEW)",
    "outline": "paint(input, halo(filled(input)), NEW)",
    "corner marks": "paint(input, corners(everywhere()) & cells(background), NEW)",
}
OTHER_AFTER = {
    "heighten": "scale(input, (2, 1))",
    "quilt": "tile(input, (2, 2))",
    "turn back": "rotate(input, 270)",
    "backdrop": "paint(input, cells(background), NEW)",
    "box": "paint(input, box(filled(input)) & cells(background), NEW)",
    "silhouette": "paint(input, filled(input), NEW)",
    "roll": "shift(input, down, wrap: true)",
    "rim": "paint(input, border(everywhere()), NEW)",
}


@click.command(help=__doc__)
@click.argument("specs", metavar="TASKS...", nargs=-1, required=True)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True)
@click.option("--sample", default=100, show_default=True, help="Of the tasks, before they are searched.")
@click.option("--added", type=click.IntRange(1), default=2, show_default=True)
@click.option("--unseen", is_flag=True, help="Add only steps of kinds that the weights were not learned from.")
@click.option("--jobs", default=2)
def main(specs: Sequence[str], out: Path, sample: int, added: int, unseen: bool, jobs: int) -> None:
    tasks, errors = load_tasks(*specs)
    if errors:
        raise click.ClickException(str(errors[0]))
    chosen = random.Random(1).sample(tasks, min(sample, len(tasks)))
    results = zip(chosen, solve_all(chosen, Context(math.inf, steps=15_000), jobs), strict=True)
    steps = plain_steps(OTHER_BEFORE, OTHER_AFTER) if unseen else plain_steps()
    made = list(varied([task for task, solved in results if is_right(task, solved, 2)], steps, added, seed=-1))
    out.mkdir(parents=True, exist_ok=True)
    for task in made:
        pairs = [(each.input, each.output) for each in task.puzzle.train]
        parts = {"train": pairs, "test": zip(task.puzzle.test, task.answers, strict=True)}
        grids = {
            name: [{"input": a.tolist(), "output": np.asarray(b).tolist()} for a, b in own]
            for name, own in parts.items()
        }
        (out / f"{task.id}.json").write_text(json.dumps(grids), "utf-8")
    print(f"{len(made)} tasks in {out}")


if __name__ == "__main__":
    main()
