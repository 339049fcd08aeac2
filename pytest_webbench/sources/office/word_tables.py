"""Word's tables, in which a merged cell is written again in each row that it covers."""

from collections.abc import Callable

from ..records import (
    GridCell,
    SourceBlock,
)
from . import blocks
from .elements import Element, integer, is_on, outermost, setting

ReadCell = Callable[
    [Element, str, bool], list[SourceBlock]
]  # from a cell, its place and whether it is shown, to its content


def read(table: Element, name: str, read_cell: ReadCell) -> list[SourceBlock]:
    """Return a table. Cells that are not shown are read too, since their text is optional."""
    layout = _Layout(read_cell)
    for number, row in enumerate(outermost(table, ("tr",)), 1):
        place = f"{name}, row {number}"
        if row.find("trPr/del") is not None or is_on(row.find("trPr/hidden")):
            for cell in outermost(row, ("tc",)):
                read_cell(cell, place, False)
        else:
            layout.add_row(row, place)
    return blocks.table(layout.rows)


class _Layout:
    def __init__(self, read_cell: ReadCell) -> None:
        self.rows: list[list[GridCell]] = []
        self._read_cell = read_cell
        self._above: dict[int, GridCell] = {}  # the cells that reach the last row, by their first column

    def add_row(self, row: Element, row_place: str) -> None:
        cells = []
        reaching = {}
        column = max(0, integer(setting(row, "trPr/gridBefore"), 0))
        if column:
            cells.append(GridCell(colspan=column))
        for first, *continuations in _joined_cells(row):
            place = f"{row_place}, column {column + 1}"
            width = _width(first) + sum(map(_width, continuations))
            above = self._above.get(column)
            if above and above.colspan == width and _continues(first, "vMerge"):
                self._read_cell(first, place, False)
                above.rowspan += 1
                reaching[column] = above
            else:
                reaching[column] = GridCell(self._read_cell(first, place, True), colspan=width)
                cells.append(reaching[column])
            for continuation in continuations:
                self._read_cell(continuation, place, False)
            column += width
        self.rows.append(cells)
        self._above = reaching


def _joined_cells(row: Element) -> list[list[Element]]:
    """Each cell with those that continue it to the right, which is how old writers spell a span."""
    groups: list[list[Element]] = []
    for cell in outermost(row, ("tc",)):
        if groups and _continues(cell, "hMerge"):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return groups


def _width(cell: Element) -> int:
    return max(1, integer(setting(cell, "tcPr/gridSpan"), 1))


def _continues(cell: Element, merge: str) -> bool:
    path = f"tcPr/{merge}"
    return cell.find(path) is not None and setting(cell, path) != "restart"
