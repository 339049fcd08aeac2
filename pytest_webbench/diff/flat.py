"""A document as one line of characters, with its markup as marks on stretches of it.

A position in this text is the coordinate in which differences and faults are expressed.
"""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from msgspec import Struct

from ..document import Document
from ..document.model import Block, Cell, Table, Text
from . import characters

TYPED_SCRIPT = "typed"  # the value of a `sup` or `sub` mark whose characters are scripts themselves, as in m²
UNKNOWN_STYLE = "unknown style"  # the mark on those parts of a page that may look like anything

MarkedRange = tuple[int, int, Any]  # start, stop and value


class Marks:
    """The stretches that have one kind of markup, in order and without overlap."""

    def __init__(self, stretches: list[MarkedRange]) -> None:
        self.stretches = stretches
        self._starts = [stretch[0] for stretch in stretches]
        self._stops = [stretch[1] for stretch in stretches]

    @classmethod
    def of(cls, stretches: list[MarkedRange]) -> "Marks":
        """From stretches in any order. Where one lies inside another, the inner one holds."""
        return cls(_without_overlap(stretches))

    def at(self, position: int) -> Any:
        index = bisect_right(self._stops, position)
        if index < len(self._starts) and self._starts[index] <= position:
            return self.stretches[index][2]
        return None

    def around(self, position: int) -> range:
        """The stretch at a position that has one."""
        return range(*self.stretches[bisect_right(self._stops, position)][:2])

    def before(self, position: int) -> Any:
        """The value of the last stretch that ends at or before a position."""
        index = bisect_right(self._stops, position)
        return self.stretches[index - 1][2] if index else None

    def within(self, wanted: range) -> list[MarkedRange]:
        """The parts that lie in a range, counted from its start."""
        origin = wanted.start
        touched = self.stretches[bisect_right(self._stops, origin) : bisect_left(self._starts, wanted.stop)]
        if not touched:
            return touched
        parts = [(start - origin, stop - origin, value) for start, stop, value in touched]
        start, stop, value = parts[0]  # only the outer two can reach past the range
        parts[0] = max(start, 0), stop, value
        start, stop, value = parts[-1]
        parts[-1] = start, min(stop, len(wanted)), value
        return parts


def _without_overlap(stretches: list[MarkedRange]) -> list[MarkedRange]:
    stretches.sort(key=lambda stretch: (stretch[0], -stretch[1]))
    if all(first[1] <= second[0] for first, second in pairwise(stretches)):
        return stretches
    apart: list[MarkedRange] = []
    enclosing: list[MarkedRange] = []
    position = 0
    end = max(stop for _, stop, _ in stretches)
    for start, stop, value in (*stretches, (end, end, None)):
        while enclosing and position < start:
            outer_stop, outer_value = enclosing[-1][1:]
            if outer_stop > position:
                apart.append((position, min(outer_stop, start), outer_value))
                position = min(outer_stop, start)
            if outer_stop <= start:
                enclosing.pop()
        position = start
        enclosing.append((start, stop, value))
    return apart


NO_MARKS = Marks([])


class FlatImage(NamedTuple):
    position: int  # after the character before it
    noun: str  # image or embed
    address: str
    alt: str
    link: str
    column: int | None  # if it is in a table
    block_context: object  # what kind of block it is in, if there is no text whose marks would say so
    node: Any = None  # in HTML, its element


class Formula(NamedTuple):
    opener: str
    tex: str


@dataclass(eq=False)
class PlacedTable:
    number: int
    table: Table
    extent: range
    cells: dict[Cell, range]

    @cached_property
    def filled(self) -> list[tuple[int, Cell]]:
        """The cells that have text, each after its start."""
        return [(stretch.start, cell) for cell, stretch in self.cells.items() if stretch]


class FlatBlock(Struct, gc=False):
    """A block or a cell that has text of its own, and where that text starts."""

    start: int
    text: Text


class TextUnits(NamedTuple):
    """Tokens, sentences or lines."""

    texts: list[str]
    starts: "array[int]"
    stops: "array[int]"
    openings: set[int]  # the first of each stretch, which does not follow on from the one before


@dataclass(eq=False)
class Flat:
    document: Document
    text: str = ""
    marks: dict[str, Marks] = field(default_factory=dict)
    blocks: list[tuple[Block, range]] = field(default_factory=list)  # those outside tables, and the tables
    text_blocks: list[FlatBlock] = field(default_factory=list)
    tables: list[PlacedTable] = field(default_factory=list)  # without nested ones
    images: list[FlatImage] = field(default_factory=list)
    formulas: dict[int, Formula] = field(default_factory=dict)
    footnote_marks: dict[int, str] = field(default_factory=dict)  # each as it is written
    footnotes: dict[str, range] = field(default_factory=dict)  # by label

    @cached_property
    def key(self) -> str:
        """What is compared. It is as long as the text."""
        return characters.folded(self.text)

    @property
    def whole(self) -> range:
        return range(len(self.text))

    @property
    def is_plain(self) -> bool:
        """Plain text says nothing about markup or breaks."""
        return self.document.format == "text"

    def mark(self, name: str, position: int) -> Any:
        if name not in self.marks:
            return None
        return self.marks[name].at(position)

    def marked(self, name: str, wanted: range) -> list[MarkedRange]:
        return self.marks.get(name, NO_MARKS).within(wanted)

    def are_in_different_elements(self, before: int, after: int) -> bool:
        """Whether two characters are in different elements, which a page's styles may set apart."""
        if not (self.mark(UNKNOWN_STYLE, before) and self.mark(UNKNOWN_STYLE, after)):
            return False
        return self.marks[UNKNOWN_STYLE].around(before) != self.marks[UNKNOWN_STYLE].around(after)

    def key_of(self, stretch: range) -> str:
        return self.key[stretch.start : stretch.stop]

    def text_of(self, stretch: range) -> str:
        return self.text[stretch.start : stretch.stop]

    def spaced_key_of(self, stretch: range) -> str:
        """With a space for every gap."""
        return " ".join(self.key_of(stretch).split())

    def shown(self, stretch: range) -> str:
        """As a reader would quote it, with its formulas and footnote marks spelled out."""
        text = self.text_of(stretch)
        if text.isascii() or not (self.formulas or self.footnote_marks):
            return text
        return "".join(map(self._spelled, stretch))

    def _spelled(self, position: int) -> str:
        if formula := self.formulas.get(position):
            return formula.tex
        return self.footnote_marks.get(position, self.text[position])

    def trimmed(self, stretch: range) -> range:
        """Without white space at its ends."""
        text, start, stop = self.text, stretch.start, stretch.stop
        while start < stop and text[start].isspace():
            start += 1
        while start < stop and text[stop - 1].isspace():
            stop -= 1
        if start >= stop:
            return range(stretch.start, stretch.start)
        return range(start, stop)

    def gap_before(self, position: int) -> str:
        start = position
        while start and self.text[start - 1].isspace():
            start -= 1
        return self.text[start:position]

    def gap_after(self, position: int) -> str:
        stop = position
        while stop < len(self.text) and self.text[stop].isspace():
            stop += 1
        return self.text[position:stop]

    def opens_line(self, position: int) -> bool:
        return position == 0 or characters.BREAK in self.gap_before(position)

    def closes_line(self, position: int) -> bool:
        return position == len(self.text) or characters.BREAK in self.gap_after(position)

    def is_line(self, stretch: range) -> bool:
        """Whether it is one or more whole lines."""
        return bool(stretch) and self.opens_line(stretch.start) and self.closes_line(stretch.stop)

    def sentences_in(self, stretch: range) -> Iterator[range]:
        """The sentences, lines and rows of a stretch, and the parts of them at its ends."""
        for sentence in characters.SENTENCE.finditer(self.text, stretch.start, stretch.stop):
            yield range(*sentence.span())

    def find_units(self, pattern: re.Pattern[str], stretches: list[range]) -> TextUnits:
        """What a pattern's one group finds in the key of each stretch."""
        pieces = TextUnits([], array("i"), array("i"), {0})
        for stretch in stretches:
            parts = pattern.split(self.key_of(stretch))
            edges = array("i", accumulate(map(len, parts), initial=stretch.start))
            pieces.texts.extend(parts[1::2])
            pieces.starts.extend(edges[1:-1:2])
            pieces.stops.extend(edges[2::2])
            pieces.openings.add(len(pieces.texts))
        return pieces

    def line_at(self, position: int) -> range:
        """It may be a table's row."""
        stop = self.text.find(characters.BREAK, position)
        return range(self.text.rfind(characters.BREAK, 0, position) + 1, len(self.text) if stop < 0 else stop)

    def lines_in(self, stretch: range) -> list[range]:
        """The lines and cells of a stretch, and the parts of them at its ends."""
        return [range(*line.span()) for line in characters.LINE.finditer(self.text, stretch.start, stretch.stop)]

    def words_in(self, stretch: range) -> list[range]:
        return [range(*word.span()) for word in characters.WORD.finditer(self.key, stretch.start, stretch.stop)]

    @cached_property
    def _table_stops(self) -> list[int]:
        return [table.extent.stop for table in self.tables]

    def table_at(self, position: int) -> PlacedTable | None:
        index = bisect_right(self._table_stops, position)
        if index < len(self.tables) and position in self.tables[index].extent:
            return self.tables[index]
        return None

    def cell_at(self, position: int) -> tuple[PlacedTable, Cell] | None:
        if table := self.table_at(position):
            return table, table.filled[max(0, bisect_right(table.filled, position, key=lambda pair: pair[0]) - 1)][1]
        return None

    @cached_property
    def image_positions(self) -> set[int]:
        return {image.position for image in self.images}
