"""The Markdown report, which is short enough for a pull request comment."""

import re

from ..inputs.quoting import one_line, printable, shorten
from . import tables
from .answer import CauseSection, answer_of
from .causes import first_line, worst_first
from .summary import Summary
from .tables import TextTable

_MOST_ROWS = 12  # of a table; further ones are only counted
_MOST_CASES = 8  # the same, for the table of the worst cases
_MOST_METRICS = 30  # and for the table of scores
_FINDING_WIDTH = 110  # past this, the end of a case's first finding is left out
_CELL_WIDTH = 200  # past this, the middle of a text is left out
_MARKUP = re.compile(r"[\\`*\[\]|~$#!]|(?<![^\W_])_|_(?![^\W_])")
_LINK_SIGN = re.compile(r"@(?=\w)|:(?=//)|(?<=www)\.")  # what GitHub would make a mention or a link of
_ZERO_WIDTH_SPACE = "&#8203;"


def render(summary: Summary) -> str:
    """Return the report: the outcome and the answer, then what needs attention, then the scores."""
    answer = answer_of(summary)
    first, *others = answer.sentences
    lines = [f"## webbench {'passed' if summary.ok else 'failed'}", "", f"**{_escape(first)}**"]
    for line in (*others, *answer.tallies):
        lines += ["", _escape(line)]
    lines += _table_lines(_one_column("Problems", "problem", summary.problems))
    names = tables.case_names(summary)
    for causes in answer.sections:
        lines += _table_lines(_cause_table(causes, names), left_out=causes.more)
    lines += _table_lines(_one_column(tables.ABSENT_VALUES, "value", tables.absent_values(summary)))
    lines += _table_lines(_worst_table(summary), _MOST_CASES)
    lines += _table_lines(_gate_table(summary))
    lines += _table_lines(_one_column("Notices", "notice", summary.notices))
    lines += _table_lines(_one_column("Flaky differences, which pass", "cause", tables.flaky_causes(summary)))
    lines += _table_lines(_one_column("Healed selectors", "healing", tables.healings(summary)))
    if summary.cases:
        lines += _table_lines(tables.score_table(summary), _MOST_METRICS)
        lines += _table_lines(tables.rule_type_table(summary), _MOST_METRICS)
        lines += _table_lines(tables.duel_table(summary))
        lines += _table_lines(tables.tag_table(summary))
        lines += _table_lines(tables.audit_table(summary))
    return "\n".join(lines) + "\n"


def _escape(text: str) -> str:
    """Return text for one cell, in which nothing can become markup, a link, a mention or a formula."""
    text = printable(shorten(one_line(text), _CELL_WIDTH))
    text = text.replace("&", "&amp;").replace("<", "&lt;")
    text = _MARKUP.sub(r"\\\g<0>", text)
    return _LINK_SIGN.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)


def _row_line(cells: list[str]) -> str:
    return f"| {' | '.join(map(_escape, cells))} |"


def _table_lines(table: TextTable, most: int = _MOST_ROWS, *, left_out: int = 0) -> list[str]:
    """Return the lines of a table under its heading; none if it has no rows."""
    if not table.rows:
        return []
    lines = ["", f"### {_escape(table.title)}", "", _row_line(table.header), _row_line(["---"] * len(table.header))]
    lines += map(_row_line, table.rows[:most])
    if more := left_out + len(table.rows[most:]):
        lines += ["", f"… and {more} more."]
    return lines


def _one_column(title: str, header: str, texts: list[str]) -> TextTable:
    return TextTable(title, [header], [[text] for text in texts])


def _gate_table(summary: Summary) -> TextTable:
    rows = [[gate.expression, gate.extractor, gate.outcome, gate.message] for gate in summary.gates]
    return TextTable("Gates", ["gate", "extractor", "outcome", "why"], rows)


def _cause_table(causes: CauseSection, names: dict[str, str]) -> TextTable:
    rows = []
    for family in causes.families:
        where = tables.list_names([names[nodeid] for nodeid in family.cases], tables.NAMES_IN_A_CELL)
        rows.append([family.label, family.weight, str(len(family.cases)), where, family.causes[0].example])
    return TextTable(causes.title, ["cause", "size", "pages", "where", "example"], rows)


def _worst_table(summary: Summary) -> TextTable:
    rows = []
    for case in worst_first(summary.cases):
        if case.verdict in ("worse", "changed"):
            first = first_line(case, _FINDING_WIDTH)
            rows.append([tables.case_label(case, summary), case.verdict, str(case.words), first])
    return TextTable("Worst cases", ["case", "verdict", "words", "first finding"], rows)
