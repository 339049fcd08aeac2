"""Differences put into words. This comes last, and no code reads what it writes."""

import re
import unicodedata
from typing import Any

from msgspec import Struct
from rapidfuzz.distance import Prefix

from ..document.model import Item
from ..document.origins import Origin
from ..inputs.quoting import count, quote
from .causes import Kind, as_a_repair
from .characters import BREAK
from .classify.marks import BLOCK_STARTS
from .flat import TYPED_SCRIPT, Flat
from .model import BREAKS, CODE_LAYOUT, CODE_TEXT, COLUMN, GAP_PROPERTIES, HEADER, SPANS, Difference, MarkupChange
from .places import Places, cell_name
from .ranges import Match, at

_WIDTH = 90
_LEAD = 30  # characters before the first difference, where a long quote must be cut
_UNSEEN = re.compile("[\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")
_VERBS = {
    "text repeated": "is repeated",
    "text leaked": "leaked from the source",
    "text invented": "was invented",
    "text added": "was added",
}
_ZONES = ("front matter", "code", "formula", "table text")
_SHORT_QUOTE = 60  # characters; a longer one comes after its verb, where a narrow screen cannot cut the verb off
_LONG_QUOTE = 120
_NEEDS_CONTEXT = 8  # words
_CODE_LINE = 80  # characters


def _quoted(text: str, width: int = _WIDTH) -> str:
    """A quote in which invisible characters are spelled out."""
    return quote(_UNSEEN.sub(lambda character: ascii(character[0])[1:-1], text), width)


def _replacement(old: str, new: str) -> str:
    """`'old' became 'new'`, with breaks, the differing part or code points shown where the two would look alike."""
    if old.split() == new.split():
        old, new = _with_gaps_shown(old), _with_gaps_shown(new)
    old, new = " ".join(old.split()), " ".join(new.split())
    shared = Prefix.similarity(old, new)
    note = ""
    if len(old) == len(new):
        note = _look_alikes(old[shared : shared + 1], new[shared : shared + 1])
    if _quoted(old) == _quoted(new):
        start = max(0, shared - _LEAD)
        old, new = (f"… {text[start : start + 2 * _LEAD]} …" for text in (old, new))
    return f"{_quoted(old)} became {_quoted(new)}{note}"


def _with_gaps_shown(text: str) -> str:
    return text.replace("\n", " ¶ ").replace("\t", " | ")


def _look_alikes(old: str, new: str) -> str:
    """A note for letters of different scripts, such as the Latin and the Cyrillic a."""
    if not old.isalpha() or not new.isalpha():
        return ""
    old_script, new_script = (unicodedata.name(letter, "").partition(" ")[0] for letter in (old, new))
    if old_script == new_script or not {old_script, new_script} <= {"LATIN", "GREEK", "CYRILLIC", "MICRO"}:
        return ""
    return f", with U+{ord(new):04X} for U+{ord(old):04X}"


class Finding(Struct, frozen=True):
    """One difference, in words. Findings with one `label` are the same fault, on whichever page.

    `expected_at` and `actual_at` say where it starts in the content of each document, where that has any text.
    """

    kind: Kind
    message: str
    cause: str
    label: str = ""
    words: int = 0
    expected_at: Origin | None = None
    actual_at: Origin | None = None

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


class Wording:
    def __init__(self, old: Flat, new: Flat) -> None:
        self._old, self._new = old, new
        self._old_places, self._new_places = Places(old), Places(new)

    def finding(self, difference: Difference) -> Finding:
        origins = self._old_places.origin(difference.old.start), self._new_places.origin(difference.new.start)
        message, label = self.message(difference), self.label(difference)
        return Finding(difference.kind, message, difference.cause, label, difference.words, *origins)

    def label(self, difference: Difference) -> str:
        """The cause, with the text where that tells one fault from another."""
        cause = difference.cause
        if cause == "text lost":
            return f"{self._opening(self._old, difference.old)} lost"
        if cause in _VERBS:
            return f"{self._opening(self._new, difference.new)} {cause.removeprefix('text ')}"
        if cause != "text changed":
            return cause
        old, new = self._old.shown(difference.old), self._new.shown(difference.new)
        if old and new:
            return f"{_quoted(old, 30)} became {_quoted(new, 30)}"
        return f"{_quoted(old or new, 30)} {'lost' if old else 'added'}"

    @staticmethod
    def _opening(flat: Flat, stretch: range) -> str:
        return _quoted(flat.shown(next(flat.sentences_in(stretch))), _SHORT_QUOTE)

    def message(self, difference: Difference) -> str:
        if difference.cell:
            return f"{difference.cause}: {_about_cells(difference)} ({cell_name(difference.cell)})"
        if difference.images:
            return self._about_image(difference)
        if difference.moved:
            return self._about_move(difference)
        if difference.markup_changes:
            return (
                f"{difference.cause}: {self._about_facts(difference)} ({self._old_places.name(difference.old.start)})"
            )
        return self._about_text(difference)

    def repair(self, difference: Difference) -> str:
        """The message for a change that is for the better."""
        cause = difference.cause
        if cause == "text lost":
            return f"the unwanted {_quoted(self._old.shown(difference.old))} is gone"
        if cause in _VERBS:
            return f"{_quoted(self._new.shown(difference.new))} is back"
        if difference.moved and difference.kind in ("order", "code"):
            return f"{_quoted(self._old.shown(difference.old))} is back in its place"
        details = self.message(difference).removeprefix(f"{cause}: ")
        noun, _, verb = cause.rpartition(" ")
        if noun in _ZONES and verb in ("lost", "added"):
            details = _quoted(self._old.shown(difference.old) + self._new.shown(difference.new))
        return f"{as_a_repair(cause)}: {details}"

    def _about_text(self, difference: Difference) -> str:
        cause, hole = difference.cause, Match(difference.old, difference.new)
        old_place, new_place = self._old_places.name(hole.old.start), f"output {self._new_places.name(hole.new.start)}"
        zone, _, verb = cause.rpartition(" ")
        prefix = f"{zone}: " if zone in _ZONES else ""
        if verb == "lost":
            return f"{prefix}{self._said(self._old, hole.old, 'is missing', difference.words, 'from')} ({old_place})"
        if verb == "added" or cause in _VERBS:
            said = self._said(self._new, hole.new, _VERBS.get(cause, "was added"), difference.words, "in")
            return f"{prefix}{said} ({new_place})"
        if cause == "text rearranged" and not hole.old:
            return f"{cause}: {_quoted(self._new.shown(hole.new), _LONG_QUOTE)} ({new_place})"
        if cause in ("repeat removed", "markup became an image") or (cause == "text rearranged" and not hole.new):
            return f"{cause}: {_quoted(self._old.shown(hole.old), _LONG_QUOTE)} ({old_place})"
        if difference.values or cause == "image broken into text":
            text = difference.values[0] if difference.values else self._new.shown(hole.new)
            return f"{cause}: {_quoted(text, _LONG_QUOTE)} ({new_place})"
        prefix = "" if cause in ("text changed", "text garbled", "words out of order") else f"{cause}: "
        return f"{prefix}{self._became(hole, 2)} ({old_place})"

    def _said(self, flat: Flat, stretch: range, verb: str, words: int, preposition: str) -> str:
        text = flat.shown(stretch)
        if len(text) > _SHORT_QUOTE:
            size = count(words, "word") if words > 1 else count(len(text), "character")
            return f"a passage of {size} {verb}: {_quoted(text, _LONG_QUOTE)}"
        context = Places(flat).around(stretch, 3, 3)
        if words >= _NEEDS_CONTEXT or context == stretch:
            return f"{_quoted(text)} {verb}"
        return f"{_quoted(text)} {verb} {preposition} {_quoted(flat.shown(context))}"

    def _became(self, hole: Match, words: int) -> str:
        old, new = self._with_neighbours(hole, words)
        old_text, new_text = self._old.shown(old), self._new.shown(new)
        if old_text.split() == new_text.split() and self._old.formulas.keys() | self._new.formulas.keys():
            old_text, new_text = _with_dollars(self._old, old), _with_dollars(self._new, new)
        return _replacement(old_text, new_text)

    def _with_neighbours(self, hole: Match, words: int) -> Match:
        """Both sides of a hole with some words around them: the same ones, where both documents have them."""
        if not hole.old or not hole.new:
            return self._with_same_neighbours(hole)
        old, new = self._old_places.around(hole.old, words, words), self._new_places.around(hole.new, words, words)
        before = max(hole.old.start - old.start, hole.new.start - new.start)
        after = max(old.stop - hole.old.stop, new.stop - hole.new.stop)
        old_start, new_start = hole.old.start - before, hole.new.start - before
        if min(old_start, new_start) >= 0 and self._are_equal(Match.of(old_start, new_start, before)):
            old, new = range(old_start, old.stop), range(new_start, new.stop)
        if self._are_equal(Match.of(hole.old.stop, hole.new.stop, after)):
            old, new = range(old.start, hole.old.stop + after), range(new.start, hole.new.stop + after)
        return Match(old, new)

    def _are_equal(self, match: Match) -> bool:
        return self._old.key_of(match.old) == self._new.key_of(match.new)

    def _with_same_neighbours(self, hole: Match) -> Match:
        """The empty side shows the neighbours of the other."""
        if hole.old:
            wider = self._old_places.around(hole.old, 2, 2)
            before, after = self._old.shown(range(wider.start, hole.old.start)), range(hole.old.stop, wider.stop)
            return Match(wider, _beside(self._new, hole.new.start, len(before.rstrip()), len(self._old.trimmed(after))))
        wider = self._new_places.around(hole.new, 2, 2)
        before, after = self._new.shown(range(wider.start, hole.new.start)), range(hole.new.stop, wider.stop)
        return Match(_beside(self._old, hole.old.start, len(before.rstrip()), len(self._new.trimmed(after))), wider)

    def _about_move(self, difference: Difference) -> str:
        place = self._old_places.name(difference.old.start)
        if difference.kind == "tables":
            return f"{difference.cause}: {_quoted(self._old.shown(difference.old), _LONG_QUOTE)} ({place})"
        end = difference.new.start - len(self._new.gap_before(difference.new.start))
        where = "now comes first"
        if end:
            where = f"now follows {_quoted(self._new.shown(self._new_places.around(at(end), 5, 0)), 50)}"
        said = self._said(self._old, difference.old, "has moved", max(difference.words, 1), "from")
        return f"{said} ({place}); it {where}"

    def _about_image(self, difference: Difference) -> str:
        assert difference.images
        old_index, new_index = difference.images
        if old_index is None:
            assert new_index is not None
            image, places = self._new.images[new_index], self._new_places
        else:
            image, places = self._old.images[old_index], self._old_places
        if difference.values:
            detail = _replacement(*difference.values)
        elif image.alt:
            detail = f"{_quoted(image.alt)} at {_quoted(image.address)}"
        else:
            detail = _quoted(image.address)
        return f"{difference.cause}: {detail} ({places.name(max(0, image.position - 1))})"

    def _about_facts(self, difference: Difference) -> str:
        old, fact = self._old, difference.markup_changes[0]
        if fact.name in (CODE_LAYOUT, CODE_TEXT):
            return f"{_code_line(old, fact.old.start, fact)!r} became {_code_line(self._new, fact.new.start, fact)!r}"
        if fact.name in GAP_PROPERTIES:
            return self._about_gaps(difference)
        if fact.name == "tex" or TYPED_SCRIPT in (fact.old_value, fact.new_value):
            return self._became(Match(difference.old, difference.new), 2)
        shown = self._old_places.around(difference.old, 0, 0)
        if fact.name in BLOCK_STARTS:
            shown = self._old_places.around(fact.old, 0, 6)
        return _quoted(old.shown(shown)) + _values(fact)

    def _about_break(self, gap: Match) -> str:
        """The words around it, as far as the side with more breaks goes on without another."""
        old, new = self._old_places.around(gap.old, 2, 2), self._new_places.around(gap.new, 2, 2)
        before = min(gap.old.start - old.start, gap.new.start - new.start)
        after = min(old.stop - gap.old.stop, new.stop - gap.new.stop)
        old, new = (range(side.start - before, side.stop + after) for side in gap)
        return _replacement(self._old.shown(old), self._new.shown(new))

    def _about_gaps(self, difference: Difference) -> str:
        fact = difference.markup_changes[0]
        last = fact if fact.name == BREAKS else difference.markup_changes[-1]
        old = range(fact.old.start - len(fact.old_value) - 1, last.old.stop)
        new = range(fact.new.start - len(fact.new_value) - 1, last.new.stop)
        if fact.name != BREAKS:
            return self._became(Match(old, new), 1)
        detail = self._about_break(Match(old, new))
        pieces = len(difference.markup_changes) + 1
        if BREAK in fact.old_value:
            return f"{pieces} paragraphs or lines run together: {detail}"
        return f"a paragraph is split into {pieces} pieces: {detail}"


def _beside(flat: Flat, position: int, before: int, after: int) -> range:
    """So many characters before a position and after the gap that follows it."""
    stop = position + len(flat.gap_after(position)) + after if after else position
    return range(max(0, position - before), min(len(flat.text), stop))


def _with_dollars(flat: Flat, stretch: range) -> str:
    characters = []
    for position in stretch:
        shown = flat.shown(range(position, position + 1))
        characters.append(f"${shown}$" if position in flat.formulas else shown)
    return "".join(characters)


def _code_line(flat: Flat, position: int, fact: MarkupChange) -> str:
    """The line of code at a position, and the end of the one before if a line break is what differs."""
    anchor = position
    if fact.name == CODE_LAYOUT and (BREAK in fact.old_value) != (BREAK in fact.new_value):
        anchor -= len(flat.gap_before(position))
    start = max(flat.text.rfind(BREAK, max(0, anchor - _CODE_LINE), anchor) + 1, anchor - _CODE_LINE // 2)
    return flat.text[start:position] + flat.text[position : position + _CODE_LINE // 2].partition(BREAK)[0]


def _about_cells(difference: Difference) -> str:
    assert difference.values and difference.cell
    cause, (first, second) = difference.cause, difference.values
    fact = difference.markup_changes[0] if difference.markup_changes else None
    if cause.startswith(("table row", "table column", "repeated table row")):
        noun = "column" if "column" in cause else "row"
        more = f" and {count(int(second), f'more {noun}')}" if second else ""
        return _quoted(first, _LONG_QUOTE) + more
    if fact and fact.name == SPANS:
        return "{} spanned {} by {} cells, and now spans {} by {}".format(
            _quoted(first), *fact.old_value, *fact.new_value
        )
    if fact and fact.name == HEADER:
        return f"{_quoted(first, _LONG_QUOTE)} is now {'a header' if fact.new_value else 'an ordinary'} row"
    if fact:
        return f"before the row {_quoted(first, _LONG_QUOTE)}"
    return _replacement(first, second)


def _values(fact: MarkupChange) -> str:
    if fact.name == "link" and not (fact.old_value and fact.new_value):
        return f" to {_quoted(fact.old_value or fact.new_value)}"
    if fact.name in ("link", "footnote mark"):
        return f": {_replacement(fact.old_value, fact.new_value)}"
    if not (fact.old_value and fact.new_value) or fact.name in ("table", "front matter"):
        return ""
    return f" was {_value(fact.name, fact.old_value)}, is {_value(fact.name, fact.new_value)}"


def _value(name: str, value: Any) -> str:
    if isinstance(value, Item):
        return str(value.number)
    if name == COLUMN:
        return f"in column {value}"
    if name == SPANS:
        return "{} by {} cells".format(*value)
    if name == "list":
        return f"{'numbered' if value[-1] else 'bulleted'} at depth {len(value)}"
    if name == "code block":
        return _quoted(value[0] or "none")
    return str(value)
