"""The inside of Word's paragraphs: runs, fields, tracked changes and what is anchored among them."""

import re
import sys
from dataclasses import dataclass, field

from . import markup
from .elements import Element, attribute
from .word_styles import Look, Styles

_HIDDEN, _DOUBTFUL = Look(is_hidden=True), Look(is_doubtful=True)
_WRAPPERS = {"del": _HIDDEN, "moveFrom": _HIDDEN, "rt": _HIDDEN, "oMath": _DOUBTFUL}  # `rt` is a phonetic reading
_CHARACTERS = {
    "tab": " ",
    "ptab": " ",
    "br": markup.BREAK,
    "cr": markup.BREAK,
    "noBreakHyphen": markup.doubtful("-"),
}
_ANCHORS = ("drawing", "pict", "object", "footnoteReference", "endnoteReference")
_CODE_POINT = re.compile("[0-9A-Fa-f]{1,8}")
_SURROGATES = range(0xD800, 0xE000)


@dataclass(slots=True)
class Line:
    """One paragraph. `shown` and `hidden` are pieces of HTML; each anchor comes with whether it is hidden."""

    shown: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    anchors: list[tuple[Element, bool]] = field(default_factory=list)

    def add(self, content: str, look: Look) -> None:
        if look.is_doubtful:
            content = markup.doubtful(content)
        for tag in look.tags if content.strip() else ():
            content = f"<{tag}>{content}</{tag}>"
        if look.is_hidden:
            self.hidden.append(content)
        elif content:
            self.shown.append(content)
            if self.hidden and self.hidden[-1] != " ":
                self.hidden.append(" ")  # two hidden passages are not one word


@dataclass(slots=True)
class _Field:
    around: Look  # from the fields that hold this one
    look: Look
    instruction: str = ""  # its first piece, which names the kind of field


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
                self._add(markup.escaped(element.text or ""), look)
            elif tag in _CHARACTERS:
                self._add(_CHARACTERS[tag], look)
            elif tag in ("sym", "symEx"):
                self._add(_symbol(element), look | _DOUBTFUL)
            elif tag in _ANCHORS:
                self._line.anchors.append((element, (look | self._field_look()).is_hidden))
            elif tag == "fldChar":
                self._step_field(attribute(element, "fldCharType"))
            elif tag == "instrText":
                self._instruct(element.text or "")
            elif not tag.endswith("Pr"):  # properties have tab stops and tracked changes of their own
                self._walk(element, look | self._look_inside(element))

    def _look_inside(self, element: Element) -> Look:
        if element.tag == "r":
            return self._styles.look(element, self._paragraph_style)
        if element.tag == "fldSimple":
            return _look_of_result(attribute(element, "instr"))
        return _WRAPPERS.get(str(element.tag), Look())

    def _add(self, content: str, look: Look) -> None:
        self._line.add(content, look | self._field_look())

    def _field_look(self) -> Look:
        if not self._fields:
            return Look()
        return self._fields[-1].look

    def _step_field(self, step: str) -> None:
        """A field is its instruction, which is not shown, and then its result."""
        if step == "begin":
            self._fields.append(_Field(around=self._field_look(), look=_HIDDEN))
        elif step == "separate" and self._fields:
            innermost = self._fields[-1]
            innermost.look = innermost.around | _look_of_result(innermost.instruction)
        elif step == "end" and self._fields:
            self._fields.pop()

    def _instruct(self, text: str) -> None:
        if self._fields and not self._fields[-1].instruction:
            self._fields[-1].instruction = text.strip()


def _look_of_result(instruction: str) -> Look:
    """A link's text is the author's own; any other result is computed."""
    if instruction.lstrip().upper().startswith("HYPERLINK"):
        return Look()
    return _DOUBTFUL


def _symbol(element: Element) -> str:
    digits = attribute(element, "char")
    if not _CODE_POINT.fullmatch(digits):
        return "\ufffd"
    code = int(digits, 16)
    if code > sys.maxunicode or code in _SURROGATES:
        return "\ufffd"
    return markup.escaped(chr(code))
