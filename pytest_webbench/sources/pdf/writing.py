"""A PDF's blocks as the records that a judge is built from."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise

from ...diff.characters import IS_WIDE
from ...document.character_classes import SUPERSCRIPTS
from ..records import (
    DECORATIONS,
    BoxedLine,
    Paragraph,
    Section,
    SourceBlock,
    SourceCell,
    SourceTable,
    TextRun,
    merge_runs,
)
from . import doubts
from .hyphens import HYPHENS, Hyphen, Spellings
from .layout import PdfPage
from .lines import PdfLine, is_apart, phrases_of
from .lists import number_of
from .margins import Marginal
from .paragraphs import PdfParagraph
from .structure import BodyType
from .tables import PdfCell, PdfTable
from .words import LINE_END_HYPHEN, Word

# From the baseline, in sizes of the line's type:
_HIGHEST_STRIKE = 0.6
_LOWEST_UNDERLINE = 0.4
_RAISED_DIGITS = str.maketrans({plain: raised for raised, plain in SUPERSCRIPTS.items() if plain.isdigit()})
_MARK = re.compile(r"\d{1,3}")


class RecordWriter:
    """Writes the blocks of a document's pages. The paragraphs of a flow stand together, where the first of them does."""

    def __init__(self, pages: list[PdfPage], marginals: dict[PdfLine, Marginal], body: BodyType) -> None:
        self._pages = {page.number: page for page in pages}
        self._marginals, self._body = marginals, body
        self._spellings = Spellings(phrase for page in pages for phrase in page.phrases)
        self._decorations = {page.number: _Decorations(page) for page in pages}
        self._last_table: PdfTable | None = None
        self._blocks: list[SourceBlock] = []
        self._flows: dict[object, list[SourceBlock]] = {None: self._blocks}

    def blocks(self) -> list[SourceBlock]:
        for page in self._pages.values():
            marginal = [phrase for phrase in page.phrases if phrase in self._marginals]
            above = [line for line in marginal if page.viewport.shown(line.on_page).bottom < 1 / 2]
            self._blocks += map(self._marginal, above)
            for block in page.blocks:
                if isinstance(block, PdfTable):
                    self._blocks += self._table(block)
                elif isinstance(block, PdfParagraph) and block.lines:
                    self._flow(block.flow).append(self._paragraph(block))
            self._blocks += (
                Section([self._plain(label.lines)], is_optional=True, floats=True) for label in page.labels
            )
            for box, text in page.annotations.values:
                line = BoxedLine([TextRun(text, emphasis=("unknown",))], page.viewport.edges(box), page.number)
                self._blocks.append(Section([Paragraph([line])], floats=True))
            self._blocks += (self._marginal(line) for line in marginal if line not in above)
        return self._blocks

    def _flow(self, flow: object) -> list[SourceBlock]:
        if flow not in self._flows:
            self._flows[flow] = []
            self._blocks.append(Section(self._flows[flow], floats=True))
        return self._flows[flow]

    def _marginal(self, line: PdfLine) -> Section:
        region, is_running = self._marginals[line]
        paragraph = self._plain([line])
        if is_running and line.size <= self._body.size:
            paragraph.kind = "prose"
        return Section([paragraph], is_optional=True, region=region, floats=True)

    def _table(self, table: PdfTable) -> Iterator[SourceBlock]:
        """Yield a sure table as one, and else each of its cells as a paragraph that may stand anywhere."""
        if not table.is_sure:
            yield from (Section([self._plain(phrases_of(cell.words))], floats=True) for cell in table.cells)
            return
        head = self._repeated_head(table)
        yield from (Section([self._plain(phrases_of(cell.words))], is_optional=True, floats=True) for cell in head)
        cells = table.cells[len(head) :]
        starts = {(cell.rows.start, cell.columns.start): cell for cell in cells}
        taken = {(row, column) for cell in cells for row in cell.rows for column in cell.columns}
        height, width = (max(indexes) + 1 for indexes in zip(*taken, strict=True))
        wrapped = _wrapped_rows(cells)
        rows = [
            [
                self._cell(starts[row, column], row in wrapped) if (row, column) in starts else SourceCell()
                for column in range(width)
                if (row, column) in starts or (row, column) not in taken
            ]
            for row in range(cells[0].rows.start, height)
        ]
        yield Section([SourceTable(rows)], floats=True)

    def _repeated_head(self, table: PdfTable) -> list[PdfCell]:
        """Return the first rows of a table, if the last one of the page before starts with them. It may go on in this one."""
        earlier, self._last_table = self._last_table, table
        if not earlier or earlier.cells[0].words[0].page != table.cells[0].words[0].page - 1:
            return []
        for cell, other in zip(table.cells, earlier.cells, strict=False):
            if [word.text for word in cell.words] != [word.text for word in other.words]:
                head = [first for first in table.cells if first.rows.start < cell.rows.start]
                return head if all(first.rows.stop <= cell.rows.start for first in head) else []
        return []

    def _cell(self, cell: PdfCell, is_in_a_wrapped_row: bool) -> SourceCell:
        paragraph = self._plain(phrases_of(cell.words))
        return SourceCell(
            [paragraph], len(cell.rows), len(cell.columns), cell.may_continue or is_in_a_wrapped_row, cell.may_join_left
        )

    def _paragraph(self, paragraph: PdfParagraph) -> Paragraph:
        record = self._plain(paragraph.lines)
        record.kind, record.level, record.is_title = paragraph.kind, paragraph.level, paragraph.is_title
        record.may_be_a_cell = paragraph.may_be_a_cell
        record.knows_lists = paragraph.knows_depth if paragraph.kind == "item" else not paragraph.may_be_in_a_list
        if paragraph.kind == "item":
            record.lists, record.number = paragraph.lists, number_of(paragraph)
            assert isinstance(record.parts[0], BoxedLine)
            record.parts[0].runs = _without_start(
                record.parts[0].runs, 0 if paragraph.bullet else len(paragraph.marker)
            )
        return record

    def _plain(self, lines: list[PdfLine]) -> Paragraph:
        """Return lines as a paragraph of no known kind, with the words whole that their ends break."""
        parts: list[TextRun | BoxedLine] = []
        for line, following in pairwise(lines):
            hyphen = self._spellings.hyphen_between(line, following)
            parts.append(self._line(line, hyphen))
            is_unspaced = IS_WIDE.match(line.text[-1]) and IS_WIDE.match(following.text)
            if hyphen is Hyphen.SUSPENDED or not (hyphen or is_unspaced):
                parts.append(TextRun(" "))
        parts.append(self._line(lines[-1], None))
        return Paragraph(parts, knows_digits=not self._pages[lines[0].page].is_recognised)

    def _line(self, line: PdfLine, hyphen: Hyphen | None) -> BoxedLine:
        page = self._pages[line.page]
        runs = self._runs(line, is_recognised=page.is_recognised)
        if hyphen or line.text[-1] in HYPHENS:
            runs = _with_hyphen_settled(runs, hyphen)
        return BoxedLine(
            runs,
            page.viewport.edges(line.on_page),
            line.page,
            is_gap_sure=line.is_gap_sure,
            breaks_a_word=hyphen not in (None, Hyphen.SUSPENDED),
            may_be_code=line.font.is_fixed_pitch and not self._body.font.is_fixed_pitch,
            decorations=self._decorations[line.page].of(line),
        )

    def _runs(self, line: PdfLine, *, is_recognised: bool) -> list[TextRun]:
        """Return a line's text as runs. A space has its neighbours' style if they share one, and is never doubtful."""
        runs: list[TextRun] = []
        previous = None
        for word, is_doubtful in zip(line.words, doubts.doubtful_words(line), strict=True):
            run = self._run(word, line, is_doubtful or is_recognised)
            if previous and is_apart(previous, word):
                last = runs[-1]
                if last.emphasis != run.emphasis or last.link != run.link:
                    runs += TextRun(" "), run
                elif last.is_doubtful or run.is_doubtful:
                    runs += TextRun(" ", False, run.emphasis, run.link), run
                else:
                    last.text += f" {run.text}"
            else:
                runs.append(run)
            previous = word
        return merge_runs(runs) if len(runs) > 1 else runs

    def _run(self, word: Word, line: PdfLine, is_doubtful: bool) -> TextRun:
        """Return a word with the emphasis that its font has and the body's has not."""
        font, body, text = word.font, self._body.font, word.text
        if LINE_END_HYPHEN in text:  # inside a line, a glyph has its code
            text = text.replace(LINE_END_HYPHEN, "-" if word is line.words[-1] else "\ufffd")
        emphasis: tuple[str, ...] = ()
        if word.size < line.size and line.is_raised(word):
            if _MARK.fullmatch(text):
                text = text.translate(_RAISED_DIGITS)
            else:
                emphasis += ("sup",)
        if font != body or font.is_bold or font.is_italic or word.link == "":
            emphasis += ("unknown",)
        if font.is_bold and not body.is_bold:
            emphasis += ("bold",)
        if font.is_italic and not body.is_italic and not font.is_for_mathematics:
            emphasis += ("italic",)
        return TextRun(text, is_doubtful, emphasis, word.link or "")


def _wrapped_rows(cells: list[PdfCell]) -> set[int]:
    """Return the rows that may be the rest of the row above: all their cells but the first may be."""
    rows = ((row, list(group)) for row, group in groupby(cells, lambda cell: cell.rows.start))
    return {row for row, in_row in rows if in_row[1:] and all(cell.may_continue for cell in in_row[1:])}


class _Decorations:
    """The shapes of a page that may strike out, underline or highlight its text."""

    def __init__(self, page: PdfPage) -> None:
        drawing = page.drawing
        shapes = [*drawing.rules, *drawing.fills, *drawing.curves, *page.annotations.text_markups]
        self._annotations = page.annotations.text_markups
        self._shapes = sorted((box for box in shapes if box.width > box.height), key=lambda box: box.top)
        self._tops = [shape.top for shape in self._shapes]

    def of(self, line: PdfLine) -> tuple[str, ...]:
        """Return the decorations that a line may have."""
        box, size = line.box, line.size
        if line.turns or (self._annotations and any(box.within(other).area for other in self._annotations)):
            return DECORATIONS
        first = bisect_left(self._tops, box.top - size / 2)
        last = bisect_left(self._tops, line.baseline + _LOWEST_UNDERLINE * size)
        found = set()
        for shape in self._shapes[first:last]:
            if (
                shape.right <= box.left
                or shape.left >= box.right
                or shape.bottom < line.baseline - _HIGHEST_STRIKE * size
            ):
                continue
            if shape.height > _LOWEST_UNDERLINE * size:
                found.add("mark")
            else:
                found.add("strikeout" if shape.bottom < line.baseline else "underline")
        return tuple(sorted(found)) if found else ()


def _without_start(runs: list[TextRun], size: int) -> list[TextRun]:
    """Return runs without their first characters."""
    rest = []
    for run in runs:
        rest.append(TextRun(run.text[size:], run.is_doubtful, run.emphasis, run.link))
        size = max(0, size - len(run.text))
    return rest


def _with_hyphen_settled(runs: list[TextRun], hyphen: Hyphen | None) -> list[TextRun]:
    """Return a line's runs with or without the hyphen that ends them. Where that is not sure, their end is doubtful."""
    *others, last = runs
    is_kept = hyphen not in (Hyphen.BREAKING, Hyphen.LIKELY_BREAKING)
    if not is_kept and len(last.text) == 1 and others:  # the hyphen has another font
        last = others.pop()
        last = TextRun(f"{last.text}-", last.is_doubtful, last.emphasis, last.link)
    text = last.text[:-1] + "-" * is_kept
    is_sure = hyphen in (Hyphen.BREAKING, Hyphen.OWN)
    head = TextRun(text[:-1], last.is_doubtful, last.emphasis, last.link)
    return [*others, head, TextRun(text[-1:], last.is_doubtful or not is_sure, last.emphasis, last.link)]
