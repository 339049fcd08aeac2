"""A report short enough for a pull request comment."""

import re
from collections.abc import Iterator

from ..inputs.quoting import count, printable, shorten
from . import digest, tables
from .summary import Summary
from .tables import Table

_MOST_ROWS = 12
_MOST_METRICS = 30


def _text(text: str) -> str:
    """Nothing in it may become markup, a link, a mention or a formula."""
    text = printable(shorten(" ".join(text.split()), 200))
    text = re.sub(
        r"[\\`*\[\]|~$#!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text.replace("&", "&amp;").replace("<", "&lt;")
    )
    return re.sub(r"@(?=\w)|:(?=//)|(?<=www)\.", lambda sign: f"{sign[0]}&#8203;", text)


def _table(table: Table, most: int = _MOST_ROWS) -> Iterator[str]:
    header, *rows = table.rows
    if rows:
        yield from ("", f"### {_text(table.title)}", "")
        for row in (map(_text, header), ["---"] * len(header), *(map(_text, row) for row in rows[:most])):
            yield f"| {' | '.join(row)} |"
        yield from ("", f"… and {len(rows) - most} more.") if rows[most:] else ()


def render(summary: Summary) -> str:
    verdicts = ", ".join(f"{number} {verdict}" for verdict, number in digest.verdict_counts(summary).items())
    lines = [
        f"## webbench {'passed' if summary.ok else 'failed'}",
        "",
        f"{count(len(summary.cases), 'result')}: {verdicts or 'none'}.",
    ]
    causes = [[it.text, str(it.pages), tables.some(it.labels(summary), 2), it.example] for it in digest.causes(summary)]
    gates = [[gate.expression, gate.extractor, gate.outcome, gate.message] for gate in summary.gates]
    lines += _table(Table("Problems", [["problem"], *([problem] for problem in summary.problems)]))
    lines += _table(Table("Notices", [["notice"], *([notice] for notice in summary.notices)]))
    lines += _table(Table("Gates", [["gate", "extractor", "outcome", "why"], *gates]))
    lines += _table(Table("What is new or changed", [["cause", "pages", "where", "example"], *causes]))
    lines += _table(Table("Healed selectors", [["healing"], *([line] for line in digest.healings(summary))]))
    if summary.cases:
        lines += _table(tables.score_table(summary), _MOST_METRICS)
        for table in (tables.duel_table, tables.tag_table, tables.audit_table):
            lines += _table(table(summary))
    return "\n".join(lines) + "\n"
