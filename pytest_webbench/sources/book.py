"""An EPUB as a judge: its chapters as one page, all of which is content but for what the book itself sets apart."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from html import unescape
from itertools import accumulate

import turbohtml
from msgspec.structs import replace
from turbohtml import Element

from ..diff.causes import WRITTEN_NUMBER
from ..diff.characters import word_count
from ..diff.flat import NO_MARKS, Marks
from ..diff.model import GAP_PROPERTIES, MarkupChange
from ..diff.ranges import uncovered_parts
from ..document import Document
from ..document.model import Node, Text
from ..document.origins import Origin
from .model import KeptText, Role, SourceText
from .place import Place
from .records import CONTENTS, NOTES, Chapter
from .searching import TAG, Haystack, HtmlHaystack
from .web import WebPage
from .web.lines import Inherited, PageLine, elements_around

# Terms of `epub:type`, and of ARIA's `role` without its `doc-`.
_NOTES = frozenset(("footnote", "footnotes", "endnote", "endnotes", "rearnote", "rearnotes", "note"))
_MARKERS = frozenset(("pagebreak", "noteref", "backlink"))
_FRONT_PAGES = frozenset(("cover", "titlepage", "halftitlepage"))
_NAVIGATION = frozenset(("toc", "landmarks", "page-list", "pagelist", "loi", "lot", "loa", "lov"))
_PICTURE = "picture"  # our own term
_OPTIONAL = _MARKERS | _FRONT_PAGES | _NAVIGATION | {_PICTURE}
_TERMS_OF_TAGS = {"nav": "toc", "svg": _PICTURE, "epub:switch": _PICTURE}
_LISTS = ("list", "item", WRITTEN_NUMBER)
_NOTE_LABEL = re.compile(r"[\W\d\ufe0e\ufe0f]+")  # a number, a dagger or an arrow
_EXTERNAL_ADDRESS = re.compile(r"[a-z][a-z\d+.-]*:|//", re.IGNORECASE)


class _JoinedChapters(Document):
    """Chapters as one document. Each is parsed alone, so that an unclosed tag ends with its file."""

    def __init__(self, chapters: list[Document]) -> None:
        super().__init__("\n".join(chapter.content for chapter in chapters), "html", is_page=True)
        self.chapters = chapters
        self._offsets = list(accumulate((len(chapter.content) + 1 for chapter in chapters), initial=0))
        self.indexes_by_root: dict[Element, int] = {}  # of the chapters that have text
        for index, chapter in enumerate(chapters):
            first_node = next((text.pieces[0][1] for text in chapter.texts if text.pieces), None)
            if first_node is not None:
                self.indexes_by_root[_root_of(first_node)] = index

    def parse(self) -> None:
        """Do nothing, since the chapters are parsed already."""

    @property
    def tree(self) -> list[Node]:
        return [node for chapter in self.chapters for node in chapter.tree]

    def origin(self, text: Text, position: int) -> Origin | None:
        """Return where a character stands. Its line is that in its chapter's file."""
        if not text.pieces:
            return None
        index = self.indexes_by_root[_root_of(text.pieces[0][1])]
        origin = self.chapters[index].origin(text, position)
        return origin and origin._replace(offset=self._offsets[index] + origin.offset)


def _root_of(node: turbohtml.Node) -> Element:
    return elements_around(node)[-1]


class Book(WebPage):
    """A book. `other_text` is what it has outside its spine, and `as_page` reads the HTML of a chapter."""

    holds_its_images = True

    def __init__(self, chapters: Sequence[Chapter], other_text: str, as_page: Callable[[str], Document]) -> None:
        self._joined = _JoinedChapters([as_page(chapter.html) for chapter in chapters])
        super().__init__(self._joined)
        self._chapters, self._other_text = chapters, other_text
        self._terms = Inherited[frozenset[str]](frozenset(), _with_own_terms)

    # Chapters.

    def _chapter_index(self, position: int) -> int:
        if not self.lines:
            return 0
        line = self.lines[self.line_index(position)]
        return self._joined.indexes_by_root[_root_of(line.holder)]

    def _chapter_at(self, position: int) -> Chapter:
        return self._chapters[self._chapter_index(position)]

    @cached_property
    def _roots(self) -> list[Element]:
        return list(self._joined.indexes_by_root)

    # Roles. No sign of a web page's furniture counts here: a chapter may well be called "Comments".

    @cached_property
    def _page_roles(self) -> None:
        return None

    @cached_property
    def roles(self) -> Marks:
        optional = filter(self._is_optional, self.lines)
        return Marks([(line.stretch.start, line.stretch.stop, Role.OPTIONAL) for line in optional])

    def _is_optional(self, line: PageLine) -> bool:
        return self._chapter_at(line.stretch.start).is_optional or self._is_front_matter_or_label(line)

    def _is_front_matter_or_label(self, line: PageLine) -> bool:
        """Whether a line is of a cover, a title page, the contents or a picture, or labels a page or some notes."""
        terms = self._terms.of(line.holder)
        if terms & _OPTIONAL or (terms & _NOTES and line.kind == "heading"):
            return True
        return self._chapter_at(line.stretch.start).is_front_page and not line.is_prose  # a preface may follow

    @cached_property
    def regions(self) -> Marks:
        regions = ((line.stretch, self._region_of(line)) for line in self.lines)
        return Marks([(stretch.start, stretch.stop, region) for stretch, region in regions if region])

    def _region_of(self, line: PageLine) -> str | None:
        if self._terms.of(line.holder) & _NOTES:
            return NOTES
        if line.is_link and self._is_optional(line):
            return CONTENTS
        return None

    def is_role_settled(self, position: int) -> bool:
        return False

    def is_unread_furniture(self, text: str, between: range) -> bool:
        return self._are_line_numbers(text, between)

    def is_sure_of_order(self, first: int, second: int) -> bool:
        """Whether both positions are in one line, or in the running text. A parser may put the rest anywhere."""
        if self.line_index(first) == self.line_index(second):
            return True
        return not any(self.roles.at(position) or self.regions.at(position) for position in (first, second))

    # Text that a parser may take or leave.

    @cached_property
    def shown(self) -> Haystack:
        """The text that a reader sees, with the metadata and the table of contents, which a parser may copy too."""
        return Haystack(f"{self.flat.key}\0{unescape(TAG.sub('', self._other_text))}")

    @cached_property
    def unseen(self) -> Haystack:
        return HtmlHaystack(f"{self.document.content}\0{self._other_text}")

    def unshown_texts(self) -> Iterator[tuple[str, Place]]:
        yield from SourceText.unshown_texts(self)  # a page's would count lines through all chapters
        yield self._other_text, Place()

    def markers(self) -> list[range]:
        return super().markers() + self._markers_in(self.flat.whole)

    def _markers_in(self, stretch: range) -> list[range]:
        """Return the parts of a stretch that are a printed page's number, a note's mark or a ruby annotation."""
        markers = [part for part, element in self.inline.parts(stretch) if self._terms.of(element) & _MARKERS]
        for start, stop, _ in self.flat.marked("ruby", stretch):
            markers.append(range(stretch.start + start, stretch.start + stop))
        return sorted(markers, key=lambda marker: marker.start)

    def _is_only_markers(self, stretch: range) -> bool:
        markers = self._markers_in(stretch)
        return bool(markers) and not any(map(self.flat.trimmed, uncovered_parts(stretch, markers)))

    def is_clutter(self, stretch: range) -> bool:
        """Whether a stretch is markers, at most with a word that is glued to one, since texts are aligned by words."""
        markers = self._markers_in(stretch)
        edges = {edge for marker in markers for edge in (marker.start, marker.stop)}
        for rest in filter(None, map(self.flat.trimmed, uncovered_parts(stretch, markers))):
            is_glued = rest.start in edges or rest.stop in edges
            if not is_glued or word_count(self.flat.text_of(rest)) > 1:
                return False
        return bool(markers)

    def may_picture(self, text: str, between: range) -> bool:
        """Whether a page that is only a picture stands within a stretch."""
        first = self._chapter_index(between.start - 1) if between.start else -1
        is_at_the_end = between.stop >= len(self.flat.text)
        last = len(self._chapters) if is_at_the_end else self._chapter_index(between.stop)
        return any(first < index < last for index in self._picture_pages)

    @cached_property
    def _picture_pages(self) -> list[int]:
        """The indexes of the chapters that have a picture and no text."""
        pages = enumerate(self._joined.chapters)
        return [index for index, page in pages if not page.has_text and ("<svg" in page.content or not page.is_empty)]

    # Markup and places.

    def is_sure_of(self, change: MarkupChange) -> bool:
        position = change.old.start
        if change.name == "link" and not _EXTERNAL_ADDRESS.match(change.old_value or change.new_value):
            return False  # the chapters are one output, so a parser must rewrite or drop the links between them
        if self.lines and self._is_front_matter_or_label(self.lines[self.line_index(position)]):
            return False
        if change.name in _LISTS and self.regions.at(position) == NOTES:  # they may become Markdown's footnotes
            return False
        if change.name in GAP_PROPERTIES:
            gap = range(max(0, self.flat.previous_character(position)), position + 1)
            if self._markers_in(gap):
                return False
        elif self._is_only_markers(change.old):
            return False
        return super().is_sure_of(change)

    def kept_text(self, kept: Marks) -> KeptText:
        return _KeptChapters(self, super().kept_text(kept))

    def file_at(self, position: int) -> str:
        """Return the name of the chapter's file that has a character."""
        return self._chapter_at(position).file


def _with_own_terms(outer: frozenset[str], element: Element) -> frozenset[str]:
    """Add the terms that say what an element is to its book."""
    roles = (element.attr("role") or "").split()
    terms = (element.attr("epub:type") or "").split()
    terms += [role.removeprefix("doc-") for role in roles if role.startswith("doc-")]
    if element.tag == "a" and outer & _NOTES and _NOTE_LABEL.fullmatch(element.text):
        terms.append("backlink")  # few books say so
    if element.tag in _TERMS_OF_TAGS:
        terms.append(_TERMS_OF_TAGS[element.tag])
    return outer.union(terms) if terms else outer


class _KeptChapters(KeptText):
    """What outputs have kept of a book, which makes no optional block needed. `elements` knows of its markup."""

    def __init__(self, book: Book, elements: KeptText) -> None:
        super().__init__(book, NO_MARKS)
        self._book, self._elements = book, elements

    def needs_image(self, index: int) -> bool:
        return self._elements.needs_image(index)

    def place(self, stretch: range) -> Place:
        return replace(self._elements.place(stretch), file=self._book.file_at(stretch.start))
