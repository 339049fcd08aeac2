"""Weighing the changes of a PDF's order and cells.

One such fault shows as many changes, of any kind, where the two outputs are aligned with each other. So a change is weighed
by the faults on the page's words that it touches, and the changes of one fault become one finding.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from ..diff.causes import INTRUSIONS
from ..diff.characters import has_words
from ..diff.flat import Marks
from ..diff.model import CellPlace, Difference
from ..diff.ranges import Match, at, extent
from ..faults.cells import FLATTENED, OUT_OF_PLACE, REFLOWED, row_at
from ..faults.model import Aspect, Fault, Faults, marked_parts, marks_of, marks_on
from .markup import MarkupWeigher
from .notes import Weight
from .order import Disorder
from .own_markup import TABLE, family_of
from .pair import OutputPair, WeighedChange
from .text import TextWeigher, WeighedPiece

_HARM = {FLATTENED: 1, REFLOWED: 2, OUT_OF_PLACE: 3}  # cells that are only merged or split do less
_MENDED = {FLATTENED: "text turned into a table", REFLOWED: "text reflowed into a table"}  # the change that mends each


class LayoutWeigher:
    def __init__(self, pair: OutputPair, text: TextWeigher, markup: MarkupWeigher) -> None:
        self._pair, self._text, self._markup = pair, text, markup

    @cached_property
    def _new(self) -> Marks:
        """The page's text that is newly out of place, each stretch with the output's fault."""
        pair = self._pair
        return marks_of(_own_faults(pair.new, pair.old, Disorder(pair.old, pair.new, pair.forward)))

    @cached_property
    def _mended(self) -> Marks:
        """The page's text that is no longer out of place, each stretch with the snapshot's fault."""
        pair = self._pair
        return marks_of(_own_faults(pair.old, pair.new, Disorder(pair.new, pair.old, pair.backward)))

    def weigh(self, change: Difference) -> list[WeighedChange]:
        """Weigh a move, or a change that touches a new or a mended fault of layout. Return nothing for any other."""
        of_tables = [markup for markup in change.markup_changes if family_of(markup.name) == TABLE]
        if change.markup_changes and not (change.moved or of_tables):
            return []
        sides = self._sides(change)
        stretches = list(self._in_judge(sides))
        new, mended = (_fault_on(marks, stretches) for marks in (self._new, self._mended))
        if not (new or mended or change.moved):
            return []
        pieces = [it for it in self._text.weigh_own_pieces(sides) if self._counts(it)]
        is_mostly_shared = 2 * sum(len(it.piece.stretch) for it in pieces) < sum(
            len(old) + len(new) for old, new in sides
        )
        if any(it.weight == Weight.DAMAGE for it in pieces) and not (new and is_mostly_shared):
            return [self._text.sum_up(change, pieces)]
        if new:
            damage = WeighedChange(change, Weight.DAMAGE, new.difference.old, layout_fault=new)
            is_a_passage = pieces and not (is_mostly_shared or change.moved or change.markup_changes)
            if not is_a_passage or change.words <= new.difference.words:
                return [damage]
            # A passage that has come or gone is weighed apart from a smaller fault in it.
            fault_alone = replace(change, words=new.difference.words)
            return [damage._replace(change=fault_alone), *self._text.weigh(change)]
        if change.markup_changes and (markup := self._markup.weigh(change)).weight == Weight.DAMAGE:
            return [markup]
        mends_a_table = (
            bool(of_tables) and self._markup.weigh(replace(change, markup_changes=of_tables)).weight == Weight.REPAIR
        )
        if not mended and not mends_a_table:
            return [WeighedChange(change, Weight.UNJUDGED)]
        unjudged = [it for it in pieces if it.weight == Weight.UNJUDGED]
        if unjudged and not is_mostly_shared:
            return [WeighedChange(change, Weight.UNJUDGED, layout_fault=mended)]
        rest = [self._text.as_a_change(change, it) for it in unjudged]
        repair = replace(change, words=max(0, change.words - sum(part.change.words for part in rest)))
        return [WeighedChange(repair, Weight.REPAIR, layout_fault=mended), *rest]

    def _sides(self, change: Difference) -> list[Match]:
        """Return the stretches of both outputs that a change is about."""
        sides = [*change.holes, *(Match(markup.old, markup.new) for markup in change.markup_changes)]
        for stretch in change.moved:
            sides += [Match(stretch, at(0)), *(Match(at(0), part.new) for part in self._pair.forward.within(stretch))]
        return sides or [Match(change.old, change.new)]

    def _in_judge(self, sides: list[Match]) -> Iterator[range]:
        for side in sides:
            yield from (part.new for part in self._pair.old.to_judge.within(side.old))
            yield from (part.new for part in self._pair.new.to_judge.within(side.new))

    def _counts(self, weighed: WeighedPiece) -> bool:
        """Whether a piece that only one output has is more than a sign, a spare copy, or a text that has left a wrong place."""
        piece, judge = weighed.piece, self._pair.judge
        if weighed.weight != Weight.UNJUDGED:
            return True
        text = weighed.output.key_of(piece.stretch)
        if piece.in_judge:
            return has_words(text) and not self._mended.within(piece.in_judge)
        return has_words(text) and not (weighed.output is self._pair.old.output and judge.shown.has(text))

    def faults_beside(self, weighed: Iterable[WeighedChange]) -> Iterator[WeighedChange]:
        """Yield each new fault that no change is blamed for, as a move of the snapshot's text."""
        blamed = {part.layout_fault for part in weighed}
        damaged = marks_on(part.change.old for part in weighed if part.weight == Weight.DAMAGE)
        for start, stop, fault in self._new.stretches:
            old, new = (
                next(side.to_output.within(range(start, stop)), None) for side in (self._pair.old, self._pair.new)
            )
            if fault not in blamed and old and new and not damaged.within(old.new):
                blamed.add(fault)
                change = Difference(
                    cause=fault.difference.cause,
                    old=old.new,
                    new=new.new,
                    moved=[old.new],
                    words=fault.difference.words,
                )
                yield WeighedChange(change, Weight.DAMAGE, fault.difference.old, layout_fault=fault)

    def merged(self, weighed: list[WeighedChange]) -> list[WeighedChange]:
        """Return changes with those of one fault made one, under the cause that says most about it."""
        groups: dict[object, list[WeighedChange]] = defaultdict(list)
        for part in weighed:
            groups[(part.layout_fault, part.weight) if part.layout_fault else id(part)].append(part)
        return [self._as_one(parts) if parts[0].layout_fault else parts[0] for parts in groups.values()]

    def _as_one(self, parts: list[WeighedChange]) -> WeighedChange:
        first, changes = parts[0], [part.change for part in parts]
        assert first.layout_fault
        fault = first.layout_fault.difference
        main = max(changes, key=lambda change: (change.cause == fault.cause, change.kind == fault.kind, change.words))
        if first.weight == Weight.UNJUDGED or (
            main.cause == fault.cause and not (fault.cell and first.weight == Weight.DAMAGE)
        ):
            pass
        elif fault.cause in INTRUSIONS:
            main = self._as_intrusion(main, fault, is_new=first.weight == Weight.DAMAGE)
        elif fault.kind == "tables" and (first.weight == Weight.DAMAGE or main.kind != "tables"):
            main = self._as_change_of_cells(main, fault, is_new=first.weight == Weight.DAMAGE)
        elif main.kind != fault.kind and not main.cell and not main.markup_changes:
            main = replace(main, cause=fault.cause)
        words = sum(change.words for change in changes)
        if first.weight == Weight.DAMAGE and fault.kind == "tables":  # the change may be of a whole table
            words = min(words, fault.words)
        return first._replace(change=replace(main, words=words, parts=changes))

    def _as_intrusion(self, change: Difference, fault: Difference, *, is_new: bool) -> Difference:
        """Return a change as the text that has entered a sentence, or has left one."""
        faults = self._pair.new if is_new else self._pair.old
        text = extent(match.new for match in faults.to_output.within(fault.moved[0]))
        old, new = (change.old, text) if is_new else (text, change.new)
        return Difference(cause=fault.cause, old=old, new=new, holes=change.holes)

    def _as_change_of_cells(self, change: Difference, fault: Difference, *, is_new: bool) -> Difference:
        """Return a change under the cause of its fault. If that is in one row, it quotes the row of each output."""
        pair = self._pair
        if is_new and fault.cell:
            in_judge = pair.new.to_judge.position(fault.new.start)
            position = None if in_judge is None else pair.old.to_output.position(in_judge)
            in_snapshot = None if position is None else pair.old.output.cell_at(position)
            if found := in_snapshot or pair.new.output.cell_at(fault.new.start):
                table, cell = found
                old_row = row_at(pair.old.output, position) if position is not None and in_snapshot else ""
                new_row = row_at(pair.new.output, fault.new.start)
                values = (old_row, new_row) if fault.cause == OUT_OF_PLACE else (new_row, "")
                place = CellPlace(table, cell.row, [cell.column])
                return replace(change, cause=fault.cause, values=values, cell=place, markup_changes=[])
        kept = [match.new for stretch in fault.moved for match in pair.old.to_output.within(stretch)]
        if not kept:
            return change
        cause = fault.cause if is_new else _MENDED.get(fault.cause, OUT_OF_PLACE)
        return Difference(
            cause=cause, old=extent(kept), new=change.new, moved=change.moved or [extent(kept)], holes=change.holes
        )


def _fault_on(marks: Marks, stretches: list[range]) -> Fault | None:
    """Return the fault that has most of some stretches."""
    sizes: dict[Fault, int] = defaultdict(int)
    for stretch in stretches:
        for part, fault in marked_parts(marks, stretch):
            sizes[fault] += len(part)
    return max(sizes, key=sizes.__getitem__, default=None)


def _own_faults(own: Faults, other: Faults, disorder: Disorder) -> Iterator[tuple[range, Fault]]:
    """Yield the page's text that only the `own` output has out of place, with the faults. `disorder` is its own."""
    for pair, fault in own.cell_pairs.items():
        if fault and _is_further_wrong(fault, other.cell_pairs.get(pair), is_known=pair in other.cell_pairs):
            yield from ((pair.table.cells[cell], fault) for cell in (pair.first, pair.second))
    of_order = [fault for fault in own.all if fault.aspect is Aspect.ORDER]
    intruding = marks_on(
        part for fault in other.all if fault.difference.cause in INTRUSIONS for part in fault.difference.moved
    )
    for fault in of_order:
        if fault.difference.cause in INTRUSIONS:
            yield from ((stretch, fault) for stretch in fault.difference.moved if not intruding.within(stretch))
    moves = [fault for fault in of_order if fault.difference.cause not in INTRUSIONS]
    title = own.judge.title
    if any(other.to_output.within(title)) and not any(fault.aspect is Aspect.ORDER for fault in other.all):
        yield from ((title, fault) for fault in moves if fault.difference.old.start == title.start)
    moves = [fault for fault in moves if any(map(disorder.in_judge.within, fault.difference.moved))]
    for start, stop, _ in disorder.in_judge.stretches if moves else ():
        # Of two texts that have changed places, the fault names one, and a change may be of the other.
        nearest = min(
            moves, key=lambda fault: max(fault.difference.old.start - stop, start - fault.difference.old.stop)
        )
        yield range(start, stop), nearest


def _is_further_wrong(fault: Fault, other: Fault | None, *, is_known: bool) -> bool:
    """Whether two cells are further from right than in the other output. Only a misplaced value is worse than none."""
    if not is_known:
        return fault.difference.cause == OUT_OF_PLACE
    return other is None or _HARM.get(fault.difference.cause, 0) > _HARM.get(other.difference.cause, 0)
