"""Finding a page's one dominant body of text, and the lines that are surely its content."""

import re
from collections import Counter
from functools import cached_property

from turbohtml import Element

from .lines import MOST_LINKED, PageLine, elements_around, outermost_wrapper
from .outline import STRUCTURES, Outline, TextGroup
from .signs import ADVERTS, CAPTIONS, COMMENTS, CONSENT, FOOTER, Look, is_clutter, lasting_classes, look_of

_DOMINANCE = 2  # a body weighs so many times as much as any text outside its article
_OUTWEIGHS_ITS_NAME = 5  # text in a wrapper with a name like `sidebar` is the body if it weighs so many times the rest
_LEAST_SHARE = 0.2  # of the page's text outside links and regions; less is a note on a page that is no article
_USUAL_SHARE = 0.2  # paragraphs of one tag and class are the body's own if they have this share of its prose
_MOST_LINKED_IN_A_PLAIN_LIST = 0.2  # past it, a list in a wrapper or after the prose may point to other pages
_LISTS = frozenset(("ul", "ol", "dl"))
_EMPHASIS = frozenset(("em", "i", "strong", "b", "small"))
_APPEAL_OR_CREDIT = re.compile(
    r"^[(\[].*[)\]]\W*$|©|\B@\w|\w@\w+\.\w|\b(?:click here|follow (?:us|him|her|me)|sign up|subscribe|newsletters?"
    r"|contributed to this|all rights reserved)\b",
    re.IGNORECASE,
)
_LONGEST_CLOSING_NOTE = 400  # letters


class Body:
    """A page's heaviest text. It has `content` only if it is dominant."""

    def __init__(self, outline: Outline, group: TextGroup, *, is_dominant: bool) -> None:
        self._outline, self._lines, self._prose = outline, outline.lines, group.lines
        self._path = outline.path_of(outline.container_of(group.lines[0]))
        self.extent = range(group.lines[0].stretch.start, group.lines[-1].stretch.stop)
        # What these say of themselves is no sign, since the body is in them.
        self.wrappers = {element for line in group.lines for element, _ in outline.signs_around(line.holder)}
        self.content = self._find_content() if is_dominant else set()

    def _find_content(self) -> set[PageLine]:
        paragraphs = self._without_closing_notes(list(filter(self._is_own_paragraph, self._prose)))
        if not paragraphs:
            return set()
        first = self._lines.index(paragraphs[0])
        last = self._last_of_short_sentences(self._lines.index(paragraphs[-1]))
        last = self._last_of_closing_structures(last)
        content: set[PageLine] = set()
        following: PageLine | None = None
        # Backwards, since a heading or a short label goes with what follows it.
        for line in reversed(self._lines[first : last + 1]):
            if self._is_content(line, following):
                content.add(line)
                following = line
            elif not self._interrupts(line):
                following = None
        is_substantial = sum(line.size for line in content) >= _LEAST_SHARE * self._size_of_plain_text()
        return content if is_substantial else set()

    def _is_content(self, line: PageLine, following: PageLine | None) -> bool:
        """Whether a line between the body's first and last is a part of it. `following` is the content right after."""
        if line.kind == "heading":
            return following is not None and self._is_own_heading(line, following)
        if self._is_structure(line):
            return self._is_own_structure(line)
        return self._is_own_paragraph(line) and (line.is_prose or line.is_sentence or following is not None)

    def _without_closing_notes(self, paragraphs: list[PageLine]) -> list[PageLine]:
        """Drop the credits, appeals and teasers at the end, which sites write as paragraphs like any other."""
        stop = len(paragraphs)
        while stop and (_may_be_a_note(paragraphs[stop - 1]) or self._may_be_a_teaser(paragraphs[stop - 1])):
            stop -= 1
        return paragraphs[:stop] or paragraphs

    def _may_be_a_teaser(self, line: PageLine) -> bool:
        unit = self._outline.unit_of(line)
        return unit.tag in _LISTS and self._outline.linked_share_of(unit) > _MOST_LINKED_IN_A_PLAIN_LIST

    def _last_of_short_sentences(self, last_paragraph: int) -> int:
        """Return the index of the last of the paragraphs that end the prose but are too short to count as such."""
        last = last_paragraph
        for line in self._lines[last + 1 :]:
            is_plain = line.is_sentence and not line.linked_share and not _may_be_a_note(line)
            if not is_plain or self._is_structure(line) or not self._is_own_paragraph(line):
                break
            last += 1
        return last

    def _last_of_closing_structures(self, last_paragraph: int) -> int:
        """Return the index of the last line of the lists, tables, quotes and code that directly follow the prose."""
        last = last_paragraph
        for index in range(last_paragraph + 1, len(self._lines)):
            line = self._lines[index]
            if self._is_closing_structure(line):
                last = index
            elif not self._is_own_paragraph(line) and not self._is_plain_heading(line):
                break
        return last

    def _is_closing_structure(self, line: PageLine) -> bool:
        """Whether a structure after the prose belongs to it. A list with a class may hold tags or a date."""
        if not self._is_structure(line) or not self._is_own_structure(line):
            return False
        unit = self._outline.unit_of(line)
        if line.kind in ("code", "table"):
            around = (unit.parent, unit.parent and unit.parent.parent)
            return not self._frame.isdisjoint(around) or (line.kind == "table" and self._is_beside_the_prose(unit))
        if not self._is_among_paragraphs(line):
            return False
        return not lasting_classes(unit) and self._outline.linked_share_of(unit) <= _MOST_LINKED_IN_A_PLAIN_LIST

    def _is_beside_the_prose(self, table: Element) -> bool:
        """Whether a table or its wrapper stands beside the prose's container, as a product's specification does."""
        parent = self._outline.container_of(self._prose[-1]).parent
        if not isinstance(parent, Element) or parent.closest("main, article, [role=main], [itemscope]") is None:
            return False
        return parent in (table.parent, table.parent and table.parent.parent)

    def _size_of_plain_text(self) -> int:
        return sum(line.size for line in self._lines if not line.is_link and not self._regions_of(line))

    def _regions_of(self, line: PageLine) -> list[str]:
        signs = self._outline.signs_around(line.holder)
        regions = [sign.region for element, sign in signs if element not in self.wrappers]
        if not regions and (label := self._outline.label_of(line)):
            return [label.region]
        return regions

    def _interrupts(self, line: PageLine) -> bool:
        """Whether a line may stand between a heading and its text."""
        return not {CAPTIONS, ADVERTS}.isdisjoint(self._regions_of(line))

    def _is_set_apart(self, line: PageLine) -> bool:
        return bool(self._regions_of(line)) or (line.holder != line.block and is_clutter(line.holder))

    def _is_in_a_container(self, line: PageLine) -> bool:
        return self._outline.path_of(self._outline.container_of(line)) == self._path

    @cached_property
    def _frame(self) -> set[Element]:
        """The containers of the prose, and the elements around them up to the one that holds them all."""
        containers = set(map(self._outline.container_of, self._prose))
        ends = (self._outline.container_of(line) for line in (self._prose[0], self._prose[-1]))
        common = set.intersection(*(set(elements_around(container)) for container in ends))
        frame = set()
        for element in containers:
            while element not in frame:
                frame.add(element)
                if element in common or not isinstance(parent := element.parent, Element):
                    break
                element = parent
        return frame

    @cached_property
    def _usual_looks(self) -> set[Look]:
        """The tags and classes of the body's ordinary paragraphs."""
        sizes: Counter[Look] = Counter()
        counts: Counter[Look] = Counter()
        for line in self._prose:
            look = look_of(line.block)
            sizes[look] += line.size
            counts[look] += 1
        least = _USUAL_SHARE * sizes.total()
        usual = {look for look, size in sizes.items() if size >= least and counts[look] > 1}
        return usual | {("p", ()), max(sizes, key=sizes.__getitem__)}

    def _is_own_paragraph(self, line: PageLine) -> bool:
        if line.kind != "paragraph" or line.is_link or self._is_set_apart(line) or not self._is_in_a_container(line):
            return False
        return self._is_own_structure(line) if self._is_structure(line) else look_of(line.block) in self._usual_looks

    def _is_plain_heading(self, line: PageLine) -> bool:
        if line.kind != "heading" or self._is_set_apart(line):
            return False
        return not line.is_link or line.block.select_one("a[href^='#']") is not None  # it may link to itself

    def _is_among_paragraphs(self, line: PageLine) -> bool:
        return self._outline.container_of(line) in self._frame or self._is_in_a_container(line)

    def _is_wrapped_among_paragraphs(self, line: PageLine) -> bool:
        return self._outline.container_of(line).parent in self._frame or self._is_wrapped_alone(line)

    def _is_wrapped_alone(self, line: PageLine) -> bool:
        """Whether only wrappers with no other text part a line's heading or list from the paragraphs."""
        unit = self._outline.unit_of(line)
        return unit.tag != "dl" and outermost_wrapper(unit).parent in self._frame  # a `dl` may be a picture's credit

    def _is_own_heading(self, line: PageLine, following: PageLine) -> bool:
        """Whether a heading is the body's. A wrapper may hold it with its anchor, or with the content `following`."""
        if not self._is_plain_heading(line):
            return False
        container = self._outline.container_of(line)
        is_wrapped = "heading" in (container.attr("class") or "") or container == self._outline.container_of(following)
        if self._is_among_paragraphs(line) or self._is_wrapped_alone(line):
            return True
        return is_wrapped and self._is_wrapped_among_paragraphs(line)

    def _is_structure(self, line: PageLine) -> bool:
        return line.kind == "code" or self._outline.unit_of(line).tag in STRUCTURES

    def _is_own_structure(self, line: PageLine) -> bool:
        """Whether a list, quote, table or code is the body's. The last two often have a wrapper that scrolls."""
        if self._is_set_apart(line) or self._outline.linked_share_of(self._outline.unit_of(line)) > MOST_LINKED:
            return False
        if line.kind in ("code", "table"):
            return True
        unit = self._outline.unit_of(line)
        is_plain_list = unit.tag in _LISTS and self._outline.linked_share_of(unit) <= _MOST_LINKED_IN_A_PLAIN_LIST
        return self._is_among_paragraphs(line) or (is_plain_list and self._is_wrapped_among_paragraphs(line))


def _may_be_a_note(line: PageLine) -> bool:
    if line.size > _LONGEST_CLOSING_NOTE:
        return False
    return line.holder.tag in _EMPHASIS or bool(_APPEAL_OR_CREDIT.search(line.text))


def body_of(outline: Outline) -> Body | None:
    """Return a page's heaviest text, or None if it has no prose outside its furniture."""
    groups = [group for group in outline.groups() if _may_be_the_body(group, outline.titled_article)]
    if not groups:
        return None
    unsigned = [group for group in groups if not group.signs]
    heaviest = groups[0]
    if heaviest.signs and unsigned:
        if _are_comments(heaviest) and len(unsigned[0].lines) == 1 and unsigned[0].article is None:
            return Body(outline, heaviest, is_dominant=False)  # a forum with a notice, or a short post with comments
        if _are_comments(heaviest) or heaviest.weight < _DOMINANCE * unsigned[0].weight:
            heaviest = unsigned[0]
        elif heaviest.weight < _OUTWEIGHS_ITS_NAME * unsigned[0].weight:
            return Body(outline, heaviest, is_dominant=False)
    rivals = (group for group in (groups if heaviest.signs else unsigned) if _are_rivals(heaviest, group))
    rival = next(rivals, None)
    return Body(outline, heaviest, is_dominant=not rival or heaviest.weight >= _DOMINANCE * rival.weight)


def _may_be_the_body(group: TextGroup, titled_article: Element | None) -> bool:
    """Whether the signs around some prose, if it has any, may be mere names of a layout or of a forum's posts."""
    if not group.signs:
        return True
    if titled_article is not None and titled_article not in elements_around(group.lines[0].block):
        return False
    return not any(sign.is_declared or sign.region in (CONSENT, FOOTER) for sign in group.signs)


def _are_comments(group: TextGroup) -> bool:
    return any(sign.region == COMMENTS for sign in group.signs)


def _are_rivals(heaviest: TextGroup, other: TextGroup) -> bool:
    """Whether the page may be about another text instead. Two texts of one article are both about its subject."""
    return other is not heaviest and (heaviest.article is None or other.article != heaviest.article)
