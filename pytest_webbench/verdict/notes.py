"""Weights, the notes that carry them into reports, and the verdict that they add up to."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal, get_args

from msgspec import Struct, structs

from ..diff import Comparison
from ..diff.causes import MARKUP_CAUSES
from ..diff.differences import Difference
from ..sources.place import Place

Weight = Literal["damage", "unjudged", "repair"]
NoteStatus = Literal["new", "changed", "repair", "known"]
Verdict = Literal["worse", "changed", "new", "better", "equivalent", "same"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
STATUSES: dict[Weight, NoteStatus] = {"damage": "new", "unjudged": "changed", "repair": "repair"}

EMPTIED = "the output is empty"  # the cause that outweighs all others

_URGENCY = get_args(NoteStatus)


class Note(Struct):
    """A finding or a change. Those with one `label` are the same fault, on whichever page.

    `new`: wrong, and not excused by a snapshot. `known`: the snapshot has it too. `changed`: nothing can judge it.
    """

    status: NoteStatus
    kind: str
    cause: str
    message: str
    label: str = ""  # the cause, where this is empty
    words: int = 0
    source: Place | None = None


class TracedNote(Note, kw_only=True):
    """One that still knows the difference that it words."""

    comparison: Comparison
    difference: Difference


def for_reports(note: Note) -> Note:
    """Without the documents behind it."""
    return Note(*structs.astuple(note)[: len(Note.__struct_fields__)])


def by_harm(note: Note) -> tuple[int, bool, bool, int]:
    """What fails first; then text, numbers and cells before markup; then the larger before the smaller."""
    return _URGENCY.index(note.status), note.cause != EMPTIED, note.cause in MARKUP_CAUSES, -note.words


def verdict_of(statuses: Collection[NoteStatus]) -> Verdict:
    """For an output that is not identical to its snapshot, from the status of each change."""
    if "new" in statuses:
        return "worse"
    if "changed" in statuses:
        return "changed"
    if "repair" in statuses:
        return "better"
    return "equivalent"


class Words(Struct):
    """How many words of an output are damaged, unjudged and repaired, against its snapshot."""

    new: int = 0
    changed: int = 0
    repair: int = 0

    @classmethod
    def of(cls, notes: Iterable[Note]) -> "Words":
        counts: Counter[str] = Counter()
        for note in notes:
            counts[note.status] += note.words
        return cls(counts["new"], counts["changed"], counts["repair"])

    def __str__(self) -> str:
        counts = {"damaged": self.new, "unjudged": self.changed, "repaired": self.repair}
        return ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)
