"""What the outputs of one case are held to."""

from collections.abc import Collection
from dataclasses import dataclass, field

from ..diff import Comparison, Kind
from ..diff.causes import as_a_repair
from ..diff.comparison import Context
from ..diff.model import Difference
from ..document import Document
from ..sources import CaseSource
from ..sources.place import Place
from .notes import Note, NoteStatus, TracedNote

_BY_ELEMENT = {
    **dict.fromkeys(("text lost", "text leaked"), "from"),
    **dict.fromkeys(("text changed", "text invented", "text added", "text repeated"), "in"),
}


@dataclass(frozen=True)
class Standard:
    """`kinds` are those that the reference speaks of. The kinds and causes in `skip` count for nothing."""

    page: CaseSource
    reference: Document | None = None
    kinds: Collection[Kind] = ()
    skip: Collection[str] = ()
    names_places: bool = True  # in the source, which for that must be read and aligned even where the reference decides
    _of_snapshots: dict[tuple[Document, Document], Comparison] = field(default_factory=dict)

    def compare(self, old: Document, new: Document) -> Comparison:
        return Comparison(old, new, self.page.context())

    def weigh(self, judge: Document, output: Document) -> Comparison:
        """A comparison that is never put into words, and so need not tell a leak from an invention.

        What a source has more than an output is most of it, and nothing asks whether that is a repeat.
        """
        return Comparison(judge, output, Context(self.page.addresses, detects_repeats=judge is self.reference))

    def weigh_snapshot(self, judge: Document, snapshot: Document) -> Comparison:
        """The same, made once however many outputs are judged."""
        if (judge, snapshot) not in self._of_snapshots:
            self._of_snapshots[judge, snapshot] = self.weigh(judge, snapshot)
        return self._of_snapshots[judge, snapshot]

    def counted(self, comparison: Comparison) -> list[Difference]:
        return [
            found for found in comparison.differences if found.kind not in self.skip and found.cause not in self.skip
        ]

    def faults(self, comparison: Comparison) -> list[Difference]:
        """The differences from the reference that count."""
        return [fault for fault in self.counted(comparison) if fault.kind in self.kinds]

    @property
    def expects_nothing(self) -> bool:
        """Whether the reference says that an empty output is right."""
        return bool(self.reference and self.reference.is_empty)


def note_on(comparison: Comparison, difference: Difference, status: NoteStatus, place: Place | None = None) -> Note:
    wording = comparison.wording
    if status == "repair":
        message, label = wording.repair(difference), as_a_repair(difference.cause)
    else:
        message, label = wording.message(difference), wording.label(difference)
    if place and str(place):
        message += f" [source: {place}]"
        label = _label_at(place, difference, status) or label
    fields = status, difference.kind, difference.cause, message, label, difference.words, place
    return TracedNote(*fields, comparison=comparison, difference=difference)


def _label_at(place: Place, difference: Difference, status: NoteStatus) -> str | None:
    """Where a change of words has a place, that groups it better than its text does."""
    cause = difference.cause
    if cause not in _BY_ELEMENT or not difference.words:
        return None
    if cause == "text leaked" and status == "changed":
        cause = "text gained"
    if difference.cause == "text leaked" and str(place.element).isalnum():
        return None  # a bare tag says less than the text
    if not place.element or not place.line:  # only a web page's elements recur from source to source
        return cause
    return f"{cause} {_BY_ELEMENT[difference.cause]} {place.element}"
