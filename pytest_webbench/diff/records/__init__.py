"""The differences between two records, each by its path. docs/outputs.md lists the causes for users."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .values import FieldPath, comparison_key

FIELDS = "fields"  # the kind of all these causes
FIELD_CHANGED, TYPE_CHANGED = "field changed", "field type changed"
FIELD_LOST, FIELD_ADDED = "field lost", "field added"
ITEM_LOST, ITEM_ADDED, REORDERED = "item lost", "item added", "items reordered"
NOT_IN_SOURCE = "value not in the source"  # of one record, and no change
FIELD_CAUSES = FIELD_CHANGED, TYPE_CHANGED, FIELD_LOST, FIELD_ADDED, ITEM_LOST, ITEM_ADDED, REORDERED, NOT_IN_SOURCE
PAIRED_BY_PLACE = "items paired by their places"  # a list was too long and too unlike to do better


class FieldChange(NamedTuple):
    """One difference, with its path and its value in each record.

    The side that lacks an item has the path of its list. The values of a reordered list are the old indexes of its items.
    """

    cause: str
    old_path: FieldPath
    new_path: FieldPath
    old: Any
    new: Any

    @property
    def path(self) -> FieldPath:
        """The path that names it: the new one, unless there is no such item."""
        return self.old_path if self.cause == ITEM_LOST else self.new_path


def field_changes(old: Any, new: Any, old_path: FieldPath = (), new_path: FieldPath = ()) -> Iterator[FieldChange]:
    """Yield the differences between two records, or between two values at these paths."""
    if _are_both(dict, old, new):
        old, new = _or_empty(old, dict), _or_empty(new, dict)
        for key in {**old, **new}:
            yield from field_changes(old.get(key), new.get(key), (*old_path, key), (*new_path, key))
    elif _are_both(list, old, new):
        yield from _item_changes(_or_empty(old, list), _or_empty(new, list), old_path, new_path)
    elif comparison_key(old) != comparison_key(new):
        yield FieldChange(_cause_of(old, new), old_path, new_path, old, new)


def _are_both(container: type, old: object, new: object) -> bool:
    """Whether one value is such a container, and the other is one too or is no value."""
    others = [value for value in (old, new) if not isinstance(value, container)]
    return len(others) <= 1 and all(comparison_key(value) is None for value in others)


def _or_empty(value: object, container: type) -> Any:
    return value if isinstance(value, container) else container()


def _cause_of(old: object, new: object) -> str:
    if comparison_key(new) is None:
        return FIELD_LOST
    if comparison_key(old) is None:
        return FIELD_ADDED
    return FIELD_CHANGED if _json_type(old) is _json_type(new) else TYPE_CHANGED


def _json_type(value: object) -> type:
    return float if type(value) is int else type(value)


def _item_changes(old: list[Any], new: list[Any], old_path: FieldPath, new_path: FieldPath) -> Iterator[FieldChange]:
    if comparison_key(old) == comparison_key(new):
        return
    from .pairing import ItemPairing  # it needs NumPy, which a run may do without

    pairing = ItemPairing(old, new)
    for old_index, new_index in sorted(pairing.pairs.items()):
        if old_index not in pairing.equal:
            yield from field_changes(old[old_index], new[new_index], (*old_path, old_index), (*new_path, new_index))
    for index in pairing.lost:
        yield FieldChange(ITEM_LOST, (*old_path, index), new_path, old[index], None)
    for index in pairing.added:
        yield FieldChange(ITEM_ADDED, old_path, (*new_path, index), None, new[index])
    if pairing.is_reordered:
        old_order = sorted(pairing.pairs)
        yield FieldChange(REORDERED, old_path, new_path, old_order, sorted(old_order, key=pairing.pairs.__getitem__))
    if pairing.was_cut_short:
        yield FieldChange(PAIRED_BY_PLACE, old_path, new_path, None, None)
