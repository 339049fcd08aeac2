"""The figures of a group of cases, before and after: all of an extractor's, or those with one tag."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from ..metrics.aggregate import LOWER_IS_BETTER, Ratios, aggregate, lost_scores
from ..run.results import CHECKED_SHARE, CaseResult
from ..verdict.notes import VERDICTS
from .summary import ExtractorSummary, FidelityCases, Group


class Progress(NamedTuple):
    """The figures of the snapshots and of the outputs, over the `cases` that have scores from before."""

    before: dict[str, float]
    after: dict[str, float]
    cases: int
    applied_to: dict[str, int]  # for each metric, how many of those cases are behind its figure after


class _CaseScores(NamedTuple):
    """The scores of one snapshot or one output, in the form that `aggregate` takes."""

    metrics: dict[str, float]
    ratios: Ratios
    unscored: bool


def progress_of(cases: list[CaseResult]) -> Progress:
    """Return the figures before and after, each aggregated as in a run of its own. A lost score counts as 0."""
    earlier, later = [], []
    for case in cases:
        if case.before:
            lost = dict.fromkeys(lost_scores(case.before, case.metrics), 0.0)
            earlier.append(
                _CaseScores(_comparable_metrics(case.before, case.metrics), case.before_ratios, unscored=False)
            )
            later.append(_CaseScores(_comparable_metrics(case.metrics, case.before) | lost, case.ratios, case.unscored))
    before, _ = aggregate(earlier)
    after, applied_to = aggregate(later)
    return Progress(before, after, len(earlier), applied_to)


def _comparable_metrics(metrics: Mapping[str, float], other_side: Mapping[str, float]) -> dict[str, float]:
    """Return the metrics without the times and costs that the other side lacks, as a snapshot always does."""
    comparable = {}
    for name, value in metrics.items():
        if name in other_side or name not in LOWER_IS_BETTER:
            comparable[name] = value
    return comparable


def count_verdicts(cases: list[CaseResult]) -> dict[str, int]:
    """Return how many cases have an error, and how many of the others have each verdict that occurs, worst first."""
    return _in_order(Counter("error" if case.error else case.verdict for case in cases))


def _in_order(counts: Counter[str]) -> dict[str, int]:
    return {name: counts[name] for name in ("error", *VERDICTS) if counts[name]}


def _summarise(cases: list[CaseResult]) -> Group:
    metrics, applied_to = aggregate(cases)
    progress = progress_of(cases)
    return Group(
        cases=len(cases),
        metrics=metrics,
        applied_to=applied_to,
        verdicts=_in_order(Counter(case.verdict for case in cases)),
        errors=sum(bool(case.error) for case in cases),
        empty=sum(case.empty for case in cases),
        before=progress.before,
        after=progress.after,
        compared=progress.cases,
        fidelity_cases=_fidelity_cases(cases),
    )


def _fidelity_cases(cases: list[CaseResult]) -> FidelityCases | None:
    """Count the cases behind the fidelity, and say which they are if it was not due for all."""
    measured = [case for case in cases if CHECKED_SHARE in case.metrics]
    no_witness = sum(bool(case.no_fidelity) for case in cases)
    if not measured and not no_witness:
        return None
    counted = FidelityCases(len(measured), no_witness, compared=sum(CHECKED_SHARE in case.before for case in measured))
    if all(CHECKED_SHARE in case.metrics or case.no_fidelity or case.expects_nothing for case in cases):
        return counted
    verdicts = {case.verdict for case in measured}
    if "same" in verdicts:
        counted.only = "asked"
    elif "new" not in verdicts:
        counted.only = "differ"
    elif verdicts == {"new"}:
        counted.only = "new"
    else:
        counted.only = "both"
    return counted


def by_tag(cases: list[CaseResult]) -> dict[str, list[CaseResult]]:
    """Return the cases of each tag, with the tags in alphabetical order."""
    tagged = defaultdict(list)
    for case in cases:
        for tag in case.tags:
            tagged[tag].append(case)
    return dict(sorted(tagged.items()))


def extractor_summaries(cases: list[CaseResult], extractors: list[str]) -> dict[str, ExtractorSummary]:
    """Return the figures of each extractor that has results, over all of its cases and by tag."""
    summaries = {}
    for name in extractors:
        own = [case for case in cases if case.extractor == name]
        if own:
            groups = {tag: _summarise(tagged) for tag, tagged in by_tag(own).items()}
            summaries[name] = ExtractorSummary(**msgspec.structs.asdict(_summarise(own)), by_tag=groups)
    return summaries
