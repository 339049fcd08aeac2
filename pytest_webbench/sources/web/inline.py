"""The parts of a page's blocks that are no part of their sentences: tooltips, icons, credits and line numbers."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from turbohtml import Element, Node

from ...diff.characters import has_words, visible, word_count
from ...diff.flat import Flat, FlatBlock, Marks
from ...diff.ranges import uncovered_parts
from ...document.tags import BLOCK_TAGS
from .lines import SENTENCE_END, Inherited
from .roles import PageRoles
from .signs import is_clutter

_MOST_DRIFT = 40  # characters, such as indentation or a formula's one, that may stand before the next word of a block
_LONGEST_CREDIT = 12  # words
_PART_OF_A_WORD = re.compile(r"\S+")


class InlineElements:
    """Finds the inline elements of a stretch. A page without lines has no `roles`."""

    def __init__(self, flat: Flat, roles: PageRoles | None) -> None:
        self._flat, self._roles = flat, roles
        self._starts = [block.start for block in flat.text_blocks]
        self._nodes: dict[int, Marks] = {}  # by the start of a block
        self._is_clutter = Inherited(False, self._is_or_is_in_clutter)

    def _is_or_is_in_clutter(self, is_in_clutter: bool, element: Element) -> bool:
        if self._roles and element in self._roles.selected_furniture:
            return True
        if element.tag in BLOCK_TAGS:
            return element.tag == "td" and is_clutter(element)  # the line numbers beside code
        return is_in_clutter or is_clutter(element) or bool(self._roles and self._roles.is_hidden(element))

    def has_clutter(self, stretch: range) -> bool:
        return any(self._is_clutter.of(element) for _, element in self.parts(stretch))

    def is_clutter(self, stretch: range, block: range) -> bool:
        """Whether a stretch is clutter, at most with the rest of a word that is glued to it, or a block's credit."""
        clutter = [part for part, element in self.parts(stretch) if self._is_clutter.of(element)]
        if not clutter:
            return self._is_credit(stretch, block)
        edges = {edge for part in clutter for edge in (part.start, part.stop)}
        for rest in uncovered_parts(stretch, clutter):
            text = self._flat.text_of(rest)
            is_glued = _PART_OF_A_WORD.fullmatch(text) and not edges.isdisjoint((rest.start, rest.stop))
            if has_words(text) and not is_glued:
                return False
        return True

    def _is_credit(self, stretch: range, block: range) -> bool:
        """Whether a stretch is a few words with a class of their own, before or after its block's sentences."""
        flat, text = self._flat, self._flat.text_of(stretch)
        if word_count(text) > _LONGEST_CREDIT or SENTENCE_END.search(text) or flat.mark("code block", stretch.start):
            return False
        element = self.own_element(stretch)
        if element is None or not element.attr("class"):
            return False
        if stretch.stop == block.stop:
            before = flat.trimmed(range(block.start, stretch.start))
            return not before or not flat.text[before[-1]].isalnum() or bool(flat.mark("heading", block.start))
        after = flat.trimmed(range(stretch.stop, block.stop))
        return stretch.start == block.start and not flat.text[after.start].islower()

    def own_element(self, stretch: range) -> Element | None:
        """Return the outermost inline element that has the words of a stretch, and no others."""
        words = word_count(self._flat.text_of(stretch))
        own = None
        element: Node | None = next((element for _, element in self.parts(stretch)), None)
        while isinstance(element, Element) and element.tag not in BLOCK_TAGS:
            own_words = word_count(element.text)
            if own_words > words:
                break
            if own_words == words:
                own = element
            element = element.parent
        return own

    def parts(self, stretch: range) -> Iterator[tuple[range, Element]]:
        """Yield the parts of a stretch that were read from one text each, with the element that holds it."""
        first = max(0, bisect_right(self._starts, stretch.start) - 1)
        for block in self._flat.text_blocks[first : bisect_right(self._starts, stretch.stop - 1)]:
            if block.start not in self._nodes:
                self._nodes[block.start] = self._elements_of(block)
            for start, stop, element in self._nodes[block.start].within(stretch):
                yield range(stretch.start + start, stretch.start + stop), element

    def _elements_of(self, block: FlatBlock) -> Marks:
        """Follow a block's own text through the flat text word by word, since their white space differs."""
        text, position = block.text.text, block.start
        stretches = []
        for (start, node), (stop, _) in pairwise([*block.text.pieces, (len(text), None)]):
            starts = []
            for word in visible(text[start:stop], is_code=False).split():
                found = self._flat.text.find(word, position, position + len(word) + _MOST_DRIFT)
                if found >= 0:
                    starts.append(found)
                    position = found + len(word)
            if starts and node is not None:
                stretches.append((starts[0], position, node if isinstance(node, Element) else node.parent))
        return Marks(stretches)
