"""GriTS-Con: how much of two grids' text agrees once rows and columns are aligned."""

from difflib import SequenceMatcher

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from .alignment import Floats, Pairs, advance, align, similarities
from .prepared_table import PreparedTable, is_full_width

Grid = list[list[str]]

_LARGE = 2500
_FEW_CELL_PAIRS = 625
_MOST_CELL_PAIRS = 9_000_000


def grits_con(expected: PreparedTable, actual: PreparedTable) -> float:
    wanted, found = _grid(expected, actual.caption), _grid(actual, expected.caption)
    if wanted == found:
        return 1.0
    if not wanted or not found:
        return 0.0
    shapes = np.array([(len(grid), len(grid[0])) for grid in (wanted, found)])
    sizes = shapes.prod(axis=1)
    if sizes.max() >= _LARGE and (shapes.max(axis=0) > 1.5 * shapes.min(axis=0)).any():
        return 0.0
    rows, columns = (_align_cells if sizes.prod() <= _MOST_CELL_PAIRS else _align_whole_rows)(wanted, found)
    total = sum(_ratio(wanted[a][x], found[b][y]) for a, b in rows for x, y in columns)
    return 2 * total / int(sizes.sum())


def _grid(table: PreparedTable, other_caption: str) -> Grid:
    repeats_caption = len(table.rows) > 1 and is_full_width(table.rows[0]) and table.texts[0][0] == other_caption != ""
    return [["-" if text and not text.strip("- ") else text for text in row] for row in table.texts[repeats_caption:]]


def _ratio(expected: str, actual: str) -> float:
    return 1.0 if expected == actual else SequenceMatcher(None, expected, actual).ratio()


def _align_cells(wanted: Grid, found: Grid) -> tuple[Pairs, Pairs]:
    left, right = ([text for row in grid for text in row] for grid in (wanted, found))
    # On all but small tables LCS stands in for difflib: it is close and far quicker, and the paired cells are rescored.
    is_small = len(left) * len(right) <= _FEW_CELL_PAIRS
    cells = np.array([[_ratio(a, b) for b in right] for a in left]) if is_small else similarities(left, right)
    cells = cells.reshape(len(wanted), len(wanted[0]), len(found), len(found[0]))
    return align(_worth(cells.transpose(1, 3, 0, 2))), align(_worth(cells.transpose(0, 2, 1, 3)))


def _worth(gains: Floats) -> Floats:
    """The best alignment along the first two axes, for each pair on the last two."""
    totals = np.zeros((gains.shape[1] + 1, *gains.shape[2:]))
    for step in gains:
        advance(totals, step)
    return totals[-1]  # type: ignore[no-any-return]


def _align_whole_rows(wanted: Grid, found: Grid) -> tuple[Pairs, Pairs]:
    """For grids too large to compare every cell with every other."""
    rows = align(similarities(*(["|".join(row)[:256] for row in grid] for grid in (wanted, found))))
    lefts = list(zip(*(wanted[a] for a, _ in rows), strict=True))
    rights = list(zip(*(found[b] for _, b in rows), strict=True))
    scorer = Indel.normalized_similarity
    worth = [[process.cpdist(left, right, scorer=scorer).sum() for right in rights] for left in lefts]
    return rows, align(np.array(worth, dtype=np.float64))
