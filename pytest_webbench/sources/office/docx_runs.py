"""The inside of Word's paragraphs: runs, styles, fields, tracked changes and what is anchored among them."""

import re
import sys
from dataclasses import dataclass, field

from ..records import (
    LINE_BREAK,
    Run,
)
from . import blocks
from .package import UNKNOWN, Element, attribute, integer, is_on, is_true, setting

_TOGGLES = ("vanish", "caps", "smallCaps")
_EMPHASIS = {
    "b": "bold",
    "i": "italic",
    "u": "underline",
    "strike": "strikeout",
    "superscript": "sup",
    "subscript": "sub",
}
_NAMED_KINDS = ("u", "superscript", "subscript")  # their value is no truth value
_LONGEST_ANCESTRY = 50  # styles; those further up are ignored, which also ends a circle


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


# What styles do to a run, as far as it bears on the text.


@dataclass(frozen=True, slots=True)
class Look:
    is_hidden: bool = False
    is_doubtful: bool = False
    emphasis: tuple[str, ...] = ()  # the run's own

    def __or__(self, other: "Look") -> "Look":
        return Look(
            self.is_hidden or other.is_hidden, self.is_doubtful or other.is_doubtful, self.emphasis + other.emphasis
        )


class Styles:
    def __init__(self, definitions: list[Element]) -> None:
        self._parents: dict[str, str] = {}
        self._own_toggles: dict[str, dict[str, bool]] = {}
        self._turned_on: dict[str, set[str]] = {}
        self._default = ""
        for style in definitions:
            name = attribute(style, "styleId")
            if not name:
                continue
            self._parents[name] = setting(style, "basedOn")
            self._own_toggles[name] = _toggles(style)
            if attribute(style, "type") == "paragraph" and is_true(attribute(style, "default")):
                self._default = name

    def style_of(self, paragraph: Element) -> str:
        return setting(paragraph, "pPr/pStyle") or self._default

    def look(self, run: Element, paragraph_style: str) -> Look:
        """A toggle that both the paragraph's and the run's style turn on is off. The run's own setting is final."""
        turned_on = self._resolved(paragraph_style) ^ self._resolved(setting(run, "rPr/rStyle"))
        toggles = dict.fromkeys(turned_on, True) | _toggles(run)
        is_in_capitals = toggles.get("caps", False) or toggles.get("smallCaps", False)
        is_symbols = blocks.is_symbol_font(attribute(run.find("rPr/rFonts"), "ascii"))
        return Look(toggles.get("vanish", False), is_in_capitals or is_symbols, _emphasis(run))

    def _resolved(self, style: str) -> set[str]:
        """The toggles that a style turns on, itself or through those it is based on."""
        if style not in self._turned_on:
            toggles: dict[str, bool] = {}
            ancestor = style
            for _ in range(_LONGEST_ANCESTRY):
                if ancestor not in self._parents:
                    break
                toggles = self._own_toggles[ancestor] | toggles
                ancestor = self._parents[ancestor]
            self._turned_on[style] = {name for name in toggles if toggles[name]}
        return self._turned_on[style]


def _emphasis(run: Element) -> tuple[str, ...]:
    """What a style gives is left out, since parsers rightly differ on it."""
    emphasis = []
    for switch in run.iterfind("rPr/*"):
        name = attribute(switch, "val") if switch.tag == "vertAlign" else str(switch.tag)
        is_set = attribute(switch, "val") != "none" if name in _NAMED_KINDS else is_on(switch)
        if name in _EMPHASIS and is_set:
            emphasis.append(_EMPHASIS[name])
    return tuple(emphasis)


def _toggles(owner: Element) -> dict[str, bool]:
    toggles = {}
    for switch in owner.iterfind("rPr/*"):
        if switch.tag in _TOGGLES:
            toggles[str(switch.tag)] = is_on(switch)
    return toggles


# The runs of a paragraph.


_HIDDEN, _DOUBTFUL = Look(is_hidden=True), Look(is_doubtful=True)
_WRAPPERS = {"del": _HIDDEN, "moveFrom": _HIDDEN, "rt": _HIDDEN, "oMath": _DOUBTFUL}  # `rt` is a phonetic reading
_CHARACTERS = {
    "tab": Run(" "),
    "ptab": Run(" "),
    "br": Run(LINE_BREAK),
    "cr": Run(LINE_BREAK),
    "noBreakHyphen": Run("-", is_doubtful=True),
}
_ANCHORS = ("drawing", "pict", "object", "footnoteReference", "endnoteReference")
_CODE_POINT = re.compile("[0-9A-Fa-f]{1,8}")
_COMPUTED = ("pgNum", "dayShort", "dayLong", "monthShort", "monthLong", "yearShort", "yearLong")  # fields of old


@dataclass(slots=True)
class Line:
    """The runs of one paragraph. Each anchor comes with whether it is hidden."""

    shown: list[Run] = field(default_factory=list)
    hidden: list[Run] = field(default_factory=list)
    anchors: list[tuple[Element, bool]] = field(default_factory=list)

    def add(self, runs: list[Run], look: Look) -> None:
        emphasis = look.emphasis if any(run.text.strip() for run in runs) else ()
        runs = [Run(run.text, run.is_doubtful or look.is_doubtful, emphasis) for run in runs]
        if look.is_hidden:
            self.hidden += runs
        elif runs:
            self.shown += runs
            if self.hidden and self.hidden[-1].text != " ":
                self.hidden.append(Run(" "))  # two hidden passages are not one word


@dataclass(slots=True)
class _Field:
    around: Look  # from the fields that hold this one
    look: Look
    form: Element | None  # the settings of a form field
    instruction: str = ""
    is_past_instruction: bool = False
    has_result: bool = False


class Runs:
    """Reads the paragraphs of one flow of text in order, since a field may span several."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._fields: list[_Field] = []
        self._line = Line()
        self._paragraph_style = ""

    def read(self, paragraph: Element, *, is_hidden: bool) -> Line:
        self._line = Line()
        self._paragraph_style = self._styles.style_of(paragraph)
        self._walk(paragraph, Look(is_hidden=is_hidden))
        return self._line

    def _walk(self, parent: Element, look: Look) -> None:
        for element in parent:
            tag = str(element.tag)
            if tag in ("t", "delText"):
                self._add(blocks.runs_of(element.text or ""), look)
            elif tag in _CHARACTERS:
                self._add([_CHARACTERS[tag]], look)
            elif tag in ("sym", "symEx"):
                self._add(blocks.runs_of(_symbol_character(element)), look | _DOUBTFUL)
            elif tag in _COMPUTED:
                self._add([Run(UNKNOWN)], look | _DOUBTFUL)
            elif tag in _ANCHORS:
                self._note_result()
                self._line.anchors.append((element, (look | self._field_look()).is_hidden))
            elif tag == "fldChar":
                self._step_field(element, look)
            elif tag == "fldSimple":
                self._read_simple_field(element, look)
            elif tag == "instrText":
                self._instruct(element.text or "")
            elif not tag.endswith("Pr"):  # properties have tab stops and tracked changes of their own
                self._walk(element, look | self._look_inside(element))

    def _look_inside(self, element: Element) -> Look:
        if element.tag == "r":
            return self._styles.look(element, self._paragraph_style)
        return _WRAPPERS.get(str(element.tag), Look())

    def _add(self, runs: list[Run], look: Look) -> None:
        if runs:
            self._note_result()
        self._line.add(runs, look | self._field_look())

    def _note_result(self) -> None:
        if self._fields and self._fields[-1].is_past_instruction:
            self._fields[-1].has_result = True

    def _field_look(self) -> Look:
        if not self._fields:
            return Look()
        return self._fields[-1].look

    def _step_field(self, mark: Element, look: Look) -> None:
        """A field is its instruction, which is not shown, and then its result."""
        step = attribute(mark, "fldCharType")
        if step == "begin":
            self._begin_field(mark.find("ffData"))
        elif step == "separate" and self._fields:
            self._begin_result()
        elif step == "end" and self._fields:
            self._end_field(look)

    def _read_simple_field(self, element: Element, look: Look) -> None:
        depth = len(self._fields)
        self._begin_field(element.find("ffData"))
        self._instruct(attribute(element, "instr"))
        self._begin_result()
        self._walk(element, look)
        while len(self._fields) > depth:  # also those that a broken file leaves open inside it
            self._end_field(look)

    def _begin_field(self, form: Element | None) -> None:
        self._fields.append(_Field(around=self._field_look(), look=_HIDDEN, form=form))

    def _instruct(self, text: str) -> None:
        if self._fields and not self._fields[-1].is_past_instruction:
            self._fields[-1].instruction += text

    def _begin_result(self) -> None:
        innermost = self._fields[-1]
        innermost.is_past_instruction = True
        innermost.look = innermost.around | _look_of_result(innermost.instruction)

    def _end_field(self, look: Look) -> None:
        ended = self._fields.pop()
        if ended.has_result:
            self._note_result()
        else:
            text = text_without_result(ended.instruction, ended.form)
            self._add(blocks.runs_of(text), look | _DOUBTFUL)


def _look_of_result(instruction: str) -> Look:
    """A link's text is the author's own; any other result is computed."""
    if kind_of(instruction) == "HYPERLINK":
        return Look()
    return _DOUBTFUL


def _symbol_character(element: Element) -> str:
    digits = attribute(element, "char")
    if not _CODE_POINT.fullmatch(digits):
        return UNKNOWN
    return character(int(digits, 16))


# What Word shows for a field that stores no result (ECMA-376, part 1, section 17.16).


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
