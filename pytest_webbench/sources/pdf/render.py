"""A page of a PDF as a small picture."""

import struct
import zlib
from contextlib import closing
from typing import Any

import numpy as np
import pypdfium2

from ...errors import WebbenchError
from ...extractors.pages import page_index

_LONGER_SIDE = 1000  # pixels, at which body text can just be read
_BITS = 4  # of a pixel, as the picture is stored
_GREYS = 6  # of the 16 that it could have; fewer compress better
_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def as_png(data: bytes, page_number: int) -> bytes:
    """Return the page as a viewer shows it, in shades of grey."""
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            page = document[page_index(page_number, len(document))]
            bitmap = page.render(scale=_LONGER_SIDE / max(page.get_size()), grayscale=True)
            return _encoded(bitmap.to_numpy().reshape(bitmap.height, bitmap.width))
    except pypdfium2.PdfiumError:
        raise WebbenchError("it is not a PDF that can be read") from None


def _encoded(pixels: Any) -> bytes:
    """Return grey pixels as a PNG. An imaging library would be a dependency for this alone."""
    height, width = pixels.shape
    white = 2**_BITS - 1
    shades = np.rint(pixels / 255 * (_GREYS - 1)).astype(np.uint8) * (white // (_GREYS - 1))
    shades = np.pad(shades, ((0, 0), (0, width % 2)))
    pairs = shades[:, 0::2] << _BITS | shades[:, 1::2]
    lines = np.pad(pairs, ((0, 0), (1, 0)))  # each opens with its filter, 0 for none
    header = struct.pack(">IIB4x", width, height, _BITS)
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", zlib.compress(lines.tobytes())) + _chunk(b"IEND", b"")


def _chunk(name: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + name + content + struct.pack(">I", zlib.crc32(name + content))
