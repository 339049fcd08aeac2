"""What a source can say of text that only one of two outputs has, and what that weighs."""

from enum import Enum, auto
from typing import NamedTuple

from .notes import Weight


class Sign(Enum):
    WITHIN = auto()  # it is the source's, in a block that both outputs have
    BODY = auto()  # a block of a document's body
    SIBLING = auto()  # a block of a web page, like a kept neighbour
    FURNITURE = auto()  # a block of a page's navigation, comments or the like
    OPTIONAL = auto()  # any other block of the source, or what is no better or worse than its absence
    FOREIGN = auto()  # the source does not have it there: it is invented, garbled or repeated
    DEBRIS = auto()  # a script, a style sheet or broken markup
    STAND_IN = auto()  # the source has other text there, which the other output lacks too
    UNKNOWN = auto()


# Any other sign is unjudged. So no block of a web page passes, since what is content is the extractor's decision.
IF_LOST: dict[Sign, Weight] = {
    Sign.WITHIN: "damage",
    Sign.BODY: "damage",
    Sign.SIBLING: "damage",
    Sign.FOREIGN: "repair",
    Sign.DEBRIS: "repair",
}
IF_LOST_FROM_A_CELL = IF_LOST | {Sign.STAND_IN: IF_LOST[Sign.WITHIN]}  # `12.0` for 12 is more than an empty cell
IF_GAINED: dict[Sign, Weight] = {
    Sign.WITHIN: "repair",
    Sign.BODY: "repair",
    Sign.FURNITURE: "damage",
    Sign.FOREIGN: "damage",
    Sign.DEBRIS: "damage",
}


class Piece(NamedTuple):
    """A stretch of an output, and its place in the source."""

    stretch: range
    sign: Sign
    source: range
