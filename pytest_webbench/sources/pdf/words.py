"""The words of a page's text layer, each with its place."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby, repeat
from typing import Any, NamedTuple

from pypdfium2 import raw

from ...diff.characters import IS_RIGHT_TO_LEFT, IS_WIDE
from .fonts import Font, FontReader

LINE_END_HYPHEN = "\x02"  # how pdfium gives a hyphen at the end of a line
LEFT_OUT = "\ufeff"  # stands in the text layer for a character that is no part of its word
SAME_SIZE = 0.85  # type is of one size if the smaller is this share of the larger

_WORD = re.compile(rf"[^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?|{LINE_END_HYPHEN}")
_UNMAPPED_AS_SPACE = re.compile("[\x1c-\x1f]")  # the codes of ligatures in some fonts, and white space to Python
_REPLACEMENT = "\ufffd"
_BOX_DIGITS = 3
_QUARTER_TURN = 90  # degrees
_MOST_TILT = 0.1  # of a quarter turn; the lines of a crooked scan have less
_LEAST_SLANT = 0.1  # of its height, by which upright type is skewed to look italic
_RAISED_GLYPH = 0.25  # of the type's size; the ink of an ordinary digit reaches the baseline
_RAISED_SIZE = 0.6  # of the type's size, which a raised glyph counts as
_POINT_LIKE = 0.01  # points; a lower box has collapsed
_LEAST_HEIGHT, _MOST_HEIGHT = 0.2, 5  # of a word, in sizes of its type; past them the font has a scale of its own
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

    def turned(self, turns: int) -> "PdfBox":
        """Return this box with the page turned so that text with these quarter turns runs from left to right."""
        box = self
        for _ in range(turns):
            box = PdfBox(box.top, -box.right, box.bottom, -box.left)
        return box

    def joined(self, other: "PdfBox") -> "PdfBox":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return PdfBox(left, top, max(self.right, other.right), max(self.bottom, other.bottom))


def box_around(boxes: Iterable[PdfBox]) -> PdfBox:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return PdfBox(min(lefts), min(tops), max(rights), max(bottoms))


class Viewport(NamedTuple):
    """The part of a page that a viewer shows, turned as it is shown."""

    box: PdfBox
    turns: int

    @classmethod
    def of(cls, crop_box: PdfBox, rotation: int) -> "Viewport":
        turns = -rotation // _QUARTER_TURN % 4
        return cls(crop_box.turned(turns), turns)

    def shown(self, on_page: PdfBox) -> PdfBox:
        """Return a box as shares of the page that is shown."""
        (left, top, right, bottom), page = on_page.turned(self.turns), self.box
        width, height = page.width or 1, page.height or 1
        return PdfBox(
            (left - page.left) / width,
            (top - page.top) / height,
            (right - page.left) / width,
            (bottom - page.top) / height,
        )

    def edges(self, on_page: PdfBox) -> tuple[float, float, float, float]:
        """Return the rounded edges of what is shown of a box, as shares of the page."""
        left, top, right, bottom = (round(edge, _BOX_DIGITS) for edge in self.shown(on_page).within(PdfBox(0, 0, 1, 1)))
        return left, top, right, bottom


class Appearance(NamedTuple):
    """How the characters of a text layer differ from what it says of them, by their indexes."""

    visibilities: dict[int, Visibility]  # of those that are not plainly visible
    boxes: dict[int, PdfBox]  # of those that it misplaces


class Link(NamedTuple):
    box: PdfBox
    address: str  # empty if it leads to a place in the document


class Word(NamedTuple):
    """A word, or a part of one that has its own type, such as a footnote's mark."""

    text: str
    upright: PdfBox  # in points, with the page turned so that the word runs from left to right
    on_page: PdfBox  # as the PDF counts, but with the vertical axis downwards
    turns: int  # quarter turns from the page's own horizontal
    baseline: float  # where it is in the upright box
    size: float  # of the type, in points
    font: Font
    is_spaced: bool  # from the word before, on the same line of the text layer
    is_overlay: bool  # it is set at a tilt, as watermarks are
    visibility: Visibility
    link: str | None = None  # the address of the link that lies on it
    page: int = 1


def text_of(text_page: Any) -> str:
    """Return the text layer, with one character for each of pdfium's indexes."""
    codes = map(raw.FPDFText_GetUnicode, repeat(text_page.raw), range(text_page.count_chars()))
    text = "".join([chr(code) if 0 < code < 0x110000 else _REPLACEMENT for code in codes])
    return _UNMAPPED_AS_SPACE.sub(_REPLACEMENT, text).replace("\ufffe", LINE_END_HYPHEN).replace(LEFT_OUT, " ")


def word_spans(text: str) -> Iterator[range]:
    return (range(*word.span()) for word in _WORD.finditer(text))


def words_of(
    text_page: Any, text: str, appearance: Appearance, links: Sequence[Link] = (), page: int = 1
) -> Iterator[Word]:
    """Yield the words of a text layer, in its order."""
    reader = _WordReader(text_page.raw, text, page, appearance.boxes)
    for span, visibility in _cut_by_visibility(text, appearance.visibilities):
        yield from reader.words_in(span, visibility, links)


class _WordReader:
    """Reads a word from its first and last characters, and those between only where it may have several parts."""

    def __init__(self, handle: Any, text: str, page: int, boxes: dict[int, PdfBox]) -> None:
        self._handle, self._text, self._page, self._boxes = handle, text, page, boxes
        self._fonts = FontReader(handle)
        self._matrix = raw.FS_MATRIX()
        self._size = 0.0  # of the last word, as its font states it
        self._x, self._y = ctypes.c_double(), ctypes.c_double()

    def words_in(self, span: range, visibility: Visibility, links: Sequence[Link]) -> Iterator[Word]:
        """Yield a word, cut wherever its type or its link changes."""
        word = self._word(span, visibility)
        links = [link for link in links if link.box.within(word.on_page).area]
        is_even = len(span) == 1 or self._type_at(span.stop - 1) == (word.font, self._size)
        if is_even and not links and (word.text.isascii() or not IS_WIDE.search(word.text)):
            yield word
            return
        characters = (index for index in span if self._text[index] != LEFT_OUT)
        for (_, link), group in groupby(characters, lambda index: (self._type_at(index), self._link_at(index, links))):
            indexes = list(group)
            yield self._word(range(indexes[0], indexes[-1] + 1), visibility)._replace(link=link)

    def _in_reading_order(self, span: range, turns: int) -> str:
        """Return a word's text. pdfium turns right-to-left letters round only in a line that it takes for such."""
        text = self._text[span.start : span.stop]
        letters = [index for index in span if self._text[index].isalpha()]
        if letters and all(IS_RIGHT_TO_LEFT.match(self._text, index) for index in letters):
            first, last = (self._box_at(index).turned(turns) for index in (letters[0], letters[-1]))
            if first.left < last.left:
                start, stop = letters[0] - span.start, letters[-1] + 1 - span.start
                text = text[:start] + text[start:stop][::-1] + text[stop:]
        return _normalised(text)

    def _box_at(self, index: int) -> PdfBox:
        return self._boxes.get(index) or character_box(self._handle, index)

    def _link_at(self, index: int, links: list[Link]) -> str | None:
        for link in links:
            box = self._box_at(index)
            shared = link.box.within(box)
            if 2 * shared.width > box.width and 2 * shared.height > box.height:
                return link.address
        return None

    def _type_at(self, index: int) -> tuple[Font, float]:
        """Return a character's font and its size on the page."""
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        a, b, c, d = matrix.a, matrix.b, matrix.c, matrix.d
        scale = abs(a * d - b * c) / (math.hypot(a, b) or 1)
        font = self._fonts.font_at(index)
        if abs(a * c + b * d) > _LEAST_SLANT * abs(a * d - b * c):
            font = font._replace(is_italic=True)
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * scale
        if self._text[index].isdecimal() and not b and self._rise(index) > _RAISED_GLYPH * size:
            size *= _RAISED_SIZE
        return font, round(size, 1)

    def _rise(self, index: int) -> float:
        """Return how far a glyph's ink stays above its baseline, as that of a font's own raised digits does."""
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        return -self._y.value - glyph_box(self._handle, index).bottom

    def _word(self, span: range, visibility: Visibility) -> Word:
        handle, text = self._handle, self._text
        font, size = self._type_at(span.start)
        self._size = size
        angle = -math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)
        turns = round(angle) % 4
        first, last = self._box_at(span.start), self._box_at(span.stop - 1)
        box = first.joined(last)
        if IS_RIGHT_TO_LEFT.search(text, span.start, span.stop):  # its ends may not be the outermost
            box = box_around(map(self._box_at, span))
        is_upright_column = (
            not turns and bool(IS_WIDE.match(text, span.start)) and last.top > first.bottom - first.height / 2
        )
        if is_upright_column:  # its lines run down the page and follow each other leftwards, as if it were turned
            turns = 1
        upright = box.turned(turns)
        raw.FPDFText_GetCharOrigin(handle, span.start, self._x, self._y)
        origin = PdfBox(self._x.value, -self._y.value, self._x.value, -self._y.value)
        if not _LEAST_HEIGHT * size <= upright.height <= _MOST_HEIGHT * size:
            size = round(upright.height / (_ASCENT - _DESCENT), 1)
        is_spaced = text[span.start - 1 : span.start] == " "
        is_overlay = abs(angle - round(angle)) > _MOST_TILT
        word = text[span.start : span.stop]
        if not word.isascii():
            word = self._in_reading_order(span, turns)
        baseline = (
            first.turned(turns).bottom if is_upright_column or span.start in self._boxes else origin.turned(turns).top
        )
        if word.isdecimal() and not turns and (rise := self._rise(span.start)) > _RAISED_GLYPH * size:
            baseline -= rise
        return Word(
            word, upright, box, turns, baseline, size, font, is_spaced, is_overlay, visibility, None, self._page
        )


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
    text = text.replace(LEFT_OUT, "")
    return unicodedata.normalize("NFC", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def character_box(handle: Any, index: int) -> PdfBox:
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
