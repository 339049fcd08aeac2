"""Whether a change takes an output away from its judge.

The same question, asked of the change in reverse, says whether it is a repair. Each method gives the faults of the later
output that the change is to blame for; None stands for harm that no single one of them shows.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from ..diff.characters import TOKEN
from ..diff.classify.gaps import has_image, is_beside_display
from ..diff.flat import Flat
from ..diff.model import COLUMN, TABLE_PROPERTIES, Difference, MarkupChange
from ..diff.ranges import PositionMap, overlap
from .faults import GAPS, TEXT, Faults
from .order import Disorder, FixesOrder

Blame = Iterator[Difference | None]

_TELLING_TOKENS = 4  # fewer, inside a longer change, may have twins by chance


class _Twins:
    """Tokens that both outputs have, and that only the later one is blamed for.

    Of two copies of a passage, each comparison may take a different one for the lost or the added one.
    """

    def __init__(self) -> None:
        self._tokens: Counter[str] = Counter()
        self._faults: dict[str, Difference] = {}

    def add(self, text: str, fault: Difference) -> None:
        tokens = TOKEN.findall(text)
        self._tokens.update(tokens)
        self._faults.update(dict.fromkeys(tokens, fault))

    def blame(self, faults: Faults, stretches: list[range]) -> Blame:
        """For each sentence in these stretches of an output that passes for right, and has a twin that does not."""
        output = faults.output
        for stretch in stretches:
            for right in faults.alignment.backward.within(stretch):
                for sentence in output.sentences_in(right.old):
                    tokens = Counter(TOKEN.findall(output.key_of(sentence)))
                    is_telling = tokens.total() >= _TELLING_TOKENS or sentence == stretch or output.is_line(sentence)
                    if is_telling and all(self._tokens[token] >= number for token, number in tokens.items()):
                        yield self._faults[max(tokens, key=len)]


class Harm:
    """`kept` leads from the earlier output to the later one, and `kept_back` the other way."""

    def __init__(
        self, before: Faults, after: Faults, kept: PositionMap, kept_back: PositionMap, fixes_order: FixesOrder
    ) -> None:
        self._fixes_order = fixes_order
        self._before, self._after, self._kept, self._kept_back = before, after, kept, kept_back

    def to_text(self, change: Difference) -> Blame:
        """Right text is gone, or there is more that does not belong."""
        before, after = self._before, self._after
        gone = change.lost
        if change.cell:  # a row that has moved may look like a changed one to the judge
            gone += change.moved
        elif change.kind == "order" and change.holes:  # of two swapped words, the judge may miss either
            gone = [change.old]
        yield from self._spoiled(gone)
        if change.cell:
            yield from self._spoiled(gone, COLUMN)
        if change.lost:
            yield from self._lost_twins.blame(before, change.lost)
        old_surplus, new_surplus = _surplus(before, change.lost), _surplus(after, change.added)
        if len(new_surplus) > len(old_surplus) or any(_is_all_new(fault, change) for fault in new_surplus):
            yield from new_surplus
        if change.added:
            yield from self._added_twins.blame(after, change.added)

    def falls_short(self, change: Difference) -> bool:
        """Whether a change brings other wrong text, or only drops what stood in for text that is still missing."""
        if change.added:
            return bool(_surplus(self._after, change.added))
        stood_for = {stretch for fault in _surplus(self._before, change.lost) for stretch in fault.lost}
        return any(any(self._after.located(TEXT, stretch)) for stretch in stood_for)

    def _spoiled(self, gone: Iterable[range], aspect: str = TEXT) -> Blame:
        for stretch in gone:
            for part in self._before.text_to_judge.within(stretch):
                yield from self._after.worse_than(self._before, aspect, part.new)

    @cached_property
    def _lost_twins(self) -> _Twins:
        twins = _Twins()
        for lost, fault in self._after.located(TEXT, self._after.judge.whole):
            for was_right in self._before.alignment.forward.within(lost):
                for kept in self._kept.within(was_right.new):
                    twins.add(self._before.output.key_of(kept.old), fault)
        return twins

    @cached_property
    def _added_twins(self) -> _Twins:
        twins = _Twins()
        for start, stop, fault in self._after.surplus.stretches:
            earlier = self._kept_back.position(start)
            if earlier is not None and self._before.alignment.backward.position(earlier) is not None:
                twins.add(self._after.output.key[start:stop], fault)
        return twins

    def to_fact(self, fact: MarkupChange) -> Blame:
        """Markup or white space was nearer to the judge's than it is now."""
        if fact.name in GAPS:
            yield from self._to_gap(fact)
            return
        for part in self._before.alignment.backward.within(fact.old):
            yield from self._after.worse_than(self._before, fact.name, part.new)
        if fact.name in TABLE_PROPERTIES:  # the judge may see the same as cells that are out of place
            yield from self._spoiled([fact.old])

    def _to_gap(self, fact: MarkupChange) -> Blame:
        """The judge's own gap is looked at, since it has no fault there where both outputs lack the text in between."""
        judge, to_judge, gap = self._before.judge, self._before.alignment.backward, GAPS[fact.name]
        previous = to_judge.position(fact.old.start - len(fact.old_value) - 1)
        place = to_judge.position(fact.old.start)
        if previous is None or place is None or place <= previous:
            return
        has_gap = bool(gap.search(judge.text, previous + 1, place))
        if not has_gap and _may_show_a_gap(judge, range(previous + 1, place)):
            return
        if has_gap == bool(gap.search(fact.old_value)):
            yield None
            yield from self._after.worse_than(self._before, fact.name, range(place, place + 1))

    @cached_property
    def _disorder(self) -> Disorder:
        return Disorder(self._before, self._after, self._kept, self._fixes_order)

    def to_order(self, change: Difference) -> Blame:
        """Two pieces of the judge's text were in order, and no longer are."""
        if any(map(self._disorder.touches, change.moved)):
            yield None
            yield from self._disorder.faults


def _surplus(faults: Faults, stretches: list[range]) -> list[Difference]:
    """For each token in these stretches that does not belong, its fault."""
    return [fault for stretch in stretches for _, _, fault in faults.surplus.within(stretch)]


def _is_all_new(fault: Difference, change: Difference) -> bool:
    """Whether it is an addition of its own, and not a changed word in one that the earlier output had too."""
    return not fault.lost and overlap(fault.new, change.new) == fault.new


def _may_show_a_gap(judge: Flat, gap: range) -> bool:
    """Where the judge has no white space: an image or a formula may part the two sides, and so may a page's styles."""
    return (
        judge.are_in_different_elements(gap.start - 1, gap.stop)
        or has_image(judge, gap)
        or is_beside_display(judge, gap)
    )
