"""Finding whole words in a text, whatever their case and the spaces, signs and line ends between them."""

import unicodedata
from bisect import bisect_left
from itertools import accumulate

from ...diff.characters import WORD

_SORTED_CHARS = 32  # a longer phrase is looked up by its start, and then compared whole


def letters_of_words(text: str) -> str:
    """Return a text's words without anything between them. A number keeps its separators."""
    return "".join(map(_folded, WORD.findall(text)))


def _folded(word: str) -> str:
    return word.lower() if word.isascii() else unicodedata.normalize("NFKC", word).casefold()


class PhraseIndex:
    """A text's words, sorted by the letters that follow from each, so that a search need not read the text."""

    def __init__(self, text: str) -> None:
        matches = list(WORD.finditer(text))
        words = [_folded(match[0]) for match in matches]
        edges = list(accumulate(map(len, words), initial=0))
        self._letters = "".join(words)
        # Positions in the text, by those in the letters.
        self._starts = dict(zip(edges, (match.start() for match in matches), strict=False))
        self._stops = dict(zip(edges[1:], (match.end() for match in matches), strict=True))
        self._sorted = sorted(self._starts, key=self._opening)

    def _opening(self, edge: int) -> str:
        return self._letters[edge : edge + _SORTED_CHARS]

    def find(self, phrase: str) -> list[range]:
        """Return each stretch of whole words that has the letters of a phrase, in the order of the text."""
        letters = letters_of_words(phrase)
        if not letters:
            return []
        opening = letters[:_SORTED_CHARS]
        first = bisect_left(self._sorted, opening, key=self._opening)
        last = bisect_left(self._sorted, f"{opening}\U0010ffff", key=self._opening)
        stretches = []
        for edge in sorted(self._sorted[first:last]):
            if edge + len(letters) in self._stops and self._letters.startswith(letters, edge):
                stretches.append(range(self._starts[edge], self._stops[edge + len(letters)]))
        return stretches
