"""Which tags and attributes may go from the elements that stay.

The faulty extractor cannot tell. It leaks a `div.newsletter` just as well without the class, but then no mended one could
pass the fixture.
"""

from dataclasses import dataclass

from turbohtml import Element

from ...document.tags import BLOCK_TAGS
from .pages import letters

_SKELETON = ("html", "head", "body")  # many extractors take a text without these tags for no page
_TELLING_ATTRIBUTES = ("class", "id", "role", "itemprop", "style", "hidden", "aria-hidden", "href")


class Latitude:
    """All may go that the extractor can do without."""

    def may_unwrap(self, element: Element) -> bool:
        return element.tag not in _SKELETON

    def may_drop(self, element: Element, attribute: str) -> bool:
        return True


class NoLatitude(Latitude):
    """For a right output that is made from the page in a way that we cannot follow."""

    def may_unwrap(self, element: Element) -> bool:
        return False

    def may_drop(self, element: Element, attribute: str) -> bool:
        return False


@dataclass
class AwayFrom(Latitude):
    """Blocks stay blocks, and the elements around and inside these texts keep what an extractor may know them by."""

    texts: list[str]

    def may_unwrap(self, element: Element) -> bool:
        return super().may_unwrap(element) and element.tag not in BLOCK_TAGS and not self._touches_a_text(element)

    def may_drop(self, element: Element, attribute: str) -> bool:
        return attribute not in _TELLING_ATTRIBUTES or not self._touches_a_text(element)

    def _touches_a_text(self, element: Element) -> bool:
        own = letters(element.text)
        return bool(own) and any(text in own or own in text for text in map(letters, self.texts))
