"""The `table_*` rules: each is about one cell, in the table that `table_anchor_cells` chooses."""

from collections import Counter
from typing import ClassVar

from rapidfuzz.distance import Indel

from ...document.model import Cell
from ...inputs.quoting import quote, quote_some
from ..base import EPSILON, PASS, Outcome, Output, Rule, digits, fail
from .grids import STEPS, Direction, Grid, grids, wanted_text
from .tables import no_cell

_SIDES: dict[Direction, str] = {"up": "above", "down": "below", "left": "left of", "right": "right of"}


def _likeness(wanted: str, found: str) -> float:
    score = Indel.normalized_similarity(wanted, found)
    return score if score >= 0.8 - EPSILON and digits(wanted) == digits(found) else 0.0


def _matches(text: str, searched: list[Grid]) -> list[tuple[Grid, Cell]]:
    wanted = wanted_text(text)
    return [(grid, cell) for grid in searched for cell, found in grid.text.items() if _likeness(wanted, found)]


class _AnchoredRule(Rule, kw_only=True):
    """The first required field names the cell that the rule is about."""

    table_anchor_cells: list[str] = []

    def judge(self, output: Output) -> Outcome:
        searched = output.view(grids)
        if self.table_anchor_cells:
            holders = ({grid for grid, _ in _matches(anchor, searched)} for anchor in self.table_anchor_cells)
            votes = Counter(grid for held in holders if len(held) == 1 for grid in held)
            if not votes:
                return fail(f"no single table holds the anchors {quote_some(self.table_anchor_cells)}")
            searched = [votes.most_common(1)[0][0]]
        subject = getattr(self, self.required[0])
        if not (found := _matches(subject, searched)):
            return no_cell(subject, searched)
        faults = [self.fault(grid, cell, searched) for grid, cell in self.candidates(subject, found)]
        return fail(f"the cell {quote(subject)} {faults[0]}") if all(faults) else PASS

    def candidates(self, subject: str, found: list[tuple[Grid, Cell]]) -> list[tuple[Grid, Cell]]:
        return [_best(subject, found)]

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        raise NotImplementedError


def _best(text: str, found: list[tuple[Grid, Cell]]) -> tuple[Grid, Cell]:
    wanted = wanted_text(text)
    return max(found, key=lambda match: _likeness(wanted, match[0].text[match[1]]))


class Colspan(_AnchoredRule):
    required = ("cell",)
    cell: str
    expected_colspan: int = 1

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        return (
            None
            if cell.colspan == self.expected_colspan
            else f"spans {cell.colspan} columns, not {self.expected_colspan}"
        )


class Rowspan(_AnchoredRule):
    required = ("cell",)
    cell: str
    expected_rowspan: int = 1

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        return (
            None if cell.rowspan == self.expected_rowspan else f"spans {cell.rowspan} rows, not {self.expected_rowspan}"
        )


class SameRow(_AnchoredRule):
    axis: ClassVar[str] = "row"
    required = ("cell_a", "cell_b")
    cell_a: str
    cell_b: str

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        extent = grid.rows_of if self.axis == "row" else grid.columns_of
        if found := _matches(self.cell_b, searched):
            other_grid, other = _best(self.cell_b, found)
            if other_grid is grid and set(extent(cell)) & set(extent(other)):
                return None
        return f"is not in the same {self.axis} as {quote(self.cell_b)}"


class SameColumn(SameRow):
    axis = "column"


class HeaderChain(_AnchoredRule):
    required = ("data_cell",)
    data_cell: str
    column_headers: list[str] = []
    row_headers: list[str] = []

    def __post_init__(self) -> None:
        if not self.column_headers and not self.row_headers:
            raise ValueError("give column_headers or row_headers")

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        sides: list[tuple[Direction, list[str]]] = [("up", self.column_headers), ("left", self.row_headers)]
        for direction, wanted in sides:
            chain = [grid.text[other] for other in reversed(grid.beyond(cell, direction)) if grid.text[other]]
            if wanted and not (len(chain) == len(wanted) and all(map(_likeness, map(wanted_text, wanted), chain))):
                return f"has {quote_some(chain) or 'nothing'} {_SIDES[direction]} it, not {quote_some(wanted)}"
        return None


class _SidedRule(_AnchoredRule):
    direction: ClassVar[Direction]

    def candidates(self, subject: str, found: list[tuple[Grid, Cell]]) -> list[tuple[Grid, Cell]]:
        return found

    def lacks(self, wanted: str, grid: Grid, cells: list[Cell]) -> str | None:
        if any(_likeness(wanted_text(wanted), grid.text[cell]) for cell in cells):
            return None
        has = quote_some([cell.plain for cell in cells], 3) or "nothing"
        return f"has {has} {_SIDES[self.direction]} it, not {quote(wanted)}"


class Adjacent(_SidedRule):
    required = ("anchor_cell", "expected_neighbor")
    anchor_cell: str
    expected_neighbor: str

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        return self.lacks(self.expected_neighbor, grid, grid.neighbours(cell, self.direction))


class HasHeader(_SidedRule):
    required = ("data_cell", "expected_header")
    data_cell: str
    expected_header: str

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        return self.lacks(self.expected_header, grid, grid.beyond(cell, self.direction))


class NothingBeside(_SidedRule):
    required = ("cell",)
    cell: str

    def candidates(self, subject: str, found: list[tuple[Grid, Cell]]) -> list[tuple[Grid, Cell]]:
        return found[:1]

    def fault(self, grid: Grid, cell: Cell, searched: list[Grid]) -> str | None:
        filled = [other.plain for other in grid.neighbours(cell, self.direction) if grid.text[other]]
        return f"has {quote_some(filled)} {_SIDES[self.direction]} it, where nothing belongs" if filled else None


def _sided(rule: type[_SidedRule], names: dict[str, Direction]) -> dict[str, type[Rule]]:
    return {name: type(rule.__name__, (rule,), {"direction": direction}) for name, direction in names.items()}


RULES: dict[str, type[Rule]] = {
    "table_colspan": Colspan,
    "table_rowspan": Rowspan,
    "table_same_row": SameRow,
    "table_same_column": SameColumn,
    "table_header_chain": HeaderChain,
    **_sided(Adjacent, {f"table_adjacent_{direction}": direction for direction in STEPS}),
    **_sided(HasHeader, {"table_top_header": "up", "table_left_header": "left"}),
    **_sided(NothingBeside, {f"table_no_{side.removesuffix(' of')}": way for way, side in _SIDES.items()}),
}
