"""The solver table. A new solver is one entry."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from arcsearch.core.errors import InputError
from arcsearch.core.puzzle import Puzzle
from arcsearch.grammar.errors import did_you_mean
from arcsearch.llm.messages import Message
from arcsearch.llm.prompts.style import Style
from arcsearch.search.context import Context, Guidance
from arcsearch.search.ranking import Answer, choose
from arcsearch.search.records import Attempt
from arcsearch.search.symbolic.mechanisms import MECHANISMS
from arcsearch.search.symbolic.solver import search


class Solver(NamedTuple):
    propose: Callable[[Puzzle, Context], Iterable[Attempt]]
    choose: Callable[[Sequence[Attempt], Puzzle], Answer]  # must also answer when there are no attempts
    prompts: Callable[[Puzzle, Context], Sequence[Sequence[Message]]] | None = None  # those that need no reply first
    writes_code: bool = True

    @property
    def needs_model(self) -> bool:
        return self.prompts is not None


SOLVERS = {"search": Solver(search, choose)}
DEFAULT_WITH_MODEL = "refine-code"


def solver_named(name: str) -> Solver:
    if name in SOLVERS:
        return SOLVERS[name]
    from arcsearch.search.guided.presets import PRESETS  # only now, so that the search starts without them

    _require("solver", name, [*SOLVERS, *PRESETS])
    return PRESETS[name]


def prompts_of(name: str, puzzle: Puzzle, style: Style) -> Sequence[Sequence[Message]]:
    prompts = solver_named(name).prompts
    if prompts is None:
        raise InputError(f"the solver `{name}` uses no model, so it has no prompt")
    return prompts(puzzle, Context(0, guidance=Guidance(style)))


def mechanisms_named(names: Iterable[str]) -> frozenset[str]:
    chosen = frozenset(names)
    for name in sorted(chosen):
        _require("mechanism", name, MECHANISMS)
    return chosen


def _require(kind: str, name: str, known: Iterable[str]) -> None:
    if name not in known:
        raise InputError(f"no {kind} is named `{name}` (there are: {', '.join(known)}){did_you_mean(name, known)}")
