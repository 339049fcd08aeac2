"""The faults of text that a source has and its output has not."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from ..diff.characters import BREAK, DISTINCTIVE_WORDS, has_words, word_count
from ..diff.classify.text import TextClassifier
from ..diff.ranges import Match, at, by_old, overlap
from ..sources.model import Role
from ..sources.searching import letters_of
from .added import AddedText
from .holes import Holes
from .model import Certainty, Fault, marked_parts, marks_on, unmarked_parts
from .unmatched import LIST_MARKER
from .words import word_counts, words_of_output

_DISTINCTIVE_LETTERS = 4  # fewer stand inside other words by chance, or are a formula's symbols
_LEAST_PROSE_WORDS = 8  # a shorter block may be a row of buttons or labels
_MOST, _MOST_OF_DOUBTFUL = 0.5, 0.75  # of a sentence's words, past which all of it is called lost


class _Loss(NamedTuple):
    """Source text that is absent or wrong, beside any text of the output in its place."""

    hole: Match
    certainty: Certainty = Certainty.SURE
    is_by_count: bool = False


class LostText:
    """Finds the `faults` among the source's unmatched text: all that the content lacks, and gaps in other kept blocks."""

    def __init__(self, holes: Holes, added: AddedText) -> None:
        self._holes, self._source = holes, holes.source
        self._flat, self._output = holes.source.flat, holes.output
        self._unchecked = marks_on(added.unchecked)
        self._unplaced_words = self._lacking_words.copy()
        accounted_for = marks_on([*added.excused, *(hole.old for hole in added.replacements)])
        losses = list(map(_Loss, added.replacements))
        for wanted in (*holes.source.content, *holes.kept_optional_blocks):
            for lost in holes.lost_in(wanted):
                for part in unmarked_parts(accounted_for, lost):
                    for block in holes.blocks_in(part):
                        losses += self._losses(self._flat.trimmed(overlap(block, part)), block)
        self.faults = list(self._as_faults(sorted(losses, key=lambda loss: by_old(loss.hole))))

    @property
    def lacking_words(self) -> Counter[str]:
        """The words of these faults that the output has nowhere, where a parser may put them anywhere."""
        if not self._lacking_words:
            return Counter()
        lost = (self._flat.key_of(stretch) for fault in self.faults for stretch in fault.difference.lost)
        return self._lacking_words & word_counts(" ".join(lost))

    @cached_property
    def _lacking_words(self) -> Counter[str]:
        if not self._source.has_free_layout:
            return Counter()
        lacking = word_counts(" ".join(map(self._flat.key_of, self._source.content))) - words_of_output(self._output)
        if self._output.formulas:  # TeX spells a formula's symbols in its own way
            for word in list(lacking):
                if len(word) < _DISTINCTIVE_LETTERS and not word.isdigit():
                    del lacking[word]
        return lacking

    def _losses(self, stretch: range, block: range) -> Iterator[_Loss]:
        """Yield what is really lost of an unmatched stretch that lies in one block."""
        source = self._source
        is_block_kept = any(self._holes.to_output.within(block))
        if not stretch or (is_block_kept and (source.is_clutter(stretch) or self._is_a_list_marker(stretch))):
            return
        is_closed_over = is_block_kept and self._has_closed_over(stretch, block)
        is_in_place = is_closed_over and self._is_in_a_sure_order(stretch)
        role = source.role_at(stretch.start)
        certainty = Certainty.SURE
        is_a_gap_in_prose = is_in_place and word_count(self._flat.key_of(block)) >= _LEAST_PROSE_WORDS
        if role is not Role.CONTENT and not is_a_gap_in_prose:  # an extractor may trim other blocks
            if role is Role.FURNITURE:
                return
            certainty = Certainty.MINOR
        for sentence in map(self._flat.trimmed, self._flat.sentences_in(stretch)):
            if is_closed_over and self._is_a_doubtful_word(sentence):
                yield _Loss(Match(sentence, self._place_in_output(sentence)), Certainty.POSSIBLE)
                continue
            for part in self._lost_parts(sentence, is_in_place=is_in_place):
                hole = Match(part, self._place_in_output(part))
                yield _Loss(hole, certainty, source.has_free_layout and not is_in_place)

    def _place_in_output(self, lost: range) -> range:
        place, _ = self._holes.to_output.neighbours(lost.start, len(self._output.text))
        return at(place)

    def _is_a_doubtful_word(self, stretch: range) -> bool:
        """Whether it is a few words that the source may not show, such as a form's default value."""
        text = self._flat.key_of(stretch)
        return self._source.is_doubtful(stretch) and has_words(text) and word_count(text) < DISTINCTIVE_WORDS

    def _is_a_list_marker(self, stretch: range) -> bool:
        """Whether it opens a line that the output has as a list item."""
        following = self._holes.to_output.position(self._flat.next_character(stretch.stop))
        is_an_item = following is not None and self._output.mark("item", following)
        return bool(is_an_item and LIST_MARKER.fullmatch(self._flat.text_of(stretch)))

    def _has_closed_over(self, stretch: range, block: range) -> bool:
        """Whether the characters on both sides of a lost text, in its block, are neighbours in the output."""
        output, to_output = self._output, self._holes.to_output
        previous, following = self._neighbours(stretch)
        if previous not in block or following not in block:
            return False
        left, right = to_output.position(previous), to_output.position(following)
        if left is None or right is None or left > right or output.trimmed(range(left + 1, right)):
            return False
        is_in_one_line = not output.table_at(left) and BREAK not in output.text[left:right]
        return is_in_one_line or not self._source.has_free_layout

    def _is_in_a_sure_order(self, stretch: range) -> bool:
        return not self._source.has_free_layout or self._source.is_sure_of_order(*self._neighbours(stretch))

    def _neighbours(self, stretch: range) -> tuple[int, int]:
        """Return the positions of the source's characters on both sides of a stretch."""
        return self._flat.previous_character(stretch.start), self._flat.next_character(stretch.stop)

    def _lost_parts(self, sentence: range, *, is_in_place: bool) -> list[range]:
        """Return what the output lacks of an unmatched sentence, or part of one, and may not leave out."""
        source, text = self._source, self._flat.key_of(sentence)
        is_short = word_count(text) < DISTINCTIVE_WORDS
        if not text.strip("\ufffd"):  # the source cannot tell what it shows there
            return []
        if source.is_doubtful(sentence) and (is_short or self._has_unchecked_text_for(sentence)):
            sure = self._without_doubtful_signs(sentence)
            return (
                self._lost_parts(sure, is_in_place=False) if is_short and sure and not source.is_doubtful(sure) else []
            )
        if is_in_place and is_short:
            return [sentence]
        if not source.has_free_layout:
            return [] if self._holes.has_a_copy(text) else [sentence]
        if has_words(text):
            return self._parts_lacking_by_count(sentence)
        return [sentence] if self._touches_a_kept_word(sentence) else []

    def _without_doubtful_signs(self, stretch: range) -> range:
        """Return a stretch without the bullet or the leader at its ends."""
        words = self._flat.words_in(stretch)
        return range(words[0].start, words[-1].stop) if words and self._source.has_boxes else stretch

    def _has_unchecked_text_for(self, stretch: range) -> bool:
        """Whether the output has enough unchecked text in the place of a stretch to be another way to write it."""
        place = range(*self._holes.to_output.neighbours(stretch.start, len(self._output.text)))
        return 2 * sum(len(self._output.shown(part)) for part, _ in marked_parts(self._unchecked, place)) > len(stretch)

    def _parts_lacking_by_count(self, stretch: range) -> list[range]:
        """Return the parts of an unmatched stretch that the output has nowhere: all of it, or some of its words."""
        if self._is_only_respaced(stretch):
            return []
        words = self._flat.words_in(stretch)
        lacking = []
        for word in words:
            counted = word_counts(self._flat.key_of(word))
            if all(self._unplaced_words[key] > 0 for key in counted):
                self._unplaced_words.subtract(counted)
                lacking.append(word)
        least = _MOST_OF_DOUBTFUL if self._source.is_doubtful(stretch) else _MOST
        if len(lacking) > least * len(words):
            return [stretch]
        return [
            word
            for word in lacking
            if not self._source.is_doubtful(word) and letters_of(self._flat.key_of(word)) not in self._added_letters
        ]

    def _is_only_respaced(self, stretch: range) -> bool:
        letters = letters_of(self._flat.key_of(stretch))
        return len(letters) >= _DISTINCTIVE_LETTERS and letters in self._added_letters

    @cached_property
    def _added_letters(self) -> str:
        return letters_of(" ".join(map(self._output.key_of, self._holes.added)))

    def _touches_a_kept_word(self, sign: range) -> bool:
        """Whether a lost sign belongs to a word, as a minus or a full stop does and a bullet does not."""
        for position in (sign.start - 1, sign.stop):
            is_a_letter = self._flat.text[position : position + 1].isalnum()
            if is_a_letter and self._holes.to_output.position(position) is not None:
                return True
        return False

    def _as_faults(self, losses: list[_Loss]) -> Iterator[Fault]:
        """Give the losses their causes. Lost sentences that follow each other are one fault."""
        classifier = TextClassifier(self._flat, self._output, lambda *_: None, detects_repeats=False)
        for (certainty, is_by_count), alike in groupby(losses, lambda loss: (loss.certainty, loss.is_by_count)):
            holes = self._joined([loss.hole for loss in alike])
            for difference in classifier.classify(holes):
                lost = sum(word_count(self._flat.key_of(stretch)) for stretch in difference.lost)
                added = sum(word_count(self._output.key_of(stretch)) for stretch in difference.added)
                difference.words = max(lost, added)
                yield Fault(difference, certainty, is_by_count)

    def _joined(self, holes: list[Match]) -> list[Match]:
        """Return holes with those made one that are pure losses, parted only by white space."""
        whole = holes[:1]
        for hole in holes[1:]:
            last = whole[-1]
            if hole.new or last.new or self._flat.trimmed(range(last.old.stop, hole.old.start)):
                whole.append(hole)
            else:
                whole[-1] = Match(range(last.old.start, hole.old.stop), last.new)
        return whole
