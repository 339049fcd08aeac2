"""What changed between two outputs. No source or reference is at hand, so nothing is judged."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from ...diff import Comparison
from ...document import Document
from ...errors import WebbenchError
from ...inputs.quoting import quote
from ...verdict.data_changes import data_changes
from ...verdict.notes import EMPTIED, Note, harm_of
from ...verdict.ruling import CUT_SHORT
from .foreign_data import foreign_changes
from .outputs import Output, read_output
from .pairing import Pair

State = Literal["unreadable", "only old", "changed", "only new", "same"]

_FAILS = "the extraction fails"
_ABOVE_ALL = (-1, 0.0)


class Result(NamedTuple):
    name: str
    state: State
    notes: Sequence[Note] = ()  # the worst first
    problem: str = ""  # why it is unreadable


def harm(cause: str, words: int) -> tuple[int, float]:
    if cause == _FAILS:
        return _ABOVE_ALL
    return harm_of("changed", cause, words)


def compare_pair(pair: Pair) -> Result:
    try:
        outputs = [read_output(path) for path in (pair.old, pair.new) if path]
    except WebbenchError as error:
        return Result(pair.name, "unreadable", problem=str(error))
    name = pair.name
    if nodeid := outputs[-1].nodeid:  # a recording's file name is made for the file system
        name = str(PurePosixPath(name).parent / nodeid)
    if not pair.new:
        return Result(name, "only old")
    if not pair.old:
        return Result(name, "only new")
    try:
        notes = changes_between(*outputs)
    except WebbenchError as error:  # a document past a limit
        return Result(name, "unreadable", problem=f"{name}: {error}")
    return Result(name, "changed" if notes else "same", notes)


def changes_between(old: Output, new: Output) -> list[Note]:
    """In order of harm."""
    if old.error or new.error:
        return [_about_failure(old, new)]
    notes = list(_content_changes(Document.of(old.extraction), Document.of(new.extraction)))
    notes += data_changes(old.extraction, new.extraction)
    notes += foreign_changes(old.foreign_data, new.foreign_data)
    return sorted(notes, key=lambda note: harm(note.cause, note.words))


def _about_failure(old: Output, new: Output) -> Note:
    """Two failures are no agreement, since there is nothing to compare."""
    cause = _FAILS
    if not new.error:
        cause = "the extraction no longer fails"
    elif old.error:
        cause = "the extraction fails on both sides"
    first_line = str(new.error or old.error).partition("\n")[0]
    return Note("changed", "extract", cause, f"{cause}: {first_line}")


def _content_changes(old: Document, new: Document) -> Iterator[Note]:
    comparison = Comparison(old, new)
    if old.has_text and not new.has_text:
        yield Note("changed", "omission", EMPTIED, f"{EMPTIED}, but it had {quote(old.text)}")
    for finding in comparison.findings:
        yield Note("changed", finding.kind, finding.cause, finding.message, finding.label, finding.words)
    if comparison.was_cut_short:
        message = "the documents are too large and too unlike to be aligned exactly"
        yield Note("changed", "comparison", CUT_SHORT, f"{CUT_SHORT}: {message}")
