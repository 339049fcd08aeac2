"""A case's source and its address: the witness that it makes, and what comparisons of outputs may ask of it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urljoin

from ..cases.model import Source
from ..diff.addresses import Addresses
from ..diff.comparison import Context
from ..diff.flat import Flat
from ..document import Document
from ..errors import NoWitnessError, WebbenchError
from ..extraction import FORMATS
from ..settings.page_selectors import PageSelectors
from .conversion import CONVERTED_SUFFIXES, ReaderError
from .model import SourceText
from .records import Reading
from .searching import Haystack, HtmlHaystack, find_in, first_phrase_sought

if TYPE_CHECKING:
    from .web.blocks import BlockFinder

_MOST_BLOCKS_SOUGHT = 10  # for more, it is quicker to read the whole page, which gives the same places


class _WitnessOrReason(NamedTuple):
    witness: SourceText | None
    silence: str | None = None
    is_unreadable: bool = False


class LastSource:
    """Keeps what came of reading the last source, so that the outputs of several extractors need one reading."""

    def __init__(self) -> None:
        self._key: object = None
        self._outcome: _WitnessOrReason | None = None

    def outcome(self, reading: object, source: Source, read: Callable[[], _WitnessOrReason]) -> _WitnessOrReason:
        """Return `read()`, or its last result if that was for the same bytes and `reading`: its case and settings."""
        try:
            key = source.read(), source.suffix, reading
        except WebbenchError:
            return read()  # which gives the reason
        if not self._outcome or key != self._key:
            self._outcome = None  # so that two are never held at once
            self._key, self._outcome = key, read()
        return self._outcome


class CaseSource:
    """A case's source and address, either of which may be missing. Nothing is read until it is asked for."""

    def __init__(
        self,
        source: Source | None,
        url: str | None,
        blank: Callable[[str], str] | None = None,
        convert: Callable[[], Reading] | None = None,
        selectors: PageSelectors | None = None,
        share: Callable[[Source, Callable[[], _WitnessOrReason]], _WitnessOrReason] | None = None,
    ) -> None:
        """`blank` takes the masked values out of a text. `convert` reads a PDF, an Office file or an EPUB.

        `selectors` say which parts of a web page are its content and its furniture. `share` is `LastSource.outcome`,
        with the case and the settings that a reading depends on.
        """
        self._selectors, self._share = selectors, share
        self._source, self._url, self._blank, self._convert = source, url, blank, convert
        self._blocks_sought = 0
        self._is_html = bool(source and source.is_html)
        self.addresses = Addresses(partial(_bases, source, url))
        self.silence: str | None = None  # why it is no witness, once it was asked
        self.is_unreadable = False  # whether that is a fault of the file, and not its nature

    def context(self) -> Context:
        """Return the context for one comparison of outputs of this page."""
        return Context(self.addresses, self._is_leak)

    @cached_property
    def _text(self) -> str | None:
        if not self._source or self._source.is_binary:
            return None
        return self._source.text()

    @cached_property
    def witness(self) -> SourceText | None:
        """The source as a judge, or None if it cannot be one."""
        if not self._source:
            return None
        read = partial(self._witness_or_reason, self._source)
        witness, self.silence, self.is_unreadable = self._share(self._source, read) if self._share else read()
        return witness

    def _witness_or_reason(self, source: Source) -> _WitnessOrReason:
        try:
            witness = self._read(source)
        except ReaderError:
            raise
        except WebbenchError as error:  # also a page past a limit, although the extractor coped
            return _WitnessOrReason(None, str(error), is_unreadable=not isinstance(error, NoWitnessError))
        if not witness.document.has_text and not witness.flat.images:
            return _WitnessOrReason(None, "it shows no text")
        return _WitnessOrReason(witness)

    def find(self, output: Flat, stretch: range) -> tuple[SourceText, range] | None:
        """Return where the source has a stretch of an output, by its words, with the text that the place is in."""
        if block := self._block_with(output, stretch):
            found = find_in(block.flat, output, stretch)
            if found is not None and len(found) == len(stretch):
                return block, found
        if not self.witness or (found := find_in(self.witness.flat, output, stretch)) is None:
            return None
        return self.witness, found

    def _block_with(self, output: Flat, stretch: range) -> SourceText | None:
        """Return the block of a web page that has a stretch, if that spares reading the whole page."""
        has_settings = self._blank or self._selectors not in (None, PageSelectors())
        if not self._is_html or not self._text or has_settings or "witness" in vars(self):
            return None
        self._blocks_sought += 1
        if self._blocks_sought > _MOST_BLOCKS_SOUGHT:
            return None
        with suppress(WebbenchError):  # reading the whole page will report it
            return self._block_finder.block_with(first_phrase_sought(output, stretch))
        return None

    @cached_property
    def _block_finder(self) -> "BlockFinder":
        from .web.blocks import BlockFinder

        return BlockFinder(self._text or "")

    def _read(self, source: Source) -> SourceText:
        """Read the source. Each kind's reader is imported when it is first needed."""
        if source.is_html:
            from .web import WebPage

            return WebPage(self._as_page(self._text or ""), self._selectors)
        if source.suffix in FORMATS:
            text = self._text or ""
            return SourceText(Document(self._blank(text) if self._blank else text, FORMATS[source.suffix]))
        if not self._convert or source.suffix not in CONVERTED_SUFFIXES:
            raise NoWitnessError(f"it is a {source.suffix} file" if source.suffix else "its name has no suffix")
        if source.suffix == ".epub":
            from .book import Book

            reading = self._convert()
            return Book(reading.chapters, reading.other_text, self._as_page)
        from .office_text import OfficeText
        from .pdf_text import PdfText

        kind = PdfText if source.suffix == ".pdf" else OfficeText
        return kind(self._convert(), self._blank)

    def _as_page(self, html: str) -> Document:
        """Read HTML with its masked values blanked. A mask is meant for outputs, so it must not reach the markup."""
        if self._blank:
            from ..document.html import with_texts_changed

            html = with_texts_changed(html, self._blank)
        return Document(html, "html", is_page=True)

    def matching(self, selectors: Iterable[str]) -> set[str]:
        """Return the CSS selectors that match an element, if it is a web page. That takes a fraction of reading it."""
        if not self._is_html or self._text is None:
            return set()
        import turbohtml

        root = turbohtml.parse(self._text)
        return {css for css in selectors if root.select_one(css) is not None}

    @cached_property
    def _everything(self) -> Haystack | None:
        if self._text is None:
            return None
        return HtmlHaystack(self._text) if self._is_html else Haystack(self._text)

    def _is_leak(self, output: Flat, stretch: range) -> bool | None:
        if self._everything is None:
            return None
        return self._everything.has_passage(output, stretch)


def _bases(source: Source | None, url: str | None) -> list[str]:
    """Return each address that an extractor may resolve a page's links against."""
    bases = [url] if url else []
    if source and source.is_html and not source.is_binary:
        from ..document.html import own_addresses

        for address in own_addresses(source.text()):
            with suppress(ValueError):
                bases.append(urljoin(url or "", address))
    return [base for base in bases if "://" in base]
