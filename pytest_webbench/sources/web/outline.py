"""How a page's lines are grouped into containers, and which signs stand around each."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from turbohtml import Element

from .consent import consent_panels
from .labels import sign_of_label
from .lines import Inherited, PageLine, elements_around, outermost_wrapper
from .signs import CONSENT_SIGN, NAMES_CACHED, Sign, is_plain_section, look_of, sign_of

STRUCTURES = frozenset(("ul", "ol", "li", "dl", "dt", "dd", "blockquote", "table", "thead", "tbody", "tfoot", "tr"))
_WRAPPERS = frozenset(("div", "td", "article", "section", "main", "body"))
_POSITION = re.compile(r"\d+|\S*\b(?:first|last|odd|even|alt|active)\b\S*")  # like siblings differ in such classes
_MAIN = "main, [role=main], [itemprop~=articleBody]"
_CUT_SHORT = ("...", "…", "[…]", "[...]")
_TEASER_LINES = 3  # a teaser's text comes within so many lines of its linked heading

SignedElements = tuple[tuple[Element, Sign], ...]


@dataclass(eq=False)
class TextGroup:
    """The prose of one container, or of several that the same tags and classes lead down to."""

    signs: tuple[Sign, ...]  # of the elements around it
    lines: list[PageLine] = field(default_factory=list)

    @cached_property
    def weight(self) -> float:
        """Its size, less for what is weaker evidence of a body: text outside `p`, and a lone paragraph."""
        size = sum(line.size if line.block.tag == "p" else line.size / 2 for line in self.lines)
        return size if len(self.lines) > 1 else size / 2

    @cached_property
    def article(self) -> Element | None:
        return self.lines[0].block.closest("article")


class Outline:
    """The containers and signs of a page's lines, of which there must be some."""

    def __init__(self, lines: Sequence[PageLine]) -> None:
        self.lines = lines
        titles = [line for line in lines if line.block.tag == "h1"]
        self.title = max(titles, key=lambda line: (not line.is_link, line.size), default=None)
        title = self.title.block if self.title else None
        self.titled_article = None if title is None else title.closest("article")
        self._around_title = set(elements_around(title))
        root = elements_around(lines[0].block)[-1]
        self._around_main = {outer for main in root.select(_MAIN) for outer in elements_around(main)}
        self._consent_panels = consent_panels(root)
        self._signs = Inherited[SignedElements]((), self._with_own_sign)
        self._paths = Inherited(0, self._path_to)
        self._path_numbers: dict[tuple[int, str, str], int] = {}
        self._units = Inherited[Element | None](None, _outermost_structure)

    def signs_around(self, element: Element) -> SignedElements:
        """Return the elements with a sign that hold an element, outermost first."""
        return self._signs.of(element)

    def _with_own_sign(self, outer: SignedElements, element: Element) -> SignedElements:
        """Add an element's sign, unless the element wraps the page's main part or is merely named around its title."""
        sign = CONSENT_SIGN if element in self._consent_panels else sign_of(element)
        if not sign or element in self._around_main or (not sign.is_declared and element in self._around_title):
            return outer
        return *outer, (element, sign)

    def label_of(self, line: PageLine) -> Sign | None:
        """Return the sign that a paragraph's words give it. In a list, a quote or a table they are only mentioned."""
        if line.kind != "paragraph" or self.unit_of(line).tag in STRUCTURES:
            return None
        return sign_of_label(line.text)

    def path_of(self, container: Element) -> int:
        """Return a number that is equal for containers that the same tags and classes lead down to."""
        return self._paths.of(container)

    def _path_to(self, outer: int, element: Element) -> int:
        tag, classes = element.tag, element.attr("class") or ""
        if is_plain_section(element):  # it goes on with the text that stands beside it
            return outer
        if "section" in (tag, classes):  # a subsection counts as its section
            parent = element.parent
            if isinstance(parent, Element) and look_of(parent) == look_of(element):
                return outer
        step = outer, tag, _without_position(classes)
        return self._path_numbers.setdefault(step, len(self._path_numbers) + 1)

    def unit_of(self, line: PageLine) -> Element:
        """Return the paragraph, or the whole list, quote or table, that a line is a part of."""
        block, parent = line.block, line.block.parent
        if isinstance(item := outermost_wrapper(block).parent, Element) and item.tag == "li":
            parent = item
        if block.tag == "td" or not isinstance(parent, Element):  # a layout table's cell, since a row's block is `tr`
            return block
        structure = self._units.of(parent) if parent.tag in STRUCTURES else None
        return block if structure is None else structure

    def container_of(self, line: PageLine) -> Element:
        """Return the element in which a line stands beside the other paragraphs of its text.

        A wrapper is the container of its own bare text, but for a `div` with no name, which is just a paragraph.
        """
        unit = self.unit_of(line)
        if unit.tag in _WRAPPERS and (unit.tag != "div" or unit.attr("class") or unit.attr("id")):
            return unit
        parent = unit.parent
        return parent if isinstance(parent, Element) else unit

    def linked_share_of(self, unit: Element) -> float:
        """Return how much of the text of a list, a quote or a table is links."""
        return self._linked_shares[unit]

    @cached_property
    def _linked_shares(self) -> dict[Element, float]:
        lines_by_unit: dict[Element, list[PageLine]] = defaultdict(list)
        for line in self.lines:
            lines_by_unit[self.unit_of(line)].append(line)
        return {
            unit: sum(line.size * line.linked_share for line in lines) / sum(line.size for line in lines)
            for unit, lines in lines_by_unit.items()
        }

    def groups(self) -> list[TextGroup]:
        """Return the page's prose by container, heaviest first. A container of nothing but teasers is left out."""
        prose = []
        own_lines: Counter[Element] = Counter()
        linked_heading = -_TEASER_LINES - 1
        for index, line in enumerate(self.lines):
            if line.kind == "heading" and line.is_link:
                linked_heading = index
            elif line.is_prose and not self.label_of(line):
                container = self.container_of(line)
                prose.append((line, container))
                own_lines[container] += index - linked_heading > _TEASER_LINES and not line.text.endswith(_CUT_SHORT)
        groups: dict[tuple[int, tuple[Sign, ...]], TextGroup] = {}
        for line, container in prose:
            if own_lines[container]:
                signs = tuple(sign for _, sign in self.signs_around(line.holder))
                groups.setdefault((self.path_of(container), signs), TextGroup(signs)).lines.append(line)
        return sorted(groups.values(), key=lambda group: -group.weight)


def _outermost_structure(outer: Element | None, element: Element) -> Element | None:
    """Return the top of the unbroken chain of lists, quotes and table parts that ends in an element."""
    if element.tag not in STRUCTURES:
        return None
    return element if outer is None else outer


@lru_cache(maxsize=NAMES_CACHED)
def _without_position(classes: str) -> str:
    return " ".join(_POSITION.sub("", classes).split())
