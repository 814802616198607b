"""The three forms of a solution in the KAAR paper: a plan in words, code, and code written from a plan."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from arcsearch.llm.messages import Reply
from arcsearch.llm.parsing.text import extract_plan
from arcsearch.llm.prompts.dialogue import Conversation, Prompter
from arcsearch.search.guided.author import Author, nothing_in, written_grids
from arcsearch.search.records import Attempt, Outcome, Program
from arcsearch.search.verify import judge, unloaded


class Turn(NamedTuple):
    iteration: int
    last: bool
    checks: bool = True  # whether anything hangs on the training pairs, which cost a request when they check a plan


class Form(NamedTuple):
    opening: Callable[[Prompter], Conversation]
    write: Callable[[Author, Turn], Attempt]
    mend: Callable[[Author, Turn, Attempt], Attempt]


def _write_code(author: Author, turn: Turn) -> Attempt:
    return author.code(author.prompter.for_code(), "code", turn.iteration)


def _mend_code(author: Author, turn: Turn, failed: Attempt) -> Attempt:
    conversation = author.prompter.for_mended_code(failed.program.source, author.feedback(failed))
    return author.code(conversation, "mend-code", turn.iteration)


def _new_plan(author: Author, turn: Turn) -> Reply:
    return author.say(author.prompter.for_plan(), "plan", turn.iteration)


def _mended_plan(author: Author, turn: Turn, failed: Attempt) -> Reply:
    if not failed.plan:
        return _new_plan(author, turn)
    source = "" if failed.program.language == "plan" else failed.program.source
    conversation = author.prompter.for_mended_plan(failed.plan, author.feedback(failed), source)
    return author.say(conversation, "mend-plan", turn.iteration)


def _applied(author: Author, turn: Turn, planned: Reply) -> Attempt:
    """The model applies the plan to the training inputs; then, if the plan can be the answer, to the test inputs."""
    puzzle, plan, usage = author.puzzle, extract_plan(planned.text), planned.usage
    program = Program("plan", plan)
    if not plan:
        return author.credited(unloaded(program, puzzle, nothing_in(planned, "plan")), planned, "plan")
    train: list[Outcome] = []
    test = [Outcome(None, "the plan was not applied to it")] * len(puzzle.test)
    if turn.checks:
        inputs = [pair.input for pair in puzzle.train]
        reply = author.say(author.prompter.for_applying(plan, inputs), "apply", turn.iteration)
        train, usage = written_grids(reply, len(inputs)), usage + reply.usage
    if turn.last or judge(program, puzzle, train, test).fits:
        reply = author.say(author.prompter.for_applying(plan, puzzle.test), "apply", turn.iteration)
        test, usage = written_grids(reply, len(puzzle.test)), usage + reply.usage
    return replace(author.credited(judge(program, puzzle, train, test), planned, "plan"), plan=plan, usage=usage)


def _coded(author: Author, turn: Turn, planned: Reply, failed: Attempt | None = None) -> Attempt:
    plan, prompter = extract_plan(planned.text), author.prompter
    if failed:
        conversation = prompter.for_mended_code(failed.program.source, author.feedback(failed), plan)
    else:
        conversation = prompter.for_code_from(plan) if plan else prompter.for_code()
    attempt = author.code(conversation, "mend-code" if failed else "code", turn.iteration)
    return replace(attempt, plan=plan, usage=planned.usage + attempt.usage)


CODE = Form(Prompter.for_code, _write_code, _mend_code)
PLAN = Form(
    Prompter.for_plan,
    lambda author, turn: _applied(author, turn, _new_plan(author, turn)),
    lambda author, turn, failed: _applied(author, turn, _mended_plan(author, turn, failed)),
)
PLAN_CODE = Form(
    Prompter.for_plan,
    lambda author, turn: _coded(author, turn, _new_plan(author, turn)),
    lambda author, turn, failed: _coded(author, turn, _mended_plan(author, turn, failed), failed),
)
FORMS = {"plan": PLAN, "code": CODE, "plan-code": PLAN_CODE}
