"""Whether cells are surely a table, may be one, or are text that happens to stand in columns."""

import re
from collections import Counter, defaultdict
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from .cells import PdfCell
from .phrases import Phrase

_MOST = 0.6  # the share of a column's cells that gives it its character
_LEAST_FILLED = 0.35  # the share of a table's positions that hold text; a form has less
_LEAST_ROWS = 3  # of a table that nothing but alignment shows
_LEAST_TEXT_ROWS = 5  # of the same, if it has no values; fewer may be addresses side by side
_LEAST_COLUMNS = 3  # of the same; two may be labels and their values
_OUTER_RULES = 2  # one above and one below; a third sets off a head or a row
_PROSE, _RULED_PROSE = 18, 60  # in sizes of the type; if every column's cells are longer on average, they are prose
_MOST_BULLETS = 0.25  # the share of a table's phrases; with more, they may be lists
_MOST_MATHEMATICS = 0.3  # the share of a table's words in a font for mathematics
_MOST_MISALIGNMENT = 0.25  # between the edges of two cells in a column, in sizes of the type
_LONGEST_BULLET = 2  # characters; some fonts give letters for one
_RELATIONS = frozenset("=≤≥≈≡⇒→∈:")
_PAGE_NUMBER = re.compile(r"(\d{1,3})(?:(?:, |[-–])\d{1,3})*")


class Kind(Enum):
    TABLE = auto()
    DOUBTFUL = auto()
    TEXT = auto()


class Setting(NamedTuple):
    """What the page shows around a table's text."""

    is_grid: bool  # vertical rules part its columns
    ruled_columns: int  # between two vertical rules, with or without text
    rule_count: int  # of the horizontal rules that are as wide as it
    has_caption: bool
    bullet_share: float  # of its phrases
    is_typewritten: bool  # a font of fixed pitch is no sign of code on this page


_Column = list[Phrase]  # the words of each cell, as if on one line


def kind_of(cells: list[PdfCell], setting: Setting) -> Kind:
    """Return what cells are."""
    by_column: dict[int, _Column] = defaultdict(list)
    for cell in cells:
        by_column[cell.columns.start].append(Phrase(cell.words))
    columns = [column for _, column in sorted(by_column.items())]
    longest = _RULED_PROSE if setting.is_grid or setting.has_caption else _PROSE
    if all(sum(map(_length, column)) > longest * len(column) for column in columns):
        return Kind.TEXT
    rows = sum(count > 1 for count in Counter(row for cell in cells for row in cell.rows).values())
    if rows == 1:
        return Kind.DOUBTFUL if _is_lone_row(columns, setting) else Kind.TEXT
    columns = [column for column in columns if len(column) > 1]
    if not rows or not columns:
        return Kind.TEXT
    if setting.is_grid:
        is_half_blank = setting.ruled_columns >= 2 * len(by_column)
        are_cards = rows < _LEAST_ROWS and all(_length(column[0]) > _PROSE for column in columns)
        is_doubtful = len(columns) == 1 or is_half_blank or are_cards or _is_form(cells, columns)
        return Kind.DOUBTFUL if is_doubtful else Kind.TABLE
    return _kind_without_grid(cells, columns, rows, setting)


def _kind_without_grid(cells: list[PdfCell], columns: list[_Column], rows: int, setting: Setting) -> Kind:
    is_ruled = setting.rule_count >= _OUTER_RULES
    has_values = any(_are_most([cell.is_value and not cell.is_marker for cell in column[1:]]) for column in columns[1:])
    has_head = _has_bold_head(cells)
    width = sum(not _are_markers(column) for column in columns)
    if not _are_aligned(columns) or (width <= 1 and not (is_ruled and has_values)):
        return Kind.TEXT
    if rows < _LEAST_ROWS and not (is_ruled or has_head or setting.has_caption):
        return Kind.DOUBTFUL if has_values else Kind.TEXT
    if is_ruled and setting.has_caption:
        return Kind.TABLE
    if _is_form(cells, columns):
        return Kind.DOUBTFUL
    if is_ruled and (has_head or setting.rule_count > _OUTER_RULES):
        return Kind.TABLE
    if setting.bullet_share > _MOST_BULLETS:
        return Kind.DOUBTFUL
    is_code = not setting.is_typewritten and _are_most([cell.words[0].font.is_fixed_pitch for cell in cells])
    if is_code or _are_equations(cells) or _are_authors(cells) or _is_contents(columns, has_head=has_head):
        return Kind.DOUBTFUL
    is_large = width >= _LEAST_COLUMNS and rows >= (_LEAST_ROWS if has_values else _LEAST_TEXT_ROWS)
    signs = [is_ruled, has_values, has_head, setting.has_caption, is_large]
    return Kind.TABLE if sum(signs) > 1 else Kind.DOUBTFUL


def _length(cell: Phrase) -> float:
    """Return the width of a cell's words, in sizes of the type. Not all scripts have spaces to count."""
    return sum(word.upright.width for word in cell.words) / cell.size


def _are_most(findings: list[bool]) -> bool:
    return sum(findings) >= _MOST * len(findings)


def _is_lone_row(columns: list[_Column], setting: Setting) -> bool:
    """Return whether one row may be all that the page has of a table."""
    if setting.is_grid:
        return True
    are_values = _are_most([column[0].is_value for column in columns[1:]])
    return len(columns) >= _LEAST_COLUMNS and (are_values or setting.rule_count >= _OUTER_RULES)


def _has_bold_head(cells: list[PdfCell]) -> bool:
    """Return whether the first row is bold, unlike the rest, and is not a heading with its page number."""
    head = [cell.words[0].font.is_bold for cell in cells if cell.rows.start == 0]
    if _PAGE_NUMBER.fullmatch(cells[len(head) - 1].words[0].text) and len(head) <= _LEAST_COLUMNS:
        return False
    return all(head) and not _are_most([cell.words[0].font.is_bold for cell in cells[len(head) :]])


def _are_markers(column: _Column) -> bool:
    """Return whether a column holds the bullets or the numbers of a list."""
    is_one_sign = len({cell.text for cell in column}) == 1 and len(column[0].text) <= _LONGEST_BULLET
    return (is_one_sign and not column[0].is_value) or _are_most([cell.is_marker for cell in column])


def _are_aligned(columns: list[_Column]) -> bool:
    """Return whether most cells share an edge or their middle with the next, unlike the words of justified text."""
    return _are_most(
        [
            min(abs(cell.left - below.left), abs(cell.right - below.right), abs(cell.x - below.x))
            <= _MOST_MISALIGNMENT * cell.size
            or (cell.is_value and below.is_value)
            for column in columns[1:]
            for cell, below in pairwise(column)
        ]
    )


def _is_form(cells: list[PdfCell], columns: list[_Column]) -> bool:
    """Return whether cells are labels with their values, or with room for them."""
    positions = max(cell.rows.stop for cell in cells) * max(cell.columns.stop for cell in cells)
    is_sparse = sum(len(cell.rows) * len(cell.columns) for cell in cells) < _LEAST_FILLED * positions
    return is_sparse or _are_most([cell.text.endswith((":", "\N{FULLWIDTH COLON}")) for cell in columns[0]])


def _are_equations(cells: list[PdfCell]) -> bool:
    words = [word for cell in cells for word in cell.words]
    rows = {cell.rows.start for cell in cells}
    with_relation = {cell.rows.start for cell in cells if any(word.text in _RELATIONS for word in cell.words)}
    in_mathematics = sum(word.font.is_for_mathematics for word in words)
    return len(with_relation) >= _MOST * len(rows) or in_mathematics > _MOST_MATHEMATICS * len(words)


def _are_authors(cells: list[PdfCell]) -> bool:
    """Return whether e-mail addresses stand side by side, so that each column is a person's."""
    rows = [cell.rows.start for cell in cells if any("@" in word.text for word in cell.words)]
    return len(set(rows)) < len(rows)


def _is_contents(columns: list[_Column], *, has_head: bool) -> bool:
    """Return whether entries stand before their page numbers, as in a table of contents or an index."""
    pages = [int(page[1]) for cell in columns[-1] if (page := _PAGE_NUMBER.fullmatch(cell.text))]
    least = _MOST * len(columns[-1])
    if len(pages) < least or sum(cell.is_value for cell in columns[-2]) >= least:
        return False
    if len(pages) > _LEAST_ROWS and pages == sorted(pages):
        return True
    return not has_head and bool(_PAGE_NUMBER.fullmatch(columns[-1][0].text))
