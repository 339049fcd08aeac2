"""What changed between two outputs. No source or reference is at hand, so nothing is judged."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path, PurePosixPath
from typing import Any, Literal, NamedTuple

from ...cases.model import Reference, suffix_of
from ...diff.outputs import OutputComparison
from ...document import Document
from ...document.rejoining import rejoined
from ...errors import WebbenchError
from ...extraction import Extraction
from ...extractors import recordings
from ...inputs import datafiles
from ...inputs.git_leftovers import refuse_conflict_outside_code
from ...inputs.quoting import quote, shorten
from ...snapshots.files import DATA_SUFFIX, from_stored
from ...verdict.data_changes import data_changes
from ...verdict.notes import CUT_SHORT, EMPTIED, Note, Weight, harm_of
from ...verdict.parts import changes_of_parts
from ...verdict.records.changes import record_changes
from .pairing import FilePair

_DATA_CHANGED = "data changed"
_ABSENT = object()
_VALUE_CHARS = 60
State = Literal["unreadable", "only old", "changed", "only new", "same"]

_FAILS = "the extraction fails"
_ABOVE_ALL = (-1, 0.0)  # ranks before any harm that a finding can do


class OutputFile(NamedTuple):
    """What a file holds: an output, foreign JSON, or a recorded failure."""

    extraction: Extraction
    foreign_data: Any = None  # JSON of a shape that is not ours
    error: str | None = None  # of an extraction that was recorded as failed
    nodeid: str | None = None  # of a recording's case


class FileResult(NamedTuple):
    """How the comparison of one pair of files came out."""

    name: str
    state: State
    notes: Sequence[Note] = ()  # the worst first
    problem: str = ""  # why it is unreadable


def read_output(path: Path) -> OutputFile:
    """Read a file in the format that its suffix names, or else as Markdown."""
    if path.name.endswith(recordings.SUFFIX):
        recording = recordings.read(path)
        attempt = recording.attempt
        return OutputFile(attempt.extraction or Extraction(), error=attempt.error, nodeid=recording.nodeid)
    if suffix_of(path) == DATA_SUFFIX:
        return _of_data(datafiles.load_json(path).value)
    reference = Reference.of(path, default="markdown")
    content = reference.read()
    refuse_conflict_outside_code(path, content)
    return OutputFile(Extraction(content, reference.format))


def compare_pair(pair: FilePair) -> FileResult:
    """Compare two files. One that cannot be read gives a result too, so that it hides no other."""
    try:
        outputs = [read_output(path) for path in (pair.old, pair.new) if path]
    except WebbenchError as error:
        return FileResult(pair.name, "unreadable", problem=str(error))
    name = pair.name
    if nodeid := outputs[-1].nodeid:  # a recording's file name is made for the file system
        name = str(PurePosixPath(name).parent / nodeid)
    if not pair.new:
        return FileResult(name, "only old")
    if not pair.old:
        return FileResult(name, "only new")
    try:
        notes = changes_between(*outputs)
    except WebbenchError as error:  # a document past a limit
        return FileResult(name, "unreadable", problem=f"{name}: {error}")
    return FileResult(name, "changed" if notes else "same", notes)


def changes_between(old: OutputFile, new: OutputFile) -> list[Note]:
    """Return the differences between two outputs, in order of harm."""
    if old.error or new.error:
        return [_failure_note(old, new)]
    notes = list(_content_changes(*rejoined([Document.of(old.extraction), Document.of(new.extraction)])))
    notes += data_changes(old.extraction, new.extraction)
    if isinstance(old.foreign_data, dict) and isinstance(new.foreign_data, dict):
        notes += record_changes(old.foreign_data, new.foreign_data)
    else:
        notes += _foreign_changes(old.foreign_data, new.foreign_data)
    return sorted(notes, key=lambda note: harm_rank(note.cause, note.words))


def harm_rank(cause: str, words: int) -> tuple[int, float]:
    """Return a key that sorts the most harmful finding first, and a failed extraction before all."""
    if cause == _FAILS:
        return _ABOVE_ALL
    return harm_of(Weight.UNJUDGED, cause, words)


def _of_data(data: Any) -> OutputFile:
    """Return JSON as an extraction if it is a snapshot's data, and else as foreign data.

    In an extraction, a box may shift a little and a hit's score does not count.
    """
    if isinstance(data, dict) and "schema_version" in data:
        with suppress(WebbenchError):
            return OutputFile(from_stored({key: value for key, value in data.items() if key != "schema_version"}))
    return OutputFile(Extraction(), foreign_data=data)


def _foreign_changes(old: object, new: object, where: str = "$") -> Iterator[Note]:
    """Yield a note for each JSON value that differs, at a path such as `$.pages[2].title`. Key order is ignored."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _foreign_changes(old.get(key, _ABSENT), new.get(key, _ABSENT), f"{where}.{key}")
    elif isinstance(old, list) and isinstance(new, list):
        for index, (before, after) in enumerate(zip_longest(old, new, fillvalue=_ABSENT)):
            yield from _foreign_changes(before, after, f"{where}[{index}]")
    elif old != new or isinstance(old, bool) != isinstance(new, bool):  # to Python, true is 1
        yield Note(
            Weight.UNJUDGED, "data", _DATA_CHANGED, f"{_DATA_CHANGED}: {_shown(old)} became {_shown(new)} ({where})"
        )


def _shown(value: object) -> str:
    if value is _ABSENT:
        return "nothing"
    return shorten(json.dumps(value, ensure_ascii=False), _VALUE_CHARS)


def _failure_note(old: OutputFile, new: OutputFile) -> Note:
    """Return the note for a pair with a failed extraction. Two failures are no agreement: nothing was compared."""
    cause = _FAILS
    if not new.error:
        cause = "the extraction no longer fails"
    elif old.error:
        cause = "the extraction fails on both sides"
    first_line = str(new.error or old.error).partition("\n")[0]
    return Note(Weight.UNJUDGED, "extract", cause, f"{cause}: {first_line}")


def _content_changes(old: Document, new: Document) -> Iterator[Note]:
    """Yield a note for each finding, and one if the text was emptied or the comparison cut short."""
    comparison = OutputComparison(old, new)
    if old.has_text and not new.has_text:
        yield Note(Weight.UNJUDGED, "omission", EMPTIED, f"{EMPTIED}, but it had {quote(old.text)}")
    for finding in comparison.findings:
        yield Note(Weight.UNJUDGED, finding.kind, finding.cause, finding.message, finding.label, finding.words)
    for note in changes_of_parts(comparison):
        yield Note(Weight.UNJUDGED, note.kind, note.cause, note.message, note.label, note.words)
    if comparison.was_cut_short:
        message = "the documents are too large and too unlike to be aligned exactly"
        yield Note(Weight.UNJUDGED, "comparison", CUT_SHORT, f"{CUT_SHORT}: {message}")
