"""`webbench report`: render reports from a saved summary."""

import argparse
from pathlib import Path

from ..errors import InputError, WebbenchError
from ..reports import terminal
from ..reports.causes import causes_and_repairs_of
from ..reports.conclusion import compare_extractors
from ..reports.summary import Summary, read_summary
from ..reports.writing import claim_reports, write_reports
from .arguments import REPORT_KINDS


def run(arguments: argparse.Namespace) -> int:
    """Write the reports that are asked for, or print the summary if none is. How the run ended changes nothing."""
    paths = claim_report_files(arguments, [arguments.summary])
    summary = read_summary(arguments.summary)
    summary.causes = causes_and_repairs_of(summary.cases)
    if not summary.leaderboard:
        compare_extractors(summary)
    if paths:
        write_report_files(summary, paths)
    else:
        for line in terminal.lines(summary):
            print(line)
    return 0


def claim_report_files(arguments: argparse.Namespace, inputs: list[Path]) -> dict[str, Path]:
    """Void any earlier report at the paths that are asked for, and return those paths by kind of report.

    A path that is one of the command's `inputs` is refused, but only after the other reports have been voided.
    """
    paths = {}
    clashes = []
    for kind in REPORT_KINDS:
        path = getattr(arguments, kind)
        if path is None:
            continue
        if _is_among(path, inputs):
            clashes.append(path)
        else:
            paths[kind] = path
    claim_reports(paths)
    if clashes:
        raise InputError(clashes[0], "is an input of this command, so it is not overwritten")
    return paths


def _is_among(path: Path, others: list[Path]) -> bool:
    """Whether this file exists and is one of the others, under any name."""
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


def write_report_files(summary: Summary, paths: dict[str, Path]) -> None:
    """Write every report that can be written, then raise for the first that could not."""
    earlier_problems = len(summary.problems)
    write_reports(summary, paths)
    if failures := summary.problems[earlier_problems:]:
        raise WebbenchError(failures[0])
