"""Weighing the changes that a renderer would hide or smooth over."""

import re
from collections.abc import Sequence

from ..diff.causes import CODE_INTO_PROSE, LINE_END_ADDED, LINE_END_LOST, MARKUP_MOVED, PROSE_INTO_CODE, WRITTEN_NUMBER
from ..diff.characters import BREAK, SPACE
from ..diff.model import BREAKS, Difference, MarkupChange
from ..diff.ranges import at
from ..diff.unrendered import PlacedMarkup, WrittenText, shows_opposite
from ..document.unrendered import Construct
from ..faults.litter import is_litter, is_written_in
from ..faults.model import Faults
from ..sources.model import ReferenceText, Role
from .changes import ChangeWeigher
from .notes import Weight
from .pair import WeighedChange

_TYPED_NUMBER = re.compile(r"(?<![\d.,])(\d{1,9})[.)]?\s*\Z")
_NUMBER_CHARS = 12  # before an item's text, in which its number is looked for
_MAY_BE_TEXT = (Construct.TAG, Construct.DEFINITION, Construct.COMMENT, Construct.EMPTY_ITEM)


def are_in_different_blocks(faults: Faults, first: int, second: int) -> bool:
    """Whether a judge is sure that a block opens between the characters at two positions of an output."""
    judge, flat = faults.judge, faults.judge.flat
    before, start = faults.to_judge.position(first), faults.to_judge.position(second)
    if before is None or start is None or flat.line_at(before) == flat.line_at(start):
        return False
    opening = flat.trimmed(flat.line_at(start))[:1]
    if start != opening.start and not flat.closes_line(before + 1):  # it may be any copy of these words
        return False
    return judge.is_sure_of(MarkupChange(BREAKS, opening, at(second), BREAK, SPACE))


def weigh_unrendered(change: Difference, weighers: Sequence[ChangeWeigher]) -> WeighedChange:
    """Weigh a change by its judges: the reference, if there is one, and then the source."""
    if any(_is_the_reference(weigher.new) for weigher in weighers):
        return WeighedChange(change, Weight.REPAIR)
    if change.cause == LINE_END_LOST:  # it is a change only where a judge has said that it parts two blocks
        return WeighedChange(change, Weight.DAMAGE)
    if change.cause == LINE_END_ADDED:
        return WeighedChange(change, Weight.REPAIR)
    if change.cause == MARKUP_MOVED or not weighers:
        return WeighedChange(change, Weight.UNJUDGED)
    if change.cause in (PROSE_INTO_CODE, CODE_INTO_PROSE):
        return _weigh_indentation(change, weighers)
    if change.cause == WRITTEN_NUMBER:
        return WeighedChange(change, _weigh_number(change, weighers))
    markup = change.markup_changes[0]
    old_worth = _worth(markup.old_value, [weigher.old for weigher in weighers])
    new_worth = _worth(markup.new_value, [weigher.new for weigher in weighers])
    if new_worth < old_worth:
        return WeighedChange(change, Weight.DAMAGE)
    is_all_right = not markup.new_value or new_worth > 0
    return WeighedChange(change, Weight.REPAIR if new_worth > old_worth and is_all_right else Weight.UNJUDGED)


def _is_the_reference(faults: Faults) -> bool:
    return isinstance(faults.judge, ReferenceText) and faults.output.document.content == faults.judge.document.content


def _worth(placed: PlacedMarkup | None, by_judges: list[Faults]) -> int:
    """Return 1 for markup that a judge shows, -1 for litter, and 0 for any other or for none."""
    if not placed:
        return 0
    if all(is_litter(placed, faults.output, faults.to_judge, faults.judge) for faults in by_judges):
        return -1
    return int(any(_is_needed(placed, faults) for faults in by_judges))


def _is_needed(placed: PlacedMarkup, faults: Faults) -> bool:
    if placed.markup.construct is Construct.NUMBER_STYLE:
        return is_written_in(placed, faults.output, faults.to_judge, faults.judge)
    if placed.markup.construct not in _MAY_BE_TEXT or not any(map(str.isalnum, placed.markup.written)):
        return False
    position = shows_opposite(placed, faults.output, faults.to_judge, faults.judge.flat)
    if position is None:
        return False
    role = faults.judge.role_at(position)
    if placed.markup.construct is Construct.EMPTY_ITEM:  # a lone number may be that of a page
        return role is Role.CONTENT
    return role in (Role.CONTENT, Role.OPTIONAL)


def _weigh_number(change: Difference, weighers: Sequence[ChangeWeigher]) -> Weight:
    markup = change.markup_changes[0]
    for weigher in weighers:
        number = _number_in_judge(weigher.old, change.old.start)
        if number == markup.old_value:
            return Weight.DAMAGE
        if number == markup.new_value:
            return Weight.REPAIR
    return Weight.UNJUDGED


def _number_in_judge(faults: Faults, item_start: int) -> int | None:
    """Return the number that a judge gives an item of the output, by its markup or as text."""
    position, judge = faults.to_judge.position(item_start), faults.judge
    if position is None:
        return None
    typed = _TYPED_NUMBER.search(judge.flat.text, max(0, position - _NUMBER_CHARS), position)
    if typed and judge.flat.opens_line(typed.start()) and not judge.flat.mark("item", position):
        return int(typed[1])
    return judge.flat.view(WrittenText).list_numbers.get(position)


def _weigh_indentation(change: Difference, weighers: Sequence[ChangeWeigher]) -> WeighedChange:
    """Weigh it by whether the first judge that knows of code has any there. It shows its parts' new faults."""
    new_faults: list[Difference] = []
    breaks_the_reference = False
    for weigher in weighers:
        own = [fault for piece in change.parts for part in weigher.weigh(piece) for fault in part.new_faults]
        new_faults += own
        breaks_the_reference |= bool(own) and isinstance(weigher.judge, ReferenceText)
    is_indented = change.cause == PROSE_INTO_CODE
    for weigher in weighers:
        faults, prose = (weigher.old, change.old) if is_indented else (weigher.new, change.new)
        judge = faults.judge
        in_judge = [match.new for match in faults.to_judge.within(prose)]
        if not in_judge or not judge.has_markup or judge.flat.is_plain:
            continue
        is_code = any(judge.flat.marked("code block", stretch) for stretch in in_judge)
        inline = sum(stop - start for part in in_judge for start, stop, _ in judge.flat.marked("inline code", part))
        if 2 * inline > len(prose):  # a page's styles may show it as a block
            break
        if is_code == is_indented and not breaks_the_reference:
            return WeighedChange(change, Weight.REPAIR)
        return WeighedChange(change, Weight.DAMAGE, None, new_faults)
    return WeighedChange(change, Weight.DAMAGE if breaks_the_reference else Weight.UNJUDGED, None, new_faults)
