"""Everything that differs between two documents."""

from collections.abc import Callable, Collection
from functools import cached_property

from ..document import Document
from .alignment import Alignment
from .images import image_changes
from .markup import MarkupChanges
from .model import KINDS, Difference, Fact, Finding, Kind
from .respelling import is_typed_markup, says_the_same
from .sequences import Match
from .stream import Stream
from .tables import TableChanges, pair_tables
from .text import TextChanges


class Comparison:
    def __init__(
        self,
        expected: Document,
        actual: Document,
        *,
        kinds: Collection[Kind] = KINDS,
        base_url: str = "",
        source: Callable[[], str | None] = lambda: None,
    ) -> None:
        self.expected, self.actual = expected, actual
        self.with_markup = expected.format != "text"
        self._kinds, self._base_url, self._source = kinds, base_url, source

    @property
    def a(self) -> Stream:
        return self.expected.view(Stream)

    @property
    def b(self) -> Stream:
        return self.actual.view(Stream)

    @property
    def findings(self) -> list[Finding]:
        return [difference.finding for difference in self.differences]

    @cached_property
    def differences(self) -> list[Difference]:
        return [difference for difference in self.all_differences if difference.finding.kind in self._kinds]

    @cached_property
    def all_differences(self) -> list[Difference]:
        # The same characters are the same output, even if one side is called plain text and the other Markdown.
        if self.expected.content == self.actual.content and self.expected.format in (self.actual.format, "text"):
            return []
        return sorted(self._differences(), key=lambda difference: (difference.a.start, difference.b.start))

    @cached_property
    def _aligned(self) -> tuple[Alignment, list[Difference]]:
        a, b = self.a, self.b
        tables = pair_tables(a, b) if self.with_markup and a.tables and b.tables else []
        alignment = Alignment(
            a, b, [Match(old.tokens, new.tokens) for old, new in tables], with_markup=self.with_markup
        )
        return alignment, [
            it for old, new in tables for it in TableChanges(a, b, old, new, alignment.link).differences()
        ]

    @property
    def a_to_b(self) -> list[int]:
        """For each token, its partner on the other side, or -1."""
        return self._aligned[0].a.partner

    @property
    def b_to_a(self) -> list[int]:
        return self._aligned[0].b.partner

    def _differences(self) -> list[Difference]:
        a, b, with_markup = self.a, self.b, self.with_markup
        alignment, in_tables = self._aligned
        runs, markup = alignment.runs(), MarkupChanges(a, b, self._base_url)
        holes = list(alignment.holes())
        facts = list(markup.spacing(runs, with_markup=with_markup))
        if with_markup:
            facts += markup.facts(runs, [hole for hole in holes if len(hole.a) == len(hole.b) <= 3])
        holes = [hole for hole in holes if not says_the_same(a, b, hole, with_markup=with_markup)]
        text = TextChanges(a, b, with_markup=with_markup, source=self._source)
        holes = sorted(self._without_typed_markup(holes, facts), key=lambda hole: (hole.a.start, hole.b.start))
        found = [*text.name(holes), *map(text.moved, alignment.moves()), *in_tables, *markup.name(facts)]
        if with_markup and (a.images or b.images):
            lost, added = ({index for it in found for index in getattr(it, side)} for side in ("lost", "added"))
            found += image_changes(a, b, self.a_to_b, lost, added, self._base_url)
        return found

    def _without_typed_markup(self, holes: list[Match], facts: list[Fact]) -> list[Match]:
        """A list marker or an asterisk that was typed as text belongs to the formatting finding beside it."""
        a, b = self.a, self.b
        a_marked, b_marked = {it.a for it in facts if it.expected}, {it.b for it in facts if it.actual}

        def is_markup(hole: Match) -> bool:
            if hole.a and hole.b:
                return False
            if hole.a:
                explained = not self.with_markup or not b_marked.isdisjoint((hole.b.start - 1, hole.b.start))
                return explained and is_typed_markup(a, hole.a, b, hole.b.start)
            explained = self.with_markup and not a_marked.isdisjoint((hole.a.start - 1, hole.a.start))
            return explained and is_typed_markup(b, hole.b, a, hole.a.start)

        return [hole for hole in holes if not is_markup(hole)]
