"""Telling an earlier report, which may be replaced, from any other file."""

import re
from pathlib import Path

import msgspec

from ..errors import InputError
from ..inputs.datafiles import BOM, decode_json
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


def refuse_to_overwrite(path: Path) -> None:
    """A report flag whose value was forgotten takes the next argument, which is often the dataset."""
    try:
        if path.is_dir():
            raise InputError(path, "is a folder; a report needs the name of a file")
        if path.is_file() and not _is_report(path):
            raise InputError(path, "is not a report, so it is not overwritten; choose another path, or delete it")
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None


def _is_report(path: Path) -> bool:
    """A JSON summary is known by its keys, and the other kinds by how they open."""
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
