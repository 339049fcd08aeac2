"""The pages or the chunks of an output, by their offsets in its content."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from ..extraction import PAGE_BREAK
from ..extraction.joining import ChunkedText

_PAGE = re.compile(f"(?:^|(?<={PAGE_BREAK}))[^{PAGE_BREAK}]*")


class Part(NamedTuple):
    """A page or a chunk, with the page that it cites as a number or as a label."""

    span: range
    page: int | None = None
    label: str | None = None

    @property
    def cited(self) -> str | None:
        return self.label if self.page is None else str(self.page)


class Parts(NamedTuple):
    """An output's pages or chunks. `cuts` has the offset after each place where its own white space is not known."""

    noun: Literal["page", "chunk"]
    items: list[Part]
    cuts: list[int]

    @classmethod
    def of_pages(cls, content: str) -> "Parts | None":
        """Return the pages of a text with form feeds. One at the very end only closes the last page."""
        if PAGE_BREAK not in content:
            return None
        spans = [range(*page.span()) for page in _PAGE.finditer(content)]
        if not content[spans[-1].start :].strip():
            spans.pop()
        pages = [Part(span, number) for number, span in enumerate(spans, 1)]
        return cls("page", pages, [span.start for span in spans[1:]])

    @classmethod
    def of_chunks(cls, chunked: ChunkedText) -> "Parts":
        chunks = zip(chunked.spans, chunked.chunks, strict=True)
        return cls("chunk", [Part(span, chunk.page, chunk.label) for span, chunk in chunks], chunked.cuts)

    def moved(self, new_offset: Callable[[int], int]) -> "Parts":
        """Return the same parts in a content that has been edited."""
        items = [part._replace(span=range(*map(new_offset, (part.span.start, part.span.stop)))) for part in self.items]
        return Parts(self.noun, items, list(map(new_offset, self.cuts)))
