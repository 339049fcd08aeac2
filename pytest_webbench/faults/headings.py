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
    """Yield a fault for each heading that is above the one that it stands under. One on the same level is a minor fault."""
    parents: list[_Heading] = []
    for heading in _kept_headings(source, output, to_output):
        while parents and parents[-1].rank >= heading.rank:
            parents.pop()
        if parents and heading.level <= parents[-1].level and heading.level < _DEEPEST_LEVEL:
            parent = parents[-1]
            changes = [heading.change_to(parent.level + 1), parent.change_to(max(1, heading.level - 1))]
            old, new = heading.text
            words = word_count(source.flat.key_of(old))
            difference = Difference(
                cause="heading level changed", old=old, new=new, markup_changes=changes, words=words
            )
            yield Fault(difference, Certainty.SURE if heading.level < parent.level else Certainty.MINOR)
        parents.append(heading)


def _kept_headings(source: SourceText, output: Flat, to_output: PositionMap) -> Iterator[_Heading]:
    flat = source.flat
    for stretch, rank in marked_parts(flat.marks["heading"], flat.whole) if "heading" in flat.marks else ():
        kept = max(to_output.within(stretch), key=lambda match: len(match.old), default=None)
        if kept and not source.roles.at(stretch.start) and (level := output.mark("heading", kept.new.start)):
            yield _Heading(kept, rank, level)
