"""Putting a record's changes, and its values that the source lacks, into words."""

from ...diff.characters import word_count
from ...diff.records import (
    FIELD_ADDED,
    FIELD_CHANGED,
    FIELD_LOST,
    FIELDS,
    ITEM_ADDED,
    ITEM_LOST,
    NOT_IN_SOURCE,
    PAIRED_BY_PLACE,
    REORDERED,
    TYPE_CHANGED,
    FieldChange,
)
from ...diff.records.values import FieldPath, leaves, path_name, show_both, show_value
from ...inputs.quoting import list_some
from ..notes import CUT_SHORT, Note, Weight, for_reports

_PLACES_NAMED = 8  # of a reordered list; further ones are counted
_LABELS = {
    FIELD_CHANGED: "field {} changed",
    TYPE_CHANGED: "type of field {} changed",
    FIELD_LOST: "field {} lost",
    FIELD_ADDED: "field {} added",
    ITEM_LOST: "item of {} lost",
    ITEM_ADDED: "item of {} added",
    REORDERED: "items of {} reordered",
}
_REPAIR_LABELS = {
    FIELD_CHANGED: "field {} mended",
    TYPE_CHANGED: "field {} mended",
    FIELD_LOST: "unwanted field {} removed",
    FIELD_ADDED: "field {} restored",
    ITEM_LOST: "unwanted item of {} removed",
    ITEM_ADDED: "item of {} restored",
    REORDERED: "order of {} mended",
}


class FieldNote(Note, kw_only=True):
    """A note that still knows the path or the change that it words."""

    path: FieldPath  # in the output
    change: FieldChange | None = None
    in_source: range | None = None  # the stretch of the source whose place it has

    def __repr__(self) -> str:
        return repr(for_reports(self))


def note_on_change(change: FieldChange, status: Weight, remark: str = "") -> FieldNote:
    """Return the note on a change. `remark` says what the source has. Its label is the same for all items of a list."""
    path = change.new_path
    if change.cause == PAIRED_BY_PLACE:
        message = f"{CUT_SHORT}: the lists at '{path_name(path)}' are too long and too unlike to pair their items"
        return FieldNote(Weight.UNJUDGED, "comparison", CUT_SHORT, message, path=path, change=change)
    is_of_an_item = change.cause in (ITEM_LOST, ITEM_ADDED)
    subject = path_name(change.path[:-1] if is_of_an_item else change.path, with_indexes=False)
    label = (_REPAIR_LABELS if status == Weight.REPAIR else _LABELS)[change.cause].format(subject)
    message = "; ".join(filter(None, [_message(change), remark]))
    words = 0 if change.cause == REORDERED else max(_words_of(change.old), _words_of(change.new))
    return FieldNote(status, FIELDS, change.cause, message, label, words, path=path, change=change)


def note_on_absent_value(path: FieldPath, value: object) -> FieldNote:
    """Return the note on a value that the source lacks. It may be computed, so the note fails nothing."""
    message = f"the field '{path_name(path)}' is {show_value(value)}, which the source does not have"
    label = f"field {path_name(path, with_indexes=False)} not in the source"
    return FieldNote(Weight.KNOWN, FIELDS, NOT_IN_SOURCE, message, label, _words_of(value), path=path)


def _message(change: FieldChange) -> str:
    name = f"'{path_name(change.path)}'"
    if change.cause == REORDERED:
        order = list_some([f"[{index}]" for index in change.new], _PLACES_NAMED, str)
        return f"the items of {name} are in another order: {order}"
    if change.cause == ITEM_LOST:
        return f"the old item {name} is lost: {show_value(change.old)}"
    if change.cause == ITEM_ADDED:
        return f"the item {name} is new: {show_value(change.new)}"
    if change.old_path != change.new_path:
        name += f" (was '{path_name(change.old_path)}')"
    old, new = show_both(change.old, change.new)
    verb = "changed its type" if change.cause == TYPE_CHANGED else "changed"
    return f"the field {name} {verb}: {old} became {new}"


def _words_of(value: object) -> int:
    return sum(word_count(leaf) if isinstance(leaf, str) else 1 for _, leaf in leaves(value))
