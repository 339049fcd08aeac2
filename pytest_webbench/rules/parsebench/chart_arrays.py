"""Rules that compare a chart's whole data array with a table."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from rapidfuzz.distance import Indel

from ...inputs.quoting import quote_some
from .. import search
from ..base import Outcome, Output, Rule, fail, graded
from . import numbers
from .grids import grids, wanted_text

T = TypeVar("T")
Rows = list[list[str]]
Compared = list[tuple[float, str, str]]  # each score, with the wanted and the found text

_CLOSE = 0.8


def _period(text: str) -> tuple[int, int | None, int | None, bool] | None:
    """The year, quarter and month that a label names, and whether it is a timestamp."""
    if stamp := re.fullmatch(r"(\d{4})-(\d\d)-\d\d(?:[ t][\d:.]+)?", text):
        return int(stamp[1]), (int(stamp[2]) + 2) // 3, int(stamp[2]), True
    if found := re.fullmatch(r"(?:q([1-4])[- ]|(\d\d?)-)?(\d{4})", text):
        quarter, month = (int(part) if part else None for part in found.groups()[:2])
        return int(found[3]), quarter, month, False
    return None


def _same(wanted: str, found: str) -> bool:
    a, b = _period(wanted), _period(found)
    if not a or not b or a[3] == b[3]:
        return wanted == found or (a is not None and a == b and not a[3])
    named, stamp = (b, a) if a[3] else (a, b)
    return all(part in (None, other) for part, other in zip(named[:3], stamp[:3], strict=True))


def _closeness(wanted: str, found: str) -> float | None:
    def best(scales: tuple[float, ...]) -> float:
        return max(
            max(0.0, 1 - abs(a / it - b) / abs(a / it)) if a else float(b == 0) for a, b in pairs for it in scales
        )

    pairs = [(a, b) for a in numbers.readings(wanted) for b in numbers.readings(found)]
    if not pairs:
        return None
    return plain if (plain := best((1,))) >= _CLOSE else best((1, 1e3, 1e6, 1e9, 1e12))


def _label_score(wanted: str, found: str) -> float:
    if _same(wanted, found):
        return 1.0
    if (closeness := _closeness(wanted, found) or 0) >= _CLOSE:
        return closeness
    short, long = sorted((wanted, found), key=len)
    return 0.7 * Indel.normalized_similarity(wanted, found) + 0.3 * search.partial(short, long) * len(short) / len(long)


def _greedy(wanted: Sequence[T], found: Sequence[T], score: Callable[[T, T], float]) -> list[int | None]:
    """For each wanted item in turn, the best of the found ones that are left."""
    free, chosen = list(range(len(found))), list[int | None]()
    for item in wanted:
        chosen.append(best := max(free, key=lambda index: score(item, found[index]), default=None))
        free = [index for index in free if index != best]
    return chosen


class _ArrayRule(Rule):
    required = ("data",)
    data: list[list[str | int | float | None]]
    x_axis_shuffle: bool = False

    def compare(self, wanted: Rows, found: Rows) -> Compared:
        raise NotImplementedError

    def judge_array(self, output: Output, passing: float) -> Outcome:
        wanted = [["" if value is None else wanted_text(str(value)) for value in row] for row in self.data]
        tries = []
        for grid in output.view(grids):
            rows = [[grid.text[cell] for cell in row] for row in grid.rows]
            for found in (rows, [list(column) for column in zip(*rows, strict=True)]):
                if found and len(found[0]) == len(wanted[0]):
                    if self.x_axis_shuffle:
                        order = _greedy(wanted[0], found[0], _label_score)
                        found = [[row[column or 0] for column in order] for row in found]
                    compared = self.compare(wanted, found)
                    tries.append((sum(score for score, _, _ in compared) / (len(compared) or 1), compared))
        if not tries:
            return fail(f"no table has {len(wanted[0])} columns or rows, for {quote_some(wanted[0])}")
        score, compared = max(tries)
        wrong = [f"{found or 'nothing'} for {text}" for earned, text, found in sorted(compared) if earned < 1]
        return graded(score, lambda: f"the closest table has {quote_some(wrong)}", passing)


class ArrayLabels(_ArrayRule):
    def compare(self, wanted: Rows, found: Rows) -> Compared:
        return [(_label_score(a, b), a, b) for a, b in zip(wanted[0], found[0], strict=True)]

    def judge(self, output: Output) -> Outcome:
        return self.judge_array(output, 1.0)


class ArrayData(_ArrayRule):
    y_axis_shuffle: bool = False
    normalize_numbers: bool = True

    def _cell_score(self, wanted: str, found: str) -> float:
        if _same(wanted, found) or (not wanted and numbers.readings(found) == (0,)):
            return 1.0
        closeness = _closeness(wanted, found) if self.normalize_numbers else None
        return Indel.normalized_similarity(wanted, found) if closeness is None else closeness

    def compare(self, wanted: Rows, found: Rows) -> Compared:
        wanted, found = wanted[1:], found[1:]
        order: Sequence[int | None] = [index if index < len(found) else None for index in range(len(wanted))]
        if self.y_axis_shuffle:
            order = _greedy(wanted, found, lambda a, b: sum(map(self._cell_score, a, b)))
        compared: Compared = []
        for row, index in zip(wanted, order, strict=True):
            if index is None:
                compared += [(0.0, text, "") for text in row]
            else:
                compared += [(self._cell_score(a, b), a, b) for a, b in zip(row, found[index], strict=False)]
        return compared

    def judge(self, output: Output) -> Outcome:
        return self.judge_array(output, 0.995)


RULES: dict[str, type[Rule]] = {"chart_data_array_labels": ArrayLabels, "chart_data_array_data": ArrayData}
