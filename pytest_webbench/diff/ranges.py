"""Stretches of two texts, and mapping positions from one text to the other."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple


class Match(NamedTuple):
    """A stretch of the old text and its counterpart in the new one."""

    old: range
    new: range

    @classmethod
    def of(cls, old_start: int, new_start: int, size: int = 1) -> "Match":
        return cls(range(old_start, old_start + size), range(new_start, new_start + size))

    def swapped(self) -> "Match":
        return Match(self.new, self.old)

    def through(self, last: "Match") -> "Match":
        """Return the match from the start of this one to the end of `last`."""
        return Match(range(self.old.start, last.old.stop), range(self.new.start, last.new.stop))


def by_old(match: Match) -> tuple[int, int, int]:
    return match.old.start, match.old.stop, match.new.start


def by_new(match: Match) -> tuple[int, int, int]:
    return match.new.start, match.new.stop, match.old.start


def at(position: int) -> range:
    """Return the empty stretch at a place between two characters."""
    return range(position, position)


def overlap(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))


def extent(ranges: Iterable[range]) -> range:
    """Return the smallest stretch that covers these ones. There must be at least one."""
    ranges = list(ranges)
    return range(min(part.start for part in ranges), max(part.stop for part in ranges))


def uncovered_parts(whole: range, taken: Iterable[range]) -> list[range]:
    """Return the parts of a stretch that none of the taken ones covers."""
    parts, position = [], whole.start
    for stretch in sorted(taken, key=lambda stretch: stretch.start):
        if stretch.start > position:
            parts.append(range(position, stretch.start))
        position = max(position, stretch.stop)
    if position < whole.stop:
        parts.append(range(position, whole.stop))
    return parts


def gaps_between(chain: list[Match], whole: Match) -> Iterator[Match]:
    """Yield the parts of `whole` that lie before, between and after matches that are in order."""
    edges = [Match.of(whole.old.start, whole.new.start, 0), *chain, Match.of(whole.old.stop, whole.new.stop, 0)]
    for before, after in pairwise(edges):
        gap = Match(range(before.old.stop, after.old.start), range(before.new.stop, after.new.start))
        if gap.old or gap.new:
            yield gap


class PositionMap:
    """Maps positions in the old text to those of the same characters in the new one."""

    def __init__(self, matches: Iterable[Match]) -> None:
        self.matches = sorted(matches, key=by_old)
        self._starts = [match.old.start for match in self.matches]
        self._stops = [match.old.stop for match in self.matches]

    def within(self, wanted: range) -> Iterator[Match]:
        """Yield the matched parts of an old stretch, each with its counterpart."""
        for match in self.matches[bisect_right(self._stops, wanted.start) : bisect_left(self._starts, wanted.stop)]:
            old, new = match
            start = old.start if old.start > wanted.start else wanted.start
            stop = old.stop if old.stop < wanted.stop else wanted.stop
            if start < stop:
                shift = new.start - old.start
                yield Match(range(start, stop), range(start + shift, stop + shift))

    def position(self, position: int) -> int | None:
        """Return the new position of an old character, or None if it is unmatched."""
        for part in self.within(range(position, position + 1)):
            return part.new.start
        return None

    def unmatched_around(self, position: int, size: int) -> range:
        """Return the unmatched stretch around a place between two characters, in an old text of this size."""
        index = bisect_left(self._starts, position)
        start = self._stops[index - 1] if index else 0
        if start > position:
            return at(position)
        return range(start, self._starts[index] if index < len(self.matches) else size)

    def neighbours(self, position: int, size: int) -> tuple[int, int]:
        """Return the new end of the matched text before an old position, and the new start of that after it.

        `size` is that of the new text, and is returned if nothing matched follows.
        """
        index = bisect_right(self._stops, position)
        if index < len(self.matches) and self._starts[index] < position:
            inside = self.matches[index].new.start + position - self._starts[index]
            return inside, inside
        before = self.matches[index - 1].new.stop if index else 0
        after = self.matches[index].new.start if index < len(self.matches) else size
        return before, after
