"""Scoring, checking, comparing, verifying and judging without pytest."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from .cases.model import RuleSpec, Source
from .document import Document
from .document.rejoining import rejoined
from .errors import WebbenchError, unknown
from .extraction import SourcePages, as_extraction
from .settings.page_selectors import PageSelectors, check_selector

if TYPE_CHECKING:
    from .diff import Finding, Kind
    from .rules import Outcome
    from .verdict import Judgement
    from .verdict.standard import Standard
    from .verdict.verification import Verification

Content = object  # whatever an extractor may return
Selectors = str | Iterable[str]
File = str | PathLike[str] | Source


def _document(content: Content) -> Document:
    return Document.of(as_extraction(content))


def _read_once(source: File | None) -> Source | None:
    if source is None:
        return None
    return (source if isinstance(source, Source) else Source.of(Path(source))).read_once()


def _pages_of(source: Source | None, page: int | None) -> SourcePages:
    return SourcePages(source.read, source.suffix, page) if source else SourcePages()


def score(expected: Content, actual: Content, metrics: Iterable[str] | None = None) -> dict[str, float]:
    """The named metrics, or all that are not costly. One that does not apply is left out."""
    from .faults.fidelity import METRICS as FIDELITY_METRICS
    from .metrics import METRICS, default_metrics, measure

    names = default_metrics(METRICS) if metrics is None else [metrics] if isinstance(metrics, str) else list(metrics)
    known = ["overall", *METRICS, *FIDELITY_METRICS]
    for name in names:
        if name not in known:
            raise WebbenchError(unknown("metric", name, known))
    scores = measure(_document(expected), _document(actual), names, METRICS)
    if any(name in FIDELITY_METRICS for name in names):
        scores |= verify(None, actual, reference=expected).scores
    return {name: scores[name] for name in names if name in scores}


def check(rules: Iterable[Mapping[str, Any]], actual: Content) -> list["Outcome"]:
    """One outcome for each rule. One that cannot be judged fails, and says why; an unknown type or key raises."""
    from .rules import RULES, Outcome, Output, build, check_keys, check_types, judge_all
    from .rules.exact import hits

    specs = [RuleSpec.of(dict(rule) if isinstance(rule, Mapping) else rule, is_typed=True) for rule in rules]
    check_types(specs, RULES)
    check_keys(specs, RULES)
    is_query = all(spec.type in hits.RULES for spec in specs)
    output = Output(as_extraction(actual, is_query=is_query))
    outcomes = judge_all(specs, [build(spec, RULES) for spec in specs], output)
    return [outcome or Outcome(False, 0.0, "the rule does not apply, so nothing was judged") for outcome in outcomes]


def compare(expected: Content, actual: Content) -> list["Finding"]:
    """Every real difference, in reading order. Empty if the two are equivalent."""
    from .diff import CAUSES, Comparison, Finding
    from .verdict.parts import changes_of_parts
    from .verdict.records.changes import record_changes

    old, new = as_extraction(expected), as_extraction(actual)
    old_document, new_document = rejoined([Document.of(old), Document.of(new)])
    comparison = Comparison(old_document, new_document)
    findings = comparison.findings
    for note in changes_of_parts(comparison):
        findings.append(Finding(CAUSES[note.cause], note.message, note.cause, note.label, note.words))
    for note in record_changes(old.fields, new.fields):
        findings.append(Finding(cast("Kind", note.kind), note.message, note.cause, note.label, note.words))
    return findings


def verify(
    source: File | None,
    output: Content,
    *,
    reference: Content = None,
    url: str | None = None,
    page: int | None = None,
    content: Selectors = (),
    furniture: Selectors = (),
) -> "Verification":
    """Return the faults and the fidelity of one output, against its source file or else a reference.

    `content` and `furniture` are CSS selectors, as the settings of those names.
    """
    from .verdict import verification

    file = _read_once(source)
    standard = _standard(file, reference, url, page, _page_selectors(content, furniture))
    extraction = as_extraction(output, source=_pages_of(file, page))
    return verification.verify_with_fields(standard, extraction)


def judge(
    snapshot: Content,
    output: Content,
    source: File | None = None,
    reference: Content = None,
    *,
    url: str | None = None,
    page: int | None = None,
    content: Selectors = (),
    furniture: Selectors = (),
) -> "Judgement":
    """Return the verdict on an output against its snapshot, by its reference or else by its source file.

    If two texts differ, it has the fidelity of both too.
    """
    from . import verdict
    from .snapshots.files import is_identical
    from .verdict.data_changes import data_changes
    from .verdict.verification import fidelity, is_only_a_record

    file = _read_once(source)
    standard = _standard(file, reference, url, page, _page_selectors(content, furniture))
    pages = _pages_of(file, page)
    old, new = as_extraction(snapshot, source=pages), as_extraction(output, source=pages)
    old_document, new_document = rejoined([Document.of(old), Document.of(new)])
    judgement = verdict.judge(standard, old_document, new_document, is_same=is_identical(old, new))
    if judgement.from_snapshot:
        judgement.add_changes_of_data(standard, list(data_changes(old, new, standard=standard)))
    has_text = bool(old.content.strip() or new.content.strip())
    is_of_records = not has_text and (is_only_a_record(standard, old) or is_only_a_record(standard, new))
    if judgement.from_snapshot and not is_of_records:
        judgement.before, judgement.scores = fidelity(standard, old_document), fidelity(standard, new_document)
    return judgement


def _page_selectors(content: Selectors, furniture: Selectors) -> PageSelectors:
    """Return the selectors, each given alone or in a list. Refuse a malformed one."""
    given = [(selectors,) if isinstance(selectors, str) else tuple(selectors) for selectors in (content, furniture)]
    for css in chain(*given):
        check_selector(css)
    return PageSelectors(*given)


def _standard(
    file: Source | None, reference: Content, url: str | None, page: int | None, selectors: PageSelectors
) -> "Standard":
    """Return what outputs are held to. A PDF or an Office file is read in this process."""
    from .sources import CaseSource
    from .sources.conversion import read_file
    from .sources.model import kinds_judged
    from .verdict.standard import Standard

    case_source = CaseSource(None, url)
    if file is not None:
        case_source = CaseSource(
            file, url, convert=partial(read_file, file.read(), file.suffix, page), selectors=selectors
        )
    for css in (*selectors.content, *selectors.furniture):
        if not case_source.matching([css]):
            raise WebbenchError(f"the selector {css!r} matches nothing in the source")
    if reference is None:
        return Standard(case_source)
    expected = _document(reference)
    return Standard(case_source, expected, kinds_judged(expected.format, "everything"))
