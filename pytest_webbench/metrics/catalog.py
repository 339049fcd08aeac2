"""Scores of an output against its reference. Table metrics import numpy only when there is a table."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from html import escape
from math import isfinite

from rapidfuzz.distance import Indel

from ..cases.model import TableOptions
from ..document import Document
from ..document.model import Cell
from ..errors import WebbenchError
from . import text
from .aggregate import WEBMAINBENCH, mean_of

Score = float | dict[str, float] | None


@dataclass(frozen=True)
class Metric:
    """`compute(expected, actual)` gives a score, or None where the metric does not apply.

    Metrics that share work may share one function that gives all of their scores by name.
    """

    compute: Callable[[Document, Document], Score]
    costly: bool = False  # computed only when asked for
    needs_markup: bool = False  # does not apply to a plain-text reference


def _whole_texts(expected: Document, actual: Document) -> tuple[str, str]:
    """As written where the two are written alike; otherwise what a reader sees."""
    if "html" not in (expected.format, actual.format) and (expected.format, actual.format) != ("text", "markdown"):
        return expected.content, actual.content
    return " ".join(expected.text.split()), " ".join(actual.text.split())


def _text_edit(expected: Document, actual: Document) -> Score:
    wanted, found = _whole_texts(expected, actual)
    return text.edit_similarity(wanted.strip(), found.strip())


def _edit_of(parts: Callable[[Document], list[str]]) -> Metric:
    def compute(expected: Document, actual: Document) -> Score:
        return text.edit_similarity("\n".join(parts(expected)), "\n".join(parts(actual)))

    return Metric(compute, needs_markup=True)


def _cell_html(cell: Cell) -> str:
    rowspan = f' rowspan="{cell.rowspan}"' if cell.rowspan > 1 else ""
    colspan = f' colspan="{cell.colspan}"' if cell.colspan > 1 else ""
    return f"<td{rowspan}{colspan}>{escape(cell.plain, quote=False)}</td>"


def _tables_html(document: Document) -> list[str]:
    rows = ([f"<tr>{''.join(map(_cell_html, row))}</tr>" for row in table.rows] for table in document.tables)
    return [f"<table>{''.join(table)}</table>" for table in rows]


def _table_teds(expected: Document, actual: Document, *, with_text: bool) -> Score:
    if not expected.tables or not actual.tables:
        return 0.0 if expected.tables or actual.tables else None
    if expected.view(_tables_html) == actual.view(_tables_html):
        return 1.0
    from .teds import tables_teds

    return tables_teds(expected.tables, actual.tables, with_text=with_text)


def _outline_teds(expected: Document, actual: Document) -> Score:
    from .outline import outline_teds

    if not expected.headings or not actual.headings:
        return 0.0 if expected.headings or actual.headings else None
    return outline_teds(expected.headings, actual.headings)


def _shingles(expected: Document, actual: Document) -> Score:
    return text.shingle_scores(expected.text, actual.text)


def _char_f1(expected: Document, actual: Document) -> Score:
    return Indel.normalized_similarity(" ".join(expected.text.split()), " ".join(actual.text.split()))


def gtrm_metrics(options: TableOptions, *, costly: bool) -> dict[str, Metric]:
    def compute(expected: Document, actual: Document) -> Score:
        if not expected.tables:
            return None
        from .gtrm import table_scores

        return table_scores(expected.tables, actual.tables, options)

    return dict.fromkeys(("table_record_match", "grits_con", "gtrm"), Metric(compute, costly, needs_markup=True))


METRICS: dict[str, Metric] = {
    "text_edit": Metric(_text_edit),
    "code_edit": _edit_of(lambda document: [block.text for block in document.code]),
    "formula_edit": _edit_of(lambda document: document.formulas),
    "table_edit": _edit_of(lambda document: document.view(_tables_html)),
    "table_TEDS": Metric(partial(_table_teds, with_text=True), needs_markup=True),
    "table_TEDS_structure": Metric(partial(_table_teds, with_text=False), costly=True, needs_markup=True),
    "outline_TEDS": Metric(_outline_teds, costly=True, needs_markup=True),
    "rouge5_f1": Metric(lambda expected, actual: text.rouge5_f1(*_whole_texts(expected, actual)), costly=True),
    "char_f1": Metric(_char_f1, costly=True),
    **dict.fromkeys(("shingle_precision", "shingle_recall", "shingle_f1"), Metric(_shingles)),
    **gtrm_metrics(TableOptions(), costly=True),
}


def usual(metrics: Mapping[str, Metric]) -> list[str]:
    return ["overall", *(name for name, metric in metrics.items() if not metric.costly)]


def measure(
    expected: Document, actual: Document, names: Collection[str], metrics: Mapping[str, Metric]
) -> dict[str, float]:
    """The named metrics, leaving out those that do not apply."""
    scores: dict[str, float] = {}
    done = set()
    for name in [*(WEBMAINBENCH if "overall" in names else ()), *names]:
        metric = metrics.get(name)
        if metric is None or metric in done or (metric.needs_markup and expected.format == "text"):
            continue
        done.add(metric)
        score = metric.compute(expected, actual)
        if score is not None:
            scores |= score if isinstance(score, dict) else {name: float(score)}
    if broken := [name for name, score in scores.items() if not isfinite(score)]:
        raise WebbenchError(f"the metric {broken[0]} gave {scores[broken[0]]}")
    if (overall := mean_of(scores, WEBMAINBENCH)) is not None:
        scores["overall"] = overall
    return {name: scores[name] for name in names if name in scores}
