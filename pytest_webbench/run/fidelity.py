"""Which outputs of a run get the fidelity metrics, and those metrics for an output, a snapshot and a crash."""

from collections.abc import Iterable
from contextlib import suppress

from ..diff.records.values import has_values
from ..document import Document
from ..errors import WebbenchError
from ..extraction import Extraction
from ..faults.fidelity import METRICS
from ..rules import Output
from ..verdict.masks import blanked_data
from ..verdict.records.verification import RecordVerification, verify_record
from ..verdict.standard import Standard
from ..verdict.verification import Verification, fidelity, verify
from .assessment import Assessment, Assessor, Scores
from .results import CHECKED_SHARE

# What every judge with content gives. A case that could not be measured, through a fault, has these as 0.
ZERO_SCORES = dict.fromkeys(("text_fidelity", "fidelity", CHECKED_SHARE), 0.0)


def names_fidelity(metrics: Iterable[str]) -> bool:
    """Whether any of these metrics is one of fidelity."""
    return any(metric in METRICS for metric in metrics)


def measure_fidelity(standard: Standard, output: Document, *, with_faults: bool = False) -> Verification:
    """Return an output's fidelity as a run counts it. Its faults are put into words only on request.

    A judge that is no witness gives no figure at all. An empty output has 0 for each, `checked_share` too.
    """
    verification = Verification(scores=fidelity(standard, output))
    if with_faults or "fidelity" not in verification.scores:
        verification = verify(standard, output)
    if "fidelity" in verification.scores:
        verification.scores.setdefault(CHECKED_SHARE, 0.0)
    else:
        verification.scores = {}
    return verification


def add_fidelity(assessor: Assessor, assessment: Assessment, first_try: Extraction) -> None:
    """Add the fidelity to an assessment, if it is due. Like every score it is the first try's, so no mean gains."""
    is_news = assessment.verdict != "same" and not _has_only_data(assessment.output, assessor.snapshot)
    if not _is_due(assessor, assessment.scores, is_news=is_news):
        return
    if _is_of_records(assessor, assessment.output):
        # It may be a text extractor that has found only a title, and that must not raise its mean.
        _add_figures(assessment.scores, Verification(scores=dict(ZERO_SCORES)))
        return
    document = assessment.document
    if first_try is not assessment.output.extraction:
        document = assessor.masked(Document.of(first_try))
    has_only_its_source = not assessor.snapshot and not assessor.reference
    verification = measure_fidelity(assessor.standard, document, with_faults=has_only_its_source)
    assessment.verification = verification
    _add_figures(assessment.scores, verification)


def add_values_in_the_source(assessor: Assessor, assessment: Assessment) -> None:
    """Add to the assessment of a user's new record which of its values the source has. This fails nothing."""
    case, output = assessor.case, assessment.output.extraction
    if assessor.snapshot or case.is_from_benchmark or not case.source or not has_values(output.fields):
        return
    try:
        assessment.record = verify_record(assessor.standard, blanked_data(output, assessor.settings.mask).fields)
    except WebbenchError as error:
        assessment.record = RecordVerification(why_unchecked=str(error))


def add_fidelity_of_failure(assessor: Assessor, scores: Scores) -> None:
    """Add the fidelity of an empty output to the scores of a failed case, if it is due."""
    if not _is_due(assessor, scores, is_news=not _has_only_data(assessor.snapshot)):
        return
    asked = [name for name in assessor.scorer.asked if name in METRICS]
    verification = Verification(scores=ZERO_SCORES | dict.fromkeys(asked, 0.0))
    if not assessor.case.problem:
        with suppress(Exception):  # the judge cannot be read, and the case has an error already
            verification = measure_fidelity(assessor.standard, Document.of(Extraction()))
    _add_figures(scores, verification)


def fidelity_of_snapshot(
    assessor: Assessor, assessment: Assessment | None, scores: dict[str, float]
) -> dict[str, float]:
    """Return the fidelity of the snapshot of an output that differs from it, if the output's `scores` have theirs."""
    if CHECKED_SHARE not in scores:
        return {}
    try:
        change = assessment.judgement.from_snapshot if assessment else None
        return measure_fidelity(assessor.standard, change.old_document if change else assessor.masked_snapshot).scores
    except WebbenchError:  # the output has met with the same error, and its case reports that
        return {}


def _has_only_data(*outputs: Output | None) -> bool:
    """Whether these are outputs of an extractor that gives fields or hits, and does not mean to give a text."""
    given = [output for output in outputs if output]
    return all(output.is_blank for output in given) and any(output.has_data for output in given)


def _is_of_records(assessor: Assessor, output: Output) -> bool:
    """Whether an output and the snapshot have no text, no reference asks for one, and one of them is a record."""
    both = [output, assessor.snapshot or output]
    if assessor.case.reference or not all(one.is_blank for one in both):
        return False
    return any(has_values(one.extraction.fields) for one in both)


def _is_due(assessor: Assessor, scores: Scores, *, is_news: bool) -> bool:
    """Whether a case gets the fidelity metrics. `is_news` says that its output is a text which no snapshot has."""
    if assessor.case.query is not None:  # a search has no document to be true to
        return False
    is_compared = len(assessor.settings.extractors) > 1 and not assessor.case.is_from_benchmark
    if is_compared or names_fidelity(assessor.scorer.asked):
        return True
    return is_news and (bool(assessor.snapshot) or not assessor.checks_content(scores))


def _add_figures(scores: Scores, verification: Verification) -> None:
    scores.no_fidelity = verification.no_witness
    for name, value in verification.scores.items():
        scores.metrics.setdefault(name, value)  # a hook's metric of that name stays
