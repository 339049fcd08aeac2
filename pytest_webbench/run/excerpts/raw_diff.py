"""A diff of two documents as they are written, line by line and then word by word."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate

from ...diff import Comparison
from ...diff.flat import Flat, Marks
from ...diff.places import Places
from ...diff.ranges import Match, at
from ..results import Gap, Row, RowCell, Rows, Side
from ..word_diff import Tokenised, changed_parts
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

    def add_own(self, stretch: range) -> None:
        """Note text that the other side lacks. It joins such text one space before it, so a rewritten sentence is whole."""
        start = stretch.start
        if self.own and self.own[-1].stop == start - 1 and self.content[start - 1] == " ":
            start = self.own.pop().start
        self.own.append(range(start, stretch.stop))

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
    changes = list(changed_parts(old.lines, new.lines))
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


def _row(painter: Painter, line: range, side: Side) -> Row:
    return Row("raw", [RowCell(shortened(painter.runs(line)))], side)


def _compare_words(old: _Text, new: _Text, lines: Match) -> None:
    """Note on each side the words that only it has, within the characters of these changed lines."""
    old_words, new_words = Tokenised(old.content, _WORD, lines.old), Tokenised(new.content, _WORD, lines.new)
    changes = [Match(range(len(old_words.tokens)), range(len(new_words.tokens)))]
    if max(len(old_words.tokens), len(new_words.tokens)) <= budgets.MOST_RAW_WORDS:
        changes = list(changed_parts(old_words.tokens, new_words.tokens))
    for change in changes:
        if change.old:
            old.add_own(old_words.extent(change.old))
        if change.new:
            new.add_own(new_words.extent(change.new))
