"""The lines of a page's flat text, each with the elements that it was read from."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from types import MethodType
from typing import Generic, TypeVar
from weakref import WeakMethod

from turbohtml import Element, Node

from ...diff.characters import IS_WIDE
from ...diff.flat import Flat
from ...document.model import BREAK, Text
from ...document.tags import BLOCK_TAGS

T = TypeVar("T")

SENTENCE_END = re.compile(r"[.!?。！？؟।](?:[^\w.!?]|\d){0,20}$")  # quotes, brackets and a note's number may follow
MOST_LINKED = 0.5  # share of a text; past it, the text is a link and not prose
_SHORTEST_SENTENCE = 25  # letters; a shorter line is no evidence of a body
_SHORTEST_OTHER_PROSE = 100  # the same for a line that does not end as a sentence does
_WRITTEN_LINE = re.compile(rf"\S(?:[^{BREAK}]*\S)?")
_FLAT_LINE = re.compile(r"[^\n]+")
_PLAIN_WRAPPERS = ("div", "header", "hgroup", "span")
_WIDE_LETTERS = 3  # a Chinese or Japanese character says about as much as so many letters


@dataclass(eq=False, slots=True)
class PageLine:
    """A paragraph or a line of one, a heading, a code block or a table's row."""

    stretch: range
    holder: Element  # the innermost element that has all of its text
    block: Element  # the innermost block around that
    kind: str  # paragraph, heading, code or table
    text: str
    size: int  # in letters
    linked_share: float

    @property
    def is_link(self) -> bool:
        return self.linked_share > MOST_LINKED

    @property
    def is_sentence(self) -> bool:
        """Whether it ends as a sentence does, however short it is. With an ellipsis, it may be a prompt."""
        return bool(SENTENCE_END.search(self.text)) and not self.text.endswith("...")

    @property
    def is_prose(self) -> bool:
        """Whether it is running text."""
        if self.kind != "paragraph" or self.size < _SHORTEST_SENTENCE or self.is_link:
            return False
        return self.size >= _SHORTEST_OTHER_PROSE or bool(SENTENCE_END.search(self.text))


class Inherited(Generic[T]):
    """A value for each element that follows from its parent's. Each is computed once, and without recursion."""

    def __init__(self, top: T, derive: Callable[[T, Element], T]) -> None:
        self._top = top
        # The object of a method owns this one, and the two must not keep each other alive.
        self._get_derive = WeakMethod(derive) if isinstance(derive, MethodType) else lambda: derive
        self._values: dict[Element, T] = {}

    def of(self, element: Element) -> T:
        """Return an element's value."""
        if element in self._values:
            return self._values[element]
        unknown = []
        node: Node | None = element
        while isinstance(node, Element) and node not in self._values:
            unknown.append(node)
            node = node.parent
        value = self._values[node] if isinstance(node, Element) else self._top
        derive = self._get_derive()
        assert derive
        for inner in reversed(unknown):
            value = self._values[inner] = derive(value, inner)
        return value


def elements_around(node: Node | None) -> list[Element]:
    """Return the elements that hold a node, from the innermost outwards. An element holds itself."""
    if node is None:
        return []
    return [element for element in (node, *node.ancestors) if isinstance(element, Element)]


def block_around(element: Element) -> Element:
    """Return the innermost block that holds an element, which may be the element itself."""
    while element.tag not in BLOCK_TAGS and isinstance(parent := element.parent, Element):
        element = parent
    return element


def outermost_wrapper(element: Element) -> Element:
    """Return the outermost plain wrapper that has no text but an element's, or else the element."""
    while isinstance(parent := element.parent, Element) and parent.tag in _PLAIN_WRAPPERS:
        if any(node.text.strip() for node in chain(element.previous_siblings, element.next_siblings)):
            break
        element = parent
    return element


def lines_of(flat: Flat) -> list[PageLine]:
    """Return a page's lines in order. One that it does not spell out, such as a checkbox, goes with its neighbour."""
    parts = list(_parts_of(flat))
    holder = next((holder for _, holder, _ in parts if holder is not None), None)
    if holder is None:
        return []
    lines = []
    for stretch, own_holder, kind in parts:
        holder = holder if own_holder is None else own_holder
        lines.append(_line(flat, stretch, holder, kind))
    return lines


def _parts_of(flat: Flat) -> Iterator[tuple[range, Element | None, str]]:
    """Yield the stretch, the holder and the kind of each line."""
    texts = {block.start: block.text for block in flat.text_blocks}
    for block, stretch in flat.blocks:
        if not stretch:
            continue
        if block.table:
            parts = _rows(flat, stretch)
        elif block.kind == "code":
            parts = iter([(stretch, _holder(block, 0, len(block.text)))])
        else:  # a table's caption has a block without text
            parts = _lines_of_text(flat, texts[stretch.start], stretch)
        for part, holder in parts:
            yield part, holder, block.kind


def _line(flat: Flat, stretch: range, holder: Element, kind: str) -> PageLine:
    text = flat.text_of(stretch)
    size = len(text)
    if not text.isascii():
        size += (_WIDE_LETTERS - 1) * len(IS_WIDE.findall(text))
    linked = sum(stop - start for name in ("link", "autolink") for start, stop, _ in flat.marked(name, stretch))
    return PageLine(stretch, holder, block_around(holder), kind, text, size, linked / len(text))


def _lines_of_text(flat: Flat, block: Text, stretch: range) -> Iterator[tuple[range, Element | None]]:
    if BREAK in block.text:
        shown = list(_FLAT_LINE.finditer(flat.text, stretch.start, stretch.stop))
        written = list(_WRITTEN_LINE.finditer(block.text))
        is_paired = len(shown) == len(written)  # it is not if a line has only invisible characters
        for index, line in enumerate(shown):
            start, stop = written[index].span() if is_paired else (0, len(block.text))
            yield range(*line.span()), _holder(block, start, stop)
    else:
        yield stretch, _holder(block, 0, len(block.text))


def _rows(flat: Flat, stretch: range) -> Iterator[tuple[range, Element | None]]:
    table = flat.table_at(stretch.start)
    assert table
    for row in table.table.rows:
        if cells := [cell for cell in row if table.cells[cell]]:
            holder = _holder(cells[0], 0, len(cells[0].text))
            extent = range(table.cells[cells[0]].start, table.cells[cells[-1]].stop)
            yield extent, None if holder is None else holder.closest("tr")


def _holder(text: Text, start: int, stop: int) -> Element | None:
    """Return the innermost element that has all of a part of a block's own text."""
    if not text.pieces:
        return None
    first, last = text.piece_at(start)[1], text.piece_at(stop - 1)[1]
    first, last = (node if isinstance(node, Element) else node.parent for node in (first, last))
    around_first, around_last = {first}, {last}
    # Both climb in step, so that the cost is that of the inline markup and not of the page's depth.
    while first not in around_last and last not in around_first:
        first, last = first.parent or first, last.parent or last
        around_first.add(first)
        around_last.add(last)
    holder: Element = first if first in around_last else last
    return holder
