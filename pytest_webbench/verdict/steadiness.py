"""Which differences every new try of a varying extractor has against every stored one.

All are expressed as stretches of the first stored try, so that those of different pairs can be laid over each other.
"""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ..diff import Comparison
from ..diff.characters import TOKEN
from ..diff.flat import NO_MARKS, MarkedRange, Marks
from ..diff.model import Difference
from ..diff.ranges import uncovered_parts
from ..document import Document
from .parts import changes_of_parts
from .standard import Standard

_LOST, _ADDED, _MOVED, _IMAGE = "lost", "added", "moved", "image"
_SHUFFLE = "words out of order"
_STRAY_WORDS = 2  # noise may hit so few in every try, but then not twice in the same way
_TRIES_FOR_A_MAJORITY = 3

Trace = tuple[Hashable, range]  # in what respect something differs, and where


class _Pair(NamedTuple):
    """The comparison of a stored try with a new one. `traces` has the differences in each respect, by their places."""

    comparison: Comparison
    traces: dict[Hashable, Marks]


class Steadiness:
    """Finds the steady differences. The first of the `stored` documents is the snapshot, or else the reference."""

    def __init__(self, standard: Standard, stored: list[Document]) -> None:
        self._standard, self._stored = standard, stored
        self._from_first = [standard.compare(stored[0], other).alignment for other in stored[1:]]
        self._pairs: list[_Pair] = []
        self.comparisons: list[Comparison] = []  # of the first stored try with each new one

    def add(self, output: Document) -> None:
        for index, stored in enumerate(self._stored):
            comparison = self._standard.compare(stored, output)
            stretches: dict[Hashable, list[MarkedRange]] = {}
            for difference in self._standard.counted(comparison):
                for respect, place in _traces(comparison, difference):
                    for part in self._in_first(index, place):
                        stretches.setdefault(respect, []).append((part.start, part.stop, difference))
            traces = {respect: Marks.of(places) for respect, places in stretches.items()}
            self._pairs.append(_Pair(comparison, traces))
        self.comparisons.append(self._pairs[-len(self._stored)].comparison)

    def _in_first(self, index: int, place: range) -> Iterator[range]:
        """Yield a place of a stored try as stretches of the first. Where they differ, that is all that it has there."""
        if not index:
            yield place
            return
        alignment = self._from_first[index - 1]
        matches = list(alignment.backward.within(place))
        yield from (match.new for match in matches)
        for unmatched in uncovered_parts(place, [match.old for match in matches]):
            if alignment.new.text_of(unmatched).strip() or not matches:
                before, _ = alignment.backward.neighbours(unmatched.start, len(alignment.old.text))
                gap = alignment.forward.unmatched_around(before, len(alignment.old.text))
                yield gap or _around(gap)

    def steady(self, number: int) -> list[Difference]:
        """Return those of one new try's differences from the first stored try that every pair has."""
        comparison = self.comparisons[number]
        return [
            difference for difference in self._standard.counted(comparison) if self._is_steady(comparison, difference)
        ]

    def causes_of_parts(self) -> set[str]:
        """Return the causes of those changes of pages and chunks that every pair has."""
        notes = (changes_of_parts(pair.comparison, self._standard) for pair in self._pairs)
        return set.intersection(*({note.cause for note in of_pair} for of_pair in notes))

    def _is_steady(self, comparison: Comparison, difference: Difference) -> bool:
        for respect, place in _traces(comparison, difference):
            places = [place]
            for pair in self._pairs:
                marks = pair.traces.get(respect, NO_MARKS)
                places = [part[start:stop] for part in places for start, stop, _ in marks.within(part)]
            if any(not self._is_a_coincidence(respect, part) for part in places):
                return True
        return False

    def _is_a_coincidence(self, respect: Hashable, place: range) -> bool:
        """Whether noise has hit one word in every try, each time in another way. Any wrong number counts."""
        if respect not in (_LOST, _ADDED):
            return False
        old_texts, new_texts = set(), set()
        for pair in self._pairs:
            difference = pair.traces[respect].at(place.start)
            old, new = pair.comparison.old.key_of(difference.old), pair.comparison.new.key_of(difference.new)
            if difference.words > _STRAY_WORDS or (_has_digits(old) and _has_digits(new)):
                return False
            old_texts.add(old)
            new_texts.add(new)
        varies_now = len(old_texts) == 1 and len(new_texts) == len(self.comparisons) >= _TRIES_FOR_A_MAJORITY
        varied_before = len(new_texts) == 1 and len(old_texts) == len(self._stored) >= _TRIES_FOR_A_MAJORITY
        return varies_now or varied_before


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _traces(comparison: Comparison, difference: Difference) -> Iterator[Trace]:
    """Yield the traces of a difference. One that has a place but no characters stands on those to either side."""
    if difference.cause == _SHUFFLE:  # each comparison may take another of the words for the one that has moved
        yield _MOVED, difference.old
        return
    for hole in difference.holes:
        if hole.old:
            yield _LOST, hole.old
        if len(TOKEN.findall(comparison.new.key_of(hole.new))) > len(TOKEN.findall(comparison.old.key_of(hole.old))):
            yield _ADDED, _around(hole.old)
    for stretch in difference.moved:
        yield _MOVED, stretch or _around(stretch)
    for change in difference.markup_changes:
        yield change.name, change.old or _around(change.old)
    if difference.images:
        yield (_IMAGE, difference.cause), _around(difference.old)


def _around(stretch: range) -> range:
    return range(max(0, stretch.start - 1), stretch.stop + 1)
