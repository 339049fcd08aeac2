"""A fault, and all the faults of one output by their positions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Any

from ..diff import Comparison
from ..diff.characters import IS_RIGHT_TO_LEFT, word_count
from ..diff.flat import NO_MARKS, Flat, Marks
from ..diff.model import SPACING, Difference, MarkupChange
from ..diff.ranges import Match, PositionMap, uncovered_parts
from ..sources.model import SourceText
from ..sources.pdf_text import CellPair
from .misspellings import nearly_right_text

MOST_STOOD_FOR = 8  # unchecked text may stand for so many times its own size of the judge's
_LEAST_SHARED = 0.1  # of the shorter of a judge and an output
HEADING_NUMBER, ITEM_NUMBER = "heading number", "typed item number"  # the names of changes to automatic numbers


class Aspect(StrEnum):
    TEXT = "text"
    ORDER = "order"
    TABLE = "table"
    HEADING = "heading"
    MARKUP = "markup"


class Certainty(IntEnum):
    """How sure a judge is of a fault, and what follows. A new fault is damage at any certainty."""

    POSSIBLE = 1  # a weak sign: it is neither listed nor scored, and its mending is unjudged
    MINOR = 2  # sure, but in markup or order outside the content: not listed or scored, and its mending is a repair
    LIKELY = 3  # listed and scored, but its mending is unjudged
    SURE = 4

    @property
    def can_be_mended(self) -> bool:
        return self in (Certainty.MINOR, Certainty.SURE)


@dataclass(eq=False)
class Fault:
    """One thing that is wrong with an output. Its difference leads from the judge to the output."""

    difference: Difference
    certainty: Certainty = Certainty.SURE
    is_by_count: bool = False  # the output lacks such words, but the alignment cannot tell which copies

    @property
    def aspect(self) -> Aspect:
        difference = self.difference
        if difference.moved:
            return Aspect.TABLE if difference.kind == "tables" else Aspect.ORDER
        if difference.images:
            return Aspect.MARKUP
        if not difference.markup_changes or difference.markup_changes[0].name == SPACING:
            return Aspect.TEXT
        if difference.kind == "tables":
            return Aspect.TABLE
        if difference.markup_changes[0].name.startswith("heading"):
            return Aspect.HEADING
        return Aspect.MARKUP


def aligned_text(comparison: Comparison) -> list[Match]:
    """Return the text that both sides of a comparison have. What is only spelt otherwise counts by its start."""
    alignment = comparison.alignment
    respelt = [Match.of(hole.old.start, hole.new.start) for hole in alignment.respellings if all(hole)]
    return [*alignment.matches, *respelt]


def marks_of(stretches: Iterable[tuple[range, object]]) -> Marks:
    """Return marks with these values, from stretches in any order."""
    return Marks.of([(stretch.start, stretch.stop, value) for stretch, value in stretches if stretch])


def marks_on(stretches: Iterable[range]) -> Marks:
    """Return marks without values, from stretches in any order."""
    return marks_of((stretch, True) for stretch in stretches)


def marked_parts(marks: Marks, stretch: range) -> Iterator[tuple[range, Any]]:
    """Yield each part of a stretch that has a mark, with the mark's value."""
    for start, stop, value in marks.within(stretch):
        yield stretch[start:stop], value


def unmarked_parts(marks: Marks, stretch: range) -> Iterable[range]:
    """Return the parts of a stretch that have no mark."""
    return uncovered_parts(stretch, (part for part, _ in marked_parts(marks, stretch)))


@dataclass(eq=False)
class Faults:
    """All that a judge says of one output. Two outputs' faults are in the same coordinates, the judge's."""

    judge: SourceText
    comparison: Comparison  # from the judge to the output
    all: Sequence[Fault]
    matches: Sequence[Match]  # the judge's text that the output has, and where
    unchecked: Sequence[range] = ()  # the output's text of which the judge can say nothing
    lacking_words: Counter[str] = field(default_factory=Counter)  # of the content, wherever the output may put them
    is_search_cut_short: bool = False  # by its budget, so that the unchecked text may be faulty
    cell_pairs: dict[CellPair, Fault | None] = field(default_factory=dict)  # a PDF's neighbours that the output has
    typed_numbers: Marks = (
        NO_MARKS  # the output's text for automatic numbers, with their paragraphs' starts in the judge
    )

    @property
    def output(self) -> Flat:
        return self.comparison.new

    @property
    def listed(self) -> list[Fault]:
        """The faults that are more than a weak sign."""
        return [fault for fault in self.all if fault.certainty >= Certainty.LIKELY]

    @property
    def is_related(self) -> bool:
        """Whether the output has enough of the judge's text for the two to be of one document.

        They are not if scripts fill the page, or if the extractor reads a scan that has a stamp as its only text.
        """
        judge = self.judge.flat
        if IS_RIGHT_TO_LEFT.search(judge.text):  # a text layer may have it in either direction
            return True
        shared = sum(len(match.old) for match in self.matches)
        return shared >= _LEAST_SHARED * min(len(judge.text), len(self.output.text))

    @cached_property
    def kept_content_words(self) -> int:
        """How many words of the content the output has in their places."""
        kept = (match.old for stretch in self.judge.content for match in self.to_output.within(stretch))
        return word_count(" ".join(map(self.judge.flat.key_of, kept)))

    @cached_property
    def to_output(self) -> PositionMap:
        return PositionMap(self.matches)

    @cached_property
    def to_judge(self) -> PositionMap:
        return PositionMap(map(Match.swapped, self.matches))

    @cached_property
    def missing(self) -> Marks:
        """The judge's text that is absent or wrong in the output, each stretch with its fault."""
        return marks_of((stretch, fault) for fault in self.all for stretch in fault.difference.lost)

    @cached_property
    def surplus(self) -> Marks:
        """The output's text that should not be there, each stretch with its fault and its hole."""
        return marks_of((hole.new, (fault, hole)) for fault in self.all for hole in fault.difference.holes)

    @cached_property
    def misspelt(self) -> PositionMap:
        """Leads from the judge to the letters that a misspelt or misplaced text of the output still has of it."""
        alignment = self.comparison.alignment
        return PositionMap(match for fault in self.all for match in nearly_right_text(alignment, fault.difference))

    @cached_property
    def from_misspelt(self) -> PositionMap:
        return PositionMap(map(Match.swapped, self.misspelt.matches))

    @cached_property
    def moved(self) -> Marks:
        """The judge's text that the output has out of order, each stretch with its fault."""
        return marks_of((stretch, fault) for fault in self.all for stretch in fault.difference.moved)

    @cached_property
    def markup_changes(self) -> list[tuple[MarkupChange, Fault]]:
        """Each place where markup or a gap is wrong, with its fault."""
        return [(change, fault) for fault in self.all for change in fault.difference.markup_changes]

    @cached_property
    def number_faults(self) -> dict[int, Fault]:
        """The faults of automatic numbers, by the starts of their paragraphs in the judge."""
        names = (HEADING_NUMBER, ITEM_NUMBER)
        return {change.old.start: fault for change, fault in self.markup_changes if change.name in names}

    @cached_property
    def _markup_by_name(self) -> dict[str, Marks]:
        by_name = defaultdict(list)
        for change, _ in self.markup_changes:
            by_name[change.name].append((change.old, change))
        return {name: marks_of(stretches) for name, stretches in by_name.items()}

    def has_in_place(self, stretch: range) -> bool:
        """Whether the output has a text of the judge together with the characters that the judge has on its sides."""
        flat = self.judge.flat
        start = max(0, flat.previous_character(stretch.start))
        stop = min(len(flat.text), flat.next_character(stretch.stop) + 1)
        first, last = self.to_output.position(start), self.to_output.position(stop - 1)
        if first is None or last is None:
            return False
        return self.output.key[first : last + 1].split() == flat.key[start:stop].split()

    def wrong_markup(self, name: str) -> Marks:
        """Return the judge's text on which this markup or gap is wrong, each stretch with its change."""
        return self._markup_by_name.get(name, NO_MARKS)
