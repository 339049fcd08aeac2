"""The bullets and numbers that Word shows before paragraphs (ECMA-376, part 1, section 17.9)."""

import re
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import NamedTuple

from ..records import AutomaticNumber
from .blocks import without_controls
from .docx_runs import WordStyles
from .package import Element, attribute, integer, is_on, is_true, setting

_DEPTHS = range(9)
_PLACEHOLDER = re.compile(r"%([1-9])")
_PART_OF_A_NUMBER = re.compile(r"[^\W_]")
_PLAIN_TEMPLATE = re.compile(r"%[1-9][.)]?")
_LONGEST_TEMPLATE = 100  # characters; the numbers of a longer one are unknown, since each paragraph repeats it
_LETTERED = range(1, 781)  # Word starts over after 30 times `z`
_ROMAN = range(1, 4000)
_ROMAN_VALUES = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)
_ROMAN_DIGITS = ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i")


class Marker(NamedTuple):
    """The bullet or number of one paragraph."""

    list_id: str  # of the abstract definition
    depth: int  # from 0
    level: Element  # the definition of that depth
    number: AutomaticNumber | None  # None for a bullet


@dataclass
class _List:
    """An abstract definition. All of its instances share its counts."""

    id: str
    counts: dict[int, int | None] = field(default_factory=dict)  # by depth, since its last restart; None if unknown
    is_countable: bool = True


@dataclass
class _Instance:
    """A `num` element, which paragraphs refer to."""

    list: _List
    levels: dict[int, Element]
    overrides: dict[int, int]  # by depth: the value of its first paragraph
    used_depths: set[int] = field(default_factory=set)

    def start(self, depth: int) -> int | None:
        """Return the value at which a depth starts by itself. Programs differ on whether an override still holds then."""
        if depth not in self.levels:
            return None
        start = integer(setting(self.levels[depth], "start"), 0)
        return start if self.overrides.get(depth, start) == start else None

    def advance(self, depth: int) -> None:
        """Count one paragraph, and restart the depths below it."""
        counts = self.list.counts
        for outer in range(depth):
            counts.setdefault(outer, self.start(outer))  # a skipped depth counts as used once
        counts[depth] = self._next_value(depth)
        self.used_depths.add(depth)
        for inner, level in self.levels.items():
            if depth < min(inner, integer(setting(level, "lvlRestart"), inner)):
                counts.pop(inner, None)

    def _next_value(self, depth: int) -> int | None:
        counts = self.list.counts
        is_overridden = depth in self.overrides and depth not in self.used_depths
        if is_overridden and self.used_depths.isdisjoint(self.overrides):  # programs agree only on the first override
            return self.overrides[depth]
        if depth not in counts:
            return self.start(depth)
        count = counts[depth]
        return None if count is None or is_overridden else count + 1

    def marker(self, depth: int, number: AutomaticNumber) -> Marker | None:
        """Return the marker of a paragraph with this number, or None if its depth shows none."""
        level = self.levels[depth]
        template = setting(level, "lvlText")
        if _format_of(level) == "none" or not template.strip():
            return None
        is_a_bullet = _format_of(level) == "bullet" or not _PART_OF_A_NUMBER.search(template)
        return Marker(self.list.id, depth, level, None if is_a_bullet else number)

    def number(self, depth: int) -> AutomaticNumber:
        """Return the number of the paragraph that was counted last."""
        level = self.levels[depth]
        template = without_controls(setting(level, "lvlText")).strip()
        if not self.list.is_countable or len(template) > _LONGEST_TEMPLATE:
            return AutomaticNumber()
        numerals = {}
        for digit in _PLACEHOLDER.findall(template):
            numerals[digit] = self._numeral(int(digit) - 1, depth)
        if not all(numerals.values()):
            return AutomaticNumber()
        text = _PLACEHOLDER.sub(lambda placeholder: numerals[placeholder[1]], template)
        is_plain = bool(_PLAIN_TEMPLATE.fullmatch(template)) and _format_of(level) == "decimal"
        return AutomaticNumber(text, tuple(numerals.values()), self.list.counts[depth], is_plain)

    def _numeral(self, depth: int, own_depth: int) -> str:
        """Return the count of a depth as a paragraph at `own_depth` shows it. It is empty if that is not known."""
        value = self.list.counts.get(depth)
        if value is None or depth > own_depth or depth not in self.levels:
            return ""
        number_format = _format_of(self.levels[depth])
        if is_on(self.levels[own_depth].find("isLgl")) and number_format != "decimalZero":
            number_format = "decimal"
        return _formatted(value, number_format)


class WordNumbering:
    """Counts the paragraphs of a document's body, which must be given in order."""

    def __init__(self, styles: WordStyles, parts: list[Element], body: Element) -> None:
        self._styles = styles
        definitions = {attribute(it, "abstractNumId"): it for part in parts for it in part.iterfind("abstractNum")}
        by_list_style = {setting(definition, "styleLink"): definition for definition in definitions.values()}
        lists: dict[str, _List] = {}
        self._instances: dict[str, _Instance] = {}
        for instance in (it for part in parts for it in part.iterfind("num")):
            definition = definitions.get(setting(instance, "abstractNumId"))
            if definition is not None and (list_style := setting(definition, "numStyleLink")):
                definition = by_list_style.get(list_style)
            if definition is not None:
                list_id = attribute(definition, "abstractNumId")
                restarts_by_section = is_true(attribute(definition, "restartNumberingAfterBreak"))
                shared = lists.setdefault(list_id, _List(list_id, is_countable=not restarts_by_section))
                self._instances[attribute(instance, "numId")] = _read_instance(instance, definition, shared)
        self._instances.pop("0", None)  # it turns numbering off
        for paragraph in body.iterfind(".//txbxContent//p"):  # programs count these at different points
            if place := self._place_of(paragraph):
                place[0].list.is_countable = False

    def count(self, paragraph: Element, *, is_sure: bool) -> Marker | None:
        """Count a paragraph, and return its marker if it shows one.

        Unless `is_sure`, Word may not count it, so the numbers at its depth are unknown until they restart.
        """
        place = self._place_of(paragraph)
        if not place:
            return None
        instance, depth = place
        instance.advance(depth)
        if not is_sure:
            instance.list.counts[depth] = None
        return instance.marker(depth, instance.number(depth))

    def uncounted(self, paragraph: Element) -> Marker | None:
        """Return the marker of a paragraph outside the body, whose number is unknown."""
        place = self._place_of(paragraph)
        return place[0].marker(place[1], AutomaticNumber()) if place else None

    def _place_of(self, paragraph: Element) -> tuple[_Instance, int] | None:
        """Return the instance and the depth that a paragraph or its styles name, if those are defined."""
        styles = self._styles.ancestry(self._styles.style_of(paragraph))
        instance = self._instances.get(_inherited([paragraph, *styles], "pPr/numPr/numId"))
        if not instance:
            return None
        depth = integer(_inherited([paragraph, *styles], "pPr/numPr/ilvl"), 0)
        if not setting(paragraph, "pPr/numPr/ilvl"):
            linked = {setting(level, "pStyle"): index for index, level in instance.levels.items()}
            names = (attribute(style, "styleId") for style in styles)
            if (linked_depth := next((linked[name] for name in names if name in linked), depth)) != depth:
                instance.list.is_countable = False  # the standard says the linked depth, and LibreOffice the other
                depth = linked_depth
        return (instance, depth) if depth in instance.levels else None


def _inherited(owners: list[Element], path: str) -> str:
    """Return a property from the first of a paragraph and its styles that sets it."""
    return next(filter(None, (setting(owner, path) for owner in owners)), "")


def _read_instance(instance: Element, definition: Element, shared: _List) -> _Instance:
    levels = {}
    for level in (*definition.iterfind("lvl"), *instance.iterfind("lvlOverride/lvl")):
        if (depth := integer(attribute(level, "ilvl"), 0)) in _DEPTHS:
            levels[depth] = level
    overrides = {}
    for override in instance.iterfind("lvlOverride"):
        if start := setting(override, "startOverride"):
            overrides[integer(attribute(override, "ilvl"), 0)] = integer(start, 0)
    return _Instance(shared, levels, overrides)


def _format_of(level: Element) -> str:
    return setting(level, "numFmt") or "decimal"


def _formatted(value: int, number_format: str) -> str:
    """Return a count in a format. It is empty for the formats that depend on a language or a script."""
    if number_format == "decimal" and value >= 0:
        return str(value)
    if number_format == "decimalZero" and value >= 0:
        return f"{value:02}"
    numeral = ""
    if number_format in ("lowerLetter", "upperLetter") and value in _LETTERED:
        rounds, index = divmod(value - 1, len(ascii_lowercase))
        numeral = ascii_lowercase[index] * (rounds + 1)
    elif number_format in ("lowerRoman", "upperRoman") and value in _ROMAN:
        for size, digits in zip(_ROMAN_VALUES, _ROMAN_DIGITS, strict=True):
            times, value = divmod(value, size)
            numeral += digits * times
    return numeral.upper() if number_format.startswith("upper") else numeral
