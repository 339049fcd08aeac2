"""Finding the lines of tables that have no grid, by the gaps that they share."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from ..words import PdfBox
from .gutters import text_columns
from .phrases import Line, Phrase, Span, lines_of, merged_spans, with_overlapping
from .rules import Rules

# In sizes of the type:
_WIDEST_ROW_GAP = 2.6  # of white space between two rows
_WIDEST_RULED_GAP = 5  # the same, with a rule in it, or if all rows are far apart
_WIDEST_LINE_GAP = 0.65  # of white space between the lines of a cell
_WIDEST_HEAD_GAP = 1.3  # of white space between the lines of a head
_WIDEST_PLAIN_SPACE, _WIDEST_STRETCH = 0.4, 2.5  # of a space, unless and if its line is justified
_SAME_SPACE = 0.05
_LARGEST_TYPE, _LARGEST_HEAD = 1.15, 1.4  # of a section's name and of a whole row; larger text is a heading

_GAP_SPREAD = 1.2  # times the gap beside a table's most regular row; other rows may be so far apart
_FULL_LINE = 0.8  # of the table's width
_LEAST_SPACES = 3  # that show a line to be justified
_LEAST_ALIKE_SHARE = 0.7  # of the spaces of a justified line; those after a sentence may be wider
_MOST_LOOSE_LINES = 3  # between two rows: names of sections, and rows that span columns
_MOST_CLOSING_LINES = 8  # between the outermost row and the rule beyond it
_LEAST_LONE_CELLS = 3  # of a row with no other
_LINES_COMPARED = 2  # with a line, to find the most regular row


def aligned_tables(phrases: list[Phrase], rules: Rules) -> Iterator[list[Line]]:
    """Yield each run of lines whose phrases stand in columns, and each other line that may be a row."""
    for lines in text_columns(lines_of(phrases), rules):
        rows = with_overlapping(lines)
        taken: set[int] = set()
        runs = []
        seeds = [index for index, row in enumerate(rows) if len(row) > 1]
        for seed in sorted(seeds, key=lambda index: -_shared_columns(rows, index)):
            if seed not in taken:
                run = _Growth(lines, rows, seed, taken, rules).run()
                if sum(len(rows[index]) > 1 for index in run) > 1:
                    taken.update(run)
                    runs.append(lines[run.start : run.stop])
        runs += [[lines[seed]] for seed in seeds if seed not in taken and len(lines[seed]) >= _LEAST_LONE_CELLS]
        yield from (run for run in runs if not _are_justified(run))


def _are_justified(lines: list[Line]) -> bool:
    with_gaps = [line for line in lines if len(line) > 1]
    return bool(with_gaps) and all(map(_is_justified, with_gaps))


def _is_justified(line: Line) -> bool:
    """Return whether a line's gaps are only its spaces, stretched alike."""
    words = [word for phrase in line for word in phrase.words]
    spaces = [following.upright.left - word.upright.right for word, following in pairwise(words)]
    usual = median(spaces)
    is_row_of_values = len(line[0].words) == 1 and all(phrase.is_value for phrase in line[1:])
    if len(spaces) < _LEAST_SPACES or usual > _WIDEST_STRETCH * line[0].size or is_row_of_values:
        return False
    alike = sum(abs(space - usual) <= _SAME_SPACE * line[0].size for space in spaces)
    return usual > _WIDEST_PLAIN_SPACE * line[0].size and alike >= _LEAST_ALIKE_SHARE * len(spaces)


def _overlaps(line: Line, columns: list[Span]) -> list[range]:
    """Return the columns that each phrase overlaps."""
    lefts, rights = [left for left, _ in columns], [right for _, right in columns]
    return [range(bisect_right(rights, phrase.left), bisect_left(lefts, phrase.right)) for phrase in line]


def _shared_columns(lines: list[Line], index: int) -> int:
    """Return how many phrases of the next lines stand under exactly one of a line's phrases."""
    columns = merged_spans([], lines[index])
    return sum(
        len({under.start for under in _overlaps(line, columns) if len(under) == 1})
        for line in lines[index + 1 : index + 1 + _LINES_COMPARED]
        if len(line) > 1
    )


def _is_bold_head(line: Line) -> bool:
    return len(line) > 1 and all(phrase.is_bold and not phrase.is_value for phrase in line)


class _Growth:
    """Grows a table from one of its rows, downwards and then upwards."""

    def __init__(self, lines: list[Line], rows: list[Line], seed: int, taken: set[int], rules: Rules) -> None:
        self._lines, self._seed, self._taken, self._rules = lines, seed, taken, rules
        self._rows = rows  # each line with what overlaps it in height
        self._columns = merged_spans([], rows[seed])
        self._size = max(phrase.size for phrase in lines[seed])
        beside = [self._gap_under(index) for index in (seed - 1, seed) if 0 <= index < len(lines) - 1]
        padded = min(_GAP_SPREAD * min(beside, default=0), _WIDEST_RULED_GAP * self._size)
        self._widest_gap = max(_WIDEST_ROW_GAP * self._size, padded)

    def run(self) -> range:
        """Return the table's lines."""
        last = self._last_row(1)
        first = self._last_row(-1)
        if self._is_note(last):
            last -= 1
        while self._may_enter(last + 1, 1) and self._ends_row(last + 1):
            last += 1
        while self._may_enter(first - 1, -1) and self._is_head(first - 1):
            first -= 1
        return range(self._up_to_rule(first, -1), self._up_to_rule(last, 1) + 1)

    def _is_note(self, index: int) -> bool:
        """Return whether a last line stands under the rule that closes the table, and fills few of its columns."""
        if index == self._seed or not self._rules_under(index - 1):
            return False
        line = self._lines[index]
        is_ruled = self._wide_rules(line[0].y, line[0].y + _WIDEST_ROW_GAP * self._size)
        return not is_ruled and len(line) < len(self._columns) and not any(phrase.is_value for phrase in line[1:])

    def _up_to_rule(self, end: int, step: int) -> int:
        """Return the last line before the rule that closes the table, if those between keep to the columns."""
        for index in range(end, end + step * _MOST_CLOSING_LINES, step):
            line = self._lines[index]
            if index != end and len(_overlaps(line, self._columns)[0]) != 1:
                break
            following = index + step
            beyond = line[0].y + step * _WIDEST_ROW_GAP * self._size
            if 0 <= following < len(self._lines):
                beyond = min(beyond, self._lines[following][0].y, key=lambda y: step * y)
            if self._wide_rules(*sorted((line[0].y, beyond))):
                return index
            if not self._may_enter(following, step) or self._gap_under(min(index, following)) > self._size:
                break
        return end

    def _last_row(self, step: int) -> int:
        """Return the furthest line in one direction that is a row, with only a few other lines between any two."""
        last = index = self._seed
        loose = 0
        while loose <= _MOST_LOOSE_LINES and self._may_enter(index + step, step):
            index += step
            line = self._rows[index]
            upper, lower = (self._rows[last], line)[::step]
            if _is_bold_head(lower) and len(upper) > 1 and not any(phrase.is_bold for phrase in upper):
                break  # the head of one table, under the rows of another
            overlaps = _overlaps(line, self._columns)
            spans = [len(under) > 1 for under in overlaps]
            if not any(spans) and len({under.start for under in overlaps}) > 1:
                self._columns = merged_spans(self._columns, line)
                last, loose = index, 0
            elif not spans[0] and sum(phrase.is_value for phrase in line) > max(1, len(self._columns) / 2):
                last, loose = index, 0  # a row whose numbers are wider than the others
            elif spans[0] and overlaps[0].start == 0 and self._is_text(line):
                break
            elif any(spans) or not overlaps[0] or (overlaps[0].start == 0 and not line[0].text[0].islower()):
                loose += 1
        return last

    def _is_text(self, line: Line) -> bool:
        """Return whether a line that spans columns is as wide as a line of prose or a note, unlike a section's name."""
        return line[0].width > _FULL_LINE * (self._columns[-1][1] - self._columns[0][0]) or line[0].text.endswith(".")

    def _may_enter(self, index: int, step: int) -> bool:
        """Return whether a line is free, near the one before it, and not a caption, a heading or prose."""
        if not 0 <= index < len(self._lines) or index in self._taken:
            return False
        line = self._lines[index]
        largest = _LARGEST_HEAD if len(line) >= min(len(self._columns), _LEAST_LONE_CELLS) else _LARGEST_TYPE
        if line[0].opens_caption or min(phrase.size for phrase in line) > largest * self._size:
            return False
        if step > 0 and len(line) > 1 and not (line[0].is_bold or line[-1].is_value) and _is_justified(line):
            return False  # upwards it may be a head, whose cells are padded alike
        upper = min(index, index - step)
        gap = self._gap_under(upper)
        between = self._rules_under(upper)
        if between and between[-1].top - between[0].bottom > self._size:
            return False  # one table's last rule and another's first
        return gap <= max(self._widest_gap, _WIDEST_RULED_GAP * self._size if between else 0)

    def _gap_under(self, index: int) -> float:
        return self._lines[index + 1][0].top - self._lines[index][0].bottom

    def _rules_under(self, index: int) -> list[PdfBox]:
        """Return the rules between a line and the next that are as wide as the table."""
        return self._wide_rules(self._lines[index][0].y, self._lines[index + 1][0].y)

    def _wide_rules(self, top: float, bottom: float) -> list[PdfBox]:
        return self._rules.ruling(PdfBox(self._columns[0][0], top, self._columns[-1][1], bottom), self._size)

    def _ends_row(self, index: int) -> bool:
        """Return whether a line under the last row is the rest of one of its cells."""
        if self._rules_under(index - 1) or self._gap_under(index - 1) > _WIDEST_LINE_GAP * self._size:
            return False
        line = self._lines[index]
        overlaps = _overlaps(line, self._columns)
        is_in_row = overlaps[0].start > 0 or line[0].text[0].islower() or self._gap_under(index - 1) < 0
        return is_in_row and all(len(under) == 1 for under in overlaps)

    def _is_head(self, index: int) -> bool:
        """Return whether a line above the first row heads some of the columns."""
        line = self._lines[index]
        is_underlined = self._rules.crossing(line[-1].x, line[0].y, self._lines[index + 1][0].y)
        if self._gap_under(index) > _WIDEST_HEAD_GAP * self._size and not (is_underlined and len(line) > 1):
            return False
        if len(line) > 1:
            is_over_ruled_head = self._rules_under(index) and _is_bold_head(self._lines[index + 1])
            if line[0].is_marker or (is_over_ruled_head and not line[0].is_bold):
                return False
            return len(_overlaps(line, self._columns)[0]) <= 1 or line[0].left > self._columns[0][1]
        if self._rules_under(index):
            return False
        columns = _overlaps(line, self._columns)[0]
        if line[0].left <= self._columns[0][1]:
            return len(columns) == 1 and self._lines[index + 1][0].text[0].islower() and line[0].is_bold
        has_rule = self._rules.crossing(line[0].x, line[0].top - self._size, self._lines[index + 1][0].y)
        return bool(has_rule) or (bool(columns) and self._gap_under(index) <= _WIDEST_LINE_GAP * self._size)
