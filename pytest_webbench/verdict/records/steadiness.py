"""Which changes of a record every new try has against every stored one."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from ...diff.records import ITEM_ADDED, ITEM_LOST, PAIRED_BY_PLACE, REORDERED, FieldChange
from ...diff.records.values import FieldPath, path_name
from ..notes import Weight
from .notes import FieldNote, note_on_change


class _Counterparts:
    """The notes of one pair of tries, by where their changes are in the stored try, or else in the new one."""

    def __init__(self, notes: Sequence[FieldNote], *, by_old_path: bool) -> None:
        self._by_old_path = by_old_path
        self._at: dict[Hashable, list[FieldNote]] = defaultdict(list)
        self._inside: dict[Hashable, list[FieldNote]] = defaultdict(list)
        for note in notes:
            own, *outer = self._places(note)
            self._at[own].append(note)
            for place in outer:
                self._inside[place].append(note)

    def _places(self, note: FieldNote) -> list[Hashable]:
        """Return where a change is, and then the paths around that. An item that this side lacks has no index."""
        change = _change_of(note)
        path: FieldPath = change.old_path if self._by_old_path else change.new_path
        if change.cause in (REORDERED, PAIRED_BY_PLACE):
            return [(change.cause, path)]
        if change.cause == (ITEM_ADDED if self._by_old_path else ITEM_LOST):
            return [path_name(path), *_outwards(path)]
        return list(_outwards(path))

    def of(self, note: FieldNote) -> list[FieldNote]:
        """Return the notes on the same place, or else on a part of it, or on an item that holds it."""
        own, *outer = self._places(note)
        around = (self._at[place] for place in outer if place in self._at)
        return self._at.get(own) or self._inside.get(own) or next(around, [])


def _outwards(path: FieldPath) -> Iterator[FieldPath]:
    return (path[:size] for size in range(len(path), 0, -1))


def _change_of(note: FieldNote) -> FieldChange:
    assert note.change
    return note.change


class RecordSteadiness:
    """`notes[stored][new]` are those on the changes from a stored try to a new one. The snapshot is stored first.

    The tries may have their items in different orders. So a change is followed from one new try to the next by its
    path in the snapshot, and from one stored try to the next by its path in the new try.
    """

    def __init__(self, notes: Sequence[Sequence[Sequence[FieldNote]]]) -> None:
        self._notes = notes
        self._from_snapshot = [_Counterparts(own, by_old_path=True) for own in notes[0]]
        self._from_others = [[_Counterparts(own, by_old_path=False) for own in row] for row in notes[1:]]

    def steady(self, number: int) -> list[FieldNote]:
        """Return the notes on a new try's steady changes. One that the tries weigh differently is unjudged."""
        steady = []
        for note in self._notes[0][number]:
            statuses = self._statuses(note)
            if not all(statuses):
                continue
            is_agreed = all(note.status in own for own in statuses)
            steady.append(note if is_agreed else note_on_change(_change_of(note), Weight.UNJUDGED, "the tries differ"))
        return steady

    def flaky(self, number: int) -> list[FieldNote]:
        """Return the notes on a new try's changes from the snapshot that some pair of tries does not have."""
        return [note for note in self._notes[0][number] if not all(self._statuses(note))]

    def _statuses(self, note: FieldNote) -> list[set[Weight]]:
        """Return for each pair of tries the statuses that it gives to the place of a change from the snapshot."""
        statuses = []
        for number, counterparts in enumerate(self._from_snapshot):
            alike = counterparts.of(note)
            statuses.append(_statuses_of(alike))
            for row in self._from_others:
                statuses.append(next(filter(None, (_statuses_of(row[number].of(own)) for own in alike)), set()))
        return statuses


def _statuses_of(notes: list[FieldNote]) -> set[Weight]:
    return {note.status for note in notes}
