"""A report short enough for a pull request comment."""

import re

from ..inputs.quoting import count, one_line, printable, shorten
from . import tables
from .causes import families, first_line, worst_first
from .groups import count_verdicts
from .summary import Summary
from .tables import Table

_MOST_ROWS = 12  # of a table; further ones are only counted
_MOST_CASES = 8
_FINDING_WIDTH = 110
_MOST_METRICS = 30  # the same, for the table of scores
_CELL_WIDTH = 200  # past this, the middle of a text is left out
_MARKUP = re.compile(r"[\\`*\[\]|~$#!]|(?<![^\W_])_|_(?![^\W_])")
_LINK_SIGN = re.compile(r"@(?=\w)|:(?=//)|(?<=www)\.")  # what GitHub would make a mention or a link of
_ZERO_WIDTH_SPACE = "&#8203;"


def _text(text: str) -> str:
    """Text for one cell. Nothing in it may become markup, a link, a mention or a formula."""
    text = printable(shorten(one_line(text), _CELL_WIDTH))
    text = text.replace("&", "&amp;").replace("<", "&lt;")
    text = _MARKUP.sub(r"\\\g<0>", text)
    return _LINK_SIGN.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _table(table: Table, most: int = _MOST_ROWS) -> list[str]:
    """The lines of a table under its heading; none if it has no rows."""
    if not table.rows:
        return []
    lines = ["", f"### {_text(table.title)}", "", _row(table.header), _row(["---"] * len(table.header))]
    lines += map(_row, table.rows[:most])
    if len(table.rows) > most:
        lines += ["", f"… and {len(table.rows) - most} more."]
    return lines


def _one_column(title: str, header: str, texts: list[str]) -> Table:
    return Table(title, [header], [[text] for text in texts])


def _gate_table(summary: Summary) -> Table:
    rows = [[gate.expression, gate.extractor, gate.outcome, gate.message] for gate in summary.gates]
    return Table("Gates", ["gate", "extractor", "outcome", "why"], rows)


def _cause_table(summary: Summary) -> Table:
    rows, names = [], tables.names_of(summary)
    for family in families(summary.causes):
        where = tables.some([names[nodeid] for nodeid in family.cases], most=2)
        rows.append([family.label, family.weight, str(len(family.cases)), where, family.causes[0].example])
    return Table("Causes, worst first", ["cause", "size", "pages", "where", "example"], rows)


def _worst_table(summary: Summary) -> Table:
    rows = []
    for case in worst_first(summary.cases):
        if case.verdict in ("worse", "changed"):
            first = first_line(case, _FINDING_WIDTH)
            rows.append([tables.label(case, summary), case.verdict, str(case.words), first])
    return Table("Worst cases", ["case", "verdict", "words", "first finding"], rows)


def render(summary: Summary) -> str:
    """The outcome, then what needs attention, then the scores."""
    outcome = "passed" if summary.ok else "failed"
    verdicts = tables.verdict_tally(count_verdicts(summary.cases))
    lines = [f"## webbench {outcome}", "", f"{count(len(summary.cases), 'result')}: {verdicts or 'none'}."]
    lines += _table(_one_column("Problems", "problem", summary.problems))
    lines += _table(_worst_table(summary), _MOST_CASES)
    lines += _table(_cause_table(summary))
    lines += _table(_gate_table(summary))
    lines += _table(_one_column("Notices", "notice", summary.notices))
    lines += _table(_one_column("Flaky differences, which pass", "cause", tables.flaky_causes(summary)))
    lines += _table(_one_column("Healed selectors", "healing", tables.healings(summary)))
    if summary.cases:
        lines += _table(tables.score_table(summary), _MOST_METRICS)
        lines += _table(tables.duel_table(summary))
        lines += _table(tables.tag_table(summary))
        lines += _table(tables.audit_table(summary))
    return "\n".join(lines) + "\n"
