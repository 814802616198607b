"""Going on from a near miss: repeating it, or solving what it leaves as a further stage."""

from collections.abc import Iterator

from arcsearch.core.grid import Grid, same_grid
from arcsearch.dsl.expressions import expr as e
from arcsearch.search.symbolic.deduce.covering.cover import Cover, Covering
from arcsearch.search.symbolic.deduce.posing.relating import gains
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.problem import Candidate, Solution
from arcsearch.search.symbolic.schemas.catalogue import written
from arcsearch.search.symbolic.scoring.costs import cost

MAX_STEP_COST = 16
SETTLE_STEPS = 1_500
MAX_STAGES = 3
_LOCAL = ("halo", "near", "shift", "between", "ray")


def fixed_point(scene: Scene, step: Solution) -> Iterator[Solution]:
    """A near miss of local steps, repeated until nothing changes, if that gives the goals."""
    if cost(step.expr) > MAX_STEP_COST or not any(each.name in _LOCAL for each in e.walk(step.expr)):
        return
    pairs = list(zip(scene.grids, step.results, scene.goals, strict=False))
    if any(((result != grid) & (result != goal)).any() for grid, result, goal in pairs):
        return
    settled = written("settle(input, input => ?body)", body=step.expr)
    with scene.budget.share(SETTLE_STEPS * len(scene.grids)):
        results: list[Grid] = []
        for result in scene.scope.each_value(settled):
            if len(results) < scene.trained and not same_grid(result, scene.goals[len(results)]):
                break
            results.append(result)
        found = [Solution(scene.credited(settled, "fixed-points"), step.doubt + 1, 0.0, results, step.needs)]
        yield from found if len(results) == len(scene.grids) else ()


def stages(cover: Cover, covering: Covering) -> Iterator[tuple[Candidate, frozenset[str]]]:
    """A near miss tends to end in rules that only happen to help, so its beginnings are first stages too."""
    scene = cover.scene
    if not scene.allows("stages") or scene.problem.path.count("stages") >= MAX_STAGES:
        return
    for count in dict.fromkeys([len(covering.rules), *range(len(covering.rules))[:3]]):
        stage = cover.solution(covering._replace(rules=covering.rules[:count]))
        share = stage.wrong * scene.judged_count / scene.changed_count
        if 0 < share < 0.9:
            signs = gains(scene, stage.results, scene.goals) | {
                "left": share,
                "rules": count / 3,
                "doubt": stage.doubt / 5,
                "beginning": count < len(covering.rules),
                "unforeseen": stage.unforeseen,
            }
            kept = [("outer_grid", e.INPUT, scene.grids)]
            inner = scene.problem.viewing("stages", stage._replace(doubt=stage.doubt + 1), scene.bank.credits, kept)
            yield (inner, signs), stage.needs
