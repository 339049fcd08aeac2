"""A group's figures before and after, over the same cases so that they can be compared."""

from collections.abc import Mapping
from typing import NamedTuple

from ..metrics.aggregate import LOWER_IS_BETTER, Ratios, aggregate
from ..run.results import CaseResult


class Progress(NamedTuple):
    """`cases` counts those that have scores from before. The others have no part in either side."""

    before: dict[str, float]
    after: dict[str, float]
    cases: int


class _Side(NamedTuple):
    metrics: dict[str, float]
    ratios: Ratios
    unscored: bool


def progress_of(cases: list[CaseResult]) -> Progress:
    """Each side is aggregated as a run of its own would be."""
    earlier, later = [], []
    for case in cases:
        if case.before:
            earlier.append(_Side(_comparable(case.before, case.metrics), case.before_ratios, unscored=False))
            later.append(_Side(_comparable(case.metrics, case.before), case.ratios, case.unscored))
    before, _ = aggregate(earlier)
    after, _ = aggregate(later)
    return Progress(before, after, len(earlier))


def _comparable(metrics: Mapping[str, float], other_side: Mapping[str, float]) -> dict[str, float]:
    """An expense counts only if both sides know it, and a snapshot knows none."""
    comparable = {}
    for name, value in metrics.items():
        if name in other_side or name not in LOWER_IS_BETTER:
            comparable[name] = value
    return comparable
