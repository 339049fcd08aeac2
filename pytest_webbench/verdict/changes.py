"""Weighing the changes between a snapshot and an output by their faults against one judge.

Where the two differ, a fault that only the output has is damage, and one that only the snapshot has is a repair. A change
is a repair only if all of it is one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from html import escape
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from ..diff import Comparison
from ..diff.causes import DOUBTFUL_CAUSES
from ..diff.characters import word_count
from ..diff.flat import NO_MARKS, Marks
from ..diff.model import Difference, MarkupChange
from ..diff.ranges import Match, at, extent, overlap
from ..faults.model import Faults, marked_parts, marks_of
from ..faults.order import is_a_footnote
from ..sources.model import NAVIGATION, KeptText, ReferenceText, Role
from .images import ImageFaults
from .markup import GAP, TABLE, OwnMarkupFault, family_of, own_markup_faults
from .notes import Weight
from .order import Disorder
from .spliced import spliced_faults
from .worth import IF_GAINED, IF_LOST, OwnText, TextPiece, Worth

_GRAVEST_FIRST: tuple[Weight, ...] = ("damage", "unjudged", "repair")
_SHORT_FAULT = 8  # characters; so short a faulty text is no worse than any other in its place


class WeighedChange(NamedTuple):
    """A change from the snapshot to the output, or a part of one, with its weight."""

    change: Difference
    weight: Weight
    in_judge: range | None = None  # the judge's text that it is about
    new_faults: Sequence[Difference] = ()  # the output's differences from the judge that it has brought


class ChangeWeigher:
    """`old` and `new` are the faults of the snapshot and the output. `change` leads from the one to the other."""

    def __init__(self, old: Faults, new: Faults, change: Comparison) -> None:
        self.judge, self.old, self.new, self._change = old.judge, old, new, change
        self._forward, self._backward = change.alignment.forward, change.alignment.backward

    def weigh(self, change: Difference) -> list[WeighedChange]:
        """Weigh a change. A passage that is lost or gained is cut into parts, if those differ in weight."""
        if change.cause in DOUBTFUL_CAUSES:
            return [WeighedChange(change, "unjudged")]
        if change.images:
            return [self._weigh_image(change)]
        if change.moved:
            return [self._weigh_move(change)]
        if change.markup_changes:
            return [self._weigh_markup(change)]
        return self._weigh_text(change)

    @cached_property
    def kept(self) -> KeptText:
        """The judge, with the text that both outputs have of it."""
        shared = (part.old for match in self.old.matches for part in self.new.to_output.within(match.old))
        return self.judge.kept_text(marks_of((stretch, True) for stretch in shared))

    # Text.

    @cached_property
    def _old_text(self) -> OwnText:
        return OwnText(self.old, self.new, self._backward, self.kept)

    @cached_property
    def _new_text(self) -> OwnText:
        return OwnText(self.new, self.old, self._forward, self.kept)

    def _weigh_text(self, change: Difference) -> list[WeighedChange]:
        sides = [Match(change.old, change.new)] if change.kind == "order" else change.holes
        weighed = self._weighed_pieces(sides)
        is_one_sided = not (change.lost and change.added) and not change.cell
        if any(piece.worth is not Worth.SHARED for _, piece in weighed) and not is_one_sided:
            weighed = [(weight, piece) for weight, piece in weighed if piece.worth is not Worth.SHARED]
        runs = [(weight, [piece for _, piece in run]) for (weight, _), run in groupby(weighed, self._weight_and_region)]
        if is_one_sided and len(runs) > 1:
            return [self._of_pieces(self._part(change, pieces), weight, pieces) for weight, pieces in runs]
        weight = _gravest(weight for weight, _ in weighed)
        return [self._of_pieces(change, weight, [piece for own_weight, piece in weighed if own_weight == weight])]

    def _weight_and_region(self, weighed: tuple[Weight, TextPiece]) -> tuple[Weight, str | None]:
        weight, piece = weighed
        return weight, self.judge.regions.at(piece.in_judge.start) if piece.in_judge else None

    def _weighed_pieces(self, sides: Iterable[Match]) -> list[tuple[Weight, TextPiece]]:
        """Weigh the pieces that are lost, and then those that are gained."""
        lost = [piece for side in sides for piece in self._old_text.pieces(side.old)]
        gained = [piece for side in sides for piece in self._new_text.pieces(side.new)]
        if _is_one_fault_for_another(lost, gained):
            return [("unjudged", piece) for piece in (*lost, *gained)]
        weighed = [(IF_LOST.get(piece.worth, "unjudged"), piece) for piece in lost]
        for piece in gained:
            weight = IF_GAINED.get(piece.worth, "unjudged")
            if weight == "repair" and not self._is_all_right(piece):
                weight = "unjudged"
            weighed.append((weight, piece))
        return [("unjudged" if self._is_wanted_furniture(piece) else weight, piece) for weight, piece in weighed]

    def _is_wanted_furniture(self, piece: TextPiece) -> bool:
        is_furniture = piece.in_judge and self.judge.role_at(piece.in_judge.start) in (
            Role.FURNITURE,
            Role.LIKELY_FURNITURE,
        )
        is_leak = piece.fault and piece.fault.difference.cause == "text leaked" and piece.worth is not Worth.NEEDED
        return bool(is_furniture and is_leak) and self._converts_whole_pages

    @cached_property
    def _converts_whole_pages(self) -> bool:
        """Whether the snapshot has most of the page's navigation, so that its extractor is not meant to drop any."""
        navigation = [range(start, stop) for start, stop, name in self.judge.regions.stretches if name == NAVIGATION]
        kept = sum(len(match.old) for stretch in navigation for match in self.old.to_output.within(stretch))
        return 2 * kept > sum(map(len, navigation))

    def _is_all_right(self, restored: TextPiece) -> bool:
        """Whether restored text is whole, in its place and with its markup."""
        judge, old, new, stretch = self.judge, self.old, self.new, restored.in_judge
        if not stretch:
            return True
        if new.moved.within(stretch) or self._has_more_disorder:
            return False
        blocks = range(judge.block_at(stretch.start).start, judge.block_at(stretch.stop - 1).stop)
        for block in judge.flat.lines_in(blocks) if judge.has_free_layout else [blocks]:
            for passage in (block, *judge.flat.sentences_in(block)):
                is_restored = (
                    overlap(passage, stretch)
                    and not any(old.to_output.within(passage))
                    and not any(old.misspelt.within(passage))
                )
                if is_restored and new.missing.within(passage):
                    return False
        return not any(map(self._is_a_new_lack, (change for _, change in marked_parts(self._wrong_markup, stretch))))

    @cached_property
    def _has_more_disorder(self) -> bool:
        return len(self.new.moved.stretches) > len(self.old.moved.stretches)

    @cached_property
    def _wrong_markup(self) -> Marks:
        return marks_of((change.old, change) for change, _ in self.new.markup_changes if self._is_a_new_lack(change))

    def _is_a_new_lack(self, change: MarkupChange) -> bool:
        """Whether the snapshot has no such fault beside this one, and the extractor writes such markup at all."""
        around = range(change.old.start - 2, change.old.stop + 2)
        if family_of(change.name) != GAP and self.old.wrong_markup(change.name).within(around):
            return False
        is_written = change.name in self.old.output.marks or change.name in self.new.output.marks
        return is_written or (family_of(change.name) in (GAP, TABLE) and change.name != TABLE)

    def _of_pieces(self, change: Difference, weight: Weight, pieces: list[TextPiece]) -> WeighedChange:
        if change.cause == "text leaked" and pieces and all(self._is_content(piece) for piece in pieces):
            change = replace(change, cause="text added")  # content that is back has not leaked
        new_faults = [piece.fault.difference for piece in pieces if piece.fault and weight == "damage"]
        for piece in pieces:
            if weight == "damage" and piece.worth is Worth.LIKELY_NEEDED:
                new_faults += (fault.difference for _, fault in marked_parts(self.new.missing, piece.in_judge))
        return WeighedChange(change, weight, _longest_run(pieces), new_faults)

    def _is_content(self, piece: TextPiece) -> bool:
        return bool(piece.in_judge) and self.judge.role_at(piece.in_judge.start) is Role.CONTENT

    def _part(self, change: Difference, pieces: list[TextPiece]) -> Difference:
        stretch = extent(piece.stretch for piece in pieces)
        if change.lost:
            hole, text = Match(stretch, at(change.new.start)), self._change.old.key_of(stretch)
        else:
            hole, text = Match(at(change.old.start), stretch), self._change.new.key_of(stretch)
        return replace(change, old=hole.old, new=hole.new, holes=[hole], words=word_count(text))

    # Markup.

    @cached_property
    def _new_markup_faults(self) -> list[OwnMarkupFault]:
        return list(own_markup_faults(self.new, self.old, self._backward))

    @cached_property
    def _new_markup(self) -> dict[str, Marks]:
        return _by_family(self._new_markup_faults)

    @cached_property
    def _mended_markup(self) -> dict[str, Marks]:
        mended = own_markup_faults(self.old, self.new, self._forward)
        return _by_family(own for own in mended if own.fault.certainty.can_be_mended)

    def _weigh_markup(self, change: Difference) -> WeighedChange:
        new_faults: list[OwnMarkupFault] = []
        in_tables = []
        weights: list[Weight] = []
        for markup in change.markup_changes:
            family = family_of(markup.name)
            new_faults += (own for _, own in marked_parts(self._new_markup[family], markup.new))
            mended = sum(len(part) for part, _ in marked_parts(self._mended_markup[family], markup.old))
            weight: Weight = "repair" if mended and 2 * mended >= len(markup.old) else "unjudged"
            if family == TABLE and weight == "unjudged":  # the judge may see the same as cells that are out of place
                pieces = [
                    pair
                    for pair in self._weighed_pieces([Match(markup.old, markup.new)])
                    if pair[1].worth is not Worth.SHARED
                ]
                in_tables += [piece for own_weight, piece in pieces if own_weight == "damage"]
                weight = _gravest(own_weight for own_weight, _ in pieces)
            weights.append(weight)
        if new_faults:
            return WeighedChange(change, "damage", new_faults[0].in_judge, [own.fault.difference for own in new_faults])
        return self._of_pieces(change, _gravest(weights), in_tables)

    def faults_beside(self, weighed: Sequence[WeighedChange], *, is_exact: bool) -> Iterator[WeighedChange]:
        """Yield the output's new faults that none of these changes shows, each as damage of its own.

        A mended word may have lost its link, and a removed advert may have taken a break with it. Unless `is_exact`, the
        outputs differ by noise too, which these changes leave out.
        """
        changed = marks_of((stretch, True) for part in weighed for stretch in self._in_output(part.change))
        shown = {fault for part in weighed for fault in part.new_faults}
        for own in self._new_markup_faults:
            if own.fault.difference not in shown and changed.within(own.in_output):
                shown.add(own.fault.difference)
                yield WeighedChange(
                    own.as_change_from(self._change.old), "damage", own.in_judge, [own.fault.difference]
                )
        if not is_exact or any(part.weight == "damage" for part in weighed):  # then the verdict is settled
            return
        for fault, change in spliced_faults(self.old, self.new, self._forward, self._backward):
            yield WeighedChange(change, "damage", fault.difference.old, [fault.difference])

    def _in_output(self, change: Difference) -> Iterator[range]:
        """Yield the output's stretches that a change touches, each with the character on either side."""
        stretches = [hole.new for hole in change.holes] + [markup.new for markup in change.markup_changes]
        stretches += (part.new for stretch in change.moved for part in self._forward.within(stretch))
        for stretch in stretches or [change.new]:
            yield range(stretch.start - 1, stretch.stop + len(self._change.new.gap_after(stretch.stop)) + 1)

    # Order.

    @cached_property
    def _new_disorder(self) -> Disorder:
        return Disorder(self.old, self.new, self._forward)

    @cached_property
    def _mended_disorder(self) -> Disorder:
        return Disorder(self.new, self.old, self._backward)

    def _weigh_move(self, change: Difference) -> WeighedChange:
        if is_a_footnote(self.judge, self._change.old, change.old) or is_a_footnote(
            self.judge, self._change.new, change.new
        ):
            return WeighedChange(change, "unjudged")
        if any(map(self._new_disorder.touches, change.moved)):
            return WeighedChange(change, "damage", None, self._new_disorder.faults)
        in_output = [part.new for stretch in change.moved for part in self._forward.within(stretch)]
        parts = [self._weigh_markup(change)] if change.markup_changes else []
        if change.cell:  # a row that has moved may look like a changed one to the judge
            sides = [
                *(Match(stretch, at(0)) for stretch in change.moved),
                *(Match(at(0), stretch) for stretch in in_output),
                *change.holes,
            ]
            pieces = [pair for pair in self._weighed_pieces(sides) if pair[1].worth is not Worth.SHARED]
            parts += [self._of_pieces(change, weight, [piece]) for weight, piece in pieces]
        if any(map(self._mended_disorder.touches, in_output)):
            parts.append(WeighedChange(change, "repair"))
        elif not change.cell:
            parts.append(WeighedChange(change, "unjudged"))
        weight = _gravest(part.weight for part in parts)
        return next((part for part in parts if part.weight == weight), WeighedChange(change, weight))

    # Images.

    @cached_property
    def _images(self) -> tuple[ImageFaults, ImageFaults]:
        return ImageFaults(self.old.comparison), ImageFaults(self.new.comparison)

    def _weigh_image(self, change: Difference) -> WeighedChange:
        old, new = self._images
        assert change.images
        if not self._can_judge_image(change):
            return WeighedChange(change, "unjudged")
        if new_faults := list(old.new_faults(new, change)):
            return WeighedChange(change, "damage", None, list(filter(None, new_faults)))
        undone = replace(change, images=change.images[::-1])
        is_droppable = not isinstance(self.judge, ReferenceText) and change.images[1] is None
        if list(new.new_faults(old, undone)) and not is_droppable:
            return WeighedChange(change, "repair")
        return WeighedChange(change, "unjudged")

    def _can_judge_image(self, change: Difference) -> bool:
        """A page cannot say that an image belongs in the output, and scripts may have replaced an address."""
        judge = self.judge
        if isinstance(judge, ReferenceText):
            return "links" in judge.kinds
        old_index, new_index = change.images or (None, None)
        if old_index is None or not judge.has_markup:
            return False
        if change.values and change.cause.endswith("address changed"):
            page = judge.document.content
            if all(address in page or escape(address) in page for address in change.values):
                return False
        original = self._images[0].original_of(old_index)
        if new_index is None:
            return original is not None and self.kept.needs_image(original)
        return not (change.cause == "image moved" and original is not None and judge.is_framed(original))

    def images_lost_with_text(self) -> Iterator[Difference]:
        """Yield the output's new faults in images that came or went with the text around them."""
        for change in self._change.images.unpaired():
            yield from filter(None, self._images[0].new_faults(self._images[1], change))

    # Places.

    def stretch_of(self, change: Difference) -> range:
        """Return where the judge has the text of a change, or else the text before it."""
        parts = [part.new for stretch in change.lost or [change.old] for part in self.old.to_judge.within(stretch)]
        parts = parts or [part.new for stretch in change.added for part in self.new.to_judge.within(stretch)]
        if parts:
            return max(parts, key=len)
        return at(max(0, self.old.to_judge.neighbours(change.old.start, 0)[0] - 1))


def _gravest(weights: Iterable[Weight]) -> Weight:
    """Return the gravest of some weights. With none, nothing is known."""
    return min(weights, key=_GRAVEST_FIRST.index, default="unjudged")


def _by_family(faults: Iterable[OwnMarkupFault]) -> dict[str, Marks]:
    stretches = defaultdict(list)
    for own in faults:
        stretches[family_of(own.change.name)].append((own.in_output, own))
    return defaultdict(lambda: NO_MARKS, {family: marks_of(parts) for family, parts in stretches.items()})


def _is_one_fault_for_another(lost: list[TextPiece], gained: list[TextPiece]) -> bool:
    """Whether a change only rewrites text that should not be there, and does not make it twice as long."""
    wrong = (Worth.FAULTY, Worth.LIKELY_FAULTY)
    if not lost or not gained or any(piece.worth not in wrong for piece in (*lost, *gained)):
        return False
    return sum(len(piece.stretch) for piece in gained) < max(
        _SHORT_FAULT, 2 * sum(len(piece.stretch) for piece in lost)
    )


def _longest_run(pieces: list[TextPiece]) -> range | None:
    """Return the longest stretch of the judge that some pieces cover in a row."""
    runs: list[range] = []
    for piece in pieces:
        if runs and piece.in_judge and 0 <= piece.in_judge.start - runs[-1].stop <= 1:
            runs[-1] = extent([runs[-1], piece.in_judge])
        else:
            runs.append(piece.in_judge)
    return max(runs, key=len, default=None)
