"""A diff of two documents as a reader sees them. A line that changed only within itself is shown once."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import compress, pairwise
from typing import Literal, NamedTuple

from ...diff import Comparison
from ...diff.align.sequences import heaviest_chain
from ...diff.characters import BREAK, WRAP, without_white_space
from ...diff.flat import Flat, PlacedTable
from ...diff.ranges import Match, overlap
from ...document.model import Block
from ...inputs.quoting import count, printable, shorten
from ..results import Row, RowCell, Rows, Run, Side
from . import budgets
from .budgets import Candidate, chosen_rows
from .highlights import CUT, Highlights, Marked, Painter, shortened

TABLE_ROW, IMAGE = "tr", "image"
_BULLET = "• "
_STYLES = {name: name for name in ("bold", "italic", "strikeout", "underline", "mark", "sup", "sub", "link", "formula")}
_STYLES["inline code"] = "code"
_COUNTERPARTS = 0.7  # two lines that share so much of each stand next to each other, even amid other changes


@dataclass(slots=True)
class Slot:
    """A cell, or all of any other strip."""

    stretch: range
    role: Literal["", "header", "above"] = ""
    colspan: int = 1
    column: int | None = None
    images: list[int] = field(default_factory=list)  # indexes in the document's


@dataclass(slots=True)
class Strip:
    tag: str
    stretch: range
    slots: list[Slot]
    header: "Strip | None" = None  # the first row of its table
    depth: int = 0  # of the lists around it
    marker: str = ""  # that opens a list item


def strips_of(flat: Flat) -> list[Strip]:
    """In reading order. An image outside a table follows the line that it stands in."""
    strips: list[Strip] = []
    for block, stretch in flat.blocks:
        if not stretch:
            continue
        if block.table and (table := flat.table_at(stretch.start)):
            strips += _table_rows(table)
        else:
            strips += _lines(flat, block, stretch)
    cells = _cells_by_column(strips)
    for index, image in enumerate(flat.images):
        in_column = cells.get(image.column, [])
        nearest = bisect_left(in_column, image.position, key=lambda slot: slot.stretch.stop)
        if nearest < len(in_column) and _is_in_a_table(flat, image.position):
            in_column[nearest].images.append(index)
        else:
            place = range(image.position, image.position)
            strips.append(Strip(IMAGE, place, [Slot(place, images=[index])]))
    return sorted(strips, key=lambda strip: (strip.stretch.start, strip.tag != IMAGE))


def _is_in_a_table(flat: Flat, position: int) -> bool:
    """An image stands after the character before it. A table of images alone has no text, and is not shown as one."""
    return bool(flat.table_at(position - 1) or flat.table_at(position + len(BREAK)))


def _cells_by_column(strips: list[Strip]) -> dict[int | None, list[Slot]]:
    by_column: dict[int | None, list[Slot]] = {}
    for strip in strips:
        for slot in strip.slots:
            if slot.column is not None:
                by_column.setdefault(slot.column, []).append(slot)
    return by_column


def _tag(block: Block) -> str:
    if block.level:
        return f"h{block.level}"
    if block.kind in ("code", "front matter"):
        return "pre"
    if block.quote:
        return "quote"
    return "p"


def _lines(flat: Flat, block: Block, stretch: range) -> Iterator[Strip]:
    start, marker = stretch.start, ""
    if block.item:
        marker = block.prefix or _BULLET
    for text in flat.text_of(stretch).split(BREAK):
        line = range(start, start + len(text))
        yield Strip(_tag(block), line, [Slot(line)], depth=len(block.lists), marker=marker)
        start, marker = line.stop + len(BREAK), ""


def _table_rows(placed: PlacedTable) -> list[Strip]:
    rows: list[Strip] = []
    position = placed.extent.start
    for top, cells in enumerate(placed.table.grid):
        slots = []
        for left, cell in enumerate(cells):
            if left and cell is cells[left - 1]:
                continue
            slot = Slot(range(position, position), colspan=cell.colspan)
            if cell.row < top:
                slot.role = "above"
            elif cell in placed.cells:
                slot.column = cell.column
                slot.stretch = placed.cells[cell] or slot.stretch
                position = slot.stretch.stop
            if not slot.role and top < placed.table.header_rows:
                slot.role = "header"
            slots.append(slot)
        start = next((slot.stretch.start for slot in slots if slot.stretch), position)
        rows.append(Strip(TABLE_ROW, range(start, position), slots, rows[0] if rows else None))
    return rows


class Pair(NamedTuple):
    old: int  # indexes of strips
    new: int
    shared: int  # characters


def pairs_of(comparison: Comparison, old: list[Strip], new: list[Strip]) -> list[Pair]:
    """Each line with the one that it shares most with, as far as they are in order on both sides."""
    shared = _shared_text(comparison, old, new)
    shared.update(_equal_images(comparison, old, new))
    # Of one old line's links the later comes first, so that no chain has two of them.
    links = sorted(shared, key=lambda link: (link[0], -link[1]))
    chain = heaviest_chain([Match.of(*link) for link in links], [shared[link] for link in links])
    return [Pair(match.old.start, match.new.start, shared[match.old.start, match.new.start]) for match in chain]


def _shared_text(comparison: Comparison, old: list[Strip], new: list[Strip]) -> Counter[tuple[int, int]]:
    with_text = [index for index, strip in enumerate(new) if strip.stretch]
    stops = [new[index].stretch.stop for index in with_text]
    shared: Counter[tuple[int, int]] = Counter()
    for old_index, strip in enumerate(old):
        for match in comparison.alignment.forward.within(strip.stretch):
            for rank in range(bisect_right(stops, match.new.start), len(stops)):
                part = overlap(new[with_text[rank]].stretch, match.new)
                if not part:
                    break
                shared[old_index, with_text[rank]] += len(part)
    return shared


def _equal_images(comparison: Comparison, old: list[Strip], new: list[Strip]) -> Iterator[tuple[int, int]]:
    waiting: dict[tuple[str, str], list[int]] = {}
    for index, strip in reversed(list(enumerate(new))):
        if strip.tag == IMAGE:
            image = comparison.new.images[strip.slots[0].images[0]]
            waiting.setdefault((image.address, image.alt), []).append(index)
    for index, strip in enumerate(old):
        if strip.tag == IMAGE:
            image = comparison.old.images[strip.slots[0].images[0]]
            if equals := waiting.get((image.address, image.alt)):
                yield index, equals.pop()


class Sheet:
    def __init__(self, flat: Flat, marked: Marked, side: Side) -> None:
        self.flat, self.side, self._images = flat, side, marked.images
        self.strips = strips_of(flat)
        styles = {style: flat.marks[name] for name, style in _STYLES.items() if name in flat.marks}
        self.painter = Painter(self._text_of, marked.text, side, styles)

    def _text_of(self, stretch: range) -> str:
        return self.flat.shown(stretch).replace(WRAP, "")

    def findings_in(self, strip: Strip) -> set[int]:
        findings = self.painter.findings_in(strip.stretch) if strip.stretch else set()
        for slot in strip.slots:
            for index in slot.images:
                findings.update(self._images.get(index, ()))
        return findings

    def shared_text(self, slot: Slot) -> str:
        """What the other document should have too, without its white space."""
        parts = map(self.flat.key_of, self.painter.shared_parts(slot.stretch))
        return without_white_space("".join(parts))

    def shared_positions(self, slot: Slot) -> list[int]:
        """Of each character of `shared_text`."""
        positions: list[int] = []
        for part in self.painter.shared_parts(slot.stretch):
            positions += compress(part, map(str.strip, self.flat.key_of(part)))
        return positions

    def image_runs(self, slot: Slot) -> list[Run]:
        runs = []
        for index in slot.images:
            image = self.flat.images[index]
            address = shorten(image.address, budgets.ADDRESS_CHARS)
            text = " ".join(filter(None, (f"{image.noun}:", image.alt, address)))
            run = Run(printable(text), "image", findings=self._images.get(index, []))
            if run.findings:
                run.side = self.side
            runs.append(run)
        return runs

    def row(self, strip: Strip, side: Side) -> Row:
        contents = []
        for slot in strip.slots[: budgets.MOST_CELLS]:
            runs = self.painter.runs(slot.stretch) if slot.stretch else []
            contents.append(runs + self.image_runs(slot))
        return row_of(strip, contents, side)


def row_of(strip: Strip, contents: list[list[Run]], side: Side) -> Row:
    """`contents` has the runs of the first slots."""
    cells = []
    for slot, runs in zip(strip.slots, contents, strict=False):
        cells.append(RowCell(shortened(runs), slot.role, slot.colspan))
    if left_out := len(strip.slots) - len(cells):
        cells.append(RowCell([Run(count(left_out, "cell"), CUT)]))
    return Row(strip.tag, cells, side, strip.depth, strip.marker)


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
