"""Learning the costs of words from programs."""

import math
from collections import Counter
from collections.abc import Iterable

from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr
from arcsearch.dsl.expressions.inlining import inlined
from arcsearch.search.symbolic.scoring.costs import contexts, guessed_cost, word
from arcsearch.search.symbolic.scoring.weights import Signs

COST_OF_A_NAT = 0.3  # which gives the guessed and the learned costs about one scale
TRUST = 0.5  # in the programs, against the guess: people write for other ends than the search does
SMOOTHING = 30  # uses of a place, before they count as much as the words' general frequency
LITERALS = {"Color": 10, "Direction": 6, "Axis": 3, "Abstraction": 3, "List": 3}  # equally likely values


def _written(expr: Expr) -> set[Expr]:
    """The subexpressions that are not defaults."""
    found, pending = set(), [expr]
    while pending:
        if (part := pending.pop()) not in found:
            found.add(part)
            pending += e.given(part)
    return found


def word_costs(programs: Iterable[Expr]) -> tuple[dict[str, float], dict[str, Signs]]:
    """Each word's cost, and by how much each place changes it. A program counts once for a word or a pairing."""
    uses, totals, samples = Counter[str](), Counter[str](), dict[str, Expr]()
    placed: dict[str, Counter[str]] = {}
    for parts in (_written(inlined(each, {}, ("input", "background"))) for each in programs):
        own = {word(each): each for each in parts if word(each)}
        samples |= own
        uses.update(own.keys())
        totals.update(each.type.name for each in own.values())
        for context, name in {(at, word(inner)) for each in parts for at, inner in contexts(each) if word(inner)}:
            placed.setdefault(context, Counter())[name] += 1

    chance = {name: uses[name] / totals[each.type.name] for name, each in samples.items()}
    costs = {}
    for name, each in sorted(samples.items()):
        values = LITERALS.get(each.type.name, 1) if type(each.head) is e.Literal else 1
        learned = COST_OF_A_NAT * math.log(values / chance[name])
        costs[name] = round(TRUST * learned + (1 - TRUST) * guessed_cost(each), 2)

    changes = {}
    for context, counts in sorted(placed.items()):
        if (total := counts.total()) >= SMOOTHING / 3:
            ratios = {name: count / chance[name] for name, count in sorted(counts.items()) if count > 1} | {"": 0.0}
            gains = {name: math.log((ratio + SMOOTHING) / (total + SMOOTHING)) for name, ratio in ratios.items()}
            changes[context] = {
                name: round(max(-TRUST * COST_OF_A_NAT * gain, -costs.get(name, 0) / 2), 2)
                for name, gain in gains.items()
            }
    return costs, changes
