"""A sheet's scattered cells as a table. Empty rows and columns are left out, so a distant cell costs nothing."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import product
from string import ascii_uppercase
from typing import NamedTuple

from ...errors import WebbenchError
from ..records import (
    GridCell,
    SourceBlock,
)
from . import blocks

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]{1,7})")


class Position(NamedTuple):
    """Both count from 1."""

    row: int
    column: int

    @classmethod
    def of(cls, address: str) -> "Position":
        """The position of an address such as `B4`."""
        match = _ADDRESS.fullmatch(address.upper())
        if not match:
            raise WebbenchError("it has a cell with an invalid address")
        column = 0
        for letter in match[1]:
            column = column * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
        return cls(int(match[2]), column)

    @property
    def address(self) -> str:
        letters = ""
        column = self.column
        while column:
            column, index = divmod(column - 1, len(ascii_uppercase))
            letters = ascii_uppercase[index] + letters
        return f"{letters}{self.row}"


def corners(area: str) -> tuple[Position, Position]:
    """The first and the last position of an area such as `A1:C2` or `B4`."""
    start, _, end = area.partition(":")
    return Position.of(start), Position.of(end or start)


def positions_in(areas: str, positions: list[Position]) -> Iterator[Position]:
    """Those of some sorted positions that lie in areas such as `A1:C2 E4`. An invalid area has none."""
    for area in areas.split():
        if not all(map(_ADDRESS.fullmatch, area.upper().split(":", 1))):
            continue
        first, last = corners(area)
        for position in positions[bisect_left(positions, first) : bisect_right(positions, last)]:
            if first.column <= position.column <= last.column:
                yield position


class SheetGrid:
    def __init__(self, cells: dict[Position, GridCell]) -> None:
        self._cells = cells
        self._rows = sorted({position.row for position in cells})
        self._columns = sorted({position.column for position in cells})
        self._spanned: set[Position] = set()
        self._merged_positions = 0
        self._covered: list[SourceBlock] = []  # a cell under a merged one may keep a value, which is not shown

    @property
    def size(self) -> int:
        return len(self._rows) * len(self._columns)

    def merge(self, area: str) -> None:
        """Merge an area such as `A1:C2` into its first cell."""
        first, last = corners(area)
        rows = _between(self._rows, first.row, last.row)
        columns = _between(self._columns, first.column, last.column)
        if not rows or not columns:
            return
        self._merged_positions += len(rows) * len(columns)  # only overlapping areas can pass the limit
        blocks.check_table_size(self._merged_positions)
        positions = [Position(self._rows[row], self._columns[column]) for row, column in product(rows, columns)]
        if not self._spanned.isdisjoint(positions):
            raise WebbenchError("it has merged cells that overlap")
        for position in positions:
            if position != first and (cell := self._cells.pop(position, None)):
                self._covered += cell.blocks
        if cell := self._cells.get(first):
            cell.rowspan, cell.colspan = len(rows), len(columns)
            self._spanned.update(positions)

    def as_blocks(self) -> list[SourceBlock]:
        empty = GridCell()
        rows = []
        for row in self._rows:
            cells = []
            for column in self._columns:
                position = Position(row, column)
                if position in self._cells:
                    cells.append(self._cells[position])
                elif position not in self._spanned:
                    cells.append(empty)
            rows.append(cells)
        return blocks.table(rows) + blocks.optional(self._covered)


def _between(ordered: list[int], first: int, last: int) -> range:
    """The indexes of the values from `first` to `last`."""
    return range(bisect_left(ordered, first), bisect_right(ordered, last))
