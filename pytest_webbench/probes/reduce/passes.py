"""The ways to make a text shorter.

The faulty extractor cannot tell. It leaks a `div.newsletter` just as well without the class, but then no mended one could
pass the fixture.

HTML is cut where its tree says, but is never written anew. What stays keeps its quoting, its entities and its broken
markup, any of which may be the cause of a fault.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise
from typing import NamedTuple

import turbohtml
from turbohtml import Element

from ...document.tags import BLOCK_TAGS
from .pages import letters
from .search import Cut, Search

_SKELETON = ("html", "head", "body")  # many extractors take a text without these tags for no page
_TELLING_ATTRIBUTES = ("class", "id", "role", "itemprop", "style", "hidden", "aria-hidden", "href")
_VOID = ("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr")
_LONGEST_PIECE = 200  # characters; a text without sentences, such as a script, is cut in pieces of this size
_PIECE = re.compile(
    rf"""<!--.*?--> | <[^<>]*>
    | (?=\S) [^<]{{1,{_LONGEST_PIECE}}}? (?: [.!?]\s+ | [。！？] | (?=<) | \Z )
    | (?=\S) [^<]{{1,{_LONGEST_PIECE}}} \s
    | (?=\S) [^<]{{1,{_LONGEST_PIECE}}}""",
    re.VERBOSE | re.DOTALL,
)
_WHITE_SPACE = re.compile(r"[ \t\r\n]{2,}")
_LINE = re.compile(r"[^\n]*\S[^\n]*\n?")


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


class _Element(NamedTuple):
    """One that has a start tag in the text. `depth` counts only such ancestors."""

    node: turbohtml.Element
    depth: int
    tags: list[range]  # the start tag, and the end tag if there is one
    attributes: dict[str, range]


def on_markup(latitude: Latitude) -> list[Callable[[Search], None]]:
    """The passes that take out elements, tags and attributes, in the order in which they gain most."""
    return [_drop_elements, partial(_unwrap_elements, latitude), partial(_drop_attributes, latitude)]


def _drop_elements(search: Search) -> None:
    """Level by level from the root, so that the largest go first."""
    for depth in count():
        cuts = list(_subtrees(search.text, depth))
        if not cuts:
            return
        search.cut(cuts)


def _unwrap_elements(latitude: Latitude, search: Search) -> None:
    search.cut([tuple(element.tags) for element in _elements(search.text) if latitude.may_unwrap(element.node)])


def _drop_attributes(latitude: Latitude, search: Search) -> None:
    html = search.text
    cuts: list[Cut] = []
    for element in _elements(html):
        for name, attribute in element.attributes.items():
            if not latitude.may_drop(element.node, name):
                continue
            start = attribute.start
            while html[start - 1].isspace():
                start -= 1
            cuts.append((range(start, attribute.stop),))
    search.cut(cuts)


def drop_texts(search: Search) -> None:
    """Whatever stands between the tags of elements: sentences, code, comments, stray end tags and the doctype."""
    html = search.text
    tags = [range(0), *_tags_in_order(_elements(html)), range(len(html), len(html))]
    cuts: list[Cut] = []
    for before, after in pairwise(tags):
        cuts += map(_cut_of, _PIECE.finditer(html, before.stop, after.start))
    search.cut(cuts)


def close_gaps(search: Search) -> None:
    """Leave one character of each run of white space: a line end if it has one, so that the text stays readable."""
    cuts: list[Cut] = []
    for gap in _WHITE_SPACE.finditer(search.text):
        kept = gap.start() + max(0, gap[0].find("\n"))
        cuts.append((range(gap.start(), kept), range(kept + 1, gap.end())))
    search.cut(cuts)


def drop_lines(search: Search) -> None:
    """For Markdown and plain text. Blank lines stay, since they part the blocks."""
    search.cut(list(map(_cut_of, _LINE.finditer(search.text))))


def _cut_of(match: re.Match[str]) -> Cut:
    return (range(*match.span()),)


def _subtrees(html: str, depth: int) -> Iterator[Cut]:
    elements = _elements(html)
    tag_starts = [*(tag.start for tag in _tags_in_order(elements)), len(html)]
    for index, element in enumerate(elements):
        if element.depth != depth:
            continue
        stop = element.tags[-1].stop
        if len(element.tags) == 1 and element.node.tag not in _VOID:
            # Without an end tag, it reaches to the first tag that is not inside it.
            for inner in _descendants(elements, index):
                stop = max(stop, inner.tags[-1].stop)
            stop = tag_starts[bisect_left(tag_starts, stop)]
        yield (range(element.tags[0].start, stop),)


def _descendants(elements: list[_Element], index: int) -> Iterator[_Element]:
    for later in range(index + 1, len(elements)):
        if elements[later].depth <= elements[index].depth:
            return
        yield elements[later]


def _tags_in_order(elements: list[_Element]) -> list[range]:
    tags = []
    for element in elements:
        tags += element.tags
    return sorted(tags, key=lambda tag: tag.start)


def _elements(html: str) -> list[_Element]:
    """In the order of the tree."""
    root = turbohtml.parse(html.replace("\r", " "), source_locations=True)  # it would count \r\n as one character
    elements = []
    waiting: list[tuple[turbohtml.Node, int]] = [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        if isinstance(node, turbohtml.Element) and (location := node.source_location):
            tags = [_stretch(tag) for tag in (location.start_tag, location.end_tag) if tag]
            attributes = {name: _stretch(span) for name, span in location.attrs.items()}
            elements.append(_Element(node, depth, tags, attributes))
            depth += 1
        waiting += [(child, depth) for child in reversed(node.children)]
    return elements


def _stretch(span: turbohtml.SourceSpan) -> range:
    return range(span.start_offset, span.end_offset)
