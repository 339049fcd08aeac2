"""Which line of the old document is which line of the new one."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ...diff import Comparison
from ...diff.ranges import Match, overlap
from ...diff.sequences import heaviest_chain
from .strips import IMAGE, Strip


class Pair(NamedTuple):
    old: int  # indexes of strips
    new: int
    shared: int  # characters


def pairs_of(comparison: Comparison, old: list[Strip], new: list[Strip]) -> list[Pair]:
    """Each line with the one that it shares most with, as far as they are in order on both sides."""
    shared = _shared_text(comparison, old, new)
    shared.update(_equal_images(comparison, old, new))
    # Of one old line's links the later comes first, so that no chain has two of them.
    links = sorted(shared, key=lambda link: (link[0], -link[1]))
    chain = heaviest_chain([Match.of(*link) for link in links], [shared[link] for link in links])
    return [Pair(match.old.start, match.new.start, shared[match.old.start, match.new.start]) for match in chain]


def _shared_text(comparison: Comparison, old: list[Strip], new: list[Strip]) -> Counter[tuple[int, int]]:
    with_text = [index for index, strip in enumerate(new) if strip.stretch]
    stops = [new[index].stretch.stop for index in with_text]
    shared: Counter[tuple[int, int]] = Counter()
    for old_index, strip in enumerate(old):
        for match in comparison.alignment.forward.within(strip.stretch):
            for rank in range(bisect_right(stops, match.new.start), len(stops)):
                part = overlap(new[with_text[rank]].stretch, match.new)
                if not part:
                    break
                shared[old_index, with_text[rank]] += len(part)
    return shared


def _equal_images(comparison: Comparison, old: list[Strip], new: list[Strip]) -> Iterator[tuple[int, int]]:
    waiting: dict[tuple[str, str], list[int]] = {}
    for index, strip in reversed(list(enumerate(new))):
        if strip.tag == IMAGE:
            image = comparison.new.images[strip.slots[0].images[0]]
            waiting.setdefault((image.address, image.alt), []).append(index)
    for index, strip in enumerate(old):
        if strip.tag == IMAGE:
            image = comparison.old.images[strip.slots[0].images[0]]
            if equals := waiting.get((image.address, image.alt)):
                yield index, equals.pop()
