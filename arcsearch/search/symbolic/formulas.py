"""Numbers that can be read off the input, and formulas over them for the goals' sizes."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from arcsearch.core.grid import Ints
from arcsearch.dsl.primitives import masks
from arcsearch.search.symbolic.guards import guards_of
from arcsearch.search.symbolic.length import Term, pair_text
from arcsearch.search.symbolic.mask_growth import atoms
from arcsearch.search.symbolic.population import populations
from arcsearch.search.symbolic.scene import Scene, distinct


def numbers(scene: Scene) -> list[Term[Ints]]:
    """Counts and measures of the input that are not the same in every training grid."""

    def find() -> Iterator[Term[Ints]]:
        heights, widths = np.array(scene.sizes).T
        yield Term("height(input)", heights)
        yield Term("width(input)", widths)
        yield Term("count(colors(input))", np.array([len(palette) for palette in scene.palettes]))
        for text, stack in atoms(scene):
            yield Term(f"area({text})", stack.sum(axis=(1, 2)))
            box = masks.box(stack)
            if box.any(axis=(1, 2)).all():
                yield Term(f"height({text})", box.any(axis=2).sum(axis=1))
                yield Term(f"width({text})", box.any(axis=1).sum(axis=1))
        for p in populations(scene, 0):
            guards = guards_of(p)
            counts = guards.matrix[:120].astype(np.int64) @ (p.example[:, None] == np.arange(len(scene.grids)))
            yield from (Term(f"count({text})", row) for text, row in zip(guards.texts, counts, strict=False))
            if all(p.lists):
                yield Term(f"area(largest({p.text}))", np.maximum.reduceat(p.areas, p.starts[:-1]))

    def varying() -> list[Term[Ints]]:
        found = (term for term in find() if len(set(term.values[: scene.trained].tolist())) > 1)
        return distinct(found, lambda values: values.astype(np.int64).tobytes())

    return scene.memo("numbers", varying)


def _sum_text(parts: Sequence[tuple[int, str]], constant: int) -> str:
    text = " + ".join(name if factor == 1 else f"{factor} * {name}" for factor, name in parts)
    return f"{text} + {constant}".replace("+ -", "- ") if constant else text.replace("+ -", "- ")


def formulas(scene: Scene, wanted: Sequence[int]) -> list[Term[Ints]]:
    """Expressions that give the wanted number for each training grid, cheapest first."""
    if len(set(wanted)) == 1:
        return [Term(str(wanted[0]), np.full(len(scene.grids), wanted[0]))]
    if not numbers(scene):
        return []
    return scene.memo(
        ("formulas", *wanted), lambda: distinct(_formulas(scene, np.array(wanted)), np.ndarray.tobytes)[:2]
    )


def _formulas(scene: Scene, goal: Ints) -> Iterator[Term[Ints]]:
    terms = numbers(scene)
    known = np.stack([term.values for term in terms])[:, : scene.trained]
    for factor in (1, 2, 3, 4):
        offsets = goal - factor * known
        for index in np.flatnonzero((offsets == offsets[:, :1]).all(axis=1) & (abs(offsets[:, 0]) <= 4)):
            offset = int(offsets[index, 0])
            yield Term(_sum_text([(factor, terms[index].text)], offset), factor * terms[index].values + offset)
        for index in np.flatnonzero((known // (factor + 1) == goal).all(axis=1)):
            yield Term(f"{terms[index].text} / {factor + 1}", terms[index].values // (factor + 1))
    for index in np.flatnonzero((known * known == goal).all(axis=1)):
        yield Term(f"{terms[index].text} * {terms[index].text}", terms[index].values ** 2)


def solved_formulas(scene: Scene, wanted: Sequence[int]) -> list[Term[Ints]]:
    """Sums of two numbers with small whole factors, solved for exactly. More pairs than unknowns must agree."""
    import sympy

    found = []
    for first, second in combinations(numbers(scene)[:10], 2):
        scene.budget.check()
        known = np.stack([first.values, second.values, np.ones_like(first.values)], axis=1)
        known = known[:, : 3 if scene.trained > 3 else 2]
        system = sympy.Matrix(np.column_stack([known[: scene.trained], wanted]).tolist())
        reduced, pivots = system.rref()
        factors = list(reduced[: known.shape[1], -1])
        if (
            scene.trained > 2
            and pivots == tuple(range(known.shape[1]))
            and all(f.is_integer and abs(f) <= 4 for f in factors)
        ):
            a, b, constant = (*map(int, factors), 0)[:3]
            text = _sum_text([(a, first.text), (b, second.text)], constant)
            found.append(Term(text, a * first.values + b * second.values + constant))
    return distinct(found, lambda values: values.tobytes())[:2]


def size_formulas(scene: Scene, solve: bool = False) -> list[Term[Ints]]:
    """Expressions for the goals' sizes, with a row of height and width for each grid."""
    sides = [
        formulas(scene, wanted) or (solved_formulas(scene, wanted) if solve else [])
        for wanted in zip(*(goal.shape for goal in scene.goals), strict=True)
    ]
    found = [
        Term(f"({height.text}, {width.text})", np.stack([height.values, width.values], axis=1))
        for height in sides[0]
        for width in sides[1]
    ]
    own = np.array(scene.sizes)
    goals = np.array([goal.shape for goal in scene.goals])
    if (goals - own[: scene.trained] == (margin := goals[0] - own[0])).all():
        found.append(Term(f"size(input) + {pair_text(margin)}", own + margin))
    return distinct(found, lambda values: values.tobytes())[:3]
