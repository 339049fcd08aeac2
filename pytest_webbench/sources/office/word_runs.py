"""The inside of Word's paragraphs: runs, fields, tracked changes and what is anchored among them."""

import re
from dataclasses import dataclass, field

from ..records import (
    LINE_BREAK,
    Run,
)
from . import blocks, word_fields
from .elements import UNKNOWN, Element, attribute
from .word_styles import Look, Styles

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
            text = word_fields.text_without_result(ended.instruction, ended.form)
            self._add(blocks.runs_of(text), look | _DOUBTFUL)


def _look_of_result(instruction: str) -> Look:
    """A link's text is the author's own; any other result is computed."""
    if word_fields.kind_of(instruction) == "HYPERLINK":
        return Look()
    return _DOUBTFUL


def _symbol_character(element: Element) -> str:
    digits = attribute(element, "char")
    if not _CODE_POINT.fullmatch(digits):
        return UNKNOWN
    return word_fields.character(int(digits, 16))
