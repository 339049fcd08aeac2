"""Quoting two texts so that a reader sees how they differ."""

import re
import unicodedata

from rapidfuzz.distance import Prefix

from ..inputs.quoting import quote

_WIDTH = 90
_LEAD = 30  # characters before the first difference, where a long quote must be cut
_UNSEEN = re.compile("[\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")


def seen(text: str, width: int = _WIDTH) -> str:
    """A quote in which invisible characters are spelled out."""
    return quote(_UNSEEN.sub(lambda character: ascii(character[0])[1:-1], text), width)


def became(old: str, new: str) -> str:
    """`'old' became 'new'`, with breaks, the differing part or code points shown where the two would look alike."""
    if old.split() == new.split():
        old, new = _with_gaps_shown(old), _with_gaps_shown(new)
    old, new = " ".join(old.split()), " ".join(new.split())
    shared = Prefix.similarity(old, new)
    note = ""
    if len(old) == len(new):
        note = _look_alikes(old[shared : shared + 1], new[shared : shared + 1])
    if seen(old) == seen(new):
        start = max(0, shared - _LEAD)
        old, new = (f"… {text[start : start + 2 * _LEAD]} …" for text in (old, new))
    return f"{seen(old)} became {seen(new)}{note}"


def _with_gaps_shown(text: str) -> str:
    return text.replace("\n", " ¶ ").replace("\t", " | ")


def _look_alikes(old: str, new: str) -> str:
    """A note for letters of different scripts, such as the Latin and the Cyrillic a."""
    if not old.isalpha() or not new.isalpha():
        return ""
    old_script, new_script = (unicodedata.name(letter, "").partition(" ")[0] for letter in (old, new))
    if old_script == new_script or not {old_script, new_script} <= {"LATIN", "GREEK", "CYRILLIC", "MICRO"}:
        return ""
    return f", with U+{ord(new):04X} for U+{ord(old):04X}"
