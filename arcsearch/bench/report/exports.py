"""A report as CSV, in which text from models and file names stays text."""

from collections.abc import Iterator, Sequence

from arcsearch.bench.formats.spreadsheets import NUMBER, csv_text
from arcsearch.bench.report.cells import Table
from arcsearch.bench.report.figures.accuracy import mean_cells
from arcsearch.bench.report.study import Study
from arcsearch.bench.report.verdicts import MEASURES
from arcsearch.bench.store.records import Result

_RESULT_COLUMNS = (
    *("candidates", "seconds", "input_tokens", "cached_tokens", "output_tokens", "reasoning_tokens", "cost"),
    *("turns", "tool_calls", "failure", "language", "stage", "iteration", "copied", "program"),
    *("confidence", "steps"),
)


def results_csv(study: Study) -> str:
    return csv_text(result_rows(study))


def result_rows(study: Study) -> Iterator[Sequence[object]]:
    """The header, then a row for each solver and each task of its run."""
    yield "solver", "task", "category", "mean_cells", "status", *MEASURES, *_RESULT_COLUMNS, "right_without_fit"
    about = {name: (name, task.category, round(mean_cells(task), 2)) for name, task in study.tasks.items()}
    for entrant in study.entrants:
        for task in entrant.tasks:
            scores, result = entrant.scores.get(task.id, {}), entrant.results.get(task.id)
            cells = _result_cells(result) if result else (None,) * len(_RESULT_COLUMNS)
            unfit = int(task.id in entrant.right_without_fit) if "train" in scores else None
            yield entrant.name, *about[task.id], entrant.status(task.id), *map(scores.get, MEASURES), *cells, unfit


def _result_cells(result: Result) -> Sequence[object]:
    usage, best = result.usage, result.best
    return (
        *(len(result.candidates), result.seconds, usage.input_tokens, usage.cached_tokens, usage.output_tokens),
        *(
            usage.reasoning_tokens,
            usage.cost,
            len(result.tool_calls_by_turn),
            sum(result.tool_calls_by_turn),
            result.failure,
        ),
        *((best.language, best.stage, best.iteration, int(best.copied), best.source) if best else (None,) * 5),
        *(result.confidence, result.steps),
    )


def table_csv(table: Table) -> str:
    def plain(row: Sequence[str]) -> list[str]:
        numbers = (cell.replace(",", "") if NUMBER.fullmatch(cell) else cell for cell in row[table.labels :])
        return [*row[: table.labels], *numbers]

    return csv_text([table.header, *map(plain, table.rows)])
