"""The solver table. A new solver is one entry of `all_solvers`."""

from collections.abc import Iterable

from arcsearch.grammar.errors import require_named
from arcsearch.search.protocol import Solver
from arcsearch.search.ranking import choose
from arcsearch.search.symbolic.mechanisms import MECHANISMS
from arcsearch.search.symbolic.scoring.weights import weights
from arcsearch.search.symbolic.solver import search

DEFAULT_WITH_MODEL = "hybrid"
DEFAULT_FOR_PROMPT = "refine-code"  # its prompt needs no search, and its reply no filling
SEARCH = Solver(search, choose)
ADDED_SOLVERS: dict[str, Solver] = {}  # those of the plug-ins in use


def all_solvers() -> dict[str, Solver]:
    from arcsearch.search.guided.agent.solver import AGENT
    from arcsearch.search.guided.audit.solver import AUDIT_AGENT
    from arcsearch.search.guided.evolve.solver import EVOLVE
    from arcsearch.search.guided.hybrid.solver import HYBRID
    from arcsearch.search.guided.kaar.solver import KAAR_SOLVERS
    from arcsearch.search.guided.presets import PRESETS

    larger = {"hybrid": HYBRID, "audit-agent": AUDIT_AGENT, "evolve": EVOLVE, "agent": AGENT}
    return {"search": SEARCH, **larger, **PRESETS, **KAAR_SOLVERS, **ADDED_SOLVERS}


def solver_named(name: str) -> Solver:
    weights()  # a user's file is refused now, and not once for each task
    if name == "search":  # it starts sooner without the others' imports
        return SEARCH
    solvers = all_solvers()
    require_named("solver", name, solvers)
    return solvers[name]


def mechanisms_named(names: Iterable[str]) -> frozenset[str]:
    chosen = frozenset(names)
    for name in sorted(chosen):
        require_named("mechanism", name, MECHANISMS)
    return chosen
