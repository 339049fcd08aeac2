"""Tells a spreadsheet's value that is written in another right way from one that has become wrong.

A value is recognised by its text, since an output that writes its numbers as the sheet shows them is hardly aligned
with a source that has them as they are stored.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property

from ..diff.characters import folded, without_white_space
from ..diff.flat import Flat, Marks
from ..diff.model import Difference
from ..diff.ranges import Match, extent, overlap
from ..sources.model import SourceText
from .faults import Faults

Writings = frozenset[str]  # all those of one value

_TOKEN = re.compile(r"\d+(?:\.\d+)*|[^\W\d]+|\S")
_DIGIT = re.compile(r"\d")
_DIGITS = re.compile(r"\d+")
_PADDING = re.compile(r"(?<!\d) | (?!\d)")
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]*)?")
_MOST_TOKENS = 16  # of a value amid other text; a longer one is recognised only as a whole cell or line
_REACH = 80  # characters on each side of a change, in which such a value may start and end


class CellValues:
    """`before` and `after` lead from the source to the snapshot and to the output."""

    def __init__(self, witness: SourceText, before: Faults, after: Faults) -> None:
        index = _Index(witness)
        self._old, self._new = _Output(index, before), _Output(index, after)
        self._index = index

    def may_both_be_right(self, hole: Match) -> bool:
        """Whether a change only rewrites values, drops one that is not shown, or replaces a result that is not known."""
        marks = self._index.stale if hole.old and hole.new else self._index.optional
        if self._old.lies_in(marks, hole.old) or self._new.lies_in(marks, hole.new):
            return True
        return self._is_rewritten_in_place(hole)

    def only_rewrites_rows(self, change: Difference) -> bool:
        """Whether all that a change loses and adds is elsewhere in the other output, and some of it rewritten.

        Rows in which most values are rewritten are compared as lost and added ones, so their pieces are counted.
        """
        sides = (self._old, self._new, change.lost), (self._new, self._old, change.added)
        if all(not stretches or own.is_in_one_cell(extent(stretches)) for own, _, stretches in sides):
            return False
        is_any_rewritten = False
        for own, other, stretches in sides:
            for key in own.keys_in(stretches):
                if own.counts[key] <= other.counts[key]:
                    continue
                if own.counts[key] > other.count_of_value(key) and not self._index.may_be_left_out(key):
                    return False
                is_any_rewritten = True
        return is_any_rewritten

    def falsified(self, hole: Match) -> range | None:
        """Return the cell whose right value a change replaces by another."""
        return _falsified(self._old, self._new, hole)

    def is_corrected(self, hole: Match) -> bool:
        """Whether a change replaces another value by a cell's right one."""
        return _falsified(self._new, self._old, hole.swapped()) is not None

    def was_right(self, hole: Match) -> bool:
        """Whether a change replaces a right writing of a value."""
        return bool(hole.old and hole.new and any(self._old.cells_written_at(hole.old)))

    def _is_rewritten_in_place(self, hole: Match) -> bool:
        if len(hole.old) > _REACH and len(hole.new) > _REACH and not self._old.is_in_one_cell(hole.old):
            return False  # a passage, whose pieces are counted instead
        old, new = self._old.flat, self._new.flat
        new_values = list(self._new.values_at(hole.new))
        pairs = []
        for old_span, values in self._old.values_at(hole.old):
            for new_span, others in new_values:
                pair = Match(old_span, new_span)
                if _is_one_sided(pair, hole) or old.key_of(old_span) == new.key_of(new_span):
                    continue
                if not values.isdisjoint(others):
                    pairs.append(pair)
        is_old_covered = _is_covered(old, hole.old, (pair.old for pair in pairs))
        return is_old_covered and _is_covered(new, hole.new, (pair.new for pair in pairs))


class _Index:
    """A source's values, by their writings."""

    def __init__(self, witness: SourceText) -> None:
        self.source = witness.flat
        self.cells: defaultdict[Writings, list[range]] = defaultdict(list)
        stale, optional = [], []
        for value in witness.cell_values:
            mark = (value.stretch.start, value.stretch.stop, True)
            if value.is_stale:
                stale.append(mark)
            else:
                self.cells[value.writings].append(value.stretch)
            if value.is_stale or "" in value.writings:
                optional.append(mark)
        self.stale, self.optional = Marks(stale), Marks(optional)
        self.by_key: dict[str, set[Writings]] = {}
        for writings in self.cells:
            for text in writings:
                self.by_key.setdefault(_key(text), set()).add(writings)

    def may_be_left_out(self, key: str) -> bool:
        return any("" in writings for writings in self.by_key.get(key, ()))


class _Output:
    """The values that one output writes."""

    def __init__(self, index: _Index, faults: Faults) -> None:
        self._index, self._backward = index, faults.alignment.backward
        self.flat = faults.output
        self._value_counts: dict[str, int] = {}

    def values_at(self, stretch: range) -> Iterator[tuple[range, set[Writings]]]:
        """Each text at a stretch that is a writing of some values, with those values."""
        for span in _spans(self.flat, stretch):
            if values := self._index.by_key.get(_key(self.flat.key_of(span))):
                yield span, values

    def cells_written_at(self, stretch: range) -> Iterator[tuple[range, dict[Writings, range]]]:
        """Each text that holds a stretch and rightly writes cells of its rows in the source, with those cells."""
        for span, values in self.values_at(stretch):
            if _holds(span, stretch) and (cells := self._cells_near(span, values)):
                yield span, cells

    def _cells_near(self, span: range, values: set[Writings]) -> dict[Writings, range]:
        source = self._index.source
        previous, _ = self._backward.neighbours(span.start, len(source.text))
        _, following = self._backward.neighbours(span.stop, len(source.text))
        first, last = sorted((previous, following))
        rows = range(source.line_at(first).start, source.line_at(last).stop)
        near = {}
        for writings in values:
            cells = self._index.cells[writings]
            index = bisect_left(cells, rows.start, key=lambda cell: cell.start)
            if index < len(cells) and cells[index].start in rows:
                near[writings] = cells[index]
        return near

    def lies_in(self, marks: Marks, stretch: range) -> bool:
        """Whether all of a stretch is matched with marked cells of the source."""
        parts = list(self._backward.within(stretch))
        text = self._index.source.text
        is_marked = all(marks.at(position) or text[position].isspace() for part in parts for position in part.new)
        return bool(parts) and is_marked and _is_covered(self.flat, stretch, (part.old for part in parts))

    def is_a_cell_of_the_source(self, stretch: range) -> bool:
        parts = self._backward.within(stretch)
        return any(part.old == stretch and part.new in _lines(self._index.source, part.new) for part in parts)

    def is_in_one_cell(self, stretch: range) -> bool:
        return bool(self.flat.table_at(stretch.start)) and len(self.flat.lines_in(stretch)) == 1

    @cached_property
    def _pieces(self) -> list[range]:
        """The output's cells, and outside tables its values and its other tokens. The longest value goes first."""
        flat = self.flat
        pieces = []
        for line in map(flat.trimmed, flat.lines_in(flat.whole)):
            if flat.table_at(line.start):
                pieces.append(line)
                continue
            tokens = list(_TOKEN.finditer(flat.key, line.start, line.stop))
            for index, first in enumerate(tokens):
                if pieces and first.start() < pieces[-1].stop:
                    continue
                spans = [range(first.start(), last.end()) for last in tokens[index : index + _MOST_TOKENS]]
                values = [span for span in spans if _key(flat.key_of(span)) in self._index.by_key]
                pieces.append(values[-1] if values else spans[0])
        return pieces

    def keys_in(self, stretches: list[range]) -> Iterator[str]:
        """The key of each piece that overlaps one of some stretches."""
        for stretch in stretches:
            first = bisect_right(self._pieces, stretch.start, key=lambda piece: piece.stop)
            stop = bisect_left(self._pieces, stretch.stop, key=lambda piece: piece.start)
            for piece in self._pieces[first:stop]:
                yield _key(self.flat.key_of(piece))

    @cached_property
    def counts(self) -> Counter[str]:
        """Of its pieces, by their keys."""
        return Counter(_key(self.flat.key_of(piece)) for piece in self._pieces)

    def count_of_value(self, key: str) -> int:
        """How many of its pieces write, in any way, a value that has this writing."""
        if key not in self._value_counts:
            keys = {_key(text) for writings in self._index.by_key.get(key, ()) for text in writings}
            self._value_counts[key] = sum(self.counts[other] for other in keys)
        return self._value_counts[key]


def _falsified(right: _Output, wrong: _Output, hole: Match) -> range | None:
    """Return the cell that `right` writes rightly at a hole, and `wrong` as another value."""
    if not hole.old or wrong.is_a_cell_of_the_source(hole.new):
        return None
    for span, cells in right.cells_written_at(hole.old):
        writings = [text for value in cells for text in value]
        for other in _spans(wrong.flat, hole.new):
            is_counterpart = _holds(other, hole.new) and not _is_one_sided(Match(span, other), hole)
            if is_counterpart and _is_another_value(wrong.flat.key_of(other), writings):
                return min(cells.values(), key=lambda cell: cell.start)
    return None


def _is_one_sided(pair: Match, hole: Match) -> bool:
    """Whether one text of a pair is simply lost or added, so that the other is only its neighbour."""
    return (pair.old == hole.old and not hole.new) or (pair.new == hole.new and not hole.old)


def _key(text: str) -> str:
    """A writing without its letter case, the spaces that part no digits, and the zeros that end a plain decimal."""
    text = _PADDING.sub("", " ".join(folded(text).split())).casefold().replace("−", "-")
    if "." in text and _PLAIN_NUMBER.fullmatch(text):
        return text.rstrip("0").removesuffix(".")
    return text


def _is_another_value(text: str, writings: list[str]) -> bool:
    """Whether a text is a number that no writing rounds to, or has a writing's form but not its numbers in any order."""
    if any(_key(text) == _key(writing) or _numbers(text) == _numbers(writing) for writing in writings):
        return False
    plain = [Decimal(writing) for writing in writings if _PLAIN_NUMBER.fullmatch(writing)]
    if plain and _PLAIN_NUMBER.fullmatch(text):
        last_place = Decimal(10) ** -len(text.partition(".")[2])
        return all(2 * abs(number - Decimal(text)) > last_place for number in plain)
    return any(_form(text) == _form(writing) for writing in writings)


def _form(text: str) -> str:
    return _DIGIT.sub("0", without_white_space(folded(text)).casefold())


def _numbers(text: str) -> list[str]:
    return sorted(digits.lstrip("0") for digits in _DIGITS.findall(text))


def _holds(span: range, stretch: range) -> bool:
    return span.start <= stretch.start and stretch.stop <= span.stop


def _lines(flat: Flat, stretch: range) -> list[range]:
    """The whole cells and lines that a stretch overlaps or touches."""
    rows = range(flat.line_at(stretch.start).start, flat.line_at(stretch.stop).stop)
    lines = map(flat.trimmed, flat.lines_in(rows))
    return [line for line in lines if line.start <= stretch.stop and stretch.start <= line.stop]


def _spans(output: Flat, stretch: range) -> Iterator[range]:
    """What may be one value at a stretch: a cell, or outside tables a line or a few tokens of it."""
    for line in _lines(output, stretch):
        yield line
        if output.table_at(line.start):
            continue
        window = overlap(line, range(stretch.start - _REACH, stretch.stop + _REACH))
        tokens = list(_TOKEN.finditer(output.key, window.start, window.stop))
        for index, first in enumerate(tokens):
            for last in tokens[index : index + _MOST_TOKENS]:
                if first.start() <= stretch.stop + 1 and stretch.start - 1 <= last.end():  # a space may lie between
                    yield range(first.start(), last.end())


def _is_covered(output: Flat, stretch: range, spans: Iterable[range]) -> bool:
    covered = {position for span in spans for position in span}
    return all(position in covered or output.text[position].isspace() for position in stretch)
