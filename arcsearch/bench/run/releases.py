"""How the solvers differ from those of the same name in release 0.1, whose runs can still be resumed."""

from arcsearch.bench.store.records import Column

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
