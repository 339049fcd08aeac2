"""`webbench report`: render reports from a saved summary."""

import argparse

from ..reports import terminal
from ..reports.conclusion import compare_extractors
from ..reports.summary import read_summary
from .report_files import claim, write


def run(arguments: argparse.Namespace) -> int:

    reports = claim(arguments, [arguments.summary])
    summary = read_summary(arguments.summary)
    if not summary.leaderboard:
        compare_extractors(summary)
    if not reports:
        print(*terminal.lines(summary), sep="\n")
    write(summary, reports)
    return 0
