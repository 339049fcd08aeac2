"""TableRecordMatch: rows as records under their column headers, in any order."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..document.parsebench_text import normalize
from .assignment import Pairs, assign, assign_by_place, similarities
from .prepared_table import PreparedTable

SAME_KEY = 0.9 - 1e-9  # columns whose headers are less alike are not paired
_FEW_COLUMNS = 0.5  # if a smaller share of the columns pair, one side's title may be in the other's keys
_BLANKS = frozenset(("", "-", "n/a", "nan", "none"))
_LOOSE_SPACE = re.compile(r"(?<=\$) | (?=[%()®])")
_THOUSANDS = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{2,3})*,\d{3}(?!\d)")


@lru_cache(maxsize=4096)
def _fold(text: str) -> str:
    """Normalise a cell, and drop thousands separators and the spaces in `$ 5` or `5 %`."""
    text = _LOOSE_SPACE.sub("", normalize(text))
    if "," in text:
        return _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
    return text


class _Records:
    """A table as `keys` and `rows`, without empty columns or rows. `title` is cut off the front of each key."""

    def __init__(self, table: PreparedTable, header_rows: int, title: str = "") -> None:
        texts = [list(map(_fold, row)) for row in table.texts]
        columns = [index for index, column in enumerate(zip(*texts, strict=True)) if any(column)]
        keys = []
        for column in columns:
            by_cell = {table.rows[row][column]: texts[row][column] for row in range(header_rows)}  # a span counts once
            key = " ".join(filter(None, by_cell.values())).removeprefix(_fold(title))
            keys.append(key.replace(" - ", " ").rstrip(".").strip())
        self.keys = _numbered(keys)
        self.rows = []
        for row in filter(any, texts[header_rows:]):
            self.rows.append([row[column] for column in columns])


def _numbered(keys: list[str]) -> list[str]:
    """Return the keys, with `_0`, `_1` and so on after those that repeat."""
    totals = Counter(keys)
    seen: Counter[str] = Counter()
    numbered = []
    for key in keys:
        if key and totals[key] > 1:
            numbered.append(f"{key}_{seen[key]}")
        else:
            numbered.append(key)
        seen[key] += 1
    return numbered


class _ColumnPairing(NamedTuple):
    """Two tables as records under one choice of headers, with the pairs of columns that follow from it."""

    wanted: _Records
    written: _Records
    columns: Pairs
    similarity: float  # of the paired keys, summed


def record_match(expected: PreparedTable, actual: PreparedTable) -> float:
    """Return the share of all cells that agree, once columns are paired by their keys and records by their cells."""
    wanted, written, columns, _ = _best_column_pairing(expected, actual)
    if not wanted.keys and not written.keys:
        return 1.0
    if not columns:
        return 0.0
    width = len(wanted.keys) + len(written.keys) - len(columns)
    if not wanted.rows and not written.rows:
        return len(columns) / width
    codes: dict[str, int] = {}
    agreeing = np.zeros((len(wanted.rows), len(written.rows)))
    for left, right in columns:
        agreeing += np.equal.outer(_encode(wanted, left, codes), _encode(written, right, codes))
    total = sum(float(agreeing[pair]) for pair in assign(agreeing))
    return total / width / max(agreeing.shape)


def _encode(records: _Records, column: int, codes: dict[str, int]) -> list[int]:
    """Return a column's cells as numbers, which numpy compares quickly. Cells that agree get the same code."""
    encoded = []
    for row in records.rows:
        text = row[column].rstrip(".")
        if text in _BLANKS:
            text = ""
        encoded.append(codes.setdefault(text, len(codes)))
    return encoded


def _best_column_pairing(expected: PreparedTable, actual: PreparedTable) -> _ColumnPairing:
    """Return the pairing with the most columns, among the likely choices of header rows.

    Several are tried because where a header ends is a matter of taste.
    """
    wanted = _Records(expected, expected.header_rows)
    header_rows = actual.header_rows
    written = _Records(actual, header_rows)
    if not any(wanted.keys):
        written = _Records(actual, 0)
    elif _has_unmarked_header(written, wanted):
        header_rows += 1
        written = _Records(actual, header_rows)

    plain = _pair_columns(wanted, written)
    pairings = [plain]
    if len(plain.columns) < min(len(wanted.keys), len(written.keys)) * _FEW_COLUMNS:
        for title in expected.titles:
            pairings.append(_pair_columns(wanted, _Records(actual, header_rows, title)))
        for title in actual.titles:
            pairings.append(_pair_columns(_Records(expected, expected.header_rows, title), written))
    if _has_section_row(expected):
        pairings.append(_pair_columns(_Records(expected, expected.header_rows + 1), written))
    if _has_section_row(actual):
        pairings.append(_pair_columns(wanted, _Records(actual, header_rows + 1)))
    return max(pairings, key=lambda pairing: (len(pairing.columns), pairing.similarity))


def _has_unmarked_header(written: _Records, wanted: _Records) -> bool:
    """Whether a table without keys has one of the wanted keys in its first row."""
    if any(written.keys) or not written.rows:
        return False
    named = list(filter(None, wanted.keys))
    return bool(similarities(written.rows[0], named).max() >= SAME_KEY)


def _has_section_row(table: PreparedTable) -> bool:
    """Whether the row right under the header has a single text."""
    if not 0 < table.header_rows < len(table.texts):
        return False
    return len(set(table.texts[table.header_rows]) - {""}) == 1


def _pair_columns(wanted: _Records, written: _Records) -> _ColumnPairing:
    """Pair columns by their keys. A column without a key pairs only with a keyless one at the same index."""
    similarity = similarities(wanted.keys, written.keys)
    for index, key in enumerate(wanted.keys):
        if not key:
            similarity[index] = 0
            if index < len(written.keys) and not written.keys[index]:
                similarity[index, index] = 1
    columns = [pair for pair in assign_by_place(similarity) if similarity[pair] >= SAME_KEY]
    return _ColumnPairing(wanted, written, columns, sum(similarity[pair] for pair in columns))
