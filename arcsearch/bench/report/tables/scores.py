"""The tables on who solves what."""

from collections.abc import Iterator, Mapping, Sequence

from arcsearch.bench.report.cells import MISSING, Table, interval, p_value, percent, whole, with_count, with_interval
from arcsearch.bench.report.figures.coverage import Coverage
from arcsearch.bench.report.figures.statistics import Share
from arcsearch.bench.report.figures.summary import Report
from arcsearch.bench.report.verdicts import HEADLINES, LABELS, Measure
from arcsearch.view.text import counted

MEANINGS: dict[Measure, str] = {
    "pass_at_1": "the first attempt is exact for every test input",
    "pass_at_2": "one of two attempts is exact for every test input",
    "strict": "one of two attempts is exact for every test input",
    "train": "the best program fits the training pairs",
    "test": "the first attempt is exact for every test input",
    "train_and_test": "the best program fits the training pairs and the first attempts are exact",
    "any_candidate": "some candidate passes both the training and the test pairs",
}
_UNFIT = "right by a program that does not fit the training pairs"
_INTERVALS = "Percent of tasks, with 95% Wilson intervals."


def solved_note(report: Report) -> str:
    return f"A task is solved when {MEANINGS[report.solved_by]}."


def score_tables(report: Report) -> Iterator[Table]:
    note = "pass@1 and pass@2 give part credit for each test input; strict needs them all, in two attempts."
    yield _shares(report, "scores", "Scores", note, HEADLINES)
    note = f"Training: {MEANINGS['train']}. Test: {MEANINGS['test']}. Any candidate: {MEANINGS['any_candidate']}."
    measures: tuple[Measure, ...] = ("train", "test", "train_and_test", "any_candidate")
    yield _shares(report, "accuracy", "Accuracy on training and test pairs", note, measures)
    yield Table(
        "gains",
        f"Gain over {report.baseline}",
        "On the tasks that both have a score for. The gain is in points, with a 95% interval, and then "
        "relative to the baseline's score. "
        "p is from the exact paired test on tasks won and lost, with no correction.",
        ("solver", "measure", "tasks", "gain", "interval", "rel. %", "won", "lost", "p"),
        [
            (
                *(name, LABELS[measure], whole(gain.tasks), percent(gain.absolute, "+"), interval(gain.low, gain.high)),
                *(percent(gain.relative, "+"), whole(gain.wins), whole(gain.losses), p_value(gain.p)),
            )
            for name, solver in report.solvers.items()
            for measure, gain in solver.gain.items()
            if measure != "any_candidate"
        ],
        labels=2,
    )


def _shares(report: Report, key: str, title: str, note: str, measures: Sequence[Measure]) -> Table:
    rows = [
        (name, whole(solver.tasks), *(with_interval(solver.accuracy[measure]) for measure in measures))
        for name, solver in report.solvers.items()
    ]
    return Table(key, title, f"{_INTERVALS} {note}", ("solver", "tasks", *(LABELS[each] for each in measures)), rows)


def coverage_tables(report: Report) -> Iterator[Table]:
    coverage = report.coverage
    unfit = {name: tasks for name, tasks in coverage.without_fit.items() if tasks}
    if len(coverage.solved) > 1 and coverage.union:
        scope = f"Over the {counted(coverage.tasks, 'task')} that every solver has a score for. {solved_note(report)}"
        marked = f" * Some of its tasks are {_UNFIT}." if unfit else ""
        yield Table(
            "coverage",
            "Coverage",
            f"Of the tasks that the row solves, the percent that the column solves too. {scope}{marked}",
            ("solver", *coverage.matrix),
            [(name + "*" * (name in unfit), *map(percent, row.values())) for name, row in coverage.matrix.items()],
        )
        yield _union_table(coverage, coverage.union)
        rows = [
            (name, " ".join(task + "*" * (task in unfit.get(name, ())) for task in tasks))
            for name, tasks in coverage.only.items()
            if tasks
        ]
        title, note = "Ids of the tasks that only one solver gets", f"* It is {_UNFIT}." if unfit else ""
        yield Table("only", title, note, ("solver", "tasks"), rows, 2, detail=True)
    rows = [(name, " ".join(tasks)) for name, tasks in unfit.items()]
    yield Table("without-fit", f"Tasks that are {_UNFIT}", "", ("solver", "tasks"), rows, 2, detail=True)


def _union_table(coverage: Coverage, union: Share) -> Table:
    def row(name: str, solved: int) -> Sequence[str]:
        alone, unfit = coverage.only[name], coverage.without_fit.get(name)
        marks = (None, None) if unfit is None else (len(unfit), len({*alone} & {*unfit}))
        return name, whole(solved), percent(solved / coverage.tasks), *map(whole, (len(alone), *marks))

    alone = sum(map(len, coverage.only.values()))
    return Table(
        "union",
        "Union, and tasks that only one solver gets",
        f"The union's 95% interval is {interval(union.low, union.high)}. "
        f"It assumes an oracle that picks the right solver for each task. No fit: {_UNFIT}.",
        ("solver", "solved", "%", "alone", "no fit", "alone, no fit"),
        [
            *(row(name, solved) for name, solved in coverage.solved.items()),
            ("(union)", whole(union.count), percent(union.value), whole(alone), "", ""),
        ],
    )


def group_tables(report: Report) -> Iterator[Table]:
    note = f"Percent solved, and the count. {solved_note(report)}"
    if len(report.categories) > 1:
        shares = {name: solver.by_category for name, solver in report.solvers.items()}
        yield Table("categories", "By category", note, ("category", "tasks", *shares), _rows(report.categories, shares))
    shares = {name: solver.by_size for name, solver in report.solvers.items()}
    note = f"Size is the mean number of cells in a task's grids. {note}"
    yield Table("sizes", "By grid size", note, ("cells", "tasks", *shares), _rows(report.sizes, shares))


def _rows(groups: Mapping[str, int], shares: Mapping[str, Mapping[str, Share]]) -> list[Sequence[str]]:
    def cell(share: Share | None, tasks: int) -> str:
        if share and share.tasks < tasks:
            return f"{percent(share.value)} ({whole(share.count)} of {whole(share.tasks)})"
        return with_count(share.count, tasks) if share else MISSING

    return [(group, whole(n), *(cell(each.get(group), n) for each in shares.values())) for group, n in groups.items()]
