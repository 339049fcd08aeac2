"""The one statistic that ranks extractors: the mean of a metric's case scores, over the same cases for each of them."""

from collections import Counter
from collections.abc import Sequence

from ..metrics.aggregate import mean
from ..run.results import CaseResult
from .summary import Standings

Match = Sequence[CaseResult]  # one case, by each extractor in turn


def rivals(cases: list[CaseResult], extractors: list[str]) -> list[str]:
    """The extractors that are compared. Where folders have different ones, those that met on the most cases."""
    by_case: dict[str, set[str]] = {}
    for case in cases:
        by_case.setdefault(case.nodeid, set()).add(case.extractor)
    fields = Counter(frozenset(names) for names in by_case.values() if len(names) > 1)
    largest = max(fields, key=fields.__getitem__, default=frozenset())
    return [name for name in extractors if name in largest]


def matches(cases: list[CaseResult], extractors: list[str]) -> list[Match]:
    """The cases that all of these extractors ran."""
    by_case: dict[str, dict[str, CaseResult]] = {}
    for case in cases:
        if case.extractor in extractors:
            by_case.setdefault(case.nodeid, {})[case.extractor] = case
    return [[results[name] for name in extractors] for results in by_case.values() if len(results) == len(extractors)]


def _score(case: CaseResult, metric: str) -> float | None:
    """Failing, or returning nothing, must not take a hard case out of the comparison."""
    if metric not in case.metrics and (case.error or case.empty):
        return 0.0
    return case.metrics.get(metric)


def case_scores(played: list[Match], metric: str) -> list[list[float]]:
    """For each case on which every extractor has a score, those scores."""
    rows = []
    for match in played:
        scores = [score for case in match if (score := _score(case, metric)) is not None]
        if len(scores) == len(match) and any(metric in case.metrics for case in match):
            rows.append(scores)
    return rows


def standings(cases: list[CaseResult], extractors: list[str], metric: str) -> Standings | None:
    """None if the extractors have no such case in common."""
    rows = case_scores(matches(cases, extractors), metric)
    if not rows:
        return None
    means = zip(extractors, map(mean, zip(*rows, strict=True)), strict=True)
    return Standings(metric, len(rows), dict(sorted(means, key=lambda pair: -pair[1])))
