"""A table with its cells normalised, and the ways of walking it that rules share."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal

from rapidfuzz.distance import Indel

from ...document import loose
from ...document.headers import count_header_rows
from ...document.model import Cell, Table
from ..base import EPSILON, Output

Direction = Literal["up", "down", "left", "right"]
STEPS: dict[Direction, tuple[int, int]] = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def _normalized(cell: Cell) -> str:
    return loose.normalize(loose.visible(cell))


class Grid:
    def __init__(self, table: Table, read: Callable[[Cell], str] = _normalized) -> None:
        self.table, self.rows = table, table.grid
        self.text = {cell: read(cell) for cell in dict.fromkeys(cell for row in self.rows for cell in row)}

    @cached_property
    def marked_header_rows(self) -> int:
        return count_header_rows(self.rows)

    def at(self, row: int, column: int) -> Cell | None:
        return self.rows[row][column] if 0 <= row < len(self.rows) and 0 <= column < self.table.width else None

    def rows_of(self, cell: Cell) -> range:
        return range(cell.row, min(cell.row + cell.rowspan, len(self.rows)))

    def columns_of(self, cell: Cell) -> range:
        return range(cell.column, cell.column + cell.colspan)

    def _lines(self, cell: Cell, direction: Direction) -> Iterator[list[Cell]]:
        if direction in ("up", "down"):
            for column in self.columns_of(cell):
                rows = self.rows[: cell.row][::-1] if direction == "up" else self.rows[cell.row + cell.rowspan :]
                yield [row[column] for row in rows]
        else:
            for row in self.rows[cell.row : cell.row + cell.rowspan]:
                yield row[: cell.column][::-1] if direction == "left" else row[cell.column + cell.colspan :]

    def beyond(self, cell: Cell, direction: Direction) -> list[Cell]:
        """Every cell on that side of the cell's span, nearest first."""
        return list(dict.fromkeys(other for line in self._lines(cell, direction) for other in line))

    def neighbours(self, cell: Cell, direction: Direction) -> list[Cell]:
        return [line[0] for line in self._lines(cell, direction) if line]


def grids(output: Output) -> list[Grid]:
    return [Grid(table) for table in output.document.tables]


def wanted_text(text: str) -> str:
    return loose.normalize(loose.read(text))


def threshold(wanted: str, max_diffs: int) -> float:
    return max(0.5, 1 - max_diffs / max(len(wanted), 1)) - EPSILON


def is_close(wanted: str, found: str, max_diffs: int) -> bool:
    return wanted == found or (
        max_diffs > 0 and Indel.normalized_similarity(wanted, found) >= threshold(wanted, max_diffs)
    )
