"""`arcsearch prompt`."""

from collections.abc import Sequence

from arcsearch.cli.output import write, write_json
from arcsearch.cli.status import Status
from arcsearch.cli.tasks import good_tasks
from arcsearch.llm.prompts.style import GridFormat, Language, Style
from arcsearch.search.solvers import DEFAULT_WITH_MODEL, prompts_of
from arcsearch.view.text import one_line


def print_prompts(
    specs: Sequence[str],
    solver_name: str | None,
    *,
    as_json: bool,
    language: Language | None,
    grid_format: GridFormat | None,
    constrained: bool,
) -> Status:
    style = Style(language or "dsl", grid_format or "lists", constrained)
    tasks, status = good_tasks(specs)
    for task in tasks:
        conversations = prompts_of(solver_name or DEFAULT_WITH_MODEL, task.puzzle, style)
        for conversation in conversations:
            if as_json:
                messages = [{"role": message.role, "content": message.content} for message in conversation]
                write_json({"task": task.id, "messages": messages})
                continue
            if len(tasks) > 1 or len(conversations) > 1:  # alone, a prompt names no task, and can be pasted as it is
                write(f"==> {one_line(task.id)} <==\n")
            write("\n\n".join(message.content for message in conversation) + "\n")
    return status
