"""A workbook: one table for each sheet, with the values that were last computed."""

import re
from collections.abc import Iterator

from ...errors import LimitError, WebbenchError
from ...inputs import limits
from . import attachments, markup, numbers, shapes
from .elements import Element, attribute, integer, is_true, joined_text
from .grid import Grid, Position
from .package import Package, Part

_LAST_COLUMN = 16_384  # XFD
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")  # of a UTF-16 unit that XML cannot hold
_LINE_END = re.compile(r"\r\n?|\n")
# In a header or footer: a font, a colour, a size, a switch of style; and then a section or a field.
_STYLE_CODE = re.compile(r'&"[^"]*"|&K[0-9A-Fa-f+-]{6}|&[0-9]+|&[BEHIOSUXY]|(&&)')
_GAP_CODE = re.compile(r"&[A-Z]|&(&)")
_BOOLEANS = {"0": "FALSE", "1": "TRUE"}


def read(package: Package, page: int | None) -> str:
    return _Workbook(package).read(page)


class _Workbook:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._part = package.main_part("workbook")
        self._counts_from_1904 = is_true(attribute(self._part.root.find("workbookPr"), "date1904"))
        self._formats: dict[int, numbers.Format] = {}
        for styles in package.related(self._part, "styles"):
            self._formats = dict(enumerate(numbers.formats_of(styles.root)))
        self._strings: list[tuple[str, str]] = []
        for strings in package.related(self._part, "sharedStrings"):
            self._strings = [_string(item) for item in strings.root.iterfind("si")]
        self._shared_characters = 0
        self._positions = 0

    def read(self, page: int | None) -> str:
        sections = []
        for number, entry in markup.selected(self._part.root.findall("sheets/sheet"), page, "sheet"):
            sheet = self._package.part(self._part.target_of(entry))
            name = _unescaped(entry.get("name", ""))[: markup.LONGEST_NAME]
            content = markup.note(name, name) + self._table(sheet.root, name) + self._surroundings(sheet, name)
            if entry.get("state", "visible") != "visible":
                content = markup.aside(content)
            sections.append(markup.section(content, number))
        return "".join(sections)

    def _table(self, sheet: Element, name: str) -> str:
        cells = {}
        asides = []
        for position, cell, is_hidden in _cells(sheet):
            content, reading = self._value(cell)
            formula = markup.escaped(cell.findtext("f") or "")
            if formula and not cell.findtext("v") and not content:  # never computed, so a parser may give either
                content, formula = markup.doubtful(f"={formula}"), ""
            place = f"{name}!{position.address}"
            if is_hidden:
                asides.append(markup.paragraph(content, place))
            elif content.strip():
                cells[position] = markup.Cell(content, place)
            asides.append(markup.paragraph(reading, place))
            if formula:
                asides.append(markup.paragraph(f"={formula}", place))
        grid = Grid(cells)
        self._positions += grid.size
        markup.check_table_size(self._positions)
        for merged in sheet.iterfind("mergeCells/mergeCell"):
            grid.merge(merged.get("ref", ""))
        return grid.as_html() + markup.aside("".join(asides))

    def _value(self, cell: Element) -> tuple[str, str]:
        """A cell's content and its phonetic reading."""
        kind = cell.get("t", "n")
        if kind == "inlineStr" and (inline := cell.find("is")) is not None:
            return _string(inline)
        stored = cell.findtext("v")
        if not stored:
            return "", ""
        if kind == "s":
            return self._shared_string(integer(stored.strip(), -1))
        if kind in ("str", "inlineStr"):
            return _lines(stored), ""
        if kind == "n":
            format = self._formats.get(integer(cell.get("s"), 0), numbers.Format.GENERAL)
            return numbers.as_content(stored, format, counts_from_1904=self._counts_from_1904), ""
        if kind == "b":
            stored = _BOOLEANS.get(stored, stored)
        return markup.doubtful(markup.escaped(stored)), ""  # also an error, or a date that is stored as ISO

    def _shared_string(self, index: int) -> tuple[str, str]:
        if not 0 <= index < len(self._strings):
            raise WebbenchError("it refers to a shared string that is missing")
        content, reading = self._strings[index]
        # A small file can show one long string in every cell.
        self._shared_characters += len(content) + len(reading)
        if self._shared_characters > limits.OUTPUT_CHARS:
            raise LimitError(f"its cells hold more than {limits.OUTPUT_CHARS:,} characters")
        return content, reading

    def _surroundings(self, sheet: Part, name: str) -> str:
        """What a sheet has beside its cells."""
        blocks = []
        for drawing in self._package.related(sheet, "drawing"):
            blocks.append(shapes.read_all(drawing.root))
            blocks.append(attachments.read(self._package, drawing))
        blocks.append(attachments.read(self._package, sheet))
        for running in sheet.root.iterfind("headerFooter/*"):
            text = _STYLE_CODE.sub(r"\1", _unescaped(running.text or ""))
            text = _GAP_CODE.sub(lambda code: code[1] or " ", text)
            blocks.append(markup.note(text, f"{name}, header or footer"))
        return "".join(blocks)


def _cells(sheet: Element) -> Iterator[tuple[Position, Element, bool]]:
    """Each cell that has content, and whether it is hidden. One without an address follows the one before."""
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
    """The content of a plain or rich string, and its phonetic reading."""
    text = "".join(map(joined_text, item.iterchildren("t", "r")))
    reading = "".join(map(joined_text, item.iterchildren("rPh")))
    return _lines(text), _lines(reading)


def _lines(stored: str) -> str:
    lines = _LINE_END.split(_unescaped(stored))
    return markup.BREAK.join(map(markup.escaped, lines))


def _unescaped(stored: str) -> str:
    if "_x" not in stored:
        return stored
    units = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), stored)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
