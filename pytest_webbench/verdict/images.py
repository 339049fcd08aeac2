"""What is wrong with an output's images, by their addresses in the document that judges it."""

from collections import defaultdict
from collections.abc import Iterator

from ..diff import Comparison
from ..diff.causes import DOUBTFUL_CAUSES
from ..diff.model import Difference

_ABSENT, _SURPLUS = "absent", "surplus"
_ASPECTS = {"image address changed": _ABSENT, "embed address changed": _ABSENT}  # another image is no better than none


class ImageFaults:
    """Copies of one image count together, since no comparison can tell which of them is which."""

    def __init__(self, comparison: Comparison) -> None:
        judged, self._images, pairs = comparison.old.images, comparison.new.images, comparison.images.pairs
        self._indexes = {index: original for original, index in pairs.items()}
        self._originals = {index: judged[original].address for original, index in pairs.items()}
        # By address and aspect. An image that went with the text around it has no difference of its own.
        self._faults: dict[tuple[str, str], list[Difference | None]] = defaultdict(list)
        lone = {fault.images: fault for fault in comparison.differences if fault.images and None in fault.images}
        for original, image in enumerate(judged):
            if original not in pairs:
                self._faults[image.address, _ABSENT].append(lone.get((original, None)))
        for index, image in enumerate(self._images):
            if index not in self._originals:
                self._faults[image.address, _SURPLUS].append(lone.get((None, index)))
        for fault in comparison.differences:
            if fault.images and fault.images not in lone and fault.cause not in DOUBTFUL_CAUSES:
                self._faults[self._address(fault.images[1]), _ASPECTS.get(fault.cause, fault.cause)].append(fault)

    def original_of(self, index: int) -> int | None:
        """The index of the judge's image for which one of the output stands."""
        return self._indexes.get(index)

    def _address(self, index: int | None) -> str:
        """That of the judge's image for which one of the output stands."""
        assert index is not None
        return self._originals.get(index, self._images[index].address)

    def new_faults(self, later: "ImageFaults", change: Difference) -> Iterator[Difference | None]:
        """The faults of a later output that a change of one image is to blame for."""
        old_index, new_index = change.images or (None, None)
        if old_index is None:
            yield from self._more_in(later, later._address(new_index), _SURPLUS)
            return
        address = self._address(old_index)
        yield from self._more_in(later, address, _ABSENT)
        if not list(later._more_in(self, address, _ABSENT)):
            yield from self._more_in(later, address, change.cause)

    def _more_in(self, later: "ImageFaults", address: str, aspect: str) -> list[Difference | None]:
        """One of the later output's faults, if it has more of them."""
        faults = later._faults[address, aspect]
        if len(faults) > len(self._faults[address, aspect]):
            return faults[-1:]
        return []
