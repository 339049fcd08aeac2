"""`webbench show`: one case of the last run, with its findings and its diff."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from itertools import pairwise

from ..diff.align.sequences import common_runs
from ..diff.budgets import BudgetStatus
from ..diff.ranges import Match
from ..inputs.quoting import count, printable
from ..reports.causes import failing_notes
from ..run.pending import Pending
from ..verdict.notes import Note
from .pending import PendingOutputs

_TOKEN = re.compile(r"\n\s*\n|[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+|\n")
_COLOURS = {"new": "31", "changed": "33", "repair": "32", "known": "2", "lost": "31", "added": "32", "title": "1"}
_STATUS_NAMES = {"new": "damage", "changed": "unjudged", "repair": "repair", "known": "known"}
_CONTEXT_TOKENS = 8  # on each side of a change
_LONGEST_CHANGE = 120  # tokens; the middle of a longer one is counted, unless all is asked for


def coloured(text: str, role: str) -> str:
    text = printable(text)
    is_wanted = os.environ.get("FORCE_COLOR") or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")
    if not is_wanted or os.environ.get("NO_COLOR"):
        return text
    return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m"


def status_name(status: str) -> str:
    return coloured(f"{_STATUS_NAMES[status]:8}", status)


def finding_line(note: Note) -> str:
    return f"  {status_name(note.status)}  {printable(note.message)}"


def case_lines(pending: Pending, name: str, most: int | None = None) -> Iterator[str]:
    """Its verdict, its findings and its diff. With `most`, only so many of each, and short changes."""
    result = pending.result
    words = f" (words: {result.words})" if str(result.words) else ""
    yield coloured(f"{name}: {result.verdict}{words}", "title")
    yield printable(f"  {result.nodeid}")
    if result.no_witness:
        yield printable(f"  The source is no witness: {result.no_witness}.")
    notes = [*failing_notes(result), *(note for note in result.findings if not note.fails)]
    yield from map(finding_line, notes[:most])
    if left_out := len(notes[most:] if most else ()) + result.findings_left_out:
        yield f"  … and {count(left_out, 'more finding')}"
    if pending.output is None:
        return
    hunks = list(_hunks(pending.snapshot.content, pending.output.content, is_whole=most is None))
    if hunks:
        yield f"From the snapshot to the output: {coloured('[-lost-]', 'lost')} {coloured('{+added+}', 'added')}"
    yield from hunks[:most]
    if most and len(hunks) > most:
        yield f"  … and {count(len(hunks) - most, 'more place')}"


class _Side:
    def __init__(self, content: str) -> None:
        self._content = content
        self._places = list(_TOKEN.finditer(content))
        self.tokens = [place[0].strip() or "\n" * min(2, place[0].count("\n")) for place in self._places]

    def text(self, tokens: range) -> str:
        """With the white space before it, and `¶` for a line end."""
        if not tokens:
            return ""
        start = self._places[tokens.start - 1].end() if tokens.start else 0
        return re.sub(r"\s*\n\s*", " ¶ ", self._content[start : self._places[tokens[-1]].end()])

    def offset(self, token: int) -> int:
        return self._places[token].start() if token < len(self._places) else len(self._content)


def _hunks(snapshot: str, output: str, *, is_whole: bool) -> Iterator[str]:
    """A line for each group of changed words, with some words around it."""
    old, new = _Side(snapshot), _Side(output)
    runs = common_runs(old.tokens, new.tokens, BudgetStatus())
    edges = [Match.of(0, 0, 0), *runs, Match.of(len(old.tokens), len(new.tokens), 0)]
    hunk, line, counted = "", 1, 0
    for before, after in pairwise(edges):
        lost, added = range(before.old.stop, after.old.start), range(before.new.stop, after.new.start)
        if not lost and not added:
            continue
        if not hunk:
            line += output.count("\n", counted, new.offset(added.start))
            counted = new.offset(added.start)
            hunk = f"{line:6}: {'…' if len(before.new) > _CONTEXT_TOKENS else ''}"
            hunk += printable(new.text(before.new[-_CONTEXT_TOKENS:]))
        hunk += _marked(old, lost, "lost", is_whole=is_whole) + _marked(new, added, "added", is_whole=is_whole)
        if len(after.new) > 2 * _CONTEXT_TOKENS:
            yield f"{hunk}{printable(new.text(after.new[:_CONTEXT_TOKENS]))} …"
            hunk = ""
        else:
            hunk += printable(new.text(after.new))
    if hunk:
        yield hunk


def _marked(side: _Side, tokens: range, role: str, *, is_whole: bool) -> str:
    if not tokens:
        return ""
    text = side.text(tokens)
    if len(tokens) > _LONGEST_CHANGE and not is_whole:
        half = _LONGEST_CHANGE // 2
        text = f"{side.text(tokens[:half])} … {count(len(tokens) - 2 * half, 'word')} …{side.text(tokens[-half:])}"
    opening, closing = ("[-", "-]") if role == "lost" else ("{+", "+}")
    space = " " if text[:1].isspace() else ""
    return space + coloured(f"{opening}{text.strip()}{closing}", role)


def run(arguments: argparse.Namespace) -> int:
    desk = PendingOutputs(arguments.extractor)
    pending = desk.find(arguments.case)
    for line in case_lines(pending, desk.name(pending)):
        print(line)
    if reason := desk.why_outdated(pending) or desk.change_since(pending):
        print(printable(f"This may be out of date: {reason}."))
    return 0
