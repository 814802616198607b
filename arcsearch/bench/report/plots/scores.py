"""The plots on who solves what."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from arcsearch.bench.report.figures.statistics import Share
from arcsearch.bench.report.plots.canvas import Canvas, dots, finish_rows
from arcsearch.bench.report.verdicts import HEADLINES, LABELS


def scores(canvas: Canvas) -> Figure:
    solvers = canvas.report.solvers
    labels = list(map(canvas.label, solvers))
    row = 0.15 if canvas.is_narrow and not any("\n" in each for each in labels) else 0.27
    figure, panels = canvas.panels(
        len(HEADLINES), (0.45 if canvas.is_narrow else 0.7) + row * len(solvers), sharex=True, sharey=True
    )
    for axes, measure in zip(panels, HEADLINES, strict=True):
        for place, (name, solver) in enumerate(solvers.items()):
            if share := solver.accuracy[measure]:
                dots(axes, {place: share}, canvas.look(name))
    for axes, measure in zip(panels, HEADLINES, strict=True):
        finish_rows(axes, labels, f"{LABELS[measure]} (%)")
        axes.tick_params(labelbottom=True)
    return figure


def matrix(canvas: Canvas) -> Figure:
    """Where it is narrow, the columns have the rows' numbers for names."""
    shares = canvas.report.coverage.matrix
    values = np.array([list(row.values()) for row in shares.values()], dtype=float)
    labels, count = list(map(canvas.label, shares)), len(shares)
    margin = canvas.letter * max(len(line) for label in labels for line in label.split("\n"))
    middles = np.arange(count) + 0.5
    if canvas.is_narrow:
        figure = canvas.figure(0.3 + 0.27 * count, 0.5 + margin + 0.5 * count)
        axes = figure.subplots()
        axes.set_xticks(middles, [f"({number})" for number in range(1, count + 1)])
        labels = [f"{label} ({number})" for number, label in enumerate(labels, 1)]
    else:
        figure = canvas.figure(0.5 + 0.6 * margin + 0.4 * count, 0.7 + margin + 0.6 * count)
        axes = figure.subplots()
        axes.set_xticks(middles, labels, rotation=35, ha="right", rotation_mode="anchor")
    axes.pcolormesh(values, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=1)
    size = canvas.font_size * min(1, (figure.get_figwidth() - margin - 0.4) / (4.3 * canvas.letter * count))
    for (row, column), value in np.ndenumerate(values):
        text, color = "n/a" if np.isnan(value) else f"{value:.2f}", "white" if value > 0.6 else "black"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=color, size=size, in_layout=False)
    axes.set_yticks(middles, labels)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return figure


def overlaps(canvas: Canvas) -> Figure:
    coverage = canvas.report.coverage
    names, shown = list(coverage.solved), coverage.overlaps[: most_overlaps(canvas)]
    heights, places = (1.1 if canvas.is_narrow else 1.6, 0.25 * len(names)), range(len(shown))
    figure = canvas.figure(0.3 + sum(heights), 2.8 + 0.4 * len(shown))
    top, bottom = figure.subplots(2, sharex=True, height_ratios=heights)
    top.bar_label(top.bar(places, [each.tasks for each in shown], 0.65, color="#59636e"), padding=1)
    top.set(ylabel="Tasks", xticks=[], yticks=[], ylim=(0, 1.15 * shown[0].tasks))
    top.spines["left"].set_visible(False)
    spans = [[names.index(name) for name in each.solvers] for each in shown]
    bottom.vlines(places, list(map(min, spans)), list(map(max, spans)), color="#999999", linewidth=1)
    for row, name in enumerate(names):
        marked = [place for place in places if row in spans[place]]
        bottom.plot(marked, [row] * len(marked), linestyle="", markersize=5, **canvas.look(name))
    bottom.set_yticks(range(len(names)), list(map(canvas.label, names)))
    bottom.set_ylim(len(names) - 0.5, -0.5)
    bottom.grid(axis="y")
    bottom.tick_params(length=0)
    bottom.spines[:].set_visible(False)
    return figure


def most_overlaps(canvas: Canvas) -> int:
    return 10 if canvas.is_narrow else 16


def groups(canvas: Canvas, sizes: Mapping[str, int], shares: Mapping[str, Mapping[str, Share]], kind: str) -> Figure:
    figure = canvas.figure(0.8 + min(6.8, len(sizes) * max(0.25, 0.1 + 0.06 * len(shares))))  # a page is 9 inches high
    axes = figure.subplots()
    for number, (name, own) in enumerate(shares.items()):
        offset = 0.8 * ((number + 0.5) / len(shares) - 0.5)
        dots(axes, {row + offset: own[each] for row, each in enumerate(sizes) if each in own}, canvas.look(name))
    for row in range(0, len(sizes), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="#f4f6f8", zorder=0, linewidth=0)
    finish_rows(axes, [canvas.label(f"{group} (n={tasks})") for group, tasks in sizes.items()], "Solved (%)")
    axes.set_ylabel(kind)
    canvas.legend(figure, list(shares))
    return figure
