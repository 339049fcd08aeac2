"""A PDF's text layer as HTML, in the terms that `converted.py` gives."""

from collections.abc import Iterator
from contextlib import closing
from html import escape
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2

from ...errors import WebbenchError
from ...extractors.pages import page_index
from . import doubts
from .lines import Line, lines_of
from .margins import set_margins_aside
from .visibility import hidden_or_unsure, is_text_only_layer
from .words import LINE_END_HYPHEN, Visibility, Word, as_shown, text_of, words_of


class PdfPage(NamedTuple):
    number: int
    lines: list[Line]
    hidden: list[Word]
    is_recognised: bool
    is_garbage: bool


def as_html(data: bytes, page: int | None) -> str:
    """Of one page, or of all. The error says why the file is no witness."""
    return "".join(part for read in read_pages(data, page) for part in _written(read))


def read_pages(data: bytes, page: int | None) -> list[PdfPage]:
    """Return one page or all, without those whose text is garbage. The error says why the file is no witness."""
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            indexes = range(len(document)) if page is None else [page_index(page, len(document))]
            pages = [_read(document[index], index + 1) for index in indexes]
            if not any(page.lines for page in pages) and all(map(is_text_only_layer, document)):
                pages = [_read(document[index], index + 1, is_text_only=True) for index in indexes]
    except pypdfium2.PdfiumError as error:
        raise WebbenchError(_why_unreadable(error)) from None
    if not any(page.lines for page in pages):
        raise WebbenchError("it shows no text" if any(page.hidden for page in pages) else "it has no text layer")
    pages = [page for page in pages if not page.is_garbage]
    if not any(page.lines for page in pages):
        raise WebbenchError("its text layer is garbage")
    set_margins_aside([page.lines for page in pages if page.lines])
    for read in pages:
        for line in read.lines:
            line.is_aside |= not _is_sure(line, read)
    return pages


def _why_unreadable(error: Exception) -> str:
    """pypdfium2 4 gives pdfium's error code only as words of its message."""
    if any(cause in str(error).lower() for cause in ("password", "security")):
        return "it is encrypted"
    return "it is not a PDF that can be read"


def _read(page: Any, number: int, *, is_text_only: bool = False) -> PdfPage:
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


def _is_on_the_page(line: Line) -> bool:
    box = line.shown
    return box.right > 0 and box.bottom > 0 and box.left < 1 and box.top < 1


def _is_sure(line: Line, page: PdfPage) -> bool:
    """Return whether a reader surely sees a line, as type or in a scan."""
    return line.visibility is Visibility.VISIBLE or (line.visibility is Visibility.PICTURED and page.is_recognised)


def _written(page: PdfPage) -> Iterator[str]:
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
    if page.hidden:
        hidden = " ".join(word.text for word in page.hidden).replace(f"{LINE_END_HYPHEN} ", "")
        yield f"<template>{escape(hidden)}</template>"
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
