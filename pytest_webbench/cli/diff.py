"""`webbench diff`: list the findings between two files."""

import argparse
from pathlib import Path

from ..api import compare
from ..cases.model import Reference
from ..extraction import Extraction
from ..inputs.quoting import printable
from ..inputs.stand_ins import refuse_conflict_outside_code


def run(arguments: argparse.Namespace) -> int:
    """Print each finding. As with diff(1), the exit code is 1 if there are any."""
    findings = compare(_read(arguments.expected), _read(arguments.actual))
    for finding in findings:
        print(printable(str(finding)))
    return 1 if findings else 0


def _read(path: Path) -> Extraction:
    """A file in the format that its suffix names, or else as Markdown."""
    reference = Reference.of(path, default="markdown")
    content = reference.read()
    refuse_conflict_outside_code(path, content)
    return Extraction(content, reference.format)
