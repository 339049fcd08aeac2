"""`webbench merge`: join the summaries of all shards, and apply the gates."""

import argparse

from ..reports import terminal
from ..reports.merging import merge
from ..reports.summary import read_summary
from .report_files import claim, write


def run(arguments: argparse.Namespace) -> int:

    reports = claim(arguments, arguments.summaries)
    summary = merge([(str(path), read_summary(path)) for path in arguments.summaries])
    print(*terminal.lines(summary), f"\nThe run {'passed' if summary.ok else 'failed'}.", sep="\n")
    write(summary, reports)
    return 0 if summary.ok else 1
