"""Whether a hyphen at the end of a line is a part of its word, by how the document spells that word elsewhere."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from .lines import PdfLine
from .words import LINE_END_HYPHEN

HYPHENS = f"-\u2010\u00ad{LINE_END_HYPHEN}"
_WORD = re.compile(r"\w+(?:[-\u2010]\w+)*")
_FIRST_HALF = re.compile(rf"(\w+)[{HYPHENS}]$")
_SECOND_HALF = re.compile(r"\w+")
_CONJUNCTIONS = frozenset(
    ("and", "or", "nor", "to", "und", "oder", "bzw", "sowie", "et", "ou", "och", "og", "eller", "ja")
)
_STEM_LETTERS = 4  # of the second half, with which another form of the word must go on


class Hyphen(Enum):
    BREAKING = auto()  # it only breaks a word
    OWN = auto()  # the word has it anyway, as `water-based` does
    LIKELY_BREAKING = auto()
    LIKELY_OWN = auto()
    SUSPENDED = auto()  # it may stand for a word's second half, as in `pre- and post-war`


class Spellings:
    """The words that a document has whole in its lines."""

    def __init__(self, lines: Iterable[PdfLine]) -> None:
        self._text = "\n".join([line.text for line in lines])

    @cached_property
    def _compounds(self) -> list[list[str]]:
        """Each word, as the parts between its hyphens."""
        compounds = set(_WORD.findall(self._text.lower()))
        return [compound.replace("\u2010", "-").split("-") for compound in compounds]

    @cached_property
    def _words(self) -> list[str]:
        return sorted({part for compound in self._compounds for part in compound})

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return {pair for compound in self._compounds for pair in pairwise(compound)}

    def hyphen_between(self, line: PdfLine, following: PdfLine) -> Hyphen | None:
        """Return what the hyphen is that ends a line, or None if no word is broken there."""
        if line.text[-1] not in HYPHENS:
            return None
        end, start = _FIRST_HALF.search(line.text), _SECOND_HALF.match(following.text)
        if not end or not start:
            return None
        first, second = end[1].lower(), start[0].lower()
        is_whole_elsewhere = self._has_word_that_starts(first + second[:_STEM_LETTERS])
        has_it_elsewhere = (first, second) in self._pairs
        if is_whole_elsewhere != has_it_elsewhere and not (first + second).isdigit():
            return Hyphen.BREAKING if is_whole_elsewhere else Hyphen.OWN
        if second in _CONJUNCTIONS:
            return Hyphen.SUSPENDED
        is_one_word = first[-1].isalpha() and second[0].isalpha() and end[1][-1].isupper() == start[0][0].isupper()
        return Hyphen.LIKELY_BREAKING if is_one_word else Hyphen.LIKELY_OWN

    def _has_word_that_starts(self, start: str) -> bool:
        index = bisect_left(self._words, start)
        return index < len(self._words) and self._words[index].startswith(start)
