"""Finding a page's one dominant body of text, and the lines that are surely its content."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from turbohtml import Element

from .lines import Inherited, PageLine, elements_around
from .signs import COMMENTS, CONSENT, Sign, lasting_classes, sign_of

SENTENCE_END = re.compile(r"[.!?。！？؟।][\W\d]*$")
_CUT_SHORT = re.compile(r"(?:\.\.\.|…)\W*$")
_STRUCTURES = frozenset(("ul", "ol", "li", "dl", "dt", "dd", "blockquote", "table", "thead", "tbody", "tfoot", "tr"))
_POSITION = re.compile(r"\d+|\S*\b(?:first|last|odd|even|alt|active)\b\S*")  # like siblings differ in such classes
_LANDMARKS = "h1, main, [role=main], [itemprop~=articleBody]"

_SHORTEST_SENTENCE = 25  # letters; a shorter line is no evidence of a body
_SHORTEST_OTHER_PROSE = 100  # the same for a line that does not end as a sentence does
_MOST_LINKED = 0.5  # share of a line; past it, the line is a link and not prose
_DOMINANCE = 2  # a body weighs so many times as much as any text outside its article
_OUTWEIGHS_ITS_NAME = 5  # text in a wrapper with a name like `sidebar` is the body if it weighs so many times the rest
_USUAL_SHARE = 0.2  # paragraphs of one tag and class are the body's own if they have this share of its prose
_TEASER_LINES = 3  # a teaser's text comes within so many lines of its linked heading

Look = tuple[str, tuple[str, ...]]  # a tag and its classes


def is_link(line: PageLine) -> bool:
    return line.linked_share > _MOST_LINKED


def is_prose(line: PageLine) -> bool:
    """Whether a line is running text."""
    if line.kind != "paragraph" or line.size < _SHORTEST_SENTENCE or is_link(line):
        return False
    return line.size >= _SHORTEST_OTHER_PROSE or bool(SENTENCE_END.search(line.text[-_SHORTEST_SENTENCE:]))


def look_of(element: Element) -> Look:
    return element.tag, lasting_classes(element)


@dataclass(eq=False)
class TextGroup:
    """The prose of one container, or of several that the same tags and classes lead down to."""

    signs: tuple[tuple[Element, Sign], ...]  # of the elements around it
    lines: list[PageLine] = field(default_factory=list)
    containers: set[Element] = field(default_factory=set)

    @cached_property
    def weight(self) -> float:
        """Its size, less for what is weaker evidence of a body: text outside `p`, and a lone paragraph."""
        size = sum(line.size if line.block.tag == "p" else line.size / 2 for line in self.lines)
        return size if len(self.lines) > 1 else size / 2


class Outline:
    """How a page's lines are grouped into containers, and which signs stand around each."""

    def __init__(self, lines: Sequence[PageLine]) -> None:
        self.lines = lines
        self._line_counts = Counter(line.block for line in lines)
        root = elements_around(lines[0].block)[-1]
        self._around_landmarks = {outer for landmark in root.select(_LANDMARKS) for outer in elements_around(landmark)}
        self._path_numbers: dict[tuple[int, str, str], int] = {}
        self._paths = Inherited(0, self._path_to)
        self.signs = Inherited[tuple[tuple[Element, Sign], ...]]((), self._with_own_sign)

    def _with_own_sign(
        self, outer: tuple[tuple[Element, Sign], ...], element: Element
    ) -> tuple[tuple[Element, Sign], ...]:
        sign = sign_of(element)
        if not sign or (not sign.is_declared and element in self._around_landmarks):
            return outer
        return *outer, (element, sign)

    def _path_to(self, outer: int, element: Element) -> int:
        """Number the tags and classes that lead down to an element. A subsection counts as its section."""
        if element.tag == "section" or element.has_class("section"):
            parent = element.parent
            if isinstance(parent, Element) and look_of(parent) == look_of(element):
                return outer
        step = outer, element.tag, _without_position(element.attr("class") or "")
        return self._path_numbers.setdefault(step, len(self._path_numbers) + 1)

    def unit_of(self, line: PageLine) -> Element:
        """Return the paragraph, or the whole list, quote or table, that a line is a part of."""
        unit = line.block
        while isinstance(parent := unit.parent, Element) and parent.tag in _STRUCTURES:
            if line.kind != "table" and parent.tag == "tr":  # the cell of a layout table is a container
                break
            unit = parent
        return unit

    def container_of(self, line: PageLine) -> Element:
        """Return the element in which a line stands beside the other paragraphs of its text."""
        unit = self.unit_of(line)
        is_named = unit.attr("class") or unit.attr("id") or unit.tag != "div"
        has_own_lines = unit.tag in ("div", "td", "article", "section", "main", "body") and unit == line.block
        if has_own_lines and is_named and self._line_counts[unit] > 1:
            return unit
        parent = unit.parent
        return parent if isinstance(parent, Element) else unit

    def path_of(self, container: Element) -> int:
        return self._paths.of(container)

    def groups(self) -> list[TextGroup]:
        """Return the page's prose by container, heaviest first. Teasers of other pages are left out."""
        groups: dict[tuple[int, tuple[Sign, ...]], TextGroup] = {}
        linked_heading = -_TEASER_LINES - 1
        teasers = set()
        by_container: dict[Element, list[PageLine]] = defaultdict(list)
        for index, line in enumerate(self.lines):
            if line.kind == "heading" and is_link(line):
                linked_heading = index
            elif is_prose(line):
                by_container[self.container_of(line)].append(line)
                if index - linked_heading <= _TEASER_LINES or _CUT_SHORT.search(line.text[-_SHORTEST_SENTENCE:]):
                    teasers.add(line)
        for container, lines in by_container.items():
            if teasers.issuperset(lines):
                continue
            for line in lines:
                signs = self.signs.of(line.holder)
                key = self.path_of(container), tuple(sign for _, sign in signs)
                group = groups.setdefault(key, TextGroup(signs))
                group.lines.append(line)
                group.containers.add(container)
        return sorted(groups.values(), key=lambda group: -group.weight)


@lru_cache(maxsize=4096)
def _without_position(classes: str) -> str:
    return " ".join(_POSITION.sub("", classes).split())


class Body:
    """A page's heaviest text. It has `content` only if it is dominant."""

    def __init__(self, outline: Outline, group: TextGroup, *, is_dominant: bool) -> None:
        self._outline, self._group = outline, group
        prose = sorted(group.lines, key=lambda line: line.stretch.start)
        self.extent = range(prose[0].stretch.start, prose[-1].stretch.stop)
        self._path = outline.path_of(next(iter(group.containers)))
        # What these say of themselves is no sign, since the body is in them.
        self.wrappers = {element for line in prose for element, _ in outline.signs.of(line.holder)}
        self.content = self._content() if is_dominant else set()

    @cached_property
    def _usual_looks(self) -> set[Look]:
        sizes: Counter[Look] = Counter()
        for line in self._group.lines:
            sizes[look_of(line.block)] += line.size
        least = _USUAL_SHARE * sizes.total()
        counts = Counter(look_of(line.block) for line in self._group.lines)
        usual = {look for look, size in sizes.items() if size >= least and counts[look] > 1}
        return usual | {("p", ()), sizes.most_common(1)[0][0]}

    def _content(self) -> set[PageLine]:
        lines = self._outline.lines
        prose = set(self._group.lines)
        sure = [index for index, line in enumerate(lines) if line in prose and self._is_own_paragraph(line)]
        if not sure:
            return set()
        first, last = sure[0], sure[-1]
        while last + 1 < len(lines) and self._is_own_structure(lines[last + 1]):
            last += 1
        content: set[PageLine] = set()
        for index in range(last, first - 1, -1):
            line = lines[index]
            if line.kind == "heading":
                is_content = index < last and lines[index + 1] in content and self._is_in_a_container(line)
            elif self._is_own_structure(line):
                is_content = True
            else:
                is_content = self._is_own_paragraph(line) and (is_prose(line) or lines[index + 1] in content)
            if is_content:
                content.add(line)
        return content

    def _is_in_a_container(self, line: PageLine) -> bool:
        if is_link(line) or any(element not in self.wrappers for element, _ in self._outline.signs.of(line.holder)):
            return False
        return self._outline.path_of(self._outline.container_of(line)) == self._path

    def _is_own_paragraph(self, line: PageLine) -> bool:
        return line.kind == "paragraph" and self._is_in_a_container(line) and look_of(line.block) in self._usual_looks

    def _is_own_structure(self, line: PageLine) -> bool:
        is_structure = line.kind == "code" or self._outline.unit_of(line).tag in _STRUCTURES
        return is_structure and self._is_in_a_container(line)


def body_of(outline: Outline) -> Body | None:
    """Return a page's heaviest text, or None if it has no prose outside its furniture."""
    groups = [group for group in outline.groups() if _may_be_the_body(group)]
    if not groups:
        return None
    unsigned = [group for group in groups if not group.signs]
    if (unsigned and groups[0].weight < _OUTWEIGHS_ITS_NAME * unsigned[0].weight) or (
        unsigned and any(sign.region == COMMENTS for _, sign in groups[0].signs)
    ):
        groups = unsigned
    heaviest = groups[0]
    article = heaviest.lines[0].block.closest("article")
    rivals = (group for group in groups[1:] if article is None or group.lines[0].block.closest("article") != article)
    rival = next(rivals, None)
    return Body(outline, heaviest, is_dominant=not rival or heaviest.weight >= _DOMINANCE * rival.weight)


def _may_be_the_body(group: TextGroup) -> bool:
    return not any(sign.is_declared or sign.region == CONSENT for _, sign in group.signs)
