"""TableRecordMatch: rows as records under their column headers, in any order."""

import re
from collections import Counter
from functools import lru_cache

import numpy as np

from ..document.loose import normalize
from .alignment import assign, similarities
from .prepared_table import PreparedTable

ColumnPairs = list[tuple[int, int, float]]

SAME_KEY = 0.9 - 1e-9
_BLANKS = frozenset(("", "-", "n/a", "nan", "none"))
_LOOSE_SPACE = re.compile(r"(?<=\$) | (?=[%()®])")
_THOUSANDS = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{2,3})*,\d{3}(?!\d)")


@lru_cache(maxsize=4096)
def _fold(text: str) -> str:
    text = _LOOSE_SPACE.sub("", normalize(text))
    return _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text) if "," in text else text


class _Records:
    def __init__(self, table: PreparedTable, header_rows: int, title: str = "") -> None:
        texts = [list(map(_fold, row)) for row in table.texts]
        columns = [index for index, column in enumerate(zip(*texts, strict=True)) if any(column)]
        keys = []
        for column in columns:
            cells = {table.rows[row][column]: texts[row][column] for row in range(header_rows)}
            key = " ".join(filter(None, cells.values())).removeprefix(_fold(title))
            keys.append(key.replace(" - ", " ").rstrip(".").strip())
        totals, seen = Counter(keys), Counter[str]()
        self.keys = []
        for key in keys:
            self.keys.append(f"{key}_{seen[key]}" if key and totals[key] > 1 else key)
            seen[key] += 1
        self.rows = [[row[column] for column in columns] for row in texts[header_rows:] if any(row)]


def record_match(expected: PreparedTable, actual: PreparedTable) -> float:
    wanted, found, columns = _best_reading(expected, actual)
    if not columns:
        return 0.0 if wanted.keys or found.keys else 1.0
    width = len(wanted.keys) + len(found.keys) - len(columns)
    if not wanted.rows and not found.rows:
        return len(columns) / width
    codes: dict[str, int] = {}

    def encoded(records: _Records, column: int) -> list[int]:
        texts = (row[column].rstrip(".") for row in records.rows)
        return [codes.setdefault("" if text in _BLANKS else text, len(codes)) for text in texts]

    agreeing = np.zeros((len(wanted.rows), len(found.rows)))
    for left, right, _ in columns:
        agreeing += np.equal.outer(encoded(wanted, left), encoded(found, right))
    total = sum(float(agreeing[pair]) for pair in assign(agreeing))
    return total / width / max(agreeing.shape)


def _best_reading(expected: PreparedTable, actual: PreparedTable) -> tuple[_Records, _Records, ColumnPairs]:
    wanted, found = _Records(expected, expected.header_rows), _Records(actual, actual.header_rows)
    header_rows = actual.header_rows
    if not any(wanted.keys):
        found = _Records(actual, 0)
    elif not any(found.keys) and found.rows:
        named = [key for key in wanted.keys if key]
        if similarities(found.rows[0], named).max() >= SAME_KEY:
            header_rows += 1
            found = _Records(actual, header_rows)
    readings = [(wanted, found, _pair_columns(wanted, found))]
    others = []
    if 2 * len(readings[0][2]) < min(len(wanted.keys), len(found.keys)):
        others += [(wanted, _Records(actual, header_rows, title)) for title in expected.titles]
        others += [(_Records(expected, expected.header_rows, title), found) for title in actual.titles]
    if _has_section_row(expected):
        others.append((_Records(expected, expected.header_rows + 1), found))
    if _has_section_row(actual):
        others.append((wanted, _Records(actual, header_rows + 1)))
    readings += [(left, right, _pair_columns(left, right)) for left, right in others]
    return max(readings, key=lambda reading: (len(reading[2]), sum(likeness for _, _, likeness in reading[2])))


def _has_section_row(table: PreparedTable) -> bool:
    return 0 < table.header_rows < len(table.texts) and len(set(table.texts[table.header_rows]) - {""}) == 1


def _pair_columns(wanted: _Records, found: _Records) -> ColumnPairs:
    likeness = similarities(wanted.keys, found.keys)
    for index, key in enumerate(wanted.keys):
        if not key:
            likeness[index] = [other == "" and position == index for position, other in enumerate(found.keys)]
    return [
        (left, right, likeness[left, right]) for left, right in assign(likeness) if likeness[left, right] >= SAME_KEY
    ]
