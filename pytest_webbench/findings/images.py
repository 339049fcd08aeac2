"""Differences in images, which have a place in the text but no tokens."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from ..inputs.quoting import quote
from .markup import same_address, whole_address
from .model import Difference, Fact, Finding
from .sequences import equal_pairs
from .stream import Image, Stream, fold

IMAGE = "image"


def image_changes(
    a: Stream, b: Stream, partner: list[int], lost: set[int], added: set[int], base_url: str
) -> Iterator[Difference]:
    """An image inside lost or added text goes with that text."""
    left, right = ({at: whole_address(it.address, base_url) for at, it in enumerate(side.images)} for side in (a, b))
    matched = [index for index, other in enumerate(partner) if other >= 0] if left else []

    def spots(image: Image) -> range:
        """The positions in b that lie between the image's nearest neighbours."""
        at = bisect_left(matched, image.position)
        low, high = partner[matched[at - 1]] + 1 if at else 0, partner[matched[at]] if at < len(matched) else len(b)
        return range(min(low, high), max(low, high) + 1)

    pairs = []
    for old_key, new_key in (
        (lambda x: f"{left[x]} {spots(a.images[x]).start}", lambda y: f"{right[y]} {b.images[y].position}"),
        (left.__getitem__, right.__getitem__),
        (lambda x: str(spots(a.images[x]).start), lambda y: str(b.images[y].position)),
        (lambda x: str(spots(a.images[x])[-1]), lambda y: str(b.images[y].position)),
    ):
        for x, y in list(equal_pairs({x: old_key(x) for x in left}, {y: new_key(y) for y in right})):
            pairs.append((x, y, left.pop(x) == right.pop(y)))
    pairs.sort()
    keeps_columns = [it.table.width for it in a.tables] == [it.table.width for it in b.tables]

    for rank, (x, y, same) in enumerate(pairs):
        old, new = a.images[x], b.images[y]
        swapped = rank and pairs[rank - 1][1] > y and b.images[pairs[rank - 1][1]].position == new.position
        if not same:
            yield _change(a, "image address changed", f"{quote(old.address)} became {quote(new.address)}", old, new, x)
        elif fold(old.alt) != fold(new.alt):
            yield _change(a, "alt text changed", f"{quote(old.alt)} became {quote(new.alt)}", old, new, x)
        elif not same_address(old.link or None, new.link or None, base_url):
            yield _change(a, "image link changed", f"{quote(old.link)} became {quote(new.link)}", old, new, x)
        elif (
            new.position not in spots(old)
            or swapped
            or (keeps_columns and None not in (old.column, new.column) and old.column != new.column)
        ):
            yield _change(a, "image moved", _named(old), old, new, x)
    for x in left:
        if not {(old := a.images[x]).position - 1, old.position} <= lost:
            yield _change(a, "image lost", _named(old), old, None, x)
    seen: Counter[str] = Counter()
    for y, address in right.items():
        seen[address] += 1
        if not {(new := b.images[y]).position - 1, new.position} <= added:
            yield _change(b, "image added", _named(new), None, new, (address, seen[address]))


def _named(image: Image) -> str:
    return f"{quote(image.alt)} at {quote(image.address)}" if image.alt else quote(image.address)


def _change(
    stream: Stream, cause: str, detail: str, old: Image | None, new: Image | None, key: int | tuple[str, int]
) -> Difference:
    x, y = (image.position if image else 0 for image in (old, new))
    fact = Fact(IMAGE, -1, y, old and (old.address, old.alt, old.link), new and (new.address, new.alt, new.link), key)
    finding = Finding("links", f"{cause}: {detail} ({stream.place(x if old else y)})", cause)
    return Difference(finding=finding, a=range(x, x), b=range(y, y), facts=[fact])
