"""The changes of one output from its snapshot, each weighed by the reference where that speaks, and else by the source."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from ..diff import Comparison
from ..diff.causes import CUT_IN_A_WORD, MARGINS, NO_LOSS, REPEATS, UNRENDERED_CAUSES
from ..diff.characters import word_count
from ..diff.classify.marks import SCRIPTS
from ..diff.flat import NO_MARKS
from ..diff.model import SPACING, Difference
from ..diff.parts import is_context_of_chunks
from ..diff.ranges import uncovered_parts
from ..document import Document
from ..faults.model import Faults, marked_parts
from ..faults.words import word_counts, words_of_output
from ..inputs.quoting import quote
from ..sources.model import Role
from .changes import ChangeWeigher
from .notes import CUT_SHORT, CUT_SHORT_MESSAGE, EMPTIED, Note, Weight
from .pair import OutputPair, WeighedChange
from .standard import SourceSpot, Standard, note_on
from .unrendered import weigh_unrendered

_LEAST_REARRANGED_WORDS = 3  # a shorter change keeps its cause
_MOST_LACKING = 0.15  # of the words of a passage that has only been rearranged


class Ruling:
    """`steady` is for an extractor that varies: its comparison with the snapshot, and the changes that count."""

    def __init__(
        self,
        standard: Standard,
        snapshot: Document,
        output: Document,
        steady: tuple[Comparison, list[Difference]] | None = None,
    ) -> None:
        self._standard, self._snapshot, self._output = standard, snapshot, output
        self.change = steady[0] if steady else standard.compare(snapshot, output)
        self._consulted = [self.change]
        self._by_reference: set[Difference] = set()
        self._changes = steady[1] if steady else standard.counted(self.change)
        weighed = [_with_cuts_as_damage(part) for change in self._changes for part in self._weigh(change)]
        if any(part.layout_fault for part in weighed) and self._source:
            weighed = self._source.merged(weighed)
        weighed = [self._renamed(self._named_by_margin(part)) for part in self._with_one_shift(weighed)]
        self.weighed = [part for part in weighed if standard.counts(part.change)]
        self._weigh_wholesale_loss()

    @cached_property
    def _reference(self) -> ChangeWeigher | None:
        old, new = map(self._standard.reference_faults, (self._snapshot, self._output))
        return self._weigher(old, new)

    @cached_property
    def _source(self) -> ChangeWeigher | None:
        old, new = map(self._standard.source_faults, (self._snapshot, self._output))
        if old and new and not old.is_related and not new.is_related:
            self._standard.source.silence = "the outputs have hardly any of its text"
            return None
        return self._weigher(old, new)

    def _weigher(self, old: Faults | None, new: Faults | None) -> ChangeWeigher | None:
        if not old or not new:
            return None
        self._consulted += old.comparison, new.comparison
        return ChangeWeigher(OutputPair(old, new, self.change))

    def _weigh(self, change: Difference) -> list[WeighedChange]:
        """Weigh a change by the first judge that has something to say of it."""
        if is_context_of_chunks(change, self.change.old, self.change.new):
            return [WeighedChange(change, Weight.UNJUDGED)]
        reference = self._reference
        if change.cause in UNRENDERED_CAUSES:
            return [weigh_unrendered(change, list(filter(None, (reference, self._source))))]
        if reference and self._is_the_sources_matter(change) and (parts := self._ask_source(change)):
            return parts
        if reference:
            parts = reference.weigh(change)
            is_the_reference = not reference.new.comparison.differences and not reference.new.all
            if is_the_reference and reference.old.all and change.kind in self._standard.kinds:
                parts = [WeighedChange(change, Weight.REPAIR)]
            if any(part.weight != Weight.UNJUDGED for part in parts) or self._reference_has(reference, change):
                self._by_reference.update(part.change for part in parts)
                return parts
        if self._source:
            return self._source.weigh(change)
        return [WeighedChange(change, Weight.UNJUDGED)]

    def _is_the_sources_matter(self, change: Difference) -> bool:
        """Whether it is one of spacing, which a plain reference gets wrong: it is made by stripping tags."""
        is_spacing = bool(change.markup_changes) and change.markup_changes[0].name in (SPACING, *SCRIPTS)
        return is_spacing and self._standard.reference is not None and self._standard.reference.format == "text"

    def _ask_source(self, change: Difference) -> list[WeighedChange]:
        parts = self._source.weigh(change) if self._source else []
        return parts if any(part.weight != Weight.UNJUDGED for part in parts) else []

    def _reference_has(self, reference: ChangeWeigher, change: Difference) -> bool:
        """Whether a change is of a kind that the reference judges, and in its text. Then the source is not asked."""
        is_in_its_text = change.images or any(reference.old.to_judge.within(change.old))
        return change.kind in self._standard.kinds and bool(is_in_its_text)

    def _with_one_shift(self, weighed: list[WeighedChange]) -> list[WeighedChange]:
        """Return changes with the unjudged ones made one that move headings up or down by as many levels."""
        shifts: dict[object, list[WeighedChange]] = defaultdict(list)
        for part in weighed:
            is_a_shift = part.weight == Weight.UNJUDGED and part.change.cause == "heading level changed"
            markup = part.change.markup_changes[0] if is_a_shift else None
            shifts[markup.new_value - markup.old_value if markup else part.change].append(part)
        return [_as_one(parts) for parts in shifts.values()]

    def _named_by_margin(self, weighed: WeighedChange) -> WeighedChange:
        """Name an unjudged change after the running header, the page number or the like that all of it is in."""
        change = weighed.change
        if weighed.weight != Weight.UNJUDGED or change in self._by_reference or change.cell or change.images:
            return weighed
        if (
            change.cause in UNRENDERED_CAUSES
            or not self._source
            or not (stretches := self._source.stretches_of(change))
        ):
            return weighed
        regions = [self._source.judge.regions.at(stretch.start) for stretch in sorted(stretches, key=len)]
        if not set(regions).issubset(MARGINS):
            return weighed
        verb = "changed"
        if not (change.markup_changes or change.moved or (change.lost and change.added)):
            verb = "lost" if change.lost else "added"
        return weighed._replace(change=replace(change, cause=f"{regions[-1]} {verb}"))

    def _renamed(self, weighed: WeighedChange) -> WeighedChange:
        """Call a change a rearrangement if its words are all still there, as those of reordered columns are."""
        change = weighed.change
        is_open = weighed.weight == Weight.UNJUDGED and change not in self._by_reference
        is_of_text = change.holes and not (
            change.markup_changes or change.cell or change.cause in REPEATS or change.kind == "margins"
        )
        if not is_open or not is_of_text or change.words < _LEAST_REARRANGED_WORDS:
            return weighed
        sides = (self.change.old, change.lost), (self.change.new, change.added)
        for (flat, stretches), excess in zip(sides, self._excess_words, strict=True):
            words = word_counts(" ".join(map(flat.key_of, stretches)))
            if (words & excess).total() > _MOST_LACKING * words.total():
                return weighed
        return weighed._replace(change=replace(change, cause="text rearranged"))

    @cached_property
    def _excess_words(self) -> tuple[Counter[str], Counter[str]]:
        """The words that only the snapshot has so often, and those that only the output has."""
        old, new = words_of_output(self.change.old), words_of_output(self.change.new)
        return old - new, new - old

    def _weigh_wholesale_loss(self) -> None:
        """Make it damage if over half of the words are gone, of those that are not known to be needless."""
        losses = [
            index
            for index, weighed in enumerate(self.weighed)
            if weighed.weight == Weight.UNJUDGED and _is_a_loss(weighed.change)
        ]
        if not losses or self._has_found_the_content():
            return
        gone = {index: self._words_gone(self.weighed[index].change) for index in losses}
        damaged = sum(
            self._words_gone(part.change)
            for part in self.weighed
            if part.weight == Weight.DAMAGE and _is_a_loss(part.change)
        )
        total = self._needed_words(self.change.old.whole)
        if 2 * (sum(gone.values()) + damaged) > total and 2 * self._excess_words[0].total() > total:
            for index in filter(gone.get, losses):
                self.weighed[index] = self.weighed[index]._replace(weight=Weight.DAMAGE)

    @property
    def _main_judge(self) -> ChangeWeigher | None:
        return self._reference if "omission" in self._standard.kinds else self._source

    def _has_found_the_content(self) -> bool:
        """Whether the output has over twice the snapshot's content, so that what is gone only stood in for it."""
        judge = self._main_judge
        return judge is not None and judge.new.kept_content_words > 2 * judge.old.kept_content_words

    def _words_gone(self, change: Difference) -> int:
        added = sum(word_count(self.change.new.key_of(stretch)) for stretch in change.added)
        kept = sum(self._is_still_there(word) for stretch in change.lost for word in self.change.old.words_in(stretch))
        return max(0, sum(map(self._needed_words, change.lost)) - max(added, kept))

    def _is_still_there(self, word: range) -> bool:
        """Whether the output has the judge's text that a word of the snapshot stands for, in any writing."""
        if not (weigher := self._main_judge):
            return False
        return any(any(weigher.new.to_output.within(match.new)) for match in weigher.old.to_judge.within(word))

    def _needed_words(self, stretch: range) -> int:
        """Count the words in a stretch of the snapshot that are neither faults nor blocks outside a page's content."""
        needless: list[range] = []
        if weigher := self._main_judge:
            judge, faults = weigher.judge, weigher.old
            needless += (part for part, (_, hole) in marked_parts(faults.surplus, stretch) if not hole.old)
            for match in faults.to_judge.within(stretch):
                if judge.content and judge.role_at(match.new.start) is not Role.CONTENT:
                    needless.append(match.old)
        return sum(word_count(self.change.old.key_of(part)) for part in uncovered_parts(stretch, needless))

    @cached_property
    def new_faults(self) -> dict[Difference, list[Difference]]:
        """Each difference from the reference that the snapshot does not excuse, with the changes that made it."""
        reference = self._reference
        if not self.weighed or not reference:
            return {}
        counted = set(self._standard.faults(reference.new.comparison))
        hidden = [fault for part in self._beside(reference) for fault in part.new_faults]
        if "links" in self._standard.kinds:
            hidden += reference.images.faults_within_text()
        blamed: dict[Difference, list[Difference]] = {fault: [] for fault in hidden if fault in counted}
        for weighed in self.weighed:
            for fault in counted.intersection(weighed.new_faults):
                blamed.setdefault(fault, []).append(weighed.change)
        return blamed

    def notes_on_new_fault(self, comparison: Comparison, fault: Difference) -> list[Note]:
        """Word a new difference from the reference. Where a known one has grown, only the part that grew is quoted."""
        changes = self.new_faults[fault]
        if not changes or fault.words <= sum(change.words for change in changes):
            return [note_on(comparison, fault, Weight.DAMAGE, self._searched_spot(changes[0]) if changes else None)]
        notes = [note_on(self.change, change, Weight.DAMAGE, self._searched_spot(change)) for change in changes]
        return [replace(note, kind=fault.kind) for note in notes]

    def notes(self) -> Iterator[Note]:
        """Yield a note on each change, but for the damage that `new_faults` shows."""
        if self._was_emptied():
            had = quote(self._snapshot.text) if self._snapshot.has_text else "content"
            yield Note(Weight.DAMAGE, "omission", EMPTIED, f"{EMPTIED}, but the snapshot has {had}")
        shown = {change for changes in self.new_faults.values() for change in changes}
        for weighed in self.weighed:
            if weighed.change not in shown:
                yield note_on(self.change, weighed.change, weighed.weight, self._spot(weighed))
        yield from self._notes_on_faults_beside()
        if self.was_cut_short:
            yield Note(Weight.UNJUDGED, "comparison", CUT_SHORT, CUT_SHORT_MESSAGE)
        if not self.change.differences and self._has_fewer_faults():
            yield Note(Weight.REPAIR, "comparison", "nearer to the reference", "the output is nearer to the reference")

    def _beside(self, judge: ChangeWeigher) -> list[WeighedChange]:
        """Return the new faults that no change shows, of those that this judge is the one to speak of."""
        standard = self._standard
        has_noise = len(self._changes) < len(standard.counted(self.change))
        found = []
        for part in judge.faults_beside(self.weighed, is_exact=not has_noise):
            is_the_references = part.change.kind in standard.kinds and not self._is_the_sources_matter(part.change)
            if standard.counts(part.change) and is_the_references == (judge is self._reference):
                found.append(part)
        return found

    def _notes_on_faults_beside(self) -> Iterator[Note]:
        """Yield the source's new faults that no change shows. With a reference, only if they may change the verdict."""
        standard = self._standard
        if "formatting" in standard.kinds or not self.weighed:
            return
        is_settled = self.new_faults or any(part.weight == Weight.DAMAGE for part in self.weighed)
        if (standard.reference and is_settled) or not self._source:
            return
        for part in self._beside(self._source):
            yield note_on(self.change, part.change, Weight.DAMAGE, self._spot(part))

    def _spot(self, weighed: WeighedChange) -> SourceSpot | None:
        """Return the place of a change in the source. A repair's is only wanted for the name of its region."""
        if weighed.change in self._by_reference:
            return None if weighed.weight == Weight.REPAIR else self._searched_spot(weighed.change)
        if not self._source or not self._standard.names_places:
            return None
        stretch = self._source.stretch_of(weighed.change) if weighed.in_judge is None else weighed.in_judge
        others = (
            self._source.stretches_of(weighed.change)
            if self._source.judge.has_boxes and not weighed.layout_fault
            else []
        )
        return SourceSpot.of(self._source.pair.kept, stretch, others)

    def _searched_spot(self, change: Difference) -> SourceSpot | None:
        """Find a change that the reference has judged in the source by its words, which takes no alignment."""
        if not self._standard.names_places:
            return None
        if change.added and not change.lost:
            found = self._standard.source.find(self.change.new, change.new)
        else:
            found = self._standard.source.find(self.change.old, change.old)
        if found is None:
            return None
        source, stretch = found
        return SourceSpot.of(source.kept_text(NO_MARKS), stretch)

    @property
    def was_cut_short(self) -> bool:
        """Whether a budget may have hidden damage."""
        return any(comparison.was_cut_short for comparison in self._consulted)

    def _was_emptied(self) -> bool:
        if self._standard.expects_nothing:
            return False
        reference = self._standard.reference
        needs_text = not reference or reference.has_text
        lost_its_text = needs_text and self._snapshot.has_text and not self._output.has_text
        return lost_its_text or (self._output.is_empty and not self._snapshot.is_empty)

    def _has_fewer_faults(self) -> bool:
        """Whether the output has gained what is no difference, such as a first header row, or markup after plain text."""
        if not self._reference:
            return False
        old, new = (self._standard.faults(faults.comparison) for faults in (self._reference.old, self._reference.new))
        return len(new) < len(old)


def _with_cuts_as_damage(weighed: WeighedChange) -> WeighedChange:
    """Make it damage if a chunk ends inside a word of the snapshot, unless a judge has two words there."""
    if weighed.change.cause == CUT_IN_A_WORD and weighed.weight == Weight.UNJUDGED:
        return weighed._replace(weight=Weight.DAMAGE)
    return weighed


def _as_one(parts: list[WeighedChange]) -> WeighedChange:
    if len(parts) == 1:
        return parts[0]
    changes = [part.change for part in parts]
    return parts[0]._replace(change=replace(changes[0], words=sum(change.words for change in changes), parts=changes))


def _is_a_loss(change: Difference) -> bool:
    return bool(change.lost) and change.cause not in NO_LOSS and not change.markup_changes
