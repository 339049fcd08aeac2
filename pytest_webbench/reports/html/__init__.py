"""The HTML report, as one self-contained page.

The answer and the scores are rendered here. Causes and cases are drawn in the browser, as they are opened.
"""

import base64
import hashlib
from importlib import resources

import jinja2
import msgspec

from .. import tables
from ..answer import answer_of
from ..groups import count_verdicts
from ..summary import Summary
from . import overview, plots
from .cases import PageData

# Each list is joined in this order. A script may use any other's functions, but only `start` runs one as it loads.
_STYLES = ("base", "frame", "overview", "case", "diff", "compare", "scores")
_SCRIPTS = (
    *("dom", "data", "address", "ticks", "command"),
    *("diff", "sides", "source", "case", "causes", "placed", "losses", "compare", "list", "keys", "history", "start"),
)


def render(summary: Summary) -> str:
    """Return the whole page. Its content security policy allows only our script, by its hash."""
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    page_data = PageData(summary)
    answer = answer_of(summary)
    script = "\n".join(['"use strict";', *(_asset(f"scripts/{name}.js") for name in _SCRIPTS)])
    return environment.get_template("report.html").render(
        summary=summary,
        tables=tables,
        answer=answer,
        measure=overview.measure_of(summary),
        headlines=overview.headlines(summary),
        aspect_table=tables.aspect_table(summary),
        rule_type_table=tables.rule_type_table(summary),
        verdicts=count_verdicts(summary.cases),
        histograms=plots.histograms(summary),
        intervals=plots.interval_plot(summary),
        scatters=plots.scatters(summary),
        sections=_as_script_data(overview.sections(summary, answer)),
        run=_as_script_data(page_data.run_data()),
        cases=_as_script_data(page_data.rows()),
        style="\n".join(_asset(f"styles/{name}.css") for name in _STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    """Return the text of a template, script or style sheet."""
    return resources.files("pytest_webbench.reports").joinpath("templates", name).read_text("utf-8")


def _as_script_data(value: object) -> str:
    """Return a value as JSON that is safe inside a script element, where only "<" can end the text early."""
    return msgspec.json.encode(value).decode().replace("<", "\\u003c")
