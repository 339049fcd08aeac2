"""Where each finding stands in the two documents of a diff."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...diff import Comparison
from ...diff.differences import SPACING, Difference, Fact
from ...diff.ranges import Match
from ...verdict.notes import EMPTIED, Note, TracedNote

_LONGEST_WORD = 20  # characters that are marked on each side of a gap


class Highlight(NamedTuple):
    stretch: range  # empty where something is missing
    finding: int | None
    is_own: bool  # whether the other document lacks this text here, and not only its markup


@dataclass
class Marked:
    """One document's share of the findings."""

    text: list[Highlight] = field(default_factory=list)
    images: dict[int, list[int]] = field(default_factory=dict)  # the findings, by the index of the image

    def add(self, stretches: Iterable[range], finding: int, *, is_own: bool) -> None:
        self.text += (Highlight(stretch, finding, is_own) for stretch in stretches)

    def add_image(self, index: int | None, finding: int) -> None:
        if index is not None:
            self.images.setdefault(index, []).append(finding)


class Highlights(NamedTuple):
    old: Marked
    new: Marked


def highlights_of(notes: list[Note], shown: Comparison, blamed: Mapping[Difference, list[Difference]]) -> Highlights:
    """`blamed` leads from a difference of another comparison to those of `shown` that caused it."""
    highlights = Highlights(Marked(), Marked())
    for finding, note in enumerate(notes):
        if note.cause == EMPTIED:
            highlights.old.add([shown.old.whole], finding, is_own=False)
        if not isinstance(note, TracedNote):
            continue
        if note.comparison is shown:
            _mark_both(highlights, shown, note.difference, finding)
        elif changes := blamed.get(note.difference):
            for change in changes:
                _mark_both(highlights, shown, change, finding)
        else:
            _mark_the_output(highlights.new, note.difference, finding)
    return highlights


def _mark_both(highlights: Highlights, shown: Comparison, difference: Difference, finding: int) -> None:
    old, new = highlights
    if difference.images:
        old.add_image(difference.images[0], finding)
        new.add_image(difference.images[1], finding)
    old.add(difference.lost, finding, is_own=True)
    new.add(difference.added, finding, is_own=True)
    if difference.facts and all(fact.name == SPACING for fact in difference.facts):
        for fact in difference.facts:
            words = _words_at_a_gap(shown, fact)
            old.add([words.old], finding, is_own=True)
            new.add([words.new], finding, is_own=True)
    elif difference.moved or difference.facts or not (difference.images or difference.holes):
        is_own = bool(difference.moved) or not difference.facts
        old.add(filter(None, difference.moved or [difference.old]), finding, is_own=is_own)
        if difference.new or not difference.old:
            new.add([difference.new], finding, is_own=is_own)


def _words_at_a_gap(shown: Comparison, fact: Fact) -> Match:
    """The same characters on both sides, such as `six- year` and `six-year`. The fact stands after the gap."""
    sides = (shown.old, fact.old.start), (shown.new, fact.new.start)
    before = after = _LONGEST_WORD
    for flat, position in sides:
        gap_start = position - len(flat.gap_before(position))
        before = _word_size(flat.text[max(0, gap_start - before) : gap_start][::-1])
        after = _word_size(flat.text[position : position + after])
    old, new = (range(position - len(flat.gap_before(position)) - before, position + after) for flat, position in sides)
    return Match(old, new)


def _word_size(text: str) -> int:
    """Of the first word of a text."""
    return next((index for index, character in enumerate(text) if character.isspace()), len(text))


def _mark_the_output(output: Marked, difference: Difference, finding: int) -> None:
    """Every comparison has the output as its new side."""
    if difference.images and difference.images[1] is not None:
        output.add_image(difference.images[1], finding)
    else:
        output.add(difference.added or [difference.new], finding, is_own=False)
