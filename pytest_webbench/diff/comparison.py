"""Everything that differs between two documents."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ..document import Document
from .addresses import Addresses
from .align.respellings import is_a_marker, is_typed_markup
from .align.text import Alignment
from .characters import word_count
from .classify.gaps import cell_changes, gap_changes
from .classify.images import ImageComparison
from .classify.marks import MarkComparison
from .classify.markup import classify_markup_changes
from .classify.text import IsLeak, TextClassifier
from .flat import Flat
from .flattening import flatten
from .messages import Finding, Wording
from .model import GAP_PROPERTIES, Difference
from .ranges import Match, by_old
from .unrendered import after_empty_item


def _leak_unknown(flat: Flat, stretch: range) -> None:
    return None


@dataclass(frozen=True)
class Context:
    """What is known of the page that both documents came from."""

    addresses: Addresses = field(default_factory=Addresses)
    is_leak: IsLeak = _leak_unknown
    # The old document has far more than the new one. A repeat is then like any other text, and places are the new one's.
    is_from_a_source: bool = False
    align: Callable[[Flat, Flat], Alignment] = Alignment

    def for_a_reference(self) -> "Context":
        """Return the context for an old document that is a reference, whose broken words an output may join."""
        return replace(self, align=partial(Alignment, may_join_words=True))


class Comparison:
    """The differences between two documents, and their messages, each computed when first asked for.

    The old document is the one that is expected: a reference, a snapshot or a source.
    """

    def __init__(self, old: Document, new: Document, context: Context | None = None) -> None:
        self.old_document, self.new_document = old, new
        self._context = context or Context()

    @cached_property
    def old(self) -> Flat:
        return flatten(self.old_document)

    @cached_property
    def new(self) -> Flat:
        return flatten(self.new_document)

    @cached_property
    def alignment(self) -> Alignment:
        return self._context.align(self.old, self.new)

    @cached_property
    def images(self) -> ImageComparison:
        return ImageComparison(self.alignment, self._context.addresses)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.old, self.new, self.alignment.forward if self._context.is_from_a_source else None)

    @property
    def was_cut_short(self) -> bool:
        """Whether a budget has made the alignment coarser than it could be."""
        return bool(self.differences) and self.alignment.budget.was_cut_short

    @property
    def findings(self) -> list[Finding]:
        return [self.wording.finding(difference) for difference in self.differences]

    @cached_property
    def differences(self) -> list[Difference]:
        """Every difference, in reading order."""
        old, new = self.old_document, self.new_document
        # The same characters are the same output, even if one side is called plain text and the other Markdown.
        if old.content == new.content and old.format in (new.format, "text"):
            return []
        differences = self._find_differences()
        for difference in differences:
            difference.words = self._word_count(difference)
        return sorted(differences, key=lambda difference: (difference.old.start, difference.new.start))

    def _find_differences(self) -> list[Difference]:
        old, new, alignment, addresses = self.old, self.new, self.alignment, self._context.addresses
        changes = [*gap_changes(alignment), *MarkComparison(alignment, addresses).changes()]
        if not old.is_plain:
            changes += cell_changes(alignment)
        markup = list(classify_markup_changes(old, new, changes, addresses))
        holes = self._without_typed_markup(alignment.holes, markup)
        spelled_out = {} if old.is_plain else self.images.spelled_out_images(holes)
        classifier = TextClassifier(old, new, self._context.is_leak, detects_repeats=not self._context.is_from_a_source)
        differences = [*classifier.classify([hole for hole in holes if hole not in spelled_out]), *spelled_out.values()]
        differences += map(classifier.classify_move, alignment.moves())
        differences += self._with_reflows(markup)
        for table in alignment.tables:
            differences += table.differences
        if not old.is_plain:
            differences += list(self.images.differences(differences))
        return differences

    def _without_typed_markup(self, holes: list[Match], markup: list[Difference]) -> list[Match]:
        """Return the holes that are not markup typed as text, such as a list marker or an asterisk.

        Such a hole is added to the difference for the lost or added markup beside it, or dropped if it is only a
        spelling.
        """
        old, new = self.old, self.new
        lost, added = _MarkupByEdge(markup, "old"), _MarkupByEdge(markup, "new")
        remaining = []
        for hole in map(self._without_number_read_as_an_item, holes):
            owner = None
            if not any(hole):
                continue
            if not hole.new and is_a_marker(old, hole.old, new, hole.new.start):
                continue
            if not hole.old and is_a_marker(new, hole.new, old, hole.old.start):
                continue
            if not hole.new and is_typed_markup(old, hole.old, new, hole.new.start):
                if old.is_plain:
                    continue
                owner = added.beside(new, hole.new.start)
            elif not hole.old and is_typed_markup(new, hole.new, old, hole.old.start):
                owner = lost.beside(old, hole.old.start)
            if owner:
                owner.holes.append(hole)
            else:
                remaining.append(hole)
        return remaining

    def _without_number_read_as_an_item(self, hole: Match) -> Match:
        """Return a hole without the number that ends a sentence, if the other side wraps before it into an empty item."""
        if not hole.new:
            return Match(after_empty_item(self.old, hole.old, self.new, hole.new.start), hole.new)
        if not hole.old:
            return Match(hole.old, after_empty_item(self.new, hole.new, self.old, hole.old.start))
        return hole

    def _with_reflows(self, markup: list[Difference]) -> Iterator[Difference]:
        """Yield the markup differences, and one difference for each reflowed table, which absorbs those inside it."""
        reflows = []
        for match in sorted(self.alignment.reflows, key=by_old):
            if self.old.is_plain:
                cause = "text out of order"
            elif self.old.table_at(match.old.start):
                cause = "table reflowed into text"
            else:
                cause = "text reflowed into a table"
            reflows.append(Difference(cause=cause, old=match.old, new=match.new, moved=[match.old]))
        stops = [reflow.old.stop for reflow in reflows]
        for difference in markup:
            index = bisect_left(stops, difference.old.stop)
            if index < len(reflows) and difference.old.start >= reflows[index].old.start:
                reflows[index].markup_changes += difference.markup_changes
                reflows[index].holes += difference.holes
            else:
                yield difference
        yield from reflows

    def _word_count(self, difference: Difference) -> int:
        """Return how many words a difference concerns, on the side that has more."""
        if difference.cause == "text collapsed into a table row" and difference.values:
            return word_count(difference.values[0])
        old_parts, new_parts = difference.lost, difference.added
        if difference.moved or difference.markup_changes:
            old_parts, new_parts = list(difference.moved or [difference.old]), []
        old_words = sum(word_count(self.old.key_of(part)) for part in old_parts)
        return max(old_words, sum(word_count(self.new.key_of(part)) for part in new_parts))


class _MarkupByEdge:
    """The markup differences in which one side has a mark, by where that mark starts and ends on that side."""

    def __init__(self, differences: list[Difference], side: str) -> None:
        self._by_edge: dict[int, Difference] = {}
        for difference in differences:
            for change in difference.markup_changes:
                value, stretch = (change.old_value, change.old) if side == "old" else (change.new_value, change.new)
                if value and change.name not in GAP_PROPERTIES:
                    self._by_edge[stretch.start] = self._by_edge[stretch.stop] = difference

    def beside(self, flat: Flat, position: int) -> Difference | None:
        """Return the difference whose mark starts or ends at a position, or just past the gap that follows it."""
        return self._by_edge.get(flat.next_character(position)) or self._by_edge.get(position)
