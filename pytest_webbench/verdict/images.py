"""What is wrong with an output's images, by their addresses in the document that judges it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ..diff import Comparison
from ..diff.causes import DOUBTFUL
from ..diff.differences import Difference
from .faults import FLAWED, WRONG


class ImageFaults:
    """Copies of one image count together, since no comparison can tell which of them is which."""

    def __init__(self, comparison: Comparison) -> None:
        judged, self._images, pairs = comparison.old.images, comparison.new.images, comparison.images.pairs
        self._originals = {index: judged[original].address for original, index in pairs.items()}
        self._grades: Counter[str] = Counter()
        self._faults: dict[str, list[Difference]] = defaultdict(list)
        for original, image in enumerate(judged):
            if original not in pairs:
                self._grades[image.address] += WRONG
        self._surplus = Counter(
            image.address for index, image in enumerate(self._images) if index not in self._originals
        )
        for fault in comparison.differences:
            original_index, index = fault.images or (None, None)
            if original_index is not None:
                self._faults[judged[original_index].address].append(fault)
                if index is not None and fault.cause not in DOUBTFUL:
                    self._grades[judged[original_index].address] += _grade(fault)
            elif index is not None:
                self._faults[self._images[index].address].append(fault)

    def harm(self, later: "ImageFaults", change: Difference) -> Iterator[Difference | None]:
        """The faults of a later output that a change of one image is to blame for."""
        old_index, new_index = change.images or (None, None)
        if old_index is not None:
            address = self._originals.get(old_index, self._images[old_index].address)
            is_worse = later._grades[address] > self._grades[address]
        elif new_index is not None:
            address = later._images[new_index].address
            is_worse = later._surplus[address] > self._surplus[address]
        else:
            return
        if is_worse:
            yield None
            yield from later._faults[address]


def _grade(fault: Difference) -> int:
    """Another image in its place is no better than none."""
    if fault.cause in ("image address changed", "embed address changed"):
        return WRONG
    return FLAWED
