"""Character classes, for use inside the brackets of a regular expression, and a quick way to look for rare ones."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial
from itertools import chain

HAN_KANA = (
    "\u3005-\u3007\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
HANGUL = "\u1100-\u11ff\u3130-\u318f\uac00-\ud7af"
CJK = HAN_KANA + HANGUL
SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar and Khmer: no spaces between words
INDIC = "\u0900-\u0dff"
# The blocks that Unicode keeps for right-to-left scripts, without the noncharacters and the byte order mark in them.
RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefe\U00010800-\U00010fff\U0001e800-\U0001efff"
# `re` has no class for combining marks, and does not count them as parts of words.
MARKS = "".join(
    char
    for char in map(chr, chain(range(0x300, 0x3100), range(0xFE00, 0xFE30)))
    if unicodedata.category(char)[0] == "M"
)

SUPERSCRIPTS = dict(
    zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", "0123456789+-=()abcdefghijklmnoprstuvwxyz", strict=True)
)
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "0123456789+-=()aehijklmnoprstuvx", strict=True))
SCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉"
# Aegean numbers: parts of a word to every pattern, with no case or decomposition, and unread by `float`.
STAND_INS = "".join(map(chr, range(0x10107, 0x10134)))

_ASCII = bytes(range(128))


def lazy_pattern(pattern: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    """Return a function that compiles a pattern when it is first called.

    Each of the large classes takes milliseconds to compile, which a run that never needs it should not pay.
    """
    return cache(partial(re.compile, pattern, flags))


def without_ascii(text: str) -> str:
    """Return a text without its ASCII characters. Bytes are sifted several times as fast as a pattern can search."""
    if text.isascii():
        return ""
    return text.encode(errors="ignore").translate(None, _ASCII).decode()


def non_ascii_matches(characters: re.Pattern[str], text: str) -> set[str]:
    """Return the characters of a text that match a pattern for single characters outside ASCII."""
    return set(characters.findall(without_ascii(text)))


def has_non_ascii_match(characters: re.Pattern[str], text: str) -> bool:
    """Whether a text has a character that matches a pattern for single characters outside ASCII."""
    return not text.isascii() and bool(characters.search(without_ascii(text)))
