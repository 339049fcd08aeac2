"""Pairing two sequences for the greatest total gain, in order or freely."""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
from lap import lapjv
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from ..document.model import Table

Floats = NDArray[np.float64]
Pairs = list[tuple[int, int]]

_ALL_TABLE_PAIRS = 36  # with more possible pairs, only tables with the most similar text are tried
_SAMPLE_CHARS = 1000  # in choosing those, a table's text past this is not seen
_WIDE = 2  # times as many columns as rows; the best total is found either way
_TIE = 1e-9  # totals that differ by less are equal


def similarities(left: Sequence[str], right: Sequence[str]) -> Floats:
    """Return the similarity of each left text to each right one: twice their LCS over their summed lengths."""
    return process.cdist(left, right, scorer=Indel.normalized_similarity, dtype=np.float64)


def advance(totals: Floats, gains: Floats) -> None:
    """Extend an in-order alignment by one item, updating `totals` in place along its first axis.

    `totals[j]` is the best total over the first j items of the other side, and `gains[j]` is what the new item gains
    with item j.
    """
    np.maximum(totals[1:], totals[:-1] + gains, out=totals[1:])
    if totals.ndim == 1:
        np.maximum.accumulate(totals, out=totals)
    else:  # accumulate would walk each short axis on its own
        for index in range(2, len(totals)):
            np.maximum(totals[index], totals[index - 1], out=totals[index])


def align(gains: Floats) -> Pairs:
    """Return the pairs of row and column with the greatest total gain that keep both orders.

    From the end, ties prefer pairing, then skipping on the left.
    """
    totals = np.zeros((len(gains) + 1, gains.shape[1] + 1))
    for row, gain in enumerate(gains):
        totals[row + 1] = totals[row]
        advance(totals[row + 1], gain)
    pairs = []
    left, right = gains.shape
    while left and right:
        best = totals[left, right] - _TIE
        if totals[left - 1, right - 1] + gains[left - 1, right - 1] >= best:
            left, right = left - 1, right - 1
            pairs.append((left, right))
        elif totals[left - 1, right] >= best:
            left -= 1
        else:
            right -= 1
    return pairs[::-1]


def assign(gains: Floats) -> Pairs:
    """Return the one-to-one pairs of row and column with the greatest total gain, in any order."""
    if not gains.size:
        return []
    if len(gains) > gains.shape[1]:
        return sorted((left, right) for right, left in assign(gains.T))
    best_columns = gains.argmax(axis=1).tolist()
    if len(set(best_columns)) == len(best_columns):
        return list(enumerate(best_columns))
    if gains.shape[1] > _WIDE * len(gains):
        return list(enumerate(_solve_wide(gains).tolist()))
    return list(enumerate(_solve(gains).tolist()))


def assign_by_place(gains: Floats) -> Pairs:
    """Pair as `assign` does, and among equally good pairings choose the one that moves its items least."""
    distances = np.subtract.outer(np.arange(len(gains)), np.arange(gains.shape[1]))
    return assign(gains - _TIE * (distances / max(*gains.shape, 1)) ** 2)


def _solve(gains: Floats) -> NDArray[np.intp]:
    """Return the column that the best assignment gives each row. There must be at least as many columns as rows."""
    assigned: NDArray[np.intp] = lapjv(gains.max() - gains, extend_cost=True, return_cost=False)[0]
    return assigned


def _solve_wide(gains: Floats) -> NDArray[np.intp]:
    """Do what `_solve` does, for far more columns than rows.

    lap pads a matrix to a square, so it is given only each row's best columns. No other column can help once each row
    has one of its best left free, since that one would help more. There are more columns than rows, so this holds at
    the latest when all columns are included.
    """
    ranking = np.argsort(-gains, axis=1, kind="stable")
    columns_per_row = 1
    while True:
        columns_per_row *= 2
        best_columns = ranking[:, :columns_per_row]
        columns = np.unique(best_columns)
        if len(columns) < len(gains):
            continue
        assigned: NDArray[np.intp] = columns[_solve(gains[:, columns])]
        is_free = ~np.isin(best_columns, assigned)
        if is_free.any(axis=1).all():
            return assigned


def pair_tables(
    expected: Sequence[Table], actual: Sequence[Table], score: Callable[[int, int], float]
) -> list[tuple[int, int, float]]:
    """Pair tables one to one by `score(expected index, actual index)`, and give each pair with its score.

    Among many tables, only those with the most similar text are tried.
    """
    scores = np.zeros((len(expected), len(actual)))
    candidates: set[tuple[int, ...]]
    if scores.size <= _ALL_TABLE_PAIRS:
        candidates = set(np.ndindex(scores.shape))
    else:
        similarity = similarities(list(map(_text_sample, expected)), list(map(_text_sample, actual)))
        best_columns = similarity.argmax(axis=1).tolist()
        candidates = {*assign_by_place(similarity), *enumerate(best_columns)}
    for left, right in candidates:
        scores[left, right] = score(left, right)
    return [(left, right, float(scores[left, right])) for left, right in assign_by_place(scores)]


def _text_sample(table: Table) -> str:
    cells = chain.from_iterable(table.rows)
    return "|".join(cell.text for cell in cells)[:_SAMPLE_CHARS]
