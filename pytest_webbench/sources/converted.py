"""A PDF or an Office file as a judge, built from the records of its reader."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..diff.characters import words_in
from ..diff.flat import BOXED_LINE, DOUBTFUL, NO_MARKS, Marks
from ..diff.model import BREAKS, CELLS, COLUMN, SPACING, MarkupChange
from ..diff.ranges import at
from ..document import Document
from ..document.builder import fill_cell
from ..document.inline import InlineBuilder
from ..document.model import BREAK, Block, Cell, Item, Node, Table, Text, texts_of
from ..document.placeholders import without_placeholders
from .model import CellValue, Role, SourceText
from .place import Place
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

_EMPHASIS = ("bold", "italic", "underline", "strikeout", "sup", "sub")
_STRUCTURE = ("heading", "heading start", "list", "item", "quote")
_NOT_IN_PROSE = ("bold", "italic")
_ADDRESS = re.compile(r"\w[.@:/]+\w|\d{3}")  # of a site, a mailbox or a telephone, which a parser may link
_BOX_DIGITS = 3
_FULL_LINE_WORDS = 5
_WORD_LETTERS = 3
_LOWER_WORD = re.compile(r"[^\W\d][\w ]")  # and not the letter of a list item
_JOINT_OF_TWO_WORDS = re.compile(r"[a-z]\d|\d[A-Z][a-z]")
_TWO_WORDS = re.compile(f"[a-zA-Z]{{{_WORD_LETTERS}}} [a-z]{{{_WORD_LETTERS}}}")
# A table past one of these only lays out its text, so a parser may rightly write it as paragraphs.
_FEWEST_DATA_CELLS = 2
_LONGEST_DATA_CELL = 2000  # characters
_MOST_DATA_CELL_PARAGRAPHS = 2


class _Edges(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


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
        self.boxes: dict[str, _Edges] = {}  # by the value of a line's mark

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
        if children and not cell.children:  # the cell stands for its only paragraph
            self.paragraphs[cell] = self.paragraphs.pop(texts_of(children)[0])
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
        if paragraph.kind == "heading":  # its level is not known, nor an item's depth or number
            block.kind, block.level = "heading", 1
        elif paragraph.kind == "item":
            block.lists, block.item = (False,), Item(None, first=False)
        self.paragraphs[block] = _SetParagraph(paragraph, setting)
        return [block]

    def _add_line(self, line: BoxedLine) -> None:
        number = str(len(self.boxes))
        self.boxes[number] = _Edges(*line.box)
        self._inline.open(BOXED_LINE, number)
        for run in line.runs:
            self._add_run(run)
        self._inline.close()

    def _add_run(self, run: TextRun) -> None:
        """Add a run. Typed TeX is read as a formula, as it will be in an output."""
        styles = (*run.emphasis, DOUBTFUL) if run.is_doubtful else run.emphasis
        for style in styles:
            self._inline.open(style)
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


class ConvertedText(SourceText):
    """What PDFs and Office files share: optional blocks, doubtful stretches, and no markup that an output could copy."""

    has_markup = False
    has_free_layout = True

    def __init__(self, reading: Reading, blank: Blank | None = None) -> None:
        builder = _TreeBuilder(blank)
        super().__init__(Document.of_tree(builder.nodes(reading.blocks, _Setting())))
        self.has_all_text = reading.has_all_text
        self._hidden_text = blank(reading.hidden_text) if blank else reading.hidden_text
        self._boxes = builder.boxes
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
    def unseen(self) -> Haystack:
        return self.shown

    def is_doubtful(self, stretch: range) -> bool:
        return bool(self._doubts.within(stretch))

    def knows_digits(self, position: int) -> bool:
        return self._paragraph_at(position).paragraph.knows_digits


class OfficeText(ConvertedText):
    """A Word document, a presentation or a workbook."""

    @cached_property
    def cell_values(self) -> list[CellValue]:
        values = []
        for start, stop, (paragraph, _) in self._paragraphs.stretches:
            if paragraph.writings or paragraph.is_stale:
                stretch = self.flat.trimmed(range(start, stop))
                writings = frozenset([self.flat.text_of(stretch), *paragraph.writings])
                values.append(CellValue(stretch, writings, paragraph.is_stale))
        return values

    def is_sure_of(self, change: MarkupChange) -> bool:
        """Return whether the change is to a run's own emphasis, or to the content's known structure, links or gaps."""
        position = change.old.start
        kind = self._paragraph_at(position).paragraph.kind
        if change.name in _EMPHASIS:  # where it has none, a style may give it
            return bool(self.flat.mark(change.name, position)) or (kind == "prose" and change.name in _NOT_IN_PROSE)
        if self.roles.at(position):
            return False
        if change.name in _STRUCTURE:
            if change.old_value:
                return kind is not None and not change.new_value
            return kind == "prose"
        if change.name == "link":
            return self._has_no_link(change)
        if change.name == "table":  # an output may rightly add one, for a table that only lays out its text
            return bool(change.old_value) and not change.new_value
        if change.name not in (SPACING, BREAKS, CELLS, COLUMN):
            return False
        return not self.is_doubtful(range(self._previous_character(position), position + 1))

    def _has_no_link(self, change: MarkupChange) -> bool:
        """Return whether an output's link is made up. It may rightly link an address, or a heading to its own anchor."""
        if self._paragraph_at(change.old.start).paragraph.may_have_links or str(change.new_value).startswith("#"):
            return False
        return not _ADDRESS.search(self.flat.text_of(change.old))

    def is_sure_of_order(self, first: int, second: int) -> bool:
        """Return whether both positions are content, and on two pages or in one flow of text."""
        one, other = self._paragraph_at(first).setting, self._paragraph_at(second).setting
        if one.is_optional or other.is_optional:
            return False
        return one.page != other.page or one.floating is other.floating

    def place(self, stretch: range) -> Place:
        paragraph, setting = self._paragraph_at(stretch.start)
        return Place(paragraph.place or None, page=setting.page)


class PdfText(ConvertedText):
    """A PDF's text layer, in which each line has a box."""

    @cached_property
    def _hidden_words(self) -> str:
        return _spaced_words(self._hidden_text)

    def hides(self, text: str) -> bool:
        if not words_in(text) or _spaced_words(text) not in self._hidden_words:
            return False
        return self.shown.has(text) is False

    def is_sure_of(self, change: MarkupChange) -> bool:
        """Return whether the page shows that words part here, or that prose goes on or ends. Cells are not known."""
        position = change.old.start
        if self.roles.at(position):
            return False
        previous = self._previous_character(position)
        if change.name == SPACING:
            return self._knows_the_spacing(previous, position)
        if change.name != BREAKS or self.roles.at(previous):
            return False
        if self.flat.opens_line(position):
            return self._ends_a_paragraph(previous, position)
        return self._goes_on(previous, position)

    def is_sure_of_order(self, first: int, second: int) -> bool:
        """Return whether two positions are in one line, with nothing doubtful between them."""
        if self.is_doubtful(range(min(first, second), max(first, second) + 1)):
            return False
        return self._are_in_one_line(first, second)

    def _are_in_one_line(self, first: int, second: int) -> bool:
        line = self._lines.at(first)
        return line is not None and line == self._lines.at(second)

    def _knows_the_spacing(self, previous: int, position: int) -> bool:
        """Return whether a gap, or its absence, is sure. Beside a sign it is not; between two long words it always is."""
        text = self.flat.text
        if _TWO_WORDS.match(text, max(0, previous - _WORD_LETTERS + 1)) and text[previous + 1] == " ":
            return True
        if self.is_doubtful(range(previous, position + 1)):
            return False
        if position == previous + 1 and self._may_be_two_words(position):
            return False
        return text[position].isalnum() and (text[previous].isalnum() or text[previous] in ".,;:")

    def _may_be_two_words(self, position: int) -> bool:
        """Return whether the text layer may lack a space before a position, as it does between close words or columns."""
        text = self.flat.text
        if _JOINT_OF_TWO_WORDS.match(text, position - 1) or (text[position - 1].islower() and text[position].isupper()):
            return True
        word = self._places.around(at(position), 0, 0)
        halves = words_in(text[word.start : position])[-1:] + words_in(text[position : word.stop])[:1]
        return len(halves) == 2 and all(len(half) > 1 and half.lower() in self._words for half in halves)

    @cached_property
    def _words(self) -> set[str]:
        return set(words_in(self.flat.text.lower()))

    def _goes_on(self, previous: int, position: int) -> bool:
        """Return whether a gap is in the middle of a sentence, and inside a line or after a full one."""
        text = self.flat.text
        if (
            not self._lines.at(previous)
            or not (text[previous].isalpha() or text[previous] == ",")
            or not _LOWER_WORD.match(text, position)
            or text[position].isupper()
        ):
            return False
        line = self.flat.text_of(self._lines.around(previous))
        return len(line.split()) >= _FULL_LINE_WORDS or self._are_in_one_line(previous, position)

    def _ends_a_paragraph(self, previous: int, position: int) -> bool:
        """Return whether a gap follows a sentence, with the next one below it and set off by white space."""
        text, above, below = self.flat.text, self._box(previous), self._box(position)
        if (
            text[previous] not in ".!?。！？"
            or text[position].islower()
            or not text[position].isalpha()
            or not above
            or not below
        ):
            return False
        is_below = above.bottom < below.top and below.left < above.right and above.left < below.right
        return is_below and self._page_at(previous) == self._page_at(position)

    def _box(self, position: int) -> _Edges | None:
        return self._boxes.get(self._lines.at(position))

    def place(self, stretch: range) -> Place:
        """Return a stretch's first page, and the box around its lines there."""
        page = self._page_at(stretch.start)
        boxes = set()
        for word in self.flat.words_in(stretch) or [range(stretch.start, stretch.start + 1)]:
            if self._page_at(word.start) != page:
                break
            boxes.add(self._box(word.start))
        edges = list(filter(None, boxes))
        if not page or not edges:
            return Place()
        lefts, tops, rights, bottoms = zip(*edges, strict=True)
        width, height = round(max(rights) - min(lefts), _BOX_DIGITS), round(max(bottoms) - min(tops), _BOX_DIGITS)
        return Place(page=page, bbox=(min(lefts), min(tops), width, height))


def _spaced_words(text: str) -> str:
    """Return the words of a text with a space on either side of each, so that a search finds only whole words."""
    return f" {' '.join(words_in(text))} "
