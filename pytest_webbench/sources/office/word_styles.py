"""What Word's styles do to a run, as far as it bears on the text."""

from dataclasses import dataclass

from . import blocks
from .elements import Element, attribute, is_on, is_true, setting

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
