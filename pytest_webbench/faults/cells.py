"""Whether an output's tables keep the cells together that are neighbours on a PDF's page."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..diff.characters import IS_RIGHT_TO_LEFT, without_white_space, word_count
from ..diff.flat import Flat, PlacedTable
from ..diff.model import CellPlace, Difference
from ..diff.ranges import PositionMap, extent
from ..document.model import Cell
from ..sources.pdf_text import CellPair, PdfText
from ..sources.searching import letters_of
from .model import Certainty, Fault

FLATTENED, REFLOWED, OUT_OF_PLACE = "table flattened into text", "table reflowed into text", "table cells out of place"
_ROWS_MERGED, _ROW_SPLIT = "table rows merged", "table row split"
_COLUMNS_MERGED, _COLUMN_SPLIT, _TABLE_SPLIT = "table columns merged", "table column split", "table split"
MERGES = _ROWS_MERGED, _COLUMNS_MERGED
_SIGNS_BETWEEN = 20  # characters that are no letters may stand between two cells that follow each other


class _Written(NamedTuple):
    """Where an output has most of a cell's text. Outside its tables, `table` and `cell` are None."""

    position: int
    table: PlacedTable | None
    cell: Cell | None


class CellCheck:
    """Tests each pair of neighbours of which the output has both. `pairs` has the fault of each, or None if it is right."""

    def __init__(self, source: PdfText, output: Flat, to_output: PositionMap) -> None:
        self._source, self._flat, self._output, self._to_output = source, source.flat, output, to_output
        self._written: dict[Cell, _Written] = {}
        self._cut: dict[Cell, str] = {}  # the cells whose text is in several of the output's, each with the cause
        self._is_unique: dict[Cell, bool] = {}
        self._is_whole: dict[Cell, bool] = {}
        for table in self._flat.tables:
            self._find_cells(table)
        causes = {
            pair: self._cause(pair)
            for pair in source.cell_pairs
            if pair.first in self._written and pair.second in self._written
        }
        by_fault: dict[tuple[PlacedTable, str], list[CellPair]] = defaultdict(list)
        for pair, cause in causes.items():
            if cause:
                by_fault[pair.table, cause].append(pair)
        faults = {key: self._fault(key[1], pairs) for key, pairs in by_fault.items()}
        for table in self._flat.tables:
            if (table, FLATTENED) in faults and (table, REFLOWED) in faults:  # one of them says enough
                min(
                    faults[table, FLATTENED], faults[table, REFLOWED], key=lambda fault: fault.difference.words
                ).certainty = Certainty.MINOR
        self.faults = list(faults.values())
        self.pairs = {pair: faults[pair.table, cause] if cause else None for pair, cause in causes.items()}

    def _find_cells(self, table: PlacedTable) -> None:
        texts = {cell: self._letters(table, cell, self._flat) for _, cell in table.filled}
        copies = Counter(texts.values())
        for cell, text in texts.items():
            self._is_unique[cell] = copies[text] == 1
            sizes: dict[tuple[PlacedTable, Cell] | None, int] = defaultdict(int)
            starts: dict[tuple[PlacedTable, Cell] | None, int] = {}
            for match in self._to_output.within(table.cells[cell]):
                place = self._output.cell_at(match.new.start)
                sizes[place] += len(match.new)
                starts.setdefault(place, match.new.start)
            matched = sum(sizes.values())
            if 2 * matched < len(text):
                continue
            self._is_whole[cell] = matched >= len(text)
            main, *others = sorted(sizes, key=sizes.__getitem__, reverse=True)
            self._written[cell] = _Written(starts[main], *(main or (None, None)))
            if main and others and others[0] and text not in self._letters(*main, self._output):
                self._cut[cell] = _COLUMN_SPLIT if others[0][1].row == main[1].row else _ROW_SPLIT

    @staticmethod
    def _letters(table: PlacedTable, cell: Cell, flat: Flat) -> str:
        return without_white_space(flat.key_of(table.cells.get(cell, range(0))))

    def _cause(self, pair: CellPair) -> str | None:
        """Return what is wrong with how the output has two neighbours, if anything."""
        first, second = self._written[pair.first], self._written[pair.second]
        if not first.cell or not second.cell:
            return None if self._may_stand_outside(pair) else self._cause_outside(pair)
        if first.cell is second.cell:
            if pair.may_be_one or _is_a_stacked_header(pair) or _is_alone(pair.table, pair.second):
                return None
            return _COLUMNS_MERGED if pair.is_in_a_row else _ROWS_MERGED
        if first.table is not second.table:
            cause: str | None = None if _is_a_section_row(pair) else _TABLE_SPLIT
        elif pair.is_in_a_row:
            cause = _cause_in_a_row(pair, first.cell, second.cell)
            if cause == _ROW_SPLIT and self._has_taken_anothers_place(pair):
                cause = OUT_OF_PLACE
        else:
            cause = _cause_in_a_column(pair, first.cell, second.cell)
        if cause and self._may_be_other_copies(pair):
            cause = None
        return cause or self._cut.get(pair.first) or self._cut.get(pair.second)

    def _has_taken_anothers_place(self, pair: CellPair) -> bool:
        """Whether two cells of a row are whole in two rows, each beside other text where its neighbour should be."""
        (_, table, first), (_, _, second) = self._written[pair.first], self._written[pair.second]
        if not (table and first and second) or pair.first in self._cut or pair.second in self._cut:
            return False
        grid = table.table.grid
        return bool(grid[first.row][second.column].text and grid[second.row][first.column].text)

    def _cause_outside(self, pair: CellPair) -> str:
        """Return the cause for cells that are running text: whether those of a row still follow each other there."""
        if not pair.is_in_a_row or not (self._is_unique[pair.first] or self._is_unique[pair.second]):
            return FLATTENED
        first, second = (self._letters(pair.table, cell, self._flat) for cell in (pair.first, pair.second))
        position = self._written[pair.first if self._is_unique[pair.first] else pair.second].position
        reach = 2 * (len(first) + len(second)) + _SIGNS_BETWEEN
        around = letters_of(self._output.key[max(0, position - reach) : position + reach])
        is_whole = all(self._is_whole[cell] for cell in (pair.first, pair.second))
        return REFLOWED if is_whole and letters_of(first + second) not in around else FLATTENED

    def _may_stand_outside(self, pair: CellPair) -> bool:
        """Whether the one of two cells that is in no table is alone in its row, as a title or a note is."""
        outside = [cell for cell in (pair.first, pair.second) if not self._written[cell].cell]
        return len(outside) == 1 and (_is_alone(pair.table, outside[0]) or self._may_be_other_copies(pair))

    def _may_be_other_copies(self, pair: CellPair) -> bool:
        """Whether the output has both texts as neighbours after all, since equal cells may be matched with each other."""
        if self._is_unique[pair.first] and self._is_unique[pair.second]:
            return False
        for cell, other, step in ((pair.first, pair.second, 1), (pair.second, pair.first, -1)):
            _, table, written = self._written[cell]
            if self._is_unique[cell]:
                neighbour = table and written and _neighbour(table, written, step, is_in_a_row=pair.is_in_a_row)
                text = self._letters(pair.table, other, self._flat)
                return bool(table and neighbour and self._letters(table, neighbour, self._output) == text)
        return True

    def _fault(self, cause: str, pairs: list[CellPair]) -> Fault:
        table = pairs[0].table
        cells = sorted(
            {cell for pair in pairs for cell in (pair.first, pair.second)}, key=lambda cell: table.cells[cell].start
        )
        moved = [table.cells[cell] for cell in cells]
        blamed = self._blamed(pairs[0])
        position = self._written[blamed].position
        words = word_count(" ".join(map(self._flat.key_of, moved)))
        difference = Difference(
            cause=cause, old=extent(moved), new=range(position, position + 1), moved=moved, words=words
        )
        if cause not in (FLATTENED, REFLOWED, _TABLE_SPLIT):
            row = row_at(self._output, position)
            difference.values = (
                (row_at(self._flat, table.cells[blamed].start), row) if cause == OUT_OF_PLACE else (row, "")
            )
            difference.cell = CellPlace(table, blamed.row, [blamed.column])
        return Fault(difference)

    def _blamed(self, pair: CellPair) -> Cell:
        """Return the one of two cells that shows their fault: a cell that is cut, or else one in a row that differs."""
        if pair.first in self._cut:
            return pair.first
        on_page = row_at(self._flat, pair.table.cells[pair.second].start)
        return pair.first if on_page == row_at(self._output, self._written[pair.second].position) else pair.second


def row_at(flat: Flat, position: int) -> str:
    """Return the table row at a position, with its empty cells, or else the line."""
    if found := flat.cell_at(position):
        table, cell = found
        return " | ".join(other.plain for other in dict.fromkeys(table.table.grid[cell.row]))
    return flat.text_of(flat.line_at(position))


def _rows(cell: Cell) -> range:
    return range(cell.row, cell.row + cell.rowspan)


def _columns(cell: Cell) -> range:
    return range(cell.column, cell.column + cell.colspan)


def _share(first: range, second: range) -> bool:
    return first.start < second.stop and second.start < first.stop


def _cause_in_a_row(pair: CellPair, first: Cell, second: Cell) -> str | None:
    """Return what is wrong with the output's cells for two that are side by side. Markdown has no cell over several rows."""
    spans_rows = pair.first.rowspan > 1 or pair.second.rowspan > 1
    spans_columns = pair.first.colspan > 1 or pair.second.colspan > 1
    is_level = _share(_rows(first), _rows(second))
    if second.column <= first.column and (is_level or not spans_columns) and not _is_right_to_left(pair.table):
        return OUT_OF_PLACE
    return None if is_level or spans_rows else _ROW_SPLIT


def _cause_in_a_column(pair: CellPair, first: Cell, second: Cell) -> str | None:
    """Return what is wrong with the output's cells for one that is above another. A wide cell may be in any of its columns."""
    slack = max(pair.first.colspan, pair.second.colspan) - 1
    columns = range(first.column - slack, first.column + first.colspan + slack)
    if second.row < first.row:
        return OUT_OF_PLACE
    if _share(columns, _columns(second)):
        return None
    is_alone = _is_alone(pair.table, pair.first) or _is_alone(pair.table, pair.second)
    return None if is_alone and not pair.may_be_one else OUT_OF_PLACE


def _is_right_to_left(table: PlacedTable) -> bool:
    """Whether a table's first column may be the one on the right."""
    return any(IS_RIGHT_TO_LEFT.search(cell.text) for row in table.table.rows[:2] for cell in row)


def _is_alone(table: PlacedTable, cell: Cell) -> bool:
    return not any(table.cells[other] for other in table.table.rows[cell.row] if other is not cell)


def _is_a_section_row(pair: CellPair) -> bool:
    """Whether a row with one cell parts two cells, where a parser may rightly start another table."""
    rows = pair.table.table.rows[pair.first.row : pair.second.row + 1]
    return any(sum(bool(pair.table.cells[cell]) for cell in row) == 1 for row in rows)


def _is_a_stacked_header(pair: CellPair) -> bool:
    """Whether a header over several columns is above another. Markdown has one header row, in which both may stand."""
    return not pair.is_in_a_row and pair.first.colspan > pair.second.colspan and not _is_alone(pair.table, pair.second)


def _neighbour(table: PlacedTable, cell: Cell, step: int, *, is_in_a_row: bool) -> Cell | None:
    """Return the nearest cell with text that is after a cell in its row or column, or with a step of -1 before it."""
    grid = table.table.grid
    if is_in_a_row:
        others: Iterator[Cell] = iter(grid[cell.row][cell.column :: step])
    else:
        others = (grid[row][cell.column] for row in range(cell.row, len(grid) if step > 0 else -1, step))
    return next((other for other in others if other is not cell and table.cells.get(other)), None)
