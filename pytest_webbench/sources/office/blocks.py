"""Making the records of an Office file. A function that is given nothing to show returns an empty list."""

import re
from collections.abc import Iterable
from typing import TypeVar

from ...errors import LimitError, WebbenchError
from ...inputs import limits
from ..records import (
    LINE_BREAK,
    Paragraph,
    ParagraphKind,
    Section,
    SourceBlock,
    SourceCell,
    SourceTable,
    TextRun,
    merge_runs,
)

T = TypeVar("T")

LONGEST_NAME = 60  # of a shape or sheet in a place; a longer one is cut, since each paragraph repeats it

_CONTROLS = re.compile(r"[\x00-\x1f]")
_SYMBOLS = re.compile("([\uf000-\uf0ff]+)")  # where Office keeps the characters of symbol fonts
_SYMBOL_FONTS = ("symbol", "wingdings", "wingdings 2", "wingdings 3", "webdings")


def without_controls(text: str) -> str:
    """Return a text with a space for each control character."""
    return _CONTROLS.sub(" ", text)


def runs_of(text: str) -> list[TextRun]:
    """Return a text as runs on one line. The characters of symbol fonts are doubtful."""
    parts = _SYMBOLS.split(without_controls(text))
    return [TextRun(part, is_doubtful=index % 2 == 1) for index, part in enumerate(parts) if part]


def runs_of_lines(lines: Iterable[str]) -> list[TextRun]:
    """Return lines as runs, with a line break between each two."""
    runs = []
    for line in lines:
        runs += [TextRun(LINE_BREAK), *runs_of(line)]
    return runs[1:]


def doubtful(runs: list[TextRun]) -> list[TextRun]:
    """Return runs as text that a parser may rightly write otherwise."""
    return [TextRun(run.text, is_doubtful=True, emphasis=run.emphasis) for run in runs]


def is_symbol_font(name: str) -> bool:
    return name.lower() in _SYMBOL_FONTS


def paragraph(
    runs: list[TextRun], place: str, kind: ParagraphKind | None = None, *, may_have_links: bool = True
) -> list[SourceBlock]:
    """Return runs as a paragraph, unless they are blank."""
    if not any(run.text.strip() for run in runs):
        return []
    return [Paragraph([*merge_runs(runs)], place, kind=kind, may_have_links=may_have_links)]


def optional(content: list[SourceBlock], region: str | None = None) -> list[SourceBlock]:
    """Return blocks as a section that a parser may rightly keep or drop."""
    return [Section(content, is_optional=True, region=region)] if content else []


def optional_text(text: str, place: str, region: str | None = None) -> list[SourceBlock]:
    """Return a text as an optional paragraph."""
    return optional(paragraph(runs_of(text), place), region)


def floating(content: list[SourceBlock], region: str | None = None) -> list[SourceBlock]:
    """Return blocks as a section whose place in the reading order is the parser's choice."""
    return [Section(content, floats=True, region=region)] if content else []


def selected(pages: list[T], page: int | None, noun: str) -> list[tuple[int, T]]:
    """Return the slide or sheet that `page` selects, or else all, each after its number."""
    if page is None:
        return list(enumerate(pages, 1))
    if not 1 <= page <= len(pages):
        raise WebbenchError(f"it has no {noun} {page}, only {len(pages)}")
    return [(page, pages[page - 1])]


def check_table_size(positions: int) -> None:
    if positions > limits.TABLE_POSITIONS:
        raise LimitError(f"its tables have more than {limits.TABLE_POSITIONS:,} positions")


def table(rows: list[list[SourceCell]]) -> list[SourceBlock]:
    """Return rows as a table, unless they have no cell. Raise if it is past a limit."""
    if not any(rows):
        return []
    check_table_size(len(rows) * _width(rows))
    if any(max(cell.rowspan, cell.colspan) > limits.TABLE_SPAN for row in rows for cell in row):
        raise LimitError(f"it has a cell that spans more than {limits.TABLE_SPAN:,} rows or columns")
    return [SourceTable(rows)]


def _width(rows: list[list[SourceCell]]) -> int:
    widest = width = 0
    freed_after = [0] * len(rows)  # for each row, the columns of the cells that end in it
    for index, row in enumerate(rows):
        for cell in row:
            width += cell.colspan
            last_row = min(index + cell.rowspan, len(rows)) - 1
            freed_after[last_row] += cell.colspan
        widest = max(widest, width)
        width -= freed_after[index]
    return widest
