"""Choosing a rule's details and guard from how each variant would fare on each object."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arcsearch.core.grid import Ints, Mask
from arcsearch.search.symbolic.features import features_of
from arcsearch.search.symbolic.guards import guards_of
from arcsearch.search.symbolic.length import Term, color_text, picture_text
from arcsearch.search.symbolic.population import Population

BASE_COST = 3.0
MAX_VARIANTS = 150


class Choice(NamedTuple):
    variant: int
    targets: str
    chosen: Mask


def best_choices(population: Population, gains: Ints, bad: Mask, costs: np.ndarray, count: int) -> Iterator[Choice]:
    """Variants with a guard that admits no bad object, by cells gained for their cost.

    `gains` and `bad` have a row for each variant and a column for each object. After each choice the objects that it
    serves count for less, so that later choices serve the others.
    """
    budget = population.scene.budget
    budget.check()
    budget.candidates += len(costs)
    gains = np.where(bad, 0, gains).astype(np.float32)
    worth = gains / np.maximum(gains.max(axis=0), 1)  # a variant that does best for some object deserves a look
    promise = (gains.sum(axis=1) + worth.sum(axis=1)) / (costs + BASE_COST)
    live = np.argsort(-promise, kind="stable")[:MAX_VARIANTS]
    live = live[promise[live] > 0]
    if not len(live):
        return
    guards = guards_of(population)
    gains = gains[live]
    allowed = (bad[live].astype(np.float32) @ guards.weights) == 0
    price = allowed / (costs[live, None] + guards.costs + BASE_COST)
    for _ in range(count):
        totals = gains @ guards.weights
        row, guard = np.unravel_index((totals * price).argmax(), price.shape)
        if totals[row, guard] * price[row, guard] <= 0:
            return
        chosen = guards.matrix[guard]
        yield Choice(int(live[row]), guards.texts[guard], chosen)
        served = np.where(chosen, gains[row], 0)
        price[row] *= totals[row] > totals[row, guard]
        gains = np.where(gains <= served, gains * 0.4, gains)


def table_keys(population: Population) -> list[tuple[str, Ints, Callable[[int], str]]]:
    """Expressions that a table can be keyed by, with their values and how to write one."""

    def find() -> list[tuple[str, Ints, Callable[[int], str]]]:
        features = features_of(population)

        def shape_text(number: int) -> str:
            solid = population.objects[int(np.argmax(features.shapes == number))].solid
            return f"shape({picture_text(np.where(solid, 1, -1).tolist())})"

        colors = [term for term in features.colors if "(o" in term.text and term.values.min() >= 0][:4]
        return [
            *((text, values, color_text) for text, values in colors),
            *((text, values, str) for text, values in [*features.numbers, *features.ranks]),
            ("shape(o)", features.shapes, shape_text),
        ]

    return population.scene.memo(("keys", population.text), find)


def tables(population: Population, wanted: Ints, texts: Sequence[str], fallback: int) -> list[Term[Ints]]:
    """Tables from a key to the wanted value: an index into `texts`, or -1 for an object that does not care."""
    caring = np.flatnonzero(wanted[: population.trained] >= 0)
    values = wanted[caring].tolist()
    if len(set(values) - {fallback}) < 2:
        return []
    found = []
    for text, keys, write in table_keys(population):
        own = keys[caring].tolist()
        table = dict(zip(own, values, strict=True))
        if len(table) > min(10, 0.75 * len(values)) or any(
            table[key] != value for key, value in zip(own, values, strict=True)
        ):
            continue
        entries = ", ".join(
            f"{write(key)}: {texts[value]}" for key, value in sorted(table.items()) if value != fallback
        )
        looked_up = np.array([table.get(key, fallback) for key in keys.tolist()])
        found.append(Term(f"lookup({{{entries}}}, {text}, {texts[fallback]})", looked_up))
    return sorted(found, key=lambda term: term.cost)[:3]


def each(text: str) -> str:
    """A detail as an action's argument: a function if it mentions the object."""
    return f"o => {text}" if "(o" in text or "o)" in text or text == "o" else text
