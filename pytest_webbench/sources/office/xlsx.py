"""A workbook: one table for each sheet, with the values that were last computed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import product
from string import ascii_uppercase
from typing import NamedTuple

from ...errors import LimitError, WebbenchError
from ...inputs import limits
from ..records import (
    RUNNING_FOOTER,
    RUNNING_HEADER,
    Paragraph,
    Section,
    SourceBlock,
    SourceCell,
    TextRun,
)
from . import blocks, drawings, xlsx_values
from .package import Element, Package, PackagePart, attribute, integer, is_true, joined_text

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]{1,7})")


_LAST_COLUMN = 16_384  # XFD
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")  # of a UTF-16 unit that XML cannot hold
_LINE_END = re.compile(r"\r\n?|\n")
# In a header or footer: a font, a colour, a size, a switch of style; and then a section or a field.
_STYLE_CODE = re.compile(r'&"[^"]*"|&K[0-9A-Fa-f+-]{6}|&[0-9]+|&[BEHIOSUXY]|(&&)')
_GAP_CODE = re.compile(r"&[A-Z]|&(&)")
_WITHOUT_ZEROS = "General;-General;"


# A sheet's scattered cells as a table. Empty rows and columns are left out, so a distant cell costs nothing.


class Position(NamedTuple):
    """A cell's row and column, both counted from 1."""

    row: int
    column: int

    @classmethod
    def of(cls, address: str) -> "Position":
        """Return the position of an address such as `B4`."""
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
    """Return the first and the last position of an area such as `A1:C2` or `B4`."""
    start, _, end = area.partition(":")
    return Position.of(start), Position.of(end or start)


def positions_in(areas: str, positions: list[Position]) -> Iterator[Position]:
    """Yield those of some sorted positions that lie in areas such as `A1:C2 E4`. An invalid area has none."""
    for area in areas.split():
        if not all(map(_ADDRESS.fullmatch, area.upper().split(":", 1))):
            continue
        first, last = corners(area)
        for position in positions[bisect_left(positions, first) : bisect_right(positions, last)]:
            if first.column <= position.column <= last.column:
                yield position


class SheetGrid:
    def __init__(self, cells: dict[Position, SourceCell]) -> None:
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
        empty = SourceCell()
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
    """Return the indexes of the values from `first` to `last`."""
    return range(bisect_left(ordered, first), bisect_right(ordered, last))


# The workbook and its sheets.


def read(package: Package, page: int | None) -> list[SourceBlock]:
    return _WorkbookReader(package).read(page)


class _WorkbookReader:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._part = package.main_part("workbook")
        self._counts_from_1904 = is_true(attribute(self._part.root.find("workbookPr"), "date1904"))
        self._is_stale = _awaits_calculation(self._part.root.find("calcPr"))
        self._formats: dict[int, xlsx_values.Codes] = {}
        self._conditional_formats: dict[int, str] = {}
        for styles in package.related(self._part, "styles"):
            self._formats = dict(enumerate(xlsx_values.formats_of(styles.root)))
            for index, style in enumerate(styles.root.iterfind("dxfs/dxf")):
                self._conditional_formats[index] = attribute(style.find("numFmt"), "formatCode")
        self._strings: list[tuple[str, str]] = []
        for strings in package.related(self._part, "sharedStrings"):
            self._strings = [_string(item) for item in strings.root.iterfind("si")]
        self._shared_characters = 0
        self._positions = 0

    def read(self, page: int | None) -> list[SourceBlock]:
        sections: list[SourceBlock] = []
        for number, entry in blocks.selected(self._part.root.findall("sheets/sheet"), page, "sheet"):
            sheet = self._package.part(self._part.target_of(entry))
            name = _unescaped(entry.get("name", ""))[: blocks.LONGEST_NAME]
            content = (
                blocks.optional_text(name, name) + self._table(sheet.root, name) + self._beside_the_cells(sheet, name)
            )
            if entry.get("state", "visible") != "visible":
                content = blocks.optional(content)
            sections.append(Section(content, page=number))
        return sections

    def _table(self, sheet: Element, name: str) -> list[SourceBlock]:
        filled = list(_cells(sheet))
        positions = sorted(position for position, _, _ in filled)
        stale = _stale_results(sheet, filled, positions, is_stale=self._is_stale)
        added_formats = self._added_formats(sheet, positions)
        cells = {}
        optional: list[SourceBlock] = []
        for position, cell, is_hidden in filled:
            codes = self._formats.get(integer(cell.get("s"), 0), xlsx_values.GENERAL) + added_formats.get(position, ())
            value, reading = self._value(cell, codes)
            formula = cell.findtext("f") or ""
            place = f"{name}!{position.address}"
            if position not in stale:
                content = _value_paragraph(value, place)
            elif value.text.strip():
                content = _stale_paragraph(_lines(value.text), place)
            else:  # never computed, so a parser may give the formula
                content, formula = _stale_paragraph(blocks.runs_of(f"={formula}"), place), ""
            if value.text.strip() or position in stale:
                if is_hidden:
                    optional.append(content)
                else:
                    cells[position] = SourceCell([content])
            if reading:
                optional += blocks.paragraph(_lines(reading), place)
            if formula:
                optional.append(Paragraph([*blocks.runs_of(f"={formula}")], place, knows_digits=False))
        grid = SheetGrid(cells)
        self._positions += grid.size
        blocks.check_table_size(self._positions)
        for merged in sheet.iterfind("mergeCells/mergeCell"):
            grid.merge(merged.get("ref", ""))
        return grid.as_blocks() + blocks.optional(optional)

    def _added_formats(self, sheet: Element, positions: list[Position]) -> dict[Position, xlsx_values.Codes]:
        """Return the number formats that a sheet's conditional formatting and its view may give cells, beside their own."""
        added: dict[Position, xlsx_values.Codes] = {}
        if not all(is_true(view.get("showZeros", "true")) for view in sheet.iterfind("sheetViews/sheetView")):
            added = dict.fromkeys(positions, (_WITHOUT_ZEROS,))
        for formatting in sheet.iterfind("conditionalFormatting"):
            for rule in formatting.iterfind("cfRule"):
                if code := self._conditional_formats.get(integer(rule.get("dxfId"), -1)):
                    for position in positions_in(formatting.get("sqref", ""), positions):
                        added[position] = (*added.get(position, ()), code)
        return added

    def _value(self, cell: Element, codes: xlsx_values.Codes) -> tuple[xlsx_values.Value, str]:
        """Return a cell's value and its phonetic reading."""
        kind = cell.get("t", "n")
        stored = cell.findtext("v") or ""
        if kind == "inlineStr" and (inline := cell.find("is")) is not None:
            text, reading = _string(inline)
        elif kind == "s" and stored:
            text, reading = self._shared_string(integer(stored.strip(), -1))
        elif kind in ("str", "inlineStr") or not stored:
            text, reading = _unescaped(stored), ""
        else:
            return self._typed_value(kind, stored, codes), ""
        return xlsx_values.text_value(text, codes), reading

    def _typed_value(self, kind: str, stored: str, codes: xlsx_values.Codes) -> xlsx_values.Value:
        if kind == "n":
            return xlsx_values.number_value(stored, codes, counts_from_1904=self._counts_from_1904)
        if kind == "d":
            return xlsx_values.iso_date_value(stored, codes)
        if kind == "b":
            return xlsx_values.truth_value(is_true(stored.strip()), codes)
        return xlsx_values.Value(stored, [])  # an error

    def _shared_string(self, index: int) -> tuple[str, str]:
        if not 0 <= index < len(self._strings):
            raise WebbenchError("it refers to a shared string that is missing")
        text, reading = self._strings[index]
        # A small file can show one long string in every cell.
        self._shared_characters += len(text) + len(reading)
        if self._shared_characters > limits.OUTPUT_CHARS:
            raise LimitError(f"its cells hold more than {limits.OUTPUT_CHARS:,} characters")
        return text, reading

    def _beside_the_cells(self, sheet: PackagePart, name: str) -> list[SourceBlock]:
        """Return a sheet's drawings, comments, headers and footers."""
        content = []
        for drawing in self._package.related(sheet, "drawing"):
            content += drawings.read_shapes(drawing.root)
            content += drawings.read_attachments(self._package, drawing)
        content += drawings.read_attachments(self._package, sheet)
        for running in sheet.root.iterfind("headerFooter/*"):
            text = _STYLE_CODE.sub(r"\1", _unescaped(running.text or ""))
            text = _GAP_CODE.sub(lambda code: code[1] or " ", text)
            region = RUNNING_HEADER if str(running.tag).endswith("Header") else RUNNING_FOOTER
            content += blocks.optional_text(text, f"{name}, header or footer", region)
        return content


def _cells(sheet: Element) -> Iterator[tuple[Position, Element, bool]]:
    """Yield each cell that has content, and whether it is hidden. One without an address follows the one before."""
    hidden_columns = _hidden_columns(sheet)
    row_number = 0
    for row in sheet.iterfind("sheetData/row"):
        row_number = integer(row.get("r"), row_number + 1)
        is_row_hidden = is_true(row.get("hidden"))
        position = Position(row_number, 0)
        for cell in row.iterchildren("c"):
            if address := cell.get("r"):
                position = Position.of(address)
            else:
                position = Position(position.row, position.column + 1)
            if len(cell):
                yield position, cell, is_row_hidden or position.column in hidden_columns


def _awaits_calculation(settings: Element | None) -> bool:
    """Return whether a workbook's `calcPr` says that its stored results may be placeholders or out of date."""
    if settings is None:
        return False
    if is_true(settings.get("fullCalcOnLoad")) or not is_true(settings.get("calcCompleted", "true")):
        return True
    return settings.get("calcMode") == "manual" and not is_true(settings.get("calcOnSave", "true"))


def _stale_results(
    sheet: Element, filled: list[tuple[Position, Element, bool]], positions: list[Position], *, is_stale: bool
) -> set[Position]:
    """Return the cells whose formula has no stored result, or one that a spreadsheet replaces when it opens the file."""
    is_stale = is_stale or is_true(attribute(sheet.find("sheetCalcPr"), "fullCalcOnLoad"))
    stale = set()
    for position, cell, _ in filled:
        formula = cell.find("f")
        if formula is None:
            continue
        has_result = bool(cell.findtext("v")) or cell.find("is") is not None
        is_empty_text = cell.get("t") == "str" and cell.find("v") is not None
        is_volatile = is_true(formula.get("ca")) or is_true(formula.get("aca"))
        if is_stale or is_volatile or not (has_result or is_empty_text):
            stale.add(position)
            if formula.get("t") in ("array", "dataTable"):  # its other cells have results, but no formula
                stale.update(positions_in(formula.get("ref", ""), positions))
    return stale


def _value_paragraph(value: xlsx_values.Value, place: str) -> Paragraph:
    """Return a cell's value, with its other writings."""
    runs = _lines(value.text)
    if value.is_doubtful:
        runs = blocks.doubtful(runs)
    others = (text for text in dict.fromkeys(value.others) if text != value.text)
    return Paragraph([*runs], place, writings=tuple(" ".join(blocks.without_controls(text).split()) for text in others))


def _stale_paragraph(runs: list[TextRun], place: str) -> Paragraph:
    """Return a formula's stored result, or its text, which a parser may rightly replace by any result."""
    return Paragraph([*blocks.doubtful(runs)], place, is_stale=True, knows_digits=False)


def _hidden_columns(sheet: Element) -> set[int]:
    spans = []
    for columns in sheet.iterfind("cols/col"):
        if is_true(columns.get("hidden")):
            spans.append((integer(columns.get("min"), 0), integer(columns.get("max"), 0)))
    hidden: set[int] = set()
    next_column = 1  # overlapping spans are not walked twice
    for first, last in sorted(spans):
        hidden.update(range(max(first, next_column), min(last, _LAST_COLUMN) + 1))
        next_column = max(next_column, last + 1)
    return hidden


def _string(item: Element) -> tuple[str, str]:
    """Return the text of a plain or rich string, and its phonetic reading."""
    text = "".join(map(joined_text, item.iterchildren("t", "r")))
    reading = "".join(map(joined_text, item.iterchildren("rPh")))
    return _unescaped(text), _unescaped(reading)


def _lines(text: str) -> list[TextRun]:
    return blocks.runs_of_lines(_LINE_END.split(text))


def _unescaped(stored: str) -> str:
    if "_x" not in stored:
        return stored
    units = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), stored)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
