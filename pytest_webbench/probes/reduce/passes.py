"""The passes that make a page or a passage shorter, and the policies on which markup they may remove.

A policy is needed because the faulty extractor cannot tell what matters. It leaks a `div.newsletter` just as well
without the class, but then no mended one could pass the fixture.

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
from ...sources.searching import letters_of
from .search import Cut, CutSearch

_SKELETON = ("html", "head", "body")  # many extractors take a text without these tags for no page
_IDENTIFYING_ATTRIBUTES = ("class", "id", "role", "itemprop", "style", "hidden", "aria-hidden", "href")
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


class MarkupPolicy:
    """Says which tags and attributes may be removed. This one allows all but `html`, `head` and `body`."""

    def may_unwrap(self, element: Element) -> bool:
        """Whether an element's tags may be removed while its content stays."""
        return element.tag not in _SKELETON

    def may_drop(self, element: Element, attribute: str) -> bool:
        """Whether this attribute of an element may be removed."""
        return True


class KeepAllMarkup(MarkupPolicy):
    """Allows none to be removed. It is for an expected output that comes from the page in a way we cannot follow."""

    def may_unwrap(self, element: Element) -> bool:
        return False

    def may_drop(self, element: Element, attribute: str) -> bool:
        return False


@dataclass
class KeepMarkupNear(MarkupPolicy):
    """Keeps block tags, and around and inside these texts the markup that an extractor may know them by."""

    texts: list[str]

    def may_unwrap(self, element: Element) -> bool:
        return super().may_unwrap(element) and element.tag not in BLOCK_TAGS and not self._touches_a_text(element)

    def may_drop(self, element: Element, attribute: str) -> bool:
        return attribute not in _IDENTIFYING_ATTRIBUTES or not self._touches_a_text(element)

    def _touches_a_text(self, element: Element) -> bool:
        """Whether an element holds one of the texts, or a part of one."""
        own = letters_of(element.text)
        return bool(own) and any(text in own or own in text for text in map(letters_of, self.texts))


class _LocatedElement(NamedTuple):
    """An element that has a start tag in the text, with its positions. `depth` counts only such ancestors."""

    node: turbohtml.Element
    depth: int
    tags: list[range]  # the start tag, and the end tag if there is one
    attributes: dict[str, range]


def on_markup(policy: MarkupPolicy) -> list[Callable[[CutSearch], None]]:
    """Return the passes that remove elements, tags and attributes, in the order in which they gain most."""
    return [_drop_elements, partial(_unwrap_elements, policy), partial(_drop_attributes, policy)]


def _drop_elements(search: CutSearch) -> None:
    """Cut whole elements, level by level from the root, so that the largest go first."""
    for depth in count():
        cuts = list(_subtrees(search.text, depth))
        if not cuts:
            return
        search.cut(cuts)


def _unwrap_elements(policy: MarkupPolicy, search: CutSearch) -> None:
    """Cut the tags of elements, and keep their content."""
    search.cut([tuple(element.tags) for element in _elements(search.text) if policy.may_unwrap(element.node)])


def _drop_attributes(policy: MarkupPolicy, search: CutSearch) -> None:
    """Cut attributes, each with the white space before it."""
    html = search.text
    cuts: list[Cut] = []
    for element in _elements(html):
        for name, attribute in element.attributes.items():
            if not policy.may_drop(element.node, name):
                continue
            start = attribute.start
            while html[start - 1].isspace():
                start -= 1
            cuts.append((range(start, attribute.stop),))
    search.cut(cuts)


def drop_texts(search: CutSearch) -> None:
    """Cut what stands between the tags of elements: sentences, code, comments, stray end tags and the doctype."""
    html = search.text
    tags = [range(0), *_tags_in_order(_elements(html)), range(len(html), len(html))]
    cuts: list[Cut] = []
    for before, after in pairwise(tags):
        cuts += map(_cut_of, _PIECE.finditer(html, before.stop, after.start))
    search.cut(cuts)


def close_gaps(search: CutSearch) -> None:
    """Cut each run of white space to one character: a line end if it has one, so that the text stays readable."""
    cuts: list[Cut] = []
    for gap in _WHITE_SPACE.finditer(search.text):
        kept = gap.start() + max(0, gap[0].find("\n"))
        cuts.append((range(gap.start(), kept), range(kept + 1, gap.end())))
    search.cut(cuts)


def drop_lines(search: CutSearch) -> None:
    """Cut lines of Markdown or plain text. Blank lines stay, since they part the blocks."""
    search.cut(list(map(_cut_of, _LINE.finditer(search.text))))


def _cut_of(match: re.Match[str]) -> Cut:
    return (range(*match.span()),)


def _subtrees(html: str, depth: int) -> Iterator[Cut]:
    """Yield a cut for each element at this depth, with all that is inside it."""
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


def _descendants(elements: list[_LocatedElement], index: int) -> Iterator[_LocatedElement]:
    """Yield the elements inside the one at `index`."""
    for later in range(index + 1, len(elements)):
        if elements[later].depth <= elements[index].depth:
            return
        yield elements[later]


def _tags_in_order(elements: list[_LocatedElement]) -> list[range]:
    tags = []
    for element in elements:
        tags += element.tags
    return sorted(tags, key=lambda tag: tag.start)


def _elements(html: str) -> list[_LocatedElement]:
    """Return the elements that have a start tag in the text, in the order of the tree."""
    root = turbohtml.parse(html.replace("\r", " "), source_locations=True)  # it would count \r\n as one character
    elements = []
    waiting: list[tuple[turbohtml.Node, int]] = [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        if isinstance(node, turbohtml.Element) and (location := node.source_location):
            tags = [_range_of(tag) for tag in (location.start_tag, location.end_tag) if tag]
            attributes = {name: _range_of(span) for name, span in location.attrs.items()}
            elements.append(_LocatedElement(node, depth, tags, attributes))
            depth += 1
        waiting += [(child, depth) for child in reversed(node.children)]
    return elements


def _range_of(span: turbohtml.SourceSpan) -> range:
    return range(span.start_offset, span.end_offset)
