"""A document as one string, with its markup as marks on stretches of that string.

A position in this text is the coordinate in which differences and faults are expressed.
"""

import re
import weakref
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from ..document import Document
from ..document.model import Block, Cell, Table, Text
from . import characters

T = TypeVar("T")

TYPED_SCRIPT = "typed"  # the value of a `sup` or `sub` mark whose characters are scripts themselves, as in m²
UNKNOWN_STYLE = "unknown style"  # the mark on those parts of a page that may look like anything
DOUBTFUL, BOXED_LINE = READER_MARKS = "doubtful", "boxed line"  # from the reader of a PDF or an Office file

_START = itemgetter(0)

MarkedRange = tuple[int, int, Any]  # start, stop and value


class Marks:
    """The stretches that have one kind of markup, each with its value, in order and without overlap."""

    def __init__(self, stretches: list[MarkedRange]) -> None:
        self.stretches = stretches
        self._starts = [stretch[0] for stretch in stretches]
        self._stops = [stretch[1] for stretch in stretches]

    @classmethod
    def of(cls, stretches: list[MarkedRange]) -> "Marks":
        """Build marks from stretches in any order. Where one lies inside another, the inner one's value holds."""
        return cls(_without_overlap(stretches))

    def at(self, position: int) -> Any:
        """Return the value of the mark at a position, or None if there is none."""
        index = bisect_right(self._stops, position)
        if index < len(self._starts) and self._starts[index] <= position:
            return self.stretches[index][2]
        return None

    def around(self, position: int) -> range:
        """Return the marked stretch that holds a position. There must be one."""
        return range(*self.stretches[bisect_right(self._stops, position)][:2])

    def before(self, position: int) -> Any:
        """Return the value of the last stretch that ends at or before a position, or None."""
        index = bisect_right(self._stops, position)
        return self.stretches[index - 1][2] if index else None

    def within(self, wanted: range) -> list[MarkedRange]:
        """Return the marked parts of a range, with positions counted from its start."""
        origin = wanted.start
        first = bisect_right(self._stops, origin)
        if first == len(self._starts) or self._starts[first] >= wanted.stop:
            return []
        touched = self.stretches[first : bisect_left(self._starts, wanted.stop, first)]
        parts = [(start - origin, stop - origin, value) for start, stop, value in touched]
        start, stop, value = parts[0]  # only the outer two can reach past the range
        if start < 0:
            parts[0] = 0, stop, value
        start, stop, value = parts[-1]
        if stop > len(wanted):
            parts[-1] = start, len(wanted), value
        return parts


NO_MARKS = Marks([])


class FlatImage(NamedTuple):
    """An image or an embed, which has a position in the text but no characters."""

    position: int  # after the character before it
    noun: str  # image or embed
    address: str
    alt: str
    link: str
    column: int | None  # if it is in a table
    block_context: object  # what kind of block it is in, if there is no text whose marks would say so
    node: Any = None  # in HTML, its element


class Formula(NamedTuple):
    """A formula as it is written: its opening delimiter and its TeX."""

    opener: str
    tex: str


@dataclass(eq=False)
class PlacedTable:
    """A table, with the stretch of the flat text that it and each of its cells take up."""

    number: int  # from 1
    table: Table
    extent: range
    cells: dict[Cell, range]

    @cached_property
    def filled(self) -> list[tuple[int, Cell]]:
        """The start and the cell, for each cell that has text."""
        return [(stretch.start, cell) for cell, stretch in self.cells.items() if stretch]


class FlatBlock(Struct, gc=False):
    """A block or a cell that has text of its own, and where that text starts."""

    start: int
    text: Text


class TextUnits(NamedTuple):
    """The tokens, sentences or lines of some stretches, as parallel sequences."""

    texts: list[str]
    starts: "array[int]"
    stops: "array[int]"
    openings: set[int]  # the index of each stretch's first unit, which does not follow on from the unit before


@dataclass(eq=False)
class Flat:
    """A document's text as one string, with its marks, blocks, tables and images by their positions in it.

    Outside code, each run of white space is one gap character. A formula or a footnote mark is one character too.
    """

    document: Document
    text: str = ""
    wrapped_text: str = ""  # the same, with a `WRAP` for each line end that is shown as a space
    marks: dict[str, Marks] = field(default_factory=dict)
    blocks: list[tuple[Block, range]] = field(default_factory=list)  # those outside tables, and the tables
    text_blocks: list[FlatBlock] = field(default_factory=list)
    tables: list[PlacedTable] = field(default_factory=list)  # without nested ones
    images: list[FlatImage] = field(default_factory=list)
    formulas: dict[int, Formula] = field(default_factory=dict)
    footnote_marks: dict[int, str] = field(default_factory=dict)  # each as it is written
    footnotes: dict[str, range] = field(default_factory=dict)  # by label
    _views: dict[object, Any] = field(default_factory=dict)

    def view(self, build: Callable[["Flat"], T]) -> T:
        """Return `build(flat)`, computed once for each function. It gets a weak proxy, which it may keep."""
        if build not in self._views:
            self._views[build] = build(weakref.proxy(self))
        return self._views[build]  # type: ignore[no-any-return]

    @cached_property
    def block_offsets(self) -> list[tuple[int, int]]:
        """The offset in the content and the index of each of `text_blocks`, in the content's order."""
        origins = (self.document.origin(block.text, 0) for block in self.text_blocks)
        return sorted((origin.offset, index) for index, origin in enumerate(origins) if origin)

    @cached_property
    def key(self) -> str:
        """The text as it is compared, with quotes and scripts folded. Its positions are those of `text`."""
        return characters.folded(self.text)

    @property
    def whole(self) -> range:
        return range(len(self.text))

    @property
    def is_plain(self) -> bool:
        """Whether the document is plain text, which says nothing about markup or breaks."""
        return self.document.format == "text"

    def mark(self, name: str, position: int) -> Any:
        """Return the value of the named mark at a position, or None."""
        if name not in self.marks:
            return None
        return self.marks[name].at(position)

    def marked(self, name: str, wanted: range) -> list[MarkedRange]:
        """Return the parts of a range that have the named mark, with positions counted from its start."""
        return self.marks.get(name, NO_MARKS).within(wanted)

    def are_in_different_elements(self, before: int, after: int) -> bool:
        """Whether two characters are in different elements of unknown style, which a page may show apart."""
        if not (self.mark(UNKNOWN_STYLE, before) and self.mark(UNKNOWN_STYLE, after)):
            return False
        return self.marks[UNKNOWN_STYLE].around(before) != self.marks[UNKNOWN_STYLE].around(after)

    def key_of(self, stretch: range) -> str:
        return self.key[stretch.start : stretch.stop]

    def text_of(self, stretch: range) -> str:
        return self.text[stretch.start : stretch.stop]

    def spaced_key_of(self, stretch: range) -> str:
        """Return the key of a stretch with one space for every gap."""
        return " ".join(self.key_of(stretch).split())

    def shown(self, stretch: range) -> str:
        """Return a stretch as a reader would quote it, with its formulas and footnote marks spelled out."""
        text = self.text_of(stretch)
        if text.isascii() or not (self.formulas or self.footnote_marks):
            return text
        return "".join(map(self._spelled_out, stretch))

    def _spelled_out(self, position: int) -> str:
        if formula := self.formulas.get(position):
            return formula.tex
        return self.footnote_marks.get(position, self.text[position])

    def trimmed(self, stretch: range) -> range:
        """Return a stretch without the white space at its ends."""
        text, start, stop = self.text, stretch.start, stretch.stop
        while start < stop and text[start].isspace():
            start += 1
        while start < stop and text[stop - 1].isspace():
            stop -= 1
        if start >= stop:
            return range(stretch.start, stretch.start)
        return range(start, stop)

    def gap_before(self, position: int) -> str:
        """Return the white space that ends at a position."""
        start = position
        while start and self.text[start - 1].isspace():
            start -= 1
        return self.text[start:position]

    def gap_after(self, position: int) -> str:
        """Return the white space that starts at a position."""
        stop = position
        while stop < len(self.text) and self.text[stop].isspace():
            stop += 1
        return self.text[position:stop]

    def opens_line(self, position: int) -> bool:
        return position == 0 or characters.BREAK in self.gap_before(position)

    def starts_a_block(self, position: int) -> bool:
        """Whether the text of a block or a cell starts at a position."""
        index = bisect_left(self.text_blocks, position, key=lambda block: block.start)
        return index < len(self.text_blocks) and self.text_blocks[index].start == position

    def closes_line(self, position: int) -> bool:
        return position == len(self.text) or characters.BREAK in self.gap_after(position)

    def previous_character(self, position: int) -> int:
        """Return the position of the last character before a position and its gap. It is -1 at the start."""
        return position - len(self.gap_before(position)) - 1

    def next_character(self, position: int) -> int:
        """Return the position of the first character from a position on that is not part of a gap."""
        return position + len(self.gap_after(position))

    def is_line(self, stretch: range) -> bool:
        """Whether a stretch is one or more whole lines."""
        return bool(stretch) and self.opens_line(stretch.start) and self.closes_line(stretch.stop)

    def sentences_in(self, stretch: range) -> Iterator[range]:
        """Yield the sentences, lines and table rows of a stretch, cut off at its ends."""
        for sentence in characters.SENTENCE.finditer(self.text, stretch.start, stretch.stop):
            yield range(*sentence.span())

    def find_units(self, pattern: re.Pattern[str], stretches: list[range]) -> TextUnits:
        """Return what the one group of a pattern finds in the key of each stretch."""
        units = TextUnits([], array("i"), array("i"), {0})
        for stretch in stretches:
            parts = pattern.split(self.key_of(stretch))
            edges = array("i", accumulate(map(len, parts), initial=stretch.start))
            units.texts.extend(parts[1::2])
            units.starts.extend(edges[1:-1:2])
            units.stops.extend(edges[2::2])
            units.openings.add(len(units.texts))
        return units

    def line_at(self, position: int) -> range:
        """Return the line, or the table row, that holds a position."""
        stop = self.text.find(characters.BREAK, position)
        return range(self.text.rfind(characters.BREAK, 0, position) + 1, len(self.text) if stop < 0 else stop)

    def lines_in(self, stretch: range) -> list[range]:
        """Return the lines and cells of a stretch, cut off at its ends."""
        return [range(*line.span()) for line in characters.LINE.finditer(self.text, stretch.start, stretch.stop)]

    def words_in(self, stretch: range) -> list[range]:
        return [range(*word.span()) for word in characters.WORD.finditer(self.key, stretch.start, stretch.stop)]

    @cached_property
    def _table_stops(self) -> list[int]:
        return [table.extent.stop for table in self.tables]

    def table_at(self, position: int) -> PlacedTable | None:
        """Return the outermost table that holds a position, or None."""
        index = bisect_right(self._table_stops, position)
        if index < len(self.tables) and position in self.tables[index].extent:
            return self.tables[index]
        return None

    def cell_at(self, position: int) -> tuple[PlacedTable, Cell] | None:
        """Return the table and the cell that hold a position, or None. A gap goes with the cell before it."""
        if table := self.table_at(position):
            return table, table.filled[max(0, bisect_right(table.filled, position, key=_START) - 1)][1]
        return None

    @cached_property
    def image_positions(self) -> set[int]:
        return {image.position for image in self.images}


def _without_overlap(stretches: list[MarkedRange]) -> list[MarkedRange]:
    """Sort stretches, and cut each around those that lie inside it."""
    stretches.sort(key=lambda stretch: (stretch[0], -stretch[1]))
    if all(first[1] <= second[0] for first, second in pairwise(stretches)):
        return stretches
    disjoint: list[MarkedRange] = []
    enclosing: list[MarkedRange] = []
    position = 0
    end = max(stop for _, stop, _ in stretches)
    for start, stop, value in (*stretches, (end, end, None)):
        while enclosing and position < start:
            outer_stop, outer_value = enclosing[-1][1:]
            if outer_stop > position:
                disjoint.append((position, min(outer_stop, start), outer_value))
                position = min(outer_stop, start)
            if outer_stop <= start:
                enclosing.pop()
        position = start
        enclosing.append((start, stop, value))
    return disjoint
