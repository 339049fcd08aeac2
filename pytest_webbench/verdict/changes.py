"""Weighing the changes between a snapshot and an output by their faults against one judge.

Where the two differ, a fault that only the output has is damage, and one that only the snapshot has is a repair. A change
is a repair only if all of it is one.
"""

from collections.abc import Iterator, Sequence

from ..diff.causes import DOUBTFUL_CAUSES
from ..diff.model import Difference
from ..diff.ranges import at
from ..faults.model import Certainty, marks_on
from .images import ImageWeigher
from .layout import LayoutWeigher
from .markup import MarkupWeigher
from .notes import Weight
from .order import MoveWeigher
from .pair import OutputPair, WeighedChange
from .spliced import spliced_faults
from .text import TextWeigher


class ChangeWeigher:
    def __init__(self, pair: OutputPair) -> None:
        self.pair, self.judge, self.old, self.new = pair, pair.judge, pair.old, pair.new
        self.images = ImageWeigher(pair)
        self._text = TextWeigher(pair)
        self._markup = MarkupWeigher(pair, self._text)
        self._moves = MoveWeigher(pair, self._text, self._markup)
        self._layout = LayoutWeigher(pair, self._text, self._markup) if self.judge.has_boxes else None

    def weigh(self, change: Difference) -> list[WeighedChange]:
        """Weigh a change, or each of its parts."""
        if change.cause in DOUBTFUL_CAUSES:
            return [WeighedChange(change, Weight.UNJUDGED)]
        if change.images:
            return [self.images.weigh(change)]
        if self._layout and (weighed := self._layout.weigh(change)):
            return weighed
        if change.moved:
            return [self._moves.weigh(change)]
        if change.markup_changes:
            return self._markup.weigh_in_parts(change)
        return self._text.weigh(change)

    def merged(self, weighed: list[WeighedChange]) -> list[WeighedChange]:
        """Return changes with those made one that are of one fault of layout."""
        return self._layout.merged(weighed) if self._layout else weighed

    def faults_beside(self, weighed: Sequence[WeighedChange], *, is_exact: bool) -> Iterator[WeighedChange]:
        """Yield the output's new faults that none of these changes shows, each as damage of its own.

        A mended word may have lost its link, and a removed advert may have taken a break with it. Unless `is_exact`, the
        outputs differ by noise too, which these changes leave out.
        """
        changed = marks_on(stretch for part in weighed for stretch in self._in_output(part.change))
        shown = {fault for part in weighed for fault in part.new_faults}
        damaged = marks_on(part.change.new for part in weighed if part.weight == Weight.DAMAGE)
        has_disorder = any(part.layout_fault and part.weight == Weight.DAMAGE for part in weighed)
        for own in self._markup.new_faults:
            if own.fault.certainty < Certainty.LIKELY and (has_disorder or damaged.within(own.in_output)):
                continue  # such as a break between the rows of a flattened table
            if own.fault.difference not in shown and changed.within(own.in_output):
                shown.add(own.fault.difference)
                change = own.as_change_from(self.pair.change.old)
                yield WeighedChange(change, Weight.DAMAGE, own.in_judge, [own.fault.difference])
        if self._layout and is_exact:
            yield from self._layout.faults_beside(weighed)
        is_settled = any(part.weight == Weight.DAMAGE for part in weighed)
        if is_exact and not is_settled:
            yield from spliced_faults(self.pair)

    def _in_output(self, change: Difference) -> Iterator[range]:
        """Yield the output's stretches that a change touches, each with the character on either side."""
        stretches = [hole.new for hole in change.holes] + [markup.new for markup in change.markup_changes]
        stretches += (part.new for stretch in change.moved for part in self.pair.forward.within(stretch))
        for stretch in stretches or [change.new]:
            yield range(stretch.start - 1, self.pair.change.new.next_character(stretch.stop) + 1)
        for merged in change.parts:
            yield from self._in_output(merged)

    def stretches_of(self, change: Difference) -> list[range]:
        """Return where the judge has the text of a change."""
        parts = [part.new for stretch in change.lost or [change.old] for part in self.old.to_judge.within(stretch)]
        return parts or [part.new for stretch in change.added for part in self.new.to_judge.within(stretch)]

    def stretch_of(self, change: Difference) -> range:
        """Return where the judge has the text of a change, or else the text before it."""
        parts = self.stretches_of(change)
        if not parts and change.markup_changes:  # both outputs have the text, but only one's copy may be aligned
            parts = [part.new for part in self.new.to_judge.within(change.new)]
        if parts:
            return max(parts, key=len)
        before, _ = self.old.to_judge.neighbours(change.old.start, 0)
        return at(max(0, before - 1))
