"""`webbench merge`: join the summaries of all shards, and apply the gates."""

import argparse

from ..reports import terminal
from ..reports.merging import merge
from ..reports.summary import read_summary
from .report import claim_report_files, write_report_files


def run(arguments: argparse.Namespace) -> int:
    """Print the summary of the whole run and write its reports. The exit code is 1 if the run failed."""
    paths = claim_report_files(arguments, arguments.summaries)
    shards = [(str(path), read_summary(path)) for path in arguments.summaries]
    summary = merge(shards)
    for line in terminal.lines(summary):
        print(line)
    outcome = "passed" if summary.ok else "failed"
    print(f"\nThe run {outcome}.")
    write_report_files(summary, paths)
    return 0 if summary.ok else 1
