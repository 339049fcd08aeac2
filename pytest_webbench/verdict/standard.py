"""What the outputs of one case are held to, and the notes that tell of their faults."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..diff import Comparison, Kind
from ..diff.causes import as_a_repair
from ..diff.model import Difference
from ..diff.outputs import OutputComparison
from ..diff.records import FIELDS
from ..document import Document
from ..faults import faults_against_reference, faults_against_source
from ..faults.model import Faults
from ..sources import CaseSource
from ..sources.model import KeptText, ReferenceText, SourceText
from ..sources.place import Place
from .notes import Note, TracedNote, Weight
from .unrendered import are_in_different_blocks

if TYPE_CHECKING:
    from ..sources.values import SourceValues

_BY_ELEMENT = {
    **dict.fromkeys(("text lost", "text leaked"), "from"),
    **dict.fromkeys(("text changed", "text invented", "text added", "text repeated"), "in"),
}
_BY_REGION = {
    ("text lost", Weight.DAMAGE): "lost",
    ("text lost", Weight.UNJUDGED): "lost",
    ("text lost", Weight.REPAIR): "removed",
    ("text leaked", Weight.DAMAGE): "leaked",
    ("text leaked", Weight.UNJUDGED): "gained",
}


@dataclass(frozen=True)
class Standard:
    """`kinds` are those that the reference judges. The kinds and causes in `skip` count for nothing."""

    source: CaseSource
    reference: Document | None = None
    kinds: Collection[Kind] = ()
    skip: Collection[str] = ()
    names_places: bool = True  # in the source, which for that must be read even where the reference decides
    # By the judge's document and the output's. The snapshot's are found once, however many outputs are judged.
    _faults: dict[tuple[Document, Document], Faults] = field(default_factory=dict)

    def compare(self, old: Document, new: Document) -> Comparison:
        """Compare an output with the reference, or with another output."""
        if old is self.reference:
            return Comparison(old, new, self.source.context().for_a_reference())
        return OutputComparison(old, new, self.source.context(), self._are_apart)

    def _are_apart(self, output: Document, first: int, second: int) -> bool:
        faults = self.source_faults(output) or self.reference_faults(output)
        return faults is not None and are_in_different_blocks(faults, first, second)

    @cached_property
    def _reference_text(self) -> ReferenceText | None:
        return ReferenceText(self.reference, self.kinds) if self.reference else None

    def reference_faults(self, output: Document) -> Faults | None:
        """Return an output's faults against the reference, if there is one."""
        if not (reference := self._reference_text):
            return None
        key = reference.document, output
        if key not in self._faults:
            self._faults[key] = faults_against_reference(reference, self.compare(*key))
        return self._faults[key]

    def source_faults(self, output: Document) -> Faults | None:
        """Return an output's faults against the source, if that is a witness."""
        if not (source := self.source.witness):
            return None
        key = source.document, output
        if key not in self._faults:
            self._faults[key] = faults_against_source(source, output, self.source.addresses)
        return self._faults[key]

    @cached_property
    def source_values(self) -> "SourceValues | None":
        """The source as a judge of a record's values, if it is a witness."""
        from ..sources.values import SourceValues  # its patterns take time to compile, which a run of texts saves

        witness = self.source.witness
        return SourceValues(witness, self.source.addresses) if witness else None

    def counts_in_a_record(self, cause: str) -> bool:
        return FIELDS not in self.skip and cause not in self.skip

    def counts(self, difference: Difference) -> bool:
        return difference.kind not in self.skip and difference.cause not in self.skip

    def counted(self, comparison: Comparison) -> list[Difference]:
        return list(filter(self.counts, comparison.differences))

    def faults(self, comparison: Comparison) -> list[Difference]:
        """Return the differences from the reference that count."""
        return [fault for fault in self.counted(comparison) if fault.kind in self.kinds]

    @property
    def expects_nothing(self) -> bool:
        """Whether the reference says that an empty output is right."""
        return bool(self.reference and self.reference.is_empty)


class SourceSpot(NamedTuple):
    """A stretch of a source, with its place and the name of its region."""

    stretch: range
    place: Place
    region: str | None
    source: SourceText

    @classmethod
    def of(cls, kept: KeptText, stretch: range, others: Iterable[range] = ()) -> "SourceSpot":
        """Return the spot of a stretch. A box also takes in the `others`, which are further parts of the same text."""
        place = kept.place(stretch).with_others(map(kept.place, others))
        return cls(stretch, place, kept.source.regions.at(stretch.start), kept.source)


def note_on(comparison: Comparison, difference: Difference, status: Weight, spot: SourceSpot | None = None) -> Note:
    """Put a difference into words, with its place in the source unless it is a repair."""
    wording = comparison.wording
    if status == Weight.REPAIR:
        message, label = wording.repair(difference), as_a_repair(difference.cause)
    else:
        message, label = wording.message(difference), wording.label(difference)
    place = None
    if spot and status != Weight.REPAIR and str(spot.place):
        place = spot.place
        message += f" [source: {place}]"
        label = _label_by_element(spot, difference, status) or label
    if spot and spot.region and (verb := _BY_REGION.get((difference.cause, status))):
        label = f"{spot.region} {verb}"
    fields = status, difference.kind, difference.cause, message, label, difference.words, place
    note = TracedNote(*fields, comparison=comparison, difference=difference)
    if spot:
        note.in_source, note.source_text = spot.stretch, spot.source
    return note


def _label_by_element(spot: SourceSpot, difference: Difference, status: Weight) -> str | None:
    """Return a label by the place of a change of words, which groups it better than its text does."""
    cause, place = difference.cause, spot.place
    if cause not in _BY_ELEMENT or not difference.words:
        return None
    is_from_the_source = cause == "text leaked" or (cause == "text added" and bool(spot.stretch))
    if is_from_the_source and str(place.element).isalnum():
        return None  # a bare tag says less than the text
    preposition = _BY_ELEMENT[cause]
    if is_from_the_source and status == Weight.UNJUDGED:
        cause, preposition = "text gained", "from"
    if not place.element or not place.line:  # only a web page's elements recur from source to source
        return cause
    return f"{cause} {preposition} {place.element}"
