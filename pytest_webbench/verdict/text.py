"""Weighing text that is lost, gained or replaced."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from ..diff.characters import word_count
from ..diff.flat import Flat, Marks
from ..diff.model import Difference, MarkupChange
from ..diff.ranges import Match, at, extent, overlap
from ..faults.cells import OUT_OF_PLACE
from ..faults.model import marked_parts, marks_on
from ..sources.model import NAVIGATION, Role
from .notes import Weight
from .own_markup import GAP, family_of
from .pair import OutputPair, WeighedChange, gravest
from .worth import IF_GAINED, IF_LOST, OwnText, TextPiece, Worth

_ROW = re.compile(".+")
_SHORT_FAULT = 8  # characters; so short a faulty text is no worse than any other in its place
_EMPHASIS = ("bold", "italic")
_STYLES = (*_EMPHASIS, "underline", "mark", "link")
_STRUCTURES = ("heading", "list", "item", "quote", "inline code", "code block")
_FURNITURE = (Role.FURNITURE, Role.LIKELY_FURNITURE)


class WeighedPiece(NamedTuple):
    weight: Weight
    piece: TextPiece
    output: Flat  # that has the piece


class TextWeigher:
    def __init__(self, pair: OutputPair) -> None:
        self._pair, self._judge, self._old, self._new = pair, pair.judge, pair.old, pair.new
        self._old_text = OwnText(pair.old, pair.new, pair.backward, pair.kept)
        self._new_text = OwnText(pair.new, pair.old, pair.forward, pair.kept)

    def weigh(self, change: Difference) -> list[WeighedChange]:
        """Weigh a change of text. A passage that is lost or gained is cut into parts, if those differ in weight."""
        sides = [Match(change.old, change.new)] if change.kind == "order" else change.holes
        weighed = self._weigh_pieces(sides)
        is_one_sided = not (change.lost and change.added) and not change.cell
        if not is_one_sided:
            weighed = _without_shared(weighed) or weighed
        runs = [list(run) for _, run in groupby(weighed, self._weight_and_region)]
        if is_one_sided and len(runs) > 1:
            return [self.sum_up(self._part(change, run), run) for run in runs]
        return [self.sum_up(change, weighed)]

    def weigh_own_pieces(self, sides: Iterable[Match]) -> list[WeighedPiece]:
        """Weigh the text in some stretches of both outputs that only one of them has of the judge."""
        return _without_shared(self._weigh_pieces(sides))

    def as_a_change(self, whole: Difference, weighed: WeighedPiece) -> WeighedChange:
        """Return a piece of a change as a loss or a gain of its own."""
        stretch, is_lost = weighed.piece.stretch, weighed.output is self._old.output
        hole = Match(stretch, at(whole.new.start)) if is_lost else Match(at(whole.old.start), stretch)
        change = Difference(cause="text lost" if is_lost else "text added", old=hole.old, new=hole.new, holes=[hole])
        change.words = word_count(weighed.output.key_of(stretch))
        return WeighedChange(change, weighed.weight, weighed.piece.in_judge)

    def sum_up(self, change: Difference, weighed: list[WeighedPiece]) -> WeighedChange:
        """Give a change the weight of its gravest pieces, with their place and their faults."""
        weight = gravest(it.weight for it in weighed)
        pieces = [it.piece for it in weighed if it.weight == weight]
        change = self._with_true_cause(change, weight, pieces)
        if weight != Weight.DAMAGE:
            return WeighedChange(change, weight, _longest_run(pieces))
        if change.markup_changes:  # a few wrong words do not make all of a new table damage
            damaged = (it.output.key_of(it.piece.stretch) for it in weighed if it.weight == weight)
            change = replace(change, words=min(change.words, sum(map(word_count, damaged))))
        new_faults = [piece.fault.difference for piece in pieces if piece.fault]
        for piece in pieces:
            if piece.worth is Worth.LIKELY_NEEDED:
                new_faults += (fault.difference for _, fault in marked_parts(self._new.missing, piece.in_judge))
        return WeighedChange(change, weight, _longest_run(pieces), new_faults)

    def _with_true_cause(self, change: Difference, weight: Weight, pieces: list[TextPiece]) -> Difference:
        """Correct a cause by what the judge knows: kept text is not missing, and content that is back has not leaked."""
        if not pieces or change.markup_changes or change.cell:
            return change
        if weight != Weight.DAMAGE and all(piece.worth is Worth.SHARED for piece in pieces):
            is_one_sided = not (change.lost and change.added)
            return replace(change, cause="text rearranged") if is_one_sided else change
        causes = {piece.fault.difference.cause for piece in pieces if piece.fault}
        if change.cause == "text added" and weight == Weight.DAMAGE and causes in ({"text invented"}, {"text leaked"}):
            return replace(change, cause=causes.pop())
        if change.cause == "text repeated" and all(piece.worth is Worth.NEEDED for piece in pieces):
            return replace(change, cause="text added")
        if change.cause == "text leaked" and all(map(self._may_be_content, pieces)):
            return replace(change, cause="text added")
        return change

    def _may_be_content(self, piece: TextPiece) -> bool:
        role = self._role_of(piece)
        return role is Role.CONTENT or (role is Role.OPTIONAL and not self._judge.regions.at(piece.in_judge.start))

    def _role_of(self, piece: TextPiece) -> Role | None:
        return self._judge.role_at(piece.in_judge.start) if piece.in_judge else None

    def _weight_and_region(self, weighed: WeighedPiece) -> tuple[Weight, str | None]:
        in_judge = weighed.piece.in_judge
        return weighed.weight, self._judge.regions.at(in_judge.start) if in_judge else None

    def _part(self, change: Difference, run: list[WeighedPiece]) -> Difference:
        """Return the part of a loss or a gain that some of its pieces make up."""
        stretch = extent(it.piece.stretch for it in run)
        if change.lost:
            hole = Match(stretch, at(change.new.start))
            text = self._pair.change.old.key_of(stretch)
        else:
            hole = Match(at(change.old.start), stretch)
            text = self._pair.change.new.key_of(stretch)
        return replace(change, old=hole.old, new=hole.new, holes=[hole], words=word_count(text))

    def _weigh_pieces(self, sides: Iterable[Match]) -> list[WeighedPiece]:
        """Weigh the pieces that are lost, and then those that are gained."""
        lost = [piece for side in sides for piece in self._old_text.pieces(side.old)]
        gained = [piece for side in sides for part in self._passages(side.new) for piece in self._new_text.pieces(part)]
        old, new = self._old.output, self._new.output
        if self._is_one_fault_for_another(lost, gained):
            sided = [(piece, old) for piece in lost] + [(piece, new) for piece in gained]
            return [WeighedPiece(Weight.UNJUDGED, piece, output) for piece, output in sided]
        weighed = [WeighedPiece(self._weight(piece, IF_LOST), piece, old) for piece in lost]
        for piece in gained:
            weight = self._weight(piece, IF_GAINED)
            if weight == Weight.REPAIR and not self._is_all_right(piece.in_judge):
                weight = Weight.UNJUDGED
            weighed.append(WeighedPiece(weight, piece, new))
        return weighed

    def _passages(self, gained: range) -> list[range]:
        """Return the parts of a gained text that are weighed each for itself: in a PDF its paragraphs and rows."""
        if not self._judge.has_boxes:
            return [gained]
        return [range(*line.span()) for line in _ROW.finditer(self._new.output.text, gained.start, gained.stop)]

    def _is_one_fault_for_another(self, lost: list[TextPiece], gained: list[TextPiece]) -> bool:
        """Whether a change only rewrites text that should not be there: not twice as long, nor newly inside a line."""
        wrong = (Worth.FAULTY, Worth.LIKELY_FAULTY)
        if not lost or not gained or any(piece.worth not in wrong for piece in (*lost, *gained)):
            return False
        old, new = (extent(piece.stretch for piece in pieces) for pieces in (lost, gained))
        if self._old.output.is_line(old) and not self._new.output.is_line(new):
            return False
        lost_size = sum(len(piece.stretch) for piece in lost)
        gained_size = sum(len(piece.stretch) for piece in gained)
        return gained_size < max(_SHORT_FAULT, 2 * lost_size)

    def _weight(self, piece: TextPiece, weights: dict[Worth, Weight]) -> Weight:
        if self._is_wanted_furniture(piece):
            return Weight.UNJUDGED
        if piece.worth is Worth.SHARED and self._is_newly_in_place(piece.in_judge):
            return Weight.REPAIR
        return weights.get(piece.worth, Weight.UNJUDGED)

    def _is_newly_in_place(self, in_judge: range) -> bool:
        """Whether the output has a line of the content between its right neighbours, and has fewer faults of text."""
        flat = self._judge.flat
        if self._judge.has_free_layout or not flat.is_line(in_judge) or flat.table_at(in_judge.start):
            return False
        return self._new.has_in_place(in_judge) and len(self._new.surplus.stretches) < len(self._old.surplus.stretches)

    def _is_wanted_furniture(self, piece: TextPiece) -> bool:
        """Whether a piece is leaked furniture, from an extractor that is not meant to drop any."""
        is_leak = piece.fault and piece.fault.difference.cause == "text leaked" and piece.worth is not Worth.NEEDED
        if not is_leak or self._role_of(piece) not in _FURNITURE:
            return False
        return self._converts_whole_pages and not self._judge.is_role_settled(piece.in_judge.start)

    @cached_property
    def _converts_whole_pages(self) -> bool:
        """Whether the snapshot has most of the page's navigation."""
        navigation = [range(start, stop) for start, stop, name in self._judge.regions.stretches if name == NAVIGATION]
        kept = sum(len(match.old) for stretch in navigation for match in self._old.to_output.within(stretch))
        return 2 * kept > sum(map(len, navigation))

    def _is_all_right(self, restored: range) -> bool:
        """Whether a restored text of the judge is whole, in its place and with its markup."""
        if not restored:
            return True
        has_more_disorder = not self._judge.has_boxes and len(self._new.moved.stretches) > len(
            self._old.moved.stretches
        )
        if has_more_disorder or self._is_newly_out_of_place(restored) or self._new_wrong_markup.within(restored):
            return False
        return not any(self._new.missing.within(passage) for passage in self._restored_passages(restored))

    def _is_newly_out_of_place(self, restored: range) -> bool:
        """Whether a restored text is out of place, other than in a table of which the snapshot has the same fault."""
        causes = {fault.difference.cause for _, fault in marked_parts(self._new.moved, restored)}
        if table := self._judge.flat.table_at(restored.start):
            causes -= {fault.difference.cause for _, fault in marked_parts(self._old.moved, table.extent)} - {
                OUT_OF_PLACE
            }
        return bool(causes)

    def _restored_passages(self, restored: range) -> list[range]:
        """Return the blocks and sentences around a restored text of which the snapshot has nothing."""
        judge, old = self._judge, self._old
        blocks = range(judge.block_at(restored.start).start, judge.block_at(restored.stop - 1).stop)
        passages = []
        for block in judge.flat.lines_in(blocks) if judge.has_free_layout else [blocks]:
            passages += [block, *judge.flat.sentences_in(block)]
        return [
            passage
            for passage in passages
            if overlap(passage, restored)
            and not any(old.to_output.within(passage))
            and not any(old.misspelt.within(passage))
        ]

    @cached_property
    def _new_wrong_markup(self) -> Marks:
        return marks_on(change.old for change, _ in self._new.markup_changes if self._is_new_and_avoidable(change))

    def _is_new_and_avoidable(self, change: MarkupChange) -> bool:
        """Whether the snapshot has no such fault of markup beside this one, and it is none that may be left out.

        An extractor may leave out a style altogether, and plain text has no structure. Other markup carries meaning.
        """
        around = range(change.old.start - 2, change.old.stop + 2)
        if family_of(change.name) != GAP and self._old.wrong_markup(change.name).within(around):
            return False
        if change.name in self._old.output.marks or change.name in self._new.output.marks:
            return True
        if change.name in _EMPHASIS and any(self._new.output.marked(name, change.new) for name in _EMPHASIS):
            return True  # one is written for the other
        is_unwritable = self._new.output.is_plain and change.name in _STRUCTURES
        return not (change.name in _STYLES or is_unwritable)


def _without_shared(weighed: list[WeighedPiece]) -> list[WeighedPiece]:
    return [it for it in weighed if it.piece.worth is not Worth.SHARED]


def _longest_run(pieces: list[TextPiece]) -> range | None:
    """Return the longest stretch of the judge that some pieces cover in a row."""
    runs: list[range] = []
    for piece in pieces:
        if runs and piece.in_judge and 0 <= piece.in_judge.start - runs[-1].stop <= 1:
            runs[-1] = extent([runs[-1], piece.in_judge])
        else:
            runs.append(piece.in_judge)
    return max(runs, key=len, default=None)
