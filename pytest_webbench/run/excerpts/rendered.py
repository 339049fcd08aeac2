"""A diff of two documents as a reader sees them. A line that changed only within itself is shown once."""

from functools import partial
from itertools import pairwise

from ...diff import Comparison
from ...diff.flat import Flat
from ..excerpt_records import Row, Rows, Run
from . import budgets
from .choosing import Candidate, chosen_rows
from .highlights import Highlights, Marked
from .pairing import Pair, pairs_of
from .sheet import Sheet, row_of
from .strips import Slot, Strip

_COUNTERPARTS = 0.7  # two lines that share so much of each stand next to each other, even amid other changes


def opening_of(flat: Flat, budget: budgets.Budget) -> Rows:
    sheet = Sheet(flat, Marked(), "")
    return chosen_rows([Candidate(partial(sheet.row, strip, "")) for strip in sheet.strips], budget)


def rendered_diff(comparison: Comparison, highlights: Highlights, budget: budgets.Budget) -> Rows:
    old, new = Sheet(comparison.old, highlights.old, "-"), Sheet(comparison.new, highlights.new, "+")
    layout = _Layout(old, new)
    for pair in pairs_of(comparison, old.strips, new.strips):
        layout.add(pair)
    layout.add_apart(len(old.strips), len(new.strips))
    return chosen_rows(layout.candidates, budget)


class _Layout:
    """Goes down both documents at once."""

    def __init__(self, old: Sheet, new: Sheet) -> None:
        self._old, self._new = old, new
        self._old_done = self._new_done = 0
        self._indexes: dict[int, int] = {}  # of candidates, by the identity of their strips
        self.candidates: list[Candidate] = []

    def add(self, pair: Pair) -> None:
        old, new = self._old.strips[pair.old], self._new.strips[pair.new]
        if self._can_be_merged(old, new):
            self.add_apart(pair.old, pair.new)
            self._add_merged(old, new)
        elif pair.shared >= _COUNTERPARTS * max(len(old.stretch), len(new.stretch)):
            self.add_apart(pair.old, pair.new)
            self.add_apart(pair.old + 1, pair.new + 1)

    def add_apart(self, old_stop: int, new_stop: int) -> None:
        """The old lines up to one index, then the new lines up to another."""
        for sheet, start, stop in ((self._old, self._old_done, old_stop), (self._new, self._new_done, new_stop)):
            for strip in sheet.strips[start:stop]:
                self._append(Candidate(partial(sheet.row, strip, sheet.side), True, sheet.findings_in(strip)), strip)
        self._old_done, self._new_done = old_stop, new_stop

    def _add_merged(self, old: Strip, new: Strip) -> None:
        findings = self._old.findings_in(old) | self._new.findings_in(new)
        differs = self._old.flat.key_of(old.stretch) != self._new.flat.key_of(new.stretch)
        if findings:
            paint = partial(self._merged_row, old, new)
        else:
            paint = partial(self._new.row, new, "")
        self._indexes[id(old)] = len(self.candidates)
        self._append(Candidate(paint, bool(findings) and differs, findings), new)
        self._old_done += 1
        self._new_done += 1

    def _append(self, candidate: Candidate, strip: Strip) -> None:
        self._indexes[id(strip)] = len(self.candidates)
        candidate.header = self._indexes.get(id(strip.header))
        self.candidates.append(candidate)

    def _can_be_merged(self, old: Strip, new: Strip) -> bool:
        """Whether they are the same sort of line, and equal but for their marked text."""
        has_markup = not self._old.flat.is_plain and not self._new.flat.is_plain
        if (has_markup and _sort_of(old) != _sort_of(new)) or len(old.slots) != len(new.slots):
            return False
        for before, after in zip(old.slots, new.slots, strict=True):
            if (before.role, before.colspan) != (after.role, after.colspan):
                return False
            if self._old.shared_text(before) != self._new.shared_text(after):
                return False
        is_reindented = old.tag == "pre" and self._old.flat.text_of(old.stretch) != self._new.flat.text_of(new.stretch)
        return not is_reindented

    def _merged_row(self, old: Strip, new: Strip) -> Row:
        slots = zip(old.slots[: budgets.MOST_CELLS], new.slots, strict=False)
        return row_of(new, [self._merged_runs(before, after) for before, after in slots], "")

    def _merged_runs(self, before: Slot, after: Slot) -> list[Run]:
        """The new text, with each piece that only the old one has put in between the same two shared characters."""
        runs: list[Run] = []
        done = after.stretch.start
        old_edges, new_edges = _edges(self._old, before), _edges(self._new, after)
        for index, (previous, following) in enumerate(pairwise(old_edges)):
            if following == previous + 1 or self._old.flat.text[previous + 1 : following].isspace():
                continue
            old_gap, new_gap = range(previous + 1, following), range(new_edges[index] + 1, new_edges[index + 1])
            runs += self._new.painter.runs(range(done, new_gap.start))
            lost = self._old.painter.runs(old_gap)
            if new_gap and self._new.flat.text[new_gap.start].isspace() and lost[-1].text.isspace():
                lost.pop()
            runs += lost
            done = new_gap.start
        if after.stretch:
            runs += self._new.painter.runs(range(done, after.stretch.stop))
        lost_images = [run for run in self._old.image_runs(before) if run.findings]
        return runs + lost_images + self._new.image_runs(after)


def _sort_of(strip: Strip) -> tuple[str, int, bool, bool]:
    """An item's number is no part of it, since one lost item renumbers all that follow."""
    return strip.tag, strip.depth, bool(strip.marker), strip.marker[:1].isdigit()


def _edges(sheet: Sheet, slot: Slot) -> list[int]:
    """The shared characters of a slot, between the two that lie just outside it."""
    return [slot.stretch.start - 1, *sheet.shared_positions(slot), slot.stretch.stop]
