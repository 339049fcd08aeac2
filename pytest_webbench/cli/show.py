"""`webbench show`: one case of the last run, with its findings and its diff."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from typing import Any

from ..diff.records import ITEM_ADDED, ITEM_LOST, PAIRED_BY_PLACE, REORDERED, field_changes
from ..diff.records.values import path_name, show_value, value_at, written
from ..document import Document
from ..document.rejoining import rejoined
from ..inputs.quoting import count, printable
from ..reports.causes import failing_notes
from ..run.pending import Pending
from ..run.word_diff import Tokenised, changed_parts
from ..verdict.notes import Note, Weight
from .pending import PendingOutputs

_TOKEN = re.compile(r"\n\s*\n|[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+|\n")
_COLOURS = {
    Weight.DAMAGE: "31",
    Weight.UNJUDGED: "33",
    Weight.REPAIR: "32",
    Weight.KNOWN: "2",
    "lost": "31",
    "added": "32",
    "title": "1",
}
_CONTEXT_TOKENS = 8  # on each side of a change
_MOST_TOKENS_BETWEEN = 2 * _CONTEXT_TOKENS  # two changes that are further apart get a line each
_LONGEST_CHANGE = 120  # tokens; the middle of a longer one is counted, unless all is asked for


def run(arguments: argparse.Namespace) -> int:
    """Print one case's findings and diff, and say if its output may be out of date."""
    outputs = PendingOutputs(arguments.extractor)
    pending = outputs.find(arguments.case)
    for line in case_lines(pending, outputs.name(pending)):
        print(line)
    if reason := outputs.why_outdated(pending) or outputs.change_since(pending):
        print(printable(f"This may be out of date: {reason}."))
    return 0


def case_lines(pending: Pending, name: str, most: int | None = None) -> Iterator[str]:
    """Yield a case's verdict, findings and diff. With `most`, only so many of each, and long changes cut short."""
    result = pending.result
    words = f" (words: {result.words})" if str(result.words) else ""
    yield coloured(f"{name}: {result.verdict}{words}", "title")
    yield printable(f"  {result.nodeid}")
    if result.no_witness:
        yield printable(f"  The source is no witness: {result.no_witness}.")
    notes = [*failing_notes(result), *(note for note in result.findings if not note.fails)]
    yield from map(_finding_line, notes[:most])
    if left_out := len(notes[most:] if most else ()) + result.findings_left_out:
        yield f"  … and {count(left_out, 'more finding')}"
    if pending.output is None:
        return
    documents = rejoined([Document.of(pending.snapshot), Document.of(pending.output)])
    hunks = list(_hunks(*(document.content for document in documents), is_whole=most is None))
    hunks += _field_lines(pending.snapshot.fields, pending.output.fields, is_whole=most is None)
    if hunks:
        yield f"From the snapshot to the output: {coloured('[-lost-]', 'lost')} {coloured('{+added+}', 'added')}"
    yield from hunks[:most]
    if most and len(hunks) > most:
        yield f"  … and {count(len(hunks) - most, 'more place')}"


def coloured(text: str, role: str) -> str:
    """Return the text made printable, and in the colour of its role if the terminal and the environment allow."""
    text = printable(text)
    is_wanted = os.environ.get("FORCE_COLOR") or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")
    if not is_wanted or os.environ.get("NO_COLOR"):
        return text
    return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m"


def status_name(status: str) -> str:
    """Return the manual's word for a note's status, padded and coloured."""
    return coloured(f"{Weight(status).name.lower():8}", status)


def _finding_line(note: Note) -> str:
    return f"  {status_name(note.status)}  {printable(note.message)}"


def _marked(side: Tokenised, tokens: range, role: str, *, is_whole: bool) -> str:
    """Return these tokens as `[-lost-]` or `{+added+}` text."""
    if not tokens:
        return ""
    text = _text_of(side, tokens)
    if len(tokens) > _LONGEST_CHANGE and not is_whole:
        half = _LONGEST_CHANGE // 2
        text = f"{_text_of(side, tokens[:half])} … {count(len(tokens) - 2 * half, 'word')} …{_text_of(side, tokens[-half:])}"
    opening, closing = ("[-", "-]") if role == "lost" else ("{+", "+}")
    space = " " if text[:1].isspace() else ""
    return space + coloured(f"{opening}{text.strip()}{closing}", role)


def _hunks(snapshot: str, output: str, *, is_whole: bool) -> Iterator[str]:
    """Yield a line for each group of changed words, with its line number in the output and some words around it."""
    old, new = Tokenised(snapshot, _TOKEN), Tokenised(output, _TOKEN)
    changes = list(changed_parts(_keys(old), _keys(new)))
    next_starts = [*(change.new.start for change in changes[1:]), len(new.tokens)]
    hunk, line, counted_to = "", 1, 0
    before = range(changes[0].new.start if changes else 0)
    for change, next_start in zip(changes, next_starts, strict=False):
        if not hunk:
            rest = range(change.new.start, len(new.tokens))
            offset = new.extent(rest).start if rest else len(output)
            line += output.count("\n", counted_to, offset)
            counted_to = offset
            hunk = f"{line:6}: {'…' if len(before) > _CONTEXT_TOKENS else ''}"
            hunk += printable(_text_of(new, before[-_CONTEXT_TOKENS:]))
        hunk += _marked(old, change.old, "lost", is_whole=is_whole)
        hunk += _marked(new, change.new, "added", is_whole=is_whole)
        after = range(change.new.stop, next_start)
        if len(after) > _MOST_TOKENS_BETWEEN:
            yield f"{hunk}{printable(_text_of(new, after[:_CONTEXT_TOKENS]))} …"
            hunk = ""
        else:
            hunk += printable(_text_of(new, after))
        before = after
    if hunk:
        yield hunk


def _field_lines(snapshot: dict[str, Any], output: dict[str, Any], *, is_whole: bool) -> Iterator[str]:
    """Yield a line for each changed field. One in a list's item is followed by the start of that item."""
    show = written if is_whole else show_value
    for change in field_changes(snapshot, output):
        if change.cause in (REORDERED, PAIRED_BY_PLACE):  # the finding says all of it
            continue
        line = f"  {path_name(change.path)}:"
        if change.old is not None or change.cause == ITEM_LOST:
            line += " " + coloured(f"[-{show(change.old)}-]", "lost")
        if change.new is not None or change.cause == ITEM_ADDED:
            line += " " + coloured(f"{{+{show(change.new)}+}}", "added")
        parent = change.new_path[:-1]
        if parent and isinstance(parent[-1], int) and change.cause not in (ITEM_LOST, ITEM_ADDED):
            line += f"  in {show_value(value_at(output, parent))}"
        yield line


def _keys(side: Tokenised) -> list[str]:
    """Return the tokens as they are compared: all breaks between paragraphs are equal, however many lines they span."""
    return ["\n\n" if token.count("\n") > 1 else token for token in side.tokens]


def _text_of(side: Tokenised, tokens: range) -> str:
    """Return the text of these tokens with the white space before it, and `¶` for a line end."""
    if not tokens:
        return ""
    start = side.extent(range(tokens.start)).stop if tokens.start else 0
    return re.sub(r"\s*\n\s*", " ¶ ", side.text[start : side.extent(tokens).stop])
