"""A page's rules, sorted for look-up, and the grids that they make."""

from bisect import bisect_left, bisect_right
from functools import cached_property

import numpy as np

from ..drawing import is_horizontal
from ..words import PdfBox, box_around

RULE_SLACK = 1.5  # by which a table's rule may be shorter than its text, or away from it, in sizes of the type
_LONGEST_RULE = 2.5  # times the width of a table's text; a longer rule parts sections of the page
_REACH = 2.5  # points; rules that come so near each other meet


def middle_y(box: PdfBox) -> float:
    return (box.top + box.bottom) / 2


def middle_x(box: PdfBox) -> float:
    return (box.left + box.right) / 2


class Rules:
    """Horizontal rules from top to bottom, and vertical ones from left to right."""

    def __init__(self, rules: list[PdfBox]) -> None:
        self.horizontal = sorted((rule for rule in rules if is_horizontal(rule)), key=middle_y)
        self.vertical = sorted((rule for rule in rules if not is_horizontal(rule)), key=middle_x)
        self._ys = [middle_y(rule) for rule in self.horizontal]
        self._xs = [middle_x(rule) for rule in self.vertical]

    @cached_property
    def box(self) -> PdfBox:
        return box_around(self.horizontal + self.vertical)

    def is_between(self, left: float, right: float, y: float) -> bool:
        """Return whether a vertical rule passes between two points of one height."""
        start, stop = bisect_left(self._xs, left), bisect_right(self._xs, right)
        return start < stop and any(rule.top <= y <= rule.bottom for rule in self.vertical[start:stop])

    def across(self, top: float, bottom: float) -> list[PdfBox]:
        """Return the horizontal rules between two heights."""
        return self.horizontal[bisect_left(self._ys, top) : bisect_right(self._ys, bottom)]

    def crossing(self, x: float, top: float, bottom: float) -> list[PdfBox]:
        """Return the horizontal rules that cross a vertical line."""
        return [rule for rule in self.across(top, bottom) if rule.left <= x <= rule.right]

    def ruling(self, text: PdfBox, size: float) -> list[PdfBox]:
        """Return the horizontal rules within a box's height that are about as wide as it, for text of this size."""
        left, right = text.left + RULE_SLACK * size, text.right - RULE_SLACK * size
        return [
            rule
            for rule in self.across(text.top, text.bottom)
            if rule.left <= left and rule.right >= right and rule.width <= _LONGEST_RULE * text.width
        ]

    def grids(self) -> list["Rules"]:
        """Return the groups of horizontal and vertical rules that meet each other, the smallest in area first."""
        lefts = np.array([rule.left for rule in self.horizontal]) - _REACH
        rights = np.array([rule.right for rule in self.horizontal]) + _REACH
        groups = np.arange(len(self.horizontal))
        met: list[tuple[PdfBox, int]] = []
        for rule, x in zip(self.vertical, self._xs, strict=True):
            start, stop = bisect_left(self._ys, rule.top - _REACH), bisect_right(self._ys, rule.bottom + _REACH)
            indexes = start + np.flatnonzero((lefts[start:stop] <= x) & (x <= rights[start:stop]))
            if len(indexes):
                joined = groups[indexes]
                if (joined != joined[0]).any():
                    groups[np.isin(groups, joined)] = joined[0]
                met.append((rule, indexes[0]))
        grids: dict[int, list[PdfBox]] = {}
        for rule, index in met:
            grids.setdefault(int(groups[index]), []).append(rule)
        for rule, group in zip(self.horizontal, groups.tolist(), strict=True):
            if group in grids:
                grids[group].append(rule)
        return sorted(map(Rules, grids.values()), key=lambda grid: grid.box.area)
