"""Judging an output against its snapshot. `judge` is the one way in."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..diff import Comparison
from ..diff.model import Difference
from ..document import Document
from .notes import CUT_SHORT, Note, Verdict, Weight, by_harm, verdict_of
from .parts import changes_of_parts
from .ruling import Ruling
from .standard import Standard, note_on


class SteadyDifferences(NamedTuple):
    """For an extractor that varies: a comparison with one of its tries, and the differences that all tries have."""

    comparison: Comparison  # from the snapshot, or without one from the reference
    differences: list[Difference]
    causes_of_parts: Collection[str] = ()  # of the changes of pages and chunks


@dataclass
class Judgement:
    """The verdict on an output, and the findings that it rests on."""

    verdict: Verdict = "new"
    reference_findings: list[Note] = field(default_factory=list)  # damage, or known from the snapshot
    changes: list[Note] = field(default_factory=list)  # from the snapshot, but for those among the reference's findings
    no_witness: str | None = None  # why the source could not judge the changes
    was_cut_short: bool = False  # a budget may have hidden damage
    from_reference: Comparison | None = None
    from_snapshot: Comparison | None = None  # None if there is no snapshot, or the output is the same
    blamed_changes: dict[Difference, list[Difference]] = field(default_factory=dict)  # for each new fault
    scores: dict[str, float] = field(default_factory=dict)  # the output's fidelity, where a caller adds it
    before: dict[str, float] = field(default_factory=dict)  # the snapshot's

    @property
    def findings(self) -> list[Note]:
        """All findings, the worst first."""
        return sorted([*self.reference_findings, *self.changes], key=by_harm)

    def add_changes(self, notes: Iterable[Note], statuses: Iterable[Weight] = ()) -> None:
        """Count further changes in the verdict. `statuses` are those of changes that have no note."""
        self.changes = sorted([*self.changes, *notes], key=by_harm)
        self.verdict = verdict_of({*statuses, *(note.status for note in (*self.reference_findings, *self.changes))})

    def add_changes_of_data(self, standard: Standard, notes: list[Note], statuses: Iterable[Weight] = ()) -> None:
        """Count the changes of fields, hits and layout, for which the source may have been asked only now."""
        self.add_changes(notes, statuses)
        self.no_witness = standard.source.silence
        self.was_cut_short |= any(note.cause == CUT_SHORT for note in notes)


def judge(
    standard: Standard,
    snapshot: Document | None,
    output: Document,
    *,
    is_same: bool = False,
    steady: SteadyDifferences | None = None,
) -> Judgement:
    """Judge an output against its snapshot and its standard. `is_same` says that the two are identical.

    Chunks must have been `rejoined`.
    """
    judgement = Judgement()
    if steady and not snapshot:
        judgement.from_reference = steady.comparison
    elif snapshot and not is_same and (against_reference := standard.reference_faults(output)):
        judgement.from_reference = against_reference.comparison
    elif standard.reference:
        judgement.from_reference = standard.compare(standard.reference, output)
    ruling = None
    if snapshot and not is_same:
        ruling = Ruling(standard, snapshot, output, steady[:2] if steady else None)
    if comparison := judgement.from_reference:
        faults = standard.faults(comparison)
        if steady and not snapshot:
            faults = list(filter(set(steady.differences).__contains__, faults))
        notes = _notes_on_faults(comparison, faults, ruling, Weight.KNOWN if snapshot else Weight.DAMAGE)
        judgement.reference_findings = sorted(notes, key=by_harm)
    if ruling:
        of_parts = changes_of_parts(ruling.change, standard)
        if steady:
            of_parts = [note for note in of_parts if note.cause in steady.causes_of_parts]
        judgement.add_changes([*ruling.notes(), *of_parts])
        judgement.from_snapshot, judgement.blamed_changes = ruling.change, ruling.new_faults
        judgement.no_witness, judgement.was_cut_short = standard.source.silence, ruling.was_cut_short
    elif snapshot:
        judgement.verdict = "same"
    return judgement


def _notes_on_faults(
    comparison: Comparison, faults: list[Difference], ruling: Ruling | None, status: Weight
) -> Iterator[Note]:
    """Yield a note on each difference from the reference. `status` is for those that no change is to blame for."""
    for fault in faults:
        if ruling and fault in ruling.new_faults:
            yield from ruling.notes_on_new_fault(comparison, fault)
        else:
            yield note_on(comparison, fault, status)
