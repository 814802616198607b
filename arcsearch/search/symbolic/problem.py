"""A problem: a scene, and how a solution to it becomes a whole program."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from arcsearch.core.grid import Ints
from arcsearch.search.symbolic.length import Term, length
from arcsearch.search.symbolic.scene import Grids, Scene, T


@dataclass(frozen=True, eq=False)
class Problem:
    scene: Scene
    before: str = ""  # the text round a solution
    after: str = ""
    path: tuple[str, ...] = ()  # the steps that led here from the puzzle
    cost: float = 0.0
    named: tuple[Term[float], ...] = ()  # the names defined in `before`, with what each costs if it is used

    def program(self, body: str) -> str:
        """The whole program, without the definitions that it does not use."""
        program = self.before + body + self.after
        for name, _ in reversed(self.named):
            if program.count(name) == 1:
                start = program.index(f"let {name} = ")
                program = program[:start] + program[program.index("\n", start) + 1 :]
        return program

    def cost_of(self, program: str) -> float:
        """What the text round a solution adds to its length."""
        return self.cost + sum(cost for name, cost in self.named if name in program)

    def within(self, step: str, scene: Scene, before: str, after: str = "") -> Problem:
        cost = self.cost + length(before + after) + 1
        return Problem(scene, self.before + before, after + self.after, (*self.path, step), cost, self.named)

    def viewing(
        self,
        step: str,
        view: Term[Grids],
        cost: float,
        others: Sequence[Term[Grids]],
        colors: Sequence[Term[Ints]] = (),
        keys: Sequence[Term[Grids]] = (),
    ) -> Problem:
        """The same goals with `input` redefined. Other values of the old input stay within reach by name."""
        lets: list[str] = []
        named: list[Term[float]] = []

        def name(stem: str, term: Term[T]) -> Term[T]:
            label = f"{stem}_{len(self.named) + len(named)}_"
            lets.append(f"let {label} = {term.text}\n")
            named.append(Term(label, min(term.cost, 3) + 0.5))
            return Term(label, term.values)

        old = self.scene
        known = [name("color", each) for each in colors], [name("view", each) for each in others]
        scene = Scene(
            view.values, old.backgrounds, old.goals, old.budget, *known, [name("view", each) for each in keys]
        )
        before = f"{self.before}{''.join(lets)}let input = {view.text}\n"
        return Problem(scene, before, self.after, (*self.path, step), self.cost + cost, (*self.named, *named))
