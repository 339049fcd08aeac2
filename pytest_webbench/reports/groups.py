"""The figures of a group of cases: all of an extractor's, or those with one tag."""

from collections import Counter, defaultdict

import msgspec

from ..metrics.aggregate import aggregate
from ..run.results import CaseResult
from ..verdict.notes import VERDICTS
from .progress import progress_of
from .summary import ExtractorSummary, Group


def count_verdicts(cases: list[CaseResult]) -> dict[str, int]:
    """How many cases have each verdict that occurs, the worst verdict first."""
    counts = Counter(case.verdict for case in cases)
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}


def _group(cases: list[CaseResult]) -> Group:
    metrics, applied_to = aggregate(cases)
    progress = progress_of(cases)
    return Group(
        cases=len(cases),
        metrics=metrics,
        applied_to=applied_to,
        verdicts=count_verdicts(cases),
        errors=sum(bool(case.error) for case in cases),
        empty=sum(case.empty for case in cases),
        before=progress.before,
        after=progress.after,
        compared=progress.cases,
    )


def by_tag(cases: list[CaseResult]) -> dict[str, list[CaseResult]]:
    """The cases of each tag, with the tags in alphabetical order."""
    tagged = defaultdict(list)
    for case in cases:
        for tag in case.tags:
            tagged[tag].append(case)
    return dict(sorted(tagged.items()))


def extractor_summaries(cases: list[CaseResult], extractors: list[str]) -> dict[str, ExtractorSummary]:
    """The figures of each extractor that has results, over all of its cases and by tag."""
    summaries = {}
    for name in extractors:
        own = [case for case in cases if case.extractor == name]
        if own:
            groups = {tag: _group(tagged) for tag, tagged in by_tag(own).items()}
            summaries[name] = ExtractorSummary(**msgspec.structs.asdict(_group(own)), by_tag=groups)
    return summaries
