"""What a source has at a place, as text: an element's markup in a web page, and the lines there in any other."""

import re
from html import escape
from typing import NamedTuple

from turbohtml import Element

from ..diff.places import Places
from ..document.tags import BLOCK_TAGS
from .model import SourceText
from .place import Place
from .web import WebPage

_INDENTED_LINE_END = re.compile(r"\n[ \t\r\n]+")
_ANCESTORS_NAMED = 4
_CLASSES_NAMED = 2
_PROBE_WORDS = (6, 3, 1)  # a text is looked for in markup by so many words at its ends, as not all of it may be there
_PROBE_CHARS = 60  # of those words, which in some scripts are whole sentences
_BETWEEN_CHARACTERS = r"(?:<[^>]*>|\s|&nbsp;)*+"


class SourcePassage(NamedTuple):
    path: str  # the elements around it, such as `article > div.body`
    text: str
    focus: range  # the part of the text that the place is about


def passage_at(witness: SourceText, stretch: range, place: Place) -> SourcePassage | None:
    """Return what a source has at a stretch, whose place that is."""
    position = stretch.start
    if not stretch:  # the place of something that the source lacks is the text before it
        line = witness.flat.line_at(position)
        stretch = range(line.start, min(line.stop, position + 1))
        last = min(witness.flat.next_character(line.stop), len(witness.flat.text) - 1)
    else:
        stretch = Places(witness.flat).around(witness.flat.trimmed(stretch), 0, 0)
        position, last = stretch.start, max(stretch.start, stretch.stop - 1)
    if isinstance(witness, WebPage):
        return _markup(witness, position, last, stretch, place)
    start = witness.block_at(stretch.start).start
    stop = max(stretch.stop, witness.block_at(max(stretch.start, stretch.stop - 1)).stop)
    before = witness.flat.shown(range(start, stretch.start))
    inside = witness.flat.shown(stretch)
    after = witness.flat.shown(range(stretch.stop, stop))
    return SourcePassage("", before + inside + after, range(len(before), len(before) + len(inside)))


def _markup(page: WebPage, first: int, last: int, stretch: range, place: Place) -> SourcePassage | None:
    """Return the markup of the elements that hold the characters from `first` to `last`, with a stretch in focus."""
    elements = page.elements_at(first)
    if not elements:
        return None
    index = _index_to_show(elements, place)
    markup = elements[index].html
    around_last = page.elements_at(last)
    is_in_one_file = elements[-1] in around_last  # a stretch of a book may go on in its next chapter
    if is_in_one_file and elements[index] not in around_last:
        index = next(outer for outer, element in enumerate(elements) if element in around_last) - 1
        markup = _siblings_markup(elements[index], around_last)
    ancestors = elements[index + 1 :]
    names = [_name(element) for element in reversed(ancestors[:_ANCESTORS_NAMED])]
    if len(ancestors) > _ANCESTORS_NAMED:
        names.insert(0, "…")
    if place.file:
        names.insert(0, place.file)
    if not elements[0].closest("pre"):
        markup = _INDENTED_LINE_END.sub("\n", markup)
    return SourcePassage(" > ".join(names), markup, _find(page.flat.shown(stretch), markup))


def _siblings_markup(first: Element, around_last: list[Element]) -> str:
    """Return the markup of an element and its next siblings, up to the one that is among `around_last`.

    If the last character is their parent's own text, it goes up to the next sibling that is a block.
    """
    is_in_a_sibling = around_last[0] != first.parent
    parts = [first.html]
    for node in first.next_siblings:
        if not is_in_a_sibling and isinstance(node, Element) and node.tag in BLOCK_TAGS:
            break
        parts.append(node.html)
        if node in around_last:
            break
    return "".join(parts)


def _index_to_show(elements: list[Element], place: Place) -> int:
    """Of the element that the place names, or of the innermost block if that is further out."""
    block = next((index for index, element in enumerate(elements) if element.tag in BLOCK_TAGS), 0)
    named = next((index for index, element in enumerate(elements) if place.element in _selectors(element)), 0)
    return max(block, named)


def _classes(element: Element) -> list[str]:
    return (element.attr("class") or "").split()


def _selectors(element: Element) -> list[str]:
    by_class = [f"{element.tag}.{name}" for name in _classes(element)]
    return [element.tag, f"{element.tag}#{element.attr('id')}", *by_class]


def _name(element: Element) -> str:
    return ".".join([element.tag, *_classes(element)[:_CLASSES_NAMED]])


def _find(text: str, markup: str) -> range:
    """From the first words of a text to its last, as far as they can be found outside tags."""
    words = text.split()
    for size in _PROBE_WORDS:
        if first := _find_characters(" ".join(words[:size])[:_PROBE_CHARS].rstrip(), markup, 0):
            break
    else:
        return range(0)
    for size in _PROBE_WORDS:
        ending = " ".join(words[-size:])[-_PROBE_CHARS:].lstrip()
        earliest = first.start + len("".join(words)) - len(ending.replace(" ", ""))
        if last := _find_characters(ending, markup, earliest):
            return range(first.start, last.stop)
    return first


def _find_characters(wanted: str, markup: str, start: int) -> range:
    """Return where markup shows these characters, with any tags and white space between them."""
    written = escape(wanted, quote=False)
    position = markup.find(written, start)
    if written and position >= 0 and not _is_in_a_tag(markup, position):  # which spares compiling a pattern
        return range(position, position + len(written))
    characters = wanted.replace(" ", "")
    pattern = re.compile(_BETWEEN_CHARACTERS.join(re.escape(escape(one, quote=False)) for one in characters))
    while wanted and (found := pattern.search(markup, start)):
        if not _is_in_a_tag(markup, found.start()):
            return range(*found.span())
        start = found.start() + 1
    return range(0)


def _is_in_a_tag(markup: str, position: int) -> bool:
    return markup.rfind("<", 0, position) > markup.rfind(">", 0, position)
