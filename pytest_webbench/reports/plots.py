"""The geometry of the HTML report's plots."""

from typing import NamedTuple

from ..metrics.aggregate import LOWER_IS_BETTER
from . import ranking, tables
from .standings import case_scores, matches
from .summary import Summary

_BINS = 20


class Histogram(NamedTuple):
    metric: str
    series: list[tuple[str, list[int]]]  # each extractor's number of cases in each bin from 0 to 1
    tallest: int


class Point(NamedTuple):
    name: str
    x: float  # from 0 to 1
    y: float
    on_frontier: bool
    caption: str


class Scatter(NamedTuple):
    quality: str
    expense: str
    points: list[Point]
    most: str  # the figures at the ends of the axes
    lowest: str
    highest: str


def histograms(summary: Summary) -> list[Histogram]:
    found, names = [], ranking.ranked(summary)
    played = matches(summary.cases, names)
    for metric in dict.fromkeys([ranking.headline(summary) or "", *ranking.metric_names(summary)]):
        scores = [pair for row in case_scores(played, metric) for pair in zip(names, row, strict=True)]
        if (
            metric not in (*LOWER_IS_BETTER, "success_rate")
            and len(scores) > 1
            and all(0 <= it <= 1 for _, it in scores)
        ):
            bins = {name: [0] * _BINS for name in names}
            for name, score in scores:
                bins[name][min(int(score * _BINS), _BINS - 1)] += 1
            found.append(Histogram(metric, list(bins.items()), max(map(max, bins.values()))))
    return found


def scatters(summary: Summary) -> list[Scatter]:
    found, quality = [], ranking.ranked_by(summary)
    for expense in ("latency_p50_ms", "cost"):
        pairs = ranking.trade_offs(summary, expense)
        if len(pairs) > 1:
            most, scores, best = pairs[-1][0] or 1, [score for _, score, _ in pairs], ranking.frontier(summary, expense)
            low, high = min(scores), max(scores)
            points = [
                Point(
                    name,
                    cost / most,
                    (score - low) / (high - low or 1),
                    name in best,
                    f"{tables.figure(quality, score)} at {tables.figure(expense, cost)}",
                )
                for cost, score, name in pairs
            ]
            found.append(
                Scatter(
                    quality,
                    expense,
                    points,
                    tables.figure(expense, most),
                    tables.figure(quality, low),
                    tables.figure(quality, high),
                )
            )
    return found
