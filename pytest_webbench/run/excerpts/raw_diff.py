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
from .highlights import DocumentHighlights, Highlight, Highlighter, Highlights, shortened

_WORD = re.compile(r"\w+|[^\S\n]+|.", re.DOTALL)


def raw_diff(comparison: Comparison, highlights: Highlights, budget: budgets.Budget) -> Rows:
    """Return the rows of the diff that fit the budget."""
    old, new = _RawText(comparison.old, "-"), _RawText(comparison.new, "+")
    changes = list(changed_parts(old.lines, new.lines))
    for change in changes:
        _compare_words(old, new, Match(old.extent(change.old), new.extent(change.new)))
    old_highlighter, new_highlighter = old.highlighter(highlights.old), new.highlighter(highlights.new)
    candidates: list[Candidate] = []
    done = 0
    for change in changes:
        candidates += new.candidates(range(done, change.new.start), new_highlighter, "")
        candidates += old.candidates(change.old, old_highlighter, "-")
        candidates += new.candidates(change.new, new_highlighter, "+")
        done = change.new.stop
    candidates += new.candidates(range(done, len(new.lines)), new_highlighter, "")
    rows = chosen_rows(candidates, budget)
    if left_out := max(old.lines_left_out, new.lines_left_out):
        rows.append(Gap(left_out))
    return rows


class _RawText:
    """One document of a raw diff, cut into lines."""

    def __init__(self, flat: Flat, side: Side) -> None:
        self.flat, self.side, self.content = flat, side, flat.document.content
        all_lines = self.content.removesuffix("\n").split("\n") if self.content else []
        self.lines = all_lines[: budgets.MOST_RAW_LINES]
        self.lines_left_out = len(all_lines) - len(self.lines)
        self._starts = list(accumulate((len(line) + 1 for line in self.lines), initial=0))
        self.own: list[range] = []  # what the other side lacks, in order

    def extent(self, lines: range) -> range:
        """Return the characters of these lines, with their line ends."""
        return range(self._starts[lines.start], self._starts[lines.stop])

    def text_of(self, stretch: range) -> str:
        return self.content[stretch.start : stretch.stop]

    def add_own(self, stretch: range) -> None:
        """Note text that the other side lacks, joined to any one space before, so a rewritten sentence is whole."""
        start = stretch.start
        if self.own and self.own[-1].stop == start - 1 and self.content[start - 1] == " ":
            start = self.own.pop().start
        self.own.append(range(start, stretch.stop))

    def candidates(self, lines: range, highlighter: Highlighter, side: Side) -> Iterator[Candidate]:
        for index in lines:
            line = range(self._starts[index], self._starts[index + 1] - 1)
            yield Candidate(partial(_row, highlighter, line, side), bool(side), highlighter.findings_in(line))

    def highlighter(self, marked: DocumentHighlights) -> Highlighter:
        """Return a highlighter that marks each finding on the differing words at its place, or else at its start."""
        highlights = [Highlight(stretch, None, True) for stretch in self.own]
        own = Marks([(stretch.start, stretch.stop, True) for stretch in self.own])
        for stretch, finding in self._raw_places(marked):
            parts = [stretch[start:stop] for start, stop, _ in own.within(stretch)]
            highlights += (Highlight(part, finding, False) for part in parts or [at(stretch.start)])
        return Highlighter(self.text_of, highlights, self.side, {})

    def _raw_places(self, marked: DocumentHighlights) -> Iterator[tuple[range, int | None]]:
        """Yield where each finding stands in the content as it is written."""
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


def _row(highlighter: Highlighter, line: range, side: Side) -> Row:
    return Row("raw", [RowCell(shortened(highlighter.runs(line)))], side)


def _compare_words(old: _RawText, new: _RawText, lines: Match) -> None:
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
