"""Tree edit distance similarity of tables, exactly, without a general tree algorithm.

A table's tree has three levels, so Zhang and Shasha's recurrence needs one pass over the nodes in post-order. It is
written here in gains: pairing two nodes saves a deletion and an insertion, less the cost of relabelling.
"""

import unicodedata
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ..document.model import Table
from .assignment import Floats, advance, pair_tables

Integers = NDArray[np.int64]

_ROW = -1  # the shape of a row's node
_FULL_GAIN = 2  # of two nodes that need no relabelling

# These change the time and the memory that a score takes, but never the score.
_PAIRS_AT_ONCE = 1_500_000  # of nodes; larger tables are compared in bands of rows
_BAND_SLACK = 2000  # nodes by which a band is expected to reach past the mappings that are still alive
_ROUNDING = 1e-6


class _BeamSettings(NamedTuple):
    """The settings that decide which partial mappings a sweep follows."""

    beam: float  # a mapping whose estimated total is this far below the best is dropped
    estimated_gain: float  # for each node that is left
    band_nodes: float  # how many nodes are swept before the next choice


_EXACT = _BeamSettings(beam=np.inf, estimated_gain=_FULL_GAIN, band_nodes=np.inf)
_NARROW = _BeamSettings(beam=100, estimated_gain=1.5, band_nodes=200)  # it prefers gains made to gains estimated


class _Tree:
    """A table's nodes below the root, in post-order: each row's cells, then the row."""

    def __init__(self, table: Table, with_text: bool) -> None:
        self.texts: list[str] = []
        shapes: list[int] = []
        for row in table.rows:
            if with_text:
                self.texts += [unicodedata.normalize("NFC", cell.plain) for cell in row]
            else:
                self.texts += [""] * len(row)
            self.texts.append("")
            shapes += [cell.written_rowspan << 16 | cell.colspan for cell in row]  # both spans as one number
            shapes.append(_ROW)
        self.shapes = np.array(shapes, dtype=np.int64)
        self.starts = np.array([0, *accumulate(len(row) + 1 for row in table.rows)])  # of each row, and the end
        self.widths = np.diff(self.starts) - 1
        self.size = len(shapes)
        self.height = len(table.rows)

    def row_at(self, node: int) -> int:
        """Return the row that a node belongs to, or `height` for a node past the end."""
        return int(np.searchsorted(self.starts, node, "right")) - 1


class _Band:
    """Consecutive rows of a tree, with their nodes counted from 0."""

    def __init__(self, tree: _Tree, top: int, bottom: int) -> None:
        self.nodes = slice(tree.starts[top], tree.starts[bottom])
        self.texts = tree.texts[self.nodes]
        self.shapes = tree.shapes[self.nodes]
        self.starts: Integers = tree.starts[top:bottom] - self.nodes.start
        self.widths: Integers = tree.widths[top:bottom]
        self.row_nodes = self.starts + self.widths


def tables_teds(expected: list[Table], actual: list[Table], *, with_text: bool) -> float:
    """Return the mean TEDS of the tables, paired by best match. A table without a partner scores 0."""
    wanted = [_Tree(table, with_text) for table in expected]
    written = [_Tree(table, with_text) for table in actual]
    pairs = pair_tables(expected, actual, lambda left, right: _teds(wanted[left], written[right]))
    return sum(score for _, _, score in pairs) / max(len(expected), len(actual))


def _teds(wanted: _Tree, written: _Tree) -> float:
    """Return 1 minus the edit distance of two trees, divided by the larger number of nodes."""
    if wanted.texts == written.texts and np.array_equal(wanted.shapes, written.shapes):
        return 1.0
    distance = wanted.size + written.size - _best_gain(wanted, written)
    nodes = max(wanted.size, written.size) + 1  # with the root
    return max(0.0, 1 - distance / nodes)


def _best_gain(wanted: _Tree, written: _Tree) -> float:
    """Return what the best mapping saves over deleting every node of one tree and inserting all of the other."""
    if not wanted.size or not written.size:
        return 0.0
    floor = 0.0
    if wanted.size * written.size > _PAIRS_AT_ONCE:
        # A narrow search finds a good mapping quickly; the exact one then skips whatever cannot beat it.
        floor = _sweep(wanted, written, _NARROW, floor)
    return _sweep(wanted, written, _EXACT, floor)


def _sweep(wanted: _Tree, written: _Tree, search: _BeamSettings, floor: float) -> float:
    """Return the best gain among mappings that can reach `floor`, going down the wanted tree band by band."""
    totals = np.zeros(written.size + 1)  # the best gain so far, by the number of written nodes used
    written_left = written.size - np.arange(written.size + 1)
    top = 0
    while top < wanted.height:
        done = int(wanted.starts[top])
        estimates = totals + search.estimated_gain * np.minimum(wanted.size - done, written_left)
        least_estimate = max(floor, estimates.max() - search.beam)
        alive = np.flatnonzero(estimates >= least_estimate - _ROUNDING)
        first_alive, last_alive = int(alive[0]), int(alive[-1])

        opposite_nodes = min(written.size, last_alive - first_alive + _BAND_SLACK)
        band_nodes = int(min(_PAIRS_AT_ONCE // opposite_nodes, search.band_nodes))
        bottom = max(top + 1, wanted.row_at(done + band_nodes))
        reach = last_alive + int(wanted.starts[bottom]) - done
        opposite_top = min(written.row_at(first_alive), written.height - 1)
        opposite_bottom = min(written.row_at(reach) + 1, written.height)

        opposite = _Band(written, opposite_top, opposite_bottom)
        _sweep_band(_Band(wanted, top, bottom), opposite, totals[opposite.nodes.start : opposite.nodes.stop + 1])
        np.maximum.accumulate(totals, out=totals)
        top = bottom
    return float(totals[-1])


def _sweep_band(wanted: _Band, written: _Band, totals: Floats) -> None:
    """Advance `totals` in place over each wanted row: as a whole against a written row, or cell by cell."""
    gains = _cell_gains(wanted, written)
    row_gains = _row_gains(wanted, written, gains)
    # Pairing a cell with a row costs 1. Only for an empty row can that beat pairing it with one of the row's cells.
    gains[:, written.row_nodes[written.widths == 0]] = 1
    after_rows = written.row_nodes + 1
    for start, width, row_gain in zip(wanted.starts.tolist(), wanted.widths.tolist(), row_gains, strict=True):
        as_whole = totals[written.starts] + row_gain
        for cell_gain in gains[start : start + width]:
            advance(totals, cell_gain)
        if not width:
            advance(totals, (written.shapes != _ROW) * 1.0)
        totals[after_rows] = np.maximum(totals[after_rows], as_whole)
        np.maximum.accumulate(totals, out=totals)


def _cell_gains(wanted: _Band, written: _Band) -> Floats:
    """Return what each cell gains with each written cell: 1, plus their similarity if their spans agree.

    With a row's node it gains 0.
    """
    gains: Floats = process.cdist(
        wanted.texts, written.texts, scorer=Levenshtein.normalized_similarity, dtype=np.float64
    )
    cell_shapes = {*wanted.shapes.tolist(), *written.shapes.tolist()} - {_ROW}
    if len(cell_shapes) > 1:
        gains *= wanted.shapes[:, None] == written.shapes
    gains += 1
    gains[:, written.row_nodes] = 0
    return gains


def _row_gains(wanted: _Band, written: _Band, cell_gains: Floats) -> Floats:
    """Return what each wanted row gains with each written row, with their cells aligned in order.

    All pairs of rows advance together, a column at a time. A short row is padded with its own node, which gains 0.
    """
    written_columns = np.arange(written.widths.max())[:, None]
    written_cells = np.minimum(written.starts + written_columns, written.row_nodes)  # by column, then by row
    totals = np.zeros((len(written_cells) + 1, len(wanted.widths), len(written.widths)))
    for column in range(wanted.widths.max()):
        step = cell_gains[np.minimum(wanted.starts + column, wanted.row_nodes)]
        step[wanted.widths <= column] = 0
        advance(totals, step[:, written_cells].transpose(1, 0, 2))
    return totals[-1] + _FULL_GAIN  # type: ignore[no-any-return]
