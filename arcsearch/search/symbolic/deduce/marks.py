"""Color change and extension: paint a region of each object, in a color that may depend on the object."""

from collections.abc import Iterator

import numpy as np

from arcsearch.core.grid import CLEAR, Ints, Mask
from arcsearch.dsl.batched import bitrows
from arcsearch.dsl.batched.bitrows import Bits
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.search.symbolic.bank.shelf import Shelf
from arcsearch.search.symbolic.deduce import observed
from arcsearch.search.symbolic.deduce.covering.stock import Source, acting
from arcsearch.search.symbolic.deduce.population import Population
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.deduce.tables import tables
from arcsearch.search.symbolic.schemas.catalogue import written
from arcsearch.search.symbolic.scoring.costs import cost

NO_COLOR = 10
MAX_REGIONS = 24  # whose colors are looked for


def _ink(value: int) -> Expr:
    return observed.color(CLEAR if value == NO_COLOR else value)


def _verdicts(scene: Scene, p: Population, regions: Bits, inward: bool) -> tuple[Ints, Mask, Mask]:
    """For each region, training object and color: the cells gained and whether it is bad. Then whether it is idle.

    Changed cells of another color may lie under a later rule; unchanged background cannot be put right again.
    """
    example, width = p.example[: p.trained], scene.frame.width
    words = bitrows.words(regions[:, : p.trained], width)
    kept = scene.judged & ~scene.changed
    spoils = np.asarray((words & bitrows.words(kept & scene.vacant, width)[example]).any(axis=-1))
    hits = words & bitrows.words(scene.changed, width)[example]
    touched = np.asarray(hits.any(axis=-1))
    erases = scene.drawn_counts[np.arange(len(scene.grids)), scene.problem.backgrounds].any()
    which, owners = np.nonzero(touched if erases else touched & ~spoils)
    colors = np.flatnonzero(scene.drawn_counts.any(axis=0))
    planes = bitrows.words(scene.goal_planes[:, colors], width)
    changed = np.zeros((*touched.shape, 11), np.int32)
    counts = np.bitwise_count(hits[which, owners, None] & planes[example[owners]]).sum(axis=-1, dtype=np.int32)
    changed[which[:, None], owners[:, None], colors] = counts
    scene.budget.spend(15 + (words.size + counts.size * words.shape[-1]) / 2_000 + changed.size / 2_000)

    hidden = changed.sum(axis=2, keepdims=True) - changed
    bad = (spoils[..., None] & (np.arange(11) != scene.backdrop[example, 0])) | (hidden > changed)
    if inward:
        figures = kept & ~scene.vacant
        own = np.bitwise_count(
            words[..., None, :] & bitrows.words(scene.goal_planes & figures[:, None], width)[example]
        )
        own = own.sum(axis=-1, dtype=np.int32)
        bad[..., :10] |= (own.sum(axis=-1, keepdims=True) > own) & (changed[..., :10] == 0)
    bad[..., NO_COLOR] = False
    return np.maximum(changed - hidden // 2, 0) * ~bad, bad, ~touched & words.any(axis=-1)


def marks(scene: Scene, p: Population, regions: Shelf, inward: bool = False) -> Iterator[Source]:
    if not len(regions):
        return
    gains, bad, idle = _verdicts(scene, p, regions.values, inward)
    gains *= regions.defined(len(p))[:, : p.trained, None]
    reach = gains.max(axis=2).sum(axis=1) / (regions.costs + 5)
    useful = np.argsort(-reach, kind="stable")[: MAX_REGIONS << scene.bank.effort]
    if not len(useful := useful[reach[useful] > 0]):
        return

    inks = p.scope.shelf("ink")
    colors = np.where(inks.values < 0, NO_COLOR, np.broadcast_to(inks.values, (len(inks), len(p))))
    learned: list[tuple[int, Expr, Ints]] = []
    for region in useful[:3].tolist():
        wanted = np.where(gains[region].any(axis=1), gains[region].argmax(axis=1), np.where(idle[region], NO_COLOR, -1))
        for each in (wanted, np.where(wanted == NO_COLOR, -1, wanted))[: 1 + (NO_COLOR in wanted)]:
            learned += [(region, *table) for table in tables(p, each, _ink, NO_COLOR)]
    rows = np.append(useful.repeat(len(inks)), [region for region, _, _ in learned]).astype(np.int64)
    painted = np.vstack([np.tile(colors, (len(useful), 1)), *(values for _, _, values in learned)])
    unusable = ~regions.defined(len(p))[rows]
    unusable[: len(useful) * len(inks)] |= ~np.tile(inks.defined(len(p)), (len(useful), 1))
    places = (rows[:, None] * p.trained + np.arange(p.trained)) * 11 + painted[:, : p.trained]
    unusable[:, : p.trained] |= bad.take(places)
    costs = regions.costs[rows] + np.append(np.tile(inks.costs, len(useful)), [cost(each) for _, each, _ in learned])
    scene.budget.spend(15 + painted.size / 1_000)

    for variant, targets, chosen in p.best_choices(gains.take(places), unusable, costs, 8):
        table = variant - len(useful) * len(inks)
        ink = inks.expr(variant % len(inks)) if table < 0 else learned[table][1]
        where = regions.expr(rows[variant])
        action = written("mark(input, ?targets, o => ?where, o => ?ink)", targets=targets, where=where, ink=ink)
        drawn = np.flatnonzero(chosen & (painted[variant] != NO_COLOR))
        owners, cells = np.divmod(
            np.flatnonzero(p.scope.cells(regions.values[rows[variant], drawn])), scene.goal[0].size
        )
        layer = np.full(scene.goal.shape, CLEAR, np.int8)
        layer.reshape(len(layer), -1)[p.example[drawn][owners], cells] = painted[variant, drawn][owners]
        scene.budget.spend(15 + len(cells) / 300)
        yield acting(scene, action, layer, "marks")
