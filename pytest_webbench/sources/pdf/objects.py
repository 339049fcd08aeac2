"""What a page draws, with its forms unpacked and each object placed on the page."""

import ctypes
import math
from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from pypdfium2 import PdfMatrix, raw

from . import calls
from .words import PdfBox

Colour = tuple[int, int, int, int]  # red, green, blue and alpha


class PageObject(Struct, frozen=True):
    """A text, a path, a picture or a shading."""

    handle: Any
    kind: int  # one of pdfium's FPDF_PAGEOBJ_*
    box: PdfBox  # on the page, as `Word.on_page`, before any clipping
    forms: PdfMatrix | None  # from the innermost form around it to the page; None outside a form
    frame: PdfBox  # what the page's crop box and the clips around those forms leave


def objects_of(page: Any) -> list[PageObject]:
    """Return the objects of a page in the order in which it draws them."""
    handles = [calls.get_object(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw))]
    return list(_unpacked(handles, None, crop_box(page)))


def crop_box(page: Any) -> PdfBox:
    return _placed(page.get_bbox(), None)


def _unpacked(handles: list[Any], forms: PdfMatrix | None, frame: PdfBox) -> Iterator[PageObject]:
    """pdfium limits how deep forms nest. It gives a form's BBox as a clip path of the objects inside."""
    bounds = calls.Numbers(ctypes.c_float, 4)
    for handle in handles:
        calls.get_bounds(handle, *bounds.addresses)
        box = _placed(bounds.read(), forms)
        part = PageObject(handle, calls.get_type(handle), box, forms, frame)
        if part.kind == raw.FPDF_PAGEOBJ_FORM:
            inside = [raw.FPDFFormObj_GetObject(handle, index) for index in range(raw.FPDFFormObj_CountObjects(handle))]
            yield from _unpacked(inside, matrix_of(part), clipped_box(part))
        else:
            yield part


def _placed(bounds: tuple[float, float, float, float], forms: PdfMatrix | None) -> PdfBox:
    left, bottom, right, top = forms.on_rect(*bounds) if forms else bounds
    return PdfBox(left, -top, right, -bottom)


def matrix_of(part: PageObject) -> PdfMatrix:
    """Return the matrix from an object's own space to the page."""
    own = raw.FS_MATRIX()
    calls.get_matrix(part.handle, ctypes.byref(own))
    matrix = PdfMatrix.from_raw(own)
    return matrix.multiply(part.forms) if part.forms else matrix


def area_scale(part: PageObject) -> float:
    """Return the area on the page of a unit square of the object's own space. A picture fills that square."""
    matrix = matrix_of(part)
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c))


def type_size(text: PageObject) -> float:
    """Return the size of a text's font on the page, in points."""
    size = ctypes.c_float()
    raw.FPDFTextObj_GetFontSize(text.handle, size)
    return abs(size.value) * math.sqrt(area_scale(text))


def stroke_width(path: PageObject) -> float:
    """Return the width of a path's line on the page, in points."""
    width = ctypes.c_float()
    raw.FPDFPageObj_GetStrokeWidth(path.handle, width)
    return width.value * math.sqrt(area_scale(path))


def is_clipped(part: PageObject) -> bool:
    """Return whether a clip may cut an object. pdfium drops a lone rectangle that holds all of it."""
    return bool(calls.count_clip_paths(calls.get_clip(part.handle)) >= 0)


def clipped_box(part: PageObject) -> PdfBox:
    """Return the part of an object's box that lies within the bounds of all its clips."""
    box = part.box.within(part.frame)
    clip = raw.FPDFPageObj_GetClipPath(part.handle)
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        xs, ys = [], []
        for index in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
            xs.append(x.value)
            ys.append(y.value)
        if xs:
            box = box.within(_placed((min(xs), min(ys), max(xs), max(ys)), part.forms))
    return box


class Paints:
    """Reads how objects are painted."""

    def __init__(self) -> None:
        self._colour = calls.Numbers(ctypes.c_uint, 4)
        self._draw_mode = calls.Numbers(ctypes.c_int, 2)

    def draw_mode(self, path: PageObject) -> tuple[bool, bool]:
        """Return whether a path is filled, and whether it is stroked."""
        calls.get_draw_mode(path.handle, *self._draw_mode.addresses)
        fill_mode, is_stroked = self._draw_mode.read()
        return fill_mode != raw.FPDF_FILLMODE_NONE, bool(is_stroked)

    def fill(self, part: PageObject) -> Colour | None:
        """Return the colour of an object's fill, if pdfium knows it."""
        return self._colour.read() if calls.get_fill_colour(part.handle, *self._colour.addresses) else None

    def stroke(self, part: PageObject) -> Colour | None:
        """Return the colour of an object's outline, if pdfium knows it."""
        return self._colour.read() if calls.get_stroke_colour(part.handle, *self._colour.addresses) else None
