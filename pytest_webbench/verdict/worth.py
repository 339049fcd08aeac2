"""What the text that only one of two outputs has is worth, by the faults of both."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from ..diff.causes import MISPLACEMENTS
from ..diff.characters import has_words, without_white_space
from ..diff.ranges import Match, PositionMap, at, extent, overlap, uncovered_parts
from ..faults.model import MOST_STOOD_FOR, Fault, Faults, marked_parts, unmarked_parts
from ..faults.unmatched import LIST_MARKER
from ..faults.words import word_counts
from ..sources.model import KeptText, ReferenceText, Role
from .notes import Weight

_NEAR_CHARS = 80  # so far from its place, a word is misplaced rather than added
_DIGITS = re.compile(r"\d+")


class Worth(Enum):
    NEEDED = auto()  # the other output has a fault for lack of it
    LIKELY_NEEDED = auto()  # the same by a weak sign, or it is a misspelt form of what the other output lacks
    FAULTY = auto()  # it is a fault that the other output does not have
    LIKELY_FAULTY = auto()  # the same by a weak sign
    SHARED = auto()  # the other output has it too, as the same text of the judge
    UNKNOWN = auto()


# Any other worth is unjudged. So a weak sign can make a change damage, but its reverse no repair.
IF_LOST: dict[Worth, Weight] = {
    Worth.NEEDED: Weight.DAMAGE,
    Worth.LIKELY_NEEDED: Weight.DAMAGE,
    Worth.FAULTY: Weight.REPAIR,
}
IF_GAINED: dict[Worth, Weight] = {
    Worth.NEEDED: Weight.REPAIR,
    Worth.FAULTY: Weight.DAMAGE,
    Worth.LIKELY_FAULTY: Weight.DAMAGE,
}


class TextPiece(NamedTuple):
    """A stretch of one output, with its place in the judge and the fault that gives it its worth."""

    stretch: range
    worth: Worth
    in_judge: range
    fault: Fault | None = None


class OwnText:
    """Cuts the text that only the `own` output has into pieces. `from_other` leads from the other output to it."""

    def __init__(self, own: Faults, other: Faults, from_other: PositionMap, kept: KeptText) -> None:
        self._own, self._other, self._from_other, self._kept = own, other, from_other, kept
        self._judge, self._output = own.judge, own.output

    def pieces(self, stretch: range) -> list[TextPiece]:
        """Return the pieces of a stretch, in order and without its white space."""
        matches = list(self._own.to_judge.within(stretch))
        pieces = [piece for match in matches for piece in self._of_match(match)]
        for unmatched in uncovered_parts(stretch, (match.old for match in matches)):
            pieces += self._of_unmatched(unmatched)
        trimmed = [piece._replace(stretch=self._output.trimmed(piece.stretch)) for piece in pieces]
        return sorted((piece for piece in trimmed if piece.stretch), key=lambda piece: piece.stretch.start)

    def _of_match(self, match: Match) -> Iterator[TextPiece]:
        """Yield the pieces of text that the judge has too. `match` leads from the output to the judge."""

        def in_output(part: range) -> range:
            return match.old[part.start - match.new.start : part.stop - match.new.start]

        shared = list(self._other.to_output.within(match.new))
        for twin in shared:
            yield from self._of_shared(in_output(twin.old), twin)
        for lacking in uncovered_parts(match.new, (twin.old for twin in shared)):
            missed = list(marked_parts(self._other.missing, lacking))
            for part, fault in missed:
                yield TextPiece(in_output(part), self._worth_of_missed(in_output(part), fault), part, fault)
            for rest in uncovered_parts(lacking, (part for part, _ in missed)):
                for line in self._judge.flat.lines_in(rest):
                    yield self._of_optional(in_output(line), line)

    def _worth_of_missed(self, stretch: range, fault: Fault) -> Worth:
        if fault.is_by_count and not self._is_lacking_in_other(stretch):
            return Worth.UNKNOWN
        return Worth.NEEDED if fault.certainty.can_be_mended else Worth.LIKELY_NEEDED

    def _of_shared(self, stretch: range, twin: Match) -> Iterator[TextPiece]:
        """Yield the worth of text that both outputs have of the judge. `twin` leads from the judge to the other output.

        Of two copies, the change and the judge may each take a different one for the extra one. It is that which counts.
        """
        other_copy = next(self._from_other.within(twin.new), None)
        if not other_copy or overlap(other_copy.new, stretch):
            yield TextPiece(stretch, self._worth_of_order(twin.old), twin.old)
            return
        piece = self._of_other_copy(other_copy.new)
        is_in_order = bool(self._own.moved.within(twin.old)) or not self._other.moved.within(twin.old)
        yield TextPiece(stretch, piece.worth if is_in_order else Worth.UNKNOWN, twin.old, piece.fault)

    def _of_other_copy(self, copy: range) -> TextPiece:
        for _, (fault, _) in marked_parts(self._own.surplus, copy):
            return TextPiece(copy, _worth_of_surplus(fault), at(0), fault)
        for match in self._own.to_judge.within(copy):
            for _, fault in marked_parts(self._other.missing, match.new):
                return TextPiece(copy, self._worth_of_missed(copy, fault), match.new, fault)
        return TextPiece(copy, Worth.UNKNOWN, at(0))

    def _worth_of_order(self, in_judge: range) -> Worth:
        """Return the worth of a text that is too short for the change to be called a move."""
        is_moved, is_moved_in_other = (bool(faults.moved.within(in_judge)) for faults in (self._own, self._other))
        if is_moved == is_moved_in_other or self._judge.has_boxes:  # whose layout is weighed apart
            return Worth.SHARED
        return Worth.FAULTY if is_moved else Worth.NEEDED

    def _of_optional(self, stretch: range, in_judge: range) -> TextPiece:
        """Return the piece for text of the judge whose absence from the other output is no fault."""
        for _, (fault, _) in marked_parts(self._own.surplus, stretch):
            return TextPiece(stretch, _worth_of_surplus(fault), in_judge, fault)
        if self._is_lacking_in_other(stretch):
            return TextPiece(stretch, Worth.NEEDED, in_judge)
        block = self._judge.block_at(in_judge.start)
        is_absent = not any(self._other.to_output.within(block))
        is_optional_block = is_absent and self._judge.role_at(block.start) is Role.OPTIONAL
        is_like_kept = is_optional_block and has_words(self._output.key_of(stretch)) and self._kept.is_like_kept(block)
        return TextPiece(stretch, Worth.LIKELY_NEEDED if is_like_kept else Worth.UNKNOWN, in_judge)

    def _of_unmatched(self, stretch: range) -> Iterator[TextPiece]:
        for part, paragraph in marked_parts(self._own.typed_numbers, stretch):
            yield self._of_typed_number(part, range(paragraph, paragraph + 1))
        for rest in unmarked_parts(self._own.typed_numbers, stretch):
            yield from self._of_other_text(rest)

    def _of_typed_number(self, stretch: range, paragraph: range) -> TextPiece:
        """Return the piece for an automatic number that is typed before a paragraph of the judge."""
        own, other = (faults.number_faults.get(paragraph.start) for faults in (self._own, self._other))
        if own:
            return TextPiece(stretch, Worth.LIKELY_FAULTY if other else Worth.FAULTY, paragraph, own)
        is_lacking = (
            other or self._other.missing.within(paragraph) or self._other.wrong_markup("list").within(paragraph)
        )
        return TextPiece(stretch, Worth.NEEDED if is_lacking else Worth.UNKNOWN, paragraph, other)

    def _of_other_text(self, stretch: range) -> Iterator[TextPiece]:
        faulty = list(marked_parts(self._own.surplus, stretch))
        for part, (fault, hole) in faulty:
            yield TextPiece(part, self._worth_of_wrong(part, fault, hole), hole.old, fault)
        for rest in uncovered_parts(stretch, (part for part, _ in faulty)):
            for line in self._output.lines_in(rest):
                yield self._of_unchecked(line)

    def _of_unchecked(self, stretch: range) -> TextPiece:
        """Return the piece for text that is neither matched nor a fault. It may stand for what the other output lacks."""
        before, after = self._own.to_judge.neighbours(stretch.start, len(self._judge.flat.text))
        if self._is_lacking_in_other(stretch):
            return TextPiece(stretch, Worth.NEEDED, at(before))
        if self._stands_for_a_list(stretch, after):
            return TextPiece(stretch, Worth.FAULTY, at(after))
        for part, _ in marked_parts(self._other.missing, range(before, after)):
            if not self._own.missing.within(part) and len(part) <= MOST_STOOD_FOR * len(self._output.shown(stretch)):
                return TextPiece(stretch, Worth.LIKELY_NEEDED, part)
        return TextPiece(stretch, Worth.UNKNOWN, at(max(0, before - 1)))

    def _stands_for_a_list(self, stretch: range, following: int) -> bool:
        """Whether a text is the typed marker of one of the judge's items, which only the other output has in a list."""
        text = self._output.text_of(stretch).strip()
        if not self._judge.flat.mark("item", following) or not (len(text) == 1 or LIST_MARKER.fullmatch(text)):
            return False
        is_in_other = self._other.to_output.position(following) is not None
        own, other = (faults.wrong_markup("list").at(following) for faults in (self._own, self._other))
        return bool(own and not own.new_value) and is_in_other and not (other and not other.new_value)

    def _worth_of_wrong(self, stretch: range, fault: Fault, hole: Match) -> Worth:
        """Return the worth of faulty text. In the place of text that the other output gets wrong too, it is no worse."""
        if not hole.old and self._is_misplaced(stretch, hole.old.start):
            return Worth.LIKELY_FAULTY
        if not hole.old or any(self._other.to_output.within(hole.old)):
            return _worth_of_surplus(fault)
        if isinstance(self._judge, ReferenceText) or fault.difference.cell:
            worth = self._worth_by_letters(stretch, fault)
            if worth is not Worth.UNKNOWN:
                return worth
        return Worth.LIKELY_FAULTY if self._is_a_new_wrong_number(stretch, hole) else Worth.UNKNOWN

    def _is_misplaced(self, stretch: range, place: int) -> bool:
        """Whether a surplus text is one that both outputs lack close by, so that only this one has it at all."""
        text = self._output.key_of(stretch)
        if not has_words(text):
            return False
        near = range(place - _NEAR_CHARS - len(text), place + _NEAR_CHARS + len(text))
        lacking = (part for part, _ in marked_parts(self._own.missing, near))
        return any(self._judge.flat.key_of(part) == text and self._other.missing.within(part) for part in lacking)

    def _worth_by_letters(self, stretch: range, fault: Fault) -> Worth:
        """Return the worth of a misspelt text by the right letters that it has and the other output has not."""
        right_letters = [match.new for match in self._own.from_misspelt.within(stretch)]
        if not right_letters:
            return Worth.UNKNOWN
        word = self._judge.flat.trimmed(extent(right_letters))
        own, other = (_letters_in(faults, word) for faults in (self._own, self._other))
        has_no_wrong_letter = len(own) >= len(without_white_space(self._output.text_of(stretch)))
        is_right = has_no_wrong_letter and fault.difference.cause not in MISPLACEMENTS
        if own - other:
            return Worth.NEEDED if is_right and other else Worth.LIKELY_NEEDED
        return Worth.FAULTY if other - own else Worth.UNKNOWN

    def _is_a_new_wrong_number(self, stretch: range, hole: Match) -> bool:
        """Whether it is a wrong number where the other output has nothing. A wrong number misleads, and a gap does not."""
        right, written = (
            _DIGITS.findall(text) for text in (self._judge.flat.key_of(hole.old), self._output.key_of(stretch))
        )
        if not right or not written or "".join(right) == "".join(written) or set(written) <= set(right):
            return False
        lacks = [fault.difference for _, fault in marked_parts(self._other.missing, hole.old)]
        return bool(lacks) and not any(lack.added for lack in lacks)

    def _is_lacking_in_other(self, stretch: range) -> bool:
        """Whether the other output lacks most of these words more often than this one, wherever they stand."""
        if not self._only_other_lacks:
            return False
        words = word_counts(self._output.key_of(stretch))
        return 2 * (words & self._only_other_lacks).total() > words.total()

    @cached_property
    def _only_other_lacks(self) -> Counter[str]:
        return self._other.lacking_words - self._own.lacking_words


def _letters_in(faults: Faults, stretch: range) -> set[int]:
    """Return the positions in a stretch of the judge whose letters a misspelt text of the output has."""
    return {position for match in faults.misspelt.within(stretch) for position in match.old}


def _worth_of_surplus(fault: Fault) -> Worth:
    return Worth.FAULTY if fault.certainty.can_be_mended else Worth.LIKELY_FAULTY
