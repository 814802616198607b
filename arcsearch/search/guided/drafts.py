"""One reply with a program, what the search made of it, and how both are told to a model."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from textwrap import shorten

from msgspec.structs import replace

from arcsearch.llm.messages import Request, ask
from arcsearch.llm.parsing.code import extract_either
from arcsearch.llm.parsing.verdicts import explanation_in
from arcsearch.llm.prompts.dialogue import Conversation, Prompter
from arcsearch.llm.prompts.feedback import predictions_text
from arcsearch.llm.prompts.pictures import Passage, joined
from arcsearch.llm.prompts.style import fenced
from arcsearch.search.guided import jobs
from arcsearch.search.guided.author import Author
from arcsearch.search.guided.ballots import UNSTATED, ballot, is_verified
from arcsearch.search.guided.inquiry import Inquiry, checked
from arcsearch.search.guided.literals import with_copied
from arcsearch.search.ranking import prediction
from arcsearch.search.records import Attempt, Program, error_text

_CREDIBLE_REPAIR = 0.2  # the search's own trust in a change; below it, a fit is likely to be by chance
_LONGEST_IDEA, _LONGEST_FAILED_IDEA, _MOST_FAILED_IDEAS = 2_000, 400, 6


@dataclass(frozen=True)
class Draft:
    written: Attempt
    repair: Attempt | None = None  # the search's best change, if it came nearer
    idea: str = ""  # in the model's own words
    conversation: Conversation = ()  # up to and with the reply; empty for a program of the search's
    sample: int = 0
    stated: float | None = None  # how sure the model was, when it saw the predictions

    @property
    def best(self) -> Attempt:
        return self.repair or self.written

    @property
    def fits(self) -> bool:
        return is_verified(self.best)


Drafting = Generator[Attempt, None, Draft]


def asked(
    inquiry: Inquiry, prompter: Prompter, after: str | Passage, stage: str, run: int, known: Sequence[Draft] = ()
) -> Drafting:
    """`run` is the voter that the reply speaks for. A program that only repeats a `known` one gets no vote."""
    author, style = inquiry.author(prompter), prompter.style
    prompt = prompter.for_explained_code(after, holes=inquiry.uses("repair"))
    reply = ask(author.model, Request(prompt, (run - 1,), constrained=style.constrained, stage=stage))
    written = author.checked(reply, stage)
    if not written.program.source and (found := extract_either(reply.text)):  # it chose the other language
        written = author.credited(checked(author, Program(*found)), reply, stage)
    draft = Draft(written, None, explanation_in(reply.text), (*prompt, reply.message), reply.sample)
    return (yield from completed(inquiry, draft, run, known))


def completed(inquiry: Inquiry, draft: Draft, run: int, known: Sequence[Draft] = ()) -> Drafting:
    """Enter the written program, and then what the search makes of it, before another call is paid for."""
    written = replace(draft.written, run=run)
    is_new = not any(repeats(written, attempt) for each in known for attempt in (each.written, each.best))
    (written,) = inquiry.entered(*(ballot(run, written, UNSTATED) if is_new and is_verified(written) else [written]))
    yield written
    repair = None
    for found in _repairs(inquiry, written) if is_new else ():
        trust = found.confidence * is_verified(found) * (not any(repeats(found, each.best) for each in known))
        is_best = repair is None and not found.copied
        is_best &= trust >= _CREDIBLE_REPAIR if found.fits else _distance(found) < _distance(written)
        found = replace(found, iteration=written.iteration, run=run, confidence=UNSTATED * trust)
        found = replace(found, place=int(is_best and found.fits))
        repair = found if is_best else repair
        inquiry.attempts.append(found)
        yield found
    return Draft(written, repair, draft.idea, draft.conversation, draft.sample)


def repeats(attempt: Attempt, other: Attempt) -> bool:
    """Whether both give the same grids everywhere. Two that give none are alike only if their text is."""
    outputs = [(prediction(each), prediction(replace(each, test=each.train))) for each in (attempt, other)]
    has_grids = any(each.grid is not None for each in (*attempt.train, *attempt.test))
    return (
        outputs[0] == outputs[1] and attempt.copied == other.copied and (has_grids or attempt.program == other.program)
    )


def _repairs(inquiry: Inquiry, written: Attempt) -> list[Attempt]:
    """The fits first, and then the nearest."""
    is_readable = written.program.language == "dsl" and written.test[0].kind not in ("NoProgram", "SyntaxError")
    if not inquiry.uses("repair") or not is_readable or written.fits or written.copied:
        return []
    found = jobs.finished(written, inquiry.puzzle, inquiry.context)
    flagged = (with_copied(each, inquiry.puzzle) for each in found)
    return sorted(flagged, key=lambda each: (each.wrong_cells, -each.confidence))


def _distance(attempt: Attempt) -> tuple[bool, int]:
    return not attempt.loaded, attempt.wrong_cells


def predictions(attempt: Attempt, prompter: Prompter) -> Passage:
    outputs = [error_text(each) if each.grid is None else each.grid for each in attempt.test]
    return predictions_text(prompter.puzzle.test, outputs, prompter.style)


def source_text(attempt: Attempt) -> str:
    return fenced(attempt.program.source, attempt.program.language) if attempt.program.source else ""


def result_line(attempt: Attempt) -> str:
    if not attempt.loaded:
        return f"It could not be run ({shorten(error_text(attempt.test[0]).partition(chr(10))[0], 200)})."
    if attempt.program.language == "grid":
        return "No program computes it, so it is unverified."
    copies = ", but it holds their outputs as literals" if attempt.copied else ""
    return f"It is right on {attempt.train_passed} of {attempt.train_total} training pairs{copies}."


def told(draft: Draft, author: Author, *, briefly: bool = False) -> Passage:
    """The model's own words and its real error. The search's change stands apart."""

    def result(attempt: Attempt, in_full: bool) -> str | Passage:
        if not in_full:
            return result_line(attempt)
        if is_verified(attempt):
            return joined([result_line(attempt), predictions(attempt, author.prompter)])
        return author.feedback(attempt)

    written, repair = draft.written, draft.repair
    return author.prompter.passage(
        "earlier-program",
        by_search=not draft.conversation,
        idea=draft.idea[:_LONGEST_IDEA],
        program=source_text(written),
        result=result(written, not briefly),
        repair=source_text(repair) if repair else "",
        repair_result=result(repair, not briefly and repair.fits) if repair else "",
    )


def failed_ideas(inquiry: Inquiry, drafts: Sequence[Draft]) -> str:
    """The latest few, each in its author's words."""
    failed = {
        shorten(each.idea or each.written.program.source, _LONGEST_FAILED_IDEA): result_line(each.written)
        for each in drafts
        if each.conversation and not each.fits and each.written.program.source
    }
    ideas = "\n".join(f"- {idea} {result}" for idea, result in list(failed.items())[-_MOST_FAILED_IDEAS:])
    return inquiry.prompter().say("failed-ideas", ideas=ideas) if ideas and inquiry.uses("failed-ideas") else ""
