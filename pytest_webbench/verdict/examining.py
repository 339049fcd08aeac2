"""Cuts text that only one output has into pieces, each with what the source says of it."""

from collections.abc import Iterator
from functools import cache

from ..diff.characters import DISTINCTIVE_WORDS, has_words, word_count, words_in
from ..diff.flat import Marks
from ..diff.ranges import Match, PositionMap, at, overlap, uncovered_parts
from ..diff.repeats import has_extra_copies
from ..sources.model import SourceText, Survey
from ..sources.searching import Haystack
from .faults import Faults
from .signs import Piece, Sign
from .stock import Stock
from .strays import MARKER, Strays

_DEBRIS_MAJORITY = 10  # times the size of a match
_OPENING_CHARS = 40
_BULLETS = "•◦▪●·*"
_SLACK = 30  # characters by which a replacement may be longer than what it replaces


class Examiner:
    """`own` leads from the source to the output that has the text, `other` to the one that lacks it.

    `across` leads from the first of those outputs to the second. `kept` is what both have of the source. `stock` is
    given where all of the source is content.
    """

    def __init__(
        self,
        witness: SourceText,
        survey: Survey,
        kept: Marks,
        outputs: tuple[Faults, Faults],
        across: PositionMap,
        stock: Stock | None,
    ) -> None:
        self._witness, self._survey, self._kept, self._across, self._stock = witness, survey, kept, across, stock
        self._own, self._other = outputs
        self._output = self._own.output
        self._strays = Strays(witness, *outputs)
        self._is_kept = cache(self._has_kept_words)
        self._is_debris = cache(self._strays.is_debris)
        self._own_text, self._other_text = Haystack(self._output.key), Haystack(self._other.output.key)

    def pieces(self, stretch: range, *, is_a_repeat: bool) -> Iterator[Piece]:
        """`is_a_repeat` says that the output has the same text elsewhere too."""
        for sentence in self._output.sentences_in(stretch):
            sentence = self._output.trimmed(sentence)
            if self._is_one_too_many(sentence, is_a_repeat=is_a_repeat):
                yield self._repeat(sentence)
                continue
            pieces = [*self._matched(sentence), *self._unmatched(sentence)]
            yield from sorted(pieces, key=lambda piece: piece.stretch.start)

    def place_of(self, stretch: range) -> range:
        return self._strays.place_of(stretch)

    def _repeat(self, sentence: range) -> Piece:
        """Its place is that of its original. A table of contents is none, and nor is the one copy that stands right."""
        source = self._witness.flat
        start = source.key.find(self._output.key_of(sentence[:_OPENING_CHARS]))
        place = at(start) if start >= 0 else self._strays.place_of(sentence)
        is_in_place = self._is_aligned(sentence) and self._other.moves.at(start)
        is_linked = not self._witness.has_markup and self._output.marked("link", sentence)
        return Piece(sentence, Sign.UNKNOWN if is_in_place or is_linked else Sign.FOREIGN, place)

    def _is_aligned(self, stretch: range) -> bool:
        return 2 * sum(len(part.old) for part in self._own.alignment.backward.within(stretch)) > len(stretch)

    def _is_one_too_many(self, sentence: range, *, is_a_repeat: bool) -> bool:
        """Copies are counted, since no alignment can tell which of them is which."""
        text = self._output.key_of(sentence)
        if not has_words(text):
            return False
        # A short phrase is a repeat only as a line, or right beside its original.
        if word_count(text) < DISTINCTIVE_WORDS and not self._output.is_line(sentence):
            if not is_a_repeat:
                return False
            own, in_source = self._own_text.count(text * 2), self._witness.shown.count(text * 2)
            return own is not None and in_source is not None and own > in_source
        in_other = self._other_text.count(text)
        if not in_other:
            return False
        own, in_source = self._own_text.count(text), self._witness.shown.count(text)
        if in_source == 0:  # the output may have it with a flaw
            in_source = self._witness.shown.count("".join(words_in(text)[:DISTINCTIVE_WORDS]))
        if own is None or in_source is None or not (in_source or self._witness.has_all_text):
            return False
        is_extra = has_extra_copies(own, max(in_other, in_source))
        return is_extra and (is_a_repeat or word_count(text) >= DISTINCTIVE_WORDS)

    def _matched(self, sentence: range) -> Iterator[Piece]:
        for match in self._own.alignment.backward.within(sentence):
            position = match.new.start
            while position < match.new.stop:
                block = self._witness.block_at(position)
                for source, has_a_twin in self._cut_by_twins(overlap(block, match.new)):
                    part = Match.of(match.old.start + source.start - match.new.start, source.start, len(source))
                    yield Piece(part.old, Sign.UNKNOWN if has_a_twin else self._sign_of_matched(part, block), source)
                position = max(position, block.stop) + 1

    def _cut_by_twins(self, source: range) -> Iterator[tuple[range, bool]]:
        """Each part of a stretch of the source, and whether the other output has it too, somewhere else."""
        twins = [twin.old for twin in self._other.alignment.forward.within(source)]
        for parts, has_a_twin in ((twins, True), (uncovered_parts(source, twins), False)):
            for part in filter(None, map(self._witness.flat.trimmed, parts)):
                yield part, has_a_twin

    def _sign_of_matched(self, part: Match, block: range) -> Sign:
        """`part` leads from the output to the source."""
        if self._is_amid_debris(part.old):
            return Sign.DEBRIS
        is_kept = self._is_kept(block)
        if self._stock and self._is_a_marker(part.old):
            return Sign.UNKNOWN
        if self._stock and not self._is_missed(part.old) and not self._is_missed_in_its_place(part):
            return Sign.UNKNOWN
        if not is_kept:
            sign = Sign[self._survey.standing(block).name]
            if has_words(self._output.key_of(part.old)):
                return sign
            is_a_divider = sign is Sign.SIBLING and part.new == block
            return Sign.WITHIN if is_a_divider else Sign.UNKNOWN  # a sign may be matched by chance
        return Sign.OPTIONAL if self._survey.is_in_doubt(part.new, block) else Sign.WITHIN

    def _is_a_marker(self, stretch: range) -> bool:
        """Whether it opens a line that the other output has as a list item."""
        _, following = self._neighbours(stretch)
        if following is None or not self._output.opens_line(stretch.start):
            return False
        position = self._across.position(following)
        is_an_item = position is not None and self._other.output.mark("list", position)
        return bool(is_an_item and MARKER.fullmatch(self._output.text_of(stretch)))

    def _unmatched_at(self, position: int) -> range:
        return self._output.trimmed(self._own.alignment.backward.unmatched_around(position, len(self._output.text)))

    def _is_amid_debris(self, stretch: range) -> bool:
        """A script shares some words with its page by chance."""
        runs = self._unmatched_at(stretch.start), self._unmatched_at(stretch.stop)
        return all(len(run) > _DEBRIS_MAJORITY * len(stretch) and self._is_debris(run) for run in runs)

    def _is_missed(self, stretch: range) -> bool:
        """Whether these are words of a document's body that the other output lacks, and has not merely spaced otherwise."""
        text = self._output.key_of(stretch)
        if not self._stock or not self._stock.has_most_of(text):
            return False
        own, other, in_source = (texts.count(text) for texts in (self._own_text, self._other_text, self._witness.shown))
        if own is None or other is None:
            return False
        return other < min(own, in_source or own) or not own

    def _has_kept_words(self, block: range) -> bool:
        text = self._witness.flat.text
        return any(
            has_words(text[block.start + start : block.start + stop]) for start, stop, _ in self._kept.within(block)
        )

    def _is_missed_in_its_place(self, part: Match) -> bool:
        """For what a count of words cannot show: a sign that touches a kept word, or a word amid kept prose."""
        output, stretch, other = self._output, part.old, self._other.output
        previous, following = self._neighbours(stretch)
        left, right = (
            None if position is None else self._across.position(position) for position in (previous, following)
        )
        reach = 2 if has_words(output.text_of(stretch)) else 1  # to the next word, or only to one that touches it
        if self._witness.is_doubtful(range(part.new.start - reach, part.new.stop + reach)):
            return False
        if any(other.marked("formula", range(side - 2, side + 3)) for side in (left, right) if side is not None):
            return False
        if not has_words(output.text_of(stretch)):
            touches = (left is not None and previous == stretch.start - 1) or (
                right is not None and following == stretch.stop
            )
            return touches and output.text_of(stretch) not in _BULLETS
        if previous is None or following is None or left is None or right is None:
            return False
        is_prose = output.text[previous].isalpha() or output.text[following].isalpha()
        return is_prose and 0 < right - left <= len(stretch) + _SLACK and not output.table_at(stretch.start)

    def _neighbours(self, stretch: range) -> tuple[int | None, int | None]:
        """The characters before and after a stretch, in its line or its block of code."""
        output = self._output
        previous = stretch.start - len(output.gap_before(stretch.start)) - 1
        following = stretch.stop + len(output.gap_after(stretch.stop))
        is_code = output.mark("code block", stretch.start)
        has_previous = not output.opens_line(stretch.start) or (is_code and output.mark("code block", previous))
        has_following = not output.closes_line(stretch.stop) or (is_code and output.mark("code block", following))
        return (previous if has_previous else None), (following if has_following else None)

    def _unmatched(self, sentence: range) -> Iterator[Piece]:
        for start, stop, _ in self._own.additions.within(sentence):
            stretch = self._output.trimmed(sentence[start:stop])
            if stretch and (sign := self._sign_of_unmatched(stretch, sentence)):
                yield Piece(stretch, sign, self._strays.place_of(stretch))

    def _sign_of_unmatched(self, stretch: range, sentence: range) -> Sign | None:
        """None for a flaw in a block that only this output has, which goes with that block."""
        run = self._unmatched_at(stretch.start)
        if self._is_debris(run):
            return Sign.DEBRIS
        line = overlap(run, self._output.line_at(stretch.start))
        left, right = map(self._anchor, self._neighbours(self._output.trimmed(line)))
        is_an_intrusion = (
            left is not None
            and right is not None
            and left < right
            and not self._witness.flat.trimmed(range(left + 1, right))
        )
        if not is_an_intrusion and self._is_missed(stretch) and not self._has_more(stretch, self._witness.shown):
            return Sign.BODY
        if not self._witness.has_all_text and has_words(self._output.key_of(stretch)) and self._has_moved(stretch):
            return Sign.UNKNOWN
        if self._witness.hides(self._output.key_of(stretch)):
            return Sign.FOREIGN
        if left is not None or right is not None:
            return self._strays.within_a_block(stretch, left, right)
        if self._is_aligned(sentence) and not self._witness.is_all_content:
            return None
        return self._strays.on_its_own(stretch)

    def _has_more(self, stretch: range, other: Haystack) -> bool:
        """Whether this output has some text more often than another text that has it too."""
        text = self._output.key_of(stretch)
        return has_extra_copies(self._own_text.count(text) or 0, other.count(text) or 0)

    def _has_moved(self, stretch: range) -> bool:
        text = self._output.key_of(stretch)
        return self._other.output.key.count(text) >= self._output.key.count(text)

    def _anchor(self, position: int | None) -> int | None:
        """Where the source has a character of the output, if that is in a kept block."""
        if position is not None:
            position = self._own.alignment.backward.position(position)
        if position is not None and self._is_kept(self._witness.block_at(position)):
            return position
        return None
