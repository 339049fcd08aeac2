"""Placing a phrase in a web page by reading only the block that has it, which takes a fraction of reading the page."""

import re
from functools import cached_property

from turbohtml import Element

from ...diff.flat import NO_MARKS, Marks
from ...document import Document, html, placeholders
from .consent import may_be_in_a_panel
from .hidden import HiddenElements
from .labels import sign_of_label
from .lines import block_around, elements_around
from .page import WebPage, is_hidden_element
from .signs import sign_of

_WORD = re.compile(r"\w+")
_UNREAD = frozenset(("script", "style", "title"))
# Any other element changes how the blocks in it are read, as a table or a code block does.
_PLAIN_WRAPPERS = frozenset(
    [
        "html",
        "body",
        "main",
        "article",
        "section",
        "div",
        "header",
        "form",
        "center",
        "font",
        "span",
        "blockquote",
        "ul",
        "ol",
        "li",
        "p",
    ]
)


class PageBlock(WebPage):
    """One block of a page. It stands for the page only where `has_no_region` holds."""

    @cached_property
    def regions(self) -> Marks:
        return NO_MARKS

    def furniture_around(self, element: Element) -> Element | None:
        return None

    def has_no_region(self, position: int, hidden: HiddenElements) -> bool:
        """Whether the line at a position is in no region and no furniture, whatever the rest of the page has."""
        line = self.lines[self.line_index(position)]
        if line.kind != "paragraph" or line.is_link or sign_of_label(line.text):
            return False
        elements = self.elements_at(position)
        return not any(
            sign_of(element) or hidden.role_of(element) or may_be_in_a_panel(element) for element in elements
        )


class BlockFinder:
    """Finds the blocks of one page that have a phrase."""

    def __init__(self, page: str) -> None:
        self._page = page
        self._root = html.parse(placeholders.without_placeholders(page))

    @cached_property
    def _hidden(self) -> HiddenElements:
        assert self._root.root is not None
        return HiddenElements(self._root.root)

    def block_with(self, phrase: str) -> PageBlock | None:
        """Return the first block that shows a phrase, if it alone gives the phrase's place. Else return None."""
        words = _WORD.findall(phrase)
        block = self._first_block_with(words) if words else None
        if block is None:
            return None
        if any(outer.tag not in _PLAIN_WRAPPERS or is_hidden_element(outer) for outer in elements_around(block)):
            return None
        page = PageBlock(Document.of_block(self._page, block))
        position = page.flat.key.find(phrase)
        return page if position >= 0 and page.has_no_region(position, self._hidden) else None

    def _first_block_with(self, words: list[str]) -> Element | None:
        holders = self._root.xpath("//text()[contains(., $word)]/..", word=max(words, key=len))
        assert isinstance(holders, list)
        shown = (holder for holder in holders if isinstance(holder, Element) and holder.tag not in _UNREAD)
        for block in dict.fromkeys(map(block_around, shown)):
            text = block.text
            if all(word in text for word in words):
                return block
        return None
