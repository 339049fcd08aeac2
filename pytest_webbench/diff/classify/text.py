"""Classifying holes as text that was lost, added, repeated, altered or shuffled."""

import re
from collections.abc import Callable

from rapidfuzz import fuzz

from ..characters import (
    BREAK,
    MOJIBAKE,
    TOKEN,
    has_words,
    without_white_space,
    word_count,
)
from ..flat import Flat
from ..model import Difference
from ..ranges import Match
from ..repeats import RepeatDetector
from .markup import is_covered

IsLeak = Callable[[Flat, range], bool | None]  # whether the source has this text; None if nothing can say

_MOJIBAKE = re.compile(f"\ufffd|{MOJIBAKE.pattern}")
_ZONES = {"front matter": "front matter", "code block": "code", "formula": "formula", "table": "table text"}
_FEW_WORDS = 3  # so few in place of so few are an alteration, however unlike
_LEAST_LIKENESS = 60  # per cent
_LIKENESS_CHARS = 2000  # two long passages are as alike as their starts
_WORDS_OF_A_FORMULA = 40
_SIGNS_BETWEEN = 3  # characters
_LONGEST_SHUFFLE = 200  # characters
_HOLES_OF_A_SHUFFLE = 3
_LONG_ROW = 200  # characters
_CHARS_PER_MOJIBAKE = 8  # text with more than one garbled character in so many is garbled as a whole
_MOST_LENGTH_RATIO = 3  # a text that is so many times as long as another is no altered form of it


class TextClassifier:
    """Gives a cause to the text that only one of two documents has, and to text that has moved."""

    def __init__(self, old: Flat, new: Flat, is_leak: IsLeak, *, detects_repeats: bool) -> None:
        self._old, self._new, self._is_leak, self._detects_repeats = old, new, is_leak, detects_repeats
        self._added_repeats, self._removed_repeats = RepeatDetector(new, old), RepeatDetector(old, new)

    def classify(self, holes: list[Match]) -> list[Difference]:
        """Return the differences for holes that are in reading order. Neighbouring holes may be one difference."""
        groups = self._group_neighbours(holes)
        differences: list[Difference] = []
        index = 0
        while index < len(groups):
            if size := self._shuffle_size(groups[index : index + _HOLES_OF_A_SHUFFLE]):
                differences += self._shuffle([hole for group in groups[index : index + size] for hole in group])
            else:
                differences += self._classify_group(groups[index])
            index += size or 1
            if len(differences) > 1 and differences[-1].values and differences[-1].values == differences[-2].values:
                last = differences.pop()  # another pipe of the same typed row
                differences[-1].holes += last.holes
        return differences

    def _shuffle(self, holes: list[Match]) -> list[Difference]:
        """Return the difference for holes that hold the same words in another order."""
        whole = holes[0].through(holes[-1])
        old, new = self._old.trimmed(whole.old), self._new.trimmed(whole.new)
        # Among repeated words, the matches between the holes may have been one copy off.
        if self._old.key_of(old) == self._new.key_of(new):
            return []
        zone = self._zone(whole)
        return [Difference(cause=f"{zone} changed" if zone else "words out of order", old=old, new=new, holes=holes)]

    def _group_neighbours(self, holes: list[Match]) -> list[list[Match]]:
        """Group the replacements that have only a sign or two between them."""
        groups: list[list[Match]] = []
        for hole in holes:
            if groups and self._are_close(groups[-1][-1], hole):
                groups[-1].append(hole)
            else:
                groups.append([hole])
        return groups

    def _are_close(self, first: Match, second: Match) -> bool:
        """Whether two holes are replacements with only a few signs between them, in one line."""
        if not all(first) or not all(second) or not 0 < second.old.start - first.old.stop <= 2 * _SIGNS_BETWEEN:
            return False
        if not 0 < second.new.start - first.new.stop <= 2 * _SIGNS_BETWEEN:
            return False
        between = self._old.text[first.old.stop : second.old.start]
        return not has_words(between) and BREAK not in between

    def _shuffle_size(self, groups: list[list[Match]]) -> int:
        """Return how many groups, from the first, together have the same tokens on both sides, or 0."""
        lost = added = ""
        for size, group in enumerate(groups, 1):
            whole = groups[0][0].through(group[-1])
            if len(whole.old) > _LONGEST_SHUFFLE or len(whole.new) > _LONGEST_SHUFFLE:
                break
            for hole in group:
                lost += f" {self._old.key_of(hole.old)}"
                added += f" {self._new.key_of(hole.new)}"
            if whole.new and _have_same_tokens(lost, added) and has_words(lost):
                return size
        return 0

    def _classify_group(self, holes: list[Match]) -> list[Difference]:
        """Return a loss, an addition or an alteration, or a loss and an addition for unrelated texts."""
        hole = holes[0].through(holes[-1])
        old_text, new_text = self._old.key_of(hole.old), self._new.key_of(hole.new)
        lost, added = word_count(old_text), word_count(new_text)
        if not hole.new and (lost or self._old.is_line(hole.old)):
            return [self._loss(holes)]
        if not hole.old and (added or self._new.is_line(hole.new)):
            return [self._addition(holes)]
        if max(lost, added) <= _FEW_WORDS or self._is_altered(hole, old_text, new_text, added):
            return [self._alteration(holes)]
        # A cut may fall inside a word, and new text may be glued to one.
        if not added or (added == 1 and _is_an_end(new_text, old_text)):
            return [self._loss(holes)]
        if not lost or (lost == 1 and _is_an_end(old_text, new_text)):
            return [self._addition(holes)]
        losses = [Match(part.old, part.new[:0]) for part in holes]
        return [self._loss(losses), self._addition([Match(part.old[:0], part.new) for part in holes])]

    def _is_altered(self, hole: Match, old_text: str, new_text: str, added: int) -> bool:
        """Whether the new text is a damaged form of the old, and not other text in its place."""
        garbled = len(_MOJIBAKE.findall(self._new.text_of(hole.new)))
        if _CHARS_PER_MOJIBAKE * garbled > len(new_text) or not new_text.strip("? \n"):
            return True
        zone = self._zone(hole)
        if zone and zone != "table text" and zone == self._zone(Match(hole.old[:0], hole.new)):
            return True
        if zone == "formula" and len(hole.old) == 1 and added < _WORDS_OF_A_FORMULA:
            return True
        shorter, longer = sorted((len(old_text), len(new_text)))
        old_start, new_start = (
            without_white_space(old_text[:_LIKENESS_CHARS]),
            without_white_space(new_text[:_LIKENESS_CHARS]),
        )
        return (
            _MOST_LENGTH_RATIO * shorter > longer
            and fuzz.ratio(old_start.lower(), new_start.lower()) >= _LEAST_LIKENESS
        )

    def _zone(self, hole: Match) -> str | None:
        """Return the noun for a change that lies wholly in front matter, code, formulas or a table, or else None."""
        flat, stretch = (self._old, hole.old) if hole.old else (self._new, hole.new)
        for name, noun in _ZONES.items():
            is_known = not self._old.is_plain or name == "front matter"
            if is_known and flat.marked(name, stretch) and is_covered(flat, (name,), stretch):
                return noun
        return None

    def _alteration(self, holes: list[Match]) -> Difference:
        hole = holes[0].through(holes[-1])
        old_text, new_text = self._old.text_of(hole.old), self._new.text_of(hole.new)
        zone = self._zone(hole)
        if zone == "formula" and not self._new.marked("formula", hole.new):
            return _difference("formula turned into text", holes)
        if zone:
            return _difference(f"{zone} changed", holes)
        if not old_text and not new_text.strip("| ") and (row := _typed_row(self._new, hole.new.start)):
            difference = _difference("text collapsed into a table row", holes)
            difference.values = row, ""
            return difference
        if _MOJIBAKE.search(new_text) and not _MOJIBAKE.search(old_text):
            return _difference("text garbled", holes)
        return _difference("text changed", holes)

    def _loss(self, holes: list[Match]) -> Difference:
        hole = holes[0].through(holes[-1])
        if self._detects_repeats and self._removed_repeats.is_repeat(hole.old):
            return _difference("repeat removed", holes)
        if zone := self._zone(hole):
            return _difference(f"{zone} lost", holes)
        return _difference("text lost", holes)

    def _addition(self, holes: list[Match]) -> Difference:
        hole = holes[0].through(holes[-1])
        if self._detects_repeats and self._added_repeats.is_repeat(hole.new):
            return _difference("text repeated", holes)
        if zone := self._zone(Match(hole.old[:0], hole.new)):
            return _difference(f"{zone} added", holes)
        if not has_words(self._new.key_of(hole.new)):
            return _difference("text added", holes)
        causes = {True: "text leaked", False: "text invented", None: "text added"}
        return _difference(causes[self._is_leak(self._new, hole.new)], holes)

    def classify_move(self, match: Match) -> Difference:
        """Return the difference for a stretch that is out of order."""
        opens_a_block = self._old.mark("code start", match.old.start) and self._new.mark("code start", match.new.start)
        cause = "code out of order" if self._zone(match) == "code" and not opens_a_block else "text out of order"
        return Difference(cause=cause, old=match.old, new=match.new, moved=[match.old])


def _difference(cause: str, holes: list[Match]) -> Difference:
    whole = holes[0].through(holes[-1])
    return Difference(cause=cause, old=whole.old, new=whole.new, holes=holes)


def _have_same_tokens(first: str, second: str) -> bool:
    if len(without_white_space(first)) != len(without_white_space(second)):
        return False
    return sorted(TOKEN.findall(first)) == sorted(TOKEN.findall(second))


def _is_an_end(part: str, text: str) -> bool:
    return text.startswith(part) or text.endswith(part)


def _typed_row(flat: Flat, position: int) -> str | None:
    """Return the line that a pipe at this position opens or closes, if it is a long row that belongs to no table."""
    if not flat.opens_line(position) and not flat.closes_line(position + 1):
        return None
    start, stop = flat.text.rfind(BREAK, 0, position) + 1, flat.text.find(BREAK, position)
    line = flat.text[start:] if stop < 0 else flat.text[start:stop]
    if len(line) > _LONG_ROW and line[0] == line[-1] == "|":
        return line
    return None
