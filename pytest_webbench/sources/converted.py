"""A PDF or an Office file as a judge, built from the records of its reader."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, cast

from ..diff.flat import BOXED_LINE, DOUBTFUL, NO_MARKS, Marks
from ..document import Document
from ..document.builder import fill_cell
from ..document.inline import InlineBuilder
from ..document.model import BREAK, Block, Cell, Item, Node, Table, Text
from ..document.placeholders import without_placeholders
from .model import Role, SourceText
from .records import (
    LINE_BREAK,
    BoxedLine,
    Paragraph,
    Reading,
    Section,
    SourceBlock,
    SourceCell,
    SourceTable,
    TextRun,
    walk,
)
from .searching import Haystack

Blank = Callable[[str], str]  # takes the masked values out of a text

_ADDRESS = re.compile(r"\w[.@:/]+\w|\d{3}")  # of a site, a mailbox or a telephone
# A table past one of these only lays out its text, so a parser may rightly write it as paragraphs.
_FEWEST_DATA_CELLS = 2
_LONGEST_DATA_CELL = 2000  # characters
_MOST_DATA_CELL_PARAGRAPHS = 2


class _Setting(NamedTuple):
    """What the sections around a paragraph say of it."""

    is_optional: bool = False
    region: str | None = None
    floating: Section | None = None  # the innermost section that floats
    page: int | None = None

    def inside(self, section: Section) -> "_Setting":
        return _Setting(
            self.is_optional or section.is_optional,
            section.region or self.region,
            section if section.floats else self.floating,
            section.page or self.page,
        )


class _SetParagraph(NamedTuple):
    paragraph: Paragraph
    setting: _Setting


_NO_PARAGRAPH = _SetParagraph(Paragraph([]), _Setting())


class _TreeBuilder:
    """Makes a document's tree from records, and remembers the record of each block, cell and line."""

    def __init__(self, blank: Blank | None) -> None:
        self._blank = blank
        self._inline = InlineBuilder()
        self.paragraphs: dict[Text, _SetParagraph] = {}
        self.lines: dict[str, BoxedLine] = {}  # by the value of a line's mark
        self.cells: dict[Cell, SourceCell] = {}

    def nodes(self, blocks: Iterable[SourceBlock], setting: _Setting, *, is_in_cell: bool = False) -> list[Node]:
        nodes: list[Node] = []
        for block in blocks:
            if isinstance(block, Paragraph):
                nodes += self._paragraph(block, setting, is_in_cell=is_in_cell)
            elif isinstance(block, Section):
                nodes += self.nodes(block.blocks, setting.inside(block), is_in_cell=is_in_cell)
            elif _is_layout(block):
                nodes += self.nodes((inner for row in block.rows for cell in row for inner in cell.blocks), setting)
            else:
                table = Table()
                table.rows = [[self._cell(cell, setting) for cell in row] for row in block.rows]
                _cut_row_spans(table)
                if table.width:  # this also gives each cell its row and column
                    nodes.append(Block(kind="table", table=table))
        return nodes

    def _cell(self, record: SourceCell, setting: _Setting) -> Cell:
        cell = Cell(rowspan=record.rowspan, written_rowspan=record.rowspan, colspan=record.colspan)
        children = self.nodes(record.blocks, setting, is_in_cell=True)
        fill_cell(cell, children)
        self.cells[cell] = record
        if children and not cell.children:  # the cell stands for its only paragraph
            self.paragraphs[cell] = self.paragraphs.pop(cast(Block, children[0]))
        return cell

    def _paragraph(self, paragraph: Paragraph, setting: _Setting, *, is_in_cell: bool) -> list[Block]:
        for part in paragraph.parts:
            if isinstance(part, BoxedLine):
                self._add_line(part)
            else:
                self._add_run(part)
        text = self._inline.take(honours_any_pair=is_in_cell)
        if not text.text:
            return []
        block = Block(text.text, text.spans)
        if paragraph.kind == "heading":
            block.kind, block.level = "heading", paragraph.level
        elif paragraph.kind == "item":
            block.lists, block.item = paragraph.lists, Item(paragraph.number, first=paragraph.number == 1)
        self.paragraphs[block] = _SetParagraph(paragraph, setting)
        return [block]

    def _add_line(self, line: BoxedLine) -> None:
        number = str(len(self.lines))
        self.lines[number] = line
        self._inline.open(BOXED_LINE, number)
        for run in line.runs:
            self._add_run(run)
        self._inline.close()

    def _add_run(self, run: TextRun) -> None:
        """Add a run. Typed TeX is read as a formula, as it will be in an output."""
        styles = (*run.emphasis, DOUBTFUL) if run.is_doubtful else run.emphasis
        if run.link:
            styles += ("link",)
        for style in styles:
            self._inline.open(style, run.link if style == "link" else "")
        lines = without_placeholders(run.text).split(LINE_BREAK)
        self._inline.add_with_formulas(BREAK.join(map(self._blank, lines) if self._blank else lines), None)
        for _ in styles:
            self._inline.close()


def _is_layout(grid: SourceTable) -> bool:
    """Return whether a table only places its text, and holds no data."""
    cells = [cell for row in grid.rows for cell in row]
    return len(cells) < _FEWEST_DATA_CELLS or not all(map(_is_data_cell, cells))


def _is_data_cell(cell: SourceCell) -> bool:
    paragraphs = characters = 0
    for block in walk(cell.blocks):
        if isinstance(block, SourceTable):
            return False
        if isinstance(block, Paragraph):
            paragraphs += 1
            characters += len(block.text)
    return paragraphs <= _MOST_DATA_CELL_PARAGRAPHS and characters <= _LONGEST_DATA_CELL


def _cut_row_spans(table: Table) -> None:
    """Cut the row spans that reach past a table's end."""
    for index, row in enumerate(table.rows):
        for cell in row:
            cell.rowspan = min(cell.rowspan, len(table.rows) - index)


def may_be_linked(text: str, target: str) -> bool:
    """Return whether a parser may link a text that has no link: an address, or a heading to its own anchor."""
    return str(target).startswith("#") or bool(_ADDRESS.search(text))


class ConvertedText(SourceText):
    """What PDFs and Office files share: optional blocks, doubtful stretches, and no markup that an output could copy."""

    has_markup = False
    has_free_layout = True

    def __init__(self, reading: Reading, blank: Blank | None = None) -> None:
        builder = _TreeBuilder(blank)
        super().__init__(Document.of_tree(builder.nodes(reading.blocks, _Setting())))
        self._has_all_text = reading.has_all_text
        self._hidden_text = blank(reading.hidden_text) if blank else reading.hidden_text
        self._line_records, self._cell_records = builder.lines, builder.cells
        # These marks are taken out, since an output is not meant to have them.
        self._doubts = self.flat.marks.pop(DOUBTFUL, NO_MARKS)
        self._lines = self.flat.marks.pop(BOXED_LINE, NO_MARKS)
        blocks = self.flat.text_blocks
        edges = pairwise([*(block.start for block in blocks), len(self.flat.text)])
        paragraphs = (builder.paragraphs[block.text] for block in blocks)
        # Each paragraph's stretch takes in the gap after it.
        self._paragraphs = Marks([(*edge, paragraph) for edge, paragraph in zip(edges, paragraphs, strict=True)])

    def _paragraph_at(self, position: int) -> _SetParagraph:
        """Return the paragraph at a position, or the nearest one if that is outside the text."""
        return self._paragraphs.at(max(0, min(position, len(self.flat.text) - 1))) or _NO_PARAGRAPH

    def _page_at(self, position: int) -> int | None:
        return self._paragraph_at(position).setting.page

    def _previous_character(self, position: int) -> int:
        """Return the position of the last character before a position that is no white space."""
        return max(0, self.flat.previous_character(position))

    @cached_property
    def roles(self) -> Marks:
        paragraphs = self._paragraphs.stretches
        return Marks([(start, stop, Role.OPTIONAL) for start, stop, (_, setting) in paragraphs if setting.is_optional])

    @cached_property
    def regions(self) -> Marks:
        paragraphs = self._paragraphs.stretches
        return Marks([(start, stop, setting.region) for start, stop, (_, setting) in paragraphs if setting.region])

    @cached_property
    def pages(self) -> Marks:
        paragraphs = self._paragraphs.stretches
        return Marks([(start, stop, setting.page) for start, stop, (_, setting) in paragraphs if setting.page])

    @cached_property
    def unseen(self) -> Haystack:
        return self.shown

    def may_picture(self, text: str, between: range) -> bool:
        return not self._has_all_text

    def is_doubtful(self, stretch: range) -> bool:
        return bool(self._doubts.within(stretch))

    def knows_digits(self, position: int) -> bool:
        return self._paragraph_at(position).paragraph.knows_digits
