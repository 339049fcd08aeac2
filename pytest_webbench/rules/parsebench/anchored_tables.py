"""The `table_*` rules: each is about one cell, in the table that `table_anchor_cells` chooses."""

from collections import Counter
from typing import ClassVar, NamedTuple

from rapidfuzz.distance import Indel

from ...document.model import Cell
from ...inputs.quoting import quote, quote_some
from ..base import EPSILON, PASS, Outcome, Output, Rule, digits, fail, subject_of
from .grids import Direction, NormalizedTable, grids, missing_cell_failure, quote_cells, wanted_text

_SIDES: dict[Direction, str] = {"up": "above", "down": "below", "left": "left of", "right": "right of"}
_SAME_CELL = 0.8  # a cell that is less like a rule's text does not match it


class _CellMatch(NamedTuple):
    """A cell that matches a rule's text, with its table and how well it matches."""

    grid: NormalizedTable
    cell: Cell
    score: float


def _match_score(wanted: str, written: str) -> float:
    """Return the similarity of two normalised texts if they match, and otherwise 0. Their digits must be equal."""
    similarity = Indel.normalized_similarity(wanted, written)
    if similarity >= _SAME_CELL - EPSILON and digits(wanted) == digits(written):
        return similarity
    return 0.0


def _matching_cells(text: str, tables: list[NormalizedTable]) -> list[_CellMatch]:
    """Return the cells that match a rule's text, in reading order."""
    wanted = wanted_text(text)
    matches = []
    for grid in tables:
        for cell, written in grid.text.items():
            if score := _match_score(wanted, written):
                matches.append(_CellMatch(grid, cell, score))
    return matches


def _best(matches: list[_CellMatch]) -> _CellMatch:
    return max(matches, key=lambda match: match.score)


def _anchored_table(anchors: list[str], tables: list[NormalizedTable]) -> NormalizedTable | None:
    """Return the table that holds the most anchors. An anchor that is in several tables does not count."""
    votes: Counter[NormalizedTable] = Counter()
    for anchor in anchors:
        holders = {match.grid for match in _matching_cells(anchor, tables)}
        if len(holders) == 1:
            votes.update(holders)
    return max(votes, key=lambda grid: votes[grid], default=None)


class _AnchoredRule(Rule, kw_only=True):
    """A rule about one cell, which its first required field names. It passes if some candidate has no fault."""

    table_anchor_cells: list[str] = []

    def judge(self, output: Output) -> Outcome:
        tables = output.view(grids)
        if self.table_anchor_cells:
            table = _anchored_table(self.table_anchor_cells, tables)
            if table is None:
                return fail(f"no single table holds the anchors {quote_some(self.table_anchor_cells)}")
            tables = [table]
        subject = subject_of(self)
        matches = _matching_cells(subject, tables)
        if not matches:
            return missing_cell_failure(subject, tables)
        faults = [self.fault(match.grid, match.cell, tables) for match in self.candidates(matches)]
        if all(faults):
            return fail(f"the cell {quote(subject)} {faults[0]}")
        return PASS

    def candidates(self, matches: list[_CellMatch]) -> list[_CellMatch]:
        """Return the matching cells to try: by default, only the best."""
        return [_best(matches)]

    def fault(self, grid: NormalizedTable, cell: Cell, tables: list[NormalizedTable]) -> str | None:
        """Return what is wrong with a candidate, in words that go on from "the cell X", or None."""
        raise NotImplementedError


class Colspan(_AnchoredRule):
    """The cell spans this many columns."""

    required = ("cell",)
    cell: str
    expected_colspan: int = 1

    def fault(self, grid: NormalizedTable, cell: Cell, tables: list[NormalizedTable]) -> str | None:
        if cell.colspan == self.expected_colspan:
            return None
        return f"spans {cell.colspan} columns, not {self.expected_colspan}"


class Rowspan(_AnchoredRule):
    """The cell spans this many rows."""

    required = ("cell",)
    cell: str
    expected_rowspan: int = 1

    def fault(self, grid: NormalizedTable, cell: Cell, tables: list[NormalizedTable]) -> str | None:
        if cell.rowspan == self.expected_rowspan:
            return None
        return f"spans {cell.rowspan} rows, not {self.expected_rowspan}"


class SameRow(_AnchoredRule):
    """The best matches of two texts share a row, if only by a span."""

    axis: ClassVar[str] = "row"
    required = ("cell_a", "cell_b")
    cell_a: str
    cell_b: str

    def covered_indexes(self, grid: NormalizedTable, cell: Cell) -> set[int]:
        return set(grid.rows_of(cell))

    def fault(self, grid: NormalizedTable, cell: Cell, tables: list[NormalizedTable]) -> str | None:
        if matches := _matching_cells(self.cell_b, tables):
            other = _best(matches)
            if other.grid is grid and self.covered_indexes(grid, cell) & self.covered_indexes(grid, other.cell):
                return None
        return f"is not in the same {self.axis} as {quote(self.cell_b)}"


class SameColumn(SameRow):
    """The best matches of two texts share a column, if only by a span."""

    axis = "column"

    def covered_indexes(self, grid: NormalizedTable, cell: Cell) -> set[int]:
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

    def fault(self, grid: NormalizedTable, cell: Cell, tables: list[NormalizedTable]) -> str | None:
        above = _chain_fault(grid, cell, "up", self.column_headers)
        return above or _chain_fault(grid, cell, "left", self.row_headers)


def _chain_fault(grid: NormalizedTable, cell: Cell, direction: Direction, headers: list[str]) -> str | None:
    """Return the fault if the filled cells on that side of the cell are not exactly `headers`."""
    if not headers:
        return None
    outside_in = reversed(grid.beyond(cell, direction))
    chain = grid.texts_of(grid.filled(outside_in))
    if len(chain) == len(headers) and all(map(_match_score, map(wanted_text, headers), chain)):
        return None
    return f"has {quote_some(chain) or 'nothing'} {_SIDES[direction]} it, not {quote_some(headers)}"


class _SidedRule(_AnchoredRule):
    """A rule about one side of a cell. `_for_direction` derives a type for each side."""

    direction: ClassVar[Direction]

    def candidates(self, matches: list[_CellMatch]) -> list[_CellMatch]:
        return matches

    def fault_unless_among(self, text: str, grid: NormalizedTable, cells: list[Cell]) -> str | None:
        """Return a fault if none of these cells matches the text."""
        wanted = wanted_text(text)
        if any(_match_score(wanted, grid.text[cell]) for cell in cells):
            return None
        return f"has {quote_cells(cells)} {_SIDES[self.direction]} it, not {quote(text)}"


class Adjacent(_SidedRule):
    """The expected neighbour touches the anchor cell on that side."""

    required = ("anchor_cell", "expected_neighbor")
    anchor_cell: str
    expected_neighbor: str

    def fault(self, grid: NormalizedTable, cell: Cell, tables: list[NormalizedTable]) -> str | None:
        return self.fault_unless_among(self.expected_neighbor, grid, grid.neighbours(cell, self.direction))


class HasHeader(_SidedRule):
    """The header is anywhere on that side, marked or not."""

    required = ("data_cell", "expected_header")
    data_cell: str
    expected_header: str

    def fault(self, grid: NormalizedTable, cell: Cell, tables: list[NormalizedTable]) -> str | None:
        return self.fault_unless_among(self.expected_header, grid, grid.beyond(cell, self.direction))


class NothingBeside(_SidedRule):
    """The first match has the table's edge or an empty cell on that side."""

    required = ("cell",)
    cell: str

    def candidates(self, matches: list[_CellMatch]) -> list[_CellMatch]:
        return matches[:1]

    def fault(self, grid: NormalizedTable, cell: Cell, tables: list[NormalizedTable]) -> str | None:
        neighbours = grid.filled(grid.neighbours(cell, self.direction))
        if not neighbours:
            return None
        texts = [neighbour.plain for neighbour in neighbours]
        return f"has {quote_some(texts)} {_SIDES[self.direction]} it, where nothing belongs"


def _for_direction(rule: type[_SidedRule], direction: Direction) -> type[Rule]:
    """Derive the rule type for one side of a cell."""
    return type(rule.__name__, (rule,), {"direction": direction})


RULES: dict[str, type[Rule]] = {
    "table_colspan": Colspan,
    "table_rowspan": Rowspan,
    "table_same_row": SameRow,
    "table_same_column": SameColumn,
    "table_header_chain": HeaderChain,
    "table_adjacent_up": _for_direction(Adjacent, "up"),
    "table_adjacent_down": _for_direction(Adjacent, "down"),
    "table_adjacent_left": _for_direction(Adjacent, "left"),
    "table_adjacent_right": _for_direction(Adjacent, "right"),
    "table_top_header": _for_direction(HasHeader, "up"),
    "table_left_header": _for_direction(HasHeader, "left"),
    "table_no_above": _for_direction(NothingBeside, "up"),
    "table_no_below": _for_direction(NothingBeside, "down"),
    "table_no_left": _for_direction(NothingBeside, "left"),
    "table_no_right": _for_direction(NothingBeside, "right"),
}
