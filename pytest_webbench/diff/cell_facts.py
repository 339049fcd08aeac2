"""How the cells differ in tables that were aligned as running text, and so not by row and column."""

from collections.abc import Iterator

from ..document.model import Cell
from .alignment import Alignment
from .differences import COLUMN, HEADER, SHAPE, SPANS, Fact
from .flat import PlacedTable
from .ranges import Match

Place = tuple[PlacedTable, Cell]


def cell_facts(alignment: Alignment) -> Iterator[Fact]:
    paired = {part for table in alignment.tables for part in table.old.parts}
    previous: tuple[Place, Place] | None = None
    for table in alignment.old.tables:
        if table in paired or not alignment.new.tables:
            continue
        for _, cell in table.filled:
            kept = next(alignment.forward.within(table.cells[cell]), None)
            other = kept and alignment.new.cell_at(kept.new.start)
            if not kept or not other:
                previous = None
                continue
            if previous and (previous[0][0] is table) != (previous[1][0] is other[0]):
                yield Fact(SHAPE, *kept, previous[0][0] is table, previous[1][0] is other[0])
            previous = (table, cell), other
            if kept.old.start == table.cells[cell].start and kept.new.start == other[0].cells[other[1]].start:
                yield from _about_cell(kept, *previous)


def _about_cell(text: Match, old: Place, new: Place) -> Iterator[Fact]:
    (old_table, old_cell), (new_table, new_cell) = old, new
    old_span, new_span = (old_cell.rowspan, old_cell.colspan), (new_cell.rowspan, new_cell.colspan)
    if old_table.table.width != new_table.table.width:  # then one cell's place says little of another's
        return
    if old_span != new_span:
        yield Fact(SPANS, *text, old_span, new_span)
    elif old_cell.column != new_cell.column:
        yield Fact(COLUMN, *text, old_cell.column + 1, new_cell.column + 1)
    if old_cell.row == new_cell.row < old_table.table.header_rows and new_cell.row >= new_table.table.header_rows:
        yield Fact(HEADER, *text, True, False)
