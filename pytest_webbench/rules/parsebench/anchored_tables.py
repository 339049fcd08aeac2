"""The `table_*` rules: each is about one cell, in the table that `table_anchor_cells` chooses."""

from collections import Counter
from typing import ClassVar, NamedTuple

from rapidfuzz.distance import Indel

from ...document.model import Cell
from ...inputs.quoting import quote, quote_some
from ..base import EPSILON, PASS, Outcome, Output, Rule, digits, fail, subject_of
from .grids import Direction, Grid, grids, no_cell, quote_cells, wanted_text

_SIDES: dict[Direction, str] = {"up": "above", "down": "below", "left": "left of", "right": "right of"}
_SAME_CELL = 0.8  # a cell that is less like a rule's text does not match it


class _Match(NamedTuple):
    grid: Grid
    cell: Cell
    likeness: float


def _likeness(wanted: str, written: str) -> float:
    """The similarity of two normalised texts that match, and otherwise 0. No typo is allowed among digits."""
    similarity = Indel.normalized_similarity(wanted, written)
    if similarity >= _SAME_CELL - EPSILON and digits(wanted) == digits(written):
        return similarity
    return 0.0


def _matches(text: str, searched: list[Grid]) -> list[_Match]:
    """The cells that match a rule's text, in reading order."""
    wanted = wanted_text(text)
    matches = []
    for grid in searched:
        for cell, written in grid.text.items():
            if likeness := _likeness(wanted, written):
                matches.append(_Match(grid, cell, likeness))
    return matches


def _best(matches: list[_Match]) -> _Match:
    return max(matches, key=lambda match: match.likeness)


def _anchored_table(anchors: list[str], searched: list[Grid]) -> Grid | None:
    """The table with the most anchors. An anchor that is in several tables says nothing."""
    votes: Counter[Grid] = Counter()
    for anchor in anchors:
        holders = {match.grid for match in _matches(anchor, searched)}
        if len(holders) == 1:
            votes.update(holders)
    return max(votes, key=lambda grid: votes[grid], default=None)


class _AnchoredRule(Rule, kw_only=True):
    """The first required field names the cell that the rule is about. It passes if some candidate has no fault."""

    table_anchor_cells: list[str] = []

    def judge(self, output: Output) -> Outcome:
        searched = output.view(grids)
        if self.table_anchor_cells:
            table = _anchored_table(self.table_anchor_cells, searched)
            if table is None:
                return fail(f"no single table holds the anchors {quote_some(self.table_anchor_cells)}")
            searched = [table]
        subject = subject_of(self)
        matches = _matches(subject, searched)
        if not matches:
            return no_cell(subject, searched)
        faults = [self.fault(match.grid, match.cell, searched) for match in self.candidates(matches)]
        if all(faults):
            return fail(f"the cell {quote(subject)} {faults[0]}")
        return PASS

    def candidates(self, matches: list[_Match]) -> list[_Match]:
        """Which of the cells that match the rule's subject are tried."""
        return [_best(matches)]

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        """What is wrong with a candidate, in words that go on from "the cell X"."""
        raise NotImplementedError


class Colspan(_AnchoredRule):
    required = ("cell",)
    cell: str
    expected_colspan: int = 1

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        if cell.colspan == self.expected_colspan:
            return None
        return f"spans {cell.colspan} columns, not {self.expected_colspan}"


class Rowspan(_AnchoredRule):
    required = ("cell",)
    cell: str
    expected_rowspan: int = 1

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        if cell.rowspan == self.expected_rowspan:
            return None
        return f"spans {cell.rowspan} rows, not {self.expected_rowspan}"


class SameRow(_AnchoredRule):
    """The best matches of two texts share a row, if only by a span."""

    axis: ClassVar[str] = "row"
    required = ("cell_a", "cell_b")
    cell_a: str
    cell_b: str

    def extent(self, grid: Grid, cell: Cell) -> set[int]:
        return set(grid.rows_of(cell))

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        if matches := _matches(self.cell_b, searched):
            other = _best(matches)
            if other.grid is grid and self.extent(grid, cell) & self.extent(grid, other.cell):
                return None
        return f"is not in the same {self.axis} as {quote(self.cell_b)}"


class SameColumn(SameRow):
    axis = "column"

    def extent(self, grid: Grid, cell: Cell) -> set[int]:
        return set(grid.columns_of(cell))


class HeaderChain(_AnchoredRule):
    """These are all the filled cells above the cell and left of it, from the outside in."""

    required = ("data_cell",)
    data_cell: str
    column_headers: list[str] = []
    row_headers: list[str] = []

    def __post_init__(self) -> None:
        if not self.column_headers and not self.row_headers:
            raise ValueError("give column_headers or row_headers")

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        above = _wrong_chain(grid, cell, "up", self.column_headers)
        return above or _wrong_chain(grid, cell, "left", self.row_headers)


def _wrong_chain(grid: Grid, cell: Cell, direction: Direction, headers: list[str]) -> str | None:
    if not headers:
        return None
    outside_in = reversed(grid.beyond(cell, direction))
    chain = grid.texts_of(grid.filled(outside_in))
    if len(chain) == len(headers) and all(map(_likeness, map(wanted_text, headers), chain)):
        return None
    return f"has {quote_some(chain) or 'nothing'} {_SIDES[direction]} it, not {quote_some(headers)}"


class _SidedRule(_AnchoredRule):
    """A rule about one side of a cell. `_facing` derives a type for each side."""

    direction: ClassVar[Direction]

    def candidates(self, matches: list[_Match]) -> list[_Match]:
        return matches

    def lacks(self, text: str, grid: Grid, cells: list[Cell]) -> str | None:
        """The fault, if none of these cells matches the text."""
        wanted = wanted_text(text)
        if any(_likeness(wanted, grid.text[cell]) for cell in cells):
            return None
        return f"has {quote_cells(cells)} {_SIDES[self.direction]} it, not {quote(text)}"


class Adjacent(_SidedRule):
    required = ("anchor_cell", "expected_neighbor")
    anchor_cell: str
    expected_neighbor: str

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        return self.lacks(self.expected_neighbor, grid, grid.neighbours(cell, self.direction))


class HasHeader(_SidedRule):
    """The header is anywhere on that side, marked or not."""

    required = ("data_cell", "expected_header")
    data_cell: str
    expected_header: str

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        return self.lacks(self.expected_header, grid, grid.beyond(cell, self.direction))


class NothingBeside(_SidedRule):
    """The first match has the table's edge or an empty cell on that side."""

    required = ("cell",)
    cell: str

    def candidates(self, matches: list[_Match]) -> list[_Match]:
        return matches[:1]

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        neighbours = grid.filled(grid.neighbours(cell, self.direction))
        if not neighbours:
            return None
        texts = [neighbour.plain for neighbour in neighbours]
        return f"has {quote_some(texts)} {_SIDES[self.direction]} it, where nothing belongs"


def _facing(rule: type[_SidedRule], direction: Direction) -> type[Rule]:
    return type(rule.__name__, (rule,), {"direction": direction})


RULES: dict[str, type[Rule]] = {
    "table_colspan": Colspan,
    "table_rowspan": Rowspan,
    "table_same_row": SameRow,
    "table_same_column": SameColumn,
    "table_header_chain": HeaderChain,
    "table_adjacent_up": _facing(Adjacent, "up"),
    "table_adjacent_down": _facing(Adjacent, "down"),
    "table_adjacent_left": _facing(Adjacent, "left"),
    "table_adjacent_right": _facing(Adjacent, "right"),
    "table_top_header": _facing(HasHeader, "up"),
    "table_left_header": _facing(HasHeader, "left"),
    "table_no_above": _facing(NothingBeside, "up"),
    "table_no_below": _facing(NothingBeside, "down"),
    "table_no_left": _facing(NothingBeside, "left"),
    "table_no_right": _facing(NothingBeside, "right"),
}
