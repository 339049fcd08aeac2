"""The arguments of each subcommand."""

import argparse
from collections.abc import Sequence
from pathlib import Path

REPORT_KINDS = ("json", "html", "markdown", "csv")
MOST_CALLS = 500  # past this, `reduce` saves the smallest page that it has found


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """Parse the command line. A command that runs pytest finds the words that are not its own in `pytest_arguments`."""
    parser = build_parser()
    arguments, others = parser.parse_known_args(argv)
    if "pytest_arguments" in arguments:
        arguments.pytest_arguments = others
    elif others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    return arguments


def build_parser() -> argparse.ArgumentParser:
    """Return the parser of the whole command line. It puts the subcommand's name, its module's too, in `command`."""
    parser = argparse.ArgumentParser(prog="webbench", description="Tools that go with pytest-webbench.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose)

    add = command("add", "Make a fixture from a saved page or document, with a draft reference.")
    add.add_argument("file", type=Path, metavar="FILE")
    add.add_argument("--name", help="of the new folder (default: the file's stem)")
    add.add_argument(
        "--to", type=Path, metavar="DIR", help="where to make it (default: the first of `paths`, or fixtures)"
    )
    add.add_argument("--url", help="where the page was saved from")
    add.add_argument("--extractor", metavar="SPEC", help="writes the draft (default: the configured one, or builtin)")

    diff = command(
        "diff", "List the findings between two outputs, or two folders of them. Exits with 1 if there are any."
    )
    diff.add_argument("expected", type=Path, metavar="A")
    diff.add_argument("actual", type=Path, metavar="B")
    diff.add_argument("--all", action="store_true", help="for folders: every finding, not only the worst of each file")

    verify = command(
        "verify",
        "List the faults of an output against its source, or of a folder of outputs against a folder of sources."
        " Exits with 1 if there are any, or if something could not be checked.",
    )
    verify.add_argument("source", type=Path, metavar="SOURCE", help="a web page, PDF, Office file, EPUB or text")
    verify.add_argument("output", type=Path, metavar="OUTPUT", help="what was made of it: .md, .html, .txt or .json")
    verify.add_argument("--all", action="store_true", help="for folders: every cause, file and fault")
    verify.add_argument("--content", action="append", metavar="CSS", help="the elements that an output must have")
    verify.add_argument("--furniture", action="append", metavar="CSS", help="the elements that it must not have")
    verify.add_argument("--url", help="where the page was saved from")
    verify.add_argument("--page", type=_page_number, metavar="N", help="the one page that the output is of, from 1")
    verify.add_argument("--timeout", type=float, metavar="SECONDS", help="for reading one PDF, Office or EPUB file")
    _add_report_flags(verify)

    merge = command("merge", "Join the summaries of all shards and apply the gates. Exits with 1 if the run failed.")
    merge.add_argument("summaries", type=Path, nargs="+", metavar="SUMMARY")
    _add_report_flags(merge)

    reduce = command("reduce", "Shrink a case's HTML page to a small fixture that has one of its findings.")
    reduce.epilog = "Other arguments go to pytest. The paths and the extractor default to those of the last run."
    reduce.allow_abbrev = False
    reduce.set_defaults(pytest_arguments=[])
    reduce.add_argument("case", metavar="CASE", help="a name, a node id, or a unique start of one")
    reduce.add_argument("--finding", type=int, default=1, metavar="N", help="which one, by harm (default: 1)")
    reduce.add_argument("--name", help="of the new folder (default: the cause and the case's name)")
    reduce.add_argument(
        "--to", type=Path, metavar="DIR", help="where to make it (default: the first of `paths`, or fixtures)"
    )
    reduce.add_argument("--extractor", metavar="SPEC", help="the one at fault, or its name if there are several")
    reduce.add_argument("--good", metavar="SPEC", help="an extractor without the fault, which must pass the fixture")
    reduce.add_argument(
        "--max-calls",
        type=int,
        default=MOST_CALLS,
        metavar="N",
        help=f"stop shrinking after so many pages were extracted (default: {MOST_CALLS})",
    )

    review = command("review", "Go through the last run by cause, then by case, and accept or refuse each.")
    review.add_argument("--list", action="store_true", help="only print the causes and their ids")

    show = command("show", "Print the findings and the diff of one case of the last run.")
    show.add_argument("case", metavar="CASE", help="a name, a node id, or a unique start of one")

    accept = command("accept", "Write snapshots from the outputs of the last run.")
    accept.add_argument("cases", nargs="*", metavar="CASE", help="a name, a node id, or a unique start of one")
    accept.add_argument(
        "--cause",
        dest="causes",
        action="append",
        nargs="+",
        default=[],
        metavar="ID",
        help="a case is accepted once all of its causes are",
    )
    accept.add_argument("--better", action="store_true", help="all that are better")
    accept.add_argument("--net-gain", action="store_true", help="all that are worse, though their fidelity rose")
    accept.add_argument("--worse", action="store_true", help="allow those that are worse")
    accept.add_argument(
        "--from-report", metavar="CHECKSUM", help="as the HTML report gives it: write just what that showed, or nothing"
    )
    for reviewing in (review, show, accept):
        reviewing.add_argument("--extractor", metavar="NAME", help="only the outputs of this one")

    report = command("report", "Render reports from a saved JSON summary.")
    report.add_argument("summary", type=Path, metavar="SUMMARY")
    _add_report_flags(report)
    return parser


def _page_number(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 on")
    return int(text)


def _add_report_flags(parser: argparse.ArgumentParser) -> None:
    """Add a flag for each kind of report. Each also goes by the name that it has under pytest."""
    for kind in REPORT_KINDS:
        parser.add_argument(
            f"--{kind}", f"--webbench-{kind}", type=Path, metavar="PATH", help=f"write the {kind} report"
        )
