"""The geometry of the HTML report's plots."""

from itertools import chain
from typing import NamedTuple

from ...metrics.aggregate import LOWER_IS_BETTER
from .. import ranking
from ..ranking import case_scores, matches
from ..summary import Summary
from ..tables import figure

_BINS = 20  # scores.html draws as many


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
    """One for each metric whose scores run from 0 to 1 and of which there are several, the headline first."""
    names = ranking.ranked(summary)
    played = matches(summary.cases, names)
    plots = []
    for metric in dict.fromkeys([ranking.headline(summary) or "", *ranking.metric_names(summary)]):
        if metric in LOWER_IS_BETTER or metric == "success_rate":
            continue
        rows = case_scores(played, metric)
        scores = list(chain.from_iterable(rows))
        if len(scores) > 1 and all(0 <= score <= 1 for score in scores):
            plots.append(_histogram(metric, names, rows))
    return plots


def _histogram(metric: str, extractors: list[str], rows: list[list[float]]) -> Histogram:
    """`rows` has, for each case, the score of each extractor."""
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
    """Score against expense, for each expense that several extractors have."""
    plots = []
    for expense in ranking.EXPENSES:
        offers = ranking.trade_offs(summary, expense)
        if len(offers) > 1:
            plots.append(_scatter(summary, expense, offers))
    return plots


def _scatter(summary: Summary, expense: str, offers: list[ranking.TradeOff]) -> Scatter:
    """The expense runs from 0 to the dearest extractor's, and the score from the worst one's to the best one's."""
    quality = ranking.ranked_by(summary)
    frontier = ranking.frontier(summary, expense)
    dearest = max(offer.expense for offer in offers) or 1
    lowest = min(offer.score for offer in offers)
    highest = max(offer.score for offer in offers)
    points = []
    for offer in offers:
        x = offer.expense / dearest
        y = (offer.score - lowest) / (highest - lowest or 1)
        caption = f"{figure(quality, offer.score)} at {figure(expense, offer.expense)}"
        points.append(Point(offer.extractor, x, y, offer.extractor in frontier, caption))
    return Scatter(
        quality, expense, points, figure(expense, dearest), figure(quality, lowest), figure(quality, highest)
    )
