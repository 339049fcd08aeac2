"""Weights, the notes that carry them into reports, and the verdict that they add up to."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal, get_args

from msgspec import Struct, structs

from ..diff import Comparison
from ..diff.causes import MARKUP_CAUSES, MILD_CAUSES, REARRANGEMENTS
from ..diff.model import Difference
from ..inputs.files import digest
from ..sources.place import Place

Weight = Literal["damage", "unjudged", "repair"]
NoteStatus = Literal["new", "changed", "repair", "known"]
Verdict = Literal["worse", "changed", "new", "better", "equivalent", "same"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
STATUSES: dict[Weight, NoteStatus] = {"damage": "new", "unjudged": "changed", "repair": "repair"}

EMPTIED = "the output is empty"  # the cause that outweighs all others
CUT_SHORT = "comparison cut short"
CUT_SHORT_MESSAGE = (
    f"{CUT_SHORT}: the documents are too large and too unlike to be aligned exactly, so damage may be missed"
)

_ID_CHARS = 8
_DAMAGE_SHARE = 10  # a damaged word weighs as much as so many unjudged ones
_MILD_SHARE = 0.25  # of text that was only added, repeated, moved or spaced otherwise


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
    group: str = ""  # if it fails, the id of its cause in the summary: the same in every run

    def __post_init__(self) -> None:
        self.group = ""
        if self.fails:
            self.group = digest(f"{self.status} {self.label or self.cause}")[:_ID_CHARS]

    @property
    def fails(self) -> bool:
        return self.status in ("new", "changed")

    @property
    def line(self) -> str:
        """Its message, for a list in which damage and unjudged changes are mixed."""
        if self.status == "changed":
            return f"unjudged: {self.message}"
        return self.message


class TracedNote(Note, kw_only=True):
    """A note that still knows the difference that it words."""

    comparison: Comparison
    difference: Difference
    in_source: range | None = None  # the stretch of the source whose place it has


def for_reports(note: Note) -> Note:
    """Return a note without the documents behind it."""
    return Note(*structs.astuple(note)[: len(Note.__struct_fields__)])


def by_harm(note: Note) -> tuple[int, float]:
    return harm_of(note.status, note.cause, note.words)


def harm_of(status: str, cause: str, words: int) -> tuple[int, float]:
    """Return a key that puts the worst first: text, numbers and cells before markup, and the larger first.

    Unjudged text that is lost or changed stands among the damage, since it may be the main change of a page.
    """
    size = max(words, 1) * (_MILD_SHARE if cause in MILD_CAUSES else 1)
    is_markup = cause in MARKUP_CAUSES
    if cause == EMPTIED:
        return 0, -size
    if status == "new":
        return 2 if is_markup else 1, -size * _DAMAGE_SHARE
    if status == "changed" and is_markup:
        return 4, -size
    if status == "changed":
        return 1 if words and cause not in REARRANGEMENTS else 3, -size
    if status == "repair":
        return 6 if is_markup else 5, -size
    return 8 if is_markup else 7, -size


def verdict_of(statuses: Collection[NoteStatus]) -> Verdict:
    """Return the verdict on an output that differs from its snapshot, from the status of each change."""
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
