"""`webbench verify`: list the faults of outputs against their sources, for two files or two folders."""

import argparse
from contextlib import closing
from pathlib import Path

from ...errors import InputError, WebbenchError, place
from ...inputs.quoting import printable
from ...reports.conclusion import conclude
from ...reports.summary import Plan
from ..report import claim_report_files, write_report_files
from .lines import file_lines, folder_lines
from .pairing import PairedFiles, SourcePair, pair_folders
from .verifier import Verifier


def run(arguments: argparse.Namespace) -> int:
    """Print the faults and the fidelity. The exit code is 0 only if every output was checked, and none has a fault."""
    source, output = arguments.source, arguments.output
    reports = claim_report_files(arguments, [source, output])
    pairing = _pairing(source, output, list(reports.values()))
    if source.is_dir() and (arguments.url or arguments.page):
        raise WebbenchError("--url and --page are about one source, so they do not go with folders")
    with closing(Verifier(arguments, with_excerpts="html" in reports)) as verifier:
        results = list(map(verifier.result_of, pairing.pairs))

    plan = Plan(expected=len(results), total=len(results), problems=pairing.problems, notices=pairing.notices)
    has_passed = all(check.outcome == "passed" for result in results for check in result.checks)
    summary = conclude(plan, results, ok=has_passed)
    try:
        write_report_files(summary, reports)  # first, since a pager may close the pipe
    finally:
        lines = folder_lines(summary, shows_all=arguments.all) if source.is_dir() else file_lines(results[0])
        for line in lines:
            print(printable(line))
    for kind, path in reports.items():
        print(printable(f"{kind} report: {path}"))
    return 0 if summary.ok else 1


def _pairing(source: Path, output: Path, reports: list[Path]) -> PairedFiles:
    """Pair two files, or the files of two folders. The `reports` are neither sources nor outputs."""
    for path in (source, output):
        if not path.exists():
            raise InputError(path, "does not exist")
    if source.is_dir() != output.is_dir():
        raise WebbenchError(f"give two files or two folders; {place(source)} and {place(output)} are one of each")
    if source.is_dir():
        return pair_folders(source, output, reports)
    if source.samefile(output):
        raise InputError(output, "is the source itself; give the output that was made from it")
    return PairedFiles([SourcePair(source.name, source, output)])
