"""Actions that draw an object for each target: moving, copying, turning and stamping."""

from collections.abc import Iterator

import numpy as np

from arcsearch.core.grid import CLEAR, Grid, Ints, Mask
from arcsearch.dsl import types
from arcsearch.dsl.batched import effects, objects
from arcsearch.dsl.batched.columns import PATCH, Frame, distinct
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import INPUT, Expr
from arcsearch.dsl.expressions.lowering import call
from arcsearch.dsl.primitive import Primitive
from arcsearch.priors.geometry import placed
from arcsearch.priors.objects import bounds
from arcsearch.search.symbolic.bank.shelf import Batch, Shelf
from arcsearch.search.symbolic.deduce import observed
from arcsearch.search.symbolic.deduce.covering.stock import Source, acting
from arcsearch.search.symbolic.deduce.population import Population
from arcsearch.search.symbolic.deduce.scene import Scene
from arcsearch.search.symbolic.deduce.tables import tables
from arcsearch.search.symbolic.schemas.catalogue import TARGETS, written
from arcsearch.search.symbolic.scoring.costs import cost

REPEATS = 30
MAX_CELLS = 400_000  # judged at once
REACH = 4  # of a learned picture from its object's middle


class Cells:
    """The opaque cells of some patches, one after another: each as its row, column and color."""

    def __init__(self, frame: Frame, patches: Ints) -> None:
        present, self.places = distinct(patches)
        lists = frame.known(_opaque_cells, present.tolist())
        self.lengths = np.array([len(each) for each in lists])
        self.starts = self.lengths.cumsum() - self.lengths
        self.all: Ints = np.concatenate(lists).T

    def of(self, places: Ints) -> tuple[Ints, Ints]:
        """For all the cells of these patches: the patch's position among them, and the cell's among all."""
        lengths = self.lengths[places]
        owners = np.arange(len(places)).repeat(lengths)
        return owners, np.arange(len(owners)) + (self.starts[places] - lengths.cumsum() + lengths)[owners]


def _opaque_cells(patch: Grid) -> Ints:
    rows, columns = np.nonzero(patch >= 0)
    return np.stack([rows, columns, patch[rows, columns]], axis=1) if len(rows) else np.array([[0, 0, CLEAR]])


def _flat(scene: Scene, example: Ints, rows: Ints, columns: Ints) -> Ints:
    """Places in a stack that has a margin of one cell, in which all that lies outside ends up."""
    height, width = scene.frame.size
    return np.asarray((example * (height + 2) + rows.clip(-1, height) + 1) * (width + 2) + columns.clip(-1, width) + 1)


def _framed(stack: Grid) -> Grid:
    framed = np.full((len(stack), stack.shape[1] + 2, stack.shape[2] + 2), CLEAR, np.int8)
    framed[:, 1:-1, 1:-1] = stack
    return framed.ravel()


def landing(scene: Scene, p: Population, drawn: Shelf) -> tuple[Ints, Mask]:
    """What each variant would gain on each training object, and where it would do harm or is not defined."""
    things, example = drawn.values[:, : p.trained], p.example[: p.trained]
    goal, before = scene.scope.memo(_framed, lambda: (_framed(scene.goal), _framed(scene.frame.stack)))
    backgrounds = np.array(scene.problem.backgrounds)[example]
    cells = Cells(scene.frame, things[..., PATCH])
    rows, columns, colors = cells.all
    bad = ~drawn.defined(len(p))
    harmful = bad[:, : p.trained]
    for ends in (cells.starts, cells.starts + cells.lengths - 1):  # most variants fail on one of these two cells
        cell = ends[cells.places]
        found = goal[_flat(scene, example, things[..., 0] + rows[cell], things[..., 1] + columns[cell])]
        harmful |= (found == backgrounds) & (found != colors[cell])
    variants, targets = np.nonzero(~harmful)
    room = cells.lengths[cells.places[variants, targets]].cumsum() <= MAX_CELLS
    harmful[variants[~room], targets[~room]] = True
    variants, targets = variants[room], targets[room]
    owners, cell = cells.of(cells.places[variants, targets])
    corners = things[variants, targets, :2].T
    places = _flat(scene, example[targets][owners], corners[0][owners] + rows[cell], corners[1][owners] + columns[cell])
    found, own, backdrop = goal[places], colors[cell], backgrounds[targets][owners]
    right, shown = found == own, own != backdrop
    wrong = ~right & (found >= 0) & shown

    def total(which: Mask) -> Ints:
        return np.bincount(owners[which], minlength=len(variants))

    gains = np.zeros(things.shape[:2], np.int64)
    changed = found != before[places]
    behind = total(wrong & ~changed)  # what stays may hide some of it, if the action is only on the other cells
    gained = total(right & changed)
    gains[variants, targets] = np.maximum(gained - behind // 2, gained > 0)
    harmful[variants, targets] = (total(wrong & (found == backdrop)) > 0) | (
        total(wrong & changed) > total(right & shown)
    )
    scene.budget.spend(25 + gains.size / 250 + len(owners) / 200)
    return gains, bad


def _layer(scene: Scene, things: Ints, example: Ints) -> Grid:
    cells = Cells(scene.frame, things[:, PATCH])
    owners, cell = cells.of(cells.places)
    rows, columns, colors = cells.all[:, cell]
    height, width = scene.frame.size
    layer = np.full((len(scene.grids), height + 2, width + 2), CLEAR, np.int8)
    layer.ravel()[_flat(scene, example[owners], things[owners, 0] + rows, things[owners, 1] + columns)] = colors
    scene.budget.spend(12 + len(cell) / 300)
    return np.where(scene.frame.stack >= 0, layer[:, 1:-1, 1:-1], np.int8(CLEAR))


def _changed(action: Expr, **details: Expr) -> Expr:
    names = [parameter.name for parameter in action.head.parameters]  # type: ignore[union-attr]
    return e.with_arguments(
        action, tuple([details.get(name, each) for name, each in zip(names, action.arguments, strict=True)])
    )


def _sources(scene: Scene, p: Population, action: Expr, things: Ints, chosen: Mask, mechanism: str) -> Iterator[Source]:
    """The action, and its kin that repeat it or that take the targets from where they were."""
    layer = _layer(scene, things[chosen], p.example[chosen])
    if action.name != "rotate":
        yield acting(scene, action, layer, mechanism)
    instead = None
    if action.name == "copy":
        steps = (things - p.things)[chosen, None, :2] * np.arange(min(REPEATS, max(scene.frame.extent)))[:, None]
        copies = objects.moved(things[chosen, None], steps)
        seen = np.asarray(((copies[..., 2:4] >= 0) & (copies[..., :2] < scene.frame.size)).all(axis=-1))
        seen[:, 1:] &= steps[:, 1:].any(axis=-1)
        if seen[:, 1:].any():
            times = e.make(e.Form.ALWAYS, (observed.number(REPEATS),), action.arguments[4].type)
            repeated = _layer(scene, copies[seen], p.example[chosen][seen.nonzero()[0]])
            yield acting(scene, _changed(action, times=times), repeated, mechanism)
        assert isinstance(action.head, Primitive)
        if e.is_default(action.arguments[5], action.head.parameters[5]):
            by = e.bare(action.arguments[2].arguments[0])
            instead = written("move(input, ?targets, o => ?by)", targets=action.arguments[1], by=by)
    elif action.name in ("flip", "rotate"):
        instead = _changed(action, keep=e.named("false"))
    if instead:
        vacated = p.scope.cells(p.union(p.masks * chosen[:, None])) & (layer < 0)
        yield acting(scene, instead, np.where(vacated, scene.backdrop, layer), mechanism, takes_mask=False)


def _learned_moves(scene: Scene, p: Population) -> Iterator[Batch]:
    strides = p.scope.shelf("striding")
    gains, bad = landing(scene, p, strides)
    gains *= ~bad[:, : p.trained]
    steps = strides.values[:, 0, :2] - p.things[0, :2]
    still = int(np.argmin(steps.any(axis=1)))
    wanted = np.where(gains.any(axis=0), gains.argmax(axis=0), np.where(bad[still, : p.trained], -1, still))
    for by, _ in tables(p, wanted, lambda index: e.literal(tuple(steps[index].tolist()), types.VECTOR), still):
        action = written("copy(input, ?targets, o => ?by)", targets=TARGETS, by=by)
        yield Batch(effects.drawn(p.scope, action), (), cost(action), lambda _, action=action: action)  # type: ignore[misc]


def motions(scene: Scene, p: Population, kind: str, mechanism: str) -> Iterator[Source]:
    shelves = [p.scope.shelf(kind)]
    if kind == "copying" and scene.allows("moves redraws"):
        shelves.append(p.scope.shelved(list(_learned_moves(scene, p))))
    for drawn, count in zip(shelves, (6, 2), strict=False):
        if len(drawn):
            for variant, targets, chosen in p.best_choices(*landing(scene, p, drawn), drawn.costs, count):
                action = e.substituted(drawn.expr(variant), "targets", targets)
                yield from _sources(scene, p, action, drawn.values[variant], chosen, mechanism)


def learned_stamps(scene: Scene, p: Population) -> Iterator[Source]:
    """Pictures of what the outputs always show round the objects of one kind, where those are all of one size."""
    sizes, guards = objects.sizes(p.things), p.matrix[:25]
    codes = sizes @ (1000, 1)
    is_even = (np.where(guards, codes, 0).max(axis=1) == np.where(guards, codes, 10**9).min(axis=1)).nonzero()[0]
    usable = [guard for guard in is_even.tolist() if guards[guard, : p.trained].sum() > 1]
    if not usable:
        return
    middles, offsets = p.measure("center")[: p.trained], np.arange(-REACH, REACH + 1)
    rows, columns = (middles[:, :1] + offsets)[:, :, None], (middles[:, 1:] + offsets)[:, None, :]
    window = _flat(scene, p.example[: p.trained, None, None], rows, columns)
    goals, before = (
        each[window] for each in scene.scope.memo(_framed, lambda: (_framed(scene.goal), _framed(scene.frame.stack)))
    )
    changed = goals != before
    open_to_view = (goals >= 0) & (changed | (before == scene.backdrop[p.example[: p.trained]]))
    drawn = (goals == np.arange(10)[:, None, None, None]) & changed
    for guard in usable:
        chosen, members = guards[guard], guards[guard, : p.trained]
        votes = drawn[:, members].sum(axis=1)
        color, most = votes.argmax(axis=0), votes.max(axis=0)
        against = (goals[members] != color) & open_to_view[members]
        sure = (most >= 2) & ~(against & ~changed[members]).any(axis=0) & (3 * against.sum(axis=0) <= most)
        scene.budget.spend(6 + members.sum() / 5)
        if np.count_nonzero(sure) > 1:
            picture = e.literal(_centered(np.where(sure, color, CLEAR).astype(np.int8), sizes[chosen][0]), types.GRID)
            action = call("stamp", INPUT, p.guards.expr(guard), picture)
            things = effects.drawn(p.scope, action).values
            yield acting(scene, action, _layer(scene, things[chosen], p.example[chosen]), "stamps")


def _centered(window: Grid, size: Ints) -> Grid:
    """The least part of the window that holds all its cells and has the same middle as an object of this size."""
    spans = []
    for span, even in zip(bounds(window >= 0), (size + 1) % 2, strict=True):
        reach = max(REACH - span.start, span.stop - 1 - REACH - even, 0)
        spans.append((REACH - reach, 2 * reach + 1 + even))
    return placed(window, (-spans[0][0], -spans[1][0]), (spans[0][1], spans[1][1]))
