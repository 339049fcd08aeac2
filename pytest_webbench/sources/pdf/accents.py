"""Accents that are drawn apart from their letters, as TeX does."""

import re
import unicodedata
from functools import cache

from .words import LEFT_OUT, Characters, PdfBox

_COMBINING = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f" ?([{re.escape(''.join(_COMBINING))}]) ?")
_DOTTED = {"ı": "i", "ȷ": "j"}
_REACH = 120  # characters; pdfium may put an accent anywhere in its line
_TOUCH = 0.12  # of the type's height; two letters with a wider gap are of two words


def with_composed_accents(text_layer: Characters, text: str) -> str:
    """Return a text layer with each accent that lies on a letter made a part of it. Every index stays as it is."""
    box_at = cache(text_layer.box)
    characters = list(text)
    for accent in _ACCENT.finditer(text):
        index = accent.start(1)
        near = sorted(
            range(max(0, index - _REACH), min(len(text), index + _REACH)), key=lambda other: abs(other - index)
        )
        for other in near:
            composed = unicodedata.normalize("NFC", _DOTTED.get(text[other], text[other]) + _COMBINING[accent[1]])
            if len(composed) == 1 and text[other].isalpha() and _lies_on(box_at(index), box_at(other)):
                start, stop = accent.span()
                is_inside_a_word = start > 0 and stop < len(text) and _touch(box_at(start - 1), box_at(stop))
                characters[other] = composed
                characters[start:stop] = (LEFT_OUT if is_inside_a_word else " ") * (stop - start)
                break
    return "".join(characters)


def _lies_on(accent: PdfBox, letter: PdfBox) -> bool:
    shared = accent.within(letter)
    return 2 * shared.width > min(accent.width, letter.width) and 2 * shared.height > letter.height


def _touch(first: PdfBox, second: PdfBox) -> bool:
    return (
        abs(second.left - first.right) <= _TOUCH * first.height and abs(second.bottom - first.bottom) < first.height / 2
    )
