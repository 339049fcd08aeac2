"""A reference or a source, asked about one change at a time."""

from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import chain

from msgspec.structs import replace

from ..diff import KINDS, Comparison, Kind
from ..diff.causes import TEXT_KINDS
from ..diff.model import SPACING, Difference, MarkupChange
from ..diff.ranges import Match
from .answers import Answer
from .faults import Faults
from .harm import Harm
from .images import ImageFaults
from .relapses import Relapses


@cache
def kinds_judged(format: str, covers: str) -> tuple[Kind, ...]:
    """What a reference can say something about."""
    if covers == "tables":
        return ("tables",)
    if format == "text":
        return TEXT_KINDS
    if covers == "all but links":
        return tuple(kind for kind in KINDS if kind != "links")
    return KINDS


class Judge:
    """`before` and `after` lead from the judge to the snapshot and to the output; `change` from the one to the other."""

    def __init__(self, before: Comparison, after: Comparison, change: Comparison) -> None:
        self.after, self._change = after, change
        self._kept = change.alignment.forward
        self._before, self._after = Faults(before, self._is_blind), Faults(after, self._is_blind)
        self._harm = Harm(self._before, self._after, self._kept, change.alignment.backward, self._fixes_order)
        self._undoing = Harm(self._after, self._before, change.alignment.backward, self._kept, self._fixes_order)

    def _is_blind(self, fault: Difference, fact: MarkupChange) -> bool:
        return False

    def _fixes_order(self, first: int, second: int) -> bool:
        return True

    def relapses(self) -> Iterator[Difference]:
        """The output's new faults that no change shows."""
        return Relapses(self._before, self._after, self._change).find()

    @cached_property
    def _images(self) -> tuple[ImageFaults, ImageFaults]:
        return ImageFaults(self._before.comparison), ImageFaults(self._after.comparison)

    def _ask(self, change: Difference) -> Answer | None:
        """Damage if the change does any harm; a repair if undoing it would."""
        harm = self._harm
        blamed = list(chain(*map(harm.to_fact, change.markup_changes), harm.to_order(change)))
        if change.holes or change.moved:
            blamed += harm.to_text(change)
        if change.images:
            blamed += self._images[0].harm(self._images[1], change)
        if blamed:
            return Answer("damage", list(dict.fromkeys(filter(None, blamed))))
        if self._would_harm(self._undone(change)) and not (change.holes and harm.falls_short(change)):
            return Answer("repair")
        return None

    def _would_harm(self, undone: Difference) -> bool:
        if undone.images:
            return bool(list(self._images[1].harm(self._images[0], undone)))
        repaired = 0  # characters. The judge must have at least half of the text whose markup has changed.
        for fact in undone.markup_changes:
            if list(self._undoing.to_fact(fact)):
                repaired += sum(len(part.old) for part in self._after.alignment.backward.within(fact.old))
        if repaired and 2 * repaired >= sum(len(fact.old) for fact in undone.markup_changes):
            return True
        if not undone.holes and not undone.moved:
            return False
        return bool(list(chain(self._undoing.to_text(undone), self._undoing.to_order(undone))))

    def _undone(self, change: Difference) -> Difference:
        return replace(
            change,
            old=change.new,
            new=change.old,
            holes=list(map(Match.swapped, change.holes)),
            markup_changes=list(map(MarkupChange.swapped, change.markup_changes)),
            moved=[part.new for stretch in change.moved for part in self._kept.within(stretch)],
            images=change.images and change.images[::-1],
        )


class ReferenceJudge(Judge):
    """It knows what belongs in the output, within the `kinds` that it can speak of."""

    def __init__(self, before: Comparison, after: Comparison, change: Comparison, kinds: Collection[Kind]) -> None:
        super().__init__(before, after, change)
        self._kinds = kinds

    def answer(self, change: Difference) -> Answer | None:
        """None leaves the change to the source."""
        if change.kind not in self._kinds:
            # Plain text knows nothing of tables or code, but it knows their words.
            knows_words = "omission" in self._kinds
            spacing = [fact for fact in change.markup_changes if fact.name == SPACING]
            return self._ask(replace(change, markup_changes=spacing, images=None)) if knows_words else None
        if not self.after.differences and self._before.comparison.differences:
            return Answer("repair")
        if answer := self._ask(change):
            return answer
        if change.images or any(self._before.alignment.backward.within(change.old)):
            return Answer("unjudged")
        return None

    def relapses(self) -> Iterator[Difference]:
        """An image may also have come or gone with the text around it."""
        yield from super().relapses()
        if "links" in self._kinds:
            for change in self._change.images.unpaired():
                yield from filter(None, self._images[0].harm(self._images[1], change))
