"""Reading a PDF's text layer: its words and lines with their boxes, and the records that they make."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2

from ...errors import NoWitnessError, WebbenchError
from ...extractors.pages import page_index
from ..records import BoxedLine, Paragraph, Reading, Section, SourceBlock, TextRun, merge_runs
from . import doubts
from .layout import PdfLine, lines_of, mark_margins
from .visibility import hidden_or_unsure, is_text_only_layer
from .words import LINE_END_HYPHEN, Visibility, Word, as_shown, text_of, words_of

_BOX_DIGITS = 3
_WIDEST_KERNING = 1 / 8  # of the type's height; a wider gap parts two words


class PdfPage(NamedTuple):
    """The lines that a page shows, and the words that it hides."""

    number: int
    lines: list[PdfLine]
    hidden: list[Word]
    is_recognised: bool  # its text was read from a scan
    is_garbage: bool


def read(data: bytes, page: int | None) -> Reading:
    """Return the records of one page or of all. The error says why the file is no witness."""
    pages = read_pages(data, page)
    sections: list[SourceBlock] = [Section(list(_paragraphs(page)), page=page.number) for page in pages]
    hidden = " ".join(word.text for page in pages for word in page.hidden).replace(f"{LINE_END_HYPHEN} ", "")
    return Reading(sections, has_all_text=False, hidden_text=hidden)


def read_pages(data: bytes, page: int | None) -> list[PdfPage]:
    """Return one page or all, without those whose text is garbage. The error says why the file is no witness."""
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            indexes = range(len(document)) if page is None else [page_index(page, len(document))]
            pages = [_read_page(document[index], index + 1) for index in indexes]
            if not any(page.lines for page in pages) and all(map(is_text_only_layer, document)):
                pages = [_read_page(document[index], index + 1, is_text_only=True) for index in indexes]
    except pypdfium2.PdfiumError as error:
        raise WebbenchError(_why_unreadable(error)) from None
    if not any(page.lines for page in pages):
        raise NoWitnessError("it shows no text" if any(page.hidden for page in pages) else "it has no text layer")
    pages = [page for page in pages if not page.is_garbage]
    if not any(page.lines for page in pages):
        raise NoWitnessError("its text layer is garbage")
    mark_margins([page.lines for page in pages if page.lines])
    for pdf_page in pages:
        for line in pdf_page.lines:
            line.is_optional |= not _is_sure(line, pdf_page)
    return pages


def _why_unreadable(error: Exception) -> str:
    """pypdfium2 4 gives pdfium's error code only as words of its message."""
    if any(cause in str(error).lower() for cause in ("password", "security")):
        return "it is encrypted"
    return "it is not a PDF that can be read"


def _read_page(page: Any, number: int, *, is_text_only: bool = False) -> PdfPage:
    text_page = page.get_textpage()
    text = text_of(text_page)
    if is_text_only:
        visibilities = dict.fromkeys(range(len(text)), Visibility.PICTURED)
    else:
        visibilities = hidden_or_unsure(page, text_page, text)
    words = list(words_of(text_page, text, visibilities))
    hidden = [word for word in words if word.visibility is Visibility.HIDDEN]
    lines = lines_of(word for word in words if word.visibility is not Visibility.HIDDEN)
    for line in lines:
        line.shown = as_shown(line.on_page, page)
    lines = [line for line in lines if _is_on_the_page(line)]
    text_page.close()
    page.close()
    return PdfPage(number, lines, hidden, doubts.is_recognised(words), doubts.is_garbage(lines))


def _is_on_the_page(line: PdfLine) -> bool:
    box = line.shown
    return box.right > 0 and box.bottom > 0 and box.left < 1 and box.top < 1


def _is_sure(line: PdfLine, page: PdfPage) -> bool:
    """Return whether a reader surely sees a line, as type or in a scan."""
    return line.visibility is Visibility.VISIBLE or (line.visibility is Visibility.PICTURED and page.is_recognised)


def _paragraphs(page: PdfPage) -> Iterator[SourceBlock]:
    """Yield a page's paragraphs. An optional one is in a section, which has the region of its longest line."""
    previous = None
    for lines in _lines_by_paragraph(page.lines):
        parts: list[TextRun | BoxedLine] = []
        for line in lines:
            if parts and not _ends_inside_a_word(previous):
                parts.append(TextRun(" "))
            parts.append(_boxed_line(line, previous, is_all_doubtful=page.is_recognised))
            previous = line
        paragraph = Paragraph(parts, knows_digits=not page.is_recognised)
        if lines[0].is_optional:
            longest = max(lines, key=lambda line: len(line.text))
            yield Section([paragraph], is_optional=True, region=longest.region)
        else:
            yield paragraph


def _lines_by_paragraph(lines: list[PdfLine]) -> list[list[PdfLine]]:
    """Group lines into paragraphs. None is optional only in part, and a hyphenated word holds its lines together."""
    paragraphs: list[list[PdfLine]] = []
    previous = None
    for line in lines:
        has_same_role = previous is not None and previous.is_optional == line.is_optional
        if not has_same_role or (line.opens_paragraph and not _ends_inside_a_word(previous)):
            paragraphs.append([])
        paragraphs[-1].append(line)
        previous = line
    return paragraphs


def _ends_inside_a_word(line: PdfLine | None) -> bool:
    return line is not None and line.words[-1].text.endswith(LINE_END_HYPHEN)


def _boxed_line(line: PdfLine, previous: PdfLine | None, *, is_all_doubtful: bool) -> BoxedLine:
    doubtful = doubts.doubtful_words(line, previous)
    runs = []
    for index, word in enumerate(line.words):
        if index and _is_apart(line, index):
            runs.append(TextRun(" "))
        runs.append(TextRun(word.text.replace(LINE_END_HYPHEN, ""), doubtful[index] or is_all_doubtful))
    left, top, right, bottom = (round(edge, _BOX_DIGITS) for edge in line.shown)
    return BoxedLine(merge_runs(runs), (left, top, right, bottom))


def _is_apart(line: PdfLine, index: int) -> bool:
    """pdfium starts a new line at a raised or lowered sign, also where that touches its neighbour."""
    previous, word = line.words[index - 1].upright, line.words[index]
    return word.is_spaced or word.upright.left - previous.right > _WIDEST_KERNING * previous.height
