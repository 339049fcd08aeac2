"""The cells of a table, with their rows and columns."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, product

from ..words import Word
from .phrases import Line
from .pieces import placed_lines
from .rules import Rules
from .wrapping import Stack, stacks_of

_CORE = 0.3  # above and below the middle of a line, in sizes of the type; cells whose cores overlap are in one row
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LEFT_TO_RIGHT = re.compile(r"[^\W\d_\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


@dataclass
class PdfCell:
    words: list[Word]  # in reading order, line by line
    rows: range
    columns: range
    may_continue: bool  # it may be the wrapped rest of the cell above it
    may_join_left: bool  # it may be one cell with its left neighbour


def cells_of(lines: list[Line], rules: Rules) -> list[PdfCell]:
    """Return the cells of a table's lines, by first row and then by first column."""
    table = placed_lines(lines, rules)
    stacks = stacks_of(table)
    cells = []
    head_rows = 0
    for stack, rows in zip(stacks, _rows_of(stacks), strict=True):
        words = [word for piece in stack.pieces for word in _in_reading_order(piece.phrase.words)]
        first = stack.pieces[0]
        cells.append(PdfCell(words, rows, first.columns, stack.may_continue, first.may_join_left))
        if first.line < table.head:
            head_rows = max(head_rows, rows.start + 1)
    cells = _without_overlaps(cells)
    _heighten([cell for cell in cells if cell.rows.start < head_rows])
    return sorted(cells, key=lambda cell: (cell.rows.start, cell.columns.start))


def _heighten(head: list[PdfCell]) -> None:
    """Let each cell of a head span the empty positions above it, in any of which a parser may write it."""
    taken = {position for cell in head for position in product(cell.rows, cell.columns)}
    for cell in head:
        while cell.rows.start and taken.isdisjoint(above := [(cell.rows.start - 1, column) for column in cell.columns]):
            taken.update(above)
            cell.rows = range(cell.rows.start - 1, cell.rows.stop)


def _in_reading_order(words: list[Word]) -> list[Word]:
    """Reverse a line in a script that runs from right to left. Words of other scripts keep their order in it."""
    if not any(_RIGHT_TO_LEFT.search(word.text) for word in words):
        return words
    ordered: list[Word] = []
    for is_reversed, group in groupby(reversed(words), lambda word: not _LEFT_TO_RIGHT.search(word.text)):
        run = list(group)
        ordered += run if is_reversed else run[::-1]
    return ordered


def _without_overlaps(cells: list[PdfCell]) -> list[PdfCell]:
    """Give each position to one cell, the smaller first. A cell with no position left joins the one that has its first."""
    owners: dict[tuple[int, int], PdfCell] = {}
    kept = []
    for cell in sorted(cells, key=lambda cell: len(cell.rows) * len(cell.columns)):
        free = [row for row in cell.rows if not any((row, column) in owners for column in cell.columns)]
        if not free:
            row = cell.rows.start
            owner = next(owners[row, column] for column in cell.columns if (row, column) in owners)
            owner.words += cell.words
            continue
        cell.rows = range(free[0], free[0] + sum(row == free[0] + index for index, row in enumerate(free)))
        owners.update(dict.fromkeys(product(cell.rows, cell.columns), cell))
        kept.append(cell)
    return kept


def _rows_of(stacks: list[Stack]) -> list[range]:
    """Return the rows of each cell. There are as few rows as leave each cell one that passes through it.

    A cell that is alone between its rules is as high as the space between them, wherever its text stands.
    """
    in_band = Counter((stack.pieces[0].band, column) for stack in stacks for column in stack.pieces[0].columns)
    extents = []
    for stack in stacks:
        first, last = stack.pieces[0], stack.pieces[-1]
        if all(in_band[first.band, column] == 1 for column in first.columns):
            top, bottom = first.band
            margin = min(_CORE * first.phrase.size, (bottom - top) / 2)
            extents.append((top + margin, bottom - margin))
        else:
            extents.append((first.phrase.y - _CORE * first.phrase.size, last.phrase.y + _CORE * last.phrase.size))
    heights: list[float] = []
    for top, bottom in sorted(extents, key=lambda extent: extent[1]):
        if not heights or top > heights[-1]:
            heights.append(bottom)
    return [range(bisect_left(heights, top), bisect_right(heights, bottom)) for top, bottom in extents]
