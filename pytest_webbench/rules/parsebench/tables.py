"""Rules on the cells and the shape of tables."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from ...document import Document
from ...document.headers import is_marked
from ...document.model import Cell, Table
from ...inputs.quoting import quote, quote_some
from ..base import EPSILON, PASS, Outcome, Output, Rule, RuleError, fail, squeeze
from .grids import STEPS, Grid, grids, is_close, wanted_text


def no_cell(text: str, searched: list[Grid]) -> Outcome:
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
            return no_cell(self.cell, searched)
        fewest = min(faults, key=len)
        return fail(f"the cell {quote(self.cell)} is there, but {'; '.join(fewest)}") if fewest else PASS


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


RULES: dict[str, type[Rule]] = {
    "table": TableCell,
    "tables_num_rows": NumRows,
    "tables_num_cols": NumColumns,
    "tables_values": TablesValues,
}
