"""A table with its cells normalised, and the ways of walking it that rules share."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain
from typing import Literal

from rapidfuzz.distance import Indel

from ...document import parsebench_text
from ...document.headers import count_header_rows
from ...document.model import Cell, Table
from ...inputs.quoting import quote, quote_some
from ..base import EPSILON, Outcome, Output, fail

Direction = Literal["up", "down", "left", "right"]
STEPS: dict[Direction, tuple[int, int]] = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}

_QUOTED_CELLS = 3  # a message only counts further ones
_LEAST_SIMILARITY = 0.5  # a `max_diffs` that would allow less counts as this


def _normalized(cell: Cell) -> str:
    return parsebench_text.normalize(parsebench_text.visible(cell))


class NormalizedTable:
    """A table as rules search it: `rows` has the cell at each position, and `text` each cell's text from `read`."""

    def __init__(self, table: Table, read: Callable[[Cell], str] = _normalized) -> None:
        self.table = table
        self.rows = table.grid
        cells = dict.fromkeys(chain.from_iterable(self.rows))  # one that spans comes once
        self.text = {cell: read(cell) for cell in cells}

    @cached_property
    def marked_header_rows(self) -> int:
        return count_header_rows(self.rows)

    def at(self, row: int, column: int) -> Cell | None:
        """Return the cell at a position, or None past an edge."""
        if 0 <= row < len(self.rows) and 0 <= column < self.table.width:
            return self.rows[row][column]
        return None

    def texts_of(self, cells: Iterable[Cell]) -> list[str]:
        return [self.text[cell] for cell in cells]

    def filled(self, cells: Iterable[Cell]) -> list[Cell]:
        """Return the cells that have text."""
        return [cell for cell in cells if self.text[cell]]

    def rows_of(self, cell: Cell) -> range:
        return range(cell.row, min(cell.row + cell.rowspan, len(self.rows)))

    def columns_of(self, cell: Cell) -> range:
        return range(cell.column, cell.column + cell.colspan)

    def _lines(self, cell: Cell, direction: Direction) -> list[list[Cell]]:
        """Return, for each column or row that the cell spans, the cells on that side of it, nearest first."""
        if direction == "left":
            return [self.rows[row][: cell.column][::-1] for row in self.rows_of(cell)]
        if direction == "right":
            return [self.rows[row][cell.column + cell.colspan :] for row in self.rows_of(cell)]
        if direction == "up":
            rows = self.rows[: cell.row][::-1]
        else:
            rows = self.rows[cell.row + cell.rowspan :]
        lines = []
        for column in self.columns_of(cell):
            lines.append([row[column] for row in rows])
        return lines

    def beyond(self, cell: Cell, direction: Direction) -> list[Cell]:
        """Return every cell on that side of the cell's span, nearest first."""
        return list(dict.fromkeys(chain.from_iterable(self._lines(cell, direction))))

    def neighbours(self, cell: Cell, direction: Direction) -> list[Cell]:
        """Return the cells that touch that side of the cell's span."""
        return [line[0] for line in self._lines(cell, direction) if line]


def grids(output: Output) -> list[NormalizedTable]:
    """Return the output's tables, normalised."""
    return [NormalizedTable(table) for table in output.document.tables]


def wanted_text(text: str) -> str:
    """Return a rule's text, normalised as a cell's is."""
    return parsebench_text.normalize(parsebench_text.read(text))


def least_similarity(wanted: str, max_diffs: int) -> float:
    """Return the similarity that stands for `max_diffs` edits to this text."""
    return max(_LEAST_SIMILARITY, 1 - max_diffs / max(len(wanted), 1)) - EPSILON


def is_close(wanted: str, written: str, max_diffs: int) -> bool:
    """Whether two texts are equal, or as similar as `max_diffs` demands."""
    if wanted == written:
        return True
    return max_diffs > 0 and Indel.normalized_similarity(wanted, written) >= least_similarity(wanted, max_diffs)


def quote_cells(cells: list[Cell]) -> str:
    return quote_some([cell.plain for cell in cells], _QUOTED_CELLS) or "nothing"


def missing_cell_failure(text: str, searched: list[NormalizedTable]) -> Outcome:
    """Return the failure of a rule whose cell is in none of the tables that were searched."""
    if searched:
        return fail(f"no table cell holds {quote(text)}")
    return fail(f"no table cell holds {quote(text)}: the output has no such table")
