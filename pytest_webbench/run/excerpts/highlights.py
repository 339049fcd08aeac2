"""Where each finding stands in the two documents of a diff."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...diff import Comparison
from ...diff.differences import SPACING, Difference
from ...verdict.notes import EMPTIED, Note, TracedNote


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
            _mark_both(highlights, note.difference, finding)
        elif changes := blamed.get(note.difference):
            for change in changes:
                _mark_both(highlights, change, finding)
        else:
            _mark_the_output(highlights.new, note.difference, finding)
    return highlights


def _mark_both(highlights: Highlights, difference: Difference, finding: int) -> None:
    old, new = highlights
    if difference.images:
        old.add_image(difference.images[0], finding)
        new.add_image(difference.images[1], finding)
    old.add(difference.lost, finding, is_own=True)
    new.add(difference.added, finding, is_own=True)
    is_told = bool(difference.images or difference.holes)
    if difference.moved or difference.facts or not is_told:
        is_markup = bool(difference.facts) and difference.facts[0].name != SPACING and not difference.moved
        old.add(filter(None, difference.moved or [difference.old]), finding, is_own=not is_markup)
        if difference.new or not difference.old:
            new.add([difference.new], finding, is_own=not is_markup)


def _mark_the_output(output: Marked, difference: Difference, finding: int) -> None:
    """Every comparison has the output as its new side."""
    if difference.images and difference.images[1] is not None:
        output.add_image(difference.images[1], finding)
    else:
        output.add(difference.added or [difference.new], finding, is_own=False)
