"""Differences in images and embeds, which have a place in the text but no characters."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache, partial
from urllib.parse import unquote

from ..addresses import Addresses
from ..align.sequences import equal_pairs
from ..align.text import Alignment
from ..characters import folded, words_in
from ..flat import Flat, FlatImage, Marks
from ..model import Difference
from ..ranges import Match, at

_Key = Callable[[int], Hashable]


def _positions_around(alignment: Alignment, index: int) -> range:
    """Return the new positions that lie between an old image's nearest matched neighbours."""
    before, after = alignment.forward.neighbours(alignment.old.images[index].position, len(alignment.new.text))
    return range(min(before, after), max(before, after) + 1)


class ImageComparison:
    """Pairs the images and embeds of two documents, and finds their differences.

    `pairs` maps the index of an old image to that of its new counterpart.
    """

    def __init__(self, alignment: Alignment, addresses: Addresses) -> None:
        self._alignment, self._addresses = alignment, addresses
        self._old, self._new = alignment.old, alignment.new
        self._positions = cache(partial(_positions_around, alignment))
        self._lost, self._added = set(range(len(self._old.images))), set(range(len(self._new.images)))
        self.pairs: dict[int, int] = {}
        if self._lost and self._added:
            self._pair()

    def _pair(self) -> None:
        """Pair images by address and place, then by address, then by place."""
        old, new, positions = self._old.images, self._new.images, self._positions
        address = cache(self._addresses.key)
        attempts: list[tuple[_Key, _Key]] = [
            (
                lambda index: (old[index].address, positions(index).start),
                lambda index: (new[index].address, new[index].position),
            ),
            (lambda index: address(old[index].address), lambda index: address(new[index].address)),
            (lambda index: positions(index).start, lambda index: new[index].position),
            (self._last_position, lambda index: new[index].position),
        ]
        for old_key, new_key in attempts:
            old_keys = {index: old_key(index) for index in sorted(self._lost)}
            new_keys = {index: new_key(index) for index in sorted(self._added)} if old_keys else {}
            for old_index, new_index in equal_pairs(old_keys, new_keys):
                self.pairs[old_index] = new_index
                self._lost.remove(old_index)
                self._added.remove(new_index)

    def _last_position(self, index: int) -> int:
        """Return the last new position that an old image may have: at the end of a text, so before its gap."""
        position = self._positions(index)[-1]
        return position - len(self._new.gap_before(position))

    def spelled_out_images(self, holes: list[Match]) -> dict[Match, Difference]:
        """Return a difference for each hole that spells out an image which only the other side has.

        Those images then no longer count as lost or added.
        """
        old_at = {self._old.images[index].position: index for index in self._lost}
        new_at = {self._new.images[index].position: index for index in self._added}
        differences = {}
        for hole in holes:
            old_index = None if hole.old else old_at.get(hole.old.start)
            new_index = None if hole.new else new_at.get(hole.new.start)
            if new_index is not None and _spells(self._old, hole.old, self._new.images[new_index]):
                self._added.remove(new_index)
                differences[hole] = Difference(cause="markup became an image", old=hole.old, new=hole.new, holes=[hole])
            elif old_index is not None and _spells(self._new, hole.new, self._old.images[old_index]):
                self._lost.remove(old_index)
                differences[hole] = Difference(cause="image broken into text", old=hole.old, new=hole.new, holes=[hole])
        return differences

    def unpaired(self) -> Iterator[Difference]:
        """Yield a difference for each image that was lost or added."""
        for index in sorted(self._lost):
            image, new_place = self._old.images[index], at(self._positions(index).start)
            yield Difference(cause=f"{image.noun} lost", old=at(image.position), new=new_place, images=(index, None))
        for index in sorted(self._added):
            image = self._new.images[index]
            old_place = at(self._alignment.backward.neighbours(image.position, len(self._old.text))[0])
            yield Difference(cause=f"{image.noun} added", old=old_place, new=at(image.position), images=(None, index))

    def differences(self, others: list[Difference]) -> Iterator[Difference]:
        """Yield the changed, lost and added images, but none inside text that the `others` call lost or added."""
        yield from self._changes()
        lost_text = Marks.of([(part.start, part.stop, True) for other in others for part in other.lost])
        added_text = Marks.of([(part.start, part.stop, True) for other in others for part in other.added])
        for difference in self.unpaired():
            if difference.cause.endswith("lost"):
                is_inside = _is_inside(self._old, difference.old.start, lost_text)
            else:
                is_inside = _is_inside(self._new, difference.new.start, added_text)
            if not is_inside:
                yield difference

    def _changes(self) -> Iterator[Difference]:
        """Yield the differences between paired images."""
        keeps_columns = _widths(self._old) == _widths(self._new)
        previous = None
        for old_index, new_index in sorted(self.pairs.items()):
            old, new = self._old.images[old_index], self._new.images[new_index]
            changes = list(self._changed_values(old, new))
            has_swapped = (
                previous is not None and previous > new_index and self._new.images[previous].position == new.position
            )
            left_its_column = keeps_columns and None not in (old.column, new.column) and old.column != new.column
            left_its_block = (
                None not in (old.block_context, new.block_context) and old.block_context != new.block_context
            )
            if has_swapped or left_its_column or left_its_block or new.position not in self._positions(old_index):
                changes.append(("image moved", None))
            previous = new_index
            for cause, values in changes:
                yield Difference(
                    cause=cause,
                    old=at(old.position),
                    new=at(new.position),
                    images=(old_index, new_index),
                    values=values,
                )

    def _changed_values(self, old: FlatImage, new: FlatImage) -> Iterator[tuple[str, tuple[str, str] | None]]:
        """Yield each cause with its two values. For another image in the same place, only the address is named."""
        addresses = self._addresses
        if not addresses.are_same(old.address, new.address):
            doubt = addresses.doubtful_cause(old.address, new.address)
            yield doubt or f"{old.noun} address changed", (old.address, new.address)
            if not doubt:
                return
        if folded(old.alt) != folded(new.alt):
            yield "alt text changed", (old.alt, new.alt)
        if bool(old.link) != bool(new.link):
            yield "image link changed", (old.link, new.link)
        elif not addresses.are_same(old.link, new.link):
            yield addresses.doubtful_cause(old.link, new.link) or "image link changed", (old.link, new.link)


def _widths(flat: Flat) -> list[int]:
    return [table.table.width for table in flat.tables]


def _spells(flat: Flat, stretch: range, image: FlatImage) -> bool:
    """Whether a stretch is the markup of an image, with no other words."""
    text = flat.text_of(stretch)
    if not image.address or not text.startswith(("![", "[![", "<img")):
        return False
    own_words = set(words_in(f"{image.alt} {image.link} {image.address} {unquote(image.address)}"))
    has_address = image.address in text or unquote(image.address) in text
    return has_address and (text.startswith("<img") or own_words.issuperset(words_in(text.partition(' "')[0])))


def _is_inside(flat: Flat, position: int, text: Marks) -> bool:
    """Whether the characters on both sides of a position are marked."""
    return bool(text.at(position - 1) and text.at(flat.next_character(position)))
