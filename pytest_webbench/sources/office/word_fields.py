"""What Word shows for a field that stores no result (ECMA-376, part 1, section 17.16)."""

import re
import sys

from .elements import UNKNOWN, Element, attribute, integer, is_on, setting

# Entries of an index or a table of contents, and other instructions that show nothing.
_SILENT = frozenset(
    ("", "XE", "TC", "TA", "RD", "SET", "ASK", "ADVANCE", "PRIVATE", "PRINT", "NEXT", "NEXTIF", "SKIPIF")
)
_KIND = re.compile(r"\s*(\w+|\S?)")
_SYMBOL_CODE = re.compile(r'\s*SYMBOL\s+"?(?:0x([0-9a-f]{1,8})|([0-9]{1,8}))\b', re.IGNORECASE)
_UNICODE_SWITCH = re.compile(r"\\u\b", re.IGNORECASE)
_FONT_SWITCH = re.compile(r"\\[fj]\b", re.IGNORECASE)  # a font, or Shift JIS
_BYTE_CODES = range(0x20, 0x100)
_SYMBOL_FONT_START = 0xF000  # where Office keeps the characters of symbol fonts
_SURROGATES = range(0xD800, 0xE000)


def kind_of(instruction: str) -> str:
    """The first word of an instruction, such as `PAGE`."""
    kind = _KIND.match(instruction)
    return kind[1].upper() if kind else ""


def text_without_result(instruction: str, form: Element | None) -> str:
    """The text of a field that has no result. `form` is its `ffData`, if it is a form field."""
    if form is not None:
        return _form_value(form)
    kind = kind_of(instruction)
    if kind in _SILENT:
        return ""
    if kind == "SYMBOL":
        return _symbol(instruction)
    return UNKNOWN


def character(code: int) -> str:
    """The character with a code point, if there is one."""
    if code > sys.maxunicode or code in _SURROGATES:
        return UNKNOWN
    return chr(code)


def _form_value(form: Element) -> str:
    if (box := form.find("checkBox")) is not None:
        state = box.find("checked")
        if state is None:
            state = box.find("default")
        return "☒" if is_on(state) else "☐"
    if (choices := form.find("ddList")) is not None:
        entries = [attribute(entry, "val") for entry in choices.iterfind("listEntry")]
        index = integer(setting(choices, "result") or setting(choices, "default"), 0)
        return entries[index] if 0 <= index < len(entries) else UNKNOWN
    return setting(form, "textInput/default") or UNKNOWN  # an empty input is drawn as a blank


def _symbol(instruction: str) -> str:
    digits = _SYMBOL_CODE.match(instruction)
    if not digits:
        return UNKNOWN
    code = int(digits[1], 16) if digits[1] else int(digits[2])
    if _UNICODE_SWITCH.search(instruction):
        return character(code)
    if code not in _BYTE_CODES:
        return UNKNOWN
    if _FONT_SWITCH.search(instruction):
        return chr(_SYMBOL_FONT_START + code)
    return bytes([code]).decode("cp1252", "replace")
