"""What is wrong with one output, in words and in figures. No snapshot has a part here."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from ..diff import Comparison
from ..diff.records.values import has_values
from ..document import Document
from ..extraction import Extraction
from ..faults.fidelity import fidelity_of
from ..faults.model import Fault, Faults, marks_on
from ..sources.model import KeptText
from .notes import CUT_SHORT, CUT_SHORT_MESSAGE, EMPTIED, Note, Weight, by_harm
from .parts import faults_of_parts
from .records.verification import RecordVerification, verify_record
from .standard import SourceSpot, Standard, note_on

_ONE_FAULT_FOR_EACH = ("heading", "table", "code block")  # each of these that is lost is worth a look


@dataclass
class Verification:
    """An output's `faults`, the worst first, and its fidelity `scores`."""

    faults: list[Note] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    no_witness: str | None = None  # why nothing could be checked
    comparison: Comparison | None = field(default=None, repr=False)  # from the judge to the output
    record: RecordVerification | None = field(default=None, repr=False)  # if the output has fields

    @property
    def absent_values(self) -> list[Note]:
        """A note on each value of its record that the source does not have. It may be computed, so it is no fault."""
        return self.record.absent if self.record else []

    @property
    def passed(self) -> bool:
        """Whether the output was checked, and has no fault."""
        return not self.faults and not self.no_witness


def fidelity(standard: Standard, output: Document) -> dict[str, float]:
    """Return an output's fidelity by metric, against its reference or else its source. Empty if neither can say."""
    faults = _faults_of(standard, output)
    return fidelity_of(faults) if faults else {}


def verify(standard: Standard, output: Document) -> Verification:
    """Hold an output to its reference, or else to its source."""
    faults = _faults_of(standard, output)
    if not faults:
        return Verification(no_witness=standard.source.silence or "there is neither a source nor a reference")
    notes = sorted(_notes(standard, faults), key=by_harm)
    verification = Verification(notes, fidelity_of(faults), comparison=faults.comparison)
    if "fidelity" not in verification.scores:
        verification.no_witness = "it has no text that is surely content, so a loss cannot be seen"
    return verification


def is_only_a_record(standard: Standard, output: Extraction) -> bool:
    """Whether an output has fields with values and no text, and no reference asks for a text."""
    is_text_wanted = standard.reference is not None and not standard.expects_nothing
    return not output.content.strip() and not is_text_wanted and has_values(output.fields)


def verify_with_fields(standard: Standard, output: Extraction) -> Verification:
    """Verify an output's text, and look up its fields in the source. A record alone has no fault and no fidelity."""
    record = verify_record(standard, output.fields) if has_values(output.fields) else None
    if record and is_only_a_record(standard, output):
        return Verification(no_witness=record.why_unchecked, record=record)
    verification = verify(standard, Document.of(output))
    verification.record = record
    return verification


def _faults_of(standard: Standard, output: Document) -> Faults | None:
    return standard.reference_faults(output) or standard.source_faults(output)


def _notes(standard: Standard, faults: Faults) -> Iterator[Note]:
    """Yield a note on each fault, but only one on a kind of markup that the output never has."""
    comparison = faults.comparison
    if comparison.new.document.is_empty and not standard.expects_nothing:
        yield Note(Weight.DAMAGE, "omission", EMPTIED, EMPTIED)
    if comparison.was_cut_short or faults.is_search_cut_short:
        yield Note(Weight.UNJUDGED, "comparison", CUT_SHORT, CUT_SHORT_MESSAGE)
    yield from faults_of_parts(standard, comparison)
    kept = None
    if not standard.reference:
        kept = faults.judge.kept_text(marks_on(match.old for match in faults.matches))
    never_written: dict[str, list[Fault]] = defaultdict(list)
    for fault in faults.listed:
        if not standard.counts(fault.difference):
            continue
        if _is_never_written(faults, fault):
            never_written[fault.difference.cause].append(fault)
        else:
            yield _note(comparison, fault, kept)
    for first, *others in never_written.values():
        note = _note(comparison, first, kept)
        if others:
            message = f"{note.message}, and {len(others):,} more; the output has none at all"
            note = replace(note, message=message, words=note.words + sum(other.difference.words for other in others))
        yield note


def _is_never_written(faults: Faults, fault: Fault) -> bool:
    difference = fault.difference
    if not difference.markup_changes or difference.holes:
        return False
    name = difference.markup_changes[0].name
    return name in faults.judge.flat.marks and name not in faults.output.marks and name not in _ONE_FAULT_FOR_EACH


def _note(comparison: Comparison, fault: Fault, kept: KeptText | None) -> Note:
    difference = fault.difference
    spot = None
    if kept:
        spot = SourceSpot.of(
            kept,
            max(difference.lost, key=len, default=difference.old),
            difference.lost if kept.source.has_boxes else (),
        )
    return note_on(comparison, difference, Weight.DAMAGE, spot)
