"""A web page as a judge: its roles and regions, what it hides, and what its markup leaves to styles and scripts."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from html import unescape
from itertools import takewhile

from turbohtml import Element, Text

from ...diff.characters import DISTINCTIVE_WORDS, has_words, word_count
from ...diff.flat import NO_MARKS, UNKNOWN_STYLE, Marks
from ...diff.model import GAP_PROPERTIES, TABLE_PROPERTIES, MarkupChange
from ...document import Document
from ...document.line_numbers import line_numbers_in
from ...document.tags import is_hidden
from ...settings.page_selectors import PageSelectors
from ..model import KeptText, Role, SourceText
from ..place import Place
from ..searching import TAG, Haystack, HtmlHaystack, letters_of
from .inline import InlineElements
from .lines import SENTENCE_END, Inherited, PageLine, block_around, elements_around, lines_of
from .metadata import metadata_of
from .roles import LineRole, PageRoles
from .signs import is_stand_in_image, lasting_classes, look_of

_CODE = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)", re.IGNORECASE | re.DOTALL)
_MAY_BE_HIDDEN = "body [hidden], body [style], template:not([shadowrootmode]), dialog:not([open])"
_LINE_NUMBERS = re.compile(r"[\d\s.:|│]+")
_BOXES = ("link", "autolink", UNKNOWN_STYLE)  # the marks of elements that a style sheet may set apart
_WHOLE_PAGE = frozenset(("html", "body", "main"))
_WRAPPERS = frozenset(("div", "section", "article", "main", "body"))
_STRUCTURES = frozenset(("h2", "h3", "h4", "h5", "h6", "blockquote", "ul", "ol", "dl", "table", "pre"))
_MEDIA = frozenset(("figure", "picture", "video", "audio"))
_LONGEST_NAME = 60  # characters of an element's name in a place; the rest is cut off


class WebPage(SourceText):
    may_reveal_hidden_text = True

    def __init__(self, document: Document, selectors: PageSelectors | None = None) -> None:
        super().__init__(document)
        self._selectors = selectors or PageSelectors()

    # Roles.

    @cached_property
    def lines(self) -> list[PageLine]:
        return lines_of(self.flat)

    @cached_property
    def _page_roles(self) -> PageRoles | None:
        return PageRoles(self.lines, self._selectors) if self.lines else None

    @cached_property
    def _line_roles(self) -> list[tuple[int, int, LineRole]]:
        by_line = self._page_roles.by_line if self._page_roles else {}
        return [(line.stretch.start, line.stretch.stop, by_line[line]) for line in self.lines]

    @cached_property
    def roles(self) -> Marks:
        return Marks([(start, stop, own.role) for start, stop, own in self._line_roles if own.role is not Role.CONTENT])

    @cached_property
    def regions(self) -> Marks:
        return Marks([(start, stop, own.region) for start, stop, own in self._line_roles if own.region])

    def is_role_settled(self, position: int) -> bool:
        return bool(self.lines) and self._line_roles[self.line_index(position)][2].is_settled

    def line_index(self, position: int) -> int:
        """Return the index in `lines` of the line at a position. A gap goes with the line before it."""
        return max(0, bisect_right(self.lines, position, key=lambda line: line.stretch.start) - 1)

    def furniture_around(self, element: Element) -> Element | None:
        """Return the outermost element that holds an element and is furniture, by a selector or by a sign."""
        return self._page_roles.furniture_around(element) if self._page_roles else None

    # Text that is not shown, or is no part of its sentence.

    @cached_property
    def unseen(self) -> Haystack:
        return HtmlHaystack(self.document.content)

    @cached_property
    def prose(self) -> Haystack:
        return Haystack(unescape(TAG.sub("", _CODE.sub("", self.document.content))))

    def unshown_texts(self) -> Iterator[tuple[str, Place]]:
        yield from metadata_of(self.document.content)
        for formula in self.flat.formulas.values():
            yield formula.tex, Place()
        for element in self._hidden_elements:  # a click may show it
            yield element.text, Place(element.tag, element.source_line)

    def hides(self, text: str) -> bool:
        """A few words may stand anywhere by chance, so they count only as the whole text of a hidden element."""
        if not has_words(text) or not self._hidden_texts:
            return False
        if word_count(text) < DISTINCTIVE_WORDS:
            is_in_hidden_text = letters_of(text) in self._hidden_texts
        else:
            is_in_hidden_text = bool(self._hidden.has(text))
        return is_in_hidden_text and self.shown.has(text) is False

    @cached_property
    def _hidden_texts(self) -> dict[str, str]:
        """The text of each hidden element by its letters. One that outweighs the content may be the real article."""
        texts = (" ".join(element.text.split()) for element in self._hidden_elements)
        content_size = sum(map(len, self.content))
        return {letters_of(text): text for text in texts if 0 < len(text) <= content_size}

    @cached_property
    def _roots(self) -> list[Element]:
        """The root element of each file that has text."""
        return [elements_around(line.block)[-1] for line in self.lines[:1]]

    @cached_property
    def _hidden_elements(self) -> list[Element]:
        """The outermost elements that the flat text leaves out since they are hidden."""
        candidates = (element for root in self._roots for element in root.select(_MAY_BE_HIDDEN))
        hidden = dict.fromkeys(filter(is_hidden_element, candidates))
        outermost = Inherited[Element | None](
            None, lambda outer, own: own if outer is None and own in hidden else outer
        )
        return [element for element in hidden if outermost.of(element) == element]

    @cached_property
    def _hidden(self) -> Haystack:
        return Haystack("\0".join(self._hidden_texts.values()))

    def is_unread_furniture(self, text: str, between: range) -> bool:
        return self._are_line_numbers(text, between) or self._is_of_a_hidden_consent_panel(text)

    def _are_line_numbers(self, text: str, between: range) -> bool:
        """Whether a text is some of the line numbers of the code on either side of it."""
        if not _LINE_NUMBERS.fullmatch(text) or not has_words(text) or not self._line_numbers:
            return False
        sides = (position for position in (between.start - 1, between.stop) if position in self.flat.whole)
        listings = (element for position in sides for element in self.elements_at(position))
        return any(letters_of(text) in self._line_numbers.get(listing, "") for listing in listings)

    @cached_property
    def _line_numbers(self) -> dict[Element, str]:
        """The digits of each listing's line numbers."""
        digits: dict[Element, list[str]] = defaultdict(list)
        for root in self._roots:
            for gutter, listing in line_numbers_in(root).items():
                digits[listing].append(letters_of(gutter.text))
        return {listing: "".join(parts) for listing, parts in digits.items()}

    def _is_of_a_hidden_consent_panel(self, text: str) -> bool:
        """A few words count only as the whole text of one of its elements."""
        labels, whole = self._hidden_consent
        if not labels or not has_words(text):
            return False
        is_in_a_panel = letters_of(text) in labels or (word_count(text) >= DISTINCTIVE_WORDS and whole.has(text))
        return bool(is_in_a_panel) and self.shown.has(text) is False

    @cached_property
    def _hidden_consent(self) -> tuple[set[str], Haystack]:
        """The letters of each text in the hidden consent panels, and all their text."""
        parts: dict[Element, None] = {}
        for hidden in self._hidden_elements:
            assert self._page_roles
            is_a_panel = self._page_roles.is_consent(hidden)  # a template's content does not lead back to it
            for element in (hidden, *hidden.select(":not(script, style)")):
                if is_a_panel or self._page_roles.is_consent(element):
                    parts[element] = None
        texts = [node.data for element in parts for node in element.children if isinstance(node, Text)]
        outermost = (element.text for element in parts if element.parent not in parts)
        return set(map(letters_of, texts)) - {""}, Haystack("\0".join(outermost))

    @cached_property
    def inline(self) -> InlineElements:
        return InlineElements(self.flat, self._page_roles)

    def is_clutter(self, stretch: range) -> bool:
        return self.inline.is_clutter(stretch, self.block_at(stretch.start))

    # Markup and places.

    def is_sure_of(self, change: MarkupChange) -> bool:
        if change.name == "link" and any(map(_runs_a_script, (change.old_value, change.new_value))):
            return False
        if change.name in ("table", *TABLE_PROPERTIES):
            table = self.flat.table_at(change.old.start)
            if table and table.table.width == 1:  # it may be a mere frame
                return False
        if change.name in GAP_PROPERTIES and not change.old_value and self._may_be_spaced(change.old.start):
            return False
        return super().is_sure_of(change)

    def _may_be_spaced(self, position: int) -> bool:
        """Whether styles may put a gap before a position: between two links or classed elements, or beside clutter."""
        before, after = range(position - 1, position), range(position, position + 1)
        if position <= 0 or self.inline.has_clutter(before) != self.inline.has_clutter(after):
            return True
        boxes_before, boxes_after = self._boxes_at(before.start), self._boxes_at(after.start)
        return bool(boxes_before - boxes_after) and bool(boxes_after - boxes_before)

    def _boxes_at(self, position: int) -> set[range]:
        return {self.flat.marks[name].around(position) for name in _BOXES if self.flat.mark(name, position)}

    def is_framed(self, index: int) -> bool:
        table = self.flat.images[index].node.closest("table")
        return table is not None and table.select_one("tr > * + *") is None

    def elements_at(self, position: int) -> list[Element]:
        """Return the elements that hold a character, from the innermost outwards."""
        return elements_around(self._places.node(position))

    def blocks_at(self, position: int) -> list[Element]:
        """Return the innermost block that holds a character, and then the elements around that."""
        elements = self.elements_at(position)
        return elements[elements.index(block_around(elements[0])) :] if elements else []

    def place(self, stretch: range) -> Place:
        return self.kept_text(NO_MARKS).place(stretch)

    def line_number(self, position: int) -> int | None:
        """Return the line of the page's HTML on which a character is written."""
        origin = self._places.origin(position)
        return origin.line if origin else None

    def kept_text(self, kept: Marks) -> KeptText:
        return _KeptElements(self, kept)


def _runs_a_script(target: str | None) -> bool:
    return (target or "").lower().startswith("javascript:")


def is_hidden_element(element: Element) -> bool:
    if element.tag == "template" or (element.tag == "dialog" and "open" not in element.attrs):
        return True
    return is_hidden({name: element.attr(name) or "" for name in ("hidden", "style") if name in element.attrs})


class _KeptElements(KeptText):
    """The elements of a page that hold the text which an extractor has kept."""

    def __init__(self, page: WebPage, kept: Marks) -> None:
        super().__init__(page, kept)
        self._page = page
        self._extent = range(kept.stretches[0][0], kept.stretches[-1][1]) if kept.stretches else range(0)
        self._with_kept_text: set[Element] = set()
        self._kept_classes: set[str] = set()
        # Each element, with a hash of the tags and classes that lead from it down to a kept block.
        self._ways_down: set[tuple[Element, int]] = set()
        for block in self._kept_blocks():
            self._kept_classes.update(lasting_classes(block))
            way = 0
            for element in elements_around(block):
                if (element, way) in self._ways_down:  # and so are all further out
                    break
                self._with_kept_text.add(element)
                self._ways_down.add((element, way))
                way = hash((way, look_of(element)))

    def _kept_blocks(self) -> set[Element]:
        """Return each innermost block with kept words."""
        flat, blocks = self._page.flat, set()
        for start, stop, _ in self._kept.stretches:
            for line in flat.lines_in(range(start, stop)):
                if has_words(flat.text_of(line)):
                    blocks.update(self._page.blocks_at(line.start)[:1])
        return blocks

    def is_like_kept(self, block: range) -> bool:
        elements = self._page.blocks_at(block.start)
        if not elements or self._is_of_a_link_list(block):
            return False
        if self._page.elements_at(block.start)[0].closest("[aria-hidden=true]") is not None:
            return False
        return self._is_among_kept(block, elements)

    def _is_of_a_link_list(self, block: range) -> bool:
        """Whether a block is a link, or a heading or a label that introduces links."""
        index = self._page.line_index(block.start)
        line, *following = self._page.lines[index : index + 2]
        is_a_label = line.kind != "table" and (not line.is_prose or line.text.endswith(":"))
        return line.is_link or (is_a_label and any(other.is_link for other in following))

    def _is_among_kept(self, block: range, elements: list[Element]) -> bool:
        """Whether the same tags and classes lead down to it and to a kept block, from the nearest element with both.

        Between kept blocks, it is enough to be a heading, a quote, a list, a table, code, or a line of a kept block.
        """
        unkept = list(takewhile(lambda element: element not in self._with_kept_text, elements))
        if len(unkept) == len(elements):
            return False
        is_between = block.start in self._extent
        if not unkept:
            is_a_sentence = bool(SENTENCE_END.search(self._page.flat.text_of(block)))
            return is_between or is_a_sentence or elements[0].tag not in _WRAPPERS
        way = 0
        for element in unkept:
            way = hash((way, look_of(element)))
        return (elements[len(unkept)], way) in self._ways_down or (is_between and unkept[-1].tag in _STRUCTURES)

    def needs_image(self, index: int) -> bool:
        """An image is needed if the text around it is kept, unless it is a placeholder, a counter or furniture."""
        elements = elements_around(self._page.flat.images[index].node)
        if not elements or is_stand_in_image(elements[0]):
            return False
        if self._page.furniture_around(elements[0]) is not None:
            return False
        for element in elements:
            if element in self._with_kept_text:
                return True
            if has_words(element.text):
                return element.tag in _MEDIA
        return True

    def place(self, stretch: range) -> Place:
        line = self._page.line_number(stretch.start)
        elements = self._page.blocks_at(stretch.start)
        if not elements:
            return Place(line=line)
        telling = self._telling_element(stretch, elements) if stretch else None
        return Place(self._name(elements[0] if telling is None else telling), line)

    def _telling_element(self, stretch: range, elements: list[Element]) -> Element | None:
        """Return the element that best explains why only one output has a text."""
        if elements[0] in self._with_kept_text:
            return self._page.inline.own_element(stretch)
        if (furniture := self._page.furniture_around(elements[0])) is not None:
            return furniture
        for element in elements:
            if element in self._with_kept_text or element.tag in _WHOLE_PAGE:
                break
            if lasting_classes(element):
                return element
        return None

    def _name(self, element: Element) -> str:
        """Name an element by its tag, and by the class that sets it apart from kept blocks or else by its id."""
        classes = lasting_classes(element)
        telling = [name for name in classes if name not in self._kept_classes]
        identity = element.attr("id") or ""
        name = element.tag
        if classes:
            name += f".{(telling or classes)[0]}"
        elif identity and not any(map(str.isdigit, identity)):
            name += f"#{identity}"
        return name[:_LONGEST_NAME]
