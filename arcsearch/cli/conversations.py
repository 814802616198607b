"""`arcsearch conversations`."""

from collections.abc import Sequence

from msgspec import to_builtins
from rich.text import Text

from arcsearch.cli.output import complain, show, write_json
from arcsearch.cli.status import Status
from arcsearch.core.errors import InputError
from arcsearch.search.guided.archive import Saved, read_saved, saved_files
from arcsearch.search.transcripts import Turn, Unanswered, conversations_of
from arcsearch.view.conversations import conversation_lines
from arcsearch.view.text import one_line


def print_conversations(places: Sequence[str], task: str | None, *, brief: bool, as_json: bool) -> Status:
    status = Status.DONE
    files = [path for place in places for path in saved_files(place, task)] or saved_files(None, task)
    for path in files:
        try:
            saved = read_saved(path)
        except InputError as error:
            complain(error)
            status = Status.BAD_INPUT
            continue
        if as_json:
            for turns in conversations_of(saved):
                write_json(_record(saved, turns))
            continue
        title = Text(f"==> {one_line(saved.task)}: {one_line(saved.solver)} with {one_line(saved.model)} <==", "bold")
        ending = f"\nCut short: {one_line(saved.failure, 400)}\n" if saved.failure else ""
        show([title, *conversation_lines(saved, brief=brief), Text(ending, "yellow")])
    return status


def _record(saved: Saved, turns: Sequence[Turn | Unanswered]) -> dict[str, object]:
    last = turns[-1]
    positions = (*last.prompt, last.reply) if isinstance(last, Turn) else last.prompt
    return {
        "task": saved.task,
        "stage": turns[0].stage,
        "sample": last.sample,
        "answered": isinstance(last, Turn),
        "messages": [to_builtins(saved.messages[position]) for position in positions],
    }
