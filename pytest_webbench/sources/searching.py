"""Whether a source has some text anywhere, whatever its spaces, signs and letter case."""

import re
import string
import unicodedata
from functools import cache, cached_property
from html import unescape

from ..diff import budgets
from ..diff.characters import BREAK, word_count, words_in
from ..diff.flat import Flat
from ..diff.places import Places
from ..diff.ranges import at
from ..document.character_classes import non_ascii_matches

_ASCII_NOISE = (string.whitespace + string.punctuation).encode()
# Blocks of spaces and signs, and the full-width forms of ASCII's signs. Not all of them are punctuation to Unicode.
_OTHER_NOISE = "\xa0-\xbf\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff5e"
_FIRST_ASTRAL = "\U00010000"
TAG = re.compile(r"<[^<>]*>")
_VALUE = re.compile(r"""=\s*("[^"]*"|'[^']*')""")
_JSON_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
_NEIGHBOURS = 3  # with fewer, the start of a longer word completes a phrase by chance: `to be not|ed`
_PHRASE_WORDS = 4  # fewer stand somewhere on any page
_OPENING_CHARS = 60  # by which a longer text is looked for
_GLANCES = 6  # for one phrase
_GLANCE_CHARS = 100  # to either side of a word, and on to the edge of a tag
_FRUITLESS_SEARCHES = 50  # take about as long as preparing a whole page
_PHRASES_TRIED = 8  # of one text, spread over its length


def letters_of(text: str) -> str:
    """Return a text casefolded, without its spaces and the punctuation of any script.

    It goes through bytes, since whole pages come this way.
    """
    text = text.encode(errors="ignore").translate(None, _ASCII_NOISE).decode()
    if not text.isascii():
        for char in non_ascii_matches(_possible_noise(), text):
            if char < _FIRST_ASTRAL or _is_punctuation(char):
                text = text.replace(char, "")
    return text.casefold()


@cache
def _possible_noise() -> re.Pattern[str]:
    """Return a pattern for noise outside ASCII. It takes the first astral plane whole, as a list of it is slow."""
    punctuation = "".join(filter(_is_punctuation, map(chr, range(0x80, ord(_FIRST_ASTRAL)))))
    return re.compile(f"[{_OTHER_NOISE}{punctuation}{_FIRST_ASTRAL}-\U0001ffff]")


def _is_punctuation(char: str) -> bool:
    return unicodedata.category(char).startswith("P")


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        return chr(int(escape[1], 16))
    return " "


def phrases_of(text: str) -> list[list[str]]:
    """Return a few phrases from all over a text."""
    words = words_in(text)
    starts = range(0, max(1, len(words) - _PHRASE_WORDS + 1), _PHRASE_WORDS)
    return [words[start : start + _PHRASE_WORDS] for start in starts[:: len(starts) // _PHRASES_TRIED + 1]]


def _opening_of(output: Flat, stretch: range) -> range:
    opening = stretch[:_OPENING_CHARS]
    return opening[: len(output.text_of(opening).partition(BREAK)[0])]


def first_phrase_sought(output: Flat, stretch: range) -> str:
    """Return the phrase that `find_in` looks for first. It is empty if that has too few words to be told apart."""
    opening = _opening_of(output, stretch)
    phrase = output.key_of(Places(output).around(opening, _PHRASE_WORDS, _PHRASE_WORDS))
    return phrase if word_count(phrase) >= _PHRASE_WORDS else ""


def find_in(source: Flat, output: Flat, stretch: range) -> range | None:
    """Return where a source has a stretch of an output, by its words and their neighbours. None if it has neither."""
    places = Places(output)
    opening = _opening_of(output, stretch)
    is_distinctive = word_count(output.key_of(opening)) >= _PHRASE_WORDS or output.is_line(opening)
    for before, after in ((_PHRASE_WORDS, _PHRASE_WORDS), (_PHRASE_WORDS, 0), (0, _PHRASE_WORDS), (0, 0)):
        phrase = places.around(opening, before, after)
        if phrase and (phrase != opening or is_distinctive) and (start := source.key.find(output.key_of(phrase))) >= 0:
            start += opening.start - phrase.start
            return range(start, min(start + len(stretch), len(source.text)))
    before_it = range(max(0, stretch.start - _OPENING_CHARS), stretch.start)
    last_line = next(reversed(output.lines_in(before_it)), None)
    if last_line and (start := source.key.find(output.key_of(output.trimmed(last_line)))) >= 0:
        return at(start + len(output.trimmed(last_line)) - 1)
    return None


class Haystack:
    """A text that is searched by its letters. An answer is None once the budget for searching it is spent."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._budget = budgets.SOURCE_SEARCH

    @cached_property
    def _letters(self) -> str:
        return letters_of(self._text)

    @property
    def is_spent(self) -> bool:
        return self._budget < 0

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
        """Whether it has most of a text's phrases, so that a changed word or some markup does not hide a passage."""
        phrases = phrases_of(text)
        needed = (len(phrases) + 1) // 2
        doubtful = []
        for phrase in phrases:
            if not self._has_at_a_glance(phrase):
                doubtful.append(phrase)
            elif not (needed := needed - 1):
                return True
        answers = [self.has("".join(phrase)) for phrase in doubtful]
        if None in answers:
            return None
        return answers.count(True) >= needed

    def _has_at_a_glance(self, words: list[str]) -> bool:
        """Whether it can be seen to have these, without the cost of preparing all of it for a search."""
        return False

    def has_passage(self, output: Flat, stretch: range) -> bool | None:
        """Whether it has a stretch of an output. A few words inside a line are looked for with their neighbours."""
        if word_count(output.key_of(stretch)) >= _PHRASE_WORDS or output.is_line(stretch):
            return self.has_most_of(output.shown(stretch))
        places = Places(output)
        for wider in {places.around(stretch, _NEIGHBOURS, 0), places.around(stretch, 0, _NEIGHBOURS)} - {stretch}:
            if (answer := self.has(output.shown(wider))) is not False:
                return answer
        return False


class HtmlHaystack(Haystack):
    """All that an extractor can have taken words from, also the head, attributes and embedded JSON."""

    def __init__(self, html: str) -> None:
        super().__init__(html)
        self._glances = len(html)  # characters that may yet be looked at in passing; it changes no answer

    @cached_property
    def _letters(self) -> str:
        return _letters_of_html(self._text)

    def _has_at_a_glance(self, words: list[str]) -> bool:
        """Whether the words stand around one of the first places where the page has the longest of them."""
        html, longest, wanted = self._text, max(words, key=len, default=""), letters_of("".join(words))
        position = 0
        for _ in range(_GLANCES):
            if self._glances < 0 or (position := html.find(longest, position)) < 0:
                break
            start = max(0, html.rfind("<", 0, max(0, position - _GLANCE_CHARS)))
            position = html.find(">", position + _GLANCE_CHARS) + 1 or len(html)
            self._glances -= position - start
            if wanted in _letters_of_html(html[start:position]):
                return True
        self._glances -= len(html) // _FRUITLESS_SEARCHES
        return False


def _letters_of_html(html: str) -> str:
    """Return the letters of some HTML's text, and then those of its attributes."""
    html = _JSON_ESCAPE.sub(_unescaped, html)
    return letters_of(unescape(f"{TAG.sub('', html)}\0{''.join(_VALUE.findall(html))}"))
