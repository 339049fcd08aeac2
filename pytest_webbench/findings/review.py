"""An output weighed against its reference and its snapshot: what is newly wrong, and what else changed."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable
from functools import cached_property
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from ..document import Document
from .comparison import Comparison
from .images import IMAGE
from .markup import PARENTS, SPACING
from .model import KINDS, Difference, Fact, Finding, Kind
from .stream import is_word
from .tables import SHAPE
from .witness import Weight, Witness


def _key(fact: Fact) -> tuple[str, int, Hashable]:
    return fact.name, fact.a, fact.detail


def _touch(first: range, second: range) -> bool:
    return first.start <= second.stop and second.start <= first.stop


class _Faults:
    """What a comparison with the reference found wrong."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, differences = comparison, comparison.all_differences
        self.lost = {index: it for it in differences for index in it.lost}
        self.facts = {_key(fact): fact.actual for it in differences for fact in it.facts}
        self.added = {index: it for it in differences for index in it.added}
        self.additions = [it for it in differences if it.added]
        self.size = len(self.lost) + len(self.added) + len(self.facts) + sum(len(it.moved) for it in differences)

    @cached_property
    def extra(self) -> Counter[str]:
        return Counter(self.comparison.b.tokens[index] for index in self.added)

    def cost(self, fault: Difference) -> int:
        """In characters. Text that is nothing like what it replaces counts in full, beside what was lost."""
        sides = ((self.comparison.a, fault.lost), (self.comparison.b, fault.added))
        wanted, found = ("".join(side.tokens[index] for index in indexes[:500]).casefold() for side, indexes in sides)
        distance = Levenshtein.distance(wanted, found)
        return distance if 2 * distance <= len(wanted) else len(wanted) + len(found)


class Review:
    """`judged` are the kinds that the reference speaks of. Kinds in `skipped` count for nothing."""

    def __init__(
        self,
        reference: Document | None,
        snapshot: Document,
        output: Document,
        current: Comparison | None,
        *,
        judged: Collection[Kind],
        skipped: Collection[str],
        base_url: str,
        page: Callable[[], Document | None],
        source: Callable[[], str | None],
    ) -> None:
        self._snapshot, self._output, self._page, self._base_url = snapshot, output, page, base_url
        self._judged = judged if current else ()
        kinds = [kind for kind in KINDS if kind not in skipped]
        self.change = Comparison(snapshot, output, kinds=kinds, base_url=base_url, source=source)
        self._current = current
        self._previous = reference and Comparison(
            reference, snapshot, kinds=[it for it in kinds if it in judged], base_url=base_url
        )

    @cached_property
    def _before(self) -> _Faults:
        assert self._previous
        return _Faults(self._previous)

    @cached_property
    def _after(self) -> _Faults:
        assert self._current
        return _Faults(self._current)

    def is_new(self, fault: Difference) -> bool:
        """Whether the snapshot had right some part of what this finding says is wrong."""
        tests = (self._loses, self._has_grown, self._adds, self._disorders)
        return bool(self.change.all_differences) and (
            any(test(fault) for test in tests) or any(map(self._breaks, fault.facts))
        )

    @cached_property
    def _gone(self) -> set[str]:
        """The tokens that the snapshot has and the output lacks, or has elsewhere."""
        return {self.change.a.tokens[index] for it in self.change.all_differences for index in (*it.lost, *it.moved)}

    @cached_property
    def _fresh(self) -> set[int]:
        """The tokens that the output has and the snapshot lacks, but for those that were only spaced differently."""
        a, b = self.change.a.tokens, self.change.b.tokens
        changes = (
            it
            for it in self.change.all_differences
            if "".join(a[at] for at in it.lost) != "".join(b[at] for at in it.added)
        )
        return {index for change in changes for index in change.added}

    @cached_property
    def _fresh_tokens(self) -> Counter[str]:
        return Counter(self.change.b.tokens[index] for index in self._fresh)

    def _had_right(self, index: int) -> bool:
        return index not in self._before.lost

    def _lacked(self, name: str, index: int) -> bool:
        """Whether the snapshot had none of this markup where the reference has it."""
        return not self._before.facts.get((name, index, None), True)

    def _loses(self, fault: Difference) -> bool:
        # Asking the snapshot too keeps a different choice among equal words from passing for a loss.
        tokens, then = self._after.comparison.a.tokens, self._before.comparison.a_to_b
        lost = list(filter(self._had_right, fault.lost))
        if fault.finding.kind == "tables" and not all(self._lacked("table", index) for index in lost):
            return any(it.finding.kind == "tables" or it.lost for it in self.change.all_differences)
        return bool(self._gone) and any(tokens[index] in self._gone or then[index] < 0 for index in lost)

    def _has_grown(self, fault: Difference) -> bool:
        """Whether text that the snapshot had slightly wrong is now further from the reference."""
        earlier = {it for index in fault.lost if (it := self._before.lost.get(index))}
        if not any(it.added for it in earlier):
            return False
        later = {it for old in earlier for index in old.lost if (it := self._after.lost.get(index))}
        return sum(map(self._after.cost, later)) > sum(map(self._before.cost, earlier))

    @cached_property
    def _surplus(self) -> Counter[str]:
        """The tokens that do not belong, of which the output has more than the snapshot."""
        return (self._after.extra - self._before.extra) & self._fresh_tokens

    def _adds(self, fault: Difference) -> bool:
        reference, output, snapshot = self._after.comparison.a, self.change.b, self.change.a
        added = Counter(output.tokens[index] for index in fault.added)
        # Of two copies of a passage, each comparison may take a different one for the added one.
        fresh = {output.tokens[index] for index in fault.added if index in self._fresh}
        fresh = set(added) if added <= self._surplus else fresh
        nearby = [it for it in self._before.additions if _touch(it.a, fault.a)] if fresh else []
        if not fresh or added <= Counter(snapshot.tokens[index] for it in nearby for index in it.added):
            return False
        if fault.finding.cause == "table row repeated":  # the same row may have gained a column
            then, now = (
                sum(it.finding.cause == fault.finding.cause for it in side.additions)
                for side in (self._before, self._after)
            )
            return now > then
        if not fault.lost:  # unless it is the reference's own text, restored to the wrong place
            return len(fault.added) < 4 or f" {output.key(fault.b)} " not in self._still_lost
        if any(token[0].isdigit() for token in fresh - {reference.tokens[index] for index in fault.lost}):
            return True
        wanted, found = reference.raw(fault.a)[:2000], output.raw(fault.b)[:2000]
        was = snapshot.raw(nearby[0].b)[:2000] if len(nearby) == 1 and nearby[0].a == fault.a else ""
        distance = Levenshtein.distance(wanted, found)
        return distance >= Levenshtein.distance(wanted, was) or 2 * distance > len(wanted)

    @cached_property
    def _still_lost(self) -> str:
        tokens = self._before.comparison.a.tokens
        return f" {' '.join(tokens[index] for index in sorted(self._before.lost.keys() & self._after.lost))} "

    def _disorders(self, fault: Difference) -> bool:
        """Whether two tokens that the snapshot had in the right order no longer are."""
        if not fault.moved or not any(
            it.moved or it.finding.kind in ("order", "tables") for it in self.change.all_differences
        ):
            return False
        then, now = self._before.comparison.a_to_b, self._after.comparison.a_to_b
        moved = [index for index in self._landmarks if fault.moved[0] <= index <= fault.moved[-1]]
        moved = moved or [index for index in fault.moved if then[index] >= 0 <= now[index]][:1]
        return any(
            (first < other) == (then[first] < then[other]) != (now[first] < now[other])
            for first in moved[:50]
            for other in self._landmarks
            if other != first
        )

    @cached_property
    def _landmarks(self) -> list[int]:
        """One token for each stretch of the reference that is in one piece in both outputs."""
        then, now = self._before.comparison.a_to_b, self._after.comparison.a_to_b
        shared = [index for index, pair in enumerate(zip(then, now, strict=True)) if min(pair) >= 0]
        return shared[:1] + [y for x, y in pairwise(shared) if not y - x == then[y] - then[x] == now[y] - now[x]]

    def _breaks(self, fact: Fact) -> bool:
        if _key(fact) in self._before.facts:  # wrong then too, but it may at least have been there
            return bool(fact.expected and self._before.facts[_key(fact)] and not fact.actual)
        if fact.name == IMAGE:
            return any(other.name == IMAGE for it in self.change.all_differences for other in it.facts) or bool(
                self._gone
            )
        if fact.name == SHAPE:
            return self._had_right(fact.a) and not self._lacked("table", fact.a)
        # Where the snapshot lacked the text or its block, wrong markup on it now is a partial repair.
        index = self._before.comparison.a_to_b[fact.a]
        if index < 0:
            return self._had_right(fact.a) and fact.name != SPACING
        if fact.name == SPACING:
            return bool(self.change.a.spaced[index] == fact.expected) and self._had_right(fact.a - 1)
        return not self._lacked(PARENTS.get(fact.name, "table"), fact.a)

    @property
    def has_fewer_faults(self) -> bool:
        return bool(self._current) and len(self._after.comparison.differences) < len(
            self._before.comparison.differences
        )

    @cached_property
    def weighed(self) -> list[tuple[Difference, Weight]]:
        """Each change from the snapshot. Damage that `is_new` reports is left out."""
        return [(it, weight) for it in self.change.differences if (weight := self._weigh(it))]

    def _weigh(self, change: Difference) -> Weight | None:
        kind = change.finding.kind
        is_text = not change.facts or change.facts[0].name == SPACING
        if (
            is_text
            and self._current
            and (kind in self._judged or (len(self._judged) > 1 and self._alters_text(change)))
        ):
            return self._weigh_text(change)
        if not is_text and kind in self._judged and (weight := self._weigh_markup(change)) != "unknown":
            return weight
        if (is_text and (kind != "tables" or self._alters_text(change))) or not self._witness:
            return "unknown"
        if kind in self._judged and self._is_in_reference(change):
            return "unknown"
        return self._witness.weigh(change)

    def _alters_text(self, change: Difference) -> bool:
        a, b = self.change.a, self.change.b
        return sorted(a.tokens[index] for index in change.lost) != sorted(b.tokens[index] for index in change.added)

    @cached_property
    def new_faults(self) -> list[Difference]:
        faults = list(filter(self.is_new, self._current.differences)) if self._current else []
        for fault in faults[:100]:
            self._quote_what_is_new(fault)
        return faults

    def _quote_what_is_new(self, fault: Difference) -> None:
        """Where a known fault has grown, the part that grew is the news."""
        if fault.finding.kind == "omission" and not all(map(self._had_right, fault.lost)):
            then = self._before.comparison.a_to_b
            news, side = {then[index] for index in fault.lost}, "lost"
        elif fault.finding.kind == "hallucination" and not self._fresh.issuperset(fault.added):
            news, side = self._fresh.intersection(fault.added), "added"
        else:
            return
        if changes := [
            it for it in self.change.all_differences if getattr(it, side) and news.issuperset(getattr(it, side))
        ]:
            finding = max(changes, key=lambda change: len(getattr(change, side))).finding
            fault.finding = Finding(fault.finding.kind, finding.message, finding.cause)

    def _is_reported(self, change: Difference) -> bool:
        return any(_touch(it.b, change.b) for it in self.new_faults)

    def _weigh_text(self, change: Difference) -> Weight | None:
        if self._is_reported(change) or (change.moved and any(it.moved for it in self.new_faults)):
            return None
        before, after = self._before, self._after
        if change.moved:
            return "repair" if after.size < before.size else "unknown"
        if change.facts and self._witness and not self._is_in_reference(change):
            return self._witness.weigh(change)  # spacing, inside text that the reference lacks
        if change.facts:
            return self._weigh_markup(change)
        # Dropping what stood in for a part of the reference does not bring that part back.
        words = (index for index in change.lost if is_word(self.change.a.tokens[index]))
        stand_ins = {it for index in words if (it := before.added.get(index)) and it.lost}
        if not change.added and any(after.lost.keys() >= set(it.lost) for it in stand_ins):
            return "unknown"
        is_restored = change.added and not change.lost and after.added.keys().isdisjoint(change.added)
        was_wrong = not before.added.keys().isdisjoint(change.lost)
        return "repair" if is_restored or was_wrong or after.size < before.size else "unknown"

    def _is_in_reference(self, change: Difference) -> bool:
        origin = self._after.comparison.b_to_a
        return any(fact.name == IMAGE or (fact.b < len(origin) and origin[fact.b] >= 0) for fact in change.facts)

    def _weigh_markup(self, change: Difference) -> Weight | None:
        if self._is_reported(change):
            return None
        before, after = self._before.facts, self._after.facts
        first = change.facts[0]
        if first.name in (IMAGE, SHAPE):
            then, now = (
                {key: value for key, value in facts.items() if key[0] == first.name}.items()
                for facts in (before, after)
            )
            return (
                "repair"
                if all(it in then or (it[1] and (it[0], None) in then) for it in now) and now != then
                else "unknown"
            )
        origin = self._after.comparison.b_to_a
        keys = [(fact.name, origin[fact.b], None) for fact in change.facts if origin[fact.b] >= 0]
        if first.name == SPACING and not keys:
            return "unknown"
        # Still wrong, but where there was nothing there is now the right kind of markup.
        partly = first.name != "link" and not first.expected
        return "repair" if keys and (partly or not any(key in after for key in keys)) else "unknown"

    @cached_property
    def _witness(self) -> Witness | None:
        page = self._page()
        return Witness(page, self._snapshot, self._output, self._base_url) if page else None
