"""What the outputs of one case are held to."""

from collections.abc import Collection
from dataclasses import dataclass

from ..diff import Comparison, Kind
from ..diff.differences import Difference
from ..document import Document
from ..sources import Page
from .notes import Note, NoteStatus, TracedNote


@dataclass(frozen=True)
class Standard:
    """`kinds` are those that the reference speaks of. The kinds and causes in `skip` count for nothing."""

    page: Page
    reference: Document | None = None
    kinds: Collection[Kind] = ()
    skip: Collection[str] = ()

    def compare(self, old: Document, new: Document) -> Comparison:
        return Comparison(old, new, self.page.context())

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


def note_on(comparison: Comparison, difference: Difference, status: NoteStatus) -> Note:
    wording = comparison.wording
    message = wording.repair(difference) if status == "repair" else wording.message(difference)
    fields = status, difference.kind, difference.cause, message, wording.label(difference), difference.words
    return TracedNote(*fields, comparison=comparison, difference=difference)
