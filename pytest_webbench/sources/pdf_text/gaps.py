"""Where a PDF's page makes sure that words part, that a paragraph goes on, or that it ends."""

import re

from ...diff.characters import DISTINCTIVE_WORDS, words_in
from ...diff.flat import UNKNOWN_STYLE
from ...diff.places import Places
from ...diff.ranges import at
from .boxed import BoxedText

_WORD_LETTERS = 3  # a shorter word may be a part of another by chance
_COMMON_WORD = 3  # copies in the document
_LONGEST_WORD = 24  # characters; a longer one may be several
_LOWER_WORD = re.compile(r"[^\W\d][\w ]")  # and not the letter of a list item
_JOINT_OF_TWO_WORDS = re.compile(r"[a-z]\d|\d[A-Z][a-z]")
_TWO_WORDS = re.compile(f"[a-zA-Z]{{{_WORD_LETTERS}}} [a-z]{{{_WORD_LETTERS}}}")


class SureGaps:
    """Each method takes the position of the character after a gap."""

    def __init__(self, source: BoxedText) -> None:
        self._source, self._flat = source, source.flat

    def _previous(self, position: int) -> int:
        return max(0, self._flat.previous_character(position))

    def knows_the_break(self, position: int) -> bool:
        """Return whether a paragraph or a row surely ends at a gap, or surely goes on."""
        source, flat, previous = self._source, self._flat, self._previous(position)
        if not flat.opens_line(position):
            return not flat.table_at(position) and self.goes_on_at(position)
        if flat.table_at(position):
            return not source.cell_record_at(position).may_continue
        line = source.line_at(position)
        if flat.table_at(previous) or (line and line.is_gap_sure):
            return True
        return source.flow_at(previous) != source.flow_at(position) and self._are_apart(previous, position)

    def _are_apart(self, previous: int, position: int) -> bool:
        """Return whether two neighbours of different flows are surely no parts of one paragraph."""
        kinds = self._source.record_at(previous).kind, self._source.record_at(position).kind
        return "heading" in kinds or (all(kinds) and not self._flat.text[position].islower())

    def goes_on_at(self, position: int) -> bool:
        """Return whether a paragraph surely goes on at a position inside it."""
        source, text, previous = self._source, self._flat.text, self._previous(position)
        if not (line := source.line_at(position)):
            return False
        if source.line_at(previous) is not line:
            return line.is_gap_sure
        if source.is_doubtful(range(previous, position + 1)) and source.knows_digits(position):
            return False
        is_in_a_sentence = (text[previous].isalpha() or text[previous] == ",") and text[position].islower()
        if is_in_a_sentence and _LOWER_WORD.match(text, position):
            return True
        follows_a_lead_in = bool(self._flat.mark(UNKNOWN_STYLE, previous))
        is_in_prose = source.record_at(position).kind in ("prose", "item")
        return is_in_prose and not follows_a_lead_in and text[position].isalnum()

    def is_inside_a_sentence(self, position: int) -> bool:
        """Return whether a sentence of a paragraph goes on at a position. A run of labels has no sentences."""
        source, flat, previous = self._source, self._flat, self._previous(position)
        if flat.opens_line(position) or flat.table_at(position) or source.roles.at(position):
            return False
        sentence = next(flat.sentences_in(range(previous, position + 1)))
        if sentence.stop <= position or flat.text[previous] in ':"”’)':
            return False
        words = words_in(flat.text_of(flat.line_at(position)))
        return bool(source.record_at(position).kind) or sum(map(str.islower, words)) > DISTINCTIVE_WORDS

    def knows_the_spacing(self, position: int) -> bool:
        """Return whether a gap, or its absence, is sure. Beside a sign it is not; between two long words it always is."""
        source, text, previous = self._source, self._flat.text, self._previous(position)
        if source.breaks_a_word_at(position) or source.touches_a_raised_mark(position):
            return True
        if _TWO_WORDS.match(text, max(0, previous - _WORD_LETTERS + 1)) and text[previous + 1] == " ":
            return True
        if source.is_doubtful(range(previous, position + 1)):
            return False
        if position == previous + 1 and self._may_be_two_words(position):
            return False
        return text[position].isalnum() and (text[previous].isalnum() or text[previous] in ".,;:")

    def _may_be_two_words(self, position: int) -> bool:
        """Return whether the text layer may lack a space before a position, as it does between close words or columns."""
        source, text = self._source, self._flat.text
        if source.line_at(position - 1) is not source.line_at(position) or not text[position - 1].isalnum():
            return not text[position].isdigit()
        if _JOINT_OF_TWO_WORDS.match(text, position - 1) or (text[position - 1].islower() and text[position].isupper()):
            return True
        word = Places(self._flat).around(at(position), 0, 0)
        halves = words_in(text[word.start : position].lower())[-1:] + words_in(text[position : word.stop].lower())[:1]
        if len(halves) < 2 or self._source.copies_of_words["".join(halves)] > 1:
            return False
        return len(word) > _LONGEST_WORD or self._may_be_words(*sorted(halves, key=len))

    def _may_be_words(self, shorter: str, longer: str) -> bool:
        """Return whether the document has both halves of a word as words, or one that is long or common."""
        if len(shorter) == 1:
            return False
        copies = self._source.copies_of_words
        if len(longer) <= _WORD_LETTERS:
            return bool(copies[shorter] and copies[longer])
        return copies[longer] > 0 or copies[shorter] >= _COMMON_WORD
