"""A reference or a source, asked about one change at a time."""

from collections.abc import Collection
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from ..diff import KINDS, Comparison, Kind
from ..diff.causes import TEXT_KINDS
from ..diff.differences import SPACING, Difference, Fact
from ..diff.ranges import Match
from .faults import Faults
from .harm import Harm
from .images import ImageFaults
from .notes import Weight


class Answer(NamedTuple):
    """`faults` are the differences from the reference that a damaging change is to blame for."""

    weight: Weight
    faults: Collection[Difference] = ()


def kinds_judged(format: str, covers: str) -> tuple[Kind, ...]:
    """What a reference can say something about."""
    if covers == "tables":
        return ("tables",)
    if format == "text":
        return TEXT_KINDS
    if covers == "all but links":
        return tuple(kind for kind in KINDS if kind != "links")
    return KINDS


class _Judge:
    """`before` and `after` lead from the judge to the snapshot and to the output; `change` from the one to the other."""

    def __init__(self, before: Comparison, after: Comparison, change: Comparison) -> None:
        self.comparisons = before, after
        self._kept = change.alignment.forward
        self._before, self._after = Faults(before), Faults(after)
        self._harm = Harm(self._before, self._after, self._kept, change.alignment.backward)
        self._undoing = Harm(self._after, self._before, change.alignment.backward, self._kept)

    @cached_property
    def _images(self) -> tuple[ImageFaults, ImageFaults]:
        return ImageFaults(self._before.comparison), ImageFaults(self._after.comparison)

    def _ask(self, change: Difference) -> Answer | None:
        """Damage if the change does any harm; a repair if undoing it would."""
        harm = self._harm
        blamed = list(chain(*map(harm.to_fact, change.facts), harm.to_order(change)))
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
        repaired = sum(len(fact.old) for fact in undone.facts if list(self._undoing.to_fact(fact)))
        if repaired and 2 * repaired >= sum(len(fact.old) for fact in undone.facts):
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
            facts=list(map(Fact.swapped, change.facts)),
            moved=[part.new for stretch in change.moved for part in self._kept.within(stretch)],
            images=change.images and change.images[::-1],
        )


class ReferenceJudge(_Judge):
    """It knows what belongs in the output, within the `kinds` that it can speak of."""

    def __init__(self, before: Comparison, after: Comparison, change: Comparison, kinds: Collection[Kind]) -> None:
        super().__init__(before, after, change)
        self._kinds = kinds

    def answer(self, change: Difference) -> Answer | None:
        """None leaves the change to the source."""
        if change.kind not in self._kinds:
            # Plain text knows nothing of tables or code, but it knows their words.
            knows_words = "omission" in self._kinds
            spacing = [fact for fact in change.facts if fact.name == SPACING]
            return self._ask(replace(change, facts=spacing, images=None)) if knows_words else None
        if answer := self._ask(change):
            return answer
        if change.images or any(self._before.alignment.backward.within(change.old)):
            return Answer("unjudged")
        return None


class SourceJudge(_Judge):
    """A page shows how its text is marked up. Which of its text and images is content, it cannot say."""

    @staticmethod
    def can_speak_of(change: Difference) -> bool:
        is_added_image = change.images is not None and change.images[0] is None
        return bool(change.facts or _only_rearranges_cells(change) or (change.images and not is_added_image))

    def answer(self, change: Difference) -> Answer | None:
        if not _only_rearranges_cells(change):
            change = replace(change, holes=[], moved=())
        answer = self._ask(change)
        is_lost_image = change.images is not None and change.images[1] is None
        if not answer or (is_lost_image and answer.weight == "repair"):  # scripts may have put it on the page
            return None
        return Answer(answer.weight)


def _only_rearranges_cells(change: Difference) -> bool:
    return bool(change.cell and change.moved) or change.cause == "table cells out of place"
