"""A difference between two documents, as data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from .causes import CAUSES, Kind
from .flat import PlacedTable
from .ranges import Match

# The properties that a `MarkupChange` can name, besides the marks.
SPACING, BREAKS, CELLS, CODE_LAYOUT, CODE_TEXT = "spacing", "break", "cells", "code layout", "code text"
GAP_PROPERTIES = (SPACING, BREAKS, CELLS, CODE_LAYOUT)
HEADER, SPANS, COLUMN, SHAPE, EMPTY_LINE = TABLE_PROPERTIES = "header", "spans", "column", "shape", "empty line"


class MarkupChange(NamedTuple):
    """A property that differs on text which both sides have, with its two values.

    `name` is that of a mark or of one of the properties above. A change of a gap stands on the character after it.
    """

    name: str
    old: range
    new: range
    old_value: Any
    new_value: Any

    def swapped(self) -> "MarkupChange":
        return MarkupChange(self.name, self.new, self.old, self.new_value, self.old_value)


class CellPlace(NamedTuple):
    """A table, and perhaps a row and some columns of it, counted from 0."""

    table: PlacedTable
    row: int | None = None
    columns: Sequence[int] = ()


class Difference(Struct, kw_only=True, eq=False):
    """One difference between two documents, with its cause.

    `old` and `new` say where it is in the two flat texts, and `words` how large it is. The fields after those say what
    it consists of.
    """

    cause: str
    old: range
    new: range
    words: int = 0
    holes: list[Match] = []  # old text that the new side lacks, beside new text that the old side lacks
    markup_changes: list[MarkupChange] = []
    moved: Sequence[range] = ()  # old text that the new side has elsewhere
    images: tuple[int | None, int | None] | None = None  # the index of the image on each side
    values: tuple[str, str] | None = None  # to quote, where the text at its place would not tell
    detail: str = ""  # all that its message says after the cause, if it is one of pages or chunks
    cell: CellPlace | None = None
    parts: Sequence["Difference"] = ()  # the differences that follow from this one, and that it stands for

    @property
    def kind(self) -> Kind:
        return CAUSES[self.cause]

    @property
    def lost(self) -> list[range]:
        """The stretches of the old text that the new one lacks."""
        return [hole.old for hole in self.holes if hole.old]

    @property
    def added(self) -> list[range]:
        """The stretches of the new text that the old one lacks."""
        return [hole.new for hole in self.holes if hole.new]
