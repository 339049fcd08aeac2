"""The words of a page's text layer, each with its place."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby, repeat
from typing import Any, NamedTuple

from pypdfium2 import raw

LINE_END_HYPHEN = "\x02"  # how pdfium gives a hyphen at the end of a line
SAME_SIZE = 0.85  # type is of one size if the smaller is this share of the larger

_WORD = re.compile(rf"[^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?")
_UNMAPPED_AS_SPACE = re.compile("[\x1c-\x1f]")  # the codes of ligatures in some fonts, and white space to Python
_CLOSERS = ".,;:"
_REPLACEMENT = "\ufffd"
_DEVICE = 10_000  # the size of the square on which pdfium places a point, in whole units
_MOST_SLANT = 0.25  # of a quarter turn; slanted type has less
_POINT_LIKE = 0.01  # points; a lower box has collapsed
_ASCENT, _DESCENT = 0.9, -0.2  # of a usual font, as shares of its size


class Visibility(Enum):
    VISIBLE = auto()
    HIDDEN = auto()  # no reader sees it
    PICTURED = auto()  # it leaves no ink, but a picture or a drawing in its place may show the same text
    UNSURE = auto()


class PdfBox(NamedTuple):
    """A rectangle whose vertical axis points down, so that its top is less than its bottom."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def area(self) -> float:
        return self.width * self.height

    def within(self, other: "PdfBox") -> "PdfBox":
        """Return the part of this box that lies in another. It has no area if they do not overlap."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return PdfBox(left, top, max(left, min(self.right, other.right)), max(top, min(self.bottom, other.bottom)))

    def joined(self, other: "PdfBox") -> "PdfBox":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return PdfBox(left, top, max(self.right, other.right), max(self.bottom, other.bottom))


class Word(NamedTuple):
    text: str
    upright: PdfBox  # in points, with the page turned so that the word runs from left to right
    on_page: PdfBox  # as the PDF counts, but with the vertical axis downwards
    turns: int  # quarter turns from the page's own horizontal
    is_spaced: bool  # from the word before, on the same line of the text layer
    is_overlay: bool  # it is set at a slant, as watermarks are
    is_uneven: bool  # its ends differ in size, as with a footnote's mark or small capitals
    visibility: Visibility


def text_of(text_page: Any) -> str:
    """Return the text layer, with one character for each of pdfium's indexes."""
    codes = map(raw.FPDFText_GetUnicode, repeat(text_page.raw), range(text_page.count_chars()))
    text = "".join([chr(code) if 0 < code < 0x110000 else _REPLACEMENT for code in codes])
    return _UNMAPPED_AS_SPACE.sub(_REPLACEMENT, text).replace("\ufffe", LINE_END_HYPHEN)


def word_spans(text: str) -> Iterator[range]:
    return (range(*word.span()) for word in _WORD.finditer(text))


def words_of(text_page: Any, text: str, visibilities: dict[int, Visibility]) -> Iterator[Word]:
    """Yield the words of a text layer. A character that `visibilities` lacks is visible."""
    handle = text_page.raw
    end = 0
    for span, visibility in _cut_by_visibility(text, visibilities):
        word = text[span.start : span.stop]
        first, last = _box(handle, span.start), _box(handle, span.stop - 1)
        angle = raw.FPDFText_GetCharAngle(handle, span.start) / (math.pi / 2)
        turns = round(angle) % 4
        is_overlay = abs(angle - round(angle)) > _MOST_SLANT
        size = len(word.rstrip(_CLOSERS))  # those often come from another font
        inner = _box(handle, span.start + size - 1) if 0 < size < len(word) else last
        heights = sorted((_upright(first, turns).height, _upright(inner, turns).height))
        box = first.joined(last)
        is_spaced = text[end : span.start].strip(" ") == "" and end < span.start
        is_uneven = heights[0] < SAME_SIZE * heights[1]
        yield Word(_normalised(word), _upright(box, turns), box, turns, is_spaced, is_overlay, is_uneven, visibility)
        end = span.stop


def _cut_by_visibility(text: str, visibilities: dict[int, Visibility]) -> Iterator[tuple[range, Visibility]]:
    """Yield each word with its visibility. Hidden text that touches a visible word is cut off it."""
    for span in word_spans(text):
        if visibilities.keys().isdisjoint(span):
            yield span, Visibility.VISIBLE
            continue
        for visibility, group in groupby(span, lambda index: visibilities.get(index, Visibility.VISIBLE)):
            indexes = list(group)
            yield range(indexes[0], indexes[-1] + 1), visibility


def _normalised(text: str) -> str:
    """Return a word in NFC. pdfium gives a character beyond the basic plane as two halves, which are joined."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _box(handle: Any, index: int) -> PdfBox:
    """Return a character's box, which is as high as the font whichever the glyph."""
    rect = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(handle, index, rect)
    left, top, right, bottom = rect.left, -rect.top, rect.right, -rect.bottom
    if left > right:
        left, right = right, left
    if top > bottom:
        top, bottom = bottom, top
    if bottom - top < _POINT_LIKE:
        return _estimated_box(handle, index)
    return PdfBox(left, top, right, bottom)


def _estimated_box(handle: Any, index: int) -> PdfBox:
    """Return a glyph's box, extended to the height of a usual font. pypdfium2 4 has none for text at a quarter turn."""
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetCharOrigin(handle, index, x, y)
    size = raw.FPDFText_GetFontSize(handle, index)
    box = glyph_box(handle, index)
    for share in (_ASCENT, _DESCENT):
        across, down = x.value + share * size * matrix.c, -y.value - share * size * matrix.d
        box = box.joined(PdfBox(across, down, across, down))
    return box


def glyph_box(handle: Any, index: int) -> PdfBox:
    """Return the box around the ink of a character of a text page."""
    left, right, bottom, top = ctypes.c_double(), ctypes.c_double(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharBox(handle, index, left, right, bottom, top)
    return PdfBox(left.value, -top.value, right.value, -bottom.value)


def _upright(box: PdfBox, turns: int) -> PdfBox:
    for _ in range(turns):
        box = PdfBox(box.top, -box.right, box.bottom, -box.left)
    return box


def as_shown(box: PdfBox, page: Any) -> PdfBox:
    """Return a box as shares of the page that a viewer shows, which may be cropped and turned."""
    xs, ys = [], []
    x, y = ctypes.c_int(), ctypes.c_int()
    for corner in ((box.left, -box.top), (box.right, -box.bottom)):
        raw.FPDF_PageToDevice(page.raw, 0, 0, _DEVICE, _DEVICE, 0, *corner, x, y)
        xs.append(x.value / _DEVICE)
        ys.append(y.value / _DEVICE)
    return PdfBox(min(xs), min(ys), max(xs), max(ys))
