"""Which metric leads a report, and the order of the extractors by it."""

from ..metrics.aggregate import LOWER_IS_BETTER, WEBMAINBENCH
from ..settings.expressions import parse_gate
from .summary import Summary

_HEADLINES = (
    *("olmocr_score", "snippet_f1", "overall", "parsebench_overall", "retrieval_recall", "url_recall"),
    *("field_accuracy", "required_text_recall", "rule_pass_rate"),
)


def metric_names(summary: Summary) -> list[str]:
    names = dict.fromkeys(name for extractor in summary.extractors.values() for name in extractor.metrics)
    first = [name for name in ("overall", *WEBMAINBENCH) if name in names]
    return sorted(dict.fromkeys([*first, *names]), key=lambda name: (name in LOWER_IS_BETTER, name == "success_rate"))


def headline(summary: Summary) -> str | None:
    """The metric that ranks extractors and cases: the first that is gated, or the broadest that there is."""
    names = [name for name in metric_names(summary) if name not in LOWER_IS_BETTER]
    gated = [parse_gate(gate.expression).metric for gate in summary.gates]
    return next((name for name in (*gated, *_HEADLINES, *names) if name in names), None)


def ranking(summary: Summary) -> list[str]:
    """Best first, then those that took no part in the comparison."""
    return list(dict.fromkeys([*ranked(summary), *summary.extractors]))


def ranked(summary: Summary) -> list[str]:
    return list(summary.leaderboard.scores if summary.leaderboard else summary.extractors)


def ranked_by(summary: Summary) -> str:
    """The name of the ranking statistic. A run's own figure of that metric may be pooled, or a mean of other means."""
    return f"mean {headline(summary)}"


def trade_offs(summary: Summary, expense: str) -> list[tuple[float, float, str]]:
    """Each ranked extractor's expense, score and name, cheapest first."""
    points = []
    for name, score in summary.leaderboard.scores.items() if summary.leaderboard else ():
        if expense in (metrics := summary.extractors[name].metrics):
            points.append((metrics[expense], score, name))
    return sorted(points)


def frontier(summary: Summary, expense: str) -> list[str]:
    """The extractors that no other beats on both the ranking statistic and this expense, cheapest first."""
    points = trade_offs(summary, expense)
    names = []
    for cost, score, name in points:
        as_good = [point for point in points if point[0] <= cost and point[1] >= score]
        if all(point[:2] == (cost, score) for point in as_good):
            names.append(name)
    return names
