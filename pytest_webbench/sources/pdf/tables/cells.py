"""The cells of a table: which of its phrases belong together, and in which rows and columns they stand."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby, pairwise, product
from statistics import median

from ..words import LINE_END_HYPHEN, Word
from .columns import boundaries_of, columns_of, cut_at, ruled_boundaries
from .phrases import Line, Phrase, box_of
from .rules import Rules, middle_y

# In sizes of the type:
_WIDEST_LEADING = 1.65  # from baseline to baseline in one cell
_ROW_SPACE = 0.2  # by which rows are further apart than the lines of a cell, where spacing tells them apart
_SPACE = 0.3
_CORE = 0.3  # above and below the middle of a line; cells whose cores overlap are in one row
_DOUBLE_LEADING = 2.4
_SHORTEST_WRAPPED = 4  # the width of a line that wraps

_DOUBLE_RULE = 3.0  # points between the two lines of one
_LEAST_RULED_ROWS = 4  # with fewer bands, the rules may only set off the head and the totals
_MOST_HEAD_LINES = 8
_MOST_NAME_WORDS = 2  # in an entry that is too short to be wrapped
_OPEN_END = re.compile(rf"(?:[,/&±{LINE_END_HYPHEN}]|\w ?[-–]|\b(?:and|or|of|the|for|in|to|with|by))$")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LEFT_TO_RIGHT = re.compile(r"[^\W\d_\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_PREFIX = re.compile(r"[A-Z]{0,2}[$€£¥]|[^\w\s]")
_SUFFIX = re.compile(r"[(\[±%)*†‡].*|[a-z]")


@dataclass
class PdfCell:
    words: list[Word]  # in reading order, line by line
    rows: range
    columns: range
    may_continue: bool  # it may be the wrapped rest of the cell above it
    may_join_left: bool  # it may be one cell with its left neighbour


class _Link(Enum):
    """How a piece stands to the one above it."""

    APART = auto()
    UNSURE = auto()
    WRAPPED = auto()


@dataclass(eq=False)
class _Piece:
    """What one line has of one cell."""

    phrase: Phrase
    line: int
    columns: range
    band: tuple[float, float] = (0, 0)  # the heights of the rules above and below it
    above: "_Piece | None" = None  # in the same band and columns
    may_join_left: bool = False
    is_in_capitalised_column: bool = True  # its column's entries do not begin in lower case
    is_close_under_other: bool = False  # one that has other columns, as the lines of a spanning cell may


@dataclass(eq=False)
class _Stack:
    """The pieces of one cell."""

    may_continue: bool
    pieces: list[_Piece] = field(default_factory=list)


def cells_of(lines: list[Line], rules: Rules) -> list[PdfCell]:
    """Return the cells of a table's lines, by first row and then by first column."""
    table = _Table(lines, rules)
    stacks = table.stacks()
    cells = []
    for stack, rows in zip(stacks, _rows_of(stacks), strict=True):
        words = [word for piece in stack.pieces for word in _in_reading_order(piece.phrase.words)]
        first = stack.pieces[0]
        cells.append(PdfCell(words, rows, first.columns, stack.may_continue, first.may_join_left))
    return sorted(_without_overlaps(cells), key=lambda cell: (cell.rows.start, cell.columns.start))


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


class _Table:
    def __init__(self, lines: list[Line], rules: Rules) -> None:
        self._rules = rules
        self._box = box_of(phrase for line in lines for phrase in line)
        self._ruled = ruled_boundaries(lines, rules)
        self._boundaries = boundaries_of(lines, self._ruled)
        self._lines = [self._pieces(line, number) for number, line in enumerate(lines)]
        self._widths: dict[range, float] = defaultdict(float)
        for line in self._lines:
            for piece in line:
                self._widths[piece.columns] = max(self._widths[piece.columns], piece.phrase.width)
        self._set_bands()
        self._head = self._head_lines()
        for number, line in enumerate(self._lines):
            self._widen(line, is_head=number < self._head)
            self._mark_joins(line)
        self._set_neighbours()
        first_entries: dict[int, Phrase] = {}
        for line in self._lines[self._head :]:
            for piece in line:
                first = first_entries.setdefault(piece.columns.start, piece.phrase)
                piece.is_in_capitalised_column = not first.text[0].islower()

    # Columns.

    def _pieces(self, line: Line, number: int) -> list[_Piece]:
        """Return a line's phrases with their columns. Those that share a column are joined."""
        pieces: list[_Piece] = []
        for phrase in (part for whole in line for part in cut_at(self._boundaries, whole)):
            columns = columns_of(phrase, self._boundaries)
            if phrase.is_value and pieces and pieces[-1].phrase.is_value:
                # Numbers that are wider than their columns are still one to a column.
                pieces[-1].columns, columns = self._column_at(pieces[-1].phrase.x), self._column_at(phrase.x)
            if pieces and columns.start < pieces[-1].columns.stop:
                previous = pieces.pop()
                phrase = Phrase(previous.phrase.words + phrase.words)
                columns = range(previous.columns.start, max(columns.stop, previous.columns.stop))
            pieces.append(_Piece(phrase, number, columns))
        return pieces

    def _column_at(self, x: float) -> range:
        column = bisect_right(self._boundaries, x)
        return range(column, column + 1)

    def _widen(self, line: list[_Piece], *, is_head: bool) -> None:
        """Let each piece span the empty columns beside it that it may head, or that its ruled cell covers."""
        for index, piece in enumerate(line):
            start, stop = piece.columns.start, piece.columns.stop
            least = line[index - 1].columns.stop if index else 0
            most = line[index + 1].columns.start if index + 1 < len(line) else len(self._boundaries) + 1
            while start > least and self._reaches(piece, start - 1, start - 1, is_head=is_head):
                start -= 1
            while stop < most and self._reaches(piece, stop - 1, stop, is_head=is_head):
                stop += 1
            piece.columns = range(start, stop)

    def _reaches(self, piece: _Piece, boundary: int, column: int, *, is_head: bool) -> bool:
        """Return whether a piece reaches over a boundary into the column beyond."""
        x, phrase = self._boundaries[boundary], piece.phrase
        if self._rules.is_between(x - _DOUBLE_RULE, x + _DOUBLE_RULE, phrase.y):
            return False
        top, bottom = piece.band
        heights = self._heights[column]
        if bisect_left(heights, top) != bisect_left(heights, bottom):
            return False
        if x in self._ruled:
            return True
        if not is_head or column == 0 or piece.columns.start == 0:
            return False
        return self._underline_covers(piece, column)

    def _underline_covers(self, piece: _Piece, column: int) -> bool:
        bottom = piece.band[1]
        return any(
            rule.left <= self._middles[column] <= rule.right
            for rule in self._rules.crossing(piece.phrase.x, bottom, bottom)
        )

    def _mark_joins(self, line: list[_Piece]) -> None:
        is_ruled = 2 * len(self._ruled) > len(self._boundaries)
        for left, piece in pairwise(line):
            if not self._rules.is_between(left.phrase.right, piece.phrase.left, piece.phrase.y):
                is_affix = _PREFIX.fullmatch(left.phrase.text) or _SUFFIX.fullmatch(piece.phrase.text)
                is_item = left.columns.start == 0 and left.phrase.is_marker
                piece.may_join_left = is_ruled or is_item or bool(is_affix)

    # Rows.

    def _set_bands(self) -> None:
        """Give each piece the heights of the nearest rules above and below it."""
        by_column: dict[int, list[Phrase]] = defaultdict(list)
        for line in self._lines:
            for piece in line:
                if len(piece.columns) == 1:
                    by_column[piece.columns.start].append(piece.phrase)
        edges = [self._box.left, *self._boundaries, self._box.right]
        self._middles = [
            median(phrase.x for phrase in by_column[column]) if by_column[column] else (left + right) / 2
            for column, (left, right) in enumerate(pairwise(edges))
        ]
        self._heights = [[phrase.y for phrase in by_column[column]] for column in range(len(self._middles))]
        top, bottom = self._box.top, self._box.bottom
        levels = [[top, *map(middle_y, self._rules.crossing(x, top, bottom)), bottom] for x in self._middles]
        for line in self._lines:
            for piece in line:
                heights = levels[bisect_right(self._boundaries, piece.phrase.x)]
                index = bisect_left(heights, piece.phrase.y)
                piece.band = heights[index - 1], heights[index]

    def _head_lines(self) -> int:
        """Return how many lines stand above the first rule that runs under the first column, or the first values."""
        for number, line in enumerate(self._lines[: _MOST_HEAD_LINES + 1]):
            if number and line[0].columns.start == 0:
                is_under_a_rule = line[0].band[0] > self._lines[0][0].phrase.y
                if is_under_a_rule and any(earlier[-1].band[1] < line[0].phrase.y for earlier in self._lines[:number]):
                    return number
        return next((number for number, line in enumerate(self._lines) if _has_values(line)), 0)

    def _set_neighbours(self) -> None:
        lowest: dict[int, _Piece] = {}
        for line in self._lines:
            for piece in line:
                above = lowest.get(piece.columns.start)
                is_alike = above is not None and (above.band, above.columns) == (piece.band, piece.columns)
                if is_alike and all(lowest.get(column) is above for column in piece.columns):
                    piece.above = above
                elif above and above.band == piece.band and not piece.phrase.is_value:
                    leading = piece.phrase.baseline - above.phrase.baseline
                    piece.is_close_under_other = leading <= _WIDEST_LEADING * piece.phrase.size and not _has_values(
                        line
                    )
                for column in piece.columns:
                    lowest[column] = piece

    def stacks(self) -> list[_Stack]:
        """Return the pieces of each cell."""
        openings = [self._opens_row(line) for line in self._lines]
        ruled_rows = self._ruled_rows()
        row_leading = self._row_leading(openings)
        stacks: list[_Stack] = []
        stack_of: dict[_Piece, _Stack] = {}
        for line, opens_row in zip(self._lines, openings, strict=True):
            is_set_off = len(line) > 1 and _is_set_off(line[0])
            for piece in line:
                if piece.above is None:
                    link = _Link.UNSURE if piece.is_close_under_other else _Link.APART
                elif piece.band in ruled_rows:
                    link = _Link.UNSURE if is_set_off else _Link.WRAPPED
                else:
                    link = self._link(piece.above, piece, row_leading, opens_row=opens_row)
                if piece.above and link is _Link.WRAPPED:
                    stack_of[piece] = stack_of[piece.above]
                else:
                    stack_of[piece] = _Stack(link is _Link.UNSURE)
                    stacks.append(stack_of[piece])
                stack_of[piece].pieces.append(piece)
        return stacks

    def _ruled_rows(self) -> set[tuple[float, float]]:
        """Return the bands that hold one row each."""
        bands = {piece.band for line in self._lines for piece in line}
        has_ruled_rows = len({top for top, _ in bands}) >= _LEAST_RULED_ROWS
        fresh_lines: Counter[tuple[float, float]] = Counter()
        for number, line in enumerate(self._lines):
            stacked = [piece for piece in line if piece.above]
            if number < self._head and self._ruled:
                continue
            if len(stacked) > 1 and any(map(_is_value_under_value, stacked)):
                bands -= {piece.band for piece in stacked}
            elif len(stacked) > 1 and stacked[0].columns.start == 0 and not any(map(_reads_on, stacked)):
                fresh_lines.update({piece.band for piece in stacked})
            if number < self._head:
                bands -= {piece.band for piece in stacked}
        if has_ruled_rows:
            return {band for band in bands if fresh_lines[band] <= 1}
        head = {piece.band for line in self._lines[: self._head] for piece in line}
        return {band for band in bands if self._ruled and (band in head or not fresh_lines[band])}

    def _opens_row(self, line: list[_Piece]) -> bool:
        """Return whether a line has the first text of a row."""
        if len(line) == 1 or line[0].line < self._head:
            return False
        if any(map(_is_value_under_value, line)):
            return True
        return line[0].columns.start == 0 and (_has_values(line) or not self._is_wrapped(line[0]))

    def _row_leading(self, openings: list[bool]) -> float:
        """Return the least usual distance from the last line of a row to the first of the next."""
        leadings = [
            min(piece.phrase.baseline - piece.above.phrase.baseline for piece in line if piece.above)
            for line, opens_row in zip(self._lines, openings, strict=True)
            if opens_row and any(piece.above for piece in line)
        ]
        return sorted(leadings)[len(leadings) // 4] if leadings else 0

    def _link(self, above: _Piece, piece: _Piece, row_leading: float, *, opens_row: bool) -> _Link:
        phrase = piece.phrase
        leading = phrase.baseline - above.phrase.baseline
        is_close = leading <= _WIDEST_LEADING * phrase.size
        if _is_value_under_value(piece) or not (is_close or _reads_on(piece)):
            return _Link.APART
        if not is_close:
            return _Link.UNSURE if leading <= _DOUBLE_LEADING * phrase.size and not opens_row else _Link.APART
        if piece.line < self._head:
            return _Link.WRAPPED if _reads_on(piece) and not phrase.text.startswith("(") else _Link.UNSURE
        if above.phrase.is_bold != phrase.is_bold and not _reads_on(piece):
            return _Link.APART if opens_row or piece.columns.start == 0 else _Link.UNSURE
        is_outdented = piece.columns.start == 0 and phrase.left < above.phrase.left - _SPACE * phrase.size
        if leading < row_leading - _ROW_SPACE * phrase.size and not phrase.is_value and not is_outdented:
            return _Link.WRAPPED
        is_above_alone = len(self._lines[above.line]) == 1
        if opens_row and (not is_above_alone or (self._had_room(above, piece) and not _reads_on(piece))):
            return _Link.APART
        if self._is_wrapped(piece):
            return _Link.WRAPPED
        if piece.columns.start == 0 and above.phrase.text.endswith(":"):
            return _Link.APART
        return _Link.UNSURE

    def _is_wrapped(self, piece: _Piece) -> bool:
        """Return whether a piece reads on from the one above, which had no room for its first word."""
        if piece.above is None or not _reads_on(piece):
            return False
        is_long = piece.above.phrase.width > _SHORTEST_WRAPPED * piece.phrase.size
        return is_long and not self._had_room(piece.above, piece)

    def _had_room(self, above: _Piece, piece: _Piece) -> bool:
        """Return whether a piece's first word would have fitted on the line above."""
        needed = above.phrase.width + _SPACE * piece.phrase.size + piece.phrase.words[0].upright.width
        return needed <= self._widths[piece.columns]


def _is_set_off(piece: _Piece) -> bool:
    """Return whether an entry in the first column follows an empty line, and so may open a row within a ruled one."""
    if piece.above is None or piece.columns.start or _reads_on(piece):
        return False
    return piece.phrase.baseline - piece.above.phrase.baseline > _WIDEST_LEADING * piece.phrase.size


def _has_values(line: list[_Piece]) -> bool:
    return line[0].columns.start == 0 and any(piece.phrase.is_value for piece in line[1:])


def _is_value_under_value(piece: _Piece) -> bool:
    """A value in brackets under a plain one may be its error or its share, in the same cell."""
    if piece.above is None or not (piece.phrase.is_value and piece.above.phrase.is_value):
        return False
    if _OPEN_END.search(piece.above.phrase.text):
        return False
    return piece.phrase.text[0] not in "([" or piece.above.phrase.text[0] in "(["


def _reads_on(piece: _Piece) -> bool:
    """Return whether a piece's text looks like the rest of the text above it."""
    if piece.above is None:
        return False
    first = piece.phrase.text[0]
    if _OPEN_END.search(piece.above.phrase.text) or first == "(":
        return True
    return first.islower() and (piece.is_in_capitalised_column or len(piece.above.phrase.words) > _MOST_NAME_WORDS)


def _rows_of(stacks: list[_Stack]) -> list[range]:
    """Return the rows of each cell. There are as few rows as leave each cell one that passes through it."""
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
