"""The faults in how an output writes the numbers that Word puts before headings and list items.

They are no part of the source's text, since an output may type them, or leave them to a list of its own.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Flag, auto
from typing import NamedTuple

from ..diff.causes import HEADING_NUMBER_CHANGED, HEADING_NUMBER_LOST
from ..diff.model import Difference, MarkupChange
from ..diff.ranges import Match, at, overlap
from ..diff.unrendered import WrittenText
from ..sources.office_text import OfficeText
from ..sources.records import AutomaticNumber
from .markup import with_only
from .model import HEADING_NUMBER, ITEM_NUMBER, Fault, Faults, marks_of, marks_on, unmarked_parts

_PART = re.compile(r"[^\W_]+")
_NUMERAL = r"(?:\d{1,4}|[a-z]|[ivxlc]{2,7}|[A-Z]|[IVXLC]{2,7})"
_NUMERALS = re.compile(rf"\W*{_NUMERAL}(?:\W+{_NUMERAL})*\W*")
_ANY_NUMBER = re.compile(r"\W*(?:\w+ )?\S{1,20}")  # in any language, as in `First:` or `第一章`
_LONGEST_NUMBER = 200  # characters; more than the reader works out
_LIST_MARKS = ("list", "item")


class _Freedom(Flag):
    """What an output may change of an item's lists, since it types the number of that item or of one around it."""

    NONE = 0
    OUTER_TYPES = auto()
    OWN_TYPE = auto()
    DEPTH = auto()
    BEING_AN_ITEM = auto()


class _WrittenNumber(NamedTuple):
    """An automatic number, and what an output has in its place."""

    number: AutomaticNumber
    paragraph: Match  # the first character of its text, in the source and in the output
    typed: range  # the output's number as text, if it has one
    listed: int | None  # the number of the output's list item


def with_numbers_checked(faults: Faults) -> Faults:
    """Return faults with those of automatic numbers added, and without those that a rightly typed number explains."""
    source = faults.judge
    if not isinstance(source, OfficeText) or not source.automatic_numbers:
        return faults
    written = list(_written_numbers(faults, source))
    typed = marks_of((own.typed, own.paragraph.old.start) for own in written)
    by_start = {own.paragraph.old.start: own for own in written}
    freedoms = marks_of(_typed_items(faults, by_start))
    kept = []
    for fault in faults.all:
        difference = fault.difference
        if difference.markup_changes and not (difference.moved or difference.cell):
            changes = [
                change
                for change in difference.markup_changes
                if not _is_free(change, freedoms.at(change.old.start))
                and not _is_written_rightly(change, by_start.get(change.old.start))
            ]
            if changes:
                kept.append(replace(fault, difference=with_only(faults.comparison, difference, changes)))
            continue
        rest = (part for stretch in difference.added for part in unmarked_parts(typed, stretch))
        if difference.lost or difference.moved or not difference.added or any(map(faults.output.trimmed, rest)):
            kept.append(fault)
    kept += filter(None, (_fault_of(faults, own) for own in written))
    checked = marks_on(own.typed for own in written if own.number.text)
    unchecked = [part for stretch in faults.unchecked for part in unmarked_parts(checked, stretch)]
    return replace(faults, all=kept, unchecked=unchecked, typed_numbers=typed)


def _written_numbers(faults: Faults, source: OfficeText) -> Iterator[_WrittenNumber]:
    """Yield the numbers of the paragraphs whose start the output has, unless other text stands before that."""
    output = faults.output
    list_numbers = output.view(WrittenText).list_numbers
    for position, number in source.automatic_numbers.items():
        start = faults.to_output.position(position)
        if start is None:
            continue
        typed = _text_before(faults, start)
        if not typed or _may_be_the_number(output.key_of(typed), number):
            listed = list_numbers.get(typed.start if typed else start)
            yield _WrittenNumber(number, Match.of(position, start), typed, listed)


def _text_before(faults: Faults, start: int) -> range:
    """Return the output's text before a position, in its line or cell, back to the last word that is the source's."""
    output = faults.output
    line = output.lines_in(range(max(0, start - _LONGEST_NUMBER), start + 1))[-1]
    before = output.trimmed(range(line.start, start))
    if not _NUMERALS.fullmatch(output.key_of(before)):  # those may be matched by chance
        before = output.trimmed(overlap(before, faults.to_judge.unmatched_around(start, len(output.text))))
    return before if _PART.search(output.key_of(before)) else at(start)


def _may_be_the_number(typed: str, number: AutomaticNumber) -> bool:
    """Return whether a text is a number, be it a wrong one, alone or among the words that Word shows with it."""
    if not number.text:
        return bool(_ANY_NUMBER.fullmatch(typed))
    own_words = set(_parts(number.text))
    others = [part for part in _PART.findall(typed) if part.casefold() not in own_words]
    return not others or bool(_NUMERALS.fullmatch(" ".join(others)))


def _parts(text: str) -> list[str]:
    return _PART.findall(text.casefold())


def _is_right(typed: str, number: AutomaticNumber) -> bool:
    """Return whether a text has a number's numerals. Its punctuation and its words, such as `Chapter`, are free."""
    return _parts(typed) in (_parts(number.text), _parts(" ".join(number.numerals)))


def _fault_of(faults: Faults, own: _WrittenNumber) -> Fault | None:
    """Return the fault of a heading's number, or of a typed one. Those of a list's own numbers are faults of markup."""
    source, number = faults.judge.flat, own.number
    typed = faults.output.text_of(own.typed)
    is_a_heading = bool(source.mark("heading", own.paragraph.old.start))
    if not number.text or faults.judge.roles.at(own.paragraph.old.start) or _is_right(typed, number):
        return None
    if is_a_heading:
        if not typed and own.listed is not None and own.listed == number.value:
            return None
        name, shown = HEADING_NUMBER, typed or ("" if own.listed is None else f"{own.listed}.")
        cause = HEADING_NUMBER_CHANGED if shown else HEADING_NUMBER_LOST
    elif not typed or (not number.is_plain and _is_a_count(typed)):  # plain text has to type its own list numbers
        return None
    else:
        name, shown, cause = ITEM_NUMBER, typed, "list item number changed"
    in_source = source.lines_in(range(own.paragraph.old.start, source.line_at(own.paragraph.old.start).stop))[0]
    change = MarkupChange(name, in_source, own.paragraph.new, number.text, shown)
    holes = [Match(at(in_source.start), own.typed)] if typed else []
    return Fault(Difference(cause=cause, old=in_source, new=change.new, words=1, holes=holes, markup_changes=[change]))


def _is_a_count(typed: str) -> bool:
    parts = _parts(typed)
    return len(parts) == 1 and parts[0].isdigit()


def _is_written_rightly(change: MarkupChange, own: _WrittenNumber | None) -> bool:
    """Return whether an item has the right number in writing, although a renderer would count it otherwise."""
    if not own or change.name != "item" or not (change.old_value and change.new_value):
        return False
    return own.listed == own.number.value


def _typed_items(faults: Faults, written: dict[int, _WrittenNumber]) -> Iterator[tuple[range, _Freedom]]:
    """Yield the source's items whose numbers the output types, and the items inside those, with what that frees."""
    output = faults.output
    around: list[_Freedom] = []  # for each open item, what it and those around it leave free
    for block, stretch in faults.judge.flat.blocks:
        del around[max(0, len(block.lists) - 1) :]
        if not block.lists:
            continue
        inherited = around[-1] if around else _Freedom.NONE
        typed = written[stretch.start].typed if stretch.start in written else None
        if not typed:
            around.append(inherited)
            yield stretch, inherited
        elif output.mark("item", typed.start):
            around.append(inherited | _Freedom.OUTER_TYPES)
            yield stretch, around[-1] | _Freedom.OWN_TYPE
        else:
            around.append(_Freedom.OUTER_TYPES | _Freedom.DEPTH)
            yield stretch, ~_Freedom.NONE


def _is_free(change: MarkupChange, freedom: _Freedom | None) -> bool:
    """Return whether typed numbers account for a change to an item's lists."""
    if not freedom or change.name not in _LIST_MARKS:
        return False
    if not change.new_value:
        return _Freedom.BEING_AN_ITEM in freedom
    if change.name == "item":
        return _Freedom.OWN_TYPE in freedom
    has_its_depth = len(change.old_value) == len(change.new_value) or _Freedom.DEPTH in freedom
    has_its_type = change.old_value[-1] == change.new_value[-1] or _Freedom.OWN_TYPE in freedom
    return has_its_depth and has_its_type
