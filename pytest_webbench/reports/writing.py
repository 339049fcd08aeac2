"""Writing reports to files."""

import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path

import msgspec

from ..errors import InputError, WebbenchError
from ..inputs.datafiles import BOM, decode_json
from ..inputs.files import write_file
from .summary import Summary

_HEAD_BYTES = 2000  # a report that does not show itself within these is not recognised
# An empty file, or the start of a Markdown, CSV, HTML or JUnit report.
_OPENINGS = re.compile(
    rb"""\s*\Z
      | \#\#\ webbench\ (?:passed|failed)\r?\n
      | extractor,extractor_version,dataset,total_samples,
      | \s*<!doctype\ html>.*<title>webbench\ (?:passed|failed)</title>
      | (?:<\?xml[^<>]*>)?\s*<testsuite
    """,
    re.VERBOSE | re.DOTALL,
)
JUNIT = "junit"  # pytest writes that one

_UNFINISHED = Summary(ok=False, problems=["the run did not finish"])
_UNFINISHED_JUNIT = b"""<?xml version="1.0" encoding="utf-8"?>
<testsuites><testsuite name="pytest" errors="1" failures="0" skipped="0" tests="1">
<testcase classname="webbench" name="run"><error message="the run did not finish"/></testcase>
</testsuite></testsuites>
"""
_RENDERERS = {"html": "html", "markdown": "markdown", "csv": "leaderboard"}  # modules, each imported when it is needed


def claim_reports(paths: Mapping[str, Path]) -> None:
    """Check that each report's path may be written to, and mark a report that is there as unfinished.

    An earlier run's report then cannot be taken for this one's, if this run never gets to write its own.
    """
    refusals = []
    if len({path.resolve() for path in paths.values()}) < len(paths):
        refusals.append(WebbenchError("two reports have the same path"))
    for kind, path in paths.items():
        try:
            refuse_to_overwrite(path)
            if path.is_file() and path.stat().st_size:
                write_file(path, _unfinished_report(kind))
        except WebbenchError as error:
            refusals.append(error)
    if refusals:
        raise refusals[0]


def write_reports(summary: Summary, paths: Mapping[str, Path]) -> None:
    """Write each kind of report to its path.

    A report that cannot be written fails the run, so the JSON is written last to say so.
    """
    for kind in sorted(paths, key=lambda kind: kind == "json"):
        try:
            refuse_to_overwrite(paths[kind])  # this run may have stored a snapshot there
            write_file(paths[kind], _render(kind, summary))
        except WebbenchError as error:
            summary.ok = False
            summary.problems.append(f"the report {error}")


def refuse_to_overwrite(path: Path) -> None:
    """Refuse a path that is a folder, or a file that is not a report.

    A report flag whose value was forgotten takes the next argument, which is often the dataset.
    """
    try:
        if path.is_dir():
            raise InputError(path, "is a folder; a report needs the name of a file")
        if path.is_file() and not _is_report(path):
            raise InputError(path, "is not a report, so it is not overwritten; choose another path, or delete it")
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None


def _is_report(path: Path) -> bool:
    """Whether a file is one of our reports: a JSON summary by its keys, and the other kinds by how they open."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).removeprefix(BOM)
    if _OPENINGS.match(head):
        return True
    if not head.lstrip().startswith(b"{"):
        return False
    try:
        keys = decode_json(path.read_bytes(), msgspec.json.Decoder(dict[str, msgspec.Raw]).decode).keys()
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return False
    return "ok" in keys and keys <= set(Summary.__struct_fields__)


def _unfinished_report(kind: str) -> bytes | Iterator[bytes]:
    """Return a report of this kind which says that the run did not finish."""
    if kind == JUNIT:
        return _UNFINISHED_JUNIT
    return _render(kind, _UNFINISHED)


def _render(kind: str, summary: Summary) -> bytes | Iterator[bytes]:
    if kind == "json":
        return _json_chunks(summary)
    page: str = import_module(f".{_RENDERERS[kind]}", __package__).render(summary)
    return page.encode()


def _json_chunks(summary: Summary) -> Iterator[bytes]:
    """Yield the JSON a case at a time, so that a large summary is never in memory twice. `cases` is its last key."""
    yield msgspec.json.encode(msgspec.structs.replace(summary, cases=[])).removesuffix(b"]}")
    separator = b"\n"
    for case in summary.cases:
        yield separator + msgspec.json.encode(case)
        separator = b",\n"
    yield b"\n]}\n"
