"""Which changes of fields, hits and layout every new try has against every stored one."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain

from ..diff.records import ITEM_ADDED, ITEM_LOST, PAIRED_BY_PLACE, REORDERED, FieldChange
from ..diff.records.values import FieldPath, path_name
from .notes import Note, Weight
from .records.notes import FieldNote, note_on_change

_DISAGREEMENT = "the tries differ in how it changed"


class _Counterparts:
    """The notes of one pair of tries, by where their changes are in the stored try, or else in the new one."""

    def __init__(self, notes: Sequence[Note], *, by_old_path: bool) -> None:
        self._by_old_path = by_old_path
        self._at: dict[Hashable, list[FieldNote]] = defaultdict(list)
        self._inside: dict[Hashable, list[FieldNote]] = defaultdict(list)
        for note in (note for note in notes if isinstance(note, FieldNote)):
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


class DataSteadiness:
    """`notes[stored][new]` are those on the changes from a stored try to a new one. The snapshot is stored first.

    The tries may have their items in different orders. So a field's change is followed from one new try to the next by
    its path in the snapshot, and from one stored try to the next by its path in the new try. Other data goes by cause.
    """

    def __init__(self, notes: Sequence[Sequence[Sequence[Note]]]) -> None:
        self._of_the_snapshot = notes[0] if notes else []
        self._from_snapshot = [_Counterparts(own, by_old_path=True) for own in self._of_the_snapshot]
        self._from_others = [[_Counterparts(own, by_old_path=False) for own in row] for row in notes[1:]]
        causes = [{note.cause for note in own if not isinstance(note, FieldNote)} for row in notes for own in row]
        self._all_causes = set[str]().union(*causes)
        self._steady_causes = self._all_causes.intersection(*causes)

    def steady(self, number: int) -> list[Note]:
        """Return the notes on a new try's steady changes. A field that the tries weigh differently is unjudged."""
        steady: list[Note] = []
        for note in self._of_the_snapshot[number] if self._of_the_snapshot else ():
            if not isinstance(note, FieldNote):
                if note.cause in self._steady_causes:
                    steady.append(note)
            elif all(statuses := self._statuses(note)):
                is_agreed = all(note.status in own for own in statuses)
                steady.append(note if is_agreed else note_on_change(_change_of(note), Weight.UNJUDGED, _DISAGREEMENT))
        return steady

    def flaky_causes(self) -> list[str]:
        """Return the cause of each change that some pair of tries does not have, and for a field its label."""
        labels = {}
        for note in chain.from_iterable(self._of_the_snapshot):
            if isinstance(note, FieldNote) and not all(self._statuses(note)):
                labels[_change_of(note).old_path, note.cause] = note.label or note.cause
        return [*labels.values(), *(self._all_causes - self._steady_causes)]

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
