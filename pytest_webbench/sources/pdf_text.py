"""A PDF as a judge."""

import re
from functools import cached_property

from ..diff.characters import words_in
from ..diff.model import BREAKS, SPACING, MarkupChange
from ..diff.ranges import at
from .converted import ConvertedText, Edges
from .place import Place

_BOX_DIGITS = 3
_FULL_LINE_WORDS = 5
_WORD_LETTERS = 3
_LOWER_WORD = re.compile(r"[^\W\d][\w ]")  # and not the letter of a list item
_JOINT_OF_TWO_WORDS = re.compile(r"[a-z]\d|\d[A-Z][a-z]")
_TWO_WORDS = re.compile(f"[a-zA-Z]{{{_WORD_LETTERS}}} [a-z]{{{_WORD_LETTERS}}}")


class PdfText(ConvertedText):
    """A PDF's text layer, in which each line has a box."""

    @cached_property
    def _hidden_words(self) -> str:
        return _spaced_words(self._hidden_text)

    def hides(self, text: str) -> bool:
        if not words_in(text) or _spaced_words(text) not in self._hidden_words:
            return False
        return self.shown.has(text) is False

    def is_sure_of(self, change: MarkupChange) -> bool:
        """Return whether the page shows that words part here, or that prose goes on or ends. Cells are not known."""
        position = change.old.start
        if self.roles.at(position):
            return False
        previous = self._previous_character(position)
        if change.name == SPACING:
            return self._knows_the_spacing(previous, position)
        if change.name != BREAKS or self.roles.at(previous):
            return False
        if self.flat.opens_line(position):
            return self._ends_a_paragraph(previous, position)
        return self._goes_on(previous, position)

    def is_sure_of_order(self, first: int, second: int) -> bool:
        """Return whether two positions are in one line, with nothing doubtful between them."""
        if self.is_doubtful(range(min(first, second), max(first, second) + 1)):
            return False
        return self._are_in_one_line(first, second)

    def _are_in_one_line(self, first: int, second: int) -> bool:
        line = self._lines.at(first)
        return line is not None and line == self._lines.at(second)

    def _knows_the_spacing(self, previous: int, position: int) -> bool:
        """Return whether a gap, or its absence, is sure. Beside a sign it is not; between two long words it always is."""
        text = self.flat.text
        if _TWO_WORDS.match(text, max(0, previous - _WORD_LETTERS + 1)) and text[previous + 1] == " ":
            return True
        if self.is_doubtful(range(previous, position + 1)):
            return False
        if position == previous + 1 and self._may_be_two_words(position):
            return False
        return text[position].isalnum() and (text[previous].isalnum() or text[previous] in ".,;:")

    def _may_be_two_words(self, position: int) -> bool:
        """Return whether the text layer may lack a space before a position, as it does between close words or columns."""
        text = self.flat.text
        if _JOINT_OF_TWO_WORDS.match(text, position - 1) or (text[position - 1].islower() and text[position].isupper()):
            return True
        word = self._places.around(at(position), 0, 0)
        halves = words_in(text[word.start : position])[-1:] + words_in(text[position : word.stop])[:1]
        return len(halves) == 2 and all(len(half) > 1 and half.lower() in self._words for half in halves)

    @cached_property
    def _words(self) -> set[str]:
        return set(words_in(self.flat.text.lower()))

    def _goes_on(self, previous: int, position: int) -> bool:
        """Return whether a gap is in the middle of a sentence, and inside a line or after a full one."""
        text = self.flat.text
        if (
            not self._lines.at(previous)
            or not (text[previous].isalpha() or text[previous] == ",")
            or not _LOWER_WORD.match(text, position)
            or text[position].isupper()
        ):
            return False
        line = self.flat.text_of(self._lines.around(previous))
        return len(line.split()) >= _FULL_LINE_WORDS or self._are_in_one_line(previous, position)

    def _ends_a_paragraph(self, previous: int, position: int) -> bool:
        """Return whether a gap follows a sentence, with the next one below it and set off by white space."""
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
        return is_below and self._page_at(previous) == self._page_at(position)

    def _box(self, position: int) -> Edges | None:
        return self._boxes.get(self._lines.at(position))

    def place(self, stretch: range) -> Place:
        """Return a stretch's first page, and the box around its lines there."""
        page = self._page_at(stretch.start)
        boxes = set()
        for word in self.flat.words_in(stretch) or [range(stretch.start, stretch.start + 1)]:
            if self._page_at(word.start) != page:
                break
            boxes.add(self._box(word.start))
        edges = list(filter(None, boxes))
        if not page or not edges:
            return Place()
        lefts, tops, rights, bottoms = zip(*edges, strict=True)
        width, height = round(max(rights) - min(lefts), _BOX_DIGITS), round(max(bottoms) - min(tops), _BOX_DIGITS)
        return Place(page=page, bbox=(min(lefts), min(tops), width, height))


def _spaced_words(text: str) -> str:
    """Return the words of a text with a space on either side of each, so that a search finds only whole words."""
    return f" {' '.join(words_in(text))} "
