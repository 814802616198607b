"""A problem: a scene, and how a solution to it becomes a whole program."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from arcsearch.core.grid import Ints
from arcsearch.search.symbolic.length import Term, length
from arcsearch.search.symbolic.scene import Grids, Scene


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
        self, step: str, view: Term[Grids], cost: float, others: Sequence[Term[Grids]], colors: Sequence[Term[Ints]]
    ) -> Problem:
        """The same goals with `input` redefined. Other views and colors of the old input stay within reach by name."""
        letter = chr(ord("a") + len(self.path))
        grids = [Term(f"view_{letter}{index}", each.values) for index, each in enumerate(others[:10])]
        known = [Term(f"color_{letter}{index}", each.values) for index, each in enumerate(colors[:10])]
        pairs = [*zip(grids, others, strict=False), *zip(known, colors, strict=False)]
        lets = "".join(f"let {name.text} = {term.text}\n" for name, term in pairs)
        named = tuple(Term(name.text, min(term.cost, 3) + 0.5) for name, term in pairs)
        scene = Scene(view.values, self.scene.backgrounds, self.scene.goals, self.scene.budget, known, grids)
        before = f"{self.before}{lets}let input = {view.text}\n"
        return Problem(scene, before, self.after, (*self.path, step), self.cost + cost, self.named + named)
