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
    meetings = Counter(frozenset(names) for names in by_case.values() if len(names) > 1)
    if not meetings:
        return []
    commonest, _ = meetings.most_common(1)[0]
    return [name for name in extractors if name in commonest]


def matches(cases: list[CaseResult], extractors: list[str]) -> list[Match]:
    """The cases that all of these extractors ran."""
    by_case: dict[str, dict[str, CaseResult]] = {}
    for case in cases:
        if case.extractor in extractors:
            by_case.setdefault(case.nodeid, {})[case.extractor] = case
    played: list[Match] = []
    for results in by_case.values():
        if len(results) == len(extractors):
            played.append([results[name] for name in extractors])
    return played


def _score(case: CaseResult, metric: str) -> float | None:
    """Failing, or returning nothing, must not take a hard case out of the comparison."""
    if metric not in case.metrics and (case.error or case.empty):
        return 0.0
    return case.metrics.get(metric)


def case_scores(played: list[Match], metric: str) -> list[list[float]]:
    """For each case on which every extractor has a score, those scores."""
    rows = []
    for match in played:
        if not any(metric in case.metrics for case in match):
            continue
        scores = []
        for case in match:
            score = _score(case, metric)
            if score is not None:
                scores.append(score)
        if len(scores) == len(match):
            rows.append(scores)
    return rows


def standings(cases: list[CaseResult], extractors: list[str], metric: str) -> Standings | None:
    """The extractors' means, best first. None if there is no case that all of them have a score for."""
    rows = case_scores(matches(cases, extractors), metric)
    if not rows:
        return None
    means = {}
    for index, name in enumerate(extractors):
        means[name] = mean(row[index] for row in rows)
    best_first = sorted(means, key=lambda name: -means[name])
    return Standings(metric, len(rows), {name: means[name] for name in best_first})
