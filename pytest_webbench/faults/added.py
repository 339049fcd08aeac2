"""The faults of text that an output has and its source has not: altered, invented, repeated or leaked text."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse

from msgspec.structs import replace
from rapidfuzz import fuzz

from ..diff.causes import MISPLACEMENTS
from ..diff.characters import BREAK, DISTINCTIVE_WORDS, MOJIBAKE, has_words, word_count
from ..diff.classify.gaps import has_image
from ..diff.model import Difference
from ..diff.ranges import Match, at, by_new, overlap
from ..sources.model import Role
from ..sources.searching import phrases_of
from .holes import Holes
from .model import MOST_STOOD_FOR, Certainty, Fault, marked_parts
from .unmatched import Reason, UnmatchedText
from .words import word_counts

_LEAKS = {Role.FURNITURE: Certainty.SURE, Role.LIKELY_FURNITURE: Certainty.POSSIBLE}
_CAUSES = {
    Reason.INVENTED: "text invented",
    Reason.REPEATED: "text repeated",
    Reason.DEBRIS: "text leaked",
    Reason.HIDDEN: "text leaked",
}
_DIGIT = re.compile(r"\d")
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]{3,}(?!\S)")
_SCRIPT_SIGNS = re.compile(r"[\^{}()]")
_LEAST_LIKENESS = 60  # per cent, of a garbled line to the one that it stands for
_LIKENESS_CHARS = 300  # two long lines are as alike as their starts
_LEAST_SECOND_READING = 20  # words; fewer may be a table's repeated header, or all be common ones
_MOST_OF_A_COPY = 0.9  # of its words
_NEAR_CHARS = 20  # words that have moved less far were swapped within their line
_NEAREST_LINES = 2  # of the source's lost lines on each side, among which a garbled line's original is looked for


class AddedText:
    """Sorts the output's unmatched text into `surplus` faults, wrong `replacements` and what stays `unchecked`."""

    def __init__(self, holes: Holes) -> None:
        self._holes, self._source = holes, holes.source
        self._flat, self._output = holes.source.flat, holes.output
        self._unmatched = UnmatchedText(holes.source, holes.output, holes.to_source)
        self.surplus: list[Fault] = []
        self.replacements: list[Match] = []  # the source's text, and the output's in its place
        self.unchecked: list[range] = []
        self.excused: list[range] = []  # the source's text that unchecked text may be a right way to write
        for stretch in holes.added:
            self._check(stretch)

    @property
    def was_cut_short(self) -> bool:
        """Whether the budget for searching is spent, on running text or on cells."""
        return self._unmatched.was_cut_short

    def _check(self, stretch: range) -> None:
        if self._unmatched.is_debris(stretch):
            self._add_surplus(stretch, Reason.DEBRIS)
            return
        lines = list(filterfalse(self._fills_a_span, map(self._output.trimmed, self._output.lines_in(stretch))))
        if self._is_a_second_reading(lines):
            for line in lines:
                self._add_surplus(line, Reason.REPEATED)
            return
        for line in lines:
            left, right = self._anchors(line)
            if self._unmatched.is_extractors_own(line):
                self._leave_unchecked(line, self._gaps_beside(left, right))
            elif self._is_repeated_prose(line):
                self._add_surplus(line, Reason.REPEATED)
            elif left is None and right is None:
                self._check_own_line(line)
            else:
                self._check_inside_a_block(line, left, right)

    def _fills_a_span(self, line: range) -> bool:
        """Whether a cell repeats its neighbour, as Markdown may write a PDF's cell over several rows or columns."""
        found = self._output.cell_at(line.start)
        if not self._source.has_boxes or not found or found[0].cells[found[1]] != line:
            return False
        table, cell = found
        grid = table.table.grid
        for others in (grid[cell.row], [row[cell.column] for row in grid]):
            for other in others:
                start = (
                    self._holes.to_source.position(table.cells[other].start)
                    if other.plain == cell.plain and table.cells.get(other)
                    else None
                )
                if start is not None and self._source.may_span_cells(start):
                    return True
        return False

    def _is_a_second_reading(self, lines: list[range]) -> bool:
        """Whether a long text is a further copy of a PDF's words in any order, as when a table is also written as text."""
        text = " ".join(map(self._output.key_of, lines))
        words = word_counts(text)
        if not self._source.has_boxes or words.total() < _LEAST_SECOND_READING or self._output.marked("link", lines[0]):
            return False
        copies = words & self._kept_words
        if copies.total() < _MOST_OF_A_COPY * words.total() or 2 * (words & self._lost_words).total() >= words.total():
            return False
        return any(self._source.shown.has("".join(phrase)) for phrase in phrases_of(text))

    @cached_property
    def _kept_words(self) -> Counter[str]:
        return word_counts(self._flat.key) - self._lost_words

    def _is_repeated_prose(self, stretch: range) -> bool:
        """Whether it is a further copy of a document's passage, whose words could also pass for displaced or doubtful."""
        output = self._output
        text = output.key_of(stretch)
        if not self._source.has_free_layout or output.table_at(stretch.start) or word_count(text) < DISTINCTIVE_WORDS:
            return False
        return output.key.find(text, 0, stretch.start) >= 0 and self._unmatched.is_repeated(stretch)

    def _anchors(self, stretch: range) -> tuple[int | None, int | None]:
        """Return where the source has the characters before and after a stretch, in its line or block of code."""
        output = self._output
        previous = output.previous_character(stretch.start)
        following = output.next_character(stretch.stop)
        is_code = output.mark("code block", stretch.start)
        left = right = None
        if not output.opens_line(stretch.start) or (is_code and output.mark("code block", previous)):
            left = self._holes.to_source.position(previous)
        if not output.closes_line(stretch.stop) or (is_code and output.mark("code block", following)):
            right = self._holes.to_source.position(following)
        return left, right

    def _gaps_beside(self, left: int | None, right: int | None) -> list[range]:
        """Return the source's unmatched text after one anchor and before the other, inside their blocks."""
        to_output, size = self._holes.to_output, len(self._flat.text)
        gaps = []
        if left is not None:
            gaps.append(overlap(to_output.unmatched_around(left + 1, size), self._source.block_at(left)))
        if right is not None:
            gaps.append(overlap(to_output.unmatched_around(right, size), self._source.block_at(right)))
        return list({(gap.start, gap.stop): gap for gap in gaps}.values())

    def _check_inside_a_block(self, stretch: range, left: int | None, right: int | None) -> None:
        gaps = self._gaps_beside(left, right)
        is_in_place = len(gaps) == 1 and left is not None and right is not None
        is_a_few_words_in_place = is_in_place and word_count(self._output.key_of(stretch)) < DISTINCTIVE_WORDS
        is_displaced = self._is_displaced(stretch)
        if is_displaced and not is_a_few_words_in_place:
            return
        stood_for = next(filter(None, map(self._flat.trimmed, gaps)), None)
        is_doubtful = any(map(self._is_doubtful_around, [stood_for] if stood_for else gaps))
        if stood_for and self._is_wrong_for(Match(stood_for, stretch), is_doubtful=is_doubtful):
            self.replacements.append(Match(stood_for, stretch))
        elif self._may_stand_for(stretch, gaps, is_doubtful=is_doubtful):
            self._leave_unchecked(stretch, gaps)
        elif is_doubtful and not self._unmatched.is_garbled(stretch) and not self._is_a_new_sentence(stretch, gaps):
            self.unchecked.append(stretch)
        elif is_displaced and self._is_from_another_line(gaps):
            hole = Match(self._place_of(stretch, Reason.UNKNOWN), stretch)
            self._add_fault(self.surplus, "text added", hole, Certainty.POSSIBLE)
        else:
            reason = self._unmatched.reason_inside_a_block(stretch)
            if reason is Reason.INVENTED and not is_in_place and self._may_be_pictured(stretch, left, right):
                reason = Reason.UNKNOWN  # it may have been read from a picture beside the block
            self._add_surplus(stretch, reason)

    def _is_a_new_sentence(self, stretch: range, gaps: list[range]) -> bool:
        """Whether a text is too long to be a way of writing the doubtful signs beside it, and stands for none."""
        plain_words = _PLAIN_WORD.findall(self._output.key_of(stretch))
        return len(plain_words) >= DISTINCTIVE_WORDS and not any(map(self._flat.trimmed, gaps))

    def _may_be_pictured(self, stretch: range, left: int | None, right: int | None) -> bool:
        text = self._output.key_of(stretch)
        anchors = ((anchor, is_after) for anchor, is_after in ((left, True), (right, False)) if anchor is not None)
        return any(self._source.may_picture_beside(text, anchor, is_after=is_after) for anchor, is_after in anchors)

    def _may_stand_for(self, stretch: range, gaps: list[range], *, is_doubtful: bool) -> bool:
        """Whether an unmatched text may be a way to write the source's text or image in its place."""
        if not any(self._flat.trimmed(gap) or has_image(self._flat, gap) for gap in gaps):
            return False
        if (
            is_doubtful
            or self._unmatched.may_be_pictured(stretch)
            or word_count(self._output.key_of(stretch)) < DISTINCTIVE_WORDS
        ):
            return True
        return self._unmatched.reason_inside_a_block(stretch) not in (Reason.INVENTED, Reason.REPEATED)

    def _is_from_another_line(self, gaps: list[range]) -> bool:
        """Whether displaced words come from afar, where a parser may rightly see other lines than the source has."""
        near = (range(gap.start - _NEAR_CHARS, gap.stop + _NEAR_CHARS) for gap in gaps)
        return self._source.has_free_layout and not any(map(self._holes.lost_in, near))

    def _is_doubtful_around(self, stretch: range) -> bool:
        return self._source.is_doubtful(range(stretch.start - 1, stretch.stop + 1))

    def _is_wrong_for(self, hole: Match, *, is_doubtful: bool) -> bool:
        """Whether the output's text is surely no right way to write the source's text that it stands for."""
        old, new = self._flat.key_of(hole.old), self._output.key_of(hole.new)
        if old == new or self._output.marked("formula", hole.new) or self._source.is_clutter(hole.old):
            return False
        if MOJIBAKE.search(old) or "\ufffd" in old:  # the source is garbled itself, which an extractor may mend
            return False
        if self._source.has_boxes and old.lower() == new.lower():  # a font may draw capitals for small letters
            return False
        if "^" in new and _SCRIPT_SIGNS.sub("", new) == old:  # a raised sign may be typed
            return False
        if not is_doubtful or self._unmatched.is_garbled(hole.new):
            return True
        return _DIGIT.sub("0", old) == _DIGIT.sub("0", new) and self._source.knows_digits(hole.old.start)

    def _check_own_line(self, line: range) -> None:
        if original := self._original_of(line):
            self.replacements.append(Match(original, line))
            return
        for sentence in map(self._output.trimmed, self._output.sentences_in(line)):
            if not self._is_displaced(sentence):
                self._add_surplus(sentence, self._unmatched.reason_on_its_own(sentence))

    def _original_of(self, line: range) -> range | None:
        """Return the lost line of the source of which an unmatched line is a misspelt form, if there is one."""
        flat, text = self._flat, self._output.key_of(line)
        before, after = self._holes.to_source.neighbours(line.start, len(flat.text))
        following, preceding = (
            self._holes.to_output.unmatched_around(edge, len(flat.text)) for edge in (before, after)
        )
        reach = _NEAREST_LINES * (len(text) + _LIKENESS_CHARS)
        nearest = (
            flat.lines_in(following[:reach])[:_NEAREST_LINES] + flat.lines_in(preceding[-reach:])[-_NEAREST_LINES:]
        )
        for original in map(flat.trimmed, nearest):
            if fuzz.ratio(text[:_LIKENESS_CHARS], flat.key_of(original[:_LIKENESS_CHARS])) < _LEAST_LIKENESS:
                continue
            is_wrong = self._is_wrong_for(Match(original, line), is_doubtful=self._source.is_doubtful(original))
            if is_wrong and not self._is_displaced(line) and self._source.unseen.has(text) is False:
                return original
        return None

    def _is_displaced(self, stretch: range) -> bool:
        """Whether an unmatched text of the output is the source's own, only in another place."""
        text = self._output.key_of(stretch)
        if not self._source.has_free_layout:
            return self._holes.is_only_copy(text)
        if self._unmatched.is_garbled(stretch):
            return False
        words = word_counts(text)
        return 2 * (words & self._lost_words).total() > words.total()

    @cached_property
    def _lost_words(self) -> Counter[str]:
        return word_counts(" ".join(map(self._flat.key_of, self._holes.lost)))

    def _leave_unchecked(self, stretch: range, gaps: list[range]) -> None:
        self.unchecked.append(stretch)
        most = MOST_STOOD_FOR * len(self._output.shown(stretch))
        self.excused += (gap for gap in gaps if len(gap) <= most)

    def _add_surplus(self, stretch: range, reason: Reason) -> None:
        if reason is Reason.UNKNOWN:
            self.unchecked.append(stretch)
            return
        may_be_revealed = reason is Reason.HIDDEN and self._source.may_reveal_hidden_text
        certainty = Certainty.LIKELY if may_be_revealed else Certainty.SURE
        text, place = self._output.key_of(stretch), self._place_of(stretch, reason)
        cause = _CAUSES[reason]
        if not has_words(text) or (reason is Reason.INVENTED and self._is_lost_near(text, place.start)):
            cause = "text added"
        self._add_fault(self.surplus, cause, Match(place, stretch), certainty)

    def _is_lost_near(self, text: str, position: int) -> bool:
        """Whether the source has a text unmatched close to a position, as it has a word that was swapped."""
        reach = len(text) + _NEAR_CHARS
        return text in map(self._flat.key_of, self._holes.lost_in(range(position - reach, position + reach)))

    def _place_of(self, surplus: range, reason: Reason) -> range:
        """Return a surplus text's place in the source: a repeated passage's original, or else its nearest neighbour."""
        output, size = self._output, len(self._flat.text)
        text = output.key_of(surplus)
        is_a_repeated_passage = reason is Reason.REPEATED and word_count(text) >= DISTINCTIVE_WORDS
        if is_a_repeated_passage and (original := self._flat.key.find(text)) >= 0:
            return at(original)
        before, after = self._holes.to_source.neighbours(surplus.start, size)
        opens_a_kept_line = output.opens_line(surplus.start) and not output.is_line(surplus)
        is_before_text = (opens_a_kept_line or not before) and after < size
        return at(after if is_before_text else max(0, before - 1))

    def _add_fault(self, faults: list[Fault], cause: str, hole: Match, certainty: Certainty) -> None:
        """Add a fault of surplus text to a list, as a part of the last one if it goes on from that."""
        words = word_count(self._output.key_of(hole.new))
        if faults and self._goes_on(faults[-1], cause, hole, certainty):
            last = faults[-1].difference
            whole = Match(last.old, range(last.new.start, hole.new.stop))
            faults[-1].difference = replace(last, new=whole.new, holes=[whole], words=last.words + words)
        else:
            faults.append(
                Fault(Difference(cause=cause, old=hole.old, new=hole.new, holes=[hole], words=words), certainty)
            )

    def _goes_on(self, last: Fault, cause: str, hole: Match, certainty: Certainty) -> bool:
        difference, regions = last.difference, self._source.regions
        if (difference.cause, last.certainty) != (cause, certainty) or hole.new.start < difference.new.stop:
            return False
        is_next = not self._output.trimmed(range(difference.new.stop, hole.new.start))
        return is_next and regions.at(difference.old.start) == regions.at(hole.old.start)

    def cell_fault(self, difference: Difference) -> Fault | None:
        """Return the fault in a difference of paired tables, which keeps its own cause."""
        wrong = []
        for hole in difference.holes:
            if difference.cause in MISPLACEMENTS or self._is_wrong_cell(hole):
                wrong.append(hole)
            elif hole.new:
                self.unchecked.append(hole.new)
        if not wrong:
            return None
        is_a_lost_line = not difference.added and difference.cause.startswith(("table row", "table column"))
        is_optional = is_a_lost_line and self._source.role_at(difference.old.start) is not Role.CONTENT
        return Fault(replace(difference, holes=wrong), Certainty.POSSIBLE if is_optional else Certainty.SURE)

    def _is_wrong_cell(self, hole: Match) -> bool:
        source, is_doubtful = self._source, self._is_doubtful_around(hole.old)
        if hole.old and hole.new:
            return self._is_wrong_for(hole, is_doubtful=is_doubtful)
        if hole.old:
            is_whole = self._flat.lines_in(hole.old)[0] in self._flat.lines_in(self._flat.line_at(hole.old.start))
            return not source.is_clutter(hole.old) and (is_whole or not is_doubtful)
        if is_doubtful or self._unmatched.is_extractors_own(hole.new):
            return False
        is_from_another_cell = source.shown.has(self._output.key_of(hole.new))
        return is_from_another_cell or self._unmatched.reason_inside_a_block(hole.new) is not Reason.UNKNOWN

    def leaks(self) -> list[Fault]:
        """Return the furniture that the output has, and the other blocks that it has put inside a sentence."""
        faults: list[Fault] = []
        for match, interrupts in self._matches_in_output_order():
            for part, role in marked_parts(self._source.roles, match.old):
                certainty = Certainty.SURE if interrupts else _LEAKS.get(role)
                if not certainty:
                    continue
                for sentence in map(self._flat.trimmed, self._flat.sentences_in(part)):
                    text = self._flat.key_of(sentence)
                    is_optional = not interrupts and self._holes.may_be_an_optional_copy(text)
                    if not is_optional and not self._holes.is_only_copy(text):
                        in_output = match.new[sentence.start - match.old.start : sentence.stop - match.old.start]
                        self._add_fault(faults, "text leaked", Match(at(sentence.start), in_output), certainty)
        return faults

    def _matches_in_output_order(self) -> Iterator[tuple[Match, bool]]:
        """Yield each match, and whether it stands between two words of one of the source's sentences, in their line."""
        matches = sorted(self._holes.matches, key=by_new)
        for index, match in enumerate(matches):
            interrupts = False
            if 0 < index < len(matches) - 1:
                previous, following = matches[index - 1], matches[index + 1]
                is_one_space = (
                    following.old.start == previous.old.stop + 1 and self._flat.text[previous.old.stop] == " "
                )
                is_mid_sentence = is_one_space and self._flat.text[previous.old.stop - 1] not in ".!?"
                interrupts = is_mid_sentence and BREAK not in self._output.text[previous.new.stop : following.new.start]
            yield match, interrupts
