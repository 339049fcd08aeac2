"""`webbench report`: render reports from a saved summary."""

import argparse

from ..reports import terminal
from ..reports.causes import causes_of
from ..reports.conclusion import compare_extractors
from ..reports.summary import read_summary
from .report_files import claim_report_files, write_report_files


def run(arguments: argparse.Namespace) -> int:
    """Write the reports that are asked for, or print the summary if none is. How the run ended changes nothing."""
    paths = claim_report_files(arguments, [arguments.summary])
    summary = read_summary(arguments.summary)
    summary.causes = causes_of(summary.cases)
    if not summary.leaderboard:
        compare_extractors(summary)
    if paths:
        write_report_files(summary, paths)
    else:
        for line in terminal.lines(summary):
            print(line)
    return 0
