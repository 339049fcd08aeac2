"""Rules on the colour of text and of its highlighting."""

import colorsys
import re
from typing import ClassVar

from ...inputs.quoting import quote, quote_some
from ..base import PASS, Outcome, Output, Rule, RuleError, fail
from .styles import TextRule, fold

# Where each family of hues starts on the colour wheel, in degrees.
_HUES = {0: "red", 20: "orange", 48: "yellow", 72: "green", 165: "cyan", 200: "blue", 262: "purple", 335: "red"}
_WHEEL = list(dict.fromkeys(_HUES.values()))
_LEAST_CHROMA = 30  # of 255; a colour whose channels lie closer together is a grey, and has no hue
_COLOUR_NAMES = {
    "red": "red crimson maroon firebrick tomato pink brown",
    "orange": "orange coral chocolate",
    "yellow": "yellow gold olive khaki",
    "green": "green lime forestgreen seagreen",
    "cyan": "cyan aqua teal turquoise",
    "blue": "blue navy royalblue steelblue skyblue dodgerblue",
    "purple": "purple violet magenta fuchsia indigo",
}


class MarkColor(TextRule):
    """The text is highlighted, in a colour whose value names this one."""

    style: ClassVar[str] = "mark"
    required = ("text", "color")
    color: str

    def accepts(self, colour: str) -> bool:
        return self.color.lower() in colour.lower()

    def judge_text(self, output: Output) -> Outcome:
        colours = []
        for text in output.document.texts:
            for span in text.spans:
                if span.style == self.style and self.folded in fold(text.text[span.start : span.end]):
                    colours.append(span.value)
        if any(map(self.accepts, colours)):
            return PASS
        return fail(f"{quote(self.text)} should be {self.color}, but has {quote_some(colours) or 'no colour'}")


class TextColor(MarkColor):
    """The text has this hue, or one next to it on the colour wheel. Yellow does not pass for green, though."""

    style = "colour"

    def accepts(self, colour: str) -> bool:
        """Whether a colour has the wanted hue or a neighbouring one. Yellow and green are never alike."""
        wanted = _hue_family(self.color)
        if wanted is None:
            raise RuleError(f"the colour {quote(self.color)} has no hue")
        family = _hue_family(colour)
        if family is None or {wanted, family} == {"yellow", "green"}:
            return False
        steps = abs(_WHEEL.index(wanted) - _WHEEL.index(family))
        return min(steps, len(_WHEEL) - steps) <= 1


def _hue_family(colour: str) -> str | None:
    """Return the family on `_WHEEL` of a CSS colour, or None for a grey or a value that cannot be read."""
    colour = colour.lower().removesuffix("!important").strip()
    name = colour.removeprefix("dark").removeprefix("light")
    for family, names in _COLOUR_NAMES.items():
        if name in names.split():
            return family
    channels = _channels(colour)
    if len(channels) < 3 or max(channels) - min(channels) < _LEAST_CHROMA:
        return None
    hue = colorsys.rgb_to_hsv(*channels)[0] * 360
    return _HUES[max(start for start in _HUES if start <= hue)]


def _channels(colour: str) -> list[int]:
    """Return the red, green and blue of `#c00`, `#cc0000` or `rgb(204, 0, 0)`, and nothing for other values."""
    if re.fullmatch(r"#[0-9a-f]{3}", colour):
        return [int(digit * 2, 16) for digit in colour[1:]]
    if re.fullmatch(r"#[0-9a-f]{6}", colour):
        return list(bytes.fromhex(colour[1:]))
    if colour.startswith("rgb"):
        return list(map(int, re.findall(r"\d{1,3}", colour)[:3]))
    return []


RULES: dict[str, type[Rule]] = {
    "mark_color": MarkColor,
    "text_color": TextColor,
}
