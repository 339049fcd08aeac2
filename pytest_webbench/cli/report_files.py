"""The report files that `merge` and `report` write."""

import argparse
from pathlib import Path

from ..errors import InputError, WebbenchError
from ..reports.summary import Summary
from ..reports.writing import claim_reports, write_reports
from .arguments import REPORT_KINDS


def claim(arguments: argparse.Namespace, inputs: list[Path]) -> dict[str, Path]:

    paths: dict[str, Path] = {kind: path for kind in REPORT_KINDS if (path := getattr(arguments, kind))}
    taken = [path for path in paths.values() if path.exists() and any(map(path.samefile, filter(Path.exists, inputs)))]
    claim_reports({kind: path for kind, path in paths.items() if path not in taken})
    if taken:
        raise InputError(taken[0], "is an input of this command, so it is not overwritten")
    return paths


def write(summary: Summary, paths: dict[str, Path]) -> None:

    known = len(summary.problems)
    write_reports(summary, paths)
    if summary.problems[known:]:
        raise WebbenchError(summary.problems[known])
