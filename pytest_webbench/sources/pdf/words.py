"""The words of a page's text layer, each with its place."""

import ctypes
import math
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby, repeat, starmap
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace

from ...diff.characters import IS_RIGHT_TO_LEFT, IS_WIDE
from . import calls
from .fonts import Font, font_named

LINE_END_HYPHEN = "\x02"  # how pdfium gives a hyphen at the end of a line
LEFT_OUT = "\ufeff"  # stands in the text layer for a character that is no part of its word
SAME_SIZE = 0.85  # type is of one size if the smaller is this share of the larger

_WORD = re.compile(rf"[^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?|{LINE_END_HYPHEN}")
_UNMAPPED_AS_SPACE = re.compile("[\x1c-\x1f]")  # the codes of ligatures in some fonts, and white space to Python
_REPLACEMENT = "\ufffd"
_BOX_STEPS = 1000  # to a page. Rounding to a number of digits takes four times as long.
_LONGEST_FONT_NAME = 256  # bytes; pdfium gives no part of a longer one
_LINEAR_PART = 16  # bytes of a matrix, before its translation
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


class PdfBox(Struct, frozen=True, order=True, gc=False):
    """A rectangle whose vertical axis points down, so that its top is less than its bottom.

    A page makes thousands. So it is a struct, and compares its edges without `min` and `max`, which take far longer.
    """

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
        return (self.right - self.left) * (self.bottom - self.top)

    def within(self, other: "PdfBox") -> "PdfBox":
        """Return the part of this box that lies in another. It has no area if they do not overlap."""
        left = other.left if other.left > self.left else self.left
        top = other.top if other.top > self.top else self.top
        right = other.right if other.right < self.right else self.right
        bottom = other.bottom if other.bottom < self.bottom else self.bottom
        return PdfBox(left, top, right if right > left else left, bottom if bottom > top else top)

    def turned(self, turns: int) -> "PdfBox":
        """Return this box with the page turned so that text with these quarter turns runs from left to right."""
        if not turns:
            return self
        return PdfBox(self.top, -self.right, self.bottom, -self.left).turned(turns - 1)

    def joined(self, other: "PdfBox") -> "PdfBox":
        return PdfBox(
            other.left if other.left < self.left else self.left,
            other.top if other.top < self.top else self.top,
            other.right if other.right > self.right else self.right,
            other.bottom if other.bottom > self.bottom else self.bottom,
        )


WHOLE_PAGE = PdfBox(0, 0, 1, 1)  # in shares of itself


def box_around(boxes: Iterable[PdfBox]) -> PdfBox:
    """Return the smallest box that holds some boxes. There must be one."""
    others = iter(boxes)
    left, top, right, bottom = astuple(next(others))
    for box in others:
        if box.left < left:
            left = box.left
        if box.top < top:
            top = box.top
        if box.right > right:
            right = box.right
        if box.bottom > bottom:
            bottom = box.bottom
    return PdfBox(left, top, right, bottom)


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
        box, page = on_page.turned(self.turns), self.box
        width, height = page.right - page.left or 1, page.bottom - page.top or 1
        return PdfBox(
            (box.left - page.left) / width,
            (box.top - page.top) / height,
            (box.right - page.left) / width,
            (box.bottom - page.top) / height,
        )

    def edges(self, on_page: PdfBox) -> tuple[float, float, float, float]:
        """Return the rounded edges of what is shown of a box, as shares of the page."""
        box = self.shown(on_page).within(WHOLE_PAGE)
        return (
            round(box.left * _BOX_STEPS) / _BOX_STEPS,
            round(box.top * _BOX_STEPS) / _BOX_STEPS,
            round(box.right * _BOX_STEPS) / _BOX_STEPS,
            round(box.bottom * _BOX_STEPS) / _BOX_STEPS,
        )


class Appearance(NamedTuple):
    """How the characters of a text layer differ from what it says of them, by their indexes."""

    visibilities: dict[int, Visibility]  # of those that are not plainly visible
    boxes: dict[int, PdfBox]  # of those that it misplaces


class Link(NamedTuple):
    box: PdfBox
    address: str  # empty if it leads to a place in the document


class Word(Struct, frozen=True, gc=False):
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


class _Type(Struct, frozen=True, gc=False):
    """How a character is set."""

    font: Font
    size: float  # on the page, rounded
    exact_size: float
    turns: int
    is_overlay: bool
    is_level: bool  # its baseline has no slope at all


def _type_of(font_name: bytes, font_flags: int, font_size: float, matrix: tuple[float, ...]) -> _Type:
    """Return the type that a font has under a matrix, which is given without its translation."""
    a, b, c, d = matrix
    font = font_named(font_name, font_flags)
    area = abs(a * d - b * c)
    if abs(a * c + b * d) > _LEAST_SLANT * area:
        font = font._replace(is_italic=True)
    scale = area / (math.hypot(a, b) or 1)
    size = abs(font_size) * scale
    angle = -math.atan2(b, a) / (math.pi / 2)
    is_overlay = abs(angle - round(angle)) > _MOST_TILT
    return _Type(font, round(size, 1), size, round(angle) % 4, is_overlay, is_level=not b)


class Characters:
    """What pdfium tells of the characters of a text page, by their indexes."""

    def __init__(self, text_page: Any) -> None:
        self._handle = text_page.raw
        self._count: int = text_page.count_chars()
        self._font_name = calls.buffer_of(ctypes.c_char, _LONGEST_FONT_NAME)
        self._font_flags = ctypes.c_int()
        self._font_arguments = (
            ctypes.byref(self._font_name),
            ctypes.c_ulong(_LONGEST_FONT_NAME),
            ctypes.byref(self._font_flags),
        )
        self._matrix = calls.Numbers(ctypes.c_float, 6)
        self._types: dict[tuple[bytes, int, float, bytes], _Type] = {}
        self._origin = calls.Numbers(ctypes.c_double, 2)
        self._loose_box = calls.Numbers(ctypes.c_float, 4)
        self._glyph_box = calls.Numbers(ctypes.c_double, 4)
        self._colour = calls.Numbers(ctypes.c_uint, 4)

    def text(self) -> str:
        """Return the text layer, with one character for each index."""
        codes = np.fromiter(map(calls.get_unicode, repeat(self._handle), range(self._count)), "<u4", self._count)
        codes[(codes == 0) | (codes > sys.maxunicode)] = ord(_REPLACEMENT)
        text = codes.tobytes().decode("utf-32-le", "surrogatepass")
        return _UNMAPPED_AS_SPACE.sub(_REPLACEMENT, text).replace("\ufffe", LINE_END_HYPHEN).replace(LEFT_OUT, " ")

    def type_at(self, index: int) -> _Type:
        handle, matrix = self._handle, self._matrix
        name_address, name_size, flags_address = self._font_arguments
        calls.get_text_matrix(handle, index, matrix.address)
        length = calls.get_font_info(handle, index, name_address, name_size, flags_address)
        name = self._font_name.value if 0 < length <= _LONGEST_FONT_NAME else b""
        flags, size = self._font_flags.value, calls.get_font_size(handle, index)
        key = name, flags, size, matrix.buffer.raw[:_LINEAR_PART]
        if (set_in := self._types.get(key)) is None:
            set_in = self._types[key] = _type_of(name, flags, size, matrix.read()[:4])
        return set_in

    def origin(self, index: int) -> PdfBox:
        """Return the point where a character starts on its baseline."""
        calls.get_origin(self._handle, index, *self._origin.addresses)
        x, y = self._origin.read()
        return PdfBox(x, -y, x, -y)

    def box(self, index: int) -> PdfBox:
        """Return a character's box, which is as high as the font whichever the glyph."""
        calls.get_loose_box(self._handle, index, self._loose_box.address)
        left, top, right, bottom = self._loose_box.read()
        if left > right:
            left, right = right, left
        if bottom > top:
            top, bottom = bottom, top
        if top - bottom < _POINT_LIKE:
            return self._estimated_box(index)
        return PdfBox(left, -top, right, -bottom)

    def _estimated_box(self, index: int) -> PdfBox:
        """Return a glyph's box, extended to a usual font's height. pypdfium2 4 has none for text at a quarter turn."""
        calls.get_text_matrix(self._handle, index, self._matrix.address)
        _, _, c, d, _, _ = self._matrix.read()
        origin = self.origin(index)
        size = calls.get_font_size(self._handle, index)
        box = self.glyph_box(index)
        for share in (_ASCENT, _DESCENT):
            across, down = origin.left + share * size * c, origin.top - share * size * d
            box = box.joined(PdfBox(across, down, across, down))
        return box

    def glyph_box(self, index: int) -> PdfBox:
        """Return the box around a character's ink."""
        calls.get_glyph_box(self._handle, index, *self._glyph_box.addresses)
        left, right, bottom, top = self._glyph_box.read()
        return PdfBox(left, -top, right, -bottom)

    def rise(self, index: int) -> float:
        """Return how far a glyph's ink stays above its baseline, as that of a font's own raised digits does."""
        return self.origin(index).top - self.glyph_box(index).bottom

    def stroke_colour(self, index: int) -> tuple[int, ...] | None:
        """Return the red, green and blue of a character's outline, if pdfium knows them."""
        if not calls.get_text_stroke_colour(self._handle, index, *self._colour.addresses):
            return None
        return self._colour.read()[:3]


def word_spans(text: str) -> list[range]:
    return list(starmap(range, map(re.Match.span, _WORD.finditer(text))))


def words_of(
    characters: Characters, text: str, appearance: Appearance, links: Sequence[Link] = (), page: int = 1
) -> list[Word]:
    """Return the words of a text layer, in its order."""
    reader = _WordReader(characters, text, page, appearance.boxes)
    words = []
    for span, visibility in _cut_by_visibility(text, appearance.visibilities):
        words += reader.words_in(span, visibility, links)
    return words


class _WordReader:
    """Reads a word from its first and last characters, and those between only where it may have several parts."""

    def __init__(self, characters: Characters, text: str, page: int, boxes: dict[int, PdfBox]) -> None:
        self._characters, self._text, self._page, self._boxes = characters, text, page, boxes
        self._box_at = (lambda index: boxes.get(index) or characters.box(index)) if boxes else characters.box

    def words_in(self, span: range, visibility: Visibility, links: Sequence[Link]) -> list[Word]:
        """Return a word, cut wherever its type or its link changes."""
        first = self._type_at(span.start)
        word = self._word(span, first, visibility)
        if links:
            links = [link for link in links if link.box.within(word.on_page).area]
        last = self._type_at(span.stop - 1) if len(span) > 1 else first
        is_even = last is first or (last.size == first.size and last.font == first.font)
        if is_even and not links and (word.text.isascii() or not IS_WIDE.search(word.text)):
            return [word]
        return list(self._parts(span, visibility, links))

    def _parts(self, span: range, visibility: Visibility, links: Sequence[Link]) -> Iterator[Word]:
        """Yield each stretch of a word that has one font, one size and one link."""

        def style_at(index: int) -> tuple[Font, float, str | None]:
            set_in = self._type_at(index)
            return set_in.font, set_in.size, self._link_at(index, links)

        characters = (index for index in span if self._text[index] != LEFT_OUT)
        for (_, _, link), group in groupby(characters, style_at):
            indexes = list(group)
            part = self._word(range(indexes[0], indexes[-1] + 1), self._type_at(indexes[0]), visibility)
            yield replace(part, link=link)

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

    def _link_at(self, index: int, links: Sequence[Link]) -> str | None:
        for link in links:
            box = self._box_at(index)
            shared = link.box.within(box)
            if 2 * shared.width > box.width and 2 * shared.height > box.height:
                return link.address
        return None

    def _type_at(self, index: int) -> _Type:
        """Return a character's type, which is smaller for a digit that its font draws raised."""
        set_in = self._characters.type_at(index)
        is_level_digit = self._text[index].isdecimal() and set_in.is_level
        if is_level_digit and self._characters.rise(index) > _RAISED_GLYPH * set_in.exact_size:
            return replace(set_in, size=round(set_in.exact_size * _RAISED_SIZE, 1))
        return set_in

    def _word(self, span: range, set_in: _Type, visibility: Visibility) -> Word:
        """Return some characters as a word, in the type of the first."""
        start, stop = span.start, span.stop
        text = self._text[start:stop]
        turns, size = set_in.turns, set_in.size
        box = first = last = self._box_at(start)
        if stop - start > 1:
            last = self._box_at(stop - 1)
            box = first.joined(last)
        is_upright_column = False
        if not text.isascii():
            if IS_RIGHT_TO_LEFT.search(text):  # its ends may not be the outermost
                box = box_around(map(self._box_at, span))
            if not turns and IS_WIDE.match(text) and last.top > first.bottom - first.height / 2:
                # Its lines run down the page and follow each other leftwards, as if it were turned.
                is_upright_column, turns = True, 1
            text = self._in_reading_order(span, turns)
        upright = box.turned(turns) if turns else box
        if not _LEAST_HEIGHT * size <= upright.bottom - upright.top <= _MOST_HEIGHT * size:
            size = round(upright.height / (_ASCENT - _DESCENT), 1)
        if is_upright_column or start in self._boxes:
            baseline = first.turned(turns).bottom
        else:
            baseline = self._characters.origin(start).turned(turns).top
        if text.isdecimal() and not turns and (rise := self._characters.rise(start)) > _RAISED_GLYPH * size:
            baseline -= rise
        is_spaced = self._text[start - 1 : start] == " "
        font, is_overlay = set_in.font, set_in.is_overlay
        return Word(
            text, upright, box, turns, baseline, size, font, is_spaced, is_overlay, visibility, None, self._page
        )


def _cut_by_visibility(text: str, visibilities: dict[int, Visibility]) -> Iterator[tuple[range, Visibility]]:
    """Yield each word with its visibility. Hidden text that touches a visible word is cut off it."""
    for span in word_spans(text):
        if not visibilities or visibilities.keys().isdisjoint(span):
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
