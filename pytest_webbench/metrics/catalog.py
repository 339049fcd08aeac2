"""The built-in metrics by name, and `measure`, which runs them. numpy is imported only when there is a table."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from html import escape
from math import isfinite

from rapidfuzz.distance import Indel

from ..cases.model import TableOptions
from ..document import Document
from ..document.model import Cell, Table
from ..errors import WebbenchError
from ..inputs.quoting import one_line
from . import text
from .aggregate import WEBMAINBENCH, mean_of
from .shingles import shingle_scores

Score = float | dict[str, float] | None


@dataclass(frozen=True)
class Metric:
    """A score of an output against its reference.

    `compute(expected, actual)` gives the score, or None where the metric does not apply. Metrics that share work may
    share one function that gives all of their scores by name.
    """

    compute: Callable[[Document, Document], Score]
    costly: bool = False  # computed only when asked for
    needs_markup: bool = False  # does not apply to a plain-text reference


def _whole_texts(expected: Document, actual: Document) -> tuple[str, str]:
    """Return the two texts to compare: as written if their formats are alike, otherwise as a reader sees them."""
    formats = (expected.format, actual.format)
    if "html" in formats or formats == ("text", "markdown"):
        return _visible_text(expected), _visible_text(actual)
    return expected.content, actual.content


def _visible_text(document: Document) -> str:
    """Return the text that a reader sees, on one line."""
    return one_line(document.text.replace("\n", " "))


def _text_edit(expected: Document, actual: Document) -> Score:
    expected_text, actual_text = _whole_texts(expected, actual)
    return text.edit_similarity(expected_text.strip(), actual_text.strip())


def _edit_metric(parts: Callable[[Document], list[str]]) -> Metric:
    """Return a metric like `text_edit` that compares only the given parts of each document."""

    def compute(expected: Document, actual: Document) -> Score:
        return text.edit_similarity("\n".join(parts(expected)), "\n".join(parts(actual)))

    return Metric(compute, needs_markup=True)


def _cell_html(cell: Cell) -> str:
    spans = ""
    if cell.written_rowspan > 1:
        spans += f' rowspan="{cell.written_rowspan}"'
    if cell.colspan > 1:
        spans += f' colspan="{cell.colspan}"'
    return f"<td{spans}>{escape(cell.plain, quote=False)}</td>"


def _table_html(table: Table) -> str:
    """Return a table's text and shape as HTML, spelt the same whether it came as HTML or with pipes."""
    rows = [f"<tr>{''.join(map(_cell_html, row))}</tr>" for row in table.rows]
    return f"<table>{''.join(rows)}</table>"


def _tables_html(document: Document) -> list[str]:
    return list(map(_table_html, document.tables))


def _table_teds(expected: Document, actual: Document, *, with_text: bool) -> Score:
    """Return the TEDS of the documents' tables: None if neither has a table, and 0 if only one has."""
    if not expected.tables and not actual.tables:
        return None
    if not expected.tables or not actual.tables:
        return 0.0
    if expected.view(_tables_html) == actual.view(_tables_html):
        return 1.0
    from .teds import tables_teds

    return tables_teds(expected.tables, actual.tables, with_text=with_text)


def _outline_teds(expected: Document, actual: Document) -> Score:
    """Return the TEDS of the documents' headings: None if neither has a heading, and 0 if only one has."""
    from .outline import outline_teds

    if not expected.headings and not actual.headings:
        return None
    if not expected.headings or not actual.headings:
        return 0.0
    return outline_teds(expected.headings, actual.headings)


def _shingles(expected: Document, actual: Document) -> Score:
    return shingle_scores(expected.text, actual.text)


def _char_f1(expected: Document, actual: Document) -> Score:
    return Indel.normalized_similarity(_visible_text(expected), _visible_text(actual))


def gtrm_metrics(options: TableOptions, *, costly: bool) -> dict[str, Metric]:
    """Return ParseBench's three table metrics under a case's options. They share one computation."""

    def compute(expected: Document, actual: Document) -> Score:
        if not expected.tables:
            return None
        from .gtrm import table_scores

        return table_scores(expected.tables, actual.tables, options)

    return dict.fromkeys(("table_record_match", "grits_con", "gtrm"), Metric(compute, costly, needs_markup=True))


METRICS: dict[str, Metric] = {
    "text_edit": Metric(_text_edit),
    "code_edit": _edit_metric(lambda document: [block.text for block in document.code]),
    "formula_edit": _edit_metric(lambda document: document.formulas),
    "table_edit": _edit_metric(lambda document: document.view(_tables_html)),
    "table_TEDS": Metric(partial(_table_teds, with_text=True), needs_markup=True),
    "table_TEDS_structure": Metric(partial(_table_teds, with_text=False), costly=True, needs_markup=True),
    "outline_TEDS": Metric(_outline_teds, costly=True, needs_markup=True),
    "rouge5_f1": Metric(lambda expected, actual: text.rouge5_f1(*_whole_texts(expected, actual)), costly=True),
    "char_f1": Metric(_char_f1, costly=True),
    **dict.fromkeys(("shingle_precision", "shingle_recall", "shingle_f1"), Metric(_shingles)),
    **gtrm_metrics(TableOptions(), costly=True),
}


def default_metrics(metrics: Mapping[str, Metric]) -> list[str]:
    """Return the names of the metrics that are computed without being asked for."""
    return ["overall", *(name for name, metric in metrics.items() if not metric.costly)]


def measure(
    expected: Document, actual: Document, names: Collection[str], metrics: Mapping[str, Metric]
) -> dict[str, float]:
    """Compute the named metrics, leaving out those that do not apply. A score that is not finite is an error."""
    if (expected.content, expected.format) == (actual.content, actual.format):
        expected = actual  # so that it is parsed once
    needed = list(names)
    if "overall" in names:
        needed = [*WEBMAINBENCH, *names]
    scores = _compute(expected, actual, needed, metrics)
    for name, score in scores.items():
        if not isfinite(score):
            raise WebbenchError(f"the metric {name} gave {score}")
    overall = mean_of(scores, WEBMAINBENCH)
    if overall is not None:
        scores["overall"] = overall
    return {name: scores[name] for name in names if name in scores}


def _compute(expected: Document, actual: Document, names: list[str], metrics: Mapping[str, Metric]) -> dict[str, float]:
    """Run each metric once, even if it goes by several of the names."""
    scores: dict[str, float] = {}
    computed = set()
    for name in names:
        metric = metrics.get(name)
        if metric is None or metric in computed:
            continue
        if metric.needs_markup and expected.format == "text":
            continue
        computed.add(metric)
        score = metric.compute(expected, actual)
        if isinstance(score, dict):
            scores |= score
        elif score is not None:
            scores[name] = float(score)
    return scores
