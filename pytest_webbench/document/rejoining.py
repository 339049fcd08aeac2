"""Outputs of one source, with the chunks of each joined as the others have those passages."""

from collections.abc import Sequence

from ..extraction import Chunk
from ..extraction.joining import ChunkedText, OtherText
from .document import Document

_ROUNDS = 2  # a wrong guess in one text hides the cuts beside it, until the first round has mended it


def rejoined(documents: Sequence[Document]) -> list[Document]:
    """Return the outputs so that two which differ only in their cuts have the same content.

    The first learns what the others know of its cuts, and then they all follow it.
    """
    chunked = [document.chunked for document in documents if document.chunked]
    if not chunked or len(documents) == 1:
        return list(documents)
    cites_pages = any(chunk.page is not None or chunk.label is not None for text in chunked for chunk in text.chunks)
    first, *others = (_with_pages_as_chunks(document, cites_pages=cites_pages) for document in documents)
    for _ in range(_ROUNDS):
        for other in others:
            first = _joined_like(first, other, takes_guesses=False)
        others = [_joined_like(other, first, takes_guesses=True) for other in others]
        if all(other.content == first.content for other in others):
            break
    return [first, *others]


def _with_pages_as_chunks(document: Document, *, cites_pages: bool) -> Document:
    """Return an output with a chunk for each page. A splitter may have given as many strings as there are pages."""
    if document.chunked or not document.parts:
        return document
    pages = document.parts.items
    chunks = [Chunk(document.content[span.start : span.stop], page if cites_pages else None) for span, page, _ in pages]
    return Document.of_chunks(ChunkedText(chunks), document.format)


def _joined_like(document: Document, other: Document, *, takes_guesses: bool) -> Document:
    if not document.chunked:
        return document
    text = OtherText(other.content, other.parts.cuts if other.parts else ())
    chunked = document.chunked.joined_like(text, takes_guesses=takes_guesses)
    return document if chunked is document.chunked else Document.of_chunks(chunked, document.format)
