"""Which metric leads a report, and the order of the extractors by it."""

from typing import NamedTuple

from ..metrics.aggregate import LOWER_IS_BETTER, WEBMAINBENCH
from ..settings.expressions import parse_gate
from .summary import Summary

EXPENSES = ("latency_p50_ms", "cost")  # what a better score is weighed against

# The metrics that sum up a run, the broadest first.
_HEADLINES = (
    "olmocr_score",
    "snippet_f1",
    "overall",
    "parsebench_overall",
    "retrieval_recall",
    "url_recall",
    "field_accuracy",
    "required_text_recall",
    "rule_pass_rate",
)


class TradeOff(NamedTuple):
    expense: float
    score: float
    extractor: str

    def beats(self, other: "TradeOff") -> bool:
        """Whether this is as good on both counts, and better on one."""
        is_as_good = self.expense <= other.expense and self.score >= other.score
        return is_as_good and (self.expense < other.expense or self.score > other.score)


def metric_names(summary: Summary) -> list[str]:
    """The run's metrics as reports list them: WebMainBench's, the other scores, `success_rate`, then the expenses."""
    measured: list[str] = []
    for extractor in summary.extractors.values():
        measured += extractor.metrics
    leading = [name for name in ("overall", *WEBMAINBENCH) if name in measured]
    names = dict.fromkeys([*leading, *measured])
    return sorted(names, key=lambda name: (name in LOWER_IS_BETTER, name == "success_rate"))


def headline(summary: Summary) -> str | None:
    """The metric that ranks extractors and cases: the first that is gated, or the broadest that there is."""
    names = [name for name in metric_names(summary) if name not in LOWER_IS_BETTER]
    gated = [parse_gate(gate.expression).metric for gate in summary.gates]
    for name in (*gated, *_HEADLINES, *names):
        if name in names:
            return name
    return None


def all_extractors(summary: Summary) -> list[str]:
    """Best first, then those that took no part in the comparison."""
    return list(dict.fromkeys([*ranked(summary), *summary.extractors]))


def ranked(summary: Summary) -> list[str]:
    """The extractors on the leaderboard, best first. Without a leaderboard, all of them."""
    if summary.leaderboard:
        return list(summary.leaderboard.scores)
    return list(summary.extractors)


def ranked_by(summary: Summary) -> str:
    """The name of the ranking statistic. A run's own figure of that metric may be pooled, or a mean of other means."""
    return f"mean {headline(summary)}"


def trade_offs(summary: Summary, expense: str) -> list[TradeOff]:
    """One for each extractor on the leaderboard that has this expense, cheapest first."""
    if not summary.leaderboard:
        return []
    offers = []
    for name, score in summary.leaderboard.scores.items():
        metrics = summary.extractors[name].metrics
        if expense in metrics:
            offers.append(TradeOff(metrics[expense], score, name))
    return sorted(offers)


def frontier(summary: Summary, expense: str) -> list[str]:
    """The extractors that no other beats on both the ranking statistic and this expense, cheapest first."""
    offers = trade_offs(summary, expense)
    names = []
    for offer in offers:
        if not any(other.beats(offer) for other in offers):
            names.append(offer.extractor)
    return names
