"""Comparing two outputs, where it also counts how they are written."""

import re
from collections.abc import Callable, Iterator

from ..document import Document
from ..inputs.quoting import one_line
from .causes import CODE_INTO_PROSE, LINE_END_ADDED, LINE_END_LOST, PROSE_INTO_CODE
from .characters import BREAK, CELL, WRAP
from .comparison import Comparison, Context
from .flat import Flat
from .model import SPACING, Difference, MarkupChange
from .parts import is_a_guessed_gap
from .places import Places
from .ranges import Match, PositionMap, extent, overlap
from .unrendered import WrittenText, number_changes, unrendered_changes

# Whether the source has the characters at two positions of an output in different blocks.
AreApart = Callable[[Document, int, int], bool]

_WRAP = re.compile(WRAP)
_ANY_LINE_END = re.compile(f"[{WRAP}{BREAK}]")
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_SHOWN_INDENT = "␣" * 4  # a quote would lose the spaces
_QUOTED_WORDS = 3  # to either side of a line end


class OutputComparison(Comparison):
    """The differences between two outputs, with those that a renderer would hide or smooth over.

    Without `are_apart`, nothing can tell a line end between blocks from mere wrapping.
    """

    def __init__(
        self, old: Document, new: Document, context: Context | None = None, are_apart: AreApart | None = None
    ) -> None:
        super().__init__(old, new, context)
        self._are_apart = are_apart

    def _find_differences(self) -> list[Difference]:
        differences = super()._find_differences()
        differences += unrendered_changes(self.alignment, self._context.addresses)
        renumbered, respaced = _starts_of(differences, "item"), _starts_of(differences, SPACING)
        differences += (change for change in number_changes(self.alignment) if change.old.start not in renumbered)
        differences += self._line_end_changes(respaced)
        if not self.old.is_plain and not self.new.is_plain:
            for whole in self._indentation_changes():
                differences = _with_parts_absorbed(whole, differences, self._is_only_indented(whole))
        return differences

    def _line_end_changes(self, respaced: set[int]) -> Iterator[Difference]:
        """Yield a difference for each line that joins blocks of the source which the other side has on separate lines.

        `respaced` has the old positions before which a space has come or gone, which is a difference already.
        """
        if "html" in (self.old.document.format, self.new.document.format):
            return
        for run in self._joined_lines(self.old, self.new, self.alignment.forward):
            if starts := [start for start in run if start.old.start not in respaced]:
                yield self._line_ends(LINE_END_LOST, starts)
        for run in self._joined_lines(self.new, self.old, self.alignment.backward):
            if starts := [start.swapped() for start in run if start.new.start not in respaced]:
                yield self._line_ends(LINE_END_ADDED, starts)

    def _joined_lines(self, parted: Flat, joined: Flat, to_joined: PositionMap) -> list[list[Match]]:
        """Return the first character of each line that only `parted` opens, grouped by the line of `joined`."""
        runs: dict[range, list[Match]] = {}
        # Between two Markdown texts, a lost paragraph end is a difference already.
        line_ends = _ANY_LINE_END if parted.is_plain or joined.is_plain else _WRAP
        for line_end in line_ends.finditer(parted.wrapped_text):
            start = line_end.start() + len(parted.gap_after(line_end.start()))
            if (other_start := to_joined.position(start)) is None:
                continue
            end = other_start - len(joined.gap_before(other_start))
            gap = joined.wrapped_text[end:other_start]
            if not end or CELL in gap or _ANY_LINE_END.search(gap):
                continue
            if is_a_guessed_gap(parted, start) or is_a_guessed_gap(joined, other_start):
                continue
            if self._are_apart and self._are_apart(joined.document, end - 1, other_start):
                runs.setdefault(joined.line_at(other_start), []).append(Match.of(start, other_start))
        return list(runs.values())

    def _line_ends(self, cause: str, starts: list[Match]) -> Difference:
        changes = [MarkupChange(cause, *start, cause == LINE_END_LOST, cause == LINE_END_ADDED) for start in starts]
        return Difference(
            cause=cause,
            old=extent(start.old for start in starts),
            new=extent(start.new for start in starts),
            markup_changes=changes,
            values=(_around_gap(self.old, starts[0].old.start), _around_gap(self.new, starts[0].new.start)),
        )

    def _indentation_changes(self) -> Iterator[Difference]:
        """Yield a difference for each indented code block whose text the other side has outside code."""
        for code, prose in _indented_prose(self.old, self.new, self.alignment.forward):
            yield self._indentation(CODE_INTO_PROSE, Match(code, prose))
        for code, prose in _indented_prose(self.new, self.old, self.alignment.backward):
            yield self._indentation(PROSE_INTO_CODE, Match(prose, code))

    def _indentation(self, cause: str, place: Match) -> Difference:
        change = MarkupChange(cause, *place, cause == CODE_INTO_PROSE, cause == PROSE_INTO_CODE)
        old, new = self.old.shown(place.old), self.new.shown(place.new)
        values = (_SHOWN_INDENT + old, new) if cause == CODE_INTO_PROSE else (old, _SHOWN_INDENT + new)
        return Difference(cause=cause, old=place.old, new=place.new, markup_changes=[change], values=values)

    def _is_only_indented(self, whole: Difference) -> bool:
        """Whether the prose is written just as the code is, but for white space."""
        if whole.cause == CODE_INTO_PROSE:
            code, prose = self.old.text_of(whole.old), self.new.document.content
        else:
            code, prose = self.new.text_of(whole.new), self.old.document.content
        return f" {one_line(code)} " in f" {one_line(prose)} "


def _starts_of(differences: list[Difference], name: str) -> set[int]:
    """Return the old positions at which the named markup or gap has changed."""
    changes = (change for difference in differences for change in difference.markup_changes)
    return {change.old.start for change in changes if change.name == name}


def _around_gap(flat: Flat, start: int) -> str:
    """Return the words on both sides of the gap before a position, with a sign for the gap if it is a line end."""
    end, places = start - len(flat.gap_before(start)), Places(flat)
    before = range(places.around(range(end, end), _QUOTED_WORDS - 1, 0).start, end)
    after = range(start, places.around(range(start, start), 0, _QUOTED_WORDS - 1).stop)
    gap = " ¶ " if _ANY_LINE_END.search(flat.wrapped_text, end, start) else flat.text[end:start]
    return flat.shown(before) + gap + flat.shown(after)


def _indented_prose(indented: Flat, other: Flat, to_other: PositionMap) -> Iterator[tuple[range, range]]:
    """Yield each indented code block of which the other side has no part as code, with the text that it has of it."""
    written = indented.view(WrittenText)
    for offset in indented.view(WrittenText).markup.indented_code:
        start = written.start_of_block_after(offset)
        if not indented.mark("code block", start):
            continue
        code = indented.marks["code block"].around(start)
        counterparts = [match.new for match in to_other.within(code) if other.trimmed(match.new)]
        longest = max(counterparts, key=len, default=range(0))
        near = [stretch for stretch in counterparts if abs(stretch.start - longest.start) <= len(code)]
        as_prose = Document(_INDENT.sub("", indented.text_of(code))).text
        has_most = 2 * sum(map(len, near)) > len(as_prose)
        if has_most and not any(other.marked("code block", stretch) for stretch in near):
            yield code, other.trimmed(extent(near))


def _with_parts_absorbed(whole: Difference, differences: list[Difference], is_only_indented: bool) -> list[Difference]:
    """Return the differences with one for a change of indentation, in place of those that follow from it.

    If more than the indentation has changed, only the gain or loss of the code block follows from it.
    """
    code = whole.old if whole.cause == CODE_INTO_PROSE else whole.new

    def is_inside(stretch: range) -> bool:
        return code.start - 1 <= stretch.start and stretch.stop <= code.stop + 1

    def is_a_part(difference: Difference) -> bool:
        own, other = difference.old, difference.new
        if whole.cause == PROSE_INTO_CODE:
            own, other = other, own
        if difference.cause in ("code block lost", "code block added"):
            return bool(overlap(own, code))
        is_other_text = bool(difference.holes) and bool(other) and not own
        return is_only_indented and is_inside(own) and not difference.moved and not is_other_text

    whole.parts = list(filter(is_a_part, differences))
    if not whole.parts:
        return differences
    return [whole, *(difference for difference in differences if difference not in whole.parts)]
