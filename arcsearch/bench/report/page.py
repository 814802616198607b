"""One HTML file that needs nothing else. Its policy lets only its own script run, and lets nothing be fetched."""

import base64
import hashlib
from functools import partial
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from arcsearch.bench.report.browser import browser_data
from arcsearch.bench.report.figures.summary import Report
from arcsearch.bench.report.latex import table_latex
from arcsearch.bench.report.plots.gallery import draw_plots
from arcsearch.bench.report.study import Study
from arcsearch.bench.report.tables.chapters import chapters
from arcsearch.bench.report.tables.scores import solved_note
from arcsearch.view.text import counted, printable

_PLOT_WIDTH = 506  # points


def report_page(study: Study, report: Report, width: float, *, conversations: bool) -> str:
    """`width` is that of the tables that it offers as LaTeX."""
    latex = partial(table_latex, width=width)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"latex": latex, "base64": _base64, "counted": counted, "printable": printable}
    script = "\n".join(map(_asset, ("elements.js", "detail.js", "list.js")))
    return environment.from_string(_asset("page.html")).render(
        report=report,
        chapters=chapters(report),
        plots=draw_plots(report, ("svg",), _PLOT_WIDTH),
        solved_note=solved_note(report),
        browser=browser_data(study, report, conversations=conversations),
        style=_asset("page.css"),
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
    )


def _asset(name: str) -> str:
    return files("arcsearch.bench.report").joinpath("assets", name).read_text(encoding="utf-8")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
