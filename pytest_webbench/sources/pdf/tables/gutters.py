"""The columns of a page, told from those of a table, so that text beside a table is not taken for its cells."""

from collections.abc import Iterator
from itertools import chain, pairwise

from ..words import PdfBox
from .phrases import Line, Phrase, Span, box_of, lines_of, merged_spans
from .rules import RULE_SLACK, Rules

# In sizes of the type:
_NARROWEST_GUTTER = 0.7
_NARROWEST_PROSE = 11
_HEAD_HEIGHT = 5  # with its rules

_FULL_LINE = 0.8  # of its column's width
_LEAST_PROSE_LINES = 3
_LEAST_PROSE_SHARE = 0.5  # of a column's lines are full
_LEAST_LEVEL_SHARE = 0.7  # of the lines in one column of a table are level with an entry in the next
_MOST_ROW_LINES = 12  # between two rules; with more, they may be those of the page's header and footer


def text_columns(lines: list[Line], rules: Rules) -> Iterator[list[Line]]:
    """Yield the lines of each column of the page, and each run of lines that stand in none."""
    done = start = 0
    while start < len(lines):
        stop, gaps = _shared_gaps(lines, start, rules)
        gutter = next((x for x in gaps if _is_gutter(x, lines[start:stop], rules)), None)
        if gutter is not None:
            while start > done and _is_open(gutter, lines[start - 1], lines[start], rules):
                start -= 1
            while stop < len(lines) and _is_open(gutter, lines[stop], lines[stop - 1], rules):
                stop += 1
            yield lines[done:start]
            phrases = list(chain(*lines[start:stop]))
            yield from text_columns(lines_of(phrase for phrase in phrases if phrase.x < gutter), rules)
            yield from text_columns(lines_of(phrase for phrase in phrases if phrase.x >= gutter), rules)
            done = stop
        start = stop
    yield lines[done:]


def _is_open(x: float, line: Line, neighbour: Line, rules: Rules) -> bool:
    """Return whether a gutter goes on from a line's neighbour through that line."""
    top, bottom = sorted((line[0].y, neighbour[0].y))
    return not rules.crossing(x, top, bottom) and not any(phrase.left < x < phrase.right for phrase in line)


def _shared_gaps(lines: list[Line], start: int, rules: Rules) -> tuple[int, list[float]]:
    """Return the end of the lines from `start` whose text and rules leave a gap open, and the middles of such gaps."""
    narrowest = _NARROWEST_GUTTER * lines[start][0].size
    covered: list[Span] = []
    gaps: list[float] = []
    stop = start
    while stop < len(lines):
        between = rules.across(lines[stop - 1][0].y, lines[stop][0].y) if stop > start else []
        covered = merged_spans(covered, [*lines[stop], *between])
        still_open = [(end + begin) / 2 for (_, end), (begin, _) in pairwise(covered) if begin - end >= narrowest]
        if not still_open:
            break
        gaps = still_open
        stop += 1
    return max(stop, start + 1), gaps if stop - start >= _LEAST_PROSE_LINES else []


def _is_gutter(x: float, run: list[Line], rules: Rules) -> bool:
    """Return whether a gap parts two columns of the page, and not of a table."""
    lefts = [[phrase for phrase in line if phrase.x < x] for line in run]
    rights = [[phrase for phrase in line if phrase.x >= x] for line in run]
    if not any(lefts) or not any(rights) or _is_between_table_rules(x, run, rules) or _are_labelled(rights, lefts):
        return False
    is_prose_before = _is_prose([line[-1] for line in lefts if line])
    is_prose_after = _is_prose([line[0] for line in rights if line])
    if (is_prose_before and is_prose_after) or _has_own_rules(lefts, x, rules) or _are_independent(lefts, rights):
        return True
    if is_prose_before or _has_own_rules(rights, x, rules):
        return not _begin_entries(rights, [line[-1:] for line in lefts])
    return is_prose_after and not _begin_entries(lefts, rights)


def _is_between_table_rules(x: float, run: list[Line], rules: Rules) -> bool:
    """Return whether rules across a gap set off lines as a table's row, or as its body under a ruled head."""
    top, bottom, size = run[0][0].y, run[-1][0].y, run[0][0].size
    if len(rules.crossing(x, top - _HEAD_HEIGHT * size, top)) > 1:
        return True
    reach = (1 + RULE_SLACK) * size
    is_framed = rules.crossing(x, top - reach, top) and rules.crossing(x, bottom, bottom + reach)
    return bool(is_framed) and len(run) <= _MOST_ROW_LINES


def _are_labelled(rights: list[Line], lefts: list[Line]) -> bool:
    """Return whether the right side of a gap begins with a column of values, whose labels are on the left."""
    labelled = sum(bool(left and right) and right[0].is_value for left, right in zip(lefts, rights, strict=True))
    return 2 * labelled >= sum(map(bool, rights))


def _are_independent(lefts: list[Line], rights: list[Line]) -> bool:
    """Return whether the sides of a gap are as wide as each other, and their lines are seldom level."""
    sides = [[line for line in side if line] for side in (lefts, rights)]
    level = sum(bool(left and right) for left, right in zip(lefts, rights, strict=True))
    fewer = min(map(len, sides))
    if fewer < _LEAST_PROSE_LINES or level >= _LEAST_LEVEL_SHARE * fewer:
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
    return sum(level) >= _LEAST_LEVEL_SHARE * len(level)


def _has_own_rules(side: list[Line], x: float, rules: Rules) -> bool:
    """Return whether one side of a gap has rows with rules that are as wide as they, and end before the gap."""
    ruled = 0
    for line in side:
        if len(line) > 1:
            slack = RULE_SLACK * line[0].size
            near = rules.ruling(
                PdfBox(line[0].left, line[0].y - slack, line[-1].right, line[0].y + slack), line[0].size
            )
            ruled += any(not rule.left < x < rule.right for rule in near)
    return ruled > 1
