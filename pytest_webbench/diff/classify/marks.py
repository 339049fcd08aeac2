"""How the markup differs on text that both sides have."""

from collections.abc import Iterator
from itertools import pairwise

from ..addresses import Addresses
from ..align.respellings import language_named
from ..align.text import Alignment
from ..characters import has_words
from ..flat import NO_MARKS, TYPED_SCRIPT, UNKNOWN_STYLE, Flat, MarkedRange, Marks
from ..model import CODE_TEXT, MarkupChange
from ..ranges import Match

BLOCK_STARTS = {
    "item": "list",
    "heading start": "heading",
    "code start": "code block",
}  # each with what it is the start of
BLOCK_MARKS = ("heading", "list", "quote", "table", "code block", "alert", "details", "footnote", "front matter")
SCRIPTS = ("sup", "sub")
_UNCOMPARED = (
    "ruby",
    "definition",
    "footnote mark",
    "autolink",
    UNKNOWN_STYLE,
)  # Markdown has no way to write the first two


class MarkComparison:
    """Compares the marks on the matched text of an alignment."""

    def __init__(self, alignment: Alignment, addresses: Addresses) -> None:
        self._alignment, self._addresses = alignment, addresses
        self._old, self._new = alignment.old, alignment.new
        self._match_starts = {match.old.start for match in alignment.matches if match.old.start or match.new.start}
        self._match_starts.difference_update(gap.old.stop for gap in alignment.shared_gaps)

    def changes(self) -> Iterator[MarkupChange]:
        """Yield each change of a mark that is more than a spelling."""
        names = sorted((self._old.marks.keys() | self._new.marks.keys()).difference(_UNCOMPARED))
        if self._old.is_plain:
            names = [name for name in names if name in SCRIPTS]
        for name in names:
            old_marks, new_marks = self._old.marks.get(name, NO_MARKS), self._new.marks.get(name, NO_MARKS)
            for match in self._alignment.matches:
                old_stretches, new_stretches = old_marks.within(match.old), new_marks.within(match.new)
                if old_stretches != new_stretches:
                    yield from filter(self._matters, self._changes_in(name, match, old_stretches, new_stretches))
        if not self._old.is_plain:
            yield from self._footnote_changes()
            yield from self._code_character_changes("code block")
            yield from self._code_character_changes("inline code")

    def _changes_in(
        self, name: str, match: Match, old_stretches: list[MarkedRange], new_stretches: list[MarkedRange]
    ) -> Iterator[MarkupChange]:
        """Yield the parts of a match on which a mark has different values."""
        old_marks, new_marks = Marks(old_stretches), Marks(new_stretches)
        edges = {edge for stretch in old_stretches + new_stretches for edge in stretch[:2]}
        shift = match.new.start - match.old.start
        for start, stop in pairwise(sorted(edges)):
            old_value, new_value = old_marks.at(start), new_marks.at(start)
            if old_value != new_value and (part := self._old.trimmed(match.old[start:stop])):
                if name == "link":  # a link that spells out its target counts only against another link
                    old_value = old_value or self._old.mark("autolink", part.start)
                    new_value = new_value or self._new.mark("autolink", part.start + shift)
                yield MarkupChange(name, part, range(part.start + shift, part.stop + shift), old_value, new_value)

    def _differs(self, name: str, change: MarkupChange) -> bool:
        """Whether the named mark differs too where a change starts."""
        return bool(self._old.mark(name, change.old.start) != self._new.mark(name, change.new.start))

    def _matters(self, change: MarkupChange) -> bool:
        """Whether a change is neither a spelling nor a part of a larger one."""
        name, has_both = change.name, change.old_value and change.new_value
        if name in BLOCK_STARTS:
            return self._start_matters(change)
        if name in SCRIPTS and (has_both or TYPED_SCRIPT in (change.old_value, change.new_value)):
            return not has_both
        if self._old.is_plain:
            return False
        if name == "code block" and has_both:
            return language_named(*change.old_value) != language_named(*change.new_value)
        if name in BLOCK_MARKS:
            is_a_footnote_now = name == "list" and self._differs("footnote", change)  # HTML writes them as a list
            return name == "table" or not (self._differs("table", change) or is_a_footnote_now)
        if bool(self._old.mark("code block", change.old.start)) != bool(self._new.mark("code block", change.new.start)):
            return False
        if name == "link" and has_both:
            return not self._addresses.are_same(change.old_value, change.new_value)
        if name == "bold" and (
            _is_bold_anyway(self._old, change.old.start) or _is_bold_anyway(self._new, change.new.start)
        ):
            return False
        if name in ("bold", "italic") and not has_words(self._old.text_of(change.old)):
            # `**Note:**` and `**Note**:` are the same, but a lone sign may be all that is styled.
            return not _shares_style_with_neighbour(self._old, name, change.old) and not _shares_style_with_neighbour(
                self._new, name, change.new
            )
        return True

    def _start_matters(self, change: MarkupChange) -> bool:
        """Whether a change at the start of a block is a split, a merge or a new number of its own."""
        whole = BLOCK_STARTS[change.name]
        if not (self._old.mark(whole, change.old.start) and self._new.mark(whole, change.new.start)):
            return False
        if self._differs("table", change):
            return False
        # Where what went before is missing or was added, a block may start elsewhere, and numbers shift.
        follows_a_hole = change.old.start in self._match_starts
        if not (change.old_value and change.new_value):
            return not follows_a_hole
        old_item, new_item = change.old_value, change.new_value
        if follows_a_hole:
            opens_list = old_item.first and new_item.first
        else:
            opens_list = old_item.first or new_item.first or self._step_differs(change)
        return bool(opens_list and old_item.number != new_item.number and not self._differs("list", change))

    def _step_differs(self, change: MarkupChange) -> bool:
        """Whether the step from the item before differs, as in a reversed list."""
        return _step(self._old, change.old.start) != _step(self._new, change.new.start)

    def _footnote_changes(self) -> Iterator[MarkupChange]:
        """Yield a change for each footnote mark that leads to another footnote. Labels are only spellings."""
        old, new, forward = self._old, self._new, self._alignment.forward
        for position in old.footnote_marks:
            for mark in forward.within(range(position, position + 1)):
                old_note = old.footnotes.get(old.mark("footnote mark", position), range(0))
                new_note = new.footnotes.get(new.mark("footnote mark", mark.new.start), range(0))
                kept = list(forward.within(old_note))
                if (
                    kept
                    and old.key_of(old_note) != new.key_of(new_note)
                    and not any(part.new.start in new_note for part in kept)
                ):
                    yield MarkupChange("footnote mark", mark.old, mark.new, old.shown(old_note), new.shown(new_note))

    def _code_character_changes(self, name: str) -> Iterator[MarkupChange]:
        """Yield a change for each character of code that matched only once folded, such as a curly quote."""
        old, new = self._old, self._new
        if name not in old.marks or name not in new.marks or (old.text.isascii() and new.text.isascii()):
            return
        for start, stop, _ in old.marks[name].stretches:
            for part in self._alignment.forward.within(range(start, stop)):
                if old.text_of(part.old) == new.text_of(part.new):
                    continue
                for old_position, new_position in zip(part.old, part.new, strict=True):
                    if (
                        old.text[old_position] != new.text[new_position]
                        and new.mark(name, new_position)
                        and not old.text[old_position].isspace()
                    ):
                        yield MarkupChange(
                            CODE_TEXT,
                            *Match.of(old_position, new_position),
                            old.text[old_position],
                            new.text[new_position],
                        )


def _step(flat: Flat, position: int) -> int:
    """Return how much an item's number is above that of the item before it in the same list, or else 1."""
    earlier, item = flat.marks["item"].before(position), flat.mark("item", position)
    lists = flat.marks["list"]
    if not earlier or earlier.number is None or item.number is None or lists.before(position) != lists.at(position):
        return 1
    return int(item.number - earlier.number)


def _is_bold_anyway(flat: Flat, position: int) -> bool:
    """Whether a position is in a heading or a header cell, which is shown bold without any markup."""
    if flat.mark("heading", position):
        return True
    place = flat.cell_at(position)
    return bool(place and place[1].header and place[1].row < max(place[0].table.header_rows, 1))


def _shares_style_with_neighbour(flat: Flat, name: str, signs: range) -> bool:
    """Whether signs have a style together with the text beside them."""
    before = flat.previous_character(signs.start)
    after = flat.next_character(signs.stop)
    return bool(flat.mark(name, signs.start) and (flat.mark(name, before) or flat.mark(name, after)))
