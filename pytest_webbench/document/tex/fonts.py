"""The font that a symbol is set in, whether a command chose it or the character itself has it."""

import unicodedata
from typing import NamedTuple

from .vocabulary import TEXT_FAMILIES

_LETTERLIKE = frozenset("∇∂∞")
_END_OF_LATIN = "\u0250"
# A word of a character's Unicode name, and its family. The first that occurs decides.
_NAMED_FAMILIES = {
    "SANS-SERIF ITALIC": "sfit",
    "SANS-SERIF BOLD ITALIC": "sfit",
    "SANS-SERIF": "sf",
    "DOUBLE-STRUCK ITALIC": "bbit",
    "DOUBLE-STRUCK": "bb",
    "SCRIPT": "cal",
    "FRAKTUR": "frak",
    "BLACK-LETTER": "frak",
    "MONOSPACE": "tt",
    "ITALIC": "",
    "BOLD": "rm",
}
_OWN_SYMBOLS = frozenset("ℓℏ")  # Unicode calls these a font's letters, but no font command gives them


class Font(NamedTuple):
    """A font family, and whether it is bold and whether it is for text."""

    family: str = ""  # the end of its command's name, as "bb"; empty for the usual mix of italic and upright
    is_bold: bool = False  # for every symbol, as under `\boldsymbol`; the family "bf" is for letters and digits alone
    is_text: bool = False

    def with_family(self, family: str) -> "Font":
        return self._replace(family=family)

    def for_text(self, command: str) -> "Font":
        r"""Return the font in the argument of `\text` or its like. Unlike the fonts of mathematics, these add up."""
        if command == r"\textnormal":
            return Font("rm", is_text=True)
        is_bold = self.is_bold or command == r"\textbf"
        families = [TEXT_FAMILIES[command]]
        if self.is_text:
            families.append(self.family)
        family = "".join(sorted(set(families) - {"rm"}))
        return Font(family or "rm", is_bold, is_text=True)


def in_font(symbol: str, font: Font, keep_upright: bool) -> str:
    """Return the word for a symbol as it looks in a font. A font that does not change its look is left out."""
    if not symbol.isascii():
        symbol, font = _split_off_font(symbol, font)
    family, is_bold = font.family, font.is_bold
    if not _takes_family(symbol):
        family = ""
    if family == "bf":
        family, is_bold = "rm", True
    if family == _usual_family(symbol) or (family == "rm" and not keep_upright):
        family = ""
    if family:
        symbol = rf"\math{family}{{{symbol}}}"
    if is_bold:
        symbol = rf"\bm{{{symbol}}}"
    return symbol


def _takes_family(symbol: str) -> bool:
    """Whether a font family changes the look of a symbol."""
    is_command = symbol[0] == "\\" and symbol[1:2].isalpha()
    return is_command or symbol.isalnum() or symbol in _LETTERLIKE


def _usual_family(symbol: str) -> str | None:
    """Return the family that changes nothing. TeX has no upright Greek, so only Latin letters have one to lose."""
    if symbol[0] == "\\":
        return None
    if symbol.isalpha() and symbol < _END_OF_LATIN:
        return "it"
    return "rm"


def _split_off_font(symbol: str, font: Font) -> tuple[str, Font]:
    """Take a character such as ℝ apart into its letter and its font."""
    if len(symbol) > 1 or symbol in _OWN_SYMBOLS:
        return symbol, font
    kind, _, code = unicodedata.decomposition(symbol).partition(" ")
    if kind != "<font>":
        return symbol, font
    name = unicodedata.name(symbol)
    for word, family in _NAMED_FAMILIES.items():
        if word in name:
            is_bold = "BOLD" in name or font.is_bold or font.family == "bf"
            return chr(int(code, 16)), Font(family or font.family, is_bold)
    return symbol, font
