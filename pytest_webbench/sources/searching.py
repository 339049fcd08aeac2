"""Whether a source has some text anywhere, whatever its spaces, signs and letter case."""

import re
import string
from functools import cached_property
from html import unescape

from ..diff import budgets
from ..diff.characters import word_count, words_in
from ..diff.flat import Flat
from ..diff.places import Places

_ASCII_NOISE = (string.whitespace + string.punctuation).encode()
_OTHER_NOISE = re.compile("[\xa0-\xbf\u2000-\u206f\u3000-\u303f]")
TAG = re.compile(r"<[^<>]*>")
_VALUE = re.compile(r"""=\s*("[^"]*"|'[^']*')""")
_JSON_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
_PHRASE_WORDS = 4  # fewer stand somewhere on any page
_PHRASES_TRIED = 8  # of one text, spread over its length


def letters_of(text: str) -> str:
    """It goes through bytes, since whole pages come this way."""
    if not text.isascii():
        text = _OTHER_NOISE.sub("", text)
    return text.lower().encode(errors="ignore").translate(None, _ASCII_NOISE).decode()


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        return chr(int(escape[1], 16))
    return " "


class Haystack:
    """An answer is None once the budget for searching it is spent."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._budget = budgets.SOURCE_SEARCH

    @classmethod
    def of_html(cls, html: str) -> "Haystack":
        """All that an extractor can have taken words from, also the head, attributes and embedded JSON."""
        html = _JSON_ESCAPE.sub(_unescaped, html)
        return cls(unescape(f"{TAG.sub('', html)} {''.join(_VALUE.findall(html))}"))

    @cached_property
    def _letters(self) -> str:
        return letters_of(self._text)

    def count(self, text: str) -> int | None:
        self._budget -= len(self._letters)
        if self._budget < 0:
            return None
        return self._letters.count(letters_of(text))

    def has(self, text: str) -> bool | None:
        self._budget -= len(self._letters)
        if self._budget < 0:
            return None
        return letters_of(text) in self._letters

    def has_most_of(self, text: str) -> bool | None:
        """By phrases, so that a changed word or some markup in between does not hide a passage."""
        words = words_in(text)
        starts = range(0, max(1, len(words) - _PHRASE_WORDS + 1), _PHRASE_WORDS)
        starts = starts[:: len(starts) // _PHRASES_TRIED + 1]
        answers = [self.has("".join(words[start : start + _PHRASE_WORDS])) for start in starts]
        if None in answers:
            return None
        return 2 * answers.count(True) >= len(answers)

    def has_passage(self, output: Flat, stretch: range) -> bool | None:
        """A few words inside a line are looked for together with their neighbours."""
        if word_count(output.key_of(stretch)) >= _PHRASE_WORDS or output.is_line(stretch):
            return self.has_most_of(output.shown(stretch))
        places = Places(output)
        for wider in {places.around(stretch, 2, 0), places.around(stretch, 0, 2)} - {stretch}:
            if (answer := self.has(output.shown(wider))) is not False:
                return answer
        return False
