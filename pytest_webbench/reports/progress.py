"""A group's figures before and after, over the same cases so that they can be compared."""

from collections.abc import Mapping
from typing import NamedTuple

from ..metrics.aggregate import LOWER_IS_BETTER, Ratios, aggregate, lost_scores
from ..run.results import CaseResult


class Progress(NamedTuple):
    """`cases` counts those that have scores from before. The others have no part in either side."""

    before: dict[str, float]
    after: dict[str, float]
    cases: int
    applied_to: dict[str, int]  # for each metric, how many of those cases are behind its figure after


class _Side(NamedTuple):
    metrics: dict[str, float]
    ratios: Ratios
    unscored: bool


def progress_of(cases: list[CaseResult]) -> Progress:
    """Aggregate each side as a run of its own would be, but that a score which an output has lost counts as 0."""
    earlier, later = [], []
    for case in cases:
        if case.before:
            lost = dict.fromkeys(lost_scores(case.before, case.metrics), 0.0)
            earlier.append(_Side(_comparable(case.before, case.metrics), case.before_ratios, unscored=False))
            later.append(_Side(_comparable(case.metrics, case.before) | lost, case.ratios, case.unscored))
    before, _ = aggregate(earlier)
    after, applied_to = aggregate(later)
    return Progress(before, after, len(earlier), applied_to)


def _comparable(metrics: Mapping[str, float], other_side: Mapping[str, float]) -> dict[str, float]:
    """An expense counts only if both sides know it, and a snapshot knows none."""
    comparable = {}
    for name, value in metrics.items():
        if name in other_side or name not in LOWER_IS_BETTER:
            comparable[name] = value
    return comparable
