"""Draws the first table of scores in results.md: python docs/curve.py"""

import re
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

HERE = Path(__file__).parent
ROW = re.compile(r"^\| (arcsearch|Icecuber) \| [^|]+ \| ([\d.]+)% \| ([\d.]+) \|", re.MULTILINE)
LOOKS = {"arcsearch": {"color": "#0072b2", "marker": "o"}, "Icecuber": {"color": "#d55e00", "marker": "s"}}


def curve() -> Figure:
    rows = ROW.findall((HERE / "results.md").read_text("utf-8"))
    figure = Figure((5.5, 3.2), layout="constrained")
    axes = figure.subplots()
    for name, look in LOOKS.items():
        points = [(float(seconds), float(score)) for solver, score, seconds in rows if solver == name]
        axes.plot(*zip(*points, strict=True), label=name, **look)
    axes.set(xscale="log", xlabel="CPU-seconds a task", ylabel="pass@2 on arc1-eval, %", ylim=(0, 65))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    axes.legend(frameon=False, loc="lower right")
    return figure


if __name__ == "__main__":
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "curve"}):
        curve().savefig(HERE / "curve.svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
