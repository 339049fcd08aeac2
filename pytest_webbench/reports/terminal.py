"""The closing summary in the terminal."""

from collections import Counter
from collections.abc import Iterator
from unicodedata import east_asian_width

from ..inputs.quoting import count, printable, shorten
from . import digest, ranking, tables
from .summary import Summary
from .tables import Table

_MOST_CASES = 25
_MOST_CAUSES = 15


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(char) in "WF") for char in text)


def _table(table: Table) -> Iterator[str]:
    if len(table.rows) > 1:
        rows = [[" ".join(cell.split()) for cell in row] for row in table.rows]
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        yield from ("", table.title)
        for row in rows:
            yield (
                "  "
                + "  ".join(
                    cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
                ).rstrip()
            )


def _case_table(summary: Summary) -> Table:
    names = ranking.metric_names(summary)
    shown = [
        name
        for name in dict.fromkeys([ranking.headline(summary), "text_edit", "table_TEDS", "rule_pass_rate"])
        if name in names
    ]
    rows = [["case", "verdict", *shown, "checks"]]
    for case in summary.cases:
        outcomes = Counter(check.outcome for check in case.checks)
        tally = ", ".join(f"{outcomes[it]} {it}" for it in ("error", "failed", "xfailed", "passed") if outcomes[it])
        rows.append(
            [
                shorten(digest.label(case, summary), 40),
                case.verdict,
                *(tables.figure(it, case.metrics.get(it)) for it in shown),
                tally,
            ]
        )
    return Table("Cases", rows)


def _causes(summary: Summary) -> Iterator[str]:
    causes = digest.causes(summary)
    titles = {"error": "Errors", "new": "New findings, by cause", "changed": "Changes that nothing can judge, by cause"}
    for status, title in titles.items():
        if own := [cause for cause in causes if cause.status == status]:
            yield from ("", title)
            for cause in own[:_MOST_CAUSES]:
                yield f"  {digest.spread(cause)}: {tables.some(cause.labels(summary))}"
            yield from [f"  … and {count(len(own) - _MOST_CAUSES, 'more cause')}"] if own[_MOST_CAUSES:] else []


def _next_steps(summary: Summary, command: str) -> Iterator[str]:
    stored = Counter(case.snapshot for case in summary.cases)
    open_cases = [case for case in summary.cases if case.snapshot != "written"]
    waiting = Counter(case.verdict for case in open_cases if not case.error)
    update = command if "--snapshot-update" in command else f"{command} --snapshot-update"
    if stored["written"]:
        yield f"{count(stored['written'], 'snapshot')} written."
    if "--snapshot-update" in command and any(
        not case.error and "snapshot" not in (it.type for it in case.checks) for case in summary.cases
    ):
        yield "No snapshot is written for a case whose `snapshot` check is deselected."
        return
    if stored["refused"] or (waiting["worse"] and not summary.ok):
        refused = f"{count(stored['refused'], 'snapshot')} refused. " if stored["refused"] else ""
        accept = update if "--webbench-accept-worse" in update else f"{update} --webbench-accept-worse"
        yield f"{refused}Fix what is worse, or accept it with: {accept}"
    if waiting["changed"] or waiting["better"]:
        what = " and ".join(f"{waiting[it]} {it}" for it in ("changed", "better") if waiting[it])
        yield f"Lock in the {what} with: {update}"
    elif waiting["new"] and not waiting["worse"]:
        yield f"To fail only on what changes from here on, store snapshots with: {update}"
    if not summary.ok and summary.cases and "--webbench-html" not in command:
        yield "To see each finding in its page, add: --webbench-html=report.html"


def lines(summary: Summary, command: str | None = None, *, every_case: bool = False) -> Iterator[str]:
    """`command` repeats the run; without one, no next step is offered."""
    return map(printable, _lines(summary, command, every_case))


def _lines(summary: Summary, command: str | None, every_case: bool) -> Iterator[str]:
    if summary.cases:
        if every_case or len(summary.cases) <= _MOST_CASES:
            yield from _table(_case_table(summary))
        yield from _table(tables.score_table(summary))
        if (
            len(summary.extractors) > 1
            or len(summary.cases) > _MOST_CASES
            or every_case
            or any(case.hits for case in summary.cases)
        ):
            tags = tables.tag_table(summary)
            yield from _table(tags._replace(rows=tags.rows[: None if every_case else 21]))
        yield from _table(tables.duel_table(summary))
        yield from _table(tables.audit_table(summary))
        if len(summary.extractors) > 1:
            for expense in ("latency_p50_ms", "cost"):
                if best := ranking.frontier(summary, expense):
                    yield f"  Frontier of {ranking.ranked_by(summary)} against {expense}: {', '.join(best)}"
    if healings := digest.healings(summary):
        yield from ("", "Healed selectors", *(f"  {line}" for line in healings))
    if summary.gates:
        several = len(summary.plan.extractors) > 1
        yield from (
            "",
            "Gates",
            *(f"  {it.outcome}: {f'{it.extractor}: ' * several}{it.message}" for it in summary.gates),
        )
    yield ""
    for name, extractor in summary.extractors.items():
        verdicts = ", ".join(f"{number} {verdict}" for verdict, number in extractor.verdicts.items())
        known = sum(
            check.outcome == "xfailed" for case in summary.cases if case.extractor == name for check in case.checks
        )
        whose = f"{name}: " if len(summary.extractors) > 1 else ""
        yield f"{whose}{count(extractor.cases, 'case')}: {verdicts}" + (
            f"; {count(known, 'known failure')}" if known else ""
        )
    for reason, number in Counter(summary.plan.skipped.values()).items():
        yield f"{count(number, 'case')} left out: {reason}"
    yield from _causes(summary)
    yield from summary.notices
    yield from (f"ERROR: {problem}" for problem in summary.problems)
    if command and (steps := list(_next_steps(summary, command))):
        yield from ("", *steps)
