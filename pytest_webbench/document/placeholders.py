"""Characters that carry a decision through a parser, which would otherwise undo it."""

import re

from .character_classes import has_non_ascii_match

# Unicode noncharacters, which `without_placeholders` keeps out of a user's text:
FORMULA_START, FORMULA_END = "\ufdd0", "\ufdd1"  # around the number of a formula that was set aside
LESS_THAN = "\ufdd2"  # that opens no tag
ASTERISK, TILDE = "\ufdd3", "\ufdd4"  # that were escaped

BLANKED = "\u2063"  # an invisible separator, in place of a masked value

SET_ASIDE = re.compile(rf"{FORMULA_START}(\d+){FORMULA_END}")

_ANY = re.compile("[\ufdd0-\ufdef]")
_CHARACTERS = str.maketrans({LESS_THAN: "<", ASTERISK: "*", TILDE: "~"})


def without_placeholders(content: str) -> str:
    """Return a user's text with U+FFFD for each character that could be taken for a placeholder."""
    if not has_non_ascii_match(_ANY, content):
        return content
    return _ANY.sub("\ufffd", content)


def has_placeholders(text: str) -> bool:
    return FORMULA_START in text or LESS_THAN in text or ASTERISK in text or TILDE in text


def restore_characters(text: str) -> str:
    """Return a text with `<`, `*` and `~` back in place of their placeholders."""
    if has_placeholders(text):
        return text.translate(_CHARACTERS)
    return text
