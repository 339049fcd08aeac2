"""`webbench diff`: list the findings between two files."""

import argparse

from ..api import compare
from ..cases.model import Reference
from ..extraction import Extraction
from ..inputs.quoting import printable
from ..inputs.stand_ins import refuse_conflict_outside_code


def run(arguments: argparse.Namespace) -> int:

    sides = []
    for path in (arguments.expected, arguments.actual):
        reference = Reference.of(path, default="markdown")
        sides.append(Extraction(reference.read(), reference.format))
        refuse_conflict_outside_code(path, sides[-1].content)
    findings = compare(*sides)
    for finding in findings:
        print(printable(str(finding)))
    return 1 if findings else 0
