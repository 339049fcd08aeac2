"""A diff of two documents as they are written, line by line and then word by word."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

from rapidfuzz.distance import Indel

from ...diff import Comparison
from ...diff.flat import Flat, Marks
from ...diff.places import Places
from ...diff.ranges import Match, at
from ..results import Gap, Row, RowCell, Rows, Side
from . import budgets
from .budgets import Candidate, chosen_rows
from .highlights import Highlight, Highlights, Marked, Painter, shortened

_WORD = re.compile(r"\w+|[^\S\n]+|.", re.DOTALL)


class _Text:
    """One side's content."""

    def __init__(self, flat: Flat, side: Side) -> None:
        self.flat, self.side, self.content = flat, side, flat.document.content
        all_lines = self.content.removesuffix("\n").split("\n") if self.content else []
        self.lines = all_lines[: budgets.MOST_RAW_LINES]
        self.lines_left_out = len(all_lines) - len(self.lines)
        self._starts = list(accumulate((len(line) + 1 for line in self.lines), initial=0))
        self.own: list[range] = []  # what the other side lacks, in order

    def extent(self, lines: range) -> range:
        return range(self._starts[lines.start], self._starts[lines.stop])

    def text_of(self, stretch: range) -> str:
        return self.content[stretch.start : stretch.stop]

    def candidates(self, lines: range, painter: Painter, side: Side) -> Iterator[Candidate]:
        for index in lines:
            line = range(self._starts[index], self._starts[index + 1] - 1)
            yield Candidate(partial(_row, painter, line, side), bool(side), painter.findings_in(line))

    def painter(self, marked: Marked) -> Painter:
        """A finding is marked on the differing words at its place. If there are none, it is marked at its start."""
        highlights = [Highlight(stretch, None, True) for stretch in self.own]
        own = Marks([(stretch.start, stretch.stop, True) for stretch in self.own])
        for stretch, finding in self._written(marked):
            parts = [stretch[start:stop] for start, stop, _ in own.within(stretch)]
            highlights += (Highlight(part, finding, False) for part in parts or [at(stretch.start)])
        return Painter(self.text_of, highlights, self.side, {})

    def _written(self, marked: Marked) -> Iterator[tuple[range, int | None]]:
        """Where each finding stands in the content."""
        places = Places(self.flat)
        for stretch, finding, _ in marked.text:
            first = places.origin(stretch.start)
            last = places.origin(stretch.stop - 1) if stretch else None
            if first and last:
                yield range(first.offset, max(first.offset, last.offset) + 1), finding
            elif first:
                yield at(first.offset), finding
        for index, findings in marked.images.items():
            address = self.flat.images[index].address
            if (start := self.content.find(address)) >= 0:
                yield from ((range(start, start + len(address)), finding) for finding in findings)


def raw_diff(comparison: Comparison, highlights: Highlights, budget: budgets.Budget) -> Rows:
    old, new = _Text(comparison.old, "-"), _Text(comparison.new, "+")
    changes = list(_changes(old.lines, new.lines))
    for change in changes:
        _compare_words(old, new, Match(old.extent(change.old), new.extent(change.new)))
    old_painter, new_painter = old.painter(highlights.old), new.painter(highlights.new)
    candidates: list[Candidate] = []
    done = 0
    for change in changes:
        candidates += new.candidates(range(done, change.new.start), new_painter, "")
        candidates += old.candidates(change.old, old_painter, "-")
        candidates += new.candidates(change.new, new_painter, "+")
        done = change.new.stop
    candidates += new.candidates(range(done, len(new.lines)), new_painter, "")
    rows = chosen_rows(candidates, budget)
    if left_out := max(old.lines_left_out, new.lines_left_out):
        rows.append(Gap(left_out))
    return rows


def _changes(old: Sequence[str], new: Sequence[str]) -> Iterator[Match]:
    """The indexes between the equal parts of two lists."""
    old_done = new_done = 0
    for block in Indel.editops(old, new).as_matching_blocks():
        change = Match(range(old_done, block.a), range(new_done, block.b))
        if change.old or change.new:
            yield change
        old_done, new_done = block.a + block.size, block.b + block.size


def _compare_words(old: _Text, new: _Text, change: Match) -> None:
    old_words, new_words = _WORD.findall(old.text_of(change.old)), _WORD.findall(new.text_of(change.new))
    parts = [Match(range(len(old_words)), range(len(new_words)))]
    if max(len(old_words), len(new_words)) <= budgets.MOST_RAW_WORDS:
        parts = list(_changes(old_words, new_words))
    _note_own(old, old_words, change.old.start, [part.old for part in parts])
    _note_own(new, new_words, change.new.start, [part.new for part in parts])


def _note_own(text: _Text, words: list[str], origin: int, parts: list[range]) -> None:
    """Parts with only a space between them are joined, or a rewritten sentence would be confetti."""
    starts = list(accumulate(map(len, words), initial=origin))
    for part in filter(None, parts):
        start = starts[part.start]
        if text.own and text.own[-1].stop == start - 1 and text.content[start - 1] == " ":
            start = text.own.pop().start
        text.own.append(range(start, starts[part.stop]))


def _row(painter: Painter, line: range, side: Side) -> Row:
    return Row("raw", [RowCell(shortened(painter.runs(line)))], side)
