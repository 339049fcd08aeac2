"""What the font of a character says of its look."""

import re
from functools import lru_cache
from typing import NamedTuple

_REMEMBERED_FONTS = 1024
_FIXED_PITCH, _ITALIC = 1, 1 << 6  # flags of a font descriptor, in ISO 32000

# Besides the usual words, these have the names of TeX's and URW's fonts.
_SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")
_BOLD_NAME = re.compile(
    r"(?i:bold|black|heavy|demi(?!light))|[-.,](?:Bd|B|BI|Blk)(?![a-z])|-Medi(?!um)|^(?:CM|SF)(?:SS)?B"
)
_ITALIC_NAME = re.compile(r"(?i:ital|oblique|slant|kursiv)|It$|[-.,]B?I$|^(?:CM|SF)(?:BX)?(?:TI|SL|SSI|BI)")
_SYMBOLS_NAME = re.compile("(?i)dings|dingbat|symbol")
_FIXED_NAME = re.compile(r"(?i:mono(?!type)|courier|consol|menlo|typewriter)|^(?:CM|SF)I?TT|MonL")
_MATHEMATICS_NAME = re.compile(
    r"(?i:math|symbol)|^(?:CM(?:MI|SY|EX|BSY)|MS[AB]M|MT(?:MI|SY|EX)|r?[tp]x(?:mi|sy|ex)|EUF)"
)


class Font(NamedTuple):
    name: str
    is_bold: bool = False
    is_italic: bool = False
    is_fixed_pitch: bool = False
    is_for_mathematics: bool = False
    is_for_symbols: bool = False  # such as bullets and arrows, which are mapped to any letters


@lru_cache(_REMEMBERED_FONTS)
def font_named(written_name: bytes, flags: int) -> Font:
    """Return a font by its name. pdfium's weight is of no use, since it comes from a stem width that producers guess."""
    name = _SUBSET_TAG.sub("", written_name.decode("latin-1"))
    return Font(
        name,
        is_bold=bool(_BOLD_NAME.search(name)),
        is_italic=bool(flags & _ITALIC or _ITALIC_NAME.search(name)),
        is_fixed_pitch=bool(flags & _FIXED_PITCH or _FIXED_NAME.search(name)),
        is_for_mathematics=bool(_MATHEMATICS_NAME.search(name)),
        is_for_symbols=bool(_SYMBOLS_NAME.search(name)),
    )
