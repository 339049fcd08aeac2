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
    def __init__(self, alignment: Alignment, addresses: Addresses) -> None:
        self._alignment, self._addresses = alignment, addresses
        self._old, self._new = alignment.old, alignment.new
        self._match_starts = {match.old.start for match in alignment.matches if match.old.start or match.new.start}
        self._match_starts.difference_update(joint.old.stop for joint in alignment.shared_gaps)

    def changes(self) -> Iterator[MarkupChange]:
        names = sorted((self._old.marks.keys() | self._new.marks.keys()).difference(_UNCOMPARED))
        if self._old.is_plain:
            names = [name for name in names if name in SCRIPTS]
        for name in names:
            old_marks, new_marks = self._old.marks.get(name, NO_MARKS), self._new.marks.get(name, NO_MARKS)
            for match in self._alignment.matches:
                old_stretches, new_stretches = old_marks.within(match.old), new_marks.within(match.new)
                if old_stretches != new_stretches:
                    yield from filter(self._matters, self._differing(name, match, old_stretches, new_stretches))
        if not self._old.is_plain:
            yield from self._footnote_marks()
            yield from self._code_characters("code block")
            yield from self._code_characters("inline code")

    def _differing(
        self, name: str, match: Match, old_stretches: list[MarkedRange], new_stretches: list[MarkedRange]
    ) -> Iterator[MarkupChange]:
        """The parts of a match on which a mark has different values."""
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

    def _differs(self, name: str, fact: MarkupChange) -> bool:
        return bool(self._old.mark(name, fact.old.start) != self._new.mark(name, fact.new.start))

    def _matters(self, fact: MarkupChange) -> bool:
        """Whether a fact is neither a spelling nor a part of a larger one."""
        name, has_both = fact.name, fact.old_value and fact.new_value
        if name in BLOCK_STARTS:
            return self._start_matters(fact)
        if name in SCRIPTS and (has_both or TYPED_SCRIPT in (fact.old_value, fact.new_value)):
            return not has_both
        if self._old.is_plain:
            return False
        if name == "code block" and has_both:
            return language_named(*fact.old_value) != language_named(*fact.new_value)
        if name in BLOCK_MARKS:
            is_a_footnote_now = name == "list" and self._differs("footnote", fact)  # HTML writes them as a list
            return name == "table" or not (self._differs("table", fact) or is_a_footnote_now)
        if bool(self._old.mark("code block", fact.old.start)) != bool(self._new.mark("code block", fact.new.start)):
            return False
        if name == "link" and has_both:
            return not self._addresses.are_same(fact.old_value, fact.new_value)
        if name == "bold" and (
            _is_bold_anyway(self._old, fact.old.start) or _is_bold_anyway(self._new, fact.new.start)
        ):
            return False
        if name in ("bold", "italic") and not has_words(self._old.text_of(fact.old)):
            # `**Note:**` and `**Note**:` are the same, but a lone sign may be all that is styled.
            return not _borders(self._old, name, fact.old) and not _borders(self._new, name, fact.new)
        return True

    def _start_matters(self, fact: MarkupChange) -> bool:
        whole = BLOCK_STARTS[fact.name]
        if not (self._old.mark(whole, fact.old.start) and self._new.mark(whole, fact.new.start)):
            return False
        if self._differs("table", fact):
            return False
        # Where what went before is missing or was added, a block may start elsewhere, and numbers shift.
        follows_a_hole = fact.old.start in self._match_starts
        if not (fact.old_value and fact.new_value):
            return not follows_a_hole
        old_item, new_item = fact.old_value, fact.new_value
        if follows_a_hole:
            opens_list = old_item.first and new_item.first
        else:
            opens_list = old_item.first or new_item.first or self._counts_otherwise(fact)
        return bool(opens_list and old_item.number != new_item.number and not self._differs("list", fact))

    def _counts_otherwise(self, fact: MarkupChange) -> bool:
        """Whether the step from the item before differs, as in a reversed list."""
        return _step(self._old, fact.old.start) != _step(self._new, fact.new.start)

    def _footnote_marks(self) -> Iterator[MarkupChange]:
        """Labels are spellings. What counts is that a mark leads to the same footnote."""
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

    def _code_characters(self, name: str) -> Iterator[MarkupChange]:
        """In code, the style of a quote counts."""
        old, new = self._old, self._new
        if name not in old.marks or name not in new.marks or (old.text.isascii() and new.text.isascii()):
            return
        for start, stop, _ in old.marks[name].stretches:
            for part in self._alignment.forward.within(range(start, stop)):
                if old.text_of(part.old) == new.text_of(part.new):
                    continue
                for old_at, new_at in zip(part.old, part.new, strict=True):
                    if (
                        old.text[old_at] != new.text[new_at]
                        and new.mark(name, new_at)
                        and not old.text[old_at].isspace()
                    ):
                        yield MarkupChange(CODE_TEXT, *Match.of(old_at, new_at), old.text[old_at], new.text[new_at])


def _step(flat: Flat, position: int) -> int:
    """How much an item's number is above that of the last item, if that is in the same list."""
    earlier, item = flat.marks["item"].before(position), flat.mark("item", position)
    lists = flat.marks["list"]
    if not earlier or earlier.number is None or item.number is None or lists.before(position) != lists.at(position):
        return 1
    return int(item.number - earlier.number)


def _is_bold_anyway(flat: Flat, position: int) -> bool:
    if flat.mark("heading", position):
        return True
    place = flat.cell_at(position)
    return bool(place and place[1].header and place[1].row < max(place[0].table.header_rows, 1))


def _borders(flat: Flat, name: str, signs: range) -> bool:
    """Whether signs have a style together with the text beside them."""
    before = signs.start - len(flat.gap_before(signs.start)) - 1
    after = signs.stop + len(flat.gap_after(signs.stop))
    return bool(flat.mark(name, signs.start) and (flat.mark(name, before) or flat.mark(name, after)))
