"""The places where a chunk starts or ends inside a word or a table row."""

from collections.abc import Iterator
from typing import NamedTuple

from ..diff.causes import CUT_IN_A_ROW, CUT_IN_A_WORD
from ..diff.characters import UNSPACED
from ..diff.flat import Flat
from ..diff.parts import PlacedParts
from ..document.character_classes import MARKS, lazy_pattern

_LETTER = rf"[^\W_{UNSPACED}]"
_INSIDE_A_WORD = lazy_pattern(
    rf"(?<={_LETTER})(?:{_LETTER}|[{MARKS}]|['’]{_LETTER})|(?<={_LETTER}['’]){_LETTER}|(?<=\d)[.,]\d|(?<=\d[.,])\d"
)


class BadCut(NamedTuple):
    cause: str
    position: int  # of the first character after it


def bad_cuts(output: Flat) -> Iterator[BadCut]:
    """Yield the bad cuts that an output shows by itself.

    A word that is cut with no overlap shows only as two words, which a comparison finds.
    """
    for position in sorted(output.view(PlacedParts).chunk_edges):
        before, after = output.cell_at(output.previous_character(position)), output.cell_at(position)
        if before and after and before[0] is after[0] and before[1].row == after[1].row:
            yield BadCut(CUT_IN_A_ROW, position)
        elif _INSIDE_A_WORD().match(output.text, position):
            yield BadCut(CUT_IN_A_WORD, position)
