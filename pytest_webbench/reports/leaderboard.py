"""The leaderboard as CSV, with WebMainBench's columns first."""

import csv
import io
from pathlib import PurePosixPath

from ..inputs.quoting import printable
from . import ranking, tables
from .summary import Summary

_FIRST_METRICS = ("success_rate", "overall", "code_edit", "formula_edit", "table_TEDS", "table_edit", "text_edit")


def _text(text: str) -> str:
    """A spreadsheet runs a cell that starts with one of these."""
    return printable(f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text)


def render(summary: Summary) -> str:
    metrics = list(dict.fromkeys([*_FIRST_METRICS, *ranking.metric_names(summary)]))
    files = {case.nodeid.partition("::")[0] for case in summary.cases}
    datasets = sorted(
        {path.parent.parent.name if path.stem.startswith("source") else path.stem for path in map(PurePosixPath, files)}
    )
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    header = ["extractor", "extractor_version", "dataset", "total_samples", *metrics]
    if board := summary.leaderboard:
        header.append(f"mean_{board.metric}")
    writer.writerow(map(_text, header))
    for name in ranking.ranking(summary):
        group, spec = summary.extractors[name], summary.plan.extractors.get(name, "")
        version = next(
            (number for package, number in summary.environment.items() if spec and package.startswith(spec)), ""
        )
        figures = [f"{group.metrics[metric]:.4f}" if metric in group.metrics else "" for metric in metrics]
        if board:
            figures.append(f"{board.scores[name]:.4f}" if name in board.scores else "")
        writer.writerow([_text(name), _text(version), _text(tables.some(datasets)), group.cases, *figures])
    return buffer.getvalue()
