"""The tables on how far a solver and its score can be trusted."""

from collections.abc import Iterator

from arcsearch.bench.report.cells import MISSING, Table, interval, p_value, percent, whole, with_interval
from arcsearch.bench.report.figures.statistics import Share
from arcsearch.bench.report.figures.summary import Report
from arcsearch.bench.report.tables.scores import MEANINGS, solved_note
from arcsearch.bench.report.verdicts import HEADLINES, LABELS
from arcsearch.search.ranking import CONFIDENT

RIGHT_NOTE = f"An answer is right when {MEANINGS['test']}."


def calibration_tables(report: Report) -> Iterator[Table]:
    found = {name: solver.calibration for name, solver in report.solvers.items() if solver.calibration}
    yield Table(
        "calibration",
        "Calibration",
        "Brier: the mean squared error of the confidence. ECE: the mean gap between a bin's confidence and its share "
        f"of right answers. An answer is confident from {CONFIDENT}; precision is the percent of those that are right, "
        f"and recall their percent of all right ones. {RIGHT_NOTE}",
        ("solver", "Brier", "ECE", "confident", "precision", "recall"),
        [
            (
                *(name, f"{each.brier:.3f}", f"{each.expected_error:.3f}"),
                *(whole(each.precision.tasks if each.precision else 0), _value(each.precision), _value(each.recall)),
            )
            for name, each in found.items()
        ],
    )
    yield Table(
        "calibration-bins",
        "Right answers by confidence",
        "The mean confidence and the answers that are right, in percent, with 95% Wilson intervals.",
        ("solver", "confidence", "tasks", "mean", "right"),
        [
            (
                *(name, f"{100 * each.low:.0f} to {100 * each.high:.0f}", whole(each.right.tasks)),
                *(percent(each.confidence), with_interval(each.right)),
            )
            for name, own in found.items()
            for each in own.bins
        ],
        labels=2,
        detail=True,
    )


def _value(share: Share | None) -> str:
    return percent(share.value) if share else MISSING


def stability_tables(report: Report) -> Iterator[Table]:
    yield Table(
        "repeats",
        "Spread over repeated runs",
        "Solvers with the same settings, on the tasks that all their runs have a score for. The mean, the sample "
        "standard deviation and the range are in percent.",
        ("solver", "measure", "runs", "mean", "s.d.", "least", "most"),
        [
            (
                *(name, LABELS[measure], whole(len(spread.scores))),
                *map(percent, (spread.mean, spread.deviation, min(spread.scores), max(spread.scores))),
            )
            for name, each in report.repeats.items()
            for measure, spread in each.spread.items()
            if measure in (*HEADLINES, report.solved_by)
        ],
        labels=2,
    )
    yield Table(
        "repeats-tasks",
        "Tasks by how often they are solved",
        f"In every one of the repeated runs, in some, or in none. {solved_note(report)}",
        ("solver", "tasks", "always", "sometimes", "never"),
        [
            (name, *map(whole, (each.tasks, each.always, each.ever - each.always, each.tasks - each.ever)))
            for name, each in report.repeats.items()
        ],
    )
    yield Table(
        "variants",
        "Transposed and recolored tasks",
        "Percent solved as they are and when changed; the difference with its 95% interval, and the exact paired "
        f"test. Same: the percent of tasks whose first attempts do not change. {solved_note(report)}",
        ("solver", "variant", "tasks", "plain", "varied", "change", "won", "lost", "p", "same"),
        [
            (
                *(each.solver, each.variant, whole(change.tasks), _value(each.plain), _value(each.varied)),
                f"{percent(change.absolute, '+')} {interval(change.low, change.high)}",
                *(whole(change.wins), whole(change.losses), p_value(change.p), percent(each.same / change.tasks)),
            )
            for each, change in ((each, each.change) for each in report.variants)
        ],
        labels=2,
    )
