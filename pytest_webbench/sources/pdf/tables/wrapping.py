"""Which lines of a column are one cell whose text wraps, and which are cells of different rows."""

import re
from collections import Counter, defaultdict
from enum import Enum, auto
from typing import NamedTuple

from ..words import LINE_END_HYPHEN
from .phrases import Phrase
from .pieces import Band, Piece, PlacedLines, has_values

# In sizes of the type:
_WIDEST_LEADING = 1.65  # from baseline to baseline in one cell
_DOUBLE_LEADING = 2.4  # the same, if it is double-spaced
_ROW_SPACE = 0.2  # by which rows are further apart than the lines of a cell, where spacing tells them apart
_SPACE = 0.3
_SHORTEST_WRAPPED = 4  # the width of a line that wraps

_LEAST_RULED_ROWS = 4  # with fewer bands, the rules may only set off the head and the totals
_MOST_NAME_WORDS = 2  # in an entry that is too short to be wrapped
_OPEN_END = re.compile(rf"(?:[,/&±{LINE_END_HYPHEN}]|\w ?[-–]|\b(?:and|or|of|the|for|in|to|with|by))$")
_OPENING_BRACKETS = "(["


class Stack(NamedTuple):
    """The pieces of one cell, from top to bottom."""

    pieces: list[Piece]
    may_continue: bool  # it may be the wrapped rest of the cell above it


class _Link(Enum):
    """How a piece stands to the one above it."""

    APART = auto()
    UNSURE = auto()
    WRAPPED = auto()


def stacks_of(table: PlacedLines) -> list[Stack]:
    """Return the pieces of each cell."""
    wrapping = _Wrapping(table)
    stacks: list[Stack] = []
    stack_of: dict[Piece, Stack] = {}
    for line in table.lines:
        for piece in line:
            link = wrapping.link(piece)
            if link is _Link.WRAPPED:
                stack_of[piece] = stack_of[wrapping.above[piece]]
            else:
                stack_of[piece] = Stack([], may_continue=link is _Link.UNSURE)
                stacks.append(stack_of[piece])
            stack_of[piece].pieces.append(piece)
    return stacks


class _Wrapping:
    """Judges by rules first, then by values, spacing, and how the text reads."""

    def __init__(self, table: PlacedLines) -> None:
        self._table = table
        self.above: dict[Piece, Piece] = {}  # in the same band and the same columns
        self._above_in_part: dict[Piece, Piece] = {}  # in the same band, but with other columns
        self._widths: dict[range, float] = defaultdict(float)
        self._first_entries: dict[int, Phrase] = {}  # of each column, under the head
        lowest: dict[int, Piece] = {}
        for line in table.lines:
            for piece in line:
                self._add(piece, lowest)
        self._opens_row = [self._has_first_text_of_row(line) for line in table.lines]
        self._ruled_rows = self._bands_of_one_row()
        self._row_leading = self._least_usual_row_leading()

    def _add(self, piece: Piece, lowest: dict[int, Piece]) -> None:
        above = next((lowest[column] for column in piece.columns if column in lowest), None)
        if above and above.band == piece.band:
            is_alike = above.columns == piece.columns and all(lowest[column] is above for column in piece.columns)
            (self.above if is_alike else self._above_in_part)[piece] = above
        for column in piece.columns:
            lowest[column] = piece
        self._widths[piece.columns] = max(self._widths[piece.columns], piece.phrase.width)
        if piece.line >= self._table.head:
            self._first_entries.setdefault(piece.columns.start, piece.phrase)

    def link(self, piece: Piece) -> _Link:
        line = self._table.lines[piece.line]
        if above := self._above_in_part.get(piece):
            may_wrap = _is_close(above, piece) and not piece.phrase.is_value and not has_values(line)
            return _Link.UNSURE if may_wrap else _Link.APART
        if piece not in self.above:
            return _Link.APART
        if piece.band in self._ruled_rows:
            return _Link.UNSURE if len(line) > 1 and self._is_set_off(line[0]) else _Link.WRAPPED
        if self._is_value_under_value(piece):
            is_unlabelled = line[0].columns.start > 0 and all(other.phrase.is_value for other in line)
            return _Link.UNSURE if is_unlabelled and _is_close(self.above[piece], piece) else _Link.APART
        if not _is_close(self.above[piece], piece):
            is_double_spaced = _leading(self.above[piece], piece) <= _DOUBLE_LEADING * piece.phrase.size
            may_wrap = is_double_spaced and self._reads_on(piece) and not self._opens_row[piece.line]
            return _Link.UNSURE if may_wrap else _Link.APART
        if piece.line < self._table.head:
            is_unit = piece.phrase.text[0] in _OPENING_BRACKETS  # which may have a row of its own
            return _Link.WRAPPED if self._reads_on(piece) and not is_unit else _Link.UNSURE
        return self._link_in_body(self.above[piece], piece)

    def _link_in_body(self, above: Piece, piece: Piece) -> _Link:
        """Judge two lines that are close enough to be one cell, and that no rule parts or encloses."""
        phrase, opens_row, reads_on = piece.phrase, self._opens_row[piece.line], self._reads_on(piece)
        is_first_column = piece.columns.start == 0
        if above.phrase.is_bold != phrase.is_bold and not reads_on:
            return _Link.APART if opens_row or is_first_column else _Link.UNSURE
        is_outdented = is_first_column and phrase.left < above.phrase.left - _SPACE * phrase.size
        is_closer_than_rows = _leading(above, piece) < self._row_leading - _ROW_SPACE * phrase.size
        if is_closer_than_rows and not phrase.is_value and not is_outdented:
            return _Link.WRAPPED
        if opens_row and not self._may_end_label(above, piece):
            may_wrap = reads_on and not is_first_column and phrase.text[0] not in _OPENING_BRACKETS
            return _Link.UNSURE if may_wrap else _Link.APART
        if self._is_wrapped(piece):
            return _Link.WRAPPED
        return _Link.APART if is_first_column and above.phrase.text.endswith(":") else _Link.UNSURE

    def _may_end_label(self, above: Piece, piece: Piece) -> bool:
        """Return whether the line above a row's values may begin its label, rather than name a section or end a row."""
        if len(self._table.lines[above.line]) > 1:
            return False
        if self._reads_on(piece):
            return True
        ends_row = self._is_wrapped(above) and self._opens_row[self.above[above].line]
        return not ends_row and not self._had_room(above, piece)

    # What the table as a whole shows.

    def _has_first_text_of_row(self, line: list[Piece]) -> bool:
        if len(line) == 1 or line[0].line < self._table.head:
            return False
        if any(map(self._is_value_under_value, line)):
            return True
        return line[0].columns.start == 0 and (has_values(line) or not self._is_wrapped(line[0]))

    def _bands_of_one_row(self) -> set[Band]:
        """Return the bands in which the lines of a column are surely one cell."""
        lines, head, is_grid = self._table
        bands = {piece.band for line in lines for piece in line}
        has_ruled_rows = len({band.top for band in bands}) >= _LEAST_RULED_ROWS
        if not has_ruled_rows and not is_grid:
            return set()
        if not is_grid:
            bands -= {piece.band for line in lines[:head] for piece in line}
        fresh_lines: Counter[Band] = Counter()  # which look like rows of text
        for line in lines[head:]:
            stacked = [piece for piece in line if piece in self.above]
            if len(stacked) > 1 and any(map(self._is_value_under_value, stacked)):
                bands -= {piece.band for piece in stacked}
            elif len(stacked) > 1 and stacked[0].columns.start == 0 and not any(map(self._reads_on, stacked)):
                fresh_lines.update({piece.band for piece in stacked})
        # Where each row has its rule, one such line is rather a second line, as in a name and an address.
        return {band for band in bands if fresh_lines[band] <= has_ruled_rows}

    def _least_usual_row_leading(self) -> float:
        """Return the lower quartile of the distances from the last line of a row to the first of the next."""
        leadings = []
        for line, opens_row in zip(self._table.lines, self._opens_row, strict=True):
            own = [_leading(self.above[piece], piece) for piece in line if piece in self.above]
            if opens_row and own:
                leadings.append(min(own))
        return sorted(leadings)[len(leadings) // 4] if leadings else 0

    # What two lines show.

    def _is_value_under_value(self, piece: Piece) -> bool:
        """A value in brackets under a plain one does not count: it may be its error or its share."""
        above = self.above.get(piece)
        if not above or not (piece.phrase.is_value and above.phrase.is_value) or _OPEN_END.search(above.phrase.text):
            return False
        return piece.phrase.text[0] not in _OPENING_BRACKETS or above.phrase.text[0] in _OPENING_BRACKETS

    def _reads_on(self, piece: Piece) -> bool:
        """Return whether a piece's text looks like the rest of the text above it."""
        above, initial = self.above[piece].phrase, piece.phrase.text[0]
        if initial == "(" or _OPEN_END.search(above.text):
            return True
        first_entry = self._first_entries.get(piece.columns.start)
        are_entries_lower = piece.line >= self._table.head and first_entry and first_entry.text[0].islower()
        return initial.islower() and (not are_entries_lower or len(above.words) > _MOST_NAME_WORDS)

    def _is_wrapped(self, piece: Piece) -> bool:
        """Return whether a piece reads on from the one above, which had no room for its first word."""
        above = self.above.get(piece)
        if not above or not self._reads_on(piece):
            return False
        return above.phrase.width > _SHORTEST_WRAPPED * piece.phrase.size and not self._had_room(above, piece)

    def _had_room(self, above: Piece, piece: Piece) -> bool:
        """Return whether a piece's first word would have fitted on the line above."""
        needed = above.phrase.width + _SPACE * piece.phrase.size + piece.phrase.words[0].upright.width
        return needed <= self._widths[piece.columns]

    def _is_set_off(self, piece: Piece) -> bool:
        """Return whether an entry in the first column follows an empty line, and so may open a row within a ruled one."""
        above = self.above.get(piece)
        return bool(above and piece.columns.start == 0 and not _is_close(above, piece) and not self._reads_on(piece))


def _leading(above: Piece, piece: Piece) -> float:
    return piece.phrase.baseline - above.phrase.baseline


def _is_close(above: Piece, piece: Piece) -> bool:
    return _leading(above, piece) <= _WIDEST_LEADING * piece.phrase.size
