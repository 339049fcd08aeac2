"""Differences put into words. This comes last, and no code reads what it writes."""

import re
import unicodedata
from typing import Any

from msgspec import Struct
from rapidfuzz.distance import Prefix

from ..document.model import Item
from ..document.origins import Origin
from ..inputs.quoting import count, quote
from .causes import HEADING_NUMBER_LOST, INTRUSIONS, MARGINS, UNRENDERED_CAUSES, Kind, as_a_repair
from .characters import BREAK
from .classify.marks import BLOCK_STARTS
from .flat import TYPED_SCRIPT, Flat
from .model import BREAKS, CODE_LAYOUT, CODE_TEXT, COLUMN, GAP_PROPERTIES, HEADER, SPANS, Difference, MarkupChange
from .places import Places, cell_name
from .ranges import Match, PositionMap, at

_WIDTH = 90
_LEAD = 30  # characters before the first difference, where a long quote must be cut
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")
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
_LABEL_QUOTE = 30  # characters, for each side of a label
_NEIGHBOUR_QUOTE = 50  # characters, of the text that a moved passage now follows
# Words that are quoted beside a replacement, beside lost or added text, before a moved passage, and from a block's start.
_REPLACEMENT_CONTEXT, _PASSAGE_CONTEXT, _MOVE_CONTEXT, _BLOCK_OPENING = 2, 3, 5, 6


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
    """Writes the messages and labels for the differences between two flat texts.

    With `to_new`, which leads from the old text to the new one, it names all places in the new one.
    """

    def __init__(self, old: Flat, new: Flat, to_new: PositionMap | None = None) -> None:
        self._old, self._new, self._to_new = old, new, to_new
        self._old_places, self._new_places = Places(old), Places(new)

    def finding(self, difference: Difference) -> Finding:
        origins = self._old_places.origin(difference.old.start), self._new_places.origin(difference.new.start)
        message, label = self.message(difference), self.label(difference)
        return Finding(difference.kind, message, difference.cause, label, difference.words, *origins)

    def _old_place(self, position: int) -> str:
        """Return the name of a place of the old text."""
        if self._to_new is None or self._old.cell_at(position):
            return self._old_places.name(position)
        if (kept := self._to_new.position(position)) is not None:
            return f"output {self._new_places.name(kept)}"
        before, _ = self._to_new.neighbours(position, len(self._new.text))
        if not before:
            return "at the start of the output"
        preposition = "after " if self._new.closes_line(before) and self._old.opens_line(position) else ""
        return f"{preposition}output {self._new_places.name(before - 1)}"

    def label(self, difference: Difference) -> str:
        """Return what findings are grouped by: the cause, with the text where that tells one fault from another."""
        cause = difference.cause
        if cause == "text lost":
            return f"{self._first_sentence(self._old, difference.old)} lost"
        if cause in _VERBS:
            return f"{self._first_sentence(self._new, difference.new)} {cause.removeprefix('text ')}"
        if cause != "text changed":
            return cause
        old, new = self._old.shown(difference.old), self._new.shown(difference.new)
        if old and new:
            return f"{_quoted(old, _LABEL_QUOTE)} became {_quoted(new, _LABEL_QUOTE)}"
        return f"{_quoted(old or new, _LABEL_QUOTE)} {'lost' if old else 'added'}"

    @staticmethod
    def _first_sentence(flat: Flat, stretch: range) -> str:
        return _quoted(flat.shown(next(flat.sentences_in(stretch))), _SHORT_QUOTE)

    def message(self, difference: Difference) -> str:
        """Return a sentence that says what differs, and where."""
        if difference.detail:
            return f"{difference.cause}: {difference.detail}"
        if difference.cause in UNRENDERED_CAUSES:
            return self._about_unrendered(difference)
        if difference.cause in INTRUSIONS:
            return f"{difference.cause}: {self._about_intrusion(difference)}"
        if difference.cell:
            return f"{difference.cause}: {_about_cells(difference)} ({cell_name(difference.cell)})"
        if difference.images:
            return self._about_image(difference)
        if difference.moved:
            return self._about_move(difference)
        if difference.markup_changes:
            return f"{difference.cause}: {self._about_markup(difference)} ({self._old_place(difference.old.start)})"
        return self._about_text(difference)

    def repair(self, difference: Difference) -> str:
        """Return the message for a change that is for the better."""
        cause = difference.cause
        if cause == "text lost":
            return f"the unwanted {_quoted(self._old.shown(difference.old))} is gone"
        if cause in _VERBS:
            return f"{_quoted(self._new.shown(difference.new))} is back"
        if cause in INTRUSIONS:
            return f"{as_a_repair(cause)}: {_quoted(self._old.shown(difference.old))}"
        if cause in ("text rearranged", "text out of order"):
            text = self._old.shown(difference.old) or self._new.shown(difference.new)
            return f"{_quoted(text)} is back in its place"
        if difference.moved and difference.kind in ("order", "code"):
            return f"{_quoted(self._old.shown(difference.old))} is back in its place"
        details = self.message(difference).removeprefix(f"{cause}: ")
        noun, _, verb = cause.rpartition(" ")
        if noun in _ZONES and verb in ("lost", "added"):
            details = _quoted(self._old.shown(difference.old) + self._new.shown(difference.new))
        return f"{as_a_repair(cause)}: {details}"

    def _about_unrendered(self, difference: Difference) -> str:
        """Quote both sides as they are written. A fault against a source has only the output's side."""
        assert difference.values
        (old, new), change = difference.values, difference.markup_changes[0]
        place = self._old_place(difference.old.start)
        if not change.old_value:
            place = f"output {self._new_places.name(difference.new.start)}"
        detail = _replacement(old, new) if old else _quoted(new)
        if old.split() == new.split():
            detail = _quoted(new)
        return f"{difference.cause}: {detail} ({place})"

    def _about_text(self, difference: Difference) -> str:
        cause, hole = difference.cause, Match(difference.old, difference.new)
        old_place, new_place = self._old_place(hole.old.start), f"output {self._new_places.name(hole.new.start)}"
        zone, _, verb = cause.rpartition(" ")
        prefix = f"{zone}: " if zone in (*_ZONES, *MARGINS) else ""
        if verb == "lost":
            return (
                f"{prefix}{self._statement(self._old, hole.old, 'is missing', difference.words, 'from')} ({old_place})"
            )
        if verb == "added" or cause in _VERBS:
            statement = self._statement(self._new, hole.new, _VERBS.get(cause, "was added"), difference.words, "in")
            return f"{prefix}{statement} ({new_place})"
        is_rearranged = cause in ("text rearranged", "text out of order")
        if is_rearranged and not hole.old:
            return f"{cause}: {_quoted(self._new.shown(hole.new), _LONG_QUOTE)} ({new_place})"
        if cause in ("repeat removed", "markup became an image") or (is_rearranged and not hole.new):
            return f"{cause}: {_quoted(self._old.shown(hole.old), _LONG_QUOTE)} ({old_place})"
        if difference.values or cause == "image broken into text":
            text = difference.values[0] if difference.values else self._new.shown(hole.new)
            return f"{cause}: {_quoted(text, _LONG_QUOTE)} ({new_place})"
        prefix = "" if cause in ("text changed", "text garbled", "words out of order") else f"{cause}: "
        return f"{prefix}{self._replacement_in_context(hole, _REPLACEMENT_CONTEXT)} ({old_place})"

    def _statement(self, flat: Flat, stretch: range, verb: str, words: int, preposition: str) -> str:
        """Return a quoted stretch with a verb. A long one is given with its size, and a short one with its context."""
        text = flat.shown(stretch)
        if len(text) > _SHORT_QUOTE:
            size = count(words, "word") if words > 1 else count(len(text), "character")
            return f"a passage of {size} {verb}: {_quoted(text, _LONG_QUOTE)}"
        context = Places(flat).around(stretch, _PASSAGE_CONTEXT, _PASSAGE_CONTEXT)
        if words >= _NEEDS_CONTEXT or context == stretch:
            return f"{_quoted(text)} {verb}"
        return f"{_quoted(text)} {verb} {preposition} {_quoted(flat.shown(context))}"

    def _replacement_in_context(self, hole: Match, words: int) -> str:
        """Return `'old' became 'new'` for a hole, with this many words on either side."""
        old, new = self._with_neighbours(hole, words)
        old_text, new_text = self._old.shown(old), self._new.shown(new)
        if old_text.split() == new_text.split() and self._old.formulas.keys() | self._new.formulas.keys():
            old_text, new_text = _with_dollars(self._old, old), _with_dollars(self._new, new)
        return _replacement(old_text, new_text)

    def _with_neighbours(self, hole: Match, words: int) -> Match:
        """Return both sides of a hole with some words around them: the same ones, where both documents have them."""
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
        """Widen a hole with one empty side, so that this side shows the same neighbours as the other."""
        if hole.old:
            wider = self._old_places.around(hole.old, _REPLACEMENT_CONTEXT, _REPLACEMENT_CONTEXT)
            before, after = self._old.shown(range(wider.start, hole.old.start)), range(hole.old.stop, wider.stop)
            return Match(wider, _beside(self._new, hole.new.start, len(before.rstrip()), len(self._old.trimmed(after))))
        wider = self._new_places.around(hole.new, _REPLACEMENT_CONTEXT, _REPLACEMENT_CONTEXT)
        before, after = self._new.shown(range(wider.start, hole.new.start)), range(hole.new.stop, wider.stop)
        return Match(_beside(self._old, hole.old.start, len(before.rstrip()), len(self._new.trimmed(after))), wider)

    def _about_move(self, difference: Difference) -> str:
        place = self._old_place(difference.old.start)
        if difference.kind == "tables":
            return f"{difference.cause}: {_quoted(self._old.shown(difference.old), _LONG_QUOTE)} ({place})"
        end = difference.new.start - len(self._new.gap_before(difference.new.start))
        where = "now comes first"
        if end:
            before = self._new_places.around(at(end), _MOVE_CONTEXT, 0)
            where = f"now follows {_quoted(self._new.shown(before), _NEIGHBOUR_QUOTE)}"
        statement = self._statement(self._old, difference.old, "has moved", max(difference.words, 1), "from")
        return f"{statement} ({place}); it {where}"

    def _about_intrusion(self, difference: Difference) -> str:
        """Quote a text of the new side, and the words that it follows."""
        end = self._new.previous_character(difference.new.start) + 1
        before = self._new.shown(self._new_places.around(at(end), _MOVE_CONTEXT, 0))
        place = self._new_places.name(difference.new.start)
        return f"{_quoted(self._new.shown(difference.new), _SHORT_QUOTE)} follows {_quoted(before, _NEIGHBOUR_QUOTE)} (output {place})"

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

    def _about_markup(self, difference: Difference) -> str:
        old, change = self._old, difference.markup_changes[0]
        if difference.cause == HEADING_NUMBER_LOST:
            return f"{_quoted(change.old_value)} before {_quoted(old.shown(change.old))}"
        if change.name == "heading" and difference.values:
            side, other = difference.values
            levels = f"their levels are {change.new_value} and {difference.markup_changes[1].new_value}"
            return f"{_quoted(old.shown(change.old))} is a {side} heading than {_quoted(other)}, but {levels}"
        if change.name in (CODE_LAYOUT, CODE_TEXT):
            old_line = _code_line(old, change.old.start, change)
            new_line = _code_line(self._new, change.new.start, change)
            return f"{old_line!r} became {new_line!r}"
        if change.name in GAP_PROPERTIES:
            return self._about_gaps(difference)
        if change.name == "tex" or TYPED_SCRIPT in (change.old_value, change.new_value):
            return self._replacement_in_context(Match(difference.old, difference.new), _REPLACEMENT_CONTEXT)
        shown = self._old_places.around(difference.old, 0, 0)
        if change.name in BLOCK_STARTS:
            shown = self._old_places.around(change.old, 0, _BLOCK_OPENING)
        others = (
            f", and {len(difference.parts) - 1} more alike" if change.name == "heading" and difference.parts else ""
        )
        return _quoted(old.shown(shown)) + _describe_values(change) + others

    def _about_break(self, gap: Match, old_gap: str) -> str:
        """Describe a lost or added break by the words around it. Where a source has others, those of its output stand."""
        around = self._new_places.around(gap.new, _REPLACEMENT_CONTEXT, _REPLACEMENT_CONTEXT)
        old_around = self._old_places.around(gap.old, _REPLACEMENT_CONTEXT, _REPLACEMENT_CONTEXT)
        before = min(gap.old.start - old_around.start, gap.new.start - around.start)
        after = min(old_around.stop - gap.old.stop, around.stop - gap.new.stop)
        old, new = (range(side.start - before, side.stop + after) for side in gap)
        if self._old.key_of(old).split() == self._new.key_of(new).split():
            return _replacement(self._old.shown(old), self._new.shown(new))
        if self._to_new is None:  # each output is quoted as it is
            return _replacement(
                _with_gaps_shown(self._old.shown(old_around)), _with_gaps_shown(self._new.shown(around))
            )
        first, second = range(around.start, gap.new.start + 1), range(gap.new.stop - 1, around.stop)
        return _replacement(self._new.shown(first) + old_gap + self._new.shown(second), self._new.shown(around))

    def _about_gaps(self, difference: Difference) -> str:
        change = difference.markup_changes[0]
        last = change if change.name == BREAKS else difference.markup_changes[-1]
        old = range(change.old.start - len(change.old_value) - 1, last.old.stop)
        new = range(change.new.start - len(change.new_value) - 1, last.new.stop)
        if change.name != BREAKS:
            return self._replacement_in_context(Match(old, new), 1)
        detail = self._about_break(Match(old, new), change.old_value)
        pieces = len(difference.markup_changes) + 1
        if BREAK in change.old_value:
            return f"{pieces} paragraphs or lines run together: {detail}"
        return f"a paragraph is split into {pieces} pieces: {detail}"


def _beside(flat: Flat, position: int, before: int, after: int) -> range:
    """Return the stretch from `before` characters before a position to `after` past the gap that follows it."""
    stop = flat.next_character(position) + after if after else position
    return range(max(0, position - before), min(len(flat.text), stop))


def _with_dollars(flat: Flat, stretch: range) -> str:
    """Return a stretch with dollar signs around its formulas, to tell them from the same characters as text."""
    characters = []
    for position in stretch:
        shown = flat.shown(range(position, position + 1))
        characters.append(f"${shown}$" if position in flat.formulas else shown)
    return "".join(characters)


def _code_line(flat: Flat, position: int, change: MarkupChange) -> str:
    """Return the line of code at a position, with the end of the one before if a line break is what differs."""
    anchor = position
    if change.name == CODE_LAYOUT and (BREAK in change.old_value) != (BREAK in change.new_value):
        anchor -= len(flat.gap_before(position))
    start = max(flat.text.rfind(BREAK, max(0, anchor - _CODE_LINE), anchor) + 1, anchor - _CODE_LINE // 2)
    return flat.text[start:position] + flat.text[position : position + _CODE_LINE // 2].partition(BREAK)[0]


def _about_cells(difference: Difference) -> str:
    assert difference.values and difference.cell
    cause, (first, second) = difference.cause, difference.values
    change = difference.markup_changes[0] if difference.markup_changes else None
    if cause.startswith(("table row", "table column", "repeated table row")):
        noun = "column" if "column" in cause else "row"
        more = f" and {count(int(second), f'more {noun}')}" if second else ""
        return _quoted(first, _LONG_QUOTE) + more
    if change and change.name == SPANS:
        return "{} spanned {} by {} cells, and now spans {} by {}".format(
            _quoted(first), *change.old_value, *change.new_value
        )
    if change and change.name == HEADER:
        return f"{_quoted(first, _LONG_QUOTE)} is now {'a header' if change.new_value else 'an ordinary'} row"
    if change:
        return f"before the row {_quoted(first, _LONG_QUOTE)}"
    if cause == "table cells out of place" and not first:
        return _quoted(second, _LONG_QUOTE)
    return _replacement(first, second)


def _describe_values(change: MarkupChange) -> str:
    """Return the end of a message that gives a markup change's values, or nothing if its cause says it all."""
    if change.name == "link" and not (change.old_value and change.new_value):
        return f" to {_quoted(change.old_value or change.new_value)}"
    if change.name in ("link", "footnote mark"):
        return f": {_replacement(change.old_value, change.new_value)}"
    if not (change.old_value and change.new_value) or change.name in ("table", "front matter"):
        return ""
    return f" was {_describe_value(change.name, change.old_value)}, is {_describe_value(change.name, change.new_value)}"


def _describe_value(name: str, value: Any) -> str:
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


def _quoted(text: str, width: int = _WIDTH) -> str:
    """Return a text in quotes, with its invisible characters spelled out."""
    return quote(_INVISIBLE.sub(lambda character: ascii(character[0])[1:-1], text), width)


def _replacement(old: str, new: str) -> str:
    """Return `'old' became 'new'`. Where the two would look alike, show breaks, the differing part or code points."""
    if old.split() == new.split():
        old, new = _with_gaps_shown(old), _with_gaps_shown(new)
    old, new = " ".join(old.split()), " ".join(new.split())
    shared = Prefix.similarity(old, new)
    note = ""
    if len(old) == len(new):
        note = _look_alike_note(old[shared : shared + 1], new[shared : shared + 1])
    if _quoted(old) == _quoted(new):
        start = max(0, shared - _LEAD)
        old, new = (f"… {text[start : start + 2 * _LEAD]} …" for text in (old, new))
    return f"{_quoted(old)} became {_quoted(new)}{note}"


def _with_gaps_shown(text: str) -> str:
    return text.replace("\n", " ¶ ").replace("\t", " | ")


def _look_alike_note(old: str, new: str) -> str:
    """Return a note with the code points of letters from different scripts, such as the Latin and the Cyrillic a."""
    if not old.isalpha() or not new.isalpha():
        return ""
    old_script, new_script = (unicodedata.name(letter, "").partition(" ")[0] for letter in (old, new))
    if old_script == new_script or not {old_script, new_script} <= {"LATIN", "GREEK", "CYRILLIC", "MICRO"}:
        return ""
    return f", with U+{ord(new):04X} for U+{ord(old):04X}"
