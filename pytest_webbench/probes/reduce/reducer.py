"""Shrinking one page, in its own encoding and within a number of extractions."""

from collections.abc import Callable
from dataclasses import dataclass

from ...errors import LimitError, WebbenchError
from ...extractors.calling import Attempt
from ...inputs.charsets import as_text, declared_encoding, encoding_of
from . import passes
from .pages import SearchablePage
from .search import CutSearch, SearchLimitReached
from .symptoms import Symptom

_TRIES_PER_CALL = 10  # most cuts are refused without an extraction, but even those take time


@dataclass
class Reducer:
    """Shrinks a page while it shows a symptom, with at most `most_calls` calls of `extract`.

    A smaller page is taken only if `is_mendable` is true of it too. `on_progress` is then called with its size.
    """

    source: bytes
    symptom: Symptom
    extract: Callable[[bytes], Attempt]
    is_mendable: Callable[[bytes], bool]
    on_progress: Callable[[int], None]
    most_calls: int
    calls: int = 0
    was_cut_short: bool = False

    def __post_init__(self) -> None:
        self._encoding = encoding_of(self.source)
        self._declared = declared_encoding(self.source)

    def shrink(self) -> bytes:
        """Return the smallest page found that shows the symptom."""
        html = self._decode()
        if not self._shows_symptom(html):
            raise WebbenchError("the finding does not come back on a copy of the page, so there is nothing to shrink")
        search = CutSearch(html, self._shows_symptom, self.most_calls * _TRIES_PER_CALL)
        search.repeat(*passes.on_markup(self.symptom.markup_policy), passes.drop_texts, passes.close_gaps)
        self.was_cut_short = search.was_cut_short
        return self._encode(search.text)

    def _decode(self) -> str:
        """Return the source as text. Stray bytes and a byte order mark stay, since they may cause the fault."""
        try:
            return self.source.decode(self._encoding, "surrogateescape")
        except UnicodeDecodeError:
            raise WebbenchError(f"the page is not valid {self._encoding}, so it cannot be cut") from None

    def _encode(self, html: str) -> bytes:
        return html.encode(self._encoding, "surrogateescape")

    def _is_read_as_before(self, html: str, data: bytes) -> bool:
        """Whether a smaller page is decoded as the whole one is. Its charset label stays while any text needs it."""
        if html.isascii():
            return as_text(data) == html
        has_its_label = not self._declared or declared_encoding(data) == self._declared
        return has_its_label and encoding_of(data) == self._encoding

    def _shows_symptom(self, html: str) -> bool:
        """Whether a smaller page shows the symptom. The extractor is called only if the page leaves that open."""
        data = self._encode(html)
        page = SearchablePage(as_text(data))
        if not self._is_read_as_before(html, data) or not self.symptom.is_possible_on(page):
            return False
        if self.calls >= self.most_calls:
            raise SearchLimitReached
        self.calls += 1
        try:
            holds = self.symptom.shows_in(self.extract(data), page) and self.is_mendable(data)
        except LimitError:  # an output that cannot be judged is another fault
            return False
        if holds:
            self.on_progress(len(data))
        return holds
