"""The geometry of the HTML report's plots."""

from itertools import chain
from typing import NamedTuple

from ...metrics.aggregate import LOWER_IS_BETTER
from .. import ranking
from ..ranking import case_scores, common_cases
from ..summary import Summary
from ..tables import figure

_BINS = 20  # scores.html draws as many


class Histogram(NamedTuple):
    """How the cases' scores on one metric are spread."""

    metric: str
    series: list[tuple[str, list[int]]]  # each extractor's number of cases in each bin from 0 to 1
    tallest: int


class Point(NamedTuple):
    """One extractor in a scatter plot."""

    name: str
    x: float  # from 0 to 1
    y: float
    on_frontier: bool
    caption: str


class Scatter(NamedTuple):
    """The extractors' scores against one expense."""

    quality: str
    expense: str
    points: list[Point]
    most: str  # the figures at the ends of the axes
    lowest: str
    highest: str


def histograms(summary: Summary) -> list[Histogram]:
    """Return a histogram for each metric that has several scores, all from 0 to 1; the headline first."""
    names = ranking.ranked(summary)
    common = common_cases(summary.cases, names)
    left_out = {*LOWER_IS_BETTER, "success_rate", *ranking.partial_metrics(summary)}
    plots = []
    for metric in dict.fromkeys([ranking.headline(summary) or "", *ranking.metric_names(summary)]):
        if metric in left_out:
            continue
        rows = case_scores(common, metric)
        scores = list(chain.from_iterable(rows))
        if len(scores) > 1 and all(0 <= score <= 1 for score in scores):
            plots.append(_histogram(metric, names, rows))
    return plots


def _histogram(metric: str, extractors: list[str], rows: list[list[float]]) -> Histogram:
    """Count the scores into bins. `rows` has, for each case, the score of each extractor."""
    series = []
    for name, scores in zip(extractors, zip(*rows, strict=True), strict=True):
        bins = [0] * _BINS
        for score in scores:
            index = min(int(score * _BINS), _BINS - 1)  # a score of 1 belongs to the last bin
            bins[index] += 1
        series.append((name, bins))
    tallest = max(max(bins) for _, bins in series)
    return Histogram(metric, series, tallest)


def scatters(summary: Summary) -> list[Scatter]:
    """Return a plot of score against expense, for each expense that several extractors have."""
    plots = []
    for expense in ranking.EXPENSES:
        trade_offs = ranking.trade_offs(summary, expense)
        if len(trade_offs) > 1:
            plots.append(_scatter(summary, expense, trade_offs))
    return plots


def _scatter(summary: Summary, expense: str, trade_offs: list[ranking.TradeOff]) -> Scatter:
    """Return one plot. The expense runs from 0 to the highest, and the score from the lowest to the highest."""
    quality = ranking.ranked_by(summary)
    frontier = ranking.frontier(summary, expense)
    highest_expense = max(trade_off.expense for trade_off in trade_offs) or 1
    lowest = min(trade_off.score for trade_off in trade_offs)
    highest = max(trade_off.score for trade_off in trade_offs)
    points = []
    for trade_off in trade_offs:
        x = trade_off.expense / highest_expense
        y = (trade_off.score - lowest) / (highest - lowest or 1)
        caption = f"{figure(quality, trade_off.score)} at {figure(expense, trade_off.expense)}"
        points.append(Point(trade_off.extractor, x, y, trade_off.extractor in frontier, caption))
    return Scatter(
        quality, expense, points, figure(expense, highest_expense), figure(quality, lowest), figure(quality, highest)
    )
