"""Whether a source has some text anywhere, whatever its spaces, signs and letter case."""

import re
import string
from functools import cached_property
from html import unescape
from itertools import filterfalse

from ..diff import budgets
from ..diff.characters import WORD, word_count, words_in
from ..diff.flat import Flat
from ..diff.places import Places
from ..document.scripts import found_in

_ASCII_NOISE = (string.whitespace + string.punctuation).encode()
_OTHER_NOISE = re.compile("[\xa0-\xbf\u2000-\u206f\u3000-\u303f]")
TAG = re.compile(r"<[^<>]*>")
_VALUE = re.compile(r"""=\s*("[^"]*"|'[^']*')""")
_JSON_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
_PLAIN_PHRASE = re.compile(r"[\w ,.:;!?()'’“”\"/-]+")  # what stands between its words is all noise
_PHRASE_WORDS = 4  # fewer stand somewhere on any page
_MOST_PLAIN_SEARCHES = 200  # of one page; past this, preparing the search is quicker. It changes no answer.
_PHRASES_TRIED = 8  # of one text, spread over its length


def letters_of(text: str) -> str:
    """It goes through bytes, since whole pages come this way."""
    for noise in found_in(_OTHER_NOISE, text):
        text = text.replace(noise, "")
    return text.lower().encode(errors="ignore").translate(None, _ASCII_NOISE).decode()


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        return chr(int(escape[1], 16))
    return " "


def _phrases(text: str) -> list[str]:
    """A few, from all over the text, each from the start of a word to the end of one."""
    words = list(WORD.finditer(text))
    if not words:
        return [""]
    firsts = range(0, max(1, len(words) - _PHRASE_WORDS + 1), _PHRASE_WORDS)
    phrases = []
    for first in firsts[:: len(firsts) // _PHRASES_TRIED + 1]:
        chosen = words[first : first + _PHRASE_WORDS]
        phrases.append(text[chosen[0].start() : chosen[-1].end()])
    return phrases


class Haystack:
    """An answer is None once the budget for searching it is spent."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._budget = budgets.SOURCE_SEARCH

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
        phrases = _phrases(text)
        needed = (len(phrases) + 1) // 2
        doubtful = list(filterfalse(self._plainly_has, phrases))
        found = len(phrases) - len(doubtful)
        for phrase in doubtful:
            if found >= needed:
                break
            answer = self.has("".join(words_in(phrase)))
            if answer is None:
                return None
            found += answer
        return found >= needed

    def _plainly_has(self, phrase: str) -> bool:
        """Whether it is sure to have the words of a phrase, where that can be seen without preparing the search."""
        return False

    def has_passage(self, output: Flat, stretch: range) -> bool | None:
        """A few words inside a line are looked for together with their neighbours."""
        if word_count(output.key_of(stretch)) >= _PHRASE_WORDS or output.is_line(stretch):
            return self.has_most_of(output.shown(stretch))
        places = Places(output)
        for wider in {places.around(stretch, 2, 0), places.around(stretch, 0, 2)} - {stretch}:
            if (answer := self.has(output.shown(wider))) is not False:
                return answer
        return False


class HtmlHaystack(Haystack):
    """All that an extractor can have taken words from, also the head, attributes and embedded JSON."""

    _plain_searches = 0

    @cached_property
    def _letters(self) -> str:
        html = _JSON_ESCAPE.sub(_unescaped, self._text)
        return letters_of(unescape(f"{TAG.sub('', html)} {''.join(_VALUE.findall(html))}"))

    def _plainly_has(self, phrase: str) -> bool:
        """Most leaks stand in the page just as they are, between two tags."""
        self._plain_searches += 1
        if self._plain_searches > _MOST_PLAIN_SEARCHES:
            return False
        html = self._text
        start = html.find(phrase, 1)
        if start < 0 or not _PLAIN_PHRASE.fullmatch(phrase):
            return False
        opens_a_word = html[start - 1].isspace() or html[start - 1] == ">"  # and so is no part of an entity
        return opens_a_word and html.rfind("<", 0, start) <= html.rfind(">", 0, start)
