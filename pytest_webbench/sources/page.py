"""A source that is text: what it shows, what it contains at all, and where it was published."""

import re
import string
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from html import unescape
from urllib.parse import urljoin

from ..cases.model import Source
from ..diff import budgets
from ..diff.addresses import Addresses
from ..diff.characters import words_in
from ..diff.comparison import Context
from ..diff.flat import Flat
from ..diff.places import Places
from ..document import Document
from ..errors import WebbenchError

_TAG = re.compile(r"<[^<>]*>")
_ATTRIBUTE = re.compile(r'(?:alt|title|content|label|caption)="([^"]*)"')
_ASCII_NOISE = (string.whitespace + string.punctuation).encode()
_TELLING_WORDS = 4  # fewer stand somewhere on any page
_SENTENCE_START = 60  # characters, by which a sentence is looked for


class Page:
    """The source and the address of one case. Either may be missing. Nothing is read until it is asked for."""

    def __init__(self, source: Source | None, url: str | None, blank: Callable[[str], str] = str) -> None:
        """`blank` takes the masked values out of a text."""
        self._source, self._url, self._blank = source, url, blank
        self._is_html = bool(source and source.is_html)
        self.addresses = Addresses(self._bases)

    def context(self) -> Context:
        """For one comparison of outputs of this page."""
        return Context(self.addresses, _LeakSearch(self).is_leak)

    @cached_property
    def _text(self) -> str | None:
        if not self._source or self._source.is_binary:
            return None
        return self._source.text()

    @cached_property
    def document(self) -> Document | None:
        """The page as a browser shows it. None if it is no HTML, or is past a limit although the extractor coped."""
        if not self._is_html or not self._text:
            return None
        document = Document(self._blank(self._text), "html", is_page=True)
        try:
            document.parse()
        except WebbenchError:
            return None
        return document

    @cached_property
    def letters(self) -> str | None:
        """All that an extractor can have taken text from, also the head, attributes and embedded JSON."""
        text = self._text
        if text is None:
            return None
        if self._is_html:
            text = unescape(" ".join([_TAG.sub("", text), *_ATTRIBUTE.findall(text)]))
        return _letters(text)

    def _bases(self) -> list[str]:
        """Each address that an extractor may resolve the page's links against."""
        bases = [self._url] if self._url else []
        if self._is_html and self._text:
            from ..document.html import own_addresses

            for address in own_addresses(self._text):
                with suppress(ValueError):
                    bases.append(urljoin(self._url or "", address))
        return [base for base in bases if "://" in base]


class _LeakSearch:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._budget = budgets.SOURCE_SEARCH

    def is_leak(self, output: Flat, stretch: range) -> bool | None:
        """Whether the source has most of this text. None if it is no text, or the budget is spent."""
        source = self._page.letters
        if source is None:
            return None
        if len(words_in(output.key_of(stretch))) < _TELLING_WORDS and not output.is_line(stretch):
            places = Places(output)
            with_a_neighbour = {places.around(stretch, 1, 0), places.around(stretch, 0, 1)} - {stretch}
            return any(_letters(output.shown(wider)) in source for wider in with_a_neighbour)
        found = total = 0
        for sentence in output.sentences_in(stretch):
            self._budget -= len(source)
            if self._budget < 0:
                return None
            start = _letters(output.shown(sentence[:_SENTENCE_START]))
            total += len(start)
            if start in source:
                found += len(start)
        return 2 * found >= total


def _letters(text: str) -> str:
    """Without case, spaces and ASCII punctuation. It goes through bytes, since whole pages come this way."""
    return text.replace("\xa0", "").lower().encode(errors="ignore").translate(None, _ASCII_NOISE).decode()
