"""A web page as a witness. Which of its blocks are content is the extractor's decision, but its tree gives signs."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from html import unescape
from itertools import takewhile

from turbohtml import Element, Node

from ...diff.characters import has_words, words_in
from ...diff.flat import Marks
from ...diff.model import TABLE_PROPERTIES, MarkupChange
from ...document.tags import BLOCK_TAGS
from ..model import KeptText, Role, SourceText
from ..place import Place
from ..searching import TAG, Haystack, HtmlHaystack
from .lines import PageLine, lines_of
from .roles import LineRole, roles_by_signs
from .signs import is_clutter, sign_of

_CODE = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)", re.IGNORECASE | re.DOTALL)
_GENERATED = re.compile(r"\d{2}|\d[A-Za-z]")  # in a name that differs from page to page
_NEVER_FURNITURE = frozenset(("html", "body", "main"))
_WRAPPERS = frozenset(("div", "section", "article", "main", "body"))
_STRUCTURES = frozenset(("h2", "h3", "h4", "h5", "h6", "blockquote", "ul", "ol", "dl", "table", "pre"))
_SENTENCE_END = re.compile(r"[.!?。！？]\W*$")
_LONGEST_NAME = 60

Kin = tuple[str, frozenset[str]]  # an element's tag and classes


class WebPage(SourceText):
    may_reveal_hidden_text = True

    @cached_property
    def lines(self) -> list[PageLine]:
        return lines_of(self.flat)

    @cached_property
    def _line_roles(self) -> list[LineRole]:
        return roles_by_signs(self.lines)

    @cached_property
    def roles(self) -> Marks:
        roles = zip(self.lines, self._line_roles, strict=True)
        return Marks(
            [(line.stretch.start, line.stretch.stop, role) for line, (role, _) in roles if role is not Role.CONTENT]
        )

    @cached_property
    def regions(self) -> Marks:
        roles = zip(self.lines, self._line_roles, strict=True)
        return Marks([(line.stretch.start, line.stretch.stop, region) for line, (_, region) in roles if region])

    @cached_property
    def unseen(self) -> Haystack:
        return HtmlHaystack(self.document.content)

    @cached_property
    def prose(self) -> Haystack:
        return Haystack(unescape(TAG.sub("", _CODE.sub("", self.document.content))))

    def is_sure_of(self, change: MarkupChange) -> bool:
        """A link that only runs a script leads nowhere, and a table of one column may be a mere frame."""
        if change.name == "link" and any(map(_runs_a_script, (change.old_value, change.new_value))):
            return False
        if change.name in ("table", *TABLE_PROPERTIES):
            table = self.flat.table_at(change.old.start)
            if table and table.table.width == 1:
                return False
        return super().is_sure_of(change)

    def is_clutter(self, stretch: range) -> bool:
        return _KeptElements(self, Marks([])).is_in_doubt(stretch, self.block_at(stretch.start))

    def is_framed(self, index: int) -> bool:
        table = self.flat.images[index].node.closest("table")
        return table is not None and table.select_one("tr > * + *") is None

    def elements_at(self, position: int) -> list[Element]:
        """From the innermost outwards."""
        return _elements_around(self._places.node(position))

    def kept_text(self, kept: Marks) -> KeptText:
        return _KeptElements(self, kept)


def _runs_a_script(target: str | None) -> bool:
    return (target or "").lower().startswith("javascript:")


def _elements_around(node: Node | None) -> list[Element]:
    if node is None:
        return []
    return [element for element in (node, *node.ancestors) if isinstance(element, Element)]


def _from_block(elements: list[Element]) -> list[Element]:
    """Without the inline ones inside the innermost block."""
    for index, element in enumerate(elements):
        if element.tag in BLOCK_TAGS:
            return elements[index:]
    return elements


def _classes(element: Element) -> tuple[str, ...]:
    return _lasting_names(element.attr("class") or "")


@lru_cache(maxsize=4096)
def _lasting_names(classes: str) -> tuple[str, ...]:
    return tuple(name for name in classes.split() if not _GENERATED.search(name))


def _kin(element: Element) -> Kin:
    return element.tag, frozenset(_classes(element))


class _KeptElements(KeptText):
    def __init__(self, page: WebPage, kept: Marks) -> None:
        super().__init__(page, kept)
        self._page = page
        self._kept_size: Counter[Element] = Counter()  # the kept characters inside each element
        self._kept_by_kin: Counter[Kin] = Counter()
        # For each element, the ways down to a kept block, by the number of each way.
        self._ways: set[tuple[Element, int]] = set()
        self._kept_classes: set[str] = set()
        for block, size in self._kept_blocks().items():
            way = 0
            for element in _elements_around(block):
                self._kept_size[element] += size
                kin = _kin(element)
                self._kept_by_kin[kin] += size
                self._ways.add((element, way))
                way = hash((way, kin))
            self._kept_classes.update(_classes(block))
        self._extent = range(kept.stretches[0][0], kept.stretches[-1][1]) if kept.stretches else range(0)
        self._total = max(self._kept_size.values(), default=0)

    def _kept_blocks(self) -> Counter[Element]:
        """Each innermost block with kept words, and their size."""
        flat, blocks = self._page.flat, Counter[Element]()
        for start, stop, _ in self._kept.stretches:
            for line in flat.lines_in(range(start, stop)):
                if has_words(flat.text_of(line)) and (elements := _from_block(self._page.elements_at(line.start))):
                    blocks[elements[0]] += len(line)
        return blocks

    def is_like_kept(self, block: range) -> bool:
        elements = self._page.elements_at(block.start)
        if elements and elements[0].closest("[aria-hidden=true]") is not None:
            return False
        return not self._is_mostly_links(block) and self._is_among_content(block, _from_block(elements))

    def _furniture(self, elements: list[Element]) -> Element | None:
        """The outermost. A wrapper of the content is none, whatever it is called."""
        outermost = None
        for element in elements:
            if element.tag in _NEVER_FURNITURE or 2 * self._kept_size[element] > self._total:
                break
            holds_the_content = (
                _classes(element) and 2 * self._kept_by_kin[_kin(element)] > self._total
            )  # as in a forum
            if (
                (sign := sign_of(element))
                and sign.role is not Role.OPTIONAL
                and not holds_the_content
                and not element.select_one("main, h1")
            ):
                outermost = element
        return outermost

    def _is_among_content(self, block: range, elements: list[Element]) -> bool:
        """Seen from the nearest element with kept text, the same tags and classes lead down to a kept block.

        Or it lies between kept blocks, as a heading, a quote, a list, a table, code, or a line of one of them.
        """
        unkept = list(takewhile(lambda element: not self._kept_size[element], elements))
        if len(unkept) == len(elements):
            return False
        is_between = block.start in self._extent
        if not unkept:
            is_a_sentence = bool(_SENTENCE_END.search(self._page.flat.text_of(block)))
            return is_between or is_a_sentence or elements[0].tag not in _WRAPPERS
        way = 0
        for element in unkept:
            way = hash((way, _kin(element)))
        return (elements[len(unkept)], way) in self._ways or (is_between and unkept[-1].tag in _STRUCTURES)

    def _is_mostly_links(self, block: range) -> bool:
        flat = self._page.flat
        linked = sum(stop - start for name in ("link", "autolink") for start, stop, _ in flat.marked(name, block))
        return 2 * linked > len(block)

    def is_in_doubt(self, stretch: range, block: range) -> bool:
        """Clutter is no part of a paragraph's sentences, and nor is a credit before or after them."""
        flat, elements = self._page.flat, self._page.elements_at(stretch.start)
        if any(map(is_clutter, elements[: len(elements) - len(_from_block(elements))])):
            return True
        whole = self._own_element(stretch)
        if whole is None or not whole.attr("class") or flat.mark("code block", stretch.start):
            return False
        if stretch.stop == block.stop:
            before = flat.trimmed(range(block.start, stretch.start))
            return not before or not flat.text[before[-1]].isalnum() or bool(flat.mark("heading", block.start))
        after = flat.trimmed(range(stretch.stop, block.stop))
        return stretch.start == block.start and not flat.text[after.start].islower()

    def _own_element(self, stretch: range) -> Element | None:
        """The outermost inline element that has the words of a stretch, and no others."""
        words, own = words_in(self._page.flat.text_of(stretch)), None
        elements = self._page.elements_at(stretch.start)
        for element in elements[: len(elements) - len(_from_block(elements))]:
            if words_in(element.text) == words:
                own = element
        return own

    def needs_image(self, index: int) -> bool:
        """It is not if it is a counter's pixel or furniture, or if the text that it goes with is not kept."""
        elements = _elements_around(self._page.flat.images[index].node)
        if not elements or elements[0].attr("width") in ("0", "1") or self._furniture(elements):
            return False
        for element in elements:
            if self._kept_size[element] or has_words(element.text):
                return bool(self._kept_size[element]) or element.tag in ("figure", "picture", "video", "audio")
        return True

    def place(self, stretch: range) -> Place:
        place = self._page.place(stretch)
        element = self._culprit(stretch) if stretch else None
        if element is None:
            element = next(iter(_from_block(self._page.elements_at(stretch.start))), None)
        if element is None:
            return place
        return Place(self._name(element), place.line)

    def _culprit(self, stretch: range) -> Element | None:
        """The element that best explains why only one output has this text."""
        elements = _from_block(self._page.elements_at(stretch.start))
        if elements and self._kept_size[elements[0]]:
            return self._own_element(stretch)
        if furniture := self._furniture(elements):
            return furniture
        for element in elements:
            if self._kept_size[element] or element.tag in _NEVER_FURNITURE:
                break
            if _classes(element):
                return element
        return None

    def _name(self, element: Element) -> str:
        """With the class that sets it apart from kept elements, where it has one."""
        classes = _classes(element)
        telling = [name for name in classes if name not in self._kept_classes]
        identity = element.attr("id") or ""
        name = element.tag
        if classes:
            name += f".{(telling or classes)[0]}"
        elif identity and not any(map(str.isdigit, identity)):
            name += f"#{identity}"
        return name[:_LONGEST_NAME]
