"""The functions of pdfium that are called for each character, object or point, without ctypes' checks.

Checking the arguments takes twice as long as the call. So pass only handles, small integers and `ctypes.byref` of a
buffer of the right type: anything else may crash the process.
"""

import ctypes
from collections.abc import Callable
from functools import cache, partial
from struct import Struct
from typing import Any

from pypdfium2 import raw


def _unchecked(function: Any) -> Any:
    """Return a function of pdfium that takes its arguments as they come, and does not let other threads run."""
    unchecked: Any = ctypes.cast(function, ctypes.PYFUNCTYPE(function.restype))
    unchecked.argtypes = None
    return unchecked


# Of a character, by its text page and its index:
get_unicode = _unchecked(raw.FPDFText_GetUnicode)
get_font_info = _unchecked(raw.FPDFText_GetFontInfo)
get_font_size = _unchecked(raw.FPDFText_GetFontSize)
get_text_matrix = _unchecked(raw.FPDFText_GetMatrix)
get_origin = _unchecked(raw.FPDFText_GetCharOrigin)
get_loose_box = _unchecked(raw.FPDFText_GetLooseCharBox)
get_glyph_box = _unchecked(raw.FPDFText_GetCharBox)
get_text_stroke_colour = _unchecked(raw.FPDFText_GetStrokeColor)

# Of a page's objects:
get_object = _unchecked(raw.FPDFPage_GetObject)
get_type = _unchecked(raw.FPDFPageObj_GetType)
get_bounds = _unchecked(raw.FPDFPageObj_GetBounds)
get_matrix = _unchecked(raw.FPDFPageObj_GetMatrix)
get_fill_colour = _unchecked(raw.FPDFPageObj_GetFillColor)
get_stroke_colour = _unchecked(raw.FPDFPageObj_GetStrokeColor)
get_draw_mode = _unchecked(raw.FPDFPath_GetDrawMode)
get_render_mode = _unchecked(raw.FPDFTextObj_GetTextRenderMode)
get_clip = _unchecked(raw.FPDFPageObj_GetClipPath)
count_clip_paths = _unchecked(raw.FPDFClipPath_CountPaths)
count_marks = _unchecked(raw.FPDFPageObj_CountMarks)
has_transparency = _unchecked(raw.FPDFPageObj_HasTransparency)

# Of a path's segments:
count_segments = _unchecked(raw.FPDFPath_CountSegments)
get_segment = _unchecked(raw.FPDFPath_GetPathSegment)
get_segment_type = _unchecked(raw.FPDFPathSegment_GetType)
get_point = _unchecked(raw.FPDFPathSegment_GetPoint)


@cache
def _array_type(kind: Any, count: int) -> Any:
    """ctypes keeps such a type only weakly, so each document would make it anew and leave it to the cycle collector."""
    return kind * count


def buffer_of(kind: Any, count: int) -> Any:
    """Return an array of zeros with room for at least `count` items. Sizes are powers of two, so that types stay few."""
    return _array_type(kind, 1 << (max(count, 1) - 1).bit_length())()


class Numbers:
    """A buffer for the numbers that a function of pdfium writes, and their addresses to pass to it."""

    def __init__(self, kind: Any, count: int) -> None:
        self.buffer = buffer = buffer_of(ctypes.c_char, count * ctypes.sizeof(kind))
        self.addresses = tuple(ctypes.byref(buffer, index * ctypes.sizeof(kind)) for index in range(count))
        self.address = self.addresses[0]  # for a function that writes them as one structure
        self.read: Callable[[], tuple[Any, ...]] = partial(Struct(f"{count}{kind._type_}").unpack_from, buffer)
