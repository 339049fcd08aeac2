"""A PDF's text layer as HTML, in the terms that `converted.py` gives."""

from collections.abc import Iterator
from contextlib import closing
from html import escape
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from ...errors import WebbenchError
from ...extractors.pages import page_index
from . import doubts
from .lines import Line, lines_of
from .margins import set_margins_aside
from .words import LINE_END_HYPHEN, as_shown, words_of


class _Page(NamedTuple):
    number: int
    lines: list[Line]
    is_recognised: bool
    is_garbage: bool


def as_html(data: bytes, page: int | None) -> str:
    """Of one page, or of all. The error says why the file is no witness."""
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            indexes = range(len(document)) if page is None else [page_index(page, len(document))]
            pages = [_read(document[index], index + 1) for index in indexes]
    except pypdfium2.PdfiumError as error:
        if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise WebbenchError("it is encrypted") from None
        raise WebbenchError("it is not a PDF that can be read") from None
    if not any(page.lines for page in pages):
        raise WebbenchError("it has no text layer")
    pages = [page for page in pages if page.lines and not page.is_garbage]
    if not pages:
        raise WebbenchError("its text layer is garbage")
    set_margins_aside([page.lines for page in pages])
    return "".join(part for page in pages for part in _written(page))


def _read(page: Any, number: int) -> _Page:
    text_page = page.get_textpage()
    lines = lines_of(words_of(text_page))
    for line in lines:
        line.shown = as_shown(line.on_page, page)
    lines = [line for line in lines if _is_on_the_page(line)]
    read = _Page(number, lines, bool(lines) and doubts.is_recognised(page), doubts.is_garbage(lines))
    text_page.close()
    page.close()
    return read


def _is_on_the_page(line: Line) -> bool:
    box = line.shown
    return box.right > 0 and box.bottom > 0 and box.left < 1 and box.top < 1


def _written(page: _Page) -> Iterator[str]:
    yield f'<section data-page="{page.number}"'
    yield " data-recognised>" if page.is_recognised else ">"
    previous = None
    for is_aside, lines in groupby(page.lines, lambda line: line.is_aside):
        yield "<aside><p>" if is_aside else "<div><p>"
        for line in lines:
            if not previous or not previous.text.endswith(LINE_END_HYPHEN):
                yield "</p><p>" if line.opens_paragraph else " "
            yield '<data data-box="{:.3f} {:.3f} {:.3f} {:.3f}">'.format(*line.shown)
            yield from _words(line, doubts.doubtful_words(line, previous), is_all_doubtful=page.is_recognised)
            yield "</data>"
            previous = line
        yield "</p></aside>" if is_aside else "</p></div>"
    yield "</section>"


def _words(line: Line, doubtful: list[bool], *, is_all_doubtful: bool) -> Iterator[str]:
    for index, word in enumerate(line.words):
        if index and _is_apart(line, index):
            yield " "
        text = escape(word.text.replace(LINE_END_HYPHEN, ""))
        if doubtful[index] or is_all_doubtful:
            text = f'<span class="doubtful">{text}</span>'
        yield text


def _is_apart(line: Line, index: int) -> bool:
    """pdfium starts a new line at a raised or lowered sign, also where that touches its neighbour."""
    previous, word = line.words[index - 1].upright, line.words[index]
    return word.is_spaced or word.upright.left - previous.right > previous.height / 8
