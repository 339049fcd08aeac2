"""The pages or the chunks of an output, by their positions in its flat text."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from ..extraction.joining import may_be_two_words
from .causes import REPEATS
from .characters import BREAK, TOKEN, WRAP
from .flat import NO_MARKS, Flat, MarkedRange, Marks
from .model import Difference
from .ranges import Match

_WRITTEN_LINE = re.compile(f"[^{BREAK}{WRAP}]+")


class PlacedParts:
    """An output's parts, each with its stretch. An output without parts is one. `flat.view` caches it."""

    def __init__(self, flat: Flat) -> None:
        self._flat, self.parts = flat, flat.document.parts
        self._tokens_by_block: dict[int, list[Match]] = {}

    @cached_property
    def stretches(self) -> list[range]:
        """The text of each part, without the white space around it."""
        if not self.parts:
            return [self._flat.whole]
        spans = (part.span for part in self.parts.items)
        return [self._flat.trimmed(range(self._position(span.start), self._position(span.stop))) for span in spans]

    @cached_property
    def cuts(self) -> set[int]:
        """The positions before which the output's own white space is not known."""
        return set(map(self._position, self.parts.cuts)) if self.parts else set()

    @cached_property
    def chunk_edges(self) -> set[int]:
        """The first position after each place inside the text where a chunk starts or ends."""
        if not self.parts or self.parts.noun != "chunk":
            return set()
        edges = (edge for stretch in self.stretches if stretch for edge in (stretch.start, stretch.stop))
        return set(map(self._flat.next_character, edges)) - {0, len(self._flat.text)}

    @cached_property
    def repeated_openings(self) -> Marks:
        """The lines with which a chunk gives its context: copies of earlier headings, and of a table's first row."""
        if not self.parts or self.parts.noun != "chunk":
            return NO_MARKS
        flat = self._flat
        headings = [range(start, stop) for start, stop, _ in flat.marked("heading", flat.whole)]
        titles = [line for heading in headings for line in flat.lines_in(heading)]
        titles += (flat.line_at(table.extent.start) for table in flat.tables)
        first_starts: dict[str, int] = {}
        for title in sorted(titles, key=lambda line: line.start):
            first_starts.setdefault(flat.key_of(title), title.start)
        openings: list[MarkedRange] = []
        for stretch in self.stretches:
            for written in _WRITTEN_LINE.finditer(flat.wrapped_text, stretch.start, stretch.stop):
                line = range(*written.span())
                if first_starts.get(flat.key_of(line), stretch.start) >= stretch.start:
                    break
                openings.append((line.start, line.stop, True))
        return Marks.of(openings)

    def _position(self, offset: int) -> int:
        """Return the position of the first character that is shown at or after an offset of the content."""
        flat, blocks = self._flat, self._flat.block_offsets
        following = bisect_left(blocks, (offset, 0))
        starts_a_block = following < len(blocks) and blocks[following][0] == offset
        if following and not starts_a_block:
            tokens = self._tokens(following - 1)
            index = bisect_right(tokens, offset, key=lambda token: token.old.stop)
            if index < len(tokens):
                return tokens[index].new.start + max(0, offset - tokens[index].old.start)
        return flat.text_blocks[blocks[following][1]].start if following < len(blocks) else len(flat.text)

    def _tokens(self, number: int) -> list[Match]:
        """Return the tokens of a block, by its place in the content, each in the content and in the flat text. Markup is left out."""
        if number not in self._tokens_by_block:
            flat, content = self._flat, self._flat.document.content
            start, index = self._flat.block_offsets[number]
            stop = (
                self._flat.block_offsets[number + 1][0] if number + 1 < len(self._flat.block_offsets) else len(content)
            )
            end = flat.text_blocks[index + 1].start if index + 1 < len(flat.text_blocks) else len(flat.text)
            self._tokens_by_block[number] = _same_text(
                content, range(start, stop), flat, flat.text_blocks[index].start, end
            )
        return self._tokens_by_block[number]


def _same_text(content: str, written: range, flat: Flat, start: int, stop: int) -> list[Match]:
    """Return the stretches that a part of the content and the flat text that was made from it have alike."""
    text = flat.text[start:stop].rstrip()
    if content[written.start : written.stop].replace("\n", " ").startswith(text.replace("\n", " ")):
        return [Match.of(written.start, start, len(text))]
    old = list(TOKEN.finditer(content, written.start, written.stop))
    new = list(TOKEN.finditer(flat.text, start, stop))
    edits = Levenshtein.opcodes([token[0] for token in old], [token[0] for token in new], score_hint=0)
    pairs: list[tuple[re.Match[str], re.Match[str]]] = []
    for edit in edits:
        if edit.tag in ("equal", "replace"):
            pairs += zip(old[edit.src_start : edit.src_end], new[edit.dest_start : edit.dest_end], strict=False)
    return [Match.of(one.start(), other.start(), min(len(one[0]), len(other[0]))) for one, other in pairs]


def is_a_guessed_gap(flat: Flat, position: int) -> bool:
    """Whether the white space before a position is only that between two pages or chunks."""
    return bool(flat.document.parts) and position in flat.view(PlacedParts).cuts


def parts_two_words(flat: Flat, position: int) -> bool:
    """Whether white space before a position, or the lack of it, decides where a word ends."""
    return may_be_two_words(flat.text[flat.previous_character(position)] + flat.text[position])


def is_between_chunks(flat: Flat, position: int) -> bool:
    """Whether the white space before a position is only that between two chunks."""
    return is_a_guessed_gap(flat, position) and position in flat.view(PlacedParts).chunk_edges


def is_context_of_chunks(difference: Difference, old: Flat, new: Flat) -> bool:
    """Whether all that differs is that one side's chunks repeat their heading, or the header of their table."""
    if difference.cause == "table split":
        rows = [change.new for change in difference.markup_changes] or [difference.new]
        return all(_has_a_repeated_header(new, row) for row in rows)
    if difference.cause == "tables merged":
        rows = [change.old for change in difference.markup_changes] or [difference.old]
        return all(_has_a_repeated_header(old, row) for row in rows)
    if difference.cause not in REPEATS or (difference.lost and difference.added):
        return False
    flat, stretches = (old, difference.lost) if difference.lost else (new, difference.added)
    words = [word for stretch in stretches for word in flat.words_in(stretch)]
    return bool(words) and all(_is_a_repeated_opening(flat, word.start) for word in words)


def _has_a_repeated_header(flat: Flat, row: range) -> bool:
    table = flat.table_at(row.start)
    return table is not None and _is_a_repeated_opening(flat, table.extent.start)


def _is_a_repeated_opening(flat: Flat, position: int) -> bool:
    return bool(flat.view(PlacedParts).repeated_openings.at(position))
