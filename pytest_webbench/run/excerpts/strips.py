"""A document cut into what a diff shows on one line: a line of a block, a row of a table, or an image."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ...diff.characters import BREAK
from ...diff.flat import Flat, PlacedTable
from ...document.model import Block

TABLE_ROW, IMAGE = "tr", "image"
_BULLET = "• "


@dataclass(slots=True)
class Slot:
    """A cell, or all of any other strip."""

    stretch: range
    role: Literal["", "header", "above"] = ""
    colspan: int = 1
    column: int | None = None
    images: list[int] = field(default_factory=list)  # indexes in the document's


@dataclass(slots=True)
class Strip:
    tag: str
    stretch: range
    slots: list[Slot]
    header: "Strip | None" = None  # the first row of its table
    depth: int = 0  # of the lists around it
    marker: str = ""  # that opens a list item


def strips_of(flat: Flat) -> list[Strip]:
    """In reading order. An image outside a table follows the line that it stands in."""
    strips: list[Strip] = []
    for block, stretch in flat.blocks:
        if not stretch:
            continue
        if block.table and (table := flat.table_at(stretch.start)):
            strips += _table_rows(table)
        else:
            strips += _lines(flat, block, stretch)
    cells = _cells_by_column(strips)
    for index, image in enumerate(flat.images):
        in_column = cells.get(image.column, [])
        nearest = bisect_left(in_column, image.position, key=lambda slot: slot.stretch.stop)
        if nearest < len(in_column) and _is_in_a_table(flat, image.position):
            in_column[nearest].images.append(index)
        else:
            place = range(image.position, image.position)
            strips.append(Strip(IMAGE, place, [Slot(place, images=[index])]))
    return sorted(strips, key=lambda strip: (strip.stretch.start, strip.tag != IMAGE))


def _is_in_a_table(flat: Flat, position: int) -> bool:
    """An image stands after the character before it. A table of images alone has no text, and is not shown as one."""
    return bool(flat.table_at(position - 1) or flat.table_at(position + len(BREAK)))


def _cells_by_column(strips: list[Strip]) -> dict[int | None, list[Slot]]:
    by_column: dict[int | None, list[Slot]] = {}
    for strip in strips:
        for slot in strip.slots:
            if slot.column is not None:
                by_column.setdefault(slot.column, []).append(slot)
    return by_column


def _tag(block: Block) -> str:
    if block.level:
        return f"h{block.level}"
    if block.kind in ("code", "front matter"):
        return "pre"
    if block.quote:
        return "quote"
    return "p"


def _lines(flat: Flat, block: Block, stretch: range) -> Iterator[Strip]:
    start, marker = stretch.start, ""
    if block.item:
        marker = block.prefix or _BULLET
    for text in flat.text_of(stretch).split(BREAK):
        line = range(start, start + len(text))
        yield Strip(_tag(block), line, [Slot(line)], depth=len(block.lists), marker=marker)
        start, marker = line.stop + len(BREAK), ""


def _table_rows(placed: PlacedTable) -> list[Strip]:
    rows: list[Strip] = []
    position = placed.extent.start
    for top, cells in enumerate(placed.table.grid):
        slots = []
        for left, cell in enumerate(cells):
            if left and cell is cells[left - 1]:
                continue
            slot = Slot(range(position, position), colspan=cell.colspan)
            if cell.row < top:
                slot.role = "above"
            elif cell in placed.cells:
                slot.column = cell.column
                slot.stretch = placed.cells[cell] or slot.stretch
                position = slot.stretch.stop
            if not slot.role and top < placed.table.header_rows:
                slot.role = "header"
            slots.append(slot)
        start = next((slot.stretch.start for slot in slots if slot.stretch), position)
        rows.append(Strip(TABLE_ROW, range(start, position), slots, rows[0] if rows else None))
    return rows
