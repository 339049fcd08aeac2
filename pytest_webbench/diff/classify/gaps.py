"""How white space and cells differ between text that both sides have."""

import re
from collections.abc import Iterator

from ...document.model import Cell
from ..align.text import Alignment
from ..characters import BREAK, CELL, IS_WIDE, SPACE, UNSPACED, WRAP
from ..flat import Flat, PlacedTable
from ..model import BREAKS, CELLS, CODE_LAYOUT, COLUMN, HEADER, SHAPE, SPACING, SPANS, MarkupChange
from ..parts import is_a_guessed_gap, parts_two_words
from ..ranges import Match
from .marks import BLOCK_MARKS, BLOCK_STARTS

_UNSPACED_PAIR = re.compile(f"[{UNSPACED}]{{2}}")
_TableAndCell = tuple[PlacedTable, Cell]


def gap_changes(alignment: Alignment) -> Iterator[MarkupChange]:
    """Yield a change for each gap in matched text that differs in a way that shows."""
    old, new = alignment.old, alignment.new
    for shared_gap in alignment.shared_gaps:
        old_gap, new_gap = old.text_of(shared_gap.old), new.text_of(shared_gap.new)
        if old_gap == new_gap or alignment.word_breaks.is_respelled(old, new, shared_gap):
            continue
        name = _changed_property(old, new, shared_gap)
        if name and not _is_only_a_cut(old, new, shared_gap, name):
            yield MarkupChange(name, *Match.of(shared_gap.old.stop, shared_gap.new.stop), old_gap, new_gap)
    if not old.is_plain:
        yield from _first_lines_of_code(alignment)


def _is_only_a_cut(old: Flat, new: Flat, shared_gap: Match, name: str) -> bool:
    """Whether one side has only the end of a page or a chunk there, which may stand for any gap between two words."""
    if not is_a_guessed_gap(old, shared_gap.old.stop) and not is_a_guessed_gap(new, shared_gap.new.stop):
        return False
    return name != SPACING or not parts_two_words(old, shared_gap.old.stop)


def _first_lines_of_code(alignment: Alignment) -> Iterator[MarkupChange]:
    """Yield the changes of indentation in lines of code that follow a hole, and so no shared gap."""
    old, new = alignment.old, alignment.new
    if "code block" not in old.marks:
        return
    after_shared_gaps = {shared_gap.old.stop for shared_gap in alignment.shared_gaps}
    for match in alignment.matches:
        first = Match.of(match.old.start, match.new.start)
        if first.old.start in after_shared_gaps or not _is_code(old, new, first.old.start, first.new.start):
            continue
        if old.opens_line(first.old.start) and new.opens_line(first.new.start):
            old_gap, new_gap = (_indent(old.gap_before(first.old.start)), _indent(new.gap_before(first.new.start)))
            if old_gap != new_gap:
                yield MarkupChange(CODE_LAYOUT, *first, BREAK + old_gap, BREAK + new_gap)


def _indent(gap: str) -> str:
    return gap.rpartition(BREAK)[2]


def _is_code(old: Flat, new: Flat, old_position: int, new_position: int) -> bool:
    return bool(old.mark("code block", old_position) and new.mark("code block", new_position))


def _changed_property(old: Flat, new: Flat, shared_gap: Match) -> str | None:
    """Return the property in which two gaps differ.

    It is None if they are two spellings of one gap, or if another change accounts for them.
    """
    old_gap, new_gap = old.text_of(shared_gap.old), new.text_of(shared_gap.new)
    if not old.is_plain and _is_code(old, new, shared_gap.old.stop, shared_gap.new.stop):
        opens_block = old.mark("code start", shared_gap.old.stop) or new.mark("code start", shared_gap.new.stop)
        return None if opens_block and _indent(old_gap) == _indent(new_gap) else CODE_LAYOUT
    if has_image(old, shared_gap.old) != has_image(new, shared_gap.new):  # the gap goes with the image
        return None
    if is_beside_display(old, shared_gap.old) or is_beside_display(new, shared_gap.new):
        return None
    if bool(old_gap) != bool(new_gap) and _space_shows(old, new, shared_gap):
        return SPACING
    if old.is_plain or new.is_plain or _blocks_differ(old, new, shared_gap):
        return None
    if (CELL in old_gap) != (CELL in new_gap):
        return CELLS
    opens_definition = old_gap and new_gap and old.text.startswith(": ", shared_gap.old.stop)  # tight or loose
    if (BREAK in old_gap) != (BREAK in new_gap) and not opens_definition:
        return BREAKS
    return None


def has_image(flat: Flat, gap: range) -> bool:
    """Whether an image stands at either end of a gap."""
    return not flat.image_positions.isdisjoint((gap.start, gap.stop))


def is_beside_display(flat: Flat, gap: range) -> bool:
    """Whether a gap touches a displayed formula, which stands apart whatever the white space around it."""
    return "display" in (flat.mark("formula", gap.start - 1), flat.mark("formula", gap.stop))


def _space_shows(old: Flat, new: Flat, shared_gap: Match) -> bool:
    """Whether a reader would see a gap that only one side has."""
    before = old.text[shared_gap.old.start - 1] + new.text[shared_gap.new.start - 1]
    after = old.text[shared_gap.old.stop] + new.text[shared_gap.new.stop]
    gap = old.text_of(shared_gap.old) + new.text_of(shared_gap.new)
    if _is_inside_french_quotes(old, shared_gap.old) or _is_inside_french_quotes(new, shared_gap.new):
        return False
    pair = before[0] + after[0]
    if gap == WRAP and not any(map(str.isalnum, pair)):
        return False
    if not IS_WIDE.search(before + after):
        return True
    # A line may wrap anywhere in these scripts, but a space between two of their letters shows.
    return gap == SPACE and bool(_UNSPACED_PAIR.match(pair))


def _is_inside_french_quotes(flat: Flat, gap: range) -> bool:
    """Whether a gap lies just inside a guillemet, where French has a space.

    German has the same signs the other way round, and then a letter touches them.
    """
    text = flat.text
    opens = text[gap.start - 1] in "«‹" and not text[max(0, gap.start - 2)].isalnum()
    closes = text[gap.stop] in "»›" and not text[gap.stop + 1 : gap.stop + 2].isalnum()
    return opens or closes


def _blocks_differ(old: Flat, new: Flat, shared_gap: Match) -> bool:
    """Whether a heading, a list or the like was lost or added beside a gap, which its break goes with."""
    names = old.marks.keys() | new.marks.keys()
    for name in names.intersection(BLOCK_MARKS):
        for old_position, new_position in (
            (shared_gap.old.start - 1, shared_gap.new.start - 1),
            (shared_gap.old.stop, shared_gap.new.stop),
        ):
            old_value, new_value = old.mark(name, old_position), new.mark(name, new_position)
            if bool(old_value) != bool(new_value) or (name == "table" and old_value != new_value):
                return True
    starts = names.intersection(BLOCK_STARTS)
    return any(
        bool(old.mark(name, shared_gap.old.stop)) != bool(new.mark(name, shared_gap.new.stop)) for name in starts
    )


def cell_changes(alignment: Alignment) -> Iterator[MarkupChange]:
    """Yield the changes of shape, span, column and header in the old tables that were not paired as wholes."""
    paired = {part for table in alignment.tables for part in table.old.parts}
    previous: tuple[_TableAndCell, _TableAndCell] | None = None
    for table in alignment.old.tables:
        if table in paired or not alignment.new.tables:
            continue
        for _, cell in table.filled:
            kept = next(alignment.forward.within(table.cells[cell]), None)
            other = kept and alignment.new.cell_at(kept.new.start)
            if not kept or not other:
                previous = None
                continue
            if previous and (previous[0][0] is table) != (previous[1][0] is other[0]):
                yield MarkupChange(SHAPE, *kept, previous[0][0] is table, previous[1][0] is other[0])
            previous = (table, cell), other
            if kept.old.start == table.cells[cell].start and kept.new.start == other[0].cells[other[1]].start:
                yield from _changes_of_cell(kept, *previous)


def _changes_of_cell(text: Match, old: _TableAndCell, new: _TableAndCell) -> Iterator[MarkupChange]:
    (old_table, old_cell), (new_table, new_cell) = old, new
    old_span, new_span = (old_cell.rowspan, old_cell.colspan), (new_cell.rowspan, new_cell.colspan)
    if old_table.table.width != new_table.table.width:  # then one cell's place says little of another's
        return
    if old_span != new_span:
        yield MarkupChange(SPANS, *text, old_span, new_span)
    elif old_cell.column != new_cell.column:
        yield MarkupChange(COLUMN, *text, old_cell.column + 1, new_cell.column + 1)
    if old_cell.row == new_cell.row < old_table.table.header_rows and new_cell.row >= new_table.table.header_rows:
        yield MarkupChange(HEADER, *text, True, False)
