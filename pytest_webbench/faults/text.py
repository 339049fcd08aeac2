"""The faults of text against a source: what is lost, altered, invented, repeated or leaked.

A source has more than an output should, and is unsure of some of it. So the holes of their alignment are first cut and
paired anew, line by line, and each is then held to the role of its block.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz import fuzz

from ..diff import Comparison
from ..diff.causes import MISPLACEMENTS, SPELLED_IMAGES
from ..diff.characters import BREAK, DISTINCTIVE_WORDS, MOJIBAKE, has_words, word_count
from ..diff.classify.gaps import has_image
from ..diff.classify.text import TextClassifier
from ..diff.model import Difference
from ..diff.ranges import Match, PositionMap, at, by_new, by_old, overlap, uncovered_parts
from ..sources.model import Role, SourceText
from ..sources.searching import letters_of
from .matches import joined, real_matches, word_counts, words_of_output
from .model import Certainty, Fault, Faults, marked_parts, marks_of
from .unmatched import Reason, UnmatchedText

_LEAKS = {Role.FURNITURE: Certainty.SURE, Role.LIKELY_FURNITURE: Certainty.POSSIBLE}
_CAUSES = {
    Reason.INVENTED: "text invented",
    Reason.REPEATED: "text repeated",
    Reason.DEBRIS: "text leaked",
    Reason.HIDDEN: "text leaked",
}
_DIGIT = re.compile(r"\d")
_SCRIPT_SIGNS = re.compile(r"[\^{}()]")
_LEAST_LIKENESS = 60  # per cent, of a garbled passage to the one that it stands for
_LIKENESS_CHARS = 300  # two long passages are as alike as their starts
_STAND_IN_GROWTH = 8  # unchecked text excuses the loss of no more than so many times its own size


class _Hole(NamedTuple):
    """Source text that is wrong or absent, beside the output's text in its place. Either may be empty."""

    sides: Match
    certainty: Certainty = Certainty.SURE
    is_by_count: bool = False


class TextCheck:
    """Finds one output's `faults` of text, the `matches` that it has of the source, and what stays `unchecked`."""

    def __init__(self, source: SourceText, comparison: Comparison) -> None:
        self._source, self._comparison = source, comparison
        self._flat, self._output = source.flat, comparison.new
        self.matches, by_chance = real_matches(source, self._output, Faults.aligned_text(comparison))
        self.to_source = PositionMap(map(Match.swapped, self.matches))
        self._to_output = PositionMap(self.matches)
        self._unmatched = UnmatchedText(source, self._output, self.to_source)
        self.faults: list[Fault] = []
        self.unchecked: list[range] = []
        self._holes: list[_Hole] = []
        self._stood_for: list[range] = []  # source text that some text of the output stands in for

        of_text = [difference for difference in comparison.differences if _is_of_text(difference)]
        holes = [*by_chance, *(hole for difference in of_text for hole in difference.holes)]
        self._lost = joined(self._flat, [hole.old for hole in holes])
        self._added = joined(self._output, [hole.new for hole in holes])
        self._lost_marks = marks_of((stretch, True) for stretch in self._lost)
        self.lacking_words = self._count_lacking_words()

        for difference in comparison.differences:
            if difference.cell and difference.holes and not difference.moved:
                self._check_cells(difference)
            elif difference.cause in SPELLED_IMAGES and difference.added and source.has_markup:
                self.faults.append(Fault(difference))
        for stretch in self._added:
            self._check_added(stretch)
        self._check_lost()
        self._name_holes()
        self.faults += self._leaks()

    # The words that are lacking, wherever they may have gone.

    def _count_lacking_words(self) -> Counter[str]:
        """Count the content's words that the output has nowhere. Only a free layout calls for that."""
        if not self._source.has_free_layout:
            return Counter()
        content = " ".join(map(self._flat.key_of, self._source.content))
        return word_counts(content) - words_of_output(self._output)

    def _is_lacking(self, stretch: range) -> bool:
        """Whether the output lacks most words of a stretch of the source, and has not only spaced them otherwise."""
        words = word_counts(self._flat.key_of(stretch))
        if 2 * (words & self.lacking_words).total() <= words.total():
            return False
        letters = letters_of(self._flat.key_of(stretch))
        return letters not in self._added_letters or len(letters) < DISTINCTIVE_WORDS

    @cached_property
    def _added_letters(self) -> str:
        return letters_of(" ".join(map(self._output.key_of, self._added)))

    @cached_property
    def _displaced_words(self) -> Counter[str]:
        """The source's unmatched words, which the output may have in another place."""
        return word_counts(" ".join(map(self._flat.key_of, self._lost)))

    def _is_displaced(self, stretch: range) -> bool:
        """Whether an unmatched text of the output is the source's own, in a place of the parser's choice."""
        if not self._source.has_free_layout:
            return self._surplus_sentences[letters_of(self._output.key_of(stretch))] <= 0 and self._is_lost_sentence(
                stretch
            )
        words = word_counts(self._output.key_of(stretch))
        return bool(words) and 2 * (words & self._displaced_words).total() > words.total()

    # Sentences that the source has twice, or that have moved. An alignment cannot tell which copy is which.

    @cached_property
    def _lost_sentences(self) -> Counter[str]:
        lost = (part for stretch in self._source.content for part, _ in marked_parts(self._lost_marks, stretch))
        return Counter(
            letters_of(self._flat.key_of(sentence)) for part in lost for sentence in self._flat.sentences_in(part)
        )

    def _is_lost_sentence(self, stretch: range) -> bool:
        return self._lost_sentences[letters_of(self._output.key_of(stretch))] > 0

    @cached_property
    def _other_copies(self) -> Counter[str]:
        """The sentences that the output has as unmatched text, or as a copy outside the content."""
        copies = [
            self._output.key_of(sentence) for stretch in self._added for sentence in self._output.sentences_in(stretch)
        ]
        for block in self._kept_blocks:
            if self._source.role_at(block.start) is not Role.CONTENT:
                copies += (
                    self._flat.key_of(sentence)
                    for sentence in self._flat.sentences_in(block)
                    if self._is_mostly_kept(sentence)
                )
        return Counter(map(letters_of, copies))

    @cached_property
    def _surplus_sentences(self) -> Counter[str]:
        return self._other_copies - self._lost_sentences

    def _is_mostly_kept(self, stretch: range) -> bool:
        return 2 * sum(len(match.old) for match in self._to_output.within(stretch)) > len(stretch)

    @cached_property
    def _kept_blocks(self) -> list[range]:
        """The source's blocks of which the output has some text, in order."""
        blocks: dict[int, range] = {}
        for match in self._to_output.matches:
            for block in self._blocks_in(match.old):
                blocks[block.start] = block
        return list(blocks.values())

    def _blocks_in(self, stretch: range) -> Iterator[range]:
        position = stretch.start
        while position < stretch.stop:
            block = self._source.block_at(position)
            if overlap(block, stretch):
                yield block
            position = max(position, block.stop) + 1

    # The output's unmatched text.

    def _check_added(self, stretch: range) -> None:
        if self._unmatched.is_debris(stretch):
            self._add_surplus(stretch, Reason.DEBRIS)
            return
        for line in map(self._output.trimmed, self._output.lines_in(stretch)):
            left, right = self._anchors(line)
            if self._unmatched.is_extractors_own(line):
                self._leave_unchecked(line, self._gaps_beside(left, right))
            elif left is None and right is None:
                self._check_own_line(line)
            else:
                self._check_inside_a_block(line, left, right)

    def _anchors(self, stretch: range) -> tuple[int | None, int | None]:
        """Return where the source has the characters before and after a stretch, in its line or block of code."""
        output = self._output
        previous = stretch.start - len(output.gap_before(stretch.start)) - 1
        following = stretch.stop + len(output.gap_after(stretch.stop))
        is_code = output.mark("code block", stretch.start)
        left = right = None
        if not output.opens_line(stretch.start) or (is_code and output.mark("code block", previous)):
            left = self.to_source.position(previous)
        if not output.closes_line(stretch.stop) or (is_code and output.mark("code block", following)):
            right = self.to_source.position(following)
        return left, right

    def _gaps_beside(self, left: int | None, right: int | None) -> list[range]:
        """Return the source's unmatched text after one anchor and before the other, inside their blocks."""
        size, gaps = len(self._flat.text), []
        if left is not None:
            gaps.append(overlap(self._to_output.unmatched_around(left + 1, size), self._source.block_at(left)))
        if right is not None:
            gaps.append(overlap(self._to_output.unmatched_around(right, size), self._source.block_at(right)))
        return list({(gap.start, gap.stop): gap for gap in gaps}.values())

    def _check_inside_a_block(self, stretch: range, left: int | None, right: int | None) -> None:
        source, gaps = self._source, self._gaps_beside(left, right)
        stood_for = [part for gap in gaps if (part := self._flat.trimmed(gap))]
        is_in_place = len(gaps) == 1 and left is not None and right is not None
        is_doubtful = any(source.is_doubtful(range(gap.start - 1, gap.stop + 1)) for gap in gaps)
        if not (is_in_place and word_count(self._output.key_of(stretch)) < DISTINCTIVE_WORDS) and self._is_displaced(
            stretch
        ):
            return
        if stood_for and self._is_wrong_in_place(Match(stood_for[0], stretch), is_doubtful=is_doubtful):
            self._add_replacement(Match(stood_for[0], stretch))
        elif stood_for or any(has_image(self._flat, gap) for gap in gaps):
            self._leave_unchecked(stretch, stood_for)
        elif is_doubtful and not self._unmatched.is_garbled(stretch):
            self.unchecked.append(stretch)
        else:
            reason = self._unmatched.reason_inside_a_block(stretch)
            may_be_from_a_picture = not source.has_all_text and not is_in_place
            self._add_surplus(
                stretch, Reason.UNKNOWN if reason is Reason.INVENTED and may_be_from_a_picture else reason
            )

    def _is_wrong_in_place(self, hole: Match, *, is_doubtful: bool) -> bool:
        """Whether the output's text is surely no right way to write the source's text that it stands for."""
        old, new = self._flat.key_of(hole.old), self._output.key_of(hole.new)
        if self._output.marked("formula", hole.new) or self._source.is_clutter(hole.old):
            return False
        if MOJIBAKE.search(old) or "\ufffd" in old:  # the source is garbled itself, which an extractor may mend
            return False
        if "^" in new and _SCRIPT_SIGNS.sub("", new) == old:  # a raised sign may be typed
            return False
        if not is_doubtful or self._unmatched.is_garbled(hole.new):
            return True
        return _DIGIT.sub("0", old) == _DIGIT.sub("0", new) and self._source.knows_digits(hole.old.start)

    def _check_own_line(self, line: range) -> None:
        if stood_for := self._garbled_original(line):
            self._add_replacement(Match(stood_for, line))
            return
        sentences = [self._output.trimmed(sentence) for sentence in self._output.sentences_in(line)]
        for sentence in sentences:
            if not self._is_displaced(sentence):
                self._add_surplus(sentence, self._unmatched.reason_on_its_own(sentence))

    def _garbled_original(self, line: range) -> range | None:
        """Return the lost block of the source of which an unmatched line is a misspelt form, if there is one."""
        flat, text = self._flat, self._output.key_of(line)
        before, after = self.to_source.neighbours(line.start, len(flat.text))
        if self._is_displaced(line) or self._source.shown.has(text):
            return None
        gaps = [self._to_output.unmatched_around(position, len(flat.text)) for position in (before, after)]
        nearest = [*flat.lines_in(gaps[0])[:2], *flat.lines_in(gaps[1])[-2:]]
        for original in map(flat.trimmed, nearest):
            likeness = fuzz.ratio(text[:_LIKENESS_CHARS], flat.key_of(original[:_LIKENESS_CHARS]))
            if likeness >= _LEAST_LIKENESS and self._is_wrong_in_place(
                Match(original, line), is_doubtful=self._source.is_doubtful(original)
            ):
                return original
        return None

    def _add_replacement(self, hole: Match) -> None:
        self._stood_for.append(hole.old)
        self._holes.append(_Hole(hole))

    def _leave_unchecked(self, stretch: range, stood_for: list[range]) -> None:
        self.unchecked.append(stretch)
        self._stood_for += (
            part for part in stood_for if len(part) <= _STAND_IN_GROWTH * len(self._output.shown(stretch))
        )

    def _add_surplus(self, stretch: range, reason: Reason) -> None:
        if reason is Reason.UNKNOWN:
            self.unchecked.append(stretch)
            return
        before, after = self.to_source.neighbours(stretch.start, len(self._flat.text))
        opens_a_kept_line = self._output.opens_line(stretch.start) and not self._output.is_line(stretch)
        place = at(after if (opens_a_kept_line or not before) and after < len(self._flat.text) else before)
        is_revealable = reason is Reason.HIDDEN and self._source.may_reveal_hidden_text
        cause = _CAUSES[reason] if has_words(self._output.key_of(stretch)) else "text added"
        self._add_fault(
            self.faults, cause, Match(place, stretch), Certainty.LIKELY if is_revealable else Certainty.SURE
        )

    def _add_fault(self, faults: list[Fault], cause: str, hole: Match, certainty: Certainty) -> None:
        """Add a fault of surplus text, as a part of the last one if it goes on from that."""
        words = word_count(self._output.key_of(hole.new))
        last = faults[-1] if faults else None
        if last and (last.difference.cause, last.certainty) == (cause, certainty) and not last.difference.cell:
            between = range(last.difference.new.stop, hole.new.start)
            is_same_region = self._source.regions.at(last.difference.old.start) == self._source.regions.at(
                hole.old.start
            )
            if between.start <= between.stop and not self._output.trimmed(between) and is_same_region:
                whole = Match(at(last.difference.old.start), range(last.difference.new.start, hole.new.stop))
                last.difference = replace(
                    last.difference, new=whole.new, holes=[whole], words=last.difference.words + words
                )
                return
        faults.append(Fault(Difference(cause=cause, old=hole.old, new=hole.new, holes=[hole], words=words), certainty))

    # The source's unmatched text.

    def _check_lost(self) -> None:
        stood_for = marks_of((stretch, True) for stretch in self._stood_for)
        kept = {block.start for block in self._kept_blocks}
        optional = (block for block in self._kept_blocks if self._source.role_at(block.start) is not Role.CONTENT)
        for wanted in (*self._source.content, *optional):
            for lost, _ in marked_parts(self._lost_marks, wanted):
                for part in uncovered_parts(lost, (part for part, _ in marked_parts(stood_for, lost))):
                    for block in self._blocks_in(part):
                        if stretch := self._flat.trimmed(overlap(block, part)):
                            self._check_lost_part(stretch, is_block_kept=block.start in kept)

    def _check_lost_part(self, stretch: range, *, is_block_kept: bool) -> None:
        """Check a lost text that lies in one block, sentence by sentence."""
        source = self._source
        if is_block_kept and source.is_clutter(stretch):
            return
        is_in_place = is_block_kept and self._has_closed_over(stretch)
        for sentence in map(self._flat.trimmed, self._flat.sentences_in(stretch)):
            if self._is_lost(sentence, is_in_place=is_in_place):
                certainty = self._certainty_of_loss(stretch, is_in_place=is_in_place)
                if certainty:
                    place = at(self._to_output.neighbours(sentence.start, len(self._output.text))[0])
                    self._holes.append(
                        _Hole(Match(sentence, place), certainty, source.has_free_layout and not is_in_place)
                    )

    def _has_closed_over(self, stretch: range) -> bool:
        """Whether the characters on both sides of a lost text, in its block, are neighbours in a line of the output."""
        flat, block = self._flat, self._source.block_at(stretch.start)
        previous = stretch.start - len(flat.gap_before(stretch.start)) - 1
        following = stretch.stop + len(flat.gap_after(stretch.stop))
        if previous not in block or following not in block:
            return False
        left, right = self._to_output.position(previous), self._to_output.position(following)
        if left is None or right is None or left > right or self._output.trimmed(range(left + 1, right)):
            return False
        return not self._source.has_free_layout or not (
            self._output.table_at(left) or BREAK in self._output.text[left:right]
        )

    def _is_lost(self, sentence: range, *, is_in_place: bool) -> bool:
        """Whether the output really lacks an unmatched text of the source, and may not leave it out."""
        source, text = self._source, self._flat.key_of(sentence)
        is_short = word_count(text) < DISTINCTIVE_WORDS
        if source.is_doubtful(sentence) and (is_short or self._has_unchecked_text_at(sentence)):
            return False
        if not source.has_free_layout:
            letters = letters_of(text)
            return (
                (is_in_place and is_short)
                or not letters
                or self._other_copies[letters] < self._lost_sentences[letters]
                or not self._other_copies[letters]
            )
        if not has_words(text):
            return is_in_place or self._touches_a_kept_word(sentence)
        return (is_in_place and is_short) or self._is_lacking(sentence)

    def _has_unchecked_text_at(self, stretch: range) -> bool:
        """Whether the output has unmatched text in the place of a stretch of the source."""
        before, after = self._to_output.neighbours(stretch.start, len(self._output.text))
        return 2 * len(self._output.shown(self._output.trimmed(range(before, after)))) > len(stretch) and any(
            overlap(added, range(before, after)) for added in self.unchecked
        )

    def _touches_a_kept_word(self, sign: range) -> bool:
        """Whether a lost sign belongs to a word, as a minus or a full stop does and a bullet does not."""
        neighbours = (sign.start - 1, sign.stop)
        return any(
            self._flat.text[position : position + 1].isalnum() and self._to_output.position(position) is not None
            for position in neighbours
        )

    def _certainty_of_loss(self, stretch: range, *, is_in_place: bool) -> Certainty | None:
        """Return how sure it is that a lost text should be there. An extractor may cut the ends off other blocks."""
        role = self._source.role_at(stretch.start)
        if role is Role.CONTENT or is_in_place:
            return Certainty.SURE
        return None if role is Role.FURNITURE else Certainty.MINOR

    # Cells, holes and leaks.

    def _check_cells(self, difference: Difference) -> None:
        """Check a difference of paired tables, which keeps its own cause."""
        source = self._source
        if difference.markup_changes:
            return
        wrong = []
        for hole in difference.holes:
            if self._is_wrong_cell(hole, is_misplaced=difference.cause in MISPLACEMENTS):
                wrong.append(hole)
            elif hole.new:
                self.unchecked.append(hole.new)
        if wrong:
            is_content = source.role_at(difference.old.start) is Role.CONTENT
            is_whole_line = not difference.added and difference.cause.startswith(("table row", "table column"))
            certainty = Certainty.POSSIBLE if is_whole_line and not is_content else Certainty.SURE
            self.faults.append(Fault(replace(difference, holes=wrong), certainty))

    def _is_wrong_cell(self, hole: Match, *, is_misplaced: bool) -> bool:
        source = self._source
        is_doubtful = source.is_doubtful(range(hole.old.start - 1, hole.old.stop + 1))
        if is_misplaced:
            return True
        if hole.old and hole.new:
            return self._is_wrong_in_place(hole, is_doubtful=is_doubtful)
        if hole.old:
            return not source.is_clutter(hole.old) and not (
                is_doubtful and self._flat.lines_in(hole.old)[0] not in self._whole_cells(hole.old)
            )
        return (
            not is_doubtful
            and not self._unmatched.is_extractors_own(hole.new)
            and (
                self._unmatched.reason_inside_a_block(hole.new) is not Reason.UNKNOWN
                or bool(source.shown.has(self._output.key_of(hole.new)))
            )
        )

    def _whole_cells(self, stretch: range) -> list[range]:
        return self._flat.lines_in(self._flat.line_at(stretch.start))

    def _name_holes(self) -> None:
        """Make faults of the holes. Lost sentences that follow each other are one."""
        classifier = TextClassifier(self._flat, self._output, lambda *_: None, detects_repeats=False)
        self._holes.sort(key=lambda hole: by_old(hole.sides))
        for (certainty, is_by_count), holes in groupby(self._holes, lambda hole: hole[1:]):
            for difference in classifier.classify(self._without_seams([hole.sides for hole in holes])):
                lost = sum(word_count(self._flat.key_of(stretch)) for stretch in difference.lost)
                difference.words = max(
                    lost, sum(word_count(self._output.key_of(stretch)) for stretch in difference.added)
                )
                self.faults.append(Fault(difference, certainty, is_by_count))

    def _without_seams(self, holes: Sequence[Match]) -> list[Match]:
        whole: list[Match] = []
        for hole in holes:
            is_next_loss = whole and not hole.new and not whole[-1].new
            if is_next_loss and not self._flat.trimmed(range(whole[-1].old.stop, hole.old.start)):
                whole[-1] = Match(range(whole[-1].old.start, hole.old.stop), whole[-1].new)
            else:
                whole.append(hole)
        return whole

    def _leaks(self) -> list[Fault]:
        """Return the furniture that the output has, and the other blocks that it has put inside a sentence."""
        faults: list[Fault] = []
        matches = sorted(self.matches, key=by_new)
        for index, match in enumerate(matches):
            for part, role in marked_parts(self._source.roles, match.old):
                certainty = Certainty.SURE if self._interrupts(matches, index) else _LEAKS.get(role)
                if not certainty:
                    continue
                for sentence in map(self._flat.trimmed, self._flat.sentences_in(part)):
                    letters = letters_of(self._flat.key_of(sentence))
                    is_copy_of_content = self._lost_sentences[letters] and not self._surplus_sentences[letters]
                    if not is_copy_of_content:
                        in_output = match.new[sentence.start - match.old.start : sentence.stop - match.old.start]
                        self._add_fault(faults, "text leaked", Match(at(sentence.start), in_output), certainty)
        return faults

    def _interrupts(self, matches: list[Match], index: int) -> bool:
        """Whether a match stands between two words of one of the source's sentences, in their line."""
        if not 0 < index < len(matches) - 1:
            return False
        previous, following = matches[index - 1], matches[index + 1]
        flat, between = self._flat, range(previous.old.stop, following.old.start)
        if flat.text_of(between) != " " or flat.text[between.start - 1] in ".!?":
            return False
        return BREAK not in self._output.text[previous.new.stop : following.new.start]


def _is_of_text(difference: Difference) -> bool:
    """Whether its holes are running text, and not cells, typed markup or an image that was spelt out."""
    if difference.cell or difference.cause in SPELLED_IMAGES:
        return False
    return not difference.markup_changes or bool(difference.moved)
