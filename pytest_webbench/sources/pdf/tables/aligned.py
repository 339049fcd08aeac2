"""Finding the lines of tables that have no grid, by the gaps that they share."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import chain, pairwise
from statistics import median

from ..words import PdfBox
from .phrases import Line, Phrase, box_of, lines_of, with_overlapping
from .rules import Rules

# In sizes of the type:
_NARROWEST_GUTTER = 0.7
_NARROWEST_PROSE = 11
_WIDEST_ROW_GAP = 2.6  # of white space between two rows
_WIDEST_RULED_GAP = 5  # the same, with a rule in it
_WIDEST_LINE_GAP = 0.65  # of white space between the lines of a cell
_WIDEST_HEAD_GAP = 1.3
_WIDEST_PLAIN_SPACE, _WIDEST_STRETCH = 0.4, 2.5  # of a space, unless and if its line is justified
_SAME_SPACE = 0.05
_RULE_SLACK = 1.5  # by which a rule may be shorter than the text that it rules

_FULL_LINE = 0.8  # of its column's width
_LEAST_PROSE_LINES = 3
_LEAST_PROSE_SHARE = 0.5  # of a column's lines are full
_LEAST_ROW_SHARE = 0.7  # of the lines beside a column of a table begin level with an entry in it
_MOST_LOOSE_LINES = 3  # between two rows: headings of sections, and rows that span columns
_MOST_CLOSING_LINES = 8  # between the outermost row and the rule beyond it
_LEAST_SPACES = 3  # that show a line to be justified
_LEAST_LONE_CELLS = 3  # of a row with no other
_LARGEST_TYPE, _LARGEST_HEAD = 1.15, 1.4  # of a section's name and of a whole row, in sizes of the table's type

_Span = tuple[float, float]  # left and right


def aligned_tables(phrases: list[Phrase], rules: Rules) -> Iterator[list[Line]]:
    """Yield each run of lines whose phrases stand in columns, and each other line that may be a row."""
    for lines in _text_columns(lines_of(phrases), rules):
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
    if len(spaces) < _LEAST_SPACES or usual > _WIDEST_STRETCH * line[0].size or all(p.is_value for p in line[1:]):
        return False
    alike = sum(abs(space - usual) <= _SAME_SPACE * line[0].size for space in spaces)
    return usual > _WIDEST_PLAIN_SPACE * line[0].size and alike >= _LEAST_ROW_SHARE * len(spaces)


# The page's own columns.


def _text_columns(lines: list[Line], rules: Rules) -> Iterator[list[Line]]:
    """Yield the lines of each column of the page, and those that stand in none."""
    rest: list[Line] = []
    start = 0
    while start < len(lines):
        stop, gaps = _shared_gaps(lines, start)
        run = lines[start:stop]
        gutter = next((x for x in gaps if len(run) >= _LEAST_PROSE_LINES and _is_gutter(x, run, rules)), None)
        if gutter is None:
            rest += run
        else:
            while rest and not any(phrase.left < gutter < phrase.right for phrase in rest[-1]):
                run.insert(0, rest.pop())
            while stop < len(lines) and not any(phrase.left < gutter < phrase.right for phrase in lines[stop]):
                run.append(lines[stop])
                stop += 1
            yield rest
            rest = []
            phrases = [phrase for line in run for phrase in line]
            yield from _text_columns(lines_of(phrase for phrase in phrases if phrase.x < gutter), rules)
            yield from _text_columns(lines_of(phrase for phrase in phrases if phrase.x >= gutter), rules)
        start = stop
    yield rest


def _shared_gaps(lines: list[Line], start: int) -> tuple[int, list[float]]:
    """Return where the lines end that leave one of a line's gaps open, and the middles of the gaps that all leave."""
    if len(lines[start]) == 1:
        return start + 1, []
    narrowest = _NARROWEST_GUTTER * lines[start][0].size
    covered = [(phrase.left, phrase.right) for phrase in lines[start]]
    left, right = covered[0][0], covered[-1][1]
    gaps: list[float] = []
    for stop in range(start, len(lines)):
        covered = _merged(covered, lines[stop])
        open_gaps = [(a[1], b[0]) for a, b in pairwise(covered) if b[0] - a[1] >= narrowest]
        if not any(left < gap[0] and gap[1] < right for gap in open_gaps):
            return max(stop, start + 1), gaps
        gaps = [(gap[0] + gap[1]) / 2 for gap in open_gaps]
    return len(lines), gaps


def _merged(spans: list[_Span], line: Line) -> list[_Span]:
    merged: list[_Span] = []
    for left, right in sorted(spans + [(phrase.left, phrase.right) for phrase in line]):
        if not merged or left > merged[-1][1]:
            merged.append((left, right))
        elif right > merged[-1][1]:
            merged[-1] = (merged[-1][0], right)
    return merged


def _is_gutter(x: float, run: list[Line], rules: Rules) -> bool:
    """Return whether a gap parts two columns of the page, and not of a table."""
    top, bottom = run[0][0].top, run[-1][0].bottom
    reach = _RULE_SLACK * run[0][0].size
    lefts = [[phrase for phrase in line if phrase.x < x] for line in run]
    rights = [[phrase for phrase in line if phrase.x >= x] for line in run]
    before, after = [line[-1] for line in lefts if line], [line[0] for line in rights if line]
    crossing = rules.crossing(x, top - reach, bottom + reach)
    if len(crossing) > 1 and rules.crossing(x, top, bottom):
        return False
    is_prose_before, is_prose_after = _is_prose(before), _is_prose(after)
    if (is_prose_before and is_prose_after) or (not crossing and _has_own_rules(lefts, rules)):
        return True
    if _are_independent(lefts, rights):
        return True
    if is_prose_before or (not crossing and _has_own_rules(rights, rules)):
        return not _begin_entries(rights, [line[-1:] for line in lefts])
    return is_prose_after and not _begin_entries(lefts, rights)


def _are_independent(lefts: list[Line], rights: list[Line]) -> bool:
    """Return whether the sides of a gap are as wide as each other, and their lines are seldom level."""
    sides = [[line for line in side if line] for side in (lefts, rights)]
    level = sum(bool(left and right) for left, right in zip(lefts, rights, strict=True))
    fewer = min(map(len, sides))
    if fewer < _LEAST_PROSE_LINES or level >= _LEAST_ROW_SHARE * fewer:
        return False
    narrower, wider = sorted(box_of(chain(*side)).width for side in sides)
    return narrower >= max(_FULL_LINE * wider, _NARROWEST_PROSE * sides[0][0][0].size)


def _is_prose(phrases: list[Phrase]) -> bool:
    wide = sorted(phrase.width for phrase in phrases if phrase.width >= _NARROWEST_PROSE * phrase.size)
    if len(wide) < _LEAST_PROSE_LINES:
        return False
    full = sum(width >= _FULL_LINE * wide[-1] for width in wide)
    return full >= max(_LEAST_PROSE_LINES, _LEAST_PROSE_SHARE * len(phrases))


def _begin_entries(side: list[Line], text: list[Line]) -> bool:
    """Return whether the lines on one side of a gap are level with the beginnings of the text on the other."""
    level = [bool(other) and not other[0].text[0].islower() for line, other in zip(side, text, strict=True) if line]
    return sum(level) >= _LEAST_ROW_SHARE * len(level)


def _has_own_rules(side: list[Line], rules: Rules) -> bool:
    """Return whether one side of a gap has rows with rules as wide as themselves."""
    ruled = 0
    for line in side:
        if len(line) > 1:
            slack = _RULE_SLACK * line[0].size
            near = rules.across(line[0].y - slack, line[0].y + slack)
            ruled += any(rule.left <= line[0].left + slack and rule.right >= line[-1].right - slack for rule in near)
    return ruled > 1


# Tables within one column of the page.


def _overlaps(line: Line, columns: list[_Span]) -> list[range]:
    """Return the columns that each phrase overlaps."""
    lefts, rights = [left for left, _ in columns], [right for _, right in columns]
    return [range(bisect_right(rights, phrase.left), bisect_left(lefts, phrase.right)) for phrase in line]


def _shared_columns(lines: list[Line], index: int) -> int:
    """Return how many phrases of the next two lines stand under exactly one of a line's phrases."""
    columns = _merged([], lines[index])
    return sum(
        len({under.start for under in _overlaps(line, columns) if len(under) == 1})
        for line in lines[index + 1 : index + 3]
        if len(line) > 1
    )


def _is_bold_head(line: Line) -> bool:
    return len(line) > 1 and all(phrase.is_bold and not phrase.is_value for phrase in line)


class _Growth:
    """Grows a table from one of its rows, downwards and then upwards."""

    def __init__(self, lines: list[Line], rows: list[Line], seed: int, taken: set[int], rules: Rules) -> None:
        self._lines, self._seed, self._taken, self._rules = lines, seed, taken, rules
        self._rows = rows  # each line with what overlaps it in height
        self._columns = _merged([], rows[seed])
        self._size = max(phrase.size for phrase in lines[seed])

    def run(self) -> range:
        last = self._last_row(1)
        first = self._last_row(-1)
        while self._may_enter(last + 1, 1) and self._ends_row(last + 1):
            last += 1
        while self._may_enter(first - 1, -1) and self._is_head(first - 1):
            first -= 1
        return range(self._up_to_rule(first, -1), self._up_to_rule(last, 1) + 1)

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
                self._columns = _merged(self._columns, line)
                last, loose = index, 0
            elif not spans[0] and sum(phrase.is_value for phrase in line) > max(1, len(self._columns) / 2):
                last, loose = index, 0
            elif spans[0] and overlaps[0].start == 0 and self._is_text(line):
                break
            elif any(spans) or overlaps[0].start == 0 or not overlaps[0]:
                loose += 1
        return last

    def _is_text(self, line: Line) -> bool:
        """Return whether a line that spans columns is as wide as a line of prose or a note, unlike a section's name."""
        return line[0].width > _FULL_LINE * (self._columns[-1][1] - self._columns[0][0]) or line[0].text.endswith(".")

    def _may_enter(self, index: int, step: int) -> bool:
        """Return whether a line is free, near the one before it, and neither a caption nor a heading."""
        if not 0 <= index < len(self._lines) or index in self._taken:
            return False
        line = self._lines[index]
        largest = _LARGEST_HEAD if len(line) >= min(len(self._columns), _LEAST_LONE_CELLS) else _LARGEST_TYPE
        if line[0].opens_caption or min(phrase.size for phrase in line) > largest * self._size:
            return False
        upper = min(index, index - step)
        gap = self._gap_under(upper)
        between = self._rules_under(upper)
        if between and between[-1].top - between[0].bottom > self._size:
            return False  # one table's last rule and another's first
        return gap <= (_WIDEST_RULED_GAP if between else _WIDEST_ROW_GAP) * self._size

    def _gap_under(self, index: int) -> float:
        return self._lines[index + 1][0].top - self._lines[index][0].bottom

    def _rules_under(self, index: int) -> list[PdfBox]:
        """Return the rules between a line and the next that are as wide as the table."""
        return self._wide_rules(self._lines[index][0].y, self._lines[index + 1][0].y)

    def _wide_rules(self, top: float, bottom: float) -> list[PdfBox]:
        slack = _RULE_SLACK * self._size
        left, right = self._columns[0][0] + slack, self._columns[-1][1] - slack
        return [rule for rule in self._rules.across(top, bottom) if rule.left <= left and rule.right >= right]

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
            if line[0].is_marker or (
                self._rules_under(index) and _is_bold_head(self._lines[index + 1]) and not line[0].is_bold
            ):
                return False
            return len(_overlaps(line, self._columns)[0]) <= 1 or line[0].left > self._columns[0][1]
        if self._rules_under(index):
            return False
        is_in_one_column = len(_overlaps(line, self._columns)[0]) == 1
        if line[0].left <= self._columns[0][1]:
            return is_in_one_column and self._lines[index + 1][0].text[0].islower() and line[0].is_bold
        has_rule = self._rules.crossing(line[0].x, line[0].top - self._size, self._lines[index + 1][0].y)
        return bool(has_rule) or (is_in_one_column and self._gap_under(index) <= _WIDEST_LINE_GAP * self._size)
