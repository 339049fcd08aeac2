"""The words of a page's text layer, each with its place."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import repeat
from typing import Any, NamedTuple

from pypdfium2 import raw

LINE_END_HYPHEN = "\x02"  # how pdfium gives a hyphen at the end of a line
SAME_SIZE = 0.85  # type is of one size if the smaller is this share of the larger

_WORD = re.compile(rf"[^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?")
_CLOSERS = ".,;:"
_REPLACEMENT = "\ufffd"
_DEVICE = 10_000  # the size of the square on which pdfium places a point, in whole units
_MOST_SLANT = 0.25  # of a quarter turn; slanted type has less
_WHITE = 250


class Box(NamedTuple):
    """Its top is less than its bottom."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def joined(self, other: "Box") -> "Box":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Box(left, top, max(self.right, other.right), max(self.bottom, other.bottom))


class Word(NamedTuple):
    text: str
    upright: Box  # in points, with the page turned so that the word runs from left to right
    on_page: Box  # as the PDF counts, but with the vertical axis downwards
    turns: int  # quarter turns from the page's own horizontal
    is_spaced: bool  # from the word before, on the same line of the text layer
    is_overlay: bool  # it is set at a slant or in white, as watermarks and hidden text are
    is_uneven: bool  # its ends differ in size, as with a footnote's mark or small capitals


def words_of(text_page: Any) -> Iterator[Word]:
    handle = text_page.raw
    codes = map(raw.FPDFText_GetUnicode, repeat(handle), range(text_page.count_chars()))
    text = "".join([chr(code) if 0 < code < 0x110000 else _REPLACEMENT for code in codes])
    text = text.replace("\ufffe", LINE_END_HYPHEN)
    end = 0
    for word in _WORD.finditer(text):
        first, last = _box(handle, word.start()), _box(handle, word.end() - 1)
        angle = raw.FPDFText_GetCharAngle(handle, word.start()) / (math.pi / 2)
        turns = round(angle) % 4
        is_overlay = abs(angle - round(angle)) > _MOST_SLANT or _is_white(handle, word.start())
        size = len(word[0].rstrip(_CLOSERS))  # those often come from another font
        inner = _box(handle, word.start() + size - 1) if 0 < size < len(word[0]) else last
        heights = sorted((_upright(first, turns).height, _upright(inner, turns).height))
        box = first.joined(last)
        is_spaced = text[end : word.start()].strip(" ") == "" and end < word.start()
        yield Word(
            _spelled(word[0]),
            _upright(box, turns),
            box,
            turns,
            is_spaced,
            is_overlay,
            heights[0] < SAME_SIZE * heights[1],
        )
        end = word.end()


def _is_white(handle: Any, index: int) -> bool:
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint()
    is_known = raw.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
    return bool(is_known) and min(red.value, green.value, blue.value) >= _WHITE


def _spelled(text: str) -> str:
    """A character beyond the basic plane comes as two halves."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _box(handle: Any, index: int) -> Box:
    """It is as high as the font, whichever the glyph."""
    rect = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(handle, index, rect)
    left, top, right, bottom = rect.left, -rect.top, rect.right, -rect.bottom
    if left > right:
        left, right = right, left
    if top > bottom:
        top, bottom = bottom, top
    return Box(left, top, right, bottom)


def _upright(box: Box, turns: int) -> Box:
    for _ in range(turns):
        box = Box(box.top, -box.right, box.bottom, -box.left)
    return box


def as_shown(box: Box, page: Any) -> Box:
    """As shares of the page that a viewer shows, which may be cropped and turned."""
    xs, ys = [], []
    x, y = ctypes.c_int(), ctypes.c_int()
    for corner in ((box.left, -box.top), (box.right, -box.bottom)):
        raw.FPDF_PageToDevice(page.raw, 0, 0, _DEVICE, _DEVICE, 0, *corner, x, y)
        xs.append(x.value / _DEVICE)
        ys.append(y.value / _DEVICE)
    return Box(min(xs), min(ys), max(xs), max(ys))
