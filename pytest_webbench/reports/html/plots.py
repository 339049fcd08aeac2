"""The geometry of the HTML report's plots."""

from itertools import chain, pairwise
from typing import NamedTuple

from ...inputs.quoting import shorten
from ...metrics.aggregate import LOWER_IS_BETTER
from .. import ranking
from ..ranking import case_scores, common_cases
from ..summary import Summary
from ..tables import figure

_BINS = 20  # scores.html draws as many
_LEAST_HEIGHT = 170  # of a scatter plot, in the units of its drawing
_LABEL_HEIGHT = 16
_LABEL_CHARS = 17  # a longer name is shortened, and is whole in its tooltip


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
    low: float  # the ends of its interval, as `y`
    high: float
    label: str
    label_y: float


class Scatter(NamedTuple):
    """The extractors' scores against one expense."""

    quality: str
    expense: str
    points: list[Point]
    most: str  # the figures at the ends of the axes
    lowest: str
    highest: str
    height: int
    left_out: list[str]  # the extractors that have no point


class IntervalRow(NamedTuple):
    """One extractor's score and the ends of its interval, each from 0 to 1 along the axis."""

    name: str
    low: float
    score: float
    high: float
    figure: str
    caption: str


class IntervalPlot(NamedTuple):
    """The leaderboard's figures with their intervals."""

    quality: str
    rows: list[IntervalRow]
    lowest: str
    highest: str


class _Axis(NamedTuple):
    """The scores at the two ends of an axis."""

    lowest: float
    highest: float

    @classmethod
    def around(cls, scores: list[float]) -> "_Axis":
        """Return the axis that just holds these scores. If they are all equal, it starts at 0."""
        if min(scores) == max(scores):
            return cls(min(0, scores[0]), max(1, scores[0]))
        return cls(min(scores), max(scores))

    def share(self, score: float) -> float:
        return (score - self.lowest) / (self.highest - self.lowest)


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


def interval_plot(summary: Summary) -> IntervalPlot | None:
    """Return the leaderboard's figures with their intervals, if the run has a leaderboard."""
    if not summary.leaderboard:
        return None
    quality, scores = ranking.ranked_by(summary), summary.leaderboard.scores
    intervals = ranking.score_intervals(summary)
    axis = _Axis.around(list(chain.from_iterable(intervals.values())))
    rows = []
    for name, score in scores.items():
        low, high = intervals[name]
        caption = f"{figure(quality, low)} to {figure(quality, high)}"
        rows.append(
            IntervalRow(name, axis.share(low), axis.share(score), axis.share(high), figure(quality, score), caption)
        )
    return IntervalPlot(quality, rows, figure(quality, axis.lowest), figure(quality, axis.highest))


def scatters(summary: Summary) -> list[Scatter]:
    """Return a plot of score against expense, for each expense that several extractors have."""
    plots = []
    for expense in ranking.EXPENSES:
        trade_offs = ranking.trade_offs(summary, expense)
        if len(trade_offs) > 1:
            plots.append(_scatter(summary, expense, trade_offs))
    return plots


def _scatter(summary: Summary, expense: str, trade_offs: list[ranking.TradeOff]) -> Scatter:
    """Return one plot. The expense runs from 0 to the highest, and the score over all of the intervals."""
    quality, frontier = ranking.ranked_by(summary), ranking.frontier(summary, expense)
    intervals = ranking.score_intervals(summary)
    names = [trade_off.extractor for trade_off in trade_offs]
    axis = _Axis.around([end for name in names for end in intervals[name]])
    most = max(trade_off.expense for trade_off in trade_offs) or 1
    height = max(_LEAST_HEIGHT, _LABEL_HEIGHT * len(names))
    label_ys = spread([axis.share(trade_off.score) for trade_off in trade_offs], _LABEL_HEIGHT / height)
    points = []
    for (cost, score, name), label_y in zip(trade_offs, label_ys, strict=True):
        low, high = intervals[name]
        interval = f"{figure(quality, low)} to {figure(quality, high)}"
        point = Point(
            name=name,
            x=cost / most,
            y=axis.share(score),
            on_frontier=name in frontier,
            caption=f"{figure(quality, score)} ({interval}) at {figure(expense, cost)}",
            low=axis.share(low),
            high=axis.share(high),
            label=shorten(name, _LABEL_CHARS),
            label_y=label_y,
        )
        points.append(point)
    ends = figure(expense, most), figure(quality, axis.lowest), figure(quality, axis.highest)
    left_out = [name for name in intervals if name not in names]
    return Scatter(quality, expense, points, *ends, height, left_out)


def spread(positions: list[float], gap: float) -> list[float]:
    """Move positions from 0 to 1 so that they are at least `gap` apart, in the same order. They must have room."""
    order = sorted(range(len(positions)), key=positions.__getitem__)
    moved = positions.copy()
    for lower, upper in pairwise(order):
        moved[upper] = max(moved[upper], moved[lower] + gap)
    ceiling = 1.0
    for index in reversed(order):
        moved[index] = min(moved[index], ceiling)
        ceiling = moved[index] - gap
    return moved
