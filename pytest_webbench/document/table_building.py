"""Builds one table from its rows and cells, as a browser lays it out."""

import re

from msgspec.structs import replace

from ..errors import LimitError
from ..inputs import limits
from .model import BREAK, Block, Cell, Node, Piece, Span, Table, texts_of
from .tags import Attributes

_SPAN = re.compile(r"\s*\+?0*(\d{1,20})")


class TableBuilder:
    def __init__(self) -> None:
        self._table = Table()
        self._footer: list[list[Cell]] = []  # it is shown last, wherever it is written
        self._section = "tbody"
        self._rows: list[list[Cell]] = []  # of the open section

    def open_section(self, tag: str) -> None:
        self.close_section()
        self._section = tag

    def close_section(self) -> None:
        """A cell spans no row of the next section, and `rowspan=0` spans the rest of its own."""
        for index, row in enumerate(self._rows):
            rows_left = len(self._rows) - index
            for cell in row:
                if cell.rowspan != 1:
                    cell.rowspan = min(cell.rowspan or rows_left, rows_left)
                    cell.written_rowspan = cell.written_rowspan or cell.rowspan
        if self._section == "tfoot":
            self._footer += self._rows
        else:
            self._table.rows += self._rows
        self._section, self._rows = "tbody", []

    def add_row(self) -> None:
        self._rows.append([])

    def add_cell(self, tag: str, attributes: Attributes) -> Cell:
        cell = Cell(header=tag == "th", in_head=self._section == "thead")
        if attributes:
            cell.rowspan = cell.written_rowspan = _span(attributes, "rowspan")
            cell.colspan = _span(attributes, "colspan") or 1
            cell.scope = attributes.get("scope", "").lower()
        if not self._rows:
            self.add_row()
        self._rows[-1].append(cell)
        return cell

    def add_caption(self) -> Cell:
        """A second caption becomes a row, so that its text is not lost."""
        if self._table.caption:
            self.add_row()
            return self.add_cell("td", {})
        self._table.caption = Cell()
        return self._table.caption

    def finish(self) -> Table | None:
        """The table, unless it has nothing at all."""
        self.close_section()
        table = self._table
        table.rows += self._footer
        if len(table.rows) > 1 and _is_blank_header(table.rows[0]):
            del table.rows[0]
        if table.width or table.caption:
            return table
        return None


def _is_blank_header(row: list[Cell]) -> bool:
    """That is how a pipe table spells "no header"."""
    return bool(row) and all(cell.in_head and not cell.text and not cell.spans for cell in row)


def _span(attributes: Attributes, name: str) -> int:
    digits = _SPAN.match(attributes.get(name, ""))
    if not digits:
        return 1
    if int(digits[1]) > limits.TABLE_SPAN:
        raise LimitError(f"a table cell has {name}={digits[1]}; the limit is {limits.TABLE_SPAN:,}")
    return int(digits[1])


def fill(cell: Cell, children: list[Node]) -> None:
    """Give a cell its content, both as blocks and as one text."""
    if len(children) == 1 and isinstance(only := children[0], Block) and only.kind == "paragraph":
        cell.text, cell.spans, cell.pieces = only.text, only.spans, only.pieces
        return
    cell.children = children
    parts: list[str] = []
    spans: list[Span] = []
    pieces: list[Piece] = []
    start = 0
    for text in texts_of(children):
        spans += [replace(span, start=span.start + start, end=span.end + start) for span in text.spans]
        pieces += [(position + start, origin) for position, origin in text.pieces]
        if isinstance(text, Block) and text.kind == "code":
            spans.append(Span(start, start + len(text.text), "code"))
        if text.text:
            parts.append(text.text)
            start += len(text.text) + len(BREAK)
    cell.text, cell.spans, cell.pieces = BREAK.join(parts), tuple(spans), pieces
