"""Weights, the notes that carry them into reports, and the verdict that they add up to."""

from collections import Counter
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import Literal, get_args

from msgspec import Struct, field, structs

from ..diff import Comparison
from ..diff.causes import CAUSES, MARKUP_CAUSES, MILD_CAUSES, REARRANGEMENTS
from ..diff.model import Difference
from ..inputs.files import digest
from ..sources.model import SourceText
from ..sources.place import Place

Verdict = Literal["worse", "changed", "new", "better", "equivalent", "same"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)

EMPTIED = "the output is empty"  # the cause that outweighs all others
CUT_SHORT = "comparison cut short"
CUT_SHORT_MESSAGE = (
    f"{CUT_SHORT}: the documents are too large and too unlike to be aligned exactly, so damage may be missed"
)

_ID_CHARS = 8
_DAMAGE_SHARE = 10  # a damaged word weighs as much as so many unjudged ones
_MILD_SHARE = 0.25  # of text that was only added, repeated, moved or spaced otherwise


class Weight(StrEnum):
    """What a change or a fault means for a verdict. The values are those of `status` in the JSON summary."""

    DAMAGE = "new"  # wrong, and not excused by a snapshot
    UNJUDGED = "changed"  # nothing can judge it
    REPAIR = "repair"
    KNOWN = "known"  # wrong, but the snapshot has it too


class Note(Struct):
    """A finding or a change. Those with one `label` are the same fault, on whichever page."""

    status: Weight
    kind: str
    cause: str
    message: str
    label: str = ""  # the cause, where this is empty
    words: int = 0
    source: Place | None = None
    group: str = ""  # if it fails or is a repair, the id of its cause in the summary: the same in every run

    def __post_init__(self) -> None:
        self.group = ""
        if self.status != Weight.KNOWN:
            self.group = digest(f"{self.status} {self.label or self.cause}")[:_ID_CHARS]

    @property
    def fails(self) -> bool:
        return self.status in (Weight.DAMAGE, Weight.UNJUDGED)

    @property
    def line(self) -> str:
        """Its message, for a list in which damage and unjudged changes are mixed."""
        if self.status == Weight.UNJUDGED:
            return f"unjudged: {self.message}"
        return self.message


class TracedNote(Note, kw_only=True):
    """A note that still knows the difference that it words."""

    comparison: Comparison
    difference: Difference
    in_source: range | None = None  # the stretch of the source whose place it has
    source_text: SourceText | None = None  # that the stretch is of: the witness, or one block of it

    def __repr__(self) -> str:
        return repr(for_reports(self))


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
    is_markup = cause in MARKUP_CAUSES or (CAUSES.get(cause) == "margins" and status != Weight.DAMAGE)
    if cause == EMPTIED:
        return 0, -size
    if status == Weight.DAMAGE:
        return 2 if is_markup else 1, -size * _DAMAGE_SHARE
    if status == Weight.UNJUDGED and is_markup:
        return 4, -size
    if status == Weight.UNJUDGED:
        return 1 if words and cause not in REARRANGEMENTS else 3, -size
    if status == Weight.REPAIR:
        return 6 if is_markup else 5, -size
    return 8 if is_markup else 7, -size


def verdict_of(statuses: Collection[Weight]) -> Verdict:
    """Return the verdict on an output that differs from its snapshot, from the status of each change."""
    if Weight.DAMAGE in statuses:
        return "worse"
    if Weight.UNJUDGED in statuses:
        return "changed"
    if Weight.REPAIR in statuses:
        return "better"
    return "equivalent"


class Words(Struct):
    """How many words of an output are damaged, unjudged and repaired, against its snapshot."""

    damaged: int = field(default=0, name="new")
    unjudged: int = field(default=0, name="changed")
    repaired: int = field(default=0, name="repair")

    @classmethod
    def of(cls, notes: Iterable[Note]) -> "Words":
        counts: Counter[Weight] = Counter()
        for note in notes:
            counts[note.status] += note.words
        return cls(counts[Weight.DAMAGE], counts[Weight.UNJUDGED], counts[Weight.REPAIR])

    def __str__(self) -> str:
        return ", ".join(f"{number:,} {name}" for name, number in structs.asdict(self).items() if number)
