"""Reading a PDF: its words, their layout on each page and the document's structure, as records."""

import math
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2

from ...errors import NoWitnessError, WebbenchError
from ...extractors.pages import page_index
from ..records import Picture, Reading
from . import doubts
from .accents import with_composed_accents
from .annotations import annotations_of
from .drawing import drawing_of
from .layout import PdfPage, lay_out
from .lines import PdfLine, phrases_of
from .margins import Marginal, PageMargins, find_marginals
from .objects import crop_box, objects_of
from .structure import find_structure
from .visibility import appearance_of, is_text_only_layer
from .words import LINE_END_HYPHEN, Appearance, Characters, PdfBox, Viewport, Visibility, box_around, words_of
from .writing import RecordWriter

_LETTER_AREA = 20  # square points that the smallest readable letter takes up, with its share of white space
_ANY_AMOUNT = 10**9  # letters
_WHOLE_PAGE = Picture((0, 0, 1, 1), _ANY_AMOUNT)


def read(data: bytes, page: int | None) -> Reading:
    """Return the records of one page or of all. The error says why the file is no witness."""
    all_pages = read_pages(data, page)
    pages = [page for page in all_pages if not page.is_garbage]
    marginals = find_marginals([PageMargins(page.phrases, page.viewport) for page in pages if page.phrases])
    for pdf_page in pages:
        for phrase in pdf_page.phrases:
            if not _is_surely_seen(phrase, pdf_page):
                marginals.setdefault(phrase, Marginal(None))
        lay_out(pdf_page, [phrase for phrase in pdf_page.phrases if phrase not in marginals])
    blocks = RecordWriter(pages, marginals, find_structure(pages)).blocks()
    hidden = " ".join(word.text for page in pages for word in page.hidden).replace(f"{LINE_END_HYPHEN} ", "")
    notes = [text for page in pages for text in page.annotations.other_texts]
    notes += (link.address for page in pages for link in page.annotations.links)
    pictures = {page.number: list(_pictures(page)) for page in all_pages}
    if page is not None:  # an extractor may not keep to the page
        pictures[pages[0].number].append(_WHOLE_PAGE)
    return Reading(blocks, hidden_text=hidden, other_text="\n".join(notes), pictures=pictures)


def read_pages(data: bytes, page: int | None) -> list[PdfPage]:
    """Return one page or all. The error says why the file is no witness."""
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            if document.get_formtype() == pypdfium2.raw.FORMTYPE_ACRO_FORM:
                document.init_forms()
            indexes = range(len(document)) if page is None else [page_index(page, len(document))]
            pages = [_read_page(document, index) for index in indexes]
            if not any(page.phrases for page in pages) and all(map(is_text_only_layer, document)):
                pages = [_read_page(document, index, is_text_only=True) for index in indexes]
    except pypdfium2.PdfiumError as error:
        raise WebbenchError(_why_unreadable(error)) from None
    if not any(page.phrases for page in pages):
        raise NoWitnessError("it shows no text" if any(page.hidden for page in pages) else "it has no text layer")
    if not any(page.phrases and not page.is_garbage for page in pages):
        raise NoWitnessError("its text layer is garbage")
    return pages


def _why_unreadable(error: Exception) -> str:
    """pypdfium2 4 gives pdfium's error code only as words of its message."""
    if any(cause in str(error).lower() for cause in ("password", "security")):
        return "it is encrypted"
    return "it is not a PDF that can be read"


def _read_page(document: Any, index: int, *, is_text_only: bool = False) -> PdfPage:
    with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
        parts = objects_of(page)
        drawing = drawing_of(parts)
        annotations = annotations_of(page, document.formenv)
        viewport = Viewport.of(crop_box(page), page.get_rotation())
        characters = Characters(text_page)
        text = with_composed_accents(characters, characters.text())
        if not all(page.get_size()):  # its crop box lies outside it
            appearance = Appearance(dict.fromkeys(range(len(text)), Visibility.HIDDEN), {})
        elif is_text_only:
            appearance = Appearance(dict.fromkeys(range(len(text)), Visibility.PICTURED), {})
        else:
            appearance = appearance_of(page, parts, characters, text)
        words = words_of(characters, text, appearance, annotations.links, index + 1)
    hidden = [word for word in words if word.visibility is Visibility.HIDDEN]
    phrases = phrases_of(word for word in words if word.visibility is not Visibility.HIDDEN)
    phrases = [phrase for phrase in phrases if _is_on_the_page(viewport.shown(phrase.on_page))]
    is_recognised, is_garbage = bool(phrases) and doubts.is_recognised(words), doubts.is_garbage(phrases)
    return PdfPage(index + 1, viewport, phrases, hidden, drawing, annotations, is_recognised, is_garbage)


def _is_on_the_page(shown: PdfBox) -> bool:
    return shown.right > 0 and shown.bottom > 0 and shown.left < 1 and shown.top < 1


def _is_surely_seen(line: PdfLine, page: PdfPage) -> bool:
    """Return whether a reader surely sees a line, as type or in a scan."""
    return line.visibility is Visibility.VISIBLE or (line.visibility is Visibility.PICTURED and page.is_recognised)


def _pictures(page: PdfPage) -> Iterator[Picture]:
    """Yield where a page may show text that its text layer lacks. Of a scan that is the area of its recognised text."""
    drawing, edges = page.drawing, page.viewport.edges
    if page.is_garbage:
        yield _WHOLE_PAGE
    elif page.is_recognised:
        yield Picture(edges(box_around(phrase.on_page for phrase in page.phrases)), _ANY_AMOUNT)
    else:
        for box in (*drawing.pictures, *drawing.curves, *drawing.dots):
            yield Picture(edges(box), math.ceil(box.area / _LETTER_AREA))
    for phrase in page.phrases:
        if doubts.is_unmapped(phrase.text):
            yield Picture(edges(phrase.on_page), len(phrase.text))
