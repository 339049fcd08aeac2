"""Which cells and rows a table marks as its header."""

from collections.abc import Iterator, Sequence
from typing import Protocol


class _MarkedCell(Protocol):
    """What this module needs of a cell. The model imports this module, so it cannot be imported here."""

    text: str
    header: bool
    in_head: bool


_Row = Sequence[_MarkedCell]


def is_marked(cell: _MarkedCell) -> bool:
    """Whether the cell is a `<th>`, or stands in a `<thead>` or in the first row of a pipe table."""
    return cell.header or cell.in_head


def count_header_rows(grid: Sequence[_Row]) -> int:
    """Return the number of leading rows that a table's grid marks as its header."""
    count = 0
    for is_header in _header_marks(grid):
        if not is_header:
            break
        count += 1
    return count


def _header_marks(grid: Sequence[_Row]) -> Iterator[bool]:
    """Yield for each row, from the top, whether it is marked as a header.

    That takes marked cells and no data beside them, since a `<th>` next to a filled `<td>` names its own row. Nor is it
    a header if only such naming columns have text, as in a row that reads "Assets" and opens a section.
    """
    naming_columns = None  # most tables never need them
    for row in grid:
        if any(cell.in_head for cell in row):
            names_itself = holds_data(row) and any(cell.header for cell in row)
            yield not names_itself
        elif holds_data(row) or not any(map(is_marked, row)):
            yield False
        else:
            if naming_columns is None:
                naming_columns = _naming_columns(grid)
            filled_columns = {column for column, cell in enumerate(row) if cell.text}
            opens_section = bool(filled_columns) and filled_columns <= naming_columns
            yield not opens_section


def holds_data(row: _Row) -> bool:
    """Whether the row has text in a `<td>`."""
    return any(cell.text and not cell.header for cell in row)


def _naming_columns(grid: Sequence[_Row]) -> set[int]:
    """Return the columns in which some row of data has a `<th>`."""
    columns: set[int] = set()
    for row in filter(holds_data, grid):
        columns.update(column for column, cell in enumerate(row) if cell.header)
    return columns
