"""Rules on the cells and the shape of tables."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain, product
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ...document import Document
from ...document.headers import is_marked
from ...document.model import Cell, Table
from ...inputs.quoting import quote, quote_some
from ..base import EPSILON, PASS, Outcome, Output, Rule, RuleError, fail, squeeze
from .grids import STEPS, Direction, NormalizedTable, grids, is_close, missing_cell_failure, quote_cells, wanted_text

Relation = Direction | Literal["top_heading", "left_heading"]
Values = list[list[str]]

_RELATIONS: tuple[Relation, ...] = ("up", "down", "left", "right", "top_heading", "left_heading")
_TRAILING_ZEROS = re.compile(r"(?<=\d)\.0+(?!\d)|(?<=\d)(\.\d*[1-9])0+(?!\d)")


def _html_grids(output: Output) -> list[NormalizedTable]:
    return [NormalizedTable(table) for table in Document(output.extraction.content, "html").tables]


def _top_headings(grid: NormalizedTable, row: int, column: int) -> list[Cell]:
    """Return the header cells above a position, or all the cells above it if the table marks none of them.

    Under a blank header, as a flattened span leaves, the first text of the column is its heading.
    """
    above = [line[column] for line in grid.rows[:row]]
    if not any(map(is_marked, above)):
        return above
    depth = _header_depth(grid)
    filled = grid.filled(above)
    headings = [cell for cell in filled if is_marked(cell) or cell.row < depth]
    return headings or filled[:1]


def _header_depth(grid: NormalizedTable) -> int:
    """Return the number of header rows. Where only the first is marked, as in any pipe table, more may follow it."""
    if grid.marked_header_rows != 1:
        return grid.marked_header_rows
    header = [grid.texts_of(grid.rows[0])]
    for line in grid.rows[1:]:
        texts = grid.texts_of(line)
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
    """Some position in a table holds the cell, and has each of the neighbours and headings that are given."""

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

    def judge(self, output: Output) -> Outcome:
        tables = self.tables_to_search(output)
        faults_by_position = [self._faults(grid, row, column) for grid, row, column in self._positions(tables)]
        if not faults_by_position:
            return missing_cell_failure(self.cell, tables)
        if fewest := min(faults_by_position, key=len):
            return fail(f"the cell {quote(self.cell)} is there, but {'; '.join(fewest)}")
        return PASS

    def tables_to_search(self, output: Output) -> list[NormalizedTable]:
        """Return the tables to look in. The olmOCR dialect overrides this method and the next two."""
        if self.ignore_markdown_tables:
            return output.view(_html_grids)
        return output.view(grids)

    def fold(self, text: str) -> str:
        """Return one of the rule's texts, normalised as those tables' cells are."""
        return wanted_text(text)

    def related(self, grid: NormalizedTable, row: int, column: int, relation: Relation) -> list[Cell]:
        """Return the cells that stand in this relation to a position."""
        if relation == "left_heading":
            return grid.rows[row][:column]
        if relation == "top_heading":
            return _top_headings(grid, row, column)
        down, right = STEPS[relation]
        if neighbour := grid.at(row + down, column + right):
            return [neighbour]
        return []

    def _positions(self, tables: list[NormalizedTable]) -> Iterator[tuple[NormalizedTable, int, int]]:
        """Yield the table, row and column of each position that holds the cell."""
        wanted = self.fold(self.cell)
        for grid in tables:
            for row, line in enumerate(grid.rows):
                for column, cell in enumerate(line):
                    if is_close(wanted, grid.text[cell], self.max_diffs):
                        yield grid, row, column

    def _faults(self, grid: NormalizedTable, row: int, column: int) -> list[str]:
        """Return a message for each of the rule's neighbours and headings that this position lacks."""
        faults = []
        for relation in _RELATIONS:
            if wanted := getattr(self, relation):
                cells = self.related(grid, row, column, relation)
                folded = self.fold(wanted)
                if not any(is_close(folded, grid.text[cell], self.max_diffs) for cell in cells):
                    faults.append(f"its {relation} should be {quote(wanted)}, but is {quote_cells(cells)}")
        return faults


def _judge_size(wanted: int, sizes: list[int], unit: str) -> Outcome:
    if wanted in sizes:
        return PASS
    listed = ", ".join(map(str, sizes)) or "no table"
    return fail(f"no table has {wanted} {unit}; found {listed}")


class NumRows(Rule):
    """Some table has this many rows."""

    expected_num_rows: int

    def judge(self, output: Output) -> Outcome:
        heights = [len(table.grid) for table in output.document.tables]
        return _judge_size(self.expected_num_rows, heights, "rows")


class NumColumns(Rule):
    """Some table has this many columns."""

    expected_num_cols: int

    def judge(self, output: Output) -> Outcome:
        widths = [table.width for table in output.document.tables]
        return _judge_size(self.expected_num_cols, widths, "columns")


class _GivenCell(Struct):
    text: str = ""
    colspan: int = 1
    rowspan: int = 1


class _GivenRow(Struct):
    cells: list[_GivenCell]


class _Variation(Struct):
    """One of the right ways to write a table."""

    rows: list[_GivenRow]

    def table(self) -> Table:
        table = Table()
        for row in self.rows:
            table.rows.append([Cell(cell.text, colspan=cell.colspan, rowspan=cell.rowspan) for cell in row.cells])
        return table


def _value(cell: Cell) -> str:
    """Return a cell's text without white space, or zeros at the end of a decimal."""
    text = squeeze(unicodedata.normalize("NFKC", wanted_text(cell.text)))
    return _TRAILING_ZEROS.sub(r"\1", text)


def _values(table: Table) -> Values:
    return [list(map(_value, row)) for row in table.grid]


def _shared_values(wanted: Values, written: Values) -> float:
    """Return the Jaccard index of two tables' values, wherever they stand."""
    wanted_counts = Counter(filter(None, chain.from_iterable(wanted)))
    written_counts = Counter(filter(None, chain.from_iterable(written)))
    return (wanted_counts & written_counts).total() / ((wanted_counts | written_counts).total() or 1)


def _values_at_same_positions(wanted: Values, written: Values) -> list[tuple[str, str]]:
    """Return the two values at each position that both tables have."""
    pairs: list[tuple[str, str]] = []
    for wanted_row, written_row in zip(wanted, written, strict=False):
        pairs += zip(wanted_row, written_row, strict=False)
    return pairs


class TablesValues(Rule):
    """The table that is closest to one of the variations shares enough values with it, and has them in their places."""

    table_variations: list[_Variation] = []
    json_path: str = ""  # of a file that has the variations
    table_match_threshold: float = 0.8
    table_values_match_threshold: float = 0.9

    def judge(self, output: Output) -> Outcome:
        variations = self.table_variations or self._stored_variations(output)
        if not variations or not output.document.tables:
            return fail("the output has no table")
        wanted_tables = [_values(variation.table()) for variation in variations]
        pairs = product(wanted_tables, map(_values, output.document.tables))
        closest = max(pairs, key=lambda pair: _shared_values(*pair))
        shared = _shared_values(*closest)
        cells = _values_at_same_positions(*closest)
        wrong = [f"{written} for {wanted}" for wanted, written in cells if wanted != written]
        if shared < self.table_match_threshold - EPSILON:
            return fail(f"the closest table shares only {shared:.0%} of the values: {quote_some(wrong)}")
        in_place = 1 - len(wrong) / (len(cells) or 1)
        if in_place < self.table_values_match_threshold - EPSILON:
            return fail(f"{len(wrong)} of {len(cells)} cells are wrong: {quote_some(wrong)}")
        return PASS

    def _stored_variations(self, output: Output) -> list[_Variation]:
        """Return the table variations in the file at `json_path`, which must be in the dataset's folder."""
        from ...inputs.datafiles import load_json
        from ...inputs.files import inside

        folder = _dataset_folder(output)
        if folder and self.json_path and (path := inside(folder, self.json_path)):
            return msgspec.convert(load_json(path).value, TablesValues, strict=False).table_variations
        raise RuleError("give table_variations, or a json_path inside the dataset's folder")


def _dataset_folder(output: Output) -> Path | None:
    """Return the folder of the file that the case's rules come from."""
    if output.case:
        for spec in output.case.rules:
            if spec.path:
                return spec.path.parent
    return None


RULES: dict[str, type[Rule]] = {
    "table": TableCell,
    "tables_num_rows": NumRows,
    "tables_num_cols": NumColumns,
    "tables_values": TablesValues,
}
