"""Whether cells are surely a table, may be one, or are text that happens to stand in columns."""

from collections import Counter, defaultdict
from enum import Enum, auto
from itertools import pairwise

from .cells import PdfCell
from .phrases import Phrase

_MOST = 0.6  # the share of a column's cells that gives it its character
_LEAST_FILLED = 0.35  # the share of a table's positions that hold text; a form or a chart has less
_LEAST_ROWS = 3  # of a table that nothing but alignment shows
_LEAST_COLUMNS = 3  # of the same; two may be labels and their values
_LONGEST_CELL = 25  # words, on average, in every column of a layout of prose
_MOST_MATHEMATICS = 0.3  # the share of words in a font for mathematics
_RELATIONS = frozenset("=≤≥≈≡⇒→∈:")


class Kind(Enum):
    TABLE = auto()
    DOUBTFUL = auto()
    TEXT = auto()


def kind_of(cells: list[PdfCell], *, is_grid: bool, rule_count: int) -> Kind:
    """Return what cells are. `rule_count` is the number of horizontal rules that are as wide as they."""
    in_row = Counter(cell.rows.start for cell in cells if not cell.may_continue)
    rows = sum(count > 1 for count in in_row.values())
    by_column: dict[int, list[Phrase]] = defaultdict(list)
    for cell in cells:
        by_column[cell.columns.start].append(Phrase(cell.words))
    columns = [column for _, column in sorted(by_column.items()) if len(column) > 1]
    if rows < 2 or len(columns) < 2:
        return Kind.TEXT
    if all(sum(len(cell.words) for cell in column) > _LONGEST_CELL * len(column) for column in columns):
        return Kind.TEXT
    has_values = any(_are_most([cell.is_value and not cell.is_marker for cell in column[1:]]) for column in columns[1:])
    is_form = _are_most([cell.text.endswith(":") for cell in columns[0]])
    positions = max(cell.rows.stop for cell in cells) * max(cell.columns.stop for cell in cells)
    is_sparse = sum(len(cell.rows) * len(cell.columns) for cell in cells) < _LEAST_FILLED * positions
    if is_grid:
        return Kind.DOUBTFUL if is_form or is_sparse else Kind.TABLE
    is_ruled = rule_count > 1
    unmarked = [column for column in columns if not _are_most([cell.is_marker for cell in column])]
    if len(unmarked) < 2 and not (is_ruled and has_values):
        return Kind.TEXT
    words = [word for cell in cells for word in cell.words]
    first_row = [cell for cell in cells if cell.rows.start == 0]
    has_head = all(cell.words[0].font.is_bold for cell in first_row) and not _are_most([w.font.is_bold for w in words])
    if (
        is_form
        or is_sparse
        or (not is_ruled and _are_equations(cells))
        or (not has_head and not is_ruled and _is_contents(columns))
    ):
        return Kind.DOUBTFUL
    if is_ruled and (has_values or has_head or rule_count > 2):
        return Kind.TABLE
    if has_values and (rows >= _LEAST_ROWS or has_head) and (len(unmarked) >= _LEAST_COLUMNS or has_head):
        return Kind.TABLE
    if has_head and rows >= _LEAST_ROWS and len(unmarked) >= _LEAST_COLUMNS:
        return Kind.TABLE
    return Kind.DOUBTFUL if rows >= _LEAST_ROWS or has_values else Kind.TEXT


def _are_most(findings: list[bool]) -> bool:
    return sum(findings) >= _MOST * len(findings)


def _are_equations(cells: list[PdfCell]) -> bool:
    words = [word for cell in cells for word in cell.words]
    rows = {cell.rows.start for cell in cells}
    with_relation = {cell.rows.start for cell in cells if any(word.text in _RELATIONS for word in cell.words)}
    in_mathematics = sum(word.font.is_for_mathematics for word in words)
    return len(with_relation) >= _MOST * len(rows) or in_mathematics > _MOST_MATHEMATICS * len(words)


def _is_contents(columns: list[list[Phrase]]) -> bool:
    """Return whether titles stand before page numbers that never fall."""
    pages = [int(cell.text) for cell in columns[-1] if cell.text.isdecimal() and len(cell.text) < 5]
    if len(columns) > _LEAST_COLUMNS or len(pages) < _MOST * len(columns[-1]):
        return False
    return all(page <= following for page, following in pairwise(pages)) and not _are_most(
        [cell.is_value for cell in columns[-2]]
    )
