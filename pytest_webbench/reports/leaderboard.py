"""The leaderboard as CSV, with WebMainBench's columns first."""

import csv
import io
from pathlib import PurePosixPath

from ..inputs.quoting import printable
from . import ranking, tables
from .summary import Summary

_FIRST_METRICS = ("success_rate", "overall", "code_edit", "formula_edit", "table_TEDS", "table_edit", "text_edit")


def _text(text: str) -> str:
    """Text that is safe as a cell: a spreadsheet would run one that starts like a formula."""
    if text.lstrip().startswith(("=", "+", "-", "@")):
        text = f"'{text}"
    return printable(text)


def _figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.4f}"


def _datasets(summary: Summary) -> list[str]:
    """The names of the data files that the cases came from; for a fixture, that of the folder of fixtures."""
    files = {case.nodeid.partition("::")[0] for case in summary.cases}
    names = set()
    for path in map(PurePosixPath, files):
        if path.stem.startswith("source"):
            names.add(path.parent.parent.name)
        else:
            names.add(path.stem)
    return sorted(names)


def _version(summary: Summary, extractor: str) -> str:
    """The version of the tool behind an extractor, if the summary has it."""
    spec = summary.plan.extractors.get(extractor)
    for package, version in summary.environment.items():
        if spec and package.startswith(spec):
            return version
    return ""


def render(summary: Summary) -> str:
    """A row for each extractor, best first. Where there is a leaderboard, its statistic is the last column."""
    metrics = list(dict.fromkeys([*_FIRST_METRICS, *ranking.metric_names(summary)]))
    datasets = tables.some(_datasets(summary))
    board = summary.leaderboard
    header = ["extractor", "extractor_version", "dataset", "total_samples", *metrics]
    if board:
        header.append(f"mean_{board.metric}")

    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_text, header))
    for name in ranking.all_extractors(summary):
        group = summary.extractors[name]
        row = [_text(name), _text(_version(summary, name)), _text(datasets), str(group.cases)]
        row += [_figure(group.metrics.get(metric)) for metric in metrics]
        if board:
            row.append(_figure(board.scores.get(name)))
        writer.writerow(row)
    return buffer.getvalue()
