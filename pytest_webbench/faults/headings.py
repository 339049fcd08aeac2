"""The headings that an output does not put below a higher one, where a source knows only which of two is higher."""

from collections.abc import Iterator
from typing import NamedTuple

from ..diff.characters import word_count
from ..diff.flat import Flat
from ..diff.model import Difference, MarkupChange
from ..diff.ranges import Match, PositionMap
from ..sources.model import SourceText
from .model import Certainty, Fault, marked_parts

_DEEPEST_LEVEL = 6  # of Markdown and HTML


class _Heading(NamedTuple):
    text: Match
    rank: int  # in the source
    level: int  # in the output

    def change_to(self, level: int) -> MarkupChange:
        return MarkupChange("heading", *self.text, level, self.level)


def level_faults(source: SourceText, output: Flat, to_output: PositionMap) -> Iterator[Fault]:
    """Yield a fault for each heading on the wrong side of the one that it stands under, or of the one just before it."""
    parents: list[_Heading] = []
    for heading in _kept_headings(source, output, to_output):
        previous = parents[-1] if parents else None
        while parents and parents[-1].rank >= heading.rank:
            parents.pop()
        if parents and heading.level <= parents[-1].level and heading.level < _DEEPEST_LEVEL:
            yield _fault(source, heading, parents[-1])
        elif previous and previous.rank > heading.rank and previous.level < heading.level:
            yield _fault(source, heading, previous)
        parents.append(heading)


def _fault(source: SourceText, heading: _Heading, other: _Heading) -> Fault:
    """Return the fault of two headings, either of which may have the wrong level. It is minor if they have the same."""
    step = 1 if heading.rank > other.rank else -1
    changes = [heading.change_to(max(1, other.level + step)), other.change_to(max(1, heading.level - step))]
    old, new = heading.text
    difference = Difference(cause="heading level changed", old=old, new=new, markup_changes=changes)
    difference.words = word_count(source.flat.key_of(old))
    difference.values = "lower" if step > 0 else "higher", source.flat.text_of(other.text.old)
    return Fault(difference, Certainty.MINOR if heading.level == other.level else Certainty.SURE)


def _kept_headings(source: SourceText, output: Flat, to_output: PositionMap) -> Iterator[_Heading]:
    flat = source.flat
    for stretch, rank in marked_parts(flat.marks["heading"], flat.whole) if "heading" in flat.marks else ():
        kept = max(to_output.within(stretch), key=lambda match: len(match.old), default=None)
        if kept and not source.roles.at(stretch.start) and (level := output.mark("heading", kept.new.start)):
            yield _Heading(kept, rank, level)
