"""The differences between two tables, by row and column, and text that has moved into or out of one.

A pair of tables with such text is aligned as running text, since by row and column it would be called lost here and
added there.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise

from ...document.model import Cell
from ..budgets import BudgetStatus
from ..characters import TOKEN, words_in
from ..flat import Flat
from ..model import EMPTY_LINE, HEADER, SHAPE, SPANS, CellPlace, Difference, MarkupChange
from ..ranges import Match, at, extent, gaps_between, uncovered_parts
from ..repeats import has_extra_copies
from .grids import Grid, GridRow, Pairs, in_order, pair_columns, pair_rows
from .matching import match_words
from .respellings import is_respelling, match_ignoring_spaces
from .tokens import Tokens
from .word_breaks import WordBreaks

_MISPLACEMENT_CAUSES = {
    "table row lost": "table rows merged",
    "table row added": "table row split",
    "table column lost": "table columns merged",
    "table column added": "table column split",
}
_TokenCounts = frozenset[tuple[str, int]]
_NO_CELL = -1
_FEWEST_ROWS_FOR_STRAYS = 3  # in a shorter table, a column with one text is a column like any other
_FEWEST_WORD_PAIRS = 3  # of neighbouring words, to count as moved out of a table; a whole row needs only one

_WordPairs = Counter[tuple[str, str]]


class TableComparison:
    """Compares two tables by row and column.

    `matches` has the text that is the same in both, `respellings` the text that says the same, and `differences` all
    else but the markup inside cells.
    """

    def __init__(self, old: Grid, new: Grid, budget: BudgetStatus, word_breaks: WordBreaks) -> None:
        self.old, self.new, self._budget = old, new, budget
        self._word_breaks = word_breaks
        self.matches: list[Match] = []
        self.respellings: list[Match] = []
        self._copies: set[tuple[int, int]] = set()  # positions of the new grid that only repeat a merged cell
        self.differences = _with_misplacements(old.flat, new.flat, list(self._differences()))

    @property
    def segments(self) -> list[Match]:
        """The extents of the tables, side by side. A later part of a split one stands opposite its partner's end."""
        first = Match(self.old.parts[0].extent, self.new.parts[0].extent)
        segments = [first]
        segments += [Match(part.extent, at(first.new.stop)) for part in self.old.parts[1:]]
        segments += [Match(at(first.old.stop), part.extent) for part in self.new.parts[1:]]
        return segments

    def _differences(self) -> Iterator[Difference]:
        old, new = self.old, self.new
        is_whole = len(old.parts) == len(new.parts) == 1
        if is_whole and old.keys != new.keys and old.keys == list(map(list, zip(*new.keys, strict=True))):
            yield self._transposed()
            return
        columns = pair_columns(old, new)
        rows = pair_rows(old, new, columns, self._budget)
        old_strays = _stray_columns(old, {pair[0] for pair in columns})
        new_strays = _stray_columns(new, {pair[1] for pair in columns})
        yield from self._split_differences(rows)
        yield from self._span_differences(rows, columns)
        yield from self._column_differences(columns, old_strays, new_strays)
        yield from self._row_differences(rows)
        columns += [(index, _NO_CELL) for index in old_strays] + [(_NO_CELL, index) for index in new_strays]
        for old_index, new_index in rows:
            yield from self._cell_differences(old_index, new_index, columns)
        yield from self._header_differences(rows)

    def _difference(self, cause: str, values: tuple[str, str], place: CellPlace, **evidence: object) -> Difference:
        """Return a difference that extends over its evidence, or else stands at the start of the table."""
        difference = Difference(cause=cause, old=range(0), new=range(0), values=values, cell=place, **evidence)  # type: ignore[arg-type]
        old_stretches = [*difference.lost, *difference.moved, *(change.old for change in difference.markup_changes)]
        new_stretches = [*difference.added, *(change.new for change in difference.markup_changes)]
        difference.old = extent(old_stretches or [at(self.old.parts[0].extent.start)])
        difference.new = extent(new_stretches or [at(self.new.parts[0].extent.start)])
        return difference

    def _change_of_whole(self, name: str) -> list[MarkupChange]:
        """Return a markup change that extends over both tables."""
        old, new = (extent(part.extent for part in grid.parts) for grid in (self.old, self.new))
        return [MarkupChange(name, old, new, True, None)]

    def _split_differences(self, rows: Pairs) -> Iterator[Difference]:
        """Yield a difference for splits and one for merges, with a change on each row that opens a part on one side."""
        if len(self.old.parts) == len(self.new.parts) == 1:
            return
        changes: dict[str, list[MarkupChange]] = {}
        paired = [(self.old.rows[old_index], self.new.rows[new_index]) for old_index, new_index in rows]
        first_rows: dict[str, GridRow] = {}
        for (old_above, new_above), (old_row, new_row) in pairwise(paired):
            was_joined, is_joined = old_above.table is old_row.table, new_above.table is new_row.table
            if was_joined != is_joined:
                cause = "table split" if was_joined else "tables merged"
                first_rows.setdefault(cause, old_row)
                changes.setdefault(cause, []).append(
                    MarkupChange(SHAPE, old_row.extent, new_row.extent, was_joined, is_joined)
                )
        for cause, row in first_rows.items():
            yield self._difference(
                cause, (self.old.show(row.stretches), ""), CellPlace(row.table), markup_changes=changes[cause]
            )

    def _transposed(self) -> Difference:
        """Match each cell with its mirror image, and return the difference for a transposed table."""
        old, new = self.old, self.new
        for top, row in enumerate(old.rows):
            for left, stretch in enumerate(row.stretches):
                self._match_cell(Match(stretch, new.rows[left].stretches[top]))
        values = old.show(old.rows[0].stretches), new.show(new.rows[0].stretches)
        return self._difference("table transposed", values, CellPlace(old.parts[0]), moved=[old.parts[0].extent])

    def _row_differences(self, pairs: Pairs) -> Iterator[Difference]:
        old_counts, new_counts = (Counter(row.filled for row in grid.rows) for grid in (self.old, self.new))
        for verb, grid, indexes in self._unpaired(pairs, len(self.old.rows), len(self.new.rows)):
            rows = [grid.rows[index] for index in indexes]
            cause = f"table row {verb}"
            if verb == "added" and all(row.filled and new_counts[row.filled] > 1 for row in rows):
                cause = "table row repeated"
            elif verb == "lost" and all(
                row.filled and has_extra_copies(old_counts[row.filled], new_counts[row.filled]) for row in rows
            ):
                cause = "repeated table row removed"
            yield self._lines_difference(
                cause, grid, [row.stretches for row in rows], CellPlace(rows[0].table, rows[0].number)
            )

    def _column_differences(self, pairs: Pairs, old_strays: list[int], new_strays: list[int]) -> Iterator[Difference]:
        for verb, grid, indexes in self._unpaired(pairs, self.old.width, self.new.width, old_strays, new_strays):
            place = CellPlace(grid.parts[0], None, indexes[:1])
            yield self._lines_difference(f"table column {verb}", grid, list(map(grid.column, indexes)), place)

    def _unpaired(
        self, pairs: Pairs, old_size: int, new_size: int, old_strays: Sequence[int] = (), new_strays: Sequence[int] = ()
    ) -> Iterator[tuple[str, Grid, list[int]]]:
        """Yield a verb, a grid and the indexes for each run of rows or columns that was lost, added or moved."""
        old_paired, new_paired = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
        groups = (
            ("lost", self.old, set(range(old_size)).difference(old_paired, old_strays)),
            ("added", self.new, set(range(new_size)).difference(new_paired, new_strays)),
            ("moved", self.old, old_paired.difference(match.old.start for match in in_order(pairs))),
        )
        for verb, grid, indexes in groups:
            for _, neighbours in groupby(enumerate(sorted(indexes)), lambda ranked: ranked[1] - ranked[0]):
                yield verb, grid, [index for _, index in neighbours]

    def _lines_difference(self, cause: str, grid: Grid, lines: list[list[range]], place: CellPlace) -> Difference:
        """Return the difference for neighbouring rows or columns that were lost, added or moved."""
        stretches = [stretch for line in lines for stretch in line if stretch]
        values = grid.show(lines[0]), str(len(lines) - 1 or "")
        if not stretches:
            return self._difference(cause, values, place, markup_changes=self._change_of_whole(EMPTY_LINE))
        if cause.endswith(" moved"):
            return self._difference(cause, values, place, moved=stretches)
        old_start, new_start = at(self.old.parts[0].extent.start), at(self.new.parts[0].extent.start)
        if grid is self.old:
            return self._difference(cause, values, place, holes=[Match(stretch, new_start) for stretch in stretches])
        return self._difference(cause, values, place, holes=[Match(old_start, stretch) for stretch in stretches])

    def _header_differences(self, rows: Pairs) -> Iterator[Difference]:
        """Yield a difference for the first row that has become a header, or ceased to be one.

        A first row that became a header does not count, since a pipe table cannot do without one.
        """
        old_depth, new_depth = self.old.header_rows, self.new.header_rows
        for old_index, new_index in rows:
            old_row, new_row = self.old.rows[old_index], self.new.rows[new_index]
            was_header, is_header = old_index < old_depth, new_index < new_depth
            if was_header != is_header and old_row.filled and old_index == new_index and (was_header or new_index):
                change = MarkupChange(HEADER, old_row.extent, new_row.extent, was_header, is_header)
                cause = "header row lost" if was_header else "header row added"
                place = CellPlace(old_row.table, old_row.number)
                yield self._difference(cause, (self.old.show(old_row.stretches), ""), place, markup_changes=[change])
                return

    def _span_differences(self, rows: Pairs, columns: Pairs) -> Iterator[Difference]:
        """Yield a difference for each cell that spans more or fewer positions than it did.

        Spans are measured in paired rows and columns, so that a lost row is not also a smaller span.
        """
        if not _has_spans(self.old) and not _has_spans(self.new):
            return
        old_sizes = _span_sizes(self.old, [pair[0] for pair in rows], [pair[0] for pair in columns])
        new_sizes = _span_sizes(self.new, [pair[1] for pair in rows], [pair[1] for pair in columns])
        reported: set[Cell] = set()
        for old_index, new_index in rows:
            old_row, new_row = self.old.rows[old_index], self.new.rows[new_index]
            for old_column, new_column in columns:
                old_cell, new_cell = old_row.cells[old_column], new_row.cells[new_column]
                if old_sizes[old_cell] == new_sizes[new_cell]:
                    continue
                if reported.isdisjoint((old_cell, new_cell)):
                    reported.update((old_cell, new_cell))
                    old_stretch = old_row.stretches[old_column] or old_row.extent
                    change = MarkupChange(
                        SPANS,
                        old_stretch,
                        new_row.stretches[new_column] or new_row.extent,
                        old_sizes[old_cell],
                        new_sizes[new_cell],
                    )
                    cause = "merged cell split" if change.old_value > change.new_value else "cells merged"
                    place = CellPlace(old_row.table, old_row.number, [old_column])
                    yield self._difference(cause, (old_cell.plain, ""), place, markup_changes=[change])
                elif not old_row.keys[old_column] and new_cell.plain == old_cell.plain:
                    self._copies.add((new_index, new_column))

    def _cell_differences(self, old_index: int, new_index: int, columns: Pairs) -> Iterator[Difference]:
        """Yield one difference for all that changed in the cells of a pair of rows."""
        old_row, new_row = self.old.rows[old_index], self.new.rows[new_index]
        changed: list[tuple[int, Match]] = []
        holes: list[Match] = []
        for old_column, new_column in columns:
            cell = Match(_cell_stretch(old_row, old_column), _cell_stretch(new_row, new_column))
            if (new_index, new_column) not in self._copies and (own_holes := self._match_cell(cell)):
                changed.append((old_column, cell))
                holes += own_holes
        if changed:
            values = self.old.show([cell.old for _, cell in changed]), self.new.show([cell.new for _, cell in changed])
            place = CellPlace(old_row.table, old_row.number, [column for column, _ in changed])
            yield self._difference(
                _cells_cause(changed[0][1], len(changed), old_row, new_row), values, place, holes=holes
            )

    def _match_cell(self, cell: Match) -> list[Match]:
        """Match the text of two cells, and return the holes that are left."""
        old, new = self.old.flat, self.new.flat
        if old.key_of(cell.old) == new.key_of(cell.new):
            if cell.old:
                self.matches.append(cell)
            return []
        matches = self._shared_words(cell)
        self.matches += matches
        holes = []
        for gap in gaps_between(matches, cell):
            hole = Match(old.trimmed(gap.old), new.trimmed(gap.new))
            if pieces := match_ignoring_spaces(old, new, hole) or self._word_breaks.match_ignoring_joints(
                old, new, hole
            ):
                self.matches += pieces
            elif is_respelling(old, new, hole) or self._word_breaks.is_respelled(old, new, hole):
                self.respellings.append(hole)
            elif hole.old or hole.new:
                holes.append(hole)
        return holes

    def _shared_words(self, cell: Match) -> list[Match]:
        pairing = self._word_breaks.pairing(Tokens(self.old.flat, [cell.old]), Tokens(self.new.flat, [cell.new]))
        if set(pairing.old.texts).isdisjoint(pairing.new.texts):
            return []
        match_words(pairing, pairing.whole, self._budget)
        return pairing.matches()


class SpillDetector:
    """Finds the pairs of tables whose text has moved out of the table, or into it."""

    def __init__(self, old: Flat, new: Flat, tables: list[TableComparison]) -> None:
        self._old, self._new = old, new
        self._segments = [segment for table in tables for segment in table.segments]

    @cached_property
    def _outside(self) -> tuple[_WordPairs, _WordPairs]:
        """The pairs of words that only the old side has outside the tables, and those that only the new one has."""
        old = _word_pairs(self._old, uncovered_parts(self._old.whole, (segment.old for segment in self._segments)))
        new = _word_pairs(self._new, uncovered_parts(self._new.whole, (segment.new for segment in self._segments)))
        return old - new, new - old

    def has_spilled(self, table: TableComparison) -> bool:
        """Whether most of the text of some difference in a table stands outside the tables on the other side only."""
        for difference in table.differences:
            least = 1 if difference.cause in ("table row lost", "table row added") else _FEWEST_WORD_PAIRS
            lost, added = _joined_pairs(self._old, difference.lost), _joined_pairs(self._new, difference.added)
            if lost.total() >= least and _is_mostly_in(lost, self._outside[1]):
                return True
            if added.total() >= least and _is_mostly_in(added, self._outside[0]):
                return True
        return False


def _with_misplacements(old: Flat, new: Flat, differences: list[Difference]) -> list[Difference]:
    """Return the differences, with each lost or added row or column joined to those that have its text.

    Together they are one merge or split.
    """
    lines = [difference for difference in differences if difference.cause in _MISPLACEMENT_CAUSES and difference.holes]
    if not lines:
        return differences
    cells = [difference for difference in differences if difference.cause.startswith("table cell")]
    one_sided = [cell for cell in cells if not cell.lost or not cell.added]
    taken: set[Difference] = set()
    if _lost_tokens(old, lines + one_sided) == _added_tokens(
        new, lines + one_sided
    ):  # as with columns, whose text is in every row
        largest = max(lines, key=lambda line: len(line.holes))
        taken.update(lines, one_sided)
        taken.remove(largest)
        _absorb(largest, [difference for difference in differences if difference in taken])
    else:  # a row's text may be in one other row
        by_change = {(_lost_tokens(old, [cell]), _added_tokens(new, [cell])): cell for cell in one_sided}
        for line in lines:
            if cell := by_change.pop((_added_tokens(new, [line]), _lost_tokens(old, [line])), None):
                taken.add(cell)
                _absorb(line, [cell])
    return [difference for difference in differences if difference not in taken]


def _absorb(line: Difference, others: list[Difference]) -> None:
    """Turn a lost or added row or column into a merge or a split that holds the other differences' holes."""
    line.cause = _MISPLACEMENT_CAUSES[line.cause]
    line.holes += [hole for other in others for hole in other.holes]
    line.old, line.new = extent(line.lost), extent(line.added)


def _lost_tokens(old: Flat, differences: list[Difference]) -> _TokenCounts:
    return _token_counts(old, [stretch for difference in differences for stretch in difference.lost])


def _added_tokens(new: Flat, differences: list[Difference]) -> _TokenCounts:
    return _token_counts(new, [stretch for difference in differences for stretch in difference.added])


def _token_counts(flat: Flat, stretches: list[range]) -> _TokenCounts:
    return frozenset(Counter(TOKEN.findall(" ".join(map(flat.key_of, stretches)))).items())


def _cell_stretch(row: GridRow, column: int) -> range:
    """Return the stretch of a cell's text. That of an empty or absent cell is placed at the start of its table."""
    if column == _NO_CELL or not row.stretches[column]:
        return at(row.table.extent.start)
    return row.stretches[column]


def _cells_cause(first: Match, number: int, old_row: GridRow, new_row: GridRow) -> str:
    """Return the cause for `number` changed cells in a row, of which `first` is the first."""
    if number > 1 and sorted(old_row.filled) == sorted(new_row.filled):
        return "table cells out of place"
    if number > 1:
        return "table cells changed"
    if not first.new:
        return "table cell emptied"
    if not first.old:
        return "table cell filled"
    return "table cell changed"


def _stray_columns(grid: Grid, paired: set[int]) -> list[int]:
    """Return the unpaired columns that have a single text: a cell that one row has too many, or too few."""
    if len(grid.rows) < _FEWEST_ROWS_FOR_STRAYS:
        return []
    unpaired = sorted(set(range(grid.width)) - paired)
    return [index for index in unpaired if sum(map(bool, grid.column(index))) == 1]


def _has_spans(grid: Grid) -> bool:
    return any(cell.rowspan > 1 or cell.colspan > 1 for part in grid.parts for cell in part.cells)


def _span_sizes(grid: Grid, rows: list[int], columns: list[int]) -> dict[Cell, tuple[int, int]]:
    """Return how many of these rows and columns each cell covers."""
    covered: dict[Cell, tuple[set[int], set[int]]] = {}
    for row in rows:
        for column in columns:
            own_rows, own_columns = covered.setdefault(grid.rows[row].cells[column], (set(), set()))
            own_rows.add(row)
            own_columns.add(column)
    return {cell: (len(own_rows), len(own_columns)) for cell, (own_rows, own_columns) in covered.items()}


def _word_pairs(flat: Flat, stretches: Iterable[range]) -> _WordPairs:
    """Count the pairs of neighbouring words within each stretch."""
    pairs: _WordPairs = Counter()
    for stretch in stretches:
        pairs.update(pairwise(words_in(flat.key_of(stretch))))
    return pairs


def _joined_pairs(flat: Flat, cells: list[range]) -> _WordPairs:
    """Count the pairs of neighbouring words in cells that are read as one text."""
    return Counter(pairwise(words_in(" ".join(map(flat.key_of, cells)))))


def _is_mostly_in(pairs: _WordPairs, others: _WordPairs) -> bool:
    return 2 * (pairs & others).total() > pairs.total()
