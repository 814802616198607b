"""Goals that are one picture on an empty ground: find where it is put, and ask only for the picture."""

from collections.abc import Iterator

import numpy as np

from arcsearch.core.grid import Ints
from arcsearch.priors.objects import Object, block, bounds
from arcsearch.search.symbolic.deduce.observed import vector
from arcsearch.search.symbolic.deduce.posing.relating import gains
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.problem import Candidate, Grids, surrounding
from arcsearch.search.symbolic.schemas.catalogue import written

MAX_SHARE = 0.8  # of the goals that the pictures take up
MAX_MARGIN = 2


def _figures(scene: Scene, grids: Grids) -> list[Object]:
    cases = zip(grids[: scene.trained], scene.problem.backgrounds, strict=False)
    return [block(grid, *bounds(grid != background)) for grid, background in cases]


def _start(starts: Ints, spare: Ints, as_given: bool, length: str, side: str) -> str | None:
    """Where the picture starts along one axis, as text."""
    left_over, after = f"{length}(ground) - {length}(figure)", spare - starts
    if as_given and len(set(starts.tolist())) > 1:
        return f"{side}(filled(input))"
    if (starts == starts[0]).all() and starts[0] <= MAX_MARGIN:
        return str(starts[0])
    if (after == after[0]).all() and after[0] <= MAX_MARGIN:
        return f"{left_over} - {after[0]}" if after[0] else left_over
    return f"({left_over}) / 2" if (starts == spare // 2).all() else None


def placings(scene: Scene) -> Iterator[Candidate]:
    sizes, same_size = scene.goal_sizes, scene.problem.same_size
    scene.budget.spend(10 + 4 * scene.trained)
    if not same_size and (sizes != sizes[0]).any():
        return
    figures = _figures(scene, scene.goals)
    starts: Ints = np.array([each.position for each in figures])
    spare: Ints = sizes - np.array([each.size for each in figures])
    if (share := float((sizes - spare).prod(axis=1).sum() / sizes.prod(axis=1).sum())) > MAX_SHARE:
        return
    as_given = (starts == [each.position for each in _figures(scene, scene.grids)]).all(axis=0) & same_size
    row = _start(starts[:, 0], spare[:, 0], as_given[0], "height", "top")
    column = _start(starts[:, 1], spare[:, 1], as_given[1], "width", "left")
    if row and column:
        sketch = f"let figure = ?body; let ground = blank(?size); draw(ground, place(figure, ({row}, {column})))"
        around = surrounding(sketch, size=written("size(input)") if same_size else vector(sizes[0]))
        cores = [each.patch for each in figures]
        signs = gains(scene, scene.grids, cores) | {"share": share, "in place": float(as_given.all())}
        yield scene.problem.within("placing", around, scene.grids, cores, {}), signs
