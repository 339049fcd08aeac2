"""Classifying markup changes: each gets its cause, and neighbours with one cause are one difference."""

from collections.abc import Iterable, Iterator

from ..addresses import Addresses
from ..causes import CUT_IN_A_WORD
from ..characters import BREAK, has_words
from ..flat import TYPED_SCRIPT, Flat
from ..model import (
    BREAKS,
    CELLS,
    CODE_LAYOUT,
    CODE_TEXT,
    COLUMN,
    HEADER,
    SHAPE,
    SPACING,
    SPANS,
    Difference,
    MarkupChange,
)
from ..parts import is_between_chunks
from ..ranges import extent
from .marks import BLOCK_MARKS, BLOCK_STARTS

_NOUNS = {"sup": "superscript", "sub": "subscript", "mark": "highlight"}
_PLURALS = {"item": "list items", "heading start": "headings", "code start": "code blocks"}
_FIXED_CAUSES = {
    CELLS: "cell boundaries changed",
    CODE_TEXT: "code changed",
    COLUMN: "table cells out of place",
    HEADER: "header row lost",
    "tex": "formula changed",
    "formula": "formula display changed",
    "footnote mark": "footnote mark changed",
}
_NEW_VALUE_CAUSES = {
    "heading": "heading level changed",
    "quote": "quote depth changed",
    "alert": "alert type changed",
    "code block": "code block language changed",
    "item": "list item number changed",
    "link": "link target changed",
}
_NEAR_GAPS = 20  # characters between two glued or split places that are one difference


def classify_markup_changes(
    old: Flat, new: Flat, changes: Iterable[MarkupChange], addresses: Addresses
) -> Iterator[Difference]:
    """Yield a difference for each run of changes that are one fault."""
    group: list[MarkupChange] = []
    group_cause = ""
    for change in sorted(changes, key=lambda change: (change.name, change.old.start)):
        cause = _cause_of(change, addresses)
        if cause == "words split" and is_between_chunks(new, change.new.start):
            cause = CUT_IN_A_WORD
        if group and (cause != group_cause or not _continues(old, new, group[-1], change)):
            yield _difference(group_cause, group)
            group = []
        group.append(change)
        group_cause = cause
    if group:
        yield _difference(group_cause, group)


def is_covered(flat: Flat, names: tuple[str, ...], stretch: range) -> bool:
    """Whether every word of a stretch has one of these marks."""
    position = 0
    for start, stop, _ in sorted(
        (part for name in names for part in flat.marked(name, stretch)), key=lambda part: part[0]
    ):
        if has_words(flat.text_of(stretch[position:start])):
            return False
        position = max(position, stop)
    return not has_words(flat.text_of(stretch[position:]))


def _cause_of(change: MarkupChange, addresses: Addresses) -> str:
    name, old, new = change.name, change.old_value, change.new_value
    if name in _FIXED_CAUSES:
        return _FIXED_CAUSES[name]
    if name == SPACING:
        return "words glued together" if old else "words split"
    if name == BREAKS:
        return "break lost" if BREAK in old else "break added"
    if name == CODE_LAYOUT:
        return "code indentation changed" if BREAK in old and BREAK in new else "code layout changed"
    if name == SHAPE:
        return "table split" if old else "tables merged"
    if name == SPANS:
        return "merged cell split" if old > new else "cells merged"
    if name == "table":
        return "table flattened into text" if (old or 0) > (new or 0) else "text turned into a table"
    if name == "front matter":
        return "front matter mended" if new == "valid" or not old else "front matter broken"
    if TYPED_SCRIPT in (old, new) and name in _NOUNS:
        return "script changed"
    if old and new:
        return _cause_of_new_value(change, addresses)
    if name in BLOCK_STARTS:
        return f"{_PLURALS[name]} {'merged' if old else 'split'}"
    return f"{_NOUNS.get(name, name)} {'lost' if old else 'added'}"


def _cause_of_new_value(change: MarkupChange, addresses: Addresses) -> str:
    """Return the cause for a mark that both sides have, with different values."""
    if change.name == "link" and (doubt := addresses.doubtful_cause(change.old_value, change.new_value)):
        return doubt
    if change.name != "list":
        return _NEW_VALUE_CAUSES[change.name]
    if len(change.old_value) == len(change.new_value):
        return "list type changed"
    return "list nesting changed"


def _difference(cause: str, changes: list[MarkupChange]) -> Difference:
    return Difference(
        cause=cause,
        old=extent(change.old for change in changes),
        new=extent(change.new for change in changes),
        markup_changes=changes,
    )


def _continues(old: Flat, new: Flat, last: MarkupChange, change: MarkupChange) -> bool:
    """Whether a change is more of the same fault as the last one."""
    name = change.name
    old_between, new_between = range(last.old.stop, change.old.start), range(last.new.stop, change.new.start)
    if name != last.name or name in (SHAPE, SPANS) or change.new.start < last.new.stop:
        return False
    if name in (CODE_LAYOUT, CODE_TEXT):
        return is_covered(old, ("code block", "inline code"), old_between) and not old.marked("code start", old_between)
    if name == "item":
        return is_covered(old, ("list",), old_between)
    if name in (CELLS, COLUMN, HEADER):
        return is_covered(old, ("table",), old_between)
    if name == BREAKS:  # all that one side has in one line
        return BREAK not in (new.text_of(new_between) if BREAK in change.old_value else old.text_of(old_between))
    if name == SPACING:
        return len(old_between) <= _NEAR_GAPS and BREAK not in old.text_of(old_between)
    if name == "link" and (last.old_value, last.new_value) != (change.old_value, change.new_value):
        return False
    if (name not in BLOCK_MARKS or name == "heading") and BREAK in old.text_of(old_between):
        return False
    # The text in between may have been altered, or be signs.
    if change.old_value:
        return is_covered(old, (name,), old_between) and not _is_kept(new, name, new_between, change)
    return is_covered(new, (name,), new_between) and not old.marked(name, old_between)


def _is_kept(new: Flat, name: str, between: range, change: MarkupChange) -> bool:
    """Whether the markup that was lost or changed is still there on the text in between."""
    return any(value == change.old_value for _, _, value in new.marked(name, between))
