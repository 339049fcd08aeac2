"""Where a text layer may differ from what a reader sees."""

import re
import unicodedata
from string import ascii_lowercase

from ...document.character_classes import RIGHT_TO_LEFT
from .lines import PdfLine, is_same_size
from .words import Visibility, Word

# What stands for a glyph without a known character, and accents that are drawn apart from their letter.
_UNMAPPED_CODES = "\0\1\3-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff"
_LOOSE_ACCENTS = "`\xa8\xaf\xb4\xb8\u02c6-\u02dd"
_TICKS = "\u2610-\u2612\u2713-\u2718"
_SHAPED = "\u0900-\u0eff\u1000-\u109f\u1780-\u17ff"  # glyphs are drawn in another order than typed
_UNMAPPED = re.compile(f"[{_UNMAPPED_CODES}]")
_ODD = re.compile(f"[{_UNMAPPED_CODES}{_LOOSE_ACCENTS}{_TICKS}{_SHAPED}{RIGHT_TO_LEFT}]")
_MATHEMATICS = re.compile("[=^\u2200-\u2211\u2213-\u22ff\u27c0-\u27ef\u2980-\u2aff\U0001d400-\U0001d7ff]")
_SPACED_OUT = re.compile(r" (?<=\b[^\W\d] )(?:[^\W\d] ){3}")  # four lone letters; a search is quick to find a space
_LEADER = re.compile(r"[.·…_](?: ?[.·…_]){3}")
_VOWELS = "aeiouy"
_PROSE_WORD = re.compile(r"\W*[^\W\d_]{3,}\W*")

_MOST_UNMAPPED = 0.2  # of a page's characters
_FEWEST_VOWELS = 0.27  # of its Latin letters. Languages have 0.35 to 0.5, and a font that maps them wrongly far fewer.
_TELLING_LETTERS = 100


def is_garbage(lines: list[PdfLine]) -> bool:
    """Return whether a page's fonts map so many glyphs wrongly, or not at all, that its text is of no use."""
    text = "".join([word.text for line in lines for word in line.words])
    if len(_UNMAPPED.findall(text)) > _MOST_UNMAPPED * len(text):
        return True
    letters = unicodedata.normalize("NFKD", text.lower())
    latin = sum(map(letters.count, ascii_lowercase))
    vowels = sum(map(letters.count, _VOWELS))
    return latin > max(_TELLING_LETTERS, len(text) / 2) and vowels < _FEWEST_VOWELS * latin


def is_recognised(words: list[Word]) -> bool:
    """Return whether a page's text is what a program has read from a scan: more of it is pictured than visible."""
    visibilities = [word.visibility for word in words]
    return visibilities.count(Visibility.PICTURED) > visibilities.count(Visibility.VISIBLE)


def is_unmapped(text: str) -> bool:
    """Return whether a text has a glyph whose character is not known."""
    return bool(_UNMAPPED.search(text))


def doubtful_words(line: PdfLine) -> list[bool]:
    """Return for each word whether a parser may rightly write it otherwise."""
    if line.is_right_to_left:  # its numbers and signs may be in either order, too
        return [True] * len(line.words)
    has_formula = _MATHEMATICS.search(line.text) or any(word.font.is_for_mathematics for word in line.words[1:])
    is_notation = has_formula or _SPACED_OUT.search(line.text)
    has_a_leader = _LEADER.search(line.text)
    has_an_odd_character = _ODD.search(line.text)
    doubts = []
    for word in line.words:
        text = word.text
        is_odd = word.font.is_for_mathematics or (has_an_odd_character and _ODD.search(text))
        has_another_size = word.size != line.size and not is_same_size(word.size, line.size)
        is_a_sign = (is_notation or has_another_size) and not _PROSE_WORD.fullmatch(text)
        is_a_lone_symbol = len(text) == 1 and (
            word.font.is_for_symbols or (text.isalpha() and "\xbf" < text < "\u0250")
        )
        is_a_leader = has_a_leader and (_LEADER.search(text) or not any(map(str.isalnum, text)))
        doubts.append(bool(is_odd or is_a_sign or is_a_leader or is_a_lone_symbol))
    doubts[0] |= line.starts_with_a_symbol
    return doubts
