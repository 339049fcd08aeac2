"""The parts of a case's documents that the HTML report shows. `budgets` bounds their size."""

from typing import Any

from ...diff import Comparison
from ...diff.flattening import flatten
from ...diff.records.values import has_values
from ...rules.parsebench.layout import LayoutRule
from ...verdict.notes import Note, TracedNote
from ...verdict.records.notes import FieldNote
from ...verdict.verification import Verification
from ..assessment import Assessment, Assessor
from ..results import Box, Diff, Excerpts
from . import budgets
from .highlights import faults_in_output, highlights_of
from .raw_diff import raw_diff
from .record_diff import record_rows
from .rendered_diff import marked_output, opening_of, rendered_diff
from .source import pictures, quotations


def excerpts(assessor: Assessor, assessment: Assessment, notes: list[Note]) -> Excerpts:
    """Return the diffs, quotations, pictures and boxes of a case. `notes` are its result's findings, in order."""
    shown = Excerpts()
    for boxes in (_output_boxes(assessment), _rule_boxes(assessor, assessment)):
        shown.boxes += boxes[: budgets.MOST_BOXES]
        shown.boxes_left_out += len(boxes[budgets.MOST_BOXES :])
    change, comparison = assessment.judgement.from_snapshot, assessment.judgement.from_reference
    verification = assessment.verification
    if change:
        highlights = highlights_of(notes, change, assessment.judgement.blamed_changes)
        rendered = rendered_diff(change, highlights, budgets.TO_REVIEW, with_sides=True)
        shown.from_snapshot = Diff(rendered, raw_diff(change, highlights, budgets.TO_REVIEW))
        shown.quotations = quotations(assessor, notes)
        shown.pictures = pictures(assessor, notes)
    if comparison and comparison.differences:
        shown.from_reference = _from_reference(comparison, notes, has_snapshot=bool(assessor.snapshot))
    elif verification and any(_is_a_fault(note, verification) for note in notes):
        add_faults(shown, assessor, verification, notes)
    elif not change:
        shown.opening = opening_of(flatten(assessment.output.document), budgets.TO_GLANCE_AT)
    add_record(shown, assessment.output.extraction.fields, notes)
    return shown


def add_record(shown: Excerpts, record: dict[str, Any], notes: list[Note]) -> None:
    """Add an output's record above its text: in the diff from the snapshot if a field has changed, or else as it is."""
    changes = [note.change for note in notes if isinstance(note, FieldNote) and note.change]
    diff = shown.from_snapshot
    if diff and (changes or (has_values(record) and not diff.rendered)):
        rows = record_rows(record, changes, notes, budgets.TO_REVIEW)
        diff.rendered = rows + diff.rendered
        diff.raw = diff.raw and rows + diff.raw
    elif not diff and not shown.from_reference and has_values(record):
        budget = budgets.TO_REVIEW if notes else budgets.TO_GLANCE_AT
        shown.opening = record_rows(record, [], notes, budget) + (shown.opening or [])


def _is_a_fault(note: Note, verification: Verification) -> bool:
    return isinstance(note, TracedNote) and note.comparison is verification.comparison


def add_faults(shown: Excerpts, assessor: Assessor, verification: Verification, notes: list[Note]) -> None:
    """Add an output with its faults marked, and what the source has at their places.

    This is no diff, since much of a source is rightly absent from its output.
    """
    comparison = verification.comparison
    assert comparison
    shown.opening = marked_output(comparison.new, faults_in_output(notes, comparison), budgets.TO_REVIEW)
    shown.quotations = quotations(assessor, notes)
    shown.pictures = pictures(assessor, notes)


def _from_reference(comparison: Comparison, notes: list[Note], *, has_snapshot: bool) -> Diff:
    """Return the diff from the reference: a short one if there is a snapshot, since the verdict rests on that."""
    highlights = highlights_of(notes, comparison, {})
    if has_snapshot:
        return Diff(rendered_diff(comparison, highlights, budgets.TO_GLANCE_AT))
    diff = Diff(rendered_diff(comparison, highlights, budgets.TO_READ))
    if not comparison.old.is_plain:  # against plain text, it would only show that the output has markup
        diff.raw = raw_diff(comparison, highlights, budgets.TO_GLANCE_AT)
    return diff


def _output_boxes(assessment: Assessment) -> list[Box]:
    elements = assessment.output.extraction.elements
    return [Box(element.label, element.bbox, element.page, "output") for element in elements]


def _rule_boxes(assessor: Assessor, assessment: Assessment) -> list[Box]:
    """Return the box on the page of each layout rule that was judged, marked as passed or failed."""
    boxes = []
    for rule, outcome in zip(assessor.scorer.rules, assessment.scores.outcomes, strict=True):
        if isinstance(rule, LayoutRule) and outcome:
            boxes.append(Box(rule.canonical_class, rule.bbox, rule.page, "passed" if outcome.passed else "failed"))
    return boxes
