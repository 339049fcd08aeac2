"""What a judge says of one change."""

from collections.abc import Collection
from typing import NamedTuple

from ..diff.model import Difference
from .notes import Weight


class Answer(NamedTuple):
    weight: Weight
    faults: Collection[Difference] = ()  # the differences from the reference that a damaging change is to blame for
    source: range | None = None  # the text of the source that it rests on
    chaff: int = (
        0  # how many of the words that are gone were scripts, garbage, page furniture or a value's other writing
    )


UNJUDGED = Answer("unjudged")
