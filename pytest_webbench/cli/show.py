"""`webbench show`: one case of the last run, with its findings and its diff."""

import argparse

from ..inputs.quoting import printable
from .reviewing.desk import Desk
from .reviewing.showing import case_lines


def run(arguments: argparse.Namespace) -> int:
    desk = Desk(arguments.extractor)
    pending = desk.find(arguments.case)
    for line in case_lines(pending, desk.name(pending)):
        print(line)
    if reason := desk.why_outdated(pending) or desk.change_since(pending):
        print(printable(f"This may be out of date: {reason}."))
    return 0
