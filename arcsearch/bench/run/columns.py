"""A column's results for a list of tasks: solved, replayed or imported."""

import hashlib
import json
from collections.abc import Collection, Generator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from msgspec.structs import replace

from arcsearch.bench.formats.replies import read_replies
from arcsearch.bench.formats.submissions import read_submission
from arcsearch.bench.run.execution import Executor, Job
from arcsearch.bench.run.judging import candidate_of, result_of, result_of_guesses
from arcsearch.bench.run.recipes import Recipe
from arcsearch.bench.scoring import mismatches
from arcsearch.bench.store.records import Column, Result
from arcsearch.core.documents import files_below
from arcsearch.core.errors import InputError
from arcsearch.core.files import display_name, read_text
from arcsearch.core.limits import MAX_PROGRAM_BYTES
from arcsearch.core.puzzle import Task
from arcsearch.llm.conversations.transcripts import Transcript, transcript_of
from arcsearch.llm.messages import Reply
from arcsearch.llm.parsing.code import read_pasted
from arcsearch.search.extensions import using
from arcsearch.search.verify import verify_source
from arcsearch.view.text import counted

Results: TypeAlias = Generator[tuple[Result, Transcript | None], None, None]

_GLANCED_TASKS = 20  # whose replies tell the language


class Source:
    """A solver. Its subclasses first read files, which is where their `errors` and `warnings` come from."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.errors: list[InputError] = []
        self.warnings: list[str] = []

    def column(self) -> Column:
        return self.recipe.column()

    def digest(self, task: Task) -> str:
        """Of what the files hold for this task, so that a resumed run notices an edit."""
        return ""

    def results(self, tasks: Sequence[Task], executor: Executor) -> Results:
        with closing(executor.solve(self.recipe, [Job(task.puzzle) for task in tasks])) as finished:
            for index, solved in finished:
                task = tasks[index]
                yield result_of(task, solved), transcript_of(task.id, solved.exchanges, solved.unanswered)

    def _require_some(self, found: Mapping[str, object], tasks: Sequence[Task], what: str, hint: str) -> None:
        place = display_name(self.recipe.source or "")
        missing = sum(task.id not in found for task in tasks)
        if missing == len(tasks):
            raise self.errors[0] if self.errors else InputError(f"{place}: no {what} for any of these tasks; {hint}")
        if missing:
            self.warnings.append(f"{place}: no {what} for {missing:,} of {counted(len(tasks), 'task')}")


def _mostly_python(replies: Mapping[str, Sequence[Reply]]) -> bool:
    languages = [read_pasted(first.text)[0] for each in islice(replies.values(), _GLANCED_TASKS) for first in each[:1]]
    return 2 * languages.count("python") > len(languages)


class _Replies(Source):
    def __init__(self, recipe: Recipe, tasks: Sequence[Task], known_ids: Collection[str]) -> None:
        super().__init__(recipe)
        price = recipe.options.settings.price if recipe.options else None
        self._replies, self._models, strays, self.errors = read_replies(Path(recipe.source or ""), known_ids, price)
        hint = f'name each file after its task, as in {tasks[0].id}.txt, or give each completion a "problem" key'
        self._require_some(self._replies, tasks, "reply", hint)
        if strays:
            self.warnings.append(f"ignored {counted(len(strays), 'file')} of no known task, such as {strays[0]}")
        if recipe.language == "dsl" and _mostly_python(self._replies):
            self.warnings.append("these replies hold Python, but the DSL is looked for; give --language python")

    def column(self) -> Column:
        return replace(super().column(), model=self.recipe.model or ", ".join(sorted(self._models)) or None)

    def digest(self, task: Task) -> str:
        return _digest([(reply.text, reply.finish) for reply in self._replies.get(task.id, ())])

    def results(self, tasks: Sequence[Task], executor: Executor) -> Results:
        for task in tasks:
            if task.id not in self._replies:
                yield replace(_unanswered(task), unfinished=True), None
        tasks = [task for task in tasks if task.id in self._replies]
        jobs = [Job(task.puzzle, self._replies[task.id]) for task in tasks]
        with closing(executor.solve(self.recipe, jobs)) as finished:
            for index, solved in finished:
                # The solver's prompts are not those that were answered, so they are not kept.
                exchanges = [replace(each, request=replace(each.request, messages=())) for each in solved.exchanges]
                yield result_of(tasks[index], solved), transcript_of(tasks[index].id, exchanges)


class _Submission(Source):
    def __init__(self, recipe: Recipe, tasks: Sequence[Task], known_ids: Collection[str]) -> None:
        super().__init__(recipe)
        submission = read_submission(recipe.source or "")
        self._guesses, self.errors = submission.guesses, submission.errors
        self._require_some(self._guesses, tasks, "answer", "is it for another set?")
        self.warnings += (f"{recipe.name}: {each}" for each in mismatches(self._guesses, tasks))
        self.warnings += submission.warnings_in_brief()

    def digest(self, task: Task) -> str:
        return _digest(self._result(task).attempts)

    def results(self, tasks: Sequence[Task], executor: Executor) -> Results:
        return ((self._result(task), None) for task in tasks)

    def _result(self, task: Task) -> Result:
        by_index = self._guesses.get(task.id, {})
        return result_of_guesses(task, [by_index.get(index, ()) for index in range(len(task.answers))])


class _Programs(Source):
    def __init__(self, recipe: Recipe, tasks: Sequence[Task], known_ids: Collection[str]) -> None:
        super().__init__(recipe)
        folder = Path(recipe.source or "")
        if not folder.is_dir():
            raise InputError(f"{display_name(folder)}: no such folder of programs")
        paths, self.errors = files_below(folder, (".arc",))
        self._sources: dict[str, str] = {}
        for path in paths:
            try:
                for name in {path.stem, path.relative_to(folder).with_suffix("").as_posix()}:
                    if name in known_ids:
                        if name in self._sources:
                            self.warnings.append(
                                f"{name} has more than one program; the last is used: {display_name(path)}"
                            )
                        self._sources[name] = read_text(path, MAX_PROGRAM_BYTES)
            except InputError as error:
                self.errors.append(error)
        self._require_some(self._sources, tasks, "program", f"name each file after its task, as in {tasks[0].id}.arc")

    def digest(self, task: Task) -> str:
        return _digest(self._sources.get(task.id))

    def results(self, tasks: Sequence[Task], executor: Executor) -> Results:
        return ((self._result(task) if task.id in self._sources else _unanswered(task), None) for task in tasks)

    def _result(self, task: Task) -> Result:
        """The program's own outputs, with no second guess to be lucky with."""
        with using(self.recipe.extensions):
            attempt = verify_source(self._sources[task.id], task.puzzle)
        guessed = result_of_guesses(task, [(outcome.grid,) for outcome in attempt.test])
        return replace(guessed, candidates=(candidate_of(task, attempt),), chosen=(0,))


def source_of(recipe: Recipe, tasks: Sequence[Task], known_ids: Collection[str]) -> Source:
    """`known_ids` are those of all the tasks, also the ones that a sample leaves out."""
    readers = {"replies": _Replies, "submission": _Submission, "programs": _Programs}
    return readers[recipe.kind](recipe, tasks, known_ids) if recipe.kind in readers else Source(recipe)


def _unanswered(task: Task) -> Result:
    return result_of_guesses(task, [()] * len(task.answers))


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
