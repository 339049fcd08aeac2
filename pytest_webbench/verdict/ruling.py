"""The one rule.

For each difference between a snapshot and an output, the reference is asked where it speaks, and else the source. It is
damage if the snapshot agreed with that judge and the output does not, a repair if the reverse, and otherwise unjudged.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from ..diff import Comparison
from ..diff.causes import DOUBTFUL_CAUSES, NO_LOSS, REPEATS
from ..diff.characters import IS_RIGHT_TO_LEFT, word_count
from ..diff.classify.marks import SCRIPTS
from ..diff.model import SPACING, Difference
from ..document import Document
from ..inputs.quoting import quote
from ..sources.place import Place
from .answers import UNJUDGED, Answer
from .judges import ReferenceJudge
from .notes import EMPTIED, STATUSES, Note
from .source_judge import SourceJudge
from .standard import Standard, note_on
from .stock import counted, words_of_output

_LEAST_REARRANGED_WORDS = 3  # a shorter change keeps its cause
_MOST_LACKING = 0.15  # of the words of a passage that has only been rearranged
_LEAST_SHARED = 0.1  # of the shorter of a source and an output
CUT_SHORT = "comparison cut short"


class Ruling:
    """`current` is the comparison of the output with the reference, if there is one.

    For an extractor that varies, `steady` has the comparison of the two, and those of its differences that count.
    """

    def __init__(
        self,
        standard: Standard,
        snapshot: Document,
        output: Document,
        current: Comparison | None,
        steady: tuple[Comparison, list[Difference]] | None = None,
    ) -> None:
        self._standard, self._snapshot, self._output, self._current = standard, snapshot, output, current
        self._consulted: list[Comparison] = []
        self._by_reference: set[Difference] = set()
        self.change = steady[0] if steady else standard.compare(snapshot, output)
        counted_changes = standard.counted(self.change)
        changes = steady[1] if steady else counted_changes
        self._has_noise = len(changes) < len(counted_changes)  # under which no relapse is to blame
        self.answers: dict[Difference, Answer] = {}  # for each change, or for each of its parts
        for change in changes:
            self.answers |= self._weigh(change)
        self.answers = {self._by_its_right_name(change): answer for change, answer in self.answers.items()}
        self._weigh_wholesale_loss()

    def _weigh(self, change: Difference) -> dict[Difference, Answer]:
        if change.cause in DOUBTFUL_CAUSES:
            return {change: UNJUDGED}
        judges = [self._ask_reference, self._ask_source]
        if self._reference_is_plain and change.markup_changes and change.markup_changes[0].name in (SPACING, *SCRIPTS):
            judges.reverse()  # plain references are made by stripping tags, which glues and splits words
        for ask in judges:
            if answers := ask(change):
                return answers
        return {change: UNJUDGED}

    @property
    def _reference_is_plain(self) -> bool:
        return bool(self._standard.reference and self._standard.reference.format == "text")

    def _ask_reference(self, change: Difference) -> dict[Difference, Answer]:
        if self._reference and (answer := self._reference.answer(change)):
            self._by_reference.add(change)
            return {change: answer}
        return {}

    def _ask_source(self, change: Difference) -> dict[Difference, Answer]:
        if self._source:
            return self._source.answers(change)
        return {}

    @cached_property
    def _previous(self) -> Comparison | None:
        if reference := self._standard.reference:
            return self._compare_with_snapshot(reference)
        return None

    @cached_property
    def _reference(self) -> ReferenceJudge | None:
        if not self._previous or not self._current:
            return None
        self._consulted.append(self._current)
        return ReferenceJudge(self._previous, self._current, self.change, self._standard.kinds)

    @cached_property
    def _source(self) -> SourceJudge | None:
        witness = self._standard.page.witness
        if not witness:
            return None
        before = self._compare_with_snapshot(witness.document)
        after = self._standard.weigh(witness.document, self._output)
        self._consulted.append(after)
        if not _are_related(before) and not _are_related(after):
            self._standard.page.silence = "the outputs have hardly any of its text"
            return None
        return SourceJudge(witness, before, after, self.change)

    def _compare_with_snapshot(self, judge: Document) -> Comparison:
        comparison = self._standard.weigh_snapshot(judge, self._snapshot)
        self._consulted.append(comparison)
        return comparison

    def _by_its_right_name(self, change: Difference) -> Difference:
        """An alignment takes words that are thoroughly reordered, as columns are, for lost and added."""
        is_open = self.answers[change].weight == "unjudged" and change not in self._by_reference
        if (
            not is_open
            or change.markup_changes
            or change.cell
            or change.cause in REPEATS
            or change.words < _LEAST_REARRANGED_WORDS
        ):
            return change
        sides = (self.change.old, change.lost), (self.change.new, change.added)
        for (flat, stretches), excess in zip(sides, self._excesses, strict=True):
            words = counted(" ".join(map(flat.key_of, stretches)))
            if (words & excess).total() > _MOST_LACKING * words.total():
                return change
        return replace(change, cause="text rearranged") if change.holes else change

    @cached_property
    def _excesses(self) -> tuple[Counter[str], Counter[str]]:
        """The words that only the snapshot has so often, and those that only the output has."""
        old, new = words_of_output(self.change.old), words_of_output(self.change.new)
        if self._source and (witness := self._standard.page.witness) and witness.is_all_content:
            for word, number in counted(witness.flat.key).items():  # further copies are repeats, and no loss
                old[word], new[word] = min(old[word], number), min(new[word], number)
        return old - new, new - old

    def _weigh_wholesale_loss(self) -> None:
        """It takes no judge to say that over half of the words must not go, but a reference may say that they should.

        What the source shows to be chaff is not counted.
        """
        gone, total = {}, word_count(self.change.old.key)
        for change, answer in self.answers.items():
            total -= answer.chaff
            if answer.weight != "repair" or change not in self._by_reference:
                gone[change] = max(0, self._words_gone(change) - answer.chaff)
        if 2 * sum(gone.values()) > total and 2 * self._excesses[0].total() > total:
            for change, words in gone.items():
                if words:
                    self.answers[change] = self.answers[change]._replace(weight="damage")

    def _words_gone(self, change: Difference) -> int:
        if change.cause in NO_LOSS or change.markup_changes:
            return 0
        lost = sum(word_count(self.change.old.key_of(stretch)) for stretch in change.lost)
        added = sum(word_count(self.change.new.key_of(stretch)) for stretch in change.added)
        return max(0, lost - added)

    @cached_property
    def new_faults(self) -> dict[Difference, list[Difference]]:
        """Each difference from the reference that the snapshot does not excuse, with the changes that made it."""
        if not self.answers or not self._current or not self._reference:
            return {}
        faults = set(self._standard.faults(self._current))
        blamed: dict[Difference, list[Difference]] = {
            fault: [] for fault in self._reference.relapses() if fault in faults and not self._has_noise
        }
        for change, answer in self.answers.items():
            for fault in faults.intersection(answer.faults):
                blamed.setdefault(fault, []).append(change)
        return blamed

    def _relapses_from_the_source(self) -> Iterator[Note]:
        """Where no reference speaks of markup. They are looked for only if they would change the verdict."""
        weights = {answer.weight for answer in self.answers.values()}
        if self.new_faults or "damage" in weights or "formatting" in self._standard.kinds or not self.answers:
            return
        if self._has_noise or not self._source:
            return
        faults = set(self._standard.counted(self._source.after))
        for fault in self._source.relapses():
            if fault in faults and fault.kind not in self._standard.kinds:
                yield note_on(self._source.after, fault, "new")

    def notes_on_new_fault(self, fault: Difference) -> list[Note]:
        """Where a known fault has grown, the part that grew is the news."""
        assert self._current
        changes = self.new_faults[fault]
        if not changes or fault.words <= sum(change.words for change in changes):
            return [note_on(self._current, fault, "new", self._place(changes[0]) if changes else None)]
        return [
            replace(note_on(self.change, change, "new", self._place(change)), kind=fault.kind) for change in changes
        ]

    def _place(self, change: Difference) -> Place | None:
        if not self._standard.names_places or self.answers[change].weight == "repair" or not self._source:
            return None
        return self._source.place(change, self.answers[change])

    def notes(self) -> Iterator[Note]:
        """On each change, but for the damage that `new_faults` shows."""
        if self._was_emptied():
            had = quote(self._snapshot.text) if self._snapshot.has_text else "content"
            yield Note("new", "omission", EMPTIED, f"{EMPTIED}, but the snapshot has {had}")
        shown = {change for changes in self.new_faults.values() for change in changes}
        for change, answer in self.answers.items():
            if change not in shown:
                yield note_on(self.change, change, STATUSES[answer.weight], self._place(change))
        yield from self._relapses_from_the_source()
        if self.was_cut_short:
            message = "the documents are too large and too unlike to be aligned exactly, so damage may be missed"
            yield Note("changed", "comparison", CUT_SHORT, f"{CUT_SHORT}: {message}")
        if not self.change.differences and self._has_fewer_faults():
            yield Note("repair", "comparison", "nearer to the reference", "the output is nearer to the reference")

    @property
    def was_cut_short(self) -> bool:
        """Whether a budget may have hidden damage."""
        return any(comparison.was_cut_short for comparison in (self.change, *self._consulted))

    def _was_emptied(self) -> bool:
        if self._standard.expects_nothing:
            return False
        reference = self._standard.reference
        needs_text = not reference or reference.has_text
        lost_its_text = needs_text and self._snapshot.has_text and not self._output.has_text
        return lost_its_text or (self._output.is_empty and not self._snapshot.is_empty)

    def _has_fewer_faults(self) -> bool:
        """A few gains are no difference, such as a first header row, or any markup after a plain-text snapshot."""
        if not self._current or not self._previous:
            return False
        return len(self._standard.faults(self._current)) < len(self._standard.faults(self._previous))


def _are_related(comparison: Comparison) -> bool:
    """They are not if scripts fill the page, or if the extractor reads a scan that has a stamp as its only text."""
    if IS_RIGHT_TO_LEFT.search(comparison.old.text):  # a text layer may have it in either direction
        return True
    shared = sum(len(match.old) for match in comparison.alignment.matches)
    smaller = min(len(comparison.old.text), len(comparison.new.text))
    return shared >= _LEAST_SHARED * smaller
