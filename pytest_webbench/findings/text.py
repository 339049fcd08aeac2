"""Naming what happened to the text: lost, added, repeated, altered or moved."""

import re
import string
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from rapidfuzz import fuzz

from ..inputs.quoting import count, quote
from .model import Difference, Finding, Kind
from .sequences import Match
from .stream import Stream, is_word

_MOJIBAKE = re.compile("[\ufffd]|[Â-ô][\x80-¿‚-›€™ŒœŠšŸŽžƒˆ˜]")
_ASCII_NOISE = (string.whitespace + string.punctuation).encode()
_NEARBY = 1000  # tokens searched for the original of a repeated phrase
_ZONES: dict[str, tuple[Kind, str]] = {
    "code block": ("code", "code"),
    "table": ("tables", "table text"),
    "formula": ("formulas", "formula"),
}


def squeezed(text: str) -> str:
    """Without case, spaces and ASCII punctuation. It goes through bytes, since whole pages come this way."""
    return text.replace("\xa0", "").lower().encode(errors="ignore").translate(None, _ASCII_NOISE).decode()


def _words(stream: Stream, tokens: range) -> int:
    return sum(map(is_word, stream.tokens[tokens.start : tokens.stop]))


class TextChanges:
    """`source` gives the squeezed text of the input, if it has one, to tell a leak from an invention."""

    def __init__(self, a: Stream, b: Stream, *, with_markup: bool, source: Callable[[], str | None]) -> None:
        self.a, self.b, self._with_markup, self._source = a, b, with_markup, source
        self._lookups_left = 500

    def name(self, holes: list[Match]) -> Iterator[Difference]:
        holes = self._joined(holes)
        index = 0
        while index < len(holes):
            size = next((size for size in (1, 2, 3) if self._is_shuffle(holes[index : index + size])), 0)
            yield from [self._shuffle(holes[index : index + size])] if size else self._name(holes[index])
            index += size or 1

    def _joined(self, holes: list[Match]) -> list[Match]:
        """Replacements with only a sign or two between them are one."""
        joined: list[Match] = []
        for hole in holes:
            last = joined[-1] if joined else None
            between = range(last.a.stop, hole.a.start) if last else range(0)
            is_close = last and 0 < len(between) == hole.b.start - last.b.stop <= 2 and not _words(self.a, between)
            if (
                last
                and is_close
                and all((*last, *hole))
                and not self.a.line_starts.intersection(range(last.a.stop, hole.a.start + 1))
            ):
                joined[-1] = Match(range(last.a.start, hole.a.stop), range(last.b.start, hole.b.stop))
            else:
                joined.append(hole)
        return joined

    def _is_shuffle(self, holes: list[Match]) -> bool:
        first, last = holes[0], holes[-1]
        if not (0 < last.a.stop - first.a.start <= 30 and first.b.start < last.b.stop):
            return False
        lost = sorted(self.a.tokens[index] for hole in holes for index in hole.a)
        return any(map(is_word, lost)) and lost == sorted(self.b.tokens[index] for hole in holes for index in hole.b)

    def _shuffle(self, holes: list[Match]) -> Difference:
        whole = Match(range(holes[0].a.start, holes[-1].a.stop), range(holes[0].b.start, holes[-1].b.stop))
        zone = self._zone(whole)
        finding = Finding(zone[0] if zone else "order", self.became(whole), "words out of order")
        lost, added = ([index for hole in holes for index in hole[side]] for side in (0, 1))
        return Difference(finding=finding, a=whole.a, b=whole.b, lost=lost, added=added)

    def _name(self, hole: Match) -> list[Difference]:
        lost, added = _words(self.a, hole.a), _words(self.b, hole.b)
        if not lost and not added and not self._is_line(hole):
            return [self._alteration(hole)]
        if not hole.a or not hole.b:
            return [self._loss(hole) if hole.a else self._addition(hole)]
        old, new = self.a.raw(hole.a), self.b.raw(hole.b)
        if self._is_altered(hole, old, new, lost, added):
            return [self._alteration(hole)]
        # A cut may fall inside a word, and new text may be glued to one.
        if not added or (added == 1 and (old.startswith(new) or old.endswith(new))):
            return [self._loss(hole)]
        if not lost or (lost == 1 and (new.startswith(old) or new.endswith(old))):
            return [self._addition(hole)]
        return [self._loss(Match(hole.a, hole.b[:0])), self._addition(Match(hole.a[:0], hole.b))]

    def _is_line(self, hole: Match) -> bool:
        stream, tokens = (self.a, hole.a) if hole.a else (self.b, hole.b)
        return not (hole.a and hole.b) and stream.is_line(tokens)

    def _is_altered(self, hole: Match, old: str, new: str, lost: int, added: int) -> bool:
        if max(lost, added) <= 3 or len(_MOJIBAKE.findall(new[:400])) > len(new[:400]) / 8 or not new.strip("? \n"):
            return True
        if (zone := self._zone(hole)) and zone[0] != "tables" and self._zone(Match(hole.a[:0], hole.b)) == zone:
            return True
        if self._with_markup and len(hole.a) == 1 and hole.a.start in self.a.formulas and added < 40:
            return True
        alike = fuzz.ratio(squeezed(old[:2000]), squeezed(new[:2000]), score_cutoff=60)
        return bool(alike) and min(len(old), len(new)) > max(len(old), len(new)) / 3

    def _zone(self, hole: Match) -> tuple[Kind, str] | None:
        """The kind of a change that lies wholly in code, in a table or in formulas."""
        stream, tokens = (self.a, hole.a) if hole.a else (self.b, hole.b)
        for name, zone in _ZONES.items() if self._with_markup else ():
            values = stream.properties.get(name, [])
            is_touched = any(values[tokens.start : tokens.stop])
            if is_touched and all(values[index] or not is_word(stream.tokens[index]) for index in tokens):
                return zone
        return None

    def became(self, hole: Match) -> str:
        stream, tokens = (self.a, hole.a) if hole.a else (self.b, hole.b)
        wider = stream.around(tokens, 2, 2)
        left, right = (
            range(max(0, it.start - (tokens.start - wider.start)), min(len(side), it.stop + wider.stop - tokens.stop))
            for side, it in ((self.a, hole.a), (self.b, hole.b))
        )
        return f"{quote(self.a.raw(left))} became {quote(self.b.raw(right))} ({self.a.place(left.start)})"

    def _difference(self, hole: Match, kind: Kind, message: str, cause: str) -> Difference:
        return Difference(finding=Finding(kind, message, cause), a=hole.a, b=hole.b, lost=hole.a, added=hole.b)

    def _alteration(self, hole: Match) -> Difference:
        old, new = self.a.raw(hole.a), self.b.raw(hole.b)
        if zone := self._zone(hole):
            lost_delimiters = zone[0] == "formulas" and not any(index in self.b.formulas for index in hole.b)
            cause = "formula turned into text" if lost_delimiters else f"{zone[1]} changed"
            return self._difference(hole, zone[0], f"{cause}: {self.became(hole)}", cause)
        if not old and not new.strip("| ") and (row := _typed_row(self.b, hole.b.start)):
            cause = "text collapsed into a table row"
            return self._difference(
                hole, "alteration", f"{cause}: {quote(row, 120)} (output {self.b.place(hole.b.start)})", cause
            )
        if old and "".join(old.split()) == "".join(new.split()):
            cause = "words glued together" if len(hole.b) < len(hole.a) else "words split"
        elif _MOJIBAKE.search(new) and not _MOJIBAKE.search(old):
            cause = "text garbled"
        else:
            cause = (
                f"{quote(old, 30)} became {quote(new, 30)}"
                if old and new
                else f"{quote(old or new, 30)} {'lost' if old else 'added'}"
            )
        return self._difference(hole, "alteration", self.became(hole), cause)

    def _loss(self, hole: Match) -> Difference:
        a, zone = self.a, self._zone(hole)
        what = f"{zone[1]}: " if zone else ""
        message = f"{what}{_said(a, hole.a, 'is missing')}{_context(a, hole.a, 'from')} ({a.place(hole.a.start)})"
        cause = f"{zone[1]} lost" if zone else f"{_opening(a, hole.a)} lost"
        return self._difference(hole, zone[0] if zone else "omission", message, cause)

    def _addition(self, hole: Match) -> Difference:
        b, zone = self.b, self._zone(Match(hole.a[:0], hole.b))
        kind: Kind = zone[0] if zone else "hallucination"
        if self._is_repeat(hole.b):
            kind, verb, cause = "duplication", "is repeated", "repeated"
        else:
            verb, cause = {
                True: ("leaked from the source", "leaked"),
                False: ("was invented", "invented"),
                None: ("was added", "added"),
            }[self._is_leak(hole.b)]
        what = f"{zone[1]}: " if zone else ""
        message = f"{what}{_said(b, hole.b, verb)}{_context(b, hole.b, 'in')} (output {b.place(hole.b.start)})"
        return self._difference(hole, kind, message, f"{_opening(b, hole.b)} {cause}")

    @cached_property
    def _sentence_counts(self) -> tuple[Counter[str], Counter[str]]:
        return Counter(map(self.a.key, self.a.sentences)), Counter(map(self.b.key, self.b.sentences))

    def _is_repeat(self, tokens: range) -> bool:
        b, size = self.b, len(tokens)
        expected, actual = self._sentence_counts
        sentences = [(b.key(it), len(it)) for it in _sentences_in(b, tokens)]
        if sum(length for key, length in sentences if 0 < expected[key] < actual[key]) >= 0.8 * size:
            return True
        unit = (
            next((it for it in range(1, min(size // 2, 30) + 1) if b.key(tokens[it:]) == b.key(tokens[:-it])), size)
            if size < _NEARBY
            else size
        )
        reach = _NEARBY + size if _words(b, tokens[:unit]) >= 4 else unit
        phrase = f" {b.key(tokens[:unit])} "
        sides = (range(max(0, tokens.start - reach), tokens.start), range(tokens.stop, tokens.stop + reach))
        return any(phrase in f" {b.key(side)} " for side in sides)

    def _is_leak(self, tokens: range) -> bool | None:
        self._lookups_left -= 1
        if self._lookups_left < 0 or (source := self._source()) is None:
            return None
        b = self.b
        if len(tokens) < 4 and not self._is_line(Match(range(0), tokens)):  # a word or two is somewhere on any page
            return any(
                squeezed(b.raw(it)) in source for it in {b.around(tokens, 1, 0), b.around(tokens, 0, 1)} - {tokens}
            )
        pieces = [squeezed(b.raw(piece)[:60]) for piece in _sentences_in(b, tokens[:300])] or [
            squeezed(b.raw(tokens)[:60])
        ]
        return 2 * sum(len(piece) for piece in pieces if piece in source) >= sum(map(len, pieces))

    def moved(self, match: Match) -> Difference:
        a, b = self.a, self.b
        before = b.around(range(match.b.start - 1, match.b.start), 5, 0) if match.b.start else None
        where = f"now follows {quote(b.raw(before), 50)}" if before else "now comes first"
        message = f"{_said(a, match.a, 'has moved')} ({a.place(match.a.start)}); it {where}"
        zone = self._zone(match)
        inside_code = (
            zone
            and zone[0] == "code"
            and a.get("code block", match.a.start - 1)
            and b.get("code block", match.b.start - 1)
        )
        finding = Finding("code" if inside_code else "order", message, "text out of order")
        return Difference(finding=finding, a=match.a, b=match.b, moved=match.a)


def _typed_row(stream: Stream, index: int) -> str | None:
    """The line at this token, if it is a pipe row that belongs to no table."""
    line = stream.text[stream.text.rfind("\n", 0, stream.starts[index]) + 1 : stream.starts[index] + 100_000].partition(
        "\n"
    )[0]
    return line if len(line) > 200 and line[0] == line[-1] == "|" else None


def _sentences_in(stream: Stream, tokens: range) -> Iterator[range]:
    start = tokens.start
    while start < tokens.stop:
        stop = min(stream.sentence_at(start).stop, tokens.stop)
        yield range(start, stop)
        start = stop


def _said(stream: Stream, tokens: range, verb: str) -> str:
    """A long quote comes after its verb, where a narrow screen cannot cut the verb off."""
    text = stream.raw(tokens)
    if len(text) <= 60:
        return f"{quote(text)} {verb}"
    return f"a passage of {count(_words(stream, tokens), 'word')} {verb}: {quote(text, 120)}"


def _context(stream: Stream, tokens: range, preposition: str) -> str:
    wider = stream.around(tokens, 3, 3)
    return f" {preposition} {quote(stream.raw(wider))}" if len(tokens) < 8 and not stream.is_line(tokens) else ""


def _opening(stream: Stream, tokens: range) -> str:
    return quote(stream.raw(next(_sentences_in(stream, tokens))), 60)
