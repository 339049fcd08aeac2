"""The `webbench` command."""

import argparse
import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError, WebbenchError, place
from ..inputs.masking import mask
from ..inputs.quoting import printable
from ..inputs.stand_ins import refuse_conflict_outside_code

if TYPE_CHECKING:
    from ..reports.summary import Summary

_REPORTS = ("json", "html", "markdown", "csv")


def _add(arguments: argparse.Namespace) -> int:
    from ..cases.model import Case, Source, suffix_of
    from ..document import Document
    from ..extraction import SUFFIXES
    from ..extractors.adapters import ADAPTERS
    from ..extractors.extractor import Extractor
    from ..inputs.files import file_name, write_folder
    from ..settings.effective import Tree
    from ..settings.layers import Layer, Origin
    from ..settings.project import find_pyproject
    from ..settings.schema import Spec

    here, file = Origin(Path.cwd()), arguments.file.absolute()
    tree = Tree(find_pyproject(here.folder), Layer(here, {}), [arguments.extractor] if arguments.extractor else [], [])
    parent = arguments.to.absolute() if arguments.to else next(iter(tree.at(here.folder).paths), here.path("fixtures"))
    folder = parent / file_name(arguments.name or Path(file.name.removesuffix(".gz")).stem)
    if folder.exists():
        raise InputError(folder, "already exists; choose another --name")
    if suffix_of(file) in ("", ".py"):
        raise InputError(file, "a source needs a suffix that gives its type, and may not be .py")
    settings, source = tree.at(parent), Source.of(file)
    data = source.read()
    spec, origin = next(iter(settings.extractors.values()), (Spec("builtin"), here))
    runner = Extractor(spec, origin.folder, ADAPTERS, isolate=settings.isolate)
    try:
        attempt = runner.run(Case(name=folder.name, source=source, url=arguments.url), "", settings.timeout)
    finally:
        runner.close()
    if not attempt.extraction or Document.of(attempt.extraction).is_empty:
        raise InputError(file, f"no fixture was made: {attempt.error or 'the extractor found nothing in it'}")
    draft = folder / f"expected{SUFFIXES[attempt.extraction.format]}"
    files = {f"source{source.suffix}": data, draft.name: attempt.extraction.content.encode()}
    if arguments.url:
        import yaml

        files["expected.yaml"] = yaml.safe_dump({"url": arguments.url}).encode()
    write_folder(folder, files)
    print(
        f"Made {place(folder)}.\n{place(draft)} is a draft by {mask(spec.spec)}: correct it, since it is what the output will be held to."
    )
    return 0


def _diff(arguments: argparse.Namespace) -> int:
    from ..api import compare
    from ..cases.model import Reference
    from ..extraction import Extraction

    sides = []
    for path in (arguments.expected, arguments.actual):
        reference = Reference.of(path, default="markdown")
        sides.append(Extraction(reference.read(), reference.format))
        refuse_conflict_outside_code(path, sides[-1].content)
    findings = compare(*sides)
    for finding in findings:
        print(printable(str(finding)))
    return 1 if findings else 0


def _claim_reports(arguments: argparse.Namespace, inputs: list[Path]) -> dict[str, Path]:
    from ..reports.writing import claim_reports

    paths: dict[str, Path] = {kind: path for kind in _REPORTS if (path := getattr(arguments, kind))}
    taken = [path for path in paths.values() if path.exists() and any(map(path.samefile, filter(Path.exists, inputs)))]
    claim_reports({kind: path for kind, path in paths.items() if path not in taken})
    if taken:
        raise InputError(taken[0], "is an input of this command, so it is not overwritten")
    return paths


def _write(summary: "Summary", paths: dict[str, Path]) -> None:
    from ..reports.writing import write_reports

    known = len(summary.problems)
    write_reports(summary, paths)
    if summary.problems[known:]:
        raise WebbenchError(summary.problems[known])


def _merge(arguments: argparse.Namespace) -> int:
    from ..reports import terminal
    from ..reports.merging import merge
    from ..reports.summary import read_summary

    reports = _claim_reports(arguments, arguments.summaries)
    summary = merge([(str(path), read_summary(path)) for path in arguments.summaries])
    print(*terminal.lines(summary), f"\nThe run {'passed' if summary.ok else 'failed'}.", sep="\n")
    _write(summary, reports)
    return 0 if summary.ok else 1


def _report(arguments: argparse.Namespace) -> int:
    from ..reports import terminal
    from ..reports.conclusion import compare_extractors
    from ..reports.summary import read_summary

    reports = _claim_reports(arguments, [arguments.summary])
    summary = read_summary(arguments.summary)
    if not summary.leaderboard:
        compare_extractors(summary)
    if not reports:
        print(*terminal.lines(summary), sep="\n")
    _write(summary, reports)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="webbench", description="Tools that go with pytest-webbench.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[[argparse.Namespace], int], help: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=help, description=help)
        added.set_defaults(run=run)
        return added

    add = command("add", _add, "Make a fixture from a saved page or document, with a draft reference.")
    add.add_argument("file", type=Path, metavar="FILE")
    add.add_argument("--name", help="of the new folder (default: the file's stem)")
    add.add_argument(
        "--to", type=Path, metavar="DIR", help="where to make it (default: the first of `paths`, or fixtures)"
    )
    add.add_argument("--url", help="where the page was saved from")
    add.add_argument("--extractor", metavar="SPEC", help="writes the draft (default: the configured one, or builtin)")
    diff = command(
        "diff", _diff, "List the findings between two .md, .html or .txt files. Exits with 1 if there are any."
    )
    diff.add_argument("expected", type=Path, metavar="A")
    diff.add_argument("actual", type=Path, metavar="B")
    merge = command(
        "merge", _merge, "Join the summaries of all shards and apply the gates. Exits with 1 if the run failed."
    )
    merge.add_argument("summaries", type=Path, nargs="+", metavar="SUMMARY")
    report = command("report", _report, "Render reports from a saved JSON summary.")
    report.add_argument("summary", type=Path, metavar="SUMMARY")
    for writer in (merge, report):
        for kind in _REPORTS:
            writer.add_argument(
                f"--{kind}", f"--webbench-{kind}", type=Path, metavar="PATH", help=f"write the {kind} report"
            )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe has a code page that lacks most scripts
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_args(argv)
    try:
        return int(arguments.run(arguments))
    except WebbenchError as error:
        print(f"webbench: {printable(mask(str(error)))}", file=sys.stderr)
        return 2
