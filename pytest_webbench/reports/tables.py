"""The tables that the terminal, Markdown and HTML reports share, as rows of text."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..diff import KINDS
from ..diff.records import NOT_IN_SOURCE
from ..faults.fidelity import METRICS as FIDELITY_METRICS
from ..inputs.quoting import count, list_some, shorten
from ..metrics.aggregate import LOWER_IS_BETTER
from ..probes.audit import FAULTS
from ..rules import RULES
from ..run.checklist import EXTRACT, ROBUSTNESS, SNAPSHOT, THRESHOLD
from ..run.results import CaseResult, Check
from .groups import by_tag, count_verdicts
from .ranking import (
    all_extractors,
    aspect_standings,
    common_cases,
    has_too_few_cases,
    headline,
    metric_names,
    ranked,
    ranked_by,
    standings,
    winner,
)
from .summary import Duel, Group, Summary

_NAME_WIDTH = 32  # in a list of names, a longer one is shortened
_HASH_WIDTH = 12  # to this, if it looks like a hash, whose end would tell nothing
_NAMES_IN_A_LINE = 3  # further ones are only counted
ABSENT_VALUES = "Values that the source does not have, which fail nothing"
_MOST_ABSENT = 10  # further ones are only counted
NAMES_IN_A_CELL = 2
_MEASURED_CASES = {  # by `FidelityCases.only`
    "differ": "only outputs that differ",
    "new": "only new outputs",
    "both": "only outputs that differ or are new",
    "asked": "not all were measured",
}


class TextTable(NamedTuple):
    """A titled table of text cells. Reports leave out one that has no rows."""

    title: str
    header: list[str]
    rows: list[list[str]]


def case_label(case: CaseResult, summary: Summary) -> str:
    """Return a case's name, with its extractor's where the run has several."""
    if len(summary.extractors) > 1:
        return f"{case.name} ({case.extractor})"
    return case.name


def verdict_tally(cases: list[CaseResult]) -> str:
    """Return a text such as `1 error, 3 worse (2 with a net gain), 40 same`."""
    gains = sum(case.has_net_gain for case in cases)
    parts = []
    for verdict, number in count_verdicts(cases).items():
        part = count(number, "error") if verdict == "error" else f"{number} {verdict}"
        parts.append(f"{part} ({gains} with a net gain)" if verdict == "worse" and gains else part)
    return ", ".join(parts)


def flaky_causes(summary: Summary) -> list[str]:
    """Return a line for each cause of differences that came and went among tries, the most frequent first."""
    times: Counter[str] = Counter()
    pages: Counter[str] = Counter()
    for case in summary.cases:
        times.update(case.flaky)
        pages.update(case.flaky.keys())
    return [
        f"{cause}: {count(number, 'time')} on {count(pages[cause], 'page')}" for cause, number in times.most_common()
    ]


def absent_values(summary: Summary, *, every_value: bool = False) -> list[str]:
    """Return a line for each value of a new record that its source lacks. The first of each field come first."""
    turns: Counter[str] = Counter()
    lines = []
    for case in summary.cases:
        for note in case.findings:
            if note.cause == NOT_IN_SOURCE:
                turns[note.label] += 1
                lines.append((turns[note.label], f"{case_label(case, summary)}: {note.message}"))
    if not lines:
        return []
    shown = [line for _, line in sorted(lines, key=lambda entry: entry[0])][: None if every_value else _MOST_ABSENT]
    more = sum(case.values.absent for case in summary.cases if case.values) - len(shown)
    return [*shown, f"… and {more:,} more"] if more > 0 else shown


def healings(summary: Summary) -> list[str]:
    """Return a line for each selector that had to be repaired."""
    lines = []
    for case in summary.cases:
        for healing in case.healed:
            change = f"from {healing.original!r} to {healing.healed!r}"
            lines.append(f"{case_label(case, summary)}: the field {healing.name} was healed {change}")
    return lines


def case_names(summary: Summary) -> dict[str, str]:
    """Return the name of each case, by its node id."""
    return {case.nodeid: case.name for case in summary.cases}


def score_table(summary: Summary) -> TextTable:
    """Return a row for each metric and a column for each extractor, best first, and the numbers of cases."""
    names = all_extractors(summary)
    groups = [summary.extractors[name] for name in names]
    title = "Scores"
    rows = []
    if board := summary.leaderboard:
        title = f"Leaderboard, by {ranked_by(summary)} over the same cases"
        figures = [figure(board.metric, board.scores.get(name)) for name in names]
        rows.append([ranked_by(summary), *figures, str(board.cases)])
    for metric in metric_names(summary):
        figures = [figure(metric, group.metrics.get(metric)) for group in groups]
        rows.append([metric, *figures, _cases_cell(metric, groups)])
    faults = {
        "errors": [group.errors for group in groups],
        "empty outputs": [group.empty for group in groups],
        "no witness": [group.fidelity_cases.no_witness if group.fidelity_cases else 0 for group in groups],
    }
    for fault, numbers in faults.items():
        if any(numbers):
            most_cases = max(group.cases for group in groups)
            rows.append([fault, *map(str, numbers), str(most_cases)])
    columns = names if len(names) > 1 else ["value"]
    table = TextTable(title, ["metric", *columns, "cases"], rows)
    for name, group in zip(names, groups, strict=True):
        prefix = f"{name} " if len(names) > 1 else ""
        _add_change_columns(table, [(row[0], group) for row in rows], prefix)
    return table


def _cases_cell(metric: str, groups: Sequence[Group]) -> str:
    """Return the number of cases behind each group's figure, and which they are if only some were measured."""
    sizes = "/".join(dict.fromkeys(str(group.applied_to.get(metric, 0)) for group in groups))
    if metric not in FIDELITY_METRICS:
        return sizes
    sorts = {group.fidelity_cases.only for group in groups if group.fidelity_cases}
    remarks = [remark for only, remark in _MEASURED_CASES.items() if only in sorts]
    if sorts == {None} and not all(group.fidelity_cases for group in groups):  # all of one extractor, none of another
        remarks = [_MEASURED_CASES["asked"]]
    return f"{sizes} ({'; '.join(remarks)})" if remarks else sizes


def _add_change_columns(table: TextTable, subjects: list[tuple[str, Group]], prefix: str = "") -> None:
    """Add columns for the figures before, if any differs. `subjects` has each row's metric and group.

    Where only some cases have a snapshot, or an output has lost a score, the row's own figure is over other cases. Then the
    one after is given too.
    """
    changes = [_change_cells(metric, group) for metric, group in subjects]
    changed = [subject for subject, change in zip(subjects, changes, strict=True) if change]
    if not changed:
        return
    columns = ["before", "change"]
    if any(_is_over_other_cases(metric, group) for metric, group in changed):
        columns = ["before", "after", "change", "compared"]
    table.header.extend(prefix + column for column in columns)
    for row, change in zip(table.rows, changes, strict=True):
        row.extend(change.get(column, "") for column in columns)


def _is_over_other_cases(metric: str, group: Group) -> bool:
    """Whether a group's own figure covers other cases than its figures before and after."""
    return group.compared < group.cases or group.after.get(metric) != group.metrics.get(metric)


def _change_cells(metric: str, group: Group) -> dict[str, str]:
    """Return the cells that tell how a figure has changed, by column; none if it would be shown as it was."""
    if metric not in group.before:
        return {}
    before, after = group.before[metric], group.after.get(metric)
    cells = {"before": figure(metric, before), "after": figure(metric, after), "compared": str(group.compared)}
    if metric in FIDELITY_METRICS and group.fidelity_cases:
        cells["compared"] = str(group.fidelity_cases.compared)
    if cells["before"] == cells["after"]:
        return {}
    if after is not None:
        sign = "+" if after > before else "-"
        cells["change"] = sign + figure(metric, abs(after - before))
    return cells


def tag_table(summary: Summary) -> TextTable:
    """Return the headline metric for each tag. Several extractors are compared on the cases that all have."""
    metric = headline(summary) or ""
    names = ranked(summary)
    rows = []
    if len(names) == 1:
        groups = summary.extractors[names[0]].by_tag
        for tag, group in groups.items():
            rows.append([tag, figure(metric, group.metrics.get(metric)), str(group.cases)])
        table = TextTable(f"{metric} by tag", ["tag", metric, "cases"], rows)
        _add_change_columns(table, [(metric, group) for group in groups.values()])
        return table
    for tag, cases in by_tag(summary.cases).items():
        if board := standings(cases, names, metric):
            figures = [figure(metric, board.scores[name]) for name in names]
            rows.append([tag, *figures, str(board.cases)])
    return TextTable(f"{ranked_by(summary)} by tag", ["tag", *names, "cases"], rows)


def duel_table(summary: Summary) -> TextTable:
    """Return a row for each pair of extractors, compared on the headline metric."""
    metric = headline(summary)
    rows = [_duel_row(duel) for duel in summary.comparisons if duel.metric == metric]
    return TextTable(
        f"{metric} case by case", ["pair", "wins", "losses", "ties", "difference", "95% interval", ""], rows
    )


def _duel_row(duel: Duel) -> list[str]:
    return [
        f"{duel.first} vs {duel.second}",
        str(duel.wins),
        str(duel.losses),
        str(duel.ties),
        f"{duel.difference:+.4f}",
        f"{duel.low:+.4f} to {duel.high:+.4f}",
        _duel_conclusion(duel),
    ]


def _duel_conclusion(duel: Duel) -> str:
    if name := winner(duel):
        return f"{name} leads"
    return "too few cases" if has_too_few_cases(duel) else "within noise"


def aspect_table(summary: Summary) -> TextTable:
    """Return a row for each compared extractor, best first, with its mean in each aspect."""
    boards = aspect_standings(summary) if summary.leaderboard else {}
    rows = []
    for name in ranked(summary) if boards else ():
        rows.append([name, *(figure(board.metric, board.scores[name]) for board in boards.values())])
    header = [f"{aspect} ({count(board.cases, 'case')})" for aspect, board in boards.items()]
    return TextTable("By aspect, over the same cases", ["extractor", *header], rows)


def rule_type_table(summary: Summary) -> TextTable:
    """Return a row for each type of rule, with the share of its rules that each compared extractor passes."""
    names = ranked(summary) if summary.leaderboard else []
    passed: Counter[tuple[str, str]] = Counter()
    run: Counter[tuple[str, str]] = Counter()
    for results in common_cases(summary.cases, names):
        for case in results:
            for check in _rule_checks(case):
                if check.score is not None:  # the rule applies
                    run[check.type, case.extractor] += 1
                    passed[check.type, case.extractor] += check.outcome == "passed"
    rows = []
    for rule_type in sorted({rule_type for rule_type, _ in run}):
        rules = max(run[rule_type, name] for name in names)
        rows.append([rule_type, *(f"{passed[rule_type, name] / rules:.1%}" for name in names), str(rules)])
    return TextTable("Rules passed, by type", ["type", *names, "rules"], rows)


def _rule_checks(case: CaseResult) -> list[Check]:
    """Return the checks of a case's rules. Only without a reference can a rule have the name of a kind, as `order`."""
    has_reference = any(check.type in KINDS and check.type not in RULES for check in case.checks)
    others = {EXTRACT, SNAPSHOT, ROBUSTNESS, *(KINDS if has_reference else ())}
    return [check for check in case.checks if check.name not in others and check.type != THRESHOLD]


def extractor_specs(summary: Summary) -> dict[str, str]:
    """Return the tool behind each extractor's name, as the settings spell it."""
    specs = {case.extractor: case.spec for case in summary.cases}
    return {name: specs.get(name) or summary.plan.extractors.get(name, name) for name in all_extractors(summary)}


def audit_table(summary: Summary) -> TextTable:
    """Return for each kind of injected fault how often the suite caught it, and what would catch the rest."""
    rows = []
    for name, fault in FAULTS.items():
        tried = [case for case in summary.cases if name in case.audit]
        if not tried:
            continue
        uncaught = [case for case in tried if not case.audit[name]]
        missed = [case_label(case, summary) for case in uncaught]
        caught = len(tried) - len(missed)
        advice = ""
        if any(case.verdict == "new" for case in uncaught):
            advice = fault.advice
        elif uncaught:
            advice = "they have snapshots, so see what `skip` and `mask` hide"
        rows.append(
            [name, f"{caught}/{len(tried)}", f"{caught / len(tried):.0%}", list_names(missed, NAMES_IN_A_CELL), advice]
        )
    header = ["fault", "caught", "share", "let through by", "what to add"]
    return TextTable("Audit: injected faults that the suite caught", header, rows)


def figure(metric: str, value: float | None) -> str:
    """Format a value with the precision that suits its metric: a time, a cost or count, or a score."""
    if value is None:
        return "-"
    if metric.endswith("_ms"):
        return f"{value:,.1f}"
    if metric in LOWER_IS_BETTER:
        return f"{value:g}"
    return f"{value:.4f}"


def list_names(names: list[str], most: int = _NAMES_IN_A_LINE) -> str:
    """Return the first names, shortened, and the number of the rest, such as `intro, pricing and 4 more`."""
    return list_some(names, most, _short_name)


def _short_name(name: str) -> str:
    if len(name) > _NAME_WIDTH and name.isalnum():
        return f"{name[:_HASH_WIDTH]}…"
    return shorten(name, _NAME_WIDTH)
