"""Last steps undone, and first steps that prepare: either leaves grids and goals in a simpler relation."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import CLEAR, Grid, same_grid
from arcsearch.dsl import types
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import INPUT, Expr
from arcsearch.priors.geometry import flipped, placed
from arcsearch.search.symbolic.deduce.observed import color, vector
from arcsearch.search.symbolic.deduce.posing.relating import gains
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.problem import Candidate, Grids, Problem, Solution, identity, surrounding
from arcsearch.search.symbolic.schemas.catalogue import written
from arcsearch.search.symbolic.scoring.costs import cost

MAX_PREPARATIONS = 6
TILINGS = ((1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (3, 3))
_PLAIN_GAINS = (
    "telling",
    "sizes agree",
    "plain changes",
    "shared squares",
    "no stray colors",
    "no missing colors",
    "cut out",
)


class Wrapping(NamedTuple):
    """What some grids all are: a step, done to their `cores`."""

    name: str
    cores: list[Grid]
    doing: str
    undoing: str
    fillings: dict[str, Expr]


def _blocks(grid: Grid) -> int:
    return int(np.gcd.reduce(np.flatnonzero((grid[1:] != grid[:-1]).any(axis=1)) + 1, initial=len(grid)))


def _wrappings(grids: Grids) -> Iterator[Wrapping]:
    by = np.gcd.reduce([(_blocks(each), _blocks(each.T)) for each in grids])
    for down, across in {tuple(by), (np.gcd(*by),) * 2} - {(1, 1)}:
        cores = [each[::down, ::across] for each in grids]
        yield Wrapping(
            "scale", cores, "scale(?body, ?by)", "resize(input, size(input) / ?by)", {"by": vector((down, across))}
        )
    sizes = np.array([each.shape for each in grids])
    for times in (each for each in TILINGS if not (sizes % each).any()):
        cores = [each[: len(each) // times[0], : len(each.T) // times[1]] for each in grids]
        fillings = {"times": vector(times)}
        if all(same_grid(np.tile(core, times), each) for core, each in zip(cores, grids, strict=True)):
            yield Wrapping("tile", cores, "tile(?body, ?times)", "split(input, ?times)[0]", fillings)
        elif max(times) == 2:
            axes = [axis for axis, count in zip(("vertical", "horizontal"), times, strict=True) if count == 2]
            if all(same_grid(each, flipped(each, axis)) for axis in axes for each in grids):
                joins = "".join(f"let half = join([half, flip(half, {axis})], {axis}); " for axis in axes)
                yield Wrapping("mirror", cores, f"let half = ?body; {joins} half", "split(input, ?times)[0]", fillings)
    rims = ({*each[0].tobytes(), *each[-1].tobytes(), *each[:, 0].tobytes(), *each[:, -1].tobytes()} for each in grids)
    if sizes.min() > 2 and len(rim := set[int]().union(*rims)) == 1:
        cores = [each[1:-1, 1:-1] for each in grids]
        yield Wrapping("frame", cores, "pad(?body, 1, ?rim)", "crop(input, everywhere(), -1)", {"rim": color(min(rim))})


def _is_margin(scene: Scene, wrapping: Wrapping) -> bool:
    """A rim of background, round both the grids and the goals, is no frame."""
    is_background = wrapping.name == "frame" and wrapping.fillings["rim"].value in scene.problem.backgrounds
    return is_background and scene.problem.same_size


def inverses(scene: Scene) -> Iterator[Candidate]:
    """Problems whose goals are what is left when a last step is undone."""
    scene.budget.spend(10 + 4 * scene.trained)
    for each in _wrappings(scene.goals):
        if not _is_margin(scene, each):
            inner = scene.problem.within(
                "inverses", surrounding(each.doing, **each.fillings), scene.grids, each.cores, {}
            )
            yield inner, gains(scene, scene.grids, each.cores) | {each.name: 1.0}
    for old, new in product(scene.listed("lost_color")[:2], scene.listed("gained_color")[:2]):
        goals = [np.where(each == new.value, np.int8(old.value), each) for each in scene.goals]
        around = surrounding("recolor(?body, {?old: ?new})", old=old, new=new)
        signs = {"recolor": 1.0, "background": old.value in scene.problem.backgrounds}
        yield (
            scene.problem.within("inverses", around, scene.grids, goals, {}),
            gains(scene, scene.grids, goals) | signs,
        )


def unwrappings(scene: Scene) -> Iterator[Candidate]:
    """Problems whose grids are the cores of these."""
    scene.budget.spend(10 + 4 * len(scene.grids))
    for each in _wrappings(scene.grids):
        if not _is_margin(scene, each):
            step = e.converted(written(each.undoing, **each.fillings), types.GRID)
            yield _prepared(scene, step, each.cores), gains(scene, each.cores, scene.goals) | {"wrapping": 1.0}


def preparations(scene: Scene) -> Iterator[Candidate]:
    found, seen = [], {identity(scene.grids)}
    for step in scene.listed("simpler", view=[INPUT]):
        grids = scene.scope.values(step)
        if grids and identity(grids) not in seen and min(each.min() for each in grids) >= 0:
            seen.add(identity(grids))
            signs = gains(scene, grids, scene.goals)
            gain = sum(signs.get(f"more {name}", 0) - signs.get(f"less {name}", 0) for name in _PLAIN_GAINS)
            if gain > 0.1:
                found.append((gain - cost(step) / 20, step, grids, signs))
    found.sort(key=lambda each: -each[0])
    for place, (_, step, grids, signs) in enumerate(found[: MAX_PREPARATIONS << scene.bank.effort]):
        yield _prepared(scene, step, grids), signs | {"place": float(np.log1p(place)), e.bare(step).name: 1.0}


def _prepared(scene: Scene, step: Expr, grids: Grids) -> Problem:
    kept = [("outer_grid", INPUT, scene.grids), *scene.kept("outer_color", scene.listed("ranked_color"))]
    return scene.problem.viewing("preparing", Solution(step, 1.0, 0.0, grids), scene.bank.credits, kept)


def window(scene: Scene, view: Solution) -> Problem | None:
    """Where the goals are a changed cut of the grids: change the whole grid first. What lies outside is left open."""
    written_as = e.bare(view.expr)
    if written_as.type == types.OBJECT:
        region, margin = written_as, 0
    elif written_as.name == "crop" and written_as.arguments[0] is INPUT and len(written_as.arguments) == 3:
        region, margin = written_as.arguments[1], written_as.arguments[2].value
    else:
        return None
    boxes = scene.scope.values(e.converted(region, types.REGION)) or []
    if margin is None or [each.frame for each in boxes] != scene.frame.shapes:
        return None
    goals = [
        placed(goal, (box.top - margin, box.left - margin), box.frame)
        for goal, box in zip(scene.goals, boxes, strict=False)
    ]
    if any(np.count_nonzero(new != CLEAR) < old.size for new, old in zip(goals, scene.goals, strict=True)):
        return None
    around = surrounding("crop(?body, ?region, ?margin)", region=region, margin=e.literal(margin, types.INT))
    return scene.problem.within("windows", around, scene.grids, goals, scene.bank.credits)
