"""The priors that a prompt carries at each level, within a budget of tokens."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from arcsearch.llm.tokens import tokens_at_most
from arcsearch.search.guided.kaar import describe
from arcsearch.search.guided.kaar.fitting import fitted
from arcsearch.search.guided.kaar.ontology import permitted
from arcsearch.search.guided.kaar.views import View

Level = Literal["objectness", "geometry", "goals"]  # geometry stands for topology and counting too
LEVELS: tuple[Level, ...] = ("objectness", "geometry", "goals")

# How much of the budget may be gone by the end of each section. What one does not use goes to the next, and none
# depends on a later one, so a level's prompt repeats the text of the level before and a server can cache it.
_SPENT_BY = {"components": 0.3, "attributes": 0.5, "relations": 0.65, "counts": 0.85, "goals": 1.0}
_SEPARATOR = "\n\n"


class Section(NamedTuple):
    name: str
    level: Level
    text: str
    limit: int | None  # None when it is whole


class Priors(NamedTuple):
    budget: int
    sections: tuple[Section, ...] = ()

    @property
    def text(self) -> str:
        return _SEPARATOR.join(section.text for section in self.sections)

    @property
    def tokens(self) -> int:
        return tokens_at_most(self.text)

    @property
    def shortened(self) -> tuple[str, ...]:
        return tuple(section.name for section in self.sections if section.limit is not None)

    @property
    def lists_components(self) -> bool:
        return bool(self.sections) and self.sections[0].limit != 0

    def room_for(self, name: str) -> int:
        return int(self.budget * _SPENT_BY[name]) - self.tokens - len(_SEPARATOR)

    def plus(
        self, name: str, level: Level, render: Callable[[int | None], str], most: int, *, try_whole: bool = True
    ) -> "Priors":
        text, limit = fitted(render, most, self.room_for(name), try_whole=try_whole)
        return Priors(self.budget, (*self.sections, Section(name, level, text, limit))) if text else self


def computed_priors(view: View, level: Level, budget: int) -> Priors:
    """Those up to a level, less the goals, which only the model can supply."""
    priors = Priors(budget)
    if not view.most_components:
        return priors
    for room in (priors.room_for("components"), priors.room_for("relations")):  # all else is useless without them
        text, limit = fitted(partial(describe.components_text, view), view.most_components, room)
        if limit != 0:
            break
    priors = Priors(budget, (Section("components", "objectness", text, limit),))
    if level == "objectness":
        return priors
    listed = view.most_components if limit is None else limit
    # Later sections speak only of the components that the first has introduced.
    lists_all = listed == view.most_components
    for name, render in (("attributes", describe.attributes_text), ("relations", describe.relations_text)):
        priors = priors.plus(name, "geometry", partial(render, view), listed, try_whole=lists_all)
    kinds = len(permitted(view.name).counts) if listed else 0
    return priors.plus("counts", "geometry", partial(describe.counts_text, view, listed), kinds, try_whole=lists_all)
