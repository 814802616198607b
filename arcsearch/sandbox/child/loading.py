"""Inside the confined child: run a source's statements, and find the function to call."""

import __future__

import ast
import builtins
import copy
import importlib
import inspect
import os
import re
import sys
import textwrap
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from arcsearch.core.limits import MAX_PROGRAM_BYTES, MAX_PYTHON_FILE_BYTES
from arcsearch.sandbox.child.editing import edits_in_place
from arcsearch.sandbox.child.entry import KNOWN_NAMES, Entries, as_meant, is_usual, named_for, task_in
from arcsearch.sandbox.child.failures import FILENAME, classify
from arcsearch.sandbox.child.syntax import names_bound
from arcsearch.sandbox.records import Failure, Origin

# Names that models use without importing them.
_MODULES = ("re", "math", "itertools", "collections", "functools", "copy", "heapq", "numpy")
_MEMBERS = {
    "collections": ("Counter", "defaultdict", "deque"),
    "copy": ("deepcopy",),
    "itertools": ("groupby", "product", "combinations", "permutations"),
    "typing": ("List", "Tuple", "Dict", "Set", "Optional"),
}
_GIVEN = {
    "np": importlib.import_module("numpy"),
    **{module: importlib.import_module(module) for module in _MODULES},
    **{name: getattr(importlib.import_module(module), name) for module, names in _MEMBERS.items() for name in names},
}
_ANY_NAME = "*"  # what a failed `from module import *` leaves undefined


class Unloadable(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Loaded:
    def __init__(self, source: str, origin: Origin | None) -> None:
        limit = MAX_PYTHON_FILE_BYTES if origin else MAX_PROGRAM_BYTES
        if len(source) > limit:
            raise Unloadable(Failure("SyntaxError", f"the program is longer than {limit:,} characters"))
        tree = _parse(source)
        module = sys.modules["program"] = types.ModuleType("program")  # dataclasses look their module up
        self.names: dict[str, Any] = vars(module)
        self.names.update(_GIVEN, __builtins__=builtins)
        if origin:
            self._place_among(origin.modules)
        self._undefined: dict[str, Failure] = {}
        self._tabled: dict[str, Callable[..., object]] = {}
        self.failed_import: Failure | None = None
        task, wanted = (origin.task, origin.function) if origin else ("", "")
        tree = as_meant(tree, task, wanted)
        entries = Entries(tree)
        expected = wanted or entries.choose(task)
        for statement in tree.body:
            if not entries.is_trial(statement, expected):
                self._execute(statement)
        entries.functions |= dict.fromkeys(self._made_functions(entries, task))
        self.name = wanted or entries.choose(task) or self._refuse(entries, task)
        self.definition = entries.outline.functions.get(self.name)
        self._function = self._look_up(self.name)
        self._keyword = _keyword_of(self._function)
        self._may_edit = bool(origin and origin.may_edit)
        self._edits = self._may_edit and self.definition and edits_in_place(self.definition, entries.outline.functions)

    def call(self, grid: object) -> object:
        """What the function gives, or else the grid that it has edited."""
        before = copy.deepcopy(grid) if self._may_edit else None
        result = self._function(**{self._keyword: grid}) if self._keyword else self._function(grid)
        if inspect.isawaitable(result) or inspect.isasyncgen(result):
            import asyncio

            result = asyncio.run(_awaited(result))
        if result is None and self._may_edit:
            now, before = (each.tolist() if hasattr(each, "tolist") else each for each in (grid, before))
            if repr(now) != repr(before) or self._edits:
                return grid
        return list(result) if isinstance(result, Iterator) else result

    def _place_among(self, modules: dict[str, bytes]) -> None:
        """The modules beside a file are copied to the scratch folder, as nothing else can be read."""
        for name, content in modules.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        sys.dont_write_bytecode = True
        sys.path.insert(0, os.getcwd())
        importlib.invalidate_caches()
        self.names.update(__file__=os.path.abspath("program.py"), __package__="program", __path__=[os.getcwd()])

    def _execute(self, statement: ast.stmt) -> None:
        """A statement that fails matters only if the function turns out to need a name that it defines."""
        flags = __future__.annotations.compiler_flag  # so that an annotation such as `Grid` need not exist
        code = compile(ast.Module([statement], []), FILENAME, "exec", flags)
        try:
            exec(code, self.names)
        except MemoryError:
            raise
        except BaseException as error:
            failure, bound = self.explain(error), names_bound(statement)
            if isinstance(statement, ast.Import | ast.ImportFrom):
                failure = _import_failure(statement, failure)
                self.failed_import = self.failed_import or failure
                if isinstance(statement, ast.ImportFrom) and statement.module not in _MEMBERS:
                    for name in bound:
                        if name in _GIVEN and self.names.get(name) is _GIVEN[name]:
                            del self.names[name]  # the author's `product` is not that of itertools
            self._undefined = dict.fromkeys(bound, failure) | self._undefined

    def _made_functions(self, entries: Entries, task: str) -> Iterator[str]:
        """Those that the syntax tree does not show: from a call, `exec`, an import, or a table by task id."""
        imported = []
        for name, value in list(self.names.items()):
            if isinstance(value, dict) and task and not name.startswith("__"):
                ids = (key for key in value if isinstance(key, str) and (key == task or task_in(key)))
                self._tabled |= {f"{name}[{key!r}]": value[key] for key in ids if _takes_one(value[key])}
            elif name not in entries.outline.functions and value is not _GIVEN.get(name) and callable(value):
                if name in entries.outline.uses or getattr(value, "__module__", None) == "program":
                    yield from [name] * _takes_one(value)
                elif (is_usual(name) or task_in(name) or named_for(task, [name])) and _takes_one(value):
                    imported.append(name)
        yield from self._tabled
        yield from (name for name in imported if name in KNOWN_NAMES or not (is_usual(name) and entries.functions))

    def _refuse(self, entries: Entries, task: str) -> str:
        if entries.functions:
            example = next(name for name in entries.functions if task_in(name))
            message = f"there is a function for each task, such as {example}, but none for {task}"
            raise Unloadable(Failure("NoTaskFunction", message))
        failure = next((failure for name, failure in self._undefined.items() if is_usual(name)), self.failed_import)
        raise Unloadable(
            failure or Failure("NoFunction", "found no function that takes one grid; define solution(grid)")
        )

    def _look_up(self, path: str) -> Callable[..., object]:
        if path in self._tabled:
            return self._tabled[path]
        name, _, member = path.partition(".")
        found = self.names.get(name)
        if member and found is not None:
            found = getattr(found() if isinstance(found, type) else found, member, None)
        if not callable(found):
            failure = self._undefined.get(name) or self._undefined.get(_ANY_NAME)
            raise Unloadable(failure or Failure("NoFunction", f"there is no function {path}"))
        function: Callable[..., object] = found
        return function

    def explain(self, error: BaseException) -> Failure:
        """A name that is missing because an earlier statement failed gets that statement's failure."""
        if type(error) is NameError:
            return self._undefined.get(error.name or "") or self._undefined.get(_ANY_NAME) or classify(error)
        return classify(error)


def _parse(source: str) -> ast.Module:
    """Dedenting also empties blank lines inside strings, so it is kept for a source that needs it."""
    is_indented = re.match(r"(?>(?:[ \t]*(?:#.*)?\n)*)[ \t]", source)
    return ast.parse(textwrap.dedent(source) if is_indented else source, FILENAME)


def _import_failure(statement: ast.Import | ast.ImportFrom, cause: Failure) -> Failure:
    modules = getattr(statement, "module", None) or ", ".join(alias.name for alias in statement.names)
    return Failure(cause.kind, f"cannot import {modules}: {cause.message}", statement.lineno)


async def _awaited(result: Any) -> object:
    return [row async for row in result] if inspect.isasyncgen(result) else await result


def _keyword_of(function: Callable[..., object]) -> str | None:
    """The grid's parameter, if it can only be given by name."""
    try:
        listed = [each for each in inspect.signature(function).parameters.values() if each.kind != each.VAR_KEYWORD]
    except (TypeError, ValueError):
        return None
    required = [each for each in listed if each.default is each.empty and each.kind != each.VAR_POSITIONAL]
    return next((each.name for each in (required or listed)[:1] if each.kind == each.KEYWORD_ONLY), None)


def _takes_one(value: object) -> bool:
    if not callable(value) or isinstance(value, type):
        return False
    try:
        keyword = _keyword_of(value)
        inspect.signature(value).bind(**{keyword: None}) if keyword else inspect.signature(value).bind(None)
    except TypeError:
        return False
    except ValueError:  # a built-in that has no signature
        pass
    return True
