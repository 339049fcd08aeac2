"""A source, asked about one change at a time."""

from html import escape

from msgspec.structs import replace

from ..diff import Comparison
from ..diff.causes import MISPLACEMENTS
from ..diff.characters import word_count
from ..diff.classify.markup import is_covered
from ..diff.flat import UNKNOWN_STYLE
from ..diff.model import GAP_PROPERTIES, Difference, MarkupChange
from ..diff.ranges import at, extent
from ..sources.model import SourceText
from ..sources.place import Place
from .answers import UNJUDGED, Answer
from .judges import Judge
from .testimony import Testimony

_NO_TAG_FOR = ("alert", "footnote", "front matter")  # each site has a way of its own to write these


class SourceJudge(Judge):
    """Markup, gaps and order are weighed as by a reference, where the source knows them. Text is left to `Testimony`."""

    def __init__(self, witness: SourceText, before: Comparison, after: Comparison, change: Comparison) -> None:
        self._witness = witness
        super().__init__(before, after, change)
        self._testimony = Testimony(witness, self._before, self._after, change)

    def _is_blind(self, fault: Difference, fact: MarkupChange) -> bool:
        """That a page lacks some markup says nothing if it may have it in another form: by a style, a role or a typed sign."""
        page = self.after.old
        if not self._witness.speaks_of(fact, fact.old.start):
            return True
        if fact.name in GAP_PROPERTIES:
            return not fact.old_value and page.are_in_different_elements(fact.old.start - 1, fact.old.start)
        if fact.name == "code block" and fact.old_value == ("",) and fact.new_value:
            return True
        if fact.old_value:
            return False
        return fact.name in _NO_TAG_FOR or bool(fault.holes or page.marked(UNKNOWN_STYLE, fact.old))

    def _fixes_order(self, first: int, second: int) -> bool:
        return self._witness.fixes_order(first, second)

    def answers(self, change: Difference) -> dict[Difference, Answer]:
        """For the change, or for each of its parts. Nothing if the source is silent."""
        if self._is_the_extractors_own(change):
            return {}
        if change.holes and not change.markup_changes and not _only_rearranges(change):
            return self._testimony.answers(change)
        if change.images:
            answer = self._on_images(change)
        elif change.markup_changes and not _only_rearranges(change):
            return self._on_facts(change)
        elif self._knows_the_order_in(change):
            answer = self._ask(replace(change, markup_changes=list(filter(self._speaks_of, change.markup_changes))))
        else:
            return {}
        return {change: Answer(answer.weight)} if answer else {}

    def _is_the_extractors_own(self, change: Difference) -> bool:
        """Front matter, a footnote's mark and its place are made by the extractor, unless the source is Markdown too."""
        if self.after.old.document.format == "markdown":
            return False
        names = ["front matter"]
        if not change.markup_changes:
            names.append("footnote mark" if change.holes else "footnote")
        sides = (self._change.old, change.old), (self._change.new, change.new)
        return any(
            flat.marked(name, stretch) and is_covered(flat, (name,), stretch)
            for flat, stretch in sides
            for name in names
        )

    def _speaks_of(self, fact: MarkupChange) -> bool:
        """For a fact of a change."""
        return self._witness.speaks_of(fact, self._before.alignment.backward.position(fact.old.start))

    def _on_facts(self, change: Difference) -> dict[Difference, Answer]:
        """Where it knows only some gaps of a change, those are a part of their own."""
        known = list(filter(self._speaks_of, change.markup_changes))
        answer = self._ask(replace(change, markup_changes=known, holes=[], moved=()))
        if not answer:
            return {}
        if len(known) == len(change.markup_changes):
            return {change: Answer(answer.weight)}
        if change.moved or change.markup_changes[0].name not in GAP_PROPERTIES:
            return {change: Answer("damage")} if answer.weight == "damage" and not change.moved else {}
        unknown = [fact for fact in change.markup_changes if not self._speaks_of(fact)]
        return {self._part(change, known): Answer(answer.weight), self._part(change, unknown): UNJUDGED}

    def _part(self, change: Difference, gaps: list[MarkupChange]) -> Difference:
        old, new = extent(gap.old for gap in gaps), extent(gap.new for gap in gaps)
        return replace(change, old=old, new=new, markup_changes=gaps, words=word_count(self._change.old.key_of(old)))

    def _knows_the_order_in(self, change: Difference) -> bool:
        parts = list(self._before.alignment.backward.within(change.old))
        if not change.cell and not change.holes:
            return True  # `Disorder` asks about each pair of passages
        if not parts:
            return self._witness.has_all_text
        return self._fixes_order(parts[0].new.start, parts[-1].new.stop - 1)

    def _on_images(self, change: Difference) -> Answer | None:
        """A page cannot say that an image belongs in the output, and scripts may have put one on it."""
        old_index, new_index = change.images or (None, None)
        if old_index is None or not self._witness.has_markup:
            return None
        answer = self._ask(change)
        if not answer or self._may_be_a_placeholder(change):
            return None
        original = self._images[0].original_of(old_index)
        if new_index is None:
            is_missed = original is not None and self._testimony.survey.needs_image(original)
            return answer if is_missed and answer.weight == "damage" else None
        if change.cause == "image moved" and original is not None and self._witness.is_framed(original):
            return None
        return answer

    def _may_be_a_placeholder(self, change: Difference) -> bool:
        """Scripts may have replaced one address by another from an attribute."""
        if not change.values or not change.cause.endswith("address changed"):
            return False
        page = self.after.old.document.content
        return all(address in page or escape(address) in page for address in change.values)

    def place(self, change: Difference, answer: Answer) -> Place:
        """Where the source has the text in question, or else the text before it."""
        stretch = answer.source
        if stretch is None:
            stretch = self._stretch_of(change)
        return self._testimony.survey.place(stretch)

    def _stretch_of(self, change: Difference) -> range:
        before, after = self._before.alignment.backward, self._after.alignment.backward
        parts = [part.new for stretch in change.lost or [change.old] for part in before.within(stretch)]
        parts = parts or [part.new for stretch in change.added for part in after.within(stretch)]
        if parts:
            return max(parts, key=len)
        return at(max(0, before.neighbours(change.old.start, 0)[0] - 1))


def _only_rearranges(change: Difference) -> bool:
    return bool(change.cell and change.moved) or change.cause in MISPLACEMENTS or change.kind == "order"
