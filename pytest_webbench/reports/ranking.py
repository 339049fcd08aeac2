"""Comparing extractors: the metric that ranks them, their means over the same cases, and which leads are real."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from ..faults.fidelity import METRICS as FIDELITY_METRICS
from ..metrics.aggregate import LOWER_IS_BETTER, WEBMAINBENCH, mean
from ..run.results import CHECKED_SHARE, TIE, CaseResult
from ..settings.expressions import parse_gate
from .summary import Duel, Standings, Summary

CaseResults = Sequence[CaseResult]  # the results of one case, by each extractor in turn
_RESAMPLES = 2000
_RESAMPLES_AT_ONCE = 100  # resamples that are in memory together
FEWEST_FOR_AN_INTERVAL = 5  # on fewer cases, no extractor is said to lead
_QUANTILES = (0.025, 0.975)  # the ends of the 95% interval
_DECIMALS = 9  # further ones differ from machine to machine
EXPENSES = ("latency_p50_ms", "cost")  # what a better score is weighed against
_NOT_QUALITIES = (*LOWER_IS_BETTER, CHECKED_SHARE)  # a higher figure is no better output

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
FIDELITY_ASPECTS = {
    "text": "text_fidelity",
    "order": "order_fidelity",
    "tables": "table_fidelity",
    "headings": "heading_fidelity",
    "markup": "markup_fidelity",
}
_REFERENCE_ASPECTS = {"text": "text_edit", "tables": "table_TEDS", "code": "code_edit", "formulas": "formula_edit"}


def compared_extractors(cases: list[CaseResult], extractors: list[str]) -> list[str]:
    """Return the extractors to compare: where folders have different ones, the set that shares the most cases."""
    by_case: dict[str, set[str]] = {}
    for case in cases:
        by_case.setdefault(case.nodeid, set()).add(case.extractor)
    extractor_sets = Counter(frozenset(names) for names in by_case.values() if len(names) > 1)
    if not extractor_sets:
        return []
    commonest, _ = extractor_sets.most_common(1)[0]
    return [name for name in extractors if name in commonest]


def common_cases(cases: list[CaseResult], extractors: list[str]) -> list[CaseResults]:
    """Return the results of each case that all of these extractors ran."""
    by_case: dict[str, dict[str, CaseResult]] = {}
    for case in cases:
        if case.extractor in extractors:
            by_case.setdefault(case.nodeid, {})[case.extractor] = case
    common: list[CaseResults] = []
    for results in by_case.values():
        if len(results) == len(extractors):
            common.append([results[name] for name in extractors])
    return common


def _score(case: CaseResult, metric: str) -> float | None:
    """Return a case's score. An error or an empty output scores 0, so that a hard case stays in the comparison."""
    if metric not in case.metrics and (case.error or case.empty):
        return 0.0
    return case.metrics.get(metric)


def case_scores(common: list[CaseResults], metric: str) -> list[list[float]]:
    """Return the extractors' scores for each case on which all of them have one."""
    rows = []
    for results in common:
        if not any(metric in case.metrics for case in results):
            continue
        scores = []
        for case in results:
            score = _score(case, metric)
            if score is not None:
                scores.append(score)
        if len(scores) == len(results):
            rows.append(scores)
    return rows


def standings(cases: list[CaseResult], extractors: list[str], metric: str) -> Standings | None:
    """Return the extractors' means, best first; None if there is no case that all of them have a score for."""
    rows = case_scores(common_cases(cases, extractors), metric)
    if not rows:
        return None
    means = {}
    for index, name in enumerate(extractors):
        means[name] = mean(row[index] for row in rows)
    best_first = sorted(means, key=lambda name: -means[name])
    return Standings(metric, len(rows), {name: means[name] for name in best_first})


def duels(cases: list[CaseResult], extractors: list[str], left_out: Collection[str] = ()) -> list[Duel]:
    """Compare each pair of extractors case by case, on each metric where more is better but those `left_out`."""
    common = common_cases(cases, extractors)
    all_duels = []
    by_size: dict[int, list[tuple[Duel, list[float]]]] = {}  # duels on equally many cases are resampled together
    for metric in dict.fromkeys(chain.from_iterable(case.metrics for case in cases)):
        rows = case_scores(common, metric)
        if metric in _NOT_QUALITIES or metric in left_out or not rows:
            continue
        for first, second in combinations(range(len(extractors)), 2):
            leads = [row[first] - row[second] for row in rows]
            duel = _duel(metric, extractors[first], extractors[second], leads)
            all_duels.append(duel)
            by_size.setdefault(len(leads), []).append((duel, leads))
    for group in by_size.values():
        intervals = bootstrap_intervals([leads for _, leads in group])
        for (duel, _), interval in zip(group, intervals, strict=True):
            duel.low, duel.high = interval
    return all_duels


def _duel(metric: str, first: str, second: str, leads: list[float]) -> Duel:
    """Return a comparison without its interval. `leads` has each case's first score minus its second."""
    wins = sum(lead > TIE for lead in leads)
    losses = sum(lead < -TIE for lead in leads)
    ties = len(leads) - wins - losses
    return Duel(metric, first, second, wins, losses, ties, difference=mean(leads), low=0, high=0)


def bootstrap_intervals(samples: list[list[float]]) -> list[list[float]]:
    """Return the 95% interval of the mean of each of these equally long samples, bootstrapped with a fixed seed."""
    import numpy as np  # most runs never need it

    size = len(samples[0])
    columns = np.array(samples).T
    random = np.random.default_rng(0)
    means = []
    for _ in range(_RESAMPLES // _RESAMPLES_AT_ONCE):
        times_drawn = random.multinomial(size, np.full(size, 1 / size), _RESAMPLES_AT_ONCE)
        means.append(times_drawn.astype(float) @ columns / size)
    ends = np.quantile(np.concatenate(means), _QUANTILES, axis=0)
    intervals: list[list[float]] = ends.T.round(_DECIMALS).tolist()
    return intervals


def has_too_few_cases(duel: Duel) -> bool:
    return duel.wins + duel.losses + duel.ties < FEWEST_FOR_AN_INTERVAL


def winner(duel: Duel) -> str | None:
    """Return the extractor that has the whole interval on its side, if any has."""
    if has_too_few_cases(duel):
        return None
    if duel.low > 0:
        return duel.first
    return duel.second if duel.high < 0 else None


def figure_of(summary: Summary, extractor: str) -> float | None:
    """Return the one figure that stands for an extractor: that of the leaderboard, if the run has one."""
    if summary.leaderboard:
        return summary.leaderboard.scores.get(extractor)
    return summary.extractors[extractor].metrics.get(headline(summary) or "")


def score_intervals(summary: Summary) -> dict[str, tuple[float, float]]:
    """Return the 95% interval of each figure on the leaderboard."""
    if not summary.leaderboard:
        return {}
    names = list(summary.leaderboard.scores)
    rows = case_scores(common_cases(summary.cases, names), summary.leaderboard.metric)
    intervals = bootstrap_intervals([list(column) for column in zip(*rows, strict=True)])
    return {name: (low, high) for name, (low, high) in zip(names, intervals, strict=True)}


def aspect_standings(summary: Summary) -> dict[str, Standings]:
    """Return the standings in each aspect that the run has a metric for, by the aspect's name."""
    usable = set(metric_names(summary)) - set(partial_metrics(summary))
    by_fidelity = headline(summary) in FIDELITY_METRICS or not usable.intersection(_REFERENCE_ASPECTS.values())
    boards = {}
    for aspect, metric in (FIDELITY_ASPECTS if by_fidelity else _REFERENCE_ASPECTS).items():
        if metric in usable and (board := standings(summary.cases, ranked(summary), metric)):
            boards[aspect] = board
    return boards


class TradeOff(NamedTuple):
    """An extractor's score on the leaderboard, and the time or cost that it takes."""

    expense: float
    score: float
    extractor: str

    def beats(self, other: "TradeOff") -> bool:
        """Whether this is as good on both counts, and better on one."""
        is_as_good = self.expense <= other.expense and self.score >= other.score
        return is_as_good and (self.expense < other.expense or self.score > other.score)


def metric_names(summary: Summary) -> list[str]:
    """Return the run's metrics in the reports' order: WebMainBench's, other scores, fidelity, `success_rate`, expenses."""
    measured: list[str] = []
    for extractor in summary.extractors.values():
        measured += extractor.metrics
    leading = [name for name in ("overall", *WEBMAINBENCH) if name in measured]
    others = [name for name in measured if name not in FIDELITY_METRICS]
    fidelity = [name for name in ("fidelity", *FIDELITY_METRICS) if name in measured]
    names = dict.fromkeys([*leading, *others, *fidelity])
    return sorted(names, key=lambda name: (name in LOWER_IS_BETTER, name == "success_rate"))


def partial_metrics(summary: Summary) -> list[str]:
    """Return the ungated fidelity metrics, if only some outputs have them, such as those that differ.

    Each extractor's figures are then over other cases, so they sum up no run and rank nothing.
    """
    counts = [group.fidelity_cases for group in summary.extractors.values()]
    if not any(counts) or all(counted and not counted.only for counted in counts):
        return []
    gated = _gated_metrics(summary)
    return [name for name in FIDELITY_METRICS if name not in gated]


def _gated_metrics(summary: Summary) -> list[str]:
    return [parse_gate(gate.expression).metric for gate in summary.gates]


def headline(summary: Summary) -> str | None:
    """Return the metric that ranks extractors and cases.

    That is the first that is gated, or else `fidelity` for a user's own files, or else the broadest.
    """
    unfit = {*_NOT_QUALITIES, *partial_metrics(summary)}
    names = [name for name in metric_names(summary) if name not in unfit]
    gives_text = any(group.metrics.get("fidelity") for group in summary.extractors.values())  # not only fields
    own = ["fidelity"] if gives_text and not any(case.is_from_benchmark for case in summary.cases) else []
    for name in (*_gated_metrics(summary), *own, *_HEADLINES, *names):
        if name in names:
            return name
    return None


def all_extractors(summary: Summary) -> list[str]:
    """Return every extractor: those on the leaderboard, best first, and then the others."""
    return list(dict.fromkeys([*ranked(summary), *summary.extractors]))


def ranked(summary: Summary) -> list[str]:
    """Return the extractors on the leaderboard, best first; without a leaderboard, all of them."""
    if summary.leaderboard:
        return list(summary.leaderboard.scores)
    return list(summary.extractors)


def ranked_by(summary: Summary) -> str:
    """Return the name of the ranking statistic, such as `mean overall`.

    It differs from the run's own figure of that metric, which may be pooled, or a mean of other means.
    """
    return f"mean {headline(summary)}"


def trade_offs(summary: Summary, expense: str) -> list[TradeOff]:
    """Return the score and expense of each extractor on the leaderboard that has this expense, cheapest first.

    One that gave no output at all is left out, since failing is quick and cheap.
    """
    if not summary.leaderboard:
        return []
    points = []
    for name, score in summary.leaderboard.scores.items():
        group = summary.extractors[name]
        if expense in group.metrics and group.errors + group.empty < group.cases:
            points.append(TradeOff(group.metrics[expense], score, name))
    return sorted(points)


def frontier(summary: Summary, expense: str) -> list[str]:
    """Return the extractors that no other beats on both the ranking statistic and this expense, cheapest first."""
    points = trade_offs(summary, expense)
    names = []
    for point in points:
        if not any(other.beats(point) for other in points):
            names.append(point.extractor)
    return names
