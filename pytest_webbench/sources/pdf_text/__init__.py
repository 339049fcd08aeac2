"""A PDF as a judge: what its pages make sure of."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ...diff.align.free import FreeAlignment
from ...diff.align.text import Alignment
from ...diff.characters import IS_RIGHT_TO_LEFT, words_in
from ...diff.flat import Flat, PlacedTable
from ...diff.model import MarkupChange
from ...document.model import Cell
from ..converted import Blank
from ..place import Place
from ..records import Reading
from ..searching import Haystack, letters_of
from .boxed import BoxedText
from .gaps import SureGaps
from .markup import SureMarkup
from .pictures import Pictures

_NEAR_CHARS = 40  # two doubtful texts that are nearer may be parts of one formula


class CellPair(NamedTuple):
    """Two neighbouring cells of a table, the second to the right of the first or below it."""

    table: PlacedTable
    first: Cell
    second: Cell
    is_in_a_row: bool
    may_be_one: bool  # a parser may rightly write both in one cell


class PdfText(BoxedText):
    def __init__(self, reading: Reading, blank: Blank | None = None) -> None:
        super().__init__(reading, blank)
        self._other_text = reading.other_text
        self._pages_read = list(reading.pictures)
        self._pictures = Pictures(reading.pictures, self._line_records.values())

    @property
    def gaps(self) -> SureGaps:
        """It refers to this text, so keeping it would make a reference cycle."""
        return SureGaps(self)

    def align(self, old: Flat, new: Flat) -> Alignment:
        return FreeAlignment(old, new, [range(start, stop) for start, stop, _ in self._lines.stretches])

    def is_sure_of(self, change: MarkupChange) -> bool:
        return SureMarkup(self, self.gaps).is_wrong(change)

    def _page_numbers(self) -> list[int]:
        return self._pages_read

    # Text.

    @cached_property
    def unseen(self) -> Haystack:
        return Haystack(f"{self.flat.key}\n{self._other_text}")

    def unshown_texts(self) -> Iterator[tuple[str, Place]]:
        yield from super().unshown_texts()
        yield self._other_text, Place()

    @cached_property
    def _hidden_words(self) -> str:
        return _spaced_words(self._hidden_text)

    def hides(self, text: str) -> bool:
        if not words_in(text) or _spaced_words(text) not in self._hidden_words:
            return False
        return self.shown.has(text) is False

    def may_picture(self, text: str, between: range) -> bool:
        room = self._pictures.room_between(self.line_at(between.start - 1), self.line_at(between.stop))
        return room >= len(letters_of(text))

    def may_picture_beside(self, text: str, position: int, *, is_after: bool) -> bool:
        line = self.line_at(position)
        return line is not None and self._pictures.room_beside(line, is_after=is_after) >= len(text)

    # Order.

    def is_sure_of_order(self, first: int, second: int) -> bool:
        """Return whether two positions are in one flow, in no formula, and in one line if they are in a table."""
        if self.flow_at(first) != self.flow_at(second) or self.roles.at(first):
            return False
        if self.flat.table_at(first) and self.line_at(first) is not self.line_at(second):
            return False
        between = range(min(first, second), max(first, second) + 1)
        is_right_to_left = bool(IS_RIGHT_TO_LEFT.match(self.flat.text, first))
        return len(between) > _NEAR_CHARS or is_right_to_left or not self.is_doubtful(between)

    def stands_between(self, stretch: range, position: int) -> bool:
        """Return whether the page itself has a text amid the lines around a position, or where their column turns."""
        above, below = self.line_at(self._previous_character(position)), self.line_at(position)
        line = self.line_at(stretch.start)
        if not (above and below and line):
            return True
        if self.regions.at(stretch.start):
            return False
        if above.page != below.page or above.box[1] > below.box[3]:
            return line.page in (above.page, below.page)
        left, top, right, bottom = line.box
        is_level = top < below.box[3] and above.box[1] < bottom
        is_in_the_column = left < max(above.box[2], below.box[2]) and min(above.box[0], below.box[0]) < right
        return line.page == above.page and is_level and is_in_the_column

    # Tables.

    @cached_property
    def cell_pairs(self) -> list[CellPair]:
        """Each cell with its nearest neighbours to the right and below, where the page makes sure that they are so."""
        return [pair for table in self.flat.tables for pair in self._pairs_in(table)]

    def _pairs_in(self, table: PlacedTable) -> Iterator[CellPair]:
        grid = table.table.grid
        pairs: dict[tuple[Cell, Cell], bool] = {}
        for lines, is_in_a_row in ((grid, True), (zip(*grid, strict=True), False)):
            for line in lines:
                filled = dict.fromkeys(cell for cell in line if table.cells.get(cell))
                pairs |= dict.fromkeys(pairwise(filled), is_in_a_row)
        for (first, second), is_in_a_row in pairs.items():
            one, other = self._cell_records[first], self._cell_records[second]
            if not is_in_a_row:
                yield CellPair(table, first, second, is_in_a_row, other.may_continue)
            elif not one.may_continue and not other.may_continue:
                yield CellPair(table, first, second, is_in_a_row, other.may_join_left)

    def may_span_cells(self, position: int) -> bool:
        """Return whether it is in a cell that spans others or has an empty neighbour, or in a block of no known kind."""
        if not (found := self.flat.cell_at(position)):
            return self.record_at(position).kind is None
        table, cell = found
        grid = table.table.grid
        beside = grid[cell.row][max(0, cell.column - 1) : cell.column + 2]
        above_and_below = [row[cell.column] for row in grid[max(0, cell.row - 1) : cell.row + 2]]
        return cell.rowspan * cell.colspan > 1 or not all(map(table.cells.get, beside + above_and_below))


def _spaced_words(text: str) -> str:
    """Return the words of a text with a space on either side of each, so that a search finds only whole words."""
    return f" {' '.join(words_in(text))} "
