"""Which characters count, which are one character spelled in two ways, and how they form tokens and sentences."""

import re
import unicodedata
import zlib
from itertools import filterfalse

from ..document.character_classes import (
    HAN_KANA,
    MARKS,
    RIGHT_TO_LEFT,
    SOUTHEAST_ASIAN,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    has_non_ascii_match,
    lazy_pattern,
    non_ascii_matches,
)
from ..document.placeholders import BLANKED

# The gaps of a flat text, from the weakest to the strongest.
SPACE = " "
WRAP = "\r"  # a line end in a script that wraps anywhere, so that it may or may not stand for a space
BREAK = "\n"
CELL = "\t"
FOOTNOTE = "\ufdd5"  # a footnote's mark, whatever its label
HYPHENS = "-\u2010"

DISTINCTIVE_WORDS = 4  # a shorter phrase may stand in two places, or in two texts, by chance

UNSPACED = HAN_KANA + SOUTHEAST_ASIAN  # each character is a token, since nothing marks where words end
_WIDE = f"{UNSPACED}\u3001-\u303f\uff01-\uff60"  # with the punctuation of those scripts
_FORMULAS = range(0xF0000, 0x10FFFE)  # private use: a formula is one of these

_LETTER = rf"[^\W_{UNSPACED}]"
_PLAIN_WORD = r"[a-zA-Z]++(?![^ ,.\n])"  # most words; it is tried first only because it is quicker
_SPACED_WORD = rf"{_PLAIN_WORD}|{_LETTER}++(?:(?:[{MARKS}]++|(?<=\d)[.,](?=\d)){_LETTER}*+)*+"
TOKEN = re.compile(rf"(?=\S)({_SPACED_WORD}|\S[{MARKS}]*)")  # the lookahead passes over a gap quickly
WORD = re.compile(rf"(?=\S)(?:{_SPACED_WORD}|(?:[^\W_]|[{chr(_FORMULAS[0])}-{chr(_FORMULAS[-1])}])[{MARKS}]*)")
SENTENCE = re.compile(r"(?=\S)(?:[^.!?。！？\n]++|[.!?](?!\s))*+[.!?。！？]?")  # or a line, or a table's row
LINE = re.compile(rf"\S[^{BREAK}{CELL}]*")  # or a cell
MOJIBAKE = re.compile("[Â-ô][\x80-¿‚-›€™ŒœŠšŸŽžƒˆ˜]")  # UTF-8 that was read as Windows-1252
IS_WIDE = re.compile(f"[{_WIDE}]")
IS_RIGHT_TO_LEFT = re.compile(f"[{RIGHT_TO_LEFT}]")
TYPED_SCRIPTS = {"sup": re.compile(f"[{''.join(SUPERSCRIPTS)}]+"), "sub": re.compile(f"[{''.join(SUBSCRIPTS)}]+")}

_FOLDED = dict.fromkeys("‘’‚‛‹›『』", "'") | dict.fromkeys("“”„‟«»「」", '"') | SUPERSCRIPTS | SUBSCRIPTS
_FOLDABLE = re.compile(f"[{''.join(_FOLDED)}]")
_ALWAYS_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a-\u202c\u2060\u2066-\u2069\ufe0e\ufe0f\ufeff"
_JOINERS = "\u200c\u200d"  # they count only between letters of the scripts that they shape
_LIGATURES = "\u0132\u0133\ufb00-\ufb06\ufb13-\ufb17\ufef5-\ufefc"
_INVISIBLE = re.compile(f"[{_ALWAYS_INVISIBLE}]|[{_JOINERS}](?:(?<![^\0-\u052f].)|(?![^\0-\u052f]))")
_LIGATURE = re.compile(f"[{_LIGATURES}]")
_MAY_CHANGE = re.compile(f"[{_ALWAYS_INVISIBLE}{_JOINERS}{_LIGATURES}]")
_PLAIN_WRAP = lazy_pattern(f"{WRAP}(?<![{_WIDE}].)(?<![{_WIDE}]\\W.)(?!\\W?[{_WIDE}])")


def visible(text: str, *, is_code: bool) -> str:
    """Return a text in NFC, without invisible characters and with ligatures spelled out.

    In code an invisible character or a ligature is a fault, so there they stay.
    """
    if text.isascii():
        return text
    text = text.replace(BLANKED, "")
    if not is_code and has_non_ascii_match(_MAY_CHANGE, text):
        text = _INVISIBLE.sub("", text)
        text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return unicodedata.normalize("NFC", text)


def gap_of(white_space: str, line_end: str) -> str:
    """Return the one character that stands for a run of white space. `line_end` is that for a source's line end."""
    if "\v" in white_space:
        return BREAK
    if "\n" in white_space:
        return line_end
    return SPACE if white_space else ""


def with_single_gaps(text: str, line_end: str) -> str:
    """Return a text with one character for each run of white space, as `gap_of` gives it, and none at the ends."""
    if text.isprintable() and "  " not in text:
        return text.strip()
    if "\v" in text:
        gap, parts = BREAK, text.split("\v")
    elif "\n" in text:
        gap, parts = line_end, text.split("\n")
    else:
        return SPACE.join(text.split())
    return gap.join([with_single_gaps(part, line_end) for part in parts if part and not part.isspace()])


def with_settled_wraps(text: str) -> str:
    """Return a text with a space for each `WRAP`, except beside a script that wraps anywhere."""
    if WRAP not in text:
        return text
    return _PLAIN_WRAP().sub(SPACE, text)


def folded(text: str) -> str:
    """Return the text to compare, of the same length: with one style of quotes, and scripts as plain characters."""
    for character in non_ascii_matches(_FOLDABLE, text):
        text = text.replace(character, _FOLDED[character])
    return text


def formula_character(canonical_tex: str) -> str:
    """Return the private-use character that stands for a formula in a flat text.

    Formulas that render alike get the same one. Two others rarely do, and their TeX is compared as well.
    """
    return chr(_FORMULAS[zlib.crc32(canonical_tex.encode(errors="replace")) % len(_FORMULAS)])


def is_word(token: str) -> bool:
    """Whether a token is a word, a number or a formula, and not punctuation."""
    return token[0].isalnum() or ord(token[0]) in _FORMULAS


def words_in(text: str) -> list[str]:
    return WORD.findall(text)


def word_count(text: str) -> int:
    """Return `len(words_in(text))`, but faster: ASCII letters and digits between two gaps are a word, and need no pattern."""
    chunks = text.encode(errors="replace").split()
    others = list(filterfalse(bytes.isalnum, chunks))
    return len(chunks) - len(others) + len(WORD.findall(b" ".join(others).decode()))


def has_words(text: str) -> bool:
    return any(map(is_word, text))


def without_white_space(text: str) -> str:
    return "".join(text.replace(" ", "").split())  # fewer pieces to join
