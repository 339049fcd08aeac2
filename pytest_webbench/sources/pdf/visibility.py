"""Which characters of a text layer a reader can see.

Cheap signs pick the texts that may leave no ink. Only the part of a page that has them is rendered, with
them and without them.
"""

import ctypes
import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray
from pypdfium2 import raw

from . import calls, objects
from .drawing import are_near
from .objects import Colour, PageObject
from .words import WHOLE_PAGE, Appearance, Characters, PdfBox, Viewport, Visibility, box_around, word_spans

_SCAN_SIZE = 0.8  # of the page

# In points:
_SMALLEST_TYPE = 0.3  # smaller type is hidden
_SMALLEST_SURE_TYPE = 2  # smaller type is unsure: only a reader who zooms in can read it
_THINNEST_COVER = 2  # a thinner shape is a rule
_TOUCH = 1  # boxes that overlap by no more merely touch

# In levels of a colour's channel, of 255:
_NO_INK = 3  # a text that changes no pixel by more leaves no ink
_FAINT_INK = 16  # one that changes none by more is unsure
_LIKE_COLOUR = 48  # a text is checked if it is this near to the colour of the paper, or of a shape below it

_PIXELS_PER_POINT = 1.5
_INK_MARGIN = 8  # pixels around the boxes of texts, which their ink may reach
_LONGEST_SIDE = 3000  # pixels; a larger page is rendered more coarsely
_MOST_RENDERINGS = 6  # for texts that lie on one another; any further ones are unsure
_LAST_LATIN = 0x17F  # pdfium's own fonts have the letters up to here
_CHANNELS = 3
_WHITE = 255
_PAPER = (_WHITE, _WHITE, _WHITE, _WHITE)
_NO_PAINT = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_LAYER_MARK = "OC\0".encode("utf-16-le")

_Pixels = NDArray[np.uint8]


class _WordPart(NamedTuple):
    """The characters of one word that one text object draws."""

    owner: int  # the object's index
    characters: list[int]


def appearance_of(page: Any, parts: list[PageObject], characters: Characters, text: str) -> Appearance:
    """Return which characters a reader can see, and where.

    This changes the page's objects, so the page must not be rendered or saved afterwards.
    """
    drawing = _Drawing(page, parts)
    known = {index: found for index in drawing.texts if (found := drawing.known_visibility(index))}
    suspects = [index for index in drawing.texts if index not in known and drawing.may_leave_no_ink(index)]
    if not known and not suspects:
        return Appearance({}, {})
    ink = _InkTest(drawing, suspects, characters, text)
    result = {}
    for word in ink.words:
        found_in_word = [known.get(run.owner) or ink.visibility(run) for run in word]
        for run, found in zip(word, found_in_word, strict=True):
            is_part_of_a_visible_word = found is not Visibility.HIDDEN and Visibility.VISIBLE in found_in_word
            if not is_part_of_a_visible_word:
                result.update(dict.fromkeys(run.characters, found))
    return Appearance(result, ink.misplaced)


def is_text_only_layer(page: Any) -> bool:
    """Return whether a page has nothing but invisible text, as an OCR program writes when told to omit the scan."""
    return all(part.kind == raw.FPDF_PAGEOBJ_TEXT and _is_unpainted(part) for part in objects.objects_of(page))


def _is_unpainted(text: PageObject) -> bool:
    return calls.get_render_mode(text.handle) in _NO_PAINT


def _is_on_a_layer(part: PageObject) -> bool:
    for index in range(calls.count_marks(part.handle)):
        mark = raw.FPDFPageObj_GetMark(part.handle, index)
        name, size = calls.buffer_of(ctypes.c_ushort, len(_LAYER_MARK) // 2), ctypes.c_ulong()
        raw.FPDFPageObjMark_GetName(mark, name, len(_LAYER_MARK), size)  # a longer name leaves the buffer empty
        if bytes(name).startswith(_LAYER_MARK):
            return True
    return False


def _is_thinner(box: PdfBox, limit: float) -> bool:
    return box.right - box.left < limit or box.bottom - box.top < limit


def _are_alike(first: Colour | None, second: Colour | None) -> bool:
    """Return whether two colours may be too near to tell apart. One that is not known may be any."""
    if first is None or second is None:
        return True
    return (
        abs(first[0] - second[0]) <= _LIKE_COLOUR
        and abs(first[1] - second[1]) <= _LIKE_COLOUR
        and abs(first[2] - second[2]) <= _LIKE_COLOUR
    )


class _Boxes:
    """The boxes of some objects, by their indexes, for quick searches."""

    def __init__(self, boxes: dict[int, PdfBox]) -> None:
        self._indexes = np.array(list(boxes), dtype=int)
        edges = np.array(list(map(astuple, boxes.values()))).reshape(-1, 4)
        self._lefts, self._tops, self._rights, self._bottoms = edges.T
        self._around = box_around(boxes.values()) if boxes else None

    def overlapping(self, box: PdfBox, by: float = 0) -> list[int]:
        """Return the indexes of those that reach further than `by` into a box."""
        if not self._around or not are_near(self._around, box, 0):
            return []
        across = (self._lefts < box.right - by) & (self._rights > box.left + by)
        down = (self._tops < box.bottom - by) & (self._bottoms > box.top + by)
        return list(self._indexes[across & down].tolist())


class _Drawing:
    """A page's objects, and what can be told of its texts without rendering it."""

    def __init__(self, page: Any, parts: list[PageObject]) -> None:
        self.page, self.parts = page, parts
        self._paints = objects.Paints()
        self.crop_box = objects.crop_box(page)
        self.viewport = Viewport.of(self.crop_box, page.get_rotation())
        self.texts = self._indexes_of(raw.FPDF_PAGEOBJ_TEXT)
        pictures = {index: objects.clipped_box(self.parts[index]) for index in self._indexes_of(raw.FPDF_PAGEOBJ_IMAGE)}
        self.pictures = _Boxes(pictures)
        self._scans = {index for index, box in pictures.items() if self._is_page_sized(self.parts[index], box)}
        self._shapes = _Boxes({index: part.box for index, part in enumerate(self.parts) if self._is_solid(part)})

    def _indexes_of(self, kind: int) -> list[int]:
        return [index for index, part in enumerate(self.parts) if part.kind == kind]

    def _is_page_sized(self, picture: PageObject, clipped: PdfBox) -> bool:
        return min(objects.area_scale(picture), clipped.area) > _SCAN_SIZE * self.crop_box.area

    def _is_solid(self, part: PageObject) -> bool:
        """Return whether an object is a picture or a shape that is thick enough to hide text."""
        if part.kind == raw.FPDF_PAGEOBJ_TEXT or _is_thinner(part.box, _THINNEST_COVER):
            return False
        if part.kind != raw.FPDF_PAGEOBJ_PATH:
            return True
        is_filled, _ = self._paints.draw_mode(part)
        return is_filled or objects.stroke_width(part) >= _THINNEST_COVER

    def _colour(self, shape: PageObject) -> Colour | None:
        if shape.kind != raw.FPDF_PAGEOBJ_PATH:
            return None
        is_filled, _ = self._paints.draw_mode(shape)
        return self._paints.fill(shape) if is_filled else self._paints.stroke(shape)

    def known_visibility(self, index: int) -> Visibility | None:
        """Return the visibility of a text that belongs to a scan or is tiny, which needs no rendering."""
        text = self.parts[index]
        for picture in self.pictures.overlapping(text.box):
            if _is_unpainted(text) or (picture > index and picture in self._scans):
                return Visibility.PICTURED
        if _is_thinner(text.box, _SMALLEST_SURE_TYPE):
            size = objects.type_size(text)
            if size < _SMALLEST_TYPE:
                return Visibility.HIDDEN
            if size < _SMALLEST_SURE_TYPE:
                return Visibility.UNSURE
        return None

    def may_leave_no_ink(self, index: int) -> bool:
        """Return whether a text needs the ink test. Any in a form does, since pdfium does not tell a form's layer."""
        text = self.parts[index]
        if calls.get_render_mode(text.handle) != raw.FPDF_TEXTRENDERMODE_FILL:
            return True
        if not text.box.area:  # spaces, or glyphs that no font here has
            return False
        if text.forms or _is_on_a_layer(text) or calls.has_transparency(text.handle):
            return True
        if objects.is_clipped(text) or text.box.within(self.crop_box) != text.box:
            return True
        colour = self._paints.fill(text)
        return _are_alike(colour, _PAPER) or any(
            shape > index or _are_alike(colour, self._colour(self.parts[shape]))
            for shape in self._shapes.overlapping(text.box, _TOUCH)
        )


class _Window:
    """A part of a page, in the pixels of its rendering."""

    def __init__(self, drawing: _Drawing, box: PdfBox) -> None:
        self._drawing = drawing
        width, height = drawing.page.get_size()
        scale = min(_PIXELS_PER_POINT, _LONGEST_SIDE / max(width, height))
        self._page_width, self._page_height = math.ceil(width * scale), math.ceil(height * scale)
        left, top, right, bottom = self._edges(box)
        self._left, self._top = max(0, left - _INK_MARGIN), max(0, top - _INK_MARGIN)
        self._width = min(right + _INK_MARGIN, self._page_width) - self._left
        self._height = min(bottom + _INK_MARGIN, self._page_height) - self._top

    def _edges(self, box: PdfBox) -> tuple[int, int, int, int]:
        """Return the left, top, right and bottom of a box, in pixels of the whole page."""
        shown = WHOLE_PAGE.within(self._drawing.viewport.shown(box))
        width, height = self._page_width, self._page_height
        left, top = int(min(shown.left, 1) * width), int(min(shown.top, 1) * height)
        return left, top, math.ceil(min(shown.right, 1) * width), math.ceil(min(shown.bottom, 1) * height)

    def render_without(self, texts: Iterable[int]) -> _Pixels:
        """Return its pixels, with some of the page's texts left out."""
        handles = [self._drawing.parts[index].handle for index in texts]
        modes = list(map(calls.get_render_mode, handles))
        for handle in handles:
            raw.FPDFTextObj_SetTextRenderMode(handle, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        pixels = self._render()
        for handle, mode in zip(handles, modes, strict=True):
            raw.FPDFTextObj_SetTextRenderMode(handle, mode)
        return pixels

    def _render(self) -> _Pixels:
        """pypdfium2's own `render` takes its crop in points, which it would round to other pixels."""
        pixels = np.full((self._height, self._width, _CHANNELS), _WHITE, np.uint8)
        row_bytes = self._width * _CHANNELS
        bitmap = raw.FPDFBitmap_CreateEx(self._width, self._height, raw.FPDFBitmap_BGR, pixels.ctypes.data, row_bytes)
        place = -self._left, -self._top, self._page_width, self._page_height
        raw.FPDF_RenderPageBitmap(bitmap, self._drawing.page.raw, *place, 0, 0)
        raw.FPDFBitmap_Destroy(bitmap)
        return pixels

    def cut(self, pixels: _Pixels, box: PdfBox) -> _Pixels:
        """Return those of its pixels that lie in a box of the page."""
        left, top, right, bottom = self._edges(box)
        rows = slice(max(0, top - self._top), max(0, bottom - self._top))
        columns = slice(max(0, left - self._left), max(0, right - self._left))
        return pixels[rows, columns]


class _InkTest:
    """Renders a page without the suspect texts, and tells for each of their words whether that changes a pixel."""

    def __init__(self, drawing: _Drawing, suspects: list[int], characters: Characters, text: str) -> None:
        self._drawing, self._characters, self._text = drawing, characters, text
        self._suspects = set(suspects)
        self._changes: dict[int, _Pixels] = {}  # by suspect: how much each pixel changes without its group
        self._whole_page = self._window = _Window(drawing, drawing.crop_box)
        if painted := [index for index in suspects if not _is_unpainted(drawing.parts[index])]:
            self._window = _Window(drawing, box_around(drawing.parts[index].box for index in painted))
            whole = self._window.render_without([])
            for group in self._groups(painted):
                without = self._window.render_without(group)
                change = np.maximum(whole, without)
                change -= np.minimum(whole, without, out=without)
                self._changes |= dict.fromkeys(group, change)
        self.words = self._read_words()
        self.misplaced: dict[int, PdfBox] = {}

    def _groups(self, suspects: list[int]) -> list[list[int]]:
        """Divide texts so that none overlaps another of its group, whose ink would be taken for its own."""
        boxes = {index: self._drawing.parts[index].box for index in suspects}
        search = _Boxes(boxes)
        numbers: dict[int, int] = {}
        groups: dict[int, list[int]] = {}
        for index, box in boxes.items():
            taken = {numbers.get(other) for other in search.overlapping(box, _TOUCH)}
            if free := [number for number in range(_MOST_RENDERINGS) if number not in taken]:
                numbers[index] = free[0]
                groups.setdefault(free[0], []).append(index)
        return list(groups.values())

    def _read_words(self) -> list[list[_WordPart]]:
        """Return the runs of each word of the text layer.

        pypdfium2 4 cannot give a character's object. It can give that object's stroke colour, so this is set to the index.
        """
        for index in self._drawing.texts:
            raw.FPDFPageObj_SetStrokeColor(self._drawing.parts[index].handle, *index.to_bytes(3), 255)
        return [list(self._runs(span)) for span in word_spans(self._text)]

    def _runs(self, word: range) -> Iterator[_WordPart]:
        for colour, characters in groupby(word, self._characters.stroke_colour):
            if colour is not None:
                yield _WordPart(int.from_bytes(colour), list(characters))

    def visibility(self, run: _WordPart) -> Visibility:
        if run.owner not in self._suspects:
            return Visibility.VISIBLE
        box = box_around(map(self._characters.glyph_box, run.characters))
        owner = self._drawing.parts[run.owner]
        if owner.forms and box.area and not box.within(owner.box).area:  # pdfium places a ligature as if in no form
            box = owner.box
            self.misplaced |= dict.fromkeys(run.characters, box)
        if not box.within(self._drawing.crop_box).area:
            return Visibility.HIDDEN if box.area else Visibility.UNSURE
        if not _is_unpainted(self._drawing.parts[run.owner]):
            if run.owner not in self._changes:
                return Visibility.UNSURE
            ink = self._window.cut(self._changes[run.owner], box).max(initial=0)
            if ink > _FAINT_INK:
                return Visibility.VISIBLE
            if ink > _NO_INK or self._may_lack_a_font(run):
                return Visibility.UNSURE
        if self._drawing.pictures.overlapping(box) or self._has_a_drawing(box):
            return Visibility.PICTURED
        if self._dropped_copies.overlapping(box):
            return Visibility.UNSURE
        return Visibility.HIDDEN

    def _may_lack_a_font(self, run: _WordPart) -> bool:
        """Return whether a reader's machine may have glyphs for a run that this one lacks."""
        font = raw.FPDFTextObj_GetFont(self._drawing.parts[run.owner].handle)
        letters = [self._text[index] for index in run.characters if self._text[index].isalpha()]
        return not raw.FPDFFont_GetIsEmbedded(font) and any(ord(letter) > _LAST_LATIN for letter in letters)

    def _has_a_drawing(self, box: PdfBox) -> bool:
        """Return whether shapes are drawn in a box. They may be the outlines of the same letters."""
        ground = self._whole_page.cut(self._without_text, box)
        return bool(ground.size and np.ptp(ground, axis=(0, 1)).max() > _FAINT_INK)

    @cached_property
    def _without_text(self) -> _Pixels:
        return self._whole_page.render_without(self._drawing.texts)

    @cached_property
    def _dropped_copies(self) -> _Boxes:
        """The painted texts that the text layer omits. Of a text drawn twice it keeps the first, which may be a white halo."""
        owners = {run.owner for word in self.words for run in word}
        dropped = {index: self._drawing.parts[index] for index in self._drawing.texts if index not in owners}
        return _Boxes({index: text.box for index, text in dropped.items() if text.box.area and not _is_unpainted(text)})
