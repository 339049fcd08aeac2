"""Which markup a PDF's page surely has, and which it surely lacks."""

import re
from itertools import takewhile

from ...diff.characters import IS_WIDE, has_words
from ...diff.flat import UNKNOWN_STYLE
from ...diff.model import BREAKS, SPACING, MarkupChange
from ..converted import may_be_linked
from ..records import DECORATIONS
from ..searching import letters_of
from .boxed import BoxedText
from .gaps import SureGaps

_MOST_LEAD_IN_WORDS = 20
_LEAST_PARAGRAPH_WORDS = 40  # so long a block is no heading, whatever its type
_PLAIN_WORD = re.compile(r"[^\W\d_]{4}")
_NEVER_IN_PLAIN_TEXT = ("bold", "italic", "inline code", "sup", "sub")
_TEXT_KINDS = ("prose", "item")


class SureMarkup:
    """A PDF's cells and the levels of its headings are tested apart from this."""

    def __init__(self, source: BoxedText, gaps: SureGaps) -> None:
        self._source, self._flat, self._gaps = source, source.flat, gaps

    def is_wrong(self, change: MarkupChange) -> bool:
        """Return whether the page shows other markup, or another gap, than an output has."""
        name, position = change.name, change.old.start
        if name == SPACING:
            return self._gaps.knows_the_spacing(position)
        if self._source.roles.at(position):
            return name == "heading" and self._source.record_at(position).kind == "prose"
        if name in (BREAKS, "heading start"):
            return self._gaps.knows_the_break(position)
        if name in ("list", "item"):
            return self._is_wrong_list(change)
        return self._surely_has(change) if change.old_value else self._surely_lacks(change)

    def _is_wrong_list(self, change: MarkupChange) -> bool:
        position, old, new = change.old.start, change.old_value, change.new_value
        record = self._source.record_at(position)
        if change.name == "list" and old and new:
            return old[-1] != new[-1] or (record.knows_lists and len(old) != len(new))
        if change.name == "list" and new:
            return record.kind == "prose" and record.knows_lists
        # An item may rightly be parted where it does not surely go on, as before a formula.
        return bool(old and self._flat.opens_line(position)) or self._gaps.goes_on_at(position)

    def _surely_has(self, change: MarkupChange) -> bool:
        name, stretch = change.name, change.old
        if name == "heading":
            return not change.new_value
        if name == "sup":
            return self._source.knows_digits(stretch.start)
        if name == "link":
            is_lost_or_wrong = bool(change.new_value) or not self._spells_out_its_link(change)
            return is_lost_or_wrong and has_words(self._flat.text_of(stretch))
        is_in_a_heading = self._source.record_at(stretch.start).kind == "heading" or self._is_in_a_bold_head(
            stretch.start
        )
        return name in ("bold", "italic") and not is_in_a_heading and self._has_a_sure_word(stretch)

    def _is_in_a_bold_head(self, position: int) -> bool:
        """Return whether a position is in the rows at the top of a table whose cells all start in bold."""
        table = self._flat.table_at(position)
        if not table:
            return False
        rows = range(table.extent.start, self._flat.line_at(position).stop)
        return all(
            self._flat.mark("bold", start) for start, _ in takewhile(lambda filled: filled[0] in rows, table.filled)
        )

    def _spells_out_its_link(self, change: MarkupChange) -> bool:
        address = letters_of(change.old_value.partition(":")[2]).removeprefix("www")
        return address in letters_of(self._flat.text_of(self._flat.line_at(change.old.start)))

    def _has_a_sure_word(self, stretch: range) -> bool:
        """Return whether a stretch has a word that is no symbol of a formula."""
        words = (word for word in self._flat.words_in(stretch) if not self._source.is_doubtful(word))
        return any(len(word) > 1 or IS_WIDE.match(self._flat.text, word.start) for word in words)

    def _surely_lacks(self, change: MarkupChange) -> bool:
        """Return whether an output has made up markup."""
        source, name, stretch = self._source, change.name, change.old
        kind = source.record_at(stretch.start).kind
        if name == "table":  # a caption or a note may rightly be a row of its table
            return (
                kind is not None
                and source.flow_at(stretch.start) == 0
                and not source.record_at(stretch.start).may_be_a_cell
            )
        if name == "heading":
            return (kind in _TEXT_KINDS or self._is_in_a_long_block(stretch)) and not self._may_be_a_lead_in(stretch)
        if name in DECORATIONS:
            may_have_it = any(name in line.decorations for line in source.lines_in(stretch))
            return source.knows_digits(stretch.start) and not may_have_it
        if kind not in _TEXT_KINDS:
            return False
        if name == "code block":
            return not any(line.may_be_code for line in source.lines_in(stretch))
        if self._flat.marked(UNKNOWN_STYLE, stretch) or not self._has_a_sure_word(stretch):
            return False
        text = self._flat.text_of(stretch)
        if name == "link":
            return not may_be_linked(text, change.new_value)
        return name in _NEVER_IN_PLAIN_TEXT and bool(_PLAIN_WORD.search(text))

    def _is_in_a_long_block(self, stretch: range) -> bool:
        flat = self._flat
        return (
            not flat.table_at(stretch.start)
            and len(flat.words_in(flat.line_at(stretch.start))) > _LEAST_PARAGRAPH_WORDS
        )

    def _may_be_a_lead_in(self, stretch: range) -> bool:
        """Return whether a stretch is a few words in another type that open a paragraph, and so may be made a heading."""
        flat = self._flat
        styled = sum(stop - start for start, stop, _ in flat.marked(UNKNOWN_STYLE, stretch))
        is_short = len(flat.words_in(stretch)) <= _MOST_LEAD_IN_WORDS
        return 2 * styled >= len(stretch) and is_short and flat.opens_line(stretch.start)
