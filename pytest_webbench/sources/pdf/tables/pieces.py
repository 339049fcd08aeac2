"""The phrases of a table, each placed in its columns and between its rules."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from ..words import PdfBox
from .columns import CloseCells, boundaries_of, columns_of, ruled_boundaries
from .phrases import Line, Phrase, box_of
from .rules import Rules, middle_y

_DOUBLE_RULE = 3.0  # points between the two lines of one
_OFF_CENTRE = 0.75  # by which a head may miss the middle of its columns, in sizes of the type
_LEAST_CENTRING = 2  # the indent of a head that is not flush left, likewise
_MOST_HEAD_LINES = 8  # a first rule that is lower does not set off a head
_PREFIX = re.compile(r"[A-Z]{0,2}[$€£¥]|[<>≤≥~≈±+(•▪●]")
_SUFFIX = re.compile(r"[(\[±%)*†‡].*|[a-z]")


class Band(NamedTuple):
    """The space between two horizontal rules, or a rule and the table's edge."""

    top: float
    bottom: float


@dataclass(eq=False)
class Piece:
    """What one line has of one cell."""

    phrase: Phrase
    line: int
    columns: range
    band: Band = field(init=False)
    may_join_left: bool = False


class PlacedLines(NamedTuple):
    lines: list[list[Piece]]
    head: int  # how many of the lines are the table's head
    is_grid: bool  # vertical rules part some of its columns


def placed_lines(lines: list[Line], rules: Rules) -> PlacedLines:
    """Return a table's lines as pieces."""
    ruled = ruled_boundaries(lines, rules)
    boundaries = boundaries_of(lines, ruled)
    close_cells = CloseCells(lines, boundaries, ruled)
    lines = [[part for phrase in line for part in close_cells.cut(phrase)] for line in lines]
    pieces = [_pieces_of(line, number, boundaries) for number, line in enumerate(lines)]
    columns = _Columns(pieces, boundaries, ruled, rules)
    for line in pieces:
        for piece in line:
            piece.band = columns.band_of(piece.phrase)
    head = _head_lines(pieces)
    headed = {piece.columns for line in pieces[:head] for piece in line}
    is_mostly_ruled = 2 * len(ruled) > len(boundaries)
    for number, line in enumerate(pieces):
        columns.widen(line, is_upper_head=number < head - 1)
        for left, piece in pairwise(line):
            if not rules.is_between(left.phrase.right, piece.phrase.left, piece.phrase.y):
                are_headed = left.columns in headed and piece.columns in headed
                piece.may_join_left = is_mostly_ruled or (_may_be_one(left, piece) and not are_headed)
    return PlacedLines(pieces, head, is_grid=bool(ruled))


def has_values(line: list[Piece]) -> bool:
    """Return whether a line has an entry in the first column, and a value after it."""
    return line[0].columns.start == 0 and any(piece.phrase.is_value for piece in line[1:])


def _pieces_of(line: Line, number: int, boundaries: list[float]) -> list[Piece]:
    """Return a line's phrases with their columns. Two that reach into one column are joined if centred in it."""
    pieces: list[Piece] = []
    for phrase in line:
        columns = columns_of(phrase, boundaries)
        if pieces and columns.start < pieces[-1].columns.stop:
            previous = pieces[-1]
            own, previous_own = bisect_right(boundaries, phrase.x), bisect_right(boundaries, previous.phrase.x)
            if own <= max(previous_own, previous.columns.start):
                previous.phrase = Phrase(previous.phrase.words + phrase.words)
                previous.columns = range(previous.columns.start, max(columns.stop, previous.columns.stop))
                continue
            parting = max(columns.start, previous_own + 1, previous.columns.start + 1)
            previous.columns = range(previous.columns.start, parting)
            columns = range(parting, columns.stop)
        pieces.append(Piece(phrase, number, columns))
    return pieces


def _head_lines(lines: list[list[Piece]]) -> int:
    """Return how many lines stand above the first rule across the first column, or else above the first values."""
    top = lines[0][0].phrase.y
    for number, line in enumerate(lines[: _MOST_HEAD_LINES + 1]):
        if line[0].columns.start == 0 and line[0].band.top > top:
            return number
    return next((number for number, line in enumerate(lines) if has_values(line)), 0)


def _may_be_one(left: Piece, right: Piece) -> bool:
    """Return whether two pieces may be a bullet and its item, or a value and its sign, error or mark."""
    if left.columns.start == 0 and left.phrase.is_marker:
        return True
    return bool(_PREFIX.fullmatch(left.phrase.text) or _SUFFIX.fullmatch(right.phrase.text))


class _Columns:
    """Where each column has its text and its rules."""

    def __init__(self, lines: list[list[Piece]], boundaries: list[float], ruled: list[float], rules: Rules) -> None:
        self._boundaries, self._ruled, self._rules = boundaries, set(ruled), rules
        box = box_of(piece.phrase for line in lines for piece in line)
        entries: list[list[Phrase]] = [[] for _ in range(len(boundaries) + 1)]
        for line in lines:
            for piece in line:
                if len(piece.columns) == 1:
                    entries[piece.columns.start].append(piece.phrase)
        self._middles = [
            median([phrase.x for phrase in phrases] or edges)
            for phrases, edges in zip(entries, pairwise([box.left, *boundaries, box.right]), strict=True)
        ]
        self._text_heights = [sorted(phrase.y for phrase in phrases) for phrases in entries]
        self._rule_heights = [
            [box.top, *map(middle_y, rules.crossing(x, box.top, box.bottom)), box.bottom] for x in self._middles
        ]

    def band_of(self, phrase: Phrase) -> Band:
        heights = self._rule_heights[bisect_right(self._boundaries, phrase.x)]
        below = bisect_left(heights, phrase.y)
        return Band(heights[below - 1], heights[below])

    def widen(self, line: list[Piece], *, is_upper_head: bool) -> None:
        """Let each piece span the empty columns beside it that its ruled cell covers, or that it may head."""
        for index, piece in enumerate(line):
            least = line[index - 1].columns.stop if index else 0
            most = line[index + 1].columns.start if index + 1 < len(line) else len(self._middles)
            start, stop = piece.columns.start, piece.columns.stop
            while start > least and self._covers(piece, start - 1, is_upper_head=is_upper_head):
                start -= 1
            if is_upper_head and start and not self._ruled and index + 1 < len(line):
                most = max(stop, min(most, self._end_if_centred(piece.phrase, start)))
            while stop < most and self._covers(piece, stop, is_upper_head=is_upper_head):
                stop += 1
            piece.columns = range(start, stop)
            if is_upper_head and len(piece.columns) > 1 and not self._ruled and not self._underlines(piece):
                self._widen_evenly(piece, max(least, 1), most)

    def _end_if_centred(self, head: Phrase, start: int) -> int:
        """Return where a head's columns end if it is in their middle, since one rule may run under several heads."""
        left = self._boundaries[start - 1]
        if head.left - left < _LEAST_CENTRING * head.size:
            return len(self._middles)
        return bisect_left(self._middles, 2 * head.x - left)

    def _widen_evenly(self, piece: Piece, least: int, most: int) -> None:
        """Without a rule to tell, a head that is centred over several columns may be so over more."""
        start, stop = piece.columns.start, piece.columns.stop
        while (
            least < start and stop < most and all(self._is_free(column, piece.phrase) for column in (start - 1, stop))
        ):
            start, stop = start - 1, stop + 1
        piece.columns = range(start, stop)

    def _covers(self, piece: Piece, column: int, *, is_upper_head: bool) -> bool:
        """Return whether a piece's cell takes in a column that is empty on its line."""
        x = self._boundaries[column if column < piece.columns.start else column - 1]
        if self._rules.is_between(x - _DOUBLE_RULE, x + _DOUBLE_RULE, piece.phrase.y):
            return False
        if x in self._ruled:
            return self._is_empty(column, *piece.band)
        if not is_upper_head or column == 0 or piece.columns.start == 0:
            return False
        if any(rule.left <= self._middles[column] <= rule.right for rule in self._underlines(piece)):
            return self._is_empty(column, *piece.band)
        return self._is_centred_with(piece, column)

    def _is_empty(self, column: int, top: float, bottom: float) -> bool:
        heights = self._text_heights[column]
        return bisect_left(heights, top) == bisect_left(heights, bottom)

    def _is_free(self, column: int, phrase: Phrase) -> bool:
        """Return whether a column has no text that overlaps a phrase in height."""
        return self._is_empty(column, phrase.y - phrase.size, phrase.y + phrase.size)

    def _is_centred_with(self, piece: Piece, column: int) -> bool:
        """Return whether a head stands in the middle of its columns and a further one, and has nothing beside it there."""
        phrase = piece.phrase
        first, last = min(column, piece.columns.start), max(column, piece.columns.stop - 1)
        middle = (self._middles[first] + self._middles[last]) / 2
        return self._is_free(column, phrase) and abs(phrase.x - middle) <= _OFF_CENTRE * phrase.size

    def _underlines(self, piece: Piece) -> list[PdfBox]:
        """Return the rule that ends a piece's band, unless it runs under the first column too."""
        rules = self._rules.crossing(piece.phrase.x, piece.band.bottom, piece.band.bottom)
        return [rule for rule in rules if rule.left > self._middles[0]]
