"""What a source has at a place, as text: an element's markup in a web page, and the lines there in any other."""

import re
from html import escape
from typing import NamedTuple

from turbohtml import Element

from ..document.tags import BLOCK_TAGS
from .model import SourceText
from .place import Place
from .web import WebPage

_INDENTED_LINE_END = re.compile(r"\n[ \t\r\n]+")
_ANCESTORS_NAMED = 4
_CLASSES_NAMED = 2
_PROBE_WORDS = (6, 3, 1)  # a text is looked for in markup by so many words at its ends, since tags may part them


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
    if isinstance(witness, WebPage):
        return _markup(witness, position, stretch, place)
    start = witness.block_at(stretch.start).start
    stop = max(stretch.stop, witness.block_at(max(stretch.start, stretch.stop - 1)).stop)
    before = witness.flat.shown(range(start, stretch.start))
    inside = witness.flat.shown(stretch)
    after = witness.flat.shown(range(stretch.stop, stop))
    return SourcePassage("", before + inside + after, range(len(before), len(before) + len(inside)))


def _markup(page: WebPage, position: int, stretch: range, place: Place) -> SourcePassage | None:
    elements = page.elements_at(position)
    if not elements:
        return None
    index = _index_to_show(elements, place)
    ancestors = elements[index + 1 :]
    names = [_name(element) for element in reversed(ancestors[:_ANCESTORS_NAMED])]
    if len(ancestors) > _ANCESTORS_NAMED:
        names.insert(0, "…")
    markup = elements[index].html
    if not elements[0].closest("pre"):
        markup = _INDENTED_LINE_END.sub("\n", markup)
    return SourcePassage(" > ".join(names), markup, _find(page.flat.shown(stretch), markup))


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
    words = escape(text, quote=False).split()
    for size in _PROBE_WORDS:
        if first := _find_words(words[:size], markup, 0):
            break
    else:
        return range(0)
    for size in _PROBE_WORDS:
        last_words = words[-size:]
        earliest = first.start + len(" ".join(words)) - len(" ".join(last_words))
        if last := _find_words(last_words, markup, earliest):
            return range(first.start, last.stop)
    return first


def _find_words(words: list[str], markup: str, start: int) -> range:
    wanted = " ".join(words)
    while wanted and (position := markup.find(wanted, start)) >= 0:
        is_in_a_tag = markup.rfind("<", 0, position) > markup.rfind(">", 0, position)
        if not is_in_a_tag:
            return range(position, position + len(wanted))
        start = position + 1
    return range(0)
