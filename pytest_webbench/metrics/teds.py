"""Tree edit distance similarity of tables, exactly, without a general tree algorithm.

A table's tree has three levels, so Zhang and Shasha's recurrence needs one pass over the nodes in post-order. It is
written here in gains: pairing two nodes saves a deletion and an insertion, less the cost of relabelling.
"""

import unicodedata
from itertools import accumulate

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ..document.model import Table
from .alignment import Floats, advance, pair_tables

_PAIRS_AT_ONCE = 1_500_000
_ROW = -1


class _Tree:
    """The nodes below the root in post-order: each row's cells, then the row."""

    def __init__(self, table: Table, with_text: bool) -> None:
        self.texts: list[str] = []
        shapes: list[int] = []
        for row in table.rows:
            self.texts += [unicodedata.normalize("NFC", cell.plain) for cell in row] if with_text else [""] * len(row)
            self.texts.append("")
            shapes += [cell.rowspan << 16 | cell.colspan for cell in row]
            shapes.append(_ROW)
        self.shapes = np.array(shapes, dtype=np.int64)
        self.starts = np.array([0, *accumulate(len(row) + 1 for row in table.rows)])  # of each row, and the end
        self.widths = np.diff(self.starts) - 1
        self.size = len(shapes)


def tables_teds(expected: list[Table], actual: list[Table], *, with_text: bool) -> float:
    """Tables are paired by best match; one without a partner scores 0."""
    wanted, found = ([_Tree(table, with_text) for table in tables] for tables in (expected, actual))
    pairs = pair_tables(expected, actual, lambda left, right: _teds(wanted[left], found[right]))
    return sum(score for _, _, score in pairs) / max(len(expected), len(actual))


def _teds(a: _Tree, b: _Tree) -> float:
    if a.texts == b.texts and np.array_equal(a.shapes, b.shapes):
        return 1.0
    distance = a.size + b.size - _best_gain(a, b)
    return max(0.0, 1 - distance / (max(a.size, b.size) + 1))


def _best_gain(a: _Tree, b: _Tree) -> float:
    if not a.size or not b.size:
        return 0.0
    if a.size * b.size <= _PAIRS_AT_ONCE:
        return _sweep(a, b, floor=0.0)
    # A narrow search finds a good mapping quickly; the exact one then skips whatever cannot beat it.
    return _sweep(a, b, floor=_sweep(a, b, floor=0.0, beam=100.0))


def _sweep(a: _Tree, b: _Tree, floor: float, beam: float = np.inf) -> float:
    totals = np.zeros(b.size + 1)  # by the number of b's nodes used
    left_in_b = b.size - np.arange(b.size + 1)
    top = 0
    while top < len(a.widths):
        done = int(a.starts[top])
        # A node gains 2 at most. The narrow search expects less, so that it prefers gains made to gains hoped for.
        hopes = totals + (2 if beam == np.inf else 1.5) * np.minimum(a.size - done, left_in_b)
        alive = np.flatnonzero(hopes >= max(floor, hopes.max() - beam) - 1e-6)
        room = _PAIRS_AT_ONCE // min(b.size, int(alive[-1] - alive[0]) + 2000)
        room = room if beam == np.inf else min(room, 200)
        bottom = max(top + 1, int(np.searchsorted(a.starts, done + room, "right")) - 1)
        reach = int(alive[-1] + a.starts[bottom] - done)
        first = min(int(np.searchsorted(b.starts, alive[0], "right")) - 1, len(b.widths) - 1)
        last = min(int(np.searchsorted(b.starts, reach, "right")), len(b.widths))
        _sweep_rows(a, range(top, bottom), b, range(first, last), totals[b.starts[first] : b.starts[last] + 1])
        np.maximum.accumulate(totals, out=totals)
        top = bottom
    return float(totals[-1])


def _sweep_rows(a: _Tree, a_rows: range, b: _Tree, b_rows: range, totals: Floats) -> None:
    a_nodes = slice(a.starts[a_rows.start], a.starts[a_rows.stop])
    b_nodes = slice(b.starts[b_rows.start], b.starts[b_rows.stop])
    a_starts, a_widths = a.starts[a_rows] - a_nodes.start, a.widths[a_rows]
    b_starts, b_widths = b.starts[b_rows] - b_nodes.start, b.widths[b_rows]
    b_ends = b_starts + b_widths

    gains = process.cdist(
        a.texts[a_nodes], b.texts[b_nodes], scorer=Levenshtein.normalized_similarity, dtype=np.float64
    )
    a_shapes, b_shapes = a.shapes[a_nodes], b.shapes[b_nodes]
    if len(set(a_shapes.tolist()) | set(b_shapes.tolist())) > 2:
        gains *= a_shapes[:, None] == b_shapes
    gains += 1
    gains[:, b_ends] = 0

    # What each row of a gains against each row of b. Short rows are padded with their own node, which gains nothing.
    cells_of_b = np.minimum(b_starts + np.arange(b_widths.max())[:, None], b_ends)
    by_rows = np.zeros((len(cells_of_b) + 1, len(a_rows), len(b_rows)))
    for column in range(a_widths.max()):
        step = gains[np.minimum(a_starts + column, a_starts + a_widths)]
        step[a_widths <= column] = 0
        advance(by_rows, step[:, cells_of_b].transpose(1, 0, 2))
    row_gains = by_rows[-1] + 2

    # Pairing a cell with a row costs 1. Only for an empty row can that beat pairing it with one of the row's cells.
    gains[:, b_ends[b_widths == 0]] = 1
    for start, width, row_gain in zip(a_starts.tolist(), a_widths.tolist(), row_gains, strict=True):
        paired = totals[b_starts] + row_gain
        for gain in gains[start : start + width] if width else [(b_shapes != _ROW) * 1.0]:
            advance(totals, gain)
        totals[b_ends + 1] = np.maximum(totals[b_ends + 1], paired)
        np.maximum.accumulate(totals, out=totals)
