"""Rules on the cells and the shape of tables."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import ClassVar

import msgspec
from msgspec import Struct
from rapidfuzz.distance import Indel

from ...document import Document
from ...document.headers import is_marked
from ...document.model import Cell, Table
from ...inputs.quoting import quote, quote_some
from ..base import EPSILON, PASS, Outcome, Output, Rule, RuleError, digits, fail, squeeze
from .grids import STEPS, Direction, Grid, grids, is_close, wanted_text

_SIDES: dict[Direction, str] = {"up": "above", "down": "below", "left": "left of", "right": "right of"}


def _no_cell(text: str, searched: list[Grid]) -> Outcome:
    return fail(f"no table cell holds {quote(text)}" + ("" if searched else ": the output has no such table"))


def _html_grids(output: Output) -> list[Grid]:
    return [Grid(table) for table in Document(output.extraction.content, "html").tables]


def _top_headings(grid: Grid, row: int, column: int) -> list[Cell]:
    """The header cells above a position, or all the cells above it if the table marks none of them.

    Under a blank header, as a flattened span leaves, the first text of the column is its heading.
    """
    above = [line[column] for line in grid.rows[:row]]
    if not any(map(is_marked, above)):
        return above
    depth = _header_depth(grid)
    filled = [cell for cell in above if grid.text[cell]]
    headings = [cell for cell in filled if is_marked(cell) or cell.row < depth]
    return headings or filled[:1]


def _header_depth(grid: Grid) -> int:
    """How many rows the header takes in a table that marks its first row alone, as a pipe table must. Else 0."""
    if grid.marked_header_rows != 1:
        return 0
    header = [[grid.text[cell] for cell in grid.rows[0]]]
    for line in grid.rows[1:]:
        texts = [grid.text[cell] for cell in line]
        if not _continues_header(header, texts):
            break
        header.append(texts)
    return len(header)


def _continues_header(header: list[list[str]], row: list[str]) -> bool:
    """Whether a row is more of the header, by the blanks and repeats that stand for spans in a pipe table.

    Under a titled first column, a row of data has a name of its own. Under a blank corner, the header goes on
    while a row tells apart columns that are still unnamed or named alike.
    """
    if title := header[-1][0]:
        return row[0] in ("", title)
    names = list(zip(*header, strict=True))
    for column in range(1, len(row)):
        is_unclear = not any(names[column]) or names[column] == names[column - 1]
        if is_unclear and row[column] not in ("", row[column - 1]):
            return True
    return False


class TableCell(Rule):
    required = ("cell",)
    cell: str
    up: str = ""
    down: str = ""
    left: str = ""
    right: str = ""
    top_heading: str = ""
    left_heading: str = ""
    max_diffs: int = 0
    ignore_markdown_tables: bool = False

    def searched(self, output: Output) -> list[Grid]:
        return output.view(_html_grids if self.ignore_markdown_tables else grids)

    def fold(self, text: str) -> str:
        return wanted_text(text)

    def related(self, grid: Grid, row: int, column: int, relation: str) -> list[Cell]:
        if relation == "left_heading":
            return grid.rows[row][:column]
        if relation == "top_heading":
            return _top_headings(grid, row, column)
        down, right = STEPS[relation]  # type: ignore[index]
        return [cell] if (cell := grid.at(row + down, column + right)) else []

    def _faults(self, grid: Grid, row: int, column: int) -> Iterator[str]:
        for relation in (*STEPS, "top_heading", "left_heading"):
            if wanted := getattr(self, relation):
                found = self.related(grid, row, column, relation)
                if not any(is_close(self.fold(wanted), grid.text[cell], self.max_diffs) for cell in found):
                    has = quote_some([cell.plain for cell in found], 3) or "nothing"
                    yield f"its {relation} should be {quote(wanted)}, but is {has}"

    def judge(self, output: Output) -> Outcome:
        wanted, searched = self.fold(self.cell), self.searched(output)
        faults = [
            list(self._faults(grid, row, column))
            for grid in searched
            for row, line in enumerate(grid.rows)
            for column, cell in enumerate(line)
            if is_close(wanted, grid.text[cell], self.max_diffs)
        ]
        if not faults:
            return _no_cell(self.cell, searched)
        fewest = min(faults, key=len)
        return fail(f"the cell {quote(self.cell)} is there, but {'; '.join(fewest)}") if fewest else PASS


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
            return _no_cell(subject, searched)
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


def _judge_size(wanted: int, sizes: list[int], unit: str) -> Outcome:
    found = ", ".join(map(str, sizes)) or "no table"
    return PASS if wanted in sizes else fail(f"no table has {wanted} {unit}; found {found}")


class NumRows(Rule):
    expected_num_rows: int

    def judge(self, output: Output) -> Outcome:
        return _judge_size(self.expected_num_rows, [len(table.grid) for table in output.document.tables], "rows")


class NumColumns(Rule):
    expected_num_cols: int

    def judge(self, output: Output) -> Outcome:
        return _judge_size(self.expected_num_cols, [table.width for table in output.document.tables], "columns")


class _GivenCell(Struct):
    text: str = ""
    colspan: int = 1
    rowspan: int = 1


class _GivenRow(Struct):
    cells: list[_GivenCell]


class _Variation(Struct):
    rows: list[_GivenRow]

    def table(self) -> Table:
        table = Table()
        table.rows = [[Cell(it.text, colspan=it.colspan, rowspan=it.rowspan) for it in row.cells] for row in self.rows]
        return table


def _values(table: Table) -> list[list[str]]:
    def value(cell: Cell) -> str:
        text = squeeze(unicodedata.normalize("NFKC", wanted_text(cell.text)))
        return re.sub(r"(?<=\d)\.0+(?!\d)|(?<=\d)(\.\d*[1-9])0+(?!\d)", r"\1", text)

    return [list(map(value, row)) for row in table.grid]


def _jaccard(pair: tuple[list[list[str]], list[list[str]]]) -> float:
    wanted, found = (Counter(filter(None, (text for row in grid for text in row))) for grid in pair)
    return (wanted & found).total() / ((wanted | found).total() or 1)


class TablesValues(Rule):
    table_variations: list[_Variation] = []
    json_path: str = ""
    table_match_threshold: float = 0.8
    table_values_match_threshold: float = 0.9

    def judge(self, output: Output) -> Outcome:
        variations = self.table_variations or self._stored(output)
        pairs = [(_values(it.table()), _values(table)) for it in variations for table in output.document.tables]
        if not pairs:
            return fail("the output has no table")
        best = max(pairs, key=_jaccard)
        cells = [cell for rows in zip(*best, strict=False) for cell in zip(*rows, strict=False)]
        wrong = [f"{found} for {wanted}" for wanted, found in cells if wanted != found]
        if _jaccard(best) < self.table_match_threshold - EPSILON:
            return fail(f"the closest table shares only {_jaccard(best):.0%} of the values: {quote_some(wrong)}")
        if 1 - len(wrong) / (len(cells) or 1) < self.table_values_match_threshold - EPSILON:
            return fail(f"{len(wrong)} of {len(cells)} cells are wrong: {quote_some(wrong)}")
        return PASS

    def _stored(self, output: Output) -> list[_Variation]:
        from ...inputs.datafiles import load_json
        from ...inputs.files import inside

        origin = next((rule.path for rule in output.case.rules if rule.path), None) if output.case else None
        path = inside(origin.parent, self.json_path) if origin and self.json_path else None
        if path is None:
            raise RuleError("give table_variations, or a json_path inside the dataset's folder")
        return msgspec.convert(load_json(path).value, TablesValues, strict=False).table_variations


def _sided(rule: type[_SidedRule], names: dict[str, Direction]) -> dict[str, type[Rule]]:
    return {name: type(rule.__name__, (rule,), {"direction": direction}) for name, direction in names.items()}


RULES: dict[str, type[Rule]] = {
    "table": TableCell,
    "table_colspan": Colspan,
    "table_rowspan": Rowspan,
    "table_same_row": SameRow,
    "table_same_column": SameColumn,
    "table_header_chain": HeaderChain,
    **_sided(Adjacent, {f"table_adjacent_{direction}": direction for direction in STEPS}),
    **_sided(HasHeader, {"table_top_header": "up", "table_left_header": "left"}),
    **_sided(NothingBeside, {f"table_no_{side.removesuffix(' of')}": way for way, side in _SIDES.items()}),
    "tables_num_rows": NumRows,
    "tables_num_cols": NumColumns,
    "tables_values": TablesValues,
}
