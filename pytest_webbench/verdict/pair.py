"""A snapshot and an output with their faults against one judge, and the weight that a change between them gets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..diff import Comparison
from ..diff.model import Difference
from ..diff.ranges import PositionMap
from ..faults.model import Fault, Faults, marks_on
from ..sources.model import KeptText, SourceText
from .notes import Weight

_GRAVEST_FIRST: tuple[Weight, ...] = (Weight.DAMAGE, Weight.UNJUDGED, Weight.REPAIR)


class WeighedChange(NamedTuple):
    """A change from the snapshot to the output, or a part of one, with its weight."""

    change: Difference
    weight: Weight
    in_judge: range | None = None  # the judge's text that it is about
    new_faults: Sequence[Difference] = ()  # the output's differences from the judge that it has brought
    layout_fault: Fault | None = None  # the fault of a PDF's order or cells that it brings or mends


def gravest(weights: Iterable[Weight]) -> Weight:
    """Return the gravest of some weights. With none, nothing is known."""
    return min(weights, key=_GRAVEST_FIRST.index, default=Weight.UNJUDGED)


@dataclass
class OutputPair:
    """`old` and `new` are the faults of the snapshot and the output. `change` leads from the one to the other."""

    old: Faults
    new: Faults
    change: Comparison

    @property
    def judge(self) -> SourceText:
        return self.old.judge

    @property
    def forward(self) -> PositionMap:
        """Leads from the snapshot to the same text in the output."""
        return self.change.alignment.forward

    @property
    def backward(self) -> PositionMap:
        return self.change.alignment.backward

    @cached_property
    def kept(self) -> KeptText:
        """The judge, with the text that both outputs have of it."""
        shared = (part.old for match in self.old.matches for part in self.new.to_output.within(match.old))
        return self.judge.kept_text(marks_on(shared))
