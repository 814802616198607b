"""What has changed under a run that is resumed: the packages, and the solvers of release 0.1."""

from collections.abc import Iterator

from arcsearch.bench.run.runner import OpenRun
from arcsearch.bench.store.records import Column
from arcsearch.view.text import one_line

_WITH_A_SEARCH = {"search": "it is another search", "hybrid": "it has another search, other stages and another vote"}
_IN_PROMPTS = {
    "kaar": "its priors count components differently",
    "agent": "its prompt and its tool's name are other ones",
    "refine": "its feedback names what the errors have in common",
}


def changes_since_first_release(column: Column) -> list[str]:
    """Only that release did not note itself in a column."""
    solver = column.solver or ""
    family = solver.partition("-")[0]
    if column.release is not None:
        return []
    if family in _WITH_A_SEARCH:
        return [_WITH_A_SEARCH[family]]
    if column.kind != "model":
        return []
    changes = [_IN_PROMPTS[family]] if family in _IN_PROMPTS else []
    if column.language == "dsl" and solver != "grid" and not solver.endswith("-plan"):
        changes.append("the language in its prompts has grown")
    return changes


def version_warnings(run: OpenRun) -> Iterator[str]:
    *earlier, now = run.folder.manifest.starts
    for name, before in earlier[-1].packages.items() if earlier else ():
        if now.packages.get(name, before) != before:
            yield f"{name} was at version {before}, and is now at {now.packages[name]}"
    for column in run.columns:
        changes = changes_since_first_release(next(c for c in run.folder.manifest.columns if c.name == column.name))
        if changes and column.results:
            left = f"; the {len(column.pending):,} left will be this release's" * bool(column.pending)
            yield (
                f"{one_line(column.name)} was begun by release 0.1, and the solver has changed since: "
                f"{', and '.join(changes)}. Its finished tasks keep their answers{left}. "
                "To measure this release alone, give the run another folder"
            )
