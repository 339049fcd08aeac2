"""Rules that compare a chart's whole data array with a table."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import Indel

from ...inputs.quoting import quote_some
from .. import search
from ..base import Outcome, Output, Rule, fail, graded
from . import numbers
from .grids import grids, wanted_text

T = TypeVar("T")
Rows = list[list[str]]

_CLOSE = 0.8  # numbers that are less close are tried at other scales, and as labels are compared as text
_SCALES = (1, 1e3, 1e6, 1e9, 1e12)  # a table may be in thousands or millions
_WHOLE_WEIGHT = 0.7  # in the score of two labels, their similarity as wholes
_PART_WEIGHT = 0.3  # and how well the shorter is found in the longer
_PASSING_DATA = 0.995  # a lower mean score of the values is a failure

_TIMESTAMP = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)-\d\d(?:[ t][\d:.]+)?")
_NAMED_PERIOD = re.compile(r"(?:q(?P<quarter>[1-4])[- ]|(?P<month>\d\d?)-)?(?P<year>\d{4})")


class _CellScore(NamedTuple):
    """How well one cell of a table agrees with the text that the rule has for it."""

    score: float
    wanted: str
    written: str


class _Period(NamedTuple):
    """A year, a quarter or a month, or a timestamp reduced to its month."""

    year: int
    quarter: int | None
    month: int | None
    is_timestamp: bool

    def includes(self, moment: "_Period") -> bool:
        return (
            self.year == moment.year and self.quarter in (None, moment.quarter) and self.month in (None, moment.month)
        )


def _parse_period(text: str) -> _Period | None:
    """Read a label such as `2024`, `q1 2024`, `03-2024` or `2024-03-01`."""
    if stamp := _TIMESTAMP.fullmatch(text):
        month = int(stamp["month"])
        return _Period(int(stamp["year"]), (month + 2) // 3, month, is_timestamp=True)
    if named := _NAMED_PERIOD.fullmatch(text):
        return _Period(int(named["year"]), _number(named["quarter"]), _number(named["month"]), is_timestamp=False)
    return None


def _number(digits: str | None) -> int | None:
    return int(digits) if digits else None


def _are_equivalent(wanted: str, written: str) -> bool:
    """Whether two texts are equal, name one period, or are a period and a timestamp within it."""
    if wanted == written:
        return True
    first, second = _parse_period(wanted), _parse_period(written)
    if not first or not second or (first.is_timestamp and second.is_timestamp):
        return False
    if first.is_timestamp:
        return second.includes(first)
    if second.is_timestamp:
        return first.includes(second)
    return first == second


def _closeness(wanted: str, written: str) -> float | None:
    """Return 1 minus a number's relative error at its best reading, or None unless both texts are numbers."""
    pairs = list(product(numbers.readings(wanted), numbers.readings(written)))
    if not pairs:
        return None
    unscaled = _closeness_at(1, pairs)
    if unscaled >= _CLOSE:
        return unscaled
    return max(_closeness_at(scale, pairs) for scale in _SCALES)


def _closeness_at(scale: float, pairs: list[tuple[float, float]]) -> float:
    """Return the best closeness among pairs of wanted and written values, with the wanted divided by `scale`."""
    best = 0.0
    for wanted, written in pairs:
        if wanted:
            scaled = wanted / scale
            best = max(best, 1 - abs(scaled - written) / abs(scaled))
        elif not written:
            best = 1.0
    return best


def _label_score(wanted: str, written: str) -> float:
    """Return how well a cell matches a label, from 0 to 1: as a period, as a number, or else as text."""
    if _are_equivalent(wanted, written):
        return 1.0
    closeness = _closeness(wanted, written)
    if closeness is not None and closeness >= _CLOSE:
        return closeness
    short, long = sorted((wanted, written), key=len)
    as_wholes = _WHOLE_WEIGHT * Indel.normalized_similarity(wanted, written)
    as_part = _PART_WEIGHT * search.partial_similarity(short, long) * len(short) / len(long)
    return as_wholes + as_part


def _pair_greedily(wanted: Sequence[T], written: Sequence[T], score: Callable[[T, T], float]) -> list[T]:
    """Return, for each wanted item in turn, the best of the written ones that remain, until none does."""
    remaining = list(written)
    chosen = []
    for item in wanted[: len(written)]:
        scores = [score(item, candidate) for candidate in remaining]
        chosen.append(remaining.pop(scores.index(max(scores))))
    return chosen


def _transposed(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def _cell_text(value: str | int | float | None) -> str:
    if value is None:
        return ""
    return wanted_text(str(value))


class _ArrayRule(Rule):
    """A rule whose `data` is a row of labels and rows of values.

    The score is that of the closest table, in either orientation.
    """

    required = ("data",)
    data: list[list[str | int | float | None]]
    x_axis_shuffle: bool = False  # the columns may come in any order

    def compare(self, wanted: Rows, written: Rows) -> list[_CellScore]:
        """Score each text of the data that this rule is about, against a table of the same width."""
        raise NotImplementedError

    def judge_array(self, output: Output, passing: float) -> Outcome:
        wanted = [list(map(_cell_text, row)) for row in self.data]
        labels = wanted[0]
        scored_tables = []
        for written in self._arrays(output, labels):
            compared = self.compare(wanted, written)
            total = sum(cell.score for cell in compared)
            scored_tables.append((total / (len(compared) or 1), compared))
        if not scored_tables:
            return fail(f"no table has {len(labels)} columns or rows, for {quote_some(labels)}")
        score, compared = max(scored_tables)
        wrong = [f"{cell.written or 'nothing'} for {cell.wanted}" for cell in sorted(compared) if cell.score < 1]
        return graded(score, lambda: f"the closest table has {quote_some(wrong)}", passing)

    def _arrays(self, output: Output, labels: list[str]) -> Iterator[Rows]:
        """Yield each table in each orientation that gives it a column for each label."""
        for grid in output.view(grids):
            upright = list(map(grid.texts_of, grid.rows))
            for rows in (upright, _transposed(upright)):
                if not rows or len(rows[0]) != len(labels):
                    continue
                if self.x_axis_shuffle:
                    yield _in_order_of(labels, rows)
                else:
                    yield rows


def _in_order_of(labels: list[str], rows: Rows) -> Rows:
    """Return the rows, with their columns put in the order of the labels that head them."""
    wanted_columns = [[label] for label in labels]
    columns = _pair_greedily(
        wanted_columns, _transposed(rows), lambda wanted, written: _label_score(wanted[0], written[0])
    )
    return _transposed(columns) or rows


class ArrayLabels(_ArrayRule):
    """A table has the first row of the data as its labels."""

    def compare(self, wanted: Rows, written: Rows) -> list[_CellScore]:
        pairs = zip(wanted[0], written[0], strict=True)
        return [_CellScore(_label_score(label, text), label, text) for label, text in pairs]

    def judge(self, output: Output) -> Outcome:
        return self.judge_array(output, passing=1.0)


class ArrayData(_ArrayRule):
    """A table has the values of the data."""

    y_axis_shuffle: bool = False  # the rows may come in any order
    normalize_numbers: bool = True

    def _cell_score(self, wanted: str, written: str) -> float:
        is_zero_for_blank = not wanted and numbers.readings(written) == (0,)
        if is_zero_for_blank or _are_equivalent(wanted, written):
            return 1.0
        if self.normalize_numbers and (closeness := _closeness(wanted, written)) is not None:
            return closeness
        return Indel.normalized_similarity(wanted, written)

    def _row_score(self, wanted: list[str], written: list[str]) -> float:
        return sum(map(self._cell_score, wanted, written))

    def compare(self, wanted: Rows, written: Rows) -> list[_CellScore]:
        wanted, written = wanted[1:], written[1:]
        if self.y_axis_shuffle:
            written = _pair_greedily(wanted, written, self._row_score)
        compared = []
        for wanted_row, written_row in zip(wanted, written, strict=False):
            for value, text in zip(wanted_row, written_row, strict=False):
                compared.append(_CellScore(self._cell_score(value, text), value, text))
        for lost_row in wanted[len(written) :]:
            compared += [_CellScore(0.0, value, "") for value in lost_row]
        return compared

    def judge(self, output: Output) -> Outcome:
        return self.judge_array(output, _PASSING_DATA)


RULES: dict[str, type[Rule]] = {"chart_data_array_labels": ArrayLabels, "chart_data_array_data": ArrayData}
