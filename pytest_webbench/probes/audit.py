"""The suite's self-test: would its checks notice a fault in this output?"""

from collections.abc import Callable, Hashable
from random import Random
from typing import NamedTuple

from ..diff import Comparison
from ..document import Document
from .faults import FAULTS

_TRIES = 6  # places for one fault; if none of them is a real one, the fault does not apply


class Reaction(NamedTuple):
    """What a case's checks make of an output."""

    complaints: set[Hashable]
    damage: int  # the size of its differences from the reference
    is_better: bool


def inject_faults(
    output: Document, usual: Reaction, react: Callable[[str], Reaction], random: Random
) -> dict[str, bool]:
    """For each fault that applies, whether some check complains of more than it does already."""
    caught: dict[str, bool] = {}
    if not output.content.strip():
        return caught
    for name, fault in FAULTS.items():
        ways = list(fault.inject(output))
        for content in random.sample(ways, min(len(ways), _TRIES)):
            if not Comparison(output, Document(content, output.format)).differences:
                continue  # it fell on an address, or on markup that shows nothing
            reaction = react(content)
            if (reaction.is_better and not usual.is_better) or reaction.damage < usual.damage:
                continue  # it removed something that was wrong
            caught[name] = not reaction.complaints <= usual.complaints
            break
    return caught
