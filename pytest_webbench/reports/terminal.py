"""The closing summary in the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

from ..inputs.quoting import count, one_line, printable, shorten
from . import ranking, tables
from .answer import CauseSection, answer_of
from .causes import first_line, worst_first
from .summary import Summary
from .tables import TextTable

_UPDATE_FLAG = "--snapshot-update"
_MOST_CASES = 25  # a larger run lists its cases only with -v
_MOST_TAGS = 20  # further ones are shown only with -v
_SCREEN_LINES = 14  # after more lines than this, the answer is given again
_MOST_WORST = 5  # of a large run's worst cases; further ones are only counted
_LINE_WIDTH = 150  # past this, the end of a case's first finding is left out
_NAME_WIDTH = 40  # past this, the middle of a case's name is left out
_CASE_METRICS = ("text_edit", "table_TEDS", "rule_pass_rate", "fidelity")  # shown for each case, after the headline


class Rerun(NamedTuple):
    """How to run the same tests again, and whether their outputs were kept for `webbench review`."""

    command: str
    can_review: bool


def lines(
    summary: Summary, rerun: Rerun | None = None, reports: Sequence[str] = (), *, every_case: bool = False
) -> Iterator[str]:
    """Yield the summary as lines that are safe to print. Without `rerun`, no next step is offered."""
    yield from map(printable, _result_lines(summary, every_case))
    steps = [*reports, *(_next_steps(summary, *rerun) if rerun else ())]
    if steps:
        yield ""
        yield from map(printable, steps)


def aligned(table: TextTable) -> list[str]:
    """Return the header and the rows as lines, in columns; nothing if there are no rows."""
    if not table.rows:
        return []
    rows = [list(map(one_line, row)) for row in (table.header, *table.rows)]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    padded = []
    for row in rows:
        cells = [cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        padded.append("  ".join(cells).rstrip())
    return padded


def _next_steps(summary: Summary, command: str, can_review: bool) -> Iterator[str]:
    """Yield what the run did to snapshots and what to do next, the most important last. `command` repeats the run."""
    snapshots = Counter(case.snapshot for case in summary.cases)
    undecided = [case for case in summary.cases if case.snapshot != "written" and not case.error]
    waiting = Counter[str](case.verdict for case in undecided)
    update = _with_flag(command, _UPDATE_FLAG)
    if snapshots["written"]:
        yield f"{count(snapshots['written'], 'snapshot')} written."
    if snapshots["refused"]:
        yield f"{count(snapshots['refused'], 'snapshot')} refused."
    if not summary.ok and summary.cases and "--webbench-html" not in command:
        yield "To see each finding in its page, add: --webbench-html=report.html"
    if summary.plan.against:  # nothing of such a run can be stored
        if can_review and (waiting["worse"] or waiting["changed"]):
            yield "To see a case's diff: webbench show CASE"
        return
    if waiting["new"] and not waiting["worse"] and not waiting["changed"]:
        yield f"To fail only on what changes from here on, store snapshots with: {update}"
    if can_review:
        yield from _review_steps(waiting, sum(case.has_net_gain for case in undecided))
    else:
        yield from _update_steps(waiting, update)


def _review_steps(waiting: Counter[str], net_gains: int) -> Iterator[str]:
    """Yield the commands that accept or review the waiting outputs, which are counted by verdict."""
    if waiting["better"]:
        yield f"Lock in the {waiting['better']} better with: webbench accept --better"
    if net_gains:
        yield f"Accept the {net_gains} with a net gain, and their damage, with: webbench accept --net-gain"
    if undecided := _counts_in_words(waiting, "worse", "changed"):
        yield f"Review the {undecided} with: webbench review"


def _update_steps(waiting: Counter[str], update: str) -> Iterator[str]:
    """Yield the commands that accept outputs by running again, for when pytest's cache does not have them."""
    if harmless := _counts_in_words(waiting, "changed", "better"):
        yield f"Lock in the {harmless} with: {update}"
    if waiting["worse"]:
        yield f"Fix what is worse, or name a case to accept with: {_with_flag(update, '--webbench-accept-worse')} -k CASE"


def _counts_in_words(waiting: Counter[str], *verdicts: str) -> str:
    """Return a text such as `2 worse and 1 changed`."""
    return " and ".join(f"{waiting[verdict]} {verdict}" for verdict in verdicts if waiting[verdict])


def _with_flag(command: str, flag: str) -> str:
    if flag in command:
        return command
    return f"{command} {flag}"


def _result_lines(summary: Summary, every_case: bool) -> Iterator[str]:
    """Yield the answer, the details behind it, and last the causes and the answer again, which so stay on the screen."""
    answer = answer_of(summary, every_cause=every_case)
    details = list(_detail_lines(summary, every_case))
    names = tables.case_names(summary)
    for causes in answer.sections:
        details += section(causes.title, _cause_lines(causes, names))
    details += section(tables.ABSENT_VALUES, tables.absent_values(summary, every_value=every_case))
    yield from answer.sentences
    yield from details
    yield ""
    yield from summary.notices
    for reason, number in Counter(summary.plan.skipped.values()).items():
        yield f"{count(number, 'case')} left out: {reason}"
    if len(details) > _SCREEN_LINES:
        yield from answer.sentences
    yield from answer.tallies
    for problem in summary.problems:
        yield f"ERROR: {problem}"


def _detail_lines(summary: Summary, every_case: bool) -> Iterator[str]:
    if summary.leaderboard:
        yield from section("Extractors", [f"{name}: {spec}" for name, spec in _named_tools(summary)])
    if summary.cases:
        for table in _tables(summary, every_case):
            yield from section(table.title, aligned(table))
        yield from _frontier_lines(summary)
    yield from section("Healed selectors", tables.healings(summary))
    yield from section("Flaky differences, which pass", tables.flaky_causes(summary))
    yield from section("Gates", _gate_lines(summary))
    yield from section("Worst cases", _worst_case_lines(summary))


def _named_tools(summary: Summary) -> list[tuple[str, str]]:
    """Return each extractor whose name does not say which tool it is, with its spec."""
    return [(name, spec) for name, spec in tables.extractor_specs(summary).items() if name != spec]


def section(title: str, body: list[str]) -> Iterator[str]:
    """Yield a blank line, the title and the indented body; nothing if there is no body."""
    if body:
        yield ""
        yield title
        for line in body:
            yield f"  {line}"


def _tables(summary: Summary, every_case: bool) -> Iterator[TextTable]:
    """Yield the tables to show: cases for a small run; tags for a large run, a comparison or a search benchmark."""
    is_large = len(summary.cases) > _MOST_CASES
    if every_case or not is_large:
        yield _case_table(summary)
    yield tables.score_table(summary)
    yield tables.rule_type_table(summary)
    if every_case:
        yield tables.tag_table(summary)
    elif is_large or len(summary.extractors) > 1 or any(case.hits for case in summary.cases):
        tags = tables.tag_table(summary)
        yield TextTable(tags.title, tags.header, tags.rows[:_MOST_TAGS])
    yield tables.duel_table(summary)
    yield tables.audit_table(summary)


def _width(text: str) -> int:
    """Return how many columns a text takes, where an East Asian character takes two."""
    wide_characters = sum(east_asian_width(character) in "WF" for character in text)
    return len(text) + wide_characters


def _case_table(summary: Summary) -> TextTable:
    """Return a row for each case, worst first, with its verdict, main scores and checks."""
    measured = ranking.metric_names(summary)
    wanted = dict.fromkeys([ranking.headline(summary), *_CASE_METRICS])
    metrics = [name for name in wanted if name in measured]
    rows = []
    for case in worst_first(summary.cases):
        name = shorten(tables.case_label(case, summary), _NAME_WIDTH)
        figures = [tables.figure(metric, case.metrics.get(metric)) for metric in metrics]
        outcomes = Counter[str](check.outcome for check in case.checks)
        tally = ", ".join(_counted(outcomes, "error", "failed", "xfailed", "passed"))
        rows.append([name, case.verdict, *figures, tally, str(case.words)])
    return TextTable(
        "Cases", ["case", "verdict", *metrics, "checks", "words" if any(row[-1] for row in rows) else ""], rows
    )


def _counted(counts: Counter[str], *names: str) -> list[str]:
    """Return a text such as `2 failed` for each of these names that occurs."""
    return [f"{counts[name]} {name}" for name in names if counts[name]]


def _frontier_lines(summary: Summary) -> Iterator[str]:
    """Yield for each expense the extractors that no other beats on both score and expense."""
    for expense in ranking.EXPENSES:
        if best := ranking.frontier(summary, expense):
            yield f"  Frontier of {ranking.ranked_by(summary)} against {expense}: {', '.join(best)}"


def _gate_lines(summary: Summary) -> list[str]:
    if len(summary.plan.extractors) > 1:
        return [f"{gate.outcome}: {gate.extractor}: {gate.message}" for gate in summary.gates]
    return [f"{gate.outcome}: {gate.message}" for gate in summary.gates]


def _worst_case_lines(summary: Summary) -> list[str]:
    """Return a line for each of the worst cases, if the run is too large for the table of cases."""
    if len(summary.cases) <= _MOST_CASES:
        return []
    cases = [case for case in worst_first(summary.cases) if case.verdict in ("worse", "changed")]
    body = [f"{tables.case_label(case, summary)}: {first_line(case, _LINE_WIDTH)}" for case in cases[:_MOST_WORST]]
    if len(cases) > _MOST_WORST:
        body.append(f"… and {len(cases) - _MOST_WORST:,} more")
    return body


def _cause_lines(causes: CauseSection, names: dict[str, str]) -> list[str]:
    """Return a line for each family of causes. `names` has each case's, by its node id."""
    body = []
    for family in causes.families:
        where = tables.list_names([names[nodeid] for nodeid in family.cases])
        body.append(f"{family}: {where} ({family.weight})")
    if causes.more:
        body.append(f"… and {count(causes.more, 'more cause')}")
    return body
