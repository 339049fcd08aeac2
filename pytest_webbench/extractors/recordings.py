"""The files of our own recordings: the bare output in NAME~DIGEST.md, and all else in NAME~DIGEST.webbench.json.

The digest is the node id's, so no two cases share a file, and no process needs to know what another records. Version 1 had
only the second file, with the output inside and the node id for NAME.
"""

import hashlib
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..cases.model import Case
from ..errors import InputError
from ..extraction import SUFFIXES, Format, with_content
from ..extraction.joining import ChunkedText
from ..inputs import datafiles
from ..inputs.files import digest, file_name, read_text, write_file
from ..inputs.git_leftovers import refuse_conflict_outside_code
from .calling import Attempt

SUFFIX = ".webbench.json"
SCHEMA_VERSION = 2
DATA_NAME = re.compile(rf"(?P<label>.*)~(?P<digest>[0-9a-f]+){re.escape(SUFFIX)}")

_READABLE_VERSIONS = (1, SCHEMA_VERSION)


class Recording(Struct, omit_defaults=True):
    """The contents of a recording's data file: an extractor's attempt, and what it was made from."""

    schema_version: int
    nodeid: str
    input: str  # finds the case again after its dataset has moved
    attempt: Attempt
    spec: str = ""  # for people to read
    setup: str = ""  # a digest of the spec, its options, and what the extractor saw of the case beside its source
    output: str = ""  # a digest of the output as it was written, if that has a file

    @property
    def is_edited(self) -> bool:
        """Whether the output, once it is read, differs from what the extractor gave."""
        extraction = self.attempt.extraction
        return bool(self.output and extraction and _digest_of_output(extraction.content) != self.output)


def label_of(case: Case) -> str:
    """Return the case's name as the start of a recording's file name."""
    label, _, _ = file_name(case.name, is_ambiguous=True).rpartition("~")
    if label.lower().startswith("test"):  # pytest runs the examples in any test*.txt as doctests
        return f"_{label}"
    return label


def data_path(folder: Path, case: Case, nodeid: str) -> Path:
    """Return the path of a case's data file in a folder of recordings."""
    return folder / f"{label_of(case)}~{digest(nodeid)}{SUFFIX}"


def output_path(data: Path, format: Format) -> Path:
    """Return the path of the output that lies beside a data file."""
    return data.with_name(data.name.removesuffix(SUFFIX) + SUFFIXES[format])


def is_output(path: Path) -> bool:
    """Whether a file is the output of a recording, and so neither a source nor another tool's."""
    return "~" in path.name and path.suffix in SUFFIXES.values() and path.with_suffix(SUFFIX).exists()


def fingerprints(case: Case) -> Iterator[str]:
    """Yield the digests that a recording of this case's input may have, the exact one first.

    Git and editors change a text's line ends and byte order mark.
    """
    data = _source_bytes(case)
    yield _fingerprint(case, data)
    if case.source and not case.source.is_binary:
        plain = data.removeprefix(datafiles.BOM).replace(b"\r\n", b"\n")
        for mark, line_end in product((b"", datafiles.BOM), (b"\n", b"\r\n")):
            yield _fingerprint(case, mark + plain.replace(b"\n", line_end))


def read_data(path: Path) -> Recording:
    """Return a recording without the output that lies beside it."""
    file = datafiles.load_json(path)
    if not isinstance(file.value, dict) or file.value.get("schema_version") not in _READABLE_VERSIONS:
        raise InputError(path, "is not a recording that this release of pytest-webbench can read")
    return file.convert(file.value, Recording)


def read(path: Path) -> Recording:
    """Return a whole recording, by the path of its data. Its output is what the file holds now.

    Chunks are in the data, and hold only as long as that file is not edited.
    """
    recording = read_data(path)
    extraction = recording.attempt.extraction
    if recording.output and extraction:
        output = output_path(path, extraction.format)
        extraction.content = read_text(output)
        if recording.is_edited:
            refuse_conflict_outside_code(output, extraction.content)
        if extraction.chunks and not recording.is_edited:
            extraction.content = ChunkedText(extraction.chunks).text
            recording.output = _digest_of_output(extraction.content)  # another release may have joined them otherwise
        else:
            recording.attempt.extraction = with_content(extraction, extraction.content)
    return recording


def write(path: Path, recording: Recording) -> None:
    """Write a recording's output, and its data to `path`.

    The data comes last, so that a recording which was cut short is none. A link is replaced, never written through.
    """
    made = recording.attempt
    attempt = Attempt(error=made.error, latency_ms=made.latency_ms, is_first_call=made.is_first_call)
    data = replace(recording, attempt=attempt)
    if extraction := recording.attempt.extraction:
        write_file(output_path(path, extraction.format), extraction.content.encode(), replace_link=True)
        attempt.extraction = replace(extraction, content="", pages=[])
        data.output = _digest_of_output(extraction.content)
    write_file(path, msgspec.json.format(msgspec.json.encode(data), indent=1) + b"\n", replace_link=True)


def _source_bytes(case: Case) -> bytes:
    """Return the bytes that identify a case's source: none for a query, or for a source that cannot be had."""
    if not case.source or case.problem:
        return b""
    if case.source.original:
        return case.source.original()
    return case.source.read()


def _fingerprint(case: Case, data: bytes) -> str:
    return digest(f"{case.name} {case.page} {case.query} {hashlib.sha256(data).hexdigest()}")


def _digest_of_output(content: str) -> str:
    """Return a digest that ignores a last line end and a byte order mark, which editors add."""
    return digest(content.lstrip("\ufeff").rstrip("\n"))
