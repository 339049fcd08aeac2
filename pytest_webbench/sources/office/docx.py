"""A Word document: its body, then its text boxes and notes, then all that is optional."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby

from ...errors import WebbenchError
from ..records import (
    LINE_BREAK,
    NOTES,
    RUNNING_FOOTER,
    RUNNING_HEADER,
    Paragraph,
    SourceBlock,
    SourceCell,
    TextRun,
)
from . import blocks, drawings
from .docx_numbering import Marker, WordNumbering
from .docx_runs import ParagraphRuns, RunReader, WordStyles
from .docx_structure import WordStructure
from .package import Element, Package, attribute, integer, is_on, is_true, joined_text, outermost, setting

_BLOCKS = ("p", "tbl", "altChunk")
_IN_A_DRAWING = ("txbxContent", "textpath", "docPr", "cNvPr", "imagedata", "p")
_MAY_LINK = ("hyperlink", "fldSimple", "fldChar", "footnoteReference", "endnoteReference")
_NOTES = ("footnote", "endnote")
_RUNNING_PARTS = {"header": RUNNING_HEADER, "footer": RUNNING_FOOTER}
_SEPARATORS = ("separator", "continuationSeparator", "continuationNotice")  # stored among the notes


# From a cell, its place and whether it is shown, to its content.
ReadCell = Callable[[Element, str, bool], list[SourceBlock]]


def read(package: Package, page: int | None) -> list[SourceBlock]:
    if page is not None:
        raise WebbenchError("a page of a DOCX file cannot be selected")
    try:
        return _DocumentReader(package).read()
    except RecursionError:
        raise WebbenchError("it is nested too deeply") from None


class _DocumentReader:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._part = package.main_part("document")
        definitions = []
        for styles in package.related(self._part, "styles"):
            definitions += styles.root.findall("style")
        self._styles = WordStyles(definitions)
        numbering = [part.root for part in package.related(self._part, "numbering")]
        self._numbering = WordNumbering(self._styles, numbering, self._part.root)
        self._structure = WordStructure(self._styles)
        self._addresses = self._part.addresses  # of the part that is being read
        self._is_in_the_body = False  # or in one of its tables
        self._counts: Counter[str] = Counter()
        self._references: dict[tuple[str, str], bool] = {}  # by a note's kind and id: whether it is hidden
        self._floats: list[SourceBlock] = []
        self._optional: list[SourceBlock] = []

    def read(self) -> list[SourceBlock]:
        body = self._flow(self._part.root, place="")
        for kind in _NOTES:
            self._add_notes(kind)
        optional = blocks.optional(self._optional)
        for kind, region in _RUNNING_PARTS.items():
            self._optional = []
            for part in self._package.related(self._part, kind):
                self._addresses = part.addresses
                self._flow(part.root, kind, is_hidden=True)
            optional += blocks.optional(self._optional, region)
        return body + self._floats + optional + drawings.read_attachments(self._package, self._part)

    def _next_place(self, noun: str) -> str:
        """Return the next place of a kind, such as "table 2"."""
        self._counts[noun] += 1
        return f"{noun} {self._counts[noun]}"

    def _flow(self, parent: Element, place: str, *, is_hidden: bool = False) -> list[SourceBlock]:
        """Return the blocks of the body, a note, a text box or a header. Without a `place`, paragraphs are numbered."""
        was_in_the_body, self._is_in_the_body = self._is_in_the_body, not place
        content = self._blocks(parent, place, RunReader(self._styles, self._addresses), is_hidden)
        self._is_in_the_body = was_in_the_body
        return content

    def _blocks(self, parent: Element, place: str, runs: RunReader, is_hidden: bool) -> list[SourceBlock]:
        """Return what is shown of some blocks. Their other text is added to the floating and the optional blocks."""
        shown = []
        for frame, elements in groupby(outermost(parent, _BLOCKS), key=_frame):
            content = self._blocks_of_frame(list(elements), place, runs, is_hidden)
            shown += blocks.floating(content) if frame else content
        return shown

    def _blocks_of_frame(
        self, elements: list[Element], place: str, runs: RunReader, is_hidden: bool
    ) -> list[SourceBlock]:
        """Return what is shown of neighbouring blocks that share a frame, or have none."""
        shown = []
        joined: list[TextRun] = []  # of paragraphs that are shown as one
        first_place = place
        for element, following in zip(elements, [*elements[1:], None], strict=True):
            if element.tag == "altChunk":
                raise WebbenchError("it embeds a document in another format")
            if element.tag == "tbl":
                shown += self._table(element, runs, is_hidden)
                if not place:
                    self._structure.interrupt_lists()
                continue
            own_place = place or self._next_place("paragraph")
            if not joined:
                first_place = own_place
            is_joined = bool(joined)
            may_have_links = is_joined or runs.is_in_a_field or any(True for _ in outermost(element, _MAY_LINK))
            paragraph_runs = self._paragraph(element, own_place, runs, is_hidden)
            own_runs = paragraph_runs.shown
            if joined and own_runs:
                joined.append(TextRun(LINE_BREAK, is_doubtful=True))
            joined += own_runs
            marker = self._count(element, own_runs, is_whole=not (is_hidden or is_joined))
            if following is None or following.tag != "p" or not _joins_the_next(element):
                records = blocks.paragraph(joined, first_place, may_have_links=may_have_links)
                if not (paragraph_runs.has_own_text or is_joined):  # a parser may drop a table of contents
                    shown += blocks.optional(records)
                    records = []
                for record in records:
                    assert isinstance(record, Paragraph)
                    record.automatic_number = marker.number if marker else None
                    # Parsers rightly flatten what is in a cell, a note or a text box.
                    shown.append(record if place or is_joined else self._structure.described(record, element, marker))
                if not place and (is_joined or not records):
                    self._structure.interrupt_lists()
                joined = []
        return shown

    def _count(self, paragraph: Element, runs: list[TextRun], *, is_whole: bool) -> Marker | None:
        """Count a paragraph in its list, and return its marker. Only the body's numbers are known."""
        if not runs and _is_end_deleted(paragraph):
            return None
        is_a_section_break = not runs and paragraph.find("pPr/sectPr") is not None
        is_sure = is_whole and not is_a_section_break and not _joins_the_next(paragraph)
        if not self._is_in_the_body:
            return self._numbering.uncounted(paragraph)
        return self._numbering.count(paragraph, is_sure=is_sure)

    def _paragraph(self, paragraph: Element, place: str, runs: RunReader, is_hidden: bool) -> ParagraphRuns:
        """Return a paragraph's runs, and keep its hidden ones and what is anchored in it."""
        paragraph_runs = runs.read(paragraph, is_hidden=is_hidden)
        self._optional += blocks.paragraph(paragraph_runs.hidden, place)
        for anchor, is_anchor_hidden in paragraph_runs.anchors:
            kind = str(anchor.tag).removesuffix("Reference")
            if kind in _NOTES:
                note = (kind, attribute(anchor, "id"))
                self._references[note] = is_anchor_hidden and self._references.get(note, True)
            else:
                self._add_drawing(anchor, place, is_anchor_hidden)
        return paragraph_runs

    def _table(self, table: Element, runs: RunReader, is_hidden: bool) -> list[SourceBlock]:
        def read_cell(cell: Element, place: str, is_shown: bool) -> list[SourceBlock]:
            return self._blocks(cell, place, runs, is_hidden or not is_shown)

        content = _read_table(table, self._next_place("table"), read_cell)
        if is_hidden:
            return []
        if table.find("tblPr/tblpPr") is not None:
            return blocks.floating(content)
        return content

    def _add_drawing(self, drawing: Element, place: str, is_hidden: bool) -> None:
        is_hidden = is_hidden or is_true(attribute(drawing.find("*/docPr"), "hidden"))
        for shape in drawing.iterfind("shape"):
            self._optional += drawings.alt_text(shape, place)
        for element in outermost(drawing, _IN_A_DRAWING):
            if element.tag == "txbxContent":
                content = self._flow(element, self._next_place("text box"), is_hidden=is_hidden)
                self._floats += blocks.floating(content)
            elif element.tag == "textpath":  # WordArt or a watermark, which is as much a picture as text
                self._optional += blocks.optional_text(attribute(element, "string"), place)
            elif element.tag == "p":  # in a pasted picture
                self._optional += blocks.optional_text(joined_text(element), place)
            else:
                self._optional += blocks.optional_text(attribute(element, "name"), place)
                self._optional += drawings.alt_text(element, place)

    def _add_notes(self, kind: str) -> None:
        """Add the footnotes or endnotes in the order of their references. One without a visible reference is optional."""
        notes = {}
        for part in self._package.related(self._part, f"{kind}s"):
            self._optional += drawings.read_attachments(self._package, part)
            self._addresses = part.addresses
            for note in part.root.iterfind(kind):
                if attribute(note, "type") not in _SEPARATORS:
                    notes[kind, attribute(note, "id")] = note
        for reference, is_hidden in list(self._references.items()):
            if not is_hidden and reference in notes:
                content = self._flow(notes.pop(reference), self._next_place(kind))
                self._floats += blocks.floating(content, NOTES)
        for note in notes.values():
            self._flow(note, kind, is_hidden=True)


def _frame(block: Element) -> dict[str, str]:
    """Return the settings of a paragraph's frame. Neighbours with the same settings share one."""
    frame = block.find("pPr/framePr")
    if frame is None or _is_drop_cap(block):
        return {}
    return dict(frame.items())


def _is_drop_cap(paragraph: Element) -> bool:
    return attribute(paragraph.find("pPr/framePr"), "dropCap") in ("drop", "margin")


def _joins_the_next(paragraph: Element) -> bool:
    """Return whether Word shows no break after a paragraph: its end is deleted or hidden, or it is a word's first letter."""
    return _is_end_deleted(paragraph) or is_on(paragraph.find("pPr/rPr/vanish")) or _is_drop_cap(paragraph)


def _is_end_deleted(paragraph: Element) -> bool:
    return paragraph.find("pPr/rPr/del") is not None or paragraph.find("pPr/rPr/moveFrom") is not None


# Tables, in which a merged cell is written again in each row that it covers.


def _read_table(table: Element, name: str, read_cell: ReadCell) -> list[SourceBlock]:
    """Return a table. Cells that are not shown are read too, since their text is optional."""
    builder = _RowBuilder(read_cell)
    for number, row in enumerate(outermost(table, ("tr",)), 1):
        place = f"{name}, row {number}"
        if row.find("trPr/del") is not None or is_on(row.find("trPr/hidden")):
            for cell in outermost(row, ("tc",)):
                read_cell(cell, place, False)
        else:
            builder.add_row(row, place)
    return blocks.table(builder.rows)


class _RowBuilder:
    def __init__(self, read_cell: ReadCell) -> None:
        self.rows: list[list[SourceCell]] = []
        self._read_cell = read_cell
        self._above: dict[int, SourceCell] = {}  # the cells that reach the last row, by their first column

    def add_row(self, row: Element, row_place: str) -> None:
        cells = []
        reaching = {}
        column = max(0, integer(setting(row, "trPr/gridBefore"), 0))
        if column:
            cells.append(SourceCell(colspan=column))
        for first, *continuations in _joined_cells(row):
            place = f"{row_place}, column {column + 1}"
            width = _width(first) + sum(map(_width, continuations))
            above = self._above.get(column)
            if above and above.colspan == width and _continues(first, "vMerge"):
                self._read_cell(first, place, False)
                above.rowspan += 1
                reaching[column] = above
            else:
                reaching[column] = SourceCell(self._read_cell(first, place, True), colspan=width)
                cells.append(reaching[column])
            for continuation in continuations:
                self._read_cell(continuation, place, False)
            column += width
        self.rows.append(cells)
        self._above = reaching


def _joined_cells(row: Element) -> list[list[Element]]:
    """Return each cell with those that continue it to the right, which is how old writers spell a span."""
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
