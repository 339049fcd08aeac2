"""A diff of two documents as a reader sees them. A line that changed only within itself is shown once."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import compress, groupby, pairwise
from typing import Literal, NamedTuple

from ...diff import Comparison
from ...diff.align.sequences import heaviest_chain
from ...diff.characters import BREAK, WRAP, without_white_space
from ...diff.flat import Flat, Marks, PlacedTable
from ...diff.ranges import Match, overlap
from ...diff.unrendered import WrittenText
from ...document.model import Block, Item
from ...inputs.quoting import count, printable, shorten
from ..results import Row, RowCell, Rows, Run, Side
from . import budgets
from .budgets import Candidate, chosen_rows
from .highlights import CUT, DocumentHighlights, Highlighter, Highlights, shortened

_TABLE_ROW, _IMAGE = "tr", "image"
_BULLET = "• "
_SPACES = re.compile(" +")
_STYLES = {name: name for name in ("bold", "italic", "strikeout", "underline", "mark", "sup", "sub", "link", "formula")}
_STYLES["inline code"] = "code"
_LEAST_SHARE_OF_COUNTERPARTS = (
    0.7  # two lines that share so much of each stand next to each other, even amid other changes
)


def rendered_diff(
    comparison: Comparison, highlights: Highlights, budget: budgets.Budget, *, with_sides: bool = False
) -> Rows:
    """Return the rows of the diff that fit the budget. `with_sides`, each document can also be read from them alone."""
    old, new = (
        _RenderedDocument(comparison.old, highlights.old, "-"),
        _RenderedDocument(comparison.new, highlights.new, "+"),
    )
    interleaver = _Interleaver(old, new, with_sides=with_sides)
    for pair in _paired_lines(comparison, old.lines, new.lines):
        interleaver.add(pair)
    interleaver.add_apart(len(old.lines), len(new.lines))
    return chosen_rows(interleaver.take_candidates(), budget)


def opening_of(flat: Flat, budget: budgets.Budget) -> Rows:
    """Return as many of a document's first rows as fit the budget."""
    return marked_output(flat, DocumentHighlights(), budget)


def marked_output(flat: Flat, highlights: DocumentHighlights, budget: budgets.Budget) -> Rows:
    """Return as many of an output's rows as fit the budget, those with a finding first."""
    document = _RenderedDocument(flat, highlights, "")
    candidates = []
    for line in document.lines:
        findings = document.findings_in(line)
        candidates.append(Candidate(partial(document.row, line, ""), bool(findings), findings))
    return chosen_rows(candidates, budget)


@dataclass(slots=True)
class _DiffCell:
    """A cell of a table row, or the whole of any other line."""

    stretch: range
    role: Literal["", "header", "above"] = ""
    colspan: int = 1
    column: int | None = None
    images: list[int] = field(default_factory=list)  # indexes in the document's


@dataclass(slots=True)
class _DiffLine:
    """A line as the diff shows it: a line of a block, a table row or an image."""

    tag: str
    stretch: range
    cells: list[_DiffCell]
    header: "_DiffLine | None" = None  # the first row of its table
    depth: int = 0  # of the lists around it
    item: Item | None = None  # if it opens one

    @property
    def columns(self) -> int:
        """The width of its table, or 0 outside one."""
        return sum(cell.colspan for cell in self.cells) if self.tag == _TABLE_ROW else 0

    @property
    def number(self) -> int | None:
        """The number that a renderer would give its list item."""
        return self.item.number if self.item else None


def _lines_of(flat: Flat) -> list[_DiffLine]:
    """Return a document's lines in reading order. An image outside a table follows the line that it stands in."""
    lines: list[_DiffLine] = []
    for block, stretch in flat.blocks:
        if not stretch:
            continue
        if block.table and (table := flat.table_at(stretch.start)):
            lines += _table_rows(table)
        else:
            lines += _block_lines(flat, block, stretch)
    by_column = _cells_by_column(lines)
    for index, image in enumerate(flat.images):
        in_column = by_column.get(image.column, [])
        nearest = bisect_left(in_column, image.position, key=lambda cell: cell.stretch.stop)
        if nearest < len(in_column) and _is_in_a_table(flat, image.position):
            in_column[nearest].images.append(index)
        else:
            place = range(image.position, image.position)
            lines.append(_DiffLine(_IMAGE, place, [_DiffCell(place, images=[index])]))
    return sorted(lines, key=lambda line: (line.stretch.start, line.tag != _IMAGE))


def _is_in_a_table(flat: Flat, position: int) -> bool:
    """Whether an image at this position is shown inside a table.

    An image stands after the character before it. A table of images alone has no text, and is not shown as one.
    """
    return bool(flat.table_at(position - 1) or flat.table_at(position + len(BREAK)))


def _cells_by_column(lines: list[_DiffLine]) -> dict[int | None, list[_DiffCell]]:
    by_column: dict[int | None, list[_DiffCell]] = {}
    for line in lines:
        for cell in line.cells:
            if cell.column is not None:
                by_column.setdefault(cell.column, []).append(cell)
    return by_column


def _tag(block: Block) -> str:
    if block.level:
        return f"h{block.level}"
    if block.kind in ("code", "front matter"):
        return "pre"
    if block.quote:
        return "quote"
    return "p"


def _block_lines(flat: Flat, block: Block, stretch: range) -> Iterator[_DiffLine]:
    start, item = stretch.start, block.item
    for text in flat.text_of(stretch).split(BREAK):
        extent = range(start, start + len(text))
        yield _DiffLine(_tag(block), extent, [_DiffCell(extent)], depth=len(block.lists), item=item)
        start, item = extent.stop + len(BREAK), None


def _table_rows(placed: PlacedTable) -> list[_DiffLine]:
    """Return a line for each row of a table. A cell that spans down from an earlier row has the role `above`."""
    rows: list[_DiffLine] = []
    position = placed.extent.start
    for top, grid_row in enumerate(placed.table.grid):
        cells = []
        for left, table_cell in enumerate(grid_row):
            if left and table_cell is grid_row[left - 1]:
                continue
            cell = _DiffCell(range(position, position), colspan=table_cell.colspan)
            if table_cell.row < top:
                cell.role = "above"
            elif table_cell in placed.cells:
                cell.column = table_cell.column
                cell.stretch = placed.cells[table_cell] or cell.stretch
                position = cell.stretch.stop
            if not cell.role and top < placed.table.header_rows:
                cell.role = "header"
            cells.append(cell)
        start = next((cell.stretch.start for cell in cells if cell.stretch), position)
        rows.append(_DiffLine(_TABLE_ROW, range(start, position), cells, rows[0] if rows else None))
    return rows


class _LinePair(NamedTuple):
    """An old line and the new line that corresponds to it."""

    old: int  # indexes of lines
    new: int
    shared: int  # characters


def _paired_lines(comparison: Comparison, old: list[_DiffLine], new: list[_DiffLine]) -> list[_LinePair]:
    """Pair each line with the one that it shares most with, as far as they are in order on both sides."""
    shared = _shared_text(comparison, old, new)
    shared.update(_equal_images(comparison, old, new))
    # Of one old line's links the later comes first, so that no chain has two of them.
    links = sorted(shared, key=lambda link: (link[0], -link[1]))
    chain = heaviest_chain([Match.of(*link) for link in links], [shared[link] for link in links])
    return [_LinePair(match.old.start, match.new.start, shared[match.old.start, match.new.start]) for match in chain]


def _shared_text(comparison: Comparison, old: list[_DiffLine], new: list[_DiffLine]) -> Counter[tuple[int, int]]:
    """Count the characters that each old line shares with each new one, by the indexes of the two."""
    with_text = [index for index, line in enumerate(new) if line.stretch]
    stops = [new[index].stretch.stop for index in with_text]
    shared: Counter[tuple[int, int]] = Counter()
    for old_index, line in enumerate(old):
        for match in comparison.alignment.forward.within(line.stretch):
            for rank in range(bisect_right(stops, match.new.start), len(stops)):
                part = overlap(new[with_text[rank]].stretch, match.new)
                if not part:
                    break
                shared[old_index, with_text[rank]] += len(part)
    return shared


def _equal_images(comparison: Comparison, old: list[_DiffLine], new: list[_DiffLine]) -> Iterator[tuple[int, int]]:
    """Yield the indexes of old and new lines that are the same image."""
    waiting: dict[tuple[str, str], list[int]] = {}
    for index, line in reversed(list(enumerate(new))):
        if line.tag == _IMAGE:
            image = comparison.new.images[line.cells[0].images[0]]
            waiting.setdefault((image.address, image.alt), []).append(index)
    for index, line in enumerate(old):
        if line.tag == _IMAGE:
            image = comparison.old.images[line.cells[0].images[0]]
            if equals := waiting.get((image.address, image.alt)):
                yield index, equals.pop()


def _shown_text(flat: Flat, stretch: range) -> str:
    return flat.shown(stretch).replace(WRAP, "")


class _RenderedDocument:
    """One document of a rendered diff: its lines, and their runs."""

    def __init__(self, flat: Flat, marked: DocumentHighlights, side: Side) -> None:
        self.flat, self.side, self._images = flat, side, marked.images
        self.lines = _lines_of(flat)
        styles = {style: flat.marks[name] for name, style in _STYLES.items() if name in flat.marks}
        styles["intruder"] = Marks.of([(stretch.start, stretch.stop, True) for stretch in marked.intruders])
        self.highlighter = Highlighter(partial(_shown_text, flat), marked.text, side, styles)

    def findings_in(self, line: _DiffLine) -> set[int]:
        findings = self.highlighter.findings_in(line.stretch) if line.stretch else set()
        for cell in line.cells:
            for index in cell.images:
                findings.update(self._images.get(index, ()))
        return findings

    def shared_text(self, cell: _DiffCell) -> str:
        """Return the text of a cell that the other document should have too, without its white space."""
        parts = map(self.flat.key_of, self.highlighter.shared_parts(cell.stretch))
        return without_white_space("".join(parts))

    def shared_positions(self, cell: _DiffCell) -> list[int]:
        """Return the position of each character of `shared_text`."""
        positions: list[int] = []
        for part in self.highlighter.shared_parts(cell.stretch):
            positions += compress(part, map(str.strip, self.flat.key_of(part)))
        return positions

    def image_runs(self, cell: _DiffCell) -> list[Run]:
        runs = []
        for index in cell.images:
            image = self.flat.images[index]
            address = shorten(image.address, budgets.ADDRESS_CHARS)
            text = " ".join(filter(None, (f"{image.noun}:", image.alt, address)))
            run = Run(printable(text), "image", findings=self._images.get(index, []))
            if run.findings:
                run.side = self.side
            runs.append(run)
        return runs

    def row(self, line: _DiffLine, side: Side) -> Row:
        contents = []
        for cell in line.cells[: budgets.MOST_CELLS]:
            runs = self.highlighter.runs(cell.stretch) if cell.stretch else []
            contents.append(runs + self.image_runs(cell))
        return self.row_of(line, contents, side)

    def row_of(self, line: _DiffLine, contents: list[list[Run]], side: Side) -> Row:
        """Return the row that shows a line. `contents` has the runs of its first cells; any others are counted."""
        row_cells = []
        for cell, runs in zip(line.cells, contents, strict=False):
            row_cells.append(RowCell(shortened(runs), cell.role, cell.colspan))
        if left_out := len(line.cells) - len(row_cells):
            row_cells.append(RowCell([Run(count(left_out, "cell"), CUT)]))
        return Row(line.tag, row_cells, side, line.depth, self._marker(line))

    def _marker(self, line: _DiffLine) -> str:
        if line.number is not None:
            return f"{self.written_number(line)}. "
        return _BULLET if line.item else ""

    def written_number(self, line: _DiffLine) -> int:
        """Return the number of a line's item as the document writes it. A renderer would count on from the first."""
        assert line.number is not None
        return self.flat.view(WrittenText).list_numbers.get(line.stretch.start, line.number)


def _reading(row: Row, *, without: Side) -> tuple[str, str, list[list[tuple[str, str]]]]:
    """Return what a reader sees of a row without one side's runs: its tag, its marker, and its cells' styled text."""
    cells = []
    for cell in row.cells:
        runs = [run for run in cell.runs if run.text and run.side != without]
        text = "".join(run.text for run in runs).strip()
        stretches = [("", _SPACES.sub(" ", text))]
        for styles, alike in groupby((run for run in runs if run.text.strip()), lambda run: run.styles):
            stretches.append((styles, without_white_space("".join(run.text for run in alike))))
        cells.append(stretches)
    return row.tag, row.marker, cells


class _Interleaver:
    """Goes down both documents at once, and lists their lines in the order in which the diff shows them."""

    def __init__(self, old: _RenderedDocument, new: _RenderedDocument, *, with_sides: bool) -> None:
        self._old, self._new, self._with_sides = old, new, with_sides
        self._old_done = self._new_done = 0
        self._indexes: dict[int, int] = {}  # of candidates, by the identity of their lines
        self._candidates: list[Candidate] = []

    def take_candidates(self) -> list[Candidate]:
        """Return the lines so far, and let go of them, since they refer to this object."""
        candidates, self._candidates = self._candidates, []
        return candidates

    def add(self, pair: _LinePair) -> None:
        """Add the lines up to and including a pair.

        One that shares too little is left to go with later lines. So is a table row whose counterpart is text or has
        other columns, which keeps the table in one piece.
        """
        old, new = self._old.lines[pair.old], self._new.lines[pair.new]
        is_alike = pair.shared >= _LEAST_SHARE_OF_COUNTERPARTS * max(len(old.stretch), len(new.stretch))
        if self._can_be_merged(old, new):
            self.add_apart(pair.old, pair.new)
            self._add_merged(old, new)
        elif is_alike and old.columns == new.columns:
            self.add_apart(pair.old, pair.new)
            self.add_apart(pair.old + 1, pair.new + 1)

    def add_apart(self, old_stop: int, new_stop: int) -> None:
        """Add the old lines up to one index, then the new lines up to another."""
        for document, start, stop in ((self._old, self._old_done, old_stop), (self._new, self._new_done, new_stop)):
            for line in document.lines[start:stop]:
                self._append(
                    Candidate(partial(document.row, line, document.side), True, document.findings_in(line)), line
                )
        self._old_done, self._new_done = old_stop, new_stop

    def _add_merged(self, old: _DiffLine, new: _DiffLine) -> None:
        """Add one row for a pair of lines."""
        findings = self._old.findings_in(old) | self._new.findings_in(new)
        differs = self._old.flat.key_of(old.stretch) != self._new.flat.key_of(new.stretch)
        build_row = partial(self._shared_row, old, new, has_findings=bool(findings))
        self._indexes[id(old)] = len(self._candidates)
        self._append(Candidate(build_row, bool(findings) and differs, findings), new)
        self._old_done += 1
        self._new_done += 1

    def _append(self, candidate: Candidate, line: _DiffLine) -> None:
        self._indexes[id(line)] = len(self._candidates)
        candidate.header = self._indexes.get(id(line.header))
        self._candidates.append(candidate)

    def _can_be_merged(self, old: _DiffLine, new: _DiffLine) -> bool:
        """Whether two lines are of the same sort, and equal but for their marked text."""
        has_markup = not self._old.flat.is_plain and not self._new.flat.is_plain
        if (has_markup and _sort_of(old) != _sort_of(new)) or len(old.cells) != len(new.cells):
            return False
        for before, after in zip(old.cells, new.cells, strict=True):
            if (before.role, before.colspan) != (after.role, after.colspan):
                return False
            if self._old.shared_text(before) != self._new.shared_text(after):
                return False
        is_reindented = old.tag == "pre" and self._old.flat.text_of(old.stretch) != self._new.flat.text_of(new.stretch)
        return not is_reindented and not self._is_renumbered(old, new)

    def _is_renumbered(self, old: _DiffLine, new: _DiffLine) -> bool:
        """Whether an item's written number has changed, other than with its place in the list."""
        if old.number is None or new.number is None:
            return False
        change = self._new.written_number(new) - self._old.written_number(old)
        return change not in (0, new.number - old.number)

    def _shared_row(self, old: _DiffLine, new: _DiffLine, *, has_findings: bool) -> Row:
        """Return the row for a pair of lines: both merged if either has a finding, or else the new line."""
        row = self._merged_row(old, new) if has_findings else self._new.row(new, "")
        if not self._with_sides:
            return row
        old_row = self._old.row(old, "")
        if _reading(old_row, without="+") != _reading(row, without="+"):
            row.alone["-"] = old_row
        if has_findings:
            new_row = self._new.row(new, "")
            if _reading(new_row, without="-") != _reading(row, without="-"):
                row.alone["+"] = new_row
        return row

    def _merged_row(self, old: _DiffLine, new: _DiffLine) -> Row:
        cells = zip(old.cells[: budgets.MOST_CELLS], new.cells, strict=False)
        return self._new.row_of(new, [self._merged_runs(before, after) for before, after in cells], "")

    def _merged_runs(self, before: _DiffCell, after: _DiffCell) -> list[Run]:
        """Return the new text's runs, with each piece that only the old one has put between the same two characters."""
        runs: list[Run] = []
        done = after.stretch.start
        old_edges, new_edges = _edges(self._old, before), _edges(self._new, after)
        for index, (previous, following) in enumerate(pairwise(old_edges)):
            if following == previous + 1 or self._old.flat.text[previous + 1 : following].isspace():
                continue
            old_gap, new_gap = range(previous + 1, following), range(new_edges[index] + 1, new_edges[index + 1])
            runs += self._new.highlighter.runs(range(done, new_gap.start))
            lost = self._old.highlighter.runs(old_gap)
            if new_gap and self._new.flat.text[new_gap.start].isspace() and lost[-1].text.isspace():
                lost.pop()
            runs += lost
            done = new_gap.start
        if after.stretch:
            runs += self._new.highlighter.runs(range(done, after.stretch.stop))
        lost_images = [run for run in self._old.image_runs(before) if run.findings]
        return runs + lost_images + self._new.image_runs(after)


def _sort_of(line: _DiffLine) -> tuple[str, int, bool, bool]:
    """Return what two lines must agree in to be shown as one.

    An item's number is no part of it, since one lost item renumbers all that follow.
    """
    return line.tag, line.depth, line.item is not None, line.number is not None


def _edges(document: _RenderedDocument, cell: _DiffCell) -> list[int]:
    """Return the positions of a cell's shared characters, between the two that lie just outside the cell."""
    return [cell.stretch.start - 1, *document.shared_positions(cell), cell.stretch.stop]
