"""The leaderboard as CSV, with WebMainBench's columns first."""

import csv
import io
from pathlib import PurePosixPath

from ..inputs.quoting import printable
from . import ranking, tables
from .summary import Summary

_FIRST_METRICS = ("success_rate", "overall", "code_edit", "formula_edit", "table_TEDS", "table_edit", "text_edit")


def render(summary: Summary) -> str:
    """Return the CSV, with a row for each extractor, best first. A leaderboard's statistic is the last column."""
    partial = ranking.partial_metrics(summary)  # a cell could not say which cases its figure is over
    metrics = [name for name in dict.fromkeys([*_FIRST_METRICS, *ranking.metric_names(summary)]) if name not in partial]
    datasets = tables.list_names(_dataset_names(summary))
    board = summary.leaderboard
    header = ["extractor", "extractor_version", "dataset", "total_samples", *metrics]
    if board:
        header.append(f"mean_{board.metric}")

    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_escape_cell, header))
    for name in ranking.all_extractors(summary):
        group = summary.extractors[name]
        row = [_escape_cell(name), _escape_cell(tool_version(summary, name)), _escape_cell(datasets), str(group.cases)]
        row += [_figure(group.metrics.get(metric)) for metric in metrics]
        if board:
            row.append(_figure(board.scores.get(name)))
        writer.writerow(row)
    return buffer.getvalue()


def _escape_cell(text: str) -> str:
    """Return text that is safe as a cell. A spreadsheet would run one that starts like a formula."""
    if text.lstrip().startswith(("=", "+", "-", "@")):
        text = f"'{text}"
    return printable(text)


def _figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.4f}"


def _dataset_names(summary: Summary) -> list[str]:
    """Return the names of the data files that the cases came from; for a fixture, that of the fixtures' folder."""
    files = {case.nodeid.partition("::")[0] for case in summary.cases}
    names = set()
    for path in map(PurePosixPath, files):
        if path.stem.startswith("source"):
            names.add(path.parent.parent.name)
        else:
            names.add(path.stem)
    return sorted(names)


def tool_version(summary: Summary, extractor: str) -> str:
    """Return the version of the tool behind an extractor; empty if the summary lacks it."""
    spec = summary.plan.extractors.get(extractor)
    for package, version in summary.environment.items():
        if spec and package.startswith(spec):
            return version
    return ""
