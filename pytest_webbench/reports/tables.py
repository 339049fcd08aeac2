"""The tables that the terminal, Markdown and HTML reports share, as rows of text."""

from typing import NamedTuple

from ..inputs.quoting import shorten
from ..metrics.aggregate import LOWER_IS_BETTER
from ..probes.faults import FAULTS
from .digest import label
from .groups import by_tag
from .ranking import headline, metric_names, ranked, ranked_by, ranking
from .standings import standings
from .summary import Duel, Summary

_FEWEST_FOR_AN_INTERVAL = 5


class Table(NamedTuple):
    title: str
    rows: list[list[str]]  # the first is the header


def score_table(summary: Summary) -> Table:
    names = ranking(summary)
    groups = [summary.extractors[name] for name in names]
    rows = [["metric", *(names if len(names) > 1 else ["value"]), "cases"]]
    title = "Scores"
    if board := summary.leaderboard:
        title = f"Leaderboard, by {ranked_by(summary)} over the same cases"
        rows.append(
            [ranked_by(summary), *(figure(board.metric, it) for it in map(board.scores.get, names)), str(board.cases)]
        )
    for metric in metric_names(summary):
        sizes = dict.fromkeys(str(group.applied_to.get(metric, 0)) for group in groups)
        rows.append([metric, *(figure(metric, group.metrics.get(metric)) for group in groups), "/".join(sizes)])
    for fault, numbers in (("errors", [it.errors for it in groups]), ("empty outputs", [it.empty for it in groups])):
        if any(numbers):
            rows.append([fault, *map(str, numbers), str(max(it.cases for it in groups))])
    return Table(title, rows)


def tag_table(summary: Summary) -> Table:
    metric, names = headline(summary) or "", ranked(summary)
    if len(names) == 1:
        rows = [["tag", metric, "cases"]]
        for tag, group in summary.extractors[names[0]].by_tag.items():
            rows.append([tag, figure(metric, group.metrics.get(metric)), str(group.cases)])
        return Table(f"{metric} by tag", rows)
    rows = [["tag", *names, "cases"]]
    for tag, cases in by_tag(summary.cases).items():
        if board := standings(cases, names, metric):
            rows.append([tag, *(figure(metric, board.scores[name]) for name in names), str(board.cases)])
    return Table(f"{ranked_by(summary)} by tag", rows)


def duel_table(summary: Summary) -> Table:
    rows = [["pair", "wins", "losses", "ties", "difference", "95% interval", ""]]
    for it in headline_duels(summary):
        rows.append(
            [
                f"{it.first} vs {it.second}",
                *map(str, (it.wins, it.losses, it.ties)),
                f"{it.difference:+.4f}",
                f"{it.low:+.4f} to {it.high:+.4f}",
                judgement(it),
            ]
        )
    return Table(f"{headline(summary)} case by case", rows)


def headline_duels(summary: Summary) -> list[Duel]:
    metric = headline(summary)
    return [duel for duel in summary.comparisons if duel.metric == metric]


def judgement(duel: Duel) -> str:
    if duel.wins + duel.losses + duel.ties < _FEWEST_FOR_AN_INTERVAL:
        return "too few cases"
    return f"{duel.first} leads" if duel.low > 0 else f"{duel.second} leads" if duel.high < 0 else "within noise"


def audit_table(summary: Summary) -> Table:
    rows = [["fault", "caught", "share", "let through by", "what to add"]]
    for name, fault in FAULTS.items():
        if tried := [case for case in summary.cases if name in case.audit]:
            missed = [label(case, summary) for case in tried if not case.audit[name]]
            caught = len(tried) - len(missed)
            rows.append(
                [
                    name,
                    f"{caught}/{len(tried)}",
                    f"{caught / len(tried):.0%}",
                    some(missed, 2),
                    fault.advice if missed else "",
                ]
            )
    return Table("Audit: injected faults that the suite caught", rows)


def figure(metric: str, value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.1f}" if metric.endswith("_ms") else f"{value:g}" if metric in LOWER_IS_BETTER else f"{value:.4f}"


def some(names: list[str], most: int = 3) -> str:
    return ", ".join(
        name if len(name) <= 32 else f"{name[:12]}…" if name.isalnum() else shorten(name, 32) for name in names[:most]
    ) + (f" and {len(names) - most} more" if len(names) > most else "")
