"""GriTS-Con: how much of two grids' text agrees once rows and columns are aligned."""

from difflib import SequenceMatcher
from itertools import chain, product

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from .assignment import Floats, Pairs, advance, align, similarities
from .prepared_table import PreparedTable, is_full_width

TextGrid = list[list[str]]

_LARGE_GRID = 2500  # positions; from here on, as in ParseBench, grids of unlike shapes score 0 without being compared
_UNLIKE_SHAPE = 1.5  # shapes are unlike if their heights or their widths differ by more than this factor
_FEW_CELL_PAIRS = 625  # past this, cells are aligned by LCS, which is close to difflib and far quicker
_MOST_CELL_PAIRS = 9_000_000  # past this, rows are aligned by their whole text
_ROW_CHARS = 256  # in doing so, a row's text past this is not seen


def grits_con(expected: PreparedTable, actual: PreparedTable) -> float:
    """Return the GriTS-Con score of two tables, from 0 to 1.

    It is twice the cell similarity summed over all crossings of paired rows and columns, divided by the number of
    positions in both grids.
    """
    wanted = _text_grid(expected, other_caption=actual.caption)
    written = _text_grid(actual, other_caption=expected.caption)
    if wanted == written:
        return 1.0
    if not wanted or not written:
        return 0.0
    if max(_size(wanted), _size(written)) >= _LARGE_GRID and _have_unlike_shapes(wanted, written):
        return 0.0
    if _size(wanted) * _size(written) <= _MOST_CELL_PAIRS:
        rows, columns = _align_cells(wanted, written)
    else:
        rows, columns = _align_whole_rows(wanted, written)
    total = 0.0
    for wanted_row, written_row in rows:
        for wanted_column, written_column in columns:
            total += _cell_similarity(wanted[wanted_row][wanted_column], written[written_row][written_column])
    return 2 * total / (_size(wanted) + _size(written))


def _text_grid(table: PreparedTable, other_caption: str) -> TextGrid:
    """Return a table's cell texts, without a first row that the other table has as its caption."""
    rows = table.texts
    if other_caption and len(rows) > 1 and is_full_width(table.rows[0]) and rows[0][0] == other_caption:
        rows = rows[1:]
    return [list(map(_with_one_dash, row)) for row in rows]


def _with_one_dash(text: str) -> str:
    """Return `-` for a text of only dashes and spaces, and any other text unchanged."""
    if text and not text.strip("- "):
        return "-"
    return text


def _size(grid: TextGrid) -> int:
    return len(grid) * len(grid[0])


def _have_unlike_shapes(wanted: TextGrid, written: TextGrid) -> bool:
    heights = (len(wanted), len(written))
    widths = (len(wanted[0]), len(written[0]))
    return max(heights) > _UNLIKE_SHAPE * min(heights) or max(widths) > _UNLIKE_SHAPE * min(widths)


def _cell_similarity(expected: str, actual: str) -> float:
    if expected == actual:
        return 1.0
    return SequenceMatcher(None, expected, actual).ratio()


def _align_cells(wanted: TextGrid, written: TextGrid) -> tuple[Pairs, Pairs]:
    """Return the pairs of rows and the pairs of columns. Two rows or columns gain their cells' best alignment."""
    wanted_cells = list(chain.from_iterable(wanted))
    written_cells = list(chain.from_iterable(written))
    if len(wanted_cells) * len(written_cells) <= _FEW_CELL_PAIRS:
        gains = np.array([_cell_similarity(*pair) for pair in product(wanted_cells, written_cells)])
    else:
        gains = similarities(wanted_cells, written_cells)
    gains = gains.reshape(len(wanted), len(wanted[0]), len(written), len(written[0]))
    columns_first = gains.transpose(1, 3, 0, 2)
    rows_first = gains.transpose(0, 2, 1, 3)
    return align(_alignment_totals(columns_first)), align(_alignment_totals(rows_first))


def _alignment_totals(gains: Floats) -> Floats:
    """Return the total of the best alignment along the first two axes, for each pair on the last two."""
    totals = np.zeros((gains.shape[1] + 1, *gains.shape[2:]))
    for step in gains:
        advance(totals, step)
    return totals[-1]  # type: ignore[no-any-return]


def _align_whole_rows(wanted: TextGrid, written: TextGrid) -> tuple[Pairs, Pairs]:
    """Return the pairs of rows and of columns, for grids too large to compare every cell with every other.

    Rows are compared by their whole text, and columns along the paired rows.
    """
    rows = align(similarities(_row_texts(wanted), _row_texts(written)))
    wanted_columns = list(zip(*(wanted[row] for row, _ in rows), strict=True))
    written_columns = list(zip(*(written[row] for _, row in rows), strict=True))
    column_gains = np.zeros((len(wanted_columns), len(written_columns)))
    for left, wanted_column in enumerate(wanted_columns):
        for right, written_column in enumerate(written_columns):
            column_gains[left, right] = process.cpdist(
                wanted_column, written_column, scorer=Indel.normalized_similarity
            ).sum()
    return rows, align(column_gains)


def _row_texts(grid: TextGrid) -> list[str]:
    return ["|".join(row)[:_ROW_CHARS] for row in grid]
