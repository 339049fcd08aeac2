"""The first step of an alignment: lines, and then sentences, that are equal and in order are matched by their hash."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ..budgets import BudgetStatus
from ..characters import SENTENCE
from ..flat import NO_MARKS, Flat
from ..ranges import Match, uncovered_parts
from .sequences import common_runs

_LINE = re.compile(r"(\S[^\n]*)")
_SENTENCE = re.compile(f"({SENTENCE.pattern})")
_SHORTEST_RUN = 60  # characters; a shorter run of equal lines may be a coincidence, so the next steps decide on it


def equal_lines(old: Flat, new: Flat, tables: list[Match]) -> list[Match]:
    """Return the long runs of equal lines, then sentences, outside the paired tables.

    What a budget hides here, the next steps find.
    """
    matches: list[Match] = []
    for pattern in (_LINE, _SENTENCE):
        old_rest, new_rest = unmatched(old, new, tables + matches)
        if not old_rest or not new_rest:
            break
        old_units, new_units = _KeyedUnits(old, pattern, old_rest), _KeyedUnits(new, pattern, new_rest)
        for run in common_runs(old_units.keys, new_units.keys, BudgetStatus(), keep_in_step=True):
            if old_units.size_of(run.old) >= _SHORTEST_RUN:
                matches += _joined(old_units, new_units, run)
    return matches


def unmatched(old: Flat, new: Flat, matches: list[Match]) -> tuple[list[range], list[range]]:
    """Return the stretches of each side that lie outside these matches, and are more than white space."""
    old_rest = uncovered_parts(old.whole, [match.old for match in matches])
    new_rest = uncovered_parts(new.whole, [match.new for match in matches])
    return list(filter(old.trimmed, old_rest)), list(filter(new.trimmed, new_rest))


class _KeyedUnits:
    """The lines or sentences of some stretches, each with a key to compare.

    A heading's key differs from that of the same text, which often stands elsewhere too.
    """

    def __init__(self, flat: Flat, pattern: re.Pattern[str], stretches: list[range]) -> None:
        self.flat = flat
        self.keys, self.starts, self.stops, self.openings = flat.find_units(pattern, stretches)
        for start, _, _ in flat.marks.get("heading", NO_MARKS).stretches:
            index = bisect_left(self.starts, start)
            if index < len(self.starts) and self.starts[index] == start:
                self.keys[index] = f"\n{self.keys[index]}"

    def stretch_of(self, units: range) -> range:
        return range(self.starts[units.start], self.stops[units.stop - 1])

    def size_of(self, units: range) -> int:
        return sum(self.stops[units.start : units.stop]) - sum(self.starts[units.start : units.stop])


def _joined(old: _KeyedUnits, new: _KeyedUnits, run: Match) -> Iterator[Match]:
    """Yield the matches for a run of equal units. Those that follow each other with the same gap are one."""
    old_key, new_key = old.flat.key, new.flat.key
    first, shift = run.old.start, run.new.start - run.old.start
    for index in run.old[1:]:
        follows_on = index not in old.openings and index + shift not in new.openings
        old_gap = old_key[old.stops[index - 1] : old.starts[index]]
        new_gap = new_key[new.stops[index + shift - 1] : new.starts[index + shift]]
        if not (follows_on and old_gap and old_gap == new_gap):
            yield Match(old.stretch_of(range(first, index)), new.stretch_of(range(first + shift, index + shift)))
            first = index
    yield Match(old.stretch_of(range(first, run.old.stop)), new.stretch_of(range(first + shift, run.new.stop)))
