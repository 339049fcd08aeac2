"""The views of a summary that every report shows."""

from collections import Counter
from typing import NamedTuple

from ..inputs.quoting import count, shorten
from ..metrics.aggregate import LOWER_IS_BETTER, WEBMAINBENCH
from ..probes.faults import FAULTS
from ..run.results import FAILING, VERDICTS, CaseResult
from ..settings.expressions import parse_gate
from .standings import standings
from .summary import Duel, Summary, by_tag, count_verdicts

_HEADLINES = (
    *("olmocr_score", "snippet_f1", "overall", "parsebench_overall", "retrieval_recall", "url_recall"),
    *("field_accuracy", "required_text_recall", "rule_pass_rate"),
)
_FEWEST_FOR_AN_INTERVAL = 5


class Cause(NamedTuple):
    text: str
    status: str
    kind: str
    cases: list[CaseResult]
    example: str

    @property
    def pages(self) -> int:
        """A page counts once, however many extractors have the fault."""
        return len({case.nodeid for case in self.cases})

    def labels(self, summary: Summary) -> list[str]:
        return list(dict.fromkeys(label(case, summary) for case in self.cases))

    @property
    def search(self) -> str:
        """The text that finds these cases, beside their kind."""
        return "" if "one-off" in self.text or self.kind in ("extract", "threshold") else self.text


def label(case: CaseResult, summary: Summary) -> str:
    return f"{case.name} ({case.extractor})" if len(summary.extractors) > 1 else case.name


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


def figure(metric: str, value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.1f}" if metric.endswith("_ms") else f"{value:g}" if metric in LOWER_IS_BETTER else f"{value:.4f}"


def verdict_counts(summary: Summary) -> dict[str, int]:
    return count_verdicts(summary.cases)


def is_failing(case: CaseResult) -> bool:
    return any(check.outcome in FAILING for check in case.checks)


def worst_first(summary: Summary) -> list[CaseResult]:
    metric = headline(summary) or ""
    return sorted(
        summary.cases,
        key=lambda it: (not it.error, not is_failing(it), VERDICTS.index(it.verdict), it.metrics.get(metric, 1)),
    )


def causes(summary: Summary) -> list[Cause]:
    """What is newly wrong or changed, the most widespread first. One-off causes of a kind are taken together."""
    grouped: dict[tuple[str, str, str], Cause] = {}

    def add(status: str, kind: str, text: str, cases: list[CaseResult], example: str) -> None:
        grouped.setdefault((status, kind, text), Cause(text, status, kind, [], example)).cases.extend(cases)

    for case in summary.cases:
        if case.error:
            add("error", "extract", shorten(case.error.partition("\n")[0], 120), [case], "")
        firsts = {(note.status, note.kind, note.cause): note for note in reversed(case.findings)}
        for note in reversed(firsts.values()):
            if note.status in ("new", "changed"):
                add(note.status, note.kind, note.cause, [case], note.message)
        for check in case.checks:
            if check.type == "threshold" and check.outcome == "failed":
                add("new", check.type, f"{check.name} missed", [case], check.message)
    singles = Counter((cause.status, cause.kind) for cause in grouped.values() if len(cause.cases) == 1)
    for key, cause in list(grouped.items()):
        if len(cause.cases) == 1 and singles[key[:2]] > 3:
            del grouped[key]
            add(
                *key[:2],
                f"{singles[key[:2]]} one-off {'errors' if cause.status == 'error' else f'{cause.kind} findings'}",
                cause.cases,
                cause.example or cause.text,
            )
    statuses = ("error", "new", "changed")
    return sorted(grouped.values(), key=lambda it: (statuses.index(it.status), "one-off" in it.text, -it.pages))


def spread(cause: Cause) -> str:
    return f"{cause.text} on {count(cause.pages, 'page')}"


def headline_duels(summary: Summary) -> list[Duel]:
    metric = headline(summary)
    return [duel for duel in summary.comparisons if duel.metric == metric]


def judgement(duel: Duel) -> str:
    if duel.wins + duel.losses + duel.ties < _FEWEST_FOR_AN_INTERVAL:
        return "too few cases"
    return f"{duel.first} leads" if duel.low > 0 else f"{duel.second} leads" if duel.high < 0 else "within noise"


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


def some(names: list[str], most: int = 3) -> str:
    return ", ".join(
        name if len(name) <= 32 else f"{name[:12]}…" if name.isalnum() else shorten(name, 32) for name in names[:most]
    ) + (f" and {len(names) - most} more" if len(names) > most else "")


def healings(summary: Summary) -> list[str]:
    return [
        f"{label(case, summary)}: the field {it.name} was healed from {it.original!r} to {it.healed!r}"
        for case in summary.cases
        for it in case.healed
    ]
