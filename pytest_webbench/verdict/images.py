"""Weighing changes of images, by what is wrong with each output's images."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from html import escape

from msgspec.structs import replace

from ..diff import Comparison
from ..diff.causes import DOUBTFUL_CAUSES
from ..diff.model import Difference
from ..sources.model import ReferenceText
from .notes import Weight
from .pair import OutputPair, WeighedChange

_ABSENT, _SURPLUS = "absent", "surplus"
_ASPECTS = {"image address changed": _ABSENT, "embed address changed": _ABSENT}  # another image is no better than none


class ImageWeigher:
    def __init__(self, pair: OutputPair) -> None:
        self._pair = pair

    @cached_property
    def _old(self) -> "ImageFaults":
        return ImageFaults(self._pair.old.comparison)

    @cached_property
    def _new(self) -> "ImageFaults":
        return ImageFaults(self._pair.new.comparison)

    def weigh(self, change: Difference) -> WeighedChange:
        assert change.images
        if not self._can_judge(change):
            return WeighedChange(change, Weight.UNJUDGED)
        if new_faults := list(self._old.new_faults(self._new, change)):
            return WeighedChange(change, Weight.DAMAGE, None, list(filter(None, new_faults)))
        undone = replace(change, images=change.images[::-1])
        is_droppable = not isinstance(self._pair.judge, ReferenceText) and change.images[1] is None
        if list(self._new.new_faults(self._old, undone)) and not is_droppable:
            return WeighedChange(change, Weight.REPAIR)
        return WeighedChange(change, Weight.UNJUDGED)

    def _can_judge(self, change: Difference) -> bool:
        """Whether the judge has a say. A page cannot ask for a new image, and scripts may have replaced an address."""
        judge = self._pair.judge
        if isinstance(judge, ReferenceText):
            return "links" in judge.kinds
        old_index, new_index = change.images or (None, None)
        if old_index is None or not judge.has_markup:
            return False
        if change.values and change.cause.endswith("address changed"):
            page = judge.document.content
            if judge.holds_its_images or all(address in page or escape(address) in page for address in change.values):
                return False
        original = self._old.original_of(old_index)
        if new_index is None:
            return original is not None and self._pair.kept.needs_image(original)
        return not (change.cause == "image moved" and original is not None and judge.is_framed(original))

    def faults_within_text(self) -> Iterator[Difference]:
        """Yield the output's new faults in images that came or went with the text around them."""
        for change in self._pair.change.images.unpaired():
            yield from filter(None, self._old.new_faults(self._new, change))


class ImageFaults:
    """One output's faults of images, by address. Copies count together, since no comparison can tell them apart."""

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
        """Return the index of the judge's image for which one of the output stands."""
        return self._indexes.get(index)

    def _address(self, index: int | None) -> str:
        """Return the address of the judge's image for which one of the output stands."""
        assert index is not None
        return self._originals.get(index, self._images[index].address)

    def new_faults(self, later: "ImageFaults", change: Difference) -> Iterator[Difference | None]:
        """Yield the faults of a later output that a change of one image is to blame for."""
        old_index, new_index = change.images or (None, None)
        if old_index is None:
            yield from self._more_in(later, later._address(new_index), _SURPLUS)
            return
        address = self._address(old_index)
        yield from self._more_in(later, address, _ABSENT)
        if not list(later._more_in(self, address, _ABSENT)):
            yield from self._more_in(later, address, change.cause)

    def _more_in(self, later: "ImageFaults", address: str, aspect: str) -> list[Difference | None]:
        """Return one of the later output's faults, if it has more of them."""
        faults = later._faults[address, aspect]
        if len(faults) > len(self._faults[address, aspect]):
            return faults[-1:]
        return []
