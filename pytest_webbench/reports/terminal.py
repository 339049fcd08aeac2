"""The closing summary in the terminal."""

from collections import Counter
from collections.abc import Iterator
from unicodedata import east_asian_width

from ..inputs.quoting import count, one_line, printable, shorten
from ..run.results import CaseResult
from . import digest, ranking, tables
from .summary import Summary
from .tables import Table

_MOST_CASES = 25  # a larger run lists its cases only with -v
_MOST_TAGS = 20  # further ones are shown only with -v
_MOST_CAUSES = 15  # under each title; further ones are only counted
_NAME_WIDTH = 40  # past this, the middle of a case's name is left out
_CASE_METRICS = ("text_edit", "table_TEDS", "rule_pass_rate")  # shown for each case, after the headline
_CAUSE_TITLES = {
    "error": "Errors",
    "new": "New findings, by cause",
    "changed": "Changes that nothing can judge, by cause",
}
_UPDATE_FLAG = "--snapshot-update"


def lines(summary: Summary, command: str | None = None, *, every_case: bool = False) -> Iterator[str]:
    """The summary as lines that are safe to print. `command` repeats the run; without one, no next step is offered."""
    return map(printable, _lines(summary, command, every_case))


def _lines(summary: Summary, command: str | None, every_case: bool) -> Iterator[str]:
    if summary.cases:
        for table in _tables(summary, every_case):
            yield from _section(table.title, _aligned(table))
        yield from _frontiers(summary)
    yield from _section("Healed selectors", digest.healings(summary))
    yield from _section("Gates", _gates(summary))
    yield ""
    yield from _totals(summary)
    yield from _causes(summary)
    yield from summary.notices
    for problem in summary.problems:
        yield f"ERROR: {problem}"
    if command and (steps := list(_next_steps(summary, command))):
        yield ""
        yield from steps


def _section(title: str, body: list[str]) -> Iterator[str]:
    """A blank line, the title and the indented body; nothing if there is no body."""
    if body:
        yield ""
        yield title
        for line in body:
            yield f"  {line}"


def _tables(summary: Summary, every_case: bool) -> Iterator[Table]:
    """A small run is shown case by case. Tags are shown for a large run, a comparison or a search benchmark."""
    is_large = len(summary.cases) > _MOST_CASES
    if every_case or not is_large:
        yield _case_table(summary)
    yield tables.score_table(summary)
    if every_case:
        yield tables.tag_table(summary)
    elif is_large or len(summary.extractors) > 1 or any(case.hits for case in summary.cases):
        tags = tables.tag_table(summary)
        yield Table(tags.title, tags.header, tags.rows[:_MOST_TAGS])
    yield tables.duel_table(summary)
    yield tables.audit_table(summary)


def _aligned(table: Table) -> list[str]:
    """The header and the rows, in columns; nothing if there are no rows."""
    if not table.rows:
        return []
    rows = [list(map(one_line, row)) for row in (table.header, *table.rows)]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    aligned = []
    for row in rows:
        cells = [cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        aligned.append("  ".join(cells).rstrip())
    return aligned


def _width(text: str) -> int:
    """The columns that a text takes, where an East Asian character takes two."""
    wide_characters = sum(east_asian_width(character) in "WF" for character in text)
    return len(text) + wide_characters


def _case_table(summary: Summary) -> Table:
    measured = ranking.metric_names(summary)
    wanted = dict.fromkeys([ranking.headline(summary), *_CASE_METRICS])
    metrics = [name for name in wanted if name in measured]
    rows = []
    for case in summary.cases:
        name = shorten(digest.label(case, summary), _NAME_WIDTH)
        figures = [tables.figure(metric, case.metrics.get(metric)) for metric in metrics]
        outcomes = Counter[str](check.outcome for check in case.checks)
        tally = ", ".join(_counted(outcomes, "error", "failed", "xfailed", "passed"))
        rows.append([name, case.verdict, *figures, tally, str(case.words)])
    return Table(
        "Cases", ["case", "verdict", *metrics, "checks", "words" if any(row[-1] for row in rows) else ""], rows
    )


def _counted(counts: Counter[str], *names: str) -> list[str]:
    """Such as `2 failed`, for each of these names that occurs."""
    return [f"{counts[name]} {name}" for name in names if counts[name]]


def _frontiers(summary: Summary) -> Iterator[str]:
    for expense in ranking.EXPENSES:
        if best := ranking.frontier(summary, expense):
            yield f"  Frontier of {ranking.ranked_by(summary)} against {expense}: {', '.join(best)}"


def _gates(summary: Summary) -> list[str]:
    if len(summary.plan.extractors) > 1:
        return [f"{gate.outcome}: {gate.extractor}: {gate.message}" for gate in summary.gates]
    return [f"{gate.outcome}: {gate.message}" for gate in summary.gates]


def _totals(summary: Summary) -> Iterator[str]:
    """A line for each extractor's verdicts, and one for each reason that cases were left out for."""
    known_failures: Counter[str] = Counter()
    for case in summary.cases:
        known_failures[case.extractor] += sum(check.outcome == "xfailed" for check in case.checks)
    for name, extractor in summary.extractors.items():
        line = f"{count(extractor.cases, 'case')}: {digest.verdict_tally(extractor.verdicts)}"
        if len(summary.extractors) > 1:
            line = f"{name}: {line}"
        if known_failures[name]:
            line += f"; {count(known_failures[name], 'known failure')}"
        yield line
    for reason, number in Counter(summary.plan.skipped.values()).items():
        yield f"{count(number, 'case')} left out: {reason}"


def _causes(summary: Summary) -> Iterator[str]:
    all_causes = digest.causes(summary)
    for status, title in _CAUSE_TITLES.items():
        causes = [cause for cause in all_causes if cause.status == status]
        body = [f"{digest.spread(cause)}: {tables.some(cause.labels(summary))}" for cause in causes[:_MOST_CAUSES]]
        if len(causes) > _MOST_CAUSES:
            body.append(f"… and {count(len(causes) - _MOST_CAUSES, 'more cause')}")
        yield from _section(title, body)


def _next_steps(summary: Summary, command: str) -> Iterator[str]:
    """What became of the snapshots, and the commands that the user may want to run next."""
    snapshots = Counter(case.snapshot for case in summary.cases)
    if snapshots["written"]:
        yield f"{count(snapshots['written'], 'snapshot')} written."
    if _UPDATE_FLAG in command and any(map(_lacks_snapshot_check, summary.cases)):
        yield "No snapshot is written for a case whose `snapshot` check is deselected."
        return

    waiting = Counter[str](case.verdict for case in summary.cases if case.snapshot != "written" and not case.error)
    update = _with_flag(command, _UPDATE_FLAG)
    advice = f"Fix what is worse, or accept it with: {_with_flag(update, '--webbench-accept-worse')}"
    if snapshots["refused"]:
        yield f"{count(snapshots['refused'], 'snapshot')} refused. {advice}"
    elif waiting["worse"] and not summary.ok:
        yield advice
    if to_lock_in := _counted(waiting, "changed", "better"):
        yield f"Lock in the {' and '.join(to_lock_in)} with: {update}"
    elif waiting["new"] and not waiting["worse"]:
        yield f"To fail only on what changes from here on, store snapshots with: {update}"
    if not summary.ok and summary.cases and "--webbench-html" not in command:
        yield "To see each finding in its page, add: --webbench-html=report.html"


def _lacks_snapshot_check(case: CaseResult) -> bool:
    return not case.error and not any(check.type == "snapshot" for check in case.checks)


def _with_flag(command: str, flag: str) -> str:
    if flag in command:
        return command
    return f"{command} {flag}"
