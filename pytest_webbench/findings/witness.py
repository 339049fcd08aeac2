"""An HTML source as the witness for markup that no reference speaks of."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal

from ..document import Document
from .comparison import Comparison
from .images import IMAGE
from .markup import SPACING, as_typed, same_address, whole_address
from .model import Difference, Fact
from .stream import Stream

Weight = Literal["repair", "damage", "unknown"]


def overall(weights: set[Weight]) -> Weight:
    return "damage" if "damage" in weights else "repair" if weights == {"repair"} else "unknown"


def _weight(was_right: bool, is_right: bool) -> Weight:
    return "unknown" if was_right == is_right else "repair" if is_right else "damage"


class Witness:
    def __init__(self, source: Document, snapshot: Document, output: Document, base_url: str) -> None:
        self._before, self._after = (Comparison(source, side, base_url=base_url) for side in (snapshot, output))
        self._base_url = base_url

    def weigh(self, change: Difference) -> Weight:
        """Whether a change from the snapshot to the output moves towards the source or away from it."""
        if change.facts and change.facts[0].name == IMAGE:
            return self._weigh_image(change.facts[0])
        if change.finding.kind == "tables" and (not change.facts or change.facts[0].name != "table"):
            return self._weigh_table(change)
        weights = [weight for fact in change.facts if (weight := self._weigh_fact(fact))]
        return overall(set(weights)) if 2 * len(weights) >= len(change.facts) else "unknown"

    def _weigh_fact(self, fact: Fact) -> Weight | None:
        """None if the source does not have this text."""
        source, place = self._after.a, self._after.b_to_a[fact.b]
        twins = self._twins(self._after.b, fact.b)
        # A title also stands in menus and breadcrumbs, so the copy that is a heading counts.
        titles = [index for index in twins if fact.name == "heading" and source.get("heading", index)]
        if (place := min(titles or twins, key=self._distance_from_context(fact.b), default=place)) < 0:
            return None
        truth = self._value(source, fact, place)
        was_right, is_right = (self._agrees(fact.name, truth, value) for value in (fact.expected, fact.actual))
        if was_right == is_right and fact.name != "link":
            was_right, is_right = bool(truth) == bool(fact.expected), bool(truth) == bool(fact.actual)
        return _weight(was_right, is_right)

    @staticmethod
    def _value(source: Stream, fact: Fact, index: int) -> Any:
        if fact.name == SPACING:
            return source.spaced[index]
        if fact.name == "code layout":
            return as_typed(source, index) if source.get("code block", index) else None
        return source.get(fact.name, index)

    def _agrees(self, name: str, truth: Any, value: Any) -> bool:
        return same_address(truth, value, self._base_url) if name == "link" else bool(truth == value)

    @cached_property
    def _source_sentences(self) -> dict[str, list[int]]:
        source, places = self._after.a, dict[str, list[int]]()
        for sentence in source.sentences:
            places.setdefault(source.key(sentence), []).append(sentence.start)
        return places

    def _distance_from_context(self, index: int) -> Callable[[int], int]:
        """How far a token of the source is from where the text around this token's sentence puts it."""
        origin, sentence = self._after.b_to_a, self._after.b.sentence_at(index)
        edges = [at for at in (sentence.start - 1, sentence.stop) if 0 <= at < len(origin) and origin[at] >= 0]
        return lambda place: min(
            (abs(origin[at] + index - at - place) for at in edges), default=abs(origin[index] - place)
        )

    def _twins(self, output: Stream, index: int) -> list[int]:
        """This token in each copy of its sentence in the source."""
        sentence = output.sentence_at(index)
        starts = self._source_sentences.get(output.key(sentence), []) if len(sentence) < 100 else []
        return [start + index - sentence.start for start in starts[:20]]

    def _weigh_image(self, fact: Fact) -> Weight:
        if not fact.expected:  # the source has the images of its boilerplate too
            return "unknown"
        known = {(whole_address(it.address, self._base_url), it.alt) for it in self._after.a.images}
        was_right, is_right = (
            bool(it) and (whole_address(it[0], self._base_url), it[1]) in known for it in (fact.expected, fact.actual)
        )
        return _weight(was_right, is_right)

    def _weigh_table(self, change: Difference) -> Weight:
        before, after = (
            self._table_faults(self._before, change.a.start),
            self._table_faults(self._after, change.b.start),
        )
        return "unknown" if before is None or after is None else _weight(before < after, after < before)

    @staticmethod
    def _table_faults(comparison: Comparison, index: int) -> set[str] | None:
        """How the table at this token differs from the source's. None if the source has no such table."""
        table = comparison.b.table_at(index)
        partners = (comparison.b_to_a[token] for token in table.tokens) if table else ()
        original = comparison.a.table_at(next((partner for partner in partners if partner >= 0), -1))
        if not original:
            return None
        place = f"(table {original.number},", f"(table {original.number})"
        return {
            it.message
            for it in comparison.findings
            if it.kind == "tables" and any(part in it.message for part in place)
        }
