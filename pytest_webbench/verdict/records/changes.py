"""Weighing the changes between two records by their source and by the rules on their fields."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from ...diff.records import ITEM_ADDED, ITEM_LOST, PAIRED_BY_PLACE, REORDERED, FieldChange, field_changes
from ...diff.records.values import FieldPath, leaves, path_name
from ...sources.values import SourceValues
from ..notes import Weight
from ..standard import Standard
from .evidence import Occurrence, RecordEvidence
from .notes import FieldNote, note_on_change

Record = dict[str, Any]


def record_changes(
    old: Record, new: Record, standard: Standard | None = None, repaired: Collection[str] = ()
) -> Iterator[FieldNote]:
    """Yield a note on each change. `repaired` has `field:NAME` for each rule that has come to pass."""
    changes = list(field_changes(old, new))
    judge = None
    if standard:
        changes = [
            change for change in changes if change.cause == PAIRED_BY_PLACE or standard.counts_in_a_record(change.cause)
        ]
        if changes and standard.source_values:
            judge = _SourceJudge(old, new, standard.source_values)
    for change in changes:
        if _is_mended_by_a_rule(change.new_path, repaired):
            yield note_on_change(change, Weight.REPAIR)
        elif judge and change.cause not in (REORDERED, PAIRED_BY_PLACE):
            yield judge.note_on(change)
        else:
            yield note_on_change(change, Weight.UNJUDGED)


def _is_mended_by_a_rule(path: FieldPath, repaired: Collection[str]) -> bool:
    if not repaired:
        return False
    names = [path[0], *(path_name(path[:size]) for size in range(1, len(path) + 1))]
    return any(f"field:{name}" in repaired for name in names)


class _Side(NamedTuple):
    """The texts, numbers and truth values on one side of a change, and those of them that the source has."""

    values: list[Any]
    found: list[tuple[Any, Occurrence]]

    @classmethod
    def of(cls, evidence: RecordEvidence, path: FieldPath, value: object) -> "_Side":
        own = list(leaves(value, path))
        occurrences = ((leaf, evidence.occurrence(leaf_path)) for leaf_path, leaf in own)
        return cls([leaf for _, leaf in own], [(leaf, found) for leaf, found in occurrences if found])

    @property
    def is_all_found(self) -> bool:
        return len(self.found) == len(self.values) > 0

    @property
    def is_sure(self) -> bool:
        return any(occurrence.is_sure for _, occurrence in self.found)


class _SourceJudge:
    """Weighs changes by which of their two sides the source has."""

    def __init__(self, old: Record, new: Record, source: SourceValues) -> None:
        self._source = source
        self._old, self._new = RecordEvidence(old, source), RecordEvidence(new, source)

    def note_on(self, change: FieldChange) -> FieldNote:
        """Return the note on a change of values. Chance is enough for damage, but not for a repair, which passes."""
        if change.cause == ITEM_LOST and self._old.is_extra_copy(change.old_path):
            return note_on_change(change, Weight.UNJUDGED, "it was a further copy of an item")
        if change.cause == ITEM_ADDED and self._new.is_extra_copy(change.new_path):
            return note_on_change(change, Weight.UNJUDGED, "it is a further copy of an item")
        old = _Side.of(self._old, change.old_path, change.old)
        new = _Side.of(self._new, change.new_path, change.new)
        if not new.found and (lost := self._lost_occurrence(old)):
            remark = "the source has only the old value" if new.values else "the source has it"
            return self._with_place(note_on_change(change, Weight.DAMAGE, remark), lost.stretch)
        if not old.found and new.is_all_found and new.is_sure:
            remark = "the source has only the new value" if old.values else "the source has it"
            return note_on_change(change, Weight.REPAIR, remark)
        return note_on_change(change, Weight.UNJUDGED, _why_unjudged(old, new))

    def _lost_occurrence(self, old: _Side) -> Occurrence | None:
        """Return where the source has what is gone.

        An invented item shares its units and small numbers with the true ones, so those alone do not prove it true.
        """
        for value, occurrence in old.found:
            if occurrence.is_sure and not self._new.has(value):
                return occurrence
        return old.found[0][1] if old.is_all_found else None

    def _with_place(self, note: FieldNote, stretch: range) -> FieldNote:
        place = self._source.place(stretch)
        if str(place):
            note.source = place
            note.message += f" [source: {place}]"
            note.in_source = stretch if self._source.is_shown(stretch) else None
        return note


def _why_unjudged(old: _Side, new: _Side) -> str:
    if old.is_all_found and new.is_all_found:
        return "the source has both"
    if new.is_all_found and not old.found:
        return "the source has the new value, but perhaps by chance"
    if old.found or new.found:
        return "the source has only some of it"
    if old.values and new.values:
        return "the source has neither"
    return "the source does not have it" if old.values or new.values else ""
