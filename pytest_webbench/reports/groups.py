"""The figures of a group of cases: all of an extractor's, or those with one tag."""

from collections import Counter, defaultdict

import msgspec

from ..metrics.aggregate import aggregate
from ..run.results import VERDICTS, CaseResult
from .summary import ExtractorSummary, Group


def count_verdicts(cases: list[CaseResult]) -> dict[str, int]:
    counts = Counter(case.verdict for case in cases)
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}


def group_of(cases: list[CaseResult]) -> Group:
    errors, empty = sum(bool(it.error) for it in cases), sum(it.empty for it in cases)
    return Group(len(cases), *aggregate(cases), count_verdicts(cases), errors, empty)


def by_tag(cases: list[CaseResult]) -> dict[str, list[CaseResult]]:
    tagged = defaultdict(list)
    for case in cases:
        for tag in case.tags:
            tagged[tag].append(case)
    return dict(sorted(tagged.items()))


def extractor_summary(cases: list[CaseResult]) -> ExtractorSummary:
    groups = {tag: group_of(tagged) for tag, tagged in by_tag(cases).items()}
    return ExtractorSummary(**msgspec.structs.asdict(group_of(cases)), by_tag=groups)
