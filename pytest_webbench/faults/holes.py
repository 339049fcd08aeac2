"""The text that a source and an output share, and the text that only one of them has.

Their alignment is made for two like documents. A source has far more than its output, so here its matches by chance are
dropped, and short lines that have moved are found.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, filterfalse

from ..diff import Comparison
from ..diff.causes import SPELLED_IMAGES
from ..diff.characters import BREAK, DISTINCTIVE_WORDS, has_words, word_count
from ..diff.flat import Flat
from ..diff.model import Difference
from ..diff.ranges import Match, PositionMap, overlap
from ..sources.model import Role, SourceText
from ..sources.records import CONTENTS
from ..sources.searching import letters_of
from .model import aligned_text, marked_parts, marks_on, unmarked_parts
from .unmatched import looks_like_code

_SCRIPT_CHARS = 2000  # a line is code if its start is


class Holes:
    """`lost` is the source's unmatched running text, and `added` the output's. Cells of paired tables are in neither."""

    def __init__(self, source: SourceText, comparison: Comparison) -> None:
        self.source, self.output = source, comparison.new
        self.matches = aligned_text(comparison)
        by_chance: list[Match] = []
        if not source.has_boxes:  # whose alignment makes no matches by chance
            self.matches, by_chance = _real_matches(source.flat, self.output, self.matches)
        holes = [*by_chance, *(hole for it in comparison.differences if _is_running_text(it) for hole in it.holes)]
        self.lost = joined(source.flat, [hole.old for hole in holes])
        self.added = joined(self.output, [hole.new for hole in holes])
        if not source.has_free_layout:
            self._add_matches(list(self._find_short_matches()))
        self.moved_lines = list(self._find_moved_lines())
        self._add_matches(self.moved_lines)
        self._lost_marks = marks_on(self.lost)
        self.to_output = PositionMap(self.matches)
        self.to_source = PositionMap(map(Match.swapped, self.matches))

    def _add_matches(self, matches: list[Match]) -> None:
        if matches:
            self.matches += matches
            self.lost = _without(self.source.flat, self.lost, [match.old for match in matches])
            self.added = _without(self.output, self.added, [match.new for match in matches])

    def _find_short_matches(self) -> Iterator[Match]:
        """Match the texts that were too short to be aligned among all that the output leaves out around them."""
        flat, size = self.source.flat, len(self.source.flat.text)
        to_source = PositionMap(map(Match.swapped, self.matches))
        lost = marks_on(self.lost)
        for stretch in self.added:
            start, stop = to_source.neighbours(stretch.start, size)
            for line in map(self.output.trimmed, self.output.lines_in(stretch)):
                found = _find_whole(flat, self.output.key_of(line), range(start, stop))
                if found and not any(unmarked_parts(lost, found)):
                    yield Match(found, line)
                    start = found.stop

    def _find_moved_lines(self) -> Iterator[Match]:
        """Match each lost line of the content that stands whole in the output's unmatched text."""
        flat = self.source.flat
        unmatched = BREAK.join(map(self.output.key_of, self.added))
        starts = list(accumulate((len(stretch) + 1 for stretch in self.added), initial=0))
        lost = marks_on(self.lost)
        parts = (part for stretch in self.source.content for part, _ in marked_parts(lost, stretch))
        for line in (line for part in parts for line in flat.lines_in(part)):
            text = flat.key_of(line)
            if " " not in text or not flat.is_line(line) or (found := unmatched.find(text)) < 0:
                continue
            index = bisect_right(starts, found) - 1
            yield Match.of(line.start, self.added[index].start + found - starts[index], len(text))
            unmatched = unmatched[:found] + BREAK * len(text) + unmatched[found + len(text) :]

    def settle(self, difference: Difference) -> None:
        """Take the text of a fault out of what is lost and added."""
        self.lost = _without(self.source.flat, self.lost, difference.lost)
        self.added = _without(self.output, self.added, difference.added)
        self._lost_marks = marks_on(self.lost)

    def lost_in(self, stretch: range) -> list[range]:
        """Return the unmatched parts of a stretch of the source."""
        return [part for part, _ in marked_parts(self._lost_marks, stretch)]

    def blocks_in(self, stretch: range) -> Iterator[range]:
        """Yield the source's blocks that a stretch overlaps."""
        position = stretch.start
        while position < stretch.stop:
            block = self.source.block_at(position)
            if overlap(block, stretch):
                yield block
            position = max(position, block.stop) + 1

    @cached_property
    def kept_optional_blocks(self) -> list[range]:
        """The blocks outside the content of which the output has some text, in order."""
        parts = (part for match in self.to_output.matches for part, _ in marked_parts(self.source.roles, match.old))
        return list(dict.fromkeys(block for part in parts for block in self.blocks_in(part)))

    @cached_property
    def lost_sentences(self) -> Counter[str]:
        """The content's unmatched sentences, by their letters."""
        parts = (part for stretch in self.source.content for part in self.lost_in(stretch))
        return _sentences(self.source.flat, parts)

    @cached_property
    def spare_sentences(self) -> Counter[str]:
        """The output's sentences that are unmatched, or matched outside the content, by their letters.

        Where a source has a sentence twice, as in a teaser, the alignment may have taken either copy.
        """
        flat = self.source.flat
        outside = (sentence for block in self.kept_optional_blocks for sentence in flat.sentences_in(block))
        copies = filterfalse(self._is_kept_as_contents, filter(self._is_mostly_kept, outside))
        return _sentences(self.output, self.added) + _sentences(flat, copies)

    def _is_kept_as_contents(self, stretch: range) -> bool:
        """Whether an entry of a table of contents is one in the output too, and so does not stand for its heading."""
        if self.source.regions.at(stretch.start) != CONTENTS:
            return False
        starts = [match.new.start for match in self.to_output.within(stretch)]
        return any(self.output.mark(name, start) for name in ("link", "item") for start in starts)

    def _is_mostly_kept(self, stretch: range) -> bool:
        return 2 * sum(len(match.old) for match in self.to_output.within(stretch)) > len(stretch)

    def is_only_copy(self, sentence: str) -> bool:
        """Whether a sentence of the output stands in for an unmatched one of the content, and is not one too many."""
        letters = letters_of(sentence)
        return bool(letters) and 0 < self.spare_sentences[letters] <= self.lost_sentences[letters]

    def may_be_an_optional_copy(self, sentence: str) -> bool:
        """Whether a sentence that is matched with furniture may as well be an unmatched optional one, such as the title."""
        return letters_of(sentence) in self._lost_optional_sentences

    @cached_property
    def _lost_optional_sentences(self) -> Counter[str]:
        source = self.source
        optional = (range(start, stop) for start, stop, role in source.roles.stretches if role is Role.OPTIONAL)
        plain = (part for stretch in optional for part in unmarked_parts(source.regions, stretch))
        lost = (part for stretch in plain for part in self.lost_in(stretch))
        lines = (
            line for part in lost for line in source.flat.lines_in(part) if _is_distinctive(source.flat.key_of(line))
        )
        return _sentences(source.flat, lines)

    def has_a_copy(self, sentence: str) -> bool:
        """Whether the output has an unmatched sentence of the source after all, as another copy or in another place."""
        letters = letters_of(sentence)
        return bool(letters) and self.spare_sentences[letters] >= max(1, self.lost_sentences[letters])


def _sentences(flat: Flat, stretches: Iterable[range]) -> Counter[str]:
    return Counter(
        letters_of(flat.key_of(sentence)) for stretch in stretches for sentence in flat.sentences_in(stretch)
    )


def _find_whole(source: Flat, text: str, between: range) -> range | None:
    """Return where the source has a text at either end of a stretch, or else as a line in it."""
    between = source.trimmed(between)
    if not has_words(text) or len(text) > len(between):
        return None
    for edge in (between[: len(text)], between[-len(text) :]):
        is_whole = source.gap_before(edge.start) and source.gap_after(edge.stop)
        if is_whole and source.key_of(edge) == text:
            return edge
    found = source.key.find(BREAK + text + BREAK, between.start, between.stop)
    return range(found + 1, found + 1 + len(text)) if found >= 0 else None


def _is_running_text(difference: Difference) -> bool:
    """Whether its holes are no cells, no typed markup and no image that was spelt out."""
    if difference.cell or difference.cause in SPELLED_IMAGES:
        return False
    return not difference.markup_changes or bool(difference.moved)


def _without(flat: Flat, stretches: list[range], taken: list[range]) -> list[range]:
    marks = marks_on(taken)
    parts = [part for stretch in stretches for part in unmarked_parts(marks, stretch)]
    return list(filter(None, map(flat.trimmed, parts)))


def _real_matches(source: Flat, output: Flat, matches: Sequence[Match]) -> tuple[list[Match], list[Match]]:
    """Split matches into the real ones and those by chance, as when an advert and a lost paragraph both have `the`.

    A line or cell of the source and a line of the output really go together if they share half of either one, or a
    distinctive phrase. A script that quotes such a phrase does not go with it.
    """
    shared: Counter[tuple[range, range]] = Counter()
    real, doubtful = [], []
    for match in matches:
        first = _cell_or_line(source, match.old.start), output.line_at(match.new.start)
        last = _cell_or_line(source, match.old.stop - 1), output.line_at(match.new.stop - 1)
        is_distinctive = _is_distinctive(source.key_of(match.old))
        if is_distinctive and first == last and 2 * len(match.old) < min(map(len, first)):
            is_distinctive = not _is_in_a_script(source, output, *first)
        if is_distinctive:
            real.append(match)
            shared.update({lines: len(lines[0]) for lines in (first, last)})
        elif first != last or output.table_at(match.new.start):
            real.append(match)
        else:
            doubtful.append((match, first))
            shared[first] += len(match.old)
    by_chance = []
    for match, lines in doubtful:
        if 2 * shared[lines] >= min(map(len, lines)):
            real.append(match)
        else:
            by_chance.append(match)
    return real, by_chance


def _is_distinctive(text: str) -> bool:
    has_many_spaces = len(text.split(None, DISTINCTIVE_WORDS)) > DISTINCTIVE_WORDS  # quicker than counting
    return has_many_spaces or word_count(text) >= DISTINCTIVE_WORDS


def _is_in_a_script(source: Flat, output: Flat, in_source: range, in_output: range) -> bool:
    """Whether a line of the output is code, and the source's line that it shares a phrase with is not."""
    return looks_like_code(output.text_of(in_output[:_SCRIPT_CHARS])) and not looks_like_code(source.text_of(in_source))


def _cell_or_line(flat: Flat, position: int) -> range:
    if found := flat.cell_at(position):
        table, cell = found
        return table.cells[cell]
    return flat.line_at(position)


def joined(flat: Flat, stretches: Iterable[range]) -> list[range]:
    """Return stretches in order, with those made one that only white space parts."""
    whole: list[range] = []
    for stretch in sorted(filter(None, stretches), key=lambda stretch: stretch.start):
        if whole and not flat.trimmed(range(whole[-1].stop, stretch.start)):
            whole[-1] = range(whole[-1].start, max(whole[-1].stop, stretch.stop))
        else:
            whole.append(stretch)
    return whole
