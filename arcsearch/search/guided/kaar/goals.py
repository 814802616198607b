"""Goal-directedness: the model chooses actions, finds the targets of each, and settles each detail of its schema."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arcsearch.llm.messages import Message
from arcsearch.llm.parsing.text import readings
from arcsearch.llm.prompts.dialogue import Conversation, Prompter
from arcsearch.search.guided.author import Author
from arcsearch.search.guided.kaar.fitting import fitted
from arcsearch.search.guided.kaar.ontology import ACTIONS, DETAIL_QUESTIONS
from arcsearch.search.guided.kaar.priors import Priors

_ROLE = "Before any program is written, work out what the rule does to the components, one question at a time."
_CLOSING = "End with a short conclusion in <answer></answer> tags."


class _Question(NamedTuple):
    topic: str
    text: str


class GoalDialogue:
    """It keeps its answers, so after an overflow it goes on with shorter priors and asks nothing twice."""

    def __init__(self, permitted: Sequence[str]) -> None:
        self._permitted = permitted
        self._asked: list[_Question] = []
        self._answers: list[str] = []

    @property
    def actions(self) -> tuple[str, ...]:
        """Those that the model chose, in its order."""
        chosen = self._answers[0] if self._answers else ""
        mentions = {name: re.search(rf"\b({ACTIONS[name].pattern})", chosen, re.I) for name in self._permitted}
        places = {name: mention.start() for name, mention in mentions.items() if mention}
        return tuple(sorted(places, key=places.__getitem__))

    def opening(self, prompter: Prompter) -> Conversation:
        return prompter.for_question(_ROLE, self._choice().text) if self._permitted else ()

    def hold(self, author: Author, room: int) -> None:
        """Ask what is still open. The earlier answers go with each question, cut to `room` tokens in all."""
        for place, question in enumerate(self._questions()):
            if place == len(self._answers):
                conversation = list(self.opening(author.prompter))
                limit = fitted(lambda limit: "".join(self._cut_answers(limit)), self._longest(), room).limit
                for answer, following in zip(self._cut_answers(limit), [*self._asked, question][1:], strict=True):
                    conversation += [
                        Message("assistant", f"<answer>{answer}</answer>"),
                        Message("user", following.text),
                    ]
                reply = author.say(tuple(conversation), question.topic.replace(" ", "-"), 1)
                self._asked.append(question)
                self._answers.append(_conclusion(reply.text, whole=place > 0))

    def added_to(self, priors: Priors) -> Priors:
        return priors.plus("goals", "goals", self._findings, self._longest())

    def _questions(self) -> Iterator[_Question]:
        if self._permitted:
            yield self._choice()
        for action in self.actions:  # known only once the first question is answered
            yield _Question(
                f"{action} targets",
                f"Take the action `{action}`. Which components does it act on, in each training and test input? Then "
                "find the condition that sets them apart from the rest. Try their attributes, relations and counts in "
                "turn. The condition must hold in every input, and must not need the output. If all components are "
                f"targets, say so. {_CLOSING}",
            )
            for detail in ACTIONS[action].details:
                yield _Question(
                    f"{action} {detail}",
                    f"For `{action}`: {DETAIL_QUESTIONS[detail]} If it differs between targets, say which attribute, "
                    f"relation or count decides it. {_CLOSING}",
                )

    def _choice(self) -> _Question:
        listing = "\n".join(f"- {name}: {ACTIONS[name].meaning}" for name in self._permitted)
        ask = "End with the names of those that it needs, and no others, in <answer></answer> tags."
        return _Question("actions", f"Which of these actions does the rule take?\n{listing}\n{ask}")

    def _longest(self) -> int:
        return max(map(len, self._answers), default=0)

    def _cut_answers(self, limit: int | None) -> list[str]:
        return [each if each == each[:limit] else f"{each[:limit]} [the rest is left out]" for each in self._answers]

    def _findings(self, limit: int | None) -> str:
        if not self.actions:
            return ""
        if limit == 0:
            return "## Actions\nLeft out for lack of room."
        answered = list(zip(self._asked, self._cut_answers(limit), strict=True))[1:]
        lead = f"An earlier analysis, which may be wrong, found these actions: {', '.join(self.actions)}."
        return "\n".join(["## Actions", lead, *(f"{asked.topic}: {answer}" for asked, answer in answered if answer)])


def _conclusion(reply: str, *, whole: bool) -> str:
    """The last answer in tags. Without one: the `whole` reply, or its last paragraph, since the rest weighs options."""
    text = readings(reply)[0].strip()
    tagged = [part.split("</answer>")[0].strip() for part in text.split("<answer>")[1:]]
    return next(filter(None, reversed(tagged)), text if whole else text.rpartition("\n\n")[2])
