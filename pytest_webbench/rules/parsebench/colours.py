"""Rules on the colour of text and of its highlighting."""

import colorsys
import re
from bisect import bisect_right
from typing import ClassVar

from ...inputs.quoting import quote, quote_some
from ..base import PASS, Outcome, Output, Rule, RuleError, fail
from .styles import TextRule, fold

_HUES = {"red": 0, "orange": 20, "yellow": 48, "green": 72, "cyan": 165, "blue": 200, "purple": 262}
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
    style: ClassVar[str] = "mark"
    required = ("text", "color")
    color: str

    def accepts(self, found: str) -> bool:
        return self.color.lower() in found.lower()

    def judge_text(self, output: Output) -> Outcome:
        colours = [
            span.value
            for text in output.document.texts
            for span in text.spans
            if span.style == self.style and self.folded in fold(text.text[span.start : span.end])
        ]
        if any(map(self.accepts, colours)):
            return PASS
        return fail(f"{quote(self.text)} should be {self.color}, but has {quote_some(colours) or 'no colour'}")


def _hue_family(colour: str) -> str | None:
    colour = colour.lower().removesuffix("!important").strip()
    name = colour.removeprefix("dark").removeprefix("light")
    if family := next((family for family, names in _COLOUR_NAMES.items() if name in names.split()), None):
        return family
    if re.fullmatch(r"#(?:[0-9a-f]{3}){1,2}", colour):
        channels = list(bytes.fromhex(colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])))
    else:
        channels = [int(number) for number in re.findall(r"\d{1,3}", colour)[:3]] if colour.startswith("rgb") else []
    if len(channels) < 3 or max(channels) - min(channels) < 30:
        return None
    hue = colorsys.rgb_to_hsv(*channels)[0] * 360
    return "red" if hue >= 335 else list(_HUES)[bisect_right(list(_HUES.values()), hue) - 1]


class TextColor(MarkColor):
    style = "colour"

    def accepts(self, found: str) -> bool:
        wanted, family = _hue_family(self.color), _hue_family(found)
        if wanted is None:
            raise RuleError(f"the colour {quote(self.color)} has no hue")
        if family is None or {wanted, family} == {"yellow", "green"}:
            return False
        return abs(list(_HUES).index(wanted) - list(_HUES).index(family)) in (0, 1, len(_HUES) - 1)


RULES: dict[str, type[Rule]] = {
    "mark_color": MarkColor,
    "text_color": TextColor,
}
