"""A PDF or an Office file as a witness. Its reader has written it as HTML, in these terms:

- `data-page`, `data-box` and `data-place` say where an element stands.
- An `aside` may be kept or dropped, as may a running header.
- An element with `data-floats` has no fixed place among its siblings.
- A `span` with a class may rightly be written otherwise, as may a date or a formula.
- An empty `div` with `data-pictures` says that a parser may read more text from pictures.
- A `template` holds the text of a PDF's page that no reader can see.
- An element with `data-recognised` was read from a scan, so that even its digits may be wrong.
- A `span` with `data-writings` lists, between tabs, the other ways in which a cell's value may rightly be written.
- A `span` with `data-stale` stands for a formula's result that is not known. One with `data-formula` is its text.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from html import unescape
from itertools import pairwise
from typing import NamedTuple

from turbohtml import Element

from ..diff.characters import words_in
from ..diff.flat import NO_MARKS, UNKNOWN_STYLE, Marks
from ..diff.model import BREAKS, CELLS, COLUMN, SPACING, MarkupChange
from ..document import Document
from .model import CellValue, Role, SourceText
from .place import Place
from .searching import Haystack

_EMPHASIS = ("bold", "italic", "underline", "strikeout", "sup", "sub")
_DIGITS = 3
_FULL_LINE_WORDS = 5
_WORD_LETTERS = 3
_LOWER_WORD = re.compile(r"[^\W\d][\w ]")  # and not the letter of a list item
_TWO_WORDS = re.compile(f"[a-zA-Z]{{{_WORD_LETTERS}}} [a-z]{{{_WORD_LETTERS}}}")
_HIDDEN = re.compile("<template>([^<]*)</template>")


class _Edges(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Converted(SourceText):
    has_markup = False
    has_free_layout = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._doubts = self.flat.marks.pop(UNKNOWN_STYLE, NO_MARKS)  # on a web page that mark means something else
        if "<div data-pictures>" in document.content:
            self.has_all_text = False

    def is_doubtful(self, stretch: range) -> bool:
        return bool(self._doubts.within(stretch))

    def knows_digits(self, position: int) -> bool:
        return self._around(position, "[data-recognised], [data-stale], [data-formula]") is None

    @cached_property
    def unseen(self) -> Haystack:
        return self.shown

    @cached_property
    def cell_values(self) -> list[CellValue]:
        if "<span data-writings" not in self.document.content and "<span data-stale" not in self.document.content:
            return []
        values = []
        for start, stop in self._parts():
            if (span := self._around(start, "[data-writings], [data-stale]")) is not None:
                stretch = self.flat.trimmed(range(start, stop))
                listing = span.attr("data-writings")
                others = [] if listing is None else listing.split("\t")
                values.append(CellValue(stretch, frozenset([self.flat.text_of(stretch), *others]), listing is None))
        return values

    def _parts(self) -> Iterator[tuple[int, int]]:
        """The start and the stop of each paragraph and cell."""
        return pairwise([*(part.start for part in self.flat.text_blocks), len(self.flat.text)])

    @cached_property
    def roles(self) -> Marks:
        stretches = []
        for start, stop in self._parts():
            if self._around(start, "aside") is not None:
                stretches.append((start, stop, Role.OPTIONAL))
        return Marks(stretches)

    def _around(self, position: int, selector: str) -> Element | None:
        node = self._places.node(position)
        if node is not None and not isinstance(node, Element):
            node = node.parent
        if isinstance(node, Element):
            return node.closest(selector)
        return None

    def _attribute(self, position: int, name: str) -> str | None:
        element = self._around(position, f"[{name}]")
        return None if element is None else element.attr(name)

    def is_sure_of(self, fact: MarkupChange) -> bool:
        position = fact.old.start
        if fact.name in _EMPHASIS:  # where it has none, a style may give it
            return bool(self.flat.mark(fact.name, position))
        if fact.name not in (SPACING, BREAKS, CELLS, COLUMN):
            return False
        previous = max(0, position - len(self.flat.gap_before(position)) - 1)
        return not self.is_doubtful(range(previous, position + 1)) and not self.roles.at(position)

    def is_sure_of_order(self, first: int, second: int) -> bool:
        if self.roles.at(first) or self.roles.at(second):
            return False
        if self._attribute(first, "data-page") != self._attribute(second, "data-page"):
            return True
        return self._around(first, "[data-floats]") == self._around(second, "[data-floats]")

    def place(self, stretch: range) -> Place:
        page = self._attribute(stretch.start, "data-page")
        return Place(self._attribute(stretch.start, "data-place"), page=int(page) if page else None)


class TextLayer(Converted):
    """That of a PDF. Each line is an element with a box."""

    has_all_text = False

    @cached_property
    def _hidden_words(self) -> str:
        return _spaced_words(unescape(" ".join(_HIDDEN.findall(self.document.content))))

    def hides(self, text: str) -> bool:
        if not words_in(text) or _spaced_words(text) not in self._hidden_words:
            return False
        return self.shown.has(text) is False

    def is_sure_of(self, fact: MarkupChange) -> bool:
        """It knows where words part, and where prose goes on or ends. It knows nothing of cells."""
        position = fact.old.start
        if self.roles.at(position):
            return False
        previous = max(0, position - len(self.flat.gap_before(position)) - 1)
        if fact.name == SPACING:
            return self._knows_the_spacing(previous, position)
        if fact.name != BREAKS or self.roles.at(previous):
            return False
        if self.flat.opens_line(position):
            return self._ends_a_paragraph(previous, position)
        return self._goes_on(previous, position)

    def is_sure_of_order(self, first: int, second: int) -> bool:
        """Only within a line."""
        if self.is_doubtful(range(min(first, second), max(first, second) + 1)):
            return False
        return self._around(first, "[data-box]") == self._around(second, "[data-box]")

    def _knows_the_spacing(self, previous: int, position: int) -> bool:
        """Beside a sign it only guesses. Two long words are two, even if their letters are in doubt."""
        text = self.flat.text
        if _TWO_WORDS.match(text, max(0, previous - _WORD_LETTERS + 1)) and text[previous + 1] == " ":
            return True
        is_camel_case = position == previous + 1 and text[previous].islower() and text[position].isupper()
        if is_camel_case or self.is_doubtful(range(previous, position + 1)):  # as close columns give
            return False
        return text[position].isalnum() and (text[previous].isalnum() or text[previous] in ".,;:")

    def _goes_on(self, previous: int, position: int) -> bool:
        """In the middle of a sentence, and on one line or after a full one."""
        text, line = self.flat.text, self._around(previous, "[data-box]")
        if (
            line is None
            or not (text[previous].isalpha() or text[previous] == ",")
            or not _LOWER_WORD.match(text, position)
            or text[position].isupper()
        ):
            return False
        return len(line.text.split()) >= _FULL_LINE_WORDS or line == self._around(position, "[data-box]")

    def _ends_a_paragraph(self, previous: int, position: int) -> bool:
        """After a sentence, with the next one below it and set off by white space."""
        text, above, below = self.flat.text, self._box(previous), self._box(position)
        if (
            text[previous] not in ".!?。！？"
            or text[position].islower()
            or not text[position].isalpha()
            or not above
            or not below
        ):
            return False
        is_below = above.bottom < below.top and below.left < above.right and above.left < below.right
        return is_below and self._attribute(previous, "data-page") == self._attribute(position, "data-page")

    def _box(self, position: int) -> _Edges | None:
        if box := self._attribute(position, "data-box"):
            return _Edges(*map(float, box.split()))
        return None

    def place(self, stretch: range) -> Place:
        """The box is around those lines of the stretch that are on its first page."""
        page = self._attribute(stretch.start, "data-page")
        boxes = set()
        for word in self.flat.words_in(stretch) or [range(stretch.start, stretch.start + 1)]:
            if self._attribute(word.start, "data-page") != page:
                break
            boxes.add(self._box(word.start))
        edges = list(filter(None, boxes))
        if not page or not edges:
            return Place()
        lefts, tops, rights, bottoms = zip(*edges, strict=True)
        width, height = round(max(rights) - min(lefts), _DIGITS), round(max(bottoms) - min(tops), _DIGITS)
        return Place(page=int(page), bbox=(min(lefts), min(tops), width, height))


def _spaced_words(text: str) -> str:
    """Return the words of a text with a space on either side of each, so that a search finds only whole words."""
    return f" {' '.join(words_in(text))} "
