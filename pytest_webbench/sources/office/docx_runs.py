"""The inside of Word's paragraphs: runs, styles, fields, tracked changes and what is anchored among them."""

import re
import sys
from dataclasses import dataclass, field

from ..records import (
    LINE_BREAK,
    TextRun,
)
from . import blocks
from .package import UNKNOWN, Element, attribute, integer, is_on, is_true, setting

_STYLED_EMPHASIS = ("b", "i")
_TOGGLES = ("vanish", "caps", "smallCaps", *_STYLED_EMPHASIS)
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
# The emphasis of these paragraph styles is only the look of a role, which an output may rightly write in another way.
_ROLE_NAME = re.compile(r"head|title|caption|quot|block text|\btoc\b|index|footer|term\b|code", re.IGNORECASE)
_WEIGHTED_FONT = re.compile(r"bold|black|heavy|demi|medium|italic|oblique", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"(?:https?://|ftp://|mailto:|tel:)\S", re.IGNORECASE)  # parsers rewrite a file's path
_LONGEST_ADDRESS = 4096  # characters; a longer one is not judged, since each run repeats it


# Entries of an index or a table of contents, and other instructions that show nothing.
_SILENT = frozenset(
    ("", "XE", "TC", "TA", "RD", "SET", "ASK", "ADVANCE", "PRIVATE", "PRINT", "NEXT", "NEXTIF", "SKIPIF")
)
_LISTINGS = ("TOC", "INDEX")
_KIND = re.compile(r"\s*(\w+|\S?)")
_ARGUMENT = re.compile(r'(?:(\\[lot])\s*)?(?:"([^"]*)"|(\S+))')  # with the switch that it belongs to
_SYMBOL_CODE = re.compile(r'\s*SYMBOL\s+"?(?:0x([0-9a-f]{1,8})|([0-9]{1,8}))\b', re.IGNORECASE)
_UNICODE_SWITCH = re.compile(r"\\u\b", re.IGNORECASE)
_FONT_SWITCH = re.compile(r"\\[fj]\b", re.IGNORECASE)  # a font, or Shift JIS
_BYTE_CODES = range(0x20, 0x100)
_SYMBOL_FONT_START = 0xF000  # where Office keeps the characters of symbol fonts
_SURROGATES = range(0xD800, 0xE000)


# What styles do to a run, as far as it bears on the text.


@dataclass(frozen=True, slots=True)
class RunFormat:
    """What a run's styles, fields and wrappers do to its text."""

    is_hidden: bool = False
    is_doubtful: bool = False
    emphasis: tuple[str, ...] = ()
    link: str = ""

    def __or__(self, other: "RunFormat") -> "RunFormat":
        return RunFormat(
            self.is_hidden or other.is_hidden,
            self.is_doubtful or other.is_doubtful,
            self.emphasis + other.emphasis,
            other.link or self.link,
        )


class WordStyles:
    """The styles of one document, by their ids."""

    def __init__(self, definitions: list[Element]) -> None:
        self._definitions: dict[str, Element] = {}
        self._ancestries: dict[str, list[Element]] = {}
        self._turned_on: dict[str, set[str]] = {}
        self._roles: dict[str, bool] = {}
        self._default = ""
        for style in definitions:
            name = attribute(style, "styleId")
            if not name:
                continue
            self._definitions[name] = style
            if attribute(style, "type") == "paragraph" and is_true(attribute(style, "default")):
                self._default = name

    def style_of(self, paragraph: Element) -> str:
        return setting(paragraph, "pPr/pStyle") or self._default

    def has_default_style(self, paragraph: Element) -> bool:
        return self.style_of(paragraph) == self._default

    def ancestry(self, style: str) -> list[Element]:
        """Return the definitions of a style and of those that it is based on, the nearest first."""
        if style not in self._ancestries:
            ancestry: list[Element] = []
            ancestor = style
            while ancestor in self._definitions and len(ancestry) < _LONGEST_ANCESTRY:
                ancestry.append(self._definitions[ancestor])
                ancestor = setting(ancestry[-1], "basedOn")
            self._ancestries[style] = ancestry
        return self._ancestries[style]

    def run_format(self, run: Element, paragraph_style: str) -> RunFormat:
        """Return a run's format. A toggle that both of its styles turn on is off, and its own setting is final."""
        turned_on = self._resolved(paragraph_style) ^ self._resolved(setting(run, "rPr/rStyle"))
        toggles = dict.fromkeys(turned_on, True) | _toggles(run)
        is_in_capitals = toggles.get("caps", False) or toggles.get("smallCaps", False)
        is_symbols = blocks.is_symbol_font(attribute(run.find("rPr/rFonts"), "ascii"))
        emphasis = _emphasis(run)
        if not _is_complex_script(run):  # it has toggles of its own
            role_look = self._resolved(paragraph_style) if self._is_a_role(paragraph_style) else set()
            styled = (name for name in _STYLED_EMPHASIS if toggles.get(name) and name not in role_look)
            emphasis += tuple(_EMPHASIS[name] for name in styled if _EMPHASIS[name] not in emphasis)
        return RunFormat(toggles.get("vanish", False), is_in_capitals or is_symbols, emphasis)

    def shows_all_emphasis(self, paragraph: Element) -> bool:
        """Return whether nothing in a paragraph may pass for bold or italic but the runs whose format says so."""
        style = self.style_of(paragraph)
        if not self._resolved(style).isdisjoint(_STYLED_EMPHASIS):
            return False
        if style != self._default and self._is_a_role(style):
            return False
        runs = list(paragraph.iter("r"))
        character_styles = (it for run in runs for it in self.ancestry(setting(run, "rPr/rStyle")))
        owners = (*runs, *character_styles, *self.ancestry(style))
        has_such_a_font = any(_WEIGHTED_FONT.search(attribute(it.find("rPr/rFonts"), "ascii")) for it in owners)
        return not has_such_a_font and not any(map(_is_complex_script, runs))

    def _is_a_role(self, style: str) -> bool:
        """Return whether a paragraph style is that of a heading, a quote or the like, or of all the body."""
        if style not in self._roles:
            self._roles[style] = style == self._default or any(
                _ROLE_NAME.search(setting(definition, "name")) or setting(definition, "pPr/outlineLvl")
                for definition in self.ancestry(style)
            )
        return self._roles[style]

    def _resolved(self, style: str) -> set[str]:
        """Return the toggles that a style turns on, itself or through those it is based on."""
        if style not in self._turned_on:
            toggles: dict[str, bool] = {}
            for definition in self.ancestry(style):
                toggles = _toggles(definition) | toggles
            self._turned_on[style] = {name for name in toggles if toggles[name]}
        return self._turned_on[style]


def _is_complex_script(run: Element) -> bool:
    return is_on(run.find("rPr/rtl")) or is_on(run.find("rPr/cs"))


def _emphasis(run: Element) -> tuple[str, ...]:
    """Return the emphasis that a run sets itself."""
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


_HIDDEN, _DOUBTFUL = RunFormat(is_hidden=True), RunFormat(is_doubtful=True)
_WRAPPERS = {"del": _HIDDEN, "moveFrom": _HIDDEN, "rt": _HIDDEN, "oMath": _DOUBTFUL}  # `rt` is a phonetic reading
_CHARACTERS = {
    "tab": TextRun(" "),
    "ptab": TextRun(" "),
    "br": TextRun(LINE_BREAK),
    "cr": TextRun(LINE_BREAK),
    "noBreakHyphen": TextRun("-", is_doubtful=True),
}
_ANCHORS = ("drawing", "pict", "object", "footnoteReference", "endnoteReference")
_CODE_POINT = re.compile("[0-9A-Fa-f]{1,8}")
_COMPUTED = ("pgNum", "dayShort", "dayLong", "monthShort", "monthLong", "yearShort", "yearLong")  # fields of old


@dataclass(slots=True)
class ParagraphRuns:
    """The runs of one paragraph. Each anchor comes with whether it is hidden."""

    shown: list[TextRun] = field(default_factory=list)
    hidden: list[TextRun] = field(default_factory=list)
    anchors: list[tuple[Element, bool]] = field(default_factory=list)
    has_own_text: bool = False  # shown, and no part of a table of contents or an index

    def add(self, runs: list[TextRun], run_format: RunFormat) -> None:
        emphasis = run_format.emphasis if any(run.text.strip() for run in runs) else ()
        runs = [TextRun(run.text, run.is_doubtful or run_format.is_doubtful, emphasis, run_format.link) for run in runs]
        if run_format.is_hidden:
            self.hidden += runs
        elif runs:
            self.shown += runs
            if self.hidden and self.hidden[-1].text != " ":
                self.hidden.append(TextRun(" "))  # two hidden passages are not one word


@dataclass(slots=True)
class _OpenField:
    around: RunFormat  # from the fields that hold this one
    run_format: RunFormat
    form: Element | None  # the settings of a form field
    instruction: str = ""
    is_past_instruction: bool = False
    has_result: bool = False


class RunReader:
    """Reads the paragraphs of one flow of text in order, since a field may span several."""

    def __init__(self, styles: WordStyles, addresses: dict[str, str]) -> None:
        self._styles = styles
        self._addresses = addresses  # of the part's links, by their ids
        self._fields: list[_OpenField] = []
        self._runs = ParagraphRuns()
        self._paragraph_style = ""

    @property
    def is_in_a_field(self) -> bool:
        """Whether a field of an earlier paragraph is still open."""
        return bool(self._fields)

    @property
    def _is_in_a_listing(self) -> bool:
        """Whether a table of contents or an index is open, which Word makes from the rest of the text."""
        return bool(self._fields) and kind_of(self._fields[0].instruction) in _LISTINGS

    def read(self, paragraph: Element, *, is_hidden: bool) -> ParagraphRuns:
        self._runs = ParagraphRuns()
        self._paragraph_style = self._styles.style_of(paragraph)
        self._read_children(paragraph, RunFormat(is_hidden=is_hidden))
        return self._runs

    def _read_children(self, parent: Element, run_format: RunFormat) -> None:
        for element in parent:
            tag = str(element.tag)
            if tag in ("t", "delText"):
                self._add(blocks.runs_of(element.text or ""), run_format)
            elif tag in _CHARACTERS:
                self._add([_CHARACTERS[tag]], run_format)
            elif tag in ("sym", "symEx"):
                self._add(blocks.runs_of(_symbol_character(element)), run_format | _DOUBTFUL)
            elif tag in _COMPUTED:
                self._add([TextRun(UNKNOWN)], run_format | _DOUBTFUL)
            elif tag in _ANCHORS:
                self._note_result()
                self._runs.anchors.append((element, (run_format | self._field_format()).is_hidden))
            elif tag == "fldChar":
                self._step_field(element, run_format)
            elif tag == "fldSimple":
                self._read_simple_field(element, run_format)
            elif tag == "instrText":
                self._instruct(element.text or "")
            elif not tag.endswith("Pr"):  # properties have tab stops and tracked changes of their own
                self._read_children(element, run_format | self._format_inside(element))

    def _format_inside(self, element: Element) -> RunFormat:
        if element.tag == "r":
            return self._styles.run_format(element, self._paragraph_style)
        if element.tag == "hyperlink":
            return _link(self._addresses.get(attribute(element, "id"), ""), attribute(element, "anchor"))
        return _WRAPPERS.get(str(element.tag), RunFormat())

    def _add(self, runs: list[TextRun], run_format: RunFormat) -> None:
        if runs:
            self._note_result()
        run_format |= self._field_format()
        if not run_format.is_hidden and any(run.text.strip() for run in runs) and not self._is_in_a_listing:
            self._runs.has_own_text = True
        self._runs.add(runs, run_format)

    def _note_result(self) -> None:
        if self._fields and self._fields[-1].is_past_instruction:
            self._fields[-1].has_result = True

    def _field_format(self) -> RunFormat:
        if not self._fields:
            return RunFormat()
        return self._fields[-1].run_format

    def _step_field(self, mark: Element, run_format: RunFormat) -> None:
        """Follow a mark that begins, divides or ends a field. Only the result after the division is shown."""
        step = attribute(mark, "fldCharType")
        if step == "begin":
            self._begin_field(mark.find("ffData"))
        elif step == "separate" and self._fields:
            self._begin_result()
        elif step == "end" and self._fields:
            self._end_field(run_format)

    def _read_simple_field(self, element: Element, run_format: RunFormat) -> None:
        depth = len(self._fields)
        self._begin_field(element.find("ffData"))
        self._instruct(attribute(element, "instr"))
        self._begin_result()
        self._read_children(element, run_format)
        while len(self._fields) > depth:  # also those that a broken file leaves open inside it
            self._end_field(run_format)

    def _begin_field(self, form: Element | None) -> None:
        self._fields.append(_OpenField(around=self._field_format(), run_format=_HIDDEN, form=form))

    def _instruct(self, text: str) -> None:
        if self._fields and not self._fields[-1].is_past_instruction:
            self._fields[-1].instruction += text

    def _begin_result(self) -> None:
        innermost = self._fields[-1]
        innermost.is_past_instruction = True
        innermost.run_format = innermost.around | _format_of_result(innermost.instruction)

    def _end_field(self, run_format: RunFormat) -> None:
        ended = self._fields.pop()
        if ended.has_result:
            self._note_result()
        else:
            text = text_without_result(ended.instruction, ended.form)
            self._add(blocks.runs_of(text), run_format | _DOUBTFUL)


def _format_of_result(instruction: str) -> RunFormat:
    """Return the format of a field's result. It is computed and so doubtful, except for a link's text."""
    if kind_of(instruction) != "HYPERLINK":
        return _DOUBTFUL
    arguments: dict[str, str] = {}
    for switch, quoted, bare in _ARGUMENT.findall(instruction)[1:]:
        if not bare.startswith("\\"):
            arguments.setdefault(switch, quoted or bare)
    return _link(arguments.get("", ""), arguments.get("\\l", ""))


def _link(address: str, anchor: str) -> RunFormat:
    """Return the format of a link's text. One within the document has no address, since parsers name anchors freely."""
    address = address.strip()
    if anchor:
        address = f"{address.partition('#')[0]}#{anchor}"
    is_known = _WEB_ADDRESS.match(address) and len(address) <= _LONGEST_ADDRESS
    return RunFormat(link=address if is_known else "")


def _symbol_character(element: Element) -> str:
    digits = attribute(element, "char")
    if not _CODE_POINT.fullmatch(digits):
        return UNKNOWN
    return character(int(digits, 16))


# What Word shows for a field that stores no result (ECMA-376, part 1, section 17.16).


def kind_of(instruction: str) -> str:
    """Return the first word of an instruction, such as `PAGE`."""
    kind = _KIND.match(instruction)
    return kind[1].upper() if kind else ""


def text_without_result(instruction: str, form: Element | None) -> str:
    """Return the text of a field that has no result. `form` is its `ffData`, if it is a form field."""
    if form is not None:
        return _form_value(form)
    kind = kind_of(instruction)
    if kind in _SILENT:
        return ""
    if kind == "SYMBOL":
        return _symbol(instruction)
    return UNKNOWN


def character(code: int) -> str:
    """Return the character with a code point, if there is one."""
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
