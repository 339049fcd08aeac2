"""Which values of one record its source has. No snapshot has a part here."""

from dataclasses import dataclass, field
from typing import Any

from ...diff.records import NOT_IN_SOURCE
from ...diff.records.values import can_be_found, leaves
from ..notes import Note
from ..standard import Standard
from .notes import note_on_absent_value


@dataclass
class RecordVerification:
    """How many texts and numbers a record has, how many of them the source has, and a note on each of the others."""

    values: int = 0
    found: int = 0
    absent: list[Note] = field(default_factory=list)
    why_unchecked: str | None = None  # if the source confirms nothing


def verify_record(standard: Standard, record: dict[str, Any]) -> RecordVerification:
    """Look up each value of a record in the source."""
    source = standard.source_values
    if not source:
        return RecordVerification(why_unchecked=standard.source.silence or "there is no source to hold a record to")
    values = [(path, value) for path, value in leaves(record) if can_be_found(value)]
    absent = [(path, value) for path, value in values if not source.find(value)]
    verification = RecordVerification(len(values), len(values) - len(absent))
    if standard.counts_in_a_record(NOT_IN_SOURCE):
        verification.absent = [note_on_absent_value(path, value) for path, value in absent]
    if not values:
        verification.why_unchecked = "the record has no text or number to look for"
    elif not verification.found:
        verification.why_unchecked = "it has none of the record's values"
    return verification
